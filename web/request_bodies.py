"""Taking in requests. Left alone, waitress writes any body to the temporary folder before the app can refuse it."""

import io
import json
import logging
import shutil
import socket
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from typing import IO, Any
from weakref import WeakSet, proxy

from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import Error
from werkzeug.datastructures import Headers
from werkzeug.sansio.request import Request

from referee.errors import StoreError
from referee.limits import MOST_JSON_BYTES
from rules.errors import Refused
from web.header_checks import admit, check_size
from web.refusals import OUR_FAULT, STATUSES, status_of
from web.services import Services

IN_MEMORY_BYTES = 32_000_000
"""For all uploads together. It spares a Pi's card the phones' photos, and lets them in when it is full."""
_MOST_FRAMING_BYTES = 64_000
STALLED_S = 30
QUIET_S = 10
MOST_CONNECTIONS = 900
MOST_HEADER_BYTES = 64_000
_NO_DISK = "The disk is too full to take in this file. The host can make room under Storage."

_log = logging.getLogger(__name__)


class Intake:
    """Called by waitress to make each connection's channel. The HTTPS server shares its room for bodies."""

    def __init__(self, services: Services) -> None:
        self.services = services
        self._folder = services.library.store.database.path.parent
        self._bodies: WeakSet[_Body] = WeakSet()
        self.claiming = threading.Lock()

    def __call__(self, *arguments: Any, **named: Any) -> HTTPChannel:
        channel = _Channel(*arguments, **named)
        channel.parser_class = partial(_Parser, intake=self, channel=proxy(channel))
        return channel

    def take_in(self, request: Request, stream: IO[bytes], size: int) -> "_Body":
        """For a server that leaves the body on the connection until it is asked for."""
        if size > MOST_JSON_BYTES:
            admit(self.services, request)
        body = _Body(self, request, _on_disk)
        _on_disk(partial(body.claim, size))
        while len(body) < size:
            if not (data := stream.read(2**18)):
                raise Refused("The request was cut short.")
            body.append(data)
        return body

    def file_for(self, body: "_Body", size: int) -> IO[bytes]:
        """Where a body can grow to that size."""
        others = [other for other in self._bodies if other is not body and not other.file.closed]
        self._bodies.add(body)
        if size + sum(other.claimed for other in others if other.in_memory) <= IN_MEMORY_BYTES and body.in_memory:
            return body.file
        # Twice over, because the app takes the file out of its form.
        coming = size + sum(other.claimed for other in others if not other.in_memory)
        if 2 * coming - len(body) > shutil.disk_usage(self._folder).free:
            raise StoreError(_NO_DISK)
        return tempfile.TemporaryFile(dir=self._folder) if body.in_memory else body.file


def _on_disk(work: Callable[[], object]) -> None:
    try:
        work()
    except OSError:
        raise StoreError(_NO_DISK) from None


class _Body:
    """Stands in for waitress's own buffer."""

    def __init__(self, intake: Intake, request: Request, attempt: Callable[[Callable[[], object]], None]) -> None:
        self.file: IO[bytes] = io.BytesIO()
        self.claimed = self._size = 0
        self._intake, self._request, self._attempt = intake, request, attempt

    @property
    def in_memory(self) -> bool:
        return isinstance(self.file, io.BytesIO)

    def claim(self, size: int) -> None:
        if size > max(self.claimed, MOST_JSON_BYTES):
            check_size(self._intake.services, self._request, size)
            with self._intake.claiming:
                old, self.file, self.claimed = self.file, self._intake.file_for(self, size), size
            if old is not self.file:
                old.seek(0)
                shutil.copyfileobj(old, self.file)

    def append(self, data: bytes) -> None:
        self._attempt(partial(self._append, data))

    def _append(self, data: bytes) -> None:
        self.claim(self._size + len(data))  # A chunked body's size shows only as it comes.
        self._size += self.file.write(data)
        self.file.flush()

    def getfile(self) -> IO[bytes]:
        self.file.seek(0)
        return self.file

    def close(self) -> None:
        with suppress(OSError):  # What could not be written no longer matters.
            self.file.close()

    def __len__(self) -> int:
        return self._size


