"""A match's clocks and timer. Each route answers with the match."""

from apiflask import APIBlueprint

from referee.core.inputs import ClockPressed, TimeAdded, TimeClaimed, TimerStarted
from web import inputs
from web.api.library import MATCH
from web.api.matches import view_after
from web.drawing import Json
from web.match_answers import MatchView
from web.services import person

routes = APIBlueprint("clocks", __name__)


@routes.post(f"{MATCH}/timer")
@routes.input(inputs.Revision)
@routes.output(MatchView)
def start_timer(number: int, json_data: Json) -> Json:
    """Start the timer of a game that has one. When it runs out, the game is told."""
    return view_after(number, TimerStarted(person()))


@routes.post(f"{MATCH}/clocks/press")
@routes.input(inputs.WhoseClock)
@routes.output(MatchView)
def press(number: int, json_data: Json) -> Json:
    """Stop a seat's clock and start the next, without waiting for the turn to be seen."""
    return view_after(number, ClockPressed(person(), **json_data))


@routes.post(f"{MATCH}/clocks/time")
@routes.input(inputs.MoreTime)
@routes.output(MatchView)
def add_time(number: int, json_data: Json) -> Json:
    """Add time to a seat's clock, or take some away. Only a host may."""
    return view_after(number, TimeAdded(person(), **json_data))


@routes.post(f"{MATCH}/clocks/claim")
@routes.input(inputs.WhoseClock)
@routes.output(MatchView)
def claim(number: int, json_data: Json) -> Json:
    """Claim against a seat whose time has run out. It leaves the game, as if it had resigned."""
    return view_after(number, TimeClaimed(person(), **json_data))
