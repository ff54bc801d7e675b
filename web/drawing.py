"""A layout as the JSON that a page draws, and the legal actions as something to tap."""

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum
from typing import Any

from rules import stored
from rules.actions import Action
from rules.layout import Layout, Matters, Place, Site
from rules.pieces import Piece
from rules.stand_ins import dressed
from rules.state import State
from rules.table import Marking, Point

Json = dict[str, Any]

_MOST_TO_TRY = 400
"""Past this many actions, working out which places each one changes would keep the phone waiting."""


def drawn(state: State, viewer: int | None) -> Json:
    return drawn_layout(dressed(state.layout(viewer), state.setup))


def drawn_layout(layout: Layout) -> Json:
    return {
        "places": [_place(place) for place in layout],
        "markings": _markings(layout.markings),
        "overlays": _markings(layout.overlays),
    }


def piece_json(piece: Piece) -> Json:
    return {"colour": piece.colour, "size": piece.size.word}


def _place(place: Place) -> Json:
    held = place.tidy()
    return {
        "name": place.name,
        "label": str(place),
        "titled": bool(place.label),
        "site": place.site,
        "owner": place.owner,
        "at": _point(place.centre),
        "outline": [_point(place.frame.to_table(point)) for point in place.outline],
        "fill": place.fill,
        "colour_matters": Matters.COLOUR in place.matters,
        "order_matters": Matters.ORDER in place.matters,
        "sequence_matters": Matters.SEQUENCE in place.matters,
        "stacks": [
            {"pieces": list(map(piece_json, s.pieces)), "at": _point(s.at), "flat": s.flat, "heading": s.heading}
            for s in held.stacks
        ],
        "cards": [
            {"rank": c.rank * c.face_up, "suit": c.suit * c.face_up, "at": _point(c.at), "heading": c.heading}
            for c in held.cards
        ],
        "dice": [{"kind": die.kind, "face": die.face, "at": _point(die.at)} for die in held.dice],
    }


def _markings(markings: Iterable[Marking]) -> list[Json]:
    return [{"outline": list(map(_point, marking.outline)), "fill": marking.fill} for marking in markings]


def _point(point: Point) -> list[float]:
    return [round(float(point[0]), 1), round(float(point[1]), 1)]


def changed_places(before: Layout, after: Layout) -> list[str]:
    """The places in play that differ: first those that lost pieces, then the rest."""
    old = {place.name: place for place in before if place.site in (Site.FIXED, Site.LOOSE)}
    new = {place.name: place for place in after if place.site in (Site.FIXED, Site.LOOSE)}
    changed = [name for name in old | new if _contents(old.get(name)) != _contents(new.get(name))]
    return sorted(changed, key=lambda name: not _count(old.get(name)) - _count(new.get(name)))


def _contents(place: Place | None) -> object:
    return place and (Counter((s.pieces, s.flat, s.heading) for s in place.stacks), place.cards, place.frame)


def _count(place: Place | None) -> Counter[Piece]:
    return Counter(place.pieces if place else ())


def tappable(state: State, viewer: int | None, actions: Sequence[Action]) -> list[Json]:
    """Each action with the places to tap for it, and its fields as a row of choices, so any game can be entered."""
    view = state.view(viewer)
    layout = view.layout(viewer)
    labels = {place.name: str(place) for place in layout}
    described = []
    for action in actions:
        kind: type = type(action)
        fields = {name: getattr(action, name) for name in stored.field_types(kind) if name != "seat"}
        places = [value for value in fields.values() if isinstance(value, str) and value in labels]
        if len(places) < 2 and len(actions) <= _MOST_TO_TRY:
            places = _tried(view, viewer, layout, action, labels) or places
        steps = [["action", action.verb().replace("-", " ")]]
        steps += [[name.replace("_", " "), _in_words(value, labels)] for name, value in fields.items()]
        says = action.sentence(state)
        if action.secret:
            says = f"{steps[0][1].capitalize()}: {', '.join(words for _, words in steps[1:])}"
        described.append(
            {
                "text": str(action),
                "seat": action.seat,
                "source": action.source,
                "says": says,
                "places": places,
                "steps": steps,
            }
        )
    return described


def _tried(view: State, viewer: int | None, layout: Layout, action: Action, known: Iterable[str]) -> list[str]:
    try:
        return [name for name in changed_places(layout, view.play(action).layout(viewer)) if name in known]
    except (
        Exception
    ):  # It is tried on the view, lest the outcome give away a secret, and a view may lack what it needs.
        return []


def _in_words(value: object, labels: dict[str, str]) -> str:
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
