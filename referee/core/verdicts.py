"""What the search makes of a table. It is a proposal: the core decides how much of it becomes official."""

from dataclasses import dataclass

from referee.core.calls import Call
from referee.core.steps import Continuation
from rules.actions import Action


@dataclass(frozen=True)
class Explanation:
    """A way that play has gone, from the official position or one before it."""

    play: Continuation
    unchecked: bool = False
    new_start: str = ""
    """What to say, if it takes the game to have begun otherwise than the log has it."""
    opening: bool | None = None
    routine: bool = False


@dataclass(frozen=True)
class Verdict:
    explanations: tuple[Explanation, ...] = ()
    """Each follows the one before."""
    call: Call | None = None
    legal: bool = False
    """Whether legal play explains the table, even if `call` asks which."""
    attempt: Action | None = None
    """What seems to break a rule."""
