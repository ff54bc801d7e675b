"""Records of whole games: reading them as people and sites save them, replaying them, and writing our own."""

import json
import re
import textwrap
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from rules.actions import Action, EndTurn, IllegalAction, Unreadable
from rules.errors import Refused
from rules.game import Game
from rules.options import Setup
from rules.possible import possible_state
from rules.record_remarks import REMARK, RESULT, SCORELINE, Remarks, listed
from rules.state import State
from rules.text import RecordLine, as_text, lines_of

FORMAT = 1
UNFINISHED = "..."
"""After a turn's last action, it says that the player has not ended the turn."""

# The longest of 2,753 real games has 10 KB, 579 lines, 215 turns and 360 actions.
MOST_BYTES = 5_000_000
MOST_LINES = 25_000
MOST_TURNS = 5_000
MOST_ACTIONS = 25_000
LONGEST_LINE = 10_000
"""In characters, of any line, and of a turn that a site writes on several."""

HEADER = re.compile(r"(record|game|players|first|seed|options|position) *: *(.*)", re.IGNORECASE)
_VERBATIM = re.compile(r" *+(names|state(?=: *+\{)) *+:(.*)", re.IGNORECASE)
"""These may hold any text, so no reader of turns sees them."""
_PLAYER = re.compile(r"^(?:player \d|[^\W\d]\w*+): ", re.IGNORECASE)
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]{0,30}m")
_SEPARATORS = (";", ",", "/", "|")
_MOST_LINES_A_TURN = 20
_LONGEST_MESSAGE = 240
_LINES_TO_TRY = 20
_ACTIONS_TO_TRY = 200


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
    remarks: Remarks = Remarks()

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
    headers, lines, remarks = _read(game, _tidied(text))
    opening = _opening(game, headers)
    best = _play(opening, _by_number(lines))
    if best.unread and _may_run_on(lines, best.replay):
        other = _play(opening, [RecordLine(line.text) for line in lines], run_on=True)
        if other.unread < best.unread or other.replay.turns > best.replay.turns:
            doubt = "The record does not mark where its turns end, so this may be no foul: put each turn on one line."
            best = other._replace(problem=f"{doubt} {other.replay.breach.message}") if other.replay.breach else other
    problem = best.problem
    told_start = headers.keys() & {"seed", "position", "state"}
    if best.replay.breach and not told_start and opening != game.start(opening.setup, 1):
        problem = (
            f"{game.name} starts from a random set-up, and the record does not give it. Add `seed:` or `position:`."
        )
    if problem:
        raise Unreadable(textwrap.shorten(f"Turn {best.replay.turns + 1}: {problem}", _LONGEST_MESSAGE))
    return best.replay._replace(remarks=remarks)


def game_of(text: str, games: Collection[Game]) -> Game:
    """The game that a record's header names, or whose site saved it, or else the only one that its turns can be of."""
    lines = _tidied(text).split("\n")
    headers = (HEADER.fullmatch(line.strip()) for line in lines)
    named = next((header[2].lower() for header in headers if header and header[1].lower() == "game"), "")
    for game in games:
        if named in (game.id, game.name.lower()):
            return game
    for game in games:
        if game.state.split_record("\n".join(lines)):
            return game
    head = "\n".join(lines[:_LINES_TO_TRY])
    fitting = [game for game in games if len(head) <= LONGEST_LINE and _starts_legally(game, head)]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        raise Unreadable(f"This record fits several games. Give it a first line such as `game: {fitting[0].id}`.")
    raise Unreadable("This is not a saved game or a record. A record needs a first line such as `game: homeworlds`.")


def _starts_legally(game: Game, text: str) -> bool:
    try:
        return replay(game, text).turns > 0
    except Refused:
        return False


def write_record(
    game: Game,
    setup: Setup,
    seed: int,
    actions: Iterable[Action],
    names: Sequence[str] = (),
    remarks: Sequence[str] = (),
) -> str:
    """The record of these actions, played from `game.start(setup, seed)`. Given `names`, a site's form is preferred."""
    turns = _written_turns(game.start(setup, seed), actions)
    if names and setup == game.setup() and (text := game.state.join_record(turns, names)):
        head, gap, rest = text.partition("\n\n")
        return "\n".join([head.rstrip("\n"), *remarks]) + (gap or "\n") + rest
    return _general_form(setup, game, [f"seed: {seed}"], remarks, turns)


def records_from(game: Game, opening: State, actions: Sequence[Action], remarks: Sequence[str] = ()) -> Iterator[str]:
    """Records that start from a position: by its text, which may leave something out, and then by all of it."""
    setup, turns = opening.setup, _written_turns(opening, actions)
    position = opening.position()
    yield _general_form(replace(setup, first=opening.turn or 1), game, [f"position: {position}"], remarks, turns)
    # Spaces are escaped because an editor may break the line at one.
    whole = json.dumps(game.store(opening), separators=(",", ":")).replace(" ", "\\u0020")
    yield _general_form(setup, game, [f"# {position}", f"state: {whole}"], remarks, turns)


