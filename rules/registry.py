"""Finds the games: every module of `rules.games`, and every `icewatch.games` entry point of other packages."""

import functools
import importlib
import pkgutil
from collections.abc import Callable, Iterator, Mapping
from difflib import get_close_matches
from importlib.metadata import entry_points
from typing import Any

import rules.games
from rules.actions import Unreadable
from rules.game import Game
from rules.names import NAME_LENGTH
from rules.options import BadSetup
from rules.state import State

ENTRY_POINTS = "icewatch.games"


class UnknownGame(BadSetup):
    """No such game, or one that would not load."""


def games() -> Mapping[str, Game]:
    """Every game that loads, by id, in order."""
    return _discover()[0]


def broken() -> Mapping[str, str]:
    """The games that would not load, and why."""
    return _discover()[1]


def find(name: str) -> Game:
    wanted = "-".join(name.lower().replace("_", " ").split())
    if wanted in games():
        return games()[wanted]
    if wanted in broken():
        raise UnknownGame(f"The game {wanted} would not load: {broken()[wanted]}")
    close = get_close_matches(wanted[:NAME_LENGTH], games(), n=1)
    advice = f"Did you mean {close[0]}?" if close else f"The games are {', '.join(games())}."
    raise UnknownGame(f"There is no game called {name!r}. {advice}")


def store(state: State) -> dict[str, Any]:
    return find(state.setup.game).store(state)


def restore(data: Any) -> State:
    if not isinstance(data, Mapping) or not isinstance(data.get("game"), str):
        raise Unreadable("This is not a stored game.")
    return find(data["game"]).restore(data)


@functools.cache
def _discover() -> tuple[dict[str, Game], dict[str, str]]:
    found: dict[str, Game] = {}
    failed = {}
    for name, load in _sources():
        try:
            game = load()
        except Exception as problem:  # Whatever is wrong with one game, the others can still be played.
            failed[name] = f"{type(problem).__name__}: {problem}"
            continue
        if not isinstance(game, Game):
            failed[name] = "it is not a Game"
        elif found.setdefault(game.id, game) is not game:
            failed[name] = f"another game is already called {game.id}"
    return dict(sorted(found.items())), failed


def _sources() -> Iterator[tuple[str, Callable[[], object]]]:
    for module in pkgutil.iter_modules(rules.games.__path__):
        yield module.name.replace("_", "-"), functools.partial(_built_in, module.name)
    for point in entry_points(group=ENTRY_POINTS):
        yield point.name, point.load


def _built_in(module: str) -> object:
    return importlib.import_module(f"rules.games.{module}").GAME
