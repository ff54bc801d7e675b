"""The English log of Board Game Arena, rewritten in the plain notation."""

import re

from rules.actions import Unreadable
from rules.games.homeworlds.site_names import SiteRecord, check_two, checked, legible, one_word, unlike
from rules.names import NAME_LENGTH
from rules.records import UNFINISHED

_FOUNDS = " establishes a homeworld with "
_FOUNDING = re.compile(rf"(.+?){_FOUNDS}an? (\w+) ship at (\w+) and (\w+) binary stars", re.IGNORECASE)
_STAMP = re.compile(r"Move \d{1,6} ?:[\d/.: -]*+(?:[AP]M\b)? ?", re.IGNORECASE)
_FORMS = {
    r"builds an? (\w+) ship in (.+)": "build {0} {system}",
    r"trades an? (\w+) ship for an? (\w+) ship in (.+)": "trade {0} {1} {system}",
    r"captures an? (\w+) ship in (.+)": "attack {0} {system}",
    r"sacrifices an? (\w+) ship in (.+)": "sacrifice {0} {system}",
    r"triggers an? (\w+) catastrophe in (.+)": "catastrophe {system} {0}",
}
_SENTENCES = {re.compile(pattern, re.IGNORECASE): form for pattern, form in _FORMS.items()}
_MOVE = re.compile(r"moves an? (\w+) ship from (.+)", re.IGNORECASE)
_DISCOVERY = re.compile(r"discovers an? (\w+) system named (.+)", re.IGNORECASE)
_END = re.compile(r"ends (?:their|his|her) turn", re.IGNORECASE)
_TAKEN_BACK = re.compile(r"restarts (?:their|his|her) turn|concedes", re.IGNORECASE)
_NO_ACTION = re.compile(r"(?:offers|accepts|cancels) |is forgotten", re.IGNORECASE)
_SOMEONES_ACTION = re.compile(r"s an? (?:[rygb][123] s(?:hip|ystem)|\w++ catastrophe in) ", re.IGNORECASE)
_GAME_OVER = re.compile(r"(?:the )?end of (?:the )?game\b[ :(]*+(?:(tie)\b.*|(.+) wins!?)", re.IGNORECASE)
_DRAWN = re.compile(r"accepts (?:the|a) draw", re.IGNORECASE)
_HOME = "homeworld "


def arena_record(typed: list[str]) -> SiteRecord | None:
    """None if this is no such log."""
    if not any(_FOUNDS in " ".join(line.lower().split()) for line in typed if "stablishes" in line.lower()):
        return None
    lines = [" ".join(line.split()).removesuffix(".") for line in typed]
    lines = [line[stamp.end() :] if (stamp := _STAMP.match(line)) else line for line in lines]
    founded = [at for at, line in enumerate(lines) if _FOUNDING.match(line)]
    # The log beside a game in progress has the latest line first.
    if founded and any(map(_END.search, lines[: founded[0]])) and not any(map(_END.search, lines[founded[0] :])):
        lines.reverse()
    log = _Log()
    for line in lines:
        log.read(line)
    turns = log.turns + ([f"{log.mover}: {'; '.join([*log.actions, UNFINISHED])}"] if log.actions else [])
    return SiteRecord(turns, [*map(legible, log.players), ""][:2], log.endings) if turns else None


