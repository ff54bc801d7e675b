"""The one function that changes a match."""

from collections.abc import Callable
from typing import Any

from referee.core import camera, corrections, inputs, rulings, seats, takebacks, taps, timing
from referee.core.change import Change
from referee.core.events import Event, Kind
from referee.core.state import MatchState
from referee.errors import NotFound

_HANDLERS: dict[type[inputs.Input], Callable[[Change, Any], None]] = {
    inputs.TimePassed: lambda change, given: None,
    inputs.Seen: camera.seen,
    inputs.CameraLost: camera.lost,
    inputs.Tapped: taps.tapped,
    inputs.Rolled: taps.rolled,
    inputs.HintTaken: taps.hint_taken,
    inputs.Answered: rulings.answered,
    inputs.ResultConfirmed: rulings.confirmed,
    inputs.Corrected: corrections.corrected,
    inputs.RollCorrected: corrections.roll_corrected,
    inputs.ColoursDoubted: corrections.colours_doubted,
    inputs.PositionSet: corrections.position_set,
    inputs.UndoAsked: takebacks.undo_asked,
    inputs.Consented: takebacks.consented,
    inputs.Paused: timing.paused,
    inputs.Resumed: timing.resumed,
    inputs.TimerStarted: timing.timer_started,
    inputs.ClockPressed: timing.pressed,
    inputs.TimeAdded: timing.time_added,
    inputs.TimeClaimed: timing.time_claimed,
    inputs.SatDown: seats.sat_down,
    inputs.SeatFreed: seats.freed,
}


def advance(match: MatchState, given: inputs.Input, now: inputs.Instant) -> tuple[MatchState, list[Event]]:
    """The match after one input, and what that adds to its log. Or Refused, and nothing has changed."""
    if isinstance(given, inputs.SeatInput) and given.seat not in match.position.setup.seats:
        raise NotFound(f"This game has no seat {given.seat}.")
    change = Change(match, now)
    timing.elapse(change)
    _HANDLERS[type(given)](change, given)
    if change.match.position != match.position and (outcome := change.match.position.outcome()):
        change.log(Kind.END, change.worded(outcome.why))
    if change.match.call and not change.match.call.choices and change.match.position.outcome():
        change.end_call()  # No picture is judged after the end, so nothing else would end a wait.
    if change.match.uncoloured != match.uncoloured and (question := change.match.colour_question):
        change.log(Kind.QUESTION, question.text, choices=question.choices)
    change.set(since=now.steady if change.match.ticking else None)
    return change.match, change.events
