"""What the players told their phones, kept in a file beside a recording of the table."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from rules.actions import Action, Unreadable, parse_action
from rules.game import Game
from rules.options import Setup
from rules.records import decode

FILE_NAME = "taps.json"
FORMAT = 1


class Taps(NamedTuple):
    setup: Setup
    after: Mapping[int, Sequence[Action]]
    """By the frame that they follow, counted from 0."""


def write_taps(path: Path, taps: Taps) -> None:
    data = {
        "format": FORMAT,
        "game": taps.setup.game,
        "players": taps.setup.players,
        "options": dict(taps.setup.options),
        "taps": [{"after": frame, "action": str(a)} for frame, actions in taps.after.items() for a in actions],
    }
    path.write_text(json.dumps(data, indent=1) + "\n", encoding="utf-8")


def read_taps(path: Path, game: Game) -> Taps:
    try:
        data = json.loads(decode(path.read_bytes()))
        if data["format"] != FORMAT:
            raise Unreadable(f"It is in format {data['format']}, and this Icewatch reads format {FORMAT}.")
        if data["game"] != game.id:
            raise Unreadable(f"It belongs to a game of {data['game']}, not of {game.id}.")
        after: dict[int, list[Action]] = {}
        for tap in data["taps"]:
            after.setdefault(int(tap["after"]), []).append(parse_action(tap["action"], game.state.ACTIONS))
        return Taps(game.setup(int(data["players"]), dict(data["options"])), after)
    except (LookupError, TypeError, AttributeError, OverflowError, RecursionError, json.JSONDecodeError):
        raise Unreadable(f"{path} is not a file of taps.") from None
    except ValueError as problem:
        raise Unreadable(f"{path}: {problem}") from None
