"""The settings file, with flags over it."""

import codecs
import os
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import platformdirs

from rules.errors import Refused

FORMAT = 1
ROTATIONS = (0, 90, 180, 270)
_MOST_BYTES = 100_000
_LONGEST_LINE, _MOST_DOTS = 3_000, 100
"""For tomllib, a key costs the square of its dots, and a number of over 4,300 digits is an error of another kind."""
_RANGES = {"port": (0, 65535), "photo_budget_mb": (10, 1_000_000)}
_NAME = re.compile(r"([A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?)?")


class SettingsError(Refused):
    """The message names the file and the line."""


@dataclass(frozen=True)
class Settings:
    camera: str = "auto"
    rotate: int | None = None
    """For `camera`. None leaves it to be worked out."""
    more_cameras: Sequence[str] = ()
    host: str = "0.0.0.0"
    port: int = 8000
    data: Path = field(default_factory=lambda: platformdirs.user_data_path("icewatch", appauthor=False))
    name: str = ""
    """Announced on the network as NAME.local, unless empty."""
    photo_budget_mb: int = 1000


def usual_file() -> Path:
    return platformdirs.user_config_path("icewatch", appauthor=False) / "settings.toml"


def load_settings(file: Path | None = None, **flags: Any) -> Settings:
    """Flags that are not None win over the file: the one named, else $ICEWATCH_SETTINGS, else the usual one."""
    named = file or os.environ.get("ICEWATCH_SETTINGS")
    path = Path(named or usual_file())
    settings = _read(path) if named or path.exists() else Settings()
    return replace(settings, **{name: value for name, value in flags.items() if value is not None})


def _read(path: Path) -> Settings:
    text = _text(path)
    for number, line in enumerate(text.split("\n"), 1):
        if (len(line) > _LONGEST_LINE or line.count(".") > _MOST_DOTS) and not line.lstrip().startswith("#"):
            raise SettingsError(f"{path}, line {number}: this is too long to be a setting.")
    try:
        given = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        problem, _, where = str(error).partition(" (at ")
        number = int(found[1]) if (found := re.match(r"line (\d+)", where)) else len(text.rstrip().split("\n"))
        if "\xa0" in text.split("\n")[number - 1]:
            raise SettingsError(f"{path}, line {number}: this holds a no-break space. Type the line afresh.") from None
        example = 'Write each setting like camera = "auto" or port = 8000, with straight quotes.'
        raise SettingsError(f"{path}, line {number}: {problem.lower()}. {example}") from None
    except RecursionError:
        raise SettingsError(f"{path} is not a settings file.") from None
    if (version := given.pop("format", FORMAT)) != FORMAT:
        raise SettingsError(f"{path} is in format {version}, from a newer Icewatch. This one reads format {FORMAT}.")
    values = {}
    for key, value in given.items():
        try:
            values[key] = _checked(key, value, path.parent)
        except (Refused, RuntimeError) as problem:  # The second is for a home folder that does not exist.
            raise SettingsError(f"{path}, line {_line_of(key, text)}: {problem}") from None
    return Settings(**values)


def _text(path: Path) -> str:
    """Notepad may have saved it with a byte order mark, or as UTF-16."""
    with path.open("rb") as file:
        raw = file.read(_MOST_BYTES + 1)
    if len(raw) > _MOST_BYTES:
        raise SettingsError(f"{path} is too large to be a settings file.")
    try:
        text = raw.decode("utf-16" if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
    except UnicodeDecodeError as error:
        number = raw[: error.start].count(b"\n") + 1
        raise SettingsError(f"{path}, line {number}: this is not UTF-8. Save the file as UTF-8.") from None
    return re.sub(r"\r\n?", "\n", text)


def _checked(key: str, value: object, folder: Path) -> Any:
    known = [setting.name for setting in fields(Settings)]
    if key not in known:
        close = get_close_matches(key.lower(), known, n=1)
        advice = f"Did you mean {close[0]}?" if close else f"The settings are {', '.join(known)}."
        raise Refused(f"there is no setting called {key!r}. {advice}")
    if key in _RANGES:
        least, most = _RANGES[key]
        if type(value) is not int or not least <= value <= most:
            raise Refused(f"{key} must be a whole number from {least} to {most}, without quotes.")
        return value
    if key == "rotate":
        if value != "auto" and (type(value) is not int or value not in ROTATIONS):
            raise Refused('rotate must be "auto", or 0, 90, 180 or 270 without quotes.')
        return None if value == "auto" else value
    if key == "more_cameras":
        if not isinstance(value, list):
            raise Refused('more_cameras must be a list, such as [1, "rtsp://camera.local/live"].')
        return tuple(_checked("camera", each, folder) for each in value)
    if key == "camera" and type(value) is int:
        value = str(value)
    if not isinstance(value, str) or not (value or key == "name"):
        raise Refused(f"{key} must be some text in quotes.")
    if min(value, default=" ") < " ":
        raise Refused(f"{key} holds a character that cannot be seen. Put a path with backslashes in 'single quotes'.")
    if key == "name" and not _NAME.fullmatch(value):
        raise Refused("name may hold only letters, digits and hyphens, with no .local after it.")
    return folder / Path(value).expanduser() if key == "data" else value


def _line_of(key: str, text: str) -> int:
    setting = re.compile(rf"""[ \t\[]*+["']?{re.escape(key)}["']?[ \t]*+[=.\]]""")
    return next((number for number, line in enumerate(text.split("\n"), 1) if setting.match(line)), 1)
