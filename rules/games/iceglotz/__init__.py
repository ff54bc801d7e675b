"""IceGlotz, by Spencer Cappallo: join your two edges of a chessboard with lines of influence."""

from rules.game import Game
from rules.games.iceglotz.state import REMEMBERED_MOVES, IceGlotz
from rules.options import Basis, Option

GAME = Game(
    id="iceglotz",
    name="IceGlotz",
    designer="Spencer Cappallo",
    players=(2, 2),
    state=IceGlotz,
    minutes=30,
    complexity="medium",
    gear=("chessboard",),
    summary="Experimental: point pieces across a chessboard until their influence joins your two edges.",
    equipment="Five Trios for each player, and a chessboard with room for one more row on every side. With one box, "
    "let two colours stand in for each side, or play with three Trios.",
    how_to_play="""Its designer calls this a first design, and it may not be a fair game: left alone, a player wins \
in three moves.

Imagine one more row of eight squares off each edge of the board. These are the home rows. The first player owns the \
south and north ones, and the second player the west and east.

On your turn do one thing. Lay a piece on an empty square, outside your opponent's home rows, pointing along a rank or \
file. Or turn a piece to point another way. Or slide one along a clear rank or file: a Small up to three squares, a \
Medium two, a Large one. Or take one of your pieces back.

A piece influences its own square, and as many squares ahead of it as it has pips. That line stops on the first piece \
it meets, whose square still counts. Both players can influence the same square.

You win if, at the end of your turn, the squares you influence make an unbroken path between your home rows.""",
    taps="Swapping sides.",
    options=(
        Option(
            "trios", "Trios for each player", 5, Basis.HOUSE_RULING, (5, 3), "The rules give five. A box has three."
        ),
        Option("swap", "The second player may swap sides", True, Basis.HOUSE_RULING, help="After the first move only."),
        Option(
            "repetition",
            "A position met three times is a draw",
            True,
            Basis.HOUSE_RULING,
            help=f"Within the last {REMEMBERED_MOVES} moves.",
        ),
        Option(
            "any-piece",
            "You may move and rotate your opponent's pieces",
            False,
            Basis.HOUSE_RULING,
            help="The rules do not say whose pieces these actions are for.",
        ),
    ),
    rulings=(
        "The first player joins south to north, where south is the edge nearest seat 1.",
        "A path runs through squares that share a side, and includes a square of each of your home rows.",
        "You may not move into your opponent's home rows, and your influence there does not count.",
        "A move is one straight line and keeps the piece's direction. A rotation must change it. Nobody may pass.",
    ),
)
