"""What `serve` and `demo` share: say where the server is, and wait to be stopped."""

import contextlib
import ctypes
import gc
import platform
import signal
import sys

from icewatch.output import emit, say, show_qr, why_browsers_warn
from web.server import Server

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8


def prepare_for_many_threads() -> None:
    """Call it before any start. These settings are the whole process's, so the server leaves them to its command."""
    # While a picture is being read, an answer waits this long for the interpreter after each read or write.
    sys.setswitchinterval(0.0005)
    # A full collection stops every thread, and would spend most of that time on the libraries' own objects.
    gc.freeze()
    if platform.libc_ver()[0] == "glibc":
        # Or each of dozens of heaps would keep the memory of the largest photo that its threads had read.
        tune = ctypes.CDLL(None).mallopt
        tune(_M_ARENA_MAX, 1)
        tune(_M_MMAP_THRESHOLD, 4 * 2**20)


def greet(server: Server, as_json: bool, page: str = "") -> None:
    auth, secure = server.auth, server.listener.address(secure=True)
    link, host_link = auth.invitation(server.address) + page, auth.invitation(secure, host=True) + page
    if as_json:
        emit(
            {
                "url": link,
                "host": host_link,
                "address": server.address,
                "port": server.port,
                "https_port": server.listener.https_port,
                "code": auth.code,
                "host_code": auth.host_code,
            }
        )
        return
    say(f"Players scan this on the same network, or open {server.address} and type the code {auth.code}:")
    show_qr(link)
    if server.listener.https_port and (own := server.listener.own_address):
        say(f"Open Icewatch as its host on this machine at {auth.invitation(own, host=True)}")
        say(f"or on any other at {host_link}")
    else:
        say(f"Open Icewatch as its host at {host_link}")
    if server.has_own_certificate:
        say(why_browsers_warn(server.address))
    say("Keep the host's link to yourself: its code can delete games.")
    say("Press Ctrl-C to stop.")


def wait_until_stopped(server: Server, greet_again: bool = False) -> None:
    """`greet_again` prints new links whenever the machine's address changes."""
    shown = server.address
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt):
        while not server.stopping.wait(1):  # On Windows an endless wait cannot be interrupted.
            if greet_again and (address := server.address) != shown:
                shown = address
                greet(server, as_json=False)
