"""What the library's index says of each match."""

from contextlib import suppress

from referee.errors import StoreError
from referee.matches.rows import is_provisional, unpack
from referee.people import COMPUTER
from referee.storage.catalogue import Catalogue, ItemKind, ItemPlayer, Summary
from referee.storage.store import Store
from rules import registry
from rules.errors import Refused
from rules.names import plain

_VERSION = 1


def up_to_date(store: Store) -> Catalogue:
    """The index, with every match in it as it now stands."""
    store.catalogue.refresh(ItemKind.MATCH, lambda number: _summary(store, number))
    return store.catalogue


def outdate_if_games_changed(store: Store) -> None:
    """A match's result is its game's to say, and games are installed, changed and removed between starts."""
    now = {"version": _VERSION, "games": {game.id: game.version for game in registry.games().values()}}
    if store.versioned_note("indexed", _VERSION) != now:
        with suppress(StoreError), store.database.transaction():
            store.catalogue.outdate(ItemKind.MATCH)
            store.set_note("indexed", now)


def _summary(store: Store, number: int) -> Summary:
    if not (entry := store.entry(number)):
        return Summary()
    outcome = None
    with suppress(Refused):  # Its game is no longer installed.
        outcome = None if is_provisional(entry) else unpack(entry.last.state).outcome()
    players = [
        ItemPlayer(
            str(place),
            None if seat.holder == COMPUTER.id else store.members.id_for(seat.name),
            bool(outcome and place in outcome.winners),
        )
        for place, seat in enumerate(entry.seats, 1)
    ]
    rated = bool(entry.state and entry.state.get("rated"))
    return Summary(game=entry.game, date=plain(entry.date), finished=bool(outcome), rated=rated, players=players)
