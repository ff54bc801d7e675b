"""Follows one game from readings of the table and word from the phones, and says what happened."""

from collections import Counter, deque
from collections.abc import Callable, Mapping
from dataclasses import replace

from referee.tracking import weights as w
from referee.tracking.alignment import Transform, points
from referee.tracking.events import Choice, Event, Kind
from referee.tracking.lines import Line, Origin, Step, with_unseen_steps
from referee.tracking.look import Look
from referee.tracking.memory import Memory, recall
from referee.tracking.redrawing import Redrawing
from referee.tracking.search import Foul, Search, Story
from referee.tracking.survey import NotReady, recognise, survey
from rules import stand_ins
from rules.actions import CHANCE, Action, IllegalAction, Source
from rules.appearance import signature
from rules.game import Game
from rules.layout import Layout, Matters, Site
from rules.options import Setup
from rules.pieces import Piece
from rules.state import ImpossibleLayout, State
from rules.table import Point, Table

_Answer = tuple[Choice, Callable[[], list[Event]]]

_MOST_LINES = 80
_TURNS_THAT_CAN_BE_TAKEN_BACK = 2


class Tracker:
    """With no `state`, it starts from whatever is on the table.

    Several lines of play are kept, the agreed one first, because a later move can show which was right.
    """

    def __init__(self, game: Game, setup: Setup, state: State | None = None) -> None:
        self.game, self.setup = game, setup
        self.pending: Event | None = None
        """The foul, question or wait that still stands."""
        self._answers: list[_Answer] = []
        self._lines = [Line(state)] if state else []
        self._maybe: list[Line] = []
        """Lines that hang on `pending`."""
        self._past: deque[State] = deque(maxlen=_TURNS_THAT_CAN_BE_TAKEN_BACK)
        self._stale: State | None = None
        """What the table shows until the players make it match the game."""
        self._memory: Memory | None = None
        self._pinned: Transform | None = None
        self._table: Table | None = None

    @property
    def state(self) -> State | None:
        return self._lines[0].state if self._lines else None

    @property
    def stock(self) -> Counter[Piece] | None:
        """The most of each piece that can be on the table, or None if any colours may be."""
        if not self.state and self.game.state.OWN_COLOURS:
            return None
        layout = (self.state or self.game.start(self.setup)).layout()
        shared = any(len(colours) > 1 for _, colours in self.setup.stand_ins)
        if shared or any(Matters.COLOUR not in place.matters for place in layout if place.site is not Site.AWAY):
            return None
        return stand_ins.dressed(layout, self.setup).pieces()

    def see(self, table: Table) -> list[Event]:
        """Take in a settled table."""
        self._table = stand_ins.undressed(table, self.setup)
        if not self.state:
            return self._start(self._table)
        if self.state.outcome():
            return []
        look = self._look(self.state, self._table)
        earlier = [Line(state, cost=w.TAKE_BACK, origin=Origin.TAKEN_BACK) for state in self._past]
        earlier += [Line(self._lines[0].root, cost=w.STEP + w.MARGIN)] if self._lines[0].steps else []
        earlier += [Line(self._stale, cost=1, origin=Origin.STALE)] if self._stale else []
        return self._verdict(Search(look, [*self._lines, *self._maybe, *earlier]))

    def tell(self, action: Action) -> list[Event]:
        """Take in an action that a phone or the clock reports. Raises IllegalAction."""
        shown = self.state or self.game.start(self.setup)
        lines, refusals = [], []
        for line in with_unseen_steps([*self._lines, *self._maybe] or [Line(shown)]):
            try:
                lines.append(line.told(action).concluded())
            except IllegalAction as refusal:
                refusals.append((action.seat not in line.state.actors() or line.silent, len(refusals), refusal))
        # A guess about the camera may not excuse what the agreed line refuses outright, unless it is all there is.
        if not lines:
            raise min(refusals)[2]
        lines = [replace(line, cost=line.cost - lines[0].cost, fresh=(), turn_passed=False) for line in lines]
        if signature(lines[0].state.layout()) != signature(shown.layout()):
            self._stale = self._stale or shown
        return self._commit(lines, hushed=action.source is Source.CAMERA)

    def answer(self, choice: int) -> list[Event]:
        """Take one of the choices of `pending`, counted from 0."""
        if not 0 <= choice < len(self._answers):
            raise ValueError("That is not one of the choices.")
        act = self._answers[choice][1]
        self._settle()
        return act()

    def finish(self) -> list[Event]:
        """Close the open turn, if the rules allow it to end here."""
        if not self._lines or (line := self._lines[0].concluded(at_any_price=True)) is self._lines[0]:
            return []
        standing = self.pending, self._answers, self._maybe
        events = self._commit([line], hushed=True)
        if standing[0] and standing[0].kind is Kind.FOUL:
            self.pending, self._answers, self._maybe = standing
        return events

    def restart(self, state: State, corrected: bool = False) -> None:
        """Go on from `state`, once the table matches it. If `corrected`, it does already and was misread."""
        shown = self._stale or self.state
        self._settle()
        self._past.clear()
        self._lines = [Line(state)]
        self._stale = shown if shown and signature(shown.layout()) != signature(state.layout()) else None
        if corrected and self._table:
            self._stale = None
            looks = (self._look(state, self._table), survey(state, self._table, self._pinned))
            look = min(looks, key=lambda look: look.fit(state.layout()).unexplained)
            self._memory = look.remember(look.fit(state.layout()), corrected=True)

    def pin(self, spots: Mapping[str, Point]) -> None:
        """Say where two or more places of the board are, in the millimetres of the last reading."""
        layout = (self.state or self.game.start(self.setup)).layout()
        drawn = {place.name: place.centre for place in layout if place.site is Site.FIXED}
        if not drawn.keys() >= spots.keys() or len(set(spots.values())) < max(2, len(spots)):
            raise ValueError("Pick two or more different spaces of the board.")
        self._pinned = Transform().refined(points(map(drawn.__getitem__, spots)), points(spots.values()), 0.05)
        if self._memory:
            recalled = recall(self._memory, self._table) if self._table else None
            self._memory = replace(recalled.memory, board=self._pinned) if recalled else None

    def spots(self) -> dict[str, Point]:
        """Where the board's places are thought to be, in the millimetres of the last reading."""
        if not self.state or not self._table:
            return {}
        board = self._look(self.state, self._table).memory.board
        found = {p.name: board(complex(*p.centre)) for p in self.state.layout() if p.site is Site.FIXED}
        return {name: (spot.real, spot.imag) for name, spot in found.items()}

    # Reading the table.

    def _look(self, state: State, table: Table) -> Look:
        recalled = recall(self._memory, table) if self._memory else None
        return Look(table, recalled) if recalled else survey(state, table, None if self._memory else self._pinned)

    def _start(self, table: Table) -> list[Event]:
        try:
            found = recognise(self.game, self.setup, table, self._pinned)
        except NotReady as problem:
            return self._raise(Kind.WAITING, str(problem), advice=problem.advice)
        self._settle()
        first, *others = found.states
        self._lines = [Line(first), *(Line(state, cost=0.5, origin=Origin.OTHER_SEAT) for state in others)]
        self._memory = found.memory
        text = f"{self.game.name} {'is set up' if found.opening else 'starts from the position on the table'}."
        events = [self._event(Kind.START, text), *self._ending()]
        if found.rivals:
            answers = [self._setting(state.position(), state) for state in (first, *found.rivals)]
            events += self._raise(Kind.QUESTION, "The board cannot be seen. Which position is this?", answers)
        return events

    def _verdict(self, search: Search) -> list[Event]:
        stories, foul = search.stories, search.foul
        best, agreed = stories[0], search.fit(self._lines[0].state)
        moved = best.fit.signature != agreed.signature
        advice = Redrawing(search.look, agreed, self._lines[0].state).advice
        if best.line.origin is Origin.STALE or (self._memory is None and agreed.unexplained > w.FOUL):
            return self._raise(Kind.WAITING, "Waiting for the table to match the game.", advice=advice())
        if best.line.origin is Origin.TAKEN_BACK and not (foul and foul.cost + w.MARGIN <= best.cost):
            return self._taken_back(search, best, advice())
        if foul and foul.cost < best.cost + w.MARGIN * moved and not self._went_on(best):
            if foul.cost + w.MARGIN <= best.cost and not foul.doubtful:
                return self._foul(search, foul)
            return self._maybe_foul(search, best, foul)
        if _lost(search, best):
            return self._lost(search, best, advice())
        rivals = _distinct([story for story in stories if story.cost < best.cost + w.MARGIN])
        rivals = [story for story in rivals if story.line.origin not in (Origin.STALE, Origin.TAKEN_BACK)]
        if moved and len(rivals) > 1 and not self._went_on(best):
            answers = [self._accepting(search, story) for story in rivals[:4]]
            maybe = [story.line for story in rivals if story.line.fresh]
            return self._raise(Kind.QUESTION, "Which of these happened?", answers, maybe=maybe)
        return self._accept(search, best, unchecked=moved and len(rivals) > 1)

    def _went_on(self, best: Story) -> bool:
        """Whether play has gone past a question that nobody answered."""
        asked = [len(line.fresh) for line in self._maybe if line.origin is not Origin.FOUL_STANDS]
        return bool(asked) and len(best.line.fresh) > max(asked)

    def _accept(self, search: Search, best: Story, unchecked: bool = False) -> list[Event]:
        alike = [s for s in search.stories if s.fit.signature == best.fit.signature and s.cost < best.cost + 1]
        # Where the roll was not seen, the turn is over only if it is over whatever was rolled.
        lines = [s.line.concluded() if s.line.fresh else s.line for s in alike if s.line.origin is best.line.origin]
        first = min(lines or [best.line], key=lambda line: (not line.state.outcome(), line.turns))
        others = [
            replace(s.line, cost=max(0.1, s.cost - best.cost + (s.fit.signature != best.fit.signature)))
            for s in search.stories
            if s.cost < best.cost + w.FOUL and s.line.origin not in (Origin.STALE, Origin.TAKEN_BACK)
            if not (s.line.steps and s.line.steps[-1].assumed and not s.line.steps[-1].closes)
            if not s.line.silent or s.line.fresh
        ]
        self._memory = search.look.remember(best.fit)
        self._stale = None
        kept = [replace(first, cost=0.0), *others]
        return self._commit([replace(line, fresh=(), turn_passed=False, silent=False) for line in kept], unchecked)

    # Fouls and questions.

    def _foul(self, search: Search, foul: Foul) -> list[Event]:
        events = []
        if foul.line.fresh or foul.line.turns or foul.line.origin is not Origin.AGREED:
            # What was legal before it stands, though not a roll that was only supposed for the foul's sake.
            steps = list(foul.line.steps)
            while steps and steps[-1].assumed and not steps[-1].closes:
                steps.pop()
            line = replace(foul.line, steps=tuple(steps), cost=0.0, fresh=(), turn_passed=False)
            if foul.line.fresh:
                self._stale = None
            events = self._commit([line], hushed=True)
        state = self._lines[0].state
        stand = _standing(foul.state, foul.layout, foul.action.seat)
        answers = [self._setting("Let it stand", stand)] if stand else []
        return events + self._raise(
            Kind.FOUL,
            _attempt(foul),
            answers,
            maybe=[Line(stand, cost=w.FOUL_STANDS, origin=Origin.FOUL_STANDS)] if stand else [],
            advice=Redrawing(search.look, search.fit(state), state).advice(),
            actions=(foul.action,),
            rule=str(foul.refusal),
        )

    def _maybe_foul(self, search: Search, best: Story, foul: Foul) -> list[Event]:
        stand = _standing(foul.state, foul.layout, foul.action.seat)
        answers = [(Choice("Yes, that is a foul", self._lines[0].state), lambda: self._foul(search, foul))]
        answers += [self._setting("Yes, and it stands", stand)] if stand else []
        answers += [self._accepting(search, best)]
        maybe = [best.line] if best.line.fresh else []
        maybe += [Line(stand, cost=w.FOUL_STANDS, origin=Origin.FOUL_STANDS)] if stand else []
        return self._raise(Kind.QUESTION, f"Did this happen? {_attempt(foul)}", answers, maybe, rule=str(foul.refusal))

    def _taken_back(self, search: Search, best: Story, advice: tuple[str, ...]) -> list[Event]:
        if best.line.fresh and any(line.origin is Origin.TAKEN_BACK for line in self._maybe):
            return self._accept(search, best)
        state = self._lines[0].state
        answers: list[_Answer] = [
            (Choice("Yes, undo it", best.line.state), lambda: self._accept(search, best)),
            (Choice("No, put it back", state), lambda: self._raise(Kind.WAITING, "Put it back.", advice=advice)),
        ]
        maybe = [Line(best.line.root, cost=1, origin=Origin.TAKEN_BACK)]
        rule = str(search.foul.refusal) if search.foul else ""
        return self._raise(Kind.QUESTION, "Was play taken back?", answers, maybe, advice=advice, rule=rule)

    def _lost(self, search: Search, best: Story, advice: tuple[str, ...]) -> list[Event]:
        state = self._lines[0].state
        agreed = search.fit(state)
        stand = _standing(state, Redrawing(search.look, agreed, state).believing(agreed.differences), None)
        answers = [self._setting("The game is right, and the table was misread", state)]
        seats = [stand.but(turn=seat) for seat in stand.playing()] if stand and stand.turn else [stand] if stand else []
        for candidate in seats:
            whose = f", with {candidate.name(candidate.turn)} to move" if candidate.turn else ""
            answers.append(self._setting(f"Go on from the table as it is{whose}", candidate))
        if all(difference.layer is None for difference in best.fit.differences):
            return self._raise(Kind.WAITING, "Some pieces are out of sight.", answers, self._maybe, advice=advice)
        maybe = [Line(candidate, cost=w.FOUL_STANDS, origin=Origin.FOUL_STANDS) for candidate in seats]
        return self._raise(Kind.QUESTION, "No legal play leads to this table.", answers, maybe, advice=advice)

    def _accepting(self, search: Search, story: Story) -> _Answer:
        unrecorded = story.line.steps[len(self._lines[0].steps) :] if story.line.fresh else ()
        passes = tuple(
            step._replace(assumed=False) if step.closes and story.line.silent else step for step in unrecorded
        )

        def act() -> list[Event]:
            self._memory, self._stale = search.look.remember(story.fit, corrected=True), None
            line = replace(story.line.concluded(), cost=0.0, fresh=(), turn_passed=False, silent=False)
            return self._commit([line]) or [self._event(Kind.CLEARED, "Play on.")]

        return Choice(_sentences(passes) or "Nothing has moved", story.line.state), act

    def _setting(self, text: str, state: State) -> _Answer:
        def act() -> list[Event]:
            self.restart(state, corrected=True)
            return [self._event(Kind.SET, "The position is set."), *self._ending()]

        return Choice(text, state), act

    def _raise(
        self,
        kind: Kind,
        text: str,
        answers: list[_Answer] | None = None,
        maybe: list[Line] | None = None,
        advice: tuple[str, ...] = (),
        actions: tuple[Action, ...] = (),
        rule: str = "",
    ) -> list[Event]:
        """Make this what stands, and say so unless it was said already."""
        self._answers, self._maybe = answers or [], maybe or []
        choices = tuple(Choice(self._worded(choice.text), choice.state) for choice, _ in self._answers)
        advice = tuple(map(self._worded, advice))
        event = Event(kind, self._worded(text), self.state, actions, False, self._worded(rule), advice, choices)
        before, self.pending = self.pending, event
        same = before and (before.kind, before.text) == (kind, event.text)
        # A foul is announced once. A question or a wait is renewed when there is something new to choose or to do.
        if before and same and (kind is Kind.FOUL or (before.choices, before.advice) == (choices, advice)):
            return []
        return [event]

    def _settle(self) -> None:
        self.pending, self._answers, self._maybe = None, [], []

    # Recording.

    def _commit(self, lines: list[Line], unchecked: bool = False, hushed: bool = False) -> list[Event]:
        """Agree on the first line: announce what is new in it, and keep the others in case it proves wrong."""
        best, old = lines[0], self._lines[0] if self._lines else Line(lines[0].root)
        events = []
        if self.pending and not hushed:
            events.append(Event(Kind.CLEARED, "Play on.", old.state))
        self._settle()
        if best.root != old.root:
            text = best.origin.value.format(turn=best.root.name(best.root.turn)) or Origin.REVISED.value
            events.append(Event(Kind.SET, self._worded(text), best.root, routine=best.origin is Origin.OTHER_SEAT))
            self._past.clear()
        root, turn = best.root, []
        for step in best.steps:
            turn.append(step)
            if step.closes:
                events.append(self._played(Kind.TURN, turn, step.after, unchecked))
                if signature(root.layout()) != signature(step.after.layout()):
                    self._past.append(root)
                root, turn = step.after, []
        if [s.action for s in turn] != [s.action for s in old.steps] and (turn or best.root == old.root == root):
            events.append(self._played(Kind.STEP, turn, best.state, unchecked))
        kept: dict[State, Line] = {}
        for line in lines:
            kept.setdefault(line.state, _rebased(line, root))
        self._lines = list(kept.values())[:_MOST_LINES]
        return events + self._ending()

    def _played(self, kind: Kind, steps: list[Step], state: State, unchecked: bool) -> Event:
        unchecked = unchecked or any(step.assumed and step.action.seat == CHANCE for step in steps)
        text = _sentences(tuple(steps)) or _sentences(tuple(s._replace(assumed=False) for s in steps[-1:]))
        return Event(
            kind, self._worded(text or "The turn starts again."), state, tuple(s.action for s in steps), unchecked
        )

    def _ending(self) -> list[Event]:
        outcome = self.state.outcome() if self.state else None
        return [self._event(Kind.END, outcome.why)] if outcome else []

    def _event(self, kind: Kind, text: str) -> Event:
        return Event(kind, self._worded(text), self.state)

    def _worded(self, text: str) -> str:
        return stand_ins.reworded(text, self.setup)


