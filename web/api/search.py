"""The library: every match, scored table and saved table, searched in one place."""

from contextlib import suppress

from apiflask import APIBlueprint
from flask import Response

from referee.errors import NotFound, OutOfDate
from referee.matches.rows import is_provisional, unpack
from referee.matches.summaries import up_to_date
from referee.recognition import saved_tables
from referee.storage.catalogue import Catalogue, CatalogueItem, ItemKind, Wanted
from rules import registry
from rules.errors import Refused
from web import club_answers, club_inputs
from web.api.library import listed_match
from web.drawing import Json
from web.pictures import thumbnail
from web.plain_svg import position_svg
from web.score_views import game_title, score_summary
from web.services import services

routes = APIBlueprint("search", __name__)

_ITEM = "/library/<int(max=2147483648):number>"
_PAGE = 20


def _catalogue() -> Catalogue:
    saved_tables.index_new(services().library.store)
    return up_to_date(services().library.store)


@routes.get("/library")
@routes.input(club_inputs.LibrarySearch, location="query")
@routes.output(club_answers.LibraryPage)
def search(query_data: Json) -> Json:
    """Twenty matches, scored tables and saved tables that fit, those played most lately first."""
    catalogue, skip, player = _catalogue(), query_data.pop("skip"), query_data.pop("player")
    member = None if player is None else services().library.store.members.get(player).id
    items, listed = catalogue.search(Wanted(member=member, **query_data), _PAGE + 1, skip), []
    for item in items[:_PAGE]:
        with suppress(NotFound):  # It was deleted a moment ago.
            listed.append(_listed(item))
    return {"items": listed, "more": len(items) > _PAGE}


@routes.put(f"{_ITEM}/note")
@routes.input(club_inputs.NoteChange)
@routes.output(club_answers.NotedItem)
def write_note(number: int, json_data: Json) -> Json:
    """Change an item's note."""
    catalogue = _catalogue()
    with services().library.store.database.transaction():
        if (note := catalogue.item(number).note) not in (json_data.get("replaces", note), json_data["note"]):
            raise OutOfDate(f"Another phone has just changed this note to: {note or 'nothing'}")
        catalogue.set_note(number, json_data["note"])
    return _listed(catalogue.item(number))


@routes.get(f"{_ITEM}/thumbnail")
def small_picture(number: int) -> Response:
    """Its latest photo, or for a match with none that may be shown, a drawing of its position."""
    store = services().library.store
    item = store.catalogue.item(number)
    if item.kind is ItemKind.TABLE:
        return thumbnail(saved_tables.load(store, item.number)[1])
    if item.kind is ItemKind.SCORE:
        return thumbnail(services().scorebook.photo(services().scorebook.numbered(item.number).id))
    with suppress(Refused):  # Its game is no longer installed.
        if entry := store.entry(item.number):
            state = unpack(entry.last.state)
            secret = registry.find(entry.game).has_secrets and (is_provisional(entry) or not state.outcome())
            jpeg = None if secret else store.photos.latest(entry.id)
            return thumbnail(jpeg, "" if jpeg else position_svg(state, brief=True))
    return thumbnail(None)


def _listed(item: CatalogueItem) -> Json:
    shared = {"id": item.id, "kind": item.kind, "date": item.date, "note": item.note, "over": True, "your_turn": False}
    shared["thumbnail"] = f"/api/library/{item.id}/thumbnail"
    if item.kind is ItemKind.TABLE:
        title = item.title or f"Table {item.number}"
        return shared | {"path": f"/tables/{item.number}", "title": title, "names": [], "status": "A saved table"}
    if item.kind is ItemKind.SCORE:
        card = score_summary(services().scorebook.numbered(item.number))
        names = [f"{line['name'] or line['colour'].capitalize()} {line['points']}" for line in card["lines"]]
        status = card["verdict"] if card["counted"] or not names else "Not counted"
        title = game_title(item.game)["name"]
        return shared | {"path": f"/scores/{card['id']}", "title": title, "names": names, "status": status}
    if not (entry := services().library.store.entry(item.number)):
        raise NotFound(f"There is no game number {item.number}.")
    match = listed_match(entry)
    told = {name: match[name] for name in ("names", "status", "over", "your_turn")}
    return shared | told | {"path": f"/matches/{item.number}", "title": match["game"]}
