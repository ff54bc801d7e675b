"""Color Wheel's actions and state. A game is one attempt at the puzzle, or one for each player if head to head."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from random import Random
from typing import NamedTuple, Self

from rules.actions import Action, Source, require
from rules.diagram import Diagram
from rules.games.color_wheel import puzzle
from rules.games.color_wheel.puzzle import BRIGHT, SPACES, Wheel
from rules.gestures import Button, Gesture, Tap, either_way
from rules.layout import Layout, Matters, Place, Site, lying, upright
from rules.mechanics.spaces import lone_pieces
from rules.mechanics.trios import trios_of
from rules.mechanics.unstacked import Unstacked
from rules.mechanics.wheel import RADIUS_MM, WHEEL, spaces_in_words
from rules.options import Setup
from rules.pieces import Colour
from rules.state import ImpossibleLayout, Outcome

_TRACK = tuple(trios_of((Colour.BLACK, Colour.WHITE, Colour.CLEAR)).elements())
PAR = len(_TRACK)
_MOST_SWAPS_UNSEEN = 3


class Stage(StrEnum):
    SOLVING = "solving"
    MINUTES = "minutes"
    SECONDS = "seconds"
    RESETTING = "resetting"


_PROMPTS = {
    Stage.SOLVING: "The puzzle is not solved yet.",
    Stage.MINUTES: "Solved! Enter the minutes on the stopwatch.",
    Stage.SECONDS: "Enter the seconds on the stopwatch.",
    Stage.RESETTING: "Mix the same pieces up again for the next player.",
}


class Attempt(NamedTuple):
    seat: int
    score: int | None
    """Swaps, or seconds against the timer. None if the Wheel was not solved."""


@dataclass(frozen=True)
class Swap(Action):
    one: str
    other: str

    def apply(self, state: "ColorWheel") -> "ColorWheel":
        state.require_stage(Stage.SOLVING)
        require(self.one in WHEEL and self.other in WHEEL, "A swap is between two spaces of the Wheel.")
        one, other = state.wheel[WHEEL.index[self.one]], state.wheel[WHEEL.index[self.other]]
        require(one != other, "Swapping identical pieces changes nothing, and is not counted.")
        require(puzzle.may_swap(one, other), "Two pieces may swap only if they are the same size or the same colour.")
        wheel = puzzle.swapped(state.wheel, WHEEL.index[self.one], WHEEL.index[self.other])
        after = state.but(wheel=wheel, swaps=state.swaps + 1, last=self.seat if state.calling_out else 0)
        return after.judged() or after.next_turn()

    def sentence(self, state: "ColorWheel") -> str:
        pieces = dict(zip(SPACES, state.wheel, strict=True))
        one, other = (f"the {pieces.get(space, 'piece')} on {space}" for space in (self.one, self.other))
        # Without turns a camera cannot tell whose hand it was.
        return f"{state.name(self.seat)} swaps {one} with {other}." if state.turn else f"Swapped: {one} and {other}."

    def gestures(self, state: "ColorWheel") -> list[Gesture]:
        return either_way(Tap(self.one), Tap(self.other))


@dataclass(frozen=True)
class GiveUp(Action):
    source = Source.PHONE

    def apply(self, state: "ColorWheel") -> "ColorWheel":
        state.require_stage(Stage.SOLVING)
        return state.ending_attempt(None)

    def sentence(self, state: "ColorWheel") -> str:
        return f"{state.name(self.seat)} gives the puzzle up."

    def gestures(self, state: "ColorWheel") -> list[Gesture]:
        return [(Button("Give up"), Button("Yes, give the puzzle up"))]


@dataclass(frozen=True)
class Stopwatch(Action):
    """The minutes, and then the seconds, that the attempt took."""

    reading: int

    source = Source.PHONE

    def apply(self, state: "ColorWheel") -> "ColorWheel":
        state.require_stage(Stage.MINUTES, Stage.SECONDS)
        require(0 <= self.reading < 60, "Minutes and seconds run from 0 to 59.")
        if state.stage is Stage.MINUTES:
            return state.but(stage=Stage.SECONDS, minutes=self.reading)
        return state.ending_attempt(60 * state.minutes + self.reading)

    def sentence(self, state: "ColorWheel") -> str:
        return f"The stopwatch's {state.stage}: {self.reading}."


@dataclass(frozen=True)
class Reset(Action):
    """Any fair set-up of the same pieces will do, though only the first player's is listed."""

    wheel: Wheel

    def apply(self, state: "ColorWheel") -> "ColorWheel":
        state.require_stage(Stage.RESETTING)
        require(Counter(self.wheel) == Counter(state.wheel), "Every player starts with the same forty pieces.")
        fault = None if self.wheel == state.opening else puzzle.set_up_fault(self.wheel)
        require(not fault, fault or "")
        return state.but(wheel=self.wheel, stage=Stage.SOLVING)

    def sentence(self, state: "ColorWheel") -> str:
        return f"The Wheel is set up for {state.name(self.seat)}."


