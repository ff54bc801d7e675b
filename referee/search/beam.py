"""The few lines that are still possible, each with what it takes the table to be."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from referee.core.camera import may_accept
from referee.core.state import MatchState
from referee.core.steps import Continuation
from referee.core.verdicts import Explanation
from referee.positions.placing import SAME_SIDE, Hints, placings
from referee.scene import error_rates
from referee.scene.evidence import Evidence, weighings
from referee.scene.fit import NOTABLE, PLAIN, Fit
from referee.scene.motion import Motion, motions, standing_still, with_the_board
from referee.scene.redrawing import Redrawing
from referee.scene.scene import Scene
from referee.scene.transform import apart
from referee.scene.view import View
from referee.search.fouls import NO_LEGAL_PLAY, left_standing
from referee.search.judge import outcome_of
from referee.search.lines import Footing, Foul, Line
from referee.search.search import WINDOW, Search, Story
from referee.search.unseen_steps import with_its_turn_played_out
from rules.actions import CHANCE
from rules.appearance import IN_PLAY, look_alike, signature
from rules.layout import Site

A_FEW = 3
"""So many pieces may be misread at once."""

_MOST_LINES, _MOST_SCENES = 70, 10
_A_MOVE = 7.0
"""So much left unexplained may have been a move that nothing fitted."""
_A_MISREADING = 9.0
_IN_PLAIN_VIEW = 0.9 * error_rates.MISSED
_MOST_MISSED = 2
"""Turns that are caught up on, besides the last. More could have gone in too many ways."""
_WHILE_AWAY = 3.0
"""Something has been played since the table was last seen."""
_IN_HAND = 3.5
"""A player is holding a piece, with their hand out of the picture."""
_PUT_RIGHT = 0.5
_LEFT_UNSEEN = 3.0
"""A foul no longer shows, and has been left as it was all the same."""
_UNCHALLENGED = 4.0
"""Turns have been announced under the wrong names, and nobody has said so."""
_PLACED_ANEW = 3.0
"""The board or the groups are not where they were taken to be."""
_FOUL_STANDS = 3.0
_THROWN_AGAIN = 4.5
_TAKEN_BACK, _PUT_BACK = 5.5, 5.0
"""A finished turn, and the steps of the open one."""


class Belief(NamedTuple):
    line: Line
    scene: Scene


Beam = Sequence[Belief]
"""Likeliest first."""


def kept(stories: Sequence[Story]) -> Beam:
    least, fits, beam = stories[0].cost, set[Fit](), list[Belief]()
    for story in (story for story in stories if story.cost < least + WINDOW):
        if len(beam) < _MOST_LINES and (story.fit in fits or len(fits) < _MOST_SCENES):
            fits.add(story.fit)
            beam.append(Belief(_for_the_next_picture(story, least), story.fit.scene))
    return beam


def _for_the_next_picture(story: Story, least: float) -> Line:
    line, fit, evidence = story.line, story.fit, story.fit.evidence
    unaccounted = line.unaccounted or fit.unexplained > _A_MOVE or fit.bank_has_changed
    unaccounted = unaccounted and not (line.fresh or line.foul or line.put_right)
    return replace(
        line,
        cost=story.cost - least,
        reported=line.reported and not (evidence.throw.thrown or line.fresh),
        unaccounted=unaccounted or _has_lost_a_piece(fit),
        fresh=(),
        turn_passed=False,
        missed=0,
        thrown=False,
        put_right=False,
        descent=outcome_of(story),
    )


def _has_lost_a_piece(fit: Fit) -> bool:
    """In this picture, or earlier on an open space: this camera may be unable to see that one wherever it goes."""
    was_unseen, spaces = fit.evidence.before.unseen, {place.name for place in fit.layout if place.site is Site.FIXED}
    return any(
        unseen.cost > PLAIN and (key not in was_unseen or (key.place in spaces and unseen.cost > _IN_PLAIN_VIEW))
        for key, unseen in fit.scene.unseen.items()
    )


def searched(beam: Beam, view: View, match: MatchState, mounted: bool) -> list[Story]:
    """Empty if the picture is not of the table that was last seen."""
    search, moves, weighed = Search(), dict[View, list[Motion]](), dict[tuple[Scene, bool], list[Evidence]]()
    held = list[Belief]()
    for number, (line, scene) in enumerate(beam):
        if scene.view not in moves:
            found = motions(scene.view, view, mounted, scene.aside)
            moves[scene.view] = found + with_the_board(scene, view, found)
        if (scene, line.behind) not in weighed:
            expected = line.state.layout() if line.behind else None
            weighed[scene, line.behind] = [
                each for way in moves[scene.view] for each in weighings(scene, view, way, expected)
            ]
        for evidence in weighed[scene, line.behind]:
            _start(search, replace(line, cost=line.cost + evidence.cost), evidence, match, first=not number)
            if mounted and line.is_legal and not line.behind and _may_be_in_hand(evidence):
                held.append(Belief(line, scene))
    search.run()
    # On a scrambled table, some wrong place for the board will fit a little better than the one that its marks show.
    stories = [each for each in search.stories() if each.fit.evidence.by_marks or _accounts_for_the_table(each)]
    # Where the rules take the piece off the table, it does not matter that it is still in the hand.
    if not any(each.line.is_legal and each.cost < _IN_HAND and not each.fit.differences for each in stories):
        stories = sorted([*stories, *_in_hand(held)], key=lambda story: story.cost)
    return _or_as_it_lies(stories, match) if stories else []


def _may_be_in_hand(evidence: Evidence) -> bool:
    return evidence.motion.steady and not evidence.throw.thrown and 0 < evidence.since.lifted < A_FEW


def _in_hand(beam: Beam) -> Iterator[Story]:
    """The picture shows half a move. So it is passed over, and the next is compared with the last."""
    scenes = dict.fromkeys(scene for _, scene in beam)
    fits = {each: Fit(Evidence(each, each.view, standing_still(each.view)), each.layout) for each in scenes}
    return (Story(line, fits[scene], line.cost + _IN_HAND) for line, scene in beam)


def _start(search: Search, line: Line, evidence: Evidence, match: MatchState, first: bool) -> None:
    """The table is as this line left it, or the players have put something back."""
    shown = evidence.before.layout
    # A roll may call for a change that the last picture did not show yet. Of unlikely lines that is not worth asking.
    own = not (line.foul or line.behind) and (first or line.cost - evidence.cost < NOTABLE)
    fit = search.lookups.fit(evidence, shown)
    gone = line.foul and search.lookups.fit_of(evidence, line.state).cost + NOTABLE < fit.cost
    search.start(replace(line, cost=line.cost + _LEFT_UNSEEN) if gone else line, evidence, None if own else shown)
    changed = fit.differences or evidence.throw.thrown
    if (line.behind or not line.is_legal) and (changed or gone):
        play = line.play if line.footing is Footing.LEGAL else match.recent
        right = Line(play, line.cost + _PUT_RIGHT, opening=line.opening, reported=line.reported, put_right=True)
        search.start(right, evidence)
    if changed:
        if line.foul and line.footing is Footing.LEGAL:
            for state in left_standing(line, shown):
                stands = Line(Continuation(state), line.cost + _FOUL_STANDS, Footing.PAST_A_FOUL)
                search.start(stands, evidence, kept=False)
        if first and line.is_legal and not line.behind:
            for retreat in _retreats(line):
                search.start(retreat, evidence)
            if evidence.throw.thrown and _ends_in_a_throw(line.play):
                unrolled = Continuation(line.play.start, line.play.steps[:-1])
                search.start(replace(line, play=unrolled, cost=line.cost + _THROWN_AGAIN), evidence, kept=False)
            if evidence.throw.thrown and (ended := with_its_turn_played_out(line)):
                search.start(ended, evidence, kept=False)


def afresh(view: View, match: MatchState, hints: Hints) -> list[Story]:
    """With no picture to compare it with: the table shows the official position, any foul on it, or play since."""
    search, foul = Search(), match.foul_on_the_table
    stand = foul.choices[0].state if foul else None
    for cost, evidence in placings(match.position, view, hints):
        search.start(Line(match.recent, cost), evidence)
        if foul and stand and not look_alike(stand, match.position):
            search.start(Line(match.recent, cost, foul=Foul(foul.text, foul.rule)), evidence, stand.layout())
            stands = Line(Continuation(stand), cost, Footing.PAST_A_FOUL)
            search.start(stands, evidence, kept=False)
    search.run()
    stories = (each._replace(cost=each.cost + _WHILE_AWAY * bool(each.line.fresh)) for each in search.stories())
    return _or_as_it_lies(sorted(stories, key=lambda story: story.cost), match)


def _or_as_it_lies(stories: list[Story], match: MatchState) -> list[Story]:
    """If no play accounts for much of what differs, the table is simply not one that play has led to."""
    best, layout = stories[0], match.position.layout()
    if _accounts_for_the_table(best):
        return stories
    bare = replace(layout, places=tuple(place.holding(()) if place.site in IN_PLAY else place for place in layout))
    fit = Fit(best.fit.evidence, bare)
    lies = Redrawing(fit, match.position).believing([each for each in fit.differences if each.cost > PLAIN])[0]
    line = Line(match.recent, foul=Foul(NO_LEGAL_PLAY, NO_LEGAL_PLAY, simple=False), opening=best.line.opening)
    return [Story(line, Fit(fit.evidence, lies), best.cost - WINDOW), *stories]


def _accounts_for_the_table(story: Story) -> bool:
    line = story.line
    fit = Fit(story.fit.evidence, line.state.layout()) if line.muddled else story.fit
    left = [difference.cost for difference in fit.differences if difference.cost > PLAIN]
    if line.missed:  # Given turns enough, some play leads near to any table.
        return line.missed <= _MOST_MISSED and sum(left) < _A_MISREADING
    return len(left) <= max(A_FEW, sum(pairing.item is not None for pairing in fit.pairings) / 4)


def _ends_in_a_throw(play: Continuation) -> bool:
    return any(step.action.seat == CHANCE and not step.told for step in play.steps[-1:])


def _retreats(line: Line) -> Iterator[Line]:
    """What was told to a phone is not taken back by moving pieces."""
    if (earlier_play := line.before_its_moves) is not line.play:
        yield replace(line, play=earlier_play, cost=line.cost + _PUT_BACK)
    earlier = dict.fromkeys(line.play.last_turns(turns).start for turns in (1, 2))
    for state in (state for state in earlier if not look_alike(state, line.state)):
        yield Line(Continuation(state), line.cost + _TAKEN_BACK, Footing.TAKEN_BACK, turn_passed=True)


def allowed(beam: Iterable[Belief], match: MatchState) -> Beam:
    """Without the lines that would change what is final, and with the others starting where the match's does."""
    found, recent = [], match.recent
    for line, scene in beam:
        if line.footing is Footing.LEGAL:
            positions = line.play.positions
            starts = [number for number, position in enumerate(positions) if position == recent.start]
            # Play may have gone round in a circle, so that the start is met more than once.
            start = min(starts, key=lambda number: abs(len(line.play.steps) - number - len(recent.steps)), default=0)
            line = replace(line, play=Continuation(positions[start], line.play.steps[start:]))
            if not may_accept(match, Explanation(line.play, new_start="another" * (line.opening is not None))):
                continue
            if line.play.start.turn != recent.start.turn and sum(step.closes for step in recent.steps) > 1:
                line = replace(line, cost=max(line.cost, _UNCHALLENGED))
        found.append(Belief(line, scene))
    return [Belief(replace(line, cost=line.cost - found[0].line.cost), scene) for line, scene in found]


