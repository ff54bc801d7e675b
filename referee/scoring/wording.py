"""Doubts about a table, in a player's words."""

from collections import Counter
from collections.abc import Sequence

from referee.positions.programme import Pieces
from referee.positions.views import Spot
from rules.pieces import Piece

_MOST_LISTED = 4


def might_be(spots: Sequence[Spot], index: int, chosen: Pieces, other: Pieces) -> str:
    subject = naming(spots, index, chosen or other)
    if not chosen or not other:
        return f"{subject} may not be a pyramid." if chosen else f"{subject} was left out, but may be real."
    if len(chosen) == len(other) == 1:
        return f"{subject} may be {listing(Counter(other))}."
    lost, gained = Counter(chosen) - Counter(other), Counter(other) - Counter(chosen)
    if other[-1] != chosen[-1]:
        return f"{subject} may be topped by {listing(Counter(other[-1:]))}."
    if lost and gained:
        return f"{subject} may hold {listing(gained)} in place of {listing(lost)}."
    if gained:
        return f"{subject} may also hold {listing(gained)}."
    return f"{subject} may have {listing(lost)} fewer." if lost else f"{subject} may be stacked in another order."


def naming(spots: Sequence[Spot], index: int, pieces: Pieces) -> str:
    what = (
        f"The {pieces[0]}"
        if len(pieces) == 1
        else f"The tower of {len(pieces)} topped by {listing(Counter(pieces[-1:]))}"
    )
    across = [spot.stack.at[0] for spot in spots if spot.views]
    if (span := max(across) - min(across)) < 1:
        return what
    third = min(int(3 * (spots[index].stack.at[0] - min(across)) / span), 2)
    return f"{what} {('on the left', 'in the middle', 'on the right')[third]}"


def miscount(missing: Counter[Piece], spare: Counter[Piece]) -> str:
    faults = [
        f"{listing(pieces)} {'is' if pieces.total() == 1 else 'are'} {fault}"
        for pieces, fault in ((missing, "not in view"), (spare, "more than the game has"))
        if pieces
    ]
    advice = " A photo from another side may show what is hidden." if missing else ""
    return f"The pieces do not add up: {', and '.join(faults)}.{advice}"


def listing(pieces: Counter[Piece]) -> str:
    if len(pieces) > _MOST_LISTED:
        return f"{pieces.total()} pieces"
    return " and ".join(
        f"{count} {piece}s" if count > 1 else f"{'an' if piece.colour[0] in 'aeiou' else 'a'} {piece}"
        for piece, count in sorted(pieces.items())
    )
