"""Joining, and inviting others."""

import io

import segno
from apiflask import APIBlueprint
from flask import Response, g, request

from referee.cameras.secret_tables import why_hidden
from referee.cameras.watching import CameraArea
from web import inputs
from web.drawing import Json
from web.services import guest, services

routes = APIBlueprint("table", __name__)


@routes.post("/join")
@routes.input(inputs.Code)
def join(json_data: Json) -> Json:
    """Join with the table's code, or the host's. Send the cookie that comes back with every later request."""
    return {"host": services().auth.join(g.token, json_data["code"], request).host}


@routes.get("/table")
def table() -> Json:
    """Whether you are a host, how others join, how the cameras are, and any `notice` about room for photos."""
    cameras = services().cameras
    listed = [
        {
            "name": feed.frames.name,
            "problem": feed.problem,
            "hidden": next(map(why_hidden, cameras.secrets_in_view(number)), ""),
            "matches": [
                {"id": match.id, "game": match.game.name, "area": (cameras.area(match) or CameraArea())[1:]}
                for match in cameras.watched(number)
                if not match.now.position.outcome()
            ],
        }
        for number, feed in enumerate(cameras.feeds if cameras.movable else ())
    ]
    return {
        "host": guest().host,
        "code": services().auth.code,
        "address": services().address,
        "cameras": listed,
        "notice": services().library.store.photos.notice(),
    }


@routes.get("/invitation.svg")
def invitation() -> Response:
    """A QR code that joins this table."""
    drawing = io.BytesIO()
    segno.make_qr(services().auth.invitation(services().address)).save(drawing, "svg", scale=8, light="#fff")
    return Response(drawing.getvalue(), mimetype="image/svg+xml")
