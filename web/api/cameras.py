"""The server's own cameras."""

from apiflask import APIBlueprint
from flask import Response

from referee.cameras.feeds import CameraArea
from vision.photos import PHOTO_SIDE, to_jpeg
from web import inputs
from web.drawing import Json
from web.services import guest, services
from web.transfers import sharp_frame
from web.views import snapshot_view

routes = APIBlueprint("cameras", __name__)


@routes.put("/camera")
@routes.input(inputs.Watching)
def watch(json_data: Json) -> tuple[str, int]:
    """Turn a camera, or a part of its view, to a match. With no match, it stops watching all that it was.

    Only a host or a game's own players may take it from a game in play.
    """
    cameras, camera = services().cameras, services().cameras.named(json_data["camera"])
    if json_data["match"] is None:
        cameras.stop(camera, guest())
    else:
        area = CameraArea(camera, *json_data["area"]) if json_data["watching"] else None
        cameras.watch(services().library.match(json_data["match"]), area, guest(), json_data["also"])
    return "", 204


@routes.get("/camera/picture")
@routes.input(inputs.WhichCamera, location="query")
def picture(query_data: Json) -> Response:
    """A camera's newest frame, as a JPEG. From a phone it is a small preview."""
    cameras = services().cameras
    frame = cameras.newest_frame(cameras.named(query_data["camera"]), sharp=False)
    return Response(to_jpeg(frame.picture, PHOTO_SIDE, quality=70), mimetype="image/jpeg")


@routes.get("/camera/reading")
@routes.input(inputs.WhichCamera, location="query")
def reading(query_data: Json) -> Json:
    """What can be read in the newest frame, and advice on aiming."""
    frame = sharp_frame(query_data["camera"])
    snapshot = services().recogniser.read(frame.picture, upright=frame.upright)
    seen = snapshot.reading
    services().looks.keep(snapshot)
    return snapshot_view(snapshot, f"/api/looks/{snapshot.id}/photo") | {
        "rotation": seen.rotation,
        "elevation": round(seen.camera.elevation) if seen.seen_stacks else None,
        "advice": [doubt.text for doubt in seen.doubts if doubt.stack is None],
    }
