"""Records as SuperDuperGames and Board Game Arena save them, rewritten in the plain notation."""

import re
from collections.abc import Sequence
from itertools import count

from rules.actions import Unreadable
from rules.games.homeworlds.galaxy import home_name
from rules.games.homeworlds.notation import slots_of, verb_of
from rules.names import NAME_LENGTH, plain

# No two repeats in a pattern may be able to take the same characters, or a long line costs its length squared.
_NUMBERED = re.compile(r"\s*+(\d{1,6})\)([^:]++):(.*)")
_CHAT = re.compile(r"\s++[^\s:]++:|\t[^:]++:")
_PARTICIPANTS = re.compile(r"\s*+participants:(.*)", re.IGNORECASE)
_CONCESSION = re.compile(r"[12] (resign|agree-draw)")
_GAPS = re.compile(r"[\s,;]+")
_MISDECODED = re.compile(r"[\x80-\x9f]")
"""Controls that are left in a name where a site's page was saved in the wrong encoding."""

_FOUNDING = re.compile(
    r"(.+?) establishes a homeworld with an? (\w+) ship at (\w+) and (\w+) binary stars", re.IGNORECASE
)
_SENTENCES = {
    r"builds an? (\w+) ship in (.+)": "build {0} {1}",
    r"trades an? (\w+) ship for an? (\w+) ship in (.+)": "trade {0} {1} {2}",
    r"moves an? (\w+) ship from (.+) to (.+)": "move {0} {1} {2}",
    r"captures an? (\w+) ship in (.+)": "attack {0} {1}",
    r"sacrifices an? (\w+) ship in (.+)": "sacrifice {0} {1}",
    r"triggers an? (\w+) catastrophe in (.+)": "catastrophe {1} {0}",
}
_DISCOVERY = re.compile(r"discovers an? (\w+) system named (.+)", re.IGNORECASE)


def split_record(text: str) -> list[str] | None:
    """The turns of a site's record, or None if it is not from one."""
    lines = text.split("\n")
    if any(_NUMBERED.match(line) for line in lines):
        return _super_duper_games(lines)
    if any(_FOUNDING.match(line) for line in lines):
        return _board_game_arena(lines)
    return None


def join_record(turns: Sequence[str], names: Sequence[str]) -> str:
    """As SuperDuperGames writes a game: numbered turns, each under its player's name, an action to a line."""
    # Its colons and commas end a name, and it tells players apart by their homes, which bear their names.
    taken = {"*"}
    players = []
    for seat, name in enumerate(names, 1):
        written = re.sub(r"[:,]", "_", " ".join(plain(name).split()))
        players.append(_unlike(taken, written or home_name(seat), " "))
    systems: dict[str, str] = {}

    def written_as(word: str, slot: str) -> str:
        if slot == "NAME" and word.casefold() not in systems:
            systems[word.casefold()] = _unlike(taken, word, "_")
        name = systems.get(word.casefold(), word) if slot in ("SYSTEM", "NAME") else word
        # A name may be used again, in other capitals, once its system has gone.
        return word if slot == "NAME" and name.casefold() == word.casefold() else name

    lines = ["Homeworlds", f"Participants: {players[0]} (S), {players[1]} (N)", ""]
    mover = 0
    for number, turn in enumerate(turns, 1):
        parts = turn.split("; ")
        actions = []
        for part in parts:
            verb, *words = part.split()
            if verb == "homeworld":
                systems[words.pop().casefold()] = _one_word(players[mover])
            elif verb_of(verb):
                words = list(map(written_as, words, slots_of(verb)))
            actions.append(" ".join([verb, *words]))
        lines += [f"{number}) {players[mover]}: " + "\n".join(actions), ""]
        # An offer of a draw has a number, but leaves the same player to move.
        mover = mover if all(map(_CONCESSION.fullmatch, parts)) else 1 - mover
    return "\n".join(lines)


def _unlike(taken: set[str], name: str, gap: str) -> str:
    """The name, with a number after it if it is taken. It is taken from then on."""
    free = name[:NAME_LENGTH].strip()
    for number in count(2):
        if _one_word(free).casefold() not in taken:
            break
        free = name[: NAME_LENGTH - len(f"{gap}{number}")].strip() + f"{gap}{number}"
    taken.add(_one_word(free).casefold())
    return free


def _one_word(name: str) -> str:
    return _MISDECODED.sub("", _GAPS.sub("_", name.strip()))


