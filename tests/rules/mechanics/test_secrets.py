from random import Random

import pytest

from rules.actions import IllegalAction
from rules.mechanics.secrets import Secrets


def test_others_see_that_a_choice_was_made_but_not_which():
    rock, paper = Secrets().choose(2, "rock"), Secrets().choose(2, "paper")
    assert rock.view(1) == paper.view(1) == rock.view(None)
    assert rock.view(2) == rock
    assert rock.view(1).awaited([1, 2, 3]) == [1, 3]


def test_a_choice_is_final():
    with pytest.raises(IllegalAction, match="chosen already"):
        Secrets().choose(1, "rock").choose(1, "paper")


def test_a_sample_guesses_only_what_is_hidden():
    guess = Secrets().choose(1, "rock").choose(2, "rock").view(1).sample(Random(0), lambda seat: ["paper"])
    assert (guess[1], guess[2]) == ("rock", "paper")
