"""The ONNX files that ship with Icewatch, and what their outputs mean. README.md beside them is their card."""

from pathlib import Path

FOLDER = Path(__file__).parent


class Finder:
    """finder.onnx takes a picture and gives these channels for each cell. Its peaks are the top pieces of stacks."""

    STRIDE = 4
    MULTIPLE = 16
    """A picture's sides must be multiples of this."""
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


class Stacks:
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
