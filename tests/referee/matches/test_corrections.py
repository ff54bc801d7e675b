"""Anything that the camera reads can be corrected, and a tap needs no more steps on the server than at a tracker."""

from dataclasses import replace
from random import Random

import pytest

from referee.core import inputs
from referee.errors import Forbidden
from referee.matches.records import export_record
from referee.tracking import Tracker
from rules import registry
from rules.actions import CHANCE, IllegalAction
from rules.errors import Refused
from rules.layout import lying, upright
from rules.mechanics.cards import laid
from rules.pieces import Colour, Piece
from rules.table import Die, Table
from simulator.players import choose, play_out
from tests.referee.matches.tables import ANN, BO, GUEST, OPENING, SEATED, decide, played, rule, show, tap
from web.tables import actions_view


def test_adding_a_piece_in_martian_chess_keeps_the_scores_and_captures_are_corrected_too(library, play):
    match = library.start(OPENING)
    play(match, "1 move d3 d4", "2 move c6 d5", "1 move d4 d5")
    decide(match, inputs.Corrected, GUEST, {"a4": [upright(Piece.parse("r1"))]})
    assert match.now.position.scores() == {1: 1, 2: 0}
    decide(match, inputs.Corrected, GUEST, {"captures-2": [upright(Piece.parse("r3"))]})
    assert match.now.position.scores() == {1: 1, 2: 3}


@pytest.mark.parametrize(
    ("known", "stars", "missed"),
    [("; home=2 stars=b3r1 p1=- p2=g3", ["g2"], "home=- stars=g2 p1=- p2=y1"), ("", ["g2", "r3"], "home=2 stars=")],
    ids=["a system", "a homeworld"],
)
def test_a_whole_system_that_was_missed_is_added(library, known, stars, missed):
    game = registry.find("homeworlds")
    match = library.start(game.state.from_position(game.setup(), f"home=1 stars=b2y1 p1=g1g3 p2=-{known}", 1))
    system = [upright(*map(Piece.parse, stars)), lying(Piece.parse("y1"), 270)]
    match.tracker.restart(match.now.position)
    decide(match, inputs.Corrected, GUEST, added=[system])
    assert missed in match.now.position.position() and match.now.in_play


def test_nothing_is_added_beside_a_board(library):
    with pytest.raises(Refused, match="has a place already"):
        decide(library.start(OPENING), inputs.Corrected, GUEST, added=[[upright(Piece.parse("r1"))]])


@pytest.mark.parametrize("game", [game for game in registry.games().values() if game.state.CARDS], ids=lambda g: g.id)
def test_a_card_is_renamed_and_the_deck_follows(library, game):
    state, rng = game.start(), Random(0)
    while sum(bool(place.cards) for place in state.layout()) < 4:
        state = state.play(choose(state, rng))
    match = library.start(state, SEATED)
    place, other, *_ = (place for place in state.layout() if len(place.cards) == 1)
    true = next(card for card in state.deck.unseen if card[0].isdigit())
    with pytest.raises(Refused, match="is left in the deck"):
        decide(match, inputs.Corrected, ANN, cards={place.name: other.cards})
    decide(match, inputs.Corrected, ANN, cards={place.name: [laid(true)]})
    after, (misread,) = match.now.position, place.cards
    assert str(after.layout()[place.name].cards[0]) == str(laid(true))
    assert {*after.deck.unseen} == {*state.deck.unseen, f"{misread.rank}-{misread.suit}"} - {true}


def with_die(state, face, at):
    return replace(state.layout().tidy(), dice=(Die("pyramid", face, at),))


@pytest.mark.parametrize(("face", "stands"), [("SL", ["0 roll SL", "1 move a2 a1 1"]), ("M", ["0 roll M"])])
def test_a_misread_die_is_corrected_and_the_move_stands_if_it_may(library, face, stands):
    opening = registry.find("hijinks").start()
    match = library.start(opening, SEATED)
    show(match, with_die(opening, "L", (110, 60)))
    show(match, with_die(played(opening, "0 roll S", "1 move a2 a1 1"), "S", (110, 0)))
    decide(match, inputs.RollCorrected, BO, [Die("pyramid", face, (0, 0))])
    assert match.now.position == played(opening, *stands)
    assert len(stands) == 1 or f"0 roll {face}" in export_record(match)


