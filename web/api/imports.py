"""Making a match from a file."""

from apiflask import APIBlueprint

from referee.matches.records import import_record
from referee.matches.saved_game_parser import starts_like_json
from referee.matches.saved_games import import_match
from rules import records
from rules.state import State
from vision.photos import as_stored
from web import inputs
from web.drawing import Json, drawn
from web.services import person, services
from web.touch import tappable
from web.transfers import one_of, uploaded_file
from web.views import match_view
from web.wording import status

routes = APIBlueprint("imports", __name__)


@routes.post("/imports")
@routes.input(inputs.SavedGame, location="form_and_files")
def restore(form_and_files_data: Json) -> tuple[Json, int]:
    """Make a new match from an exported file, or from a written record."""
    with one_of(services().importing, "Another game is being imported. Send this one again in a moment."):
        library, data = services().library, uploaded_file()
        if starts_like_json(data):
            match = import_match(library, data, _cleaned, _try_out)
        else:
            match = import_record(library, bytes(data[: records.MOST_BYTES + 1]), form_and_files_data["date"])
        return match_view(match, person()), 201


def _cleaned(data: bytes, name: str) -> bytes:
    with services().decoding:
        return as_stored(data, name)


def _try_out(state: State, last: bool) -> None:
    drawn(state, None), status(state)
    for seat in state.actors() if last else ():
        drawn(state, seat or None), tappable(state, seat or None, list(state.actions(seat)))
