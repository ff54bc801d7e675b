"""Joining, inviting others, and the server's camera."""

import io

import segno
from apiflask import APIBlueprint
from flask import Response, g, request

from referee.errors import NotFound
from referee.lookout import PHOTO_SIDE
from vision.photos import Picture, to_jpeg
from web import inputs
from web.drawing import Json
from web.services import guest, services
from web.views import check_pictures_allowed, sight_view

routes = APIBlueprint("table", __name__)


@routes.post("/join")
@routes.input(inputs.Code)
def join(json_data: Json) -> Json:
    """Join with the table's code, or the host's. Send the cookie that comes back with every later request."""
    return {"host": services().door.join(g.token, request.remote_addr or "", json_data["code"]).host}


@routes.get("/table")
def table() -> Json:
    """Whether you are a host, how others join, and how the camera is."""
    lookout = services().lookout
    camera = None
    if lookout.camera and lookout.movable:
        camera = {"name": lookout.camera.name, "problem": lookout.problem, "match": lookout.watched}
    return {"host": guest().host, "code": services().door.code, "address": services().address, "camera": camera}


@routes.get("/invitation.svg")
def invitation() -> Response:
    """A QR code that joins this table."""
    drawing = io.BytesIO()
    segno.make_qr(services().door.invitation(services().address)).save(drawing, "svg", scale=8, light="#fff")
    return Response(drawing.getvalue(), mimetype="image/svg+xml")


@routes.put("/camera")
@routes.input(inputs.Watching)
def watch(json_data: Json) -> tuple[str, int]:
    """Turn the camera to a match, or to none."""
    number = json_data["match"]
    services().lookout.watch(None if number is None else services().club.match(number))
    return "", 204


@routes.get("/camera/picture")
def picture() -> Response:
    """The camera's newest frame, as a JPEG."""
    return Response(to_jpeg(_frame(), PHOTO_SIDE, quality=70), mimetype="image/jpeg")


@routes.get("/camera/reading")
def reading() -> Json:
    """What can be read in the newest frame, and advice on aiming."""
    sight = services().lookout.look(_frame())
    seen = sight.reading
    return sight_view(sight, "/api/camera/picture") | {
        "elevation": round(seen.camera.elevation) if seen.sightings else None,
        "advice": [doubt.text for doubt in seen.doubts if doubt.stack is None],
    }


def _frame() -> Picture:
    lookout = services().lookout
    if match := lookout.watched_match():
        check_pictures_allowed(match)
    if lookout.frame is None:
        raise NotFound(lookout.problem or "The camera has sent no picture.")
    return lookout.frame
