"""Files coming in and going out, a few at a time so that they never take all the workers or the memory."""

import io
import mimetypes
import mmap
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from flask import Response, request

from vision.photos import Picture, load_photo
from vision.video_frames import VideoFrame
from web.refusals import Busy
from web.services import services


@contextmanager
def one_of(slots: threading.Semaphore, busy: str) -> Iterator[None]:
    if not slots.acquire(blocking=False):
        raise Busy(busy)
    try:
        yield
    finally:
        slots.release()


@contextmanager
def uploaded_photo() -> Iterator[Picture]:
    """One is worked on at a time, since a large photo takes hundreds of megabytes."""
    busy = "Earlier photos are still being read. Send this one again in a moment."
    with one_of(services().uploads, busy), services().decoding:
        yield load_photo(request.files["photo"].read())


def sharp_frame(camera: int | None) -> VideoFrame:
    """A phone that is a camera has to send it, so it counts as an upload."""
    with one_of(services().uploads, "Earlier pictures are still being read. Try again in a moment."):
        return services().cameras.newest_frame(services().cameras.named(camera))


def uploaded_files() -> list[tuple[str, memoryview]]:
    """Each one's name and contents. A large one stays on the disk."""
    return [(file.filename or "", _contents(file.stream)) for file in request.files.getlist("file")]


def _contents(stream: IO[bytes]) -> memoryview:
    if isinstance(stream, io.BytesIO) or not stream.seek(0, io.SEEK_END):
        stream.seek(0)
        return memoryview(stream.read())
    return memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))


def download(pieces: Iterator[bytes], name: str) -> Response:
    def sent(slots: threading.Semaphore) -> Iterator[bytes]:
        with one_of(slots, "Other downloads are under way. Try again in a moment."):
            yield b""
            yield from pieces

    body = sent(services().downloads)
    next(body)  # Takes the slot now, while a refusal can still be sent.
    return attachment(body, name)


def attachment(body: bytes | Iterator[bytes], name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(body, mimetype=mimetypes.guess_type(name)[0], headers=headers)
