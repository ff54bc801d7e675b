"""Records of whole games: reading them as people and sites save them, replaying them, and writing our own."""

import re
import textwrap
from collections import deque
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from rules.actions import Action, EndTurn, IllegalAction, Unreadable
from rules.game import Game
from rules.options import Setup
from rules.state import State
from rules.text import RecordLine, as_text, lines_of

FORMAT = 1

# The longest of 2,753 real games has 10 KB, 579 lines, 215 turns and 360 actions.
MOST_BYTES = 5_000_000
MOST_LINES = 25_000
MOST_TURNS = 5_000
MOST_ACTIONS = 25_000
LONGEST_LINE = 10_000
"""In characters, of any line, and of a turn that a site writes on several."""

HEADER = re.compile(r"(record|game|players|first|seed|options|position) *: *(.*)", re.IGNORECASE)
_REMARK = re.compile(
    r"(?:winner|result|score|date|started|ended|event|site|place|round|title|participants|variants?|notes?) ?:.*"
    r"|\[\w+ \".*\"\]|(?:\S+ ){1,4}(?:vs\.?|versus) .*|\S+ v\.? \S+",
    re.IGNORECASE,
)
"""What people put above or below the turns."""
_RESULT = re.compile(
    r"(?:1-0|0-1|1/2-1/2|\xbd-\xbd|draw|drawn|resign|timeout|game over"
    r"|(?:player \d |\S+ )?(?:resigns|resigned|concedes|wins|won))[.!]?",
    re.IGNORECASE,
)
_PLAYER = re.compile(r"^(?:player \d|[^\W\d]\w*+): ", re.IGNORECASE)
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]{0,30}m")
_SEPARATORS = (";", ",", "/", "|")
_MOST_LINES_A_TURN = 20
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

    @property
    def mid_turn(self) -> bool:
        """Whether the record stops before its last turn has ended."""
        return bool(self.played) and not _after(self.states[-2], self.played[-1])[1]


class _Attempt(NamedTuple):
    """How far one reading of a record's lines gets."""

    replay: Replay
    unread: int
    """The lines left, with the one that stopped it."""
    problem: str = ""
    """Why that line makes no sense, if it is no foul."""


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
    headers, lines = _read(game, _tidied(text))
    opening = _opening(game, headers)
    best = _play(opening, _by_number(lines))
    if best.unread and _may_run_on(lines, best.replay):
        other = _play(opening, [RecordLine(line.text) for line in lines], run_on=True)
        if other.unread < best.unread or other.replay.turns > best.replay.turns:
            doubt = "The record does not mark where its turns end, so this may be no foul: put each turn on one line."
            best = other._replace(problem=f"{doubt} {other.replay.breach.message}") if other.replay.breach else other
    problem = best.problem
    if best.replay.breach and not headers.keys() & {"seed", "position"} and opening != game.start(opening.setup, 1):
        problem = (
            f"{game.name} starts from a random set-up, and the record does not give it. Add `seed:` or `position:`."
        )
    if problem:
        raise Unreadable(textwrap.shorten(f"Turn {best.replay.turns + 1}: {problem}", _LONGEST_MESSAGE))
    return best.replay


def game_of(text: str, games: Collection[Game]) -> Game:
    """The game that a record's header names, or whose site saved it."""
    text = _tidied(text)
    headers = (HEADER.fullmatch(line.strip()) for line in text.split("\n"))
    named = next((header[2].lower() for header in headers if header and header[1].lower() == "game"), "")
    for game in games:
        if named in (game.id, game.name.lower()):
            return game
    for game in games:
        if game.state.split_record(text):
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
    text = _TERMINAL_COLOUR.sub("", text).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    _limit(text.count("\n"), MOST_LINES, "lines")
    lengths = [len(line) for line in text.split("\n")]
    _limit(longest := max(lengths), LONGEST_LINE, "characters", f"Line {lengths.index(longest) + 1}")
    return text


def _limit(count: int, most: int, things: str, holder: str = "This record") -> None:
    if count > most:
        raise Unreadable(f"{holder} has {count:,} {things}, and the limit is {most:,}.")


def _read(game: Game, text: str) -> tuple[dict[str, str], list[RecordLine]]:
    """The headers, and the lines that hold turns."""
    rewritten = game.state.split_record(text)
    headers: dict[str, str] = {}
    lines: list[RecordLine] = []
    for line in lines_of(text.split("\n") if rewritten is None else rewritten, game.players[1]):
        if not lines and (header := HEADER.fullmatch(line.text)):
            headers[header[1].lower()] = header[2]
        elif lines or line.numbered or not (_REMARK.fullmatch(line.text) or line.text.lower() == game.name.lower()):
            lines.append(line)
    # The result comes from the moves alone.
    while lines and (
        _RESULT.fullmatch(lines[-1].text) or (":" in lines[-1].text and _REMARK.fullmatch(lines[-1].text))
    ):
        lines.pop()
    if not lines and not headers:
        raise Unreadable("The record is empty.")
    turns = [turn.text for turn in _by_number(lines)]
    _limit(len(turns), MOST_TURNS, "turns")
    for number, turn in enumerate(turns, 1):
        _limit(len(turn), LONGEST_LINE, "characters", f"Turn {number}")
    _limit(sum(turn.count(";") + 1 for turn in turns), MOST_ACTIONS, "actions")
    return headers, lines


