from types import SimpleNamespace

import pytest

from referee.core import inputs
from referee.errors import Forbidden
from referee.matches.library import Library
from referee.matches.timekeeper import Timekeeper
from rules import registry
from rules.errors import Refused
from rules.table import Table
from tests.referee.matches.tables import (
    ANN,
    BO,
    FOULED,
    HOST,
    MOVED,
    OPENING,
    SEATED,
    carried,
    decide,
    rule,
    show,
    tap,
    undo,
    watched,
)

CLOCK = {"seconds": [60, 30], "increment": 5}


@pytest.fixture
def time():
    return SimpleNamespace(now=0.0)


@pytest.fixture
def library(library, time):
    return Library(library.store, lambda: inputs.Instant(time.now, 1e9 + time.now))


def clocks(match):
    return match.present.clocks.left, match.present.running


def test_a_clock_runs_for_the_seat_to_move_and_each_event_records_the_time(library, time):
    match = library.start(OPENING, SEATED, clock=CLOCK)
    time.now = 500
    tap(match, ANN, "1 move c3 d4")
    time.now += 20
    assert clocks(match) == ((60, 10), (2,))
    tap(match, BO, "2 move c7 d6")
    time.now += 10
    match.apply(inputs.Paused(ANN))
    time.now += 999
    assert clocks(match) == ((50, 15), ())
    stamps = [(event.detail["at"] - 1e9, event.detail["clocks"]) for event in library.store.events(match.id)]
    assert stamps == [(0, [60, 30]), (500, [60, 30]), (520, [60, 15]), (530, [50, 15])]


def test_a_restart_refunds_no_time_and_charges_none(library, time):
    library.listeners.append((timekeeper := Timekeeper()).notice)
    match = watched(library, clock=CLOCK)
    time.now += 20
    timekeeper.tick()
    time.now += 999
    again = Library(library.store, lambda: inputs.Instant(time.now)).match(match.id)
    time.now += 1
    assert clocks(again) == ((60, 9), (2,))


def test_a_press_stops_the_clock_before_the_photo_is_read_and_earns_one_increment(library, time):
    match = watched(library, seats=SEATED, clock=CLOCK)
    for person, seat in ((ANN, 2), (ANN, 1)):
        with pytest.raises(Refused):
            match.apply(inputs.ClockPressed(person, seat))
    time.now += 10
    match.apply(inputs.ClockPressed(BO, 2))
    time.now += 7
    show(match, carried(MOVED, "c7", "d6"))
    assert clocks(match) == ((53, 25), (1,))


def test_presses_with_no_play_earn_nothing_and_leave_the_clocks_in_step(library):
    match = watched(library, seats=SEATED, clock=CLOCK)
    for person, seat in [(BO, 2), (ANN, 1)] * 5:
        match.apply(inputs.ClockPressed(person, seat))
    show(match, carried(MOVED, "c7", "d6"))
    assert clocks(match) == ((60, 35), (1,))


def test_a_foul_stops_the_clocks_until_its_ruling_and_is_put_back_in_the_offenders_time(library, time):
    match = watched(library, seats=SEATED, clock=CLOCK)
    match.apply(inputs.ClockPressed(BO, 2))
    show(match, FOULED)
    time.now += 99
    rule(match, ANN, "Put it back")
    time.now += 4
    assert clocks(match) == ((60, 26), (2,))


def test_moving_and_taking_it_back_earns_nothing(library):
    match = watched(library, seats=SEATED, clock=CLOCK)
    for _ in range(3):
        tap(match, BO, "2 move c7 d6")
        undo(match, BO)
    assert clocks(match) == ((60, 35), (2,))


def test_the_host_changes_a_clock_and_an_opponent_claims_on_time(library, time):
    match = watched(library, seats=SEATED, clock=CLOCK)
    with pytest.raises(Forbidden):
        match.apply(inputs.TimeAdded(BO, 2, 60))
    assert match.apply(inputs.TimeAdded(HOST, 2, 75))[0].text == "The host adds 1:15 to Player 2's clock."
    time.now += 104
    with pytest.raises(Refused, match="not out of time"):
        match.apply(inputs.TimeClaimed(ANN, 2))
    time.now += 1
    assert match.apply(inputs.TimeClaimed(ANN, 2))[0].text == "Player 2 is out of time."
    assert match.now.result == ((1,), "Player 2 ran out of time.")


def test_a_player_who_is_put_out_on_time_cannot_undo_that_alone(library, time):
    game = registry.find("pharaoh")
    match = library.start(game.start(game.setup(3)), SEATED, clock={"seconds": [1, 9, 9], "increment": 0})
    match.roll(ANN, 0)
    time.now += 2
    match.apply(inputs.TimeClaimed(BO, 1))
    assert (match.now.position.playing(), undo(match, ANN)[0].kind) == ([2, 3], "request")


def test_the_end_of_time_ends_a_wait_so_that_the_result_can_be_confirmed(library, time):
    game = registry.find("ice-towers")
    match = library.start(game.start(game.setup(options={"minutes": 2})))
    match.apply(inputs.TimerStarted(ANN))
    show(match, Table())
    time.now += 120
    match.apply(inputs.TimePassed())
    match.apply(inputs.Paused(ANN))
    assert (match.now.alert, match.now.provisional, match.now.paused) == (None, True, False)


def test_the_timer_keeps_its_time_through_a_pause_and_a_restart_and_ends_the_game(library, time):
    game = registry.find("ice-towers")
    match = library.start(game.start(game.setup(options={"minutes": 2})))
    match.apply(inputs.TimerStarted(ANN))
    time.now += 50
    match.apply(inputs.Paused(ANN))
    time.now += 999
    match = Library(library.store, lambda: inputs.Instant(time.now)).match(match.id)
    decide(match, inputs.Resumed, ANN)
    time.now += 69
    assert (match.apply(inputs.TimePassed()), match.now.timer) == ([], 1)
    time.now += 1
    match.apply(inputs.TimePassed())
    assert "Time is up" in match.now.result.why
