"""The library's first page and its searches, with 200 games and with 2,000: python -m benchmarks.library."""

import statistics
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path
from random import Random

from benchmarks.serving import Phone, served
from referee.matches.library import Library
from referee.matches.rows import state_row
from referee.matches.summaries import up_to_date
from referee.people import Person, Seat
from referee.storage.catalogue import ItemKind
from referee.storage.store import Store
from rules import registry

SIZES = (200, 2_000)
SEARCHES = {
    "The first page": "",
    "A name, typed": "words=zo%C3%AB",
    "A player, picked": "player={player}",
    "A game": "game=volcano",
    "One day": "since=2020-01-01&until=2020-01-01",
    "A word in the oldest note": "words=comeback",
    "A word that is nowhere": "words=nowhere",
}
_NAMES = ("Zoë", "Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus")
_REPEATS = 101


def fill(store: Store, count: int) -> None:
    """Copies of a few finished games, with other players and dates. Each has a note."""
    library, rng = Library(store), Random(0)
    models = [library.start(registry.find(game).start()) for game in ("martian-chess", "volcano", "homeworlds")]
    for match in models:
        match.play(Person("guest"), 0, "1 resign")
    logs = [store.events(match.id) for match in models]
    with store.database.transaction():
        for n in range(count - len(models)):
            match, date = models[n % 3], f"{2020 + n // 336}-{n // 28 % 12 + 1:02}-{n % 28 + 1:02}"
            seats = list(map(Seat, rng.sample(_NAMES, 2)))
            number = store.create(match.game.id, date, seats, logs[n % 3], state_row(match.now))
            item = store.catalogue.id_of(ItemKind.MATCH, number) or 0
            store.catalogue.set_note(item, "A close game on the table by the window." if n else "What a comeback!")
    up_to_date(store)


def _milliseconds(phone: Phone, path: str) -> float:
    began = time.perf_counter()
    assert phone.send("GET", path).status == 200
    return 1000 * (time.perf_counter() - began)


def main() -> int:
    with ExitStack() as stack:
        phones = []
        for size in SIZES:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            with closing(Store(folder)) as store:
                fill(store, size)
            phones.append(stack.enter_context(served(folder)).host())
        worst, players = 0.0, [phone.ask("/members", {"name": _NAMES[0]})["id"] for phone in phones]
        for title, query in SEARCHES.items():
            asks = [(phone, f"/library?{query.format(player=n)}") for phone, n in zip(phones, players, strict=True)]
            # In turn, so that whatever else the machine is doing slows both alike.
            trials = [[_milliseconds(*ask) for ask in asks] for _ in range(_REPEATS)]
            small, large = map(statistics.median, zip(*trials, strict=True))
            print(f"{title}: {small:.1f} ms and {large:.1f} ms, {large / small:.2f} times as long")
            worst = max(worst, large / small)
    return int(worst > 2)


if __name__ == "__main__":
    raise SystemExit(main())
