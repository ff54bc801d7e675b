"""Each player's record, and the ranked list of games that makes a Space Cadet a Starship Captain."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from referee.matches.rows import is_provisional, unpack
from referee.people import COMPUTER
from referee.storage.store import Store
from rules import registry
from rules.errors import Refused

_VERSION = 1
_MOST_LISTS = 500
_TITLES = ((10, "Starship Captain"), (3, "First Class Space Cadet"), (0, "Space Cadet"))


@dataclass
class Player:
    """Known by name alone, in any letter case."""

    name: str
    played: Counter[str] = field(default_factory=Counter)
    """Finished games, by id."""
    won: Counter[str] = field(default_factory=Counter)
    ranked: Sequence[str] = ()

    @property
    def games(self) -> list[str]:
        """Those that they know: the ones they ranked, then the rest that they have finished."""
        return [*self.ranked, *(game for game, _ in self.played.most_common() if game not in self.ranked)]

    @property
    def title(self) -> str:
        return next(title for least, title in _TITLES if len(self.games) >= least)


def all_players(store: Store) -> list[Player]:
    found = {key: Player(name, ranked=ranked) for key, (name, ranked) in _lists(store).items()}
    for entry in store.entries(-1):
        winners = None if is_provisional(entry) else _winners(entry.last.state)
        for number, seat in enumerate(entry.seats, 1):
            if seat.name and seat.holder != COMPUTER.id:
                player = found.setdefault(seat.name.casefold(), Player(seat.name))
                player.played.update([entry.game] * (winners is not None))
                player.won.update([entry.game] * (number in (winners or ())))
    return sorted(found.values(), key=lambda player: (-player.won.total(), player.name.casefold()))


def rank_games(store: Store, name: str, games: Sequence[str]) -> None:
    """Favourite first."""
    lists = _lists(store) | {name.casefold(): (name, list(dict.fromkeys(registry.find(game).id for game in games)))}
    if not name or len(lists) > _MOST_LISTS:
        raise Refused(f"Icewatch keeps lists for up to {_MOST_LISTS} players, each with a name.")
    store.set_note("academy", {"version": _VERSION, "lists": lists})


def _lists(store: Store) -> dict[str, tuple[str, list[str]]]:
    return store.versioned_note("academy", _VERSION).get("lists", {})


@lru_cache(2048)
def _winners(packed: str) -> tuple[int, ...] | None:
    try:
        outcome = unpack(packed).outcome()
    except Refused:  # Its game is no longer installed.
        return None
    return outcome.winners if outcome else None
