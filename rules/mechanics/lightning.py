"""The Lightning dice: each face is an action, duplicates turn Wild, and so does an action that would be null."""

import functools
from collections.abc import Callable, Sequence

from rules.mechanics.dice import WILD, DieKind, Faces, listed
from rules.options import Basis, Option, Setup

SYMBOLS = ("split", "pyramids", "recycle", "arrow", "bolt")

Unspent = frozenset[tuple[str, ...]]
"""The dice that may be left. Players do not say which die paid for an action, so every reading is kept."""


def faces_option(*actions: str) -> Option:
    """Lets players say which action each symbol stands for. Give the actions in the order of SYMBOLS."""

    def check(text: str) -> None:
        if sorted(_words(text)) != sorted(actions):
            raise ValueError(f"name each of {listed(actions)} once.")

    return Option(
        "faces",
        "What the Lightning dice mean",
        ", ".join(actions),
        Basis.UNKNOWN,
        help=f"The actions of the {listed(SYMBOLS)} symbols, in that order. This is our guess: check your rulebook.",
        check=check,
    )


def lightning_dice(setup: Setup) -> tuple[DieKind, ...]:
    """The three dice, their faces named by the game's actions."""
    return (_die(setup["faces"]),) * 3


@functools.lru_cache(maxsize=256)
def _die(text: str) -> DieKind:
    symbols = dict(sorted(zip(_words(text), SYMBOLS, strict=True))) | {WILD: "Atom"}
    spoken = tuple(f"{face.title()} ({sign})" for face, sign in symbols.items())
    return DieKind("lightning", tuple(symbols), spoken, tuple((symbols | {WILD: WILD}).values()))


def _words(text: str) -> list[str]:
    return text.lower().replace(",", " ").split()


def duplicates_wild(faces: Sequence[str]) -> Faces:
    return tuple(WILD if face in faces[:index] else face for index, face in enumerate(faces))


def unspent(faces: Sequence[str]) -> Unspent:
    return frozenset({tuple(sorted(faces))})


def spend(dice: Unspent, action: str, null: Callable[[str], bool]) -> Unspent:
    """What may be left after an action: empty if no die allows it, and `{()}` once all are used.

    `null` says whether a face's own action is impossible or meaningless just now, which makes it Wild for the moment.
    """
    left = set()
    for faces in dice:
        # A real Wild can do whatever another die can, so it is never worth spending first.
        payers = [face for face in faces if face != WILD and (face == action or null(face))] or [WILD]
        left |= {faces[: faces.index(face)] + faces[faces.index(face) + 1 :] for face in payers if face in faces}
    return frozenset(left)


def gain_wilds(dice: Unspent, count: int = 1) -> Unspent:
    return frozenset(tuple(sorted((*faces, *[WILD] * count))) for faces in dice)


def describe(dice: Unspent) -> str:
    """For a prompt: "Peek and Wild", or "Copy; or Set" when either die may have been used."""
    return "; or ".join(listed([face.title() for face in faces]) or "none" for faces in sorted(dice))
