"""The club's tournaments: storing them, starting their matches and reading their results."""

import math
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from random import SystemRandom
from weakref import WeakKeyDictionary

from referee.club.pairing import swiss_limit
from referee.club.standings import standings
from referee.club.tournament import (
    FEWEST_PLAYERS,
    MOST_PLAYERS,
    Entrant,
    PairingSystem,
    Results,
    TablePairing,
    TableResult,
    Tournament,
)
from referee.errors import Forbidden, NotFound, OutOfDate
from referee.matches import rows
from referee.matches.change_signal import ChangeSignal
from referee.matches.library import Library
from referee.matches.match import Match
from referee.matches.summaries import up_to_date
from referee.people import Person, Seat
from referee.storage.catalogue import Catalogue, ItemKind
from referee.storage.members import name_key
from referee.storage.store import Store, encoded
from rules import registry
from rules.errors import Refused

_VERSION = 1


def stored_tournaments(store: Store, count: int = -1, skip: int = 0) -> dict[int, Tournament]:
    """Newest first."""
    found = store.database.rows("SELECT id, body FROM tournaments ORDER BY id DESC LIMIT ? OFFSET ?", count, skip)
    return {number: store.decoded(body, Tournament, _VERSION, "a tournament") for number, body in found}


def may_direct(person: Person, tournament: Tournament) -> bool:
    return person.host or person.id == tournament.director


class TournamentDesk:
    def __init__(self, library: Library) -> None:
        self.changes = ChangeSignal()
        self.lock = threading.RLock()
        self._library, self._store = library, library.store
        self._endings: WeakKeyDictionary[Match, object] = WeakKeyDictionary()
        library.listeners.append(self._notice)

    def _notice(self, match: Match) -> None:
        """Phones that follow a tournament are not woken by every move."""
        ending = match.now.position.outcome(), match.now.provisional, match.binned
        if self._endings.get(match) != ending:
            self._endings[match] = ending
            self.changes.notify()

    def get(self, number: int) -> Tournament:
        for (body,) in self._store.database.rows("SELECT body FROM tournaments WHERE id = ?", number):
            return self._store.decoded(body, Tournament, _VERSION, "a tournament")
        raise NotFound(f"There is no tournament number {number}.")

    def results(self, tournament: Tournament) -> Results:
        catalogue = up_to_date(self._store)
        return [[table.by_hand or _result(catalogue, table) for table in each.tables] for each in tournament.rounds]

    def begin(self, plan: Tournament, names: Sequence[str]) -> int:
        """Draw lots for the players' numbers, and pair the first round."""
        _check_plan(plan, names)
        setup = registry.find(plan.game).setup(2, plan.options)
        plan = replace(plan, options={name: setup[name] for name in plan.options})
        if plan.system is PairingSystem.SWISS:
            plan = replace(plan, swiss_rounds=plan.swiss_rounds or math.ceil(math.log2(len(names))))
        drawn = SystemRandom().sample(names, len(names))
        unnamed = replace(plan, entrants=(Entrant(0),) * len(names))
        paired = unnamed.paired(dict.fromkeys(unnamed.playing, 0.0), self._store.catalogue.counter())
        with self._store.database.transaction() as db:
            tournament = replace(paired, entrants=tuple(Entrant(self._member(name)) for name in drawn))
            return (
                db.execute("INSERT INTO tournaments (body) VALUES (?)", (encoded(tournament, _VERSION),)).lastrowid or 0
            )

    def pair(self, number: int, person: Person, expected: int | None = None) -> None:
        with self._directed(number, person, "pair a round") as tournament:
            if expected not in (None, len(tournament.rounds) + 1):
                raise OutOfDate(f"Round {expected} is not the next to be paired. Take another look.")
            results = self.results(tournament)
            for at, decided in enumerate(results, 1):
                if None in decided:
                    raise Refused(f"Table {decided.index(None) + 1} of round {at} has no result yet.")
            points = {placing.player: placing.points for placing in standings(tournament, results)}
            self._keep(number, tournament.paired(points, self._store.catalogue.counter()))

    def unpair(self, number: int, person: Person, last: int) -> None:
        """Withdraw the last round, so that it can be paired with a late arrival or a corrected result."""
        with self._directed(number, person, "withdraw a round") as tournament:
            if not 0 < last == len(tournament.rounds):
                raise OutOfDate(f"Round {last} is not the last that was paired. Take another look.")
            for table in tournament.rounds[-1].tables:
                if self.match_at(table) or (table.by_hand and table.by_hand.was_played):
                    raise Refused("A game of this round has begun or has a result, so its pairings stand.")
            self._keep(number, replace(tournament, rounds=tournament.rounds[:-1]))

    def admit(self, number: int, person: Person, name: str) -> None:
        with self._directed(number, person, "add a player") as tournament:
            known = self._store.members.named(name)
            if known in [self._store.members.get(entrant.member) for entrant in tournament.entrants]:
                raise Refused(f"{name} is in this tournament already.")
            with self._store.database.transaction():
                self._keep(number, tournament.joined(self._member(name)))

    def change(self, number: int, person: Person, step: Callable[[Tournament], Tournament]) -> None:
        with self._directed(number, person, "change it") as tournament:
            self._keep(number, step(tournament))

    def enter(self, number: int, person: Person, at: int, table: int, result: TableResult | None) -> None:
        """Anyone may give the first result of a game that has no match. None goes back to the match's."""
        with self.lock:
            tournament = self.get(number)
            pairing = tournament.table(at, table)
            if result != pairing.by_hand and (pairing.by_hand or self.match_at(pairing)):
                _check_directs(person, tournament, "correct a result")
            self._keep(number, tournament.with_table(at, table, by_hand=result))

    def play(self, number: int, at: int, table: int, date: str) -> Match:
        """The match at a table, started if it has not been."""
        with self.lock:
            tournament = self.get(number)
            if known := self.match_at(pairing := tournament.table(at, table)):
                return self._library.match(known)
            if pairing.by_hand:
                raise Refused("That game has a result already.")
            game, seed = registry.find(tournament.game), SystemRandom().getrandbits(32)
            members = (tournament.entrants[player - 1].member for player in (pairing.first, pairing.second))
            seats = [Seat(self._store.members.get(member).name) for member in members]
            opening = game.start(game.setup(2, tournament.options), seed)
            match = self._library.start(opening, seats, date or tournament.date, seed=seed, **tournament.terms)
            self._keep(number, tournament.with_table(at, table, match=match.id))
            return match

    def delete(self, number: int) -> None:
        """Its matches stay in the library."""
        with self.lock:
            self.get(number)
            self._store.database.rows("DELETE FROM tournaments WHERE id = ?", number)
        self.changes.notify()

    def match_at(self, table: TablePairing) -> int | None:
        """None for a game not begun, or since deleted."""
        return table.match if table.match and self._store.catalogue.of(ItemKind.MATCH, table.match) else None

    @contextmanager
    def _directed(self, number: int, person: Person, to: str) -> Iterator[Tournament]:
        with self.lock:
            _check_directs(person, tournament := self.get(number), to)
            yield tournament

    def _member(self, name: str) -> int:
        if not (member := self._store.members.id_for(name, enrol=True)):
            raise Refused("Every player in a tournament needs a name of their own.")
        return member

    def _keep(self, number: int, tournament: Tournament) -> None:
        self._store.database.rows("UPDATE tournaments SET body = ? WHERE id = ?", encoded(tournament, _VERSION), number)
        self.changes.notify()


