"""The JSON API. Everything that the pages do goes through it."""

from web.api import (
    cameras,
    club,
    games,
    guests,
    hints,
    imports,
    library,
    looks,
    matches,
    scores,
    storage,
    table,
    throwdown,
)

BLUEPRINTS = [
    part.routes
    for part in (
        table,
        guests,
        cameras,
        games,
        library,
        imports,
        storage,
        matches,
        hints,
        scores,
        looks,
        club,
        throwdown,
    )
]
