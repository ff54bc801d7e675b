"""Replay the readings of a bug report through today's tracker: `python -m benchmarks.bug_report FILE`."""

from pathlib import Path

import typer

from referee.matches.readings import replayed
from rules.errors import Refused


def main(file: Path) -> None:
    try:
        for number, (reading, events) in enumerate(replayed(file.read_bytes())):
            said = tuple(event.text for event in events)
            print(number, *said, *([] if said == reading.said else ["| It was:", *(reading.said or ["nothing"])]))
    except (Refused, OSError) as problem:
        raise SystemExit(str(problem)) from None


if __name__ == "__main__":
    typer.run(main)
