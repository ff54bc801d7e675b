"""From the lines that were possible before a picture, to those that are possible after it.

It is a best-first search. A line is extended while its table differs from the picture: by the steps that nobody need
report, by what the game makes of the differences, and by each legal action that touches them.
"""

import heapq
import itertools
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from referee.core.steps import Step
from referee.positions.placing import cost_of_standing
from referee.scene.evidence import Evidence
from referee.scene.fit import NOTABLE, PLAIN, Fit, Pairing
from referee.search.differences import bearing_on, is_doubtful, named, subsets
from referee.search.fouls import FOUL, named_foul, unnamed_foul
from referee.search.lines import STEP, Footing, Line, unseen_actions
from referee.search.lookups import Lookups
from referee.search.unseen_steps import with_a_roll_for, with_another_guess, with_its_turn_played_out
from rules.actions import CHANCE, Action, EndTurn, IllegalAction, Source
from rules.layout import Layout
from rules.mechanics.dice import RollAgain

WINDOW = 8.0
"""A line that is this much less likely than the best is forgotten."""

_BEHIND_LEGAL, _BEHIND_A_FOUL = 3.0, 7.0
"""How far behind the best a line may end, and be worth looking for. A foul calls for a harder look."""
_DIE_MISREAD = 3.0
"""How much further behind a roll may be. Only the move that follows, in a later picture, will show a die misread."""
_MOST_WORK = 700
"""A bound on the clock would make a slow machine judge otherwise."""
_GREED = 0.6
"""The share of what a line has yet to explain that it is expected to."""
_ALIKE = 0.25
"""A line waits this much for each earlier one with the same table, or the rolls of one would take all the work."""
_BRANCHES = 3
_MOST_GUESSES = 8
"""Of a roll that nobody saw. Any other is found when an action needs it."""
_FEW_STEPS = 12
"""Among so few, the best are followed further though they explain nothing yet."""
_UNCONSERVED = 2.5
"""For each piece that a foul makes appear or vanish with no sign of it elsewhere, as a misreading does.

And once more if the game has no such piece.
"""


class Story(NamedTuple):
    """A line, and how well the picture bears it out."""

    line: Line
    fit: Fit
    cost: float

    @classmethod
    def of(cls, line: Line, fit: Fit) -> "Story":
        actions = filter(None, (*line.fresh, line.foul and line.foul.action))
        touched = Counter(name for action in actions for name in named(action))
        return cls(line, fit, line.cost + fit.cost_after(touched) + _dice_unexplained(line, fit))

    def outdoes(self, other: "Story") -> bool:
        """Of two with one state. One that fits worse as it is may still lead to a cheaper story."""
        return self.cost <= other.cost and self.line.cost <= other.line.cost + NOTABLE

    @property
    def hope(self) -> float:
        """The most that extending it could save."""
        return self.fit.unexplained + _dice_unexplained(self.line, self.fit)


