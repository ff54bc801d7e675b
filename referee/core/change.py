"""A match part-way through one input. Every change of the position passes through here, and is logged."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from referee.core.calls import Call
from referee.core.events import Event, Kind
from referee.core.inputs import Decision, Instant
from referee.core.state import TURNS_NOT_FINAL, MatchState, Start
from referee.core.steps import Continuation, Fork, Step, sentences
from referee.errors import Forbidden, OutOfDate
from referee.limits import MOST_TEXT
from referee.people import Person
from rules.actions import CHANCE, Action, Concession, LoseOnTime
from rules.stand_ins import reworded
from rules.state import State


class Change:
    def __init__(self, match: MatchState, now: Instant) -> None:
        self.match, self.now = match, now
        self.events: list[Event] = []

    def set(self, **fields: Any) -> None:
        self.match = replace(self.match, **fields)

    # Checks.

    def check_may_rule(self, person: Person) -> None:
        if not self.match.may_rule(person):
            late = "The game is over, so only those who played it, or the host, can do that."
            raise Forbidden(late if self.match.result else "Only a player can do that. Take a seat first.")

    def check_up_to_date(self, revision: int, since: int | None = None) -> None:
        if not (self.match.moved_at if since is None else since) <= revision <= self.match.revision:
            raise OutOfDate("The game has moved on. Take another look.")

    def decider(self, decision: Decision) -> str:
        """The name of a person who may decide, and has seen the match as it is."""
        self.check_may_rule(decision.by)
        self.check_up_to_date(decision.revision)
        return self.match.name_of(decision.by)

    # The log.

    def log(self, kind: Kind, text: str, **details: Any) -> None:
        self.set(revision=self.match.revision + 1)
        match = self.match
        clocks = match.clocks.left if match.clocks else ()
        stamp = match.revision, match.undo_to, self.now.of_day, clocks
        self.events.append(Event(kind, text[:MOST_TEXT], match.position, *stamp, **details))

    def outdate(self, sparing: Collection[int] = ()) -> None:
        self.match = self.match.outdating(sparing)

    def call(self, call: Call, **details: Any) -> None:
        call = call.with_rulings(self.match.position)
        self.set(call=call)
        self.log(call.kind, call.text, rule=call.rule, advice=call.advice, choices=call.choices, **details)
        self.outdate()

    def end_call(self) -> None:
        """Nothing is amiss on the table any longer."""
        self.set(call=None, upheld=None, ruled_on="")

    def played(self, seat: int, person: Person) -> None:
        players = self.match.players
        self.set(players=(*players[: seat - 1], person.id, *players[seat:]))

    def worded(self, text: str) -> str:
        """The rules' words, in the colours on the table."""
        return reworded(text, self.match.position.setup)

    # The position.

    def move(self, recent: Continuation, kind: Kind, text: str, sparing: Collection[int] = (), **details: Any) -> None:
        """One step of undo."""
        start = Start.FINAL if self.match.start is Start.AWAITED else self.match.start
        self.set(recent=recent, undo_to=self.match.revision, start=start, request=None, hinted=frozenset())
        self.set(provisional=bool(recent.end.outcome()))
        if self.match.clocks and self.match.clocks.passed_to == recent.end.turn:
            self.reset_presses()
        self.log(kind, text, **details)
        self.outdate(sparing)

    def set_out(self, position: State, kind: Kind, text: str, **details: Any) -> None:
        """Go on from a position that no legal play need lead to."""
        self.reset_presses()
        self.move(Continuation(position), kind, text, **details)
        self.make_final()

    def go_back(self, fork: Fork, kind: Kind, text: str, **details: Any) -> None:
        """Withdraw the steps that a fork drops."""
        if clocks := self.match.clocks:
            self.set(clocks=clocks.without_turns(step.mover for step in fork.dropped if _earns_increment(step)))
        self.move(fork.kept, kind, text, replaces=len(fork.dropped), **details)

    def play(self, steps: Sequence[Step], unchecked: bool = False, dropped: int = 0) -> None:
        """Log each turn that these steps finish, and then any that they leave open. Raises IllegalAction."""
        position, turn = self.match.position, []
        for number, given in enumerate(steps, 1):
            turn.append(Step.of(position, given.action, given.assumed, given.told, self.match.revision + 1))
            position = turn[-1].after
            if turn[-1].closes or number == len(steps):
                self._record(turn, unchecked, dropped)
                turn, dropped = [], 0

    def tell(self, action: Action) -> None:
        self.play([Step.of(self.match.position, action, told=True)])

    def _record(self, steps: list[Step], unchecked: bool, dropped: int) -> None:
        logged, last = self.match.recent.last_turns(0).steps, steps[-1]
        whole, longer = [*logged, *steps], self.match.recent.then(steps)
        recent = longer.last_turns(TURNS_NOT_FINAL)
        if len(recent.steps) < len(longer.steps):
            self.set(start=Start.FINAL)
        if (clocks := self.match.clocks) and not isinstance(last.action, Concession):
            self.set(clocks=replace(clocks.after_turn(last.mover) if _earns_increment(last) else clocks, started=True))
        if not self.match.watched:
            self.reset_presses()
        # Each tap has been told already, in an event of its own.
        news = steps if all(step.told or step.assumed for step in whole) else whole
        seats = {step.action.seat for step in steps}
        at_once = set(steps[0].before.actors()) & set(last.after.actors()) - seats if CHANCE not in seats else ()
        self.move(
            recent,
            Kind.TURN if last.closes else Kind.STEP,
            self.worded(sentences(step for step in news if not step.assumed) or sentences([last])),
            at_once,
            seats=() if isinstance(last.action, LoseOnTime) else tuple(sorted(seats)),
            actions=tuple(step.action for step in whole),
            replaces=len(logged) + dropped,
            unchecked=unchecked or any(step.assumed and step.action.seat == CHANCE for step in whole),
        )
        if isinstance(last.action, Concession) or not self.match.watched:
            self.set(provisional=False)  # It rests on nothing that a camera read.

    def make_final(self) -> None:
        """A person has vouched for the position, so the camera may revise no turn that led to it."""
        self.set(recent=self.match.recent.last_turns(0), start=Start.FINAL)

    def reset_presses(self) -> None:
        """The clocks go back to the seat whose turn it is."""
        if clocks := self.match.clocks:
            self.set(clocks=replace(clocks, passed_to=0))


def _earns_increment(step: Step) -> bool:
    return step.closes and step.mover != CHANCE and not isinstance(step.action, Concession)
