"""What has been learnt of this table's own pyramids, cards and dice, kept from one evening to the next."""

import io
import json
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from referee.errors import NoRoom, StoreError
from referee.storage.photo_store import Usage
from referee.storage.store import Store
from rules.pieces import Piece
from vision.colour_correction import ColourCorrection
from vision.photos import PHOTO_SIDE
from vision.reading import Reading, SeenPrint
from vision.templates import Name, Templates

_EXAMPLE = "example"
_EXAMPLES_VERSION = 1


class OwnSet:
    def __init__(self, store: Store) -> None:
        self._store = store
        colours, faces = store.note("palette"), store.note("album")
        self.colour_correction = ColourCorrection.restore(colours) if colours else ColourCorrection()
        self.templates = Templates.restore(faces) if faces else Templates()

    def learn_colours(self, reading: Reading, truths: Mapping[int, Sequence[Piece]]) -> None:
        """`truths` gives what stacks of the reading really hold."""
        self._keep(self.colour_correction.taught(reading, truths), self.templates)

    def learn_faces(self, names: Sequence[tuple[SeenPrint, Name]]) -> None:
        templates = self.templates
        for seen, name in names:
            templates = templates.taught(name, seen.likeness, seen.read_as)
        self._keep(self.colour_correction, templates)

    def forget(self) -> None:
        self.delete_examples()
        self._keep(ColourCorrection(), Templates())

    def _keep(self, colour_correction: ColourCorrection, templates: Templates) -> None:
        if colour_correction != self.colour_correction:
            self._store.set_note("palette", colour_correction.stored())
        if templates != self.templates:
            self._store.set_note("album", templates.stored())
        self.colour_correction, self.templates = colour_correction, templates

    def keep_example(self, jpeg: bytes, reading: Reading, truths: Mapping[int, Sequence[Piece]]) -> None:
        """A photo that players corrected, kept once with its latest labels. Only the host can export it."""
        scale = min(1.0, PHOTO_SIDE / max(reading.camera.size))
        stacks = [
            {
                "outline": [[round(x * scale), round(y * scale)] for x, y in seen_stack.outline_px],
                "flat": stack.flat,
                "read": [piece.code for piece in stack.pieces],
                "agreed": [piece.code for piece in truths[index]] if index in truths else None,
            }
            for index, (stack, seen_stack) in enumerate(zip(reading.table.stacks, reading.seen_stacks, strict=True))
        ]
        labels = {"version": _EXAMPLES_VERSION, "labels_by": "model-labelled, then corrected at the table"}
        photos, body = self._store.photos, labels | {"stacks": stacks}
        with suppress(NoRoom, StoreError):  # The correction stands, and the pages say that there is no room.
            if number := photos.find_labelled(_EXAMPLE, jpeg):
                photos.relabel(_EXAMPLE, number, body)
            else:
                photos.add_labelled(_EXAMPLE, body, jpeg, asked=False)

    @property
    def examples(self) -> Usage:
        return self._store.photos.labelled_usage(_EXAMPLE)

    def delete_examples(self) -> None:
        self._store.photos.delete_labelled(_EXAMPLE)

    def export_examples(self) -> Iterator[bytes]:
        """A zip file of each photo, with its labels beside it, a piece at a time."""
        pipe = _Pipe()
        with zipfile.ZipFile(pipe, "w") as archive:
            for number, labels in self._store.photos.all_labelled(_EXAMPLE):
                if kept := self._store.photos.labelled(_EXAMPLE, number):
                    archive.writestr(f"{number:05}.jpg", kept[1])
                    archive.writestr(f"{number:05}.json", json.dumps(labels))
                    yield pipe.take()
        yield pipe.take()


class _Pipe(io.RawIOBase):
    """It cannot seek, so zipfile never goes back to what has been taken."""

    def __init__(self) -> None:
        self._written: list[bytes] = []

    def write(self, data: Any) -> int:
        self._written.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        taken, self._written = self._written, []
        return b"".join(taken)
