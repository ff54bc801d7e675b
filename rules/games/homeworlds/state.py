"""A moment in a game of Homeworlds, which may be part-way through a turn."""

import zlib
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations_with_replacement
from random import Random
from typing import ClassVar, Self

from rules.actions import Action, EndTurn, IllegalAction, Unreadable, require
from rules.diagram import Diagram
from rules.errors import Refused
from rules.games.homeworlds import notation, sites, star_map, strategy, threats
from rules.games.homeworlds.actions import (
    ONE_ACTION,
    POWERS,
    Attack,
    Build,
    Catastrophe,
    Discover,
    Homeworld,
    Move,
    Pass,
    Sacrifice,
    Trade,
    Transfer,
)
from rules.games.homeworlds.galaxy import (
    KINDS,
    SEATS,
    System,
    bank_of,
    canonical_text,
    chart,
    free_name,
    home_name,
    other,
    position_text,
    read_position,
)
from rules.games.homeworlds.gathering import gather, systems_in
from rules.games.homeworlds.interpreting import interpret
from rules.layout import Layout
from rules.options import Setup
from rules.pieces import Colour, Piece, Size
from rules.state import ImpossibleLayout, Outcome, State
from rules.table import Table

_REMEMBERED_TURNS = 16
"""Enough to see a position three times in a cycle of eight turns, while a state stays the same size."""


