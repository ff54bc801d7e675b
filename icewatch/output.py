"""What commands print. Answers go to standard output; progress and complaints go to standard error."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")

_NEEDED = "\t\u200c\u200d"
"""Not printable, but names in several scripts are spelt with joiners."""


def say(text: str = "") -> None:
    """Print for people. Control characters in a file's text or name never reach the terminal."""
    print("\n".join(_printable(line) for line in text.split("\n")), flush=True)


def emit(value: object) -> None:
    """Print one line of JSON."""
    print(json.dumps(value), flush=True)


def complain(text: str) -> None:
    print(f"icewatch: {_printable(' '.join(text.split()))}", file=sys.stderr, flush=True)


def describe(error: Exception) -> str:
    """An error in the words a person would use, with no error number."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return str(error)


def show_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(*headings, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(_printable(str(cell)) for cell in row))
    Console(markup=False, highlight=False, emoji=False).print(table)


def show_qr(content: str) -> None:
    import segno

    # Half blocks make the code half as tall, where the terminal has them.
    segno.make_qr(content).terminal(compact=(sys.stdout.encoding or "").lower().startswith("utf"), border=2)


def progress(items: Iterable[Item], doing: str, total: int | None = None) -> Iterator[Item]:
    """Yield the items, with a progress bar if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import Progress

    # Rich lifts printed lines above the bar by sending them to its own stream, which would empty a pipe.
    with Progress(
        console=Console(stderr=True, soft_wrap=True), transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bar:
        yield from bar.track(items, total=total, description=doing)


def _printable(text: str) -> str:
    text = "".join(letter if letter.isprintable() or letter in _NEEDED else "?" for letter in text)
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, "replace").decode(encoding)


def why_browsers_warn(address: str) -> str:
    return f"A browser warns of that link at first, since Icewatch made its own certificate. See {address}/#/secure"
