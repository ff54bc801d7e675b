"""The ONNX files that ship with Icewatch, and what their outputs mean. README.md beside them is their card."""

import os
from pathlib import Path

# ONNX Runtime reports to Microsoft unless this is set before it loads. Only modules of this package import it, training
# included, so this line always runs first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

FOLDER = Path(__file__).parent
MULTIPLE = 16
"""The sides of a whole picture must be multiples of this."""


class StackDetectorOutput:
    """finder.onnx takes a picture and gives these channels for each cell. Its peaks are the top pieces of stacks."""

    STRIDE = 4
    TYPICAL_WIDTH = 24.0
    ANCHOR = 0.4
    """How far from the top piece's base to its tip the peak lies."""

    PEAK = 0
    OFFSET = slice(1, 3)  # in cells
    TIP = slice(3, 5)  # from the peak, in base widths
    FOOT = slice(5, 7)
    WIDTH = 7  # the log of the widest base over TYPICAL_WIDTH
    FLAT = 8
    CHANNELS = 9


class StackReaderOutput:
    """stacks.onnx takes crops and gives one row for the whole stack and one for each layer, from the top down."""

    REAL = 0
    FLAT = 1
    TIP = slice(2, 4)  # from where the crop's own axis has it, in units of POSITION_UNIT
    FOOT = slice(4, 6)
    WHOLE_CHANNELS = 6
    POSITION_UNIT = 10.0

    LAST = 0  # that nothing shows beneath this layer
    WIDTH = 1  # the log of its base over the width that the crop was cut for
    COLOUR = slice(2, 12)
    SIZE = slice(12, 15)
    STEP = slice(15, 20)  # its size less that of the layer above, from -2 to 2
    LAYER_CHANNELS = 20
    MOST_SHOWINGS = 4
    """Training shows a stack once for each layer, up to this many times, so its odds lean that much towards towers."""


class PrintDetectorOutput:
    """spotter.onnx takes a picture and gives these channels for each cell. Its peaks are the middles of prints."""

    STRIDE = 8
    TYPICAL_HALF = 12.0

    PEAKS = slice(0, 4)  # a corner index, a card, the top of a die, the turn token
    OFFSET = slice(4, 6)  # in cells
    HALF = 6  # the log of a half side over TYPICAL_HALF
    SIDES = slice(7, 11)  # the half sides rightwards and downwards, in units of that length
    CARD = slice(11, 13)  # from an index to the middle of its card, in units of CARD_UNIT half sides
    CHANNELS = 13
    CARD_UNIT = 5.0


class PrintReaderOutput:
    """prints.onnx takes a crop of one print, set square, and says what it is. dice.onnx gives only FACE."""

    KIND = slice(0, 6)  # as the print detector's, then the back of a card, then nothing
    RANK = slice(6, 19)
    SUIT = slice(19, 24)
    FACE = slice(24, 54)  # those of each kind of die in turn
    FRAME = slice(54, 60)  # how its middle and sides differ from the crop's, in half sides
    CHANNELS = 60
