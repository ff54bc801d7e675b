"""Finished tables scored from photos, and players' corrections to them."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from referee.recognition.recogniser import Snapshot
from referee.scoring import Scoring, score
from rules.errors import Refused
from rules.game import Game
from rules.pieces import Piece

MOST_PHOTOS = 4


@dataclass(frozen=True)
class Scorecard:
    game: Game
    snapshots: tuple[Snapshot, ...]
    corrections: Mapping[int, Sequence[Piece]] = field(default_factory=dict)
    id: str = field(default_factory=lambda: secrets.token_hex(6))

    @cached_property
    def scoring(self) -> Scoring:
        return score(self.game, [snapshot.reading.table for snapshot in self.snapshots], self.corrections)

    def corrected(self, stack: int, pieces: Sequence[Piece]) -> "Scorecard":
        return replace(self, corrections={**self.corrections, stack: pieces})

    def seen_again(self, snapshot: Snapshot) -> "Scorecard":
        """Stacks added by hand are dropped: the new photo may show them, and would take their numbers."""
        if len(self.snapshots) >= MOST_PHOTOS:
            raise Refused(f"A table is scored from at most {MOST_PHOTOS} photos.")
        shown = len(self.snapshots[0].reading.seen_stacks)
        corrections = {stack: pieces for stack, pieces in self.corrections.items() if stack < shown}
        return replace(self, snapshots=(*self.snapshots, snapshot), corrections=corrections)
