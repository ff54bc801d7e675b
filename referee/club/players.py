"""Each player's record, and the ranked list of games that makes a Space Cadet a Starship Captain."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from referee.club.results import all_results
from referee.storage.members import name_key
from referee.storage.store import Store
from rules import registry
from rules.errors import Refused

_VERSION = 1
_MOST_LISTS = 500
_TITLES = ((10, "Starship Captain"), (3, "First Class Space Cadet"), (0, "Space Cadet"))


@dataclass
class Player:
    name: str
    id: int
    retired: bool = False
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
    results, lists = all_results(store), _lists(store)
    found = {
        member.id: Player(member.name, member.id, member.retired, ranked=lists.get(name_key(member.name), ("", ()))[1])
        for member in store.members.all()
    }
    for result in results:
        for member, won in result.players.items():
            if player := found.get(member):
                player.played.update([result.game])
                player.won.update([result.game] * won)
    return sorted(found.values(), key=lambda player: (-player.won.total(), player.name.casefold()))


def rank_games(store: Store, name: str, games: Sequence[str]) -> None:
    """Favourite first."""
    with store.database.transaction():
        ranked = list(dict.fromkeys(registry.find(game).id for game in games))
        lists = _lists(store) | {name_key(name): (name, ranked)}
        if len(lists) > _MOST_LISTS or not store.members.id_for(name, enrol=True):
            raise Refused(f"Icewatch keeps lists for up to {_MOST_LISTS} players, each with a name.")
        _keep(store, lists)


def move_list(store: Store, old: str, new: str) -> None:
    """To another name, after any list that it has."""
    lists = _lists(store)
    if moved := lists.pop(name_key(old), None):
        _, had = lists.get(name_key(new), (new, []))
        _keep(store, lists | {name_key(new): (new, list(dict.fromkeys([*had, *moved[1]])))})


def names_with_lists(store: Store) -> list[str]:
    return [name for name, _ in _lists(store).values()]


def _lists(store: Store) -> dict[str, tuple[str, list[str]]]:
    kept = store.versioned_note("academy", _VERSION).get("lists", {})
    return {name_key(name): (name, ranked) for name, ranked in kept.values()}


def _keep(store: Store, lists: dict[str, tuple[str, list[str]]]) -> None:
    store.set_note("academy", {"version": _VERSION, "lists": lists})
