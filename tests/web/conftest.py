from contextlib import closing

import pytest

from benchmarks.browser import HOW_TO_GET_ONE, chromium, find_chromium, new_phone
from benchmarks.serving import Phone
from referee.matches.library import Library
from referee.storage.store import Store
from web.app import create_app
from web.auth import Auth
from web.server import Server
from web.services import Services


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path)) as store:
        yield store


@pytest.fixture
def services(store):
    library = Library(store)
    services = Services(library, Auth(store))
    yield services
    services.hinter.close()


@pytest.fixture
def app(services):
    return create_app(services)


@pytest.fixture
def join(app, services):
    def joined(code=services.auth.code):
        client = app.test_client()
        assert client.post("/api/join", json={"code": code}).status_code == 200
        return client

    return joined


@pytest.fixture
def server(store):
    with Server(store, "127.0.0.1", 0) as server:
        yield server


@pytest.fixture
def host(server):
    return Phone(server.port, server.auth.host_code)


@pytest.fixture
def guest(server):
    return Phone(server.port).join(server.auth.code)


@pytest.fixture(scope="session")
def photographs():
    """Martian Chess through the simulator: the opening, a Pawn moved, then a Drone moved diagonally."""
    from dataclasses import replace

    from rules import registry
    from simulator.stage import Stage
    from vision.photos import to_jpeg

    opening = registry.find("martian-chess").start()
    moved = opening.play(opening.parse_action("1 move c3 d4")).layout()
    swapped = {"c8": (), "d7": moved["c8"].stacks}
    fouled = replace(moved, places=tuple(place.holding(swapped.get(place.name, place.stacks)) for place in moved))
    tables = {"opening": opening.layout().tidy(), "moved": moved.tidy(), "fouled": fouled.tidy()}
    stage = Stage.around(tables.values(), 3, size=(960, 720), elevation=60)
    return {name: to_jpeg(stage.photograph(table).picture) for name, table in tables.items()}


@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        pytest.skip(HOW_TO_GET_ONE)
    with chromium() as browser:
        yield browser


@pytest.fixture
def phone(browser):
    """Scans a server's QR code. No page may raise an error or break the content security policy."""
    pages, errors = [], []

    def scanned(server, page="", link=None):
        pages.append(new := new_phone(browser))
        new.on("pageerror", errors.append)
        new.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
        new.goto(link or f"{server.auth.invitation(server.address)}#/{page}")
        # The page joins after it has loaded, and then takes the code out of its address.
        new.wait_for_url(lambda url: "?code=" not in url)
        return new

    yield scanned
    for page in pages:
        page.context.close()
    assert errors == []
