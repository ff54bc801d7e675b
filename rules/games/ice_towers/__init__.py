"""Ice Towers, by Andrew Looney: everyone stacks at once, and the top piece takes the tower."""

from rules.game import Game
from rules.games.ice_towers.state import IceTowers
from rules.options import Option

GAME = Game(
    id="ice-towers",
    name="Ice Towers",
    designer="Andrew Looney",
    players=(2, 6),
    state=IceTowers,
    complexity="medium",
    minutes=10,
    summary="No turns: race to put your colour on top of the richest towers.",
    equipment="Three Trios of one colour for each player, and any flat surface.",
    how_to_play="""Scatter all the pieces and stand them up. There are no turns: everyone plays at once, one action at \
a time, and there are three actions.

Cap: put one of your lone pieces on a piece or tower whose top is another colour, and no smaller than your piece.

Mine: if a tower holds two or more of your pieces and its top is not yours, take one of them out and close the tower \
up. That piece must cap a different tower straight away. If it fits on none, stand it on the table.

Split: where two touching pieces share a colour that is not yours, you may part them to make two towers.

Stop when nobody can play, or nobody wants to. Each tower, lone pieces included, gives all its pips to the colour on \
top, and the most points win.""",
    taps="Saying that you will make no more plays.",
    options=(
        Option("trios", "Trios for each colour", 3, choices=(3, 4, 5, 6), help="More pieces make a longer game."),
        Option(
            "minutes",
            "Minutes on the timer",
            0,
            choices=(0, 2, 3, 5, 10, 15),
            help="When it rings, held pieces are set down and the towers are scored as they stand. 0 is no timer.",
        ),
        Option(
            "haunted",
            "Haunted",
            False,
            players=(2, 2),
            help="A ghost plays a third colour, and either player may cap or mine for it. It never caps a lone "
            "piece and never splits, but it can win.",
        ),
    ),
    rulings=(
        "A change is accepted if some order of legal actions explains it. Players settle races: the piece that landed "
        "first stands.",
        "The camera cannot tell whose hand it saw, so it checks only that a split parted two pieces of one colour.",
        "A showdown needs every cap and mine to be gone, even those of players whose hands are full. A split that is "
        "still possible does not prevent one.",
        "Equal scores share the win.",
        "The pieces of a player who resigns stay where they are, and can be capped and split.",
    ),
)
