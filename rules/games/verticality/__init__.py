"""Verticality, by Andrew Looney: everyone builds a tower of pyramids and cards, step by step, until it falls."""

from rules.game import Game
from rules.games.verticality.state import Verticality
from rules.options import Basis, Option


def _check_stock(count: int) -> None:
    if not 15 <= count <= 60:
        raise ValueError("give a number from 15 to 60.")


GAME = Game(
    id="verticality",
    name="Verticality",
    designer="Andrew Looney",
    players=(1, 5),
    state=Verticality,
    minutes=15,
    complexity="simple",
    gear=("Zark City cards", "Pyramid die"),
    summary="Build a tower of pyramids and cards, and be the last whose tower stands.",
    equipment="All the pyramids, the Zark City cards and the Pyramid die.",
    how_to_play="""Everyone builds at once. For each level, roll the Pyramid die for its size; a face with two sizes \
means the third. Roll again if that size has run short. Stand three pyramids of it on your tower, one at a time, then \
lay a card on them. After every piece and every card, wait for the others.

Use one hand. Each pyramid must touch another on its level. You may nudge that level with the piece that you are \
adding, but never touch anything that you have let go of.

When any of your pyramids falls you are out. If only your top card slides off you may put it back, once a game.

The last tower standing wins. If the last ones fall in the same step, whoever finished the step before first wins. \
Alone, see how high you can go.""",
    taps="The die, a fall, a slipped card, pieces that do not touch, and who was first in a tie.",
    options=(
        Option("skyscraper", "Skyscraper style", False, help="The pyramids of a level need not touch."),
        Option("keep-building", "Solo finish", False, help="The winner builds on, and keeps the win when they fall."),
        Option("each-size", "Pyramids of each size", 30, Basis.HOUSE_RULING, help="A box has 30.", check=_check_stock),
    ),
    rulings=(
        "A level is four steps, and a tower's height is the steps that it completed.",
        "A size has run short unless there are three of it for everyone still in.",
        "When your last rival falls during a level, you must finish that step to win outright.",
        "Touching, nudging and using one hand are for the players to call.",
    ),
)
