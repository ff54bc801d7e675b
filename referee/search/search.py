"""From the lines that were possible before a picture, to those that are possible after it.

It is a best-first search. A line is extended while its table differs from the picture: by the steps that nobody need
report, by what the game makes of the differences, and by each legal action that touches them.
"""

import heapq
import itertools
import logging
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from referee.core.steps import Step
from referee.scene.evidence import Evidence
from referee.scene.fit import NOTABLE, Fit, Pairing
from referee.scene.redrawing import Redrawing
from referee.search.dealing import card_played
from referee.search.fouls import FOUL, named_foul, unnamed_foul
from referee.search.lines import STEP, Footing, Line, unseen_actions
from rules.actions import CHANCE, Action, EndTurn, IllegalAction, Source
from rules.appearance import IN_PLAY
from rules.layout import Layout, Site
from rules.mechanics.dice import RollAgain
from rules.state import State

WINDOW = 8.0
"""A line that is this much less likely than the best is forgotten."""

_LOG = logging.getLogger(__name__)
_WORTH_EXTENDING = (3.0, 7.0)
"""Behind a legal line, and behind a foul, which calls for a harder look."""
_MOST_WORK = 700
"""Layouts fitted and questions put to the game. A bound on the clock would make a slow machine judge otherwise."""
_ROUTE = 8
"""The work of asking a game that searches for the way itself."""
_GREED = 0.6
_BRANCHES = 3
_PLAIN = 3.0
_STOLEN = 3.0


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
        self._least = self._limit = float("inf")
        self._best: Story | None = None
        self._to_step: list[Story] = []
        self._stepped: Counter[Hashable] = Counter()
        self._work = 0
        self._fits: dict[Hashable, Fit] = {}
        self._fitted: dict[Hashable, tuple[Layout, Fit]] = {}
        self._layouts: dict[State, Layout] = {}
        self._actions: dict[State, list[Action]] = {}
        self._cards: dict[tuple[State, Evidence], Action | None] = {}
        self._redrawn: dict[Hashable, Layout] = {}
        self._misfits: dict[tuple[Fit, Action], float] = {}

    def start(
        self, line: Line, evidence: Evidence, layout: Layout | None = None, only_if_played_on: bool = False
    ) -> None:
        """`layout` is how the table lies on this line. Without it, that is as its state does."""
        while line.is_legal and line.state.CARDS and (card := self._card_played(line.state, evidence)):
            line, layout = line.then(Step.of(line.state, card), 0), layout if line.behind else None
        self._add(line, self.fit(evidence, layout or self._layout(line.state)), kept=not only_if_played_on)

    def stories(self, extended: bool = True) -> list[Story]:
        """Likeliest first. Unless they are `extended`, nothing but cards is taken to have been played."""
        while extended and (self._open or self._to_step) and self._work < _MOST_WORK:
            if self._open and not (self._to_step and self._work > _MOST_WORK / 4):
                *_, key, story = heapq.heappop(self._open)
                if self._room(story) > 0 and self._stories[key] is story:
                    self._extend(story)
            elif self._is_worth_stepping(story := self._to_step.pop(min(range(len(self._to_step)), key=lambda n: self._to_step[n].cost))):
                self._step(story)
        ended = [story for (kept, _), story in self._stories.items() if kept]
        return list(_unexcused(sorted(ended, key=lambda story: story.cost)))

    def fit(self, evidence: Evidence, layout: Layout) -> Fit:
        if known := self._fitted.get((evidence, id(layout))):
            return known[1]
        # Most states that are tried differ only in what no pyramid shows, such as the dice.
        lie = tuple((p.name, p.frame, p.stacks, p.cards) for p in layout if p.site in IN_PLAY and (p.stacks or p.cards))
        key = (evidence, lie, sum(len(place.pieces) for place in layout if place.site is Site.AWAY))
        if key not in self._fits:
            self._fits[key] = Fit(evidence, layout)
        self._fitted[evidence, id(layout)] = layout, self._fits[key]
        return self._fits[key]

    def _card_played(self, state: State, evidence: Evidence) -> Action | None:
        if (state, evidence) not in self._cards:
            self._cards[state, evidence] = (
                card_played(state, evidence.view.table, evidence.board) if evidence.found else None
            )
        return self._cards[state, evidence]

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
        touched = {
            name for action in (*line.fresh, line.foul and line.foul.action) if action for name in _named(action)
        }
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
            if kept:
                self._best = story if story.cost < self._least else self._best
                self._least = min(self._least, story.cost)
                self._limit = min(self._limit, story.cost + _WORTH_EXTENDING[not line.is_legal])
            if extend and not line.behind and not (line.foul and line.footing is Footing.LEGAL):
                heapq.heappush(self._open, (story.cost - _GREED * self._hope(story), next(self._order), key, story))
        return story

    def _room(self, story: Story) -> float:
        """What further steps may cost, if they explained everything."""
        return self._limit - story.cost + self._hope(story)

    def _is_worth_stepping(self, story: Story) -> bool:
        """Trying every action is dear. It finds the rivals of a doubtful reading, and what the game could not."""
        best, line = self._best, story.line
        assert best
        # Lines that differ only in their dice mostly allow the same steps, and the game has been asked of each.
        self._stepped[key := (story.fit, line.state.turn, line.footing)] += 1
        if self._stepped[key] > _BRANCHES or self._room(story) < STEP / 2:
            return False
        explained = best.line.is_legal and best.fit.unexplained < _PLAIN
        return not explained or (story.fit.evidence is best.fit.evidence and _is_doubtful(story.fit))

    def _hope(self, story: Story) -> float:
        """The most that extending it could save."""
        return story.fit.unexplained + _dice_unexplained(story.line, story.fit)

    def _extend(self, story: Story) -> None:
        line, fit = story.line, story.fit
        if line.state.outcome():
            return
        puzzled = bool(fit.differences) or (fit.evidence.motion.steady and fit.cost_aside >= NOTABLE)
        thrown = bool(fit.evidence.throw.thrown) and not line.thrown
        room = self._room(story)
        if thrown or (puzzled and room > STEP):
            self._assume(story, room - STEP if puzzled else 0, thrown)
        if puzzled and room > STEP / 2 and not (CHANCE in line.state.actors() and unseen_actions(line.state)):
            self._interpret(story)
            self._to_step.append(story)

    def _assume(self, story: Story, room: float, thrown: bool) -> None:
        line, fit, throw = story.line, story.fit, story.fit.evidence.throw
        actions = unseen_actions(line.state)
        rolls = [(throw.cost_of(roll), each) for each in actions if thrown and (roll := line.state.dice_of(each))]
        for (cost, plain), roll in sorted(rolls, key=lambda each: each[0][0]):
            if story.cost - self._hope(story) + cost < self._limit:
                self._add(replace(line.then(Step.of(line.state, roll, assumed=not plain), cost), thrown=True), fit)
        for action in actions:
            if action.seat != CHANCE:
                longer = line.assumed(action)
                after = (
                    fit
                    if isinstance(action, EndTurn | RollAgain)
                    else self.fit(fit.evidence, self._layout(longer.state))
                )
                shows = after is not fit and after.signature != fit.signature
                self._add(line.seen(action) if shows else longer, after, kept=shows)
            elif line.cost_of_assuming(action) < room:
                longer, against = (
                    line.assumed(action),
                    0 if line.thrown else throw.cost_unseen(line.state.dice_of(action)),
                )
                if longer.cost - line.cost + against < room:
                    self._add(replace(longer, cost=longer.cost + against), fit, kept=False)
        self._work += 1 + len(actions) // 10

    def _interpret(self, story: Story) -> None:
        """Redraw the layout with some of the differences believed, and ask the game what was tried."""
        line, fit = story.line, story.fit
        before = fit.layout
        for believed in _subsets(fit.differences):
            saving = sum(each.cost for each in believed) + fit.cost_aside + _dice_unexplained(line, fit)
            if story.cost - saving + STEP > self._limit:
                continue
            if (key := (fit, *map(id, believed))) not in self._redrawn:
                self._redrawn[key] = Redrawing(fit, line.state).believing(believed)
            after, self._work = self._redrawn[key], self._work + (_ROUTE if line.state.INTERPRETS_FULLY else 2)
            if not self._attempt(story, before, after) and line.is_legal and not line.fresh:
                self._add_foul(unnamed_foul(line, before, after), fit, after)

    def _attempt(self, story: Story, before: Layout, after: Layout) -> bool:
        """Whether the game could make anything of it."""
        line, evidence = story.line, story.fit.evidence
        try:
            actions = line.state.interpret(before, after)
        except (LookupError, ValueError):
            # A misreading can make a layout that no author foresaw, and the search goes on without their help.
            _LOG.debug("%s could not interpret a table", line.state.setup.game, exc_info=True)
            return False
        for number, action in enumerate(actions, 1):
            try:
                unseen = action.implied and action.source is not Source.CAMERA
                line = line.assumed(action) if unseen else line.seen(action)
            except IllegalAction as refusal:
                if line.footing is Footing.LEGAL and line.cost + STEP + FOUL < self._least + WINDOW:
                    foul = named_foul(line, action, refusal, self._layout(line.state), after)
                    rest = sum(each.source is Source.CAMERA for each in actions[number:]) - action.implied
                    self._add_foul(replace(foul, cost=foul.cost + STEP * max(rest, 0)), story.fit, after)
                break
            # What comes later may explain only a misreading.
            self._add(line, self.fit(evidence, self._layout(line.state)), kept=bool(line.fresh))
        return bool(actions)

    def _add_foul(self, line: Line, was: Fit, after: Layout) -> None:
        fit = self.fit(was.evidence, after)
        # Pieces that have merely vanished are more likely hidden than stolen.
        vanished = after.pieces() < was.layout.pieces() and fit.cost_aside >= was.cost_aside
        self._add(replace(line, cost=line.cost + _STOLEN * vanished), fit)

    def _step(self, story: Story) -> None:
        line, fit = story.line, story.fit
        spaces, disputed, found = {p.name for p in fit.layout if p.site is Site.FIXED}, _disputed(fit), []
        for action in (action for action in self._legal(line.state) if action.source is Source.CAMERA):
            if (named := _named(action) & spaces) and not named & disputed:
                continue
            # Lines that look alike mostly still do after the same action, so a hopeless one is tried only once.
            misfit = self._misfits.get((fit, action), 0)
            if self._work > _MOST_WORK or (misfit >= fit.cost and line.cost + misfit > self._limit):
                continue
            longer = line.seen(action)
            found.append(self._story(longer, self.fit(fit.evidence, self._layout(longer.state))))
            self._misfits[fit, action] = found[-1].fit.cost
        found.sort(key=lambda each: each.cost)
        for rank, each in enumerate(found):
            if each.cost < self._least + WINDOW or rank < _BRANCHES:
                self._add(each.line, each.fit, extend=rank < _BRANCHES and each.fit.cost < fit.cost - 0.02)


