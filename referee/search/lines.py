"""Lines of play: what may have happened, and how unlikely that is beforehand, as minus the log of its chance."""

import itertools
import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, fields, replace
from enum import Enum, auto
from typing import NamedTuple

from referee.core.steps import Continuation, Step
from rules.actions import CHANCE, Action, Source
from rules.appearance import look_alike
from rules.mechanics.dice import Roll
from rules.state import State
from rules.table import Die

STEP = 1.7
_NEXT_STEP = 1.2
"""In a turn that has begun, if only with a roll."""
_FURTHER_STEP = 1.9
"""In the same picture as another. A picture is taken because of one step, and any more might be misreadings."""
_LATER_STEP = 1.0
"""After two in the same picture. These players do not pause until their turn is done."""
_MOST_AGAINST_HABIT = 1.4
_WINNING = 1.0
"""Less, since a player who can win does."""
_UNTAPPED = 3.5
"""A play that needs a tap has been made without one."""
_MISSED_TURN = 5.2
_UNSEEN_STEP = 0.3
_UNREPORTED_ROLL = 2.5
"""By players whose last roll was seen or told."""
SILENT_TURN = 5.0
"""A player passes, who could have played, and says nothing."""


class Footing(Enum):
    """What a line rests on. It takes a person to accept any but the first."""

    LEGAL = auto()
    TAKEN_BACK = auto()
    PAST_A_FOUL = auto()


class Foul(NamedTuple):
    text: str
    rule: str = ""
    action: Action | None = None
    """None for a change to the table that the game has no action for."""
    simple: bool = True
    """Whether it is one change."""
    allowed: Continuation | None = None
    """If it breaks only something that we guessed: how play goes on if that guess was wrong."""
    doubtful: bool = False


@dataclass(frozen=True)
class Line:
    play: Continuation
    cost: float = 0.0
    footing: Footing = Footing.LEGAL
    foul: Foul | None = None
    """One that the table shows after `play`, or on that footing, the one that play has gone past."""
    behind: bool = False
    """Whether the table has yet to be changed to match."""
    opening: bool | None = None
    """Whether it starts from the game's opening, if its start was read from the table."""
    reported: bool = False
    """Whether a phone has given a roll since the last picture."""

    unaccounted: bool = False
    """Whether a turn may have gone unseen, as when a piece has left a supply, or the camera misses one."""
    steps_together: int = 0
    steps_apart: int = 0
    """How often a turn's next step has come in the same picture, and how often in a later one."""

    # Of the present picture.
    fresh: tuple[Action, ...] = ()
    """The actions that it shows."""
    turn_passed: bool = False
    """Whether a turn has closed since the last of those."""
    missed: int = 0
    """How many turns it shows before the last."""
    thrown: bool = False
    """Whether its dice have been taken for a roll."""
    put_right: bool = False
    """Whether it shows a table that has been changed to match the game."""
    descent: Hashable = None
    """What this line took the last picture for."""

    @property
    def state(self) -> State:
        return self.play.end

    @property
    def muddled(self) -> bool:
        """Whether it ends in a change that is more than any one illegal action."""
        return bool(self.foul and not self.foul.simple)

    @property
    def fouls_within_anothers_turn(self) -> bool:
        """Whether two players have acted since the last picture, so that the first one's turn is a guess."""
        seat = self.foul.action.seat if self.foul and self.foul.action else None
        return bool(seat) and not self.turn_passed and any(each.seat not in (CHANCE, seat) for each in self.fresh)

    @property
    def is_legal(self) -> bool:
        return self.footing is Footing.LEGAL and not self.foul

    @property
    def is_in_the_first_turn(self) -> bool:
        return bool(self.opening) and not any(step.closes for step in self.play.steps)

    @property
    def may_have_missed_rolls(self) -> bool:
        return self.state.MANY_ROLLS_A_TURN and (_has_guessed(self.play) or (self.thrown and not self.reported))

    @property
    def ends_in_a_guessed_choice(self) -> bool:
        """If that makes the next action illegal, it is the guess that is wrong."""
        return any(step.assumed and not step.closes and step.action.seat != CHANCE for step in self.play.steps[-1:])

    @property
    def index_of_last_roll(self) -> int | None:
        return max((number for number, step in enumerate(self.play.steps) if step.action.seat == CHANCE), default=None)

    @property
    def last_roll(self) -> Sequence[Die]:
        return next(filter(None, (step.before.dice_of(step.action) for step in reversed(self.play.steps))), ())

    @property
    def before_its_moves(self) -> Continuation:
        """Its play, less what the camera has seen of the open turn since the last roll or tap."""
        turn = self.play.last_turns(0).steps
        seen = next((n for n, step in enumerate(reversed(turn)) if step.told or step.action.seat == CHANCE), len(turn))
        return Continuation(self.play.start, self.play.steps[:-seen]) if seen else self.play

    def then(self, step: Step, cost: float) -> "Line":
        passed = self.turn_passed or (step.closes and bool(self.fresh))
        return replace(self, play=self.play.then([step]), cost=self.cost + cost, turn_passed=passed)

    def seen(self, action: Action) -> "Line":
        """Raises IllegalAction."""
        step = Step.of(self.state, action)
        missed = self.missed + bool(self.turn_passed and self.fresh and self.state.turn)
        wins = step.closes and (outcome := step.after.outcome()) is not None and action.seat in outcome.winners
        cost = self.cost + self.cost_of_a_step + math.log(self.state.rarity(action)) - _WINNING * wins
        mid_turn = self._ends_in_a_move_mid_turn
        return replace(
            self,
            play=self.play.then([step]),
            cost=cost,
            steps_together=self.steps_together + (mid_turn and bool(self.fresh)),
            steps_apart=self.steps_apart + (mid_turn and not self.fresh),
            fresh=(*self.fresh, action),
            turn_passed=step.closes,
            missed=missed,
        )

    def played(self, action: Action) -> "Line":
        """With a step that the game reads into the table. Raises IllegalAction."""
        if action.source is not Source.CAMERA and action.implied:
            return self.implied(action)
        return replace(self, cost=self.cost + _UNTAPPED * (action.source is Source.PHONE)).seen(action)

    def shown_by(self, roll: Step, cost: float) -> "Line":
        """With a roll that nobody saw, though the table shows that it ended the turn, as when an attack fails."""
        return replace(self.then(roll, cost), fresh=(*self.fresh, roll.action), turn_passed=True)

    @property
    def to_record(self) -> Continuation:
        shown = self.fresh and self.fresh[-1].seat == CHANCE and self.play.steps[-1].action == self.fresh[-1]
        return self.play if shown else announced(self.play)

    @property
    def cost_of_a_step(self) -> float:
        if self.turn_passed and self.state.turn:
            return STEP + _MISSED_TURN
        if self.fresh:
            return _LATER_STEP if len(self.fresh) > 1 else _FURTHER_STEP + self._cost_against_habit
        return _NEXT_STEP + self._cost_against_habit if self._open_step else STEP

    @property
    def _cost_against_habit(self) -> float:
        """Some players pause after each step, and some only when their turn is done."""
        if not self._ends_in_a_move_mid_turn:
            return 0.0
        as_now = self.steps_together if self.fresh else self.steps_apart
        odds = (as_now + 1) / ((self.steps_together + self.steps_apart) / 2 + 1)
        return min(-math.log(odds), _MOST_AGAINST_HABIT)

    @property
    def _open_step(self) -> Step | None:
        """Its last step, if that was no guess and left the turn open."""
        return next((step for step in self.play.steps[-1:] if not (step.closes or step.assumed)), None)

    @property
    def _ends_in_a_move_mid_turn(self) -> bool:
        return (step := self._open_step) is not None and not step.told and step.action.seat != CHANCE

    def assumed(self, action: Action) -> "Line":
        """With a step that nobody need report."""
        step, cost = Step.of(self.state, action, assumed=True), self.cost_of_assuming(action)
        if step.closes and action.seat != CHANCE and not _has_played(self.play):
            cost = cost if all(each.implied for each in self.state.actions()) else SILENT_TURN
        return self.then(step, cost + math.log(self.state.rarity(action)))

    def implied(self, action: Action) -> "Line":
        """The same, but it is no guess if the table shows its effect, as of an order that was let happen."""
        line = self.assumed(action)
        if action.seat == CHANCE or look_alike(self.state, line.state):
            return line
        return replace(line, play=self.play.then([Step.of(self.state, action)]))

    def cost_of_assuming(self, action: Action) -> float:
        last = self.index_of_last_roll if action.seat == CHANCE else None
        return _UNSEEN_STEP if last is None or self.play.steps[last].assumed else _UNREPORTED_ROLL


