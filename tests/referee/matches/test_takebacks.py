"""Whose consent an undo needs, and what becomes of secrets."""

import pytest

from referee.core import inputs
from referee.errors import Forbidden
from referee.matches.library import Library
from referee.people import COMPUTER, Seat
from rules import registry
from rules.errors import Refused
from tests.referee.matches.tables import (
    ANN,
    BO,
    GUEST,
    HOST,
    MOVED,
    OPENING,
    SEATED,
    decide,
    rule,
    show,
    tap,
    undo,
    watched,
)


@pytest.fixture
def moved(library):
    match = library.start(OPENING, SEATED)
    tap(match, ANN, "1 move c3 d4")
    return match


@pytest.mark.parametrize(("person", "name"), [(ANN, "Player 1"), (HOST, "The host")])
def test_your_own_last_step_needs_no_consent_and_nor_does_the_host(moved, person, name):
    (event,) = undo(moved, person)
    assert (event.text, moved.now.position) == (f"{name} takes back the last step.", OPENING)


@pytest.mark.parametrize("person", [ANN, HOST])
@pytest.mark.parametrize("agrees", [True, False])
def test_anothers_step_waits_for_their_consent_or_the_hosts_through_a_restart(library, moved, person, agrees):
    assert undo(moved, BO)[0].text == "Player 2 asks to take back the last step."
    match = Library(library.store).match(moved.id)
    for other, why in ((BO, "consent of Player 1"), (GUEST, "Only a player")):
        with pytest.raises(Forbidden, match=why):
            decide(match, inputs.Consented, other, True)
    (event,) = decide(match, inputs.Consented, person, agrees)
    assert (match.now.position, match.now.request) == (OPENING if agrees else MOVED, None)
    assert ("Player 2 takes back" if agrees else "refuses") in event.text


def test_a_request_lapses_when_play_goes_on(moved):
    undo(moved, BO)
    tap(moved, BO, "2 move c7 d6")
    with pytest.raises(Refused, match="No takeback"):
        decide(moved, inputs.Consented, ANN, True)


def test_every_rival_must_agree(library):
    game = registry.find("pharaoh")
    match = library.start(game.start(game.setup(3)), [*SEATED, Seat("", GUEST.id)])
    match.roll(ANN, 0)
    undo(match, ANN)
    decide(match, inputs.Consented, BO, True)
    assert match.now.position.dice and match.now.request.waiting == (3,)
    decide(match, inputs.Consented, GUEST, True)
    assert not match.now.position.dice


def test_a_move_on_a_roll_is_your_own_step_but_the_roll_is_not(library):
    match = library.start(registry.find("hijinks").start(), SEATED)
    tap(match, ANN, "0 roll S")
    tap(match, ANN, "1 move a2 a1 1")
    assert [undo(match, ANN)[0].kind for _ in range(2)] == ["undo", "request"]


def test_putting_the_pieces_back_is_no_way_round_consent(library):
    match = watched(library, OPENING.layout().tidy(), seats=SEATED)
    assert rule(match, BO, "Yes, undo it")[0].kind == "request"
    decide(match, inputs.Consented, ANN, True)
    assert match.now.position == OPENING and show(match, OPENING.layout().tidy()) == []


def test_with_open_seats_those_who_played_them_have_the_say(library):
    match = library.start(OPENING)
    tap(match, ANN, "1 move c3 d4")
    tap(match, BO, "2 resign")
    for seat in (1, 2):
        match.apply(inputs.SatDown(GUEST, seat))
    with pytest.raises(Forbidden, match="only those who played"):
        undo(match, GUEST)
    assert undo(match, BO)[0].text == "Player 2 asks to take back the end of the game."
    decide(match, inputs.Consented, ANN, True)
    assert match.now.position == MOVED


def test_undo_from_a_finished_game_skips_no_position(library):
    match = library.start(OPENING, [Seat(""), Seat("", COMPUTER.id)])
    tap(match, ANN, "1 move c3 d4")
    tap(match, COMPUTER, "2 move c7 d6")
    replied = match.now.position
    tap(match, ANN, "1 resign")
    resigned = match.now.position
    match.apply(inputs.PositionSet(HOST, resigned.but(resigned=frozenset({2}))))
    for position in (resigned, replied, OPENING):
        undo(match, ANN)
        assert match.now.position == position


@pytest.fixture
def intersect(library):
    state = registry.find("intersect").start()
    while state.turn:
        state = state.play(state.actions()[0])
    match = library.start(state, SEATED)
    tap(match, ANN, "1 choose 3")
    return match


@pytest.mark.parametrize("seen_by", ["2 resign", "2 choose 1"])
def test_a_choice_that_was_shown_is_made_again_after_a_takeback(intersect, seen_by):
    tap(intersect, BO, seen_by)
    assert undo(intersect, BO)[0].kind == "request"
    _, told = decide(intersect, inputs.Consented, ANN, True)
    assert told.text == "Player 1's secret has been shown, so it is chosen again."
    assert (intersect.now.position.actors(), intersect.now.position.chosen.made) == ((1, 2), ())


def test_a_choice_that_nobody_saw_is_taken_back_freely(intersect):
    assert [event.kind for event in undo(intersect, ANN)] == ["undo"]


@pytest.mark.parametrize("game", [game for game in registry.games().values() if game.has_secrets], ids=lambda g: g.id)
def test_a_host_who_takes_a_seat_has_its_secret_chosen_again_and_undo_does_not_bring_it_back(library, game):
    state = game.start()
    while game.id == "intersect" and state.turn:
        state = state.play(state.actions()[0])
    if not (secret := next((action for action in state.actions(1) if action.secret), None)):
        assert game.has_jottings  # The server never holds its secrets.
        return
    match = library.start(state, SEATED)
    tap(match, ANN, str(secret))
    match.apply(inputs.SeatFreed(ANN, 1))
    assert match.apply(inputs.SatDown(ANN, 1)) == []
    match.apply(inputs.SeatFreed(HOST, 1))
    assert match.apply(inputs.SatDown(HOST, 1))[-1].text == "Player 1's secret has been shown, so it is chosen again."
    assert match.now.position == state
    undo(match, HOST)
    assert match.now.position == state
