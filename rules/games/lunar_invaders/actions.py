"""What players do in Lunar Invaders. An order is announced, then answered, and only then carried out."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from rules.actions import Action, IllegalAction, Source, require
from rules.games.lunar_invaders.moons import FLANKS, FRAMES, landings, moon_of, pad
from rules.gestures import Gesture, Tap
from rules.mechanics.banks import minus, with_seat
from rules.mechanics.dice import listed
from rules.mechanics.supplies import piece_of, seat_of
from rules.pieces import Size, pips

if TYPE_CHECKING:
    from rules.games.lunar_invaders.state import LunarInvaders


@dataclass(frozen=True)
class Order(Action):
    """The one action of a turn."""

    price: ClassVar[int] = 1
    """The tokens that cancel it."""

    def done(self, state: "LunarInvaders") -> "LunarInvaders":
        """The moons once it is carried out, or IllegalAction."""
        raise NotImplementedError

    def retreats(self, state: "LunarInvaders") -> list[str]:
        """Where a unit that it pushes out may go."""
        return []

    def apply(self, state: "LunarInvaders") -> "LunarInvaders":
        state.check_free_to_act()
        after = self.done(state)
        if state.tokens[2 - self.seat] or len(self.retreats(state)) > 1:
            return state.but(announced=self)
        return after.next_turn()


@dataclass(frozen=True)
class Move(Order):
    """Also a Combine, onto one's own unit, and an Attack, onto an enemy's."""

    start: str
    end: str

    def done(self, state: "LunarInvaders", retreat: str | None = None) -> "LunarInvaders":
        unit, there = state.own_unit(self.seat, self.start), state.at(self.end)
        state.check_linked(self.start, self.end)
        require(
            state.pushed != (self.end, self.start), "No undos: a unit cannot go straight back where it was pushed from."
        )
        if state.owner(self.end) != 3 - self.seat:
            return state.placing({self.start: (), self.end: there + unit})
        require(pips(unit) >= pips(there), "To attack, a unit needs at least as many pips as the defender.")
        after = state.placing({self.start: (), self.end: unit})
        retreat = retreat or next(iter(self.retreats(state)), None)
        return after.placing({retreat: there}).but(pushed=(self.end, retreat)) if retreat else after

    def retreats(self, state: "LunarInvaders") -> list[str]:
        attack = state.owner(self.end) == 3 - self.seat
        return [space for space in state.links[self.end] if not state.at(space)] if attack else []

    def sentence(self, state: "LunarInvaders") -> str:
        who, start, end = state.name(self.seat), state.called(self.start), state.called(self.end)
        if state.owner(self.end) == 3 - self.seat:
            return f"{who} attacks {end} from {start}."
        return f"{who} moves from {start} to {end}{', and combines' if state.at(self.end) else ''}."


@dataclass(frozen=True)
class Divide(Order):
    start: str
    end: str
    size: Size
    """Of the piece that leaves."""

    def done(self, state: "LunarInvaders") -> "LunarInvaders":
        unit, leaving = state.own_unit(self.seat, self.start), piece_of(self.seat, self.size)
        state.check_linked(self.start, self.end)
        require(not state.at(self.end), "You may Divide only into an empty space.")
        if len(unit) == 1:
            require(
                self.size < unit[0].size, "A Medium divides into two Smalls, and a Large into a Medium and a Small."
            )
            unit = (leaving, piece_of(self.seat, unit[0].size - self.size))
            state.check_bank_has(self.start, unit)
        require(leaving in unit, f"That tower has no {self.size.word.title()}.")
        return state.placing({self.start: minus(unit, leaving), self.end: (leaving,)})

    def sentence(self, state: "LunarInvaders") -> str:
        start, end = state.called(self.start), state.called(self.end)
        return f"{state.name(self.seat)} divides a {self.size.word.title()} from {start} to {end}."


@dataclass(frozen=True)
class Transfer(Order):
    start: str
    end: str
    size: Size

    def done(self, state: "LunarInvaders") -> "LunarInvaders":
        unit, leaving = state.own_unit(self.seat, self.start), piece_of(self.seat, self.size)
        state.check_linked(self.start, self.end)
        require(
            state.owner(self.end) == self.seat, "A Transfer is between your own units: you cannot divide and attack."
        )
        require(len(unit) > 1, "A Transfer takes one piece from a tower of two or more.")
        require(leaving in unit, f"That tower has no {self.size.word.title()}.")
        return state.placing({self.start: minus(unit, leaving), self.end: (*state.at(self.end), leaving)})

    def sentence(self, state: "LunarInvaders") -> str:
        start, end = state.called(self.start), state.called(self.end)
        return f"{state.name(self.seat)} transfers a {self.size.word.title()} from {start} to {end}."


@dataclass(frozen=True)
class Build(Order):
    factory: str
    size: Size

    def done(self, state: "LunarInvaders") -> "LunarInvaders":
        require(self.factory in FLANKS and not state.at(self.factory), "You may Build only on an empty Factory.")
        flanked = all(state.owner(point) == self.seat for point in FLANKS[self.factory])
        require(flanked, "To Build you need the Control Points on both sides of the Factory.")
        bank = state.bank(self.seat)
        require(bank, "You have no pieces left in the Bank.")
        require(self.size == bank[0].size, f"You must Build your smallest piece in the Bank: a {bank[0]}.")
        return state.placing({self.factory: (bank[0],)})

    def sentence(self, state: "LunarInvaders") -> str:
        return f"{state.name(self.seat)} builds a {self.size.word.title()} on {state.called(self.factory)}."


@dataclass(frozen=True)
class Teleport(Order):
    """Of whatever is on the other moon's pad."""

    end: str

    price = 2

    def done(self, state: "LunarInvaders") -> "LunarInvaders":
        lands = any(self.end in landings(moon) for moon in FRAMES)
        require(lands, "A teleport lands on any space of the other moon but its Teleport Pad.")
        moon = moon_of(self.end)
        unit = state.beamed_by(self.seat, 3 - moon)
        after = state.placing({pad(3 - moon): (), self.end: unit})
        return after.but(home=moon) if seat_of(unit[0]) == moon else after

    def sentence(self, state: "LunarInvaders") -> str:
        destroying = ", destroying what is there" if state.at(self.end) else ""
        return f"{state.name(self.seat)} teleports to {state.called(self.end)}{destroying}."

    def gestures(self, state: "LunarInvaders") -> list[Gesture]:
        return [(Tap(pad(3 - moon_of(self.end))), Tap(self.end))]


