"""This machine's place on the network, read from its own interfaces."""

import contextlib
import secrets
import socket
import threading
from dataclasses import dataclass, replace
from ipaddress import IPv4Interface, ip_address
from urllib.parse import urlsplit

import ifaddr
from cachetools import TTLCache

HOTSPOT_ADDRESS = "10.42.0.1"
PRIVATE_ENDINGS = (".local", ".lan", ".home.arpa", ".internal", ".localhost")
_VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vmnet", "tun", "utun", "tailscale")
_MOST_TICKETS, _TICKET_LASTS_S = 1000, 300
_USUAL_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Listener:
    """Where the server listens, and the name that it announces."""

    host: str = "localhost"
    port: int = 80
    name: str = ""
    https_port: int | None = None

    def address(self, phone: str = "", secure: bool = False) -> str:
        """Where a phone finds it now. A Pi serves before its Wi-Fi is up, and may later move to another network.

        The `secure` address is the plain one where there is no HTTPS.
        """
        shown = self.host
        if _means_everywhere(shown):
            shown = next(iter(lan_addresses(phone)), "localhost")
        shown = f"[{shown}]" if ":" in shown else shown
        scheme, port = ("https", self.https_port) if secure and self.https_port else ("http", self.port)
        # Browsers leave the usual port out of what they ask for.
        return f"{scheme}://{shown}" if port == _USUAL_PORTS[scheme] else f"{scheme}://{shown}:{port}"

    def named_address(self, secure: bool = False) -> str | None:
        """What a printed card holds, since it outlasts any one network."""
        return replace(self, host=f"{self.name.lower()}.local").address(secure=secure) if self.name else None

    @property
    def own_address(self) -> str | None:
        """For a browser on this machine, if it listens on loopback too."""
        return replace(self, host="localhost").address() if _means_everywhere(self.host) else None

    def hosts(self) -> list[str]:
        """Every name and address that a certificate should hold."""
        named = [f"{self.name}.local"] if self.name else []
        addresses = lan_addresses(real_only=True) if _means_everywhere(self.host) else [self.host]
        return [*named, HOTSPOT_ADDRESS, *addresses]


class Tickets:
    """They carry a browser's token from one of our hosts to another. Each works once, and for one phone."""

    def __init__(self) -> None:
        self._tokens: TTLCache[tuple[str, str], str] = TTLCache(_MOST_TICKETS, _TICKET_LASTS_S)
        self._lock = threading.Lock()

    def issue(self, token: str, phone: str) -> str:
        ticket = secrets.token_urlsafe(16)
        with self._lock:
            self._tokens[ticket, phone] = token
        return ticket

    def redeem(self, ticket: str, phone: str) -> str | None:
        """Another phone gets nothing, or a guest could pass on their own token and then see that phone's secrets."""
        with self._lock:
            return self._tokens.pop((ticket, phone), None)


def lan_addresses(phone: str = "", real_only: bool = False) -> list[str]:
    """The IPv4 addresses that a phone might reach, likeliest first. Those on its own network lead, if it is known."""
    found = [
        (adapter.nice_name.startswith(_VIRTUAL_ADAPTERS), IPv4Interface((ip.ip, ip.network_prefix)))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
    found.sort(key=lambda each: (each[0], each[1].is_link_local, not each[1].is_private))
    with contextlib.suppress(ValueError):
        found.sort(key=lambda each: ip_address(phone) not in each[1].network)
    return [str(address.ip) for virtual, address in found if not (address.is_loopback or (virtual and real_only))]


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _means_everywhere(host: str) -> bool:
    try:
        return ip_address(host).is_unspecified
    except ValueError:
        return host in ("", "0")


def is_local_name(host: str, also: str = "") -> bool:
    """Whether a Host header is one that no web site could own, and so could not have pointed at this machine."""
    try:
        name = (urlsplit(f"//{host}").hostname or "").rstrip(".")
    except ValueError:
        return False
    try:
        ip_address(name)
    except ValueError:
        known = name in (also.lower(), socket.gethostname().lower())
        return bool(name) and (known or "." not in name or name.endswith(PRIVATE_ENDINGS))
    return True
