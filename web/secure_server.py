"""The same app over HTTPS, on cheroot, under the limits that `request_bodies` gives waitress."""

import json
import logging
import selectors
import socket
import ssl
import threading
from collections import Counter
from contextlib import closing, suppress
from http import HTTPStatus
from typing import Any

from cheroot import wsgi
from cheroot.makefile import MakeFile
from cheroot.server import HTTPConnection, HTTPRequest
from cheroot.ssl import Adapter
from flask import Flask
from werkzeug.wrappers import Request

from web import request_bodies
from web.certificates import Certificate
from web.refusals import STATUSES, status_of
from web.request_bodies import MOST_CONNECTIONS, MOST_HEADER_BYTES, QUIET_S, Intake
from web.services import PHONE_HAS_GONE, WORKERS

MOST_FROM_ONE_ADDRESS = 24
"""A request holds a worker while it arrives, so one slow machine must not have them all. A browser opens six."""

_log = logging.getLogger(__name__)


class _Tls(Adapter):
    """cheroot's own shakes hands as it accepts, so one silent connection would hold up all the others."""

    def __init__(self, certificate: Certificate) -> None:
        self._certificate = certificate

    def bind(self, sock: Any) -> Any:
        return sock

    def wrap(self, sock: Any) -> tuple[ssl.SSLSocket, dict[str, str]]:
        context = self._certificate.context()
        return context.wrap_socket(sock, server_side=True, do_handshake_on_connect=False), self.get_environ()

    def get_environ(self) -> dict[str, str]:
        return {"wsgi.url_scheme": "https"}

    def makefile(self, sock: Any, mode: str = "r", bufsize: int = -1) -> Any:
        return MakeFile(sock, mode, bufsize)


class _SecureRequest(HTTPRequest):
    def simple_response(self, status: Any, msg: str = "") -> None:
        """A refusal that the app never saw. It is JSON like the rest, and the last answer on its connection."""
        code = HTTPStatus(int(str(status)[:3]))
        body = json.dumps({"message": msg or code.phrase})
        head = f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\nConnection: close"
        self.sent_headers = self.close_connection = True
        with suppress(OSError):
            self.conn.wfile.write(f"HTTP/1.1 {code.value} {code.phrase}\r\n{head}\r\n\r\n{body}".encode())
            # The phone may still be sending. Closing on it would reset the connection, and lose the answer.
            self.conn.socket.shutdown(socket.SHUT_WR)
            self.conn.socket.settimeout(QUIET_S)
            while not self.server.intake.services.closing.is_set() and self.conn.socket.recv(2**18):
                pass


class _Gateway(wsgi.Gateway_10):
    def respond(self) -> None:
        """The whole body is taken in first, so that a slow upload holds nothing that other requests wait for."""
        size = self.env.get("CONTENT_LENGTH", "0")
        if "HTTP_TRANSFER_ENCODING" in self.env or not (size.isascii() and size.isdigit()):
            return self.req.simple_response(HTTPStatus.LENGTH_REQUIRED.value, "Over HTTPS, send a Content-Length.")
        try:
            body = self.req.server.intake.take_in(Request(self.env, populate_request=False), self.req.rfile, int(size))
        except tuple(STATUSES) as refusal:
            return self.req.simple_response(status_of(refusal), str(refusal))
        with closing(body):
            self.env |= {"wsgi.input": body.getfile(), PHONE_HAS_GONE: self._has_gone}
            return super().respond()

    def _has_gone(self) -> bool:
        """The request is all in, so whatever has come since is the phone hanging up."""
        with selectors.DefaultSelector() as selector:
            selector.register(self.req.conn.socket, selectors.EVENT_READ)
            return bool(selector.select(0))


class _Connection(HTTPConnection):
    RequestHandlerClass = _SecureRequest
    counted = greeted = False

    def communicate(self) -> bool:
        if not self.greeted:
            self.greeted = True
            with suppress(OSError):  # A browser hangs up here each time that it shows its warning.
                self.socket.do_handshake()
                return True
            return False
        return super().communicate()

    def close(self) -> None:
        self.server.forget(self)
        super().close()


class SecureServer(wsgi.Server):
    """`prepare` starts its workers, and `serve` answers until `stop`."""

    ConnectionClass = _Connection
    max_request_header_size = MOST_HEADER_BYTES
    keep_alive_conn_limit = MOST_CONNECTIONS

    def __init__(self, app: Flask, listener: socket.socket, certificate: Certificate, intake: Intake) -> None:
        super().__init__(
            listener.getsockname()[:2],
            app,
            numthreads=WORKERS,
            server_name="Icewatch",
            request_queue_size=MOST_CONNECTIONS,
            timeout=request_bodies.STALLED_S,
            shutdown_timeout=1,
        )
        self.gateway, self.ssl_adapter, self.intake = _Gateway, _Tls(certificate), intake
        self._listener, self._open, self._counting = listener, Counter[str](), threading.Lock()

    def bind(self, family: int, type: int, proto: int = 0) -> socket.socket:
        self._listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket = self._listener
        return self._listener

    def process_conn(self, conn: Any) -> None:
        """A new connection gets no worker until it has said something."""
        if conn.counted:
            super().process_conn(conn)
        elif self._count(conn):
            self.put_conn(conn)
        else:
            conn.close()

    def _count(self, conn: Any) -> bool:
        """Whether there is room for it."""
        with self._counting:
            conn.counted = True
            self._open[conn.remote_addr] += 1
            return self._open[conn.remote_addr] <= MOST_FROM_ONE_ADDRESS and self._open.total() <= MOST_CONNECTIONS

    def forget(self, conn: Any) -> None:
        with self._counting:
            self._open -= Counter({conn.remote_addr: int(conn.counted)})
            conn.counted = False

    def error_log(self, msg: str = "", level: int = logging.INFO, traceback: bool = False) -> None:
        """cheroot warns of every phone that leaves the network in the middle of a request."""
        _log.log(level if level >= logging.ERROR else logging.DEBUG, msg, exc_info=traceback)
