"""Following and playing one match. Whatever changes it answers with the match as it then stands."""

from apiflask import APIBlueprint
from flask import Response

from referee.core.inputs import Input, Paused, Resumed, SatDown, SeatFreed
from referee.errors import Forbidden, NotFound
from referee.matches.match import Match
from referee.tracking.tracker import TablePhoto
from vision.photos import PHOTO_SIDE, to_jpeg
from web import inputs
from web.api.library import MATCH
from web.drawing import Json
from web.services import guest, person, services, wait_for_change
from web.tables import actions_view
from web.transfers import uploaded_photo
from web.views import check_pictures_allowed, match_view

routes = APIBlueprint("matches", __name__)


def _match(number: int) -> Match:
    return services().library.match(number)


def _view(number: int) -> Json:
    return match_view(_match(number), person())


def view_after(number: int, given: Input) -> Json:
    _match(number).apply(given)
    return _view(number)


@routes.get(MATCH)
@routes.input(inputs.Following, location="query")
def follow(number: int, query_data: Json) -> Json:
    """The match as you may see it. With `after`, the answer waits up to 20 seconds for a change."""
    if query_data.get("after"):
        wait_for_change(_match(number).changes, query_data["after"])
    return match_view(_match(number), person(), query_data.get("seat"))


@routes.get(f"{MATCH}/actions")
@routes.input(inputs.Listing, location="query")
def actions(number: int, query_data: Json) -> Json:
    """The legal actions that are yours to take."""
    return actions_view(_match(number).now, person(), query_data.get("seat"), query_data["corrections"])


@routes.post(f"{MATCH}/actions")
@routes.input(inputs.Play)
def play(number: int, json_data: Json) -> Json:
    """Take an action, given by its text. `1 resign` and `1 agree-draw` are open to any seat at any time."""
    _match(number).play(person(), json_data["revision"], json_data["action"])
    return _view(number)


@routes.post(f"{MATCH}/roll")
@routes.input(inputs.Revision)
def roll(number: int, json_data: Json) -> Json:
    """Have the server roll the dice, or draw from the bag or deck."""
    _match(number).roll(person(), json_data["revision"])
    return _view(number)


@routes.post(f"{MATCH}/photo")
@routes.input(inputs.Photo, location="files")
def referee_photo(number: int, files_data: Json) -> Json:
    """Referee a photo of the table, as if the camera had taken it."""
    match = _match(number)
    if not match.now.playable_by(person()):
        raise Forbidden("Only a player can send a photo. Take a seat first.")
    with uploaded_photo() as picture:
        snapshot = services().recogniser.read_for(match, picture)
    del picture  # The next photo may be decoded during the search.
    services().recogniser.referee(match, snapshot)
    return _view(number)


@routes.get(f"{MATCH}/photo")
def latest_photo(number: int) -> Response:
    """The last picture that was refereed."""
    check_pictures_allowed(_match(number))
    snapshot = services().recogniser.snapshot(_match(number))
    if snapshot is None:
        raise NotFound("No picture of this game has been read since Icewatch started.")
    return Response(snapshot.jpeg, mimetype="image/jpeg")


@routes.put(f"{MATCH}/board")
@routes.input(inputs.BoardMarks)
def mark_board(number: int, json_data: Json) -> Json:
    """Say where the middles of two or more of the board's spaces are in the last picture, in its pixels."""
    match = _match(number)
    if not match.now.playable_by(person()):
        raise Forbidden("Only a player can mark the board. Take a seat first.")
    services().recogniser.mark_board(match, json_data["spaces"])
    return _view(number)


@routes.post(f"{MATCH}/pause")
@routes.input(inputs.Pausing, location="form_and_files")
def pause(number: int, form_and_files_data: Json) -> Json:
    """Put the game away, with a photo: the one sent, or else the last one refereed."""
    match = _match(number)
    snapshot = services().recogniser.snapshot(match)
    jpeg = snapshot.jpeg if snapshot else None
    if "photo" in form_and_files_data:
        with uploaded_photo() as picture:
            jpeg = to_jpeg(picture, PHOTO_SIDE)
    photo = TablePhoto(jpeg, required="photo" in form_and_files_data) if jpeg else None
    match.apply(Paused(person()), photo)
    return _view(number)


@routes.post(f"{MATCH}/resume")
@routes.input(inputs.Revision)
def resume(number: int, json_data: Json) -> Json:
    """Go on with a paused game. Pictures are then checked against it until the table is set up again."""
    return view_after(number, Resumed(person(), json_data["revision"]))


@routes.post(f"{MATCH}/put-away")
def put_away(number: int) -> Json:
    """Say that a paused game with secrets has left the table, so that its camera may be shown. Only a host may."""
    guest().must_be_host("mark a game as put away")
    services().cameras.put_away(_match(number))
    return _view(number)


@routes.put(f"{MATCH}/seats/<int:seat>")
@routes.input(inputs.Sitting)
def sit(number: int, seat: int, json_data: Json) -> Json:
    """Take an open seat, so that only you act for it and see its secrets."""
    return view_after(number, SatDown(person(), seat, json_data["name"].strip()))


@routes.delete(f"{MATCH}/seats/<int:seat>")
def free(number: int, seat: int) -> Json:
    """Leave your seat. A host may free any."""
    return view_after(number, SeatFreed(person(), seat))
