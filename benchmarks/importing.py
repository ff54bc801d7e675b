"""Other people's games of Homeworlds, imported into a library: python -m benchmarks.importing [--every N]."""

import argparse
import re
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.homeworlds_records import BREACHES, Entry, load
from referee.core.events import Kind
from referee.matches.library import Library
from referee.matches.records import import_record
from referee.storage.store import Store
from rules.errors import Refused


def is_legal(entry: Entry) -> bool:
    return entry["id"] not in BREACHES and not entry["nonstandard_setup"]


def import_fault(library: Library, entry: Entry) -> str | None:
    """How the imported match differs from what the data says of the game, if it does."""
    try:
        match = import_record(library, entry["text"].encode())
    except Refused as refusal:
        return None if not is_legal(entry) and "breaks a rule" in str(refusal) else str(refusal)
    names, result = [seat.name for seat in match.now.seats], match.now.result
    started = re.search(r"Started: (\d+)\.(\d+)\.(\d+)", entry["text"])
    found = {
        "winner": result and " and ".join(names[seat - 1] for seat in result.winners),
        "plies": sum(event.kind == Kind.TURN for event in library.store.events(match.id)),
        "players": sorted(names),
        "date": match.date,
    }
    wanted = entry | {"date": "{}-{:02}-{:02}".format(*map(int, started.groups())) if started else ""}
    return (
        "; ".join(f"{key} {value}, not {wanted[key]}" for key, value in found.items() if value != wanted[key]) or None
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth game")
    entries, began = load("games")[:: parser.parse_args().every], time.process_time()
    with tempfile.TemporaryDirectory() as folder, closing(Store(Path(folder))) as store:
        library = Library(store)
        faults = [f"  {entry['id']}: {fault}" for entry in entries if (fault := import_fault(library, entry))]
        kept, megabytes = store.newest(), store.database.used_bytes() / 1e6
    legal = sum(map(is_legal, entries))
    print(f"{len(entries) - len(faults)} of {len(entries)} agree: {legal} are legal, and {kept} were kept")
    print(f"{time.process_time() - began:.0f} CPU s, {megabytes:.0f} MB", *faults, sep="\n")
    return int(bool(faults) or kept != legal)


if __name__ == "__main__":
    raise SystemExit(main())
