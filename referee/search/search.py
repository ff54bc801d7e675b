"""Searching outward from the agreed position for the actions, legal or not, that best explain a reading."""

import itertools
import logging
from collections import Counter
from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

from referee.search import weights as w
from referee.search.fit import Fit, Pairing
from referee.search.lines import Line, Origin, with_unseen_steps
from referee.search.look import Look
from referee.search.redrawing import Redrawing, balanced
from rules.actions import Action, IllegalAction, Source
from rules.layout import Layout
from rules.shifts import shifts
from rules.state import State

_LOG = logging.getLogger(__name__)
_MOST_FITS = 900
_MOST_EXPANDED = 200
_MOST_STEPS = 8
_MOST_FURTHER_PLACES = 3
"""How many places a foul may touch besides the two of a plain move."""
_BEAM = 3
_MOST_ALIKE = 40
"""How many lines that look the same are followed: they differ in what was not seen, such as a roll."""


class Story(NamedTuple):
    line: Line
    fit: Fit
    misfit: float

    @property
    def cost(self) -> float:
        return self.line.cost + self.misfit


class Foul(NamedTuple):
    line: Line
    """The legal play that came before it."""
    state: State
    """In which the action was refused."""
    action: Action
    refusal: IllegalAction
    layout: Layout
    """How it left the table."""
    misfit: float = 0.0
    cost: float = 0.0
    simple: bool = True
    """Whether it is all that happened, and one change."""
    blind: bool = False
    """Whether it rests on a piece that was out of sight or behind a tower, and so may not be where it seems."""


