import queue

import pytest
import zeroconf

from icewatch import mdns
from icewatch.mdns import announced


@pytest.fixture
def heard(monkeypatch):
    """What would have been said on the network. Nothing is sent."""

    class Responder:
        def __init__(self, interfaces):
            pass

        def __enter__(self):
            return self

        def __exit__(self, *_):
            said.put("goodbye")

        def register_service(self, service):
            if service.server == "taken.local.":
                said.put("taken")
                raise zeroconf.NonUniqueNameException
            said.put((service.server, service.port, service.parsed_addresses()))

    said = queue.Queue()
    monkeypatch.setattr(zeroconf, "Zeroconf", Responder)
    monkeypatch.setattr(mdns, "_LOOK_EVERY_S", 0.01)
    return said


def test_the_name_follows_the_machine_from_no_network_to_one_and_then_another(heard):
    addresses = []
    with announced("club", 8000, lambda: addresses):
        addresses = ["127.0.0.2"]
        assert heard.get(timeout=20) == ("club.local.", 8000, ["127.0.0.2"])
        addresses = ["127.0.0.3"]
        assert [heard.get(timeout=20) for _ in range(2)] == ["goodbye", ("club.local.", 8000, ["127.0.0.3"])]
    assert heard.get(timeout=20) == "goodbye"


def test_a_name_that_is_taken_is_reported_and_stops_nothing(heard, caplog):
    with announced("taken", 8000, lambda: ["127.0.0.1"]):
        assert heard.get(timeout=20) == "taken"
    assert "already called taken.local" in caplog.text


def test_no_name_no_announcement(heard):
    with announced("", 8000, lambda: ["127.0.0.1"]), pytest.raises(queue.Empty):
        heard.get(timeout=0.1)
