"""Optional: what a phone needs to draw, say and explain the game well."""

from collections.abc import Mapping
from typing import ClassVar

from rules.diagram import Diagram
from rules.state.core import Core


class Presentation(Core):
    TERMS: ClassVar[Mapping[str, str]] = {}
    """The game's own words, in the singular, each with a sentence or two that explain it."""

    def diagram(self) -> Diagram:
        """Like `lay_out`, it is asked of a seat's view."""
        return Diagram()

    @classmethod
    def spoken(cls, text: str) -> str:
        """A sentence of this game, with words for the names that a voice would spell out."""
        return text
