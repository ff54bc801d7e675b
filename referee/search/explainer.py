"""Explains each table of one game, from what it remembers of the last and the lines of play that are still possible."""

import copy
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from referee.core.calls import Call, Ruling
from referee.core.camera import may_accept
from referee.core.events import Kind
from referee.core.state import MatchState
from referee.core.steps import Continuation
from referee.core.verdicts import Explanation, Verdict
from referee.search import weights as w
from referee.search.alignment import Transform, points
from referee.search.dealing import board_by_cards, card_played
from referee.search.judge import Accept, Judge, Judgement, Query, Set
from referee.search.ledger import Ledger
from referee.search.lines import NEEDS_A_PERSON, Line, Origin, after_telling
from referee.search.look import Look
from referee.search.memory import Memory, recall
from referee.search.search import Search
from referee.search.survey import (
    NotReady,
    Recognition,
    distinct_differences,
    only_misread,
    recognise,
    survey,
    unstacked,
)
from referee.search.throws import Throws, after_throw
from referee.search.wording import as_call
from rules import stand_ins
from rules.actions import CHANCE, Action, Concession, Source
from rules.appearance import look_alike
from rules.errors import Refused
from rules.game import Game
from rules.layout import Matters, Site
from rules.options import Setup
from rules.pieces import Piece
from rules.state import State
from rules.table import Die, Point, Table


