"""A tournament as a page is sent it, and its standings as CSV."""

import io
from collections.abc import Iterator
from dataclasses import asdict

from defusedcsv import csv

from referee.club.results import all_results, ratings
from referee.club.standings import TIE_BREAKS, standings
from referee.club.tournament import PairingSystem, Results, TablePairing, TableResult, Tournament
from referee.club.tournaments import may_direct
from referee.matches.rows import clocks_from, is_provisional
from web.drawing import Json
from web.score_views import game_title
from web.services import person, services

_SYSTEMS = {PairingSystem.SWISS: "Swiss", PairingSystem.ROUND_ROBIN: "Round robin"}


def tournament_brief(number: int, tournament: Tournament, results: Results) -> Json:
    game, rounds = game_title(tournament.game), len(tournament.rounds)
    waiting = sum(decided.count(None) for decided in results)
    over = not (waiting or tournament.has_another_round)
    swiss = tournament.system is PairingSystem.SWISS
    status = f"Round {rounds} of {tournament.swiss_rounds}" if swiss else f"Round {rounds} is being played"
    if over:
        names = _names(tournament)
        winners = [names[each.player] for each in standings(tournament, results) if each.place == 1]
        status = f"{' and '.join(winners)} {'wins' if len(winners) == 1 else 'share first place'}"
    elif not waiting:
        status = f"Round {rounds + 1} is ready to be paired"
    name = tournament.name or f"{game['name']}: {_SYSTEMS[tournament.system]}"
    known = {"id": number, "name": name, "date": tournament.date, "system": tournament.system, "game": game}
    return known | {"status": status, "over": over}


def tournament_view(number: int) -> Json:
    desk = services().desk
    tag, tournament = desk.changes.tag, desk.get(number)
    results, names = desk.results(tournament), _names(tournament)
    rounds = [
        {
            "round": at,
            "tables": [_table(n, *game, names) for n, game in enumerate(zip(each.tables, decided, strict=True), 1)],
            "bye": each.bye and names[each.bye],
            "free": [names[player] for player in each.free],
        }
        for at, (each, decided) in enumerate(zip(tournament.rounds, results, strict=True), 1)
    ]
    return tournament_brief(number, tournament, results) | {
        "tag": tag,
        "rules": list(_rules(tournament)),
        "tie_breaks": [each._asdict() for each in TIE_BREAKS[tournament.system]],
        "standings": _standings(tournament, results),
        "rounds": rounds,
        "may_direct": may_direct(person(), tournament),
        "may_pair": tournament.has_another_round and all(map(all, results)),
    }


def standings_csv(tournament: Tournament) -> bytes:
    """With a byte order mark, without which Excel misreads names. One that could be a formula starts with '."""
    writer = csv.writer(text := io.StringIO())
    tie_breaks = [each.name for each in TIE_BREAKS[tournament.system]]
    writer.writerow(["Place", "Name", "Points", *tie_breaks, "Won", "Drawn", "Lost", "Rating", "Dropped out"])
    for line in _standings(tournament, services().desk.results(tournament)):
        marks = [f"{mark:g}" for mark in (line["points"], *line["tie_breaks"])]
        rest = [line[name] for name in ("won", "drawn", "lost", "rating")]
        writer.writerow([line["place"], line["name"], *marks, *rest, "yes" * line["left"]])
    return text.getvalue().encode("utf-8-sig")


def _names(tournament: Tournament) -> dict[int, str]:
    members = services().library.store.members
    return {number: members.get(entrant.member).name for number, entrant in enumerate(tournament.entrants, 1)}


def _standings(tournament: Tournament, results: Results) -> list[Json]:
    store, lines = services().library.store, []
    rated = ratings(all_results(store, tournament.game), tournament.game) if tournament.terms.get("rated") else {}
    for placing in standings(tournament, results):
        entrant = tournament.entrants[placing.player - 1]
        member = store.members.get(entrant.member)
        rating = rated[member.id].rating if member.id in rated else None
        lines.append(asdict(placing) | {"name": member.name, "left": entrant.left, "rating": rating})
    return lines


def _table(number: int, table: TablePairing, result: TableResult | None, names: dict[int, str]) -> Json:
    match = services().desk.match_at(table)
    entry = services().library.store.entry(match) if match and not result else None
    players = {"table": number, "first": names[table.first], "second": names[table.second], "match": match}
    return players | {
        "result": result,
        "by_hand": bool(table.by_hand),
        "provisional": bool(entry and is_provisional(entry)),
    }


def _rules(tournament: Tournament) -> Iterator[str]:
    terms, swiss = tournament.terms, tournament.system is PairingSystem.SWISS
    yield f"{_SYSTEMS[tournament.system]}. A win scores 1, a draw \xbd, and a bye {'1' if swiss else 'nothing'}."
    if clocks := clocks_from(terms, 2):
        minutes = " and ".join(dict.fromkeys(f"{seconds / 60:.3g}" for seconds in clocks.left))
        yield f"Clocks: {minutes} min, and {clocks.increment:g} s more for each turn."
    else:
        yield "No clocks."
    yield "Takebacks are as in any game." if terms.get("takebacks", True) else "No takebacks, except by the host."
    yield "Rated, with no hints." if terms.get("rated") else "Not rated, and no hints."
    yield from (f"Option {name}: {value}." for name, value in tournament.options.items())
