"""The clocks, the timer, and pausing."""

from dataclasses import replace

from referee.core.change import Change
from referee.core.events import Kind
from referee.core.inputs import ClockPressed, Paused, Resumed, TimeAdded, TimeClaimed, TimerStarted
from referee.errors import Forbidden
from rules.actions import LoseOnTime, Source
from rules.errors import Refused


def elapse(change: Change) -> None:
    """Run the clocks and the timer up to now. It comes before every input."""
    before = change.match
    if before.since is None:
        return
    spent = max(0.0, change.now.steady - before.since)
    if before.clocks:
        change.set(clocks=before.clocks.changed(before.running, -spent))
    for seat in change.match.flagged:
        if seat not in before.flagged:
            change.log(Kind.CLOCK, f"Player {seat} is out of time.")
    if before.timer is not None and before.in_play:
        change.set(timer=before.timer - spent if before.timer > spent else None)
        time_up = (action for action in before.position.actions() if action.source is Source.CLOCK)
        if change.match.timer is None and (action := next(time_up, None)):
            change.tell(action)


def timer_started(change: Change, given: TimerStarted) -> None:
    change.check_may_rule(given.by)
    match = change.match
    if not (match.timer_seconds and match.in_play and match.timer is None):
        raise Refused("There is no timer to start.")
    change.set(timer=float(match.timer_seconds))
    change.log(Kind.CLOCK, f"{match.name_of(given.by)} starts the timer.")


def pressed(change: Change, given: ClockPressed) -> None:
    match = change.match
    if given.seat not in match.playable_by(given.by):
        raise Forbidden("This phone does not play that seat.")
    if not match.clocks or given.seat != match.to_press:
        raise Refused("That clock is not running.")
    following = match.position.seat_after(given.seat)
    change.set(clocks=replace(match.clocks, started=True, passed_to=following * (following != match.position.turn)))
    change.log(Kind.PRESS, f"Player {given.seat} presses the clock.", seats=(given.seat,))


def time_added(change: Change, given: TimeAdded) -> None:
    match = change.match
    if not given.by.host:
        raise Forbidden("Only the host can change a clock.")
    if not match.clocks or match.position.outcome():
        raise Refused("This game has no clocks to change.")
    change.set(clocks=match.clocks.changed([given.seat], given.seconds))
    amount, player = "{}:{:02}".format(*divmod(abs(given.seconds), 60)), f"Player {given.seat}"
    deed = f"adds {amount} to" if given.seconds > 0 else f"takes {amount} from"
    change.log(Kind.CLOCK, f"{given.by.name} {deed} {player}'s clock.")


def time_claimed(change: Change, given: TimeClaimed) -> None:
    match = change.match
    change.check_may_rule(given.by)
    if given.seat not in match.flagged or not match.in_play:
        raise Refused("That player is not out of time.")
    if given.seat not in match.claimable_by(given.by):
        raise Forbidden("Only an opponent or the host can claim a win on time.")
    change.log(Kind.CLOCK, f"{match.name_of(given.by)} claims on time.")
    change.tell(LoseOnTime(given.seat))


def paused(change: Change, given: Paused) -> None:
    """A paused game may be paused again, with another photo."""
    change.check_may_rule(given.by)
    if change.match.position.outcome():
        return
    change.set(paused=True)
    change.log(Kind.PAUSE, f"{change.match.name_of(given.by)} pauses the game.")
    change.outdate()


def resumed(change: Change, given: Resumed) -> None:
    who = change.decider(given)
    if not change.match.paused:
        raise Refused("The game is not paused.")
    change.set(paused=False)
    change.log(Kind.RESUME, f"{who} resumes the game.")
    change.outdate()
