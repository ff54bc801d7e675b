"""The dice, and rolling them as an action of chance."""

import functools
import itertools
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from rules.actions import CHANCE, Action, IllegalAction, Source, require
from rules.gestures import Button, Gesture
from rules.layout import Place, Site
from rules.pieces import Colour, Size
from rules.state import State
from rules.table import Die, Point

WILD = "wild"
"""The Atom, or the word, on any die that has one."""

Faces = tuple[str, ...]


class DieKind(NamedTuple):
    name: str
    faces: Faces
    spoken: Faces
    """What to call each face aloud."""
    printed: Faces = ()
    """What each face shows, where a game calls it something else."""

    def showing(self, face: str) -> Die:
        return Die(self.name, (self.printed or self.faces)[self.faces.index(face)], (0, 0))

    def say(self, face: str) -> str:
        return self.spoken[self.faces.index(face)] if face in self.faces else face


DIE_COLOURS = (Colour.RED, Colour.YELLOW, Colour.GREEN, Colour.CYAN, Colour.PURPLE)
_COLOUR_FACES = tuple(colour.value for colour in DIE_COLOURS)
_TREEHOUSE_FACES = ("tip", "aim", "hop", "dig", "swap", WILD)

STANDARD_DIE = DieKind("standard", tuple("123456"), tuple("123456"))
PYRAMID_DIE = DieKind(
    "pyramid",
    ("S", "M", "L", "SM", "SL", "ML"),
    ("Small", "Medium", "Large", "Small/Medium", "Small/Large", "Medium/Large"),
)
COLOUR_DIE = DieKind("colour", (*_COLOUR_FACES, WILD), (*_COLOUR_FACES, "the Atom"))
TREEHOUSE_DIE = DieKind("treehouse", _TREEHOUSE_FACES, tuple(map(str.title, _TREEHOUSE_FACES)))


def sizes_on(face: str) -> tuple[Size, ...]:
    """The one or two sizes on a face of the Pyramid die."""
    return tuple(size for size in Size if size.name[0] in face)


def colours_on(face: str) -> tuple[Colour, ...]:
    """The colours that a face of the Color die allows: all five for the Atom."""
    return DIE_COLOURS if face == WILD else (Colour(face),)


def numbers(faces: Iterable[str]) -> list[int]:
    return [int(face) for face in faces]


@functools.cache
def outcomes(dice: tuple[DieKind, ...]) -> Mapping[Faces, int]:
    """Every roll of these dice, and in how many ways it comes up."""
    return Counter(_in_order(dice, faces) for faces in itertools.product(*(die.faces for die in dice)))


def _in_order(dice: Sequence[DieKind], faces: Sequence[str]) -> Faces:
    """Dice of one kind cannot be told apart, so 5 and 2 is the same roll as 2 and 5."""
    runs = itertools.groupby(zip(dice, faces, strict=True), key=lambda pair: pair[0])
    return tuple(face for die, run in runs for face in sorted((face for _, face in run), key=die.faces.index))


def listed(words: Sequence[str], last: str = "and") -> str:
    """The words as a phrase: "Peek, Peek and Set"."""
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


@dataclass(frozen=True)
class Roll(Action):
    """What the dice show, in the order of `Rolling.to_roll`: `0 roll SM,red`."""

    faces: tuple[str, ...]

    source = Source.PHONE
    implied = True

    def apply(self, state: "Rolling") -> "Rolling":
        dice = state.to_roll()
        require(dice and self.seat == CHANCE, "There is nothing to roll now.")
        require(len(self.faces) == len(dice), f"Roll {'one die' if len(dice) == 1 else f'{len(dice)} dice'}.")
        for die, face in zip(dice, self.faces, strict=True):
            require(face in die.faces, f"The {die.name} die shows {listed(die.faces, 'or')}.")
        return state.rolled(_in_order(dice, self.faces))

    def sentence(self, state: "Rolling") -> str:
        shown = [die.say(face) for die, face in zip(state.to_roll(), self.faces, strict=False)]
        return f"{state.roller()} rolls {listed(shown or self.faces)}."

    def gestures(self, state: "Rolling") -> list[Gesture]:
        """Like dice may be tapped in any order."""
        dice = zip(state.to_roll(), self.faces, strict=True)
        buttons = [Button(kind.say(face), die=Die(kind.name, face, (0, 0))) for kind, face in dice]
        kinds = [kind.name for kind in state.to_roll()]
        return [order for order in itertools.permutations(buttons) if [b.die and b.die.kind for b in order] == kinds]


@dataclass(frozen=True)
class RollAgain(Action):
    """A player's choice to pick the dice up. See `Rolling.picked_up`."""

    source = Source.PHONE
    implied = True

    def apply(self, state: "Rolling") -> "Rolling":
        return state.picked_up()

    def sentence(self, state: "Rolling") -> str:
        return f"{state.name(self.seat)} will roll again."


@dataclass(frozen=True, kw_only=True)
class Rolling(State):
    """A game with dice. List `Roll` among its ACTIONS; `attempts` is asked only for players' seats."""

    dice: tuple[str, ...] = ()
    """The faces showing. Empty until they are rolled."""

    def to_roll(self) -> tuple[DieKind, ...]:
        """The dice that the game is waiting for, if any."""
        raise NotImplementedError

    def rolled(self, faces: Faces) -> Self:
        """What a roll does. Leaving `dice` empty has them rolled again."""
        return self.but(dice=faces)

    def picked_up(self) -> Self:
        """The state after `RollAgain`, or IllegalAction."""
        raise IllegalAction("The roll stands: you may not roll again.")

    def roll_shown(self, dice: Sequence[Die]) -> Action | None:
        wanted = self.to_roll()
        left = [die for die in dice if any(die.kind == kind.name for kind in wanted)]
        if not wanted or Counter(die.kind for die in left) != Counter(kind.name for kind in wanted):
            return None
        faces = []
        for kind in wanted:
            left.remove(die := next(die for die in left if die.kind == kind.name))
            faces += [face for face in kind.faces if kind.showing(face).face == die.face][:1]
        return Roll(CHANCE, _in_order(wanted, faces)) if len(faces) == len(wanted) else None

    def dice_of(self, action: Action) -> Sequence[Die]:
        return list(map(DieKind.showing, self.to_roll(), action.faces)) if isinstance(action, Roll) else ()

    def roller(self) -> str:
        return self.name(self.turn) if self.turn else "The table"

    def to_act(self) -> Sequence[int]:
        return (CHANCE,) if self.to_roll() else super().to_act()

    def legal(self, seat: int) -> Iterable[Action]:
        if seat == CHANCE and (dice := self.to_roll()):
            return _rolls(dice)
        return super().legal(seat)

    def weight(self, action: Action) -> float:
        return outcomes(self.to_roll()).get(action.faces, 0) if isinstance(action, Roll) else super().weight(action)

    def next_turn(self) -> Self:
        return super().next_turn().but(dice=())


@functools.cache
def _rolls(dice: tuple[DieKind, ...]) -> tuple[Roll, ...]:
    return tuple(Roll(CHANCE, faces) for faces in outcomes(dice))


def dice_place(dice: Sequence[DieKind], faces: Sequence[str], at: Point) -> Place:
    """Where the rolled dice lie. Nothing is there before the roll."""
    shown = tuple(Die(die.name, face, (0, 0)) for die, face in zip(dice, faces, strict=False))
    return Place("dice", at, site=Site.ASIDE, width=24 * len(dice), dice=shown, label="the dice")
