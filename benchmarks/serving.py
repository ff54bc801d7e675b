"""A real `icewatch serve` on loopback, and a phone's requests to it."""

import gzip
import http.client
import json
import os
import ssl
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from vision.photos import to_jpeg

FORM = "multipart/form-data; boundary=cut-here"


class Served(NamedTuple):
    process: subprocess.Popen[bytes]
    port: int
    code: str
    host_code: str
    seconds_to_start: float

    def host(self) -> "Phone":
        return Phone(self.port, self.host_code)

    def cpu_seconds(self) -> float:
        """Of the server, without its hint process."""
        ticks = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    def megabytes(self) -> float:
        """Resident memory of the server and its hint process."""
        pid = self.process.pid
        family = [str(pid), *(" ".join(p.read_text() for p in Path(f"/proc/{pid}/task").glob("*/children")).split())]
        return sum(int(Path(f"/proc/{each}/statm").read_text().split()[1]) for each in family) * 4096 / 1e6


@contextmanager
def served(
    data: Path, camera: Path | str = "none", more: Sequence[str] = (), under: Sequence[str] = ()
) -> Iterator[Served]:
    """It is killed afterwards, with no chance to tidy up. `under` is a command that starts it, such as `prlimit`."""
    arguments = ["serve", "--camera", str(camera), "--host", "127.0.0.1", "--port", "0"]
    arguments += ["--data", str(data), "--json", *more]
    began = time.perf_counter()
    with subprocess.Popen([*under, sys.executable, "-m", "icewatch", *arguments], stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout
            port, code, host_code = map(json.loads(process.stdout.readline()).get, ("port", "code", "host_code"))
            Phone(port, host_code).ask("/table")
            yield Served(process, port, code, host_code, time.perf_counter() - began)
        finally:
            process.kill()


def noise_photo(seed: int, size: tuple[int, int] = (1280, 960)) -> bytes:
    """About a megabyte, as stored: noise does not compress."""
    return to_jpeg(np.random.default_rng(seed).integers(0, 256, (size[1], size[0], 3), np.uint8), quality=95)


class Reply(NamedTuple):
    status: int
    data: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.data)


class Phone:
    """One connection, kept open as a browser's is. It sends the host's code, or its cookie once it has joined."""

    def __init__(self, port: int, host_code: str = "", patience: float = 60, tls: ssl.SSLContext | None = None) -> None:
        self.connection = (
            http.client.HTTPSConnection("127.0.0.1", port, timeout=patience, context=tls)
            if tls
            else http.client.HTTPConnection("127.0.0.1", port, timeout=patience)
        )
        self.cookies: dict[str, str] = {}
        self.headers = {"Accept-Encoding": "gzip"} | ({"Authorization": f"Bearer {host_code}"} if host_code else {})

    def join(self, code: str) -> Self:
        if (answer := self.send("POST", "/join", {"code": code})).status != 200:
            raise PermissionError(answer.json["message"])
        return self

    def ask(self, path: str, body: object = None) -> Any:
        """GET, or with a body POST. Bytes go as a photo. A refusal has a `message`."""
        if isinstance(body, bytes):
            return self.upload(path, photo=body).json
        return self.send("GET" if body is None else "POST", path, body).json

    def upload(self, path: str, **form: object) -> Reply:
        """Bytes go as files."""
        parts = []
        for name, value in form.items():
            file = '; filename="upload"' * isinstance(value, bytes)
            parts.append(f'--cut-here\r\nContent-Disposition: form-data; name="{name}"{file}\r\n\r\n'.encode())
            parts += [value if isinstance(value, bytes) else str(value).encode(), b"\r\n"]
        return self.send("POST", path, b"".join([*parts, b"--cut-here--\r\n"]), FORM)

    def send(self, method: str, path: str, body: object = None, kind: str = "application/json") -> Reply:
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        self.connection.request(method, f"/api{path}", data, self.headers | {"Content-Type": kind})
        return self.answer()

    def answer(self) -> Reply:
        response = self.connection.getresponse()
        data = response.read()
        for cookie in response.headers.get_all("Set-Cookie", []):
            self.cookies[cookie.partition("=")[0]] = cookie.partition(";")[0]
            self.headers["Cookie"] = "; ".join(self.cookies.values())
        return Reply(response.status, gzip.decompress(data) if response.getheader("Content-Encoding") else data)
