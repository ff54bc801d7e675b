"""Petri Dish, by Andrew Looney: colonies of germs grow, infect and zap."""

from rules.game import Game
from rules.games.petri_dish.state import PetriDish
from rules.mechanics.lightning import faces_option
from rules.mechanics.seating import seating_option
from rules.options import Basis, Option


def _check_wedge(text: str) -> None:
    if sorted(text.upper()) != sorted("LMSS"):
        raise ValueError("write the letters L, M, S and S in some order.")


GAME = Game(
    id="petri-dish",
    name="Petri Dish",
    designer="Andrew Looney",
    players=(2, 10),
    state=PetriDish,
    minutes=25,
    complexity="medium",
    gear=("Wheel", "Lightning dice"),
    summary="Wipe out the other germs, or get all nine of yours into the dish.",
    equipment="Three Trios of one colour for each player, the Wheel and the three Lightning dice.",
    how_to_play="""Fill a wedge with a Large, a Medium and two Smalls. Shake a Small of each colour in cupped hands: \
the first to fall out starts. Spaces touch if they share a side, or face each other across the very centre. With more \
than five, mix up the order of the wedges, and expect some players to go out early.

Roll three dice and take all their actions, in any order. Divide turns a Large into two Mediums, or a Medium into two \
Smalls, one of them on an empty space next door. Grow makes a piece of yours one size bigger, or spawns a Small beside \
one of your Larges. Infect swaps an enemy piece that you touch for one of yours of that size. Move takes a piece to \
any empty space that touches its group. Zap shrinks any piece, or removes a Small. The new pieces must always be in \
their owner's supply.

The Atom is Wild, and so is any die that repeats another. A die whose action cannot be done is Wild for as long as \
that lasts. Three of a kind earns an extra Wild action, and so does knocking a player out.

You win when yours is the only colour left, or when all nine of your pieces are in the dish.""",
    taps="The roll, if you want it checked. An action that is undone before the camera has seen it.",
    options=(
        faces_option("divide", "grow", "infect", "move", "zap"),
        seating_option(
            "wedges",
            "Each player's wedge",
            tuple("0123456789"),
            Basis.UNKNOWN,
            "In turn order, counting clockwise from 0 on the far side: 5 0, say. The usual ones are our guess.",
        ),
        Option(
            "wedge",
            "How a wedge is filled",
            "MLSS",
            Basis.UNKNOWN,
            help="The sizes on its inner space, its middle one, and its two rim spaces clockwise. This is our guess.",
            check=_check_wedge,
        ),
    ),
    rulings=(
        "Grow and Divide need the new pieces in your supply, as Infect and Zap do.",
        "A Move may go beside any piece of the group as it stood, the moving one included, even if that splits it.",
        "A ninth piece wins at once, with dice still unused.",
        "Zapping your own last piece puts you out and ends your turn. The pieces of one who resigns stay in the dish.",
    ),
)
