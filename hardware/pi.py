"""A Raspberry Pi's ribbon camera, through picamera2."""

import contextlib
import time
from types import ModuleType
from typing import Any

import cv2
import numpy as np

from hardware.camera import PATIENCE_S, Camera, CameraError
from vision.photos import Picture

_ADJUSTING_S = 2.0
_LANDING_S = 1.0
_FOCUSING_S = 10.0
_LIGHT_CHANGE = 1.25
"""The factor by which a colour channel's brightness must move to count as a new light."""
_LIGHT_LASTS_S = 5.0
"""A shadow or a sleeve is gone sooner than this."""
_LEAST_WIDTH = 1500
"""Narrower sensor modes leave too few pixels on a Small."""


def has_ribbon_camera() -> bool:
    """picamera2 lists USB cameras too, after the others, but they have no sensor modes to choose from."""
    return any("/usb" not in camera["Id"] for camera in _picamera2().Picamera2.global_camera_info())


class PiCamera(Camera):
    """Exposure, white balance and focus are locked, or every sleeve would change the colours of the pieces."""

    name = "the Pi's camera"

    def __init__(self) -> None:
        self._device: Any = None
        self._locked_light = np.ones(3)
        self._light_last_seen = 0.0

    def read(self) -> Picture:
        library = _picamera2()
        try:
            if self._device is None:
                self._open(library)
            frame = self._grab()
            if self._light_has_changed(frame):
                # Opening afresh is the one way back to the automatics that every release of libcamera agrees on.
                self.close()
                self._open(library)
                frame = self._grab()
        except library.TimeoutError as error:
            self.close()
            raise CameraError("The Pi's camera has stopped. Switch off, and reseat its ribbon cable.") from error
        except (RuntimeError, IndexError) as error:
            self.close()
            raise CameraError(f"The Pi's camera cannot be opened ({error}). Is another program using it?") from error
        return frame

    def close(self) -> None:
        device, self._device = self._device, None
        if device is not None:
            with contextlib.suppress(RuntimeError):
                device.cancel_all_and_flush()
                device.close()

    def _open(self, library: ModuleType) -> None:
        if not has_ribbon_camera():
            raise CameraError("The Pi has found no camera. Switch off, and check the ribbon cable at both ends.")
        self._device = device = library.Picamera2()
        mode = max(device.sensor_modes, key=_merit)
        device.configure(
            device.create_video_configuration(
                main={"size": mode["size"], "format": "BGR888"},  # libcamera's name for bytes in the order R, G, B
                sensor={"output_size": mode["size"], "bit_depth": mode["bit_depth"]},
                buffer_count=3,
                controls={"FrameRate": 10},
            )
        )
        device.start()
        self._lock()

    def _lock(self) -> None:
        time.sleep(_ADJUSTING_S)
        if "AfMode" in self._device.camera_controls:
            self._device.autofocus_cycle(wait=_FOCUSING_S)
        seen = self._device.capture_metadata(wait=PATIENCE_S)
        # Setting these turns their automatics off. Sending AeEnable as well can freeze the old values.
        held = ("ExposureTime", "AnalogueGain", "ColourGains")
        self._device.set_controls({control: seen[control] for control in held if control in seen})
        time.sleep(_LANDING_S)
        self._locked_light, self._light_last_seen = _light(self._grab()), time.monotonic()

    def _grab(self) -> Picture:
        with self._device.captured_request(wait=PATIENCE_S, flush=True) as request:
            return request.make_array("main")

    def _light_has_changed(self, frame: Picture) -> bool:
        if np.abs(np.log(_light(frame) / self._locked_light)).max() < np.log(_LIGHT_CHANGE):
            self._light_last_seen = time.monotonic()
        return time.monotonic() - self._light_last_seen > _LIGHT_LASTS_S


def _light(frame: Picture) -> np.ndarray:
    """The brightness of each channel. The offset keeps the noise of a dark room from looking like change."""
    return np.median(cv2.resize(frame, (64, 48), interpolation=cv2.INTER_NEAREST), axis=(0, 1)) + 10.0


def _merit(mode: dict[str, Any]) -> tuple[int, bool, int]:
    """The widest view, then enough pixels, then no more than enough."""
    *_, width, height = mode["crop_limits"]
    return width * height, mode["size"][0] >= _LEAST_WIDTH, -mode["size"][0]


def _picamera2() -> ModuleType:
    try:
        import picamera2
    except ImportError as error:
        raise CameraError("The Pi's camera needs picamera2: run `sudo apt install python3-picamera2`.") from error
    except ValueError as error:
        raise CameraError("picamera2 needs the system's own NumPy. Run Icewatch's installer again.") from error
    return picamera2
