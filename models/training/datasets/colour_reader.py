"""The colour reader learns from the stack reader's examples, and by its loss."""

from models.training.colour_network import ColourReaderNet
from models.training.datasets.stack_reader import StackReaderDataset


class ColourReaderDataset(StackReaderDataset):
    batch = 128
    network = staticmethod(ColourReaderNet)
