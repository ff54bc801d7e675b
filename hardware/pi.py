"""A Raspberry Pi's ribbon camera, through picamera2."""

import contextlib
import logging
import os
import time
from types import ModuleType
from typing import Any

import cv2
import numpy as np

from hardware.camera import PATIENCE_S, Camera, CameraError
from vision.photos import Picture

_ADJUSTING_S = 2.0
_LANDING_S = 1.0
_FOCUSING_S = 20.0
"""Over plain cloth a Camera Module 3 scans for about 108 frames, which is 11 seconds."""
_USUAL_FOCUS = {"AfMode": 0, "LensPosition": 1 / 0.65}
"""Manual focus, in dioptres, for the 65 cm of the recommended mount."""
_FIRST_PAUSE_S, _LONGEST_PAUSE_S = 15.0, 300.0
_STILL_S = 2.0
_VIEW_CHANGE = 12
"""The levels by which a pixel of a thumbnail must move to count as more than noise."""
_LIGHT_CHANGE = 1.25
"""The factor by which a colour channel's brightness must move to count as a new light."""
_LIGHT_LASTS_S = 5.0
"""A shadow or a sleeve is gone sooner than this."""
_LEAST_WIDTH = 1500
"""Narrower sensor modes leave too few pixels on a Small."""

_log = logging.getLogger(__name__)


def has_ribbon_camera() -> bool:
    """picamera2 lists USB cameras too, after the others, but they have no sensor modes to choose from."""
    return any("/usb" not in camera["Id"] for camera in _picamera2().Picamera2.global_camera_info())


class _FailedFocus:
    """When to scan again. No pictures come during a scan, so it waits for something new that has come to rest."""

    def __init__(self, frame: Picture, earlier: "_FailedFocus | None") -> None:
        self._failed_on = self._view = _thumbnail(frame)
        self._failed_at = self._moved_at = time.monotonic()
        self._pause_s: float = min(2 * earlier._pause_s, _LONGEST_PAUSE_S) if earlier else _FIRST_PAUSE_S

    def worth_another_scan(self, frame: Picture) -> bool:
        view, now = _thumbnail(frame), time.monotonic()
        if _differ(view, self._view):
            self._view, self._moved_at = view, now
        waited = now - self._moved_at > _STILL_S and now - self._failed_at > self._pause_s
        return waited and _differ(view, self._failed_on)


class PiCamera(Camera):
    """Exposure, white balance and focus are locked, or every sleeve would change the colours of the pieces."""

    name = "the Pi's camera"

    def __init__(self) -> None:
        self._device: Any = None
        self._locked_light = np.ones(3)
        self._light_last_seen = 0.0
        self._failed_focus: _FailedFocus | None = None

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
            elif self._failed_focus and self._failed_focus.worth_another_scan(frame):
                self._focus()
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
        self._device = device = _acquire(library)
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
        seen = self._device.capture_metadata(wait=PATIENCE_S)
        # Setting these turns their automatics off. Sending AeEnable as well can freeze the old values.
        held = ("ExposureTime", "AnalogueGain", "ColourGains")
        self._device.set_controls({control: seen[control] for control in held if control in seen})
        time.sleep(_LANDING_S)
        if "AfMode" in self._device.camera_controls:
            self._focus()
        self._locked_light, self._light_last_seen = _light(self._grab()), time.monotonic()

    def _focus(self) -> None:
        if self._device.autofocus_cycle(wait=_FOCUSING_S):
            self._failed_focus, self.warning = None, ""
            return
        self._device.set_controls(_USUAL_FOCUS)
        time.sleep(_LANDING_S)
        self._failed_focus = _FailedFocus(self._grab(), self._failed_focus)
        self.warning = "The Pi's camera could not focus. Put some pyramids in the middle of its view, in good light."
        _log.warning(self.warning)

    def _grab(self) -> Picture:
        with self._device.captured_request(wait=PATIENCE_S, flush=True) as request:
            return request.make_array("main")

    def _light_has_changed(self, frame: Picture) -> bool:
        if np.abs(np.log(_light(frame) / self._locked_light)).max() < np.log(_LIGHT_CHANGE):
            self._light_last_seen = time.monotonic()
        return time.monotonic() - self._light_last_seen > _LIGHT_LASTS_S


def _acquire(library: ModuleType) -> Any:
    """A Picamera2 that fails to open leaves a pipe open, and `close` skips it. Making it in two steps lets us at it."""
    made: Any = object.__new__(library.Picamera2)
    try:
        made.__init__()
    except (RuntimeError, IndexError):
        pipe = getattr(made, "notifymeread", None)
        # One that got as far as opening closes its own pipe when it is collected.
        if pipe and not pipe.closed and not getattr(made, "is_open", False):
            pipe.close()
            os.close(made.notifyme_w)
        raise
    return made


def _thumbnail(frame: Picture) -> Picture:
    return cv2.resize(frame[::4, ::4], (64, 48), interpolation=cv2.INTER_AREA)


def _differ(one: Picture, other: Picture) -> bool:
    return bool(cv2.absdiff(one, other).max() > _VIEW_CHANGE)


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
