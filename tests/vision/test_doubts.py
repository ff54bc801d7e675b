import numpy as np

from rules.pieces import Colour, Piece, Size
from rules.table import PieceOdds, Stack, StackOdds
from vision.doubts import doubts_about
from vision.pinhole import PinholeCamera
from vision.plane import Plane
from vision.reading import SeenPiece, SeenStack

RED = Piece(Colour.RED, Size.LARGE)


def doubted(chances):
    """Which of some lone pieces, each so surely red, are queried."""
    sizes, stacks = {size: float(size is RED.size) for size in Size}, []
    for chance in chances:
        colours = dict.fromkeys(Colour, 0.0) | {Colour.RED: chance, Colour.ORANGE: 1 - chance}
        stacks.append(Stack((RED,), (0, 0), odds=StackOdds(1.0, 0.0, {1: 1.0, 2: 0.0}, (PieceOdds(colours, sizes),))))
    seen = SeenStack(((0, 0), (9, 9)), (SeenPiece(RED, (5, 5), (5, 0), 30, 1.0),))
    plane = Plane(PinholeCamera((64, 48), 60, 500, (0, -0.7)), np.zeros(0), [], np.zeros(0), True)
    doubts = doubts_about(np.full((48, 64, 3), 200, np.uint8), stacks, [seen] * len(stacks), [], plane, [])
    return [doubt.stack for doubt in doubts]


def test_each_weak_stack_is_queried():
    assert doubted([0.6, 0.99, 0.7]) == [0, 2]


def test_slight_doubts_add_up_to_a_query_of_the_weakest():
    assert doubted([0.95, 0.93]) == []
    assert doubted([0.95, 0.93, *[0.95] * 8]) == [1]