class Search:
    """`stories` are the legal explanations, likeliest first, and `foul` is the likeliest illegal one."""

    def __init__(self, look: Look, lines: list[Line]) -> None:
        self.look = look
        self._fits: dict[State, Fit] = {}
        self._fitted: dict[Hashable, Fit] = {}
        self._stories: dict[tuple[State, Origin], Story] = {}
        self._fouls: list[Foul] = []
        self._interpreted: set[Hashable] = set()
        self._expanded = 0
        self._standing = [self._judge(line) for line in lines]
        agreed = self._standing[0]
        # Cheapest first: take the reading at its word, then suppose unseen steps, then try every action,
        # and last doubt parts of the reading.
        if self._curious():
            self._interpret(agreed, self._standing, most=1)
        if not self._curious() and not (self.stories[0].line.fresh and look.unclear):
            return
        starts = self._unseen_from(self._standing)
        if self._curious() and len(starts) > len(self._standing) and not _one_line_will_do(agreed.line):
            self._fouls.clear()
            self._interpreted.clear()
            self._interpret(agreed, starts, most=1)
        if self._puzzled(keen=not self.stories[0].line.fresh) or (self.stories[0].line.fresh and look.unclear):
            self._spread(starts)
        for base in (agreed, min(self._standing, key=lambda story: story.cost)):
            if self._puzzled():
                self._interpret(base, starts)
        if self._puzzled():
            alike = [story for story in self.stories if story.fit.signature == self.stories[0].fit.signature]
            self._interpret(alike[0], self._unseen_from(alike[:_MOST_ALIKE]))

    @property
    def stories(self) -> list[Story]:
        # A foul left standing explains its own table, and so counts only once play has gone on from it.
        stories = (s for s in self._stories.values() if s.line.origin is not Origin.FOUL_STANDS or s.line.was_played)
        return sorted(stories, key=lambda story: story.cost)

    @property
    def foul(self) -> Foul | None:
        """None if legal play explains the table as well, unless that takes several turns and this takes one slip."""
        foul = min(self._fouls, key=lambda foul: foul.cost, default=None)
        excused = foul and any(
            story.misfit <= foul.misfit + w.MARGIN and story.line.origin is Origin.AGREED and not story.line.silent
            for story in self._stories.values()
            if _one_turn(story.line) or (story.line.fresh and not foul.simple)
        )
        return None if excused else foul

    def fit(self, state: State) -> Fit:
        if state not in self._fits:
            # Most states that are tried differ only in what no pyramid shows, such as the dice.
            layout = state.layout()
            key = tuple((place.name, place.at, place.frame, place.stacks) for place in layout if place.stacks)
            if key not in self._fitted:
                self._fitted[key] = self.look.fit(layout)
            self._fits[state] = self._fitted[key]
        return self._fits[state]

    def faint_steps(self) -> list[Line]:
        """The steps that fit the table better than standing still does, however slightly. Likeliest first."""
        agreed = self._standing[0]
        found = sorted(self._one_step_from([agreed]), key=lambda story: story.misfit)
        return [story.line.concluded() for story in found if story.misfit < agreed.misfit - w.UNSEEN_STEP]

    def _curious(self) -> bool:
        best = self.stories[0].line
        # A step that seems to have been put back may be a further step, which spends part of the turn.
        put_back = not best.fresh and len(best.steps) < len(self._standing[0].line.steps)
        return self._puzzled(keen=True) or put_back or best.origin not in (Origin.AGREED, Origin.OTHER_SEAT)

    def _puzzled(self, keen: bool = False) -> bool:
        """Whether enough is unexplained to be another step, or if not `keen`, to be more than one misreading."""
        best = self.stories[0]
        left = best.fit.unexplained + self.look.disturbance(best.fit.layout, best.line.fresh)
        return left > (w.STEP if keen else w.MISCOUNTED) or (keen and not best.line.fresh and best.fit.suspicious)

    def _judge(self, line: Line, fit: Fit | None = None) -> Story:
        fit = fit or self.fit(line.state)
        misfit = fit.cost + self.look.disturbance(fit.layout, line.fresh)
        if line.steps and line.origin is Origin.AGREED and self.look.accounts_for_missing(fit.layout):
            misfit -= w.MISSED_TURN if line.caught_up else w.NOTABLE
        story = Story(line, fit, misfit)
        known = self._stories.get((line.state, line.origin))
        if not known or story.cost < known.cost:
            self._stories[line.state, line.origin] = story
        return story

    def _unseen_from(self, stories: list[Story]) -> list[Story]:
        found = []
        for line in with_unseen_steps([story.line for story in stories]):
            last = line.steps[-1] if line.steps else None
            shows = last and last.assumed and self.fit(last.before).signature != self.fit(last.after).signature
            if last and shows and not any(line is story.line for story in stories):
                line = replace(line, cost=line.cost + w.STEP, fresh=(*line.fresh, last.action))
            found.append(self._judge(line))
        return found

    # Asking the game.

    def _interpret(self, base: Story, starts: list[Story], most: int | None = None) -> None:
        """Redraw the layout with some of the differences believed, and ask the game what was tried."""
        lines = [story.line for story in starts if story.fit.signature == base.fit.signature]
        if _one_line_will_do(base.line):
            lines = [line for line in lines if line is base.line or line.origin is Origin.OTHER_SEAT] or lines[:1]
            # What either player may do, such as calling a catastrophe, may have begun the next turn.
            if (closed := base.line.concluded(at_any_price=True)).turns > base.line.turns:
                lines.append(replace(closed, cost=closed.cost + 2 * w.UNSEEN_STEP))
        redrawing = Redrawing(self.look, base.fit, base.line.state)
        differences = [*base.fit.differences, *self._recoloured(base.fit)]
        overlooked = [pairing for pairing in base.fit.overlooked if pairing not in differences][:3]
        for chosen in _subsets(len(differences), len(overlooked))[:most]:
            believed = [[*differences, *overlooked][number] for number in chosen]
            least = min([story.cost for story in self._stories.values()] + [foul.cost for foul in self._fouls])
            hope = sum(max(difference.cost, w.NOTABLE) + w.SPARE_ASIDE for difference in believed)
            if (base.fit.signature, chosen) in self._interpreted or base.cost - hope + w.STEP > least + w.MARGIN:
                continue
            self._interpreted.add((base.fit.signature, chosen))
            after = redrawing.believing(believed)
            outcomes = [self._attempt(line, after) for line in lines]
            if any(isinstance(found, Story) and not found.line.silent for found in outcomes):
                if not self._puzzled():
                    return
                continue
            refusals = [found for found in outcomes if isinstance(found, Foul) and not found.line.silent]
            if refusals and (foul := self._priced(_most_telling(refusals))):
                self._fouls.append(foul)

    def _recoloured(self, fit: Fit) -> list[Pairing]:
        changes = {name: change for name, (_, change) in self.look.recoloured.items() if change > w.NOTABLE}
        return [
            pairing
            for pairing in fit.pairings
            if pairing.item and pairing.item.place.name in changes and pairing.cost < w.NOTABLE
            if pairing.layer is not None
        ]

    def _attempt(self, start: Line, after: Layout) -> Story | Foul | None:
        try:
            actions = start.state.interpret(self.fit(start.state).layout, after)
        except (LookupError, ValueError):
            # A misreading can make a layout that no author foresaw, and the search goes on without their help.
            _LOG.debug("%s could not interpret a table", start.state.setup.game, exc_info=True)
            return None
        line, story = start, None
        for action in actions:
            try:
                line = _continued(line, action)
            except IllegalAction as refusal:
                return Foul(line, line.state, action, refusal, after)
            story = self._judge(line)  # What comes later may explain only a misreading.
        return story

    def _priced(self, foul: Foul) -> Foul | None:
        """None for a tangle, where naming one rule would mislead."""
        line, before = foul.line, self.fit(foul.state).layout
        fit = self.look.fit(balanced(foul.layout, before))
        moves = shifts(before, foul.layout)
        touched = {name for shift in moves for name in (shift.start, shift.end) if name}
        further = max(0, len(touched) - 2)
        if further > _MOST_FURTHER_PLACES or fit.baffling:
            return None
        misfit = fit.cost + self.look.disturbance(foul.layout, (*line.fresh, foul.action))
        price = w.FOUL + w.FURTHER_FOUL * further + w.MARGIN * line.turn_passed
        # Pieces that have merely vanished are more likely hidden than stolen.
        price += w.FURTHER_FOUL * (
            {shift.end for shift in moves} == {None} and not self.look.disturbance(foul.layout, ())
        )
        masked = any(self.look.where.masks(shift.end, shift.start) for shift in moves)
        skipped = foul.action.seat != foul.state.turn and foul.state.turn in self.look.memory.took
        return foul._replace(
            misfit=misfit,
            cost=line.cost + price + misfit,
            simple=not further and not line.fresh,
            blind=bool(touched & self.look.out_of_sight) or masked or skipped,
        )

    # Trying everything.

    @property
    def _spent(self) -> bool:
        """The search is bounded by work and not by the clock, so that a slow machine gives the same verdicts."""
        return len(self._fits) > _MOST_FITS or self._expanded > _MOST_EXPANDED

    def _spread(self, starts: list[Story]) -> None:
        """A beam search, one visible step at a time, for as long as that gets closer."""
        level, closest, patience = starts, min(story.misfit for story in starts), 1
        for _ in range(_MOST_STEPS):
            found = self._one_step_from(level)
            if not found or not self._puzzled() or self._spent:
                return
            nearest = min(found, key=lambda story: story.misfit)
            moving = any(difference.misplaced for difference in nearest.fit.differences)
            if nearest.misfit < closest - (0.05 if moving else w.MARGIN):
                closest, patience = nearest.misfit, 1
            elif patience and nearest.fit.unexplained > w.FOUL:
                patience -= 1
            else:
                return
            if nearest.line.root.INTERPRETS_FULLY:
                # The game has looked further ahead, so what it missed is only a turn with a misreading in it.
                found = [story for story in found if not story.line.turn_passed and len(story.line.fresh) < 3]
                if self.stories[0].fit.unexplained < w.FOUL or any(foul.misfit < closest for foul in self._fouls):
                    return
            level = self._unseen_from(_beam(found))

    def _one_step_from(self, level: list[Story]) -> list[Story]:
        found: list[Story] = []
        # Lines that look alike mostly still do after the same action, so a hopeless one is tried only once.
        tried: dict[tuple[Hashable, Action], float] = {}
        least = float("inf")
        for story in _beam(level):
            self._expanded += 1
            for action in story.line.state.actions():
                key = (story.fit.signature, action)
                if action.source is not Source.CAMERA or tried.get(key, least) > least + w.FOUL:
                    continue
                if self._spent:
                    return found
                found.append(self._judge(story.line.seen(action)))
                tried[key] = found[-1].misfit
                least = min(least, tried[key])
        return found


