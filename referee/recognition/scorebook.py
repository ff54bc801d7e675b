"""Every scored table, stored with its first photo."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from cachetools import FIFOCache

from referee.errors import NoRoom, NotFound, StoreError
from referee.matches.change_signal import ChangeSignal
from referee.recognition.own_set import OwnSet
from referee.recognition.recogniser import Snapshot
from referee.recognition.score_checks import counts
from referee.recognition.scorecards import Scorecard
from referee.storage.catalogue import ItemKind, ItemPlayer, Summary
from referee.storage.photo_store import Usage
from referee.storage.store import Store, encoded
from rules.pieces import Piece

_KIND = "score"
_VERSION = 1
_MOST_IN_MEMORY = 32


class Scorebook:
    """A card with nothing on it, or that a full disk refuses, is kept in memory for a while."""

    def __init__(self, store: Store, own_set: OwnSet) -> None:
        self.changes = ChangeSignal()
        self.lock = threading.RLock()
        self._store, self._own_set = store, own_set
        self._unsaved: FIFOCache[str, Scorecard] = FIFOCache(_MOST_IN_MEMORY)
        self._snapshots: FIFOCache[str, Snapshot] = FIFOCache(_MOST_IN_MEMORY)
        """The first photos of the latest cards, whose corrections can still teach the club's colours."""

    def add(self, card: Scorecard, snapshot: Snapshot) -> Scorecard:
        with self.lock:
            self._snapshots[card.id] = snapshot
            return self._keep(card)

    def change(self, name: str, step: Callable[[Scorecard], Scorecard]) -> Scorecard:
        with self.lock:
            return self._keep(step(self.card(name)))

    def correct(self, name: str, index: int, pieces: Sequence[Piece]) -> Scorecard:
        card = self.change(name, lambda card: card.corrected(index, pieces))
        if snapshot := self._snapshots.get(name):
            with suppress(StoreError):  # The correction stands.
                self._own_set.learn_colours(snapshot.reading, {index: pieces})
            self._own_set.keep_example(snapshot.jpeg, snapshot.reading, card.corrections)
        return card

    def add_view(self, name: str, snapshot: Snapshot) -> Scorecard:
        """A first photo that showed nothing gives way to it."""
        with self.lock:
            if (card := self.card(name)).towers or self.number_of(name):
                return self._keep(card.seen_again(snapshot.reading.table))
            return self.add(replace(Scorecard.of(card.game, snapshot.reading, card.date), id=name), snapshot)

    def delete(self, name: str) -> None:
        with self.lock:
            self.card(name)
            self._unsaved.pop(name, None), self._snapshots.pop(name, None)
            with self._store.database.transaction(making_room=True) as db:
                for number, photo in db.execute("SELECT id, photo FROM scorecards WHERE name = ?", (name,)).fetchall():
                    db.execute("DELETE FROM scorecards WHERE id = ?", (number,))
                    db.execute("DELETE FROM keepsakes WHERE id = ?", (photo,))
                    self._store.catalogue.remove(ItemKind.SCORE, number)
        self._store.photos.shrink()
        self.changes.notify()

    def card(self, name: str) -> Scorecard:
        if card := self._unsaved.get(name) or next(iter(self._cards("name", name)), None):
            return card
        raise NotFound("There is no such score. It may have been deleted.")

    def numbered(self, number: int) -> Scorecard:
        for card in self._cards("id", number):
            return card
        raise NotFound("There is no such score. It may have been deleted.")

    def rounds(self, evening: int) -> list[Scorecard]:
        return self._cards("evening", evening)

    def round_names(self, evening: int) -> list[str]:
        rows = self._store.database.rows("SELECT name FROM scorecards WHERE evening = ? ORDER BY id", evening)
        return [name for (name,) in rows]

    def number_of(self, name: str) -> int | None:
        """None if it is not stored."""
        rows = self._store.database.rows("SELECT id FROM scorecards WHERE name = ?", name)
        return rows[0][0] if rows else None

    def photo(self, name: str) -> bytes | None:
        """None once a restart has lost one for which there was no room."""
        rows = self._store.database.rows("SELECT photo FROM scorecards WHERE name = ?", name)
        if rows and (kept := self._store.photos.labelled(_KIND, rows[0][0])):
            return kept[1]
        return snapshot.jpeg if (snapshot := self._snapshots.get(name)) else None

    def keeps_photo(self, name: str) -> bool:
        return bool(self._store.database.rows("SELECT 1 FROM scorecards WHERE name = ? AND photo NOT NULL", name))

    def has_photo(self, name: str) -> bool:
        return name in self._snapshots or self.keeps_photo(name)

    @property
    def usage(self) -> Usage:
        return self._store.photos.labelled_usage(_KIND)

    def _cards(self, column: str, value: object) -> list[Scorecard]:
        rows = self._store.database.rows(f"SELECT body FROM scorecards WHERE {column} = ? ORDER BY id", value)
        return [self._store.decoded(body, Scorecard, _VERSION, "a score") for (body,) in rows]

    def _keep(self, card: Scorecard) -> Scorecard:
        number = self.number_of(card.id)
        try:
            if number or card.towers:
                self._write(card, number)
                self._unsaved.pop(card.id, None)
            else:
                self._unsaved[card.id] = card
        except StoreError:
            self._store.photos.recount()
            if number or card.evening:
                raise
            self._unsaved[card.id] = card
        self.changes.notify()
        return card

    def _write(self, card: Scorecard, number: int | None) -> None:
        store, body, counted = self._store, encoded(card, _VERSION), counts(card)
        with store.database.transaction() as db:
            if number is None:
                query = "INSERT INTO scorecards (name, photo, body) VALUES (?, ?, '')"
                number = db.execute(query, (card.id, self._stored_photo(card.id))).lastrowid or 0
                store.catalogue.add(ItemKind.SCORE, number)
                store.catalogue.touch(ItemKind.SCORE, number, decided=True)
            db.execute("UPDATE scorecards SET evening = ?, body = ? WHERE id = ?", (card.evening, body, number))
            members = {colour: store.members.get(member).id for colour, member in card.players.items()}
            players = [
                ItemPlayer(colour, members.get(colour), colour in card.leaders, points)
                for colour, points in card.points.items()
            ]
            summary = Summary(game=card.game, date=card.date, finished=counted, players=players)
            store.catalogue.describe(ItemKind.SCORE, number, summary)

    def _stored_photo(self, name: str) -> int | None:
        if snapshot := self._snapshots.get(name):
            with suppress(NoRoom):  # The score is kept all the same, and its page says so.
                return self._store.photos.add_labelled(_KIND, {"version": _VERSION}, snapshot.jpeg, asked=False)
        return None
