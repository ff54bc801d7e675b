"""Undo, and whose consent it needs."""

from collections.abc import Collection
from dataclasses import replace

from referee.core.change import Change
from referee.core.events import Kind
from referee.core.inputs import Consented, UndoAsked
from referee.core.state import MatchState, Request, Start, Takeback
from referee.core.steps import Continuation
from referee.errors import Forbidden
from referee.people import COMPUTER, Person
from rules.actions import CHANCE
from rules.appearance import look_alike
from rules.errors import Refused
from rules.state import State


def undo_asked(change: Change, given: UndoAsked) -> None:
    change.decider(given)
    if not given.changes:
        raise Refused("There is nothing to undo.")
    if change.match.position.outcome() and not (given.by.host or change.match.played_by(given.by)):
        raise Forbidden("Only a player or the host can undo the end of a game. Take your seat first.")
    first = given.changes[-1]
    turns = tuple(each.before.turn or max(each.seats, default=CHANCE) for each in given.changes if each.ended_turn)
    text = "the end of the game" if change.match.position.outcome() else "the last step"
    # A change that is no seat's doing, such as the camera's start, is not the asker's own.
    seats = {seat for each in given.changes for seat in each.seats or (CHANCE,)}
    ask(change, given.by, Takeback(text, Continuation(first.before), first.undo_to, turns), seats)


def ask(change: Change, person: Person, takeback: Takeback, seats: Collection[int] | None) -> None:
    """Take it back at once, or ask those whom it concerns. `seats` are those whose doing it was, if that is known."""
    match = change.match
    if not (match.takebacks or person.host):
        raise Forbidden("This game is played with no takebacks. Only the host can undo.")
    asker, waiting = replace(person, name=match.name_of(person)), rivals(match, person)
    if person.host or not waiting or _is_harmless(match, person, takeback, seats):
        _take_back(change, takeback, asker.name, f"{asker.name} takes back {takeback.text}.")
    elif match.request:
        raise Refused(
            f"A takeback has been asked for already. It needs the consent of {_named(match.request.waiting)}."
        )
    else:
        change.log(Kind.REQUEST, f"{asker.name} asks to take back {takeback.text}.")
        change.set(request=Request(takeback, asker, waiting, change.match.revision))


def rivals(match: MatchState, person: Person) -> tuple[int, ...]:
    """The seats that other people play."""
    return tuple(
        seat for seat in match.position.setup.seats if match.player(seat) not in (None, COMPUTER.id, person.id)
    )


def _is_harmless(match: MatchState, person: Person, takeback: Takeback, seats: Collection[int] | None) -> bool:
    """The asker's own step, which showed nothing. Where hands are kept off the server, any step may have."""
    own = seats is not None and set(seats) <= {*match.played_by(person), *match.held_by(COMPUTER)}
    return own and not (match.position.outcome() or match.game.has_jottings or _shown(match, takeback.to.start))


def _shown(match: MatchState, earlier: State) -> set[int]:
    """The seats whose secrets of an earlier position have been shown since. The end of a game shows them all."""
    return earlier.secret_holders() - (set() if match.result else match.position.secret_holders())


def consented(change: Change, given: Consented) -> None:
    match, person = change.match, given.by
    change.check_may_rule(person)
    if not (request := match.request):
        raise Refused("No takeback is being asked for.")
    change.check_up_to_date(given.revision, request.revision)
    who, own = match.name_of(person), match.played_by(person)
    waiting = () if person.host else tuple(seat for seat in request.waiting if seat not in own)
    if person.id == request.by.id and not given.agrees:
        change.set(request=None)
        change.log(Kind.REQUEST, f"{who} no longer asks for a takeback.")
    elif waiting == request.waiting:
        raise Forbidden(f"This takeback needs the consent of {_named(waiting)}, or the host's.")
    elif not given.agrees:
        change.set(request=None)
        change.log(Kind.REQUEST, f"{who} refuses the takeback.")
    elif waiting:
        change.set(request=replace(request, waiting=waiting))
        change.log(Kind.REQUEST, f"{who} agrees to the takeback.")
    else:
        text = f"{who} agrees, and {request.by.name} takes back {request.takeback.text}."
        _take_back(change, request.takeback, request.by.name, text)


def _take_back(change: Change, takeback: Takeback, who: str, text: str) -> None:
    match, position = change.match, takeback.to.start
    # A step that moved no piece, such as the offer of a draw, is nothing to a foul.
    foul_stays = match.foul and takeback.undo_to is not None and look_alike(position, match.position)
    if match.foul and not foul_stays:
        change.log(Kind.ANSWER, f"{who} rules that the foul is put back.")
    shown = sorted(_shown(match, position))
    for seat in shown:
        position = position.without_secret(seat)
    fork = match.recent.fork(Continuation(position))
    start = Start.AWAITED if takeback.undo_to is None else Start.FINAL
    change.set(
        recent=(fork.kept if fork else Continuation(position)).last_turns(0),
        undo_to=takeback.undo_to,
        start=start,
        uncoloured=() if start is Start.AWAITED else match.uncoloured,
        clocks=match.clocks and replace(match.clocks.without_turns(takeback.turns), passed_to=0),
        provisional=bool(position.outcome()),
        call=match.foul if foul_stays else None,
        upheld=None if foul_stays or start is Start.AWAITED else match.foul_on_the_table,
        request=None,
        ruled_on="",
        hinted=frozenset(),
    )
    change.log(Kind.UNDO, text)
    change.outdate()
    for seat in shown:
        announce_shown(change, seat)
    if match.result and match.watched and match.game.has_jottings:
        change.log(Kind.SECRET, "This game's photos have been on show. Deal again any secret that they gave away.")
    change.play(takeback.to.steps)


def announce_shown(change: Change, seat: int) -> None:
    again = seat not in change.match.position.secret_holders()
    change.log(Kind.SECRET, f"Player {seat}'s secret has been shown{', so it is chosen again' * again}.")


def _named(seats: Collection[int]) -> str:
    return " and ".join(f"Player {seat}" for seat in seats)
