"""Working out where the seats are, by following the start of a game from each side that the camera may be on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from referee.core.calls import Call, Choice
from referee.core.events import Kind
from referee.core.steps import Continuation
from referee.core.verdicts import Verdict
from referee.search.bearings import SAME, apart, likeliest_side, possible_bearings
from referee.search.explainer import Explainer
from rules import stand_ins
from rules.actions import CHANCE
from rules.appearance import look_alike
from rules.game import Game
from rules.options import Setup
from rules.state import State
from rules.table import Table

_BEHIND = 60.0
"""A camera within this many degrees of a player stands behind them, and that player is seat 1."""
_WHERE = (
    *("nearest the camera", "at the near left", "on the left", "at the far left"),
    *("opposite the camera", "at the far right", "on the right", "at the near right"),
)


@dataclass(frozen=True)
class Trial:
    """The tables so far, as followed from one bearing."""

    bearing: float
    explainer: Explainer
    start: State | None
    """What the first table was taken for."""
    verdicts: list[Verdict]
    """Of each table."""

    @property
    def under_way(self) -> bool:
        """Whether the first table showed neither the opening nor a position that was expected."""
        return any(each.opening is False for each in self.verdicts[0].explanations)

    @property
    def as_expected(self) -> bool:
        """Whether the first table showed no more than a start, or the position that was expected."""
        first = self.verdicts[0]
        return not first.call and all(each.opening is not None for each in first.explanations)

    @property
    def started(self) -> bool:
        call = self.verdicts[-1].call
        over_already = self.under_way and self.start and self.start.outcome()
        return bool(self.explainer.state) and not over_already and not (call and call.kind is Kind.WAITING)

    @property
    def moved(self) -> bool:
        """Whether any piece has been played since the first table, legally or not."""
        now = self.explainer.state
        return any(self._calls[1:]) or bool(self.start and now and not look_alike(self.start, now))

    @property
    def cost(self) -> tuple[bool, bool, bool, int]:
        """Less is likelier."""
        return not self.started, self.under_way, not (self.as_expected or self.under_way), sum(self._calls)

    @property
    def _calls(self) -> list[bool]:
        """Whether each table brought a new foul or question."""
        texts = [each.call.text if each.call and each.call.kind is not Kind.WAITING else "" for each in self.verdicts]
        return [text not in ("", last) for last, text in pairwise(["", *texts])]

    @property
    def signature(self) -> object:
        """While trials agree in this they differ only in the names of the spaces, and nobody need be asked."""
        state, call = self.explainer.state, self.verdicts[-1].call
        return state and (state.turn, str(state.scores()), len(state.actions()), call and call.rule)

    @property
    def first_mover(self) -> int | None:
        for verdict in self.verdicts:
            actions = [step.action for each in verdict.explanations for step in each.play.steps]
            for action in filter(None, (*actions, verdict.attempt)):
                if action.seat != CHANCE:
                    return action.seat
        return None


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
        explainer = Explainer(game, setup, Continuation(state) if state else None)
        first, start = explainer.see(tables[0].turned(bearing)), explainer.state
        return Trial(bearing, explainer, start, [first, *(explainer.see(each.turned(bearing)) for each in tables[1:])])

    expected, plain = state or game.start(setup), [stand_ins.undressed(table, setup) for table in tables]
    signs = possible_bearings(expected, plain)
    if kept is not None:
        return _resumed(trial(kept), (trial(bearing) for bearing in signs if apart(bearing, kept) > SAME))
    if signs:
        return _by_signs([trial(_squared(bearing)) for bearing in signs], setup, mounted)
    if not mounted:
        return Seating([trial(0.0)])
    usual = trial(_squared(likeliest_side(expected, plain[0])))
    # A table that is still being set out could pass for a game under way from some side or other.
    others = [trial((usual.bearing + turn) % 360) for turn in (90, 270, 180)] if usual.started else []
    return _with_no_sign(usual, others)


def _resumed(kept: Trial, others: Iterable[Trial]) -> Seating:
    """The camera is where it was, unless from another side the table is just what was expected."""
    best = kept if kept.as_expected else next((each for each in others if each.as_expected), kept)
    return Seating([best], known=best.started)


def _by_signs(trials: Sequence[Trial], setup: Setup, mounted: bool) -> Seating:
    """The table lies in a way that only these bearings fit."""
    best = _cheapest(sorted(trials, key=lambda each: apart(each.bearing, 0)))
    first = best[0]
    if not first.started:
        return Seating([first])
    if apart(first.bearing, 0) < _BEHIND:
        if not (mounted and first.under_way):
            return Seating([first], known=True)
        best = _unless_opposite(best)  # A square board may still be a quarter turn out.
    elif not first.under_way:
        best = [each for each in best if each.first_mover == setup.first] or best
    return _asked_if_it_matters(best)


def _with_no_sign(usual: Trial, others: Sequence[Trial]) -> Seating:
    best = _cheapest([usual, *others])
    if not (usual.under_way or any(each.moved for each in (usual, *best))):
        return Seating([usual])
    if best[0] is not usual and len(usual.verdicts) < 3:
        return Seating([*best, usual])  # From the usual side this would be a foul, and that may be what it is.
    return _asked_if_it_matters(_unless_opposite(best))


def _cheapest(trials: Sequence[Trial]) -> list[Trial]:
    least = min(each.cost for each in trials)
    return [each for each in trials if each.cost == least]


def _unless_opposite(trials: Sequence[Trial]) -> list[Trial]:
    """If the camera is behind a player, as in the first trial, that player is seat 1 and not the one opposite."""
    return [each for each in trials if apart(each.bearing, trials[0].bearing) < 180 - SAME]


def _asked_if_it_matters(trials: Sequence[Trial]) -> Seating:
    moved = any(each.moved for each in trials)
    if (moved or trials[0].under_way) and len({each.signature for each in trials}) > 1:
        return Seating(trials)
    return Seating(trials[:1], known=moved or len(trials) == 1)


def _squared(bearing: float) -> float:
    """A camera that is about behind seat 1 needs no turning."""
    return 0.0 if apart(bearing, 0) < SAME / 2 else bearing


def question(trials: Sequence[Trial], state: State) -> Call:
    name = stand_ins.reworded(state.name(1), state.setup)
    choices = tuple(
        Choice(
            f"{name} sits {_WHERE[round(trial.bearing / 45) % 8]}",
            Continuation(trial.explainer.state or state),
            trial.explainer.call,
        )
        for trial in trials
    )
    return Call(Kind.QUESTION, f"Where does {name} sit, as the picture shows the table?", choices)
