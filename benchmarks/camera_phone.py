"""What the page of a phone that is a camera does, without a browser."""

import threading
import time
from typing import Any

from benchmarks.serving import Phone, Reply
from vision.photos import Picture, to_jpeg

_PREVIEW_SIDE = 288
_GAP_S = 0.25


class CameraPhone:
    """It sends whatever it was last given to `show`, from a thread of its own, inside a `with` block."""

    def __init__(self, host: Phone, port: int, picture: Picture, match: int | None = None) -> None:
        code = host.ask("/phone-cameras/invitations", {"match": match} if match else {})["code"]
        paired = Phone(port).ask("/camera-phone/pair", {"code": code})
        self.camera, self.token = paired["camera"], paired["token"]
        self.phone = Phone(port, self.token)
        self.orders: Any = {}
        self.sent: list[str] = []
        self.show(picture)

    def show(self, picture: Picture, photo: Picture | None = None) -> None:
        """With no `photo`, it is a phone that cannot take one."""
        self._shots = {"preview": to_jpeg(picture, _PREVIEW_SIDE, 70), "frame": to_jpeg(picture, quality=90)}
        if photo is not None:
            self._shots["photo"] = to_jpeg(photo, quality=90)

    def send(self, kind: str, jpeg: bytes) -> Reply:
        self.sent.append(kind)
        return self.phone.upload("/camera-phone/pictures", kind=kind, photo=jpeg)

    def _run(self) -> None:
        while not self._stop.is_set():
            began, shots, kind = time.monotonic(), self._shots, "preview"
            self.orders = self.send(kind, shots[kind]).json
            while (kind := self.orders.get("wanted", "preview")) != "preview":
                kind = kind if kind in shots else "frame"
                self.orders = self.send(kind, shots[kind]).json
            self._stop.wait(began + _GAP_S - time.monotonic())

    def __enter__(self) -> "CameraPhone":
        self._stop, self._thread = threading.Event(), threading.Thread(target=self._run, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._thread.join()
