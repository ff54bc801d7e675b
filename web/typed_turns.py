"""A turn that a player types or pastes, in the notation of the game's records."""

import re
from collections.abc import Mapping

from referee.errors import Forbidden, OutOfDate
from referee.matches.match import Match
from referee.people import Person
from rules.actions import Action, Unreadable
from rules.state import State
from rules.text import lines_of

_MOST_ACTIONS = 60


def play_typed(match: Match, person: Person, revision: int, text: str, names: Mapping[str, str]) -> None:
    """`names` are those that players have given to places."""
    now = match.now
    if not (playable := now.playable_by(person)):
        raise Forbidden("Only a player can do that. Take a seat first.")
    if revision < now.moved_at:
        raise OutOfDate("The game has moved on. Take another look.")
    seat = next((seat for seat in now.position.actors() if seat in playable), playable[0])
    actions = _read(now.position, seat, _with_usual_names(text, names))
    # Trying a turn first keeps a slip from leaving it half played. With secrets it would let a player test guesses.
    trial = now.position
    for action in () if now.game.has_secrets else actions:
        if not now.may_act(person, action.seat, trial):
            raise Forbidden("This phone does not play that seat.")
        trial = trial.play(action)
    for action in actions:
        events = match.tracker.tell(action, person, revision)
        revision = events[-1].revision if events else revision


def _with_usual_names(text: str, names: Mapping[str, str]) -> str:
    usual = {name.casefold(): place for place, name in names.items()}
    return re.sub(r"[^\s,;]+", lambda word: usual.get(word[0].casefold(), word[0]), text)


def _read(state: State, seat: int, text: str) -> list[Action]:
    lines = [line.text for line in lines_of(text.splitlines(), state.setup.players)]
    try:
        actions = state.read_turn("; ".join(lines))
    except Unreadable as problem:
        # The general form starts each action with its seat, which a player need not type.
        parts = [part.strip() for line in lines for part in line.split(";") if part.strip()]
        try:
            actions = [state.parse_action(part if part[0].isdigit() else f"{seat} {part}") for part in parts]
        except Unreadable:
            raise problem from None
    if not 0 < len(actions) <= _MOST_ACTIONS:
        raise Unreadable(f"Write one turn, of at most {_MOST_ACTIONS} actions.")
    return actions
