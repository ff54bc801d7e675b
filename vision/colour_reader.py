"""Reading doubtful colours again, with a network that is partly pretrained on photos.

It tells glossy black and clear plastic from what they reflect or show better than the stack reader does. It is
worse at counting layers and at telling hues apart in odd light, so it has no say in those.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from models import StackReaderOutput as Output
from rules.pieces import Colour
from vision.crops import Array, cut
from vision.network import open_network, softmax
from vision.stack_reader import StackPrediction, less_a_layer

_SURE = 0.98
_OWN_SAY = 0.7
_MOST_ASKED = 24
_HUES = np.array([colour not in (Colour.BLACK, Colour.WHITE, Colour.CLEAR) for colour in Colour])


class ColourReader:
    def __init__(self, folder: Path, threads: int) -> None:
        self._network = open_network(folder / "colours.onnx", threads)

    def reread(
        self, picture: Array, stacks: Sequence[StackPrediction], done: Sequence[StackPrediction]
    ) -> list[StackPrediction]:
        """The same stacks, with better odds for the colours of the least sure that have not been `done` before."""
        seen = set(map(id, done))
        sureness = {n: each.colours.max(1).min() for n, each in enumerate(stacks) if id(each) not in seen}
        asked = sorted((n for n in sureness if sureness[n] < _SURE), key=sureness.__getitem__)[:_MOST_ASKED]
        return [self._reread(picture, stack) if n in asked else stack for n, stack in enumerate(stacks)]

    def _reread(self, picture: Array, stack: StackPrediction) -> StackPrediction:
        crops = np.stack([cut(picture, stack.axis.from_crop(mirrored)) for mirrored in (False, True)])
        layers = self._network.run(None, {"crops": crops, "stretch": np.full(2, stack.axis.stretch, np.float32)})[1]
        top_first = layers[..., Output.COLOUR].mean(0, dtype=float)

        def recoloured(counted: StackPrediction) -> StackPrediction:
            own = top_first[: len(counted.colours)][::-1]
            before = np.log(counted.colours + 1e-9)
            colours = softmax(_OWN_SAY * own + (1 - _OWN_SAY) * before)
            colours[:, _HUES] = colours[:, _HUES].sum(1, keepdims=True) * softmax(before[:, _HUES])
            return replace(counted, colours=colours)

        best = recoloured(stack)
        rivals = (
            recoloured(each) if len(each.colours) > len(best.colours) else less_a_layer(best) for each in stack.rivals
        )
        return replace(best, rivals=tuple(rivals))
