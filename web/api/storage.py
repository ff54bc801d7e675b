"""What takes the room on the disk, and freeing it. All of it is for hosts only."""

import re

from apiflask import APIBlueprint

from referee.errors import NotFound
from referee.recognition import saved_tables
from referee.storage.photo_store import Usage
from referee.storage.store import Entry, Status
from rules import registry
from web import club_answers, inputs
from web.api.library import MATCH
from web.drawing import Json
from web.services import guest, services

routes = APIBlueprint("storage", __name__)

_LARGE_LOG_BYTES = 1_000_000
_DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
"""A game with any other date has no age."""


@routes.before_request
def _hosts_only() -> None:
    guest().must_be_host("see or free the storage")


@routes.get("/storage")
@routes.output(club_answers.StorageUse)
def storage() -> Json:
    """What takes the room: games with photos or a large log, largest first, and the bin. Only a host may ask."""
    store = services().library.store
    room, usage, logs = store.photos.room(), store.photos.usage(), store.log_bytes()

    def sized(entry: Entry) -> Json:
        game = registry.games().get(entry.game)
        names = [seat.name for seat in entry.seats if seat.name]
        listed = {"id": entry.id, "game": game.name if game else entry.game, "date": entry.date, "names": names}
        return listed | usage.get(entry.id, Usage())._asdict() | {"log_bytes": logs.get(entry.id, 0)}

    large = [number for number, size in logs.items() if number in usage or size > _LARGE_LOG_BYTES]
    games = [sized(entry) for entry in map(store.entry, large) if entry]
    return {
        "budget_bytes": room.budget,
        "used_bytes": room.used,
        "left_bytes": room.left,
        "other_bytes": store.database.used_bytes() - room.used,
        "notice": store.photos.notice(),
        "games": sorted(games, key=lambda game: -game["bytes"] - game["log_bytes"]),
        "bin": list(map(sized, store.entries(-1, status=Status.BINNED))),
        "tables": saved_tables.usage(store)._asdict(),
        "scores": services().scorebook.usage._asdict(),
        "examples": services().recogniser.own_set.examples._asdict(),
    }


@routes.delete(f"{MATCH}/photos")
def delete_photos(number: int) -> tuple[str, int]:
    """Delete all of a game's photos for good, and keep the game. Only a host may."""
    if not services().library.store.entry(number):
        raise NotFound(f"There is no game number {number}.")
    _delete_photos([number], pauses_too=True)
    return "", 204


@routes.delete("/storage/photos")
@routes.input(inputs.Before, location="query")
def delete_old_photos(query_data: Json) -> tuple[str, int]:
    """Delete for good the photos of turns in games begun before a day. Those of pauses stay. Only a host may."""
    store, before = services().library.store, query_data["before"].isoformat()
    entries = filter(None, map(store.entry, store.photos.usage()))
    old = [entry.id for entry in entries if _DAY.fullmatch(entry.date) and entry.date < before]
    _delete_photos(old, pauses_too=False)
    return "", 204


def _delete_photos(numbers: list[int], pauses_too: bool) -> None:
    services().library.store.photos.delete(numbers, pauses_too)
    services().library.notify_all()


@routes.post("/bin/<int(max=2147483648):number>/restore")
def take_from_bin(number: int) -> tuple[str, int]:
    """Put a deleted game back in the library. Only a host may."""
    services().library.take_from_bin(number)
    return "", 204


@routes.delete("/bin")
def empty_bin() -> tuple[str, int]:
    """Delete the games in the bin for good, and give their room back to the disk. Only a host may."""
    services().library.store.empty_bin()
    services().library.notify_all()
    return "", 204
