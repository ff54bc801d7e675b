"""Treehouse, by Andrew Looney: rearrange your Trio, or the House, until the two match."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import ClassVar, Self

from rules.actions import Action, Source, Unreadable, require
from rules.game import Game
from rules.games.treehouse import lines
from rules.games.treehouse.lines import Line, results
from rules.games.treehouse.table import EXTENT, lines_like, stacks_of
from rules.gestures import Button, Gesture, Tap
from rules.layout import Layout, Matters
from rules.mechanics.areas import area, credited, round_the_table
from rules.mechanics.dice import TREEHOUSE_DIE, WILD, DieKind, Faces, Roll, Rolling, dice_place, listed
from rules.mechanics.supplies import SEAT_COLOURS
from rules.options import Basis, Option, Setup
from rules.state import ImpossibleLayout, Outcome

HOUSE = "house"

_MATTERS = Matters.ORDER | Matters.POSE | Matters.HEADING | Matters.SEQUENCE
_SIZE_NAMES = {"S": "Small", "M": "Medium", "L": "Large"}
_RULES = {
    "tip": "To Tip, lay one upright piece or one whole stack down, all pointing one way, with the top piece furthest.",
    "aim": "To Aim, point one piece that is not in a stack a new way: left, right or up.",
    "hop": "To Hop, move one upright piece, with whatever is on it, to a new spot in the line or onto another piece.",
    "dig": "To Dig, stand one flat piece up: in place, or further the way it points, in a gap or under another piece.",
    "swap": "To Swap, exchange just two pieces. Each points as it did, unless it goes into a stack.",
    WILD: "A Wild is one Tip, Aim, Hop, Dig or Swap.",
}


@dataclass(frozen=True)
class Arrange(Action):
    """The die's action, known by the line that it makes: `1 arrange house LS+up,M+right`."""

    place: str
    line: Line

    def apply(self, state: "Treehouse") -> "Treehouse":
        require(state.dice, "Roll the die first.")
        require(self.place in (HOUSE, f"trio-{self.seat}"), "You can never change another player's Trio.")
        face = state.dice[0]
        if self.place == HOUSE and face != WILD:
            require(not state.options(state.own), f"You can {face.title()} your own Trio, so you must.")
        index = state.places.index(self.place)
        require(self.line in state.options(state.lines[index]), _RULES[face])
        after = state.but(lines=(*state.lines[:index], self.line, *state.lines[index + 1 :]))
        # The turn stays with whoever ended the game, because ties go to them.
        return after if after.result() else after.next_turn()

    def sentence(self, state: "Treehouse") -> str:
        whose = "the House" if self.place == HOUSE else "their Trio"
        made = "; ".join(map(_spoken, self.line))
        return f"{state.name(self.seat)} {self._face(state)}s {whose}: {made}."

    def gestures(self, state: "Treehouse") -> list[Gesture]:
        result = tuple(stacks_of(self.line, SEAT_COLOURS[0]))
        return [(Tap(self.place), Button(self._face(state), result, plain=True))]

    def _face(self, state: "Treehouse") -> str:
        old = state.lines[0] if self.place == HOUSE else state.own
        faces = (face for face in (*state.dice, *lines.ACTIONS) if face != WILD and self.line in results(old, face))
        return next(faces, "change")


def _spoken(spot: lines.Spot) -> str:
    sizes = " on ".join(_SIZE_NAMES[size] for size in reversed(spot.sizes))
    return sizes if len(spot.sizes) > 1 else f"{sizes} {spot.way}"


@dataclass(frozen=True)
class Pass(Action):
    source = Source.PHONE
    implied = True

    def apply(self, state: "Treehouse") -> "Treehouse":
        require(state.dice, "Roll the die first.")
        require(not state.options(state.own), "You may pass only when your own Trio cannot do what you rolled.")
        return state.next_turn()

    def sentence(self, state: "Treehouse") -> str:
        return f"{state.name(self.seat)} passes."


