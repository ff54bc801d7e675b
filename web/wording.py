"""The log's and the rules' sentences, as a page shows them."""

import functools
import re
from collections.abc import Callable, Collection, Mapping, Sequence

from referee.core.state import MatchState
from referee.people import Seat
from rules.stand_ins import reworded
from rules.state import State

Wording = Callable[[str], str]


def named(text: str, seats: Sequence[Seat], state: State | None = None) -> str:
    """The rules say "Player 2", or in some games "Red". The page says the name that was typed."""
    roles = {state.name(seat): seat for seat in state.setup.seats} if state else {}
    return _replacing(tuple(_names(seats, roles).items()))(text)


def log_formatter(now: MatchState, places: Mapping[str, str] | None = None) -> Wording:
    """For the words of events and calls, which are in the table's colours already. `places` are players' own names."""
    state, unknown = now.position, uncoloured(now)
    roles = {reworded(state.name(seat), state.setup): seat for seat in state.setup.seats if seat not in unknown}
    return _replacing((*_names(now.seats, roles).items(), *(places or {}).items()))


def text_formatter(now: MatchState, places: Mapping[str, str] | None = None) -> Wording:
    """For the rules' own words."""
    name, setup = log_formatter(now, places), now.position.setup
    return lambda text: name(reworded(text, setup))


def uncoloured(now: MatchState) -> Collection[int]:
    """Until these seats have said which colour is theirs, neither it nor its score is put to their name."""
    return now.uncoloured if now.colour_question else ()


def _names(seats: Sequence[Seat], roles: Mapping[str, int]) -> dict[str, str]:
    called = {f"Player {number}": number for number in range(1, len(seats) + 1)} | dict(roles)
    return {word: seats[number - 1].name or word for word, number in called.items()}


@functools.lru_cache(256)
def _replacing(pairs: tuple[tuple[str, str], ...]) -> Wording:
    """In one pass, so that a name is never taken for another word to replace."""
    words = {"a orange": "an orange"} | dict(pairs)
    longest_first = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    # "Player 1 plays Red" is about the colour itself.
    pattern = re.compile(rf"(?<!\w)(?<!plays )(?:{longest_first})(?!\w)")
    return functools.partial(pattern.sub, lambda found: words[found[0]])


def status(state: State, provisional: bool = False) -> str:
    if outcome := state.outcome():
        winners = " and ".join(map(state.name, outcome.winners)) or "Nobody"
        ending = "s" * (len(outcome.winners) < 2)
        return f"{winners} seem{ending} to win" if provisional else f"{winners} win{ending}"
    actors = [seat or state.turn for seat in state.actors() if seat or state.turn]
    if len(actors) > 1 and len(actors) == len(state.playing()):
        return "Everyone plays"
    return f"{' and '.join(map(state.name, actors))} to play" if actors else "Roll or draw"