def _by_number(lines: Sequence[RecordLine]) -> list[RecordLine]:
    """Where turns are numbered, each runs until the next number."""
    turns: list[list[RecordLine]] = []
    for line in lines:
        if turns and turns[-1][0].numbered and not line.numbered:
            turns[-1].append(line)
        else:
            turns.append([line])
    return [RecordLine("; ".join(line.text for line in turn), turn[0].numbered) for turn in turns]


def _may_run_on(lines: Sequence[RecordLine], stopped: Replay) -> bool:
    """Whether the lines may be single actions, with nothing but the rules to tell where a turn ends."""
    if any(line.numbered for line in lines):
        # If the first number stands for a turn of each player, they all do.
        return not stopped.turns and not all(line.numbered for line in lines)
    return not any(re.search(r"(?:;| /|,) ?[a-zA-Z]+ \S", line.text) for line in lines)


def _play(opening: State, lines: Sequence[RecordLine], run_on: bool = False) -> _Attempt:
    states, played, left = [opening], list[list[Action]](), deque(lines)
    taken = 0
    while left:
        unread = len(left)
        try:
            state, actions = _turn(states[-1], left, run_on)
        except IllegalAction as refusal:
            return _Attempt(Replay(states, played, Breach(len(states), str(refusal))), unread)
        except Unreadable as problem:
            return _Attempt(Replay(states, played, None), unread, str(problem))
        if actions:
            states.append(state)
            played.append(actions)
        # One line can hold more than its semicolons showed.
        _limit(len(played), MOST_TURNS, "turns")
        _limit(taken := taken + len(actions), MOST_ACTIONS, "actions")
    return _Attempt(Replay(states, played, None), 0)


def _turn(opening: State, left: deque[RecordLine], run_on: bool) -> tuple[State, list[Action]]:
    """Play one turn, and take its lines off the front."""
    text = left.popleft().text
    try:
        actions = opening.read_turn(text)
    except Unreadable:
        if not (words := _as_turns(opening, text)):
            raise
        left.extendleft(RecordLine(word, True) for word in reversed(words[1:]))
        actions = opening.read_turn(text := words[0])
    state, closed = _after(opening, actions)
    for _ in range(_MOST_LINES_A_TURN):
        # A game's reader ends a turn that could go on. The next line may show that it did go on.
        could_go_on = not closed or (isinstance(actions[-1], EndTurn) and EndTurn.verb() not in text)
        asked = run_on or not closed or text.endswith(_SEPARATORS)
        if not (left and could_go_on and asked) or left[0].numbered:
            break
        try:
            longer = opening.read_turn(f"{text}; {left[0].text}")
            state, closed = _after(opening, longer)
        except (IllegalAction, Unreadable):
            if not closed:
                raise
            break
        text, actions = f"{text}; {left.popleft().text}", longer
    return state, actions


def _as_turns(state: State, text: str) -> list[str]:
    """The turns in a line that is not simply one, such as `Ann: b1-a1` or `b1-a1 c8-d8 2. a1-b1`."""
    text = _PLAYER.sub("", text)
    parts = re.split(r"[ ,;](?!\*)", text)
    words = [line.text for line in lines_of(parts, len(parts)) if not _RESULT.fullmatch(line.text)]
    for turns in ([text], words):
        with suppress(Unreadable):
            if all(map(state.read_turn, turns)):
                return turns
    return []


def _after(state: State, actions: Sequence[Action]) -> tuple[State, bool]:
    """The state that these actions lead to, and whether one of them closed a turn."""
    closed = False
    for action in actions:
        try:
            before, state = state, state.play(action)
        except IllegalAction as refusal:
            outcome = state.outcome()
            raise IllegalAction(f"{refusal} {outcome.why}" if outcome else str(refusal)) from None
        closed = closed or before.closes_turn(action, state)
    return state, closed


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
    # Some sites list the players' names where we give their number.
    if len(names := re.split(r",| (?:vs?\.?|and|&) ", headers.get("players", ""), flags=re.IGNORECASE)) > 1:
        headers = headers | {"players": str(len(names))}
    setup = game.setup(number("players", game.players[0]), options, first=number("first", 1))
    if "position" in headers:
        return game.from_position(setup, headers["position"])
    return game.start(setup, number("seed", 0))
