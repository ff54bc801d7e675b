"""The JSON API. Everything that the pages do goes through it."""

from web.api import (
    analysis,
    cameras,
    clocks,
    club,
    evenings,
    games,
    guests,
    hints,
    imports,
    library,
    looks,
    matches,
    phone_cameras,
    rulings,
    scores,
    search,
    storage,
    table,
    throwdown,
    tournaments,
)

BLUEPRINTS = [
    part.routes
    for part in (
        table,
        guests,
        cameras,
        phone_cameras,
        games,
        library,
        imports,
        storage,
        matches,
        rulings,
        clocks,
        hints,
        analysis,
        scores,
        looks,
        club,
        throwdown,
        search,
        evenings,
        tournaments,
    )
]
