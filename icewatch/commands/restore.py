from pathlib import Path
from typing import Annotated

import typer

from icewatch.options import AsJson, DataFolder, SettingsFile
from icewatch.output import emit, say


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file that `icewatch backup` wrote.")],
    data: DataFolder = None,
    settings: SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """Go back to a backup, keeping aside the games it replaces."""
    from icewatch.settings import load_settings
    from referee.storage.backup import restore

    games, kept = restore(file, load_settings(settings, data=data).data)
    if as_json:
        emit({"games": games, "replaced": kept and str(kept)})
    else:
        say(f"Restored {games} game{'s' * (games != 1)}." + (f" What was there before is in {kept}." if kept else ""))
