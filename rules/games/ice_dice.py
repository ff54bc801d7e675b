"""Ice Dice, by Andrew Looney: press your luck for pieces, and collect three one-colour Trios."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import ClassVar, Self

from rules.actions import CHANCE, Action, EndTurn, require
from rules.diagram import Diagram
from rules.game import Game
from rules.gestures import Button, Gesture, Tap
from rules.layout import Layout, Matters, Place, upright
from rules.mechanics.areas import CLEAR_MM, area, round_the_table
from rules.mechanics.banks import Heap, bank_place, heap, minus, plus, rest_of, stock_of, with_seat
from rules.mechanics.dice import (
    COLOUR_DIE,
    DIE_COLOURS,
    PYRAMID_DIE,
    DieKind,
    Faces,
    Roll,
    RollAgain,
    Rolling,
    colours_on,
    dice_place,
    sizes_on,
)
from rules.mechanics.trios import monochrome_trios
from rules.options import Basis, Option, Setup
from rules.pieces import Colour, Piece
from rules.shifts import shifts
from rules.state import Outcome

BANK, COUNTER = "bank", "counter"
TRIOS_TO_WIN = 3

_STOCKS = {players: stock_of(DIE_COLOURS, players) for players in (2, 3)}
_DICE = (PYRAMID_DIE, COLOUR_DIE)
_VAULT, _COUNTER = (170.0, 100.0), (170.0, 34.0)
_BUST = "You have Busted Out: that colour is already on the Counter, so its pieces go back to the Bank."


@dataclass(frozen=True)
class Take(Action):
    """A piece goes to the Counter, from `bank` or, as a steal, from `vault-2`."""

    piece: Piece
    origin: str

    def apply(self, state: "IceDice") -> "IceDice":
        require(state.dice and not state.taken, "Each roll gives one piece.")
        require(not state.busted, "That roll ends your turn." if state.setup["keep-going"] else _BUST)
        require(self.piece.size in sizes_on(state.dice[0]), "Take a size that the Pyramid die shows.")
        require(self.piece.colour in colours_on(state.dice[1]), "Take the colour that the Color die shows.")
        require(self.piece.colour not in state.colours, "With the Atom, choose a colour that is not on the Counter.")
        vaults = state.vaults
        if self.origin == BANK:
            require(self.piece in state.bank, f"The Bank has no {self.piece}.")
        else:
            victim = state.owners.get(self.origin, self.seat)
            require(victim != self.seat, "A piece comes from the Bank, or is stolen from an opponent's Vault.")
            require(self.piece not in state.bank, f"You may steal a {self.piece} only when the Bank has none.")
            require(self.piece in vaults[victim - 1], f"{state.name(victim)} has no {self.piece} to steal.")
            vaults = with_seat(vaults, victim, minus(vaults[victim - 1], self.piece))
        after = state.but(counter=plus(state.counter, self.piece), vaults=vaults)
        return after.but(dice=()) if state.setup["keep-going"] else after.but(taken=True)

    def sentence(self, state: "IceDice") -> str:
        if victim := state.owners.get(self.origin):
            return f"{state.name(self.seat)} steals {state.name(victim)}'s {self.piece}."
        return f"{state.name(self.seat)} puts a {self.piece} on the Counter."

    def gestures(self, state: "IceDice") -> list[Gesture]:
        return [(Tap(self.origin, self.piece), Tap(COUNTER))]


@dataclass(frozen=True)
class Vault(Action):
    """The Counter's pieces go to the Vault. That ends the turn, and a Rainbow earns another."""

    def apply(self, state: "IceDice") -> "IceDice":
        if state.setup["keep-going"]:
            require(state.busted, "Keep going: you roll until a colour on the Counter comes up again.")
        else:
            state.check_roll_is_used()
        require(state.counter, "There is nothing on the Counter.")
        after = state.but(vaults=with_seat(state.vaults, self.seat, plus(state.vaults[self.seat - 1], *state.counter)))
        return after.next_turn().but(turn=self.seat) if state.rainbow else after.next_turn()

    def sentence(self, state: "IceDice") -> str:
        who, count = state.name(self.seat), len(state.counter)
        if state.rainbow:
            return f"Rainbow Bonus: {who} vaults all five colours and goes again."
        return f"{who} vaults {count} {'piece' if count == 1 else 'pieces'}."

    def gestures(self, state: "IceDice") -> list[Gesture]:
        return [(Button("Stop and vault"),), (Tap(COUNTER), Tap(f"vault-{self.seat}"))]


