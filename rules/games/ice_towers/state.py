"""A moment in a game of Ice Towers."""

import functools
import itertools
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from re import findall, fullmatch
from typing import ClassVar, Self, cast

from rules.actions import Action, IllegalAction, Unreadable
from rules.diagram import Diagram
from rules.errors import Refused
from rules.games.ice_towers.interpreting import Pieces, explain
from rules.games.ice_towers.plays import Cap, Done, Mine, Play, Replay, SetDown, Showdown, Split, TimeUp
from rules.games.ice_towers.towers import Held, Tower, cells_of, clear_spot, spots
from rules.layout import Layout, Matters, Place, Site, upright
from rules.options import Setup
from rules.pieces import Colour, Piece, Size, pips
from rules.state import ImpossibleLayout, Outcome, State
from rules.table import Table

_COLOURS = (Colour.RED, Colour.BLUE, Colour.GREEN, Colour.YELLOW, Colour.PURPLE, Colour.ORANGE)
_GHOSTLY = (Colour.WHITE, Colour.CLEAR)
_MATTERS = Matters.COLOUR | Matters.ORDER


@dataclass(frozen=True, kw_only=True)
class IceTowers(State):
    colours: tuple[Colour, ...]
    """Each seat's, and then the ghost's."""
    towers: tuple[Tower, ...]
    held: tuple[Held, ...] = ()
    done: frozenset[int] = frozenset()
    stopped_by: str = ""
    """Why the game ended, if it did so while plays were still possible."""

    ACTIONS = (Cap, Mine, Replay, SetDown, Split, Showdown, Done, TimeUp)
    TERMS: ClassVar = {
        "cap": "Put one of your lone pieces on a tower of another colour, whose top is no smaller.",
        "mine": "Take one of your pieces out of a tower that holds two or more of them and that you do not top.",
        "split": "Part a tower between two touching pieces of one colour that is not yours.",
    }
    OWN_COLOURS = True
    INTERPRETS_FULLY = True

    @classmethod
    def start(cls, setup: Setup, rng: Random) -> Self:
        colours = _COLOURS[: setup.players] + (_GHOSTLY[:1] if setup["haunted"] else ())
        pieces = list(_full_set(colours, setup).elements())
        rng.shuffle(pieces)
        scattered = ((x + rng.randint(-4, 4), y + rng.randint(-4, 4)) for x, y in spots(len(pieces)))
        towers = map(Tower, itertools.count(1), [(piece,) for piece in pieces], scattered)
        return cls(setup=setup, turn=0, colours=colours, towers=tuple(towers))

    # The table.

    @property
    def ghost(self) -> Colour | None:
        return self.colours[-1] if len(self.colours) > self.setup.players else None

    def tower(self, number: int) -> Tower:
        for tower in self.towers:
            if tower.number == number:
                return tower
        raise IllegalAction(f"There is no tower {number}.")

    def holding(self, seat: int) -> Held | None:
        return next((held for held in self.held if held.seat == seat), None)

    def rebuilt(
        self, changed: Mapping[int, Pieces], new: Iterable[Pieces] = (), held: tuple[Held, ...] | None = None
    ) -> Self:
        """With some towers changed or gone, and some new."""
        towers = [t._replace(pieces=changed[t.number]) if t.number in changed else t for t in self.towers]
        towers = [tower for tower in towers if tower.pieces]
        for pieces in new:
            taken = {tower.number for tower in towers} | {held.mined_from for held in self.held}
            number = next(number for number in itertools.count(1) if number not in taken)
            towers.append(Tower(number, pieces, clear_spot(towers, 3 * self.setup["trios"] * len(self.colours))))
        return self.but(towers=tuple(towers), held=self.held if held is None else held, done=frozenset())

    def set_down(self, pieces: Sequence[Held]) -> Self:
        kept = tuple(held for held in self.held if held not in pieces)
        return self.rebuilt({}, [(held.piece,) for held in pieces], kept)

    def stopped(self, why: str) -> Self:
        return self.set_down(self.held).but(stopped_by=why)

    def stopped_if_agreed(self) -> Self:
        return self.stopped("The players agreed to stop") if self.done.issuperset(self.playing()) else self

    # The rules.

    def moves_for(self, seat: int) -> tuple[Colour, ...]:
        """A seat's own colour, and the ghost's."""
        return (self.colours[seat - 1], *self.colours[self.setup.players :])

    def objection(self, piece: Piece, tower: Tower) -> str:
        """The rule that keeps a piece from capping a tower, if one does."""
        if piece.colour == tower.top.colour == self.ghost:
            return "The ghost cannot cap a tower that already has its colour on top."
        if piece.colour == tower.top.colour:
            return "You cannot cap a tower that already has your colour on top."
        if piece.size > tower.top.size:
            return "A piece may cap only one of its own size or larger."
        return "The ghost never caps a free-standing piece." if tower.lone and piece.colour == self.ghost else ""

    def replays(self, held: Held) -> list[Play]:
        open_to_it = (tower for tower in self.towers if not self.objection(held.piece, tower))
        return [Replay(held.seat, tower.number) for tower in open_to_it if tower.number != held.mined_from]

    def standoff(self) -> bool:
        """Judged as if hands were empty, since holding a piece only puts off a player's other plays."""
        waiting = (play for seat in self.playing() for play in self._empty_handed_plays(seat))
        return not any(map(self.replays, self.held)) and all(isinstance(play, Split) for play in waiting)

    def plays(self, seat: int) -> Iterator[Play]:
        if held := self.holding(seat):
            return iter(self.replays(held) or [SetDown(seat)])
        return self._empty_handed_plays(seat)

    def _empty_handed_plays(self, seat: int) -> Iterator[Play]:
        own = self.moves_for(seat)
        for tower in self.towers:
            if tower.lone:
                if tower.top.colour in own:
                    targets = (other for other in self.towers if not self.objection(tower.top, other))
                    yield from (Cap(seat, tower.number, target.number) for target in targets)
                continue
            colours = [piece.colour for piece in tower.pieces]
            for level, (colour, above) in enumerate(itertools.pairwise(colours), start=1):
                if colour in own and colour != colours[-1] and colours.count(colour) >= 2:
                    yield Mine(seat, tower.number, level)
                if colour == above != own[0]:
                    yield Split(seat, tower.number, level)

    def legal(self, seat: int) -> list[Action]:
        return [*self.plays(seat), *filter(self.allows, (Showdown(seat), Done(seat), TimeUp(seat)))]

    def without(self, seat: int) -> Self:
        held = self.holding(seat)
        return self.set_down([held]) if held else self.stopped_if_agreed()

    def closes_turn(self, action: Action, after: Self) -> bool:
        return not isinstance(action, Mine)

    # The score.

    @classmethod
    def may_stand(cls, pieces: Sequence[Piece]) -> bool:
        return all(below.size >= above.size for below, above in itertools.pairwise(pieces))

    @classmethod
    def worth(cls, pieces: Sequence[Piece]) -> tuple[Colour, int]:
        return pieces[-1].colour, pips(pieces)

    def points(self, colour: Colour) -> int:
        stacks = [*(tower.pieces for tower in self.towers), *((held.piece,) for held in self.held)]
        return sum(points for owner, points in map(self.worth, stacks) if owner == colour)

    def scores(self) -> dict[int, int]:
        return {seat: self.points(self.colours[seat - 1]) for seat in self.setup.seats}

    def result(self) -> Outcome | None:
        if not self.stopped_by and any(next(self.plays(seat), None) for seat in self.playing()):
            return None
        how = self.stopped_by or "No play is left"
        scores = self.scores()
        best = max(scores[seat] for seat in self.playing())
        if self.ghost and self.points(self.ghost) > best:
            return Outcome((), f"{how}, and the ghost wins with {self.points(self.ghost)} points.")
        winners = tuple(seat for seat in self.playing() if scores[seat] == best)
        names = [
            *map(self.name, winners),
            *["the ghost" for c in self.colours[len(scores) :] if self.points(c) == best],
        ]
        verb = "wins" if len(names) == 1 else "share the win"
        return Outcome(winners, f"{how}, and {' and '.join(names)} {verb} with {best} points.")

    def suggest(self, seat: int, rng: Random) -> Action | None:
        """Play the big pieces first, as the rulebook advises, and otherwise anything."""
        plays = list(self.plays(seat))
        caps = [play for play in plays if isinstance(play, Cap)]
        if caps and rng.random() < 0.7:
            return max(caps, key=lambda cap: (self.tower(cap.lone).top.size, rng.random()))
        return rng.choice(plays) if plays else None

    # The camera.

    def lay_out(self) -> Layout:
        seats = dict(zip(self.colours, self.setup.seats, strict=False))
        towers = [
            Place(
                str(number),
                at,
                (upright(*pieces),),
                Site.LOOSE,
                _MATTERS,
                label=f"tower {number}",
                owner=seats.get(pieces[-1].colour),
            )
            for number, pieces, at in self.towers
        ]
        hands = [
            Place(
                f"hand-{seat}",
                (0, 0),
                tuple(upright(held.piece) for held in self.held if held.seat == seat),
                Site.AWAY,
                label=f"{self.name(seat)}'s hand",
                owner=seat,
            )
            for seat in self.setup.seats
        ]
        notes = [f"{self.name(held.seat)} holds a {held.piece}." for held in self.held]
        notes += [f"{self.name(seat)} is done." for seat in sorted(self.done)]
        notes += [f"The ghost has {self.points(self.ghost)} points."] if self.ghost else []
        return Layout((*towers, *hands), notes=tuple(notes))

    def diagram(self) -> Diagram:
        return Diagram(cells=cells_of(self.towers), captions={str(tower.number): "" for tower in self.towers})

    @classmethod
    def gather(cls, setup: Setup, table: Table) -> Layout:
        numbered = enumerate(table.stacks, start=1)
        return Layout(tuple(Place(f"new-{n}", (0, 0), (stack,), Site.LOOSE, _MATTERS) for n, stack in numbered))

    def interpret(self, before: Layout, after: Layout) -> Sequence[Action]:
        return explain(self, {name: tower.pieces for name, tower in _standing(after).items()}) or []

    def rearranged(self, layout: Layout) -> Self:
        standing = _standing(layout)
        seen = Counter(piece for tower in standing.values() for piece in tower.pieces)
        colours = self._colours_among({piece.colour for piece in seen})
        full = _full_set(colours, self.setup)
        if surplus := seen - full:
            raise ImpossibleLayout(f"Each colour has {self.setup['trios']} of each size, so {_list(surplus)} too many.")
        if full - seen:
            return self._with_unseen(standing, full - seen)
        known = {str(tower.number): tower.number for tower in self.towers if str(tower.number) in standing}
        spare = (number for number in itertools.count(1) if number not in known.values())
        towers = tuple(tower._replace(number=known.get(name) or next(spare)) for name, tower in standing.items())
        return self.but(colours=colours, towers=towers, held=())

    def _colours_among(self, seen: set[Colour]) -> tuple[Colour, ...]:
        """Players take whichever colours are on the table, and keep their own if it is there."""
        if len(seen) != len(self.colours):
            listed = ", ".join(sorted(seen)) or "none"
            raise ImpossibleLayout(f"This game has {len(self.colours)} colours, but the table has {listed}.")
        spare = sorted(seen - set(self.colours), key=lambda colour: (colour in _GHOSTLY, colour))
        return tuple(colour if colour in seen else spare.pop(0) for colour in self.colours)

    def colour_swaps(self, seat: int) -> Iterator[Self]:
        own = self.colours[seat - 1]
        for other, colour in enumerate(self.colours, 1):
            if self.holding(seat) and other not in self.setup.seats:
                continue  # The ghost holds nothing.
            colours, seats = {own: colour, colour: own}, {seat: other, other: seat}
            yield self.but(
                colours=tuple(colours.get(each, each) for each in self.colours),
                held=tuple(held._replace(seat=seats.get(held.seat, held.seat)) for held in self.held),
            )

    def _with_unseen(self, standing: Mapping[str, Tower], missing: Counter[Piece]) -> Self:
        """Pieces may be out of sight only if a play or two put them in a hand or under a larger piece."""
        plays = explain(self, {name: tower.pieces for name, tower in standing.items()}, most=2)
        if plays is None:
            raise ImpossibleLayout(f"Every piece must be in view, and {_list(missing)} missing.")
        return functools.reduce(lambda state, play: cast(Self, play.carry_out(state)), plays, self)

    # Texts.

    def name(self, seat: int) -> str:
        return self.colours[seat - 1].title() if seat in self.setup.seats else super().name(seat)

    def colour_name(self, colour: Colour) -> str:
        return "The ghost" if colour == self.ghost else colour.title()

    def identity(self) -> Hashable:
        """Towers that look alike are alike, wherever they stand."""
        origins = {tower.number: tower.pieces for tower in self.towers}
        held = tuple((seat, piece, origins.get(number)) for seat, piece, number in self.held)
        return self.position(), held, self.done, self.stopped_by

    def position(self) -> str:
        """Each tower from the bottom up, and any piece in a hand in brackets: `b3r2b1 r1 (b2)`."""
        towers = sorted("".join(piece.code for piece in tower.pieces) for tower in self.towers)
        return " ".join([*towers, *(f"({held.piece.code})" for held in self.held)])

    @classmethod
    def from_position(cls, setup: Setup, text: str, to_move: int) -> Self:
        words = text.split()
        if not words or not all(fullmatch(r"([A-Za-z]\d)+|\([A-Za-z]\d\)", word) for word in words):
            raise Unreadable("A position is each tower from the bottom up, with spaces between: b3r2b1 r1.")
        try:
            stacks = [[Piece.parse(code) for code in findall(r"\w\d", word)] for word in words]
            table = Table(
                tuple(upright(*pieces, at=at) for pieces, at in zip(stacks, spots(len(stacks)), strict=False))
            )
            state = cls.start(setup, Random(0)).rearranged(cls.gather(setup, table))
        except Refused as problem:
            raise Unreadable(str(problem)) from None
        for word, tower in zip(words, state.towers, strict=False):
            if word.startswith("("):
                free = [s for s in setup.seats if tower.top.colour in state.moves_for(s) and not state.holding(s)]
                if not free:
                    raise Unreadable("A player can hold only one piece.")
                held = sorted((*state.held, Held(free[0], tower.top, 0)))
                state = state.rebuilt({tower.number: ()}, held=tuple(held))
        return state


def _full_set(colours: Iterable[Colour], setup: Setup) -> Counter[Piece]:
    return Counter({Piece(colour, size): setup["trios"] for colour in colours for size in Size})


def _standing(layout: Layout) -> dict[str, Tower]:
    """Every stack on the table, under its place's name, and not yet numbered."""
    return {
        place.name + "+" * index: Tower(0, stack.pieces, (round(stack.at[0], 1), round(stack.at[1], 1)))
        for place in layout
        if place.site is not Site.AWAY
        for index, stack in enumerate(place.tidy().stacks)
    }


def _list(pieces: Counter[Piece]) -> str:
    names = [f"{count} {piece}s" if count > 1 else f"one {piece}" for piece, count in sorted(pieces.items())]
    return f"{' and '.join(names)} {'is' if pieces.total() == 1 else 'are'}"
