"""Which match each of the server's cameras watches, in what part of its view, and who may change that."""

import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from referee.cameras.feeds import CameraArea, Feed, Frames
from referee.cameras.phone_camera import PhoneFeed
from referee.cameras.secret_tables import SecretTables, why_hidden
from referee.club.guests import Guest
from referee.core.inputs import CameraLost
from referee.errors import Forbidden, NotFound
from referee.matches.library import Library
from referee.matches.match import Match
from referee.people import COMPUTER
from referee.recognition.recogniser import Snapshot
from rules.errors import Refused
from vision.mounted import MountedView
from vision.video_frames import VideoFrame

MOST_VIEWS = 2
"""Of one match."""
_LEAST_AREA = 0.1
_VERSION = 1


@dataclass
class Watch:
    """One camera's view of one match."""

    area: CameraArea
    by: str | None = None
    """The guest who turned the camera to it."""
    view: MountedView = field(default_factory=MountedView)
    refereed: int | None = None
    """The match's `moved_at` as the last picture left it."""
    busy: bool = False
    """One of its pictures is being read or refereed."""
    looked_at: float = 0.0
    """When it was last offered a frame."""
    shown: Snapshot | None = None
    """The table as it last saw it at rest."""
    shown_at: float = 0.0
    """When it was offered that one."""
    news_at: float | None = None
    """When that was read, until it has been refereed."""

    @property
    def is_current(self) -> bool:
        return self.shown is not None and not (self.busy or self.view.unread)

    def bears_on(self, other: "Watch") -> bool:
        """Whether both show the same moment. One that has sent nothing since would not know of a move."""
        return self.looked_at >= other.shown_at and self.is_current and other.is_current