@dataclass(frozen=True, kw_only=True)
class Homeworlds(State):
    systems: tuple[System, ...] = ()
    homeless: frozenset[int] = frozenset(SEATS)
    """The seats that have yet to set up."""
    begun: bool = False
    """Whether anything has been done this turn."""
    left: int = 1
    """The actions left this turn."""
    power: Colour | None = None
    """The colour sacrificed this turn."""
    bonus: int = 0
    """The Junior Officer's Timewarp turns still to come."""
    swapped: bool = False
    """After Brain Transference seat 1 sits on the far side."""
    recent: tuple[int, ...] = ()
    """Checksums of the positions that the last few turns left."""

    ACTIONS = (Homeworld, Build, Trade, Move, Discover, Attack, Sacrifice, Catastrophe, Pass, Transfer, EndTurn)
    TERMS: ClassVar = {
        "sacrifice": "Return a ship to the bank for one action of its colour per pip, in any of your systems.",
        "catastrophe": "Four pieces of a colour in one system, stars included, may all be sent to the bank.",
        "homeworld": "Your first system. You lose if a turn ends with no ship of yours there, or no star.",
        "discover": "Move a ship to a new star from the bank, of a size that its system lacks. It needs yellow.",
        "trade": "Swap a ship for one of the same size and another colour from the bank. It needs blue.",
    }
    INTERPRETS_FULLY = True

    @classmethod
    def start(cls, setup: Setup, rng: Random) -> Self:
        return cls(setup=setup, turn=setup.first, bonus=setup["timewarp"])

    # The galaxy.

    @cached_property
    def bank(self) -> dict[Piece, int]:
        return bank_of(self.systems)

    @property
    def junior(self) -> int:
        return self.setup["junior"]

    def smallest(self, colour: Colour) -> Piece | None:
        return next((piece for piece, count in self.bank.items() if count and piece.colour == colour), None)

    def find(self, name: str) -> System | None:
        name = name.casefold()
        for system in self.systems:
            if system.name.casefold() == name:
                return system
        return None

    def system(self, name: str) -> System:
        system = self.find(name)
        if system is None:
            raise IllegalAction(f"There is no system called {name} on the table: it is gone, or was never discovered.")
        return system

    def home(self, seat: int) -> System | None:
        for system in self.systems:
            if system.home == seat:
                return system
        return None

    def holds_home(self, seat: int) -> bool:
        home = self.home(seat)
        return bool(home.ships(seat)) if home else seat in self.homeless

    # Turns.

    def spent(self, *systems: System) -> Self:
        """After one action that leaves these systems as given."""
        return self.changed(systems, self.power, self.left - 1)

    def changed(self, systems: Iterable[System], power: Colour | None, left: int) -> Self:
        by_name = {system.name: system for system in (*self.systems, *systems)}
        standing = tuple(s for s in by_name.values() if s.stars and (s.home or any(s.fleets)))
        after = self.but(systems=standing, begun=True, power=power, left=left)
        # A turn that would lose the game waits for its player to end it, in case it was a slip.
        if left or not after.holds_home(self.turn) or any(system.overpopulated() for system in standing):
            return after
        return after.next_turn()

    def check_turn_may_end(self) -> None:
        require(self.begun, "Nothing has been played this turn. To do nothing, pass.")

    def next_turn(self) -> Self:
        systems = tuple(system for system in self.systems if any(system.fleets))
        again = self.bonus > 0 and self.turn == self.junior
        turn = self.turn if again else other(self.turn)
        checksum = zlib.crc32(f"{turn} {canonical_text(systems)}".encode())
        recent = (*self.recent[-_REMEMBERED_TURNS:], checksum)
        return self.but(
            systems=systems, turn=turn, begun=False, left=1, power=None, bonus=self.bonus - again, recent=recent
        )

    def closes_turn(self, action: Action, after: Self) -> bool:
        return not after.begun

    def out_of_turn(self, action: Action) -> str:
        return f"It is {self.name(self.turn)}'s turn. {ONE_ACTION}"

    def result(self) -> Outcome | None:
        if self.begun:
            return None
        fallen = [seat for seat in SEATS if not self.holds_home(seat)]
        if len(fallen) == 1:
            return Outcome((other(fallen[0]),), f"{self.name(fallen[0])}'s homeworld has fallen.")
        return Outcome((), "Both homeworlds have fallen, so it is a draw.") if fallen else None

    def legal(self, seat: int) -> Iterator[Action]:
        if seat in self.homeless:
            yield from self._homeworlds(seat)
            return
        for system in self.systems:
            yield from (Catastrophe(seat, system.name, colour) for colour in system.overpopulated())
            if self.left and system.ships(seat):
                yield from self._actions_at(seat, system)
        yield EndTurn(seat) if self.begun else Pass(seat)
        if self.allows(Transfer(seat)):
            yield Transfer(seat)

    def _homeworlds(self, seat: int) -> Iterator[Action]:
        ships = [piece for piece in KINDS if piece.size is Size.LARGE]
        for stars in combinations_with_replacement(KINDS, 2):
            choices = (Homeworld(seat, stars, ship, home_name(seat)) for ship in ships)
            yield from filter(self.allows, choices)

    def _actions_at(self, seat: int, system: System) -> Iterator[Action]:
        ships, name = list(dict.fromkeys(system.ships(seat))), system.name
        powers = {self.power} if self.power else {piece.colour for piece in (*system.stars, *ships)}
        stocked = [piece for piece, count in self.bank.items() if count]
        if Colour.RED in powers:
            largest = max(ship.size for ship in ships)
            targets = dict.fromkeys(system.ships(other(seat)))
            yield from (Attack(seat, target, name) for target in targets if target.size <= largest)
        if Colour.GREEN in powers:
            colours = dict.fromkeys(ship.colour for ship in ships)
            yield from (Build(seat, piece, name) for piece in map(self.smallest, colours) if piece)
        if Colour.BLUE in powers:
            for ship in ships:
                yield from (Trade(seat, ship, new, name) for new in stocked if new.size == ship.size and new != ship)
        if Colour.YELLOW in powers:
            ends = [end.name for end in self.systems if system.connects(end.stars)]
            stars, new_name = [star for star in stocked if system.connects((star,))], free_name(self.systems)
            for ship in ships:
                yield from (Move(seat, ship, name, end) for end in ends)
                yield from (Discover(seat, ship, name, star, new_name) for star in stars)
        if not self.power:
            yield from (Sacrifice(seat, ship, name) for ship in ships)

    def identity(self) -> Hashable:
        contents = tuple(sorted(system.contents for system in self.systems))
        return contents, self.turn, self.begun, self.left, self.power, self.bonus, self.swapped

    def forfeits(self, seat: int) -> bool:
        return not self.holds_home(seat)

    # The table.

    def lay_out(self) -> Layout:
        return replace(star_map.lay_out(self.systems, self.swapped), notes=tuple(self._notes()))

    def diagram(self) -> Diagram:
        return star_map.diagram(self.systems, self.swapped)

    def _notes(self) -> Iterator[str]:
        if self.result():
            return
        if self.turn in self.homeless:
            yield "Take two stars and then a Large ship from the bank. The ship points away from you."
        if self.power and self.left:
            yield f"The sacrifice leaves {self.left} more to {POWERS[self.power]}."
        if self.begun and not self.holds_home(self.turn):
            yield f"If the turn ends now, {self.name(self.turn)}'s homeworld falls."
        elif self.begun and not self.holds_home(other(self.turn)):
            yield "End the turn to win."
        if self.bonus and not self.homeless:
            yield f"Timewarp turns to come for {self.name(self.junior)}: {self.bonus}."
        if self.setup["red-alert"] and self.turn == self.junior and not self.begun and threats.red_alert(self):
            yield f"Red Alert! {self.name(self.junior)}'s homeworld could fall next turn."
        if not self.begun and self.recent and self.recent.count(self.recent[-1]) >= 3:
            yield "This position has come up three times. You may agree a draw."

    @classmethod
    def gather(cls, setup: Setup, table: Table) -> Layout:
        return gather(table)

    def interpret(self, before: Layout, after: Layout) -> Sequence[Action]:
        return interpret(self, systems_in(after, self.systems, self.swapped))

    def rarity(self, action: Action) -> float:
        """Roughly as in real records. A trade whose new ship is hidden looks like a sacrifice that buys nothing."""
        if isinstance(action, EndTurn) and self.power and self.left:
            return 20.0
        if isinstance(action, Catastrophe):  # No picture shows who called it.
            system = self.system(action.system)
            at_stake = system.stars + system.ships(other(action.seat))
            return 1.0 if any(piece.colour is action.colour for piece in at_stake) else 20.0
        rare = isinstance(action, Sacrifice) and (action.ship.size is Size.SMALL or action.ship.colour is Colour.BLUE)
        return 7.0 if rare else 1.0

    def rearranged(self, layout: Layout) -> Self:
        try:
            return self._with_systems(chart(systems_in(layout, self.systems, self.swapped)))
        except Refused as problem:
            raise ImpossibleLayout(str(problem)) from None

    def _with_systems(self, systems: tuple[System, ...]) -> Self:
        # With at most a new homeworld on the table, a missing home has yet to be set up. Later, it has fallen.
        opening = len(systems) <= 1 and all(len(s.stars) == 2 and len(s.pieces) == 3 for s in systems)
        homeless = frozenset(SEATS) - {system.home for system in systems} if opening else frozenset()
        return self.but(systems=systems, homeless=homeless, begun=False, left=1, power=None, recent=())

    # Texts.

    def position(self) -> str:
        return position_text(self.systems)

    @classmethod
    def from_position(cls, setup: Setup, text: str, to_move: int) -> Self:
        if to_move not in SEATS:
            raise Unreadable("The seat to move must be 1 or 2.")
        try:
            systems, stated = read_position(text)
        except Refused as problem:
            raise Unreadable(str(problem)) from None
        # Seat 1 is what callers give when nobody chose, so only seat 2 can contradict the text.
        if (stated, to_move) == (1, 2):
            raise Unreadable("The position says that the first player is to move, but seat 2 was asked for.")
        return cls(setup=setup, turn=stated or to_move)._with_systems(systems)

    def write_turn(self, actions: Sequence[Action]) -> str:
        return notation.write_turn(actions)

    def read_turn(self, text: str) -> list[Action]:
        return notation.read_turn(self, text)

    @classmethod
    def split_record(cls, text: str) -> list[str] | None:
        return sites.split_record(text)

    @classmethod
    def join_record(cls, turns: Sequence[str], names: Sequence[str]) -> str | None:
        return sites.join_record(turns, names)

    # Judgement.

    def evaluate(self, seat: int) -> float:
        return strategy.standing(self, seat) - strategy.standing(self, other(seat))

    def suggest(self, seat: int, rng: Random) -> Action | None:
        return strategy.suggest(self, rng)
