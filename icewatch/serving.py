"""What `serve` and `demo` share: say where the server is, and wait to be stopped."""

import contextlib
import ctypes
import platform
import signal
import sys

from icewatch.output import emit, say, show_qr
from web.server import Server

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8


def prepare_for_many_threads() -> None:
    """Call it before any start. These settings are the whole process's, so the server leaves them to its command."""
    # While a picture is being read, an answer waits this long for the interpreter after each read or write.
    sys.setswitchinterval(0.0005)
    if platform.libc_ver()[0] == "glibc":
        # Or each of dozens of heaps would keep the memory of the largest photo that its threads had read.
        tune = ctypes.CDLL(None).mallopt
        tune(_M_ARENA_MAX, 1)
        tune(_M_MMAP_THRESHOLD, 4 * 2**20)


def greet(server: Server, as_json: bool, page: str = "") -> None:
    door = server.door
    link = door.invitation(server.address) + page
    if as_json:
        emit(
            {
                "url": link,
                "address": server.address,
                "port": server.port,
                "code": door.code,
                "host_code": door.host_code,
            }
        )
        return
    say(f"Icewatch is at {link}")
    say("Open that, or scan this with a phone on the same network:")
    show_qr(link)
    say(f"The table's code is {door.code}. The host's, which can also delete games, is {door.host_code}.")
    say("Press Ctrl-C to stop.")


def wait_until_stopped(server: Server) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt):
        while not server.stopping.wait(1):  # On Windows an endless wait cannot be interrupted.
            pass
