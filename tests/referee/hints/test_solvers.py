from collections import Counter
from fractions import Fraction
from random import Random

import pytest

from referee.hints import Strength
from referee.hints.games import color_wheel, ice_dice, runs_and_wild_suits, world_war_5
from rules import registry
from rules.games.color_wheel import puzzle
from rules.games.color_wheel.state import PAR
from rules.games.ice_dice import Vault
from rules.mechanics.banks import heap
from rules.mechanics.dice import RollAgain
from rules.pieces import Piece


def pieces(codes):
    return heap(map(Piece.parse, codes.split()))


@pytest.mark.parametrize(("counter", "odds"), [("", 0), ("r1 g2", Fraction(1, 3)), ("r1 g2 y1 c3 p1", 1)])
def test_ice_dice_odds_of_busting(counter, odds):
    assert ice_dice.bust_odds(pieces(counter)) == odds


@pytest.mark.parametrize(
    ("vault", "counter", "choice"),
    [("", "r1", RollAgain), ("", "r1 g2 y1 c3", Vault), ("r1 r2 r3 g1 g2 g3 y1 y2", "y3", Vault)],
)
def test_ice_dice_rolls_on_only_while_it_pays(hint, vault, counter, choice):
    start = registry.find("ice-dice").start()
    state = start.but(vaults=(pieces(vault), ()), counter=pieces(counter), dice=("S", "red"), taken=True)
    found = hint(state)
    assert found.actions == (choice(1),) and found.wins == bool(vault)


def test_world_war_5_combat_odds():
    assert world_war_5.combat_odds(1, 1) == Fraction(15, 36)
    assert world_war_5.combat_odds(1, 2) == Fraction(20, 216)
    assert world_war_5.combat_odds(2, 2) == Fraction(1296 - 146, 2 * 1296)


@pytest.mark.parametrize("rainbow", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_color_wheel_is_solved_by_legal_swaps(effort, seed, rainbow):
    wheel = puzzle.deal(Random(seed))
    swaps = color_wheel.solve(wheel, rainbow, effort(12), Random(0))
    for one, other in swaps:
        assert puzzle.may_swap(wheel[one], wheel[other])
        wheel = puzzle.swapped(wheel, one, other)
    assert not puzzle.flaws(wheel, rainbow) and (rainbow or len(swaps) <= PAR)


def test_following_color_wheel_hints_wins(hint):
    state = registry.find("color-wheel").start(seed=4)
    while not state.outcome() and state.swaps <= PAR:
        state = hint(state, 1, ticks=3).after
    assert state.outcome().winners == (1,)


def test_volcano_captures_at_least_as_well_as_any_single_step(hint):
    state = registry.find("volcano").start(seed=2)
    for _ in range(5):
        seat = state.turn
        near = max(after.evaluate(seat) for after in map(state.play, state.actions()))
        state = hint(state, ticks=1000, strength=Strength.MEDIUM).after
        assert state.turn != seat and state.evaluate(seat) >= near
    assert any(state.captures)


def test_volcano_makes_a_power_play_when_only_that_wins(hint):
    # A Small on c1 makes the red Small that is thrown there a capture, and the third one-colour Trio.
    board = "k1 k1 k1 w1 w1 / - - - - - / - - - - - / - - - - - / r1w1 - - - -"
    game = registry.find("volcano")
    state = game.from_position(game.setup(), f"{board}; g1g2g3b1b2b3r2r3y1; -")
    found = hint(state, ticks=400)
    assert found.wins and found.actions[0].piece == Piece.parse("y1") and "giving up the yellow Small" in found.why
    assert not hint(state.but(powered=True), ticks=400).wins


@pytest.mark.slow
def test_volcanos_turns_with_power_plays_capture_what_they_were_reckoned_to(hint):
    state, power_plays = registry.find("volcano").start(seed=1), 0
    while not state.outcome():
        found = hint(state, ticks=80)
        spent = [action.piece for action in found.actions if action.verb() == "power-play"]
        gained = Counter([*found.after.captures[state.turn - 1], *spent]) - Counter(state.captures[state.turn - 1])
        assert all(found.why.partition("giving up")[0].count(f"the {piece}") == n for piece, n in gained.items())
        state, power_plays = found.after, power_plays + len(spent)
    assert power_plays


def test_runs_and_wild_suits_names_the_cards_that_complete_a_hand():
    hand = ("3-hearts", "4-hearts", "5-hearts", "6-hearts", "9-clubs")
    board = ("2-hearts", "7-spades", "7-clubs", "8-hearts", "K-hearts")
    assert runs_and_wild_suits.completing(hand, "spades", board) == ["2-hearts", "7-spades"]
    assert runs_and_wild_suits.completing(hand[:3], "spades", board) == []
