"""Any table at all, saved from a photo with no rules, and set up again by comparing new photos with it."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from referee.errors import NotFound
from referee.recognition.recogniser import Snapshot
from referee.scene.registration import polished, registrations
from referee.scene.transform import Transform, distances, points
from referee.storage.catalogue import ItemKind, Summary
from referee.storage.photo_store import Usage
from referee.storage.store import Store
from rules import stored
from rules.errors import Refused
from rules.names import plain
from rules.pieces import Piece, showing
from rules.table import Card, Die, Point, Stack, Table

_KIND = "table"
_VERSION = 1
_REACH_MM = 22.0
_ALIKE = 2.0
_TURNED_DEGREES = 40


@dataclass(frozen=True)
class Pile:
    pieces: tuple[Piece, ...]
    at: tuple[int, int]
    flat: bool
    heading: int
    outline_px: tuple[tuple[int, int], ...]
    doubtful: bool

    @property
    def stack(self) -> Stack:
        return Stack(self.pieces, self.at, self.flat, self.heading)


@dataclass(frozen=True)
class Printed:
    """A card or a die."""

    name: tuple[str, str]
    """A rank and suit, or a kind and face."""
    die: bool
    at: tuple[int, int]
    heading: int = 90

    @property
    def thing(self) -> Card | Die:
        return Die(*self.name, self.at) if self.die else Card(*self.name, self.at, self.heading, bool(self.name[0]))


@dataclass(frozen=True)
class SavedTable:
    name: str
    date: str
    size_px: tuple[int, int]
    piles: tuple[Pile, ...]
    printed: tuple[Printed, ...]

    @staticmethod
    def of(snapshot: Snapshot, name: str, date: str) -> "SavedTable":
        reading = snapshot.reading
        table, doubted = reading.table, {doubt.stack for doubt in reading.doubts}
        if not (table.stacks or table.cards):
            raise Refused("No pyramids or cards can be seen in that photo.")
        piles = tuple(
            Pile(s.pieces, _whole(s.at), s.flat, round(s.heading), tuple(map(_whole, seen.outline_px)), n in doubted)
            for n, (s, seen) in enumerate(zip(table.stacks, reading.seen_stacks, strict=True))
        )
        cards = (Printed((card.rank, card.suit), False, _whole(card.at), round(card.heading)) for card in table.cards)
        read = (seen.thing for seen in reading.prints if not seen.doubtful)
        dice = (Printed((die.kind, die.face), True, _whole(die.at)) for die in read if isinstance(die, Die))
        return SavedTable(name, date, reading.camera.size, piles, (*cards, *dice))

    def corrected(self, index: int, stacks: Sequence[Stack]) -> "SavedTable":
        """With what a stack really holds. Any further stacks stand beside it."""
        if not 0 <= index < len(self.piles):
            raise NotFound(f"This table has no stack number {index}.")
        was = self.piles[index]
        piles = (
            Pile(
                s.pieces,
                (was.at[0] + 30 * n, was.at[1]),
                s.flat,
                round(s.heading),
                was.outline_px[: 99 * (not n)],
                False,
            )
            for n, s in enumerate(stacks)
        )
        return replace(self, piles=(*self.piles[:index], *piles, *self.piles[index + 1 :]))


class Progress(NamedTuple):
    placed: list[int]
    """The saved stacks that stand as they did."""
    advice: list[str]


def save(store: Store, table: SavedTable, jpeg: bytes) -> int:
    with store.database.transaction():
        number = store.photos.add_labelled(_KIND, _plain(table), jpeg)
        store.catalogue.add(ItemKind.TABLE, number)
        index_new(store)
    return number


def index_new(store: Store) -> None:
    """Put the tables that the library's index does not yet describe into it."""

    def summary(number: int) -> Summary:
        kept = store.photos.labelled(_KIND, number)
        table = kept[0].get("table", {}) if kept else {}
        return Summary(title=plain(table.get("name", "")), date=plain(table.get("date", "")))

    store.catalogue.refresh(ItemKind.TABLE, summary)


def amend(store: Store, number: int, table: SavedTable) -> None:
    store.photos.relabel(_KIND, number, _plain(table))


