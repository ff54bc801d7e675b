"""Actions that players enter."""

from collections.abc import Sequence
from random import Random

from referee.core import camera
from referee.core.change import Change
from referee.core.events import Kind
from referee.core.inputs import Decision, HintTaken, Rolled, Tapped
from referee.core.state import MatchState
from referee.core.steps import Continuation, Step
from referee.core.verdicts import Explanation
from referee.errors import Forbidden
from referee.people import COMPUTER, Person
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
        change.end_call()
    if given.explanation:
        camera.accept(change, given.explanation, action)
    else:
        change.tell(action)
    if seat := action.seat or before.turn:
        change.played(seat, given.by)


def rolled(change: Change, given: Rolled) -> None:
    _check_may_play(change, given, CHANCE)
    way = way_to_roll(change.match, given.by)
    position = way.end if way else change.match.position
    if not (outcomes := position.actions(CHANCE)):
        raise Refused("There is nothing to roll or draw now.")
    action: Action = Random(given.seed).choices(outcomes, list(map(position.weight, outcomes)))[0]
    explanation = Explanation(way.then([Step.of(position, action, told=True)])) if way else None
    tapped(change, Tapped(given.by, given.revision, action, explanation))


def way_to_roll(match: MatchState, person: Person) -> Continuation | None:
    """Under a camera, the step that nobody taps between here and this person's roll, if it is plain which."""
    position = match.position
    if not (match.watched and match.in_play and position.has_dice()) or match.foul or CHANCE in position.actors():
        return None
    steps = [Step.of(position, action, assumed=True) for action in position.actions() if action.implied]
    turn = match.recent.last_turns(0).steps
    ways = [
        Continuation(position, [step])
        for step in steps
        if CHANCE in step.after.actors() and match.may_act(person, CHANCE, step.after)
        if _may_be_assumed(match, step, turn)
    ]
    return ways[0] if len(ways) == 1 else None


def check_may_hint(match: MatchState, seat: int) -> None:
    if seat not in match.hints_for:
        raise Forbidden("A rated game has no hints." if match.rated else "This seat is playing without hints.")


def hint_taken(change: Change, given: HintTaken) -> None:
    check_may_hint(change.match, given.seat)
    if given.seat not in change.match.hinted:
        change.set(hinted=change.match.hinted | {given.seat})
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
    assumed = [step for step in steps if step.assumed]
    others = [step for step in assumed if not match.may_act(given.by, step.action.seat, step.before)]
    if match.watched:
        whole = (fork.kept if fork else Continuation(explanation.play.start)).then(steps)
        fair = all(_may_be_assumed(match, step, whole.turn_of(step)) for step in others)
        allowed = fair and camera.may_accept(match, explanation)
    else:
        allowed = bool(fork and not fork.dropped and not others) and all(s.action.seat != CHANCE for s in assumed)
    befores = [step.before for step in steps if step.action == given.action]
    if not (befores and allowed):
        raise IllegalAction("That cannot be done now.")
    return befores[-1]


def _may_be_assumed(match: MatchState, step: Step, turn: Sequence[Step]) -> bool:
    """Nobody is taken to have given up a turn in which they could play and have not. Icewatch takes its own steps."""
    played = any(not each.assumed and each.action.seat != CHANCE for each in turn)
    return step.mover not in match.held_by(COMPUTER) and (played or len(step.before.actions()) == 1)
