from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from icewatch.options import AsJson, GameId
from icewatch.output import complain, describe, emit, progress, say
from rules.errors import Refused

if TYPE_CHECKING:
    from rules.records import Replay

_BROKEN_RULE, _BAD_INPUT = 1, 2
_REVIEW_SECONDS_A_TURN = 0.2


def command(
    game: GameId,
    records: Annotated[list[Path], typer.Argument(metavar="RECORD...", help="Text files, one game in each.")],
    review: Annotated[bool, typer.Option("--review", help="Find the turns where each was won and lost.")] = False,
    as_json: AsJson = False,
) -> None:
    """Check written games against the rules."""
    from rules import registry
    from rules.records import read_file, replay

    rules, status = registry.find(game), 0
    for path in progress(records, "Replaying", len(records)):
        try:
            played = replay(rules, read_file(path))
        except (Refused, OSError) as problem:
            complain(describe(problem) if isinstance(problem, OSError) else f"{path}: {problem}")
            status = _BAD_INPUT
            continue
        if played.breach:
            status = max(status, _BROKEN_RULE)
        turnings = _review(played) if review else []
        if as_json:
            emit({"record": str(path), **_as_json(played), **({"review": turnings} if review else {})})
        else:
            say("\n  ".join([f"{path}: {_verdict(played)}", played.state.position(), *turnings]))
    raise typer.Exit(status)


def _review(played: "Replay") -> list[str]:
    from referee.hints import PlayedTurn, review

    turns = [PlayedTurn(number, tuple(actions)) for number, actions in enumerate(played.played, 1)]
    found = review(played.states, turns, _REVIEW_SECONDS_A_TURN * len(played.states))
    return [point.text for point in found.turning_points]


def _as_json(played: "Replay") -> dict[str, object]:
    outcome = played.state.outcome()
    return {
        "legal": not played.breach,
        "turns": played.turns,
        "over": outcome is not None,
        "winners": list(outcome.winners) if outcome else [],
        "position": played.state.position(),
        "to_move": played.state.turn or None,
        "error": played.breach._asdict() if played.breach else None,
    }


def _verdict(played: "Replay") -> str:
    state = played.state
    if played.breach:
        return f"turn {played.breach.turn} breaks a rule. {played.breach.message} Before it:"
    legal = f"{played.turns} legal turn{'s' * (played.turns != 1)}."
    if played.mid_turn:
        return f"{legal} The record stops part-way through the last."
    if not (outcome := state.outcome()):
        return f"{legal} {f'{state.name(state.turn)} is to move.' if state.turn else 'The game is not over.'}"
    winners = f" Won by {' and '.join(map(state.name, outcome.winners))}." if outcome.winners else ""
    return f"{legal} {outcome.why}{winners}"
