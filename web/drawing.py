"""A layout as the JSON that a page draws."""

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from rules.diagram import Diagram
from rules.layout import BOARD, Frame, Layout, Matters, Place, Site
from rules.options import Setup
from rules.pieces import Colour, Piece, Size
from rules.stand_ins import dressed
from rules.state import State
from rules.table import Marking, Point, Stack

Json = dict[str, Any]

_SQUARE = re.compile(r"([a-z]+)(\d+)")
_LONGEST_PRINTED_NAME = 6


@functools.lru_cache(64)
def layout_of(state: State, viewer: int | None) -> Layout:
    """One view needs a position's layout several times, and the next view needs it again to show what has changed."""
    return state.layout(viewer)


def drawn(state: State, viewer: int | None) -> Json:
    layout, diagram, players = layout_of(state, viewer), state.view(viewer).diagram(), state.setup.players
    table = drawn_layout(dressed(layout, state.setup), diagram)
    for place, shown in zip(layout, table["places"], strict=True):
        if colours := diagram.banks.get(place.name):
            shown["slots"] = _slots(place, colours, state.setup)
    return table | {"sides": list(diagram.sides) or [90 * round(4 * seat / players) % 360 for seat in range(players)]}


def drawn_layout(layout: Layout, diagram: Diagram | None = None) -> Json:
    diagram, edges = diagram or Diagram(), _edges(layout)
    return {
        "places": [_place(place) | _extras(place, diagram, bool(edges["files"])) for place in layout],
        "markings": markings_json(layout.markings),
        "overlays": markings_json(layout.overlays),
        **edges,
        "sides": [],
        "regions": [{"text": text, "at": _point(at)} for text, at in diagram.regions],
        "stretch": diagram.stretch,
        "starry": diagram.starry,
        "rows": list(diagram.rows),
        "links": list(map(list, diagram.links)),
    }


def piece_json(piece: Piece) -> Json:
    return {"colour": piece.colour, "size": piece.size.word}


def stack_json(stack: Stack) -> Json:
    pieces = list(map(piece_json, stack.pieces))
    return {"pieces": pieces, "at": _point(stack.at), "flat": stack.flat, "heading": stack.heading}


def markings_json(markings: Iterable[Marking]) -> list[Json]:
    return [{"outline": _outline(marking.outline, BOARD), "fill": marking.fill} for marking in markings]


def pieces_by_id(place: Place) -> dict[str, tuple[Piece, Stack]]:
    """A piece's id is its stack's number and its level, both from 0: `2.0`. A card's is its number: `card-2`."""
    return {
        f"{number}.{level}": (piece, stack)
        for number, stack in enumerate(place.stacks)
        for level, piece in enumerate(stack.pieces)
    }


def as_on_the_table(piece: Piece, setup: Setup) -> Piece:
    return Piece(dict(setup.stand_ins).get(piece.colour, (piece.colour,))[0], piece.size)


def _place(place: Place) -> Json:
    held = place.tidy() if place.stacks or place.cards or place.dice else place
    return {
        "name": place.name,
        "label": str(place),
        "titled": bool(place.label),
        "site": place.site,
        "owner": place.owner,
        "at": _point(place.centre),
        "outline": _outline(place.outline, place.frame),
        "fill": place.fill,
        "colour_matters": Matters.COLOUR in place.matters,
        "order_matters": Matters.ORDER in place.matters,
        "sequence_matters": Matters.SEQUENCE in place.matters,
        "stacks": list(map(stack_json, held.stacks)),
        "cards": [
            {"rank": c.rank * c.face_up, "suit": c.suit * c.face_up, "at": _point(c.at), "heading": c.heading}
            for c in held.cards
        ],
        "dice": [{"kind": die.kind, "face": die.face, "at": _point(die.at)} for die in held.dice],
    }


def _extras(place: Place, diagram: Diagram, has_edges: bool) -> Json:
    """Only those that are set, since a board may have a hundred places."""
    name = place.name
    if place.site is Site.LOOSE:
        caption = place.label
    else:
        caption = name if place.outline and not has_edges and len(name) <= _LONGEST_PRINTED_NAME else ""
    extras = {
        "caption": diagram.captions.get(name, caption),
        "stays": place.stays,
        "cell": list(diagram.cells.get(name, ())),
        "cautions": [caution._asdict() for caution in diagram.cautions.get(name, ())],
        "renamable": name in diagram.renamable,
        "counters": name in diagram.counters,
        "hidden": name in diagram.hidden,
    }
    return {key: value for key, value in extras.items() if value}


def _slots(place: Place, colours: Sequence[Colour], setup: Setup) -> list[list[Json]]:
    """A row for each size."""
    held = defaultdict(list)
    for thing, (piece, _) in pieces_by_id(place).items():
        held[piece].append(thing)
    rows = ([Piece(colour, size) for colour in colours] for size in Size)
    return [[piece_json(as_on_the_table(piece, setup)) | {"things": held[piece]} for piece in row] for row in rows]


def _edges(layout: Layout) -> Json:
    """The files and ranks, of a board whose squares are named as in chess and lie so."""
    files, ranks = set(), set()
    for place in layout:
        if place.site is Site.FIXED and (square := _SQUARE.fullmatch(place.name)):
            x, y = _point(place.centre)
            files.add((square[1], x))
            ranks.add((square[2], y))
    if any(len(dict(lines)) < len(lines) for lines in (files, ranks)):
        return {"files": [], "ranks": []}
    return {
        "files": [{"text": text, "at": [x, 0]} for text, x in sorted(files)],
        "ranks": [{"text": text, "at": [0, y]} for text, y in sorted(ranks)],
    }


@functools.lru_cache(2048)
def _outline(points: tuple[Point, ...], frame: Frame) -> list[list[float]]:
    """A board's outlines are the same from move to move, and there are hundreds."""
    return [_point(frame.to_table(point)) for point in points]


def _point(point: Point) -> list[float]:
    return [round(float(point[0]), 1), round(float(point[1]), 1)]


def changed_places(before: Layout, after: Layout) -> list[str]:
    """The places in play that differ: first those that lost pieces, then the rest."""
    old = {place.name: place for place in before if place.site in (Site.FIXED, Site.LOOSE)}
    new = {place.name: place for place in after if place.site in (Site.FIXED, Site.LOOSE)}
    changed = [name for name in old | new if _differ(old.get(name), new.get(name))]
    return sorted(changed, key=lambda name: not _count(old.get(name)) - _count(new.get(name)))


def _differ(old: Place | None, new: Place | None) -> bool:
    same = old and new and (old.stacks, old.cards, old.frame) == (new.stacks, new.cards, new.frame)
    return not same and _contents(old) != _contents(new)


def _contents(place: Place | None) -> object:
    return place and (Counter((s.pieces, s.flat, s.heading) for s in place.stacks), place.cards, place.frame)


def _count(place: Place | None) -> Counter[Piece]:
    return Counter(place.pieces if place else ())
