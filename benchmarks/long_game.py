"""Whether a turn costs more late in a game than early: `python -m benchmarks.long_game`."""

import pickle
import time
from random import Random

import numpy as np

from referee.tracking import Tracker
from rules import registry
from rules.actions import Action
from simulator import misreading
from simulator.scenes import act_out

_TURNS = 520


def main() -> None:
    """Martian Chess with no captures, so that the table is as full at the end as at the start."""
    game, rng = registry.find("martian-chess"), Random(0)
    state, actions = game.start(), list[Action]()
    while len(actions) < _TURNS:
        action = rng.choice(state.actions())
        if (
            not (after := state.play(action)).outcome()
            and len(after.layout().tidy().stacks) == 18
            and not any((after.scores() or {}).values())
        ):
            state, actions = after, [*actions, action]
    tracker, seconds, sizes = Tracker(game, state.setup), [], []
    for scene in act_out(game.start(), actions, rng):
        table = misreading.misread(scene.table, rng, misreading.USUAL)
        began = time.process_time()
        tracker.see(table)
        seconds.append(time.process_time() - began)
        if tracker.pending and tracker.pending.played_on:
            tracker.answer(0)  # As `watch` does, with nobody there to rule.
        sizes.append(len(pickle.dumps(tracker)))
    for turn in (50, 500):
        around = slice(turn - 20, turn + 20)
        print(f"Turn {turn}: {1000 * np.median(seconds[around]):.1f} ms, {np.median(sizes[around]) / 1000:.0f} KB kept")


if __name__ == "__main__":
    main()
