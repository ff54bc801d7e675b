import pytest

from rules.pieces import PIECES, Colour, Piece, Size, base_heights, showing
from rules.table import PieceOdds, Stack, StackOdds


def pieces(codes):
    return tuple(map(Piece.parse, codes.split()))


def test_every_piece_has_a_code_that_parses_back():
    assert [Piece.parse(piece.code.upper()) for piece in PIECES] == list(PIECES)
    with pytest.raises(ValueError, match="'q4' is not a piece"):
        Piece.parse("q4")


def test_a_tree_is_62_mm_tall_and_a_nest_lies_on_the_table():
    assert base_heights([Size.LARGE, Size.MEDIUM, Size.SMALL])[-1] + Size.SMALL.height_mm == pytest.approx(62.45)
    assert base_heights(Size) == [0, 0, 0]


@pytest.mark.parametrize(
    ("stack", "seen"),
    [
        ("r3 g2 b1", "r3 g2 b1"),
        ("r1 g2 b3", "b3"),
        ("r2 r2 r2", "r2 r2 r2"),
        ("r3 g1 b2", "r3 b2"),
        ("r1 g1 b2", "r1 b2"),
    ],
)
def test_larger_pieces_cover_smaller_ones(stack, seen):
    assert showing(pieces(stack)) == pieces(seen)


def test_a_stack_known_for_certain_is_surprised_by_any_difference():
    stack = Stack(pieces("r3 g2"), (0, 0))
    assert stack.surprise(pieces("r3 g2"), flat=False) == 0
    assert stack.surprise(pieces("b3 b2"), any_colour=True) == 0
    assert stack.surprise(pieces("r3 g2"), flat=True) > 6
    assert all(stack.surprise(pieces(other)) > 6 for other in ("r3 b2", "r3 g1", "g2", "r3 g2 g2", ""))


def test_a_lost_layer_is_likelier_inside_a_tower_than_on_top():
    layers = tuple(
        PieceOdds({c: float(c is piece.colour) for c in Colour}, {s: float(s is piece.size) for s in Size})
        for piece in pieces("r3 g2")
    )
    seen = Stack(pieces("r3 g2"), (0, 0), odds=StackOdds(1, 0, {2: 0.6, 3: 0.4}, layers))
    assert seen.surprise(pieces("r3 b3 g2")) < 3 < 6 < seen.surprise(pieces("r3 g2 b2"))
