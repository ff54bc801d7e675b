"""Records as SuperDuperGames and Board Game Arena save them, rewritten in the plain notation."""

import re
from collections.abc import Sequence

from rules.actions import Unreadable
from rules.games.homeworlds.notation import length_of, verb_of

_NUMBERED = re.compile(r"\s*(\d{1,6})\)\s*([^:]+?)\s*:(.*)")
_CHAT = re.compile(r"\s+[^\s:]+:|\t[^:]+:")
_PARTICIPANTS = re.compile(r"\s*participants:(.*)", re.IGNORECASE)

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
    # There a home bears its player's name, which must therefore be no other word of the record.
    homes = [turn.split(";")[0].split()[-1] for turn in turns[:2] if turn.startswith("homeworld")]
    taken = {word.casefold() for turn in turns for word in re.split(r"[\s;]+", turn) if word not in homes}
    players = []
    for seat, name in enumerate(names, 1):
        word = re.sub(r"\W+", "_", name).strip("_")
        usable = word and word.casefold() not in taken and not verb_of(word)
        players.append(word if usable else f"Player{seat}")
        taken.add(players[-1].casefold())
    renamed = dict(zip(homes, players, strict=False))
    lines = ["Homeworlds", f"Participants: {players[0]} (S), {players[1]} (N)", ""]
    for number, turn in enumerate(turns):
        parts = (part.split()[:4] if part.startswith("homeworld") else part.split() for part in turn.split(";"))
        actions = "\n".join(" ".join(renamed.get(word, word) for word in words) for words in parts)
        lines += [f"{number + 1}) {players[number % 2]}: {actions}", ""]
    return "\n".join(lines)


def _one_word(name: str) -> str:
    return re.sub(r"[\s,;]+", "_", name.strip())


def _super_duper_games(lines: list[str]) -> list[str]:
    players = _participants(lines)
    seats: list[str] = []
    turns: list[list[str]] = []
    # Until the first turn we are in the header, which like chat runs on until a turn starts.
    chatting = True
    skipped: set[int] = set()
    for line in lines:
        numbered = _NUMBERED.match(line)
        if numbered and (not players or numbered[2].casefold() in players):
            if int(numbered[1]) == len(turns) + 1:
                player, line, chatting = numbered[2], numbered[3].strip(), False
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
            turns[-1].append(("" if turns[-1] else prefix) + _first_action(line, player, [*players, *seats]))
    # Chat can quote a later turn, but a run of them means that the real next turn was lost.
    if not turns or any(number > len(turns) and number + 1 in skipped for number in skipped):
        raise Unreadable(f"Turn {len(turns) + 1} is missing from the record.")
    return ["; ".join(turn) for turn in turns]


def _participants(lines: list[str]) -> list[str]:
    for line in lines:
        if _NUMBERED.match(line):
            break
        if listed := _PARTICIPANTS.match(line):
            names = [re.sub(r"\(\w\)", "", name).strip().casefold() for name in listed[1].split(",")]
            _check_two(names)
            return names
    return []


def _check_two(players: list[str]) -> None:
    if len(players) > 2:
        raise Unreadable("This record has more than two players, and Icewatch knows only the two-player game.")


def _first_action(line: str, player: str, players: list[str]) -> str:
    """The site ignored whatever followed an action's last word, even another action."""
    for name in players:
        if name != _one_word(name):
            line = re.sub(re.escape(name), lambda found: _one_word(found[0]), line, flags=re.IGNORECASE)
    first, *words = map(_one_word, line.split())
    verb = verb_of(first)
    if verb is None:
        return first
    return " ".join([verb, *words[: length_of(verb)], *([_one_word(player)] if verb == "homeworld" else [])])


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
            seats.append(player)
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
