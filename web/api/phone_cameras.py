"""Phones as cameras: the host's invitation, and the two requests that such a phone makes."""

from apiflask import APIBlueprint
from flask import Response, request

from referee.cameras.paired_phones import INVITATION_S
from referee.cameras.phone_camera import PictureKind
from referee.errors import NotFound
from rules.errors import Refused
from vision.photos import load_photo
from web import camera_schemas
from web.drawing import Json
from web.header_checks import camera_token, sending_camera
from web.pictures import qr_code
from web.services import guest, services
from web.transfers import one_of

routes = APIBlueprint("phone_cameras", __name__)

_MOST_PIXELS = {PictureKind.PREVIEW: 1_000_000, PictureKind.FRAME: 16_000_000, PictureKind.PHOTO: 16_000_000}


def _link(code: str) -> str:
    return f"{services().secure_address}/#/camera-phone/{code}"


@routes.get("/phone-cameras")
@routes.output(camera_schemas.PhoneCameras)
def phones() -> Json:
    """The phones that are cameras, and how each is doing. Only a host may ask."""
    guest().must_be_host("see which phones are cameras")
    listed = [
        {"camera": number, "problem": feed.problem} | _standing(number)
        for number, feed in list(services().phones.feeds.items())
    ]
    return {"phones": listed}


def _standing(number: int) -> Json:
    if not (feed := services().phones.feeds.get(number)):
        raise NotFound("The host has removed this camera.")
    matches = [{"id": match.id, "game": match.game.name} for match in services().cameras.under_way(number)]
    return {"name": feed.frames.name, "advice": feed.frames.aim.advice(), "matches": matches}


@routes.post("/phone-cameras/invitations")
@routes.input(camera_schemas.Inviting)
@routes.output(camera_schemas.CameraInvitation, 201)
def invite(json_data: Json) -> Json:
    """A link that makes one phone a camera, and with a `match` turns it to that. Only a host may ask."""
    guest().must_be_host("make a phone the camera")
    number = json_data["match"]
    code = services().phones.invite(None if number is None else services().library.match(number))
    return {"code": code, "link": _link(code), "seconds": INVITATION_S}


@routes.get("/phone-cameras/invitations/<code>")
def invitation(code: str) -> Response:
    """The link as a QR code, until it is used or too old. Only a host may ask."""
    guest().must_be_host("make a phone the camera")
    if not services().phones.is_open(code):
        raise NotFound("That code has been used or is too old.")
    return qr_code(_link(code))


@routes.delete("/phone-cameras/<int:number>")
def remove(number: int) -> tuple[str, int]:
    """Stop a phone being a camera. Its token no longer works. Only a host may."""
    guest().must_be_host("remove a camera")
    services().phones.remove(number)
    return "", 204


@routes.post("/camera-phone/pair")
@routes.input(camera_schemas.PairingCode)
@routes.output(camera_schemas.PairedCamera, 201)
@routes.doc(security=[])
def pair(json_data: Json) -> Json:
    """Become a camera, with an invitation's code. A phone that sends its earlier token stays the same camera."""
    return services().phones.pair(json_data["code"], camera_token(request))._asdict()


@routes.post("/camera-phone/pictures")
@routes.input(camera_schemas.CameraPicture, location="form_and_files")
@routes.output(camera_schemas.CameraOrders)
@routes.doc(security="camera")
def send(form_and_files_data: Json) -> Json:
    """Send a preview, or what the last answer `wanted`. The answer waits up to 5 seconds for it to be looked at."""
    number, feed = sending_camera(services(), request)
    kind = form_and_files_data["kind"]
    with one_of(feed.frames.decoding, "This camera's last picture is still being opened."):
        picture = load_photo(request.files["photo"].read(), _MOST_PIXELS[kind])
    if max(picture.shape[:2]) > 3 * min(picture.shape[:2]):
        raise Refused("A camera's picture may be at most three times as long as it is wide.")
    wanted = feed.frames.send(kind, picture)
    return {"wanted": wanted, "pyramids": feed.frames.aim.pyramids} | _standing(number)
