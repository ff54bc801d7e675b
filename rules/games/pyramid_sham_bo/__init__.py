"""Pyramid-Sham-Bo, by Andrew Looney: a knock-out tournament of rock-paper-scissors, paid for in pyramids."""

from rules.game import Game
from rules.games.pyramid_sham_bo.state import PyramidShamBo
from rules.options import Option

GAME = Game(
    id="pyramid-sham-bo",
    name="Pyramid-Sham-Bo",
    designer="Andrew Looney",
    players=(2, 10),
    state=PyramidShamBo,
    minutes=10,
    complexity="simple",
    summary="Rock-paper-scissors for a crowd, with rising stakes.",
    equipment="One Trio and a reminder of its colour for each player, and a turn token. Best with five or more.",
    how_to_play="""Start with the Trio of your colour. On your turn, challenge anyone to rock-paper-scissors. The \
loser pays the winner one pip, and one more for each tie on the way. Once only two are left, fees double.

Pay exactly if you can. Otherwise the winner makes change, and failing that someone else does. The player whose turn \
it is picks every piece that moves.

With no pieces you are out, and the three of your colour leave the game, whoever holds them. If a challenge knocked \
you out, everyone else then pays its winner one pip, and the winner picks the pieces. Anyone ruined by all this goes \
out too, but earns nobody a bonus.

The last player left wins. Keep your pieces on the table in front of you if the camera is to follow the payments.""",
    taps="Each challenge and its throws: throw in secret on two phones, or throw by hand and tap the result.",
    options=(Option("count", "Counting in", "1-2-3!", choices=("1-2-3!", "1-2-3-go!"), help="When to throw."),),
    rulings=(
        "A loser who cannot cover the fee pays everything and is out.",
        "A knock-out goes in this order: the fee; that colour leaves; anyone left with nothing goes out; the bonus; "
        "anyone left with nothing goes out.",
        "If nobody can make exact change, pay the least amount over.",
        "If a knock-out empties every hand, the winner of the challenge wins. A winner whom it ruins gets no bonus.",
        "The pieces of a player who resigns leave the game, and any challenge under way is void.",
    ),
)
