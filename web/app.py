"""The Flask app: who gets in, what every answer carries, and how a refusal is worded."""

import gzip
import io
import mimetypes
import secrets
import tempfile
from typing import IO, Any
from urllib.parse import urlencode

from apiflask import APIFlask, HTTPError
from flask import Request, Response, current_app, g, redirect, request
from flask.typing import ResponseReturnValue

from referee.bad_input import in_plain_words
from referee.limits import load_json
from web.api import BLUEPRINTS
from web.auth import COOKIE, HOST_COOKIE, NotJoined
from web.header_checks import admit
from web.refusals import OUR_FAULT, STATUSES, status_of
from web.services import Services, services

_WORTH_COMPRESSING = 1000
_COOKIE_LASTS_S = 365 * 24 * 3600
_PAGE_TYPES = ("text/javascript", "text/css")
_PLAINER = {404: "Icewatch has nothing at that address.", 500: OUR_FAULT}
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


class _Request(Request):
    def _get_file_stream(self, *_: Any, **__: Any) -> IO[bytes]:
        """An uploaded file goes where its request was let in, and never to the temporary folder."""
        if isinstance(self.input_stream, io.BytesIO):
            return io.BytesIO()
        return tempfile.TemporaryFile(dir=services().library.store.database.path.parent)


def create_app(given: Services) -> APIFlask:
    # The interactive docs page is off because it loads from the internet.
    app = APIFlask(__name__, title="Icewatch", version="1", spec_path="/api/openapi.json", docs_path=None)
    app.config.update(VALIDATION_ERROR_STATUS_CODE=400)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.request_class = _Request
    app.spec_processor(_with_security)
    app.extensions["icewatch"] = given
    app.before_request(_admit)
    app.after_request(_add_headers)
    app.error_processor(_http_error)
    for kind in STATUSES:
        app.register_error_handler(kind, _refusal)
    app.get("/", endpoint="page")(app.doc(hide=True)(_page))
    for path in ("/tv", "/tv/<int:number>"):
        app.get(path, endpoint=path)(app.doc(hide=True)(_big_screen))
    for blueprint in BLUEPRINTS:
        app.register_blueprint(blueprint, url_prefix="/api")
    return app


def _with_security(spec: Any) -> Any:
    spec["components"]["securitySchemes"] = {
        "cookie": {"type": "apiKey", "in": "cookie", "name": COOKIE, "description": "From `POST /api/join`."},
        "host": {"type": "http", "scheme": "bearer", "description": "The host's code."},
        "camera": {"type": "http", "scheme": "bearer", "description": "From `POST /api/camera-phone/pair`."},
    }
    spec["security"] = [{"cookie": []}, {"host": []}]
    spec["paths"]["/api/join"]["post"]["security"] = []
    return spec


def _page() -> ResponseReturnValue:
    """Cookies go by host, so a phone that comes by the card's name is sent on to the address that screens show."""
    given, phone = services(), request.remote_addr or ""
    address = given.listener.address(phone, request.is_secure)
    if request.host_url.lower().rstrip("/") == given.listener.named_address(request.is_secure) != address.lower():
        # The name's cookie outlasts a change of address, so its token goes along.
        query = request.args.to_dict() | {"ticket": given.tickets.issue(g.token, phone)}
        return redirect(f"{address}/?{urlencode(query)}")
    if (token := given.tickets.redeem(request.args.get("ticket", ""), phone)) and not _has_joined():
        g.token = token
    if request.is_secure:
        g.host_key = given.auth.first_host_key(g.token)
    return current_app.send_static_file("index.html")


def _big_screen(**_: int) -> ResponseReturnValue:
    """An address that is short enough to type with a remote control."""
    return redirect(f"/?{urlencode(request.args.to_dict())}#{request.path}")


def _has_joined() -> bool:
    try:
        return bool(services().auth.guest(request))
    except NotJoined:
        return False


def _admit() -> None:
    g.token = request.cookies.get(COOKIE, "")
    if not g.token and request.endpoint in ("page", "table.join"):
        g.token = secrets.token_urlsafe(24)
    g.guest = admit(services(), request)
    if request.is_json and request.get_data():
        load_json(request.get_data(), "That request")


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    is_text = response.is_json or (response.status_code == 200 and response.mimetype in _PAGE_TYPES)
    if is_text and (response.content_length or 0) > _WORTH_COMPRESSING and "gzip" in request.accept_encodings:
        response.direct_passthrough = False
        response.vary.add("Accept-Encoding")
        response.set_data(gzip.compress(response.get_data(), compresslevel=3))
        response.headers["Content-Encoding"] = "gzip"
    if g.get("token") and g.token != request.cookies.get(COOKIE):
        # Lax, since a link from a QR code arrives from outside, and must not cost a phone its seats.
        response.set_cookie(COOKIE, g.token, max_age=_COOKIE_LASTS_S, httponly=True, samesite="Lax")
    if g.get("host_key"):
        response.set_cookie(HOST_COOKIE, g.host_key, _COOKIE_LASTS_S, secure=True, httponly=True, samesite="Lax")
    return response


def _http_error(error: HTTPError) -> tuple[dict[str, str], int, Any]:
    if error.detail:
        (faults,) = error.detail.values()  # Under where the input came from.
        return {"message": in_plain_words(faults)}, error.status_code, error.headers
    return {"message": _PLAINER.get(error.status_code, str(error.message))}, error.status_code, error.headers


def _refusal(error: Exception) -> tuple[dict[str, str], int]:
    return {"message": " ".join(str(error).split())}, status_of(error)
