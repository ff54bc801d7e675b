"""A name on the local network, by mDNS, so that nobody has to type an address."""

import contextlib
import logging
import threading
from collections.abc import Callable, Iterator, Sequence

_LOOK_EVERY_S = 10.0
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
            thread.join(3)


def _follow(name: str, port: int, addresses: Callable[[], Sequence[str]], stop: threading.Event) -> None:
    """A Pi starts serving before its Wi-Fi is up, and may later move to its hotspot, so keep looking."""
    import zeroconf

    while not stop.is_set():
        current = list(addresses())
        with contextlib.ExitStack() as cleanup:
            try:
                if current:
                    responder = cleanup.enter_context(zeroconf.Zeroconf(interfaces=current))
                    kind, server = "_http._tcp.local.", f"{name}.local."
                    service = zeroconf.ServiceInfo(
                        kind, f"{name}.{kind}", port, server=server, parsed_addresses=current
                    )
                    responder.register_service(service)
            except zeroconf.NonUniqueNameException:
                _log.warning("Another machine is already called %s.local. Change `name` in the settings.", name)
            except (OSError, RuntimeError, zeroconf.Error) as error:
                _log.warning("%s.local could not be announced (%s). Use the address instead.", name, error)
            while not stop.wait(_LOOK_EVERY_S) and list(addresses()) == current:
                pass
