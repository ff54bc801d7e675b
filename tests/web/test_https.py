"""HTTPS through a real server, for a client that checks the certificate."""

import socket
import ssl
import stat
import time
from contextlib import ExitStack, closing, suppress
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509

from benchmarks.serving import FORM, Phone, noise_photo
from icewatch.settings import Settings
from referee.storage.store import Store
from web.app import create_app
from web.auth import COOKIE, Auth
from web.certificates import OwnCertificate, SuppliedCertificate
from web.secure_server import MOST_FROM_ONE_ADDRESS
from web.server import Https, Server
from web.services import MOST_DOWNLOADS


def trusting(authority):
    context = ssl.create_default_context(cadata=authority)
    context.verify_flags |= ssl.VERIFY_X509_STRICT
    return context


def shown(certificate, authority, host):
    """What a client that has installed `authority` accepts for `host`."""
    wires = ssl.MemoryBIO(), ssl.MemoryBIO()
    client = trusting(authority).wrap_bio(*wires, server_hostname=host)
    server = certificate.context().wrap_bio(*reversed(wires), server_side=True)
    for end in (client, server):
        with pytest.raises(ssl.SSLWantReadError):
            end.do_handshake()
    client.do_handshake()
    return x509.load_der_x509_certificate(client.getpeercert(binary_form=True))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with (
        closing(Store(tmp_path_factory.mktemp("data"))) as store,
        Server(store, "127.0.0.1", 0, https=Https(0)) as server,
    ):
        yield server


@pytest.fixture
def secure(server):
    tls, phones = trusting(Phone(server.port).send("GET", "/https/icewatch.crt").data), []

    def made(code=""):
        phones.append(Phone(server.listener.https_port, code, 20, tls))
        return phones[-1]

    yield made
    for phone in phones:
        phone.connection.close()


def test_the_certificate_is_kept_private_and_renewed_only_for_a_new_address_or_as_it_ends(tmp_path):
    hosts, now = ["club.local", "192.168.1.7"], [datetime.now(UTC) - timedelta(days=800)]
    own = OwnCertificate(tmp_path / "https", lambda: hosts, lambda: now[0])
    first = shown(own, own.authority, "192.168.1.7")
    assert first.not_valid_after_utc - first.not_valid_before_utc <= timedelta(days=825)
    assert {stat.S_IMODE(file.stat().st_mode) for file in (tmp_path / "https").iterdir()} == {0o600}

    hosts[1] = "10.0.0.5"
    second = shown(own, own.authority, "10.0.0.5")
    hosts[1], now[0] = "192.168.1.7", datetime.now(UTC)
    restarted = OwnCertificate(tmp_path / "https", lambda: hosts, lambda: now[0])
    assert first != second == shown(restarted, own.authority, "192.168.1.7")

    now[0] += timedelta(days=22.5)
    restarted.context()
    renewed = x509.load_pem_x509_certificate((tmp_path / "https/server.pem").read_bytes())
    assert renewed.not_valid_after_utc > now[0] + timedelta(days=800)


def test_a_certificate_that_was_renewed_under_a_wrong_clock_is_renewed_once_that_is_put_right(tmp_path):
    ahead = timedelta()
    own = OwnCertificate(tmp_path, list, lambda: datetime.now(UTC) + ahead)
    ahead = timedelta(days=4000)
    own.context()
    ahead = timedelta()
    assert shown(own, own.authority, "localhost")


def test_an_installed_certificate_cannot_vouch_for_a_web_site(tmp_path, monkeypatch):
    own = OwnCertificate(tmp_path, lambda: ["club.local", "example.org", "192.0.2.1"])
    assert shown(own, own.authority, "club.local")
    monkeypatch.setattr("web.certificates._permitted", lambda _: [x509.DNSName("example.org")])
    with pytest.raises(ssl.SSLCertVerificationError, match="permitted subtree"):
        shown(own, own.authority, "example.org")


def test_an_owners_certificate_is_served_and_a_bad_one_is_named(tmp_path):
    own = OwnCertificate(tmp_path, lambda: ["club.local"])
    assert shown(SuppliedCertificate(tmp_path / "server.pem"), own.authority, "club.local")
    with pytest.raises(OSError, match=r"authority\.pem.*its own key"):
        SuppliedCertificate(tmp_path / "server.pem", tmp_path / "authority.pem")
    with pytest.raises(OSError, match=r"none\.pem.*No such file"):
        SuppliedCertificate(tmp_path / "none.pem")


def test_a_damaged_certificate_of_our_own_is_made_again(tmp_path):
    installed = OwnCertificate(tmp_path, list).authority
    (tmp_path / "server.pem").write_text("")
    assert shown(OwnCertificate(tmp_path, list), installed, "localhost")
    (tmp_path / "authority.pem").write_bytes(bytes(900))
    own = OwnCertificate(tmp_path, list)
    assert shown(own, own.authority, "localhost")


def test_https_follows_the_port_and_is_off_on_loopback():
    asked = [{}, {"port": 8001}, {"port": 80}, {"host": "127.0.0.1"}, {"host": "localhost", "https_port": 9}]
    assert [Settings(**each).secure_port for each in asked] == [8443, 8444, 443, None, 9]


