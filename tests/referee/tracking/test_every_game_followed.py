"""Every game is followed on true tables with no code of its own here. Pick one with `-k GAME-ID`."""

from random import Random

import pytest

from benchmarks.following import follow
from rules import registry
from simulator import misreading
from simulator.players import choose, play_out
from simulator.scenes import act_out

ASKS_FOR_SEATS = {"give-or-take", "hijinks", "iceglotz"}
"""Either side could have made their first move."""


def troubles(game, tally):
    """Without the one question about seats that is due."""
    if game.id not in ASKS_FOR_SEATS:
        return tally.troubles
    seats, *others = tally.troubles
    assert "sit, as the picture shows the table?" in seats
    return others


def followed(game, scenes, rng, flaws):
    pictures = [[misreading.misread(scene.table, rng, flaws)] for scene in scenes]
    return follow(game, scenes, pictures, mounted=flaws is not misreading.HANDHELD)


@pytest.mark.slow
@pytest.mark.parametrize("game", registry.games().values(), ids=list(registry.games()))
def test_the_first_turns_are_followed(game):
    rng = Random(1)
    state = opening = game.start(seed=1)
    actions = []
    while len(actions) < 14 and not state.outcome():
        actions.append(choose(state, rng))
        state = state.play(actions[-1])
    assert troubles(game, followed(game, act_out(opening, actions, rng), rng, misreading.NONE)) == []


def test_a_move_is_accepted_unchecked_when_nobody_reports_the_roll():
    game, rng = registry.find("pharaoh"), Random(2)
    scenes = act_out(game.start(), play_out(game.start(), rng)[:16], rng, rolls="unseen")
    assert followed(game, scenes, rng, misreading.NONE).troubles == []


@pytest.mark.slow
def test_photos_taken_by_hand_after_each_turn_are_enough():
    game, rng = registry.find("martian-chess"), Random(3)
    scenes = act_out(game.start(), play_out(game.start(), rng), rng, fouls=0.1, pauses=False)
    counts = followed(game, scenes, rng, misreading.HANDHELD).counts
    assert counts["followed"] > 0.9 * counts["stills"]
    assert counts["wrong"] == counts["false foul"] == 0
    assert counts["right rule"] == counts["fouls"] > 0


@pytest.mark.parametrize(
    ("name", "seed"),
    [("pyramid-sham-bo", 205), ("petal-battle", 201), ("give-or-take", 202)],
    ids=["a side tidied is no leap of the camera", "supplies hide no foul", "an empty area is no part of the bank"],
)
def test_on_true_tables_every_move_is_followed_and_every_foul_called(name, seed):
    game, rng = registry.find(name), Random(seed)
    opening = game.start(game.setup(), seed)
    scenes = act_out(opening, play_out(opening, rng), rng, 0.1, rolls="seen")
    assert troubles(game, followed(game, scenes, rng, misreading.NONE)) == []
