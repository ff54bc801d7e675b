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
from web.match_answers import LegalActions, MatchView, Objection
from web.objections import objection
from web.place_names import rename
from web.services import guest, person, services, wait_for_change
from web.tables import actions_view, viewer_of
from web.transfers import uploaded_photo
from web.typed_turns import play_typed
from web.view_cache import cache_of
from web.views import check_pictures_allowed, match_view
from web.wording import text_formatter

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
@routes.output(MatchView)
def follow(number: int, query_data: Json) -> Json:
    """The match as you may see it. With `after` it waits up to 20 seconds for a change. `seat=0` shows no secret."""
    if query_data.get("after"):
        wait_for_change(_match(number).changes, query_data["after"])
    return match_view(_match(number), person(), query_data.get("seat"))


@routes.get(f"{MATCH}/actions")
@routes.input(inputs.Listing, location="query")
@routes.output(LegalActions)
def actions(number: int, query_data: Json) -> Json:
    """The legal actions that are yours to take."""
    cache = cache_of(_match(number))
    return actions_view(cache.now, person(), query_data.get("seat"), query_data["corrections"], cache.names)


@routes.get(f"{MATCH}/objection")
@routes.input(inputs.Attempt, location="query")
@routes.output(Objection)
def object_to(number: int, query_data: Json) -> Json:
    """The rule that keeps a piece from going from one place to another. It changes nothing."""
    cache = cache_of(_match(number))
    viewer = viewer_of(cache.now, person(), query_data.pop("seat", None))
    return {"rule": text_formatter(cache.now, cache.names)(objection(cache.now.position.view(viewer), **query_data))}


@routes.post(f"{MATCH}/actions")
@routes.input(inputs.Play)
@routes.output(MatchView)
def play(number: int, json_data: Json) -> Json:
    """Take an action, given by its text. `1 resign` and `1 agree-draw` are open to any seat at any time."""
    _match(number).play(person(), json_data["revision"], json_data["action"])
    return _view(number)


@routes.post(f"{MATCH}/turn")
@routes.input(inputs.TypedTurn)
@routes.output(MatchView)
def play_turn(number: int, json_data: Json) -> Json:
    """Play a turn that is written as in the game's records."""
    play_typed(_match(number), person(), json_data["revision"], json_data["text"], cache_of(_match(number)).names)
    return _view(number)


@routes.put(f"{MATCH}/names")
@routes.input(inputs.PlaceName)
@routes.output(MatchView)
def name_place(number: int, json_data: Json) -> Json:
    """Give a `renamable` place a name of your own, or with an empty name its usual one. Records keep the usual one."""
    rename(_match(number), person(), json_data["place"], json_data["name"].strip())
    return _view(number)


@routes.post(f"{MATCH}/roll")
@routes.input(inputs.Revision)
@routes.output(MatchView)
def roll(number: int, json_data: Json) -> Json:
    """Have the server roll the dice, or draw from the bag or deck."""
    _match(number).roll(person(), json_data["revision"])
    return _view(number)


@routes.post(f"{MATCH}/photo")
@routes.input(inputs.Photo, location="files")
@routes.output(MatchView)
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
@routes.output(MatchView)
def mark_board(number: int, json_data: Json) -> Json:
    """Say where the middles of two or more of the board's spaces are in the last picture, in its pixels."""
    match = _match(number)
    if not match.now.playable_by(person()):
        raise Forbidden("Only a player can mark the board. Take a seat first.")
    services().recogniser.mark_board(match, json_data["spaces"])
    return _view(number)


@routes.post(f"{MATCH}/pause")
@routes.input(inputs.Pausing, location="form_and_files")
@routes.output(MatchView)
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
@routes.output(MatchView)
def resume(number: int, json_data: Json) -> Json:
    """Go on with a paused game. Pictures are then checked against it until the table is set up again."""
    return view_after(number, Resumed(person(), json_data["revision"]))


@routes.post(f"{MATCH}/put-away")
@routes.output(MatchView)
def put_away(number: int) -> Json:
    """Say that a paused game with secrets has left the table, so that its camera may be shown. Only a host may."""
    guest().must_be_host("mark a game as put away")
    services().cameras.put_away(_match(number))
    return _view(number)


@routes.put(f"{MATCH}/seats/<int:seat>")
@routes.input(inputs.Sitting)
@routes.output(MatchView)
def sit(number: int, seat: int, json_data: Json) -> Json:
    """Take an open seat, so that only you act for it and see its secrets."""
    return view_after(number, SatDown(person(), seat, json_data["name"].strip()))


@routes.delete(f"{MATCH}/seats/<int:seat>")
@routes.output(MatchView)
def free(number: int, seat: int) -> Json:
    """Leave your seat. A host may free any."""
    return view_after(number, SeatFreed(person(), seat))
