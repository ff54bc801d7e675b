"""Looney Ludo, by Andrew Looney: a race home over boards that move and turn."""

from rules.game import Game
from rules.games.looney_ludo.boards import OPTIONS
from rules.games.looney_ludo.state import Ludo
from rules.mechanics.movement_points import DOUBLES
from rules.options import Basis, Option

GAME = Game(
    id="looney-ludo",
    name="Looney Ludo",
    designer="Andrew Looney",
    players=(2, 6),
    state=Ludo,
    minutes=15,
    complexity="simple",
    gear=("Looney Ludo boards", "Treehouse die"),
    summary="Follow the arrows home and build a Nest, while the boards shift under you.",
    equipment="One Trio for each player, four Ludo boards (one each for five or six), two dice and the Treehouse die.",
    how_to_play="""Each player has a board of their own colour, and their pieces start on the centres of other \
boards. The highest roll goes first.

Roll all three dice. The higher number is your movement points; doubles may be kept or rolled again. A step costs a \
Small 1, a Medium 2 and a Large 3, and must follow an arrow out of the square. A piece lands on top of whatever is \
there. One that is covered cannot leave, but can climb to the top of its stack for the price of a step.

The Treehouse die gives an action to use at any point in the turn. Tip gives you seven points. Dig lets you spend \
your points on anyone's pieces. Swap exchanges two boards without turning them. Hop moves one board, turned as you \
like, so long as all end up joined. Aim turns any boards where they lie, all at one time. Wild is any one of these. \
You need use neither the action nor the points.

You win with a Nest of your own pieces on the centre of your own board: Small, then Medium, then Large, with nothing \
between them or on top. Anything may lie beneath.""",
    taps="Every Swap, Hop and Aim, since the camera does not read the boards. The roll, if you want it checked.",
    options=(
        DOUBLES,
        Option(
            "fresh-tip",
            "Tip gives seven fresh points",
            False,
            Basis.HOUSE_RULING,
            help="Otherwise the seven include any that were spent before it.",
        ),
        Option(
            "starter-lowest",
            "The starter's Medium is at the bottom",
            False,
            Basis.HOUSE_RULING,
            players=(3, 3),
            help="The rulebook does not say from which end the three Mediums are counted. We put the starter's on top "
            "and the last player's at the bottom. The players' wiki has them the other way up.",
        ),
        *OPTIONS,
    ),
    rulings=(
        "Only the arrow on the square being left matters, and a piece may land on one of any size.",
        "A re-roll of doubles leaves the Treehouse die alone, and comes before any move or action.",
        "If a move leaves two players with Nests, the mover wins if one of them; otherwise they share the win.",
        "The pieces and board of a player who resigns stay in play.",
    ),
)
