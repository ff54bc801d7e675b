"""Lines of play: what may have happened since the last turn was recorded, and how likely that is beforehand."""

from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto

from referee.core.steps import Continuation, Step
from referee.search import weights as w
from rules.actions import CHANCE, Action, Concession, IllegalAction
from rules.state import State


class Origin(Enum):
    """Why a line starts where it does."""

    AGREED = auto()
    OTHER_SEAT = auto()
    """Another player moves first."""
    REVISED = auto()
    TAKEN_BACK = auto()
    FOUL_STANDS = auto()
    STALE = auto()
    """The table has yet to be changed."""


NEEDS_A_PERSON = (Origin.TAKEN_BACK, Origin.FOUL_STANDS)


@dataclass(frozen=True)
class Line:
    root: State
    steps: tuple[Step, ...] = ()
    cost: float = 0.0
    origin: Origin = Origin.AGREED
    fresh: tuple[Action, ...] = ()
    """The actions that the present reading is to show."""
    turn_passed: bool = False
    """Whether a turn has closed since the last of those."""
    caught_up: bool = False
    """Whether they belong to more than one turn."""
    silent: bool = False
    """Whether it takes a player to have passed when they could have played, or a roll to have gone unreported."""
    earlier: tuple[Step, ...] = ()
    """The finished turns that led to `root`, if they are not those that were recorded."""

    @property
    def play(self) -> Continuation:
        return Continuation(self.earlier[0].before if self.earlier else self.root, (*self.earlier, *self.steps))

    @property
    def state(self) -> State:
        return self.steps[-1].after if self.steps else self.root

    @property
    def was_played(self) -> bool:
        return bool(self.fresh) or not all(step.assumed for step in self.steps)

    @property
    def closed(self) -> int:
        """How many of the steps belong to finished turns."""
        return max((number for number, step in enumerate(self.steps, start=1) if step.closes), default=0)

    @property
    def turns(self) -> int:
        return sum(step.closes for step in self.steps)

    def told(self, action: Action) -> "Line":
        return replace(self, steps=(*self.steps, Step.of(self.state, action, told=True)))

    def seen(self, action: Action) -> "Line":
        step = Step.of(self.state, action)
        announced = self.steps and self.steps[-1].told and not self.steps[-1].closes
        cost = w.FURTHER_STEP if self.fresh else w.EXPECTED_STEP if announced else w.STEP
        if self.turn_passed:
            cost = w.STEP + w.MISSED_TURN * bool(self.root.turn)
        if self.origin is Origin.TAKEN_BACK and not self.fresh and self.cost >= w.TAKE_BACK:
            cost += w.MISSED_TURN  # The taking back was itself not seen.
        steps, fresh = (*self.steps, step), (*self.fresh, action)
        return replace(
            self,
            steps=steps,
            cost=self.cost + cost,
            fresh=fresh,
            turn_passed=step.closes,
            caught_up=self.caught_up or self.turn_passed,
        )

    def assumed(self, action: Action, forced: bool = False) -> "Line":
        step = Step.of(self.state, action, assumed=True)
        passes = step.closes and not forced and action.seat != CHANCE
        silent = passes and all(earlier.assumed for earlier in self.steps[self.closed :])
        # Players who report one roll will report the next.
        silent = silent or (action.seat == CHANCE and any(s.told and s.action.seat == CHANCE for s in self.steps))
        return replace(
            self,
            steps=(*self.steps, step),
            cost=self.cost + (w.SILENT_TURN if silent else w.UNSEEN_STEP),
            turn_passed=self.turn_passed or (step.closes and bool(self.fresh)),
            silent=self.silent or silent,
        )

    def concluded(self, at_any_price: bool = False) -> "Line":
        """With the open turn closed, if nothing else is left to do or closing it wins. Or if it can be at all."""
        if all(step.assumed for step in self.steps[self.closed :]):
            return self
        line = self
        while line.closed < len(line.steps):
            actions = line.state.actions()
            for action in (action for action in actions if action.implied and action.seat != CHANCE):
                longer = replace(line.assumed(action, forced=True), cost=self.cost)
                outcome = longer.state.outcome()
                wins = outcome is not None and action.seat in outcome.winners
                if (at_any_price and longer.steps[-1].closes) or wins or (len(actions) == 1 and not outcome):
                    line = longer
                    break
            else:
                break
        return line


def with_unseen_steps(lines: list[Line], most: int = 160, rolls: bool = True) -> list[Line]:
    """The lines, and where each leads by what nobody need report: rolls, ends of turns. Cheapest first."""
    found: dict[tuple[State, Origin], Line] = {}
    waiting = sorted(lines, key=lambda line: line.cost)
    while waiting and len(found) < len(lines) + most:
        line = waiting.pop(0)
        if found.setdefault((line.state, line.origin), line) is not line or not _can_assume(line.state):
            continue
        actions = line.state.actions()
        unseen = [action for action in actions if action.implied and (rolls or action.seat != CHANCE)]
        longer = [line.assumed(action, forced=len(unseen) == len(actions)) for action in unseen]
        waiting += [more for more in longer if not (more.turns > line.turns and line.silent)]
        waiting.sort(key=lambda line: line.cost)
    return list(found.values())


def after_telling(lines: list[Line], action: Action) -> list[Line]:
    """The lines on which a reported action is legal, with it played."""
    found: list[Line] = []
    plainly = lines and action.seat in lines[0].state.actors() and lines[0].state.allows(action)
    for line in lines if plainly else with_unseen_steps(lines):
        with suppress(IllegalAction):
            told = line.told(action)
            found.append(told if isinstance(action, Concession) else told.concluded())
    return found


def _can_assume(state: State) -> bool:
    return any(kind.implied for kind in state.ACTIONS)
