"""Starting, listing, reviewing, exporting and deleting matches."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from apiflask import APIBlueprint
from flask import Response

from referee.errors import Forbidden, NotFound
from referee.hints import why_no_play
from referee.matches.library import TERMS
from referee.matches.match import Match
from referee.matches.readings import report
from referee.matches.records import export_record
from referee.matches.rows import is_paused, is_provisional, unpack
from referee.matches.saved_games import export_match
from referee.people import COMPUTER, Seat
from referee.storage.store import Entry
from rules import registry
from rules.errors import Refused
from rules.options import Setup
from web import inputs
from web.club_answers import StartedMatch
from web.drawing import Json
from web.match_page import match_page
from web.services import guest, person, services
from web.tables import table_view, viewer_of
from web.transfers import attachment, download
from web.view_cache import cache_of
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
    seats = seats_for(setup, json_data)
    terms = {name: json_data[name] for name in TERMS if name in json_data}
    seed = json_data.get("seed", secrets.randbits(32))
    match = services().library.start(game.start(setup, seed), seats, json_data["date"], seed=seed, **terms)
    if cameras.movable and json_data.get("camera", True):
        cameras.offer_to(match, guest())
    return match_view(match, person()), 201


def seats_for(setup: Setup, json_data: Json) -> list[Seat]:
    """As `inputs.Opponents` gives them. If Icewatch is to play, it gets ready."""
    names, computers = dict(enumerate(json_data["names"], 1)), set(json_data["computers"])
    if not computers < set(setup.seats):
        raise Refused("Icewatch can play only seats of this game, and not all of them.")
    if computers and (why_not := why_no_play(setup.game)):
        raise Refused(why_not)
    if computers:
        services().hinter.warm(setup.game)
    return [Seat(COMPUTER.name, COMPUTER.id) if n in computers else Seat(names.get(n, "").strip()) for n in setup.seats]


@routes.post(f"{MATCH}/again")
@routes.input(inputs.Dated)
@routes.output(StartedMatch)
def again(number: int, json_data: Json) -> Json:
    """Start a match with the same players, options and clock, or find the one that another phone has just started."""
    library, cameras = services().library, services().cameras
    match = library.again(number, person(), json_data["date"])
    if match.now.held_by(COMPUTER):
        services().hinter.warm(match.game.id)
    if cameras.movable and library.match(number).now.watched and not cameras.area(match):
        cameras.offer_to(match, guest(), after=library.match(number))
    return {"match": match.id}


@routes.get("/matches")
@routes.input(inputs.Page, location="query")
def library(query_data: Json) -> Json:
    """Twenty matches, those played most lately first."""
    entries = services().library.store.entries(_PAGE + 1, query_data["skip"])
    return {"matches": list(map(listed_match, entries[:_PAGE])), "more": len(entries) > _PAGE}


def listed_match(entry: Entry) -> Json:
    listed = {"id": entry.id, "date": entry.date, "names": [seat.name for seat in entry.seats if seat.name]}
    try:
        state = unpack(entry.last.state)
    except Refused as problem:
        return listed | {"game": entry.game, "status": str(problem), "over": True, "your_turn": False}
    paused, standing = is_paused(entry), named(status(state, is_provisional(entry)), entry.seats, state)
    movers = (seat or state.turn for seat in state.actors())
    return listed | {
        "game": registry.find(entry.game).name,
        "status": f"Paused: {standing}" if paused else standing,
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
    over, name = match.now.result is not None, cache_of(match).name
    return {
        "game": match.game.name,
        "over": over,
        "events": [event_view(number, match.now, e, name) for e in services().library.store.events(number)],
    }


@routes.get(f"{MATCH}/events/<int(max=2147483648):revision>")
def event(number: int, revision: int) -> Json:
    """One event, and the table as it left it."""
    cache, found = cache_of(services().library.match(number)), services().library.store.event(number, revision)
    if found is None:
        raise NotFound(f"This game has no event {revision}.")
    return event_view(number, cache.now, found, cache.name) | {
        "table": table_view(cache.now, unpack(found.state), viewer_of(cache.now, person(), None), cache.names)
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
    with _for_export(number, with_photos=True) as match:
        return download(export_match(services().library.store, match), f"{match.game.id}-{number}.icewatch.json")


@routes.get(f"{MATCH}/page")
def page(number: int) -> Response:
    """The match as one web page that needs no other file, with its moves, diagrams and photos."""
    with _for_export(number, with_photos=True) as match:
        return download(match_page(services().library.store, match), f"{match.game.id}-{number}.html")


@routes.get(f"{MATCH}/record")
def record(number: int) -> Response:
    """The turns as a written record: for Homeworlds, in the notation of SuperDuperGames."""
    with _for_export(number) as match:
        return attachment(export_record(match).encode(), f"{match.game.id}-{number}.txt")


@routes.get(f"{MATCH}/readings")
def camera_readings(number: int) -> Response:
    """What the camera read in a finished match, to send with a report of a wrong verdict. Only a host may ask."""
    guest().must_be_host("export what the camera read")
    match = services().library.match(number)
    if not match.now.result:
        raise Refused("What the camera read can be exported once the game is over and its result is confirmed.")
    return attachment(report(services().library.store, number), f"{match.game.id}-{number}-readings.gz")


@contextmanager
def _for_export(number: int, with_photos: bool = False) -> Iterator[Match]:
    match = services().library.match(number)
    with match.lock:
        if match.now.keeps_secrets and any(seat.holder != guest().id for seat in match.now.seats):
            raise Forbidden("This game has secrets, so it can be exported only once it is over.")
        if with_photos and match.now.keeps_secrets and number in services().library.store.photos.usage():
            raise Forbidden("This game has secrets and photos, so it can be exported only once it is over.")
        yield match
