"""One hint: ask the game's own adviser or the general search, then put the answer in words."""

import importlib
import importlib.util
from dataclasses import dataclass
from random import Random
from typing import Any

from referee.hints import search
from referee.hints.advice import Advice, Budget, NoHint, Strength
from referee.hints.games import why_no_hints
from rules.actions import CHANCE, Action, EndTurn
from rules.jottings import Known
from rules.layout import Place, Site
from rules.pieces import Piece
from rules.state import State

THINKING = 0.9
"""The share of the time spent searching. The rest is for the last step of a search to end, and for the wording."""


@dataclass(frozen=True)
class Hint:
    actions: tuple[Action, ...]
    """The rest of the seat's turn, as far as the next roll or the next thing that it cannot foresee."""
    turn: str
    why: str
    wins: bool
    after: State | None
    """The seat's view afterwards, unless that depends on something hidden from it."""
    warnings: tuple[str, ...]
    steps: tuple[str, str, str]
    """A nudge, the piece, and the whole turn."""
    places: tuple[str, ...]
    """The places of the layout that the turn involves."""


def hint(
    state: State,
    seat: int,
    seconds: float = 2.0,
    strength: Strength = Strength.STRONG,
    seed: int = 0,
    known: Known | None = None,
) -> Hint:
    """A good turn for a seat, found from its own view and what it has noted, or NoHint."""
    return hint_within(state, seat, Budget(seconds * THINKING, strength), seed, known)


def hint_within(state: State, seat: int, budget: Budget, seed: int, known: Known | None = None) -> Hint:
    advice = advise(state, seat, budget, Random(seed), known)
    view, rng = state.view(seat), Random(seed)
    sentences = []
    after: State | None = view
    for action in advice.actions:
        sentences.append(action.sentence(after or view))
        if action.secret:
            # Its sentence is made for everyone's ears, and so leaves out the choice itself.
            sentences.append(f"Yours: {str(action).partition(' ')[2]}.")
        after = after and search.foreseen(after, action, rng)
    wins = bool(after and (outcome := after.outcome()) and seat in outcome.winners)
    places = _places(view, seat, advice.actions)
    return Hint(
        actions=advice.actions,
        turn=view.write_turn(advice.actions),
        why=advice.why,
        wins=wins,
        after=after,
        warnings=advice.warnings,
        steps=(_nudge(advice, wins), _piece(advice, places), " ".join(sentences)),
        places=tuple(place.name for place in places),
    )


def advise(state: State, seat: int, budget: Budget, rng: Random, known: Known | None = None) -> Advice:
    if reason := why_no_hints(state.setup.game):
        raise NoHint(reason)
    if state.outcome():
        raise NoHint("The game is over.")
    if seat not in state.actors() or seat == CHANCE:
        raise NoHint("The roll or draw comes first." if CHANCE in state.actors() else "It is not your turn.")
    # Nothing past this line is given the state itself, so no secret can sway a hint.
    view = state.view(seat)
    adviser = adviser_for(state.setup.game)
    if hasattr(adviser, "advise_knowing"):
        return adviser.advise_knowing(view, seat, known or {}, rng)
    return (adviser and adviser.advise(view, seat, budget, rng)) or search.advise(view, seat, budget, rng)


def adviser_for(game_id: str) -> Any:
    name = f"{__package__}.games.{game_id.replace('-', '_').replace('.', '_')}"
    return importlib.import_module(name) if importlib.util.find_spec(name) else None


def _places(view: State, seat: int, actions: tuple[Action, ...]) -> list[Place]:
    named = {place.name: place for place in view.layout(seat) if place.site is not Site.AWAY}
    words = [value for action in actions for value in vars(action).values() if isinstance(value, str)]
    return [named[word] for word in dict.fromkeys(words) if word in named]


def _nudge(advice: Advice, wins: bool) -> str:
    if wins:
        return "You can win this turn."
    if advice.warnings:
        return advice.warnings[0]
    verbs = dict.fromkeys(action.verb().replace("-", " ") for action in advice.actions if type(action) is not EndTurn)
    return f"The idea: {', then '.join(verbs) or 'do no more this turn'}."


def _piece(advice: Advice, places: list[Place]) -> str:
    piece = next((value for value in vars(advice.actions[0]).values() if isinstance(value, Piece)), None)
    if piece or places:
        return f"Look at {' at '.join([*([f'the {piece}'] if piece else []), *map(str, places[:1])])}."
    return advice.why