def test_a_correction_is_no_way_to_roll_again(library):
    match = library.start(registry.find("hijinks").start(), SEATED)
    tap(match, ANN, "0 roll S")
    with pytest.raises(Forbidden, match="Undo"):
        decide(match, inputs.RollCorrected, ANN, [Die("pyramid", "L", (0, 0))])
    with pytest.raises(Forbidden, match="Undo"):
        decide(match, inputs.Corrected, ANN, turn=2)


def test_named_players_are_asked_which_of_the_tables_colours_is_theirs(library):
    opening = registry.find("ice-towers").start()
    swap = {Colour.RED: Colour.PURPLE, Colour.BLUE: Colour.ORANGE}
    stacks = (replace(s, pieces=tuple(Piece(swap[c], z) for c, z in s.pieces)) for s in opening.layout().tidy().stacks)
    table, match = Table(tuple(stacks)), library.start(opening, SEATED)
    assert show(match, table)[-1].text == "Which colour does Player 1 play?"
    assert show(match, table) == [] and match.now.alert
    for person, colour, other in ((ANN, "Purple", "Orange"), (BO, "Orange", "Purple")):
        rule(match, person, colour)
        assert (match.now.position.name(1), match.now.position.name(2), match.now.alert) == (colour, other, None)
        assert show(match, table) == []
        decide(match, inputs.ColoursDoubted, person)


@pytest.mark.parametrize("game_id", ["black-ice", "ice-dice", "launchpad-23"])
@pytest.mark.parametrize("camera", [False, True])
def test_the_next_roll_needs_no_tap_before_it(library, game_id, camera):
    game = registry.find(game_id)
    state, actions = game.start(), iter(play_out(game.start(), Random(1)))
    match, tracker = library.start(state), Tracker(game, game.setup(), state)
    for seat in (1, 2):
        match.apply(inputs.SatDown(GUEST, seat))
    if camera:
        show(match, state.layout().tidy())
    while not ((action := next(actions)).implied and action.seat and CHANCE in state.play(action).actors()):
        state = state.play(action)
        if not action.implied or action.seat == CHANCE:
            tap(match, GUEST, str(action)), tracker.tell(action)
    roll = next(actions)
    tap(match, GUEST, str(roll)), tracker.tell(roll)
    assert match.now.position == tracker.state and match.now.recent.steps[-1].action == roll


def test_with_no_camera_a_tap_neither_ends_a_rivals_turn_nor_makes_up_a_roll(library):
    match = library.start(registry.find("ice-dice").start(), SEATED)
    tap(match, ANN, "0 roll S,red")
    tap(match, ANN, str(match.now.position.actions()[0]))
    with pytest.raises(Forbidden):
        tap(match, BO, "0 roll M,green")
    with pytest.raises(IllegalAction, match="roll or draw comes first"):
        tap(library.start(registry.find("hijinks").start()), ANN, "1 move a2 a1 1")


def test_under_a_camera_the_next_player_rolls_once_the_last_has_played(library):
    opening = registry.find("pharaoh").start()
    match = library.start(opening, SEATED)
    show(match, opening.layout().tidy())
    tap(match, ANN, "0 roll 3,5")
    for roll in (lambda: tap(match, BO, "0 roll 6,6"), lambda: match.roll(BO, match.now.revision)):
        with pytest.raises(Refused):
            roll()
    tap(match, ANN, str(next(action for action in match.now.position.actions() if not action.implied)))
    assert actions_view(match.now, BO, None)["may_roll"] and not actions_view(match.now, ANN, None)["may_roll"]
    assert [event.kind for event in match.roll(BO, match.now.revision)] == ["turn", "step"]


def test_the_turn_never_goes_to_a_player_with_nothing_to_play(library):
    starters = ("1 choose-starter 9 clubs", "2 choose-starter 2 clubs", "1 lay-starter centre")
    match = library.start(played(registry.find("zark-city").start(), *starters), SEATED)
    with pytest.raises(Refused, match="cannot be that seat's turn"):
        decide(match, inputs.Corrected, ANN, turn=1)
    assert match.now.position.next_turn().turn == 2
