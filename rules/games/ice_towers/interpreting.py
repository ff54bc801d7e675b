"""Which plays turned one set of towers into another? Everyone plays at once, so there may be several."""

import functools
import heapq
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from rules.games.ice_towers.plays import Cap, Mine, Play, Replay, SetDown, Showdown, Split
from rules.pieces import Piece, showing

if TYPE_CHECKING:
    from rules.games.ice_towers.state import IceTowers

Pieces = tuple[Piece, ...]

_MOST_STATES = 800
_MOST_PLAYS_WITH_A_FOUL = 5


def explain(state: "IceTowers", seen: Mapping[str, Pieces], most: int = 12) -> list[Play] | None:
    """Legal plays that leave these towers, by name; or else plays with one foul among them; or else None."""
    if Counter(piece for pieces in seen.values() for piece in pieces) - state.layout().pieces():
        return None
    search = _Search(state, seen)
    legal = search.run(0, most)
    return search.run(1, min(most, _MOST_PLAYS_WITH_A_FOUL)) if legal is None else legal


class _Search:
    """Best first, over the towers that changed."""

    def __init__(self, start: "IceTowers", seen: Mapping[str, Pieces]) -> None:
        self.start = start
        self.named = {tower.number: seen[str(tower.number)] for tower in start.towers if str(tower.number) in seen}
        wanted = Counter(seen.values())
        unnamed = wanted - Counter(self.named.values())
        self.untouched = set()
        for tower in start.towers:
            pieces = self.named.get(tower.number)
            if pieces is None and unnamed[tower.pieces] > 0:
                unnamed[pieces := tower.pieces] -= 1
            if pieces and _in_sight(pieces) == _in_sight(tower.pieces):
                self.untouched.add(tower.number)
                wanted[pieces] -= 1
        self.goal = sorted(map(_in_sight, wanted.elements()))
        self.links = _links(self.goal)

    def run(self, fouls: int, most: int) -> list[Play] | None:
        order = itertools.count()
        queue: list[tuple[float, int, IceTowers, list[Play], int]] = [(0, 0, self.start, [], fouls)]
        visited: set[object] = set()
        showdown = None
        while queue and len(visited) < _MOST_STATES:
            _, _, state, plays, fouls_left = heapq.heappop(queue)
            if len(plays) > most:
                continue
            # A piece that the camera merely missed must not be called a foul.
            if self._towers(state) == self.goal and not (fouls and len(state.held) > len(self.start.held)):
                if not state.stopped_by:
                    return plays
                if not showdown:
                    # It ends the game, so it yields to a story as short as putting the same pieces down one by one.
                    showdown, most = plays, min(most, len(plays) - 1 + self._held_after(plays[:-1]))
            if state.stopped_by or len(plays) + max(self._links_to_make(state) - len(state.held), 1) > most:
                continue
            for play in self._attempts(state):
                left = fouls_left if state.allows(play) else fouls_left - 1
                if left < 0 or (left < fouls_left and isinstance(play, Showdown)):
                    continue
                after = play.carry_out(state)
                key = (tuple(tower[:2] for tower in after.towers), after.held, after.stopped_by, left)
                if key not in visited:
                    visited.add(key)
                    cost = len(plays) + self._distance(after)
                    heapq.heappush(queue, (cost, next(order), after, [*plays, play], left))
        return showdown

    def _held_after(self, plays: Iterable[Play]) -> int:
        return len(functools.reduce(lambda state, play: play.carry_out(state), plays, self.start).held)

    def _towers(self, state: "IceTowers") -> list[Pieces]:
        return sorted(_in_sight(tower.pieces) for tower in state.towers if tower.number not in self.untouched)

    def _distance(self, state: "IceTowers") -> float:
        """Each play makes about one new link. Names only choose between towers that look alike."""
        misnamed = sum(self.named.get(tower.number, tower.pieces) != tower.pieces for tower in state.towers)
        return 1.5 * self._links_to_make(state) + 0.01 * misnamed

    def _links_to_make(self, state: "IceTowers") -> int:
        return (self.links - _links(self._towers(state))).total()

    def _attempts(self, state: "IceTowers") -> Iterator[Play]:
        """All that hands can do to the towers that changed, each credited to a player who might have done it."""
        towers = [tower for tower in state.towers if tower.number not in self.untouched]
        for held in state.held:
            yield from (Replay(held.seat, tower.number) for tower in towers)
            yield SetDown(held.seat)
        if len(state.held) > 1:
            yield Showdown(state.held[0].seat)
        free = [seat for seat in state.playing() if not state.holding(seat)]

        def likeliest(piece: Piece, own: bool) -> int:
            fitting = [seat for seat in state.playing() if (piece.colour in state.moves_for(seat)[: 1 + own]) == own]
            return min(fitting or state.playing(), key=lambda seat: seat not in free)

        for tower in towers:
            yield from (Cap(likeliest(tower.pieces[0], True), tower.number, t.number) for t in towers if t != tower)
            if not tower.lone:
                for level, piece in enumerate(tower.pieces, start=1):
                    if (seat := likeliest(piece, True)) in free:
                        yield Mine(seat, tower.number, level)
                    if level < len(tower.pieces):
                        yield Split(likeliest(piece, False), tower.number, level)


def _links(towers: Iterable[Pieces]) -> Counter[tuple[Piece | None, Piece]]:
    """What each piece stands on."""
    return Counter(link for pieces in towers for link in zip((None, *pieces), pieces, strict=False))


@functools.lru_cache(4096)
def _in_sight(pieces: Pieces) -> Pieces:
    """The same for a tower and for a camera's reading of it, which already lacks the covered pieces."""
    return pieces if showing(pieces) == pieces else _in_sight(showing(pieces))
