"""What a game declares about itself. Its module names one of these `GAME`."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random
from typing import Any, Literal, NamedTuple

from rules import stored
from rules.actions import Unreadable
from rules.errors import Refused
from rules.layout import Layout
from rules.options import BadSetup, Basis, Option, Setup, Value
from rules.pieces import Colour, Piece
from rules.state import State

LONGEST_POSITION = 5_000
"""In characters. A full galaxy of Homeworlds, with the longest names, takes 1,400."""

Migration = Callable[[dict[str, Any]], dict[str, Any]]


class Candidates(NamedTuple):
    """The states that lie the same way, each under its answer to the question that tells them apart."""

    question: str
    states: dict[str, State]


@dataclass(frozen=True, kw_only=True)
class Game:
    id: str
    name: str
    designer: str
    players: tuple[int, int]
    """The fewest and the most."""
    state: type[State]
    summary: str
    how_to_play: str
    """A few paragraphs in our own words, with blank lines between them."""
    equipment: str
    minutes: int = 0
    """Roughly how long a game takes, if that is known."""
    complexity: Literal["simple", "medium", "complex"] = "medium"
    gear: tuple[str, ...] = ()
    """The boards, special dice and decks that it needs, named as other games name them."""
    taps: str = ""
    """What no camera can know, and players tell a phone."""
    options: tuple[Option, ...] = ()
    rulings: tuple[str, ...] = ()
    """Our house rulings, where the rules are silent, that are not options."""
    player_counts: tuple[int, ...] = ()
    """Given only if some count between the fewest and the most cannot play."""
    version: int = 1
    """Of the stored form. Adding a field with a default needs no new version."""
    migrations: Mapping[int, Migration] = field(default_factory=dict, compare=False)
    """For each earlier version, what turns its stored state into that of the next."""

    @property
    def counts(self) -> Sequence[int]:
        return self.player_counts or range(self.players[0], self.players[1] + 1)

    @cached_property
    def reads_prints(self) -> bool:
        """Whether it has cards or dice for a camera to read, if only cards that mark its board."""
        return self.state.CARDS or self.state.has_dice() or any(place.cards for place in self.start().layout())

    @property
    def has_jottings(self) -> bool:
        """Whether it turns on secrets that only the players ever know."""
        return self.state.jottings is not State.jottings

    @property
    def has_secrets(self) -> bool:
        return self.has_jottings or self.state.view is not State.view

    @property
    def variants(self) -> tuple[Option, ...]:
        return tuple(option for option in self.options if option.basis is Basis.VARIANT)

    def setup(
        self,
        players: int | None = None,
        options: Mapping[str, Value] | None = None,
        stand_ins: Mapping[Colour, Sequence[Colour]] | None = None,
        first: int = 1,
    ) -> Setup:
        """The players' choices, checked, with defaults for the rest."""
        players = self.players[0] if players is None else players
        if players not in self.counts:
            counts = " or ".join(map(str, self.player_counts)) or " to ".join(map(str, sorted(set(self.players))))
            raise BadSetup(f"{self.name} is for {counts} players, not {players}.")
        if not 1 <= first <= players:
            raise BadSetup(f"The first player must be one of seats 1 to {players}.")
        setup = Setup(self.id, players, self._values(players, options or {}), first=first)
        return replace(setup, stand_ins=self._stand_ins(setup, stand_ins)) if stand_ins else setup

    def start(self, setup: Setup | None = None, seed: int = 0) -> State:
        return self.state.start(setup or self.setup(), Random(seed))

    def stock(self, setup: Setup) -> Counter[Piece]:
        """Every piece that the game uses, in the rules' own colours."""
        return self.start(setup).layout().pieces()

    def from_position(self, setup: Setup, text: str) -> State:
        """The state that a position's text gives, with `setup.first` to move."""
        if len(text) > LONGEST_POSITION:
            raise Unreadable(f"A position can be at most {LONGEST_POSITION:,} characters long.")
        return self.state.from_position(setup, text, setup.first)

    def from_layout(self, layout: Layout, setup: Setup) -> Candidates:
        """The states that this table could be, the first player's turn first, or ImpossibleLayout."""
        state = self.start(setup).rearranged(layout)
        if not state.turn:
            return Candidates("", {"": state})
        seats = sorted(state.playing(), key=lambda seat: seat != state.turn)
        return Candidates("Whose turn is it?", {state.name(seat): state.but(turn=seat) for seat in seats})

    def store(self, state: State) -> dict[str, Any]:
        """A lossless form for JSON, secrets included."""
        return {"game": self.id, "version": self.version, "state": stored.to_plain(state)}

    def restore(self, data: Mapping[str, Any]) -> State:
        version = data.get("version")
        if data.get("game") != self.id or type(version) is not int:
            raise Unreadable(f"This is not a stored game of {self.name}.")
        if version > self.version:
            raise Unreadable(f"This game of {self.name} is stored in version {version} of its format. Upgrade.")
        if not all(each in self.migrations for each in range(version, self.version)):
            raise Unreadable(f"{self.name} can no longer open version {version} of its format.")
        try:
            state: State = stored.from_plain(self.state, self._migrated(data.get("state"), version))
            self._check_stored(state.setup)
        except Refused as problem:
            raise Unreadable(f"This stored game of {self.name} is damaged: {str(problem).rstrip('.')}.") from None
        # Options added since it was stored take their defaults.
        values = {option.id: option.default for option in self.options} | dict(state.setup.options)
        return state.but(setup=replace(state.setup, options=tuple(values.items())))

    def _migrated(self, plain: Any, version: int) -> Any:
        for each in range(version, self.version):
            try:
                plain = self.migrations[each](plain)
            except (LookupError, TypeError, ValueError, AttributeError):  # It comes from a file, and is unchecked.
                raise Refused(f"it is not in version {each} of its format") from None
        return plain

    def _check_stored(self, setup: Setup) -> None:
        """These numbers say how much there is to lay out. Free text is left as it was accepted when it was stored."""
        if setup.game != self.id or setup.players not in self.counts or setup.first not in setup.seats:
            raise Refused("its game or its seats are wrong")
        values = dict(setup.options)
        for option in self.options:
            value = values.get(option.id, option.default)
            if type(value) is not type(option.default):
                raise Refused(f"the option {option.id} is of the wrong kind")
            if option.choices or not isinstance(value, str):
                option.accept(value)

    def _values(self, players: int, given: Mapping[str, Value]) -> tuple[tuple[str, Value], ...]:
        known = [option.id for option in self.options]
        for name in given:
            if name not in known:
                raise BadSetup(f"{self.name} has no option {name!r}. It has: {', '.join(known) or 'none'}.")
        values = []
        for option in self.options:
            value = option.accept(given[option.id]) if option.id in given else option.default
            if value != option.default and option.players and not option.players[0] <= players <= option.players[1]:
                raise BadSetup(f"{option.label} is not for {players} players.")
            values.append((option.id, value))
        return tuple(values)

    def _stand_ins(
        self, setup: Setup, given: Mapping[Colour, Sequence[Colour]]
    ) -> tuple[tuple[Colour, tuple[Colour, ...]], ...]:
        used = sorted({piece.colour for piece in self.stock(setup)})
        for colour in given:
            if colour not in used:
                raise BadSetup(f"{self.name} uses no {colour} pieces, so nothing can stand in for them.")
            for real in given[colour]:
                if real not in tuple(Colour):
                    raise BadSetup(f"{real!r} is not a colour. The colours are {', '.join(Colour)}.")
        cast = {colour: tuple(map(Colour, given.get(colour) or (colour,))) for colour in used}
        for colour, count in Counter(real for reals in cast.values() for real in reals).items():
            if count > 1:
                raise BadSetup(f"{colour.title()} cannot play two colours at once.")
        return tuple((colour, reals) for colour, reals in cast.items() if reals != (colour,))
