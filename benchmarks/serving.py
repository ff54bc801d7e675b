"""A real `icewatch serve` on loopback, and a phone's requests to it."""

import gzip
import http.client
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple


class Served(NamedTuple):
    process: subprocess.Popen[bytes]
    port: int
    seconds_to_start: float

    def megabytes(self) -> float:
        """Resident memory of the server and its hint process."""
        pid = self.process.pid
        family = [str(pid), *(" ".join(p.read_text() for p in Path(f"/proc/{pid}/task").glob("*/children")).split())]
        return sum(int(Path(f"/proc/{each}/statm").read_text().split()[1]) for each in family) * 4096 / 1e6


@contextmanager
def served(data: Path, camera: Path | str = "none") -> Iterator[Served]:
    """It is killed afterwards, with no chance to tidy up."""
    arguments = ["serve", "--camera", str(camera), "--host", "127.0.0.1", "--port", "0"]
    arguments += ["--data", str(data), "--json"]
    began = time.perf_counter()
    with subprocess.Popen([sys.executable, "-m", "icewatch", *arguments], stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout
            port = json.loads(process.stdout.readline())["port"]
            Phone(port).ask("/table")
            yield Served(process, port, time.perf_counter() - began)
        finally:
            process.kill()


class Phone:
    """One connection, kept open as a browser's is."""

    def __init__(self, port: int, patience: float = 60) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=patience)

    def ask(self, path: str, body: object = None) -> Any:
        """GET, or with a body POST. Bytes go as a photo. A refusal has a `message`."""
        headers, text = {"Accept-Encoding": "gzip", "Content-Type": "application/json"}, None
        if isinstance(body, bytes):
            headers["Content-Type"] = "multipart/form-data; boundary=cut-here"
            part = b'--cut-here\r\nContent-Disposition: form-data; name="photo"; filename="a.jpg"\r\n\r\n'
            text = part + body + b"\r\n--cut-here--\r\n"
        elif body is not None:
            text = json.dumps(body).encode()
        self._connection.request("GET" if body is None else "POST", f"/api{path}", text, headers)
        response = self._connection.getresponse()
        data = response.read()
        return json.loads(gzip.decompress(data) if response.getheader("Content-Encoding") else data)
