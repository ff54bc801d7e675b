"""The log's and the rules' sentences, as a page shows them."""

import re
from collections.abc import Callable, Sequence

from referee.core.state import MatchState
from referee.people import Seat
from rules.stand_ins import reworded
from rules.state import State


def named(text: str, seats: Sequence[Seat]) -> str:
    """The rules say "Player 2"; the page says the name that was typed."""
    names = {str(number): seat.name for number, seat in enumerate(seats, 1)}
    return re.sub(r"\bPlayer (\d+)", lambda found: names.get(found[1]) or found[0], text)


def text_formatter(now: MatchState) -> Callable[[str], str]:
    """For the rules' own words. Those of events and calls are in the table's colours already."""
    return lambda text: named(reworded(text, now.position.setup), now.seats)


def status(state: State, provisional: bool = False) -> str:
    if outcome := state.outcome():
        winners = " and ".join(map(state.name, outcome.winners)) or "Nobody"
        ending = "s" * (len(outcome.winners) < 2)
        return f"{winners} seem{ending} to win" if provisional else f"{winners} win{ending}"
    actors = [seat or state.turn for seat in state.actors() if seat or state.turn]
    if len(actors) > 1 and len(actors) == len(state.playing()):
        return "Everyone plays"
    return f"{' and '.join(map(state.name, actors))} to play" if actors else "Roll or draw"
