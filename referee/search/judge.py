"""From the stories that a search found to what the referee should do about them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from referee.core.calls import Ruling
from referee.core.events import Kind
from referee.core.steps import sentences
from referee.search import weights as w
from referee.search.lines import NEEDS_A_PERSON, Line, Origin
from referee.search.look import Look
from referee.search.redrawing import Redrawing
from referee.search.search import Foul, Search, Story
from referee.search.survey import only_misread
from rules.actions import DoubtfulAction, IllegalAction
from rules.layout import Layout
from rules.state import ImpossibleLayout, State
from rules.table import Point

_MOST_CHOICES = 4
_NO_RIVALS = (Origin.STALE, *NEEDS_A_PERSON)
_MISREAD = "The game is right, and the table was misread"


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
class Query:
    """A foul, a question or a wait, with what the search is to believe after each answer."""

    kind: Kind
    text: str
    answers: Sequence[tuple[str, "Judgement"]] = ()
    maybe: Sequence[Line] = ()
    """Lines that are taken up if play goes on from them."""
    advice: tuple[str, ...] = ()
    foul: Foul | None = None
    before: Line | None = None
    """Legal play that came first, and is agreed at once."""
    spots: tuple[Point, ...] = ()
    legal: bool = False
    """Whether it asks only which legal play it was."""
    gone_on: bool = False
    """Whether play has gone on from its first answer."""


Judgement = Accept | Set | Query


class Judge:
    """`pending` is the call that stands. `settled` is false until the table has once matched the game."""

    def __init__(self, search: Search, agreed: Line, pending: Query | None, settled: bool) -> None:
        self.search, self.agreed, self.settled = search, agreed, settled
        self.pending, self.maybe = pending, pending.maybe if pending else ()
        self.stories = search.stories
        self.best = self.stories[0]

    def judgement(self) -> Judgement:
        best, foul = self.best, self.search.foul
        if best.line.origin is Origin.STALE or not (self.settled or only_misread(best.fit)):
            return Query(Kind.WAITING, "Waiting for the table to match the game.", advice=self._advice())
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
        if best.line.origin in NEEDS_A_PERSON:
            return self._gone_on(self._accept(), best.line)
        moved = best.fit.signature != self.search.fit(self.agreed.state).signature
        rivals = self._rivals() if moved or best.fit.unexplained > w.FOUL else []
        if len(rivals) > 1 and not self._went_on():
            maybe = [story.line for story in rivals if story.line.fresh]
            return Query(Kind.QUESTION, "Which of these happened?", [*map(self._answer, rivals)], maybe, legal=True)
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
            if story.cost < self.best.cost + w.MARGIN and story.line.origin not in _NO_RIVALS and not further:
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
            if story.cost < best.cost + w.FOUL and story.line.origin not in _NO_RIVALS
            if not story.line.steps
            or not story.line.steps[-1].assumed
            or story.line.steps[-1].action in story.line.fresh
        ]
        return Accept(None if undecided else self.search.look, [replace(first, cost=0.0), *others], unchecked)

    def _answer(self, story: Story) -> tuple[str, Judgement]:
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

    def _foul(self, foul: Foul) -> Query:
        # What was legal before it stands, though not a roll that was supposed only for the foul's sake.
        steps = list(foul.line.steps)
        while steps and steps[-1].assumed and not steps[-1].closes:
            steps.pop()
        before = replace(foul.line, steps=tuple(steps), cost=0.0)
        stand = _left_standing(foul.state, foul.layout, foul.action.seat) or [
            _turn_passed(foul.state, foul.action.seat)
        ]
        if before.origin is Origin.FOUL_STANDS:
            return self._gone_on(Set(stand[0]), Line(stand[0], origin=Origin.FOUL_STANDS))
        legal = before if before.state != self.agreed.state and before.origin not in NEEDS_A_PERSON else None
        state = (legal or self.agreed).state
        redrawing = Redrawing(self.search.look, self.search.fit(state), state)
        return Query(
            Kind.FOUL,
            _attempt(foul),
            [(Ruling.STAND, Set(stand[0])), (Ruling.MISREAD, self._if_misread(legal or self.agreed))],
            _if_play_goes_on(stand),
            redrawing.advice(),
            foul,
            legal,
            redrawing.disputed(),
        )

    def _if_misread(self, line: Line) -> Judgement:
        """If there was no foul, the likeliest legal plays are offered in its place."""
        unmoved = self.search.fit(line.state).signature
        likely = {
            story.fit.signature: story
            for story in reversed(self.stories)
            if story.line.origin is Origin.AGREED
            and story.line.fresh
            and not (story.line.silent or story.line.caught_up)
            if story.fit.signature != unmoved and story.cost < self.best.cost + w.FOUL
        }
        answers = [*map(self._answer, sorted(likely.values(), key=lambda story: story.cost)[: _MOST_CHOICES - 1])]
        nothing = Set(line.state)
        return Query(Kind.QUESTION, "What was played?", [*answers, ("None of these", nothing)]) if answers else nothing

    def _gone_on(self, going_on: Judgement, line: Line) -> Query:
        """Play has gone on from a table that only a person can accept, so the first answer now takes that play in."""
        origins = [each for each in self.maybe if not each.steps]
        maybe = list(dict.fromkeys([*origins, Line(line.root, line.steps, w.FOUL_STANDS, line.origin)]))
        if line.origin is Origin.TAKEN_BACK:
            wait = Query(Kind.WAITING, "Put it back as it was.", advice=self._advice())
            answers = [("Yes, undo it", going_on), ("No", wait)]
            return Query(Kind.QUESTION, "Was play taken back?", answers, maybe, self._advice(), gone_on=True)
        if self.pending and self.pending.kind is Kind.FOUL:
            answers = [(Ruling.STAND, going_on), (Ruling.MISREAD, Set(self.agreed.state))]
            return replace(self.pending, answers=answers, maybe=maybe, advice=self._advice(), before=None, gone_on=True)
        answers = [("Go on from the table as it is", going_on), (_MISREAD, Set(self.agreed.state))]
        text = "Play has gone on from a table that no legal play leads to."
        return Query(Kind.QUESTION, text, answers, maybe, self._advice(), gone_on=True)

    def _possible_foul(self, foul: Foul) -> Query:
        stand = _left_standing(foul.state, foul.layout, foul.action.seat)
        maybe = [story.line for story in self._rivals() if story.line.fresh]
        if allowed := _on_its_premises(foul):
            answers: list[tuple[str, Judgement]] = [
                ("Yes", Accept(self.search.look, [allowed], corrected=True)),
                ("No", self._foul(foul)),
            ]
            return Query(Kind.QUESTION, _attempt(foul), answers, [*maybe, allowed], foul=foul)
        answers = [("Yes, that is a foul", self._foul(foul)), *(("Yes, and it stands", Set(s)) for s in stand)]
        answers.append(self._answer(self.best))
        text = f"Did this happen? {_attempt(foul)}"
        # If nobody answers and play goes on, a legal reading is preferred.
        cost = max([w.FOUL_STANDS, *(line.cost for line in maybe)])
        return Query(Kind.QUESTION, text, answers, [*maybe, *_if_play_goes_on(stand, cost)], foul=foul)

    def _taken_back(self) -> Judgement:
        if self.best.line.fresh and any(line.origin is Origin.TAKEN_BACK for line in self.maybe):
            return self._gone_on(self._accept(), self.best.line)
        foul, advice = self.search.foul, self._advice()
        refusal = self._foul(foul) if foul else Query(Kind.WAITING, "Put it back as it was.", advice=advice)
        answers: list[tuple[str, Judgement]] = [("Yes, undo it", self._accept()), ("No", refusal)]
        maybe = [Line(self.best.line.root, cost=1, origin=Origin.TAKEN_BACK)]
        return Query(Kind.QUESTION, "Was play taken back?", answers, maybe, advice)

    def _lost(self) -> Query:
        state = self.agreed.state
        fit = self.search.fit(state)
        stand = _left_standing(state, Redrawing(self.search.look, fit, state).believing(fit.differences), None)
        if stand and state.turn:
            stand = [stand[0].but(turn=seat) for seat in state.playing()]
        answers: list[tuple[str, Judgement]] = [(_MISREAD, Set(state))]
        if self.best.line.fresh:
            answers.insert(0, self._answer(self.best))
        for other in stand:
            whose = f", with {other.name(other.turn)} to move" if other.turn else ""
            answers.append((f"Go on from the table as it is{whose}", Set(other)))
        if all(difference.layer is None for difference in self.best.fit.differences):
            return Query(Kind.WAITING, "Some pieces are out of sight.", answers, self.maybe, self._advice())
        maybe = [*([self.best.line] if self.best.line.fresh else []), *_if_play_goes_on(stand)]
        return Query(Kind.QUESTION, "No legal play leads to this table.", answers, maybe, self._advice())

    def _advice(self) -> tuple[str, ...]:
        state = self.agreed.state
        return Redrawing(self.search.look, self.search.fit(state), state).advice()


def _left_standing(state: State, layout: Layout, mover: int | None) -> list[State]:
    """The state, if there is one, with the table left like this and the turn passed on from whoever moved."""
    try:
        stand = state.rearranged(layout)
    except (ImpossibleLayout, LookupError):
        return []
    return [_turn_passed(stand, mover)]


def _turn_passed(state: State, mover: int | None) -> State:
    return state.but(turn=mover).next_turn() if mover and state.turn else state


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
