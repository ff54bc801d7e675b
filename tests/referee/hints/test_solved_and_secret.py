from random import Random

import pytest

from benchmarks.hints import Trial, play
from referee.hints import NoHint, hint
from referee.hints.games import hijinks, treehouse
from rules import registry
from rules.actions import Unreadable
from rules.jottings import known_from


@pytest.mark.slow
@pytest.mark.parametrize(("game", "chance_of"), [("hijinks", hijinks.chance_of), ("treehouse", treehouse.chance_of)])
def test_a_solved_chance_is_the_mean_of_the_best_replies_under_the_real_rules(game, chance_of):
    rng, checked = Random(0), 0

    def worth(after, seat):
        return float(seat in after.outcome().winners) if after.outcome() else 1 - chance_of(after)

    while checked < 400:
        state = registry.find(game).start()
        while not state.outcome() and checked < 400:
            rolls = [rolled for rolled in map(state.play, state.actions()) if rolled.dice]
            bests = [max(worth(rolled.play(action), state.turn) for action in rolled.actions()) for rolled in rolls]
            assert chance_of(state) == pytest.approx(sum(bests) / len(bests), abs=0.006)
            rolled = rng.choice(rolls)
            state, checked = rolled.play(rng.choice(rolled.actions())), checked + 1


def played(game, *actions):
    state = registry.find(game).start()
    for text in actions:
        state = state.play(state.parse_action(text))
    return state


def test_a_noted_code_follows_its_lock_and_is_lost_with_a_reset():
    state = played("black-ice", "0 roll peek,swap,wild", "1 peek 1")
    known = known_from([f"{state.jottings(1)[0].key}=red"], state.jottings(1))
    state = state.play(state.parse_action("1 swap-locks 1 3"))
    assert hint(state, 1, known=known).warnings[0].startswith("The Codes are ?, ?, red: 16 rows")
    state = state.play(state.parse_action("1 reset 3"))
    assert (state.jottings(1), state.jottings(2)) == ([], [])
    assert "64 rows" in hint(state, 1, known=known).warnings[0]


def test_twin_win_and_zark_city_advise_only_on_what_was_noted():
    for game in ("twin-win", "zark-city"):
        with pytest.raises(NoHint, match="Note"):
            hint(played(game), 1)
    assert "red Nest" in hint(played("twin-win"), 1, known={"goals": ["red Nest"]}).why
    assert hint(played("zark-city"), 1, known={"hand": ["3 of stars", "9 of clubs", "King"]}).turn.endswith("9 clubs")
    with pytest.raises(Unreadable, match="note up to 2"):
        known_from(["goals=pink Tree"], played("twin-win").jottings(1))


@pytest.mark.slow
@pytest.mark.parametrize("game", ["black-ice", "twin-win", "zark-city"])
def test_hints_from_true_secrets_beat_random_play(game):
    assert sum(play(game, Trial("random", 1), seed)[0] for seed in range(4)) >= 3
