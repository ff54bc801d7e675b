"""Follows one game from readings of the table and word from the phones, and says what happened."""

import copy
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from referee.tracking.alignment import Transform, points
from referee.tracking.dealing import board_by_cards, card_played
from referee.tracking.events import Choice, Event, Kind
from referee.tracking.ledger import Ledger
from referee.tracking.lines import Line, Origin, after_telling
from referee.tracking.look import Look
from referee.tracking.memory import Memory, recall
from referee.tracking.search import Search
from referee.tracking.survey import (
    NotReady,
    Recognition,
    distinct_differences,
    only_misread,
    recognise,
    survey,
    unstacked,
)
from referee.tracking.throws import Throws, after_throw
from referee.tracking.verdicts import Accept, Call, Judge, Set, Verdict
from rules import stand_ins
from rules.actions import CHANCE, Action, IllegalAction, Source
from rules.appearance import look_alike
from rules.errors import Refused
from rules.game import Game
from rules.layout import Matters, Site
from rules.options import Setup
from rules.pieces import Piece
from rules.state import State
from rules.table import Die, Point, Table


class Tracker:
    """With no `state`, it starts from whatever is on the table. Use it from one thread at a time."""

    def __init__(self, game: Game, setup: Setup, state: State | None = None) -> None:
        self.game, self.setup = game, setup
        self._ledger = Ledger(state) if state else None
        self._call: Call | None = None
        self._table = Table()
        self._memory: Memory | None = None
        self._pinned: Transform | None = None
        self._stale: State | None = None
        """What the table shows until the players make it match the game."""
        self._throws = Throws()
        self._unrolled: list[Line] = []
        """While the open turn rests on dice that the camera read: the lines from before that roll."""
        self._setting_up = False
        """Whether what looked like a game under way may only have been a half-finished set-up."""

    @property
    def state(self) -> State | None:
        return self._ledger.agreed.state if self._ledger else None

    @property
    def pending(self) -> Event | None:
        """The foul, question or wait that still stands."""
        if not (call := self._call):
            return None
        choices = tuple(Choice(text, self._state_after(verdict)) for text, verdict in call.answers)
        attempt, rule = ((call.foul.action,), str(call.foul.refusal)) if call.foul else ((), "")
        return self._worded(Event(call.kind, call.text, self.state, attempt, False, rule, call.advice, choices))

    @property
    def stock(self) -> Counter[Piece] | None:
        """The most of each piece that can be on the table, or None if any colours may be."""
        if not self.state and self.game.state.OWN_COLOURS:
            return None
        layout = self._state_or_opening.layout()
        shared = any(len(colours) > 1 for _, colours in self.setup.stand_ins)
        if shared or any(Matters.COLOUR not in place.matters for place in layout if place.site is not Site.AWAY):
            return None
        return stand_ins.dressed(layout, self.setup).pieces()

    @property
    def reads_prints(self) -> bool:
        """Whether cards, dice or the token could tell it anything."""
        return not self.state or self.game.reads_prints

    def copy(self) -> "Tracker":
        """One that can be shown a table without changing this one."""
        other = copy.copy(self)
        other._ledger, other._throws = self._ledger and self._ledger.copy(), copy.copy(self._throws)
        return other

    def see(self, table: Table) -> list[Event]:
        """Take in a settled table."""
        self._table = unstacked(
            stand_ins.undressed(table, self.setup), self.game.state, None if self.setup.stand_ins else self.stock
        )
        if not self._ledger:
            try:
                events = self._start(recognise(self.game, self.setup, self._table, self._pinned), Kind.START)
            except NotReady as problem:
                return self._act(Call(Kind.WAITING, str(problem), advice=problem.advice))
            self._thrown()  # Dice that lie there already are no roll.
            return events + self._see_cards()
        if self._ledger.agreed.state.outcome():
            return []
        thrown, before = self._thrown(), self._ledger.agreed
        # A roll that the game is waiting for came before whatever was moved. Any other came after.
        roll_first = CHANCE in before.state.actors() or self._shows_its_effect(thrown)
        events = self._see_cards() + (rolled := self._see_roll(thrown) if roll_first else [])
        standing = self.state
        events += self._see_pieces()
        moved = self.state != standing
        if moved and not self._call and self._ledger.agreed.root != before.root:
            self._unrolled = []
        if not (rolled or self._call or any(event.unchecked for event in events)):
            events += self._see_roll(thrown, again=not moved)
        return events + (self._see_cards() if moved else [])

    def truths(self) -> dict[int, tuple[Piece, ...]]:
        """What stacks of the last table are agreed to be, by index, where the rules read their colours."""
        if not self.state or self._stale or self.setup.stand_ins:
            return {}
        look = self._look(self.state)
        fit = look.fit(self.state.layout())
        return {
            look.layers[layer][0]: item.shown
            for item, layer, _, misplaced in (
                fit.pairings if only_misread(fit, distinct_differences(look, fit)) else ()
            )
            if item and layer is not None and not misplaced and Matters.COLOUR in item.place.matters
            if item.whole or len(look.stacks[look.layers[layer][0]].pieces) == 1
        }

    def _thrown(self) -> list[Die]:
        if not (self._table.dice and self.state):
            return []
        return self._throws.thrown(self._table.dice, self._look(self.state).memory.board)

    def _shows_its_effect(self, thrown: Sequence[Die]) -> bool:
        """Whether this roll leaves no choice, as a bust does, and the table has been changed to match."""
        lines = after_throw(self._lines, thrown, self._table.dice) if thrown else []
        if not lines or not self.state or look_alike(lines[0].state, self.state):
            return False
        look = self._look(self.state)
        return look.fit(lines[0].state.layout()).cost < look.fit(self.state.layout()).cost

    def _see_roll(self, thrown: Sequence[Die], again: bool = False) -> list[Event]:
        """If nothing has been played on the last roll, the dice were only passed along, and may be thrown `again`."""
        assert self._ledger
        if not thrown or self._stale or self._ledger.agreed.state.outcome():
            return []
        before = self._lines
        lines = after_throw(before, thrown, self._table.dice)
        if not lines and again and self._unrolled and look_alike(self._unrolled[0].state, self._ledger.agreed.state):
            lines = after_throw(before := self._unrolled, thrown, self._table.dice)
        if not lines:
            return []
        self._unrolled, shown = before, self._ledger.agreed.state
        self._stale = None if look_alike(lines[0].state, shown) else shown
        return self._agree([replace(line, cost=line.cost - lines[0].cost) for line in lines])

    def _see_cards(self) -> list[Event]:
        events = []
        while self._table.cards and self.state and not (self._call or self._stale):
            if not (action := card_played(self.state, self._table, self._look(self.state).memory.board)):
                break
            events += self.tell(action)
        # Each step tells the whole turn so far, so only the last need be told.
        return [
            event for event, after in pairwise([*events, None]) if event and not (after and event.kind is Kind.STEP)
        ]

    def _see_pieces(self) -> list[Event]:
        assert self._ledger
        agreed = self._ledger.agreed
        lines = [*self._lines, *self._ledger.retreats()]
        lines += [Line(self._stale, cost=1, origin=Origin.STALE)] if self._stale else []
        search = Search(self._look(agreed.state), lines)
        verdict = Judge(search, agreed, self._call, settled=self._memory is not None).verdict()
        if self._stale and self._memory and isinstance(verdict, Call):
            # When a whole board has been turned or moved, most pieces went with it and say nothing of the view.
            afresh = Search(survey(agreed.state, self._table, self._memory.board), lines)
            second = Judge(afresh, agreed, self._call, settled=False).verdict()
            verdict = second if isinstance(second, Accept) else verdict
        if self._setting_up and isinstance(verdict, Call) and (opening := self._opening_on_the_table()):
            return self._start(opening, Kind.SET)
        if isinstance(verdict, Call) and verdict.kind is Kind.FOUL and self._unrolled:
            otherwise = Judge(Search(search.look, self._unrolled), self._unrolled[0], None, settled=True).verdict()
            if isinstance(otherwise, Accept):
                verdict = replace(verdict, answers=[*verdict.answers, ("The dice were misread", otherwise)])
        return self._act(verdict)

    def tell(self, action: Action) -> list[Event]:
        """Take in an action that a phone or the clock reports. Raises IllegalAction."""
        shown = self._state_or_opening
        if action.seat == CHANCE:
            self._throws.reported()
        try:
            lines = after_telling(self._lines or [Line(shown)], action)
        except IllegalAction as refusal:
            # The tap may itself be the sign that a move, too faint to believe until now, was made.
            trusted = self._memory and not self._call and not self._stale and action.source is not Source.CAMERA
            faint = Search(self._look(shown), self._lines).faint_steps() if trusted else []
            try:
                lines = after_telling(faint[:1], action)
            except IllegalAction:
                raise refusal from None
        self._ledger = self._ledger or Ledger(shown)
        if not look_alike(lines[0].state, shown) and not lines[0].fresh:
            self._stale = self._stale or shown
        # A foul is not undone by a tap that leaves the table as it is.
        if not (self._call and self._call.kind is Kind.FOUL and look_alike(lines[0].state, shown)):
            self._call = None
        return self._agree([replace(line, cost=line.cost - lines[0].cost) for line in lines])

    def answer(self, choice: int) -> list[Event]:
        """Take one of the choices of `pending`, counted from 0."""
        if not self._call or not 0 <= choice < len(self._call.answers):
            raise Refused("That is not one of the choices.")
        return self._act(self._call.answers[choice][1])

    def finish(self) -> list[Event]:
        """Close the open turn, if the rules allow it to end here."""
        if not self._ledger:
            return []
        line = self._ledger.agreed.concluded(at_any_price=True)
        return [] if line is self._ledger.agreed else self._agree([line])

    def restart(self, state: State, corrected: bool = False) -> None:
        """Go on from `state`, once the table matches it. If `corrected`, it does already and was misread."""
        shown = self._stale or self.state
        self._ledger, self._call, self._setting_up = Ledger(state), None, False
        self._unrolled = []
        self._stale = shown if shown and not corrected and not look_alike(shown, state) else None
        if corrected and self._table.stacks:
            looks = (self._look(state), survey(state, self._table, self._pinned))
            look = min(looks, key=lambda look: look.fit(state.layout()).unexplained)
            self._memory = look.remember(look.fit(state.layout()), corrected=True)

    def pin(self, spots: Mapping[str, Point]) -> None:
        """Say where two or more spaces of the board are, in the millimetres of the last reading."""
        drawn = self._spaces
        if not drawn.keys() >= spots.keys() or len(set(spots.values())) < max(2, len(spots)):
            raise Refused("Pick two or more different spaces of the board.")
        self._pinned = Transform().refined(points(map(drawn.__getitem__, spots)), points(spots.values()), 0.05)
        recalled = recall(self._memory, self._table) if self._memory else None
        self._memory = replace(recalled.memory, board=self._pinned) if recalled else None

    def spots(self) -> dict[str, Point]:
        """Where the board's spaces are thought to be, in the millimetres of the last reading."""
        if not (self._spaces and (self._table.stacks or self._pinned)):
            return {}
        board = self._look(self._state_or_opening).memory.board
        found = {name: board(complex(*centre)) for name, centre in self._spaces.items()}
        return {name: (spot.real, spot.imag) for name, spot in found.items()}

    @property
    def _state_or_opening(self) -> State:
        return self.state or self.game.start(self.setup)

    @property
    def _spaces(self) -> dict[str, Point]:
        return {place.name: place.centre for place in self._state_or_opening.layout() if place.site is Site.FIXED}

    @property
    def _lines(self) -> list[Line]:
        return [*self._ledger.lines, *(self._call.maybe if self._call else ())] if self._ledger else []

    def _look(self, state: State) -> Look:
        recalled = recall(self._memory, self._table) if self._memory else None
        board = board_by_cards(state.layout(), self._table) if self._table.cards else None
        if recalled:
            memory = replace(recalled.memory, board=board or recalled.memory.board)
            return Look(self._table, recalled._replace(memory=memory))
        return survey(state, self._table, board or (None if self._memory else self._pinned))

    def _opening_on_the_table(self) -> Recognition | None:
        try:
            found = recognise(self.game, self.setup, self._table, self._pinned)
        except NotReady:
            return None
        return found if found.opening else None

    def _start(self, found: Recognition, kind: Kind) -> list[Event]:
        first, *others = found.states
        self._ledger, self._memory, self._call = Ledger(first, others), found.memory, None
        self._setting_up = not found.opening
        text = f"{self.game.name} {'is set up' if found.opening else 'starts from the position on the table'}."
        events = [
            self._worded(event) for event in (Event(kind, text, first, opening=found.opening), *self._ledger.ending())
        ]
        if found.rivals:
            answers = [(state.position(), Set(state)) for state in (first, *found.rivals)]
            events += self._act(Call(Kind.QUESTION, "The board cannot be seen. Which position is this?", answers))
        elif found.guessed:
            text = "Some of the set-up is hard to see. Is it drawn right? If not, tap the piece that is wrong."
            events += self._act(Call(Kind.QUESTION, text, [("It is right", Accept(None, self._ledger.lines))]))
        return events

    def _act(self, verdict: Verdict) -> list[Event]:
        standing = self.pending
        if isinstance(verdict, Set):
            self.restart(verdict.state, corrected=True)
            assert self._ledger
            return [*map(self._worded, (Event(Kind.SET, "The position is set.", self.state), *self._ledger.ending()))]
        if isinstance(verdict, Accept):
            if look := verdict.look:
                self._memory = look.remember(look.fit(verdict.lines[0].state.layout()), verdict.corrected)
            self._stale = self._call = None
            cleared = [Event(Kind.CLEARED, "Play on.", self.state)] if standing else []
            return cleared + self._agree(list(verdict.lines), verdict.unchecked)
        events = self._agree([verdict.before]) if verdict.before else []
        self._call = verdict
        now = self.pending
        assert now
        # A foul is announced once. A question or a wait is renewed when there is something new to choose or to do.
        repeated = standing and (standing.text == now.text if now.kind is Kind.FOUL else standing == now)
        return events if repeated else [*events, now]

    def _agree(self, lines: list[Line], unchecked: bool = False) -> list[Event]:
        assert self._ledger
        self._setting_up = self._setting_up and not lines[0].steps
        return [*map(self._worded, self._ledger.agree(lines, unchecked))]

    def _state_after(self, verdict: Verdict) -> State:
        if isinstance(verdict, Call):
            return self._state_or_opening
        return verdict.state if isinstance(verdict, Set) else verdict.lines[0].state

    def _worded(self, event: Event) -> Event:
        def worded(text: str) -> str:
            return stand_ins.reworded(text, self.setup)

        choices = tuple(Choice(worded(text), state) for text, state in event.choices)
        advice = tuple(map(worded, event.advice))
        return replace(event, text=worded(event.text), rule=worded(event.rule), advice=advice, choices=choices)
