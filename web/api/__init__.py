"""The JSON API. Everything that the pages do goes through it."""

from web.api import games, hints, library, matches, scores, table, throwdown

BLUEPRINTS = [module.routes for module in (table, games, library, matches, hints, scores, throwdown)]
