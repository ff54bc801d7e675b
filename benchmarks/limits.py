"""How a real server bears large input: `python -m benchmarks.limits`. Linux only.

Past each limit: the seconds to the refusal, and the server's peak memory. Below them: what ten times the input costs.
"""

import base64
import io
import json
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image

from benchmarks.serving import FORM, Phone, Reply, Served, noise_photo, served
from referee.club.guests import MOST_GUESTS

Send = Callable[[], Reply]

_MOST_SECONDS, _MOST_MEGABYTES, _MOST_RATIO = 1.0, 1000, 15.0


class Case(NamedTuple):
    name: str
    says: str
    prepare: Callable[[Phone], Send]
    """Match 1 exists."""


def _declared(path: str, size: int, phone: Phone) -> Send:
    """Only the headers are sent."""

    def send() -> Reply:
        phone.connection.request("POST", f"/api{path}", None, phone.headers | headers)
        return phone.answer()

    headers = {"Content-Type": FORM, "Content-Length": str(size)}
    return send


def _posted(path: str, body: Callable[[], bytes], phone: Phone) -> Send:
    return partial(phone.send, "POST", path, body())


def _uploaded(path: str, field: str, file: Callable[[], bytes], phone: Phone) -> Send:
    return partial(phone.upload, path, **{field: file()})


def _saved_game(change: Callable[[Any], dict[str, Any]], phone: Phone) -> Send:
    file = phone.ask("/matches/1/export")
    text = json.dumps(file | change(file["events"][0]), separators=(",", ":"))
    return partial(phone.upload, "/imports", file=text.replace('"DEEP"', "[" * 2000 + "]" * 2000).encode())


def _giant_photo() -> bytes:
    Image.new("1", (11_000, 11_000)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def _long_header(phone: Phone) -> Send:
    phone.headers["X-Long"] = "a" * 100_000
    return partial(phone.send, "GET", "/table")


def _record(text: str) -> Callable[[Phone], Send]:
    return partial(_uploaded, "/imports", "file", lambda: f"game: homeworlds\n{text}".encode())


CASES = [
    Case("a photo of 202 MB", "100 MB", partial(_declared, "/scores", 202_000_000)),
    Case("a photo of 121 megapixels", "110 megapixels", partial(_uploaded, "/scores", "photo", _giant_photo)),
    Case("an import of 5 GB", "no room", partial(_declared, "/imports", 5 * 10**9)),
    Case("a request of 1 MB", "200 KB", partial(_posted, "/matches", lambda: b" " * 10**6)),
    Case("headers of 100 KB", "64000", _long_header),
    Case("JSON 2,000 deep", "32 deep", partial(_posted, "/join", lambda: b"[" * 2000 + b"]" * 2000)),
    Case("JSON 33 deep", "32 deep", partial(_posted, "/matches", lambda: b'{"a":' * 33 + b"0" + b"}" * 33)),
    Case("a number of 5,000 digits", "not JSON", partial(_posted, "/join", lambda: b'{"code":%s}' % (b"9" * 5000))),
    Case("a record of 7 MB", "5 MB", _record("#" * 7_000_000)),
    Case("a record of 6,000 turns", "limit is 5,000", _record("pass\n" * 6000)),
    Case("50,001 events", "50,000 events", partial(_saved_game, lambda first: {"events": [first] * 50_001})),
    Case("5 million empty events", "50,000 events", partial(_saved_game, lambda _: {"events": [{}] * 5_000_000})),
    Case(
        "50,001 photos", "50,000 photos", partial(_saved_game, lambda _: {"photos": dict.fromkeys(range(50_001), "")})
    ),
    Case(
        "an event's text", "5,000 char", partial(_saved_game, lambda first: {"events": [first | {"text": "a" * 5001}]})
    ),
    Case(
        "an event of 9 MB", "200 KB", partial(_saved_game, lambda first: {"events": [first | {"a": [0] * 4_500_000}]})
    ),
    Case("an event 2,000 deep", "nested", partial(_saved_game, lambda first: {"events": [first | {"state": "DEEP"}]})),
]


def _with_events(count: int, phone: Phone) -> Send:
    return _saved_game(lambda first: {"events": [first] * count}, phone)


def _with_photos(count: int, phone: Phone) -> Send:
    photos = {str(n): base64.b64encode(noise_photo(n)).decode() for n in range(count)}
    return _saved_game(lambda first: {"events": [first | {"photo": key} for key in photos], "photos": photos}, phone)


_GROWING = {"events": (_with_events, 5_000), "photos of 1.4 MB": (_with_photos, 40)}


def _timed(send: Send) -> tuple[Reply, float]:
    began = time.perf_counter()
    return send(), time.perf_counter() - began


def _peak_megabytes(server: Served) -> float:
    """Since it was last asked."""
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    Path(f"/proc/{server.process.pid}/clear_refs").write_text("5")
    return int(status.partition("VmHWM:")[2].split()[0]) / 1000


def _refusals(server: Served) -> bool:
    def crowd(_: Phone) -> Send:
        for _number in range(MOST_GUESTS):
            Phone(server.port).join(server.code)
        return partial(Phone(server.port).send, "POST", "/join", {"code": server.code})

    def log(phone: Phone) -> Send:
        return _saved_game(lambda _: {"more": "a" * 101_000_000}, phone)

    met = True
    for case in (*CASES, Case("a log of 101 MB", "100 MB", log), Case("1,001 guests", "1,000 guests", crowd)):
        answer, seconds = _timed(case.prepare(server.host()))
        peak, refused = _peak_megabytes(server), 400 <= answer.status < 500 and case.says in answer.json["message"]
        met &= refused and seconds < _MOST_SECONDS and peak < _MOST_MEGABYTES
        print(f"{case.name}: {answer.status if refused else answer} in {seconds:.2f} s, at most {peak:.0f} MB")
    return met


def _growth(server: Served) -> bool:
    met = True
    for name, (prepare, count) in _GROWING.items():
        costs = []
        for size in (count, 10 * count):
            imported, importing = _timed(prepare(size, Phone(server.port, server.host_code, patience=600)))
            export = partial(server.host().send, "GET", f"/matches/{imported.json['id']}/export")
            # A small export is over too soon for one timing to be steady.
            exports = [(answer.status, seconds) for answer, seconds in map(_timed, [export] * 5)]
            met &= all(status == 200 for status, _ in exports)
            costs.append((importing, statistics.median(seconds for _, seconds in exports)))
        peak = _peak_megabytes(server)
        for what, small, large in zip(("import", "export"), *costs, strict=True):
            met &= large / small <= _MOST_RATIO
            print(f"{what} of {10 * count:,} {name}: {large:.1f} s, {large / small:.1f} times a tenth; {peak:.0f} MB")
    return met


def main() -> None:
    with tempfile.TemporaryDirectory() as data, served(Path(data)) as server:
        server.host().ask("/matches", {"game": "martian-chess"})
        if not all([_refusals(server), _growth(server)]):
            raise SystemExit("A figure was missed.")


if __name__ == "__main__":
    main()
