"""A moment in World War 5."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from random import Random
from typing import Self

from rules.actions import CHANCE, Action, IllegalAction, require
from rules.diagram import Diagram
from rules.games.world_war_5 import interpreting
from rules.games.world_war_5.actions import (
    Battle,
    Build,
    Deploy,
    Grow,
    Invade,
    LeaveHome,
    Link,
    Move,
    Pass,
    Retreat,
    Shrink,
    Unlink,
)
from rules.games.world_war_5.world import CONTINENT_OF, CONTINENTS, World, label, quarter, title, world
from rules.layout import Layout, Matters, lying, upright
from rules.mechanics.dice import STANDARD_DIE, DieKind, Faces, Roll, Rolling, numbers
from rules.mechanics.occupation import Occupation
from rules.mechanics.seating import seated
from rules.mechanics.supplies import supply_place
from rules.mechanics.unstacked import Unstacked
from rules.options import Setup
from rules.pieces import Size, pips
from rules.state import ImpossibleLayout, Outcome
from rules.table import Point

_SUPPLY_SPOTS = ((0, -230), (-185, -230), (-185, 230), (0, 230), (185, 230), (185, -230))
_FAR = 6


@dataclass(frozen=True, kw_only=True)
class WorldWar5(Occupation, Rolling, Unstacked):
    homes: tuple[str, ...]
    """Each seat's continent, empty until it is chosen."""
    deploying: bool = True
    battle: Battle | None = None
    leaving: bool = False
    """Whether the player to act has confirmed that their last piece at home may go."""
    eliminated: frozenset[int] = frozenset()
    corrected: frozenset[tuple[str, str]] = frozenset()
    """The links that players have added to the map or struck from it."""

    ACTIONS = (Deploy, Grow, Build, Move, Invade, Roll, Retreat, Shrink, LeaveHome, Pass, Link, Unlink)

    @classmethod
    def start(cls, setup: Setup, rng: Random) -> Self:
        return cls(setup=setup, turn=setup.first, homes=seated(setup["homes"], ("",) * setup.players))

    @property
    def world(self) -> World:
        return world(self.setup, self.corrected)

    def home(self, seat: int) -> str:
        return self.homes[seat - 1]

    def at_home(self, seat: int, territory: str) -> bool:
        return CONTINENT_OF.get(territory) == self.home(seat)

    def garrison(self, seat: int) -> list[str]:
        return [territory for territory in self.held(seat) if self.at_home(seat, territory)]

    def ways_out(self, territory: str) -> list[str]:
        return [other for other in self.world.neighbours(territory) if not self.at(other)]

    def check_peace(self) -> None:
        require(not self.deploying, "Everyone must place their three starting pieces first.")
        require(not self.battle, "The battle must be settled first.")

    def lost_battle(self) -> tuple[str, str]:
        """Where the attacker and the beaten defender stand."""
        if not self.battle or not self.battle.won:
            raise IllegalAction("Only a defender who has lost a battle retreats or shrinks.")
        return self.battle.start, self.battle.end

    def cleared_of(self, seats: Iterable[int]) -> Self:
        return self.put({territory: None for seat in seats for territory in self.held(seat)})

    def settled(self) -> Self:
        """The end of a turn in which pieces moved. If it ends the game, `turn` stays to say who was active."""
        homeless = {seat for seat in self.playing() if not self.garrison(seat)}
        after = self.cleared_of(homeless).but(eliminated=self.eliminated | homeless, battle=None)
        return after if after.result() else after.next_turn()

    def next_turn(self) -> Self:
        deploying = self.deploying and any(len(self.held(seat)) < len(Size) for seat in self.playing())
        return super().next_turn().but(deploying=deploying, battle=None, leaving=False)

    def playing(self) -> Sequence[int]:
        return [seat for seat in super().playing() if seat not in self.eliminated]

    def without(self, seat: int) -> Self:
        if seat == self.turn:
            return self.cleared_of([seat]).next_turn()
        if self.battle and self.holder(self.battle.end) == seat:
            return self.cleared_of([seat]).but(battle=None, leaving=False)
        return self.cleared_of([seat])

    # Battles.

    def _roller(self) -> str | None:
        """The territory whose piece rolls next."""
        if not self.battle or self.battle.won:
            return None
        return self.battle.end if self.battle.attack else self.battle.start

    def to_roll(self) -> tuple[DieKind, ...]:
        piece = self.at(self._roller() or "") if self.battle else None
        return (STANDARD_DIE,) * piece.size if piece else ()

    def roller(self) -> str:
        return self.name(self.holder(self._roller() or "") or self.turn)

    def rolled(self, faces: Faces) -> Self:
        assert self.battle
        total = sum(numbers(faces))
        if not self.battle.attack:
            return self.but(battle=self.battle._replace(attack=total))
        if total >= self.battle.attack:
            return self.next_turn()
        return self.but(battle=self.battle._replace(attack=0, won=True))

    def to_act(self) -> Sequence[int]:
        if self.battle and self.battle.won:
            return (self.holder(self.battle.end) or self.turn,)
        return super().to_act()

    def out_of_turn(self, action: Action) -> str:
        if self.battle:
            return "The defender chooses the retreat." if self.battle.won else "The battle must be rolled first."
        hint = " An attack counts only if the piece is seen on its side, or it is entered on a phone."
        return super().out_of_turn(action) + hint * any(isinstance(a, Invade) for a in self.legal(self.turn))

    # Choices.

    def attempts(self, seat: int) -> Iterator[Action]:
        mine = self.held(seat)
        if self.battle:
            retreats: list[Action] = [Retreat(seat, way) for way in self.ways_out(self.battle.end)]
            yield from retreats or [Shrink(seat)]
        elif self.deploying:
            yield from (Deploy(seat, size, at) for size in Size if size == len(mine) + 1 for at in CONTINENT_OF)
        else:
            yield from ((Grow if at in mine else Build)(seat, at) for at in CONTINENTS[self.home(seat)])
            for start in mine:
                yield from (
                    (Invade if self.at(end) else Move)(seat, start, end) for end in self.world.neighbours(start)
                )

    def can_act(self, seat: int) -> bool:
        return any(map(self.but(leaving=True).allows, self.attempts(seat)))

    def legal(self, seat: int) -> Iterable[Action]:
        actions = list(super().legal(seat))
        if seat == CHANCE:
            return actions
        if not actions and not self.can_act(seat):
            actions.append(Pass(seat))
        return [*actions, LeaveHome(seat)] if self.allows(LeaveHome(seat)) else actions

    def read_turn(self, text: str) -> list[Action]:
        """A retreat that is written down was meant, so a record need not confirm it."""
        actions: list[Action] = []
        state = self
        for action in super().read_turn(text):
            confirmation = LeaveHome(action.seat)
            unconfirmed = isinstance(action, Retreat) and not state.allows(action) and state.allows(confirmation)
            for step in (confirmation, action) if unconfirmed else (action,):
                actions.append(step)
                state = state.play(step) if state.allows(step) else state
        return actions

    def corrections(self, seat: int) -> Iterator[Action]:
        for one, other in combinations(sorted(CONTINENT_OF), 2):
            yield (Unlink if other in self.world.neighbours(one) else Link)(seat, one, other)

    def conquest(self, seat: int) -> str | None:
        mine = self.held(seat).keys()
        return next((c for c, three in CONTINENTS.items() if c != self.home(seat) and mine >= set(three)), None)

    def result(self) -> Outcome | None:
        playing = self.playing()
        if self.eliminated and len(playing) <= 1:
            winner = playing[0] if playing else self.turn
            return Outcome((winner,), f"{self.name(winner)} wins: every other player is eliminated.")
        for seat in sorted(playing, key=lambda seat: seat != self.turn):
            if continent := self.conquest(seat):
                return Outcome((seat,), f"{self.name(seat)} has conquered {title(continent)}.")
        return None

    def forfeits(self, seat: int) -> bool:
        return seat in self.eliminated and bool(self.playing())

    def evaluate(self, seat: int) -> float:
        """Strength, and how near the pieces that can be spared from home are to taking some continent."""
        mine, guards = self.held(seat), self.garrison(seat)
        if not guards:
            return 0.0

        def headway(continent: str) -> float:
            steps = {territory: self.world.steps_to[continent].get(territory, _FAR) for territory in mine}
            del steps[max(guards, key=steps.__getitem__)]
            enemies = sum(self.holder(territory) not in (None, seat) for territory in CONTINENTS[continent])
            return sum(_FAR - away + (not away) for away in sorted(steps.values())[:3]) - 1.5 * enemies

        return pips(mine.values()) / 2 + max(headway(c) for c in CONTINENTS if c != self.home(seat))

    def suggest(self, seat: int, rng: Random) -> Action | None:
        def worth(action: Action) -> float:
            if not isinstance(action, Invade):
                return action.apply(self).evaluate(seat)
            board = dict(self.pieces)
            gain = self.put({action.start: None, action.end: board[action.start]}).evaluate(seat) - self.evaluate(seat)
            chance = 1 / (1 + 5.0 ** (board[action.end].size - board[action.start].size))
            return self.evaluate(seat) + chance * (gain + 1)

        if seat == CHANCE:
            return None
        actions = list(self.legal(seat))
        wise = [action for action in actions if not isinstance(action, LeaveHome)]
        return max(wise, key=lambda action: worth(action) + rng.uniform(0, 1.2), default=actions[0])

    # The table.

    def called(self, space: str) -> str:
        return label(space)

    def lay_out(self) -> Layout:
        stacks = {territory: [upright(piece)] for territory, piece in self.pieces}
        if self.battle:
            start, end = self.battle[:2]
            stacks[start] = [lying(dict(self.pieces)[start], interpreting.aim(self.world, start, end))]
        supplies = [supply_place(seat, self.supply(seat), self._supply_spot(seat), 165) for seat in self.setup.seats]
        territories = self.world.places(stacks, Matters.COLOUR | Matters.POSE | Matters.HEADING)
        return Layout((*territories, *supplies), self.world.markings, notes=self._notes())

    def diagram(self) -> Diagram:
        return Diagram(
            sides=[0] * self.setup.players,  # A world map is read with north at the top.
            stretch=1.5,
            captions={territory: quarter(territory) for territory in CONTINENT_OF},
            regions=self.world.regions,
        )

    def _supply_spot(self, seat: int) -> Point:
        return _SUPPLY_SPOTS[(seat - 1) * len(_SUPPLY_SPOTS) // self.setup.players]

    def _notes(self) -> tuple[str, ...]:
        homes = ", ".join(f"{self.name(s)} in {title(self.home(s))}" for s in self.playing() if self.home(s))
        notes = [f"Homes: {homes}."] if homes else []
        if self.battle and self.battle.won:
            notes.insert(0, f"{label(self.battle.end)} has fallen: retreat, or shrink if there is nowhere to go.")
        elif self.battle:
            target = f", and needs {self.battle.attack} to hold" if self.battle.attack else ""
            notes.insert(0, f"Battle for {label(self.battle.end)}: {self.roller()} rolls{target}.")
        elif self.deploying:
            notes.insert(0, "Take turns to place Smalls, then Mediums, then Larges. The map's links are a stand-in.")
        return tuple(notes)

    def rearranged(self, layout: Layout) -> Self:
        after = self.occupied_as(layout, CONTINENT_OF)
        if after.pieces == self.pieces:
            return self
        after = after.but(battle=None, homes=after._homes_shown())
        sizes = [sorted(piece.size for piece in after.held(seat).values()) for seat in after.playing()]
        all_home = all(len(after.garrison(seat)) == len(after.held(seat)) for seat in after.playing())
        begun = all_home and all(held == list(Size)[: len(held)] for held in sizes)
        if self.deploying and begun and min(map(len, sizes)) < len(Size):
            return after
        if self.deploying and not all(map(after.garrison, after.playing())):
            raise ImpossibleLayout("Every player needs a piece on their home continent.")
        after = after.but(deploying=False).settled()
        return after.but(turn=self.turn) if self.turn in after.playing() else after

    def _homes_shown(self) -> tuple[str, ...]:
        homes = list(self.homes)
        for seat in self.setup.seats:
            continents = {CONTINENT_OF[territory] for territory in self.held(seat)}
            if continents and not self.home(seat):
                if len(continents) > 1 or continents <= set(homes):
                    raise ImpossibleLayout(f"Which continent is {self.name(seat)}'s home? Name it in the options.")
                homes[seat - 1] = continents.pop()
        return tuple(homes)

    def interpret(self, before: Layout, after: Layout) -> Sequence[Action]:
        return interpreting.interpret(self, before, after)
