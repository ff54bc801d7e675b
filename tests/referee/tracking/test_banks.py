"""What a bank shows of play, and telling the pieces in it from those beside it."""

from dataclasses import replace
from random import Random

import pytest

from benchmarks import mishaps, ways_to_play
from referee.tracking import Kind, Tracker
from rules import registry
from rules.layout import Site, upright
from rules.pieces import Piece, Size
from rules.table import Die, Table
from simulator.misreading import seen_from
from tests.referee.matches.tables import played
from tests.referee.tracking.test_hidden_play import HOMES
from tests.referee.tracking.test_misreadings import at, read, watching, without


def loose(pieces, corner):
    spots = ((corner[0] + 30 * (n % 4), corner[1] + 30 * (n // 4)) for n in range(len(pieces)))
    return tuple(upright(piece, at=spot) for piece, spot in zip(pieces, spots, strict=True))


def in_play(state):
    return tuple(stack for place in state.layout() if place.site is Site.LOOSE for stack in place.tidy().stacks)


def test_a_correction_puts_an_area_beside_the_bank_and_not_inside_it():
    start = registry.find("give-or-take").start()
    bank = loose([Piece.parse(code) for code in ("r1", "y3", "r3", "g1", "g3", "y1", "g2", "r2")], (-45, -150))
    table = Table((upright(Piece.parse("y2"), at=(93, -120)), *bank))
    tracker = watching(start, read(table))
    taken = played(start, "0 roll M", "1 move 2 bank set-1").but(turn=1)
    tracker.restart(taken, corrected=True)
    stacks = (*without(table, bank[2].at).stacks, replace(bank[2], at=(125, -120)))
    tracker.see(read(Table(stacks, dice=(Die("pyramid", "L", (150, 0)),))), mounted=True)
    assert tracker.state.position() == played(taken, "0 roll L", "1 move 3 bank set-1").position()


def test_a_piece_played_beside_the_bank_is_noticed_in_a_photo():
    start = registry.find("ice-dice").start()
    bank = loose(sorted(start.layout()["bank"].pieces), (40, -100))
    tracker, taken = watching(start, read(Table(bank)), mounted=False), bank[-1]
    (piece,) = taken.pieces
    stacks = [replace(s, at=(s.at[0] + 20, s.at[1] + 9)) for s in (*bank[:-1], replace(taken, at=(-34, -10)))]
    dice = Die("pyramid", piece.size.name[0], (-150, 0)), Die("colour", piece.colour.value, (-150, 40))
    tracker.see(read(Table(tuple(stacks), dice=dice)))
    assert tracker.state.position().startswith(f"counter={piece.code};")


def test_a_piece_that_goes_back_under_a_nest_is_not_expected_to_show():
    state = played(at("ice-dice", "vault-1=g1"), "0 roll S,yellow", "1 take y1 bank")
    nests = loose([Piece(colour, Size.LARGE) for colour in dict.fromkeys(p.colour for p in state.stock)] * 2, (150, 0))
    first = Die("pyramid", "S", (-190, 0)), Die("colour", "yellow", (-190, 40))
    tracker = watching(state, read(Table((*in_play(state), *nests), dice=first)))
    handled = replace(nests[0], at=(nests[0].at[0] + 0.3, nests[0].at[1]))
    vault = state.layout()["vault-1"].tidy().stacks
    dice = Die("pyramid", "M", (-150, 0)), Die("colour", "yellow", (-150, 40))
    tracker.see(read(Table((*vault, handled, *nests[1:]), dice=dice)), mounted=True)
    assert (tracker.state, tracker.pending) == (played(state, "1 roll-again", "0 roll M,yellow", "1 bust-out"), None)


def test_a_foul_that_follows_a_tidying_of_the_bank_is_only_asked_about():
    pieces = [Piece.parse(code) for code in ("g1", "y3", "b3", "b3", "r3", "r3", "g2", "g2", "y2", "r2", "b2", "b1")]
    tracker = watching(HOMES, read(Table((*in_play(HOMES), *loose(pieces, (200, -30))))))
    tidied = (*loose(pieces, (200, -30))[:8], *loose(pieces[8:], (215, 35)))
    tracker.see(read(Table((*in_play(HOMES), *tidied))), mounted=True)
    early = played(HOMES.but(turn=2), "2 build g1 Player2")
    ship = next(stack for stack in in_play(early) if stack.pieces == (Piece.parse("g1"),))
    home = max((stack.at for stack in in_play(HOMES)), key=lambda spot: spot[1])
    tracker.see(read(Table((*in_play(HOMES), *tidied[1:], replace(ship, at=(home[0], home[1] + 30))))), mounted=True)
    assert (tracker.pending.kind, "It is Player 1's turn" in tracker.pending.text) == (Kind.QUESTION, True)


def test_a_bank_is_not_taken_for_the_winning_vault_of_a_game_that_is_over():
    game = registry.find("ice-dice")
    tracker, bank = Tracker(game, game.setup()), loose(sorted(game.start().layout()["bank"].pieces), (0, 40))
    tracker.see(read(Table(bank)), mounted=True)
    tracker.see(read(Table((*bank[:-1], replace(bank[-1], at=(-25, -5))))), mounted=True)
    assert not tracker.state.outcome()


def test_an_area_begun_beside_the_bank_is_that_of_the_player_whose_side_it_is_on():
    game = registry.find("give-or-take")
    troubles = ways_to_play.followed(game, game.setup(3), Random(28), "told", pauses=True, turns=3).troubles
    assert all("Where does Player 1 sit" in each for each in troubles)


@pytest.mark.parametrize(("name", "seed"), [("homeworlds", 8), ("homeworlds", 12), ("ice-dice", 10)])
def test_photos_from_each_seat_are_followed_though_the_bank_is_rearranged_between_them(name, seed):
    tally = mishaps.followed(registry.find(name), seed, "bank tidied, by hand", turns=8)
    assert tally.counts["stills"] > 7 and not tally.troubles


def test_a_small_bank_that_is_tipped_out_somewhere_else_is_still_the_bank():
    start = registry.find("give-or-take").start()
    bank = loose([Piece.parse(code) for code in ("r1", "y3", "r3", "g1", "g3", "y1", "g2", "r2")], (150, -30))
    spares = loose([Piece.parse("k3")] * 3, (-300, 150))
    tracker = watching(start, read(Table((*bank, *spares))))
    tipped = (replace(stack, at=(stack.at[0] - 330, stack.at[1]), flat=True) for stack in bank[1:])
    stacks = (replace(bank[0], at=(0, -150)), *tipped, *spares)
    tracker.see(read(Table(stacks, dice=(Die("pyramid", "S", (0, 60)),))), mounted=True)
    assert tracker.state.position().startswith("set-1=y1;") and not tracker.pending


def test_a_piece_that_turns_up_elsewhere_may_be_the_one_that_has_left_the_photo():
    start = played(registry.find("give-or-take").start(), "0 roll L", "1 move 3 bank set-1", "0 roll S")
    start = played(start, "2 move 1 bank set-2", "0 roll S", "1 move 1 bank set-1", "0 roll M", "2 move 2 bank set-2")
    large, small = upright(Piece.parse("r3"), at=(0, -150)), upright(Piece.parse("y1"), at=(0, -185))
    theirs = loose([Piece.parse("y1"), Piece.parse("g2")], (0, 150))
    tracker = watching(start, read(Table((large, small, *theirs))), mounted=False)
    given = Table((large, replace(small, at=(60, 150)), *theirs), dice=(Die("pyramid", "S", (150, 0)),))
    tracker.see(replace(read(given), view=((-300, 250), (300, 250), (300, -170), (-300, -170))))
    assert any("gives a Small to Player 2" in choice.text for choice in tracker.pending.choices)


def test_a_bank_that_has_counted_true_in_photos_shows_where_a_piece_has_gone():
    state = registry.find("give-or-take").start()
    state = played(state, "0 roll L", "1 move 3 bank set-1", "0 roll M", "2 move 2 bank set-2")
    turns = ("1 move 1 bank set-1", "2 move 1 bank set-2", "1 move 1 set-1 bank", "2 move 1 set-2 bank")
    tracker = watching(state, read(state.layout().tidy()), mounted=False)
    for number, turn in enumerate(turns * 2):
        state = played(state, "0 roll S", turn)
        tracker.see(read(seen_from(state.layout().tidy(), 180 * (number % 2) + 5)))
    assert (tracker.state, tracker.pending) == (state, None)
