"""Arguments and options that several commands share."""

from typing import Annotated

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
GameId = Annotated[str, typer.Argument(metavar="GAME", help="A game's id, as `icewatch games` lists them.")]
