"""The players' own pyramids under their own light: a correction to the network's colours, learnt from examples.

An example is how a layer looked to the network and what it really was. A kernel logistic regression carries each
correction over to layers that look alike, and leaves the rest as the network has them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import gammaln

from rules.errors import Refused
from rules.pieces import Colour, Piece, showing
from vision.crops import Array
from vision.network import softmax
from vision.reading import Reading

VERSION = 1

_COLOURS = list(Colour)
_KEPT_OF_EACH = 24
"""The oldest examples go first, so the correction follows the light."""
_FLOOR = 2e-3
"""Smaller chances differ from one release's network to the next, and say little of a colour."""
_REACH = 3.0
_ALONE, _IN_COMPANY = 2.5, 12.0
"""The log odds that an example can overturn: few by itself, as it may be a slip of the finger, more as others agree."""
_ROUNDS = 150
_DIGITS = 4
_EVENNESS = np.array([0.1, 0.3, 1, 3, 10, 30])
"""From a table of one or two colours to one that has all alike."""


@dataclass(frozen=True)
class ColourCorrection:
    examples: tuple[tuple[Colour, tuple[float, ...]], ...] = ()
    """Oldest of each colour first: the true colour, and the chance that the network gave to each."""

    def taught(self, reading: Reading, truths: Mapping[int, Sequence[Piece]]) -> "ColourCorrection":
        """`truths` gives what stacks of the reading really hold, bottom first. A miscounted stack teaches nothing."""
        # A piece that nobody has moved is not read again. It counts once, as what it was last said to be.
        named = {chances: colour for colour, chances in self.examples}
        for index, pieces in truths.items():
            seen = reading.seen_stacks[index].pieces if 0 <= index < len(reading.seen_stacks) else ()
            if len(shown := showing(pieces)) == len(seen):
                named |= {
                    tuple(round(chance, _DIGITS) for chance in layer.colour_chances): piece.colour
                    for piece, layer in zip(shown, seen, strict=True)
                    if layer.colour_chances
                }
        by_colour = ([(colour, chances) for chances in named if named[chances] is colour] for colour in Colour)
        return ColourCorrection(tuple(example for alike in by_colour for example in alike[-_KEPT_OF_EACH:]))

    def corrected(self, chances: Array) -> Array:
        """The chance of each colour for layers that look like this."""
        if not self.examples:
            return chances
        return softmax(np.log(chances + _FLOOR) + _likeness(chances, self._chances) @ self._weights)

    def stored(self) -> dict[str, Any]:
        return {"version": VERSION, "examples": [[colour.value, list(chances)] for colour, chances in self.examples]}

    @staticmethod
    def restore(stored: Mapping[str, Any]) -> "ColourCorrection":
        if (version := stored.get("version")) != VERSION:
            raise Refused(f"The learnt colours are in format {version}, from a newer Icewatch. Upgrade to use them.")
        try:
            examples = tuple((Colour(colour), tuple(map(float, chances))) for colour, chances in stored["examples"])
        except (KeyError, TypeError, ValueError) as error:
            raise Refused("The learnt colours are damaged.") from error
        if not all(
            len(chances) == len(Colour) and all(0 <= chance <= 1 for chance in chances) for _, chances in examples
        ):
            raise Refused("The learnt colours are damaged.")
        return ColourCorrection(examples)

    @cached_property
    def _chances(self) -> Array:
        return np.array([chances for _, chances in self.examples])

    @cached_property
    def _weights(self) -> Array:
        likeness, logits = _likeness(self._chances, self._chances), np.log(self._chances + _FLOOR)
        wanted = np.eye(len(Colour))[[_COLOURS.index(colour) for colour, _ in self.examples]]
        strength = np.minimum(_ALONE * (likeness * (wanted @ wanted.T)).sum(1), _IN_COMPANY)
        # The softmax curves by at most a half, so each of these steps is downhill.
        step = np.linalg.inv(likeness / 2 + np.diag(1 / strength))
        weights = np.zeros_like(wanted)
        for _ in range(_ROUNDS):
            weights += step @ (wanted - softmax(logits + likeness @ weights) - weights / strength[:, None])
        return weights


def with_colour_prior(colours: Array) -> Array:
    """Every layer's colour, given the others': many tables hold several pieces of a colour or none.

    How far this one does is judged by its own counts, as a Dirichlet-multinomial.
    """
    counts, kinds = colours.sum(0), len(Colour)
    within = (gammaln(counts + _EVENNESS[:, None]) - gammaln(_EVENNESS[:, None])).sum(1)
    belief = softmax(within + gammaln(kinds * _EVENNESS) - gammaln(len(colours) + kinds * _EVENNESS))
    belief /= len(colours) - 1 + kinds * _EVENNESS
    weighed = colours * ((counts - colours) * belief.sum() + belief @ _EVENNESS)
    return weighed / weighed.sum(1, keepdims=True)


def _likeness(these: Array, those: Array) -> Array:
    gaps = np.log(these + _FLOOR)[:, None] - np.log(those + _FLOOR)
    return np.exp(-(gaps**2).sum(2) / (2 * _REACH**2))
