"""The evening's Throwdown. Picks and vetoes are made in the open, from any phone at the table."""

from apiflask import APIBlueprint

from referee.errors import Forbidden
from rules import registry
from web import inputs
from web.drawing import Json
from web.services import guest, services, wait_for_change
from web.wording import status, text_formatter

routes = APIBlueprint("throwdown", __name__)


@routes.get("/throwdown")
@routes.input(inputs.Following, location="query")
def follow(query_data: Json) -> Json:
    """The Throwdown, if there is one. With `after`, the answer waits up to 20 seconds for a change."""
    if query_data.get("after"):
        wait_for_change(services().organiser.changes, query_data["after"])
    return _view()


@routes.post("/throwdown")
@routes.input(inputs.Players)
def begin(json_data: Json) -> tuple[Json, int]:
    """Begin a Throwdown among these players."""
    services().organiser.begin([name.strip() or f"Player {n}" for n, name in enumerate(json_data["names"], 1)])
    return _view(), 201


@routes.delete("/throwdown")
def clear() -> Json:
    """Clear the Throwdown away; its matches stay in the library. While it is being played, only a host may."""
    organiser = services().organiser
    throwdown = organiser.current
    if throwdown and any(throwdown.matches) and not organiser.standings(throwdown)[1] and not guest().host:
        raise Forbidden("Only the host can clear away a Throwdown that is being played.")
    organiser.clear()
    return _view()


@routes.post("/throwdown/picks")
@routes.input(inputs.Pick)
def pick(json_data: Json) -> Json:
    """Put a game up for consideration."""
    services().organiser.change(lambda throwdown: throwdown.pick(json_data["player"], json_data["game"]))
    return _view()


@routes.post("/throwdown/vetoes")
@routes.input(inputs.Pick)
def veto(json_data: Json) -> Json:
    """Spend a player's one veto."""
    services().organiser.change(lambda throwdown: throwdown.veto(json_data["player"], json_data["game"]))
    return _view()


@routes.post("/throwdown/withdrawals")
@routes.input(inputs.Pick)
def withdraw(json_data: Json) -> Json:
    """Take back a player's pick or veto, until the games are drawn."""
    services().organiser.change(lambda throwdown: throwdown.withdraw(json_data["player"], json_data["game"]))
    return _view()


@routes.post("/throwdown/draw")
def draw() -> Json:
    """Draw the last game, and the order of play."""
    services().organiser.draw()
    return _view()


@routes.post("/throwdown/games/<int:index>")
@routes.input(inputs.Dated)
def play(index: int, json_data: Json) -> Json:
    """Start one of its games, counted from 0, or find the match that was started."""
    return {"match": services().organiser.play(index, json_data["date"]).id}


def _view() -> Json:
    organiser = services().organiser
    tag, throwdown = organiser.changes.tag, organiser.current
    if throwdown is None:
        return {"tag": tag, "players": []}
    matches = organiser.matches(throwdown)
    wins, winners = organiser.standings(throwdown)
    players = len(throwdown.names)
    return {
        "tag": tag,
        "players": [
            {
                "number": n,
                "name": name,
                "wins": wins[n - 1],
                "won": n in winners,
                "veto": n not in dict(throwdown.vetoes),
            }
            for n, name in enumerate(throwdown.names, 1)
        ],
        "picking": throwdown.picking,
        "open_games": list(map(_game, throwdown.open_games)),
        "picks": [
            _game(game) | {"player": index % players + 1, "second": index >= players}
            for index, game in enumerate(throwdown.picks)
            if game
        ],
        "vetoes": [_game(game) | {"player": player} for player, game in throwdown.vetoes],
        "games": [
            _game(game)
            | {"status": match and text_formatter(match.now)(status(match.now.position, match.now.provisional))}
            for game, match in zip(throwdown.order, matches, strict=True)
        ],
    }


def _game(name: str) -> Json:
    return {"id": name, "name": registry.find(name).name}
