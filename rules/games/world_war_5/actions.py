"""What a player can do. A refusal that rests on our stand-in map is a question, and names what would settle it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from rules.actions import Action, Concession, DoubtfulAction, Source, require
from rules.games.world_war_5.world import CONTINENT_OF, label, link
from rules.gestures import Gesture, Tap, either_way
from rules.mechanics.supplies import piece_of
from rules.pieces import Size

if TYPE_CHECKING:
    from rules.games.world_war_5.state import WorldWar5

_ONE_EACH = "A territory holds only one piece."


class Battle(NamedTuple):
    start: str
    end: str
    attack: int = 0
    """The attacker's total, once it is rolled."""
    won: bool = False


@dataclass(frozen=True)
class Deploy(Action):
    """One of the three starting pieces. A player's first chooses their home."""

    size: Size
    territory: str

    def apply(self, state: "WorldWar5") -> "WorldWar5":
        require(state.deploying, "The starting pieces have all been placed.")
        require(self.size == len(state.held(self.seat)) + 1, "Place your Small, then your Medium, then your Large.")
        require(self.territory in CONTINENT_OF, "Pieces go on the territories of the map.")
        continent, home = CONTINENT_OF[self.territory], state.home(self.seat)
        require(home or continent not in state.homes, "That continent is another player's home.")
        require(home in ("", continent), "Your three starting pieces all go on your home continent.")
        require(not state.at(self.territory), _ONE_EACH)
        homes = tuple(continent if seat == self.seat else state.home(seat) for seat in state.setup.seats)
        return state.put({self.territory: piece_of(self.seat, self.size)}).but(homes=homes).next_turn()

    def sentence(self, state: "WorldWar5") -> str:
        return f"{state.name(self.seat)} starts a {self.size.name.title()} in {label(self.territory)}."

    def gestures(self, state: "WorldWar5") -> list[Gesture]:
        return either_way(Tap(f"supply-{self.seat}", self.size), Tap(self.territory))


@dataclass(frozen=True)
class Grow(Action):
    territory: str

    def apply(self, state: "WorldWar5") -> "WorldWar5":
        state.check_peace()
        require(state.at_home(self.seat, self.territory), "You can grow a piece only on your home continent.")
        return state.grow(self.seat, self.territory).next_turn()

    def sentence(self, state: "WorldWar5") -> str:
        return f"{state.name(self.seat)} grows the piece in {label(self.territory)}."


@dataclass(frozen=True)
class Build(Action):
    territory: str

    def apply(self, state: "WorldWar5") -> "WorldWar5":
        state.check_peace()
        require(state.at_home(self.seat, self.territory), "You can build only on your home continent.")
        require(not state.at(self.territory), _ONE_EACH)
        return state.put_from_supply(self.territory, piece_of(self.seat, Size.SMALL)).next_turn()

    def sentence(self, state: "WorldWar5") -> str:
        return f"{state.name(self.seat)} builds a Small in {label(self.territory)}."


@dataclass(frozen=True)
class Move(Action):
    start: str
    end: str

    def apply(self, state: "WorldWar5") -> "WorldWar5":
        state.check_peace()
        piece = state.own(self.seat, self.start)
        require(not state.at(self.end), f"{_ONE_EACH} To enter an enemy's you must invade it.")
        _ask_about(state, self.seat, self.start, self.end)
        return state.put({self.start: None, self.end: piece}).settled()

    def sentence(self, state: "WorldWar5") -> str:
        return f"{state.name(self.seat)} moves from {label(self.start)} to {label(self.end)}."


@dataclass(frozen=True)
class Invade(Action):
    """The attacker is laid on its side, pointing at its target."""

    start: str
    end: str

    def apply(self, state: "WorldWar5") -> "WorldWar5":
        state.check_peace()
        state.own(self.seat, self.start)
        require(state.holder(self.end) not in (None, self.seat), "You can invade only a territory that an enemy holds.")
        _ask_about(state, self.seat, self.start, self.end)
        return state.but(battle=Battle(self.start, self.end), leaving=False)

    def sentence(self, state: "WorldWar5") -> str:
        return f"{state.name(self.seat)} invades {label(self.end)} from {label(self.start)}."


