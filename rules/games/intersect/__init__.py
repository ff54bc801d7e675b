"""Intersect, by Doug Orleans: fill a grid in turns, then empty it by choosing columns at the same time."""

from rules.game import Game
from rules.games.intersect.state import Intersect
from rules.mechanics.cards import card_width
from rules.options import Basis, Option

GAME = Game(
    id="intersect",
    name="Intersect",
    designer="Doug Orleans",
    players=(2, 2),
    state=Intersect,
    complexity="simple",
    gear=("playing cards",),
    minutes=20,
    summary="Stack a grid, then win your pieces back by outguessing your opponent.",
    equipment="Five Trios for each player, and four sets of cards numbered 1 to 4. One box has three Trios of a "
    "colour, so let two colours stand in for each side, such as red and orange against blue and cyan.",
    how_to_play="""Sit at right angles. Each lays out cards 1 to 4 from their own left, and those name their columns \
of an unmarked 4 by 4 grid.

Take turns placing a piece in your column 1, then 2, 3, 4 and round again. It goes on an empty square, or on any piece \
that is no smaller. If nothing of yours fits, throw one of your pieces out of the game instead.

When all are down, each takes a hand of cards 1 to 4. Choose one in secret and show them together. Whoever owns the \
top piece where the two columns cross takes it, and discards one more card. Used cards stay out until your hand is \
empty; then all four come back at once.

The first to take three Smalls, three Mediums and three Larges wins.""",
    taps="Each card chosen or discarded, and the piece lost in a pass.",
    options=(
        Option(
            "second-seat",
            "Side of seat 1 on which seat 2 sits",
            "right",
            Basis.HOUSE_RULING,
            choices=("right", "left"),
        ),
        card_width(63),
    ),
    rulings=(
        "A pass uses up that turn's column, and you choose which piece to lose.",
        "A player who has discarded three pieces of one size cannot win. If neither can, the game is drawn.",
    ),
)
