"""What the players told their phones, kept in a file beside a recording of the table."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from rules.actions import Action, Unreadable, parse_action
from rules.errors import Refused
from rules.game import Game
from rules.options import Setup
from rules.records import MOST_ACTIONS, read_file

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
        return _taps(read_file(path), game)
    except Refused as problem:
        raise Unreadable(f"{path}: {problem}") from None


def _taps(text: str, game: Game) -> Taps:
    # Only the file's shape is judged inside this `try`, so that a fault in the rules is not blamed on the file.
    try:
        data = json.loads(text)
        if data["format"] != FORMAT:
            raise Unreadable(f"It is in format {data['format']}, and this Icewatch reads format {FORMAT}.")
        if data["game"] != game.id:
            raise Unreadable(f"It belongs to a game of {data['game']}, not of {game.id}.")
        players, options = int(data["players"]), dict(data["options"])
        told = [(int(tap["after"]), str.strip(tap["action"])) for tap in data["taps"]]
    except Refused:
        raise
    except (LookupError, TypeError, ValueError, OverflowError, RecursionError):
        raise Unreadable("This is not a file of taps.") from None
    if len(told) > MOST_ACTIONS:
        raise Unreadable(f"It has {len(told):,} taps, and the limit is {MOST_ACTIONS:,}.")
    after: dict[int, list[Action]] = {}
    for frame, action in told:
        after.setdefault(frame, []).append(parse_action(action, game.state.ACTIONS))
    return Taps(game.setup(players, options), after)
