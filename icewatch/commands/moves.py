from typing import Annotated

import typer

from icewatch.options import AsJson, GameId
from icewatch.output import emit, progress, say
from icewatch.positions import Players, Position, ToMove, state_at


def command(
    game: GameId,
    position: Position = None,
    to_move: ToMove = 1,
    count: Annotated[bool, typer.Option("--count", help="Print only how many there are.")] = False,
    depth: Annotated[int, typer.Option(min=1, max=20, help="Count sequences of this many turns.")] = 1,
    players: Players = None,
    as_json: AsJson = False,
) -> None:
    """List the legal turns, one for each distinct result."""
    from rules.turns import count_sequences, whole_turns

    state = state_at(game, position, to_move, players)
    turns = list(whole_turns(state))
    total = len(turns)
    if depth > 1:
        total = sum(count_sequences(turn.after, depth - 1) for turn in progress(turns, "Counting", len(turns)))
    texts = [] if count else [state.write_turn(turn.actions) for turn in turns]
    if as_json:
        emit({"count": total} if count else {"count": total, "turns": texts})
    elif count:
        say(str(total))
    else:
        say("\n".join([*texts, f"{total} {'turns' if depth == 1 else f'sequences of {depth} turns'} in all."]))
