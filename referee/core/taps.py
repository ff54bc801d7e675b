"""Actions that players enter."""

from random import Random

from referee.core import camera
from referee.core.change import Change
from referee.core.events import Kind
from referee.core.inputs import Decision, HintTaken, Rolled, Tapped
from referee.core.verdicts import Explanation
from referee.errors import Forbidden
from referee.people import COMPUTER
from rules.actions import CHANCE, Action, AgreeDraw, Concession, IllegalAction, Source
from rules.errors import Refused
from rules.state import State


def tapped(change: Change, given: Tapped) -> None:
    action, match = given.action, change.match
    # Resigning or offering a draw means the same whatever the opponent has just done, and is nothing to the table.
    conceding = isinstance(action, Concession)
    _check_may_play(change, given, None if conceding else action.seat, past_a_foul=action.source is Source.CLOCK)
    before = _explained(change, given, given.explanation) if given.explanation else match.position
    if not match.may_act(given.by, action.seat, before):
        raise Forbidden("This phone does not play that seat.")
    if isinstance(action, AgreeDraw) and action.seat in before.drawing and not before.outcome():
        return
    if not (conceding or match.foul):
        change.set(call=None)
    if given.explanation:
        camera.accept(change, given.explanation, action)
    else:
        change.tell(action)
    if seat := action.seat or before.turn:
        change.played(seat, given.by)


def rolled(change: Change, given: Rolled) -> None:
    _check_may_play(change, given, CHANCE)
    position = change.match.position
    if not (outcomes := position.actions(CHANCE)):
        raise Refused("There is nothing to roll or draw now.")
    action: Action = Random(given.seed).choices(outcomes, list(map(position.weight, outcomes)))[0]
    tapped(change, Tapped(given.by, given.revision, action))


def hint_taken(change: Change, given: HintTaken) -> None:
    match = change.match
    if given.seat not in match.hints_for:
        raise Forbidden("A rated game has no hints." if match.rated else "This seat is playing without hints.")
    if given.seat not in match.hinted:
        change.set(hinted=match.hinted | {given.seat})
        change.log(Kind.HINT, f"Player {given.seat} takes a hint.", seats=(given.seat,))


def _check_may_play(change: Change, given: Decision, seat: int | None, past_a_foul: bool = False) -> None:
    match = change.match
    if not match.playable_by(given.by):
        raise Forbidden("Only a player can do that. Take a seat first.")
    if seat is not None:
        change.check_up_to_date(
            given.revision, match.asked_at[seat - 1] if seat in match.position.setup.seats else None
        )
    if match.paused:
        raise Refused("The game is paused.")
    if seat is not None and match.foul and not past_a_foul:
        raise IllegalAction("A foul has been called. Put it back, let it stand or say that it was misread, first.")


def _explained(change: Change, given: Tapped, explanation: Explanation) -> State:
    """The position in which the action is taken. With no camera, nobody's steps are assumed but the tapper's own."""
    match = change.match
    fork = match.recent.fork(explanation.play)
    steps = fork.added if fork else explanation.play.steps
    seats = {step.action.seat for step in steps if step.assumed}
    own = fork and not fork.dropped and seats <= set(match.playable_by(given.by))
    allowed = camera.may_accept(match, explanation) and not seats & set(match.held_by(COMPUTER))
    befores = [step.before for step in steps if step.action == given.action]
    if not (befores and (own or (allowed and match.watched))):
        raise IllegalAction("That cannot be done now.")
    return befores[-1]
