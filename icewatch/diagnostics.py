"""The checks of `icewatch doctor`. Each says what it found and, if that is not good, what to do."""

import errno
import shutil
import socket
import tempfile
import time
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from hardware.sources import open_camera
from icewatch.mdns import rival
from icewatch.output import describe
from icewatch.settings import Settings
from referee.storage.backup import check_store
from rules import registry
from vision.photos import Picture
from vision.reader import Reader
from web.certificates import SuppliedCertificate
from web.lan import lan_addresses

THERMOMETER = Path("/sys/class/thermal/thermal_zone0/temp")
_WARMING_FRAMES = 10
_SLOW_S = 5.0
_HOT_C = 80
"""Where a Pi starts to slow itself down."""
_LEAST_FREE_MB = 200


class Health(StrEnum):
    GOOD = "good"
    WARNING = "warning"
    FAULT = "fault"
    SKIPPED = "skipped"


class Finding(NamedTuple):
    check: str
    verdict: Health
    found: str
    advice: str = ""


def check_up(settings: Settings) -> Iterator[Finding]:
    finding, frame = camera(settings.camera)
    yield finding
    for check in (light, focus):
        yield (
            Finding(check.__name__, Health.SKIPPED, "There is no picture to judge.") if frame is None else check(frame)
        )
    yield from models(frame)
    yield games()
    yield disk(settings.data)
    yield store(settings.data)
    yield temperature()
    yield network(settings)
    yield https(settings)


def camera(source: str) -> tuple[Finding, Picture | None]:
    if source.lower() == "none":
        return Finding("camera", Health.SKIPPED, "Photos come from phones."), None
    try:
        with open_camera(source) as device:
            # A webcam's first frames are dark.
            frames = [device.read() for _ in range(_WARMING_FRAMES if device.live else 1)]
    except OSError as error:
        found, _, advice = describe(error).partition(". ")
        verdict = Health.WARNING if source.lower() == "auto" else Health.FAULT
        advice = advice or "Check the --camera option or the camera setting."
        if source.lower() == "auto":
            advice += " If this is a Pi with a ribbon camera, `icewatch doctor --camera pi` says more."
        return Finding("camera", verdict, f"{found.rstrip('.')}.", advice), None
    frame = frames[-1]
    assert frame is not None
    found = f"{frame.shape[1]} x {frame.shape[0]} pixels from {device.name}."
    if device.warning:
        trouble, _, advice = device.warning.partition(". ")
        return Finding("camera", Health.WARNING, f"{found} {trouble}.", advice), frame
    if max(frame.shape) < 1280:
        return Finding("camera", Health.WARNING, found, "Use a camera with 1280 pixels across, or more."), frame
    return Finding("camera", Health.GOOD, found), frame


def light(frame: Picture) -> Finding:
    sample = frame[::8, ::8]
    if np.percentile(sample.max(axis=2), 95) < 60:
        return Finding("light", Health.WARNING, "The table is too dark.", "Put a lamp over it, or open the curtains.")
    if (burnt := np.mean(sample.min(axis=2) >= 252)) > 0.1:
        advice = "Move the lamp so that it does not shine into the camera, or lay a matt cloth."
        return Finding("light", Health.WARNING, f"Glare has whitened {burnt:.0%} of the picture.", advice)
    return Finding("light", Health.GOOD, "Neither dark nor glaring.")


def focus(frame: Picture) -> Finding:
    """A little more blur takes much from sharp edges, and little from those already soft."""
    zoom = min(1.0, 1280 / max(frame.shape))
    grey = cv2.resize(frame, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA).mean(axis=2, dtype=np.float32)
    sharp, soft = (np.percentile(np.abs(np.diff(cv2.GaussianBlur(grey, (0, 0), blur))), 99.9) for blur in (0.8, 2.5))
    if soft < 1:
        return Finding("focus", Health.SKIPPED, "Nothing in view has edges.", "Put some pyramids on the table.")
    if soft / sharp > 0.72:
        return Finding("focus", Health.WARNING, "The picture is blurred.", "Clean the lens, and focus on the table.")
    return Finding("focus", Health.GOOD, "Edges are sharp.")


def models(frame: Picture | None) -> Iterator[Finding]:
    try:
        reader = Reader()
    except OSError as error:
        found, _, advice = describe(error).rpartition(". ")
        yield Finding("models", Health.FAULT, f"{found}.", advice)
        yield Finding("speed", Health.SKIPPED, "There is no model to time.")
        return
    start = time.monotonic()
    reading = reader.read(np.full((960, 1280, 3), 128, np.uint8) if frame is None else frame)
    seconds = time.monotonic() - start
    count = sum(len(stack.pieces) for stack in reading.table.stacks)
    yield Finding("models", Health.GOOD, "They run." if frame is None else f"They see {count} pyramids.")
    found = f"Reading {'an empty' if frame is None else 'this'} table takes {seconds:.1f} s."
    if seconds > _SLOW_S:
        yield Finding("speed", Health.WARNING, found, "Close other programs, and check the heat and the power supply.")
    else:
        yield Finding("speed", Health.GOOD, found)


