"""Dropping predictions that cannot be pyramids: too faint, found twice, or where another already stands."""

import math
from collections.abc import Sequence

import numpy as np

from rules.table import Stack
from vision.crops import Array, Axis
from vision.stack_reader import StackPrediction

_WORTH_ASKING, _REAL = 0.25, 0.6
CLEARLY_REAL = 0.97


def is_likely(prediction: StackPrediction) -> bool:
    return prediction.real > _REAL


def distinct(predictions: Sequence[StackPrediction], beside: Sequence[StackPrediction] = ()) -> list[StackPrediction]:
    """By the picture alone: the likely ones, less repeats, after any that are known to be `beside` them."""
    # Weak ones are believed only in the company of a clear one, since any busy picture has a few.
    if not any(prediction.real > CLEARLY_REAL for prediction in (*beside, *predictions)):
        return list(beside)
    likely = filter(is_likely, predictions)
    kept = list(beside)
    # Of two that are both sure, the longer has the whole tower.
    for prediction in sorted(likely, key=lambda each: -each.real * (each.axis.length + each.axis.width) ** 0.5):
        if not any(same_stack(prediction.axis, other.axis) for other in kept):
            kept.append(prediction)
    return kept


def faint(predictions: Sequence[StackPrediction], kept: Sequence[StackPrediction]) -> list[StackPrediction]:
    """Those that were not kept, and are likely enough to ask about."""
    return [
        each
        for each in predictions
        if kept and each.real > _WORTH_ASKING and not any(same_stack(each.axis, other.axis) for other in kept)
    ]


def believable(stacks: Sequence[Stack]) -> list[int]:
    """By the table: the indexes, in order, of the likely ones that do not stand inside a likelier one."""
    kept: list[int] = []
    for index in sorted(range(len(stacks)), key=lambda index: -stacks[index].chances.real):
        real = stacks[index].chances.real
        if real > CLEARLY_REAL or (real > _REAL and not any(_collide(stacks[index], stacks[k]) for k in kept)):
            kept.append(index)
    return sorted(kept)


def same_stack(one: Axis, other: Axis) -> bool:
    width = (one.width + other.width) / 2
    feet, tips = abs(one.ends[0] - other.ends[0]) / width, abs(one.ends[1] - other.ends[1]) / width
    # Most pairs are far apart, and this is asked of every pair while other threads wait for the interpreter.
    if feet > 1.2 + (one.length + other.length) / width:
        return False
    # Two flat pieces can lie base to base, and then share a foot.
    back_to_back = tips > 1.2 and np.dot(one.tip - one.foot, other.tip - other.foot) < -0.5 * one.length * other.length
    return (
        (feet < 0.4 and not back_to_back) or (tips < 0.25 and feet < 1.2) or _within(one, other) or _within(other, one)
    )


def _within(part: Axis, whole: Axis) -> bool:
    """Whether one axis is only a stretch of the other: some layers of a tower, taken for a stack of their own."""
    return all(whole.distance_to(end) < 0.22 * whole.width for end in (part.foot, part.tip))


def _collide(one: Stack, other: Stack) -> bool:
    return any(math.dist(a, b) < reach + span for a, reach in _footprint(one) for b, span in _footprint(other))


def _footprint(stack: Stack) -> list[tuple[Array, float]]:
    """Discs that lie well inside what a stack covers of the table."""
    size, at = stack.pieces[0].size, np.array(stack.at)
    if not stack.flat:
        return [(at, 0.42 * size.base_mm)]
    pointing = np.array([math.cos(math.radians(stack.heading)), math.sin(math.radians(stack.heading))])
    return [
        (at + pointing * (share - 0.25) * size.height_mm, 0.36 * (1 - share) * size.base_mm) for share in (0.2, 0.6)
    ]
