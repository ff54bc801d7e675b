"""Advice on a match."""

from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Future
from threading import Semaphore
from typing import TypeVar

from apiflask import APIBlueprint

from referee.core.inputs import HintTaken
from referee.core.taps import check_may_hint
from referee.errors import Forbidden
from referee.hints import PlayedTurn, Review
from referee.matches.move_list import ListedTurn, move_list
from rules.errors import Refused
from rules.jottings import known_from
from web import inputs
from web.api.library import MATCH
from web.drawing import Json
from web.match_answers import HintAnswer
from web.refusals import Busy
from web.services import person, services
from web.tables import acting_seats, viewer_of
from web.transfers import one_of
from web.view_cache import cache_of
from web.wording import text_formatter

routes = APIBlueprint("hints", __name__)

Answer = TypeVar("Answer")

_PATIENCE_S = 90


@routes.get(f"{MATCH}/hint")
@routes.input(inputs.Hinting, location="query")
@routes.output(HintAnswer)
def hint(number: int, query_data: Json) -> Json:
    """A good turn for your seat, from its own view. `steps` give it away a little at a time. It is logged."""
    match, asked = services().library.match(number), query_data.get("seat")
    now = match.now
    seats = [seat for seat in acting_seats(now, person(), viewer_of(now, person(), asked)) if seat]
    if not seats:
        raise Forbidden("Hints are for a player who has a choice to make.")
    seats = [seat for seat in seats if seat in now.hints_for] or seats
    check_may_hint(now, seat := asked if asked in seats else seats[0])
    known = known_from(query_data["know"], now.position.jottings(seat))
    found = _awaited(services().thinking, lambda: services().hinter.ask(now.position, seat, known=known))
    say = text_formatter(now, cache_of(match).names)
    match.apply(HintTaken(person(), seat))
    return {
        "revision": now.revision,
        "steps": list(map(say, found.steps)),
        "why": say(found.why),
        "warnings": list(map(say, found.warnings)),
        "places": found.places,
        "actions": list(map(str, found.actions)),
    }


@routes.get(f"{MATCH}/review")
def review(number: int) -> list[str]:
    """The turns on which a finished game was won and lost."""
    match = services().library.match(number)
    if not match.now.result:
        raise Refused("A game is reviewed once it is over, and its result confirmed.")
    points = reviewed(move_list(match).turns).turning_points
    return [text_formatter(match.now, cache_of(match).names)(point.text) for point in points]


def reviewed(turns: Sequence[ListedTurn]) -> Review:
    states, played = [turn.after for turn in turns], [PlayedTurn(turn.number, turn.actions) for turn in turns[1:]]
    return _awaited(services().reviewing, lambda: services().hinter.review(states, played))


def _awaited(places: Semaphore, ask: Callable[[], Future[Answer]]) -> Answer:
    try:
        with one_of(places, "Icewatch is thinking about other games. Ask again in a moment."):
            return ask().result(_PATIENCE_S)
    except (TimeoutError, BrokenExecutor):
        raise Busy("Icewatch could not finish thinking. Ask again.") from None
