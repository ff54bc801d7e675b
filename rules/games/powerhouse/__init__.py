"""Powerhouse, by Andrew Looney: draw crystals that react with each other, until five make clean power."""

from rules.game import Game
from rules.games.powerhouse.state import Powerhouse
from rules.options import Basis, Option

GAME = Game(
    id="powerhouse",
    name="Powerhouse",
    designer="Andrew Looney",
    players=(2, 5),
    state=Powerhouse,
    complexity="medium",
    gear=("bag",),
    minutes=15,
    summary="Collect five colours in one size, and get rid of everything else.",
    equipment="Three Trios in each of five colours, any three dice as cubes, and the bag.",
    how_to_play="""Everything goes in the bag, and each player draws a Small, a Medium and a Large for their Grid. \
Five colours in one size are a Powerhouse. Hold one and nothing else, on anyone's turn, and you win. If several do at \
once, the one who caused it wins if they are among them.

On your turn draw one thing, by feel. Then make your reactions, in any order. To Dump is to put a piece back in the \
bag. To Transform is to give a piece to another player and, if you like, take one of theirs, though never so as to \
break their Powerhouse.

Two identical pieces are a Reactor, and you must Transform one. With all three it is stable, and can wait. A \
one-colour Trio is a Battery: when you choose, Dump one of it and Transform another. With two Powerhouses you must \
Dump from one to five pieces of one of them.

A cube is a Meltdown, and ends your turn. Everyone Dumps one piece for the first cube, two for the second and three \
for the third, and then the cubes go back in the bag.

For the camera, keep your Grid close together in a row for each size, with nothing stacked.""",
    taps="Drawing a cube, and each Dump.",
    options=(
        Option(
            "meltdowns",
            "Meltdowns that each player may choose",
            0,
            choices=(0, 3),
            help="The publisher offers a limit of 3. The rulebook has none: 0. Every cube drawn counts as chosen.",
        ),
        Option(
            "maker-wins",
            "Causing several other players' wins at once wins for you",
            False,
            Basis.HOUSE_RULING,
            players=(3, 5),
            help="Otherwise they share the win. The rulebook gives a tie to whoever caused it, and we take that to "
            "mean someone who has a Clean Powerhouse too.",
        ),
    ),
    rulings=(
        "In a Meltdown you pick your own losses, or lose everything if you are short. Wins are judged once all have "
        "dumped.",
        "A Transform is one step, and you may not take back a piece just like the one you gave.",
        "A Battery's Dump and Transform come together, in either order, and wins are judged after both.",
        "A piece is protected only if taking it would break a Powerhouse, so a duplicate may be taken.",
        "With two Powerhouses, you choose which to flush.",
        "The pieces of a player who resigns go back in the bag.",
    ),
)
