"""Records of whole games: reading them as people and sites save them, replaying them, and writing our own."""

import re
import textwrap
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from rules.actions import Action, IllegalAction, Unreadable
from rules.game import Game
from rules.options import Setup
from rules.state import State
from rules.text import as_text

FORMAT = 1

# The longest of 2,753 real games has 10 KB, 579 lines, 215 turns and 360 actions.
MOST_BYTES = 5_000_000
MOST_LINES = 25_000
MOST_TURNS = 5_000
MOST_ACTIONS = 25_000
LONGEST_LINE = 10_000
"""In characters, of any line, and of a turn that a site writes on several."""

_HEADER = re.compile(r"(record|game|players|first|seed|options|position) *: *(.*)", re.IGNORECASE)
_TURN_NUMBER = re.compile(r"\d+[.)] +")
_LONGEST_MESSAGE = 240


class Breach(NamedTuple):
    turn: int
    message: str


class Replay(NamedTuple):
    states: list[State]
    """The opening, and the state after each legal turn."""
    played: list[list[Action]]
    """The actions of each."""
    breach: Breach | None
    """The first turn that breaks a rule. Nothing after it is played."""

    @property
    def turns(self) -> int:
        return len(self.states) - 1

    @property
    def state(self) -> State:
        return self.states[-1]


def decode(data: bytes) -> str:
    if len(data) > MOST_BYTES:
        raise Unreadable(f"This file is too large: the limit is {MOST_BYTES // 10**6} MB.")
    return as_text(data)


def read_file(path: Path) -> str:
    """As `decode`. No more is read than shows that a file is too large."""
    with path.open("rb") as file:
        return decode(file.read(MOST_BYTES + 1))


def replay(game: Game, text: str) -> Replay:
    """Play a record through, or raise Unreadable if it makes no sense."""
    state, turns = _read(game, _tidied(text))
    states = [state]
    played: list[list[Action]] = []
    for number, turn in enumerate(turns, 1):
        try:
            for action in (actions := state.read_turn(turn)):
                state = state.play(action)
        except IllegalAction as refusal:
            outcome = state.outcome()
            return Replay(states, played, Breach(number, f"{refusal} {outcome.why}" if outcome else str(refusal)))
        except Unreadable as problem:
            raise Unreadable(textwrap.shorten(f"Turn {number}: {problem}", _LONGEST_MESSAGE)) from None
        states.append(state)
        played.append(actions)
    return Replay(states, played, None)


def game_of(text: str, games: Collection[Game]) -> Game:
    """The game that a record's header names, or whose site saved it."""
    text = _tidied(text)
    headers = (_HEADER.fullmatch(line.strip()) for line in text.split("\n"))
    named = next((header[2].lower() for header in headers if header and header[1].lower() == "game"), "")
    for game in games:
        if named in (game.id, game.name.lower()) or game.state.split_record(text):
            return game
    raise Unreadable("This is not a saved game or a record. A record needs a first line such as `game: homeworlds`.")


def write_record(game: Game, setup: Setup, seed: int, actions: Iterable[Action], names: Sequence[str] = ()) -> str:
    """The record of these actions, played from `game.start(setup, seed)`. Given `names`, a site's form is preferred."""
    chosen = [option.id for option in game.options if setup[option.id] != option.default]
    lines = [f"record: {FORMAT}", f"game: {game.id}", f"players: {setup.players}", f"first: {setup.first}"]
    lines.append(f"seed: {seed}")
    if chosen:
        lines.append("options: " + " ".join(f"{name}={quote(str(setup[name]))}" for name in chosen))
    opening = state = game.start(setup, seed)
    turn: list[Action] = []
    turns = []
    for action in actions:
        turn.append(action)
        before, state = state, state.play(action)
        if before.closes_turn(action, state):
            turns.append(opening.write_turn(turn))
            opening, turn = state, []
    turns += [opening.write_turn(turn)] if turn else []
    usual = names and setup == game.setup()
    return (game.state.join_record(turns, names) if usual else None) or "\n".join([*lines, *turns, ""])


def _tidied(text: str) -> str:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    _limit(text.count("\n"), MOST_LINES, "lines")
    lengths = [len(line) for line in text.split("\n")]
    _limit(longest := max(lengths), LONGEST_LINE, "characters", f"Line {lengths.index(longest) + 1}")
    return text


def _limit(count: int, most: int, things: str, holder: str = "This record") -> None:
    if count > most:
        raise Unreadable(f"{holder} has {count:,} {things}, and the limit is {most:,}.")


def _read(game: Game, text: str) -> tuple[State, Sequence[str]]:
    site_turns = game.state.split_record(text)
    headers, turns = _split(text) if site_turns is None else ({}, site_turns)
    _limit(len(turns), MOST_TURNS, "turns")
    for number, turn in enumerate(turns, 1):
        _limit(len(turn), LONGEST_LINE, "characters", f"Turn {number}")
    _limit(sum(turn.count(";") + 1 for turn in turns), MOST_ACTIONS, "actions")
    return _opening(game, headers), turns


def _split(text: str) -> tuple[dict[str, str], list[str]]:
    headers: dict[str, str] = {}
    turns: list[str] = []
    for line in (" ".join(line.split()) for line in text.split("\n")):
        if not turns and (header := _HEADER.fullmatch(line)):
            headers[header[1].lower()] = header[2]
        elif line and not line.startswith("#"):
            turns.append(line[number.end() :] if (number := _TURN_NUMBER.match(line)) else line)
    if not turns and not headers:
        raise Unreadable("The record is empty.")
    return headers, turns


def _opening(game: Game, headers: dict[str, str]) -> State:
    def number(name: str, default: int) -> int:
        if not re.fullmatch(r"-?[0-9]{1,20}", value := headers.get(name, str(default))):
            raise Unreadable(f"The record's line `{name}:` must give a whole number.")
        return int(value)

    if number("record", FORMAT) != FORMAT:
        raise Unreadable(f"This record is in format {headers['record']}, and this Icewatch reads format {FORMAT}.")
    if headers.get("game", game.id).lower() not in (game.id, game.name.lower()):
        raise Unreadable(f"This is a record of {headers['game']}, not of {game.id}.")
    pairs = (word.partition("=") for word in headers.get("options", "").split())
    options = {name.lower(): unquote(value) for name, _, value in pairs}
    setup = game.setup(number("players", game.players[0]), options, first=number("first", 1))
    if "position" in headers:
        return game.from_position(setup, headers["position"])
    return game.start(setup, number("seed", 0))
