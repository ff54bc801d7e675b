import pytest

from rules.actions import CHANCE, IllegalAction
from rules.games import black_ice, give_or_take
from rules.mechanics import lightning
from rules.mechanics.dice import COLOUR_DIE, PYRAMID_DIE, STANDARD_DIE, Roll, RollAgain, outcomes
from rules.options import BadSetup


def test_like_dice_are_counted_once_and_weighed():
    two = outcomes((STANDARD_DIE,) * 2)
    assert (len(two), sum(two.values()), two["2", "5"], two["3", "3"]) == (21, 36, 2, 1)
    assert list(outcomes((PYRAMID_DIE, COLOUR_DIE)).values()) == [1] * 36


def test_like_dice_may_be_reported_in_any_order():
    state = black_ice.GAME.start()
    assert state.play(Roll(CHANCE, ("set", "peek", "copy"))) == state.play(Roll(CHANCE, ("copy", "set", "peek")))


@pytest.mark.parametrize(("faces", "rule"), [(("S", "M"), "Roll one die"), (("XL",), "pyramid die shows S, M")])
def test_a_roll_must_be_one_that_the_dice_can_show(faces, rule):
    with pytest.raises(IllegalAction, match=rule):
        give_or_take.GAME.start().play(Roll(CHANCE, faces))


def test_a_roll_stands_unless_the_game_says_otherwise():
    with pytest.raises(IllegalAction, match="roll stands"):
        give_or_take.GAME.start().play(Roll(CHANCE, ("S",))).play(RollAgain(1))


def test_players_may_say_what_the_lightning_symbols_mean():
    state = black_ice.GAME.start(black_ice.GAME.setup(2, {"faces": "Peek Set Swap Copy Reset"}))
    said = Roll(CHANCE, ("copy", "peek", "wild")).sentence(state)
    assert said == "Player 1 rolls Copy (arrow), Peek (split) and Wild (Atom)."
    with pytest.raises(BadSetup, match="name each of"):
        black_ice.GAME.setup(2, {"faces": "peek, peek, swap, copy, reset"})


def test_every_die_that_could_have_paid_is_remembered_and_a_real_wild_is_kept():
    dice = lightning.unspent(("copy", "set", "wild"))
    assert lightning.spend(dice, "set", lambda face: face == "copy") == {("copy", "wild"), ("set", "wild")}
    assert lightning.spend(dice, "peek", lambda face: False) == {("copy", "set")}
    assert not lightning.spend(lightning.unspent(("copy",)), "peek", lambda face: False)