def _general_form(setup: Setup, game: Game, start: list[str], remarks: Sequence[str], turns: list[str]) -> str:
    chosen = [option.id for option in game.options if setup[option.id] != option.default]
    lines = [f"record: {FORMAT}", f"game: {game.id}", f"players: {setup.players}", f"first: {setup.first}", *start]
    if chosen:
        lines.append("options: " + " ".join(f"{name}={quote(str(setup[name]))}" for name in chosen))
    return "\n".join([*lines, *remarks, *turns, ""])


def _written_turns(opening: State, actions: Iterable[Action]) -> list[str]:
    state, turn, turns = opening, list[Action](), []
    for action in actions:
        turn.append(action)
        before, state = state, state.play(action)
        if before.closes_turn(action, state):
            turns.append(opening.write_turn(turn))
            opening, turn = state, []
    if turn:
        # Where a reader would end the turn, the record must say that its player has not.
        text = opening.write_turn(turn)
        turns.append(f"{text}; {UNFINISHED}" if isinstance(opening.read_turn(text)[-1], EndTurn) else text)
    return turns


def _tidied(text: str) -> str:
    text = _TERMINAL_COLOUR.sub("", text).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    _limit(text.count("\n"), MOST_LINES, "lines")
    lengths = [len(line) for line in text.split("\n")]
    _limit(longest := max(lengths), LONGEST_LINE, "characters", f"Line {lengths.index(longest) + 1}")
    return text


def _limit(count: int, most: int, things: str, holder: str = "This record") -> None:
    if count > most:
        raise Unreadable(f"{holder} has {count:,} {things}, and the limit is {most:,}.")


def _read(game: Game, text: str) -> tuple[dict[str, str], list[RecordLine], Remarks]:
    """The headers, the lines that hold turns, and what is said around them."""
    headers: dict[str, str] = {}
    typed = _without_verbatim(text.split("\n"), headers)
    rewritten = game.state.split_record("\n".join(typed))
    lines: list[RecordLine] = []
    said: list[str] = []
    for line in lines_of(typed if rewritten is None else _without_verbatim(rewritten, headers), game.players[1]):
        if not lines and (header := HEADER.fullmatch(line.text)):
            headers[header[1].lower()] = header[2]
        elif not (lines or line.numbered) and REMARK.fullmatch(line.text):
            said.append(line.text)
        elif lines or line.numbered or line.text.lower() != game.name.lower():
            lines.append(line)
    # The state that is replayed comes from the moves alone.
    while lines and (RESULT.fullmatch(lines[-1].text) or (":" in lines[-1].text and REMARK.fullmatch(lines[-1].text))):
        said.append(lines.pop().text)
    if not lines and not headers:
        raise Unreadable("The record is empty.")
    turns = [turn.text for turn in _by_number(lines)]
    _limit(len(turns), MOST_TURNS, "turns")
    for number, turn in enumerate(turns, 1):
        _limit(len(turn), LONGEST_LINE, "characters", f"Turn {number}")
    _limit(sum(turn.count(";") + 1 for turn in turns), MOST_ACTIONS, "actions")
    said += [f"{name}: {headers[name]}" for name in ("names", "players") if name in headers]
    said += [word for turn in turns[-1:] for word in turn.split()[-1:] if SCORELINE.fullmatch(word)]
    return headers, lines, Remarks.of([*_labels(turns, game), *said])


def _without_verbatim(lines: list[str], headers: dict[str, str]) -> list[str]:
    """Those headers go to `headers`, unless it has them already."""
    for found in filter(None, map(_VERBATIM.fullmatch, lines)):
        headers.setdefault(found[1].lower(), found[2].strip())
    return [line for line in lines if not _VERBATIM.fullmatch(line)]


def _labels(turns: Sequence[str], game: Game) -> list[str]:
    """Who moves, if each of the first turns starts as `Ann: ...` does."""
    found = [_PLAYER.match(turn) for turn in turns[: game.players[1]]]
    names = dict.fromkeys(label[0].removesuffix(": ") for label in found if label)
    return [listed("movers", names)] if len(names) > 1 and all(found) else []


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
    words = [line.text for line in lines_of(parts, len(parts)) if not RESULT.fullmatch(line.text)]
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
    if "state" in headers:
        return _stored_opening(game, headers["state"])
    if "position" in headers:
        return game.from_position(setup, headers["position"])
    return game.start(setup, number("seed", 0))


def _stored_opening(game: Game, text: str) -> State:
    try:
        state = possible_state(json.loads(text), lambda state: list(map(state.play, state.actions()[:_ACTIONS_TO_TRY])))
    except Refused as problem:
        raise Unreadable(f"The record's line `state:` is damaged. {problem}") from None
    except (ValueError, RecursionError):
        raise Unreadable("The record's line `state:` is damaged: it is not JSON.") from None
    if state.setup.game != game.id:
        raise Unreadable(f"The record's line `state:` is of {state.setup.game}, not of {game.id}.")
    return state