@dataclass(frozen=True, kw_only=True)
class ColorWheel(Unstacked):
    wheel: Wheel
    opening: Wheel
    stage: Stage = Stage.SOLVING
    swaps: int = 0
    minutes: int = 0
    last: int = 0
    """Who must wait for someone else to swap, when moves are called out."""
    finished: tuple[Attempt, ...] = ()

    ACTIONS = (Swap, GiveUp, Stopwatch, Reset)
    INTERPRETS_FULLY = True

    @classmethod
    def start(cls, setup: Setup, rng: Random) -> Self:
        wheel = puzzle.deal(rng)
        in_turns = setup["cooperation"] == "turns" or setup["head-to-head"]
        return cls(setup=setup, turn=setup.first if in_turns else 0, wheel=wheel, opening=wheel)

    @property
    def racing(self) -> bool:
        return bool(self.setup["head-to-head"])

    @property
    def calling_out(self) -> bool:
        return not self.turn and self.setup["cooperation"] == "call-out"

    def require_stage(self, *stages: Stage) -> None:
        require(self.stage in stages, _PROMPTS[self.stage])

    def judged(self) -> Self | None:
        """What follows if the last swap solved the Wheel, or was the last one allowed."""
        if not puzzle.flaws(self.wheel, self.setup["rainbow"]):
            return self.but(stage=Stage.MINUTES) if self.setup["timer"] else self.ending_attempt(self.swaps)
        locked_in = self.setup["escape-room"] and not self.setup["timer"]
        return self.ending_attempt(None) if locked_in and self.swaps >= PAR else None

    def next_turn(self) -> Self:
        return super().next_turn() if self.turn and not self.racing else self

    def ending_attempt(self, score: int | None) -> Self:
        after = self.but(finished=(*self.finished, Attempt(self.turn, score)), minutes=0)
        return after if after.result() else after._for_the_next_player()

    def _for_the_next_player(self) -> Self:
        stage = Stage.SOLVING if self.wheel == self.opening else Stage.RESETTING
        return self.but(stage=stage, swaps=0, minutes=0, turn=self.seat_after(self.turn))

    def without(self, seat: int) -> Self:
        return self._for_the_next_player() if self.racing and seat == self.turn else super().without(seat)

    def playing(self) -> Sequence[int]:
        # Partners do not beat each other, so the last one left has not won.
        seats = super().playing()
        return [] if self.resigned and len(seats) == 1 and not self.racing else seats

    def to_act(self) -> Sequence[int]:
        return [seat for seat in super().to_act() if seat != self.last or self.stage is not Stage.SOLVING]

    def out_of_turn(self, action: Action) -> str:
        return "Wait until someone else has made a swap." if self.calling_out else super().out_of_turn(action)

    def closes_turn(self, action: Action, after: Self) -> bool:
        return after.stage is not Stage.SECONDS or after.outcome() is not None

    def legal(self, seat: int) -> list[Action]:
        if self.stage is Stage.SOLVING:
            return [*(Swap(seat, SPACES[one], SPACES[other]) for one, other in puzzle.swaps(self.wheel)), GiveUp(seat)]
        if self.stage is Stage.RESETTING:
            return [Reset(seat, self.opening)]
        return [Stopwatch(seat, reading) for reading in range(60)]

    def result(self) -> Outcome | None:
        if not self.finished:
            return None
        if not self.racing:
            return self._verdict(self.finished[0].score)
        if not set(self.playing()) <= {attempt.seat for attempt in self.finished}:
            return None
        scores = {seat: score for seat, score in self.finished if score is not None and seat not in self.resigned}
        if not scores:
            return Outcome((), "Nobody solved the Wheel.")
        best = min(scores.values())
        winners = tuple(seat for seat in sorted(scores) if scores[seat] == best)
        return Outcome(winners, f"{' and '.join(map(self.name, winners))} did best: {self._measured(best)}.")

    def _verdict(self, score: int | None) -> Outcome:
        doom = " The room fills with gas." * self.setup["escape-room"]
        if score is None:
            return Outcome((), f"The Wheel is unsolved after {self.swaps} swaps.{doom}")
        solved, record = f"Solved in {self._measured(score)}", self.setup["time-to-beat"]
        if self.setup["timer"] and record and score >= record:
            return Outcome((), f"{solved}, which does not beat {self._measured(record)}.{doom}")
        if not self.setup["timer"] and score > PAR:
            return Outcome((), f"{solved}: {score - PAR} over par.")
        return Outcome(tuple(self.playing()), f"{solved}." + " The door opens!" * self.setup["escape-room"])

    def _measured(self, score: int) -> str:
        return f"{score // 60}:{score % 60:02}" if self.setup["timer"] else f"{score} swap{'s' * (score != 1)}"

    def evaluate(self, seat: int) -> float:
        return -puzzle.flaws(self.wheel, self.setup["rainbow"])

    def suggest(self, seat: int, rng: Random) -> Action | None:
        if self.stage is not Stage.SOLVING:
            return rng.choice(self.legal(seat))
        one, other = puzzle.next_swap(self.wheel, self.setup["rainbow"], rng)
        return Swap(seat, SPACES[one], SPACES[other])

    def lay_out(self) -> Layout:
        standing = {space: [upright(piece)] for space, piece in zip(SPACES, self.wheel, strict=True)}
        unused = tuple(map(upright, (BRIGHT - Counter(self.wheel)).elements()))
        box = Place("box", (0, 0), unused, Site.AWAY, Matters.COLOUR)
        return Layout((*WHEEL.places(standing, Matters.COLOUR), self._track(), box), notes=self._notes())

    @classmethod
    def spoken(cls, text: str) -> str:
        return spaces_in_words(text)

    def diagram(self) -> Diagram:
        return Diagram(hidden=["track"])

    def _track(self) -> Place:
        """Its pieces stand up one by one, and past par they lie down again."""
        raised = self.swaps if self.swaps <= PAR else 2 * PAR - self.swaps
        spots = [((number // 9 - 1) * 58.0, (4 - number % 9) * 33.0) for number in range(PAR)]
        stacks = tuple(
            upright(piece, at=(x, y)) if number < raised else lying(piece, 0, (x - piece.size.height_mm / 4, y))
            for number, (piece, (x, y)) in enumerate(zip(_TRACK, spots, strict=True))
        )
        if self.setup["timer"]:
            return Place("track", (0, 0), stacks, Site.AWAY, Matters.COLOUR)
        return Place("track", (RADIUS_MM + 125, 0), stacks, Site.ASIDE, Matters.COLOUR, 174, label="Scoring track")

    def _notes(self) -> tuple[str, ...]:
        notes = [
            f"{self.name(seat)}: {'not solved' if score is None else self._measured(score)}"
            for seat, score in self.finished
            if self.racing
        ]
        if self.result():
            return tuple(notes)
        if self.stage is not Stage.SOLVING:
            notes.append(_PROMPTS[self.stage])
        elif self.setup["timer"] or self.racing:
            notes.append(f"Swaps so far: {self.swaps}")
        elif self.swaps < PAR:
            notes.append(f"Swaps left: {PAR - self.swaps}")
        else:
            notes.append(f"Out of swaps. Give up, or play on for a score: {self.swaps - PAR} over par so far.")
        if self.stage is Stage.SOLVING and not self.swaps and (fault := puzzle.set_up_fault(self.wheel)):
            notes.append(fault)
        return tuple(notes)

    def rearranged(self, layout: Layout) -> Self:
        wheel = _read(layout)
        changed = sum(old != new for old, new in zip(self.wheel, wheel, strict=True))
        if not changed or self.stage is not Stage.SOLVING:
            return self.but(wheel=wheel)
        if not self.swaps and not self.finished and changed > 2 * _MOST_SWAPS_UNSEEN:
            return self.but(wheel=wheel, opening=wheel)
        # A foul that is let stand still costs its swaps.
        after = self.but(wheel=wheel, swaps=self.swaps + changed // 2)
        return after.judged() or after

    def interpret(self, before: Layout, after: Layout) -> Sequence[Action]:
        """Quick hands make several swaps between two looks."""
        try:
            wheel = _read(after)
        except ImpossibleLayout:
            return ()
        if self.stage is Stage.RESETTING:
            return [Reset(self.turn, wheel)] if wheel != self.wheel else ()
        runs = sorted(puzzle.swaps_between(self.wheel, wheel, _MOST_SWAPS_UNSEEN), key=len)
        tried = [self._as_actions(run) for run in runs if len(run) == len(runs[0])]
        return next((actions for actions, legal in tried if legal), tried[0][0] if tried else ())

    def _as_actions(self, run: Sequence[puzzle.Pair]) -> tuple[list[Action], bool]:
        """The swaps as far as the first that is refused, each by a seat that may act, and whether none was."""
        state, actions = self, list[Action]()
        for one, other in run:
            actions.append(Swap(next(iter(state.to_act()), 1), SPACES[one], SPACES[other]))
            if not state.allows(actions[-1]):
                return actions, False
            state = actions[-1].apply(state)
        return actions, True


def _read(layout: Layout) -> Wheel:
    pieces = lone_pieces(layout, SPACES)
    if empty := [space for space in SPACES if space not in pieces]:
        raise ImpossibleLayout(f"Every space of the Wheel needs a piece, and {empty[0]} has none.")
    if surplus := Counter(pieces.values()) - BRIGHT:
        raise ImpossibleLayout(f"The Wheel has a {min(surplus)} too many: it takes three Trios of each bright colour.")
    return tuple(pieces.values())
