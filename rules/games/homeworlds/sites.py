"""Records as SuperDuperGames saves them, and which reader any other record goes to."""

import re
from collections.abc import Sequence
from itertools import takewhile

from rules.actions import Unreadable
from rules.games.homeworlds import by_hand
from rules.games.homeworlds.arena import arena_record
from rules.games.homeworlds.galaxy import home_name
from rules.games.homeworlds.grammar import slots_of, verb_of
from rules.games.homeworlds.live import live_record
from rules.games.homeworlds.site_names import SiteRecord, check_two, checked, legible, one_word, unlike
from rules.names import plain
from rules.record_remarks import REMARK, listed

# No two repeats in a pattern may be able to take the same characters, or a long line costs its length squared.
_NUMBERED = re.compile(r"\s*+(\d{1,6})\)([^:]++):(.*)")
_CHAT = re.compile(r"\s++[^\s:]++:|\t[^:]++:")
_PARTICIPANTS = re.compile(r"\s*+participants:(.*)", re.IGNORECASE)
_TITLE = re.compile(r"homeworlds online \(.*", re.IGNORECASE)
_CONCESSION = re.compile(r"[12] (resign|agree-draw|lose-on-time)")


def split_record(text: str) -> list[str] | None:
    """The lines of the same record in the general form, or None if nothing shows that it is of Homeworlds."""
    lines = text.split("\n")
    if any(map(_NUMBERED.match, lines)):
        found: SiteRecord | None = _super_duper_games(lines)
    else:
        found = arena_record(lines) or live_record(lines)
    if found is None:
        return by_hand.completed(lines)
    names = [listed("names", found.names)] if found.names else []
    return [*names, *found.remarks, *(f"{number}. {turn}" for number, turn in enumerate(found.turns, 1))]


def join_record(turns: Sequence[str], names: Sequence[str]) -> str:
    """As SuperDuperGames writes a game: numbered turns, each under its player's name, an action to a line."""
    # Its colons and commas end a name, and it tells players apart by their homes, which bear their names.
    taken = {"*"}
    players = []
    for seat, name in enumerate(names, 1):
        written = re.sub(r"[:,]", "_", " ".join(plain(name).split()))
        players.append(unlike(taken, written or home_name(seat), " "))
    systems: dict[str, str] = {}

    def written_as(word: str, slot: str) -> str:
        if slot == "NAME" and word.casefold() not in systems:
            systems[word.casefold()] = unlike(taken, word, "_")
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
                systems[words.pop().casefold()] = one_word(players[mover])
            elif verb_of(verb):
                words = list(map(written_as, words, slots_of(verb)))
            actions.append(" ".join([verb, *words]))
        lines += [f"{number}) {players[mover]}: " + "\n".join(actions), ""]
        # An offer of a draw has a number, but leaves the same player to move.
        mover = mover if all(map(_CONCESSION.fullmatch, parts)) else 1 - mover
    return "\n".join(lines)


def _super_duper_games(lines: list[str]) -> SiteRecord:
    head = [line.strip() for line in takewhile(lambda line: not _NUMBERED.match(line), lines)]
    spelt = {name.casefold(): name for name in _participants(head)}
    players = list(spelt)
    seats: list[str] = []
    turns: list[list[str]] = []
    # Until the first turn we are in the header, which like chat runs on until a turn starts.
    chatting = True
    skipped: set[int] = set()
    for line in lines:
        numbered = _NUMBERED.match(line)
        if numbered and (not players or numbered[2].strip().casefold() in players):
            if int(numbered[1]) == len(turns) + 1:
                player, line, chatting = checked(numbered[2].strip()), numbered[3].strip(), False
                turns.append([])
                skipped.clear()
                if player.casefold() not in seats:
                    seats.append(player.casefold())
                    spelt.setdefault(player.casefold(), player)
                check_two(seats)
                prefix = f"{seats.index(player.casefold()) + 1}: "
            elif chatting:
                skipped.add(int(numbered[1]))
            else:
                raise Unreadable(f"Turn {len(turns)} is followed by turn {numbered[1]}.")
        chatting = chatting or bool(_CHAT.match(line))
        if not chatting and line.strip():
            # Without the site's header it was typed by hand, so a line may hold several actions.
            several = not players and len(turns) > 2 and re.search(r"[;,/] ?[a-zA-Z]+ ", line)
            actions = line.strip() if several else _first_action(line, player, players or seats)
            turns[-1].append(("" if turns[-1] else prefix) + actions)
    # Chat can quote a later turn, but a run of them means that the real next turn was lost.
    if not turns or any(number > len(turns) and number + 1 in skipped for number in skipped):
        raise Unreadable(f"Turn {len(turns) + 1} is missing from the record.")
    names = [legible(spelt[player]) for player in dict.fromkeys([*seats, *players])]
    return SiteRecord(["; ".join(turn) for turn in turns], [*names, ""][:2], _remarks(head))


def _remarks(head: list[str]) -> list[str]:
    """The site puts `Started:` and `Ended:` on one line."""
    parts = (" ".join(part.split()) for line in head for part in re.split(r"(?i), (?=ended:)", legible(line)))
    return list(filter(REMARK.fullmatch, (f"title: {part}" if _TITLE.match(part) else part for part in parts)))


def _participants(lines: list[str]) -> list[str]:
    for line in lines:
        if found := _PARTICIPANTS.match(line):
            check_two(names := found[1].split(",", 2))
            return [checked(re.sub(r"\(\w\)$", "", name.strip()).strip()) for name in names]
    return []


def _first_action(line: str, player: str, players: list[str]) -> str:
    """The site ignored whatever followed an action's last word, even another action."""
    if _CONCESSION.fullmatch(line.strip()):
        return line.strip()
    first, *words = line.split()
    verb = verb_of(first)
    if verb is None:
        return one_word(first)
    slots = slots_of(verb)
    for at, slot in enumerate(slots):
        # A home bears its player's name, which may be several words if the line has that many to spare.
        if slot == "SYSTEM" and (spare := len(words) - len(slots)) > 0:
            names = (name for name in map(str.split, players) if len(name) <= spare + 1)
            fitting = (len(name) for name in names if name == [word.casefold() for word in words[at : at + len(name)]])
            end = at + max([1, *fitting])
            words[at:end] = ["_".join(words[at:end])]
    return " ".join([verb, *map(one_word, words[: len(slots)]), *([one_word(player)] if verb == "homeworld" else [])])