def test_the_cookie_that_crosses_in_clear_keeps_a_hosts_seat_but_not_their_rights(server, secure):
    host = secure().join(server.auth.host_code)
    number = host.ask("/matches", {"game": "martian-chess"})["id"]
    host.send("PUT", f"/matches/{number}/seats/1", {})
    assert host.ask("/table")["host"]
    for other in (Phone(server.port), secure()):
        other.headers["Cookie"] = host.cookies[COOKIE]
        assert other.ask(f"/matches/{number}")["seats"][0]["holder"] == "you"
        assert other.ask("/join", {"code": server.auth.code}) == {"host": False}
        assert other.send("GET", "/guests").status == 403


def test_a_promoted_guest_is_a_host_only_over_https_and_a_script_may_still_join_in_clear(services, store):
    services.auth = Auth(store, https=True)
    phone, script = (create_app(services).test_client() for _ in range(2))
    for client, code in ((phone, services.auth.code), (script, services.auth.host_code)):
        client.environ_base["REMOTE_ADDR"] = "192.168.1.50"
        client.post("/api/join", json={"code": code})
    services.auth.guests.set_host(1, True)
    assert [client.get("/api/table").json["host"] for client in (phone, script)] == [False, True]
    assert "Secure" in phone.get("https://localhost/").headers["Set-Cookie"]
    assert "Set-Cookie" not in phone.get("https://localhost/").headers
    services.auth = Auth(store, https=True)
    assert phone.get("https://localhost/api/table").json["host"]


@pytest.mark.parametrize(
    ("path", "header", "as_host", "status"),
    [
        ("/scores", ("Content-Length", 50_000_000), False, 401),
        ("/join", ("Content-Length", 50_000_000), False, 413),
        ("/scores", ("Content-Length", 200_000_000), True, 413),
        ("/scores", ("Content-Length", -1), True, 411),
        ("/scores", ("Transfer-Encoding", "chunked"), True, 411),
        ("/scores", ("X-Long", "a" * 70_000), True, 413),
        ("/scores", ("Origin", "https://example.org"), True, 403),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_request_is_refused_in_json_before_its_body_is_sent(server, secure, path, header, as_host, status):
    phone = secure(server.auth.host_code * as_host)
    phone.connection.putrequest("POST", f"/api{path}")
    for each in (("Content-Type", FORM), header, *phone.headers.items()):
        phone.connection.putheader(*each)
    phone.connection.endheaders()
    answer = phone.answer()
    assert (answer.status, list(answer.json)) == (status, ["message"])


def test_a_phone_that_sends_first_hears_the_refusal_and_its_body_is_no_request(server, secure):
    smuggled = f"POST /api/codes/table HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {server.auth.host_code}\r\n\r\n"
    code = server.auth.code
    assert secure().send("POST", "/scores", smuggled.encode() + bytes(20_000_000), FORM).status == 401
    assert secure(server.auth.host_code).ask("/table")["code"] == code


def test_an_upload_past_the_room_in_memory_goes_to_the_data_folder(server, secure, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", "/no/such/folder")
    monkeypatch.setattr("web.request_bodies.IN_MEMORY_BYTES", 300_000)
    host = secure(server.auth.host_code)
    view = host.ask("/matches", {"game": "martian-chess"})
    assert host.upload(f"/matches/{view['id']}/pause", revision=0, photo=noise_photo(0)).json["paused"]


def test_silent_connections_hold_up_nobody_and_one_machine_gets_only_so_many(server, secure):
    def connected():
        return held.enter_context(socket.create_connection(("127.0.0.1", server.listener.https_port), 5))

    with ExitStack() as held:
        connected(), connected().send(b"\x16")
        assert secure().send("GET", "/https").json["address"] == f"https://127.0.0.1:{server.listener.https_port}"
        assert [connected() for _ in range(MOST_FROM_ONE_ADDRESS)][-1].recv(1) == b""


def test_a_host_who_leaves_many_waiting_requests_behind_is_soon_let_in_again(server, secure):
    def lets_in():
        with suppress(OSError):
            return secure().send("GET", "/https").status == 200

    view = Phone(server.port, server.auth.host_code).ask("/matches", {"game": "martian-chess"})
    for _ in range(MOST_FROM_ONE_ADDRESS):
        with suppress(OSError), closing((page := secure(server.auth.host_code)).connection):
            page.connection.request("GET", f"/api/matches/{view['id']}?after={view['tag']}", headers=page.headers)
            time.sleep(0.02)
    deadline = time.monotonic() + 10
    while not lets_in():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.mark.slow
def test_downloads_that_nobody_reads_are_dropped(store, monkeypatch):
    monkeypatch.setattr("web.request_bodies.STALLED_S", 1)
    for seed in range(3):
        store.photos.add_labelled("example", {}, bytes([seed]) * 10_000_000)
    with Server(store, "127.0.0.1", 0, https=Https(0)) as server:
        host = Phone(server.port, server.auth.host_code)
        host.ask("/matches", {"game": "martian-chess"})
        tls = trusting(host.send("GET", "/https/icewatch.crt").data)
        stalled = [Phone(server.listener.https_port, server.auth.host_code, tls=tls) for _ in range(MOST_DOWNLOADS)]
        for phone in stalled:
            phone.connection.request("GET", "/api/own-set/examples", headers=phone.headers)
        unread = [phone.connection.getresponse() for phone in stalled]
        deadline = time.monotonic() + 20
        while host.send("GET", "/matches/1/export").status != 200:
            assert time.monotonic() < deadline
            time.sleep(0.1)
        assert {response.status for response in unread} == {200}
