"""What a player can do, each with the rule that limits it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from rules.actions import Action, IllegalAction, Source, require
from rules.games.homeworlds.galaxy import NAMING, OVERPOPULATION, Pieces, System, free_berth, is_name, mirrored, other
from rules.games.homeworlds.star_map import BANK
from rules.gestures import Button, Gesture, Tap, either_way
from rules.layout import facing, upright
from rules.pieces import Colour, Piece, Size

if TYPE_CHECKING:
    from rules.games.homeworlds.state import Homeworlds

POWERS = {Colour.GREEN: "build", Colour.YELLOW: "move", Colour.RED: "attack", Colour.BLUE: "trade"}
ONE_ACTION = "A turn is one action, or one sacrifice and the actions that it buys."


@dataclass(frozen=True)
class Homeworld(Action):
    stars: Pieces
    ship: Piece
    name: str

    def apply(self, state: "Homeworlds") -> "Homeworlds":
        require(self.seat in state.homeless, "A player sets up only one homeworld.")
        require(len(self.stars) == 2, "A homeworld starts with two stars.")
        require(self.ship.size is Size.LARGE, "The first ship must be a Large.")
        _draw(state, *self.stars, self.ship)
        _check_name(state, self.name)
        home = System(self.name, self.seat, tuple(sorted(self.stars)), ((), ())).plus(self.seat, self.ship)
        systems = tuple(sorted((*state.systems, home), key=lambda system: system.home))
        return state.but(systems=systems, homeless=state.homeless - {self.seat}, turn=other(self.seat))

    def sentence(self, state: "Homeworlds") -> str:
        stars = " and ".join(map(str, self.stars))
        return f"{state.name(self.seat)} sets up a {stars} homeworld with a {self.ship} ship."

    def gestures(self, state: "Homeworlds") -> list[Gesture]:
        return [(*stars, Tap(BANK, self.ship)) for stars in either_way(*(Tap(BANK, star) for star in self.stars))]


@dataclass(frozen=True)
class Build(Action):
    ship: Piece
    system: str

    def apply(self, state: "Homeworlds") -> "Homeworlds":
        system, colour = _powered(state, self.seat, self.system, Colour.GREEN), self.ship.colour
        if all(ship.colour != colour for ship in system.ships(self.seat)):
            raise IllegalAction(f"You can build a {colour} ship only where you already have a {colour} ship.")
        smallest = state.smallest(colour)
        if smallest is None:
            raise IllegalAction(f"The bank has no {colour} piece left to build.")
        if smallest != self.ship:
            raise IllegalAction(
                f"You must build the smallest {colour} piece in the bank, a {smallest.size.name.title()}."
            )
        return state.spent(system.plus(self.seat, self.ship))

    def sentence(self, state: "Homeworlds") -> str:
        return f"{state.name(self.seat)} builds a {self.ship} at {_where(state, self.seat, self.system)}."

    def gestures(self, state: "Homeworlds") -> list[Gesture]:
        ships = (ship for ship in state.system(self.system).ships(self.seat) if ship.colour == self.ship.colour)
        button = Button("Build", (upright(self.ship),))
        by_ship = ((_ship(state, self.seat, ship, self.system), button) for ship in ships)
        return [(Tap(BANK, self.ship), Tap(self.system)), *by_ship]


@dataclass(frozen=True)
class Trade(Action):
    ship: Piece
    new: Piece
    system: str

    def apply(self, state: "Homeworlds") -> "Homeworlds":
        system = _powered(state, self.seat, self.system, Colour.BLUE)
        _check_owned(system, self.seat, self.ship)
        require(self.new.size == self.ship.size, "A trade must be for a piece of the same size.")
        require(self.new.colour != self.ship.colour, "A trade must be for a piece of a different colour.")
        _draw(state, self.new)
        return state.spent(system.minus(self.seat, self.ship).plus(self.seat, self.new))

    def sentence(self, state: "Homeworlds") -> str:
        where = _where(state, self.seat, self.system)
        return f"{state.name(self.seat)} trades a {self.ship} for a {self.new} at {where}."

    def gestures(self, state: "Homeworlds") -> list[Gesture]:
        return [(_ship(state, self.seat, self.ship, self.system), Tap(BANK, self.new))]


@dataclass(frozen=True)
class Move(Action):
    ship: Piece
    start: str
    end: str

    def apply(self, state: "Homeworlds") -> "Homeworlds":
        start, end = _powered(state, self.seat, self.start, Colour.YELLOW), state.system(self.end)
        _check_owned(start, self.seat, self.ship)
        _check_connected(start, end.stars)
        return state.spent(start.minus(self.seat, self.ship), end.plus(self.seat, self.ship))

    def sentence(self, state: "Homeworlds") -> str:
        start, end = _where(state, self.seat, self.start), _where(state, self.seat, self.end)
        return f"{state.name(self.seat)} moves a {self.ship} from {start} to {end}."

    def gestures(self, state: "Homeworlds") -> list[Gesture]:
        return [(_ship(state, self.seat, self.ship, self.start), Tap(self.end))]


@dataclass(frozen=True)
class Discover(Action):
    ship: Piece
    start: str
    star: Piece
    name: str

    def apply(self, state: "Homeworlds") -> "Homeworlds":
        start = _powered(state, self.seat, self.start, Colour.YELLOW)
        _check_owned(start, self.seat, self.ship)
        _check_connected(start, (self.star,))
        _draw(state, self.star)
        _check_name(state, self.name)
        found = System(self.name, 0, (self.star,), ((), ()), free_berth(state.systems, self.star))
        return state.spent(start.minus(self.seat, self.ship), found.plus(self.seat, self.ship))

    def sentence(self, state: "Homeworlds") -> str:
        start = _where(state, self.seat, self.start)
        return f"{state.name(self.seat)} moves a {self.ship} from {start} to a new {self.star} star, {self.name}."

    def gestures(self, state: "Homeworlds") -> list[Gesture]:
        return [(_ship(state, self.seat, self.ship, self.start), Tap(BANK, self.star))]


@dataclass(frozen=True)
class Attack(Action):
    ship: Piece
    system: str

    button = "Capture"

    def apply(self, state: "Homeworlds") -> "Homeworlds":
        system, enemy = _powered(state, self.seat, self.system, Colour.RED), other(self.seat)
        if self.ship not in system.ships(enemy):
            raise IllegalAction(
                f"Only enemy ships can be attacked, and the enemy has no {self.ship} at {system.label}."
            )
        largest = max(ship.size for ship in system.ships(self.seat))
        if largest < self.ship.size:
            raise IllegalAction(f"A {largest.name.title()} cannot attack a {self.ship.size.name.title()}.")
        return state.spent(system.minus(enemy, self.ship).plus(self.seat, self.ship))

    def sentence(self, state: "Homeworlds") -> str:
        return f"{state.name(self.seat)} captures a {self.ship} at {_where(state, self.seat, self.system)}."

    def gestures(self, state: "Homeworlds") -> list[Gesture]:
        return [(_ship(state, other(self.seat), self.ship, self.system),)]


@dataclass(frozen=True)
class Sacrifice(Action):
    ship: Piece
    system: str

    def apply(self, state: "Homeworlds") -> "Homeworlds":
        _check_founded(state, self.seat)
        require(state.power is None and state.left, ONE_ACTION)
        system = state.system(self.system)
        _check_owned(system, self.seat, self.ship)
        return state.changed([system.minus(self.seat, self.ship)], power=self.ship.colour, left=int(self.ship.size))

    def sentence(self, state: "Homeworlds") -> str:
        return f"{state.name(self.seat)} sacrifices a {self.ship} at {_where(state, self.seat, self.system)}."

    def gestures(self, state: "Homeworlds") -> list[Gesture]:
        return [(_ship(state, self.seat, self.ship, self.system),)]


@dataclass(frozen=True)
class Catastrophe(Action):
    system: str
    colour: Colour

    def apply(self, state: "Homeworlds") -> "Homeworlds":
        _check_founded(state, self.seat)
        system = state.system(self.system)
        if (count := system.population(self.colour)) < OVERPOPULATION:
            raise IllegalAction(f"A catastrophe needs four {self.colour} pieces, and {system.label} has {count}.")
        return state.changed([system.without(self.colour)], power=state.power, left=state.left)

    def sentence(self, state: "Homeworlds") -> str:
        where = _where(state, self.seat, self.system)
        return f"{state.name(self.seat)} calls a {self.colour} catastrophe at {where}."

    def gestures(self, state: "Homeworlds") -> list[Gesture]:
        return [(Button(f"{self.colour} catastrophe at {state.system(self.system).title}"),)]


@dataclass(frozen=True)
class Pass(Action):
    """Never implied, as ending a turn is: if it were, moving twice in a row could not be called."""

    source = Source.PHONE

    def apply(self, state: "Homeworlds") -> "Homeworlds":
        _check_founded(state, self.seat)
        require(not state.begun, "The turn has begun, so end it instead of passing.")
        return state.next_turn()

    def sentence(self, state: "Homeworlds") -> str:
        return f"{state.name(self.seat)} passes."


@dataclass(frozen=True)
class Transfer(Action):
    """Brain Transference. Seats follow the people, so the empires change hands and the Senior Officer is to move."""

    source = Source.PHONE
    button = "Change places"

    def apply(self, state: "Homeworlds") -> "Homeworlds":
        require(state.setup["brain-transference"], "This game is not played with Brain Transference.")
        require(self.seat == state.junior, "Only the Junior Officer may change places.")
        require(not state.swapped, "The Junior Officer may change places only once.")
        require(not state.homeless and not state.begun, "Change places at the start of a turn, once both homes stand.")
        return state.but(systems=mirrored(state.systems), swapped=True, turn=other(self.seat), bonus=0, recent=())

    def sentence(self, state: "Homeworlds") -> str:
        return f"{state.name(self.seat)} changes places with {state.name(other(self.seat))}."


def _ship(state: "Homeworlds", owner: int, ship: Piece, system: str) -> Tap:
    return Tap(system, ship, facing(other(owner) if state.swapped else owner, 2))


def _powered(state: "Homeworlds", seat: int, name: str, colour: Colour) -> System:
    """The system, if the seat may use that colour's power there now."""
    _check_founded(state, seat)
    require(state.left, "A sacrifice buys one action for each pip, and no more." if state.power else ONE_ACTION)
    system, verb = state.system(name), POWERS[colour]
    if state.power and state.power != colour:
        raise IllegalAction(f"A {state.power} sacrifice lets you {POWERS[state.power]}, not {verb}.")
    if not system.ships(seat):
        raise IllegalAction(f"You need a ship of your own at {system.label} to {verb} there.")
    if not state.power and not system.offers(seat, colour):
        raise IllegalAction(f"To {verb} you need {colour}: a star or your own ship in that system, or a sacrifice.")
    return system


def _check_founded(state: "Homeworlds", seat: int) -> None:
    require(seat not in state.homeless, "Your first turn must set up a homeworld: two stars and a Large ship.")


def _check_owned(system: System, seat: int, ship: Piece) -> None:
    if ship not in system.ships(seat):
        raise IllegalAction(f"You have no {ship} ship at {system.label}.")


def _check_connected(start: System, stars: Pieces) -> None:
    if not start.connects(stars):
        size = next(star.size for star in stars if not start.connects((star,))).name.title()
        raise IllegalAction(f"Those systems are not connected, because both have a {size} star.")


def _check_name(state: "Homeworlds", name: str) -> None:
    require(is_name(name), NAMING)
    if state.find(name):
        raise IllegalAction(f"There is already a system called {name}.")


def _draw(state: "Homeworlds", *pieces: Piece) -> None:
    for piece in pieces:
        if state.bank.get(piece, 0) < pieces.count(piece):
            raise IllegalAction(f"The bank has no {piece} left for that.")


def _where(state: "Homeworlds", seat: int, name: str) -> str:
    system = state.find(name)
    if system is None:
        return name
    if system.home:
        return "their homeworld" if system.home == seat else system.label
    return f"{system.label} {system.name}"
