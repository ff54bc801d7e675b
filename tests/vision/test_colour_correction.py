"""What is learnt of the players' colours, apart from any network."""

import numpy as np

from rules.pieces import Colour, Piece, Size
from rules.table import Table
from vision.colour_correction import ColourCorrection, with_colour_prior
from vision.reading import Reading, SeenPiece, SeenStack

RED, ORANGE = Colour.RED, Colour.ORANGE


def look(red):
    """How the network takes a piece that it thinks is red or else orange."""
    chances = np.full(len(Colour), 0.001)
    chances[[list(Colour).index(RED), list(Colour).index(ORANGE)]] = red, 0.992 - red
    return chances


def taught(correction, colour, *reds):
    piece = Piece(colour, Size.SMALL)
    seen = tuple(SeenStack((), (SeenPiece(piece, (0, 0), (0, 0), 1, 1, tuple(look(red))),)) for red in reds)
    return correction.taught(Reading(Table(), seen, (), None), {index: [piece] for index in range(len(reds))})


def reads(correction, red):
    return list(Colour)[correction.corrected(look(red)[None]).argmax()]


def test_one_correction_settles_a_doubt_and_overturns_nothing_sure():
    assert reads(taught(ColourCorrection(), ORANGE, 0.7), 0.7) is ORANGE
    assert reads(taught(ColourCorrection(), ORANGE, 0.97), 0.97) is RED


def test_several_pieces_that_agree_overturn_a_sure_misreading():
    assert reads(taught(ColourCorrection(), ORANGE, *np.linspace(0.93, 0.98, 9)), 0.96) is ORANGE


def test_a_wrong_correction_counts_once_however_many_turns_the_piece_stays():
    correction = taught(ColourCorrection(), RED, 0.8, 0.85)
    for _ in range(30):
        correction = taught(correction, ORANGE, 0.83)
    assert len(correction.examples) == 3
    assert reads(correction, 0.83) is RED


def test_correcting_the_correction_leaves_no_trace_of_it():
    assert taught(taught(ColourCorrection(), ORANGE, 0.7), RED, 0.7) == taught(ColourCorrection(), RED, 0.7)


def test_a_lone_colour_gives_way_on_a_table_of_few_colours_and_not_on_one_of_all():
    sure = np.eye(len(Colour))
    wavering = 0.6 * sure[0] + 0.4 * sure[1]
    of_few = with_colour_prior(np.r_[[wavering], sure[[1, 2] * 8]])
    of_all = with_colour_prior(np.r_[[wavering], sure, sure, sure[[1, 1]]])
    assert (of_few[0].argmax(), of_all[0].argmax()) == (1, 0)
