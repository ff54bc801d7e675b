"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

ROTATIONS = (0, 90, 180, 270)


def _quarter_turns(degrees: int | None) -> int | None:
    if degrees not in (None, *ROTATIONS):
        raise typer.BadParameter("it must be 0, 90, 180 or 270.")
    return degrees


AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
GameId = Annotated[str, typer.Argument(metavar="GAME", help="A game's id, as `icewatch games` lists them.")]
SettingsFile = Annotated[
    Path | None, typer.Option("--settings", metavar="FILE", help="A settings file to use in place of the usual one.")
]
DataFolder = Annotated[Path | None, typer.Option("--data", metavar="DIR", help="Where games are kept.")]
CameraSource = Annotated[
    str | None, typer.Option("--camera", metavar="auto|none|pi|INDEX|URL|PATH", help="Where pictures come from.")
]
Rotation = Annotated[
    int | None,
    typer.Option(
        "--rotate",
        metavar="0|90|180|270",
        callback=_quarter_turns,
        help="Degrees clockwise that set the camera's pictures upright. Without it, the pieces show.",
    ),
]
Host = Annotated[str | None, typer.Option("--host", metavar="H", help="The address to listen on. All, by default.")]
Port = Annotated[
    int | None, typer.Option("--port", metavar="N", min=0, max=65535, help="8000 by default. 0 takes any that is free.")
]
