"""How long the server takes to build one phone's view of a match, in the middle of every game.

python -m benchmarks.views
"""

import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path
from random import Random

from referee.matches.library import Library
from referee.matches.match import Match
from referee.people import Person, Seat
from referee.storage.store import Store
from referee.tracking.tracker import REFEREE
from rules import registry
from rules.game import Game
from simulator.players import choose
from web.app import create_app
from web.auth import Auth
from web.services import Services
from web.views import match_view

_ACTIONS = 12
_PHONES = 10


def main() -> None:
    with tempfile.TemporaryDirectory() as data, closing(Store(Path(data))) as store:
        services = Services(Library(store), Auth(store))
        with create_app(services).test_request_context():
            times = [each for game in registry.games().values() for each in _times(services.library, game)]
        services.hinter.close()
    first, others = statistics.mean(each[0] for each in times), statistics.mean(t for each in times for t in each[1:])
    print(f"After a move: {1000 * first:.2f} ms of CPU for the first phone, and {1000 * others:.2f} ms for each other.")


def _times(library: Library, game: Game) -> list[list[float]]:
    """For each of a game's first actions, the seconds that each phone's view took."""
    rng, opening = Random(1), game.start()
    match = library.start(opening, [Seat(f"Seat {seat}", REFEREE.id) for seat in opening.setup.seats])
    times: list[list[float]] = []
    while len(times) < _ACTIONS and not match.now.position.outcome():
        match.play(REFEREE, match.now.revision, str(choose(match.now.position, rng)))
        times.append([_time(match, Person(f"guest-{number}", "A guest")) for number in range(_PHONES)])
    return times


def _time(match: Match, person: Person) -> float:
    start = time.thread_time()
    match_view(match, person)
    return time.thread_time() - start


if __name__ == "__main__":
    main()
