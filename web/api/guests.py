"""The codes, and who has joined with them. All of it is for hosts only."""

from apiflask import APIBlueprint

from referee.club.guests import Codes
from referee.errors import NotFound
from web import answers, inputs
from web.drawing import Json
from web.services import guest, services

routes = APIBlueprint("guests", __name__)

_GUEST = "/guests/<int:number>"
_NAMES_SHOWN = 3


@routes.before_request
def _hosts_only() -> None:
    guest().must_be_host("see or change who has joined")


@routes.get("/guests")
@routes.output(answers.Guests)
def guests() -> Json:
    """Both codes, and everyone who has joined, newest first. Only a host may ask."""
    return _view()


def _view() -> Json:
    auth, names = services().auth, services().library.store.names_by_holder()
    listed = [
        {
            "number": each.number,
            "host": each.host,
            "you": each.id == guest().id,
            "names": names.get(each.id, [])[:_NAMES_SHOWN],
        }
        for each in reversed(auth.guests.all())
    ]
    return {"code": auth.code, "host_code": auth.host_code, "guests": listed}


@routes.put(_GUEST)
@routes.input(inputs.Standing)
def set_standing(number: int, json_data: Json) -> tuple[str, int]:
    """Demote a host, or promote a guest. Only a host may."""
    services().auth.guests.set_host(number, json_data["host"])
    return "", 204


@routes.delete(_GUEST)
def remove(number: int) -> tuple[str, int]:
    """Remove a guest, who then needs a code to come back. Their seats stay theirs until freed. Only a host may."""
    services().auth.guests.remove(number)
    return "", 204


@routes.delete("/guests")
def remove_all() -> tuple[str, int]:
    """Remove everyone who is not a host. Only a host may."""
    services().auth.guests.remove_all_but_hosts()
    return "", 204


@routes.post("/codes/<which>")
@routes.output(answers.Guests)
def change_code(which: str) -> Json:
    """Replace the `table` code or the `host` code with a new one. Those who have joined stay. Only a host may."""
    if which not in Codes._fields:
        raise NotFound("The codes are `table` and `host`.")
    services().auth.guests.change_code(which)
    return _view()
