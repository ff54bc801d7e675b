"""A match's table and legal actions as one seat may see them. They are drawn from its view, so no secret gets here."""

import functools
from collections.abc import Mapping, Sequence

from referee.core.state import MatchState
from referee.core.taps import way_to_roll
from referee.people import Person
from rules.actions import CHANCE, Action
from rules.state import State
from web.drawing import Json, changed_places, drawn, layout_of
from web.touch import Targets, tappable, target_json
from web.wording import Wording, text_formatter

# Every phone at a table asks for the same things at the same moment.
_drawn = functools.lru_cache(64)(drawn)


def viewer_of(now: MatchState, person: Person, asked: int | None) -> int | None:
    """A phone that holds several seats with secrets sees none of them until it asks for one."""
    held = now.held_by(person)
    if asked in held:
        return asked
    return held[0] if len(held) == 1 else None


def table_view(now: MatchState, state: State, viewer: int | None, names: Mapping[str, str] | None = None) -> Json:
    """`names` are those that players have given to places."""
    table, say = _drawn(state, viewer), text_formatter(now)
    return table | {"places": [_worded(place, say, names or {}) for place in table["places"]]}


def _worded(place: Json, say: Wording, names: Mapping[str, str]) -> Json:
    words: Json = {"label": say(place["label"])} if place["titled"] else {}
    if "caption" in place:
        words["caption"] = names.get(place["name"]) or say(place["caption"])
    if "cautions" in place:
        words["cautions"] = [{key: say(text) for key, text in each.items()} for each in place["cautions"]]
    return place | words if words else place


def last_changed(now: MatchState, viewer: int | None) -> list[str] | None:
    """The places that the latest turn to change any has changed. None if no turn since the last ruling has."""
    end = layout_of(now.position, viewer)
    steps = now.recent.steps
    for number in reversed(range(len(steps))):
        starts_turn = number == 0 or steps[number - 1].closes
        if starts_turn and (changed := changed_places(layout_of(steps[number].before, viewer), end)):
            return changed
    return None


def acting_seats(now: MatchState, person: Person, viewer: int | None) -> tuple[int, ...]:
    seats = (seat for seat in now.position.actors() if now.may_act(person, seat) and not (now.paused or now.foul))
    return tuple(seat for seat in seats if not now.game.has_secrets or seat in (viewer, CHANCE))


def board_corrections(now: MatchState, person: Person) -> list[Action]:
    seats = now.playable_by(person) if now.in_play else []
    return [action for seat in seats[:1] for action in now.position.corrections(seat)]


def actions_view(
    now: MatchState,
    person: Person,
    asked: int | None,
    corrections: bool = False,
    names: Mapping[str, str] | None = None,
) -> Json:
    state, viewer = now.position, viewer_of(now, person, asked)
    seats = () if corrections else acting_seats(now, person, viewer)
    way = None if corrections else way_to_roll(now, person)
    if corrections:
        listing = _listing(state, viewer, board_corrections(now, person))
    else:
        listing = _legal(state, viewer, seats, way and way.end)
    return _worded_listing(now, listing, CHANCE in seats or way is not None, names)


def any_seats_actions(now: MatchState, viewer: int | None, names: Mapping[str, str]) -> Json:
    """For a position in which one person plays every seat. With secrets, that is one seat at a time."""
    seats = tuple(seat for seat in now.position.actors() if not viewer or seat in (viewer, CHANCE))
    return _worded_listing(now, _legal(now.position, viewer, seats, None), CHANCE in seats, names)


def _worded_listing(now: MatchState, listing: Json, may_roll: bool, names: Mapping[str, str] | None) -> Json:
    say = functools.cache(text_formatter(now, names))
    actions = [
        action | {"says": say(action["says"]), "steps": [[name, say(words)] for name, words in action["steps"]]}
        for action in listing["actions"]
    ]
    return {
        "revision": now.revision,
        "may_roll": may_roll,
        "actions": actions,
        "targets": [each | {"label": say(each["label"])} if "label" in each else each for each in listing["targets"]],
        "example": listing["example"],
    }


@functools.lru_cache(16)
def _legal(state: State, viewer: int | None, seats: tuple[int, ...], about_to_roll: State | None) -> Json:
    actions = [action for seat in seats if seat != CHANCE for action in state.actions(seat)]
    return _listing(state, viewer, actions + (_chances(state, viewer) if CHANCE in seats else []), about_to_roll)


def _chances(state: State, viewer: int | None) -> list[Action]:
    """As the viewer knows them: the true list would tell what is in other hands."""
    return [action for action in state.view(viewer).actions(CHANCE) if not action.secret]


def _listing(state: State, viewer: int | None, actions: Sequence[Action], about_to_roll: State | None = None) -> Json:
    targets: Targets = {}
    listed = tappable(state, viewer, actions, targets)
    if about_to_roll:
        listed += tappable(about_to_roll, viewer, _chances(about_to_roll, viewer), targets)
    layout = layout_of(state, viewer)
    return {
        "actions": listed,
        "targets": [target_json(target, layout, state.setup) for target in targets],
        "example": state.view(viewer).write_turn(actions[:1]) if actions else "",
    }
