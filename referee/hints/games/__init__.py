"""What is known about particular games. A module named after a game has one function:

    advise(view, seat, budget, rng) -> Advice | None

It returns None to leave the position to the general search, and raises NoHint if no advice would be honest.
It may also have `warm()`, to load whatever is slow to load. In a game with jottings it has instead:

    advise_knowing(view, seat, known, rng) -> Advice
"""

from rules import registry

_NO_HINTS = {
    "pyramid-sham-bo": "No throw at rock-paper-scissors is better than another, so there is no hint.",
    "verticality": "Verticality is a game of steady hands, so there is no hint.",
}


def why_no_hints(game_id: str) -> str | None:
    return _NO_HINTS.get(game_id)


def why_no_play(game_id: str) -> str | None:
    """Why Icewatch can neither take a seat nor review a game."""
    if registry.find(game_id).has_jottings:
        return "This game turns on secrets that only its players know, so Icewatch can neither play nor review it."
    return why_no_hints(game_id)
