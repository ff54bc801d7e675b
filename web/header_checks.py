"""What can be decided about a request from its headers alone, before any of its body is taken in."""

from werkzeug.sansio.request import Request

from referee.cameras.phone_camera import PhoneFeed
from referee.club.guests import Guest
from referee.errors import Forbidden, TooLarge
from referee.limits import MOST_JSON_BYTES
from referee.matches.saved_game_parser import MOST_LOG_BYTES
from referee.storage.photo_store import megabytes
from vision.photos import MAX_BYTES
from web.auth import NotJoined
from web.lan import is_local_name
from web.services import Services

_OPEN = ("/api/join", "/api/openapi.json", "/api/https", "/api/https/icewatch.crt", "/api/camera-phone/pair")
_FROM_A_CAMERA = "/api/camera-phone/pictures"
_MOST_CAMERA_BYTES = 12_000_000
_FORM_BYTES = 1_000_000
"""For the wrapping of an upload."""


def admit(services: Services, request: Request) -> Guest | None:
    """Who is asking, unless it is for something open to all, or a phone that is a camera."""
    if not is_local_name(request.host, services.name):
        raise Forbidden("Icewatch does not answer to that name. Use its address, or start it with that name as --host.")
    origin = request.headers.get("Origin")
    if origin is not None and origin.partition("://")[2] != request.host:
        raise Forbidden("Icewatch answers only its own pages.")
    check_size(services, request, request.content_length or 0)
    if request.path == _FROM_A_CAMERA:
        sending_camera(services, request)
        return None
    return None if _is_open(request) else services.auth.guest(request)


def camera_token(request: Request) -> str:
    return (request.authorization and request.authorization.token) or ""


def sending_camera(services: Services, request: Request) -> tuple[int, PhoneFeed]:
    number = services.phones.number_of(camera_token(request))
    if number is None or not (feed := services.phones.feeds.get(number)):
        raise NotJoined(
            "This phone is not a camera here. Ask the host to tap “Use a phone as the camera”, and scan the code."
        )
    return number, feed


def check_size(services: Services, request: Request, size: int) -> None:
    if size <= MOST_JSON_BYTES:
        return
    if request.mimetype != "multipart/form-data" or _is_open(request):
        raise TooLarge(f"That request is larger than the limit of {MOST_JSON_BYTES // 1000} KB.")
    if request.path != "/api/imports":
        most = _MOST_CAMERA_BYTES if request.path == _FROM_A_CAMERA else MAX_BYTES
        if size > most + _FORM_BYTES:
            raise TooLarge(f"That file is larger than the limit of {megabytes(most)}.")
    elif size > MOST_LOG_BYTES + _FORM_BYTES:
        services.library.store.photos.room().check((size - MOST_LOG_BYTES - _FORM_BYTES) * 3 // 4, "this game")


def _is_open(request: Request) -> bool:
    return request.path in _OPEN or not request.path.startswith("/api/")
