from icewatch.options import AsJson
from icewatch.output import complain, emit, show_table


def command(as_json: AsJson = False) -> None:
    """List the games."""
    from rules import registry

    for name, why in registry.broken().items():
        complain(f"The game {name} would not load: {why}")
    games = registry.games().values()
    if as_json:
        emit(
            [
                {
                    "id": game.id,
                    "name": game.name,
                    "players": game.players,
                    "variants": [option.id for option in game.variants],
                    "designer": game.designer,
                    "summary": game.summary,
                }
                for game in games
            ]
        )
    else:
        rows = ((game.id, "-".join(map(str, sorted(set(game.players)))), game.summary) for game in games)
        show_table(("Game", "Players", "In a line"), rows)