def _has_played(play: Continuation) -> bool:
    return any(not step.assumed and step.action.seat != CHANCE for step in play.last_turns(0).steps)


def _has_guessed(play: Continuation) -> bool:
    return any(step.assumed and step.action.seat == CHANCE for step in play.last_turns(0).steps)


def announced(play: Continuation, at_any_price: bool = False) -> Continuation:
    """What of it is worth recording: no guess at its end, and its turn closed if nothing else is left to do.

    A turn is also closed if that wins, or `at_any_price` if it can be at all.
    """
    steps = list(play.steps)
    while steps and (steps[-1].assumed or _is_against_a_guess(steps)):
        steps.pop()
    play = Continuation(play.start, steps)
    # Where the roll was not seen, it may have left more to do.
    guessed = _has_guessed(play)
    while play.steps and not play.steps[-1].closes and (step := _closing(play.end, at_any_price, not guessed)):
        play = play.then([step])
    return play


def _is_against_a_guess(steps: Sequence[Step]) -> bool:
    """Whether the last is a roll that answers one which was not read, so that nobody can say who won."""
    return (
        len(steps) > 1
        and steps[-2].assumed
        and steps[-2].action.seat == steps[-1].action.seat == CHANCE
        and not steps[-1].told
    )


def _closing(state: State, at_any_price: bool, if_forced: bool) -> Step | None:
    for step in (Step.of(state, action, assumed=True) for action in unseen_actions(state) if action.seat != CHANCE):
        outcome = step.after.outcome()
        wins = outcome is not None and step.action.seat in outcome.winners
        due = wins or (at_any_price and step.closes) or (if_forced and not outcome and _is_only_action(state))
        if due and look_alike(state, step.after):
            return step
    return None


def _is_only_action(state: State) -> bool:
    actions = (action for seat in state.actors() for action in state.legal(seat))
    return len(list(itertools.islice(actions, 2))) == 1


def unseen_actions(state: State) -> list[Action]:
    """Those that nobody need report. The likeliest rolls are first."""
    kinds, actors = [kind for kind in state.ACTIONS if kind.implied], state.actors()
    if CHANCE in actors or any(len(fields(kind)) > 1 and kind is not Roll for kind in kinds):
        unseen = [action for action in state.actions() if action.implied] if kinds else []
        return sorted(unseen, key=state.weight, reverse=True) if CHANCE in actors else unseen
    # Most name only a seat, and are quicker tried than looked for among the rest.
    plain = (kind(seat) for kind in kinds if len(fields(kind)) == 1 for seat in actors)
    return [action for action in plain if state.allows(action)]
