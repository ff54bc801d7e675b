import json
import queue
import socket
from types import SimpleNamespace
from typing import NamedTuple

import ifaddr
import pytest
import zeroconf

from icewatch.cli import main


class Ran(NamedTuple):
    status: int
    out: str
    complaints: list[str]

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def icewatch(capfd, monkeypatch, tmp_path):
    """Runs a command, away from the settings of whoever runs the tests."""
    (tmp_path / "settings.toml").write_text('data = "data"\n')
    monkeypatch.setenv("ICEWATCH_SETTINGS", str(tmp_path / "settings.toml"))
    monkeypatch.delenv("ICEWATCH_DEBUG", raising=False)

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        printed = capfd.readouterr()
        return Ran(status, printed.out, printed.err.splitlines())

    return run


@pytest.fixture
def lan(monkeypatch):
    """A made-up network, on which this machine is 192.168.1.7. Nothing is sent."""
    lan = SimpleNamespace(hosts={}, services=set(), failures=[], said=queue.Queue())

    class Responder:
        def __init__(self, interfaces):
            if lan.failures:
                raise lan.failures.pop()
            self.registered = False

        def __enter__(self):
            return self

        def __exit__(self, *_):
            if self.registered:
                lan.said.put("goodbye")

        def register_service(self, service):
            """Like zeroconf's, it checks the name of the service and not that of the host."""
            if service.name in lan.services:
                raise zeroconf.NonUniqueNameException
            self.registered = True
            lan.said.put((service.server, service.port, service.parsed_addresses()))

    class ServiceInfo(zeroconf.ServiceInfo):
        def request(self, *_, **__):
            self.addresses = [socket.inet_aton(address) for address in lan.hosts.get(self.server, ())]

        load_from_cache = request

    monkeypatch.setattr(zeroconf, "Zeroconf", Responder)
    monkeypatch.setattr(zeroconf, "ServiceInfo", ServiceInfo)
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [ifaddr.Adapter("a", "a", [ifaddr.IP("192.168.1.7", 24, "a")])])
    monkeypatch.setattr("icewatch.mdns._LOOK_EVERY_S", 0.01)
    return lan
