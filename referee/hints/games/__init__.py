"""What is known about particular games. A module named after a game has one function:

    advise(view, seat, budget, rng) -> Advice | None

It returns None to leave the position to the general search, and raises NoHint if no advice would be honest.
It may also have `warm()`, to load whatever is slow to load.
"""

_NO_HINTS = {
    "black-ice": "Icewatch never learns what you saw under the Locks, so it cannot advise on your Keys.",
    "pyramid-sham-bo": "No throw at rock-paper-scissors is better than another, so there is no hint.",
    "twin-win": "Icewatch never learns your goals, so it cannot say what would help you.",
    "verticality": "Verticality is a game of steady hands, so there is no hint.",
    "zark-city": "Icewatch never learns the cards in your hand, so it cannot say how to play them.",
}


def why_no_hints(game_id: str) -> str | None:
    return _NO_HINTS.get(game_id)
