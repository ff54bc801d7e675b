"""The words that a page explains at a tap."""

from rules.state import State

_OF_EVERY_GAME = {
    "Trio": "Three pyramids, one of each size.",
    "Tree": "A stack of a Large, a Medium on it, and a Small on top.",
    "Nest": "A stack of a Small, a Medium over it, and a Large over both.",
    "pip": "One of the marks that give a pyramid's size: a Small has one, a Medium two and a Large three.",
    "Unchecked": "The turn relied on a roll that nobody reported.",
}


def terms_of(state: State) -> dict[str, str]:
    return _OF_EVERY_GAME | dict(state.TERMS)
