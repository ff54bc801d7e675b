"""Following a game that has already been played, with nobody there to answer."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial

from referee.following.follower import Follower
from referee.tracking import Event, Kind
from referee.tracking.survey import likeliest_setup
from rules.actions import Action, IllegalAction
from rules.errors import Refused
from rules.game import Game
from rules.options import Setup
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
    follower, view = Follower(game, setup or game.setup()), MountedView()
    untold = deque((after, action) for after in sorted(taps) for action in taps[after])
    number = None

    def told_before(limit: float) -> Iterator[tuple[int, Event]]:
        while untold and untold[0][0] < limit:
            after, action = untold.popleft()
            try:
                events = follower.tell(action)
            except IllegalAction as refusal:
                text = f"A phone reported something that does not fit the game as it was followed. {refusal}"
                events = [Event(Kind.QUESTION, text, follower.tracker.state, (action,))]
            yield from ((after, event) for event in events)

    for still in filter(None, map(view.offer, frames)):
        number, tracker = still.frame.number, follower.tracker
        yield from told_before(number)
        reading = view.read(still, partial(reader.read, stock=tracker.stock, prints=tracker.reads_prints))
        if on_still:
            on_still(still, view.rotation)
        if not reading:
            continue
        if not setup and not tracker.state and (likeliest := likeliest_setup(game, reading.table)) != tracker.setup:
            follower = Follower(game, likeliest)
        for event in follower.see(reading.table):
            # Nobody will come back to finish a turn, so a foul closes it.
            closed = follower.finish() if event.kind is Kind.FOUL else []
            yield from ((number, each) for each in (*closed, event))
    if number is None:
        raise NeverSettled
    yield from told_before(math.inf)
    yield from ((number, event) for event in follower.finish())
    if follower.obscured or view.unread:
        text = "The recording ends before a clear view of the table, so its last play may be missing."
        yield number, Event(Kind.QUESTION, text, follower.tracker.state)
