"""Opening a video or a stream, with a bound on the size of its frames."""

import contextlib
import ctypes

import cv2

from hardware.camera import CameraError

MOST_PIXELS = 8192 * 4320
"""The larger form of 8K."""
_MOST_BYTES_A_PIXEL = 17
"""While HDR is converted: four channels of floats, and padding."""

_largest_block = MOST_PIXELS * 13 // 4
"""In bytes: at first one frame of 8K in RGB. It never falls, since another video may still be open."""


def open_video(source: str, name: str, *settings: int) -> cv2.VideoCapture:
    """Raises CameraError if the header gives frames that are too large. `name` is for that message."""
    _allow_blocks_of(0)
    capture = cv2.VideoCapture(source, cv2.CAP_FFMPEG, list(settings))
    width, height = int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
    if width * height > MOST_PIXELS:
        capture.release()
        raise CameraError(f"The frames of {name} are {width} by {height} pixels, and the limit is 8K (8192 by 4320).")
    _allow_blocks_of(width * height * _MOST_BYTES_A_PIXEL)
    return capture


def _allow_blocks_of(size: int) -> None:
    """FFmpeg decodes while it opens, and frames can grow part-way, so a header is not enough.

    OpenCV passes no options to the decoder, such as `max_pixels`. This is FFmpeg's own call for the whole process.
    """
    global _largest_block
    _largest_block = max(_largest_block, size)
    # On Windows FFmpeg is inside a plug-in, out of reach, and only the header is checked.
    with contextlib.suppress(AttributeError, OSError):
        ctypes.CDLL(getattr(cv2, "_native", cv2).__file__).av_max_alloc(ctypes.c_size_t(_largest_block))