@dataclass(frozen=True)
class Oblivion(Order):
    moon: int

    button = "Beam into oblivion"

    def done(self, state: "LunarInvaders") -> "LunarInvaders":
        unit = state.beamed_by(self.seat, self.moon)
        require(seat_of(unit[0]) != self.seat, "Only an enemy can be beamed into oblivion.")
        return state.placing({pad(self.moon): ()})

    def sentence(self, state: "LunarInvaders") -> str:
        return f"{state.name(self.seat)} beams the enemy on {state.called(pad(self.moon))} into oblivion."

    def gestures(self, state: "LunarInvaders") -> list[Gesture]:
        return [(Tap(pad(self.moon)),)]


@dataclass(frozen=True)
class MakeChange(Action):
    space: str
    sizes: tuple[Size, ...]
    """What the unit becomes, largest first."""

    def apply(self, state: "LunarInvaders") -> "LunarInvaders":
        state.check_free_to_act()
        old, new = state.own_unit(self.seat, self.space), tuple(piece_of(self.seat, size) for size in self.sizes)
        require(pips(new) == pips(old) and sorted(new) != sorted(old), "Change is other pieces with the same pips.")
        state.check_bank_has(self.space, new)
        return state.placing({self.space: new})

    def sentence(self, state: "LunarInvaders") -> str:
        pieces = listed([f"a {size.word.title()}" for size in self.sizes])
        return f"{state.name(self.seat)} changes the unit on {state.called(self.space)} for {pieces}."


@dataclass(frozen=True)
class Pass(Action):
    source = Source.PHONE
    implied = True

    def apply(self, state: "LunarInvaders") -> "LunarInvaders":
        state.check_free_to_act()
        require(not any(map(state.allows, state.orders(self.seat))), "You must act if you can.")
        return state.next_turn()

    def sentence(self, state: "LunarInvaders") -> str:
        return f"{state.name(self.seat)} can do nothing, and passes."


@dataclass(frozen=True)
class Answer(Action):
    """The other player's reply to an announced order."""

    source = Source.PHONE

    def _order(self, state: "LunarInvaders") -> Order:
        if state.announced is None:
            raise IllegalAction("Only an announced action can be answered, and only once: a token cannot stop a token.")
        return state.announced

    def _paying(self, state: "LunarInvaders", price: int) -> "LunarInvaders":
        held = state.tokens[self.seat - 1]
        require(
            price <= held, f"That costs {'two tokens' if price == 2 else 'a token'}, and you have {held or 'none'}."
        )
        return state.but(tokens=with_seat(state.tokens, self.seat, held - price))


@dataclass(frozen=True)
class Allow(Answer):
    implied = True
    button = "Let it happen"

    def apply(self, state: "LunarInvaders") -> "LunarInvaders":
        order = self._order(state)
        require(len(order.retreats(state)) < 2, "The defender must choose where to retreat.")
        return order.done(state).next_turn()

    def sentence(self, state: "LunarInvaders") -> str:
        return f"{state.name(self.seat)} lets it happen."


@dataclass(frozen=True)
class Retreat(Answer):
    end: str

    source = Source.CAMERA

    def apply(self, state: "LunarInvaders") -> "LunarInvaders":
        order = self._order(state)
        if not isinstance(order, Move) or self.end not in order.retreats(state):
            raise IllegalAction("An attacked unit retreats to an empty linked space, and not to the attacker's.")
        return order.done(state, self.end).next_turn()

    def sentence(self, state: "LunarInvaders") -> str:
        return f"{state.name(self.seat)} retreats to {state.called(self.end)}."


@dataclass(frozen=True)
class Cancel(Answer):
    """A Simple Stop, a Total Shut Down or Blocking Oblivion, according to the order."""

    button = "Stop it with tokens"

    def apply(self, state: "LunarInvaders") -> "LunarInvaders":
        return self._paying(state, self._order(state).price).next_turn()

    def sentence(self, state: "LunarInvaders") -> str:
        if isinstance(state.announced, Teleport):
            return f"{state.name(self.seat)} spends two tokens on a Total Shut Down."
        what = "to block oblivion" if isinstance(state.announced, Oblivion) else "on a Simple Stop"
        return f"{state.name(self.seat)} spends a token {what}."


@dataclass(frozen=True)
class TargetingError(Answer):
    end: str

    def apply(self, state: "LunarInvaders") -> "LunarInvaders":
        order = self._order(state)
        if not isinstance(order, Teleport):
            raise IllegalAction("Only a teleport can suffer a Targeting Error.")
        elsewhere = self.end != order.end and self.end in landings(moon_of(order.end))
        require(elsewhere, "A Targeting Error picks another space on the same moon, and never the Teleport Pad.")
        return Teleport(order.seat, self.end).done(self._paying(state, 1)).next_turn()

    def sentence(self, state: "LunarInvaders") -> str:
        return f"{state.name(self.seat)} spends a token on a Targeting Error: it lands on {state.called(self.end)}."
