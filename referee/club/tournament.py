"""A round robin or a Swiss tournament of one game for two. Players are numbered from 1, in the order of the draw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from referee.club import pairing
from referee.errors import NotFound
from rules.errors import Refused
from rules.options import Value

FEWEST_PLAYERS, MOST_PLAYERS = 3, 32


class PairingSystem(StrEnum):
    ROUND_ROBIN = "round-robin"
    SWISS = "swiss"


class TableResult(StrEnum):
    FIRST = "first"
    SECOND = "second"
    DRAW = "draw"
    FIRST_BY_FORFEIT = "first-by-forfeit"
    SECOND_BY_FORFEIT = "second-by-forfeit"
    BOTH_FORFEIT = "both-forfeit"

    @property
    def points(self) -> tuple[float, float]:
        return (
            (0.5, 0.5)
            if self is TableResult.DRAW
            else (self.startswith("first") * 1.0, self.startswith("second") * 1.0)
        )

    @property
    def was_played(self) -> bool:
        return "forfeit" not in self


@dataclass(frozen=True)
class Entrant:
    member: int
    left: bool = False


@dataclass(frozen=True)
class TablePairing:
    first: int
    second: int
    match: int | None = None
    by_hand: TableResult | None = None
    """It stands in place of the match's result."""


@dataclass(frozen=True)
class PairedRound:
    tables: tuple[TablePairing, ...]
    bye: int | None = None
    free: tuple[int, ...] = ()
    """In a round robin whose field has changed, those with no game in it."""
    counter: int = 0
    """The library's when it was paired, which places results given by hand among those of matches."""

    @property
    def pairs(self) -> list[pairing.Pair]:
        return [
            *((table.first, table.second) for table in self.tables),
            *([(self.bye, pairing.BYE)] if self.bye else []),
        ]


Results = Sequence[Sequence[TableResult | None]]
"""By round and table."""


@dataclass(frozen=True, kw_only=True)
class Tournament:
    """Its fields are stored. Its results are not: they are read from its matches, so a correction there counts here."""

    name: str = ""
    date: str = ""
    system: PairingSystem
    game: str
    options: Mapping[str, Value] = field(default_factory=dict)
    terms: Mapping[str, Any] = field(default_factory=dict)
    """Those of each of its matches: the clock, takebacks, and whether it is rated."""
    swiss_rounds: int = 0
    director: str = ""
    """The guest who began it."""
    entrants: tuple[Entrant, ...]
    rounds: tuple[PairedRound, ...] = ()

    @property
    def playing(self) -> list[int]:
        return [number for number, entrant in enumerate(self.entrants, 1) if not entrant.left]

    @property
    def has_another_round(self) -> bool:
        history = [each.pairs for each in self.rounds]
        if self.system is PairingSystem.ROUND_ROBIN:
            return bool(pairing.unplayed(self.playing, history))
        return len(self.rounds) < self.swiss_rounds and pairing.swiss_can_go_on(self.playing, history)

    def paired(self, points: Mapping[int, float], counter: int = 0) -> "Tournament":
        """With its next round. `points` are in the order of the standings."""
        if not self.has_another_round:
            raise Refused("This tournament has no further round.")
        history, playing = [each.pairs for each in self.rounds], self.playing
        if self.system is PairingSystem.SWISS:
            ranked = {player: each for player, each in points.items() if player in playing}
            pairs = pairing.swiss_round(ranked, history, self.swiss_rounds - len(self.rounds))
        else:
            pairs = pairing.round_robin_round(playing, history)
        tables = tuple(TablePairing(*pair) for pair in pairs if pairing.BYE not in pair)
        bye = next((player for player, opponent in pairs if opponent == pairing.BYE), None)
        free = tuple(player for player in playing if all(player not in pair for pair in pairs))
        return replace(self, rounds=(*self.rounds, PairedRound(tables, bye, free, counter)))

    def table(self, number: int, table: int) -> TablePairing:
        """Both count from 1."""
        if not (1 <= number <= len(self.rounds) and 1 <= table <= len(self.rounds[number - 1].tables)):
            raise NotFound(f"This tournament has no table {table} in round {number}.")
        return self.rounds[number - 1].tables[table - 1]

    def with_table(self, number: int, table: int, **changes: Any) -> "Tournament":
        changed, old = replace(self.table(number, table), **changes), self.rounds[number - 1]
        new = replace(old, tables=(*old.tables[: table - 1], changed, *old.tables[table:]))
        return replace(self, rounds=(*self.rounds[: number - 1], new, *self.rounds[number:]))

    def joined(self, member: int) -> "Tournament":
        """From the next round that is paired, with no points for those missed."""
        if len(self.entrants) >= MOST_PLAYERS:
            raise Refused(f"A tournament has at most {MOST_PLAYERS} players.")
        return replace(self, entrants=(*self.entrants, Entrant(member)))

    def with_player_out(self, player: int, left: bool) -> "Tournament":
        """Their results stand. A game of theirs that has not begun is forfeited."""
        if not 1 <= player <= len(self.entrants):
            raise NotFound(f"This tournament has no player {player}.")
        entrant = replace(self.entrants[player - 1], left=left)
        after = replace(self, entrants=(*self.entrants[: player - 1], entrant, *self.entrants[player:]))
        for number, table in enumerate(self.rounds[-1].tables if left and self.rounds else (), 1):
            if player in (table.first, table.second) and not (table.match or table.by_hand):
                result = TableResult.SECOND_BY_FORFEIT if player == table.first else TableResult.FIRST_BY_FORFEIT
                after = after.with_table(len(self.rounds), number, by_hand=result)
        return after
