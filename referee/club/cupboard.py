"""The pyramids, boards, dice and decks that the table owns, and which games they are enough for."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from referee.storage.store import Store
from rules import registry
from rules.appearance import IN_PLAY
from rules.game import Game
from rules.layout import Matters
from rules.mechanics.dice import listed
from rules.options import Setup
from rules.pieces import Colour, Piece, Size
from rules.stand_ins import dressed

_VERSION = 1
_TRIOS_IN_THE_BOX = 3


@dataclass(frozen=True)
class Cupboard:
    """Until somebody says otherwise, it holds one Pyramid Arcade."""

    trios: Mapping[Colour, int]
    lacking: frozenset[str]
    """Of the gear that games name."""

    @staticmethod
    def open(store: Store) -> "Cupboard":
        kept = store.versioned_note("cupboard", _VERSION)
        trios = {colour: kept.get("trios", {}).get(colour, _TRIOS_IN_THE_BOX) for colour in Colour}
        return Cupboard(trios, frozenset(kept.get("lacking", ())))

    def save(self, store: Store) -> None:
        store.set_note("cupboard", {"version": _VERSION, "trios": dict(self.trios), "lacking": sorted(self.lacking)})

    def seats_for(self, game: Game) -> list[int]:
        """How many can play it, if any colour may stand in for another, and several for one."""
        if self.lacking & {*game.gear}:
            return []
        return [players for players in game.counts if self._has_pieces_for(game.setup(players))]

    def _has_pieces_for(self, setup: Setup) -> bool:
        pieces, any_colours = _needs(setup)
        if any_colours:
            return _most_of_a_size(pieces.elements()) <= sum(self.trios.values())
        sides = [_most_of_a_size(p for p in pieces.elements() if p.colour is colour) for colour in Colour]
        spare = sorted(count for count in self.trios.values() if count)
        for wanted in sorted(sides, reverse=True):
            while wanted > 0:
                if not spare:
                    return False
                spare.remove(taken := next((count for count in spare if count >= wanted), spare[-1]))
                wanted -= taken
        return True

    def clashes(self, new: Setup, running: Sequence[Setup]) -> list[str]:
        """What a new game needs that those on the table are using."""
        warnings = []
        for other in map(registry.find, dict.fromkeys(setup.game for setup in running)):
            if shared := [gear for gear in registry.find(new.game).gear if gear in other.gear]:
                warnings.append(f"{other.name} is using the {listed(shared)}.")
        needs = [_needs(setup) for setup in (new, *running)]
        taken = sum((pieces for pieces, any_colours in needs[1:] if not any_colours), Counter[Piece]())
        short = [
            colour
            for colour in Colour
            if any(
                taken[p] and taken[p] + needs[0][0][p] > self.trios[colour] for p in needs[0][0] if p.colour is colour
            )
        ]
        if running and _most_of_a_size(p for pieces, _ in needs for p in pieces.elements()) > sum(self.trios.values()):
            warnings.append("There are not enough pyramids for this and the games on the table.")
        elif short and not needs[0][1]:
            warnings.append(f"The {listed(short)} pyramids are in use. Let other colours stand in for them.")
        return warnings


def all_gear() -> list[str]:
    return sorted({gear for game in registry.games().values() for gear in game.gear}, key=str.casefold)


@lru_cache(256)
def _needs(setup: Setup) -> tuple[Counter[Piece], bool]:
    """The real pieces, and whether any colours will do."""
    layout = dressed(registry.find(setup.game).start(setup).layout(), setup)
    used = Counter(piece for place in layout if place.name != "box" for piece in place.pieces)
    return used, {Matters.COLOUR in place.matters for place in layout if place.site in IN_PLAY} == {False}


def _most_of_a_size(pieces: Iterable[Piece]) -> int:
    counts = Counter(piece.size for piece in pieces)
    return max(counts[size] for size in Size)
