"""Homeworlds, by John Cooper."""

from rules.game import Game
from rules.games.homeworlds.state import Homeworlds
from rules.options import Option

GAME = Game(
    id="homeworlds",
    name="Homeworlds",
    designer="John Cooper",
    players=(2, 2),
    state=Homeworlds,
    minutes=60,
    complexity="complex",
    summary="Grow a fleet from a shared bank, cross the galaxy and bring down the other player's home.",
    how_to_play="""\
Upright pyramids are stars. Flat ones are ships, and point away from their owner. On your first turn, stack two \
stars as your homeworld and lay a Large ship beside them. You lose if a turn ends with no ship of yours there, or \
with both its stars gone.

On each later turn, take one action in a system where you have a ship, using a colour of its star or of your own \
ships there. Green builds the bank's smallest piece of a colour that you have there. Blue trades a ship for \
another colour of its size. Red captures a ship no bigger than your biggest there. Yellow moves a ship to a system \
that shares no star size with this one, or to a new star from the bank. A star that all ships leave goes back to \
the bank, unless it is a homeworld.

Or sacrifice a ship to the bank instead, and take one action of its colour for each pip, in any systems where you \
have ships.

Whenever one system holds four pieces of a colour, stars included, you may call a catastrophe during your turn, \
for free. All that colour there goes to the bank, and a system that loses its last star loses every ship.""",
    equipment="Three pyramids of each size in red, yellow, green and blue.",
    taps="A pass, and the end of a turn that leaves something unused, unless the next player simply moves.",
    options=(
        Option("junior", "Junior Officer's seat", 1, choices=(1, 2), help="The novice, whom the other options help."),
        Option(
            "red-alert", "Red Alert", False, help="Warn the Junior Officer whenever their home could fall next turn."
        ),
        Option(
            "timewarp",
            "Second Turn Timewarp",
            0,
            choices=(0, 1, 2, 3),
            help="Extra turns for the Junior Officer, straight after their first turn with a homeworld.",
        ),
        Option(
            "brain-transference",
            "Brain Transference",
            False,
            help="Once, at the start of their turn, the Junior Officer may swap chairs and empires.",
        ),
    ),
    rulings=(
        "A turn that would lose the game stays open until its player ends it.",
        "Repeating a position does not end the game. On the third time Icewatch suggests a draw.",
    ),
)
