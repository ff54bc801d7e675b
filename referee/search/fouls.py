"""Lines that end in a foul, and where play would go on from if it stood."""

import operator
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import replace

from referee.core.steps import Continuation, Step
from referee.search.lines import STEP, Foul, Line
from rules.actions import Action, DoubtfulAction, IllegalAction
from rules.appearance import IN_PLAY
from rules.layout import Layout, Matters
from rules.shifts import shifts
from rules.state import ImpossibleLayout, State

FOUL = 4.2
"""Beyond the cost of a legal step. Fouls are rare, and each is one of many that might have been."""

_OUT_OF_TURN = 0.5
_UNNAMED = 0.7
_ALTERED = 1.5
"""A piece has become another, or lies otherwise, and is in the same place. Cameras do that oftener than players."""
_WITH_PLAY = 2.0
"""A foul in the same picture as other play is more often a slip in reading that play."""
_FURTHER_PLACE = 5.5
"""For each beyond the two of a plain move. It is as dear as a misreading, or fouls would be made of those."""
_MOST_LEFT = 2
"""Actions after the illegal one, in what is still one foul."""
NO_LEGAL_PLAY = "No legal play leads to this table."


def named_foul(line: Line, action: Action, refusal: IllegalAction, before: Layout, after: Layout, rest: int) -> Line:
    """`rest` is how many more actions the table shows after the illegal one."""
    try:
        text = f"{action.sentence(line.state)} {refusal}"
    except (LookupError, ValueError):  # A sentence may need pieces that an illegal action does not have.
        text = str(refusal)
    out_of_turn = action.seat not in line.state.actors()
    after_gaps = bool(line.fresh and line.turn_passed and line.missed)
    doubtful = isinstance(refusal, DoubtfulAction) or line.unaccounted or line.may_have_missed_rolls or after_gaps
    doubtful = doubtful or _is_all_beneath_the_tops(before, after)
    further = _further(before, after)
    simple = further < 3 and rest <= _MOST_LEFT
    foul = Foul(text, str(refusal), action, simple, _on_its_premises(line.play, action, refusal), doubtful)
    cost = line.cost_of_a_step + FOUL + _FURTHER_PLACE * further + _OUT_OF_TURN * out_of_turn
    cost += _WITH_PLAY * bool(line.fresh or rest)
    return replace(line, foul=foul, cost=line.cost + cost + STEP * rest)


def unnamed_foul(line: Line, before: Layout, after: Layout) -> Line:
    changes, altered = _changes(before, after)
    further = max(_further(before, after), changes - 1)
    doubtful = line.may_have_missed_rolls or _is_all_beneath_the_tops(before, after)
    foul = Foul(NO_LEGAL_PLAY, NO_LEGAL_PLAY, simple=not further, doubtful=doubtful)
    cost = STEP + FOUL + _UNNAMED + _ALTERED * altered + _FURTHER_PLACE * further
    return replace(line, foul=foul, cost=line.cost + cost)


def left_standing(line: Line, layout: Layout) -> list[State]:
    """The table as the foul left it, with the turn passed on: from each player, if nobody knows whose it was."""
    assert line.foul
    if line.foul.allowed:
        return [line.foul.allowed.end]
    try:
        stand = line.state.rearranged(layout)
    except (ImpossibleLayout, LookupError):
        return []
    if not stand.turn:
        return [stand]
    movers = [line.foul.action.seat] if line.foul.action else sorted(stand.playing(), key=lambda s: s != stand.turn)
    return [stand.but(turn=mover).next_turn() for mover in movers]


def _further(before: Layout, after: Layout) -> int:
    """How many places it changes besides those of one piece's move."""
    was = {place.name: place.stacks for place in before if place.site in IN_PLAY}
    changed = {place.name for place in after if place.site in IN_PLAY and place.stacks != was.get(place.name, ())}
    moves = shifts(before, after)
    first = next(({move.start, move.end} for move in moves if move.start and move.end), None)
    return max(0, len(changed) - (2 if first else 1))


def _is_all_beneath_the_tops(before: Layout, after: Layout) -> bool:
    """Whether no piece has been put on or taken off. Lower layers are often miscounted, and seldom handled."""
    were, are = _towers(before), _towers(after)
    changed = [(were.get(name, ()), are.get(name, ())) for name in were | are if were.get(name) != are.get(name)]
    return bool(changed) and all(was[-1:] == now[-1:] and any(map(operator.ne, was, now)) for was, now in changed)


def _towers(layout: Layout) -> dict[str, tuple[Hashable, ...]]:
    towers = (place for place in layout if place.site in IN_PLAY and Matters.ORDER in place.matters)
    return {p.name: p.pieces if Matters.COLOUR in p.matters else tuple(e.size for e in p.pieces) for p in towers}


def _changes(before: Layout, after: Layout) -> tuple[int, bool]:
    """How many: the pieces that go one way are one, as is all else in one place. And whether a piece was altered.

    Unlike `shifts` it heeds poses, or a star that is misread as flat would be a free part of any foul beside it.
    """
    were, are = (Counter(_looks(layout)) for layout in (before, after))
    went, routes, gained = list((were - are).elements()), set(), set()
    for end, look in (are - were).elements():
        if start := next((each for each in went if each[1] == look), None):
            went.remove(start)
            routes.add(frozenset((start[0], end)))
        else:
            gained.add(end)
    lost = {place for place, _ in went}
    return len(routes) + len(gained | lost), bool(gained & lost)


def _looks(layout: Layout) -> Iterator[tuple[str, Hashable]]:
    for place in (place for place in layout if place.site in IN_PLAY):
        coloured, posed = Matters.COLOUR in place.matters, Matters.POSE in place.matters
        for stack in place.stacks:
            yield from ((place.name, (p if coloured else p.size, posed and stack.flat)) for p in stack.pieces)


def _on_its_premises(play: Continuation, action: Action, refusal: IllegalAction) -> Continuation | None:
    if not isinstance(refusal, DoubtfulAction) or not refusal.premises:
        return None
    try:
        for premise in refusal.premises:
            play = play.then([Step.of(play.end, premise, told=True)])
        return play.then([Step.of(play.end, action)])
    except IllegalAction:
        return None
