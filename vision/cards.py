"""Making whole cards of what was read: each has up to four corner indices and an outline, and counts once."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from vision.crops import Array
from vision.print_frames import PrintKind, half_side, quarter_turns, within
from vision.print_reader import PrintPrediction

_ALONE = 0.9
"""How sure an index or an outline must be to count as a card with nothing else to vouch for it."""
_LEGIBLE = 0.9
_CERTAIN = 0.995
_FLOOR = 0.003
_NEAR, _NEAR_IF_ALIKE = 0.3, 0.95
"""How far apart two corners may put their card's middle, as a share of the way to it."""
_SHORTFALL = 0.45
"""The share that is forgiven, where two corners that read alike both fall short of the middle."""
_USUAL_SIDES = np.array([[3.9], [5.5]])
"""A card's half sides, in those of its index."""


@dataclass
class WholeCard:
    indices: list[PrintPrediction] = field(default_factory=list)
    outline: PrintPrediction | None = None

    @property
    def face_up(self) -> bool:
        return bool(self.indices) or (self.outline is not None and self.outline.kind is PrintKind.CARD)

    @property
    def real(self) -> float:
        return 1 - float(np.prod([1 - part.real for part in (*self.indices, self.outline) if part]))

    @property
    def ranks(self) -> Array:
        return _agreed([index.ranks for index in self.indices])

    @property
    def suits(self) -> Array:
        return _agreed([index.suits for index in self.indices])

    @property
    def frame(self) -> Array:
        """The way up of its first index, or else with its long side running down."""
        if not self.outline:
            middle = np.mean([index.card_px for index in self.indices], 0)
            return np.r_[[middle], self.indices[0].frame[1:] * _USUAL_SIDES]
        turns = quarter_turns(self.outline.frame)
        if self.indices:
            return max(turns, key=lambda turn: _cosine(turn[2], self.indices[0].frame[2]))
        return max(turns, key=lambda turn: np.hypot(*turn[2]) + turn[2, 1] / 1000)


def whole_cards(prints: Sequence[PrintPrediction]) -> list[WholeCard]:
    cards: list[WholeCard] = []
    indices = sorted((each for each in prints if each.kind is PrintKind.INDEX), key=lambda i: -i.real * i.ranks.max())
    for outline in (found for found in prints if found.kind is PrintKind.CARD):
        if corners := _opposite_corners(indices, outline):
            cards.append(WholeCard(corners))
            indices = [index for index in indices if all(index is not corner for corner in corners)]
    for index in indices:
        card = min(cards, key=lambda card: _strain(card, index), default=None)
        if card and _strain(card, index) < 1:
            card.indices.append(index)
        else:
            cards.append(WholeCard([index]))
    for outline in (found for found in prints if found.kind in (PrintKind.CARD, PrintKind.BACK)):
        bare = [card for card in cards if not card.outline and outline.kind is PrintKind.CARD]
        gaps = [np.hypot(*(card.frame[0] - outline.frame[0])) / half_side(outline.frame) for card in bare]
        if gaps and min(gaps) < 0.6:
            bare[int(np.argmin(gaps))].outline = outline
        # With no index to tell them apart, two outlines on one spot are one card seen at two scales.
        elif not any(not card.indices and _lies_within(outline, card, 0.5) for card in cards):
            cards.append(WholeCard([], outline))
    return [card for card in cards if card.real > _ALONE and not any(_is_art(card, other) for other in cards)]


def _opposite_corners(indices: Sequence[PrintPrediction], outline: PrintPrediction) -> list[PrintPrediction]:
    """The indices that read alike across its middle. That holds whichever corners the maker chose."""
    middles = np.reshape([index.frame[0] for index in indices], (-1, 2))
    spots = (middles - outline.frame[0]) @ np.linalg.pinv(outline.frame[1:])
    inside = np.flatnonzero((np.abs(spots).max(1) < 1.2) & (np.abs(spots).min(1) > 0.3)).tolist()
    corners = [
        indices[a]
        for a in inside
        if any(np.abs(spots[a] + spots[b]).max() < 0.5 and _read_alike(indices[a], indices[b]) for b in inside)
    ]
    return [each for each in corners if _read_alike(each, corners[0])]


def _read_alike(one: PrintPrediction | WholeCard, other: PrintPrediction) -> bool:
    return bool((one.ranks @ other.ranks) * (one.suits @ other.suits) > 0.2)


def _strain(card: WholeCard, index: PrintPrediction) -> float:
    """Under 1 if the index can be another corner of the card."""
    first = card.indices[0]
    apart = min(np.hypot(*(other.frame[0] - index.frame[0])) for other in card.indices) / half_side(index.frame)
    if len(card.indices) == 4 or apart < 2 or abs(_cosine(first.frame[2], index.frame[2])) < 0.8:
        return np.inf
    alike = _read_alike(card, index)
    reach = np.mean([np.hypot(*(each.card_px - each.frame[0])) for each in (first, index)])
    miss = np.mean([each.card_px for each in card.indices], 0) - index.card_px
    # A corner shows which way its card's middle lies better than how far, since indices come in many sizes.
    way = (index.card_px - index.frame[0]) / max(np.hypot(*(index.card_px - index.frame[0])), 1.0)
    gap = np.hypot(*(miss - way * max(0.0, miss @ way) * _SHORTFALL * alike))
    return float(gap / max(reach, 1.0) / (_NEAR_IF_ALIKE if alike else _NEAR))


def _is_art(card: WholeCard, other: WholeCard) -> bool:
    """Whether it is only the picture on another card, taken for an index or a card of its own."""
    if other is card or len(card.indices) + bool(card.outline) > 1:
        return False
    is_plain_to_see = len(other.indices) > 1 and other.outline is not None
    if card.outline:
        return is_plain_to_see and _lies_within(card, other, 0.4)
    if not other.face_up:
        return card.ranks.max() < _LEGIBLE and _lies_within(card.indices[0], other, 1.1)
    return is_plain_to_see and card.real <= _CERTAIN and _lies_within(card.indices[0], other, 0.9)


def _lies_within(part: PrintPrediction | WholeCard, card: WholeCard, reach: float) -> bool:
    """`reach` is in the card's half sides."""
    return bool(np.abs(within(part.frame, card.frame)[0]).max() < reach)


def _agreed(chances: Sequence[Array]) -> Array:
    together = np.prod([each + _FLOOR for each in chances], 0)
    return together / together.sum()


def _cosine(one: Array, other: Array) -> float:
    return float(one @ other / max(np.hypot(*one) * np.hypot(*other), 1e-9))