def _unexcused(stories: Iterable[Story]) -> Iterator[Story]:
    """Nobody is suspected of a foul or a takeback that looks just like some likelier legal play."""
    legal = set()
    for story in stories:
        if story.line.is_legal:
            legal.add(story.fit.signature)
        if story.line.is_legal or story.fit.signature not in legal:
            yield story


def _dice_unexplained(line: Line, fit: Fit) -> float:
    if not fit.evidence.throw.thrown or line.thrown or line.reported or not line.state.has_dice():
        return 0.0
    # Of two throws with no play between them, it is the later that counts.
    return fit.evidence.throw.cost_if_no_roll * (0.9 if CHANCE in line.state.actors() else 1)


def _named(action: Action) -> set[str]:
    return set(_texts(vars(action).values()))


def _texts(values: Iterable[object]) -> Iterator[str]:
    for value in values:
        if isinstance(value, str):
            yield value
        elif isinstance(value, tuple):
            yield from _texts(value)


def _is_doubtful(fit: Fit) -> bool:
    """Whether what has changed could be read in more than one way."""
    evidence = fit.evidence
    finds = [index for difference in fit.differences if (index := fit.find(difference)) is not None]
    unsure = any((stack := evidence.view.finds[index]).surprise(stack.pieces) > 0.15 for index in finds)
    return (
        unsure
        or not finds
        or bool(fit.swaps and max(fit.swaps.values()) > 0)
        or len(evidence.where.spaces_near(finds)) > len(set(finds))
    )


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