class Cameras:
    def __init__(self, library: Library, cameras: Sequence[Frames] = ()) -> None:
        self.feeds: Mapping[int, Feed] = dict(enumerate(map(Feed, cameras)))
        """By number. It is replaced, never changed, so any thread may go through it."""
        self.fixed = False
        """Nobody may turn a camera to another match."""
        self.on_added: Callable[[int], None] = lambda camera: None
        self._library = library
        kept = library.store.versioned_note("posts", _VERSION)
        first = [(int(n), area, kept.get("by", {}).get(n)) for n, area in kept.get("posts", {}).items()]
        self._watches = {
            (number, area[0]): Watch(CameraArea(*area), by) for number, area, by in (*first, *kept.get("further", ()))
        }
        """By the match's number and the camera's."""
        self._secrets = SecretTables(library)
        self._turning = threading.RLock()

    @property
    def movable(self) -> bool:
        """Whether there is a camera that players may turn to a match."""
        return bool(self.feeds) and not self.fixed

    def add(self, camera: int, feed: Feed) -> None:
        self.feeds = {**self.feeds, camera: feed}
        self.on_added(camera)
        self._library.notify_all()

    def may_replace(self, camera: int) -> None:
        """A new camera may stand where one that has failed or gone did, and so see the same secrets."""
        with self._turning:
            pairs = {*self._watches, *self._secrets.seen}
            working = {number for number, feed in self.feeds.items() if not feed.problem}
            self._secrets.remember({(match, camera) for match, seen_by in pairs if seen_by not in working})

    def remove(self, camera: int) -> None:
        self.feeds = {number: feed for number, feed in self.feeds.items() if number != camera}
        self._library.notify_all()

    def feed(self, camera: int) -> Feed:
        if not (feed := self.feeds.get(camera)):
            raise NotFound(f"This Icewatch has no camera number {camera}.")
        return feed

    def listed(self) -> list[tuple[int, Feed]]:
        """By number, until there is a phone. Then those that work come first, and of those the phones."""
        feeds = list(self.feeds.items())
        if any(isinstance(feed, PhoneFeed) for _, feed in feeds):
            # The server's own may be only a laptop's webcam, which `--camera auto` came upon.
            feeds.sort(key=lambda each: (bool(each[1].problem), not isinstance(each[1], PhoneFeed)))
        return feeds

    def named(self, camera: int | None) -> int:
        """The first that is listed, for a request that names none."""
        return next((number for number, _ in self.listed()), 0) if camera is None else camera

    def watches(self, match: Match) -> dict[int, Watch]:
        """By camera, the earliest first."""
        return {camera: w for (n, camera), w in self._watches.items() if n == match.id and camera in self.feeds}

    def areas(self, match: Match) -> list[CameraArea]:
        return [watch.area for watch in self.watches(match).values()]

    def area(self, match: Match) -> CameraArea | None:
        return next(iter(self.areas(match)), None)

    def feeds_of(self, match: Match) -> dict[int, Feed]:
        feeds = self.feeds
        return {camera: feeds[camera] for camera in self.watches(match) if camera in feeds}

    def watched(self, camera: int) -> list[Match]:
        return self._library.matches(number for number, seen_by in self._watches if seen_by == camera)

    def under_way(self, camera: int) -> list[Match]:
        return [match for match in self.watched(camera) if match.now.in_play]

    def secrets_in_view(self, camera: int) -> list[Match]:
        """While there are any, none of the camera's pictures is shown, and no other game keeps one."""
        watched = self.watched(camera)
        if not watched and isinstance(self.feeds.get(camera), PhoneFeed):  # It may be being aimed at any of them.
            watched = self._library.matches(number for number, _ in self._watches)
        return self._secrets.in_view(camera, watched)

    def before_a_camera(self, match: Match) -> bool:
        """Whether a game's secrets are holding back some camera's pictures."""
        return match.now.keeps_secrets and bool(self._hidden_by(match))

    def _hidden_by(self, match: Match) -> dict[int, Feed]:
        return {camera: feed for camera, feed in self.feeds.items() if match in self.secrets_in_view(camera)}

    def put_away(self, match: Match) -> None:
        """Take the host's word that a paused game has left the table."""
        with self._turning:
            cameras = self._hidden_by(match)
            for feed in cameras.values():
                feed.frame = None  # It may be from before.
            self._secrets.put_away(match)
        for each in (match, *(other for camera in cameras for other in self.watched(camera))):
            each.changes.notify()

    def newest_frame(self, camera: int, sharp: bool = True) -> VideoFrame:
        """For anyone at the table to see. A phone has to be asked for a `sharp` one, which takes a moment."""
        feed = self.feed(camera)
        frame = feed.newest_sharp() if sharp and not self.secrets_in_view(camera) else feed.frame
        if secret := self.secrets_in_view(camera):
            raise Forbidden(why_hidden(secret[0]))
        if frame is None:
            raise NotFound(feed.problem or "The camera has sent no picture.")
        return frame

    def watch(self, match: Match, area: CameraArea | None, by: Guest | None = None, also: bool = False) -> None:
        """Watch a match from there, or not at all. Any other that was watched in the same place no longer is.

        A camera that is new to the match takes the place of those it has, unless it is to watch it `also`.
        """
        if area and self.feed(area.camera) and min(area.right - area.left, area.bottom - area.top) < _LEAST_AREA:
            raise Refused("That area is too small to hold a game.")
        now = match.now
        taken = any(seat.holder not in (None, COMPUTER.id) for seat in now.seats)
        if by and area and now.in_play and taken and not (by.host or now.playable_by(by.person)):
            raise Forbidden("Only its players or the host can turn the camera to a game in play.")
        with self._turning:
            present = self.watches(match)
            kept = {*present, area.camera} if area and (also or area.camera in present) else set()
            if len(kept) > MOST_VIEWS:
                raise Refused(f"A game can have {MOST_VIEWS} cameras at most.")
            changes: dict[tuple[Match, int], CameraArea | None] = {
                (match, camera): None for number, camera in self._watches if number == match.id and camera not in kept
            }
            if area:
                changes |= {(other, area.camera): None for other in self._crowded(area)} | {(match, area.camera): area}
            self._turn(changes, by)

    def _crowded(self, area: CameraArea) -> list[Match]:
        return [match for match in self.watched(area.camera) if area.crowds(self._watches[match.id, area.camera].area)]

    def stop(self, camera: int, by: Guest | None) -> None:
        with self._turning:
            self._turn({(match, camera): None for match in self.watched(camera)}, by)

    def offer_to(self, match: Match, by: Guest, after: Match | None = None) -> None:
        """Watch a new match with the first camera that is free, or else the first that its starter may take.

        One that watched the match that it comes `after` is at the right table. Two that watched one game stay together.
        """
        feeds, earlier = dict(self.listed()), self.watches(after) if after else {}

        def drawbacks(camera: int) -> tuple[bool, ...]:
            feed = feeds[camera]
            return feed.absent, bool(self.under_way(camera)), camera not in earlier, bool(feed.problem)

        with self._turning:
            for camera in sorted(feeds, key=drawbacks):
                partners = [area for last in self.watched(camera) for area in self.areas(last) if area.camera != camera]
                try:
                    self.watch(match, CameraArea(camera), by)
                except Forbidden:
                    continue
                for area in partners:
                    with suppress(Refused):
                        self.watch(match, area, by, also=True)
                return

    def _turn(self, changes: Mapping[tuple[Match, int], CameraArea | None], by: Guest | None) -> None:
        if not self.movable:
            raise Refused("This Icewatch has no camera that can be turned to a game.")
        before = self._watches
        moved = [(match, before[match.id, camera]) for match, camera in changes if (match.id, camera) in before]
        for match, watch in moved:
            if by and not _may_take(match, watch, by):
                raise Forbidden(
                    f"The camera is watching a game of {match.game.name}. Only its players or the host can take it."
                )
        self._secrets.remember(set(before))
        # A match in the bin comes back unwatched, since its place may have been taken.
        listed = {match.id for match in self._library.matches({number for number, _ in before})}
        watches = {key: watch for key, watch in before.items() if key[0] in listed}
        for (match, camera), area in changes.items():
            if area:
                watches[match.id, camera] = Watch(area, by.id if by else None)
            else:
                watches.pop((match.id, camera), None)
        self._keep(watches)
        for match in dict.fromkeys(match for match, _ in changes):
            match.changes.notify()
            if match in dict(moved) and not self.watches(match):
                match.apply(CameraLost(_taken(match, by, elsewhere=any(changes.values()))))

    def _keep(self, watches: dict[tuple[int, int], Watch]) -> None:
        first = {number: watch for (number, _), watch in reversed(watches.items())}
        note = {
            "version": _VERSION,
            "posts": {number: watch.area for number, watch in first.items()},
            "by": {number: watch.by for number, watch in first.items()},
            "further": [(n, watch.area, watch.by) for (n, _), watch in watches.items() if watch is not first[n]],
        }
        self._library.store.set_note("posts", note)
        self._watches = watches


def _may_take(match: Match, watch: Watch, guest: Guest) -> bool:
    """Anyone may play an open seat, so of those who have not sat down only the one who turned the camera counts."""
    now = match.now
    player = now.held_by(guest.person) or (watch.by == guest.id and now.playable_by(guest.person))
    return guest.host or not now.in_play or bool(player)


def _taken(match: Match, by: Guest | None, elsewhere: bool) -> str:
    seats = match.now.held_by(by.person) if by else []
    who = f"Player {seats[0]}" if seats else "A player" if by and not by.host else "The host"
    return f"{who} {'turned the camera to another game' if elsewhere else 'stopped the camera watching this game'}."