def _rebased(line: Line, root: State) -> Line:
    """A line as it stands once `root` is agreed. If it does not pass through there, it would be a revision."""
    for count, state in reversed(list(enumerate([line.root, *(step.after for step in line.steps)]))):
        if state == root:
            return Line(root, line.steps[count:], line.cost)
    closed = line.closed
    start = line.steps[closed - 1].after if closed else line.root
    if line.origin is Origin.OTHER_SEAT and not line.steps and signature(start.layout()) == signature(root.layout()):
        return line
    return Line(start, line.steps[closed:], line.cost + w.REVISION, Origin.REVISED)


def _distinct(stories: list[Story]) -> list[Story]:
    """The likeliest story for each look of the table and each score."""
    found: dict[object, Story] = {}
    for story in stories:
        found.setdefault((story.fit.signature, str(story.line.state.scores())), story)
    return list(found.values())


def _lost(search: Search, best: Story) -> bool:
    """Whether more is left unexplained than misreadings would account for."""
    misplaced = any(d.misplaced and d.cost > w.FOUL + w.MARGIN for d in best.fit.differences)
    return misplaced or best.fit.unexplained > 2 * w.MISREAD + 0.3 * len(search.look.stacks)


def _standing(state: State, layout: Layout, mover: int | None) -> State | None:
    """The state if the table were left like this, and the turn with whoever follows the one who moved."""
    try:
        stand = state.rearranged(layout)
    except (ImpossibleLayout, LookupError):
        return None
    return stand.but(turn=mover).next_turn() if mover and stand.turn else stand


def _attempt(foul: Foul) -> str:
    try:
        return f"{foul.action.sentence(foul.state)} {foul.refusal}"
    except (LookupError, ValueError):  # A sentence may need pieces that an illegal action does not have.
        return str(foul.refusal)


def _sentences(steps: tuple[Step, ...]) -> str:
    return " ".join(step.action.sentence(step.before) for step in steps if not step.assumed)
