"""A tournament's standings, and the tie-breaks that order them."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from referee.club.tournament import PairingSystem, Results, Tournament


class TieBreak(NamedTuple):
    name: str
    meaning: str


_BUCHHOLZ = TieBreak("Buchholz", "The points of all your opponents. A bye or a forfeit counts your own points.")
_DIRECT = TieBreak("Direct encounter", "Your points against those who are level with you.")
_BERGER = TieBreak("Sonneborn-Berger", "The points of those you beat, and half the points of those you drew with.")
_WINS = TieBreak("Wins", "The games that you played and won.")
TIE_BREAKS = {PairingSystem.SWISS: (_BUCHHOLZ, _BERGER, _WINS), PairingSystem.ROUND_ROBIN: (_DIRECT, _BERGER, _WINS)}


@dataclass(frozen=True)
class Placing:
    place: int
    """Shared by those whom no tie-break parts."""
    player: int
    points: float
    tie_breaks: tuple[float, ...]
    won: int
    drawn: int
    lost: int


class _Scored(NamedTuple):
    opponent: int | None
    points: float
    played: bool


def standings(tournament: Tournament, results: Results) -> list[Placing]:
    games, swiss = _games(tournament, results), tournament.system is PairingSystem.SWISS
    players = range(1, len(tournament.entrants) + 1)
    points = {player: float(sum(game.points for game in games[player])) for player in players}

    def tie_breaks(player: int) -> tuple[float, ...]:
        own = games[player]
        # Not every Swiss player has the same opponents, so a game that was not played must not favour anyone.
        strengths = [points[g.opponent] if g.opponent and (g.played or not swiss) else points[player] for g in own]
        values = {
            _BUCHHOLZ: sum(strengths),
            _DIRECT: sum(game.points for game in own if game.opponent and points[game.opponent] == points[player]),
            _BERGER: sum(game.points * strength for game, strength in zip(own, strengths, strict=True)),
            _WINS: sum(game.played and game.points == 1 for game in own),
        }
        return tuple(float(values[each]) for each in TIE_BREAKS[tournament.system])

    marks = {player: (points[player], tie_breaks(player)) for player in players}
    placings = []
    for player in sorted(players, key=marks.__getitem__, reverse=True):
        place = 1 + sum(other > marks[player] for other in marks.values())
        played = [game.points for game in games[player] if game.played]
        placings.append(Placing(place, player, *marks[player], played.count(1), played.count(0.5), played.count(0)))
    return placings


def _games(tournament: Tournament, results: Results) -> dict[int, list[_Scored]]:
    games = defaultdict(list)
    for each, decided in zip(tournament.rounds, results, strict=True):
        if each.bye and tournament.system is PairingSystem.SWISS:
            games[each.bye].append(_Scored(None, 1.0, False))
        for table, result in zip(each.tables, decided, strict=True):
            if result:
                games[table.first].append(_Scored(table.second, result.points[0], result.was_played))
                games[table.second].append(_Scored(table.first, result.points[1], result.was_played))
    return games