@dataclass(frozen=True)
class BustOut(Action):
    """The roll leaves no choice, so the next roll shows that it was done even if the camera did not."""

    implied = True

    def apply(self, state: "IceDice") -> "IceDice":
        require(not state.setup["keep-going"], "Nobody Busts Out in Keep-Going: the Counter goes to your Vault.")
        require(state.busted, "Pieces go back to the Bank only when you roll a colour that is on the Counter.")
        return state.next_turn()

    def sentence(self, state: "IceDice") -> str:
        return f"{state.name(self.seat)} Busts Out, and the Counter goes back to the Bank."


@dataclass(frozen=True, kw_only=True)
class IceDice(Rolling):
    vaults: tuple[Heap, ...]
    counter: Heap = ()
    taken: bool = False
    """Whether the roll that is showing has given its piece."""

    ACTIONS = (Roll, RollAgain, Take, Vault, BustOut, EndTurn)
    MANY_ROLLS_A_TURN = True
    TERMS: ClassVar = {
        "Vault": "The pieces that you have kept. Three one-colour Trios there win.",
        "Counter": "Where the pieces of this turn wait. Roll a colour that is already there and you lose them.",
    }

    @classmethod
    def start(cls, setup: Setup, rng: Random) -> Self:
        return cls(setup=setup, turn=setup.first, vaults=((),) * setup.players)

    @property
    def stock(self) -> Heap:
        return _STOCKS[self.setup.players]

    @property
    def bank(self) -> Heap:
        return rest_of(self.stock, self.counter, *self.vaults)

    @property
    def owners(self) -> dict[str, int]:
        return {f"vault-{seat}": seat for seat in self.setup.seats}

    @property
    def colours(self) -> set[Colour]:
        return {piece.colour for piece in self.counter}

    @property
    def busted(self) -> bool:
        return bool(self.dice) and not self.taken and self.colours.issuperset(colours_on(self.dice[1]))

    @property
    def rainbow(self) -> bool:
        return len(self.colours) == len(DIE_COLOURS) and not self.setup["keep-going"]

    def choices(self) -> list[Piece]:
        """The pieces that the dice offer, whether or not there is one to be had."""
        if not self.dice or self.taken:
            return []
        colours = [colour for colour in colours_on(self.dice[1]) if colour not in self.colours]
        return [Piece(colour, size) for colour in colours for size in sizes_on(self.dice[0])]

    def must_take(self) -> bool:
        to_be_had = [self.vaults[self.turn - 1].count(piece) < self.setup.players for piece in self.choices()]
        return any(to_be_had) and (self.setup["must-take"] or all(to_be_had))

    def check_roll_is_used(self) -> None:
        require(self.dice, "Roll the dice first.")
        require(not self.busted, "That roll ends your turn." if self.setup["keep-going"] else _BUST)
        require(not self.must_take(), "First take the piece that you rolled, stealing it if the Bank has none.")

    def to_roll(self) -> tuple[DieKind, ...]:
        return () if self.dice else _DICE

    def rolled(self, faces: Faces) -> Self:
        return self.but(dice=faces, taken=False)

    def picked_up(self) -> Self:
        self.check_roll_is_used()
        require(not self.rainbow, "Rainbow Bonus: move all five pieces to your Vault, then start afresh.")
        return self.but(dice=(), taken=False)

    def check_turn_may_end(self) -> None:
        require(not self.setup["keep-going"], "Keep going: you roll until a colour on the Counter comes up again.")
        self.check_roll_is_used()
        require(not self.counter, "To stop, move the Counter's pieces to your Vault.")

    def next_turn(self) -> Self:
        return super().next_turn().but(counter=(), taken=False)

    def closes_turn(self, action: Action, after: Self) -> bool:
        return isinstance(action, Vault) or super().closes_turn(action, after)

    def attempts(self, seat: int) -> Iterator[Action]:
        bank = self.bank
        for piece in self.choices():
            yield from (Take(seat, piece, origin) for origin in ([BANK] if piece in bank else self.owners))
        yield from (RollAgain(seat), Vault(seat), BustOut(seat), EndTurn(seat))

    def scores(self) -> dict[int, int]:
        return {seat: len(monochrome_trios(vault)) for seat, vault in enumerate(self.vaults, 1)}

    def result(self) -> Outcome | None:
        for seat, vault in enumerate(self.vaults, 1):
            if len(vault) >= 3 * TRIOS_TO_WIN and len(monochrome_trios(vault)) >= TRIOS_TO_WIN:
                return Outcome((seat,), f"{self.name(seat)} has three one-colour Trios in their Vault.")
        return None

    def evaluate(self, seat: int) -> float:
        worth = {other: _progress(vault) for other, vault in enumerate(self.vaults, 1)}
        if not self.busted or self.setup["keep-going"]:
            worth[self.turn] = (worth[self.turn] + _progress(plus(self.vaults[self.turn - 1], *self.counter))) / 2
        return worth.pop(seat) - max(worth.values())

    def suggest(self, seat: int, rng: Random) -> Action | None:
        """The piece that helps most; then stop on three colours, or on a win."""
        if seat == CHANCE:
            return None
        actions = self.actions(seat)
        if takes := [action for action in actions if isinstance(action, Take)]:
            return max(takes, key=lambda take: self.play(take).evaluate(seat))
        if Vault(seat) in actions and (len(self.counter) >= 3 or self.play(Vault(seat)).outcome()):
            return Vault(seat)
        return actions[0]

    def lay_out(self) -> Layout:
        spots = round_the_table(self.setup.players, _VAULT, _COUNTER)
        side = _COUNTER[0] / 2 + CLEAR_MM + 90
        counter = area(COUNTER, "the Counter", (0, 0), _COUNTER, map(upright, self.counter), Matters.COLOUR, None)
        # With three, the far corners are taken, so the Bank and the dice come forward.
        y = 0 if self.setup.players == 2 else spots[0][1] / 2
        return Layout(
            (
                counter,
                *map(self._vault, self.setup.seats, spots),
                bank_place(self.bank, self.stock, (-side, y)),
                dice_place(_DICE, self.dice, (side - 110, y)),
            )
        )

    def diagram(self) -> Diagram:
        return Diagram(banks={BANK: DIE_COLOURS})

    def _vault(self, seat: int, at: tuple[float, float]) -> Place:
        stacks = [upright(*[piece] * count) for piece, count in Counter(self.vaults[seat - 1]).items()]
        return area(f"vault-{seat}", f"{self.name(seat)}'s Vault", at, _VAULT, stacks, Matters.COLOUR, seat)

    def rearranged(self, layout: Layout) -> Self:
        vaults = tuple(heap(layout[name].pieces) for name in self.owners)
        counter = heap(layout[COUNTER].pieces)
        rest_of(self.stock, counter, *vaults)
        taken = bool(self.dice) and (self.taken or len(counter) > len(self.counter))
        return self.but(vaults=vaults, counter=counter, taken=taken)

    def interpret(self, before: Layout, after: Layout) -> Sequence[Action]:
        moved, own, offered = shifts(before, after), f"vault-{self.turn}", self.choices()
        actions: list[Action] = [
            Take(self.turn, piece, start or BANK)
            for piece, start, end in sorted(moved, key=lambda shift: shift.piece not in offered)
            if end in (COUNTER, own) and start != COUNTER
        ]
        if any(shift.end == own for shift in moved):
            actions.append(Vault(self.turn))
        elif self.counter and not after[COUNTER].pieces:
            actions.append(BustOut(self.turn))
        return actions


