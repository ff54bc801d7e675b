"""A match's table and legal actions as one seat may see them. They are drawn from its view, so no secret gets here."""

import functools

from referee.core.state import MatchState
from referee.core.taps import way_to_roll
from referee.matches.rows import unpack
from referee.people import Person
from rules.actions import CHANCE, Action
from rules.state import State
from web.drawing import Json, changed_places, drawn, tappable
from web.wording import text_formatter

# Every phone at a table asks for the same things at the same moment.
_drawn = functools.lru_cache(64)(drawn)


def viewer_of(now: MatchState, person: Person, asked: int | None) -> int | None:
    """A phone that holds several seats with secrets sees none of them until it asks for one."""
    held = now.held_by(person)
    if asked in held:
        return asked
    return held[0] if len(held) == 1 else None


def table_view(now: MatchState, state: State, viewer: int | None) -> Json:
    table, say = _drawn(state, viewer), text_formatter(now)
    return table | {"places": [place | {"label": say(place["label"])} for place in table["places"]]}


@functools.lru_cache(64)
def changed(before: str, state: State, viewer: int | None) -> list[str]:
    return changed_places(unpack(before).layout(viewer), state.layout(viewer))


def acting_seats(now: MatchState, person: Person, viewer: int | None) -> tuple[int, ...]:
    seats = (seat for seat in now.position.actors() if now.may_act(person, seat) and not (now.paused or now.foul))
    return tuple(seat for seat in seats if not now.game.has_secrets or seat in (viewer, CHANCE))


def board_corrections(now: MatchState, person: Person) -> list[Action]:
    seats = now.playable_by(person) if now.in_play else []
    return [action for seat in seats[:1] for action in now.position.corrections(seat)]


def actions_view(now: MatchState, person: Person, asked: int | None, corrections: bool = False) -> Json:
    viewer, say = viewer_of(now, person, asked), text_formatter(now)
    seats = () if corrections else acting_seats(now, person, viewer)
    listed = tappable(now.position, viewer, board_corrections(now, person)) if corrections else []
    listed = listed or _tappable(now.position, viewer, seats)
    if way := None if corrections else way_to_roll(now, person):
        listed = [*listed, *_tappable(way.end, viewer, (CHANCE,))]
    actions = [
        action | {"says": say(action["says"]), "steps": [[name, say(words)] for name, words in action["steps"]]}
        for action in listed
    ]
    return {"revision": now.revision, "may_roll": CHANCE in seats or way is not None, "actions": actions}


@functools.lru_cache(16)
def _tappable(state: State, viewer: int | None, seats: tuple[int, ...]) -> list[Json]:
    # What chance may bring is listed as the viewer knows it: the true list would tell what is in other hands.
    view = state.view(viewer)
    actions = [action for seat in seats if seat != CHANCE for action in state.actions(seat)]
    actions += [action for action in view.actions(CHANCE) if not action.secret] if CHANCE in seats else []
    return tappable(state, viewer, actions)
