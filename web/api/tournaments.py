"""Round robins and Swiss tournaments. The phone that began one directs it, and so may a host."""

from apiflask import APIBlueprint
from flask import Response

from referee.club.tournament import PairingSystem, Tournament
from referee.club.tournaments import stored_tournaments
from rules import registry
from web import club_inputs, inputs
from web.club_answers import StartedMatch, TournamentAnswer, TournamentBrief
from web.drawing import Json
from web.services import guest, person, services, wait_for_change
from web.tournament_views import standings_csv, tournament_brief, tournament_view
from web.transfers import attachment

routes = APIBlueprint("tournaments", __name__)

_ONE = "/tournaments/<int(max=2147483648):number>"
_TABLE = f"{_ONE}/rounds/<int:at>/tables/<int:table>"
_PAGE = 20


@routes.get("/tournaments")
@routes.input(inputs.Page, location="query")
@routes.output(TournamentBrief(many=True))
def tournaments(query_data: Json) -> list[Json]:
    """Twenty tournaments, newest first."""
    found = stored_tournaments(services().library.store, _PAGE, query_data["skip"])
    return [tournament_brief(number, each, services().desk.results(each)) for number, each in found.items()]


@routes.post("/tournaments")
@routes.input(club_inputs.NewTournament)
@routes.output(TournamentAnswer, 201)
def begin(json_data: Json) -> Json:
    """Begin a tournament of a game for two among 3 to 32 players, and pair its first round."""
    terms = {name: json_data[name] for name in ("clock", "takebacks", "rated") if name in json_data}
    plan = Tournament(
        name=json_data["name"].strip(),
        date=json_data["date"],
        system=json_data["system"],
        game=registry.find(json_data["game"]).id,
        options=json_data["options"],
        terms=terms | {"hints": []},
        swiss_rounds=json_data["rounds"] if json_data["system"] is PairingSystem.SWISS else 0,
        director=guest().id,
        entrants=(),
    )
    return tournament_view(services().desk.begin(plan, json_data["names"]))


@routes.get(_ONE)
@routes.input(inputs.Following, location="query")
@routes.output(TournamentAnswer)
def follow(number: int, query_data: Json) -> Json:
    """Its pairings, results and standings. With `after`, the answer waits up to 20 seconds for a change."""
    if query_data.get("after"):
        wait_for_change(services().desk.changes, query_data["after"])
    return tournament_view(number)


@routes.delete(_ONE)
def delete(number: int) -> tuple[str, int]:
    """Delete a tournament, with the results that were given by hand. Its matches stay. Only a host may."""
    guest().must_be_host("delete a tournament")
    services().desk.delete(number)
    return "", 204


@routes.get(f"{_ONE}/standings.csv")
def export(number: int) -> Response:
    """The standings, for a spreadsheet."""
    return attachment(standings_csv(services().desk.get(number)), f"tournament-{number}.csv")


@routes.post(f"{_ONE}/rounds")
@routes.input(club_inputs.WhichRound)
@routes.output(TournamentAnswer)
def pair(number: int, json_data: Json) -> Json:
    """Pair the next round, once every game has a result."""
    services().desk.pair(number, person(), json_data.get("round"))
    return tournament_view(number)


@routes.delete(f"{_ONE}/rounds/<int:at>")
@routes.output(TournamentAnswer)
def unpair(number: int, at: int) -> Json:
    """Withdraw the last round's pairings, if none of its games has begun."""
    services().desk.unpair(number, person(), at)
    return tournament_view(number)


@routes.post(f"{_ONE}/players")
@routes.input(club_inputs.OneName)
@routes.output(TournamentAnswer)
def admit(number: int, json_data: Json) -> Json:
    """Add a late arrival, who plays from the next round that is paired."""
    services().desk.admit(number, person(), json_data["name"])
    return tournament_view(number)


@routes.put(f"{_ONE}/players/<int:player>")
@routes.input(club_inputs.Presence)
@routes.output(TournamentAnswer)
def drop_out(number: int, player: int, json_data: Json) -> Json:
    """Say that a player has left, or has come back."""
    services().desk.change(number, person(), lambda tournament: tournament.with_player_out(player, json_data["left"]))
    return tournament_view(number)


@routes.post(f"{_TABLE}/match")
@routes.input(inputs.Dated)
@routes.output(StartedMatch)
def play(number: int, at: int, table: int, json_data: Json) -> Json:
    """Start the match at a table, or find the one that was started. Rounds and tables count from 1."""
    return {"match": services().desk.play(number, at, table, json_data["date"]).id}


@routes.put(f"{_TABLE}/result")
@routes.input(club_inputs.ResultByHand)
@routes.output(TournamentAnswer)
def enter(number: int, at: int, table: int, json_data: Json) -> Json:
    """Give a result by hand, in place of any match's. Null takes it away. Only the director may change one."""
    services().desk.enter(number, person(), at, table, json_data["result"])
    return tournament_view(number)