def _progress(vault: Heap) -> float:
    """About 1 for each piece of the three Trios that are nearest to complete, and a little for the others."""
    held = Counter(vault)
    begun = Counter((piece.colour, copy) for piece, count in held.items() for copy in range(count))
    return sum(count for _, count in begun.most_common(TRIOS_TO_WIN)) + len(vault) / 10


GAME = Game(
    id="ice-dice",
    name="Ice Dice",
    designer="Andrew Looney",
    players=(2, 3),
    state=IceDice,
    complexity="simple",
    gear=("Pyramid die", "Color die"),
    minutes=15,
    summary="Keep rolling for more pieces, or stop before a colour repeats.",
    equipment="The Pyramid and Color dice, and for each player a Trio of each of the Color die's five colours.",
    how_to_play="""The pieces start in the Bank, off to one side. The middle of the table is the Counter, and your \
Vault is in front of you.

Roll both dice and put the piece that they describe on the Counter. Two sizes give you the choice, and the Atom is any \
colour not yet there. If the Bank has run out of the piece you choose, steal it from an opponent's Vault. If you \
already own them all, the roll gives nothing.

Now stop, and move the Counter's pieces into your Vault, or roll again. Roll a colour that is on the Counter and you \
Bust Out: everything there goes to the Bank, stolen pieces too. Reach all five colours and you vault them and take \
another turn.

Three one-colour Trios in your Vault win. They need not be three different colours, and other pieces do no harm.""",
    taps="The rolls of the dice.",
    options=(
        Option(
            "keep-going",
            "Keep-Going",
            False,
            help="Shelly Roache's version for young players: roll until a colour repeats, then keep everything on "
            "the Counter. There is no Rainbow Bonus.",
        ),
        Option(
            "must-take",
            "If any choice on the dice gives a piece, you must take one",
            True,
            Basis.HOUSE_RULING,
            help="Without this you may choose a piece that you own all of, and get nothing.",
        ),
    ),
    rulings=(
        "The roller chooses whom to steal from.",
        "Only pieces in the Vault count toward a win.",
        "In Keep-Going, an Atom with all five colours on the Counter ends the turn.",
        "The Vault of a player who resigns stays, and can be stolen from.",
    ),
)
