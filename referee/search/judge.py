"""From the stories that a search found to what the referee does: accept one, wait, ask, or call a foul."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cached_property

import numpy as np

from referee.positions.placing import BEHIND, SAME_SIDE, cost_of_standing
from referee.scene.fit import PLAIN
from referee.scene.transform import apart
from referee.search.lines import Footing, announced
from referee.search.search import WINDOW, Story
from rules.appearance import IN_PLAY
from rules.options import Setup
from rules.stand_ins import reworded

# What each mistake costs the players, where a question costs 1.
_LATE = 2.2
"""A step is noticed only with the next one."""
_UNSETTLED = 7.0
"""Two earlier explanations still fit, though play has gone on."""
_WRONG = 10.0
_FOUL_MISSED = 4.0
_FALSE_FOUL = 10.0

_TEMPERATURE = (3.0, 8.5), (1.0, 1.8)
"""Costs are divided by this, as more is left unexplained. In a badly read picture the mistakes are not independent."""
_WORTH_OFFERING = 5.0
_SEATS_TIED = 0.6


def outcome_of(story: Story) -> Hashable:
    """Stories with the same one need not be told apart: they differ in what no player would notice yet."""
    line = story.line
    if line.foul and line.footing is Footing.LEGAL:
        return "foul"
    return line.footing, line.behind, story.fit.signature, story.fit.covered, str(line.state.scores())


class Judge:
    """`stories` are likeliest first."""

    def __init__(self, stories: Sequence[Story]) -> None:
        self._stories, self.best = stories, stories[0]
        found: dict[Hashable, Story] = {}
        for story in stories:
            # From another side the same play has other names, so only other kinds of play matter.
            if same_side(story, self.best) or _kind_of_play(story) != _kind_of_play(self.best):
                found.setdefault(outcome_of(story), story)
        self.outcomes = list(found.values())

    @cached_property
    def chosen(self) -> Story | None:
        """The one to act on, or None to ask."""
        # A first picture has all of its misreadings to pay for at once, and a check of its own.
        fit = self.best.fit
        temperature = np.interp(fit.unexplained, *_TEMPERATURE) if fit.evidence.before.roles else 1.0
        weights = [math.exp((self.best.cost - story.cost) / temperature) for story in self.outcomes]

        def loss(taken: Story) -> float:
            return sum(w * _loss(taken, true) for w, true in zip(weights, self.outcomes, strict=True)) / sum(weights)

        taken = min(self.outcomes[:6], key=loss)
        return self._most_telling(taken) if loss(taken) <= 1 else None

    @property
    def offered(self) -> list[Story]:
        near = [story for story in self.outcomes if story.cost < self.best.cost + _WORTH_OFFERING]
        return list(map(self._most_telling, near))

    def legal(self) -> list[Story]:
        """The likeliest legal story of each outcome, however unlikely."""
        return [story for story in self.outcomes if story.line.is_legal and not story.line.behind]

    def rules_out(self, foul: str, setup: Setup) -> bool:
        """Whether legal play now fits plainly better than the foul that was called in these words."""
        least = min((story.cost for story in self.legal()), default=math.inf) + PLAIN
        called = (each for each in self._stories if each.line.foul and reworded(each.line.foul.text, setup) == foul)
        return least < min((story.cost for story in called), default=self.best.cost + WINDOW)

    def other_sides(self) -> list[Story]:
        """With the best, each seating that only the players can tell from it. Empty if there is none."""
        best = self.best
        if best.line.opening is False and apart(best.fit.evidence.board.turn, 0) > BEHIND:
            tied = [each for each in self._stories if each.cost < best.cost + _SEATS_TIED]
        elif best.line.opening and _owns_a_place(best) and any(s.closes for s in announced(best.line.play).steps):
            # A first move mostly shows whose side is whose. Where it has not, the camera's place is too weak a sign.
            same_mover = (each for each in self._stories if each.line.play.start.turn == best.line.play.start.turn)
            tied = [each for each in same_mover if _cost_from_any_side(each) < _cost_from_any_side(best) + _SEATS_TIED]
        else:
            return []
        sides = [best]
        for story in tied:
            if story.line.is_legal and not any(same_side(story, other) for other in sides):
                sides.append(story)
        return sides if any(story.line.state != best.line.state for story in sides) else []

    def _most_telling(self, story: Story) -> Story:
        """Of fouls that differ in a roll that nobody saw, the one that holds for the most rolls."""
        if outcome_of(story) != "foul":
            return story
        close = [each for each in self._stories if outcome_of(each) == "foul" and each.cost < story.cost + 0.05]
        rules = Counter(each.line.foul and each.line.foul.rule for each in close)
        return max(close, key=lambda each: rules[each.line.foul and each.line.foul.rule])


def _kind_of_play(story: Story) -> Hashable:
    return tuple(action.verb() for action in story.line.fresh) if story.line.is_legal else None


def _owns_a_place(story: Story) -> bool:
    return any(place.owner and place.site in IN_PLAY for place in story.fit.layout)


def _cost_from_any_side(story: Story) -> float:
    return story.cost - cost_of_standing(story.fit.evidence.board.turn)


def same_side(one: Story, other: Story) -> bool:
    return bool(apart(one.fit.evidence.board.turn, other.fit.evidence.board.turn) < SAME_SIDE)


def _loss(taken: Story, true: Story) -> float:
    if taken is true:
        return 0.0
    if not taken.line.is_legal:
        return _FALSE_FOUL if taken.line.footing is Footing.LEGAL and true.line.is_legal else _LATE
    if not true.line.is_legal:
        return _FOUL_MISSED
    parted = taken.line.descent != true.line.descent or not taken.line.fresh
    if taken.line.fresh == true.line.fresh and taken.line.descent is not None and parted:
        # They parted at an earlier picture. If play since has not told them apart, perhaps none will.
        return _UNSETTLED if taken.line.fresh or taken.line.thrown else _LATE
    ours, theirs = ([step.action for step in each.line.play.steps if not step.assumed] for each in (taken, true))
    same_start = taken.line.play.start == true.line.play.start or not taken.line.fresh
    further = same_start and len(ours) < len(theirs) and theirs[: len(ours)] == ours
    if further and true.line.state.outcome():
        return _WRONG  # No later step will show it.
    return _LATE if taken.line.behind or true.line.behind or further else _WRONG
