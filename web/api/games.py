"""The games that can be played."""

from collections import Counter
from contextlib import suppress

from apiflask import APIBlueprint

from referee.club.cupboard import Cupboard
from referee.hints import why_no_hints, why_no_play
from referee.matches.rows import is_paused, unpack
from rules import registry
from rules.errors import Refused
from rules.game import Game
from rules.options import Option, Setup
from web import inputs
from web.drawing import Json, drawn
from web.services import services

routes = APIBlueprint("games", __name__)

_MOST_AT_ONCE = 8


@routes.get("/games")
def games() -> list[Json]:
    """Every game, in brief. `equipped_for` is the numbers of players that the table's own pieces allow."""
    cupboard = Cupboard.open(services().library.store)
    return [_brief(game) | {"equipped_for": cupboard.seats_for(game)} for game in registry.games().values()]


@routes.get("/games/<name>")
def game(name: str) -> Json:
    """How to play a game, its house rulings and its options."""
    found = registry.find(name)
    return _brief(found) | {
        "designer": found.designer,
        "equipment": found.equipment,
        "how_to_play": found.how_to_play.split("\n\n"),
        "icewatch_plays": not why_no_play(found.id),
        "has_hints": not why_no_hints(found.id),
        "taps": found.taps,
        "rulings": found.rulings,
        "options": list(map(_option, found.options)),
    }


@routes.post("/games/<name>/opening")
@routes.input(inputs.Proposal)
def opening(name: str, json_data: Json) -> Json:
    """How the table starts with these choices, what each seat is called, its pieces, and what other games are using."""
    found = registry.find(name)
    setup = inputs.setup_from(found, json_data)
    state = found.start(setup, json_data.get("seed", 0))
    return {
        "table": drawn(state, None),
        "roles": list(map(state.name, setup.seats)),
        "takes_turns": bool(state.turn),
        "colours": Counter(piece.colour for piece in found.stock(setup).elements()),
        "clashes": Cupboard.open(services().library.store).clashes(setup, _on_the_table(json_data["date"])),
    }


def _on_the_table(date: str) -> list[Setup]:
    """The games begun on that day that are neither over nor put away."""
    entries = (entry for entry in services().library.store.entries(_MOST_AT_ONCE) if entry.date == date)
    states = []
    for entry in (entry for entry in entries if not is_paused(entry)):
        with suppress(Refused):  # Its game may no longer be installed.
            states.append(unpack(entry.last.state))
    return [state.setup for state in states if not state.outcome()]


def _brief(game: Game) -> Json:
    return {
        "id": game.id,
        "name": game.name,
        "summary": game.summary,
        "players": list(game.counts),
        "minutes": game.minutes,
        "complexity": game.complexity,
    }


def _option(option: Option) -> Json:
    return {name: getattr(option, name) for name in ("id", "label", "default", "basis", "choices", "help", "players")}
