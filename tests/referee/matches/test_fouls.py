"""A foul ends only by a ruling or a mended table, and a result that the camera saw waits for a player."""

from dataclasses import replace

import pytest

from referee.club.players import all_players
from referee.core import inputs
from referee.core.calls import Call, Ruling
from referee.core.events import Kind
from referee.core.steps import Continuation, Step
from referee.core.verdicts import Explanation, Verdict
from referee.errors import Forbidden
from referee.matches.library import Library
from referee.matches.move_list import move_list
from referee.matches.records import export_record
from referee.people import Seat
from rules import registry
from rules.actions import IllegalAction
from rules.table import Table
from tests.referee.matches.tables import (
    ANN,
    BO,
    FOULED,
    GUEST,
    MOVED,
    OPENING,
    SEATED,
    carried,
    decide,
    kinds,
    played,
    rule,
    show,
    tap,
    undo,
    watched,
)


def restarted(library, match):
    return Library(library.store).match(match.id)


def test_a_foul_is_called_once_and_clears_when_put_right(library):
    match = watched(library, FOULED, FOULED, MOVED.layout().tidy())
    assert kinds(library, match) == ["start", "start", "turn", "foul", "cleared"]
    assert match.now.position == MOVED


def _offer_a_draw(library, match):
    tap(match, BO, "2 agree-draw")
    return match


def _take_an_offer_back(library, match):
    tap(match, BO, "2 agree-draw")
    undo(match, BO)
    return match


def _pause_and_resume(library, match):
    match.apply(inputs.Paused(ANN))
    decide(match, inputs.Resumed, ANN)
    return match


def _hide_the_table(library, match):
    show(match, Table())
    return match


@pytest.mark.parametrize(
    "meanwhile", [_offer_a_draw, _take_an_offer_back, _pause_and_resume, _hide_the_table, restarted]
)
@pytest.mark.parametrize("ending", ["mended", "let stand"])
def test_a_foul_outlasts_whatever_is_no_ruling(library, meanwhile, ending):
    match = watched(library, FOULED, seats=SEATED)
    foul, match = match.now.foul, meanwhile(library, match)
    assert show(match, FOULED) == show(match, FOULED) == []
    assert (match.now.foul.text, match.now.position.position()) == (foul.text, MOVED.position())
    if ending == "mended":
        assert [event.kind for event in show(match, MOVED.layout().tidy())] == [Kind.CLEARED]
        return
    assert rule(match, ANN, Ruling.STAND)[0].text == "Player 1 lets the foul stand."
    stood = match.now.position
    assert (stood.turn, len(stood.layout()["d7"].stacks)) == (1, 1)
    assert str(show(match, carried(stood, "b2", "a3"))[-1].actions[-1]) == "1 move b2 a3"


def test_after_a_restart_a_foul_of_one_piece_is_not_taken_for_a_misreading(library):
    game = registry.find("homeworlds")
    position = "home=1 stars=b2y1 p1=g1g3y2 p2=-; home=2 stars=b3r1 p1=- p2=g3y1; Vega home=- stars=g3 p1=r2 p2=b3"
    table = (state := game.state.from_position(game.setup(), position, 1)).layout().tidy()
    ship = next(stack for stack in table.stacks if stack.flat and stack.pieces[0].code == "b3")
    turned = replace(table, stacks=tuple(replace(s, heading=s.heading + 180) if s is ship else s for s in table.stacks))
    match = library.start(state)
    show(match, table), show(match, turned)
    match = restarted(library, match)
    assert show(match, turned) == [] and match.now.foul
    assert [event.kind for event in show(match, table)] == [Kind.CLEARED]


def test_no_move_is_tapped_in_past_a_foul(library):
    match = watched(library, FOULED)
    with pytest.raises(IllegalAction, match="A foul has been called"):
        tap(match, GUEST, "2 move c7 d6")


@pytest.mark.parametrize("restart", [False, True])
def test_playing_on_does_not_make_a_foul_stand(library, restart):
    match = watched(library, FOULED)
    match = restarted(library, match) if restart else match
    stood = match.now.foul.choices[0].state
    (notice,) = show(match, carried(stood, "b2", "a3"))
    assert ("gone on past the foul" in notice.text, match.now.position) == (True, MOVED)
    rule(match, GUEST, Ruling.STAND)
    assert match.now.position == played(stood, "1 move b2 a3")


def test_every_foul_has_the_same_three_answers(library):
    match = library.start(OPENING)
    match.apply(inputs.Seen(Verdict(call=Call(Kind.FOUL, "No position fits this table.")), 0))
    for each in (match, watched(library, FOULED)):
        assert [choice.text for choice in each.now.foul.choices] == list(Ruling)


def test_a_foul_that_is_to_be_put_back_waits_and_is_not_called_again(library):
    match = watched(library, FOULED)
    rule(match, GUEST, Ruling.PUT_BACK)
    assert show(match, FOULED) == []
    assert (match.now.call.kind, match.now.call.advice) == (Kind.WAITING, ("Move a Medium from d7 to c8.",))
    assert [event.kind for event in show(match, carried(MOVED, "c7", "d6"))] == [Kind.CLEARED, Kind.TURN]