@dataclass(frozen=True)
class Retreat(Action):
    """The beaten defender's choice. The attacker moves in behind it."""

    territory: str

    def apply(self, state: "WorldWar5") -> "WorldWar5":
        start, end = state.lost_battle()
        require(self.territory != start, "You cannot retreat to where the attacker is coming from.")
        require(not state.at(self.territory), "A retreat must be to an empty territory.")
        _ask_about(state, self.seat, end, self.territory)
        return state.put({start: None, end: state.at(start), self.territory: state.at(end)}).settled()

    def sentence(self, state: "WorldWar5") -> str:
        return f"{state.name(self.seat)} retreats to {label(self.territory)}."


@dataclass(frozen=True)
class Shrink(Action):
    def apply(self, state: "WorldWar5") -> "WorldWar5":
        start, end = state.lost_battle()
        if ways := state.ways_out(end):
            raise DoubtfulAction(
                f"A beaten piece must retreat if it can. Is {label(end)} cut off from "
                f"{' and '.join(map(label, ways))} on your board?",
                *(Unlink(self.seat, *link(end, way)) for way in ways),
            )
        return state.crush(start, end).settled()

    def sentence(self, state: "WorldWar5") -> str:
        removed = state.battle and not state.crush(*state.battle[:2]).at(state.battle.start)
        return f"{state.name(self.seat)} does not retreat, and the piece {'is removed' if removed else 'shrinks'}."


@dataclass(frozen=True)
class LeaveHome(Action):
    """Confirms that the player means to send out, or retreat, their last piece at home."""

    source = Source.PHONE
    button = "Leave home empty"

    def apply(self, state: "WorldWar5") -> "WorldWar5":
        garrison = state.garrison(self.seat)
        if state.battle and state.battle.won:
            at_stake = garrison == [state.battle.end]
        else:
            state.check_peace()
            at_stake = len(garrison) == 1
        require(at_stake and not state.leaving, "There is nothing to confirm.")
        return state.but(leaving=True)

    def sentence(self, state: "WorldWar5") -> str:
        return f"{state.name(self.seat)} is ready to leave home empty, and be eliminated."


@dataclass(frozen=True)
class Pass(Action):
    source = Source.PHONE
    implied = True

    def apply(self, state: "WorldWar5") -> "WorldWar5":
        require(not state.battle and not state.can_act(self.seat), "You must take an action if you can.")
        return state.next_turn()

    def sentence(self, state: "WorldWar5") -> str:
        return f"{state.name(self.seat)} has nothing to do, and passes."


@dataclass(frozen=True)
class Link(Concession):
    """Corrects the map. Like resigning, it is open to anyone at any time and is not a move."""

    one: str
    other: str

    def apply(self, state: "WorldWar5") -> "WorldWar5":
        require(self.one != self.other and {self.one, self.other} <= CONTINENT_OF.keys(), "Name two territories.")
        linked = self.other in state.world.neighbours(self.one)
        require(linked == isinstance(self, Unlink), "The map already has it that way.")
        return state.but(corrected=state.corrected ^ {link(self.one, self.other)})

    def sentence(self, state: "WorldWar5") -> str:
        return f"The map now links {label(self.one)} and {label(self.other)}."

    def gestures(self, state: "WorldWar5") -> list[Gesture]:
        return either_way(Tap(self.one), Tap(self.other))


@dataclass(frozen=True)
class Unlink(Link):
    def sentence(self, state: "WorldWar5") -> str:
        return f"The map no longer links {label(self.one)} and {label(self.other)}."


def _ask_about(state: "WorldWar5", seat: int, start: str, end: str) -> None:
    require(end in CONTINENT_OF, "Pieces go on the territories of the map.")
    doubts: dict[Action, str] = {}
    if end not in state.world.neighbours(start):
        question = f"Does your board link {label(start)} to {label(end)}? Our stand-in map does not."
        doubts[Link(seat, *link(start, end))] = question
    if not state.leaving and state.garrison(seat) == [start] and not state.at_home(seat, end):
        doubts[LeaveHome(seat)] = "That is your last piece at home, and you are out if it leaves. Do you mean it?"
    if doubts:
        raise DoubtfulAction(" ".join(doubts.values()), *doubts)
