"""Launchpad 23, by Andrew Looney: route parts from the Factory to your pad."""

from rules.game import Game
from rules.games.launchpad_23.site import CORNERS
from rules.games.launchpad_23.state import Launchpad
from rules.mechanics.seating import seating_option
from rules.options import Basis, Option

GAME = Game(
    id="launchpad-23",
    name="Launchpad 23",
    designer="Andrew Looney",
    players=(2, 4),
    state=Launchpad,
    minutes=15,
    complexity="simple",
    gear=("Launchpad 23 board", "Pyramid die", "Color die"),
    summary="Gather five parts of one size, in five colours, on your pad.",
    equipment="Two Trios in each colour of the Color die, a 3 by 3 board, the Pyramid die and the Color die.",
    how_to_play="""The centre square is the Factory, and each player has a corner as a launchpad. Take a Trio of one \
colour and hide one piece of it in your fist. Everyone shows at once and puts that piece on their pad. The best claim \
to be a rocket scientist goes first.

Roll both dice and put the part they show on the Factory, choosing where they offer a choice. If a part on offer has \
run out, you may steal it from any square, or roll once more and abide by that.

Then make up to two moves, with one more for two sizes on the Pyramid die and one more for the Atom. A move takes any \
one part, from anywhere in its tower, one square along a row or column. You may put parts on a rival's pad, but not \
move them off it. A move can instead be a Total System Failure, which sends all of your own pad back to the Bank. \
Afterwards restack the towers with the largest parts lowest.

You need exactly five parts on your pad, all one size and each a different colour. Then lift the rocket high, with \
the proper noises: without the launch there is no win.""",
    taps="The launch. The roll, if you want it checked.",
    options=(
        seating_option(
            "pads", "Each player's pad", CORNERS, Basis.HOUSE_RULING, "The corners in turn order: a1 c3, say."
        ),
        Option(
            "atom-shortage",
            "The Atom may name a colour that has run out",
            True,
            Basis.HOUSE_RULING,
            help="Otherwise it lets you steal or roll again only when the Bank has no colour in a size you rolled.",
        ),
    ),
    rulings=(
        "A second roll uses both dice, and sets the number of moves.",
        "A rocket is ready as soon as it is complete, whoever completed it, and play waits for its launch.",
        "The pad of a player who resigns becomes a storage depot.",
    ),
)
