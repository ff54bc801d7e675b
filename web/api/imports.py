"""Making matches from files."""

from collections.abc import Callable

from apiflask import APIBlueprint

from referee.errors import StoreError, TooLarge
from referee.matches.archives import MOST_FILES, files_in, is_zip
from referee.matches.match import Match
from referee.matches.records import import_record
from referee.matches.saved_game_parser import starts_like_json
from referee.matches.saved_games import import_match
from rules import records
from rules.errors import Refused
from rules.names import plain
from rules.state import State
from vision.photos import as_stored
from web import inputs
from web.club_answers import ImportReport
from web.drawing import Json, drawn
from web.services import person, services
from web.touch import tappable
from web.transfers import one_of, uploaded_files
from web.views import match_view
from web.wording import status

routes = APIBlueprint("imports", __name__)

_LONGEST_NAME = 200
_ANSWERS: dict[int | str, Json] = {
    200: {"description": "Of several files", "content": {"application/json": {"schema": ImportReport}}}
}


@routes.post("/imports")
@routes.input(inputs.SavedGame, location="form_and_files")
@routes.doc(responses=_ANSWERS)
def restore(form_and_files_data: Json) -> tuple[Json, int]:
    """Make a match from an exported file or a written record. If it was imported before, `new` is false.

    For several files, or a zip file, the answer lists as `files` what became of each.
    """
    given, sent = form_and_files_data, uploaded_files()
    with one_of(services().importing, "Another game is being imported. Send this one again in a moment."):
        if len(sent) == 1 and not is_zip(sent[0][1]):
            match, new = _imported(sent[0][1], given)
            return match_view(match, person()) | {"new": new}, 201
        files: list[tuple[str, Callable[[], bytes | memoryview]]] = []
        for name, data in sent:
            files += files_in(data) if is_zip(data) else [(name, data.toreadonly)]
            if len(files) > MOST_FILES:
                raise TooLarge(f"At most {MOST_FILES:,} games can be imported at once.")
        return {"files": [_fate(name, read, given) for name, read in files]}, 200


def _fate(name: str, read: Callable[[], bytes | memoryview], given: Json) -> Json:
    """One bad file keeps no other out."""
    shown = {"name": plain(name)[-_LONGEST_NAME:]}
    try:
        match, new = _imported(read(), given)
    except (Refused, StoreError) as refusal:
        return shown | {"match": None, "new": False, "message": " ".join(str(refusal).split())}
    return shown | {"match": match.id, "new": new, "message": ""}


def _imported(data: bytes | memoryview, given: Json) -> tuple[Match, bool]:
    library = services().library
    newest = library.store.newest()
    if starts_like_json(data):
        match = import_match(library, data, _cleaned, _try_out)
    else:
        match = import_record(library, bytes(data[: records.MOST_BYTES + 1]), given["date"], given["game"])
    return match, match.id > newest


def _cleaned(data: bytes, name: str) -> bytes:
    with services().decoding:
        return as_stored(data, name)


def _try_out(state: State, last: bool) -> None:
    drawn(state, None), status(state)
    for seat in state.actors() if last else ():
        drawn(state, seat or None), tappable(state, seat or None, list(state.actions(seat)))
