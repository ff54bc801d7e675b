"""A Throwdown: one more game than there are players, chosen by picks and vetoes. The first to win two takes it."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from random import Random, SystemRandom

from referee.club.cupboard import Cupboard
from referee.errors import NotFound
from referee.matches.change_signal import ChangeSignal
from referee.matches.library import Library
from referee.matches.match import Match
from referee.people import Seat
from referee.storage.catalogue import ItemKind
from rules import registry, stored
from rules.errors import Refused

WINS_NEEDED = 2
_NOTE = "throwdown"
_VERSION = 1


@dataclass(frozen=True)
class Throwdown:
    """Players are numbered from 1, and keep their number as their seat in every game."""

    names: tuple[str, ...]
    picks: tuple[str | None, ...]
    """Each player's favourite, then each player's second choice."""
    vetoes: tuple[tuple[int, str], ...] = ()
    order: tuple[str, ...] = ()
    """The games to play, once they have been drawn."""
    matches: tuple[int | None, ...] = ()
    unowned: frozenset[str] = field(default=frozenset(), compare=False)
    """The games that the club lacks the pieces for. It is not stored."""

    @classmethod
    def among(cls, names: Sequence[str], unowned: frozenset[str] = frozenset()) -> "Throwdown":
        throwdown = cls(tuple(names), (None,) * 2 * len(names), unowned=unowned)
        if len(names) < 2 or len(throwdown.open_games) < 2 * len(names):
            raise Refused(f"The club does not own enough games for a Throwdown of {len(names)}.")
        return throwdown

    @property
    def open_games(self) -> list[str]:
        gone = {*self.picks, *self.unowned, *(game for _, game in self.vetoes)}
        return [game.id for game in registry.games().values() if len(self.names) in game.counts and game.id not in gone]

    @property
    def picking(self) -> int | None:
        return self.picks.index(None) % len(self.names) + 1 if None in self.picks else None

    def pick(self, player: int, game: str) -> "Throwdown":
        if player != self.picking:
            raise Refused("It is not that player's pick.")
        if game not in self.open_games:
            raise Refused("That game has been picked or vetoed, or the club cannot play it with this many.")
        return self._with_pick(self.picks.index(None), game)

    def veto(self, player: int, game: str) -> "Throwdown":
        if self.order or game not in self.picks:
            raise Refused("Only a game that is up for consideration can be vetoed.")
        if not 1 <= player <= len(self.names) or player in dict(self.vetoes):
            raise Refused("Each player has one veto.")
        if len(self.open_games) <= self.picks.count(None):
            raise Refused("No game is left to take its place.")
        return replace(self._with_pick(self.picks.index(game), None), vetoes=(*self.vetoes, (player, game)))

    def withdraw(self, player: int, game: str) -> "Throwdown":
        """Take back a pick or a veto. A game whose veto is taken back can be picked again."""
        if self.order:
            raise Refused("The games have been drawn.")
        if (player, game) in self.vetoes:
            return replace(self, vetoes=tuple(veto for veto in self.vetoes if veto != (player, game)))
        if game not in self.picks or self.picks.index(game) % len(self.names) + 1 != player:
            raise Refused("That player has neither picked nor vetoed that game.")
        return self._with_pick(self.picks.index(game), None)

    def _with_pick(self, index: int, game: str | None) -> "Throwdown":
        return replace(self, picks=(*self.picks[:index], game, *self.picks[index + 1 :]))

    def drawn(self, rng: Random) -> "Throwdown":
        """Every favourite and one second choice, shuffled."""
        if self.order or self.picking:
            raise Refused("The games are drawn once, when everyone has picked twice.")
        picks, players = [game for game in self.picks if game], len(self.names)
        order = rng.sample([*picks[:players], rng.choice(picks[players:])], players + 1)
        return replace(self, order=tuple(order), matches=(None,) * len(order))


class Organiser:
    """Runs the club's one Throwdown. Results are read from its matches, so an undo there counts here."""

    def __init__(self, library: Library) -> None:
        self.changes = ChangeSignal()
        self._library = library
        self.lock = threading.RLock()
        library.listeners.append(lambda match: self.changes.notify())

    @property
    def current(self) -> Throwdown | None:
        throwdown = self._stored()
        return throwdown and replace(throwdown, unowned=self._unowned(len(throwdown.names)))

    @property
    def names(self) -> tuple[str, ...]:
        return throwdown.names if (throwdown := self._stored()) else ()

    def _stored(self) -> Throwdown | None:
        return stored.from_plain(Throwdown | None, self._library.store.versioned_note(_NOTE, _VERSION).get("throwdown"))

    def _unowned(self, players: int) -> frozenset[str]:
        cupboard = Cupboard.open(self._library.store)
        return frozenset(game.id for game in registry.games().values() if players not in cupboard.seats_for(game))

    def begin(self, names: Sequence[str]) -> None:
        with self.lock:
            if self.current:
                raise Refused("A Throwdown is under way. Clear it away first.")
            self._keep(Throwdown.among(names, self._unowned(len(names))))

    def clear(self) -> None:
        self._keep(None)

    def change(self, step: Callable[[Throwdown], Throwdown]) -> None:
        with self.lock:
            self._keep(step(self._under_way()))

    def draw(self) -> None:
        self.change(lambda throwdown: throwdown.drawn(SystemRandom()))

    def play(self, index: int, date: str) -> Match:
        """The match of one of the games, started if it has not been. Who goes first passes round."""
        with self.lock:
            throwdown = self._under_way()
            if not 0 <= index < len(throwdown.order):
                raise NotFound("The Throwdown has no such game.")
            if match := self.matches(throwdown)[index]:
                return match
            game, players = registry.find(throwdown.order[index]), len(throwdown.names)
            seed = SystemRandom().getrandbits(32)
            opening = game.start(game.setup(players, first=index % players + 1), seed)
            match = self._library.start(opening, list(map(Seat, throwdown.names)), date, seed=seed)
            numbers = (*throwdown.matches[:index], match.id, *throwdown.matches[index + 1 :])
            self._keep(replace(throwdown, matches=numbers))
            return match

    def matches(self, throwdown: Throwdown) -> list[Match | None]:
        """None for a game not begun, or since deleted."""
        return [self._library.match(n) if n and self._library.store.entry(n) else None for n in throwdown.matches]

    def standings(self, throwdown: Throwdown) -> tuple[list[int], list[int]]:
        """Each player's wins, and who has taken the Throwdown. If nobody wins two, it goes to those who won most."""
        wins = [0] * len(throwdown.names)
        matches, catalogue = self.matches(throwdown), self._library.store.catalogue
        # In the order in which they were decided, so that a later result never takes it from the first to win two.
        matches.sort(
            key=lambda match: item.decided if match and (item := catalogue.of(ItemKind.MATCH, match.id)) else 0
        )
        outcomes = [match and match.now.result for match in matches]
        for outcome in outcomes:
            for seat in outcome.winners if outcome else ():
                wins[seat - 1] += 1
            if max(wins) >= WINS_NEEDED:
                break
        decided = max(wins) >= WINS_NEEDED or (outcomes and all(outcomes))
        return wins, [player for player, won in enumerate(wins, 1) if decided and won == max(wins)]

    def _under_way(self) -> Throwdown:
        if throwdown := self.current:
            return throwdown
        raise NotFound("No Throwdown is under way.")

    def _keep(self, throwdown: Throwdown | None) -> None:
        self._library.store.set_note(_NOTE, {"version": _VERSION, "throwdown": stored.to_plain(throwdown)})
        self.changes.notify()