def games() -> Finding:
    if broken := registry.broken():
        found = " ".join(f"{name} would not load ({why})." for name, why in broken.items())
        return Finding("games", Health.FAULT, found, "Upgrade or remove the package that brought it.")
    return Finding("games", Health.GOOD, f"All {len(registry.games())} load.")


def disk(data: Path) -> Finding:
    existing = next(folder for folder in (data.absolute(), *data.absolute().parents) if folder.exists())
    try:
        tempfile.TemporaryFile(dir=existing).close()
    except OSError as error:
        advice = "Choose another folder with --data, or with the data setting."
        return Finding("disk", Health.FAULT, f"Nothing can be written in {existing}: {error.strerror}.", advice)
    free = shutil.disk_usage(existing).free // 10**6
    found = f"{free:,} MB free for {data}."
    if free < _LEAST_FREE_MB:
        return Finding("disk", Health.WARNING, found, "Delete other files, or free photos on the host's Storage page.")
    return Finding("disk", Health.GOOD, found)


def store(data: Path) -> Finding:
    try:
        count = check_store(data)
    except OSError as error:
        return Finding("saved games", Health.FAULT, describe(error), "`icewatch restore FILE` goes back to a backup.")
    return Finding("saved games", Health.GOOD, f"{count}, all whole." if count else "None yet.")


def temperature() -> Finding:
    try:
        celsius = int(THERMOMETER.read_text()) / 1000
    except (OSError, ValueError):
        return Finding("temperature", Health.SKIPPED, "This machine does not say.")
    found = f"The processor is at {celsius:.0f} C."
    if celsius >= _HOT_C:
        return Finding("temperature", Health.WARNING, found, "Give it air, a heat sink or a fan.")
    return Finding("temperature", Health.GOOD, found)


def network(settings: Settings) -> Finding:
    """Nothing is sent but a question about the announced name, if there is one."""
    if other := rival(settings.name):
        advice = "Change `name` in the settings, restart Icewatch and print the card again."
        return Finding("network", Health.WARNING, f"{other} is already called {settings.name}.local.", advice)
    try:
        _listening(settings.host, settings.port).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            advice = "That is as it should be if Icewatch is running. If it is not, choose another port."
            return Finding("network", Health.WARNING, f"Port {settings.port} is in use.", advice)
        found = f"Nothing can be served at {settings.host}, port {settings.port}."
        return Finding("network", Health.FAULT, found, "Set host to 0.0.0.0, and port to 1024 or more.")
    reachable = [address for address in lan_addresses() if settings.host in ("0.0.0.0", "::", address)]
    if not reachable:
        advice = "Join a network or start the hotspot, and leave host at 0.0.0.0."
        return Finding("network", Health.WARNING, "No phone can reach this machine.", advice)
    return Finding("network", Health.GOOD, f"Phones on this network can use http://{reachable[0]}:{settings.port}/")


def https(settings: Settings) -> Finding:
    """`serve` does not start without its second port and its certificate."""
    if (port := settings.secure_port) is None:
        return Finding("https", Health.SKIPPED, "Only this machine is served, which needs none.")
    try:
        if settings.certificate:
            SuppliedCertificate(settings.certificate, settings.certificate_key)
    except OSError as error:
        advice = "Correct `certificate` in the settings, or take it out and Icewatch will make its own."
        return Finding("https", Health.FAULT, describe(error), advice)
    try:
        plain = _listening(settings.host, settings.port)
    except OSError:  # A running Icewatch holds both.
        return Finding("https", Health.SKIPPED, f"Port {port} is tried only while port {settings.port} is free.")
    try:
        with plain:
            _listening(settings.host, port).close()
    except OSError as error:
        found = f"Port {port} is {'in use' if error.errno == errno.EADDRINUSE else 'not allowed'}."
        return Finding("https", Health.FAULT, found, "Set `https_port` to another, of 1024 or more.")
    return Finding("https", Health.GOOD, f"Port {port} is free. A firewall must let it through.")


def _listening(host: str, port: int) -> socket.socket:
    family, *_, address = socket.getaddrinfo(host, port, flags=socket.AI_PASSIVE)[0]
    return socket.create_server(address[:2], family=family)
