from pathlib import Path
from typing import Annotated

import typer

from icewatch.options import AsJson, DataFolder, SettingsFile
from icewatch.output import emit, say


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A new file to write.")],
    data: DataFolder = None,
    settings: SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """Copy every game and photo to one file. The server may be running."""
    from icewatch.settings import load_settings
    from referee.storage.backup import back_up

    games = back_up(load_settings(settings, data=data).data, file)
    if as_json:
        emit({"file": str(file), "games": games})
    else:
        say(f"Backed up {games} game{'s' * (games != 1)} to {file}.")
