"""Starting, listing, reviewing, exporting and deleting matches."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from apiflask import APIBlueprint
from flask import Response

from referee.errors import Forbidden, NotFound
from referee.hints import why_no_play
from referee.matches.match import Match
from referee.matches.records import export_record
from referee.matches.rows import is_paused, is_provisional, unpack
from referee.matches.saved_games import export_match
from referee.people import COMPUTER, Seat
from referee.storage.store import Entry
from rules import registry
from rules.errors import Refused
from web import inputs
from web.drawing import Json
from web.services import guest, person, services
from web.tables import table_view, viewer_of
from web.transfers import attachment, download
from web.views import check_pictures_allowed, event_view, match_view
from web.wording import named, status

routes = APIBlueprint("library", __name__)

MATCH = "/matches/<int(max=2147483648):number>"
_PAGE = 20


@routes.post("/matches")
@routes.input(inputs.NewMatch)
def start(json_data: Json) -> tuple[Json, int]:
    """Start a match."""
    game, cameras = registry.find(json_data["game"]), services().cameras
    setup = inputs.setup_from(game, json_data)
    names, computers = dict(enumerate(json_data["names"], 1)), set(json_data["computers"])
    if not computers < set(setup.seats):
        raise Refused("Icewatch can play only seats of this game, and not all of them.")
    if computers and (why_not := why_no_play(game.id)):
        raise Refused(why_not)
    if computers:
        services().hinter.warm(game.id)
    seats = [
        Seat(COMPUTER.name, COMPUTER.id) if n in computers else Seat(names.get(n, "").strip()) for n in setup.seats
    ]
    terms = {name: json_data[name] for name in ("strength", "hints", "rated", "clock") if name in json_data}
    seed = secrets.randbits(32)
    match = services().library.start(game.start(setup, seed), seats, json_data["date"], seed=seed, **terms)
    if cameras.movable and json_data.get("camera", True):
        cameras.offer_to(match, guest())
    return match_view(match, person()), 201


@routes.get("/matches")
@routes.input(inputs.Page, location="query")
def library(query_data: Json) -> Json:
    """Twenty matches, those played most lately first."""
    entries = services().library.store.entries(_PAGE + 1, query_data["skip"])
    return {"matches": list(map(_listed, entries[:_PAGE])), "more": len(entries) > _PAGE}


def _listed(entry: Entry) -> Json:
    listed = {"id": entry.id, "date": entry.date, "names": [seat.name for seat in entry.seats if seat.name]}
    try:
        state = unpack(entry.last.state)
    except Refused as problem:
        return listed | {"game": entry.game, "status": str(problem), "over": True, "your_turn": False}
    paused, movers = is_paused(entry), (seat or state.turn for seat in state.actors())
    return listed | {
        "game": registry.find(entry.game).name,
        "status": "Paused" if paused else named(status(state, is_provisional(entry)), entry.seats, state),
        "over": state.outcome() is not None and not is_provisional(entry),
        "your_turn": not paused and any(seat and entry.seats[seat - 1].holder == guest().id for seat in movers),
    }


@routes.delete(MATCH)
def delete(number: int) -> tuple[str, int]:
    """Put a match in the bin, with its photos. Only a host may."""
    guest().must_be_host("delete a game")
    services().library.delete(number)
    return "", 204


@routes.get(f"{MATCH}/events")
def events(number: int) -> Json:
    """The whole log, oldest first."""
    match = services().library.match(number)
    over = match.now.result is not None
    return {
        "game": match.game.name,
        "over": over,
        "events": [event_view(number, match.now, e) for e in services().library.store.events(number)],
    }


@routes.get(f"{MATCH}/events/<int(max=2147483648):revision>")
def event(number: int, revision: int) -> Json:
    """One event, and the table as it left it."""
    now, found = services().library.match(number).now, services().library.store.event(number, revision)
    if found is None:
        raise NotFound(f"This game has no event {revision}.")
    return event_view(number, now, found) | {
        "table": table_view(now, unpack(found.state), viewer_of(now, person(), None))
    }


@routes.get(f"{MATCH}/photos/<int(max=2147483648):photo>")
def photo(number: int, photo: int) -> Response:
    """A stored photo."""
    check_pictures_allowed(services().library.match(number))
    jpeg = services().library.store.photos.get(number, photo)
    if jpeg is None:
        raise NotFound("This game has no such photo.")
    return Response(jpeg, mimetype="image/jpeg")


@routes.get(f"{MATCH}/export")
def export(number: int) -> Response:
    """The whole match as one file. While it holds secrets, it needs a phone with every seat, and no photos."""
    store = services().library.store
    with _for_export(number) as match:
        if match.now.keeps_secrets and number in store.photos.usage():
            raise Forbidden("This game has secrets and photos, so it can be exported only once it is over.")
        return download(export_match(store, match), f"{match.game.id}-{number}.icewatch.json")


@routes.get(f"{MATCH}/record")
def record(number: int) -> Response:
    """The turns as a written record: for Homeworlds, in the notation of SuperDuperGames."""
    with _for_export(number) as match:
        return attachment(export_record(match).encode(), f"{match.game.id}-{number}.txt")


@contextmanager
def _for_export(number: int) -> Iterator[Match]:
    match = services().library.match(number)
    with match.lock:
        if match.now.keeps_secrets and any(seat.holder != guest().id for seat in match.now.seats):
            raise Forbidden("This game has secrets, so it can be exported only once it is over.")
        yield match
