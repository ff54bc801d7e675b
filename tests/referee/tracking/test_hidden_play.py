"""Plays of which a picture shows only a part, and misreadings that fall beside a play."""

import itertools
from dataclasses import replace

from referee.search.lookups import Lookups
from referee.tracking import Kind, Tracker
from rules import registry
from rules.appearance import look_alike
from rules.layout import Site, upright
from rules.pieces import Piece
from rules.table import Die, Stack, Table
from tests.referee.matches.tables import played
from tests.referee.tracking.test_misreadings import at, read, watching, without

HOMES = played(registry.find("homeworlds").start(), "1 homeworld b2,r1 g3 Player1", "2 homeworld b1,y3 g3 Player2")
FLEETS = played(HOMES, "1 build g1 Player1", "2 build g1 Player2", "1 trade g1 y1 Player1", "2 build g1 Player2")
SCATTERED = at("looney-ludo", "A:b1=b2; B:c2=r2; C:b3=b1; C:b1=r3; D:b2=r1; A:c3=b3")


def stacks_of(state, place):
    return state.layout()[place].tidy().stacks


def test_a_ship_moved_to_a_system_that_is_not_connected_is_no_discovery_of_a_star_that_is_not_seen():
    table, (star, *_) = read(FLEETS.layout().tidy()), stacks_of(FLEETS, "Player2")
    ship = next(stack for stack in table.stacks if stack.flat and stack.pieces == (Piece.parse("y1"),))
    tracker, moved = watching(FLEETS, table), replace(ship, at=(star.at[0] + 28, star.at[1]))
    tracker.see(replace(table, stacks=(*without(table, ship.at).stacks, moved)), mounted=True)
    assert tracker.pending.kind is Kind.FOUL and "not connected" in tracker.pending.rule


def test_a_legal_move_is_followed_though_the_star_beside_it_is_misread():
    tracker, after = watching(FLEETS, read(FLEETS.layout().tidy())), played(FLEETS, "1 discover y1 Player1 r3 Sol")
    table, (star, *_) = after.layout().tidy(), stacks_of(after, "Player1")
    misread = replace(star, pieces=(Piece.parse("b3"), Piece.parse("r1")))
    tracker.see(read(replace(table, stacks=(*without(table, star.at).stacks, misread))), mounted=True)
    assert look_alike(tracker.state, after) and not tracker.pending


def test_a_cap_that_shows_above_the_one_in_front_of_it_is_not_taken_to_be_on_that():
    game = registry.find("volcano")
    openings = (game.start(game.setup(), seed) for seed in range(20))
    opening = next(each for each in openings if len(each.layout()["c2"].pieces) == 4)
    moves = (action for action in opening.actions() if getattr(action, "end", "") == "c3")
    state = next(opening.play(action) for action in moves if action.start != "c2" and not _erupts(opening, action))
    eye, (front,), (cap,) = (0.0, -400.0, 400.0), stacks_of(state, "c2"), stacks_of(state, "c3")
    tracker, table = watching(opening, replace(read(opening.layout().tidy()), eye=eye)), state.layout().tidy()
    merged = replace(front, pieces=front.pieces + cap.pieces)
    stacks = (*without(without(table, cap.at), front.at).stacks, merged)
    tracker.see(replace(read(replace(table, stacks=stacks)), eye=eye), mounted=True)
    assert (tracker.state.position(), tracker.pending) == (state.position(), None)


def _erupts(state, action):
    return len(state.play(action).layout()[action.start].pieces) < 3


