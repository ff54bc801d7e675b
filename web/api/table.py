"""Joining, and inviting others."""

from apiflask import APIBlueprint
from flask import Response, g, request

from referee.cameras.secret_tables import why_hidden
from referee.errors import NotFound
from web import answers, inputs
from web.drawing import Json
from web.pictures import qr_code
from web.services import guest, services

routes = APIBlueprint("table", __name__)


@routes.post("/join")
@routes.input(inputs.Code)
def join(json_data: Json) -> Json:
    """Join with the table's code, or the host's. Send the cookies that come back with every later request."""
    joined, g.host_key = services().auth.join(g.token, json_data["code"], request)
    return {"host": joined.host}


@routes.get("/table")
def table() -> Json:
    """Whether you are a host, how others join, how the cameras are, and any `notice` about room for photos."""
    cameras = services().cameras
    listed = [
        {
            "number": number,
            "name": feed.frames.name,
            "problem": feed.problem,
            "hidden": next(map(why_hidden, cameras.secrets_in_view(number)), ""),
            "matches": [
                {"id": match.id, "game": match.game.name, "area": watch.area[1:]}
                for match in cameras.watched(number)
                if not match.now.position.outcome() and (watch := cameras.watches(match).get(number))
            ],
        }
        for number, feed in (cameras.listed() if cameras.movable else ())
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
    return qr_code(services().auth.invitation(services().address))


@routes.get("/https")
@routes.output(answers.HttpsAddress)
@routes.doc(security=[])
def https() -> Json:
    """Where Icewatch answers over HTTPS, if it does. It needs no code, since the host's should be sent only there."""
    given = services()
    return {
        "address": given.secure_address if given.listener.https_port else None,
        "own_certificate": given.authority is not None,
    }


@routes.get("/https/icewatch.crt")
@routes.doc(security=[])
def certificate() -> Response:
    """The certificate to install on a phone, so that its browser stops warning."""
    if not (authority := services().authority):
        raise NotFound("This Icewatch has made no certificate of its own.")
    return Response(authority, mimetype="application/x-x509-ca-cert")