def _check_directs(person: Person, tournament: Tournament, to: str) -> None:
    if not may_direct(person, tournament):
        raise Forbidden(f"Only the phone that began this tournament, or the host, can {to}.")


def _check_plan(plan: Tournament, names: Sequence[str]) -> None:
    game = registry.find(plan.game)
    takes_turns = game.start(game.setup(2, plan.options)).turn
    if not FEWEST_PLAYERS <= len(names) <= MOST_PLAYERS:
        raise Refused(f"A tournament is for {FEWEST_PLAYERS} to {MOST_PLAYERS} players, not {len(names)}.")
    if len({*map(name_key, names)} - {""}) < len(names):
        raise Refused("Every player in a tournament needs a name of their own.")
    if plan.swiss_rounds > swiss_limit(len(names)):
        raise Refused(f"A Swiss tournament of {len(names)} has at most {swiss_limit(len(names))} rounds.")
    if (clocks := rows.clocks_from(plan.terms, 2)) and (len(clocks.left) != 2 or not takes_turns):
        raise Refused("Give both players a time." if takes_turns else f"{game.name} has no turns, and so no clocks.")


def _result(catalogue: Catalogue, table: TablePairing) -> TableResult | None:
    item = catalogue.of(ItemKind.MATCH, table.match) if table.match else None
    if not (item and item.finished):
        return None
    first, second = (player.won for player in item.players)
    return TableResult.DRAW if first == second else TableResult.FIRST if first else TableResult.SECOND
