"""Color Wheel, by Andrew Looney: swap pieces until each colour is in one group."""

from rules.game import Game
from rules.games.color_wheel.state import ColorWheel
from rules.options import Option


def _check_time(seconds: int) -> None:
    if seconds < 0:
        raise ValueError("a time cannot be negative.")


GAME = Game(
    id="color-wheel",
    name="Color Wheel",
    designer="Andrew Looney",
    players=(1, 5),
    state=ColorWheel,
    minutes=15,
    complexity="simple",
    gear=("Wheel",),
    summary="Sort the Wheel into one group of each colour within 27 swaps, alone or together.",
    equipment="All 90 pyramids and the Wheel.",
    how_to_play="""Fill the Wheel with forty pieces of the seven bright colours, drawn blind, so that no two of a \
colour share a side. Lay the 27 black, white and clear pieces flat beside it as the scoring track.

A move swaps two pieces that have the same size or the same colour. Stand up one piece of the track for each move.

You win, alone or all together, if within 27 moves the pieces of each colour form a single group. Only whole sides \
join spaces: corners and the centre do not. If the track runs out you have lost, but may play on to see how far over \
par you finish.""",
    taps="Giving up, and the time on the stopwatch in Timer style. The camera cannot tell who made a swap.",
    options=(
        Option(
            "cooperation",
            "Cooperative style",
            "turns",
            choices=("turns", "free-style", "call-out"),
            help="Take turns; or let anyone jump in; or let anyone jump in who did not make the last swap.",
            players=(2, 5),
        ),
        Option("timer", "Timer style", False, help="Race your own stopwatch, with no limit on swaps."),
        Option(
            "time-to-beat",
            "Seconds to beat in Timer style",
            0,
            help="With 0, any time wins.",
            check=_check_time,
        ),
        Option(
            "head-to-head",
            "Head-to-head style",
            False,
            help="Each player in turn solves the same forty pieces. The fewest swaps win, or the best time.",
            players=(2, 5),
        ),
        Option("rainbow", "Rainbow style", False, help="The groups must also run in the order of the rainbow."),
        Option("escape-room", "Escape-room style", False, help="You are locked in: there is no playing on past par."),
    ),
    rulings=(
        "A colour with one piece on the Wheel, or none, counts as grouped.",
        "Icewatch counts the swaps, whatever the scoring track shows. Swapping identical pieces is not a move.",
        "In Rainbow style each group must touch the next colour that is on the Wheel. Purple need not touch red.",
        "Head to head, players share one Wheel, one after another, and equal scores share the win.",
        "Not every set-up is known to be solvable in 27 swaps.",
    ),
)
