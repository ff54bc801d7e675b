"""All of a match at one revision, and what each person may do at it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from referee.core.calls import Call, Choice
from referee.core.clocks import Clocks
from referee.core.events import Kind
from referee.core.steps import Continuation
from referee.people import COMPUTER, Person, Seat
from rules import registry
from rules.actions import CHANCE, Source
from rules.game import Game
from rules.state import Outcome, State
from rules.table import Point

TURNS_NOT_FINAL = 3
"""How many finished turns the camera may still revise."""


class Start(StrEnum):
    AWAITED = "awaited"
    """The game starts from whatever the first picture shows."""
    READ = "read"
    """The camera may still revise it."""
    FINAL = "final"


@dataclass(frozen=True)
class Takeback:
    text: str
    """What is taken back: "the last move"."""
    to: Continuation
    undo_to: int | None
    """What the next undo will return to."""
    turns: tuple[int, ...] = ()
    """The mover of each finished turn that goes."""


@dataclass(frozen=True)
class Request:
    """A takeback that waits for consent. It lapses when the position changes."""

    takeback: Takeback
    by: Person
    """Under the name that the log gives them."""
    waiting: tuple[int, ...]
    """The seats whose players have yet to agree."""
    revision: int


@dataclass(frozen=True)
class PhotoFrame:
    """Where the game lies in the photo of an event."""

    revision: int
    size: tuple[int, int]
    corners: tuple[Point, ...]
    """The pixels of `FRAME_CORNERS`."""


FRAME_CORNERS = ((-100.0, -100.0), (100.0, -100.0), (100.0, 100.0), (-100.0, 100.0))
"""In the layout's millimetres."""


