"""How much of the camera's verdict becomes official."""

from dataclasses import replace

from referee.core.calls import Call, Choice, none_of_these
from referee.core.change import Change
from referee.core.events import Kind
from referee.core.inputs import CameraLost, Seen
from referee.core.state import MatchState, Start
from referee.core.steps import Continuation, Fork, Step, repeats
from referee.core.verdicts import Explanation, Verdict
from rules.actions import Action


def seen(change: Change, given: Seen) -> None:
    if not change.match.in_play:
        return
    change.check_up_to_date(given.revision)
    change.set(watched=True)
    verdict, first = _permitted(change, given.verdict), change.match.revision + 1
    if verdict.legal:
        change.set(upheld=None, ruled_on="")
        _clear(change, verdict)
    for explanation in verdict.explanations:
        accept(change, explanation)
    photo = given.photo and replace(given.photo, revision=first)
    if verdict.call and _is_news(change.match, verdict.call):
        _call(change, verdict.call, verdict.attempt)
        change.set(called_photo=photo)
    elif verdict.legal and not verdict.call and change.match.revision >= first:
        change.set(agreed_photo=photo)


def lost(change: Change, given: CameraLost) -> None:
    if change.match.in_play:
        change.log(Kind.CAMERA, given.text)


def _clear(change: Change, verdict: Verdict) -> None:
    match = change.match
    if match.foul or (match.call and not verdict.call):
        change.set(call=None)
        if match.foul or match.start is not Start.AWAITED:  # A start says for itself that the wait is over.
            change.log(Kind.CLEARED, "Play on.")
            change.outdate()


def _permitted(change: Change, verdict: Verdict) -> Verdict:
    """What the camera may not change by itself becomes a question."""
    trial = Change(change.match, change.now)
    for explanation in verdict.explanations:
        if not may_accept(trial.match, explanation):
            choices = (
                Choice("Go on from the table as it is", verdict.explanations[-1].play),
                Choice("The game is right, and the table was misread"),
                none_of_these(),
            )
            return Verdict(
                call=Call(Kind.QUESTION, "The table does not fit turns that are final.", choices, played_on=True)
            )
        accept(trial, explanation)
    return verdict


def may_accept(match: MatchState, explanation: Explanation) -> bool:
    """Whether it leaves every final turn, and every tap, as it is."""
    fork = _fork(match, explanation)
    if fork is None and (not explanation.new_start or match.start is Start.FINAL):
        return False
    dropped, added = (fork.dropped, fork.added) if fork else (match.recent.steps, explanation.play.steps)
    return repeats(added, (step for step in dropped if step.told))


def accept(change: Change, explanation: Explanation, tapped: Action | None = None) -> None:
    """Record an explanation that `may_accept`, announcing whatever it revises."""
    fork, silently = _fork(change.match, explanation), 0
    if fork is None:
        fork = Fork(Continuation(explanation.play.start), change.match.recent.steps, explanation.play.steps)
        _start(change, explanation)
    elif _is_worth_telling(fork):
        turns = sum(step.closes for step in fork.dropped)
        what = {0: "This turn was", 1: "The last turn was"}.get(turns, f"The last {turns} turns were")
        change.go_back(fork, Kind.SET, f"{what} not as recorded, and the position is corrected.", routine=not turns)
    else:
        change.set(recent=fork.kept)
        silently = len(fork.dropped)
    taps = [*(step.action for step in fork.dropped if step.told), *filter(None, [tapped])]
    change.play(_with_taps(fork.added, taps), explanation.unchecked, silently)


def _fork(match: MatchState, explanation: Explanation) -> Fork | None:
    return None if explanation.opening is not None else match.recent.fork(explanation.play)


def _is_worth_telling(fork: Fork) -> bool:
    """A guess, such as at a roll that nobody reported, is replaced without a word of its own."""
    lost = not repeats(fork.added, (step for step in fork.dropped if not step.assumed))
    return bool(fork.dropped) and (lost or not fork.added or any(step.closes for step in fork.dropped))


def _with_taps(steps: tuple[Step, ...], taps: list[Action]) -> list[Step]:
    """The search also counts dice and cards that it read as told. Here only a person's word is."""
    marked = []
    for step in steps:
        told = taps[:1] == [step.action]
        marked.append(step._replace(told=told, assumed=step.assumed and not told))
        taps = taps[told:]
    return marked


def _start(change: Change, explanation: Explanation) -> None:
    before, position = change.match, explanation.play.start
    if clocks := before.clocks:
        change.set(clocks=clocks.without_turns(step.mover for step in before.recent.steps if step.closes))
    kind = Kind.START if before.start is Start.AWAITED else Kind.SET
    text = change.worded(explanation.new_start)
    details = {"opening": explanation.opening, "routine": explanation.routine, "replaces": len(before.recent.steps)}
    change.move(Continuation(position), kind, text, (), **details)
    change.set(start=Start.READ)
    seats = position.setup.seats
    told_apart = any(seat.name for seat in before.seats) or len({seat.holder for seat in before.seats}) > 1
    if told_apart and any(position.name(seat) != before.position.name(seat) for seat in seats):
        change.set(uncoloured=tuple(seats))


def _is_news(match: MatchState, call: Call) -> bool:
    standing = match.call
    if call.kind is Kind.FOUL:
        if call.played_on:
            return not (standing and standing.choices[:1] == call.choices[:1])
        return call.text not in (match.ruled_on, match.foul and match.foul.text)
    # A table that is merely not understood ends no foul, and takes no question's answers away.
    if match.foul or (standing and standing.choices and not call.choices):
        return False
    return call != standing


def _call(change: Change, call: Call, attempt: Action | None) -> None:
    standing = change.match.foul
    if standing and call.played_on:
        change.set(call=call.with_rulings(change.match.position))
        change.log(Kind.QUESTION, "Play has gone on past the foul. Put it all back, or let it stand.")
        change.outdate()
        return
    if call.kind is Kind.FOUL:
        change.reset_presses()
    change.call(call, actions=(attempt,) if attempt else ())
