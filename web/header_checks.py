"""What can be decided about a request from its headers alone, before any of its body is taken in."""

from werkzeug.sansio.request import Request

from referee.club.guests import Guest
from referee.errors import Forbidden, TooLarge
from referee.limits import MOST_JSON_BYTES
from referee.matches.saved_game_parser import MOST_LOG_BYTES
from referee.storage.photo_store import megabytes
from vision.photos import MAX_BYTES
from web.lan import is_local_name
from web.services import Services

_OPEN = ("/api/join", "/api/openapi.json", "/api/https", "/api/https/icewatch.crt")
_FORM_BYTES = 1_000_000
"""For the wrapping of an upload."""


def admit(services: Services, request: Request) -> Guest | None:
    """Who is asking, unless it is for something open to all."""
    if not is_local_name(request.host, services.name):
        raise Forbidden("Icewatch does not answer to that name. Use its address, or start it with that name as --host.")
    origin = request.headers.get("Origin")
    if origin is not None and origin.partition("://")[2] != request.host:
        raise Forbidden("Icewatch answers only its own pages.")
    check_size(services, request, request.content_length or 0)
    return None if _is_open(request) else services.auth.guest(request)


def check_size(services: Services, request: Request, size: int) -> None:
    if size <= MOST_JSON_BYTES:
        return
    if request.mimetype != "multipart/form-data" or _is_open(request):
        raise TooLarge(f"That request is larger than the limit of {MOST_JSON_BYTES // 1000} KB.")
    if request.path != "/api/imports":
        if size > MAX_BYTES + _FORM_BYTES:
            raise TooLarge(f"That file is larger than the limit of {megabytes(MAX_BYTES)}.")
    elif size > MOST_LOG_BYTES + _FORM_BYTES:
        services.library.store.photos.room().check((size - MOST_LOG_BYTES - _FORM_BYTES) * 3 // 4, "this game")


def _is_open(request: Request) -> bool:
    return request.path in _OPEN or not request.path.startswith("/api/")