@dataclass(frozen=True, kw_only=True)
class MatchState:
    """It never changes, so pages are drawn from it with no lock. Its fields' names are a stored format."""

    recent: Continuation
    """The turns that are not final, ending at the official position."""
    seats: tuple[Seat, ...]
    players: tuple[str | None, ...]
    """Who last played each seat, whether or not they sat in it."""
    start: Start = Start.AWAITED
    watched: bool = False
    """Whether a camera has a say in it, so that players do not tap everything."""
    rated: bool = False
    takebacks: bool = True
    """Without them, only a host can undo."""
    hints_for: frozenset[int] = frozenset()

    revision: int = 0
    undo_to: int | None = None
    moved_at: int = 0
    """The revision that last changed the position, the call or the pause. A decision made before it is out of date."""
    asked_at: tuple[int, ...] = ()
    """The same for each seat's own actions, which the actions of others who act at once do not outdate."""

    paused: bool = False
    call: Call | None = None
    upheld: Call | None = None
    """A foul that is to be put back, until the table shows that it has been."""
    ruled_on: str = ""
    """The text of a foul that has had its ruling, and is not called again while the table stays as it is."""
    request: Request | None = None
    provisional: bool = False
    uncoloured: tuple[int, ...] = ()
    """The seats whose players have yet to say which of the table's colours is theirs."""
    hinted: frozenset[int] = frozenset()
    """The seats that have had a hint in this position."""
    agreed_photo: PhotoFrame | None = None
    called_photo: PhotoFrame | None = None

    clocks: Clocks | None = None
    timer: float | None = None
    """Its seconds, once it has been started."""
    since: float | None = None
    """The steady time up to which the clocks and the timer have been run, while any is running."""

    @classmethod
    def new(
        cls,
        opening: State,
        seats: Sequence[Seat] = (),
        clocks: Clocks | None = None,
        rated: bool = False,
        hints_for: Collection[int] | None = None,
    ) -> "MatchState":
        count, everyone = opening.setup.players, opening.setup.seats
        seats = (*seats, *[Seat("")] * count)[:count]
        return cls(
            recent=Continuation(opening),
            seats=tuple(seats),
            players=tuple(seat.holder for seat in seats),
            asked_at=(0,) * count,
            clocks=clocks,
            rated=rated,
            hints_for=frozenset(() if rated else everyone if hints_for is None else hints_for),
        )

    def outdating(self, sparing: Collection[int] = ()) -> "MatchState":
        """With all that was decided before this revision out of date, except the actions of those seats."""
        asked_at = tuple(at if seat in sparing else self.revision for seat, at in enumerate(self.asked_at, 1))
        return replace(self, moved_at=self.revision, asked_at=asked_at)

    # The game.

    @property
    def position(self) -> State:
        return self.recent.end

    @property
    def game(self) -> Game:
        return registry.find(self.position.setup.game)

    @property
    def result(self) -> Outcome | None:
        """How the game ended, once that counts."""
        return None if self.provisional else self.position.outcome()

    @property
    def in_play(self) -> bool:
        return not (self.paused or self.position.outcome())

    def is_final(self, revision: int) -> bool:
        """Whether the play that an event recorded is past the camera's revising."""
        read = (step for step in self.recent.steps if step.revision == revision and not step.told)
        return bool(self.result) or not self.watched or not any(read)

    @property
    def keeps_secrets(self) -> bool:
        """While it does, no picture of the table is shown: a camera may glimpse a hand or a peek."""
        return self.game.has_secrets and not self.result

    @property
    def foul(self) -> Call | None:
        return self.call if self.call and self.call.kind is Kind.FOUL else None

    @property
    def foul_on_the_table(self) -> Call | None:
        return self.foul or self.upheld

    @property
    def alert(self) -> Call | None:
        """What the players are being asked or told to do."""
        return None if self.result else self.call or self.colour_question

    @property
    def colour_question(self) -> Call | None:
        for seat in self.uncoloured:
            settled = [other for other in self.position.setup.seats if other < seat]
            choices = tuple(
                Choice(state.name(seat), Continuation(state))
                for state in self.position.colour_swaps(seat)
                if all(state.name(other) == self.position.name(other) for other in settled)
            )
            if len(choices) > 1:
                return Call(Kind.QUESTION, f"Which colour does Player {seat} play?", choices)
        return None

    # Time.

    @property
    def running(self) -> tuple[int, ...]:
        """The seats whose clocks are."""
        position = self.position
        if not (self.clocks and self.clocks.started and self.in_play) or self._call_stops_clocks:
            return ()
        if self.clocks.passed_to in position.playing():
            return (self.clocks.passed_to,)
        return tuple(filter(None, (actor or position.turn for actor in position.actors())))

    @property
    def _call_stops_clocks(self) -> bool:
        """A foul is put back in the offender's own time."""
        return bool(self.call and (self.call.choices or not self.upheld))

    @property
    def has_presses(self) -> bool:
        """Clocks are not pressed where moves are tapped in, nor against Icewatch, which would not press back."""
        return (self.watched or self.undo_to is None) and not self.held_by(COMPUTER)

    @property
    def to_press(self) -> int | None:
        """The seat that may press its clock."""
        if not (self.has_presses and self.clocks and self.position.turn and self.in_play) or self._call_stops_clocks:
            return None
        return self.clocks.passed_to if self.clocks.passed_to in self.running else self.position.turn

    @property
    def flagged(self) -> list[int]:
        """The seats still in the game whose time has run out."""
        return [seat for seat in self.position.playing() if self.clocks and not self.clocks.left[seat - 1]]

    def claimable_by(self, person: Person) -> list[int]:
        """The seats against which a person may claim on time."""
        playable = set(self.playable_by(person))
        return [seat for seat in self.flagged if self.in_play and (person.host or playable - {seat})]

    @property
    def timer_seconds(self) -> int:
        """A game has a timer if one of its actions is the clock's. Its option `minutes` sets it."""
        timed = any(kind.source is Source.CLOCK for kind in self.position.ACTIONS)
        return 60 * int(dict(self.position.setup.options).get("minutes", 0)) if timed else 0

    @property
    def ticking(self) -> bool:
        clock_runs = self.clocks and any(self.clocks.left[seat - 1] for seat in self.running)
        return bool(clock_runs) or (self.timer is not None and self.in_play)

    # People.

    def held_by(self, person: Person) -> list[int]:
        return [number for number, seat in enumerate(self.seats, 1) if seat.holder == person.id]

    def playable_by(self, person: Person) -> list[int]:
        """A guest plays their own seats, and open ones too unless that would show them a secret."""
        holders = (person.id,) if self.game.has_secrets or person == COMPUTER else (person.id, None)
        return [number for number, seat in enumerate(self.seats, 1) if seat.holder in holders]

    def may_act(self, person: Person, seat: int, position: State | None = None) -> bool:
        """Dice and draws belong to the player whose turn it is, or in a game without turns to any player."""
        playable, seat = self.playable_by(person), seat or (position or self.position).turn
        return seat in playable if seat != CHANCE else bool(playable)

    def may_rule(self, person: Person) -> bool:
        """Once the result counts, only those who played it have a say, whoever sits down afterwards."""
        return person.host or bool(self.played_by(person) if self.result else self.playable_by(person))

    def why_no_analysis(self, person: Person) -> str:
        """Empty if they may see every position, try variations and have Icewatch judge them."""
        if self.result:
            return ""
        if self.keeps_secrets:
            return "This game has secrets, so it can be analysed only once it is over."
        if self.hints_for >= set(self.position.setup.seats) or self.hints_for.intersection(self.playable_by(person)):
            return ""
        return "This game is played without hints, so it can be analysed only once it is over."

    def player(self, seat: int) -> str | None:
        """Who has the seat's say: its holder, or failing one, whoever last played it."""
        last = self.players[seat - 1]
        return last if self.result else self.seats[seat - 1].holder or last

    def played_by(self, person: Person) -> list[int]:
        return [seat for seat in self.position.setup.seats if self.player(seat) == person.id]

    def name_of(self, person: Person) -> str:
        seats = self.held_by(person) or self.played_by(person)
        return f"Player {seats[0]}" if len(seats) == 1 else person.name

    def waits_for_computer(self, position: State) -> bool:
        actors = position.actors()
        its_turn = bool(actors) and all((seat or position.turn) in self.held_by(COMPUTER) for seat in actors)
        return its_turn or bool(self.owing_an_answer(position))

    def owing_an_answer(self, position: State) -> list[int]:
        """Icewatch's seats that have been offered a draw, and have not agreed."""
        asked = position.playing() if position.drawing and not position.outcome() else ()
        return [seat for seat in self.held_by(COMPUTER) if seat in asked and seat not in position.drawing]
