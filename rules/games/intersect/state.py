"""The grid, the hands and the two stages."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from random import Random
from statistics import fmean
from typing import Self

from rules.actions import Action, require
from rules.diagram import Diagram
from rules.games.intersect.actions import Choose, Discard, Pass, Put, Take
from rules.grid import Grid
from rules.layout import Layout, Matters, Place, Site, upright
from rules.mechanics.banks import Heap, heap, with_seat
from rules.mechanics.cards import laid
from rules.mechanics.secrets import NO_SECRETS, Secrets
from rules.mechanics.supplies import ColouredSeats, check_supplies, piece_of, seat_of, supply, supply_place
from rules.mechanics.trios import as_trees, count_trios
from rules.options import Setup
from rules.pieces import Piece, Size
from rules.shifts import Shift
from rules.state import ImpossibleLayout, Outcome

CARDS = (1, 2, 3, 4)
TRIOS = 5
TO_WIN = 3

_NEVER = 10
_GRID = Grid(4, 4)
_INDEX = {square: number for number, square in enumerate(_GRID.squares)}


@dataclass(frozen=True, kw_only=True)
class Intersect(ColouredSeats):
    piles: tuple[tuple[Piece, ...], ...] = ((),) * len(_INDEX)
    lost: Heap = ()
    """Discarded for want of a place."""
    won: Heap = ()
    hands: tuple[tuple[int, ...], ...] = (CARDS, CARDS)
    """No secret: every card leaves a hand face up. A chosen one stays here until it is shown."""
    chosen: Secrets = NO_SECRETS
    shown: tuple[int, ...] = ()
    """The last pair of cards."""
    prize: str | None = None
    """The square whose top piece has been won and not yet taken."""
    discarding: int = 0
    """The seat that owes a card."""

    ACTIONS = (Put, Pass, Choose, Take, Discard)

    @classmethod
    def start(cls, setup: Setup, rng: Random) -> Self:
        return cls(setup=setup, turn=setup.first)

    @property
    def placing(self) -> bool:
        return bool(self.turn)

    def at(self, square: str) -> tuple[Piece, ...]:
        return self.piles[_INDEX[square]]

    def with_pile(self, square: str, pile: tuple[Piece, ...]) -> Self:
        return self.but(piles=tuple(pile if name == square else self.at(name) for name in _INDEX))

    def stash(self, seat: int) -> list[Piece]:
        return supply(seat, (*self.lost, *self.won, *(piece for pile in self.piles for piece in pile)), TRIOS)

    def winnings(self, seat: int) -> list[Piece]:
        return [piece for piece in self.won if seat_of(piece) == seat]

    def column(self, seat: int, number: int) -> list[str]:
        """The squares in line with one of a seat's four cards, nearest that seat first."""
        if seat == 1:
            return [_GRID.names[number - 1, y] for y in range(4)]
        if self.setup["second-seat"] == "right":
            return [_GRID.names[3 - x, number - 1] for x in range(4)]
        return [_GRID.names[x, 4 - number] for x in range(4)]

    def column_due(self, seat: int) -> int:
        return (3 * TRIOS - len(self.stash(seat))) % 4 + 1

    def puts(self, seat: int) -> list[Put]:
        return [Put(seat, size, square) for square in self.column(seat, self.column_due(seat)) for size in Size]

    def next_turn(self) -> Self:
        return self.but(turn=next((seat for seat in (3 - self.turn, self.turn) if self.stash(seat)), 0))

    def check_holds(self, seat: int, card: int) -> None:
        require(card in self.hands[seat - 1], "That card is not in your hand. It comes back when your hand is empty.")

    def spent(self, seat: int, card: int) -> Self:
        rest = tuple(held for held in self.hands[seat - 1] if held != card)
        return self.but(hands=with_seat(self.hands, seat, rest or CARDS))

    def revealed(self) -> Self:
        require(self.chosen[1] and self.chosen[2], "The other card is not known.")
        first, second = int(self.chosen[1]), int(self.chosen[2])
        after = self.spent(1, first).spent(2, second).but(chosen=NO_SECRETS, shown=(first, second))
        (square,) = set(self.column(1, first)) & set(self.column(2, second))
        if not self.at(square):
            return after
        owner = seat_of(self.at(square)[-1])
        if len(hand := after.hands[owner - 1]) == 1:
            return after.spent(owner, hand[0]).but(prize=square)
        return after.but(prize=square, discarding=owner)

    def to_act(self) -> Sequence[int]:
        if self.placing:
            return (self.turn,)
        if self.prize:
            return (seat_of(self.at(self.prize)[-1]),)
        return (self.discarding,) if self.discarding else self.chosen.awaited(self.setup.seats)

    def legal(self, seat: int) -> Iterator[Action]:
        if self.placing:
            yield from filter(self.allows, [*self.puts(seat), *(Pass(seat, size) for size in Size)])
        elif self.prize or self.discarding:
            yield from [Take(seat, self.prize)] if self.prize else []
            yield from (Discard(seat, card) for card in self.hands[seat - 1] if self.discarding)
        else:
            yield from (Choose(seat, card) for card in self.hands[seat - 1])

    def closes_turn(self, action: Action, after: Self) -> bool:
        return not (after.prize or after.discarding or after.chosen.made) or after.outcome() is not None

    def scores(self) -> dict[int, int]:
        """How many of the nine pieces that they need each has."""
        counts = Counter(self.won)
        return {seat: sum(min(counts[piece_of(seat, size)], TO_WIN) for size in Size) for seat in self.setup.seats}

    def result(self) -> Outcome | None:
        for seat in self.setup.seats:
            if count_trios(self.winnings(seat)) >= TO_WIN:
                return Outcome((seat,), f"{self.name(seat)} has won three pieces of each size.")
        hopeless = {seat_of(piece) for piece in self.lost if self.lost.count(piece) > TRIOS - TO_WIN}
        return Outcome((), "Both have discarded too many of one size to win: a draw.") if len(hopeless) == 2 else None

    def view(self, seat: int | None) -> Self:
        return self.but(chosen=self.chosen.view(seat))

    def without_secret(self, seat: int) -> Self:
        return self.but(chosen=self.chosen.without(seat))

    def sample(self, rng: Random) -> Self:
        return self.but(chosen=self.chosen.sample(rng, lambda seat: list(map(str, self.hands[seat - 1]))))

    def evaluate(self, seat: int) -> float:
        """The nine pieces nearest to being won, each the dearer for lying deep, or for having no place yet."""
        depths: defaultdict[Piece, list[float]] = defaultdict(list)
        for pile in self.piles:
            for depth, piece in enumerate(reversed(pile), start=1):
                depths[piece].append(depth)
        for piece in self.stash(seat):
            depths[piece].append(piece.size + 1)
        needed = (piece_of(seat, size) for size in Size)
        nearest = (sorted([0] * self.won.count(p) + depths[p] + [_NEVER] * TO_WIN)[:TO_WIN] for p in needed)
        return -sum(depth**1.5 for three in nearest for depth in three)

    def suggest(self, seat: int, rng: Random) -> Action | None:
        """What gains most at once, on average over the rival's cards. Some noise keeps it hard to read."""

        def lead(state: Self) -> float:
            return state.evaluate(seat) - state.evaluate(3 - seat)

        def gain(action: Action) -> float:
            if not isinstance(action, Choose):
                return lead(self.play(action))
            crossed = {square for card in self.hands[2 - seat] for square in self.column(3 - seat, card)}
            return fmean(lead(self._top_won(square)) for square in self.column(seat, action.card) if square in crossed)

        return max(self.legal(seat), key=lambda action: gain(action) + rng.random() / 2)

    def _top_won(self, square: str) -> Self:
        return self.with_pile(square, self.at(square)[:-1]).but(won=heap((*self.won, *self.at(square)[-1:])))

    def lay_out(self) -> Layout:
        grid = replace(_GRID, pitch=self.setup["card-width"] + 5)
        stacks = {square: [upright(*self.at(square))] for square in _INDEX if self.at(square)}
        squares = grid.places(stacks, fills=dict.fromkeys(_INDEX))
        lost = Place("discarded", (0, 0), tuple(map(upright, self.lost)), Site.AWAY)
        sides = [place for seat in self.setup.seats for place in self._side(seat, grid)]
        return Layout((*squares, *sides, lost), notes=() if self.result() else tuple(self._notes()))

    def diagram(self) -> Diagram:
        return Diagram(sides=(0, 270 if self.setup["second-seat"] == "right" else 90))

    def _side(self, seat: int, grid: Grid) -> Iterator[Place]:
        """A seat's four cards, and across the grid from them its stash and winnings."""
        east = 1 if self.setup["second-seat"] == "right" else -1
        dx, dy, heading = (0, -1, 90) if seat == 1 else (east, 0, 90 + 90 * east)
        reach = grid.pitch / 2 + 48
        for number in CARDS:
            x, y = grid.centre(self.column(seat, number)[0])
            card = laid(str(number), heading=heading)
            at, label = (x + dx * reach, y + dy * reach), f"{self.name(seat)}'s card {number}"
            yield Place(f"card-{seat}-{number}", at, cards=(card,), label=label)
        far = 2 * grid.pitch + 75
        trees = tuple(upright(*stack) for stack in as_trees(self.stash(seat)))
        yield supply_place(seat, (), (-dx * far + dy * 70, -dy * far + dx * 70)).holding(trees)
        yield Place(
            f"won-{seat}",
            (-dx * far - dy * 70, -dy * far - dx * 70),
            tuple(upright(*stack) for stack in as_trees(self.winnings(seat))),
            Site.ASIDE,
            Matters.COLOUR,
            width=100,
            label=f"{self.name(seat)}'s winnings",
            owner=seat,
        )

    def _notes(self) -> Iterator[str]:
        if self.placing:
            yield f"{self.name(self.turn)} places in their column {self.column_due(self.turn)}."
            return
        if self.shown:
            yield f"Last shown: {self.name(1)}'s {self.shown[0]} and {self.name(2)}'s {self.shown[1]}."
        if self.prize:
            yield f"{self.name(self.to_act()[0])} takes the top piece from {self.prize}."
        if self.discarding:
            yield f"{self.name(self.discarding)} discards a card."
        for seat, hand in enumerate(self.hands, start=1):
            chosen = " and has chosen" * (seat in self.chosen)
            yield f"{self.name(seat)} holds {', '.join(map(str, hand))}{chosen}."
        yield from self.chosen.reminders(lambda card: f"the {card}")

    def rearranged(self, layout: Layout) -> Self:
        piles = tuple(layout[square].pieces for square in _INDEX)
        for square, pile in zip(_INDEX, piles, strict=True):
            if any(upper.size > lower.size for lower, upper in pairwise(pile)):
                raise ImpossibleLayout(f"A piece on {square} stands on a smaller one.")
        gone = [*self.lost, *(piece for pile in piles for piece in pile)]
        check_supplies(gone, 2, TRIOS)
        if self.placing:
            after = self.but(piles=piles)
            return after if after.stash(self.turn) else after.next_turn()
        prize = self.prize if self.prize and piles[_INDEX[self.prize]] == self.at(self.prize) else None
        return self.but(piles=piles, won=heap((*supply(1, gone, TRIOS), *supply(2, gone, TRIOS))), prize=prize)

    def attempted(self, shift: Shift) -> Action | None:
        seat = seat_of(shift.piece)
        if shift.start:
            return Take(seat, shift.start)
        return Put(seat, shift.piece.size, shift.end) if shift.end else None
