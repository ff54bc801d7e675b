"""From the stories that a search found to what the referee should do about them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from referee.tracking import weights as w
from referee.tracking.events import Kind
from referee.tracking.ledger import sentences
from referee.tracking.lines import Line, Origin
from referee.tracking.look import Look
from referee.tracking.redrawing import Redrawing
from referee.tracking.search import Foul, Search, Story
from referee.tracking.survey import only_misread
from rules.actions import DoubtfulAction, IllegalAction
from rules.layout import Layout
from rules.state import ImpossibleLayout, State

_MOST_CHOICES = 4
_RETREATS = (Origin.STALE, Origin.TAKEN_BACK)


@dataclass(frozen=True)
class Accept:
    """Agree on the first line, and that the table shows it."""

    look: Look | None
    """None leaves the memory of the table as it was."""
    lines: Sequence[Line]
    unchecked: bool = False
    corrected: bool = False
    """The players said so, whatever the camera thinks."""


class Set(NamedTuple):
    """Take the table to show this state."""

    state: State


@dataclass(frozen=True)
class Call:
    """A foul, a question or a wait, which stands until the table makes sense or somebody answers."""

    kind: Kind
    text: str
    answers: Sequence[tuple[str, "Verdict"]] = ()
    maybe: Sequence[Line] = ()
    """Lines that are taken up if play goes on from them."""
    advice: tuple[str, ...] = ()
    foul: Foul | None = None
    before: Line | None = None
    """Legal play that came first, and is agreed at once."""


Verdict = Accept | Set | Call


class Judge:
    """`pending` is the call that stands. `settled` is false until the table has once matched the game."""

    def __init__(self, search: Search, agreed: Line, pending: Call | None, settled: bool) -> None:
        self.search, self.agreed, self.settled = search, agreed, settled
        self.maybe = pending.maybe if pending else ()
        self.stories = search.stories
        self.best = self.stories[0]

    def verdict(self) -> Verdict:
        best, foul = self.best, self.search.foul
        if best.line.origin is Origin.STALE or not (self.settled or only_misread(best.fit)):
            return Call(Kind.WAITING, "Waiting for the table to match the game.", advice=self._advice())
        if best.line.origin is Origin.TAKEN_BACK and not (foul and foul.cost + w.MARGIN <= best.cost):
            return self._taken_back()
        # A story that needs a pass, or a sure piece to be imagined, is worth a question even if a little likelier.
        strained = best.line.silent or best.fit.unexplained > w.FOUL
        if foul and foul.cost < best.cost + w.MARGIN * strained and not self._went_on():
            doubtful = isinstance(foul.refusal, DoubtfulAction)
            if foul.cost + w.MARGIN <= best.cost and not (doubtful or foul.blind or foul.line.caught_up):
                return self._foul(foul)
            if doubtful or not best.line.fresh or foul.line.fresh != best.line.fresh:
                return self._possible_foul(foul)
        if best.fit.baffling:
            return self._lost()
        moved = best.fit.signature != self.search.fit(self.agreed.state).signature
        rivals = self._rivals() if moved or best.fit.unexplained > w.FOUL else []
        if len(rivals) > 1 and not self._went_on():
            maybe = [story.line for story in rivals if story.line.fresh]
            return Call(Kind.QUESTION, "Which of these happened?", [*map(self._answer, rivals)], maybe)
        return self._accept(unchecked=len(rivals) > 1)

    def _went_on(self) -> bool:
        """Whether play has gone past a question that nobody answered."""
        asked = [len(line.fresh) for line in self.maybe if line.fresh]
        return bool(asked) and len(self.best.line.fresh) > min(asked)

    def _rivals(self) -> list[Story]:
        """The likeliest story for each look of the table and each score, among those too close to call."""
        found: dict[object, Story] = {}
        best = self.best.line
        for story in self.stories:
            # One that only goes further than the best need not be asked about: the next look will show.
            further = story is not self.best and best.fresh == story.line.fresh[: len(best.fresh)] and best.fresh
            if story.cost < self.best.cost + w.MARGIN and story.line.origin not in _RETREATS and not further:
                found.setdefault((story.fit.signature, str(story.line.state.scores())), story)
        return list(found.values())[:_MOST_CHOICES]

    def _accept(self, unchecked: bool = False) -> Accept:
        best = self.best
        alike = [
            story.line.concluded() if story.line.fresh else story.line
            for story in self.stories
            if story.cost < best.cost + 1 and story.line.origin is best.line.origin
            if story.fit.signature == best.fit.signature
        ]
        # Where the roll was not seen, the turn is over only if it is over whatever was rolled.
        first = min(alike, key=lambda line: (not line.state.outcome(), line.turns))
        # If nothing seems to have happened but something nearly as well might have, overlook nothing yet.
        undecided = (
            self.settled
            and not best.line.fresh
            and best.line.origin is Origin.AGREED
            and any(story.line.fresh and story.cost < best.cost + w.MARGIN for story in self.stories)
        )

        def handicap(story: Story) -> float:
            if undecided:
                return story.line.cost - best.line.cost
            return story.cost - best.cost + (story.fit.signature != best.fit.signature)

        others = [
            replace(story.line, cost=max(0.1, handicap(story)))
            for story in self.stories
            if story.cost < best.cost + w.FOUL and story.line.origin not in _RETREATS
            if not story.line.steps
            or not story.line.steps[-1].assumed
            or story.line.steps[-1].action in story.line.fresh
        ]
        return Accept(None if undecided else self.search.look, [replace(first, cost=0.0), *others], unchecked)

    def _answer(self, story: Story) -> tuple[str, Verdict]:
        line = story.line
        news = line.steps[len(self.agreed.steps) :] if line.root == self.agreed.root else line.steps
        text = sentences(step for step in news if not step.assumed or (step.closes and line.silent))
        text = text or sentences(news[-1:])
        if line.origin is Origin.AGREED and len(line.steps) < len(self.agreed.steps):
            text = "The pieces were put back, to play the turn another way."
        if line.origin is Origin.REVISED:
            text = f"The last turn was recorded wrongly. {text}".strip()
        return text or "Nothing has moved", Accept(
            self.search.look, [replace(line.concluded(), cost=0.0)], corrected=True
        )

    def _foul(self, foul: Foul) -> Call:
        # What was legal before it stands, though not a roll that was supposed only for the foul's sake.
        steps = list(foul.line.steps)
        while steps and steps[-1].assumed and not steps[-1].closes:
            steps.pop()
        before = replace(foul.line, steps=tuple(steps), cost=0.0)
        stand = _left_standing(foul.state, foul.layout, foul.action.seat)
        return Call(
            Kind.FOUL,
            _attempt(foul),
            [("Let it stand", Set(state)) for state in stand],
            _if_play_goes_on(stand),
            self._advice(before.state),
            foul,
            before if before.state != self.agreed.state else None,
        )

    def _possible_foul(self, foul: Foul) -> Call:
        stand = _left_standing(foul.state, foul.layout, foul.action.seat)
        maybe = [story.line for story in self._rivals() if story.line.fresh]
        if allowed := _on_its_premises(foul):
            answers: list[tuple[str, Verdict]] = [
                ("Yes", Accept(self.search.look, [allowed], corrected=True)),
                ("No", self._foul(foul)),
            ]
            return Call(Kind.QUESTION, _attempt(foul), answers, [*maybe, allowed], foul=foul)
        answers = [("Yes, that is a foul", self._foul(foul)), *(("Yes, and it stands", Set(s)) for s in stand)]
        answers.append(self._answer(self.best))
        text = f"Did this happen? {_attempt(foul)}"
        # If nobody answers and play goes on, a legal reading is preferred.
        cost = max([w.FOUL_STANDS, *(line.cost for line in maybe)])
        return Call(Kind.QUESTION, text, answers, [*maybe, *_if_play_goes_on(stand, cost)], foul=foul)

    def _taken_back(self) -> Verdict:
        if self.best.line.fresh and any(line.origin is Origin.TAKEN_BACK for line in self.maybe):
            return self._accept()
        foul, advice = self.search.foul, self._advice()
        refusal = self._foul(foul) if foul else Call(Kind.WAITING, "Put it back as it was.", advice=advice)
        answers: list[tuple[str, Verdict]] = [("Yes, undo it", self._accept()), ("No", refusal)]
        maybe = [Line(self.best.line.root, cost=1, origin=Origin.TAKEN_BACK)]
        return Call(Kind.QUESTION, "Was play taken back?", answers, maybe, advice)

    def _lost(self) -> Call:
        state = self.agreed.state
        fit = self.search.fit(state)
        stand = _left_standing(state, Redrawing(self.search.look, fit, state).believing(fit.differences), None)
        if stand and state.turn:
            stand = [stand[0].but(turn=seat) for seat in state.playing()]
        answers: list[tuple[str, Verdict]] = [("The game is right, and the table was misread", Set(state))]
        if self.best.line.fresh:
            answers.insert(0, self._answer(self.best))
        for other in stand:
            whose = f", with {other.name(other.turn)} to move" if other.turn else ""
            answers.append((f"Go on from the table as it is{whose}", Set(other)))
        if all(difference.layer is None for difference in self.best.fit.differences):
            return Call(Kind.WAITING, "Some pieces are out of sight.", answers, self.maybe, self._advice())
        maybe = [*([self.best.line] if self.best.line.fresh else []), *_if_play_goes_on(stand)]
        return Call(Kind.QUESTION, "No legal play leads to this table.", answers, maybe, self._advice())

    def _advice(self, state: State | None = None) -> tuple[str, ...]:
        state = state or self.agreed.state
        return Redrawing(self.search.look, self.search.fit(state), state).advice()


def _left_standing(state: State, layout: Layout, mover: int | None) -> list[State]:
    """The state, if there is one, with the table left like this and the turn passed on from whoever moved."""
    try:
        stand = state.rearranged(layout)
    except (ImpossibleLayout, LookupError):
        return []
    return [stand.but(turn=mover).next_turn() if mover and stand.turn else stand]


def _if_play_goes_on(states: list[State], cost: float = w.FOUL_STANDS) -> list[Line]:
    return [Line(state, cost=cost, origin=Origin.FOUL_STANDS) for state in states]


def _on_its_premises(foul: Foul) -> Line | None:
    """The line on which a doubtful action is legal after all."""
    if not isinstance(foul.refusal, DoubtfulAction) or not foul.refusal.premises:
        return None
    line = foul.line
    try:
        for premise in foul.refusal.premises:
            line = line.told(premise)
        return line.seen(foul.action).concluded()
    except IllegalAction:
        return None


def _attempt(foul: Foul) -> str:
    try:
        return f"{foul.action.sentence(foul.state)} {foul.refusal}"
    except (LookupError, ValueError):  # A sentence may need pieces that an illegal action does not have.
        return str(foul.refusal)
