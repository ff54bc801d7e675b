"""Following a game that has already been played, with nobody there to answer."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial

from referee.core.calls import Ruling
from referee.core.events import Event, Kind
from referee.positions.recognise import likeliest_setup
from referee.tracking.tracker import Tracker, looked_for
from rules.actions import Action, Concession, IllegalAction
from rules.errors import Refused
from rules.game import Game
from rules.options import Setup
from rules.table import Table
from vision.mounted import MountedView
from vision.reader import Reader
from vision.video_frames import Still, VideoFrame


class NeverSettled(Refused):
    """The recording has no frame in which the table can be read."""


def follow(
    game: Game,
    frames: Iterable[VideoFrame],
    reader: Reader,
    setup: Setup | None,
    taps: Mapping[int, Sequence[Action]],
    on_still: Callable[[Still, int], object] | None = None,
) -> Iterator[tuple[int, Event]]:
    """Each event, with the number of its frame. With no `setup`, the table shows how many are playing.

    `on_still` is given each still that is read, and the degrees by which it had to be turned.
    """
    tracker, view = Tracker(game, setup or game.setup()), MountedView()
    untold = deque((after, action) for after in sorted(taps) for action in taps[after])
    number = None

    def told_before(limit: float) -> Iterator[tuple[int, Event]]:
        while untold and untold[0][0] < limit:
            after, action = untold.popleft()
            yield from ((after, event) for event in told_unattended(tracker, action))

    for still in filter(None, map(view.offer, frames)):
        number = still.frame.number
        yield from told_before(number)
        wanted = looked_for(tracker.match)
        reading = view.read(still, partial(reader.read, prints=wanted.prints, lines=wanted.lines))
        if on_still:
            on_still(still, view.rotation)
        if not reading:
            continue
        if not (setup or tracker.state):
            likeliest = likeliest_setup(game, reading.table)
            tracker = tracker if likeliest == tracker.match.position.setup else Tracker(game, likeliest)
        yield from (
            (number, event) for event in seen_unattended(tracker, reading.table, mounted=not still.frame.settled)
        )
    if number is None:
        raise NeverSettled
    yield from told_before(math.inf)
    yield from ((number, event) for event in tracker.finish())
    if tracker.obscured or view.unread:
        text = "The recording ends before a clear view of the table, so its last play may be missing."
        yield number, Event(Kind.QUESTION, text, tracker.match.position, undo_to=tracker.match.undo_to)


def seen_unattended(tracker: Tracker, table: Table, mounted: bool) -> Iterator[Event]:
    for event in tracker.see(table, mounted):
        # Nobody will come back to finish a turn, so a foul closes it.
        closed = tracker.finish() if event.kind is Kind.FOUL else []
        yield from (*closed, event)
    # The players have made their ruling by playing on. It has just been announced.
    if tracker.pending and tracker.pending.played_on:
        yield from tracker.answer(0)


def told_unattended(tracker: Tracker, action: Action) -> Iterator[Event]:
    if (foul := tracker.match.foul) and not isinstance(action, Concession):
        # Their phones took this tap, so the players had settled the foul, or there was none.
        yield from tracker.answer([choice.text for choice in foul.choices].index(Ruling.PUT_BACK))[:1]
    try:
        yield from tracker.tell(action)
    except IllegalAction as refusal:
        text = f"A phone reported something that does not fit the game as it was followed. {refusal}"
        yield Event(Kind.QUESTION, text, tracker.match.position, undo_to=tracker.match.undo_to, actions=(action,))
