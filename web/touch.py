"""Legal actions as something to tap. Whatever a game leaves unsaid about an action's taps is made from its fields."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum

from rules import stored
from rules.actions import CHANCE, Action
from rules.gestures import Button, Gesture, Tap
from rules.layout import Layout, Place, Site, upright
from rules.mechanics.cards import card_of
from rules.options import Setup
from rules.pieces import Colour, Piece, Size
from rules.state import State
from web.drawing import Json, as_on_the_table, changed_places, markings_json, piece_json, pieces_by_id, stack_json

Targets = dict[Tap | Button, int]
"""Each thing to tap, and the number that gestures know it by."""

_MOST_TO_TRY = 400
"""Past this many actions, working out which places each one changes would keep the phone waiting."""


def tappable(state: State, viewer: int | None, actions: Sequence[Action], targets: Targets | None = None) -> list[Json]:
    """Each action with its gestures, whose taps are added to `targets`, and its fields as a row of choices."""
    view, numbers = state.view(viewer), {} if targets is None else targets
    layout = view.lay_out()
    labels = {place.name: str(place) for place in layout}
    in_play = {place.name for place in layout if place.site in (Site.FIXED, Site.LOOSE)}
    described = []
    for action, gestures in gestures_of(view, layout, actions).items():
        fields = _fields(action)
        places = [tap.place for tap in gestures[0] if isinstance(tap, Tap) and tap.place in in_play]
        if not places and len(actions) <= _MOST_TO_TRY and not view.dice_of(action):
            places = [name for name in _changed_by(action, view, viewer, layout) if name in labels]
        steps = [["action", action.verb().replace("-", " ")]]
        steps += [[name.replace("_", " "), _in_words(value, labels)] for name, value in fields.items()]
        chosen = f"{steps[0][1].capitalize()}: {', '.join(words for _, words in steps[1:])}"
        described.append(
            {
                "text": str(action),
                "seat": action.seat,
                "source": action.source,
                "says": chosen if action.secret else action.sentence(state),
                "places": places,
                "steps": steps,
                "verb": _verb(action),
                "gestures": [[numbers.setdefault(tap, len(numbers)) for tap in gesture] for gesture in gestures],
            }
        )
    return described


def gestures_of(view: State, layout: Layout, actions: Sequence[Action]) -> dict[Action, list[Gesture]]:
    """No two actions of a seat share a gesture, and a single tap on the table plays nothing."""
    places = {place.name: place for place in layout}
    sharing: dict[tuple[int, Gesture], list[Action]] = defaultdict(list)
    for action in actions:
        for gesture in dict.fromkeys(action.gestures(view) or [_by_fields(action, places)]):
            sharing[action.seat, gesture].append(action)
    labels = {name: str(place) for name, place in places.items()}
    found: dict[Action, list[Gesture]] = {action: [] for action in actions}
    for (_, gesture), alike in sharing.items():
        for action, buttons in _telling_apart(gesture, alike, labels):
            found[action].append((*gesture, *buttons))
    return found


def _by_fields(action: Action, places: Mapping[str, Place]) -> Gesture:
    values = _fields(action).values()
    taps = [Tap(value) for value in values if isinstance(value, str) and value in places]
    piece = next((value for value in values if isinstance(value, Piece)), None)
    if taps and piece in places[taps[0].place].pieces:
        taps[0] = Tap(taps[0].place, piece)
    return tuple(taps)


def _telling_apart(
    gesture: Gesture, actions: Sequence[Action], labels: Mapping[str, str]
) -> Iterator[tuple[Action, list[Button]]]:
    """The buttons that follow a gesture: the verb, and then each field in which that verb's actions differ."""
    by_verb = defaultdict(list)
    for action in actions:
        by_verb[_verb(action)].append(action)
    too_short = len(gesture) < 2 and not any(isinstance(tap, Button) for tap in gesture)
    for verb, alike in by_verb.items():
        differing = [name for name in _fields(alike[0]) if len({getattr(action, name) for action in alike}) > 1]
        needs_verb = len(by_verb) > 1 or (too_short and not (differing and alike[0].seat == CHANCE))
        for action in alike:
            fields = [_button(getattr(action, name), labels)._replace(question=name) for name in differing]
            yield action, [Button(verb)] * needs_verb + fields


def _button(value: object, labels: Mapping[str, str]) -> Button:
    words = _in_words(value, labels)
    if isinstance(value, Piece):
        return Button(words, (upright(value),))
    sizes = value if isinstance(value, tuple) else (value,)
    if sizes and all(isinstance(size, Size) for size in sizes):
        return Button(words, (upright(*(Piece(Colour.CLEAR, size) for size in sizes)),), plain=True)
    return Button(words)


def target_json(target: Tap | Button, layout: Layout, setup: Setup) -> Json:
    if isinstance(target, Tap):
        things = {} if target.thing is None else {"things": _things(target, layout[target.place])}
        return {"place": target.place} | things
    pictures = {
        "stacks": [
            stack_json(stack) | {"pieces": [piece_json(as_on_the_table(piece, setup)) for piece in stack.pieces]}
            for stack in target.stacks
        ],
        "shapes": markings_json(target.shapes),
        "die": target.die and {"kind": target.die.kind, "face": target.die.face, "at": [0, 0]},
        "plain": target.plain,
        "question": target.question.replace("_", " "),
    }
    return {"label": target.label} | {key: value for key, value in pictures.items() if value}


def _things(tap: Tap, place: Place) -> list[str]:
    if isinstance(tap.thing, str):
        return [f"card-{n}" for n, card in enumerate(place.cards) if card_of(card.rank, card.suit) == tap.thing]
    return [
        thing
        for thing, (piece, stack) in pieces_by_id(place).items()
        if tap.thing in (piece, piece.size) and (tap.heading is None or (stack.flat and stack.heading == tap.heading))
    ]


def _verb(action: Action) -> str:
    return action.button or action.verb().replace("-", " ").capitalize()


def _fields(action: Action) -> dict[str, object]:
    kind: type = type(action)
    return {name: getattr(action, name) for name in stored.field_types(kind) if name != "seat"}


def _changed_by(action: Action, view: State, viewer: int | None, layout: Layout) -> list[str]:
    # It is tried on the view, lest the outcome give away a secret, and a view may lack what it needs.
    try:
        return changed_places(layout, view.play(action).layout(viewer))
    except Exception:
        return []


def _in_words(value: object, labels: Mapping[str, str]) -> str:
    if isinstance(value, Piece):
        return str(value)
    if isinstance(value, Enum):
        return (value.value if isinstance(value.value, str) else value.name.title()).replace("_", " ")
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple | frozenset):
        words = [_in_words(item, labels) for item in value]
        return ", ".join(sorted(words) if isinstance(value, frozenset) else words) or "none"
    return "none" if value is None else labels.get(str(value), str(value))
