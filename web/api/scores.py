"""Scoring a finished table from photos, with no match."""

from dataclasses import replace

from apiflask import APIBlueprint
from flask import Response

from referee.errors import NotFound
from referee.recognition import counters
from referee.recognition.scorecards import OtherTable, Scorecard
from rules import registry
from web import club_inputs, inputs
from web.club_answers import CountedColours, ScoreAnswer
from web.drawing import Json
from web.pictures import marked, thumbnail
from web.score_views import score_view
from web.services import guest, services, wait_for_change
from web.transfers import attachment, uploaded_photo

routes = APIBlueprint("scores", __name__)


@routes.post("/scores")
@routes.input(inputs.PhotoToScore, location="form_and_files")
@routes.output(ScoreAnswer, 201)
def score(form_and_files_data: Json) -> Json:
    """Score a photo, and keep it in the library."""
    game = registry.find(form_and_files_data["game"])
    with uploaded_photo() as picture:
        snapshot = services().recogniser.read(picture, prints=False)
        card = Scorecard.of(game.id, snapshot.reading, form_and_files_data["date"])
    return score_view(services().scorebook.add(card, snapshot).id)


@routes.get("/scores/<name>")
@routes.input(inputs.Following, location="query")
@routes.output(ScoreAnswer)
def scorecard(name: str, query_data: Json) -> Json:
    """A score made earlier. With `after`, the answer waits up to 20 seconds for a change."""
    if query_data.get("after"):
        wait_for_change(services().scorebook.changes, query_data["after"])
    return score_view(name)


@routes.patch("/scores/<name>")
@routes.input(club_inputs.ScoreRuling)
@routes.output(ScoreAnswer)
def rule(name: str, json_data: Json) -> Json:
    """Say whether a score counts, or give its points by hand."""
    changes = {"by_hand" if key == "points" else key: value for key, value in json_data.items()}
    services().scorebook.change(name, lambda card: replace(card, **changes))
    return score_view(name)


@routes.delete("/scores/<name>")
def delete(name: str) -> tuple[str, int]:
    """Delete a score and its photo for good. Only a host may."""
    guest().must_be_host("delete a score")
    services().scorebook.delete(name)
    return "", 204


@routes.get("/scores/<name>/photo")
def photo(name: str) -> Response:
    """The first photo, to which the outlines belong."""
    return Response(_jpeg(name), mimetype="image/jpeg")


@routes.get("/scores/<name>/picture")
def picture(name: str) -> Response:
    """The first photo, with every tower marked as it now stands."""
    card = services().scorebook.card(name)
    return attachment(marked(_jpeg(name), card), f"{card.game}-{card.id}.jpg")


@routes.get("/scores/<name>/thumbnail")
def small_picture(name: str) -> Response:
    """The first photo, small."""
    return thumbnail(services().scorebook.photo(services().scorebook.card(name).id))


@routes.post("/scores/<name>/photo")
@routes.input(inputs.Photo, location="files")
@routes.output(ScoreAnswer)
def look_again(name: str, files_data: Json) -> Json:
    """Add another view of the same table. One of some other table is `left_out`, and changes nothing."""
    services().scorebook.card(name)
    with uploaded_photo() as picture:
        snapshot = services().recogniser.read(picture, prints=False)
    try:
        services().scorebook.add_view(name, snapshot)
    except OtherTable as refusal:
        return score_view(name, left_out=str(refusal))
    return score_view(name)


@routes.put("/scores/<name>/stacks/<int:index>")
@routes.input(inputs.Pieces)
@routes.output(ScoreAnswer)
def correct(name: str, index: int, json_data: Json) -> Json:
    """Say what a stack really holds, bottom first. No pieces removes it, and `next_index` adds one."""
    services().scorebook.correct(name, index, json_data["pieces"])
    return score_view(name)


@routes.post("/counters")
@routes.input(club_inputs.CountersToCount)
@routes.output(CountedColours)
def count(json_data: Json) -> Json:
    """Each colour's total at 1, 5 and 25 in a look, with some of its stacks corrected."""
    corrections = {each["index"]: each["pieces"] for each in json_data["corrections"]}
    table = counters.corrected(services().looks[json_data["look"]].reading.table, corrections)
    return {"counters": dict(counters.totals(table).most_common())}


def _jpeg(name: str) -> bytes:
    services().scorebook.card(name)
    if jpeg := services().scorebook.photo(name):
        return jpeg
    raise NotFound("There was no room to keep this score's photo.")