def after_a_tap(belief: Belief) -> Belief:
    """The table is behind if the tap moved pieces. If not, it may still have moved a space or laid a card."""
    line, scene = belief
    if line.foul:
        return belief
    layout = line.state.layout()
    if signature(layout) != signature(scene.layout):
        return Belief(replace(line, behind=True), scene)
    same = all(
        (a.name, a.centre, a.cards) == (b.name, b.centre, b.cards) for a, b in zip(layout, scene.layout, strict=False)
    )
    return Belief(replace(line, behind=False), scene if same else replace(scene, layout=layout))


def from_another_side(scene: Scene, match: MatchState) -> Beam:
    """If the last picture shows the official position after all, as when a wrong answer about the seats is undone."""
    placed = sorted(placings(match.position, scene.view, Hints()), key=lambda each: each.cost)
    fits = (Fit(each.evidence, match.position.layout()) for each in placed)
    fitting = (fit.scene for fit in fits if not fit.differences and apart(fit.scene.bearing, scene.bearing) > SAME_SIDE)
    return [Belief(Line(match.recent), other) for other in itertools.islice(fitting, 1) if not match.recent.steps]


def vouched_for(beam: Beam, match: MatchState) -> Belief:
    """A person has said that the last picture shows the official position, whatever it was read as."""
    layout, fits = match.position.layout(), []
    for scene, cost in {scene: line.cost for line, scene in reversed(beam)}.items():
        fit = Fit(Evidence(scene, scene.view, standing_still(scene.view), layout, corrected=True), layout)
        # The lines may differ in where the board and the seats are, and this position says which is right.
        fits.append((fit.cost + cost / 10, fit))
    # Or all of them are wrong, and that is why the table was misread.
    for cost, evidence in placings(match.position, beam[0].scene.view, Hints(beam[0].scene.bearing)):
        fits.append((cost + _PLACED_ANEW + (fit := Fit(evidence, layout)).cost, fit))
    return Belief(Line(match.recent), min(fits, key=lambda each: each[0])[1].scene)
