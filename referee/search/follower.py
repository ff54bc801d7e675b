"""The search as a match uses it: it turns each reading into the table's frame, and holds back what hands obscure."""

import cmath
import copy
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from referee.core import inputs
from referee.core.events import Kind
from referee.core.state import MatchState, Start
from referee.core.steps import Continuation
from referee.core.verdicts import Explanation, Verdict
from referee.search.bearings import rotation_between
from referee.search.explainer import Explainer
from referee.search.seating import Trial, question, work_out
from rules.actions import Action, Concession
from rules.appearance import look_alike
from rules.state import State
from rules.table import Point, Table

_MOST_TABLES = 4
"""Each is followed again from every side, so the likeliest seats are taken after this many."""
_HAND_STILL_MM = 20.0


class Follower:
    """Tables and spots are as a reading gives them. `bearing` is one kept earlier.

    All that it holds is belief, which the match's own state overrules, so it can be dropped at any time.
    """

    def __init__(self, match: MatchState, bearing: float | None = None) -> None:
        turn = None if match.start is Start.AWAITED else match.recent.last_turns(0)
        self.explainer = Explainer(match.game, match.position.setup, turn)
        self.bearing = bearing or 0.0
        self.seats_known = False
        self.obscured = False
        """Whether the last reading was held back, because what a hand hid could change its meaning."""
        self._kept, self._expected = bearing, turn.end if turn else None
        self._tables: Sequence[Table] = ()
        """Until the seats are known: the first reading, and each since that showed a move."""
        self._rivals: Sequence[Trial] = ()
        """While the players are being asked where they sit."""
        self._last = self._last_shown = Table()
        """The last reading that was judged, and the last of all."""

    def copy(self) -> "Follower":
        other = copy.copy(self)
        other.explainer = self.explainer.copy()
        return other

    @property
    def bearings_offered(self) -> list[float]:
        """One for each choice, while the players are being asked where they sit."""
        return [trial.bearing for trial in self._rivals]

    def see(self, table: Table, mounted: bool = True) -> Verdict:
        """Take in a reading. One that is not from a `mounted` camera is taken to be from a player's seat."""
        hands_stayed, self._last_shown = _same_hands(table, self._last_shown), table
        self.obscured = bool(table.hidden) and not self._can_judge(table, hands_stayed)
        if self.obscured:
            return Verdict()
        verdict = self._follow(table) if self.seats_known else self._find_seats(table, mounted)
        self._last = table
        return verdict

    def finish(self) -> Verdict:
        """Close the open turn, and make any call that was waiting for word of the seats."""
        held = self.explainer.call if self._rivals else None
        self._rivals = ()
        return replace(self.explainer.finish(), call=held)

    def hear(self, given: inputs.Input, before: MatchState, after: MatchState) -> None:
        """Catch up with something other than a picture that has changed the match."""
        turn = after.recent.last_turns(0)
        match given:
            case inputs.Corrected() | inputs.RollCorrected() | inputs.PositionSet(on_the_table=True):
                self._restart(turn, corrected=True)
            case inputs.UndoAsked() | inputs.Consented() | inputs.PositionSet():
                self._restart(turn)
            case inputs.Answered(choice=choice) if before.alert:
                self._answer(choice, before.alert.choices[choice].text)
            case _:
                for step in after.recent.steps:
                    if step.told and step.revision > before.revision:
                        self._tell(step.action, after.position)
        if self.explainer.state != after.position:
            self._restart(turn, corrected=isinstance(given, inputs.Answered))

    def _tell(self, action: Action, position: State) -> None:
        before = self.explainer.state
        self.explainer.tell(action, position)
        if not (self._rivals and isinstance(action, Concession)):
            self._expect(position)
        if before and not look_alike(before, position):
            self._tables = ()

    def _answer(self, choice: int, text: str) -> None:
        if self._rivals and choice < len(self._rivals):
            trial = self._rivals[choice]
            if trial.bearing != self.bearing:
                self.explainer, self.bearing = trial.explainer.copy(), trial.bearing
            self._rivals, self.seats_known = (), True
            return
        self.explainer.answer(text)
        self._expect(self.explainer.state)
        self._tables = [self._last] if self._last.stacks else ()

    def _restart(self, turn: Continuation, corrected: bool = False) -> None:
        self.explainer.restart(turn, corrected)
        self._expect(turn.end)
        self._tables = ()
        if self.seats_known and not corrected:  # It may be a wrong answer about the seats that was undone.
            self._kept, self.seats_known = self.bearing, False

    def pin(self, spots: Mapping[str, Point]) -> None:
        """A marked board says where the seats are."""
        self.explainer.pin(dict(zip(spots, _turned(spots.values(), self.bearing), strict=True)))
        self._rivals, self.seats_known = (), True

    def spots(self) -> dict[str, Point]:
        spots = self.explainer.spots()
        return dict(zip(spots, _turned(spots.values(), -self.bearing), strict=True))

    def in_reading(self, spots: Iterable[Point]) -> list[Point]:
        return _turned(self.explainer.in_reading(spots), -self.bearing)

    def _expect(self, state: State | None) -> None:
        """Play has gone on by phone, which takes the likeliest answer to a question about the seats."""
        self._expected, self._tables = state, self._tables[:1]
        self._rivals, self.seats_known = (), self.seats_known or bool(self._rivals)

    def _can_judge(self, table: Table, hands_stayed: bool) -> bool:
        """Whether what a partly hidden table shows would stand, whatever is under the hands."""
        verdict = self.explainer.copy().see(table.turned(self.bearing))
        # Half a move shows as a piece too many or too few.
        whole = _count(table) == _count(self._last) or any(each.opening for each in verdict.explanations)
        if verdict.call and verdict.call != self.explainer.call:
            return verdict.call.kind is Kind.FOUL and whole and hands_stayed
        return whole or _same_hands(table, self._last)

    def _follow(self, table: Table) -> Verdict:
        before = self.explainer.copy()
        verdict = self.explainer.see(table.turned(self.bearing))
        if verdict.call and (degrees := rotation_between(self._last, table)):
            self.explainer, self.bearing = before, (self.bearing + degrees) % 360
            return self.explainer.see(table.turned(self.bearing))
        return verdict

    def _find_seats(self, table: Table, mounted: bool) -> Verdict:
        old, asked, was = self.explainer, bool(self._rivals), self.explainer.state
        tables = [*self._tables, table]
        seating = work_out(old.game, old.setup, self._expected, tables, self._kept, mounted)
        best = seating.trials[0]
        if best.bearing == self.bearing:
            verdict = old.see(table.turned(self.bearing))
        else:
            self.explainer, self.bearing, verdict = best.explainer.copy(), best.bearing, _taking_over(best, was)
        if not (self._tables or best.started):
            return verdict
        self._tables = tables if any(trial.moved for trial in seating.trials) or not self._tables else self._tables
        went_on = asked and any(step.closes for each in verdict.explanations for step in each.play.steps)
        self.seats_known = seating.known or went_on or len(self._tables) > _MOST_TABLES
        left_to_right = sorted(seating.trials, key=lambda trial: -math.sin(math.radians(trial.bearing)))
        self._rivals = () if self.seats_known or len(seating.trials) == 1 else left_to_right
        if self._rivals and (state := self.explainer.state):
            # No foul is called while it may be only the seats that are wrong.
            return Verdict(verdict.explanations, question(self._rivals, state))
        return verdict


