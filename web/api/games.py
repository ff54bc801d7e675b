"""The games that can be played."""

from collections import Counter

from apiflask import APIBlueprint

from referee.hints import why_no_hints
from rules import registry
from rules.game import Game
from rules.options import Option
from web import inputs
from web.drawing import Json, drawn

routes = APIBlueprint("games", __name__)


@routes.get("/games")
def games() -> list[Json]:
    """Every game, in brief."""
    return [_brief(game) for game in registry.games().values()]


@routes.get("/games/<name>")
def game(name: str) -> Json:
    """How to play a game, its house rulings and its options."""
    found = registry.find(name)
    return _brief(found) | {
        "designer": found.designer,
        "equipment": found.equipment,
        "how_to_play": found.how_to_play.split("\n\n"),
        "icewatch_plays": not why_no_hints(found.id),
        "taps": found.taps,
        "rulings": found.rulings,
        "options": list(map(_option, found.options)),
    }


@routes.post("/games/<name>/opening")
@routes.input(inputs.Choices)
def opening(name: str, json_data: Json) -> Json:
    """How the table starts with these choices, what each seat is called, and its pieces by colour."""
    found = registry.find(name)
    setup = inputs.setup_from(found, json_data)
    state = found.start(setup)
    return {
        "table": drawn(state, None),
        "roles": list(map(state.name, setup.seats)),
        "takes_turns": bool(state.turn),
        "colours": Counter(piece.colour for piece in found.stock(setup).elements()),
    }


def _brief(game: Game) -> Json:
    return {
        "id": game.id,
        "name": game.name,
        "summary": game.summary,
        "players": list(game.counts),
        "minutes": game.minutes,
    }


def _option(option: Option) -> Json:
    return {name: getattr(option, name) for name in ("id", "label", "default", "basis", "choices", "help", "players")}
