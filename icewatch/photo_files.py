"""What `read` and `score` share: naming stacks, and writing annotated photos."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from rules.pieces import Piece
    from vision.photos import Picture

Photos = Annotated[list[str], typer.Argument(metavar="PHOTO...", help="JPEG, PNG, WebP, HEIC, AVIF, TIFF or BMP.")]
Annotate = Annotated[
    Path | None, typer.Option(metavar="DIR", file_okay=False, help="Write marked copies of the photos here.")
]


def listed(pieces: Sequence["Piece"]) -> str:
    return ", ".join(map(str, pieces))


class Annotations:
    """A folder of marked copies. None replaces a photo that was given, or another copy from this run."""

    def __init__(self, folder: Path, photos: Sequence[str]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._taken = {_identity(photo) for photo in photos}

    def write(self, photo: str, picture: "Picture") -> Path:
        from vision.photos import to_jpeg

        path, number = self._folder / f"{Path(photo).stem}.marked.jpg", 1
        while _identity(path) in self._taken:
            number += 1
            path = self._folder / f"{Path(photo).stem}.marked-{number}.jpg"
        self._taken.add(_identity(path))
        path.write_bytes(to_jpeg(picture, longest=3000))
        return path


def _identity(path: str | Path) -> str:
    # Path.resolve raises RuntimeError for a link that leads to itself.
    return os.path.realpath(path).casefold()
