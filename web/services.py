"""What every request may use."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field

from flask import current_app, g, request

from referee.cameras.feeds import Frames
from referee.cameras.paired_phones import PairedPhones
from referee.cameras.watching import Cameras
from referee.club.guests import Guest
from referee.club.roster import Roster
from referee.club.throwdown import Organiser
from referee.club.tournaments import TournamentDesk
from referee.hints import Hinter
from referee.matches.change_signal import ChangeSignal
from referee.matches.library import Library
from referee.matches.opponent import Opponent
from referee.matches.timekeeper import Timekeeper
from referee.people import Person
from referee.recognition.evenings import Evenings
from referee.recognition.recogniser import Recogniser
from referee.recognition.scorebook import Scorebook
from web.auth import Auth
from web.lan import Listener, Tickets
from web.recent import Recent

WORKERS = 128
"""Enough that waiting phones, uploads, downloads, hints, reviews and two for each camera phone leave some free."""
PHONE_HAS_GONE = "waitress.client_disconnected"
"""A function in each request's environment. The HTTPS server gives it too."""
MOST_WAITING = 80
MOST_UPLOADS = 8
MOST_DOWNLOADS = 4
MOST_HINTS = 8
MOST_REVIEWS = 6
LONGEST_WAIT_S = 20


@dataclass
class Services:
    library: Library
    auth: Auth
    frames: Sequence[Frames] = ()
    listener: Listener = field(default_factory=Listener)
    authority: bytes | None = None
    """The certificate that a phone may install, if Icewatch made its own."""
    tickets: Tickets = field(default_factory=Tickets)
    hinter: Hinter = field(default_factory=Hinter)
    timekeeper: Timekeeper = field(default_factory=Timekeeper)
    looks: Recent = field(default_factory=Recent)
    waiting: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(MOST_WAITING))
    uploads: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(MOST_UPLOADS))
    importing: threading.Semaphore = field(default_factory=threading.Semaphore)
    downloads: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(MOST_DOWNLOADS))
    thinking: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(MOST_HINTS))
    reviewing: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(MOST_REVIEWS))
    decoding: threading.Lock = field(default_factory=threading.Lock)
    closing: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self) -> None:
        self.recogniser = Recogniser(self.library.store)
        self.cameras = Cameras(self.library, self.frames)
        self.phones = PairedPhones(self.library.store, self.cameras)
        self.organiser = Organiser(self.library)
        self.desk = TournamentDesk(self.library)
        self.roster = Roster(self.library, self.organiser, self.desk)
        self.scorebook = Scorebook(self.library.store, self.recogniser.own_set)
        self.evenings = Evenings(self.library.store, self.scorebook)
        self.opponent = Opponent(self.hinter, self.closing)
        self.library.listeners += [self.timekeeper.notice, self.opponent.notice]

    @property
    def name(self) -> str:
        """The name or address that the server was told to listen on."""
        return self.listener.host

    @property
    def address(self) -> str:
        """Where the phone that is asking, and others on its network, find the server."""
        return self.listener.address(request.remote_addr or "")

    @property
    def secure_address(self) -> str:
        return self.listener.address(request.remote_addr or "", secure=True)


def services() -> Services:
    return current_app.extensions["icewatch"]


def guest() -> Guest:
    return g.guest


def person() -> Person:
    return guest().person


def wait_for_change(changes: ChangeSignal, tag: str) -> None:
    """With no room to wait the phone is answered at once, and asks again in a second."""
    if not services().waiting.acquire(blocking=False):
        return
    try:
        gone = request.environ.get(PHONE_HAS_GONE, bool)
        for _ in range(LONGEST_WAIT_S):
            if changes.wait(tag, 1) or gone() or services().closing.is_set():
                break
    finally:
        services().waiting.release()
    g.guest = services().auth.guest(request)  # They may have been removed meanwhile.