def _super_duper_games(lines: list[str]) -> list[str]:
    players = _participants(lines)
    seats: list[str] = []
    turns: list[list[str]] = []
    # Until the first turn we are in the header, which like chat runs on until a turn starts.
    chatting = True
    skipped: set[int] = set()
    for line in lines:
        numbered = _NUMBERED.match(line)
        if numbered and (not players or numbered[2].strip().casefold() in players):
            if int(numbered[1]) == len(turns) + 1:
                player, line, chatting = _checked(numbered[2].strip()), numbered[3].strip(), False
                turns.append([])
                skipped.clear()
                if player.casefold() not in seats:
                    seats.append(player.casefold())
                _check_two(seats)
                prefix = f"{seats.index(player.casefold()) + 1}: "
            elif chatting:
                skipped.add(int(numbered[1]))
            else:
                raise Unreadable(f"Turn {len(turns)} is followed by turn {numbered[1]}.")
        chatting = chatting or bool(_CHAT.match(line))
        if not chatting and line.strip():
            turns[-1].append(("" if turns[-1] else prefix) + _first_action(line, player, players or seats))
    # Chat can quote a later turn, but a run of them means that the real next turn was lost.
    if not turns or any(number > len(turns) and number + 1 in skipped for number in skipped):
        raise Unreadable(f"Turn {len(turns) + 1} is missing from the record.")
    return ["; ".join(turn) for turn in turns]


def _participants(lines: list[str]) -> list[str]:
    for line in lines:
        if _NUMBERED.match(line):
            break
        if listed := _PARTICIPANTS.match(line):
            _check_two(names := listed[1].split(",", 2))
            return [_checked(re.sub(r"\(\w\)$", "", name.strip()).strip()).casefold() for name in names]
    return []


def _checked(player: str) -> str:
    if len(player) > NAME_LENGTH:
        raise Unreadable(f"A player's name can be at most {NAME_LENGTH} characters long.")
    return player


def _check_two(players: list[str]) -> None:
    if len(players) > 2:
        raise Unreadable("This record has more than two players, and Icewatch knows only the two-player game.")


def _first_action(line: str, player: str, players: list[str]) -> str:
    """The site ignored whatever followed an action's last word, even another action."""
    if _CONCESSION.fullmatch(line.strip()):
        return line.strip()
    first, *words = line.split()
    verb = verb_of(first)
    if verb is None:
        return _one_word(first)
    slots = slots_of(verb)
    for at, slot in enumerate(slots):
        # A home bears its player's name, which may be several words if the line has that many to spare.
        if slot == "SYSTEM" and (spare := len(words) - len(slots)) > 0:
            names = (name for name in map(str.split, players) if len(name) <= spare + 1)
            fitting = (len(name) for name in names if name == [word.casefold() for word in words[at : at + len(name)]])
            end = at + max([1, *fitting])
            words[at:end] = ["_".join(words[at:end])]
    return " ".join([verb, *map(_one_word, words[: len(slots)]), *([_one_word(player)] if verb == "homeworld" else [])])


def _board_game_arena(lines: list[str]) -> list[str]:
    seats: list[str] = []
    turns: list[str] = []
    actions: list[str] = []
    mover, discovery = 0, None

    def close() -> None:
        turns.append(f"{mover}: {'; '.join(actions) or 'pass'}")
        actions.clear()

    for line in (" ".join(line.split()).removesuffix(".") for line in lines):
        if founding := _FOUNDING.match(line):
            player, ship, *stars = founding.groups()
            seats.append(_checked(player))
            _check_two(seats)
            turns.append(f"{len(seats)}: homeworld {' '.join(stars)} {ship} {_one_word(player)}")
            continue
        speakers = [name for name in seats if line.lower().startswith(f"{name.lower()} ")]
        if not speakers:
            continue
        player = max(speakers, key=len)
        seat, said = seats.index(player) + 1, line[len(player) + 1 :]
        if found := _DISCOVERY.fullmatch(said):
            discovery = found
        elif said.lower().startswith(("restarts their turn", "concedes")):
            actions.clear()
            discovery = None
        elif action := _sentence(said):
            if actions and seat != mover:
                close()
            if discovery and action.startswith("move "):
                action = f"discover {' '.join(action.split()[1:3])} {discovery[1]} {_one_word(discovery[2])}"
            mover, discovery = seat, None
            actions.append(action)
        elif said.lower().startswith("ends their turn"):
            mover = seat
            close()
        elif re.search(r"\b(ship|catastrophe)\b", said, re.IGNORECASE):
            raise Unreadable(f"{line!r} looks like an action, but is not one of Board Game Arena's sentences.")
    if actions:
        close()
    return turns


def _sentence(said: str) -> str | None:
    for pattern, form in _SENTENCES.items():
        if found := re.fullmatch(pattern, said, re.IGNORECASE):
            return form.format(*(_one_word(re.sub(r"(?i)^homeworld ", "", word)) for word in found.groups()))
    return None
