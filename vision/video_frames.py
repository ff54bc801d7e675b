"""What every source of pictures gives, and what is picked from it to be read."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vision.photos import Picture

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class VideoFrame:
    """One picture from a camera, a stream, a video or a folder."""

    picture: Picture
    number: int
    seconds: float
    """When it was taken, by its source's own clock."""
    lasts: float = 0.0
    """How long a recording shows it for. At a variable frame rate, one frame may be a whole rest."""
    settled: bool = False
    """It is known to show the table at rest, as a photo does."""
    upright: bool = False
    """The owner has said which way up the camera is, and it has been turned to suit."""


@dataclass(frozen=True)
class Still:
    """A frame in which the table is at rest, as far as it can be seen."""

    frame: VideoFrame
    hidden: Mask | None = None
    """What hands cover or may yet change, on a thumbnail of the picture."""
    resting: Mask | None = None
    """Of that, what came in from the edge and has stopped: an arm, or perhaps a cloth or a patch of sun."""
    motionless: bool = False
    """It has not stirred for some seconds."""
