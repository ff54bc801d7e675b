"""Scoring a finished table from photos, with no match."""

from apiflask import APIBlueprint
from flask import Response

from referee.recognition.scorecards import Scorecard
from referee.scoring import advice
from rules import registry
from web import inputs
from web.drawing import Json, piece_json
from web.services import services
from web.transfers import uploaded_photo
from web.views import snapshot_view

routes = APIBlueprint("scores", __name__)


@routes.post("/scores")
@routes.input(inputs.PhotoToScore, location="form_and_files")
def score(form_and_files_data: Json) -> tuple[Json, int]:
    """Score a photo."""
    game = registry.find(form_and_files_data["game"])
    with uploaded_photo() as picture:
        return _kept(Scorecard(game, (services().recogniser.read(picture, prints=False),))), 201


@routes.get("/scores/<name>")
def scorecard(name: str) -> Json:
    """A score made earlier."""
    return _view(services().scorecards[name])


@routes.get("/scores/<name>/photo")
def photo(name: str) -> Response:
    """The first photo, to which the outlines belong."""
    return Response(services().scorecards[name].snapshots[0].jpeg, mimetype="image/jpeg")


@routes.post("/scores/<name>/photo")
@routes.input(inputs.Photo, location="files")
def look_again(name: str, files_data: Json) -> Json:
    """Add another view of the same table."""
    with uploaded_photo() as picture:
        snapshot = services().recogniser.read(picture, prints=False)
    return _kept(services().scorecards[name].seen_again(snapshot))


@routes.put("/scores/<name>/stacks/<int:index>")
@routes.input(inputs.Pieces)
def correct(name: str, index: int, json_data: Json) -> Json:
    """Say what a stack really holds, bottom first. No pieces removes it, and `next_index` adds one."""
    card = services().scorecards[name].corrected(index, json_data["pieces"])
    view, snapshot, own_set = _kept(card), card.snapshots[0], services().recogniser.own_set
    own_set.learn_colours(snapshot.reading, {index: json_data["pieces"]})
    own_set.keep_example(snapshot.jpeg, snapshot.reading, card.corrections)
    return view


def _kept(card: Scorecard) -> Json:
    view = _view(card)  # First, so that a card which cannot be scored does not replace one that can.
    services().scorecards.keep(card)
    return view


def _view(card: Scorecard) -> Json:
    scoring, first = card.scoring, card.snapshots[0]
    stacks = [
        {
            "index": stack.index,
            "pieces": list(map(piece_json, stack.pieces)),
            "owner": stack.owner,
            "points": stack.points,
        }
        for stack in scoring.stacks
    ]
    doubts = [
        {
            "text": doubt.text,
            "stack": doubt.stack,
            "alternatives": [list(map(piece_json, a)) for a in doubt.alternatives],
        }
        for doubt in (*scoring.doubts, *advice(first.reading, scoring))
    ]
    return {
        "id": card.id,
        "game": {"id": card.game.id, "name": card.game.name},
        "photo": snapshot_view(first, f"/api/scores/{card.id}/photo"),
        "scores": scoring.scores,
        "winners": scoring.winners,
        "stacks": stacks,
        "doubts": doubts,
        "next_index": scoring.next_index,
    }
