"""The app on waitress, and on cheroot for HTTPS, beside the cameras' loops, the computer player and the clocks."""

import logging
import socket
import sys
import threading
from collections.abc import Sequence
from typing import NamedTuple, Self

from waitress import wasyncore
from waitress.server import create_server

from referee.cameras.feeds import Frames
from referee.cameras.loop import CameraLoop
from referee.matches.library import Library
from referee.storage.store import Store
from web.app import create_app
from web.auth import Auth
from web.certificates import OwnCertificate, SuppliedCertificate
from web.lan import Listener
from web.request_bodies import MOST_CONNECTIONS, MOST_HEADER_BYTES, Intake
from web.secure_server import SecureServer
from web.services import WORKERS, Services


class Https(NamedTuple):
    port: int
    certificate: SuppliedCertificate | None = None
    """With none, Icewatch makes its own."""


class Server:
    """It listens once it is made, and answers inside a `with` block. Port 0 takes any that is free."""

    def __init__(
        self,
        store: Store,
        host: str,
        port: int,
        cameras: Sequence[Frames] = (),
        name: str = "",
        https: Https | None = None,
    ) -> None:
        self.library = Library(store)
        self.auth = Auth(store, https is not None)
        listener = _listen(host, port, "--port")
        secure = _listen(host, https.port, "--https-port") if https else None
        self.port = listener.getsockname()[1]
        self.listener = Listener(host, self.port, name, secure.getsockname()[1] if secure else None)
        self._services = Services(self.library, self.auth, cameras, self.listener)
        app, intake = create_app(self._services), Intake(self._services)
        self._cheroot = None
        if https and secure:
            certificate = https.certificate or OwnCertificate(store.database.path.parent / "https", self.listener.hosts)
            self._services.authority = certificate.authority
            self._cheroot = SecureServer(app, secure, certificate, intake)
        self.cameras = self._services.cameras
        self.stopping = self._services.closing
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._sockets: dict[int, wasyncore.dispatcher] = {}
        self._waitress = create_server(
            app,
            self._sockets,
            sockets=[listener],
            threads=WORKERS,
            connection_limit=MOST_CONNECTIONS,
            recv_bytes=2**18,
            max_request_header_size=MOST_HEADER_BYTES,
            # The intake limits bodies, and a download waits for its phone, so neither uses the temporary folder.
            max_request_body_size=sys.maxsize,
            outbuf_overflow=sys.maxsize,
            outbuf_high_watermark=2**20,
            # Lets a waiting request see that its phone has gone.
            channel_request_lookahead=1,
            asyncore_use_poll=True,
        )
        self._waitress.channel_class = intake
        self._loops: list[threading.Thread] = []
        self._threads = [
            threading.Thread(target=self._waitress.run, daemon=True),
            threading.Thread(target=self._services.opponent.run, daemon=True),
            threading.Thread(target=self._services.timekeeper.run, args=(self.stopping,), daemon=True),
        ]

    @property
    def address(self) -> str:
        return self.listener.address()

    @property
    def has_own_certificate(self) -> bool:
        return self._services.authority is not None

    def __enter__(self) -> Self:
        self.cameras.on_added = self._start_camera
        for camera in self.cameras.feeds:
            self._start_camera(camera)
        if self._cheroot:
            self._cheroot.prepare()
            self._threads.append(threading.Thread(target=self._cheroot.serve, daemon=True))
        for thread in self._threads:
            thread.start()
        return self

    def _start_camera(self, camera: int) -> None:
        loop = CameraLoop(self.cameras, camera, self._services.recogniser)
        thread = threading.Thread(target=loop.run, args=(self.stopping,), daemon=True)
        thread.start()
        self._loops.append(thread)

    def __exit__(self, *_: object) -> None:
        self.stopping.set()
        self._services.phones.close()
        self._services.opponent.close()
        self._services.hinter.close()
        if self._cheroot:
            self._cheroot.stop()
        self._waitress.task_dispatcher.shutdown()
        pulled = threading.Event()

        def close_sockets() -> None:
            pulled.wait()  # The loop may be awake already, and would close the trigger before it is written to.
            wasyncore.close_all(self._sockets)

        self._waitress.trigger.pull_trigger(close_sockets)
        pulled.set()
        for thread in (*self._threads, *self._loops):
            thread.join(timeout=10)


def _listen(host: str, port: int, option: str) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=MOST_CONNECTIONS)
    except OSError as error:
        why = (error.strerror or str(error)).partition(" (while")[0].lower()
        raise OSError(f"Icewatch cannot listen on {host} port {port}: {why}. Try another {option} or --host.") from None
