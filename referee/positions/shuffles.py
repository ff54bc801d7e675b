"""Openings that are laid out at random, and the ways that a table may be one."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from referee.positions.placing import Hints, Placed, placings
from referee.scene.evidence import Evidence
from referee.scene.fit import PLAIN, Fit
from referee.scene.groups import is_tree
from referee.scene.view import View
from rules.appearance import look_alike
from rules.game import Game
from rules.layout import Matters, Place, Site, upright
from rules.options import Setup
from rules.pieces import Piece, showing
from rules.state import ImpossibleLayout, State
from rules.table import Stack

_MOST_SWAPS = 5


def is_shuffled(game: Game, setup: Setup) -> bool:
    opening = game.start(setup)
    return not (opening.OWN_COLOURS or look_alike(opening, game.start(setup, 1)))


def on_spaces(opening: State, placed: Sequence[Placed]) -> Iterator[tuple[State, Placed]]:
    """The stacks of a board in the order that fits best, and the near misses."""
    layout = opening.layout()
    spaces = [place for place in layout if place.site is Site.FIXED and len(place.stacks) == 1]
    stacks = [place.stacks[0] for place in spaces]
    colours = {piece.colour for stack in stacks for piece in stack.pieces}
    stacks += [upright(piece) for p in layout if p.site is Site.AWAY for piece in p.pieces if piece.colour in colours]
    for number, (cost, evidence) in enumerate(sorted(placed, key=lambda each: each.cost)[:4] if spaces else ()):
        costs = np.zeros((len(stacks), len(stacks)))
        for row, space in zip(costs, spaces, strict=False):
            row[:] = list(map(_costs_on(evidence, space, set(stacks)).get, stacks))
        order = linear_sum_assignment(costs)[1]
        for each in (order, *(_swapped(order, costs, stacks, len(spaces)) if not number else ())):
            moved = {space.name: space.holding([stacks[index]]) for space, index in zip(spaces, each, strict=False)}
            with suppress(ImpossibleLayout):
                state = opening.rearranged(replace(layout, places=tuple(moved.get(p.name, p) for p in layout)))
                yield state, Placed(cost, evidence)


def in_areas(opening: State, view: View, hints: Hints) -> Iterator[tuple[State, Placed]]:
    """Pieces that are dealt to each player's area: the opening's sizes, in whatever colours show."""
    layout, states = opening.layout(), []
    if any(place.site is Site.FIXED for place in layout):
        return
    blind = replace(layout, places=tuple(replace(p, matters=p.matters & ~Matters.COLOUR) for p in layout))
    # A spare Tree has one of each size too.
    dealt = View(replace(view.table, stacks=tuple(s for s in view.table.stacks if not is_tree(s))), view.colours)
    for _, evidence in placings(opening, dealt, hints, layout=blind):
        held = defaultdict[str, list[Stack]](list)
        for item, layer, cost, _ in Fit(evidence, blind).pairings:
            if item and layer is not None and cost < PLAIN:
                index, level = dealt.layers[layer]
                held[item.place.name].append(
                    upright(Piece(dealt.finds[index].pieces[level].colour, item.shown[0].size))
                )
        if all(len(held[place.name]) == len(place.pieces) for place in layout if place.site is Site.LOOSE):
            with suppress(ImpossibleLayout):
                places = (place.holding(held.get(place.name, place.stacks)) for place in layout)
                states.append(opening.rearranged(replace(layout, places=tuple(places))))
    yield from ((state, placed) for state in dict.fromkeys(states) for placed in placings(state, view, hints))


def _costs_on(evidence: Evidence, space: Place, stacks: set[Stack]) -> dict[Stack, float]:
    """By looks alone, which is all that tells them apart. The surest find on the space is taken for each."""
    view, blind = evidence.view, Matters.COLOUR not in space.matters
    on_it = [index for index, each in enumerate(evidence.where.spaces) if each and each.name == space.name]
    if not on_it:
        return dict.fromkeys(stacks, 0.0)
    layer = view.bottoms[max(on_it, key=view.imagined.__getitem__)]
    return {stack: float(view.misread(showing(stack.pieces), None, blind, whole=True)[layer]) for stack in stacks}


def _swapped(order: np.ndarray, costs: np.ndarray, stacks: Sequence[Stack], spaces: int) -> Iterator[np.ndarray]:
    def extra(pair: tuple[int, int]) -> float:
        return float(costs[pair, order[[*pair[::-1]]]].sum() - costs[pair, order[[*pair]]].sum())

    pairs = itertools.combinations(range(len(order)), 2)
    differing = (pair for pair in pairs if pair[0] < spaces and stacks[order[pair[0]]] != stacks[order[pair[1]]])
    for one, other in sorted(differing, key=extra)[:_MOST_SWAPS]:
        swapped = order.copy()
        swapped[[one, other]] = order[[other, one]]
        yield swapped