def _taking_over(trial: Trial, announced: State | None) -> Verdict:
    """What to say on changing to another bearing: its last table's verdict, from the position that it began at."""
    *earlier, last = trial.verdicts
    explanations = [each for verdict in earlier for each in verdict.explanations]
    began = explanations[-1].play.last_turns(0) if explanations else trial.start and Continuation(trial.start)
    if not (earlier and announced and began):
        return last
    text = "The seats are not where they were taken to be."
    return replace(
        last,
        explanations=(Explanation(began, new_start=text, routine=look_alike(began.end, announced)), *last.explanations),
    )


def _count(table: Table) -> int:
    return sum(len(stack.pieces) for stack in table.stacks)


def _same_hands(one: Table, other: Table) -> bool:
    """Whether all that hides the first table lay just so in the other, and so can have moved nothing since."""
    boxes, others = ([np.array([np.min(o, 0), np.max(o, 0)]) for o in table.hidden] for table in (one, other))
    return all(any(np.abs(box - old).max() < _HAND_STILL_MM for old in others) for box in boxes)


def _turned(spots: Iterable[Point], degrees: float) -> list[Point]:
    moved = (complex(*spot) * cmath.rect(1, math.radians(degrees)) for spot in spots)
    return [(spot.real, spot.imag) for spot in moved]
