"""A finished table scored from photos, with players' corrections to it."""

import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from referee.scoring import Scoring, score
from rules import registry
from rules.errors import Refused
from rules.pieces import Colour, Piece
from rules.table import Table
from vision.reading import Reading

MOST_PHOTOS = 4

Pieces = tuple[Piece, ...]


class OtherTable(Refused):
    """A further photo does not show the table of the first."""


@dataclass(frozen=True)
class ScoredTower:
    index: int
    pieces: Pieces
    owner: Colour | None
    points: int


@dataclass(frozen=True)
class ScoreDoubt:
    text: str
    stack: int | None = None
    alternatives: tuple[Pieces, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Scorecard:
    """It holds its result, which therefore changes only when a player changes something. Its fields are stored."""

    id: str = field(default_factory=lambda: secrets.token_hex(6))
    game: str
    date: str = ""

    size_px: tuple[int, int]
    outlines: tuple[tuple[tuple[int, int], ...], ...]
    """Of the stacks in the first photo."""
    remarks: tuple[str, ...]
    """What is wrong with the first photo as a whole."""
    views: tuple[Table, ...]
    shown: int = 0
    """How many stacks the photos show. Those with later indexes were added by hand."""
    corrections: Mapping[int, Pieces] = field(default_factory=dict)

    towers: tuple[ScoredTower, ...] = ()
    scores: Mapping[str, int] | None = None
    winners: tuple[str, ...] = ()
    doubts: tuple[ScoreDoubt, ...] = ()
    next_index: int = 0

    evening: int | None = None
    players: Mapping[str, int] = field(default_factory=dict)
    """The member who played each colour."""
    counted: bool | None = None
    """Whether a player has said that it counts, or that it does not."""
    by_hand: Mapping[str, int] | None = None
    """Points that stand in place of the photo's."""

    @classmethod
    def of(cls, game: str, reading: Reading, date: str = "") -> "Scorecard":
        outlines = tuple(tuple((round(x), round(y)) for x, y in seen.outline_px) for seen in reading.seen_stacks)
        remarks = tuple(doubt.text for doubt in reading.doubts if doubt.stack is None)
        size, views = reading.camera.size, (reading.table,)
        card = cls(game=game, date=date, size_px=size, outlines=outlines, remarks=remarks, views=views)._scored()
        return replace(card, shown=card.next_index)

    @property
    def points(self) -> Mapping[str, int]:
        """Best first."""
        return dict(Counter(self.by_hand).most_common()) if self.by_hand else self.scores or {}

    @property
    def leaders(self) -> tuple[str, ...]:
        if not self.by_hand:
            return self.winners
        return tuple(colour for colour, points in self.by_hand.items() if points == max(self.by_hand.values()))

    def corrected(self, stack: int, pieces: Sequence[Piece]) -> "Scorecard":
        return replace(self, corrections={**self.corrections, stack: tuple(pieces)})._scored()

    def seen_again(self, table: Table) -> "Scorecard":
        """A tower that was added by hand stays. If the new photo shows it, it is not counted twice."""
        if len(self.views) >= MOST_PHOTOS:
            raise Refused(f"A table is scored from at most {MOST_PHOTOS} photos.")
        views = (*self.views, table)
        corrections = {index: pieces for index, pieces in self.corrections.items() if index < self.shown}
        added = [pieces for index, pieces in sorted(self.corrections.items()) if index >= self.shown and pieces]
        scoring = score(registry.find(self.game), views, corrections)
        for doubt in scoring.doubts:
            if doubt.stack is None and doubt.text.startswith(f"Photo {len(views)} "):
                raise OtherTable("That photo does not seem to show the same table, so it was left out.")
        new = {stack.index: stack.pieces for stack in scoring.stacks if stack.index >= self.shown}
        free = scoring.next_index
        for pieces in added:
            same = min(new, key=lambda index: _difference(new[index], pieces), default=None)
            if same is not None and _difference(new[same], pieces) <= len(pieces) // 2:
                corrections[same] = pieces
                del new[same]
            else:
                corrections[free], free = pieces, free + 1
        card = replace(self, views=views, corrections=corrections, shown=scoring.next_index)
        return card._scored(None if added else scoring)

    def _scored(self, scoring: Scoring | None = None) -> "Scorecard":
        scoring = scoring or score(registry.find(self.game), self.views, self.corrections)
        doubts = [ScoreDoubt(doubt.text, doubt.stack, doubt.alternatives) for doubt in scoring.doubts]
        # A poor picture does not matter if the pieces that were counted leave nothing in doubt.
        doubts += map(ScoreDoubt, self.remarks if doubts or not scoring.scores else ())
        return replace(
            self,
            towers=tuple(ScoredTower(each.index, each.pieces, each.owner, each.points) for each in scoring.stacks),
            scores=scoring.scores,
            winners=scoring.winners,
            doubts=tuple(doubts),
            next_index=scoring.next_index,
        )


def _difference(one: Pieces, other: Pieces) -> int:
    """How many pieces must be added, removed or changed. The top counts twice, since it is seldom misread."""
    ours, theirs = Counter(one), Counter(other)
    return max((ours - theirs).total(), (theirs - ours).total()) + (one[-1] != other[-1])
