"""Zark City, by Andrew Looney: build a board of cards, and hold three that make a set or a run."""

from rules.game import Game
from rules.games.zark_city.state import ZarkCity
from rules.mechanics.cards import card_width
from rules.options import Basis, Option


def _check_jokers(count: int) -> None:
    if not 0 <= count <= 4:
        raise ValueError("give a number from 0 to 4.")


GAME = Game(
    id="zark-city",
    name="Zark City",
    designer="Andrew Looney",
    players=(2, 5),
    state=ZarkCity,
    minutes=45,
    complexity="medium",
    gear=("Zark City cards",),
    summary="Build a city of cards, and be alone on three that make a set or a run.",
    equipment="Three Trios of one colour for each player, and the Zark City cards or a standard deck.",
    how_to_play="""Deal three cards each. While anyone can show a hand with no number, everyone draws another. All \
lay a number card face down; the highest starts, and of equals whoever chose first. In turn, lay that card beside \
another and stand a Small on it.

A turn is to draw a card, do one thing, and discard down to six. Draw three more cards. Grow a piece by one size. \
Spawn a Small on a card that you are on. Move a piece to the next card. Build a number card beside one that you are \
on. With no pieces out, Hatch: build anywhere and put a Small there.

Or attack a piece on or beside a card that you are on, discarding just enough cards to cover its pips: a King is 3, a \
Queen 2, a Jack, Ace or Joker 1. Demolish it, or Convert it to a piece of yours that is no larger, and draw a card for \
each point over. Or discard an Ace to Fly a card that you are on, with all its pieces, to the side of any other, so \
long as the board stays joined at least by corners.

You win when you alone are on three cards, in a line or an L, that have one number or make a run in one suit.""",
    taps="Starter cards; Draw, Hatch, Demolish, Convert and Fly; and a Build whose card the camera does not read. "
    "For hints, note your hand on your own phone.",
    options=(
        Option("standard-deck", "Standard deck", False, help="Four suits and Jokers. Turn every other card sideways."),
        Option("jokers", "Jokers in a standard deck", 2, Basis.HOUSE_RULING, check=_check_jokers),
        card_width(64),
    ),
    rulings=(
        "Any number of pieces may share a card.",
        "Only another player's piece can be attacked, and it goes back to their stash.",
        "A Joker cannot Fly.",
        "A hatched card comes from your hand, and goes beside any card.",
        "Leaving a card can hand another player the win. If several win at once, the mover wins if among them; "
        "otherwise they share it.",
        "If the deck and the discards both run out, draw what there is.",
        "The pieces of a player who resigns stay on the board.",
    ),
)
