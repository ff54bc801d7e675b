"""Black ICE, by Andrew Looney: learn the hidden colours, and copy them onto your Keys before they change."""

from rules.game import Game
from rules.games.black_ice.state import BlackIce
from rules.mechanics.lightning import faces_option
from rules.options import Basis, Option

GAME = Game(
    id="black-ice",
    name="Black ICE",
    designer="Andrew Looney",
    players=(2, 2),
    state=BlackIce,
    complexity="simple",
    gear=("Lightning dice", "bag"),
    minutes=10,
    summary="Peek at the hidden code, set your Keys to match, and dare to open the Locks.",
    equipment="Three Trios of black and of four other colours, the three Lightning dice and the bag. "
    "A white Trio for each extra Lock, and three Trios of each extra colour.",
    how_to_play="""The black Larges are Locks, in a row across the middle. Each hides a coloured Small, its Code, \
loaded by touch inside the bag. Player 1's Keys are a row of black Smalls, capped with the coloured Mediums. \
Player 2's are black Mediums, capped with the Larges.

Roll the three dice and use them in any order, or leave any unused. Peek looks under a Lock. Set caps one of your \
Keys. Copy caps one like the Key opposite. Swap exchanges two Locks or two of your Keys. Reset shows a Code to you \
both, and replaces it unseen before the old one goes back in the bag.

A Wild is any of these. A die that repeats another turns Wild, and a die that could do nothing useful counts as Wild \
for as long as that lasts.

When you think that your caps match the Codes, say so at the end of your turn and lift the Locks. You win if you are \
right, and lose if you are not.""",
    taps="The rolls, each Peek, Reset and Swap of Locks, and the guess. For hints, note what you saw on your phone.",
    options=(
        Option("locks", "Locks", 3, choices=(3, 4, 5, 6), help="Expert Level is 6 Locks and 8 colours."),
        Option(
            "colours",
            "Colours of Code",
            4,
            choices=(4, 5, 6, 7, 8),
            help="After red, yellow, green and blue come purple, orange, cyan and clear.",
        ),
        Option(
            "idle-swap",
            "Swap is Wild while it could change nothing",
            True,
            Basis.HOUSE_RULING,
            help="That is, while nobody has seen any of the Codes in place and all your Keys show the same.",
        ),
        faces_option("copy", "set", "swap", "peek", "reset"),
    ),
    rulings=(
        "A Key answers the Lock in its own column. Columns are numbered from Player 1's left.",
        "A swapped Lock takes its Code along, and a swapped Key its cap.",
        "Reset is Wild when your opponent has seen none of the Codes now in place, and Peek when you have seen all.",
        "Every Key must be capped before you guess.",
    ),
)
