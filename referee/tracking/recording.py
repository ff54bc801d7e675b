"""Following a game that has already been played, with nobody there to answer."""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence

from referee.tracking.events import Event, Kind
from referee.tracking.survey import likeliest_setup
from referee.tracking.tracker import Tracker
from rules.actions import Action, IllegalAction
from rules.game import Game
from rules.options import Setup
from vision.photos import Picture
from vision.reader import Reader


def follow(
    game: Game,
    frames: Iterable[tuple[int, Picture]],
    reader: Reader,
    setup: Setup | None,
    taps: Mapping[int, Sequence[Action]],
) -> Iterator[tuple[int, Event]]:
    """Each event, with the number of its frame. With no `setup`, the table shows how many are playing."""
    tracker = Tracker(game, setup or game.setup())
    untold = deque((after, action) for after in sorted(taps) for action in taps[after])
    frame, reading = 0, None

    def told_before(limit: float) -> Iterator[tuple[int, Event]]:
        while untold and untold[0][0] < limit:
            after, action = untold.popleft()
            try:
                events = tracker.tell(action)
            except IllegalAction as refusal:
                text = f"A phone reported something that does not fit the game as it was followed. {refusal}"
                events = [Event(Kind.QUESTION, text, tracker.state, (action,))]
            yield from ((after, event) for event in events)

    for frame, picture in frames:
        yield from told_before(frame)
        reading = reader.read(picture, tracker.stock, reading, tracker.reads_prints)
        if not setup and not tracker.state and (likeliest := likeliest_setup(game, reading.table)) != tracker.setup:
            tracker = Tracker(game, likeliest)
        for event in tracker.see(reading.table):
            # Nobody will come back to finish a turn, so a foul closes it.
            closed = tracker.finish() if event.kind is Kind.FOUL else []
            yield from ((frame, each) for each in (*closed, event))
    yield from told_before(math.inf)
    yield from ((frame, event) for event in tracker.finish())
