"""From the lines that were possible before a picture, to those that are possible after it.

It is a best-first search. A line is extended while its table differs from the picture: by the steps that nobody need
report, by what the game makes of the differences, and by each legal action that touches them.
"""

import heapq
import itertools
import logging
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from referee.core.steps import Step
from referee.scene.evidence import Evidence
from referee.scene.fit import NOTABLE, Fit, Pairing
from referee.scene.redrawing import Redrawing
from referee.search.dealing import card_played
from referee.search.fouls import FOUL, named_foul, unnamed_foul
from referee.search.lines import STEP, Footing, Line, can_assume
from rules.actions import CHANCE, Action, IllegalAction, Source
from rules.appearance import IN_PLAY
from rules.layout import Layout, Site
from rules.state import State

WINDOW = 8.0
"""A line that is this much less likely than the best is forgotten."""

_LOG = logging.getLogger(__name__)
_WORTH_EXTENDING = 4.5
_MOST_WORK = 1200
"""Layouts fitted and questions put to the game. A bound on the clock would make a slow machine judge otherwise."""
_GREED = 0.6
_BRANCHES = 3
_PLAIN = 3.0
_TABLE_BEHIND = 1.0


class Story(NamedTuple):
    """A line, and how well the picture bears it out."""

    line: Line
    fit: Fit
    cost: float


class Search:
    def __init__(self) -> None:
        self._stories: dict[tuple[bool, Hashable], Story] = {}
        self._open: list[tuple[float, int, tuple[bool, Hashable], Story]] = []
        self._order = itertools.count()
        self._least = float("inf")
        self._work = 0
        self._fits: dict[Hashable, Fit] = {}
        self._layouts: dict[State, Layout] = {}
        self._actions: dict[State, list[Action]] = {}
        self._redrawn: dict[Hashable, Layout] = {}
        self._misfits: dict[tuple[Fit, Action], float] = {}

    def start(self, line: Line, evidence: Evidence, layout: Layout | None = None, only_if_played_on: bool = False) -> None:
        """`layout` is how the table lies on this line, if not as its state does."""
        self._add(line, self.fit(evidence, layout or self._layout(line.state)), kept=not only_if_played_on)

    def stories(self, cards_only: bool = False) -> list[Story]:
        """Likeliest first. With `cards_only`, no piece is taken to have been played."""
        while self._open and self._work < _MOST_WORK:
            *_, key, story = heapq.heappop(self._open)
            if story.cost - self._hope(story) < self._least + _WORTH_EXTENDING and self._stories[key] is story:
                self._extend(story, cards_only)
        ended = [story for (kept, _), story in self._stories.items() if kept]
        return sorted((story for story in ended if story.cost < self._least + 3 * WINDOW), key=lambda story: story.cost)

    def fit(self, evidence: Evidence, layout: Layout) -> Fit:
        # Most states that are tried differ only in what no pyramid shows, such as the dice.
        lie = tuple((p.name, p.frame, p.stacks, p.cards) for p in layout if p.site in IN_PLAY and (p.stacks or p.cards))
        key = (evidence, lie, sum(len(place.pieces) for place in layout if place.site is Site.AWAY))
        if key not in self._fits:
            self._fits[key] = Fit(evidence, layout)
        return self._fits[key]

    def _layout(self, state: State) -> Layout:
        if state not in self._layouts:
            self._layouts[state], self._work = state.layout(), self._work + 1
        return self._layouts[state]

    def _legal(self, state: State) -> list[Action]:
        if state not in self._actions:
            self._actions[state] = state.actions()
            self._work += 1 + len(self._actions[state]) // 20
        return self._actions[state]

    def _story(self, line: Line, fit: Fit) -> Story:
        touched = {name for action in (*line.fresh, line.foul and line.foul.action) if action for name in _named(action)}
        return Story(line, fit, line.cost + fit.cost_after(touched) + _dice_unexplained(line, fit))

    def _add(self, line: Line, fit: Fit, kept: bool = True, extend: bool = True) -> Story:
        """A line that is not `kept` is only a way to others."""
        story, board = self._story(line, fit), fit.evidence.board
        placing = round(board.turn / 20), round(board(0j).real / 12), round(board(0j).imag / 12)
        shown = fit.signature if line.foul or line.behind else None
        rule = line.foul and line.foul.rule
        key = kept, (line.state, line.footing, rule, shown, line.thrown, placing, line.play.start.turn)
        if key not in self._stories or story.cost < self._stories[key].cost:
            self._stories[key] = story
            self._least = min(self._least, story.cost) if kept else self._least
            if extend and not line.behind and not (line.foul and line.footing is Footing.LEGAL):
                heapq.heappush(self._open, (story.cost - _GREED * self._hope(story), next(self._order), key, story))
        return story

    def _hope(self, story: Story) -> float:
        """The most that extending it could save."""
        return story.fit.unexplained + _dice_unexplained(story.line, story.fit)

    def _extend(self, story: Story, cards_only: bool) -> None:
        line, fit = story.line, story.fit
        if line.state.outcome():
            return
        if line.state.CARDS and (card := card_played(line.state, fit.evidence.view.table, fit.evidence.board)):
            laid = line.then(Step.of(line.state, card), -NOTABLE - 3)
            self._add(laid, self.fit(fit.evidence, self._layout(laid.state)))
            return
        puzzled = fit.unexplained >= NOTABLE and not cards_only
        if can_assume(line.state) and (puzzled or (fit.evidence.throw.thrown and not line.thrown)):
            self._assume(story)
        if puzzled and story.cost - self._hope(story) + STEP / 2 < self._least + _WORTH_EXTENDING:
            self._interpret(story)
            self._step(story)

    def _assume(self, story: Story) -> None:
        line, fit, throw = story.line, story.fit, story.fit.evidence.throw
        actions = self._legal(line.state)
        unseen = [action for action in actions if action.implied]
        for action in unseen:
            if throw.thrown and not line.thrown and (roll := line.state.dice_of(action)):
                cost, plain = throw.cost_of(roll)
                rolled = replace(line.then(Step.of(line.state, action, assumed=not plain), cost), thrown=True)
                after = self.fit(fit.evidence, self._layout(rolled.state))
                self._add(rolled, after)
                if after.signature != fit.signature:
                    self._add(replace(rolled, behind=True, cost=rolled.cost + _TABLE_BEHIND), fit)
            if fit.unexplained >= NOTABLE or action.seat != CHANCE:
                longer = line.assumed(action, forced=len(unseen) == len(actions))
                after = self.fit(fit.evidence, self._layout(longer.state))
                shows = after.signature != fit.signature and action.seat != CHANCE
                self._add(line.seen(action) if shows else longer, after, kept=shows or after.signature != fit.signature)

    def _interpret(self, story: Story) -> None:
        """Redraw the layout with some of the differences believed, and ask the game what was tried."""
        line, fit = story.line, story.fit
        if CHANCE in line.state.actors() and any(action.implied for action in self._legal(line.state)):
            return
        before = self._layout(line.state)
        for believed in _subsets(fit.differences):
            saving = sum(each.cost for each in believed) + fit.cost_aside + _dice_unexplained(line, fit)
            if story.cost - saving + STEP > self._least + _WORTH_EXTENDING:
                continue
            if (key := (fit, *map(id, believed))) not in self._redrawn:
                self._redrawn[key] = Redrawing(fit, line.state).believing(believed)
            after, self._work = self._redrawn[key], self._work + 2
            if not self._attempt(story, before, after) and line.is_legal and not line.fresh:
                self._add(unnamed_foul(line, before, after), self.fit(fit.evidence, after))

    def _attempt(self, story: Story, before: Layout, after: Layout) -> bool:
        """Whether the game could make anything of it."""
        line, evidence = story.line, story.fit.evidence
        try:
            actions = line.state.interpret(before, after)
        except (LookupError, ValueError):
            # A misreading can make a layout that no author foresaw, and the search goes on without their help.
            _LOG.debug("%s could not interpret a table", line.state.setup.game, exc_info=True)
            return False
        for action in actions:
            try:
                unseen = action.implied and action.source is not Source.CAMERA
                line = line.assumed(action, forced=False) if unseen else line.seen(action)
            except IllegalAction as refusal:
                if line.footing is Footing.LEGAL and line.cost + FOUL < self._least + WINDOW:
                    self._add(named_foul(line, action, refusal, self._layout(line.state), after), self.fit(evidence, after))
                break
            # What comes later may explain only a misreading.
            self._add(line, self.fit(evidence, self._layout(line.state)), kept=bool(line.fresh))
        return bool(actions)

    def _step(self, story: Story) -> None:
        line, fit = story.line, story.fit
        spaces, disputed, found = {p.name for p in fit.layout if p.site is Site.FIXED}, _disputed(fit), []
        for action in (action for action in self._legal(line.state) if action.source is Source.CAMERA):
            if (named := _named(action) & spaces) and not named & disputed:
                continue
            # Lines that look alike mostly still do after the same action, so a hopeless one is tried only once.
            misfit = self._misfits.get((fit, action), 0)
            if self._work > _MOST_WORK or (misfit >= fit.cost and line.cost + misfit > self._least + _WORTH_EXTENDING):
                continue
            longer = line.seen(action)
            found.append(self._story(longer, self.fit(fit.evidence, self._layout(longer.state))))
            self._misfits[fit, action] = found[-1].fit.cost
        found.sort(key=lambda each: each.cost)
        for rank, each in enumerate(found):
            if each.cost < self._least + WINDOW or rank < _BRANCHES:
                self._add(each.line, each.fit, extend=rank < _BRANCHES and each.fit.cost < fit.cost - 0.02)


