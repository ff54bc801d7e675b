"""A name on the local network, by mDNS, so that nobody has to type an address."""

import contextlib
import logging
import threading
from collections.abc import Callable, Iterator, Sequence

import zeroconf

from web.lan import lan_addresses

_KIND = "_http._tcp.local."
_LOOK_EVERY_S = 10.0
_ASKING_MS = 1500
"""A host may hold back for a second an answer that it has just given."""
_MOST_NAMES = 20
_FAILURES = (OSError, RuntimeError, zeroconf.Error)
_log = logging.getLogger(__name__)


@contextlib.contextmanager
def announced(name: str, port: int, addresses: Callable[[], Sequence[str]]) -> Iterator[None]:
    """Answer to NAME.local while the block runs. An empty name announces nothing."""
    stop = threading.Event()
    thread = threading.Thread(target=_follow, args=(name, port, addresses, stop), name="mDNS", daemon=True)
    if name:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        if name:
            thread.join(5)


def rival(name: str) -> str | None:
    """The address of another machine that answers to NAME.local. Asking takes a moment."""
    if name and (ours := lan_addresses()):
        with contextlib.suppress(*_FAILURES), zeroconf.Zeroconf(interfaces=ours) as responder:
            return _rival(responder, name, ours, ask=True)
    return None


def free_name(wanted: str) -> str:
    """That name, or else the first that is free of NAME-2, NAME-3 and so on."""
    names = (wanted, *(f"{wanted}-{number}" for number in range(2, _MOST_NAMES)))
    return next((name for name in names if not rival(name)), wanted)


def _follow(name: str, port: int, addresses: Callable[[], Sequence[str]], stop: threading.Event) -> None:
    """A Pi starts serving before its Wi-Fi is up, and may later move to its hotspot, so keep looking."""
    reported = ""
    while not stop.is_set():
        try:
            if current := list(addresses()):
                _answer(name, port, current, lambda: None if stop.wait(_LOOK_EVERY_S) else list(addresses()))
                reported = ""
                continue
        except _FAILURES as error:
            problem = f"{name}.local could not be announced ({error!r}). Use the address meanwhile."
            if isinstance(error, zeroconf.NonUniqueNameException):
                problem = f"Another machine is already called {name}.local. Change `name` in the settings."
            if problem != reported:
                _log.warning(reported := problem)
        stop.wait(_LOOK_EVERY_S)


def _answer(name: str, port: int, ours: list[str], next_look: Callable[[], list[str] | None]) -> None:
    """Returns when a look finds other addresses than `ours`."""
    with zeroconf.Zeroconf(interfaces=ours) as responder:
        # Registering checks the name of the service, but not that of the host, which is the one that phones ask for.
        if _rival(responder, name, ours, ask=True):
            raise zeroconf.NonUniqueNameException
        responder.register_service(
            zeroconf.ServiceInfo(_KIND, f"{name}.{_KIND}", port, server=f"{name}.local.", parsed_addresses=ours)
        )
        while next_look() == ours:
            if _rival(responder, name, ours, ask=False):
                raise zeroconf.NonUniqueNameException


def _rival(responder: zeroconf.Zeroconf, name: str, ours: list[str], ask: bool) -> str | None:
    """Without `ask`, it goes by the answers that have been overheard."""
    # No such service exists, so the request waits for every host of that name, and not only for the first to answer.
    hosts = zeroconf.ServiceInfo(_KIND, f"icewatch name check.{_KIND}", server=f"{name}.local.")
    if ask:
        # An answer sent to this machine alone might go to Avahi, which shares the port.
        hosts.request(responder, _ASKING_MS, zeroconf.DNSQuestionType.QM)
    else:
        hosts.load_from_cache(responder)
    found = hosts.parsed_addresses(zeroconf.IPVersion.V4Only)
    return next((address for address in found if address not in ours and not address.startswith("127.")), None)
