"""Working out where the seats are, by following the start of a game from each side that the camera may be on."""

from collections.abc import Sequence
from dataclasses import dataclass

from referee.following.bearings import SAME, apart, likeliest_side, possible_bearings
from referee.tracking import Choice, Event, Kind, Tracker
from rules import stand_ins
from rules.actions import CHANCE
from rules.appearance import look_alike
from rules.game import Game
from rules.options import Setup
from rules.state import State
from rules.table import Table

_BEHIND = 60.0
"""A camera within this many degrees of a player stands behind them, and that player is seat 1."""
_QUARTERS = (0, 90, 270, 180)
_WHERE = (
    *("nearest the camera", "at the near left", "on the left", "at the far left"),
    *("opposite the camera", "at the far right", "on the right", "at the near right"),
)


@dataclass(frozen=True)
class Trial:
    """The tables so far, as followed from one bearing."""

    bearing: float
    tracker: Tracker
    start: State | None
    """What the first table was taken for."""
    events: list[list[Event]]
    """Of each table."""

    @property
    def under_way(self) -> bool:
        """Whether the first table showed neither the opening nor a position that was expected."""
        return any(event.kind is Kind.START and not event.opening for event in self.events[0])

    @property
    def started(self) -> bool:
        pending = self.tracker.pending
        return bool(self.tracker.state) and not (pending and pending.kind is Kind.WAITING)

    @property
    def moved(self) -> bool:
        """Whether any piece has been played since the first table, legally or not."""
        now = self.tracker.state
        troubled = any(event.kind in (Kind.FOUL, Kind.QUESTION) for events in self.events[1:] for event in events)
        return troubled or bool(self.start and now and not look_alike(self.start, now))

    @property
    def trouble(self) -> tuple[bool, bool, int]:
        """Less is likelier."""
        calls = [event.kind for events in self.events for event in events if event.kind in (Kind.FOUL, Kind.QUESTION)]
        return not self.started, self.under_way, len(calls)

    @property
    def prospects(self) -> object:
        """While trials agree in this they differ only in the names of the spaces, and nobody need be asked."""
        state, pending = self.tracker.state, self.tracker.pending
        return state and (state.turn, str(state.scores()), len(state.actions()), pending and pending.rule)

    @property
    def first_mover(self) -> int | None:
        return next((a.seat for events in self.events for e in events for a in e.actions if a.seat != CHANCE), None)


@dataclass(frozen=True)
class Seating:
    """What the tables so far say of where the seats are."""

    trials: Sequence[Trial]
    """The likeliest, or if only the players can tell, each that is still possible."""
    known: bool = False
    """Whether later tables can add nothing."""


def work_out(
    game: Game, setup: Setup, state: State | None, tables: Sequence[Table], kept: float | None, mounted: bool
) -> Seating:
    """`state` is what the first table should show, if that is known. `kept` is the bearing that this match last had."""

    def trial(bearing: float) -> Trial:
        tracker = Tracker(game, setup, state)
        events = [tracker.see(tables[0].turned(bearing))]
        start = tracker.state
        return Trial(bearing, tracker, start, events + [tracker.see(table.turned(bearing)) for table in tables[1:]])

    expected, usual, open_question = state or game.start(setup), kept or 0.0, mounted and kept is None
    plain = [stand_ins.undressed(table, setup) for table in tables]
    signs = possible_bearings(expected, plain)
    shown = [usual if apart(bearing, usual) < SAME / 2 else bearing for bearing in signs]
    if open_question and not shown and apart(side := likeliest_side(expected, plain[0]), usual) > SAME / 2:
        usual = side
    bearings = shown or [(usual + turn) % 360 for turn in (_QUARTERS if open_question else [0])]
    trials = sorted(map(trial, bearings), key=lambda each: (each.trouble, apart(each.bearing, usual)))
    first, best = trials[0], [each for each in trials if each.trouble == trials[0].trouble]
    matters = first.under_way or any(each.moved for each in best)
    if not first.started or not (shown or matters):
        return Seating([first])
    if not shown and first.bearing != usual and len(tables) < 3:
        # From the usual side this would be a foul, and that may be what it is.
        return Seating([*best, *(each for each in trials if each.bearing == usual)])
    if apart(first.bearing, usual) < _BEHIND:
        if not open_question or (shown and not first.under_way):
            return Seating([first], known=True)
        best = [each for each in best if apart(each.bearing, first.bearing) < 180 - SAME]
    elif shown and not first.under_way:
        best = [each for each in best if each.first_mover == setup.first] or best
    if len({each.prospects for each in best}) > 1 and matters:
        return Seating(best)
    return Seating(best[:1], known=len(best) == 1)


def question(trials: Sequence[Trial], state: State) -> Event:
    name = stand_ins.reworded(state.name(1), state.setup)
    choices = (Choice(f"{name} sits {_WHERE[round(t.bearing / 45) % 8]}", t.tracker.state or state) for t in trials)
    return Event(
        Kind.QUESTION, f"Where does {name} sit, as the picture shows the table?", state, choices=tuple(choices)
    )