def _one_line_will_do(line: Line) -> bool:
    """Whether the game finds every way from here by itself. With dice it cannot, since each roll allows others."""
    return line.root.INTERPRETS_FULLY and not line.root.has_dice()


def _beam(stories: list[Story]) -> list[Story]:
    """The lines of the few likeliest looks."""
    looks: dict[Hashable, list[Story]] = {}
    for story in sorted(stories, key=lambda story: story.cost)[: _BEAM * _MOST_ALIKE * 2]:
        if story.fit.signature in looks or len(looks) < _BEAM:
            looks.setdefault(story.fit.signature, []).append(story)
    return [story for alike in looks.values() for story in alike[: 2 * _MOST_ALIKE]]


def _subsets(count: int, overlooked: int) -> list[tuple[int, ...]]:
    """All the differences, then with one that was overlooked, then all but one, pairs and single ones."""
    worst = range(min(count, 4))
    choices = [
        tuple(range(count)),
        *((*range(count), count + extra) for extra in range(overlooked if count else 0)),
        *(tuple(n for n in range(count) if n != left) for left in reversed(range(count)[-3:])),
        *itertools.combinations(worst, 2),
        *itertools.combinations(worst, 1),
    ]
    return [choice for choice in dict.fromkeys(choices) if choice]


def _continued(line: Line, action: Action) -> Line:
    if action.implied:
        return line.assumed(action)
    try:
        return line.seen(action)
    except IllegalAction:
        # Between two actions that were seen, a turn may have ended.
        for longer in with_unseen_steps([line], most=30)[1:] if line.fresh else ():
            if action.seat in longer.state.actors() and longer.state.allows(action) and not longer.silent:
                return longer.seen(action)
        raise


def _most_telling(refusals: list[Foul]) -> Foul:
    """The refusal that holds whatever was rolled, made when it was that player's turn if it could have been."""
    counts = Counter(str(foul.refusal) for foul in refusals)

    def worth(foul: Foul) -> tuple[bool, int, int, float]:
        in_turn = foul.action.seat in foul.state.actors()
        return in_turn, len(foul.line.fresh), counts[str(foul.refusal)], -foul.line.cost

    return max(refusals, key=worth)


def _one_turn(line: Line) -> bool:
    seen = [number for number, step in enumerate(line.steps) if step.action in line.fresh]
    return bool(seen) and not any(step.closes for step in line.steps[seen[0] : seen[-1]])
