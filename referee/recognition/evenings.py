"""An evening of rounds that are each scored from a photo: who plays which colour, and the tally."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from referee.errors import NotFound, OutOfDate
from referee.recognition.recogniser import Snapshot
from referee.recognition.score_checks import counts
from referee.recognition.scorebook import Scorebook
from referee.recognition.scorecards import Scorecard
from referee.storage.members import name_key
from referee.storage.store import Store, encoded
from rules.errors import Refused

MOST_ROUNDS = 100

_VERSION = 1


@dataclass(frozen=True)
class Evening:
    """Its fields are stored."""

    game: str
    date: str
    players: Mapping[str, int]
    """The member who plays each colour, from the next round on."""


@dataclass
class TallyLine:
    name: str
    """Empty for a colour that nobody is named for."""
    colour: str
    rounds: int = 0
    wins: int = 0
    points: int = 0


class Evenings:
    def __init__(self, store: Store, scorebook: Scorebook) -> None:
        self._store, self._scorebook = store, scorebook

    def get(self, number: int) -> Evening:
        for (body,) in self._store.database.rows("SELECT body FROM evenings WHERE id = ?", number):
            return self._store.decoded(body, Evening, _VERSION, "an evening")
        raise NotFound(f"There is no evening number {number}.")

    def latest(self, count: int, skip: int = 0) -> list[int]:
        rows = self._store.database.rows("SELECT id FROM evenings ORDER BY id DESC LIMIT ? OFFSET ?", count, skip)
        return [number for (number,) in rows]

    def begin(self, game: str, date: str, names: Mapping[str, str], first_round: str = "") -> int:
        """A table that has been scored already may be its first round."""
        with self._scorebook.lock, self._store.database.transaction() as db:
            evening = Evening(
                self._scorebook.card(first_round).game if first_round else game, date, self._members(names)
            )
            number = db.execute("INSERT INTO evenings (body) VALUES (?)", (encoded(evening, _VERSION),)).lastrowid or 0
            if first_round:
                self.take_round(number, first_round)
        return number

    def name_colours(self, number: int, names: Mapping[str, str], earlier_too: bool) -> None:
        """Unless they are corrected too, earlier rounds keep their players, and gain only those that they lacked."""
        with self._scorebook.lock, self._store.database.transaction() as db:
            evening = replace(self.get(number), players=self._members(names))
            db.execute("UPDATE evenings SET body = ? WHERE id = ?", (encoded(evening, _VERSION), number))
            for card in self._scorebook.rounds(number):
                had = {} if earlier_too else {c: member for c, member in card.players.items() if c in card.points}
                there = {self._store.members.get(member).id for member in had.values()}
                players = {colour: member for colour, member in evening.players.items() if member not in there} | had
                self._scorebook.change(card.id, partial(replace, players=players))
        self._scorebook.changes.notify()

    def add_round(self, number: int, snapshot: Snapshot, expected: int | None = None) -> Scorecard:
        """Two phones that photograph one table both expect the same round, and only the first has it."""
        card = Scorecard.of(self.get(number).game, snapshot.reading)
        with self._scorebook.lock:
            if expected is not None and expected <= len(self._scorebook.round_names(number)):
                raise OutOfDate(f"Round {expected} has been scored already, perhaps from another phone.")
            return self._scorebook.add(self._as_round(number, card), snapshot)

    def take_round(self, number: int, name: str) -> None:
        self._scorebook.change(name, lambda card: card if card.evening == number else self._as_round(number, card))

    def _as_round(self, number: int, card: Scorecard) -> Scorecard:
        evening = self.get(number)
        if card.evening:
            raise OutOfDate("That table is a round of another evening already.")
        if not card.scores or card.game != evening.game:
            raise Refused("No towers can be seen in that photo, so it is no round. Take another.")
        if len(self._scorebook.round_names(number)) >= MOST_ROUNDS:
            raise Refused(f"An evening has at most {MOST_ROUNDS} rounds. Begin another.")
        return replace(card, date=evening.date, evening=number, players=evening.players)

    def delete(self, number: int) -> None:
        """Its rounds stay in the library."""
        with self._scorebook.lock, self._store.database.transaction() as db:
            self.get(number)
            for card in self._scorebook.rounds(number):
                self._scorebook.change(card.id, partial(replace, evening=None))
            db.execute("DELETE FROM evenings WHERE id = ?", (number,))
        self._scorebook.changes.notify()

    def names(self, players: Mapping[str, int]) -> dict[str, str]:
        return {colour: self._store.members.get(member).name for colour, member in players.items()}

    def tally(self, evening: Evening, rounds: Sequence[Scorecard]) -> list[TallyLine]:
        """By rounds won, and then by points. A player who changes colour keeps one line."""
        lines = {(name, ""): TallyLine(name, colour) for colour, name in self.names(evening.players).items()}
        for card in filter(counts, rounds):
            names = self.names(card.players)
            for colour, points in card.points.items():
                name = names.get(colour, "")
                line = lines.setdefault((name, "" if name else colour), TallyLine(name, colour))
                line.rounds += 1
                line.wins += colour in card.leaders
                line.points += points
        return sorted(lines.values(), key=lambda line: (-line.wins, -line.points))

    def _members(self, names: Mapping[str, str]) -> dict[str, int]:
        keys = [key for key in map(name_key, names.values()) if key]
        if len({*keys}) < len(keys):
            raise Refused("Each player has one colour.")
        members = {colour: self._store.members.id_for(name, enrol=True) for colour, name in names.items()}
        return {colour: member for colour, member in members.items() if member}
