"""Every result that counts, and what follows from them: head-to-head records, a season's table and ratings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from openskill.models import PlackettLuce

from referee.club.tournament import Tournament
from referee.club.tournaments import stored_tournaments
from referee.matches.summaries import up_to_date
from referee.storage.catalogue import ItemKind, Wanted
from referee.storage.store import Store

# OpenSkill starts everyone at 25, give or take 25 / 3. This shows that as 1500, give or take 333.
_START, _SCALE = 1500, 40


class GameResult(NamedTuple):
    date: str
    order: int
    game: str
    rated: bool
    members: tuple[int | None, ...]
    """None for Icewatch, and for a player with no name."""
    won: tuple[bool, ...]

    @property
    def drawn(self) -> bool:
        """Nobody won, or everybody did. A solo game is only won or lost."""
        return len(self.won) > 1 and len({*self.won}) == 1

    @property
    def players(self) -> dict[int, bool]:
        """Whether each member won. One who took several seats is left out."""
        pairs = zip(self.members, self.won, strict=True)
        return {member: won and not self.drawn for member, won in pairs if member and self.members.count(member) == 1}


@dataclass
class WinsAndLosses:
    won: int = 0
    drawn: int = 0
    lost: int = 0

    @property
    def played(self) -> int:
        return self.won + self.drawn + self.lost

    @property
    def points(self) -> float:
        return self.won + self.drawn / 2

    def add(self, won: bool, drawn: bool) -> None:
        self.won, self.drawn, self.lost = self.won + won, self.drawn + drawn, self.lost + (not won and not drawn)


class Rating(NamedTuple):
    rating: int
    deviation: int
    games: int


def all_results(store: Store, game: str = "") -> list[GameResult]:
    """By date, and on one day in the order in which they came to count."""
    tournaments = list(stored_tournaments(store).values())[::-1]
    overruled = {table.match for each in tournaments for one in each.rounds for table in one.tables if table.by_hand}
    results = [
        GameResult(item.date, item.decided, item.game, item.rated, *zip(*(p[1:3] for p in item.players), strict=True))
        for item in up_to_date(store).finished(Wanted(game=game))
        if item.players and not (item.kind is ItemKind.MATCH and item.number in overruled)
    ]
    results += [result for result in _given_by_hand(store, tournaments) if game in ("", result.game)]
    return sorted(results, key=lambda result: result[:2])


def _given_by_hand(store: Store, tournaments: Iterable[Tournament]) -> Iterator[GameResult]:
    for tournament in tournaments:
        members = [store.members.get(entrant.member).id for entrant in tournament.entrants]
        rated = bool(tournament.terms.get("rated"))
        for each in tournament.rounds:
            for table in each.tables:
                if table.by_hand and table.by_hand.was_played:
                    pair = members[table.first - 1], members[table.second - 1]
                    won = tuple(points == 1 for points in table.by_hand.points)
                    yield GameResult(tournament.date, each.counter, tournament.game, rated, pair, won)


def season(results: Iterable[GameResult], since: str = "", until: str = "") -> dict[int, WinsAndLosses]:
    """By member, best first: 1 for a win and a half for a draw, then the fewest games. Solo games are left out."""
    table: dict[int, WinsAndLosses] = defaultdict(WinsAndLosses)
    for result in results:
        if len(result.members) > 1 and result.date >= since and (not until or "" < result.date <= until):
            for member, won in result.players.items():
                table[member].add(won, result.drawn)
    return dict(sorted(table.items(), key=lambda line: (-line[1].points, line[1].played)))


def head_to_head(results: Iterable[GameResult], member: int) -> dict[int, WinsAndLosses]:
    """Against each opponent, those met most first. A game that both lost to a third, or both won, parts neither."""
    table: dict[int, WinsAndLosses] = defaultdict(WinsAndLosses)
    for result in results:
        if member in (players := result.players):
            for opponent in players.keys() - {member}:
                if result.drawn or players[member] != players[opponent]:
                    table[opponent].add(players[member], result.drawn)
    return dict(sorted(table.items(), key=lambda line: -line[1].played))


def ratings(results: Sequence[GameResult], game: str) -> dict[int, Rating]:
    """By member, from the rated games in which every player is one. They are worked out afresh each time."""
    model = PlackettLuce()
    skills, played = defaultdict(model.rating), defaultdict[int, int](int)  # type: ignore[var-annotated]
    for result in (result for result in results if result.rated and result.game == game):
        if len(players := result.players) == len(result.members) > 1:
            after = model.rate([[skills[member]] for member in players], [int(not won) for won in players.values()])
            for member, (skill,) in zip(players, after, strict=True):
                skills[member], played[member] = skill, played[member] + 1
    return {
        member: Rating(round(_START + _SCALE * (skill.mu - model.mu)), round(_SCALE * skill.sigma), played[member])
        for member, skill in skills.items()
    }
