"""The Flask app: who gets in, what every answer carries, and how a refusal is worded."""

import gzip
import mimetypes
import secrets
from typing import Any
from urllib.parse import urlsplit

from apiflask import APIFlask, HTTPError
from flask import Response, current_app, g, request
from werkzeug.exceptions import RequestEntityTooLarge

from referee.errors import Forbidden, NotFound, OutOfDate
from rules.actions import IllegalAction
from web.api import BLUEPRINTS
from web.door import TooManyGuesses
from web.network import is_local_name
from web.services import Busy, Services, services

MOST_UPLOAD_BYTES = 101_000_000
"""The largest photo that can be decoded, and its wrapping."""
MOST_JSON_BYTES = 200_000

_WORTH_COMPRESSING = 2000
_COOKIE = "icewatch"
_OPEN_TO_ALL = ("static", "page", "openapi.spec", "table.join")
_STATUSES = {Forbidden: 403, NotFound: 404, OutOfDate: 409, IllegalAction: 422, TooManyGuesses: 429, Busy: 503}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob:; object-src 'none'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

# Some Windows registries call .js plain text, and browsers refuse to run that as a module.
mimetypes.add_type("text/javascript", ".js")


def create_app(given: Services) -> APIFlask:
    # The interactive docs page is off because it loads from the internet.
    app = APIFlask(__name__, title="Icewatch", version="1", spec_path="/api/openapi.json", docs_path=None)
    app.config.update(MAX_CONTENT_LENGTH=MOST_UPLOAD_BYTES, VALIDATION_ERROR_STATUS_CODE=400)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.extensions["icewatch"] = given
    app.before_request(_admit)
    app.after_request(_seal)
    app.error_processor(_http_error)
    app.register_error_handler(ValueError, _refusal)
    app.register_error_handler(OSError, _failure)
    app.register_error_handler(RequestEntityTooLarge, _too_large)
    app.get("/", endpoint="page")(app.doc(hide=True)(_page))
    for blueprint in BLUEPRINTS:
        app.register_blueprint(blueprint, url_prefix="/api")
    return app


def _page() -> Response:
    return current_app.send_static_file("index.html")


def _admit() -> None:
    if not is_local_name(request.host, services().name):
        raise Forbidden("Icewatch does not answer to that name. Use its address, or start it with that name as --host.")
    if "Origin" in request.headers and urlsplit(request.headers["Origin"]).netloc != request.host:
        raise Forbidden("Icewatch answers only its own pages.")
    if request.mimetype != "multipart/form-data" and (request.content_length or 0) > MOST_JSON_BYTES:
        raise HTTPError(413, "That request is too large.")
    g.token = request.cookies.get(_COOKIE, "")
    if not g.token and request.endpoint in ("page", "table.join"):
        g.token = secrets.token_urlsafe(24)
    if request.endpoint and request.endpoint not in _OPEN_TO_ALL:
        g.guest = services().door.guest(g.token, request.remote_addr or "")
        if g.guest is None:
            raise HTTPError(401, "Join with the table's code first.")


def _seal(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    large = response.is_json and (response.content_length or 0) > _WORTH_COMPRESSING
    if large and "gzip" in request.accept_encodings:
        response.set_data(gzip.compress(response.get_data(), compresslevel=3))
        response.headers["Content-Encoding"] = "gzip"
    if g.get("token") and g.token != request.cookies.get(_COOKIE):
        # Lax, since a link from a QR code arrives from outside, and must not cost a phone its seats.
        response.set_cookie(_COOKIE, g.token, max_age=365 * 24 * 3600, httponly=True, samesite="Lax")
    return response


def _http_error(error: HTTPError) -> tuple[dict[str, str], int, Any]:
    return (
        {"message": _first_fault(error.detail) if error.detail else str(error.message)},
        error.status_code,
        error.headers,
    )


def _first_fault(detail: Any, path: tuple[str, ...] = ()) -> str:
    """Of marshmallow's nested messages. The outermost key is only where the input came from."""
    if not isinstance(detail, dict):
        return f"{'.'.join(path[1:]) or 'The request'}: {detail[0]}"
    key, inner = next(iter(detail.items()))
    return _first_fault(inner, path if key == "_schema" else (*path, str(key)))


def _refusal(error: ValueError) -> tuple[dict[str, str], int]:
    return {"message": str(error)}, next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)


def _failure(error: OSError) -> tuple[dict[str, str], int]:
    return {"message": str(error)}, 503


def _too_large(_: RequestEntityTooLarge) -> tuple[dict[str, str], int]:
    return {"message": f"That file is larger than the limit of {MOST_UPLOAD_BYTES // 10**7 * 10} MB."}, 413
