"""A second camera's view of the same moment. It weighs what the first suggests, and adds what only it can see."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from referee.scene.dice import Throw
from referee.scene.evidence import Evidence
from referee.scene.fit import Fit
from referee.scene.motion import motions
from referee.scene.scene import Scene
from referee.scene.view import View
from referee.search.judge import same_side
from referee.search.lookups import Lookups
from referee.search.search import WINDOW, Search, Story, unexcused
from rules.layout import Layout

_MOST_SCENES, _MOST_WEIGHED, _MOST_EXTENDED = 4, 40, 3
_OVERRULED = 2 * WINDOW
"""A story that is this far behind may still be the one that the second camera bears out."""
_OF_ANOTHER_TABLE = 3.0
"""For each thing in play: a view that leaves more unexplained is of something else, or of another moment."""

Scenes = Sequence[tuple[float, Scene]]
"""What the second camera's last picture may show, each with a cost. A table may look alike from two sides."""


class Joined(NamedTuple):
    stories: list[Story]
    scenes: Scenes


def joined(stories: list[Story], was: Scenes, view: View, in_play: bool) -> Joined:
    """The stories keep the first camera's fits, and cost what both pictures make them. Only its dice are read."""
    first = stories[0].fit
    # Where it has no earlier picture to go by, the first camera's says which stack is which.
    for scenes, mounted in ((was, True), ([(0.0, first.scene)], False)):
        ways = list(_ways(scenes, view, mounted, first.evidence.throw))
        if ways and (found := _SecondView(ways).weighed(stories, in_play)).scenes:
            return found
    return Joined(stories, ())


def _ways(scenes: Scenes, view: View, mounted: bool, throw: Throw) -> Iterator[tuple[float, Evidence]]:
    for cost, scene in scenes:
        for motion in motions(scene.view, view, mounted, scene.aside):
            evidence = Evidence(scene, view, motion)
            evidence.throw = throw
            yield cost + evidence.cost, evidence


class _SecondView:
    def __init__(self, ways: Sequence[tuple[float, Evidence]]) -> None:
        self.ways, self._lookups = ways[:_MOST_SCENES], Lookups()

    def weighed(self, stories: list[Story], in_play: bool) -> Joined:
        near = [story for story in stories[:_MOST_WEIGHED] if story.cost < stories[0].cost + _OVERRULED]
        # Its scenes have the seats where the likeliest story does, so they say nothing against another seating.
        layouts = ((story if same_side(story, near[0]) else near[0]).fit.layout for story in near)
        every = (s._replace(cost=s.cost + self._fits(layout)[0][0]) for s, layout in zip(near, layouts, strict=True))
        both = sorted((*every, *(self._proposed(near) if in_play else ())), key=lambda story: story.cost)
        fits = self._fits(both[0].fit.layout)
        least, fit = fits[0]
        if fit.unexplained > WINDOW + _OF_ANOTHER_TABLE * sum(pairing.item is not None for pairing in fit.pairings):
            return Joined(stories, ())
        return Joined(list(unexcused(both)), [(cost - least, f.scene) for cost, f in fits if cost < least + WINDOW])

    def _fits(self, layout: Layout) -> list[tuple[float, Fit]]:
        fits = ((cost, self._lookups.fit(evidence, layout)) for cost, evidence in self.ways)
        return sorted(((cost + fit.cost, fit) for cost, fit in fits), key=lambda each: each[0])

    def _proposed(self, stories: list[Story]) -> Iterator[Story]:
        """What the first camera had no reason to look for."""
        legal = [story for story in stories if story.line.is_legal and not story.line.behind]
        first = legal[0].fit.evidence if legal else None
        starts = [story for story in legal if story.fit.evidence is first]
        search, unmoved = Search(), [story for story in starts if not story.line.fresh]
        for story in (*starts[:_MOST_EXTENDED], *unmoved[:_MOST_EXTENDED]):
            search.start(story.line, self._fits(starts[0].fit.layout)[0][1].evidence)
        search.run()
        for line, fit, _ in search.stories()[:_MOST_WEIGHED]:
            assert first
            story = Story.of(line, self._lookups.fit(first, fit.layout))
            yield story._replace(cost=story.cost + self._fits(fit.layout)[0][0])
