from rules.mechanics.trios import as_trees, count_trios, is_nest, monochrome_trios, nest, tree
from rules.pieces import Colour, Piece


def pieces(codes):
    return tuple(map(Piece.parse, codes.split()))


def test_trees_and_nests():
    assert (tree(Colour.RED), nest(Colour.RED)) == (pieces("r3 r2 r1"), pieces("r1 r2 r3"))
    assert is_nest(pieces("b1 g2 r3")) and not is_nest(pieces("r1 r2")) and not is_nest(pieces("r3 r2 r1"))


def test_a_collection_is_counted_and_stacked():
    held = pieces("r1 r2 r3 r1 g2 b3 y3")
    assert (count_trios(held), monochrome_trios(held)) == (2, [Colour.RED])
    assert as_trees(held) == [pieces("r3 r2 r1"), pieces("b3 g2 r1"), pieces("y3")]
    assert (count_trios(()), as_trees(())) == (0, [])
