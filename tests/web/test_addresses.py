"""Which address phones are given, on a machine whose networks are made up."""

from types import SimpleNamespace
from urllib.parse import urlsplit

import ifaddr
import pytest

from icewatch import serving
from web.auth import COOKIE
from web.lan import Listener

HOME, HOTSPOT, NAMED = "http://192.168.1.7:8000", "http://10.42.0.1:8000", "http://club.local:8000"


@pytest.fixture(autouse=True)
def networks(services, monkeypatch):
    def adapters():
        return [ifaddr.Adapter("net", "net", [ifaddr.IP(ip, 24, "net")]) for ip in ["127.0.0.1", *addresses]]

    addresses = ["192.168.1.7"]
    monkeypatch.setattr(ifaddr, "get_adapters", adapters)
    services.listener = Listener("0.0.0.0", 8000, "Club")
    return addresses


@pytest.fixture
def browser_at(app):
    def made(address="192.168.1.50"):
        client = app.test_client()
        client.environ_base["REMOTE_ADDR"] = address
        return client

    return made


@pytest.fixture
def scan(services):
    """Opens an invitation as the page does. Gives the address at which the phone ends up."""

    def scanned(phone, address):
        link = services.auth.invitation(address)
        while (answer := phone.get(link)).location:
            link = answer.location
        assert f"code={services.auth.code}" in link
        address = f"http://{urlsplit(link).netloc}"
        assert phone.post(f"{address}/api/join", json={"code": services.auth.code}).status_code == 200
        return address

    return scanned


def test_the_invitation_follows_the_machine_onto_a_network(networks, join):
    networks.clear()
    phone = join()
    assert phone.get("/api/table").json["address"] == "http://localhost:8000"
    before = phone.get("/api/invitation.svg").data
    networks.append("192.168.1.7")
    assert phone.get("/api/table").json["address"] == HOME
    assert phone.get("/api/invitation.svg").data != before


def test_the_terminal_gives_new_links_once_for_each_new_address(services, monkeypatch, capsys):
    def wait(_):
        server.address = next(addresses, None)
        return server.address is None

    addresses = iter(["http://localhost:8000", HOME, HOME])
    server = SimpleNamespace(address="http://localhost:8000", auth=services.auth, stopping=SimpleNamespace(wait=wait))
    server.listener, server.has_own_certificate = services.listener, False
    monkeypatch.setattr(serving.signal, "signal", lambda *_: None)
    serving.wait_until_stopped(server, greet_again=True)
    printed = capsys.readouterr().out
    assert (printed.count(f"open {HOME} "), printed.count("localhost")) == (1, 0)


def test_with_two_networks_a_phone_is_given_the_address_on_its_own(networks, browser_at, scan):
    networks.append("10.42.0.1")
    for phone, address in ((browser_at("10.42.0.9"), HOTSPOT), (browser_at(), HOME)):
        assert scan(phone, NAMED) == address
        assert phone.get(f"{address}/api/table").json["address"] == address


@pytest.mark.parametrize("codes", [(NAMED, HOME, NAMED), (HOME, NAMED, HOME)])
def test_a_phone_is_one_guest_whichever_code_it_scans(services, browser_at, scan, codes):
    phone = browser_at()
    assert {scan(phone, code) for code in codes} == {HOME}
    assert len(services.auth.guests.all()) == 1


def test_a_phone_that_uses_the_card_is_still_known_on_another_network(services, networks, browser_at, scan):
    scan(phone := browser_at(), NAMED)
    networks[:], phone.environ_base["REMOTE_ADDR"] = ["10.42.0.1"], "10.42.0.9"
    assert scan(phone, NAMED) == HOTSPOT
    assert len(services.auth.guests.all()) == 1


def test_a_ticket_works_once_and_only_for_the_phone_that_was_given_it(services, browser_at):
    phone = browser_at()
    phone.post(f"{NAMED}/api/join", json={"code": services.auth.code})
    link = phone.get(f"{NAMED}/").location
    assert phone.get_cookie(COOKIE, "club.local").value not in link
    statuses = []
    for each in (browser_at("192.168.1.51"), phone, browser_at()):
        each.get(link)
        statuses.append(each.get(f"{HOME}/api/table").status_code)
    assert statuses == [401, 200, 401]


@pytest.mark.parametrize(
    ("host", "asked"),
    [("0.0.0.0", "http://other.local:8000"), ("127.0.0.1", "http://club.local"), ("Club.local", NAMED)],
)
def test_other_names_a_proxy_and_a_server_that_listens_by_name_are_left_alone(services, browser_at, host, asked):
    services.listener = Listener(host, 8000, "club")
    assert browser_at().get(f"{asked}/").status_code == 200
