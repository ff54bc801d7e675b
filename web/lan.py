"""This machine's place on the network, read from its own interfaces."""

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

import ifaddr

_PRIVATE_ENDINGS = (".local", ".lan", ".home.arpa", ".internal", ".localhost")
_VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vmnet", "tun", "utun", "tailscale")


def lan_addresses() -> list[str]:
    """The IPv4 addresses that a phone might reach, likeliest first."""
    found = [
        (adapter.nice_name.startswith(_VIRTUAL_ADAPTERS), ip_address(ip.ip))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
    found.sort(key=lambda each: (each[0], each[1].is_link_local, not each[1].is_private))
    return [str(address) for _, address in found if not address.is_loopback]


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
        return bool(name) and (known or "." not in name or name.endswith(_PRIVATE_ENDINGS))
    return True
