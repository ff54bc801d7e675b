"""Photos that belong to no match: counting score counters, teaching a deck or a die, and saving any table."""

from dataclasses import replace

from apiflask import APIBlueprint
from flask import Response

from referee.errors import NotFound
from referee.recognition import saved_tables
from referee.recognition.counters import totals
from referee.recognition.saved_tables import SavedTable
from rules.layout import Layout, Place
from rules.table import Card, Die
from web import inputs
from web.drawing import Json, drawn_layout, piece_json
from web.services import guest, services
from web.transfers import download, sharp_frame, uploaded_photo
from web.views import snapshot_view

routes = APIBlueprint("looks", __name__)

_TABLE = "/tables/<int(max=2147483648):number>"


@routes.post("/looks")
@routes.input(inputs.PhotoOrCamera, location="form_and_files")
def look(form_and_files_data: Json) -> tuple[Json, int]:
    """Read a photo, or with none, a camera's newest frame. `counters` is each colour's total at 1, 5 and 25."""
    if "photo" in form_and_files_data:
        with uploaded_photo() as picture:
            snapshot = services().recogniser.read(picture)
    else:
        frame = sharp_frame(form_and_files_data["camera"])
        snapshot = services().recogniser.read(frame.picture, upright=frame.upright)
    services().looks.keep(snapshot)
    return {
        "id": snapshot.id,
        "photo": snapshot_view(snapshot, f"/api/looks/{snapshot.id}/photo"),
        "counters": dict(totals(snapshot.reading.table).most_common()),
        "doubts": [doubt.text for doubt in snapshot.reading.doubts],
    }, 201


@routes.get("/looks/<name>/photo")
def look_photo(name: str) -> Response:
    """The picture of a recent look."""
    return Response(services().looks[name].jpeg, mimetype="image/jpeg")


@routes.get("/own-set")
def own_set() -> Json:
    """How much has been learnt of this table's own pyramids, cards and dice."""
    learnt = services().recogniser.own_set
    return {
        "colours": len(learnt.colour_correction.examples),
        "faces": len({example.name for example in learnt.templates.examples}),
        "examples": learnt.examples.photos,
    }


@routes.post("/own-set/faces")
@routes.input(inputs.Teaching)
def teach(json_data: Json) -> Json:
    """Name some cards or dice of a look, so that they are known from then on."""
    prints = services().looks[json_data["look"]].reading.prints
    if any(face["print"] >= len(prints) for face in json_data["faces"]):
        raise NotFound("That photo shows no such card or die.")
    named = [(prints[face["print"]], face["name"]) for face in json_data["faces"]]
    services().recogniser.own_set.learn_faces(named)
    return own_set()


@routes.delete("/own-set")
def forget() -> tuple[str, int]:
    """Forget the learnt colours, the taught faces and the corrected photos. Only a host may."""
    guest().must_be_host("make Icewatch forget")
    services().recogniser.own_set.forget()
    return "", 204


@routes.get("/own-set/examples")
def examples() -> Response:
    """The photos that players corrected, with their labels, as a zip file. Only a host may have them."""
    guest().must_be_host("export photos")
    return download(services().recogniser.own_set.export_examples(), "icewatch-examples.zip")


@routes.delete("/own-set/examples")
def delete_examples() -> tuple[str, int]:
    """Delete the corrected photos, and keep what was learnt from them. Only a host may."""
    guest().must_be_host("delete photos")
    services().recogniser.own_set.delete_examples()
    return "", 204


@routes.get("/tables")
def tables() -> list[Json]:
    """The tables saved with no rules, newest first."""
    return [{"id": n, "name": name, "date": date} for n, name, date in saved_tables.listing(services().library.store)]


@routes.post("/tables")
@routes.input(inputs.NewTable)
def save_table(json_data: Json) -> tuple[Json, int]:
    """Save the table of a look."""
    snapshot = services().looks[json_data["look"]]
    saved = SavedTable.of(snapshot, json_data["name"].strip(), json_data["date"])
    return table(saved_tables.save(services().library.store, saved, snapshot.jpeg)), 201


@routes.get(_TABLE)
def table(number: int) -> Json:
    """A saved table: its drawing, and its photo with each stack marked."""
    saved = _saved(number)
    marks = [
        {"outline": p.outline_px, "pieces": list(map(piece_json, p.pieces)), "flat": p.flat, "doubt": p.doubtful}
        for p in saved.piles
    ]
    width, height = saved.size_px
    photo = {"url": f"/api/tables/{number}/photo", "width": width, "height": height, "marks": marks}
    return {"id": number, "name": saved.name, "date": saved.date, "table": _drawing(saved), "photo": photo}


@routes.get(f"{_TABLE}/photo")
def table_photo(number: int) -> Response:
    """The photo that it was saved from."""
    return Response(saved_tables.load(services().library.store, number)[1], mimetype="image/jpeg")


@routes.put(f"{_TABLE}/stacks/<int:index>")
@routes.input(inputs.Stacks)
def correct_table(number: int, index: int, json_data: Json) -> Json:
    """Say what a stack of a saved table really holds."""
    saved_tables.amend(services().library.store, number, _saved(number).corrected(index, json_data["stacks"]))
    return table(number)


@routes.post(f"{_TABLE}/check")
@routes.input(inputs.WhichLook)
def check_table(number: int, json_data: Json) -> Json:
    """Compare a look with a saved table: which stacks are in place, and what is still wrong."""
    return saved_tables.compare(_saved(number), services().looks[json_data["look"]].reading.table)._asdict()


@routes.delete(_TABLE)
def delete_table(number: int) -> tuple[str, int]:
    """Delete a saved table. Only a host may."""
    guest().must_be_host("delete a table")
    saved_tables.delete(services().library.store, number)
    return "", 204


def _saved(number: int) -> SavedTable:
    return saved_tables.load(services().library.store, number)[0]


def _drawing(saved: SavedTable) -> Json:
    """Each thing is a place of its own. Those of stacks are named by their numbers."""
    places = []
    for index, thing in enumerate(each.thing for each in saved.printed):
        here = replace(thing, at=(0, 0))
        cards, dice = (here,) if isinstance(here, Card) else (), (here,) if isinstance(here, Die) else ()
        places.append(Place(f"print-{index}", thing.at, cards=cards, dice=dice, label=str(thing)))
    for index, pile in enumerate(saved.piles):
        places.append(Place(str(index), pile.at, (replace(pile.stack, at=(0, 0.01)),), label=f"Stack {index + 1}"))
    return drawn_layout(Layout(tuple(places)))
