import itertools
import math
from collections import Counter
from random import Random

import pytest

from rules import registry
from rules.actions import CHANCE
from rules.layout import Site
from simulator.habits import UntidyArranger
from simulator.players import play_out
from simulator.scenes import act_out


def scenes_of(game_id, **how):
    rng, opening = Random(4), registry.find(game_id).start()
    return act_out(opening, play_out(opening, rng), rng, **how)


@pytest.fixture(scope="module")
def chess():
    return scenes_of("martian-chess", fouls=0.2)


def test_the_game_is_played_to_its_end_and_the_same_seed_repeats_it(chess):
    assert "zone is empty" in chess[-1].state.outcome().why
    assert scenes_of("martian-chess", fouls=0.2) == chess


def test_pieces_keep_their_colours_and_never_stand_in_each_other(chess):
    assert len({stack.pieces[0].colour for stack in chess[0].table.stacks}) > 5
    for before, after in itertools.pairwise(chess):
        old, new = (Counter(stack.pieces[0] for stack in scene.table.stacks) for scene in (before, after))
        assert old == new or old.total() == new.total() + 1, "Only a promotion changes the pieces."
        for one, other in itertools.combinations(after.table.stacks, 2):
            assert math.dist(one.at, other.at) > (one.pieces[0].size.base_mm + other.pieces[0].size.base_mm) / 2


def test_a_foul_moves_one_piece_and_is_then_put_right(chess):
    fouls = [number for number, scene in enumerate(chess) if scene.foul]
    assert len(fouls) > 3
    for number in fouls:
        before, during, after = chess[number - 1 : number + 2]
        assert after.table == before.table
        assert set(during.table.stacks) != set(before.table.stacks)


def test_rolls_are_tapped_unless_nobody_reports_them():
    told, untold = scenes_of("pharaoh"), scenes_of("pharaoh", rolls="unseen")
    assert told[0].taps[0].seat == CHANCE
    assert all(action.seat != CHANCE for scene in untold for action in scene.taps)


def test_no_board_is_too_small_for_its_pieces_to_stand_on_their_own_spaces():
    layout = registry.find("color-wheel").start().layout()
    arranger = min((UntidyArranger(Random(seed), layout) for seed in range(40)), key=lambda each: each.board.scale)
    spaces, scale = [place for place in layout if place.site is Site.FIXED], arranger.board.scale
    stacks = arranger.arrange(layout).stacks[: len(spaces)]
    nearest = [min(spaces, key=lambda space: abs(scale * complex(*space.centre) - complex(*s.at))) for s in stacks]
    assert sum(space != own for space, own in zip(nearest, spaces, strict=True)) <= 1


@pytest.mark.parametrize("seed", range(12))
def test_pieces_that_are_played_onto_a_card_stand_on_it(seed):
    rng, opening = Random(seed), registry.find("verticality").start()
    scenes = act_out(opening, play_out(opening, rng), rng, arranger=UntidyArranger(rng, opening.layout()))
    gaps = [
        math.dist(stack.at, card.at)
        for scene in scenes
        for card in scene.table.cards
        for stack in scene.table.stacks[: len(scene.state.layout()["tower-1"].stacks)]
    ]
    assert gaps and max(gaps) < 45
