"""Fouls to inject: a piece moved, turned, swapped or added as the rules do not allow."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

from rules.actions import Action, IllegalAction, Source
from rules.appearance import IN_PLAY, signature
from rules.layout import Layout, Matters, Place, Site
from rules.state import State
from rules.table import Stack

_TRIES = 40


class InjectedFoul(NamedTuple):
    layout: Layout
    action: Action
    rule: str


def commit_foul(state: State, rng: Random) -> InjectedFoul | None:
    """A single change to the table that the rules refuse, if one is found."""
    before = state.layout()
    legal = None
    for after in _meddlings(before, rng):
        attempt = state.interpret(before, after)
        if len(attempt) != 1:
            continue
        try:
            state.play(attempt[0])
        except IllegalAction as refusal:
            if legal is None:
                steps = (action for action in state.actions() if action.source is Source.CAMERA)
                legal = {signature(before), *(signature(state.play(action).layout()) for action in steps)}
            if signature(after) not in legal:
                return InjectedFoul(after, attempt[0], str(refusal))
    return None


def _meddlings(layout: Layout, rng: Random) -> Iterator[Layout]:
    in_play = [place for place in layout if place.site in IN_PLAY]
    sources = [place for place in layout if place.stacks and place.site is not Site.AWAY]
    stacking = any(len(stack.pieces) > 1 for place in in_play for stack in place.stacks)
    for _ in range(_TRIES if in_play and sources else 0):
        source, target = rng.choice(sources), rng.choice(in_play)
        stack = rng.choice(source.stacks)
        rest = [other for other in source.stacks if other is not stack]
        lifted = Stack(stack.pieces[-1:], (0.0, 0.0), stack.flat, stack.heading)
        if len(stack.pieces) > 1:
            rest.append(replace(stack, pieces=stack.pieces[:-1]))
        if source is target:
            if stack.flat and Matters.HEADING in source.matters:
                turned = replace(stack, heading=(stack.heading + 180) % 360)
                yield _with(layout, source.holding(turned if other is stack else other for other in source.stacks))
        elif Matters.ORDER not in target.matters or not target.stacks:
            like = rng.choice([other for other in target.stacks if other.flat] or [lifted])
            arriving = lifted if stack.flat else replace(lifted, flat=like.flat, heading=like.heading)
            yield _with(layout, source.holding(rest), target.holding([*target.stacks, arriving]))
        elif stacking or target.site is Site.LOOSE:
            *others, under = target.stacks
            if not under.flat and under.pieces[-1].size >= lifted.pieces[0].size:
                capped = replace(under, pieces=under.pieces + lifted.pieces)
                yield _with(layout, source.holding(rest), target.holding([*others, capped]))


def _with(layout: Layout, *changed: Place) -> Layout:
    by_name = {place.name: place for place in changed}
    return replace(layout, places=tuple(by_name.get(place.name, place) for place in layout))
