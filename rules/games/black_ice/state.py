"""A game of Black ICE in progress. The referee never learns a Code before the end, so it has none to give away."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import ClassVar, NamedTuple, Self

from rules.actions import CHANCE, Action, EndTurn, IllegalAction, require
from rules.diagram import Diagram
from rules.games.black_ice.actions import Cap, Guess, Peek, Reset, Reveal, SwapKeys, SwapLocks
from rules.jottings import Jotting
from rules.layout import Layout, Matters, Place, Site, rectangle, upright
from rules.mechanics import lightning
from rules.mechanics.banks import bag_place, with_seat
from rules.mechanics.dice import DieKind, Faces, Roll, Rolling, dice_place
from rules.options import Setup
from rules.pieces import Colour, Piece, Size
from rules.state import ImpossibleLayout, Outcome
from rules.table import Point

SPECTRUM = tuple(map(Colour, ("red", "yellow", "green", "blue", "purple", "orange", "cyan", "clear")))
EACH = 3
"""How many of each piece the box holds."""

_PITCH_MM, _ROW_MM = 50.0, 70.0


class Lock(NamedTuple):
    colour: Colour
    seen_by: frozenset[int] = frozenset()
    """Who has peeked at the Code that is under it now."""
    code: Colour | None = None
    """Known only once it is lifted after a guess."""
    serial: int = 0
    """Tells its Code from every other of the game, wherever the Lock is moved."""

    @property
    def key(self) -> str:
        return f"code-{self.serial}"


class Key(NamedTuple):
    colour: Colour
    cap: Colour | None = None


@dataclass(frozen=True, kw_only=True)
class BlackIce(Rolling):
    locks: tuple[Lock, ...]
    keys: tuple[tuple[Key, ...], ...]
    """Seat 1's are Smalls, with Medium caps. Seat 2's are Mediums, with Large caps."""
    left: lightning.Unspent = frozenset()
    guessed: bool = False

    ACTIONS = (Roll, Peek, Reset, SwapLocks, SwapKeys, Cap, Guess, Reveal, EndTurn)
    TERMS: ClassVar = {
        "Lock": "An opaque Large in the middle row, with a Code hidden under it.",
        "Code": "The Small under a Lock. Match every Code with the caps on your Keys to win.",
        "Key": "One of your opaque pieces, which you cap with the colour that you think the Code in its column is.",
    }

    @classmethod
    def start(cls, setup: Setup, rng: Random) -> Self:
        colours = ([Colour.BLACK] * EACH + [Colour.WHITE] * EACH)[: setup["locks"]]
        locks = tuple(Lock(colour, serial=number) for number, colour in enumerate(colours))
        return cls(setup=setup, turn=setup.first, locks=locks, keys=(tuple(map(Key, colours)),) * 2)

    @property
    def columns(self) -> range:
        return range(1, len(self.locks) + 1)

    @property
    def spectrum(self) -> tuple[Colour, ...]:
        return SPECTRUM[: self.setup["colours"]]

    def check_columns(self, *columns: int) -> None:
        require(set(columns).issubset(self.columns), f"Locks and Keys are numbered from 1 to {len(self.locks)}.")
        require(len(set(columns)) == len(columns), "A Swap takes two different Locks, or two of your own Keys.")

    def lock(self, column: int) -> Lock:
        self.check_columns(column)
        return self.locks[column - 1]

    def with_lock(self, column: int, lock: Lock) -> Self:
        return self.but(locks=with_seat(self.locks, column, lock))

    def with_keys(self, seat: int, keys: tuple[Key, ...]) -> Self:
        return self.but(keys=with_seat(self.keys, seat, keys))

    def spare_caps(self, seat: int) -> Counter[Colour]:
        return Counter(self.spectrum * EACH) - Counter(key.cap for key in self.keys[seat - 1] if key.cap)

    def unseen_codes(self) -> Counter[Colour]:
        return Counter(self.spectrum * EACH) - Counter(lock.code for lock in self.locks if lock.code)

    def copies(self) -> list[tuple[int, Colour]]:
        """Each column, and its colour, that a Copy could cap."""
        spare = self.spare_caps(self.turn)
        facing = zip(self.columns, self.keys[self.turn - 1], self.keys[2 - self.turn], strict=True)
        return [
            (n, theirs.cap)
            for n, mine, theirs in facing
            if theirs.cap in spare and theirs.cap and theirs.cap != mine.cap
        ]

    def null(self, face: str) -> bool:
        """Whether a die's action is impossible or meaningless just now."""
        match face:
            case "copy":
                return not self.copies()
            case "peek":
                return all(self.turn in lock.seen_by for lock in self.locks)
            case "reset":
                return not any(3 - self.turn in lock.seen_by for lock in self.locks)
            case "swap":
                alike = len({key.cap for key in self.keys[self.turn - 1]}) == 1
                return self.setup["idle-swap"] and alike and not any(lock.seen_by for lock in self.locks)
        return False

    def paid(self, action: str, copying: bool = False) -> Self:
        require(any(self.left), "You take three actions at most, one for each die.")
        left = self._after(action, copying)
        if not left:
            only = " A Copy must match the cap on the opposite Key." if action == "set" and self._has("copy") else ""
            raise IllegalAction(f"You have no die for a {action.title()}: {lightning.describe(self.left)} left.{only}")
        return self.but(left=left)

    def _after(self, action: str, copying: bool = False) -> lightning.Unspent:
        return lightning.spend(self.left, action, lambda face: self.null(face) or (copying and face == "copy"))

    def _has(self, face: str) -> bool:
        return any(face in faces for faces in self.left)

    def to_roll(self) -> tuple[DieKind, ...]:
        return () if self.dice else lightning.lightning_dice(self.setup)

    def rolled(self, faces: Faces) -> Self:
        faces = lightning.duplicates_wild(faces)
        return self.but(dice=faces, left=lightning.unspent(faces))

    def next_turn(self) -> Self:
        return super().next_turn().but(left=frozenset())

    def to_act(self) -> Sequence[int]:
        return (CHANCE,) if self.guessed else super().to_act()

    def out_of_turn(self, action: Action) -> str:
        if self.guessed:
            return "The guess has been made: all that is left is to lift the Locks."
        if isinstance(action, Cap | SwapKeys) and action.seat != self.turn:
            return f"It is {self.name(self.turn)}'s turn, and they may change only their own Keys."
        return super().out_of_turn(action)

    def legal(self, seat: int) -> Iterable[Action]:
        if not self.guessed:
            return super().legal(seat) if seat == CHANCE else self._choices(seat)
        shut = [column for column in self.columns if not self.lock(column).code]
        return [Reveal(CHANCE, column, colour) for column in shut for colour in self.unseen_codes()]

    def _choices(self, seat: int) -> Iterator[Action]:
        keys, pairs = self.keys[seat - 1], list(itertools.combinations(self.columns, 2))
        if self._after("peek"):
            yield from (Peek(seat, column) for column in self.columns)
        if self._after("reset"):
            yield from (Reset(seat, column) for column in self.columns)
        if self._after("swap"):
            yield from (SwapLocks(seat, one, other) for one, other in pairs)
            yield from (SwapKeys(seat, one, other) for one, other in pairs if keys[one - 1] != keys[other - 1])
        if self._after("set"):
            spare = self.spare_caps(seat)
            yield from (Cap(seat, n, colour) for n, key in enumerate(keys, 1) for colour in spare if colour != key.cap)
        elif self._has("copy"):
            yield from (Cap(seat, column, colour) for column, colour in self.copies())
        if all(key.cap for key in keys):
            yield Guess(seat)
        yield EndTurn(seat)

    def weight(self, action: Action) -> float:
        return self.unseen_codes()[action.colour] if isinstance(action, Reveal) else super().weight(action)

    def result(self) -> Outcome | None:
        if not all(lock.code for lock in self.locks):
            return None
        if [lock.code for lock in self.locks] == [key.cap for key in self.keys[self.turn - 1]]:
            return Outcome((self.turn,), f"{self.name(self.turn)} matched every Code.")
        return Outcome((3 - self.turn,), f"{self.name(self.turn)} guessed wrong.")

    def _readiness(self, seat: int) -> int:
        return sum(seat in lock.seen_by for lock in self.locks) + sum(bool(key.cap) for key in self.keys[seat - 1])

    def evaluate(self, seat: int) -> float:
        return self._readiness(seat) - self._readiness(3 - seat) / 2

    def suggest(self, seat: int, rng: Random) -> Action | None:
        """Peek at every Lock and cap every Key, then guess. Not knowing what was seen, it picks colours at random."""
        if seat == CHANCE:
            return None
        ready = self._readiness(seat)
        if ready == 2 * len(self.locks):
            return Guess(seat)
        useful = [a for a in self.actions(seat) if isinstance(a, Peek | Cap) and self.play(a)._readiness(seat) > ready]
        return rng.choice(useful) if useful else EndTurn(seat)

    def jottings(self, seat: int) -> Sequence[Jotting]:
        seen = ((column, lock) for column, lock in enumerate(self.locks, 1) if seat in lock.seen_by)
        return [Jotting(lock.key, f"Under Lock {column}", tuple(map(str, self.spectrum))) for column, lock in seen]

    def lay_out(self) -> Layout:
        places = []
        for column, lock in enumerate(self.locks, 1):
            showing = Piece(lock.code, Size.SMALL) if lock.code else Piece(lock.colour, Size.LARGE)
            places.append(self._spot(f"lock-{column}", f"Lock {column}", column, None, [showing]))
            for seat in self.setup.seats:
                key = self.keys[seat - 1][column - 1]
                pieces = [Piece(key.colour, Size(seat)), *([Piece(key.cap, Size(seat + 1))] if key.cap else [])]
                label = f"{self.name(seat)}'s Key {column}"
                places.append(self._spot(f"key-{seat}-{column}", label, column, seat, pieces))
        side = len(self.locks) * _PITCH_MM / 2
        lifted = [[Piece(lock.colour, Size.LARGE)] for lock in self.locks if lock.code]
        places.append(_aside("lifted", "the lifted Locks", (-side - 100, 0), lifted, 60, None))
        for seat in self.setup.seats:
            piles = [[Piece(colour, Size(seat + 1))] * count for colour, count in self.spare_caps(seat).items()]
            at = (0, (2 * seat - 3) * (_ROW_MM + 100))
            places.append(_aside(f"caps-{seat}", f"{self.name(seat)}'s Keycaps", at, piles, 280, seat))
        # The Codes under the Locks are counted with the bag, since nobody can say which they are.
        places.append(bag_place(Piece(colour, Size.SMALL) for colour in self.unseen_codes().elements()))
        places.append(dice_place(lightning.lightning_dice(self.setup), self.dice, (side + 60, 0)))
        return Layout(tuple(places), notes=self._notes())

    def diagram(self) -> Diagram:
        captions = {f"lock-{n}": f"Lock {n}" for n in self.columns}
        captions |= {f"key-{seat}-{n}": f"Key {n}" for seat in self.setup.seats for n in self.columns}
        return Diagram(captions=captions, stretch=0.75, hidden=["bag"])

    def _spot(self, name: str, label: str, column: int, seat: int | None, pieces: Sequence[Piece]) -> Place:
        at = ((column - (len(self.locks) + 1) / 2) * _PITCH_MM, (2 * seat - 3) * _ROW_MM if seat else 0)
        outline = rectangle(at, _PITCH_MM - 6, _PITCH_MM - 6)
        return Place(name, at, (upright(*pieces),), width=_PITCH_MM, outline=outline, label=label, owner=seat)

    def _notes(self) -> tuple[str, ...]:
        if not any(self.left):
            return ()
        null = [f"{face.title()} is Wild for now" for face in self.dice if self._has(face) and self.null(face)]
        return (f"Dice left: {lightning.describe(self.left)}", *null)

    def rearranged(self, layout: Layout) -> Self:
        keys = tuple(tuple(self._key_at(layout, seat, n) for n in self.columns) for seat in self.setup.seats)
        locks = tuple(self._lock_at(layout, column) for column in self.columns)
        for row in (*([key.cap for key in row] for row in keys), [lock.code for lock in locks]):
            if any(colour and row.count(colour) > EACH for colour in row):
                raise ImpossibleLayout(f"A row cannot show more than {EACH} of one colour.")
        # Covered Keys cannot be seen, so the blacks and whites are believed only if they add up.
        keys = tuple(
            new
            if _colours(new) == _colours(old)
            else tuple(Key(o.colour, n.cap) for o, n in zip(old, new, strict=True))
            for old, new in zip(self.keys, keys, strict=True)
        )
        if _colours(locks) != _colours(self.locks):
            raise ImpossibleLayout("The first three Locks are black, and any more are white.")
        return self.but(keys=keys, locks=locks)

    def _key_at(self, layout: Layout, seat: int, column: int) -> Key:
        place = layout[f"key-{seat}-{column}"]
        match place.pieces[-1:]:
            case [Piece(colour, size)] if colour.opaque and size == seat:
                return Key(colour)
            case [Piece(colour, size)] if colour in self.spectrum and size == seat + 1:
                return Key(self.keys[seat - 1][column - 1].colour, colour)
        key, cap = Size(seat).name.title(), Size(seat + 1).name.title()
        raise ImpossibleLayout(f"{place} should be an opaque {key}, bare or under a {cap} Keycap.")

    def _lock_at(self, layout: Layout, column: int) -> Lock:
        match layout[f"lock-{column}"].pieces[-1:]:
            case [Piece(colour, Size.LARGE)] if colour.opaque:
                return self.lock(column)._replace(colour=colour, code=None)
            case [Piece(colour, Size.SMALL)] if self.guessed and colour in self.spectrum:
                return self.lock(column)._replace(code=colour)
        raise ImpossibleLayout(f"Lock {column} should be an opaque Large, shut over its Code.")

    def interpret(self, before: Layout, after: Layout) -> Sequence[Action]:
        """Nothing, while a Lock is off for a Peek or a Reset: what the camera glimpses then is never put into words."""
        try:
            now = self.rearranged(after)
        except ImpossibleLayout:
            return []
        actions: list[Action] = []
        for seat in sorted(self.setup.seats, key=lambda seat: seat != self.turn):
            old, new = self.keys[seat - 1], now.keys[seat - 1]
            changed = [n for n in self.columns if old[n - 1] != new[n - 1]]
            if len(changed) == 2 and [old[n - 1].cap for n in changed] == [new[n - 1].cap for n in changed[::-1]]:
                actions.append(SwapKeys(seat, *changed))
            else:
                actions += [Cap(seat, n, cap) for n in changed if (cap := new[n - 1].cap)]
        moved = [n for n in self.columns if now.lock(n).colour != self.lock(n).colour]
        if len(moved) == 2:
            actions.append(SwapLocks(self.turn, *moved))
        opened = [n for n in self.columns if not self.lock(n).code]
        return [*actions, *(Reveal(CHANCE, n, code) for n in opened if (code := now.lock(n).code))]


def _colours(row: Iterable[Key | Lock]) -> list[Colour]:
    return sorted(item.colour for item in row)


def _aside(name: str, label: str, at: Point, piles: list[list[Piece]], width: float, owner: int | None) -> Place:
    stacks = tuple(upright(*pile) for pile in piles)
    return Place(name, at, stacks, Site.ASIDE, Matters.COLOUR, width, label=label, owner=owner)
