"""The analysis board. Nothing here changes the match's position."""

from apiflask import APIBlueprint, Schema
from marshmallow import fields

from referee.core.inputs import HintTaken
from rules.errors import Refused
from web import inputs
from web.analysis import Analysis
from web.api.hints import reviewed
from web.api.library import MATCH, seats_for
from web.club_answers import StartedMatch
from web.drawing import Json
from web.match_answers import AnalysedPosition, Judgement, MoveListView, Objection
from web.services import person, services

routes = APIBlueprint("analysis", __name__)

_POSITION = f"{MATCH}/analysis/<int(max=2147483648):at>"


class GivenLine(Schema):
    line = fields.String(load_default="", metadata={"description": "A variation: actions, with semicolons between."})


class LineAndRoll(GivenLine):
    roll = fields.Boolean(load_default=False, metadata={"description": "Roll or draw at its end."})


class AttemptInLine(GivenLine, inputs.Attempt):
    class Meta:
        exclude = ("seat",)


class PlayFromHere(GivenLine, inputs.Dated, inputs.Opponents):
    pass


def _analysis(number: int) -> Analysis:
    return Analysis(services().library.match(number), person())


@routes.get(f"{MATCH}/analysis")
@routes.output(MoveListView)
def moves(number: int) -> Json:
    """The turns that stand, of a finished game or of one that has hints and no secrets."""
    return _analysis(number).listing()


@routes.post(f"{MATCH}/analysis/judgement")
@routes.output(Judgement)
def judge(number: int) -> Json:
    """Who stood better, and the turning points. For a player of a game that is not over, it is logged as a hint."""
    analysis = _analysis(number)
    review, now = reviewed(analysis.turns), analysis.now
    for seat in () if now.result else sorted(now.hints_for.intersection(now.played_by(person()))):
        services().library.match(number).apply(HintTaken(person(), seat))
    return {
        "moved_at": now.moved_at,
        "prospects": [[round(each[seat], 3) for seat in now.position.setup.seats] for each in review.prospects],
        "turning_points": list(map(analysis.turning_point, review.turning_points)),
    }


@routes.get(_POSITION)
@routes.input(LineAndRoll, location="query")
@routes.output(AnalysedPosition)
def position(number: int, at: int, query_data: Json) -> Json:
    """A position of the game, or of a variation from it, with the actions of whoever is to play."""
    analysis = _analysis(number)
    return analysis.position(analysis.variation(at, **query_data))


@routes.get(f"{_POSITION}/objection")
@routes.input(AttemptInLine, location="query")
@routes.output(Objection)
def object_to(number: int, at: int, query_data: Json) -> Json:
    """The rule that keeps a piece from going from one place to another in that position."""
    analysis = _analysis(number)
    return {"rule": analysis.objection(analysis.variation(at, query_data.pop("line")), **query_data)}


@routes.post(f"{_POSITION}/matches")
@routes.input(PlayFromHere)
@routes.output(StartedMatch, 201)
def play_from_here(number: int, at: int, json_data: Json) -> Json:
    """Start a casual match from that position. Secret choices, which the analysis has shown, are made again."""
    state = _analysis(number).variation(at, json_data["line"]).play.end
    if state.outcome():
        raise Refused("The game is over in this position. Go back a turn or more.")
    for seat in state.secret_holders():
        state = state.without_secret(seat)
    seats, opening = seats_for(state.setup, json_data), state.but(drawing=frozenset())
    return {"match": services().library.start(opening, seats, json_data["date"], strength=json_data["strength"]).id}
