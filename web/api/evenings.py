"""An evening of Ice Towers: a photo after each round, and the tally."""

from apiflask import APIBlueprint

from web import club_inputs, inputs
from web.club_answers import EveningAnswer, EveningBrief, ScoreAnswer
from web.drawing import Json
from web.score_views import evening_brief, evening_view, score_view
from web.services import guest, services, wait_for_change
from web.transfers import uploaded_photo

routes = APIBlueprint("evenings", __name__)

_EVENING = "/evenings/<int(max=2147483648):number>"
_PAGE = 20


@routes.get("/evenings")
@routes.input(inputs.Page, location="query")
@routes.output(EveningBrief(many=True))
def evenings(query_data: Json) -> list[Json]:
    """Twenty evenings, newest first."""
    return list(map(evening_brief, services().evenings.latest(_PAGE, query_data["skip"])))


@routes.post("/evenings")
@routes.input(club_inputs.NewEvening)
@routes.output(EveningAnswer, 201)
def begin(json_data: Json) -> Json:
    """Begin an evening, with a name for each colour."""
    given = json_data["date"], json_data["players"], json_data["score"]
    return evening_view(services().evenings.begin(inputs.SCORED_GAME, *given))


@routes.get(_EVENING)
@routes.input(inputs.Following, location="query")
@routes.output(EveningAnswer)
def follow(number: int, query_data: Json) -> Json:
    """Its rounds and its tally. With `after`, the answer waits up to 20 seconds for a change."""
    if query_data.get("after"):
        wait_for_change(services().scorebook.changes, query_data["after"])
    return evening_view(number)


@routes.put(f"{_EVENING}/players")
@routes.input(club_inputs.ColourNames)
@routes.output(EveningAnswer)
def name_colours(number: int, json_data: Json) -> Json:
    """Say who plays each colour from now on, and in earlier rounds where it had no name."""
    services().evenings.name_colours(number, json_data["players"], json_data["earlier_too"])
    return evening_view(number)


@routes.post(f"{_EVENING}/rounds")
@routes.input(club_inputs.RoundPhoto, location="form_and_files")
@routes.output(ScoreAnswer, 201)
def add_round(number: int, form_and_files_data: Json) -> Json:
    """Score a photo as the next round."""
    services().evenings.get(number)
    with uploaded_photo() as picture:
        snapshot = services().recogniser.read(picture, prints=False)
        card = services().evenings.add_round(number, snapshot, form_and_files_data.get("round"))
    return score_view(card.id)


@routes.put(f"{_EVENING}/rounds/<name>")
@routes.output(EveningAnswer)
def take_round(number: int, name: str) -> Json:
    """Make a table that was scored by itself one of the evening's rounds."""
    services().evenings.take_round(number, name)
    return evening_view(number)


@routes.delete(_EVENING)
def delete(number: int) -> tuple[str, int]:
    """Delete an evening. Its rounds stay in the library. Only a host may."""
    guest().must_be_host("delete an evening")
    services().evenings.delete(number)
    return "", 204
