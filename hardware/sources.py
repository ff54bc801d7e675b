"""From what a person types after --camera to a camera."""

import contextlib
import os
from pathlib import Path

from hardware.camera import Camera, CameraError
from hardware.pi import PiCamera, has_ribbon_camera
from hardware.recordings import Stills, Video
from hardware.usb import Stream, device_number
from vision.photos import SUFFIXES, Picture

_VIDEO_DEVICES = Path("/sys/class/video4linux")


def open_camera(source: str) -> Camera:
    """`auto`, `pi`, a USB camera's number or link, a stream's URL, or a path.

    A live camera that is absent is no error here. Reading it is, until somebody plugs it in.
    """
    named = {"auto": AnyCamera, "pi": PiCamera}
    if source.lower() in named:
        return named[source.lower()]()
    if (number := device_number(source)) is not None:
        return Stream(number)
    if "://" in source:
        return Stream(source)
    # The links under /dev/v4l exist only while their cameras are plugged in.
    if source.startswith("/dev/v4l/") or device_number(os.path.realpath(source)) is not None:
        return Stream(Path(source))
    return open_recording(Path(source))


def open_recording(path: Path) -> Camera:
    """A video, a folder of stills or one photo."""
    if not path.exists():
        raise CameraError(f"There is no video or folder of photos at {path}.")
    return Stills(path) if path.is_dir() or path.suffix.lower() in SUFFIXES else Video(path)


class AnyCamera(Camera):
    """The Pi's camera if there is one, or else a USB camera, looked for again whenever it fails."""

    name = "any camera"

    def __init__(self) -> None:
        self._found: Camera | None = None

    def read(self) -> Picture | None:
        if self._found is None:
            self._found = _find()
            self.name = self._found.name
        try:
            picture = self._found.read()
        except CameraError:
            # A USB camera often comes back under another number.
            self.close()
            raise
        self.warning = self._found.warning
        return picture

    def close(self) -> None:
        found, self._found = self._found, None
        if found is not None:
            found.close()


def _find() -> Camera:
    with contextlib.suppress(CameraError):
        if has_ribbon_camera():
            return PiCamera()
    if not _VIDEO_DEVICES.parent.is_dir():
        return Stream(0)  # Only Linux lists its cameras.
    # A Pi has a dozen video devices that are codecs, not cameras.
    numbers = [
        int(device.name.removeprefix("video"))
        for device in _VIDEO_DEVICES.glob("video*")
        if any(part.startswith("usb") for part in device.resolve().parts)
    ]
    if not numbers:
        raise CameraError("No camera was found. Plug one in, or send photos from a phone.")
    return Stream(min(numbers))