def test_pieces_vaulted_beside_the_bank_have_not_bust_out():
    state = played(at("ice-dice", "vault-2=c1"), "0 roll S,purple", "1 take p1 bank", "1 roll-again")
    state = played(state, "0 roll M,green")
    pieces = sorted(state.layout()["bank"].pieces, key=lambda piece: piece != Piece.parse("g2"))
    green, *bank = (upright(piece, at=(60 + 30 * (n % 7), 30 * (n // 7) - 170)) for n, piece in enumerate(pieces))
    rest = (*bank, *stacks_of(state, "vault-2"))
    table = replace(state.layout().tidy(), stacks=(*rest, green, *stacks_of(state, "counter")))
    tracker = watching(state, read(table), mounted=False)
    vault = replace(green, at=(45, -180)), upright(Piece.parse("p1"), at=(20, -160))
    tracker.see(read(replace(table, stacks=(*rest, *vault))))
    assert not tracker.pending or tracker.pending.kind is Kind.QUESTION


def test_dice_thrown_again_with_no_play_seen_are_asked_about():
    state = registry.find("give-or-take").start()
    table, tracker = replace(state.layout().tidy(), dice=(Die("pyramid", "M", (0, 60)),)), watching(state)
    tracker.see(table, mounted=True)
    tracker = Tracker.of(tracker.match)
    tracker.see(table, mounted=True)
    tracker.see(replace(table, dice=(Die("pyramid", "L", (40, 90)),)), mounted=True)
    assert "thrown again" in tracker.pending.text


def test_both_stars_of_a_homeworld_teach_their_colours():
    table = read(HOMES.layout().tidy())
    stars = table.stacks.index(next(stack for stack in table.stacks if stack.at == stacks_of(HOMES, "Player2")[0].at))
    assert watching(HOMES, table).truths(table)[stars] == (Piece.parse("y3"), Piece.parse("b1"))


def test_a_move_that_a_sacrifice_of_an_unseen_ship_has_bought_is_no_foul():
    state = played(FLEETS, "1 build g1 Player1", "2 trade g1 b1 Player2", "1 trade g1 r1 Player1")
    state = played(state, "2 build b1 Player2", "1 discover r1 Player1 r3 Sol", "2 trade g1 r1 Player2")
    ship = next(stack for stack in stacks_of(state, "Player1") if stack.pieces == (Piece.parse("y1"),))
    table = read(without(state.layout().tidy(), ship.at))
    tracker = watching(state, read(state.layout().tidy()))
    tracker.see(table, mounted=True)
    tracker.restart(state, corrected=True)
    star, mover = sorted(stacks_of(state, "Sol"), key=lambda stack: stack.flat)
    left = without(without(table, star.at), mover.at)
    tracker.see(replace(left, stacks=(*left.stacks, replace(mover, at=(ship.at[0], ship.at[1] + 30)))), mounted=True)
    after = played(state, "1 sacrifice y1 Player1", "1 move r1 Sol Player1")
    assert look_alike(tracker.state, after) and not tracker.pending


def with_a_bank(state, at, flat=False):
    in_play = [stack for place in state.layout() if place.site is Site.LOOSE for stack in place.tidy().stacks]
    spots = ((at[0] + 34 * (n % 5), at[1] + 34 * (n // 5)) for n in itertools.count())
    bank = map(Stack, zip(state.layout()["the bank"].pieces), spots, itertools.repeat(flat))
    return read(Table((*in_play, *bank)))


def test_a_bank_that_is_tipped_on_its_side_is_still_the_bank():
    tracker = watching(FLEETS, with_a_bank(FLEETS, (-400, -90)))
    assert tracker.see(with_a_bank(FLEETS, (200, -90), flat=True), mounted=True) == []


def test_a_ship_that_is_only_faintly_seen_is_remembered_when_the_next_player_moves():
    built = played(FLEETS, "1 build y1 Player1")
    after, table = played(built, "2 discover g1 Player2 r2 Sol"), with_a_bank(FLEETS, (-400, -90))
    taken = next(stack for stack in table.stacks if stack.pieces == (Piece.parse("y1"),) and not stack.flat)
    star = next(stack for stack in table.stacks if stack.pieces == (Piece.parse("r2"),))
    tracker, (x, y) = watching(FLEETS, table), stacks_of(FLEETS, "Player1")[0].at
    ship = Stack((Piece.parse("y3"),), (x, y + 34), flat=True, heading=90)
    table = replace(without(table, taken.at), faint=(replace(ship, odds=replace(ship.chances, real=0.3)),))
    tracker.see(table, mounted=True)
    mover = next(stack for stack in table.stacks if stack.flat and stack.pieces == (Piece.parse("g1"),))
    system = replace(star, at=(60, 0)), replace(mover, at=(85, 0))
    tracker.see(replace(table, stacks=(*without(without(table, star.at), mover.at).stacks, *system)), mounted=True)
    offered = [choice.play.end for choice in tracker.pending.choices if choice.play] if tracker.pending else []
    assert any(look_alike(state, after) for state in (tracker.state, *offered))


def test_a_catastrophe_is_taken_to_be_called_by_the_player_whom_it_spares():
    position = "Player1 home=1 stars=b1y3 p1=g1g1g2 p2=-; Player2 home=2 stars=b1r2 p1=- p2=g3"
    start = HOMES.from_position(HOMES.setup, position, 1)
    built, tracker = played(start, "1 build g1 Player1"), watching(start)
    tracker.see(built.layout().tidy(), mounted=True)
    tracker.see(played(built, "1 catastrophe Player1 green").layout().tidy(), mounted=True)
    assert (tracker.match.recent.last_turns(1).steps[-1].action.seat, tracker.pending) == (2, None)


def test_a_ship_that_discovers_a_star_close_to_home_has_left_home():
    state = played(FLEETS, "1 build y1 Player1", "2 trade g1 b1 Player2")
    table, home = state.layout().tidy(), stacks_of(state, "Player1")
    ship, (x, y) = next(s for s in home if s.pieces == (Piece.parse("y1"),)), min(s.at for s in home)
    pile = next(s for s in table.stacks if s.pieces[0] == Piece.parse("r3"))
    left = (*without(without(table, ship.at), pile.at).stacks, replace(pile, pieces=pile.pieces[:-1]))
    moved = replace(ship, at=(x - 55, y)), upright(Piece.parse("r3"), at=(x - 80, y))
    (turn,) = watching(state, table).see(replace(table, stacks=(*left, *moved)), mounted=True)
    assert turn.kind is Kind.TURN and "new red Large star" in turn.text


def test_a_new_roll_that_does_not_tell_two_explanations_apart_does_not_settle_them():
    state = played(SCATTERED, "0 roll 5,4,tip")
    tracker, moved = watching(state), played(state, "1 move r1 D:b3")
    was, beside = (complex(*state.layout()[square].centre) for square in ("B:c2", "B:c3"))
    between, table, (medium,) = 0.46 * was + 0.54 * beside, moved.layout().tidy(), stacks_of(moved, "B:c2")
    stacks = (*without(table, medium.at).stacks, replace(medium, at=(between.real, between.imag)))
    tracker.see(replace(table, stacks=stacks, dice=()), mounted=True)
    dice = played(moved, "1 end-turn", "0 roll 1,2,dig").layout().tidy().dice
    thrown = tuple(replace(die, at=(die.at[0] + 40, die.at[1] + 30)) for die in dice)
    tracker.see(replace(table, stacks=stacks, dice=thrown), mounted=True)
    assert tracker.pending.text == "Which of these happened?"


def test_a_long_search_by_the_game_counts_for_more_work_than_a_short_one():
    def work(after):
        lookups = Lookups()
        lookups.interpreted(FLEETS, FLEETS.layout(), after.layout(), differences=1)
        return lookups.work

    one_turn = played(FLEETS, "1 build y1 Player1")
    no_way = played(played(one_turn.but(turn=1), "1 build y1 Player1").but(turn=1), "1 build y2 Player1")
    assert work(no_way) > work(one_turn)
