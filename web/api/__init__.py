"""The JSON API. Everything that the pages do goes through it."""

from web.api import cameras, club, games, hints, library, looks, matches, scores, table, throwdown

BLUEPRINTS = [part.routes for part in (table, cameras, games, library, matches, hints, scores, looks, club, throwdown)]
