"""A second camera's view of the same moment. It weighs what the first suggests, and adds what only it can see."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from referee.positions.placing import Hints, placings
from referee.scene.evidence import Evidence
from referee.scene.fit import Fit
from referee.scene.motion import motions
from referee.scene.scene import Scene
from referee.scene.view import View
from referee.search.lookups import Lookups
from referee.search.search import WINDOW, Search, Story, unexcused
from rules.layout import Layout
from rules.state import State

_MOST_SCENES, _MOST_WEIGHED, _MOST_EXTENDED = 4, 40, 3
_OVERRULED = 2 * WINDOW
"""A story that is this far behind may still be the one that the second camera bears out."""
_OF_ANOTHER_TABLE = 3.0
"""For each thing in play: a view that leaves more unexplained is of something else, or of another moment."""

Scenes = Sequence[tuple[float, Scene]]
"""What the second camera's last picture is taken to show. From the side it may lie several ways, each with a cost."""


class Joined(NamedTuple):
    stories: list[Story]
    scenes: Scenes


def joined(stories: list[Story], was: Scenes, view: View) -> Joined:
    """The stories keep the first camera's fits, and cost what both pictures make them. Only its dice are read."""
    view, best = view.without_dice(), stories[0]
    for ways in (_carried(was, view), _placed(best.line.state, view)):
        if (both := _SecondView(list(ways))).ways and (found := both.weighed(stories)).scenes:
            return found
    return Joined(stories, ())


def _carried(was: Scenes, view: View) -> Iterator[tuple[float, Evidence]]:
    for cost, scene in was:
        for motion in motions(scene.view, view, mounted=True, aside=scene.aside)[:1]:
            evidence = Evidence(scene, view, motion)
            yield cost + evidence.cost, evidence


def _placed(state: State, view: View) -> Iterator[tuple[float, Evidence]]:
    """Nothing is known of where it stands, so the side that it is on costs nothing."""
    layout, found = state.layout(), placings(state, view, Hints(anywhere=True))
    yield from sorted((each for each in found if each.evidence.found), key=lambda e: e.cost + Fit(e[1], layout).cost)


class _SecondView:
    def __init__(self, ways: Sequence[tuple[float, Evidence]]) -> None:
        self.ways, self._lookups = ways[:_MOST_SCENES], Lookups()

    def weighed(self, stories: list[Story]) -> Joined:
        near = [story for story in stories[:_MOST_WEIGHED] if story.cost < stories[0].cost + _OVERRULED]
        every = (story._replace(cost=story.cost + self._fits(story.fit.layout)[0][0]) for story in near)
        both = sorted((*every, *self._proposed(near)), key=lambda story: story.cost)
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
