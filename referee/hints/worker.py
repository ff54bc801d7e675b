"""Searching in a process of its own, so that the referee and the pages never wait for it."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from cachetools import LRUCache

from referee.hints.advice import Strength
from referee.hints.hinting import Hint, adviser_for, hint
from referee.hints.review import Assessment, PlayedTurn, Review, assess, prospects_of, review
from rules.jottings import Known
from rules.state import State

Answer = TypeVar("Answer")

_NICENESS = 5
_REVIEW_S, _REVIEW_S_A_TURN = 10.0, 0.4
_REVIEWS_KEPT = 8


class Hinter:
    """Questions are answered one at a time, in order. If the process dies, the next question starts another.

    Reviews ask about one position at a time, so a hint waits for that position and not for the whole game.
    """

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._parent_pipe: tuple[Connection, ...] = ()
        self._closed = False
        self._reviewer = ThreadPoolExecutor(1, "review")
        self._lock, self._reviewing = threading.Lock(), threading.Lock()
        self._reviews: LRUCache[object, Future[Review]] = LRUCache(_REVIEWS_KEPT)

    def ask(
        self,
        state: State,
        seat: int,
        seconds: float = 2.0,
        strength: Strength = Strength.STRONG,
        seed: int = 0,
        known: Known | None = None,
    ) -> Future[Hint]:
        return self._submit(hint, state, seat, seconds, strength, seed, known)

    def prospects(self, state: State, seat: int, seconds: float) -> Future[float]:
        return self._submit(prospects_of, state, seat, seconds)

    def review(self, states: Sequence[State], turns: Sequence[PlayedTurn]) -> Future[Review]:
        """The last few are kept, so that everyone who studies a game sees the same one, and only the first waits."""
        key, seconds = (*states, *turns), min(_REVIEW_S, _REVIEW_S_A_TURN * len(states))
        with self._reviewing:
            kept = self._reviews.get(key)
            if kept is None or (kept.done() and kept.exception()):
                kept = self._reviews[key] = self._reviewer.submit(review, [*states], [*turns], seconds, self._assess)
            return kept

    def warm(self, game_id: str | None = None) -> Future[int]:
        """Start the process and ready a game's adviser before anyone waits for them. Gives the process's id."""
        return self._submit(_warm, game_id)

    def close(self) -> None:
        """Stop at once. Questions still unanswered fail."""
        with self._lock:
            pool, self._pool, self._closed = self._pool, None, True
            for end in self._parent_pipe:
                end.close()
        if pool:
            pool.shutdown(wait=False)

    def _assess(self, state: State, seconds: float) -> Assessment:
        return self._submit(assess, state, seconds).result()

    def _submit(self, work: Callable[..., Answer], *arguments: Any) -> Future[Answer]:
        with self._lock:
            if self._closed:
                raise BrokenProcessPool("The server is stopping.")
            try:
                return self._running().submit(work, *arguments)
            except BrokenProcessPool:
                self._pool = None
                return self._running().submit(work, *arguments)

    def _running(self) -> ProcessPoolExecutor:
        if not self._pool:
            # Spawned, because forking a server that has threads and an open camera is not safe.
            spawn = multiprocessing.get_context("spawn")
            self._parent_pipe = spawn.Pipe(duplex=False)
            self._pool = ProcessPoolExecutor(1, spawn, _init_worker, self._parent_pipe[:1])
        return self._pool


def _init_worker(parent_pipe: Connection) -> None:
    # Ctrl-C reaches this process too, but stopping is the server's business.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    threading.Thread(target=_exit_with_parent, args=(parent_pipe,), daemon=True).start()


def _exit_with_parent(parent_pipe: Connection) -> None:
    """Nothing is ever sent. The other end closes when the server stops or dies, even in the middle of a search."""
    wait([parent_pipe])
    os._exit(0)


def _warm(game_id: str | None) -> int:
    if game_id and (warm := getattr(adviser_for(game_id), "warm", None)):
        warm()
    return os.getpid()
