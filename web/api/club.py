"""What the table owns, and its players."""

from apiflask import APIBlueprint

from referee.club.cupboard import Cupboard, all_gear
from referee.club.players import all_players, rank_games
from rules import registry
from web import inputs
from web.drawing import Json
from web.services import guest, services

routes = APIBlueprint("club", __name__)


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


@routes.get("/players")
def players() -> list[Json]:
    """Everyone who has played under a name: their title, and the games that they know, favourite first."""
    names = {game.id: game.name for game in registry.games().values()}
    return [
        {
            "name": player.name,
            "title": player.title,
            "played": player.played.total(),
            "won": player.won.total(),
            "games": [
                {"id": game, "name": names.get(game, game), "played": player.played[game], "won": player.won[game]}
                for game in player.games
            ],
        }
        for player in all_players(services().library.store)
    ]


@routes.put("/players")
@routes.input(inputs.Ranking)
def rank(json_data: Json) -> list[Json]:
    """Set a player's ranked list of games."""
    rank_games(services().library.store, json_data["name"].strip(), json_data["games"])
    return players()