class _Log:
    def __init__(self) -> None:
        self.turns: list[str] = []
        self.actions: list[str] = []
        self.endings: list[str] = []
        self.mover = 0
        self.players: list[str] = []
        self._systems: dict[str, str] = {}
        """Our name for each of the site's, which tells `Homeworld Vega` from `Vega`."""
        self._taken = {"*"}
        self._discovery: re.Match[str] | None = None

    def read(self, line: str) -> None:
        if founding := _FOUNDING.match(line):
            player, ship, *stars = founding.groups()
            self.players.append(checked(player))
            check_two(self.players)
            home = self._named(_HOME + player, player)
            self.turns.append(f"{len(self.players)}: homeworld {' '.join(stars)} {ship} {home}")
            return
        if over := _GAME_OVER.fullmatch(line):
            self.endings.append("result: draw" if over[1] else f"winner: {legible(over[2])}")
            return
        # One name may start with the other, so the speaker is the one whom a known sentence follows.
        said = {
            seat: line[len(name) + 1 :]
            for seat, name in enumerate(self.players, 1)
            if line[: len(name) + 1].casefold() == f"{name} ".casefold()
        }
        if any(self._follow(seat, said[seat]) for seat in sorted(said, key=lambda seat: len(said[seat]))):
            return
        # Skipping it would turn a move into a pass, and a later move into a foul.
        if not said and _SOMEONES_ACTION.search(line):
            raise Unreadable(f"{line!r} looks like an action, but does not start with either player's name.")
        if said and re.search(r"\b(ship|catastrophe)\b", min(said.values(), key=len), re.IGNORECASE):
            raise Unreadable(f"{line!r} looks like an action, but is not one of Board Game Arena's sentences.")

    def _follow(self, seat: int, said: str) -> bool:
        """Whether this is a sentence that the site writes."""
        if found := _DISCOVERY.fullmatch(said):
            self._discovery = found
        elif _TAKEN_BACK.match(said):
            self.actions, self._discovery = [], None
            if said.lower().startswith("concedes"):
                self.endings += [f"result: {'0-1' if seat == 1 else '1-0'}", "termination: resignation"]
        elif _DRAWN.match(said):
            self.endings.append("result: draw")
        elif action := self._action(said):
            if self.actions and seat != self.mover:
                self._close()
            self.mover, self._discovery = seat, None
            self.actions.append(action)
        elif _END.match(said):
            if self.actions and seat != self.mover:
                self._close()
            self.mover = seat
            self._close()
        elif said.lower().startswith("has no ships in"):
            # The site judges defeat only when a turn has ended.
            if self.actions:
                self._close()
        else:
            return bool(_NO_ACTION.match(said))
        return True

    def _close(self) -> None:
        self.turns.append(f"{self.mover}: {'; '.join(self.actions) or 'pass'}")
        self.actions = []

    def _action(self, said: str) -> str | None:
        if move := _MOVE.fullmatch(said):
            star = self._discovery
            new = star and self._named(star[2], star[2])
            start, end = self._route(move[2])
            return f"discover {move[1]} {start} {star[1]} {new}" if star else f"move {move[1]} {start} {end}"
        for pattern, form in _SENTENCES.items():
            if found := pattern.fullmatch(said):
                return form.format(*found.groups(), system=self._system(found.groups()[-1]))
        return None

    def _route(self, text: str) -> tuple[str, str]:
        """`Homeworld Born to Fly to Vega` is parted where both sides are systems."""
        gaps = re.finditer(r"(?= to )", text[: 2 * NAME_LENGTH], re.IGNORECASE)
        routes = [(text[: gap.start()], text[gap.start() + len(" to ") :]) for gap in gaps]
        known = [route for route in routes if all(name.casefold() in self._systems for name in route)]
        if not routes or len(known) > 1:
            raise Unreadable(f"It is not clear which two systems {text!r} names.")
        start, end = (known or routes)[0]
        return self._system(start), self._system(end)

    def _named(self, theirs: str, ours: str) -> str:
        if theirs.casefold() not in self._systems:
            self._systems[theirs.casefold()] = unlike(self._taken, one_word(checked(ours)), "_")
        return self._systems[theirs.casefold()]

    def _system(self, name: str) -> str:
        found = self._systems.get(name.casefold()) or self._systems.get(_HOME + name.casefold())
        if not found:
            raise Unreadable(f"The log uses the system {name!r}, but no earlier line founds or discovers it.")
        return found
