"""Runs & Wild Suits: move pyramids over a board of cards to collect a run or five of a kind."""

from rules.game import Game
from rules.games.runs_and_wild_suits.seating import wild_suits
from rules.games.runs_and_wild_suits.state import RunsAndWildSuits
from rules.mechanics.cards import card_width
from rules.options import Basis, Option

GAME = Game(
    id="runs-and-wild-suits",
    name="Runs & Wild Suits",
    designer="an author whom our copy of the rules does not name",
    players=(2, 4),
    state=RunsAndWildSuits,
    minutes=25,
    complexity="medium",
    gear=("Zark City cards",),
    summary="Slide from card to matching card, and collect a run or five of a kind.",
    equipment="One Trio for each player, and the 65 Zark City cards.",
    how_to_play="""Deal five cards face up to each player, and a board of 5 by 5. Your colour gives you a wild suit.

On your turn, enter a piece on a vacant card of your nearest row, or move one like a rook. A piece may end by bumping \
a smaller one a card onward, or off the board, if nothing is behind it. A piece that meets a larger one may carom left \
or right and go on.

Landing on the suit or the rank that you left is a match. On a number or a Jack, swap it with one of your five, giving \
up Kings, Queens and Aces first. An Ace lets you swap a card with an opponent. A King lets you swap for a card beside \
it, or beside a King that it touches. A Queen slides its row or column by one, pieces and all, wrapping round. A card \
whose power is used is discarded and replaced.

Win with five of one number, or with a run: five numbers in a row, or 2, 4, 6, 8, 10, either all of one suit or all of \
different suits. Your wild suit counts as any suit. A Jack is any card, and four Jacks win outright.""",
    taps="The use of an Ace, a King or a Queen, and any card dealt or given up that the camera does not read.",
    options=(
        Option("one-size", "Pieces of one size", False, help="Three Larges each, so no bumps and no caroms."),
        Option(
            "suits",
            "Wild suits, by seat",
            "hearts, stars, clubs, spades",
            Basis.UNKNOWN,
            help="We pair hearts with red, stars with yellow, clubs with green, diamonds with cyan and spades with "
            "purple. Any colour may stand in.",
            check=wild_suits,
        ),
        Option(
            "start",
            "Where the pieces start",
            "off the board",
            Basis.UNKNOWN,
            choices=("off the board", "nearest row"),
            help="The text shows this only in a picture, which we have not seen.",
        ),
        Option(
            "powers-first",
            "Give up Kings, Queens and Aces first even when using a power",
            True,
            Basis.HOUSE_RULING,
        ),
        card_width(64),
    ),
    rulings=(
        "Entering a piece is no match. You may pass only if you cannot move.",
        "A match goes by the printed suit and rank: Jacks and wild suits are wild only among your five.",
        "A power is optional, and its card is replaced only if it is used.",
        "A King fetches a number card or a Jack, even from under a piece. It reaches along any chain of Kings, and "
        "every King on the shortest chain is replaced.",
        "You may bump your own piece. The bumper can match; the bumped piece cannot.",
        "A carom turns on the card before a larger piece of any colour. A move must end on a new card.",
        "If someone is dealt a winning hand, deal again. If an Ace completes two hands, the player who used it wins.",
        "Three players sit on the near, left and far sides.",
    ),
)
