"""HDR video, as phones film it, brought back to ordinary colours.

What OpenCV makes of it depends on the FFmpeg inside: some builds pass the pale signal on, and others convert it
halfway. So a chart of known colours, coded as the video is, goes through the same decoder, and shows what to undo.
"""

import functools
import mmap
import re
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageFilter

from vision.photos import Picture

_CHARTS = Path(__file__).parent / "charts"
_LEVELS, _PATCH_PX = 9, 8
_TABLE_SIDE = 21
_TRANSFERS = {16: "pq", 18: "hlg"}
_COLOUR_BOX = re.compile(rb"\0\0\0[\x12\x13]colrncl[cx]\0\x09\0(.)", re.DOTALL)
"""An MP4 or QuickTime file's `colr` box, with the primaries of BT.2020 and then the transfer curve."""


def transfer_of(video: Path) -> str | None:
    """`hlg` or `pq`, or None for a video that is not HDR."""
    with video.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        start = 0
        while start + 16 <= len(data):
            size = int.from_bytes(data[start : start + 4])
            size = int.from_bytes(data[start + 8 : start + 16]) if size == 1 else size
            if data[start + 4 : start + 8] == b"moov":
                found = _COLOUR_BOX.search(data[start : start + size])
                return _TRANSFERS.get(found[1][0]) if found else None
            start += size if size >= 8 else len(data)
    return None


def to_srgb(frame: Picture, transfer: str) -> Picture:
    return np.asarray(Image.fromarray(frame).filter(_correction(transfer)))


@functools.cache
def _correction(transfer: str) -> ImageFilter.Color3DLUT:
    from scipy.interpolate import RBFInterpolator

    chart = cv2.VideoCapture(str(_CHARTS / f"{transfer}.mkv"), cv2.CAP_FFMPEG).read()[1]
    decoded = chart[_PATCH_PX // 2 :: _PATCH_PX, _PATCH_PX // 2 :: _PATCH_PX, ::-1].reshape(-1, 3) / 255
    undo = RBFInterpolator(decoded, _colour_cube(_LEVELS), smoothing=1e-3)
    return ImageFilter.Color3DLUT(_TABLE_SIDE, undo(_colour_cube(_TABLE_SIDE)).astype(np.float32))


def _colour_cube(side: int) -> np.ndarray:
    """Evenly spaced colours, with red changing fastest."""
    return np.indices((side,) * 3)[::-1].reshape(3, -1).T / (side - 1)