def _dice_unexplained(line: Line, fit: Fit) -> float:
    return 0.0 if line.thrown or line.reported or not line.state.has_dice() else fit.evidence.throw.cost_if_no_roll


def _named(action: Action) -> set[str]:
    return set(_texts(vars(action).values()))


def _texts(values: Iterable[object]) -> Iterator[str]:
    for value in values:
        if isinstance(value, str):
            yield value
        elif isinstance(value, tuple):
            yield from _texts(value)


def _disputed(fit: Fit) -> set[str]:
    """The places where something may have happened."""
    where = fit.evidence.where
    names = {difference.item.place.name for difference in fit.differences if difference.item}
    if finds := [index for difference in fit.differences if (index := fit.find(difference)) is not None]:
        names |= where.spaces_near(finds)
    return names | fit.evidence.hidden_spaces if fit.cost_aside else names


def _subsets(differences: Sequence[Pairing]) -> list[tuple[Pairing, ...]]:
    """The plain ones; those with one more, and with all; then all but one; pairs; and single ones."""
    plain = tuple(each for each in differences if each.cost >= _PLAIN)
    choices = [
        plain,
        *((*plain, slight) for slight in differences[len(plain) :][:3]),
        tuple(differences),
        *(tuple(each for each in plain if each is not left) for left in reversed(plain[-3:])),
        *itertools.combinations(differences[:4], 2),
        *itertools.combinations(differences[:4], 1),
    ]
    return list({tuple(map(id, choice)): choice for choice in choices if choice}.values())