def load(store: Store, number: int) -> tuple[SavedTable, bytes]:
    if not (kept := store.photos.labelled(_KIND, number)):
        raise NotFound(f"There is no saved table number {number}.")
    if kept[0]["version"] != _VERSION:
        raise Refused(f"This table is saved in format {kept[0]['version']}, by a newer Icewatch. Upgrade to open it.")
    return stored.from_plain(SavedTable, kept[0]["table"]), kept[1]


def listing(store: Store) -> list[tuple[int, str, str]]:
    """The number, name and date of each, newest first."""
    return [(number, body["table"]["name"], body["table"]["date"]) for number, body in store.photos.all_labelled(_KIND)]


def usage(store: Store) -> Usage:
    return store.photos.labelled_usage(_KIND)


def delete(store: Store, number: int) -> None:
    store.catalogue.remove(ItemKind.TABLE, number)
    if not store.photos.delete_labelled(_KIND, number):
        raise NotFound(f"There is no saved table number {number}.")


def compare(saved: SavedTable, seen: Table) -> Progress:
    """How far a table is from the saved one. It may lie anywhere, and be seen from any side."""
    wanted = [pile.stack for pile in saved.piles]
    shape = len(wanted), len(seen.stacks)
    surprise = np.array([[s.surprise(showing(w.pieces), w.flat) for s in seen.stacks] for w in wanted]).reshape(shape)
    old, new = points(stack.at for stack in wanted), points(stack.at for stack in seen.stacks)
    alike = np.exp(-surprise / 6)
    ways = [polished(Transform(), old, new, alike, _REACH_MM), *registrations(old, new, alike, _REACH_MM, (0.7, 1.4))]
    # Any two points fit any two others, so it takes more than that to believe that the table has been turned.
    moved = max(
        ways, key=lambda way: way.support + (way is ways[0]) if way is ways[0] or len(way.pairs) > 2 else 0
    ).transform
    gaps = distances(moved(old), new)
    near = {
        i: j for i, j in zip(*linear_sum_assignment(gaps.clip(max=_REACH_MM)), strict=True) if gaps[i, j] < _REACH_MM
    }
    placed, advice = [], []
    for index, stack in enumerate(wanted):
        where = _whereabouts(stack.at, old)
        if index not in near:
            advice.append(f"Put {_worded(stack)} {where}.")
        elif surprise[index, near[index]] > _ALIKE:
            advice.append(f"There is {_worded(seen.stacks[near[index]])} {where}. It should be {_worded(stack)}.")
        elif stack.flat and _turn(stack.heading + moved.turn, seen.stacks[near[index]].heading) > _TURNED_DEGREES:
            advice.append(f"Turn the {stack.pieces[0]} {where} to point as it is drawn.")
        else:
            placed.append(index)
    for index, stack in enumerate(seen.stacks):
        if index not in near.values():
            spot = moved.back(new[index])
            advice.append(f"Take away {_worded(stack)} {_whereabouts((spot.real, spot.imag), old)}.")
    there = {str(thing) for thing in (*seen.cards, *seen.dice)}
    missing = (each.thing for each in saved.printed if each.name[0] and str(each.thing) not in there)
    return Progress(placed, [*advice, *(f"Lay out the {thing}." for thing in missing)])


def _plain(table: SavedTable) -> dict[str, object]:
    return {"version": _VERSION, "table": stored.to_plain(table)}


def _whole(point: Point) -> tuple[int, int]:
    return round(point[0]), round(point[1])


def _turn(one: float, other: float) -> float:
    return abs(math.degrees(cmath.phase(cmath.rect(1, math.radians(one - other)))))


def _worded(stack: Stack) -> str:
    if len(stack.pieces) > 1:
        return f"a stack of {', '.join(map(str, stack.pieces))} (bottom first)"
    return f"{'a flat' if stack.flat else 'an upright'} {stack.pieces[0]}"


def _whereabouts(at: Point, among: np.ndarray) -> str:
    """By thirds of the drawing."""
    if not len(among):
        return "on the table"
    middle = complex(among.real.max() + among.real.min(), among.imag.max() + among.imag.min()) / 2
    across, up = (
        (at[0] - middle.real) / max(np.ptp(among.real), 60),
        (at[1] - middle.imag) / max(np.ptp(among.imag), 60),
    )
    sides = {"far": up, "near": -up, "left": -across, "right": across}
    words = [word for word, share in sides.items() if share > 1 / 6]
    return f"at the {' '.join(words)}{' side' * (len(words) == 1)}" if words else "in the middle"