class Search:
    def __init__(self) -> None:
        self.lookups = Lookups()
        self._stories: dict[tuple[bool, Hashable], Story] = {}
        self._open: list[tuple[float, int, tuple[bool, Hashable], Story]] = []
        self._to_try_harder: list[tuple[float, int, Story]] = []
        self._order = itertools.count()
        self._best: Story | None = None
        self._least = self._limit = float("inf")
        self._tried_harder: Counter[Hashable] = Counter()
        self._alike: Counter[Fit] = Counter()
        self._misfits: dict[tuple[Fit, Action], float] = {}

    def start(self, line: Line, evidence: Evidence, layout: Layout | None = None, kept: bool = True) -> None:
        """`layout` is how the table lies on this line, if that is known. One that is not `kept` is a way to others."""
        if line.reported and evidence.throw.thrown and evidence.throw.cost_of(line.last_roll)[0] < PLAIN:
            line = replace(line, thrown=True)  # They are the dice that the phone gave.
        while line.is_legal and (card := self.lookups.card_played(line.state, evidence)):
            line, layout = line.then(Step.of(line.state, card), 0), layout if line.behind else None
        self._add(line, self.lookups.fit(evidence, layout or self.lookups.layout(line.state)), kept)

    def run(self) -> None:
        while (self._open or self._to_try_harder) and self.lookups.work < _MOST_WORK:
            if self._to_try_harder and (not self._open or self.lookups.work > _MOST_WORK / 4):
                self._try_harder(heapq.heappop(self._to_try_harder)[-1])
                continue
            *_, key, story = heapq.heappop(self._open)
            outdone = self._stories[key] is not story and self._stories[key].outdoes(story)
            if self._room(story) > 0 and not outdone and not story.line.state.outcome():
                self._extend(story)

    def stories(self) -> list[Story]:
        """Likeliest first."""
        ended = (story for (kept, _), story in self._stories.items() if kept)
        return list(unexcused(sorted(ended, key=lambda story: story.cost)))

    def _add(self, line: Line, fit: Fit, kept: bool = True, extend: bool = True) -> None:
        story, board = Story.of(line, fit), fit.evidence.board
        placing = round(board.turn / 20), round(board(0j).real / 12), round(board(0j).imag / 12)
        amiss = (line.foul and line.foul.rule, fit.signature) if line.foul or line.behind else None
        key = kept, (line.state, line.footing, amiss, line.thrown, placing, line.play.start.turn)
        known = self._stories.get(key)
        if known and known.outdoes(story):
            return
        self._stories[key] = min(known or story, story, key=lambda each: each.cost)
        if kept:
            self._best, self._least = (story, story.cost) if story.cost < self._least else (self._best, self._least)
            self._limit = min(self._limit, story.cost + (_BEHIND_LEGAL if line.is_legal else _BEHIND_A_FOUL))
        if extend and not amiss:
            self._alike[fit] += 1
            priority = story.cost - _GREED * story.hope + _ALIKE * self._alike[fit]
            if self._alike[fit] == 1 and not line.fresh and (self._best or story).line.is_in_the_first_turn:
                priority -= story.hope  # Each side gets a look, before the ways round a wrong one take all the work.
            heapq.heappush(self._open, (priority, next(self._order), key, story))

    def _room(self, story: Story) -> float:
        """What further steps may cost, if they explained everything."""
        # The first turn is followed from every side, to learn whether it tells them apart.
        side = cost_of_standing(story.fit.evidence.board.turn) if story.line.is_in_the_first_turn else 0
        return self._limit - story.cost + story.hope + side

    def _extend(self, story: Story) -> None:
        line, fit, room = story.line, story.fit, self._room(story)
        puzzled = bool(fit.differences) or fit.cost_aside >= NOTABLE
        thrown = bool(fit.evidence.throw.thrown) and not line.thrown
        unseen = unseen_actions(line.state) if thrown or puzzled else []
        if thrown or room > STEP:
            self._roll(story, [action for action in unseen if action.seat == CHANCE], room - STEP if puzzled else 0)
            for action in (action for action in unseen if action.seat != CHANCE):
                self._assume(story, action)
            self.lookups.work += 1 + len(unseen) // 10
        if puzzled and room > STEP / 2 and not (unseen and CHANCE in line.state.actors()):
            self._interpret(story, subsets(fit)[:1])
            heapq.heappush(self._to_try_harder, (story.cost, next(self._order), story))

    def _try_harder(self, story: Story) -> None:
        """This is dear. It finds the rivals of a doubtful reading, and what the game could not."""
        best, line = self._best or story, story.line
        # Lines that differ only in their dice mostly allow the same steps, and the game has been asked of each.
        self._tried_harder[key := (story.fit, line.state.turn, line.footing)] += 1
        # A long way round may be only a way to explain one misreading.
        explained = best.line.is_legal and best.fit.unexplained < PLAIN and best.line.cost < line.cost + 2 * PLAIN
        same_side = story.fit.evidence is best.fit.evidence
        needed = not explained or (is_doubtful(story.fit) if same_side else line.is_in_the_first_turn)
        if needed and self._tried_harder[key] <= _BRANCHES and self._room(story) > STEP / 2:
            self._step(story, only_rivals=explained)
            self._interpret(story, subsets(story.fit)[1:])

    def _roll(self, story: Story, rolls: Sequence[Action], room: float) -> None:
        """Each that the dice in view may show, and within `room`, each that nobody saw."""
        line, fit, throw = story.line, story.fit, story.fit.evidence.throw
        dice = {roll: line.state.dice_of(roll) for roll in rolls}
        shown = {roll: throw.cost_of(dice[roll]) for roll in rolls if dice[roll] and throw.thrown and not line.thrown}
        for roll, (cost, plain) in sorted(shown.items(), key=lambda each: each[1]):
            if cost < self._room(story) + _DIE_MISREAD:
                self._add(replace(line.then(Step.of(line.state, roll, assumed=not plain), cost), thrown=True), fit)
        step_by = 1 + len(rolls) // _MOST_GUESSES if throw.out_of_sight and line.state.has_dice() else 1
        for roll in rolls[::step_by]:
            cost = line.cost_of_assuming(roll) + (0 if line.thrown else throw.cost_unseen(dice[roll]))
            if cost < room:
                step = Step.of(line.state, roll, assumed=True)
                after = self.lookups.fit_of(fit.evidence, step.after) if step.closes else fit
                shows = not after.looks_like(fit)
                self._add(line.shown_by(step, cost) if shows else line.then(step, cost), after, kept=shows)

    def _assume(self, story: Story, action: Action) -> None:
        longer, fit = story.line.assumed(action), story.fit
        moves_nothing = isinstance(action, EndTurn | RollAgain) and not longer.state.outcome()
        after = fit if moves_nothing else self.lookups.fit_of(fit.evidence, longer.state)
        shows = not after.looks_like(fit)
        self._add(story.line.seen(action) if shows else longer, after, kept=shows)

    def _interpret(self, story: Story, choices: Iterable[Sequence[Pairing]]) -> None:
        """Redraw the layout with some of the differences believed, and ask the game what was tried."""
        line, fit = story.line, story.fit
        for believed in choices:
            left = sum(each.cost for each in fit.differences) - sum(each.cost for each in believed)
            if self._room(story) - left < STEP / 2 or self.lookups.work >= _MOST_WORK:
                continue
            after, *mended = self.lookups.redrawn(fit, line.state, believed)
            actions = self.lookups.interpreted(line.state, fit.layout, after, len(believed))
            self._attempt(story, actions, after)
            if not actions and line.is_legal and not line.fresh:
                self._add_foul(unnamed_foul(line, fit.layout, after), fit, after)
            for layout in mended:
                self._attempt(story, self.lookups.interpreted(line.state, fit.layout, layout, len(believed)), None)

    def _attempt(self, story: Story, actions: Sequence[Action], after: Layout | None) -> None:
        """Nobody is accused of a foul without `after`, the table that was seen."""
        line, no_dice = story.line, story.fit.evidence.throw.out_of_sight
        for number, action in enumerate(actions):
            try:
                line = line.played(action)
            except IllegalAction as refusal:
                guessed = with_another_guess(line, action) if no_dice else None
                if not guessed and after is not None:
                    self._accuse(line, actions[number:], refusal, story.fit, after)
                if not guessed and (no_dice or line.may_have_missed_rolls):
                    guessed = with_a_roll_for(line, action)
                if not guessed:
                    return
                line = guessed.played(action)
            # Each is kept, since what comes later may explain only a misreading.
            self._add(line, fit := self.lookups.fit_of(story.fit.evidence, line.state), kept=bool(line.fresh))
        # Players who took several steps without a pause have most likely finished their turn.
        likely = len(line.fresh) > 1 and actions and line.cost + fit.cost < self._least + WINDOW
        if likely and (ended := with_its_turn_played_out(line)):
            self._add(replace(ended, cost=line.cost - 0.1, turn_passed=True), fit)

    def _accuse(self, line: Line, actions: Sequence[Action], refusal: IllegalAction, was: Fit, after: Layout) -> None:
        """Of the first of these actions."""
        if (
            line.footing is Footing.LEGAL
            and not line.ends_in_a_guessed_choice
            and line.cost + STEP + FOUL < self._least + WINDOW
        ):
            rest = sum(each.source is Source.CAMERA for each in actions[1:]) - actions[0].implied
            foul = named_foul(line, actions[0], refusal, self.lookups.layout(line.state), after, max(rest, 0))
            a_die_unseen = len(was.evidence.throw.lying) < len(line.last_roll)
            if foul.foul and a_die_unseen and with_another_guess(line, actions[0]):
                foul = replace(foul, foul=foul.foul._replace(doubtful=True))
            self._add_foul(foul, was, after)

    def _add_foul(self, line: Line, was: Fit, after: Layout) -> None:
        fit = self.lookups.fit(was.evidence, after)
        put_down = any(not each.item and was.evidence.is_new(was.find(each)) for each in was.differences)
        came, went = (fit.in_play - was.in_play).total() - put_down, (was.in_play - fit.in_play).total()
        unconserved = max(came, went) if fit.cost_aside >= was.cost_aside else 0
        self._add(replace(line, cost=line.cost + _UNCONSERVED * (unconserved + fit.needs_more_than(was.layout))), fit)

    def _step(self, story: Story, only_rivals: bool) -> None:
        """With `only_rivals` the picture has been explained, and a step that reaches beyond its doubts is not tried."""
        line, fit, found = story.line, story.fit, list[Story]()
        visible = (action for action in self.lookups.legal(line.state) if action.source is Source.CAMERA)
        for action in bearing_on(fit, visible, wholly=only_rivals):
            # Lines that look alike mostly still do after the same action, so a hopeless one is tried only once.
            misfit = self._misfits.get((fit, action), 0)
            hopeless = misfit >= fit.cost and line.cost + misfit > self._limit
            if not hopeless and self.lookups.work < _MOST_WORK:
                longer = line.seen(action)
                found.append(Story.of(longer, self.lookups.fit_of(fit.evidence, longer.state)))
                self._misfits[fit, action] = found[-1].fit.cost
        # A step may show nothing until the next is taken. Before a foul is called, that is looked for.
        foul = self._best.line.foul if self._best and not line.fresh else None
        # Where the foul comes after other play, that play may be the mistake, however badly the right step fits alone.
        after_play = bool(self._best and self._best.line.fresh)
        for rank, each in enumerate(sorted(found, key=lambda each: each.cost)):
            near = each.cost < self._least + WINDOW or rank < _BRANCHES
            if near:
                hopeful = each.fit.cost < fit.cost - 0.02 or (foul is not None and len(found) <= _FEW_STEPS)
                self._add(each.line, each.fit, extend=rank < _BRANCHES and hopeful)
            if foul and foul.action and (near or after_play) and each.line.state.allows(foul.action):
                self._attempt(each, [foul.action], fit.layout)


def unexcused(stories: Iterable[Story]) -> Iterator[Story]:
    """Nobody is suspected of a foul or a takeback that looks just like some likelier legal play."""
    legal = set()
    for story in stories:
        if story.line.is_legal:
            legal.add(story.fit.signature)
        if story.line.is_legal or story.fit.signature not in legal:
            yield story


def _dice_unexplained(line: Line, fit: Fit) -> float:
    throw = fit.evidence.throw
    if not throw.thrown or line.thrown or line.reported or not line.state.has_dice() or throw.completes(line.last_roll):
        return 0.0
    # Of two throws with no play between them, it is the later that counts.
    return throw.cost_if_no_roll * (0.9 if CHANCE in line.state.actors() else 1)