@dataclass(frozen=True, kw_only=True)
class Treehouse(Rolling):
    lines: tuple[Line, ...]
    """The House, then each seat's Trio."""

    ACTIONS = (Roll, Arrange, Pass)
    TERMS: ClassVar = {face.title(): rule for face, rule in _RULES.items()}

    @classmethod
    def start(cls, setup: Setup, rng: Random) -> Self:
        house = lines.parse("<M S L>" if setup["mirrored"] else "<L S M>")
        return cls(setup=setup, turn=setup.first, lines=(house, *[lines.parse("[L M S]")] * setup.players))

    @property
    def places(self) -> list[str]:
        return [HOUSE, *(f"trio-{seat}" for seat in self.setup.seats)]

    @property
    def own(self) -> Line:
        return self.lines[self.turn]

    def options(self, line: Line) -> tuple[Line, ...]:
        """What the die that is showing can make of a line."""
        return results(line, *(lines.ACTIONS if WILD in self.dice else self.dice))

    def to_roll(self) -> tuple[DieKind, ...]:
        return () if self.dice else (TREEHOUSE_DIE,)

    def rolled(self, faces: Faces) -> Self:
        after = self.but(dice=faces)
        return after if after.options(self.own) or after.options(self.lines[0]) else self

    def attempts(self, seat: int) -> Iterator[Action]:
        yield from (Arrange(seat, self.places[seat], line) for line in self.options(self.own))
        yield from (Arrange(seat, HOUSE, line) for line in self.options(self.lines[0]))
        yield Pass(seat)

    def result(self) -> Outcome | None:
        if winners := credited(self, (seat for seat in self.setup.seats if self.lines[seat] == self.lines[0])):
            return Outcome(winners, f"The House is matched by {listed([self.name(seat) for seat in winners])}.")
        return None

    def evaluate(self, seat: int) -> float:
        steps = {other: lines.steps_from(self.lines[other])[self.lines[0]] for other in self.setup.seats}
        return -steps.pop(seat) + min(steps.values()) / 2

    def lay_out(self) -> Layout:
        places = []
        spots = round_the_table(self.setup.players, EXTENT, EXTENT)
        for seat, (name, line, at) in enumerate(zip(self.places, self.lines, ((0.0, 0.0), *spots), strict=True)):
            stacks = stacks_of(line, SEAT_COLOURS[(seat - 1 if seat else self.setup.players) % len(SEAT_COLOURS)])
            label = f"{self.name(seat)}'s Trio" if seat else "the House"
            places.append(area(name, label, at, EXTENT, stacks, _MATTERS, seat or None))
        return Layout((*places, dice_place((TREEHOUSE_DIE,), self.dice, (EXTENT[0] / 2 + 30, 0))))

    def rearranged(self, layout: Layout) -> Self:
        found = []
        for name, old in zip(self.places, self.lines, strict=True):
            alike = lines_like(layout[name].stacks)
            if not alike:
                raise ImpossibleLayout(f"There should be a line of one Small, Medium and Large for {layout[name]}.")
            # A covered piece is taken to be wherever the fewest actions would put it.
            found.append(min(alike, key=lines.steps_from(old).__getitem__))
        after = self.but(lines=tuple(found), dice=())
        return after.rolled(self.dice) if self.dice else after

    def interpret(self, before: Layout, after: Layout) -> Sequence[Action]:
        actions = []
        for name, old in zip(self.places, self.lines, strict=True):
            alike = lines_like(after[name].stacks)
            if alike and old not in alike:
                line = min(alike, key=lambda new: (new not in self.options(old), lines.steps_from(old)[new]))
                actions.append(Arrange(self.turn, name, line))
        return actions

    def position(self) -> str:
        return " / ".join(map(lines.written, self.lines))

    @classmethod
    def from_position(cls, setup: Setup, text: str, to_move: int) -> Self:
        parts = text.split("/")
        if len(parts) != setup.players + 1 or to_move not in setup.seats:
            raise Unreadable(f"Give the House and {setup.players} Trios between slashes, and a seat that is playing.")
        return cls(setup=setup, turn=to_move, lines=tuple(map(lines.parse, parts)))


GAME = Game(
    id="treehouse",
    name="Treehouse",
    designer="Andrew Looney",
    players=(2, 10),
    state=Treehouse,
    complexity="simple",
    gear=("Treehouse die",),
    minutes=10,
    summary="Tip, aim, hop, dig and swap until your three pieces match the House.",
    equipment="The Treehouse die, a Trio for each player and one for the House, in any colours.",
    how_to_play="""Your Trio starts as a Tree. In the middle is the House: an upright Small, with the Large and the \
Medium lying on either side and pointing away from it. Keep every line parallel to the House, and the House running \
across the camera's view. Whoever is holding the die starts.

Roll, and do that to your Trio. Tip lays a piece or a whole stack down. Aim points a lone piece left, right or up. Hop \
jumps an upright piece, and anything on it, into a gap or onto another piece. Dig stands a flat piece up, where it is \
or further the way it points, in a gap or under another piece. Swap exchanges two pieces, which keep their directions. \
Stacks are always upright.

If your Trio cannot do it, do it to the House or pass. If the House cannot either, roll again. A Wild is any one \
action, on your Trio or on the House.

Match the House exactly to win: a mirror image will not do. If several match at once, the one who caused it wins, and \
if they are not among them, those who match tie.""",
    taps="The roll of the die.",
    options=(
        Option(
            "mirrored",
            "The House starts with its Large on the right",
            False,
            Basis.HOUSE_RULING,
            help="The rules do not say which side is which.",
        ),
    ),
    rulings=(
        "A tipped stack falls in order, with its top piece furthest along.",
        "Left and right are the table's, the same for everyone, and are named as Player 1 sees them.",
    ),
)
