"""A moment in a game. Each game subclasses `State` as a frozen dataclass and fills in the hooks."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any, ClassVar, NamedTuple, Self, final

from rules.actions import CHANCE, Action, Concession, IllegalAction, Unreadable, parse_action, require
from rules.errors import Refused
from rules.jottings import Jotting
from rules.layout import Layout, Site
from rules.options import Setup
from rules.pieces import Colour, Piece
from rules.shifts import Shift, shifts
from rules.table import Die, Table


class Outcome(NamedTuple):
    winners: tuple[int, ...]
    """Empty for a draw, or when everyone has lost."""
    why: str


class ImpossibleLayout(Refused):
    """No state of the game lies like this. The message says what is missing or misplaced."""


@dataclass(frozen=True, kw_only=True)
class State:
    setup: Setup
    turn: int = 1
    """Whose turn it is, even while chance or another seat acts. 0 in a game without turns."""
    resigned: frozenset[int] = frozenset()
    drawing: frozenset[int] = frozenset()

    ACTIONS: ClassVar[tuple[type[Action], ...]] = ()
    """Every kind of action in the game, so that their texts parse."""
    OWN_COLOURS: ClassVar[bool] = False
    """Each player brings the same pieces in a colour of their choice, which `rearranged` takes from the table."""
    CARDS: ClassVar[bool] = False
    """Cards lie face up in its layouts, for the camera to read."""
    INTERPRETS_FULLY: ClassVar[bool] = False
    """`interpret` finds any legal way from one layout to another, so the tracker need not search deeply itself."""

    # What callers ask.

    @final
    def actors(self) -> tuple[int, ...]:
        """Who may act now: one seat, several, or CHANCE. Nobody once the game is over."""
        return () if self.outcome() else tuple(seat for seat in self.to_act() if seat not in self.resigned)

    @final
    def actions(self, seat: int | None = None) -> list[Action]:
        """The legal actions of one seat, or of all who may act."""
        return [action for actor in self.actors() if seat in (None, actor) for action in self.legal(actor)]

    @final
    def play(self, action: Action) -> Self:
        """The state after an action, or IllegalAction with the rule that it breaks."""
        require(not self.outcome(), "The game is over.")
        require(action.seat not in self.resigned, "A player who has resigned takes no further part.")
        if isinstance(action, Concession):
            require(action.seat in self.setup.seats, "Only a player can resign or agree to a draw.")
            return action.apply(self)
        if action.seat not in self.to_act():
            raise IllegalAction(self.out_of_turn(action))
        return action.apply(self.but(drawing=frozenset()) if self.drawing else self)

    @final
    def outcome(self) -> Outcome | None:
        if self.resigned or self.drawing:
            playing = tuple(self.playing())
            if self.resigned and len(playing) <= 1:
                names = " and ".join(self.name(seat) for seat in sorted(self.resigned))
                # If others went out by the rules, the game ended by those and not by an earlier resignation.
                by_the_rules = len(self.resigned) < self.setup.players - 1 and self.result()
                return by_the_rules or Outcome(playing, f"{names} resigned.")
            if self.drawing.issuperset(playing):
                return Outcome((), "The players agreed to a draw.")
        return self.result()

    @final
    def layout(self, viewer: int | None = None) -> Layout:
        """The table as one seat, or an onlooker, may see it. It is drawn from the view, so it cannot leak."""
        return self.view(viewer).lay_out()

    @final
    def parse_action(self, text: str) -> Action:
        return parse_action(text, self.ACTIONS)

    # What every game writes.

    @classmethod
    def start(cls, setup: Setup, rng: Random) -> Self:
        """The opening, with `turn=setup.first`. Only a random set-up, in plain view, may use `rng`."""
        raise NotImplementedError

    def attempts(self, seat: int) -> Iterable[Action]:
        """Every legal action of a seat that may act, among any number of illegal ones. Or override `legal`."""
        return ()

    def result(self) -> Outcome | None:
        """How the game has ended by its own rules, if it has."""
        raise NotImplementedError

    def lay_out(self) -> Layout:
        """Every piece of the game, each in one place."""
        raise NotImplementedError

    def rearranged(self, layout: Layout) -> Self:
        """This state with the pieces where `layout` has them, or ImpossibleLayout.

        It starts a game from the table and lets a foul stand. The layout comes from a camera:
        covered pieces are missing, AWAY places are empty and ASIDE ones unreliable, so work those out.
        """
        raise ImpossibleLayout("This game can only be followed from its opening position.")

    # What a game overrides when the default is wrong for it.

    def to_act(self) -> Sequence[int]:
        return (self.turn,) if self.turn else self.playing()

    def legal(self, seat: int) -> Iterable[Action]:
        return (action for action in self.attempts(seat) if self.allows(action))

    def corrections(self, seat: int) -> Iterable[Action]:
        """Unlisted phone actions that correct what we guessed about the equipment, such as a link on a map."""
        return ()

    def weight(self, action: Action) -> float:
        """How likely one of CHANCE's actions is, in proportion to the others."""
        return 1.0

    def playing(self) -> Sequence[int]:
        """The seats still in the game."""
        return [seat for seat in self.setup.seats if seat not in self.resigned]

    def check_turn_may_end(self) -> None:
        """Raise IllegalAction if `EndTurn` is not allowed yet."""

    def next_turn(self) -> Self:
        """The start of the next player's turn. Extend it to clear dice and the like."""
        return self.but(turn=self.seat_after(self.turn))

    def without(self, seat: int) -> Self:
        """How the others go on when `seat`, already in `resigned`, has left."""
        return self.next_turn() if self.turn == seat else self

    def closes_turn(self, action: Action, after: Self) -> bool:
        """Whether `action`, which led from here to `after`, finished a turn."""
        return after.turn != self.turn or not self.turn or after.outcome() is not None

    def out_of_turn(self, action: Action) -> str:
        waiting = [seat for seat in self.to_act() if seat != CHANCE]
        if not waiting:
            return "The roll or draw comes first."
        return f"It is {' and '.join(map(self.name, waiting))}'s turn."

    def identity(self) -> Hashable:
        """What makes two results of a turn the same one, if less than the whole state: not names, say."""
        return self

    def forfeits(self, seat: int) -> bool:
        """Whether the turn that led here threw the game away, so that lists of turns leave it out."""
        return False

    def scores(self) -> dict[int, int] | None:
        return None

    def name(self, seat: int) -> str:
        return "Chance" if seat == CHANCE else f"Player {seat}"

    def view(self, seat: int | None) -> Self:
        """This state with whatever the seat, or an onlooker, may not know replaced by unknowns."""
        return self

    def jottings(self, seat: int) -> Sequence[Jotting]:
        """What a seat knows that no state holds, such as a hand of cards, to note on its own phone for hints."""
        return ()

    def sample(self, rng: Random) -> Self:
        """This state with its unknowns filled in at random, in a way that fits all that is known."""
        return self

    # The camera's hooks.

    @classmethod
    def gather(cls, setup: Setup, table: Table) -> Layout | None:
        """For a game with no board: loose stacks grouped into places, each stack still at its spot on the table."""
        return None

    @classmethod
    def has_dice(cls) -> bool:
        return cls.roll_shown is not State.roll_shown

    def roll_shown(self, dice: Sequence[Die]) -> Action | None:
        """The roll that these dice make, if the game is waiting for just those."""
        return None

    def dice_of(self, action: Action) -> Sequence[Die]:
        """The reverse of `roll_shown`."""
        return ()

    @classmethod
    def may_stand(cls, pieces: Sequence[Piece]) -> bool:
        """Whether play can ever build this stack."""
        return True

    @classmethod
    def worth(cls, pieces: Sequence[Piece]) -> tuple[Colour, int] | None:
        """Whose a stack is and its points, in a game that is scored stack by stack."""
        return None

    def interpret(self, before: Layout, after: Layout) -> Sequence[Action]:
        """What the players tried, legal or not, in order. Playing it is what names a foul."""
        return [action for shift in shifts(before, after) if (action := self.attempted(shift))]

    def attempted(self, shift: Shift) -> Action | None:
        """The action, legal or not, that carries one piece like this."""
        return None

    # Texts.

    def position(self) -> str:
        """A short text for people. It may leave out history, and never shows a secret."""
        return "; ".join(
            f"{place.name}={','.join(''.join(piece.code for piece in stack.pieces) for stack in place.stacks)}"
            for place in self.layout()
            if place.stacks and place.site is not Site.AWAY
        )

    @classmethod
    def from_position(cls, setup: Setup, text: str, to_move: int) -> Self:
        raise Unreadable("This game cannot be set up from a position's text.")

    def write_turn(self, actions: Sequence[Action]) -> str:
        """One line of a record, for a turn that starts from this state."""
        return "; ".join(map(str, actions))

    def read_turn(self, text: str) -> list[Action]:
        return [self.parse_action(part) for part in text.split(";") if part.strip()]

    @classmethod
    def split_record(cls, text: str) -> list[str] | None:
        """The turns of a record in some site's own format, each as `read_turn` takes it."""
        return None

    @classmethod
    def join_record(cls, turns: Sequence[str], names: Sequence[str]) -> str | None:
        """The reverse of `split_record`, for a game with the usual options."""
        return None

    # Hooks for hints and simulated players.

    def evaluate(self, seat: int) -> float:
        """How well a game still under way stands for a seat: more is better, and a point is about 1."""
        scores = self.scores() or {}
        return scores.get(seat, 0) - max((score for other, score in scores.items() if other != seat), default=0)

    def suggest(self, seat: int, rng: Random) -> Action | None:
        """A quick, sensible action, for games that looking one action ahead with `evaluate` would never finish."""
        return None

    # Conveniences.

    @final
    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    @final
    def allows(self, action: Action) -> bool:
        """Whether the action's own rule lets it be, whoever's turn it is."""
        try:
            action.apply(self)
        except IllegalAction:
            return False
        return True

    @final
    def seat_after(self, seat: int) -> int:
        playing = self.playing()
        return next((other for other in playing if other > seat), playing[0] if playing else seat)
