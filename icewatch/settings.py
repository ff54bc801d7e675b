"""The settings file, with flags over it."""

import os
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import platformdirs
from marshmallow import ValidationError

from icewatch.settings_schema import SettingsSchema
from rules.errors import Refused
from rules.text import UNICODE, as_text
from web.lan import is_loopback

FORMAT = 1
_MOST_BYTES = 100_000
_LONGEST_LINE, _MOST_DOTS = 3_000, 100
"""For tomllib, a key costs the square of its dots, and a number of over 4,300 digits is an error of another kind."""
_HOW_TO_WRITE = 'Write each setting like camera = "auto" or port = 8000. Use straight quotes.'


class SettingsError(Refused):
    """The message names the file, and where in it the mistake is."""


@dataclass(frozen=True)
class Settings:
    camera: str = "auto"
    rotate: int | None = None
    """For `camera`. None leaves it to be worked out."""
    more_cameras: Sequence[str] = ()
    host: str = "0.0.0.0"
    port: int = 8000
    https_port: int | None = None
    certificate: Path | None = None
    certificate_key: Path | None = None
    data: Path = field(default_factory=lambda: platformdirs.user_data_path("icewatch", appauthor=False))
    name: str = ""
    """Announced on the network as NAME.local, unless empty."""
    photo_budget_mb: int = 1000

    @property
    def secure_port(self) -> int | None:
        """It follows `port`, so that two servers on one machine need only differ in that. Loopback needs no HTTPS."""
        if self.https_port is not None:
            return self.https_port
        if is_loopback(self.host):
            return None
        return {0: 0, 80: 443}.get(self.port, self.port + 443 if self.port + 443 < 2**16 else self.port - 443)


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
    given = _parsed(text, path)
    if (version := given.pop("format", FORMAT)) != FORMAT:
        raise SettingsError(f"{path} is in format {version}, from a newer Icewatch. This one reads format {FORMAT}.")
    try:
        values = SettingsSchema().load(given)
    except ValidationError as error:
        key = next(key for key in given if key in error.messages)
        raise SettingsError(f"{path}, line {_line_of(key, text)}: {_fault(key, error.messages_dict)}") from None
    if "certificate_key" in values and "certificate" not in values:
        raise SettingsError(f"{path}, line {_line_of('certificate_key', text)}: certificate_key needs a certificate.")
    values |= {key: path.parent / each for key, each in values.items() if isinstance(each, Path)}
    return Settings(**values)


def _text(path: Path) -> str:
    with path.open("rb") as file:
        raw = file.read(_MOST_BYTES + 1)
    if len(raw) > _MOST_BYTES:
        raise SettingsError(f"{path} is too large to be a settings file.")
    try:
        # A few letters cannot tell one old code page from another, and a wrong guess would name another data folder.
        return re.sub(r"\r\n?", "\n", as_text(raw, UNICODE))
    except Refused as problem:
        raise SettingsError(f"{path}: {problem}") from None


def _parsed(text: str, path: Path) -> dict[str, Any]:
    for number, line in enumerate(text.split("\n"), 1):
        if (len(line) > _LONGEST_LINE or line.count(".") > _MOST_DOTS) and not line.lstrip().startswith("#"):
            raise SettingsError(f"{path}, line {number}: this is too long to be a setting.")
    try:
        return tomllib.loads(text + "\n")  # Or a mistake in an unended last line would have no number.
    except tomllib.TOMLDecodeError as error:
        spaces = " The file holds a no-break space, which TOML does not take for a space." * ("\xa0" in text)
        raise SettingsError(f"{path}: {error}.{spaces} {_HOW_TO_WRITE}") from None
    except RecursionError:
        raise SettingsError(f"{path} is not a settings file.") from None


def _fault(key: str, faults: dict[str, Any]) -> str:
    known = list(SettingsSchema().fields)
    if key in known:
        return f"{key} {faults[key][0]}"
    close = get_close_matches(key.lower(), known, n=1)
    advice = f"Did you mean {close[0]}?" if close else f"The settings are {', '.join(known)}."
    return f"there is no setting called {key!r}. {advice}"


def _line_of(key: str, text: str) -> int:
    setting = re.compile(rf"""[ \t\[]*+["']?{re.escape(key)}["']?[ \t]*+[=.\]]""")
    return next((number for number, line in enumerate(text.split("\n"), 1) if setting.match(line)), 1)