class _Parser(HTTPRequestParser):
    def __init__(self, adjustments: Any, intake: Intake, channel: Any) -> None:
        super().__init__(adjustments)
        self._intake, self._channel = intake, channel

    def parse_header(self, header: bytes) -> None:
        super().parse_header(header)
        if self.chunked or self.content_length > MOST_JSON_BYTES:
            self._attempt(self._admit)

    def _admit(self) -> None:
        headers = Headers({name.replace("_", "-"): value for name, value in self.headers.items()})
        request = Request(self.command, "http", None, "", self.path, b"", headers, self._channel.addr[0])
        admit(self._intake.services, request)
        self.body_rcv.buf = body = _Body(self._intake, request, self._attempt)
        body.claim(self.content_length)

    def _attempt(self, work: Callable[[], object]) -> None:
        try:
            work()
        except tuple(STATUSES) as refusal:
            self.error = _JsonError(status_of(refusal), str(refusal))
        except OSError:
            self.error = _JsonError(HTTPStatus.SERVICE_UNAVAILABLE, _NO_DISK)
        except Exception:
            _log.exception("A request could not be taken in.")
            self.error = _JsonError(HTTPStatus.INTERNAL_SERVER_ERROR, OUR_FAULT)

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        if self.chunked and len(self.body_rcv.control_line) + len(self.body_rcv.trailer) > _MOST_FRAMING_BYTES:
            self.error = _JsonError(HTTPStatus.BAD_REQUEST, "The request's chunks are malformed.")
        if not self.error:
            return consumed
        if not isinstance(self.error, _JsonError):
            self.error = _JsonError(self.error.code, f"{self.error.reason}: {self.error.body}")
        self.completed, self.expect_continue, self._channel.refused = True, False, True
        return len(data)


class _JsonError(Error):
    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code, self.reason = int(code), HTTPStatus(code).phrase

    def to_response(self, ident: str | None = None) -> tuple[str, list[tuple[str, str]], bytes]:
        body = json.dumps({"message": self.body}).encode()
        return f"{self.code} {self.reason}", [("Content-Type", "application/json")], body


class _Channel(HTTPChannel):
    """After a refusal the phone may still be sending. Closing on it would reset the connection, and lose the answer."""

    refused = False
    _last_sent = _waiting_since = 0.0

    def writable(self) -> bool:
        """A phone that stops reading would otherwise keep its worker, and its place among the downloads, for ever."""
        if not self.total_outbufs_len or self.last_activity != self._last_sent:
            self._last_sent, self._waiting_since = self.last_activity, time.monotonic()
        elif time.monotonic() - self._waiting_since > STALLED_S:
            self.handle_close()
            return False
        return super().writable()

    def received(self, data: bytes) -> bool:
        # The rest of a refused body must not be read as another request.
        return not self.refused and super().received(data)

    def handle_close(self) -> None:
        if self.refused and self.connected:
            with suppress(OSError):
                self.socket.shutdown(socket.SHUT_WR)
                _Discarder(self.socket.dup(), self._map)
        if self.request:  # An upload that was broken off.
            self.request.close()
        super().handle_close()


class _Discarder(wasyncore.dispatcher):
    """Reads a connection until the other end closes it or falls quiet."""

    def __init__(self, connection: socket.socket, sockets: dict[int, wasyncore.dispatcher]) -> None:
        super().__init__(connection, sockets)
        self._heard = time.monotonic()

    def handle_read(self) -> None:
        self._heard = time.monotonic()
        self.recv(2**18)

    def writable(self) -> bool:
        return time.monotonic() - self._heard > QUIET_S

    def handle_write(self) -> None:
        self.close()

    def handle_close(self) -> None:
        self.close()
