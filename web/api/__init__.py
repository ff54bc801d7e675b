"""The JSON API. Everything that the pages do goes through it."""

from web.api import games, library, matches, scores, table

BLUEPRINTS = [module.routes for module in (table, games, library, matches, scores)]
