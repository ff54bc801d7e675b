"""The position that `moves` and `hint` start from."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from rules.state import State

Position = Annotated[str | None, typer.Option(help="The position's text. Without it, the game's opening.")]
ToMove = Annotated[int, typer.Option(min=1, help="The seat whose turn it is.")]
Players = Annotated[int | None, typer.Option(help="How many play. Without it, the fewest that can.")]


def state_at(game_id: str, position: str | None, to_move: int, players: int | None) -> "State":
    from rules import registry

    game = registry.find(game_id)
    setup = game.setup(players, first=to_move)
    return game.start(setup) if position is None else game.from_position(setup, position)
