"""Runs a tracker through the scenes of a simulated game, and counts what it got right."""

import contextlib
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from referee.search.bearings import SAME, apart
from referee.tracking import Kind, Tracker
from rules.actions import IllegalAction
from rules.appearance import look_alike
from rules.game import Game
from rules.table import Table
from simulator.scenes import GameScene


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    seconds: list[float] = field(default_factory=list)
    """The tracker's own CPU time for each still."""
    reading: list[float] = field(default_factory=list)
    """That of the networks, if they ran."""
    troubles: list[str] = field(default_factory=list)


def follow(
    game: Game, scenes: Sequence[GameScene], read: Callable[[Table, Tracker], Table], tally: Tally, bearing: float = 0.0
) -> None:
    """Questions are answered truthfully and mistakes corrected, as players would, so that each counts once.

    The camera's `bearing` is used only to answer a question about the seats.
    """
    tracker = Tracker(game, scenes[0].state.setup)
    counts, last_verdict = tally.counts, ""
    for number, scene in enumerate(scenes):
        table = read(scene.table, tracker)
        began = time.process_time()
        events = tracker.see(table, mounted=True)
        tally.seconds.append(time.process_time() - began)
        if offered := tracker.follower.bearings_offered:
            counts["seats asked"] += 1
            events += tracker.answer(offered.index(min(offered, key=lambda each: apart(each, bearing))))
        start = tracker.state
        if (
            not number
            and start
            and apart(tracker.follower.bearing, bearing) > SAME
            and not look_alike(start, scene.state)
        ):
            # A shuffled board with no seats of its own is the same game from any side, under other names.
            counts["read turned"] += 1
            tracker = Tracker(game, start.setup, scene.state)
            events = tracker.see(table, mounted=True)
        verdict = _judge(scene, scenes[number - 1], scenes[min(number + 1, len(scenes) - 1)], tracker)
        counts["fouls" if scene.foul else "stills"] += 1
        verdict = "wrong" if verdict == "behind" == last_verdict else verdict
        counts[last_verdict := verdict] += 1
        if verdict not in ("followed", "behind", "right rule"):
            said = " | ".join(f"{e.kind}: {e.text} {e.advice} {[c.text for c in e.choices]}" for e in events)
            tally.troubles.append(f"still {number}: {verdict}: {said} [{scene.foul or scene.state.position()}]")
            if not scene.foul:
                tracker.restart(scene.state, corrected=True)
        truth = scene.state
        for action in scene.taps:
            with contextlib.suppress(IllegalAction):
                truth = truth.play(action)
            try:
                tracker.tell(action)
            except IllegalAction as refusal:
                counts["tap refused"] += 1
                tally.troubles.append(f"still {number}: tap refused: {action}: {refusal}")
                tracker.restart(truth, corrected=True)
    tracker.finish()
    counts["games"] += 1
    counts["ended"] += bool(tracker.state and tracker.state.outcome())


def _judge(scene: GameScene, last: GameScene, following: GameScene, tracker: Tracker) -> str:
    pending = tracker.pending
    if scene.foul:
        if not pending:
            return "foul missed"
        if pending.kind is not Kind.FOUL:
            return "foul queried"
        return "right rule" if pending.rule == scene.foul else "other rule"
    if pending and pending.kind is Kind.WAITING and tracker.state and not look_alike(scene.state, following.state):
        # Dice have settled something, and Icewatch is rightly waiting for the players to carry it out.
        return "followed" if look_alike(tracker.state, following.state) else "asked"
    if pending:
        return "false foul" if pending.kind is Kind.FOUL else "asked"
    assert tracker.state
    if look_alike(tracker.state, scene.state):
        return "followed"
    # A step that is noticed one still late does no harm, so long as the next still is followed.
    return "behind" if look_alike(tracker.state, last.state) else "wrong"