class Explainer:
    """It takes its own verdicts to be accepted, so show a table to a `copy`, and keep that only if they were.

    `turn` is the open turn. With none, it starts from whatever is on the table.
    """

    def __init__(self, game: Game, setup: Setup, turn: Continuation | None = None) -> None:
        self.game, self.setup = game, setup
        self._ledger = Ledger(turn) if turn else None
        self._query: Query | None = None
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
        self._explanations: tuple[Explanation, ...] = ()
        """Of the last table."""

    @property
    def state(self) -> State | None:
        return self._ledger.agreed.state if self._ledger else None

    @property
    def call(self) -> Call | None:
        return as_call(self._query, self.setup) if self._query else None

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

    def copy(self) -> "Explainer":
        other = copy.copy(self)
        other._ledger, other._throws = self._ledger and self._ledger.copy(), copy.copy(self._throws)
        return other

    def keep_to(self, match: MatchState) -> None:
        """Forget the lines that the match no longer allows, and take up a foul that was called before a restart."""
        if not (ledger := self._ledger):
            return

        def allowed(lines: Iterable[Line]) -> list[Line]:
            return [line for line in lines if may_accept(match, ledger.explanation(line))]

        ledger.lines, self._unrolled = [ledger.agreed, *allowed(ledger.lines[1:])], allowed(self._unrolled)
        if (foul := match.foul_on_the_table) and not (self._query and self._query.kind is Kind.FOUL):
            stand = foul.choices[0].play or Continuation(match.position)
            maybe = [Line(stand.start, stand.steps, w.FOUL_STANDS, Origin.FOUL_STANDS)]
            self._query = Query(Kind.FOUL, foul.text, [(Ruling.STAND, Set(stand.end))], maybe, foul.advice)

    def see(self, table: Table) -> Verdict:
        """Take in a settled table."""
        self._explanations = ()
        self._table = unstacked(
            stand_ins.undressed(table, self.setup), self.game.state, None if self.setup.stand_ins else self.stock
        )
        if not self._ledger:
            self._see_start()
        elif not self._ledger.agreed.state.outcome():
            self._see_play()
        query = self._query
        attempt = query.foul.action if query and query.foul else None
        return Verdict(self._explanations, self.call, not query or query.legal, attempt)

    def _see_start(self) -> None:
        try:
            self._start(recognise(self.game, self.setup, self._table, self._pinned))
        except NotReady as problem:
            self._query = Query(Kind.WAITING, str(problem), advice=problem.advice)
            return
        self._thrown()  # Dice that lie there already are no roll.
        self._see_cards()

    def _see_play(self) -> None:
        assert self._ledger
        thrown, before = self._thrown(), self._ledger.agreed
        # A roll that the game is waiting for came before whatever was moved. Any other came after.
        roll_first = CHANCE in before.state.actors() or self._shows_its_effect(thrown)
        self._see_cards()
        rolled = roll_first and self._see_roll(thrown)
        standing = self.state
        self._see_pieces()
        moved = self.state != standing
        if moved and not self._query and self._ledger.agreed.root != before.root:
            self._unrolled = []
        guessed = any(
            each.unchecked or any(step.assumed and step.action.seat == CHANCE for step in each.play.steps)
            for each in self._explanations
        )
        if not (rolled or self._query or guessed):
            self._see_roll(thrown, again=not moved)
        if moved:
            self._see_cards()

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

    def _see_roll(self, thrown: Sequence[Die], again: bool = False) -> bool:
        """If nothing has been played on the last roll, the dice were only passed along, and may be thrown `again`."""
        assert self._ledger
        if not thrown or self._stale or self._ledger.agreed.state.outcome():
            return False
        before = self._lines
        lines = after_throw(_legal(before), thrown, self._table.dice)
        if not lines and again and self._unrolled and look_alike(self._unrolled[0].state, self._ledger.agreed.state):
            lines = after_throw(before := self._unrolled, thrown, self._table.dice)
        if not lines:
            return False
        self._unrolled, shown = _legal(before), self._ledger.agreed.state
        self._stale = None if look_alike(lines[0].state, shown) else shown
        self._agree([replace(line, cost=line.cost - lines[0].cost) for line in lines])
        return True

    def _see_cards(self) -> None:
        known = self._explanations
        while self._table.cards and self.state and not (self._query or self._stale):
            if not (action := card_played(self.state, self._table, self._look(self.state).memory.board)):
                break
            # Each explanation holds the whole turn so far, so only the last of a turn need be told.
            self._explanations = known
            self.tell(action)
            if any(step.closes for step in self._explanations[-1].play.steps):
                known = self._explanations

    def _see_pieces(self) -> None:
        assert self._ledger
        agreed = self._ledger.agreed
        lines = [*self._lines, *self._ledger.retreats()]
        lines += [Line(self._stale, cost=1, origin=Origin.STALE)] if self._stale else []
        search = Search(self._look(agreed.state), lines)
        found = Judge(search, agreed, self._query, settled=self._memory is not None).judgement()
        if self._stale and self._memory and isinstance(found, Query):
            # When a whole board has been turned or moved, most pieces went with it and say nothing of the view.
            afresh = Search(survey(agreed.state, self._table, self._memory.board), lines)
            second = Judge(afresh, agreed, self._query, settled=False).judgement()
            found = second if isinstance(second, Accept) else found
        if self._setting_up and isinstance(found, Query) and (opening := self._opening_on_the_table()):
            self._start(opening)
            return
        if isinstance(found, Query) and found.kind is Kind.FOUL and self._unrolled and not found.gone_on:
            otherwise = Judge(Search(search.look, self._unrolled), self._unrolled[0], None, settled=True).judgement()
            if isinstance(otherwise, Accept):
                found = replace(found, answers=[*found.answers, ("The dice were misread", otherwise)])
        if not (isinstance(found, Accept) and self._foul_remains(search, found.lines[0].state)):
            self._act(found)

    def _foul_remains(self, search: Search, legal: State) -> bool:
        """With no memory of the table before it, a foul of one piece would pass for a misreading."""
        if self._memory or not (self._query and self._query.kind is Kind.FOUL):
            return False
        fit, stands = search.fit(legal), [search.fit(line.state) for line in self._query.maybe]
        return bool(fit.differences) and all(stand.cost <= fit.cost for stand in stands)

    def ways_to(self, action: Action) -> list[Explanation]:
        """Each line on which an action that a phone reports is legal, likeliest first."""
        return [self._ledger.explanation(line) for line in self._after_telling(action)] if self._ledger else []

    def _after_telling(self, action: Action) -> list[Line]:
        assert self.state
        lines = after_telling(_legal(self._lines), action)
        if lines or not self._memory or self._query or self._stale or action.source is Source.CAMERA:
            return lines
        # The tap may itself be the sign that a move, too faint to believe until now, was made.
        return after_telling(Search(self._look(self.state), self._lines).faint_steps()[:1], action)

    def tell(self, action: Action, position: State | None = None) -> None:
        """Take in an action that the match has recorded, and that left it at `position`."""
        shown = self._state_or_opening
        if action.seat == CHANCE:
            self._throws.reported()
        if not (lines := sorted(self._after_telling(action), key=lambda line: line.state != position)):
            return
        if not look_alike(lines[0].state, shown) and not lines[0].fresh:
            self._stale = self._stale or shown
        if not isinstance(action, Concession):
            self._query = None
        self._agree([replace(line, cost=max(0.0, line.cost - lines[0].cost)) for line in lines])

    def answer(self, text: str) -> None:
        """Take in the answer that the match has recorded, if it is one of those offered."""
        for offered, judgement in self._query.answers if self._query else ():
            if stand_ins.reworded(offered, self.setup) == text:
                self._act(judgement)
                return

    def finish(self) -> Verdict:
        """Close the open turn, if the rules allow it to end here."""
        self._explanations = ()
        if self._ledger and (line := self._ledger.agreed.concluded(at_any_price=True)) is not self._ledger.agreed:
            self._agree([line])
        return Verdict(self._explanations)

    def restart(self, turn: Continuation, corrected: bool = False) -> None:
        """Go on from an open turn, once the table matches it. If `corrected`, it does already and was misread."""
        shown, state = self._stale or self.state, turn.end
        self._ledger, self._query, self._setting_up = Ledger(turn), None, False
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
        return dict(zip(self._spaces, self.in_reading(self._spaces.values()), strict=True))

    def in_reading(self, spots: Iterable[Point]) -> list[Point]:
        """From the layout's millimetres to those of the last reading."""
        board = self._look(self._state_or_opening).memory.board
        return [(spot.real, spot.imag) for spot in board(points(spots)).tolist()]

    @property
    def _state_or_opening(self) -> State:
        return self.state or self.game.start(self.setup)

    @property
    def _spaces(self) -> dict[str, Point]:
        return {place.name: place.centre for place in self._state_or_opening.layout() if place.site is Site.FIXED}

    @property
    def _lines(self) -> list[Line]:
        return [*self._ledger.lines, *(self._query.maybe if self._query else ())] if self._ledger else []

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

    def _start(self, found: Recognition) -> None:
        first, *others = found.states
        self._ledger, self._memory, self._query = Ledger(Continuation(first), others), found.memory, None
        self._setting_up = not found.opening
        text = f"{self.game.name} {'is set up' if found.opening else 'starts from the position on the table'}."
        self._explanations += (Explanation(Continuation(first), new_start=text, opening=found.opening),)
        if found.rivals:
            answers = [(state.position(), Set(state)) for state in (first, *found.rivals)]
            self._query = Query(Kind.QUESTION, "The board cannot be seen. Which position is this?", answers)
        elif found.guessed:
            text = "Some of the set-up is hard to see. Is it drawn right? If not, tap the piece that is wrong."
            self._query = Query(Kind.QUESTION, text, [("It is right", Accept(None, self._ledger.lines))])

    def _act(self, judgement: Judgement) -> None:
        if isinstance(judgement, Set):
            self.restart(Continuation(judgement.state), corrected=True)
        elif isinstance(judgement, Accept):
            if look := judgement.look:
                self._memory = look.remember(look.fit(judgement.lines[0].state.layout()), judgement.corrected)
            self._stale = self._query = None
            self._agree(list(judgement.lines), judgement.unchecked)
        else:
            if judgement.before:
                self._agree([judgement.before])
            self._query = judgement

    def _agree(self, lines: list[Line], unchecked: bool = False) -> None:
        assert self._ledger
        self._setting_up = self._setting_up and not lines[0].steps
        if explanation := self._ledger.agree(lines, unchecked):
            self._explanations += (explanation,)


def _legal(lines: Iterable[Line]) -> list[Line]:
    return [line for line in lines if line.origin not in NEEDS_A_PERSON]
