"""What a run of training draws on."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Sources:
    run: Path
    """Holds the scenes, the checkpoints, and the latest networks, whose mistakes become hard negatives."""
    photos: Path | None = None

    @property
    def scenes(self) -> Path:
        return self.run / "scenes"

    @property
    def prints(self) -> Path:
        return self.run / "prints"