@pytest.mark.parametrize("meanwhile", [_pause_and_resume, restarted])
def test_a_foul_that_was_never_put_back_is_called_again_when_play_goes_on(library, meanwhile):
    match = watched(library, FOULED, seats=SEATED)
    stood = match.now.foul.choices[0].state
    rule(match, ANN, Ruling.PUT_BACK)
    match = meanwhile(library, match)
    assert [event.kind for event in show(match, carried(stood, "b1", "a1"))] == [Kind.FOUL]
    assert match.now.position == MOVED


def test_letting_a_foul_stand_undoes_no_resignation_and_brings_back_no_secret(library):
    game = registry.find("launchpad-23")
    match = library.start(game.start(game.setup(3)), [*SEATED, Seat("", GUEST.id)])
    tap(match, ANN, str(match.now.position.actions(1)[0]))
    match.apply(inputs.Seen(Verdict(call=Call(Kind.FOUL, "A foul.")), 1))
    tap(match, BO, "2 resign")
    match.apply(inputs.SeatFreed(ANN, 1)), match.apply(inputs.SatDown(GUEST, 1))
    rule(match, GUEST, Ruling.STAND)
    assert (match.now.position.resigned, match.now.position.secret_holders()) == ({2}, set())


def test_a_misread_foul_offers_the_likeliest_legal_moves_and_is_not_called_again(library):
    misread = carried(MOVED, "b6", "b5")
    match = watched(library, misread)
    rule(match, GUEST, Ruling.MISREAD)
    assert show(match, misread) == []
    rule(match, GUEST, "Player 2 moves a Pawn from b6 to a5.")
    assert (match.now.position, match.now.call) == (played(MOVED, "2 move b6 a5"), None)


@pytest.mark.parametrize("decision", ["correction", "undo"])
def test_a_correction_or_an_undo_is_logged_as_the_ruling_that_it_is(library, decision):
    match = watched(library, FOULED)
    events = undo(match, GUEST) if decision == "undo" else decide(match, inputs.Corrected, GUEST, turn=1)
    assert [event.kind for event in events] == [Kind.ANSWER, decision]
    assert all(event.text.startswith("Guest 3") for event in events) and not match.now.foul


def explanation(state, *texts):
    play = Continuation(state)
    for text in texts:
        play = play.then([Step.of(play.end, state.parse_action(text))])
    return Explanation(play)


def see(match, *explanations):
    return match.apply(inputs.Seen(Verdict(explanations, legal=True), match.now.revision))


def test_a_turn_that_is_not_final_is_revised_aloud_and_the_record_follows(library):
    match = watched(library)
    assert not match.now.is_final(match.now.revision)
    revised, turn = see(match, explanation(OPENING, "1 move b3 a4"))
    assert (revised.text, turn.kind) == ("The last turn was not as recorded, and the position is corrected.", Kind.TURN)
    assert "b3-a4" in export_record(match) and "c3-d4" not in export_record(match)
    assert [each.after for each in move_list(match).turns] == [OPENING, turn.state]


@pytest.mark.parametrize("by", ["three more turns", "a tap"])
def test_the_camera_asks_before_it_changes_a_turn_that_is_final(library, by):
    match = library.start(OPENING)
    show(match, OPENING.layout().tidy())
    if by == "a tap":
        tap(match, GUEST, "1 move c3 d4")
    else:
        see(match, explanation(OPENING, "1 move c3 d4", "2 move c7 d6", "1 move b3 a4", "2 move c8 c7"))
    official = match.now.position
    assert match.now.is_final(2)
    assert [event.kind for event in see(match, explanation(OPENING, "1 move b3 a4"))] == [Kind.QUESTION]
    assert match.now.position == official


@pytest.fixture
def won(library):
    """The camera sees a move that empties a zone."""
    game = registry.find("martian-chess")
    state = game.state.from_position(game.setup(), "3..3/.21./..../3.../2.../..../..../....", 1)
    match = library.start(state, SEATED)
    match.tracker.restart(state)
    show(match, state.layout().tidy())
    show(match, played(state, "1 move a4 a5").layout().tidy())
    return match


def test_a_result_that_the_camera_saw_counts_once_a_player_confirms_it(library, won):
    def wins():
        return sum(player.won.total() for player in all_players(library.store))

    match = restarted(library, won)
    assert match.now.position.outcome() and (match.now.provisional, match.now.result, wins()) == (True, None, 0)
    with pytest.raises(Forbidden):
        decide(match, inputs.ResultConfirmed, GUEST)
    assert decide(match, inputs.ResultConfirmed, BO)[0].text == "Player 2 confirms the result."
    assert wins() == 1


def test_confirming_a_result_gives_an_onlooker_no_right_to_undo_it(library, won):
    for seat, person in enumerate((ANN, BO), 1):
        won.apply(inputs.SeatFreed(person, seat))
    for _ in range(2):
        with pytest.raises(Forbidden, match="host"):
            undo(won, GUEST)
        assert won.now.result or decide(won, inputs.ResultConfirmed, GUEST)


def test_a_misread_win_is_corrected_away(won):
    decide(won, inputs.Corrected, BO, {"a4": OPENING.layout()["d3"].stacks})
    assert won.now.in_play and not won.now.provisional


def test_a_resignation_needs_no_confirming(library):
    match = watched(library, seats=SEATED)
    tap(match, BO, "2 resign")
    assert match.now.result.winners == (1,)
