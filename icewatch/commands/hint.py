from typing import Annotated

import typer

from icewatch.options import AsJson, GameId
from icewatch.output import emit, say
from icewatch.positions import Players, Position, ToMove, state_at
from rules.errors import Refused


def command(
    game: GameId,
    position: Position = None,
    to_move: ToMove = 1,
    seconds: Annotated[float, typer.Option(help="How long to think.")] = 2.0,
    strength: Annotated[str, typer.Option(metavar="easy|medium|strong")] = "strong",
    seed: int = 0,
    know: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help="A secret of yours, such as 'goals=red Tree'.")
    ] = None,
    players: Players = None,
    as_json: AsJson = False,
) -> None:
    """Suggest a good turn, and say why."""
    from referee.hints import Strength, hint
    from rules.jottings import known_from

    if not 0 < seconds <= 3600:
        raise Refused("--seconds must be more than 0 and at most 3600.")
    if strength not in list(Strength):
        raise Refused(f"--strength must be one of {', '.join(Strength)}.")
    state = state_at(game, position, to_move, players)
    found = hint(state, to_move, seconds, Strength(strength), seed, known_from(know or (), state.jottings(to_move)))
    if as_json:
        after = found.after and found.after.position()
        answer = {"turn": found.turn, "why": found.why, "wins": found.wins, "position_after": after}
        emit({**answer, "warnings": found.warnings, "steps": found.steps})
    else:
        say("\n".join([*found.warnings, found.turn, found.steps[-1], found.why]))
