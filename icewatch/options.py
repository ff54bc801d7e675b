"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
GameId = Annotated[str, typer.Argument(metavar="GAME", help="A game's id, as `icewatch games` lists them.")]
SettingsFile = Annotated[
    Path | None, typer.Option("--settings", metavar="FILE", help="A settings file to use in place of the usual one.")
]
DataFolder = Annotated[Path | None, typer.Option("--data", metavar="DIR", help="Where games are kept.")]
CameraSource = Annotated[
    str | None, typer.Option("--camera", metavar="auto|none|pi|INDEX|URL|PATH", help="Where pictures come from.")
]
Host = Annotated[str | None, typer.Option("--host", metavar="H", help="The address to listen on. All, by default.")]
Port = Annotated[
    int | None, typer.Option("--port", metavar="N", min=0, max=65535, help="8000 by default. 0 takes any that is free.")
]
