"""Runs a tracker through the pictures of a simulated game, and counts what it got right."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from benchmarks.same_game import Naming, namings, reachable
from referee.core.state import Start
from referee.core.steps import Continuation, Step
from referee.tracking import Event, Kind, Tracker
from referee.tracking.recording import seen_unattended, told_unattended
from rules.actions import Action, IllegalAction
from rules.game import Game
from rules.state import State
from rules.table import Table
from simulator.scenes import GameScene

_FINE = ("followed", "late", "right rule", "other rule")


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    seconds: list[float] = field(default_factory=list)
    """The tracker's own CPU time for each picture."""
    troubles: list[str] = field(default_factory=list)


def follow(
    game: Game,
    scenes: Sequence[GameScene],
    pictures: Sequence[Sequence[Table]],
    mounted: bool = True,
    second: Sequence[Table] = (),
) -> Tally:
    """Questions are answered truthfully and mistakes corrected, as players would, so that each counts once.

    `second` has a second camera's pictures, one for each scene.
    """
    players, tally, last = _Players(game, scenes[0].state, mounted), Tally(), ""
    for number, (scene, tables) in enumerate(zip(scenes, pictures, strict=True)):
        events: list[Event] = []
        for table in tables:
            began = time.process_time()
            events += players.tracker.see(table, mounted, second=second[number] if second else None)
            tally.seconds.append(time.process_time() - began)
            players.shown = table
        result = players.judge(scene, scenes[max(0, number - 1)], scenes[min(number + 1, len(scenes) - 1)])
        if not (scene.foul or scenes[number - 1].foul) and any(event.kind is Kind.FOUL for event in events):
            result = "false foul"
        # A step that is noticed one picture late does no harm, so long as the next is followed.
        last = result = "wrong" if result == "late" and (last == "late" or scene is scenes[-1]) else result
        tally.counts.update(["fouls" if scene.foul else "stills", result])
        if result not in _FINE:
            said = " | ".join(f"{e.kind}: {e.text} {e.advice} {[c.text for c in e.choices]}" for e in events)
            tally.troubles.append(f"still {number}: {result}: {said} [{scene.foul or scene.state.position()}]")
            players.put_right(scene)
        for action, truth in _taps(scene):
            try:
                players.tracker.tell(players.translated(action, truth))
            except IllegalAction as refusal:
                tally.counts["tap refused"] += 1
                tally.troubles.append(f"still {number}: tap refused: {action}: {refusal}")
                players.correct(truth)
    return tally


def ends_right(
    game: Game, scenes: Sequence[GameScene], pictures: Sequence[Sequence[Table]], mounted: bool = True
) -> bool:
    """With nobody to answer a question or correct a mistake, as `icewatch watch` follows a game."""
    players = _Players(game, scenes[0].state, mounted)
    for scene, tables in zip(scenes, pictures, strict=True):
        for table in tables:
            list(seen_unattended(players.tracker, table, mounted))
        players.agrees(scene)
        for action, truth in _taps(scene):
            list(told_unattended(players.tracker, players.translated(action, truth)))
    players.tracker.finish()
    return players.agrees(replace(scenes[-1], state=[scenes[-1].state, *scenes[-1].later][-1], later=[]))


def _taps(scene: GameScene) -> Iterator[tuple[Action, State]]:
    """Each with the true state after it."""
    states = [scene.state, *scene.later]
    for action in scene.taps:
        for number, state in enumerate(states):
            with suppress(IllegalAction):
                after = state.play(action)
                if after in states[number + 1 :] or number == len(states) - 1:
                    states = states[states.index(after, number + 1) :] if after in states[number + 1 :] else [after]
                    break
        yield action, states[0]


class _Players:
    """Those at the table. They call the seats and the spaces whatever their phones do."""

    def __init__(self, game: Game, opening: State, mounted: bool) -> None:
        self.tracker, self.shown = Tracker(game, opening.setup), Table()
        self._game, self._mounted = game, mounted
        self._namings = self._any_naming = namings(opening)

    def agrees(self, scene: GameScene, play: Continuation | None = None) -> bool:
        match = self.tracker.match
        official = list(reachable(play or match.recent)) if self.tracker.state else []
        truths = [scene.state, *scene.later, *reachable(Continuation([scene.state, *scene.later][-1]))]
        fitting = [
            naming
            for naming in (self._namings if match.start is Start.FINAL else self._any_naming)
            if any(naming.same(true, state) for true in truths for state in official)
        ]
        self._namings = fitting or self._namings
        return bool(fitting)

    def judge(self, scene: GameScene, last: GameScene, following: GameScene) -> str:
        pending = self.tracker.pending
        if scene.foul:
            if not pending:
                return "foul missed"
            if pending.kind is not Kind.FOUL:
                return "foul queried"
            return "right rule" if pending.rule == scene.foul else "other rule"
        if pending and pending.kind is Kind.WAITING and following.state != scene.state and self.agrees(following):
            return "followed"  # Dice have settled something, and the players have yet to carry it out.
        if pending:
            return "false foul" if pending.kind is Kind.FOUL else "asked"
        return "followed" if self.agrees(scene) else "late" if self.agrees(last) else "wrong"

    def put_right(self, scene: GameScene) -> None:
        """By an answer if one is true, and otherwise by a correction."""
        if scene.foul:
            return
        choices = enumerate(self.tracker.pending.choices if self.tracker.pending else ())
        # Asked where they sit, they know.
        for number, choice in sorted(choices, key=lambda each: not (each[1].play and each[1].play.end == scene.state)):
            if not choice.then and self.agrees(scene, choice.play):
                self.tracker.answer(number)
                if not self.tracker.pending:
                    return
                break
        self.correct(scene.state)

    def correct(self, truth: State) -> None:
        if self.tracker.state and self._naming.is_plain and truth.setup == self.tracker.state.setup:
            self.tracker.restart(truth, corrected=True)
        else:  # The truth is known only under its own names, so the game is taken up from it afresh.
            self.tracker = Tracker(self._game, truth.setup, truth)
            self.tracker.see(self.shown, self._mounted)
            self.tracker.restart(truth, corrected=True)
        self._namings = self._any_naming[:1]

    def translated(self, action: Action, truth: State) -> Action:
        """The tap that has the same effect under the names that the phones use."""
        if self._naming.is_plain:
            return action
        mine = replace(action, seat=self._naming.seats[action.seat])
        for state in reachable(self.tracker.match.recent):
            for other in (mine, *(each for each in state.actions() if type(each) is type(action))):
                with suppress(IllegalAction):
                    if self._naming.same(truth, Step.of(state, other).after):
                        return other
        return mine

    @property
    def _naming(self) -> Naming:
        return self._namings[0]
