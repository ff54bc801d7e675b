"""Answers to fouls and questions, and confirming a result."""

from contextlib import suppress

from referee.core import takebacks
from referee.core.calls import Choice, Ruling
from referee.core.change import Change
from referee.core.events import Kind
from referee.core.inputs import Answered, ResultConfirmed
from referee.core.state import MatchState, Takeback
from referee.core.steps import Continuation
from referee.people import Person
from rules.actions import IllegalAction, LoseOnTime, Resign, Source
from rules.errors import Refused

_SAID = {
    Ruling.STAND: "lets the foul stand.",
    Ruling.PUT_BACK: "rules that the foul is put back.",
    Ruling.MISREAD: "says that the table was misread, and there was no foul.",
}


def answered(change: Change, given: Answered) -> None:
    who, match = change.decider(given), change.match
    if not match.alert or not 0 <= given.choice < len(match.alert.choices):
        raise Refused("That is not one of the choices.")
    choice = match.alert.choices[given.choice]
    if not match.call:
        _choose_colour(change, who, choice)
    elif choice.takes_back and choice.play:
        fork = match.recent.fork(Continuation(choice.play.start))
        dropped = fork.dropped if fork else ()
        turns = tuple(step.mover for step in dropped if step.closes)
        seats = {step.action.seat for step in dropped} if fork else None
        takebacks.ask(change, given.by, Takeback("the play on the table", choice.play, match.revision, turns), seats)
    else:
        _choose(change, given.by, choice)


def rule(change: Change, person: Person, ruling: Ruling) -> None:
    """End the standing call, for a decision that leaves it no room. The log says who ruled so on a foul."""
    if change.match.foul:
        change.log(Kind.ANSWER, f"{change.match.name_of(person)} {_SAID[ruling]}")
    change.end_call()


def _choose(change: Change, person: Person, choice: Choice) -> None:
    match = change.match
    said = _SAID[Ruling(choice.text)] if match.foul and choice.text in _SAID else f"answers: {choice.text}"
    text = f"{match.name_of(person)} {said}{'.' * (not said.endswith('.'))}"
    details = {"seats": tuple(match.played_by(person))}
    change.end_call()
    play = choice.play or Continuation(match.position)
    for seat in play.start.secret_holders() - match.position.secret_holders():  # It has been shown since the call.
        play = Continuation(play.start.without_secret(seat), play.steps)
    fork = match.recent.fork(play)
    if fork is None:
        change.set_out(play.start, Kind.ANSWER, text, **details)
    elif fork.dropped:
        change.go_back(fork, Kind.ANSWER, text, **details)
    else:
        change.log(Kind.ANSWER, text, **details)
        change.outdate()
    change.play(fork.added if fork else play.steps, choice.unchecked)
    _end_as_before(change, match)
    if change.match.position != match.position:
        change.make_final()
    elif foul := match.foul:
        change.set(ruled_on=foul.text, upheld=foul if choice.text == Ruling.PUT_BACK else None)
    if choice.then:
        change.call(choice.then)


def _end_as_before(change: Change, before: MatchState) -> None:
    """A choice may have been drawn up before somebody resigned, or time ran out. It undoes neither."""
    position = before.position
    left = ((LoseOnTime if seat in position.lost_on_time else Resign)(seat) for seat in sorted(position.resigned))
    time_up = (step.action for step in before.recent.steps if step.action.source is Source.CLOCK)
    for action in (*left, *time_up):
        with suppress(IllegalAction):
            change.tell(action)


def _choose_colour(change: Change, who: str, choice: Choice) -> None:
    assert choice.state
    seat, *rest = change.match.uncoloured
    change.set_out(choice.state, Kind.ANSWER, f"{who} answers: Player {seat} plays {choice.text}.")
    change.set(uncoloured=tuple(rest))


def confirmed(change: Change, given: ResultConfirmed) -> None:
    who, match = change.decider(given), change.match
    if not match.provisional:
        raise Refused("There is no result to confirm.")
    if match.foul or match.colour_question:
        raise Refused("Answer Icewatch first: the result may depend on it.")
    change.make_final()
    change.set(provisional=False, request=None)
    change.log(Kind.CONFIRMED, f"{who} confirms the result.", seats=tuple(match.played_by(given.by)))
    change.outdate()
