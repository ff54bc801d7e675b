"""What the table owns, and its players."""

import re
from dataclasses import asdict

from apiflask import APIBlueprint

from referee.club.cupboard import Cupboard, all_gear
from referee.club.players import Player, all_players, rank_games
from referee.club.results import WinsAndLosses, all_results, head_to_head, ratings, season
from referee.storage.members import Member
from web import club_answers, club_inputs, inputs
from web.drawing import Json
from web.score_views import game_title
from web.services import guest, services

routes = APIBlueprint("club", __name__)

_MEMBER = "/members/<int(max=2147483648):number>"


@routes.get("/cupboard")
def cupboard() -> Json:
    """How many Trios of each colour the table owns, and which boards, dice and decks it lacks."""
    owned = Cupboard.open(services().library.store)
    return {"trios": owned.trios, "gear": all_gear(), "lacking": sorted(owned.lacking)}


@routes.put("/cupboard")
@routes.input(inputs.Owned)
def stock_cupboard(json_data: Json) -> Json:
    """Say what the table owns. Only a host may."""
    guest().must_be_host("say what the table owns")
    store = services().library.store
    Cupboard({**Cupboard.open(store).trios, **json_data["trios"]}, frozenset(json_data["lacking"])).save(store)
    return cupboard()


@routes.get("/members")
@routes.output(club_answers.RosterMember(many=True))
def members() -> list[Member]:
    """The roster, for picking players from. Those who have played lately come first."""
    return services().roster.members()


@routes.post("/members")
@routes.input(club_inputs.OneName)
@routes.output(club_answers.RosterMember)
def enrol(json_data: Json) -> Member:
    """Put a name on the roster, or find the member who has it."""
    return services().roster.enrol(json_data["name"])


@routes.get(_MEMBER)
@routes.output(club_answers.PlayerDetails)
def member(number: int) -> Json:
    """A member's record, their results against each opponent, and their ratings."""
    store = services().library.store
    found, results = store.members.get(number), all_results(store)
    player = next((each for each in all_players(store) if each.id == found.id), Player(found.name, found.id))
    rated = dict.fromkeys(result.game for result in results if result.rated and found.id in result.members)
    own = {game: ratings(results, game).get(found.id) for game in rated}
    return _record(player) | {
        "opponents": [_line(*each) for each in head_to_head(results, found.id).items()],
        "ratings": [{"game": game_title(game)} | rating._asdict() for game, rating in own.items() if rating],
    }


@routes.patch(_MEMBER)
@routes.input(club_inputs.MemberChange)
@routes.output(club_answers.RosterMember)
def change_member(number: int, json_data: Json) -> Member:
    """Rename a member in all their games, or retire them. Only a host may."""
    guest().must_be_host("rename or retire a member")
    roll = services().library.store.members
    if "name" in json_data:
        services().roster.rename(number, json_data["name"])
        services().scorebook.changes.notify()
    if "retired" in json_data:
        roll.retire(roll.get(number).id, json_data["retired"])
    return roll.get(number)


@routes.post(f"{_MEMBER}/merge")
@routes.input(club_inputs.Merger)
@routes.output(club_answers.RosterMember)
def merge(number: int, json_data: Json) -> Member:
    """Give all of a member's games to another, for good. Only a host may."""
    guest().must_be_host("merge two members")
    services().roster.merge(number, json_data["into"])
    services().scorebook.changes.notify()
    return services().library.store.members.get(number)


@routes.get("/season")
@routes.input(club_inputs.Period, location="query")
@routes.output(club_answers.SeasonTable)
def season_table(query_data: Json) -> Json:
    """The members' results between two days, in one game or in all: a point for a win, and a half for a draw."""
    results, game = all_results(services().library.store), query_data["game"]
    table = season((each for each in results if game in ("", each.game)), query_data["since"], query_data["until"])
    rated = {number: each.rating for number, each in ratings(results, game).items()}
    return {
        "lines": [_line(number, line) | {"rating": rated.get(number)} for number, line in table.items()],
        "games": [game_title(game) for game in sorted({each.game for each in results})],
        "years": sorted({each.date[:4] for each in results if re.match(r"[0-9]{4}-", each.date)}, reverse=True),
    }


@routes.get("/players")
@routes.output(club_answers.PlayerRecord(many=True))
def players() -> list[Json]:
    """Every member's record: their title, and the games that they know, those that they have ranked first."""
    return list(map(_record, all_players(services().library.store)))


@routes.put("/players")
@routes.input(inputs.Ranking)
@routes.output(club_answers.PlayerRecord(many=True))
def rank(json_data: Json) -> list[Json]:
    """Set a player's ranked list of games."""
    rank_games(services().library.store, json_data["name"].strip(), json_data["games"])
    return list(map(_record, all_players(services().library.store)))


def _record(player: Player) -> Json:
    games = [
        game_title(game) | {"played": player.played[game], "won": player.won[game], "ranked": game in player.ranked}
        for game in player.games
    ]
    known = {"id": player.id, "name": player.name, "retired": player.retired, "title": player.title}
    return known | {"played": player.played.total(), "won": player.won.total(), "games": games}


def _line(number: int, line: WinsAndLosses) -> Json:
    name = services().library.store.members.get(number).name
    return {"id": number, "name": name, "played": line.played, "points": line.points} | asdict(line)
