"""A match's state as plain data, and back."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import msgspec

from referee.core.state import MatchState
from referee.core.steps import Continuation, Step
from rules import registry
from rules.actions import Unreadable
from rules.errors import Refused
from rules.state import State

VERSION = 1

_StoredStep = tuple[str, bool, bool, int]
"""Its action, whether it was assumed, whether it was told, and its revision."""


def to_plain(match: MatchState) -> dict[str, Any]:
    """Steady time means nothing after a restart, so what has run is kept, and not since when."""

    def continuation(play: Continuation) -> dict[str, Any]:
        steps = [(str(step.action), step.assumed, step.told, step.revision) for step in play.steps]
        return {"start": registry.store(play.start), "steps": steps}

    plain = msgspec.to_builtins(replace(match, since=None), enc_hook=continuation, order="deterministic")
    return {"version": VERSION} | plain


def from_plain(data: dict[str, Any], restore: Callable[[Any], State] = registry.restore) -> MatchState:
    """Raises Unreadable. `restore` makes each position."""

    def continuation(_: type, stored: Any) -> Continuation:
        stored = msgspec.convert(stored, dict)
        play = Continuation(restore(stored.get("start")))
        steps: list[Step] = []
        for text, assumed, told, revision in msgspec.convert(stored.get("steps"), list[_StoredStep]):
            before = steps[-1].after if steps else play.start
            steps.append(Step.of(before, before.parse_action(text), assumed, told, revision))
        return play.then(steps)

    if data.get("version") != VERSION:
        raise Unreadable(f"This match is stored in version {data.get('version')} of its format. Upgrade Icewatch.")
    try:
        return msgspec.convert(data, MatchState, dec_hook=continuation)
    except (msgspec.ValidationError, Refused) as problem:
        raise Unreadable(str(problem)) from None
