"""Every route, asked by a stranger, a guest with no seat and a rival, during a watched game with secrets."""

import base64
import re

import pytest

from benchmarks.serving import Phone, noise_photo
from tests.web.mounted import Mounted
from vision.photos import load_photo
from web.server import Server

M = "/matches/{number}"
T = "/tournaments/{number}"
TOURNAMENT = {"system": "swiss", "game": "volcano", "names": ["South", "North", "East"]}
PHOTO = noise_photo(0, (64, 48))
REVISION = {"revision": "current"}
HOSTS = {
    ("GET", "/matches/{number}/readings"): None,
    ("GET", "/guests"): None,
    ("DELETE", "/guests"): None,
    ("PUT", "/guests/{number}"): {"host": True},
    ("DELETE", "/guests/{number}"): None,
    ("POST", "/codes/{which}"): None,
    ("GET", "/phone-cameras"): None,
    ("POST", "/phone-cameras/invitations"): {},
    ("GET", "/phone-cameras/invitations/{code}"): None,
    ("DELETE", "/phone-cameras/{number}"): None,
    ("GET", "/storage"): None,
    ("DELETE", "/storage/photos"): None,
    ("DELETE", "/bin"): None,
    ("POST", "/bin/{number}/restore"): None,
    ("DELETE", M): None,
    ("DELETE", f"{M}/photos"): None,
    ("POST", f"{M}/put-away"): None,
    ("POST", f"{M}/clocks/time"): {"seat": 1, "seconds": 60},
    ("PUT", "/cupboard"): {},
    ("DELETE", "/own-set"): None,
    ("GET", "/own-set/examples"): None,
    ("DELETE", "/own-set/examples"): None,
    ("DELETE", "/tables/{number}"): None,
    ("DELETE", "/scores/{name}"): None,
    ("DELETE", "/evenings/{number}"): None,
    ("DELETE", T): None,
    ("PATCH", "/members/{number}"): {"name": "West"},
    ("POST", "/members/{number}/merge"): {"into": 2},
}
DIRECTOR = {
    ("POST", f"{T}/rounds"): {},
    ("DELETE", f"{T}/rounds/{{at}}"): None,
    ("POST", f"{T}/players"): {"name": "West"},
    ("PUT", f"{T}/players/{{player}}"): {"left": True},
}
SEAT_ONE = {
    ("POST", f"{M}/actions"): REVISION | {"action": "1 resign"},
    ("POST", f"{M}/turn"): REVISION | {"text": "1 resign"},
    ("POST", f"{M}/clocks/press"): {"seat": 1},
    ("PUT", f"{M}/seats/{{seat}}"): {},
    ("DELETE", f"{M}/seats/{{seat}}"): None,
}
NOBODY_YET = {
    ("GET", "/camera/picture"): None,
    ("GET", "/camera/reading"): None,
    ("POST", "/looks"): {"camera": 0},
    ("GET", f"{M}/photo"): None,
    ("GET", f"{M}/photos/{{photo}}"): None,
    ("GET", f"{M}/export"): None,
    ("GET", f"{M}/record"): None,
    ("GET", f"{M}/page"): None,
    ("GET", f"{M}/analysis"): None,
    ("GET", f"{M}/analysis/{{at}}"): None,
    ("GET", f"{M}/analysis/{{at}}/objection"): None,
    ("POST", f"{M}/analysis/{{at}}/matches"): {},
    ("POST", f"{M}/analysis/judgement"): None,
}
PLAYERS = {
    ("GET", f"{M}/hint"): None,
    ("PUT", f"{M}/names"): {"place": "none", "name": "Vega"},
    ("POST", f"{M}/roll"): REVISION,
    ("POST", f"{M}/timer"): REVISION,
    ("POST", f"{M}/answer"): REVISION | {"choice": 9},
    ("POST", f"{M}/correction"): REVISION,
    ("POST", f"{M}/correction/dice"): REVISION | {"dice": [{"kind": "standard", "face": "1"}]},
    ("POST", f"{M}/correction/colours"): REVISION,
    ("POST", f"{M}/confirm"): REVISION,
    ("POST", f"{M}/clocks/claim"): {"seat": 1},
    ("POST", f"{M}/photo"): {"photo": PHOTO},
    ("PUT", f"{M}/board"): {"spaces": {}},
    ("POST", f"{M}/undo"): REVISION,
    ("POST", f"{M}/consent"): REVISION | {"agrees": False},
    ("POST", f"{M}/pause"): REVISION | {"photo": PHOTO},
    ("POST", f"{M}/resume"): REVISION,
    ("PUT", "/camera"): {"match": None},
}
EVERYONE = {
    **dict.fromkeys(
        ("GET", path)
        for path in [
            *("/table", "/invitation.svg", "/games", "/games/{name}", "/matches", "/players", "/cupboard", "/own-set"),
            *(M, f"{M}/actions", f"{M}/events", f"{M}/events/{{revision}}", f"{M}/review", "/throwdown"),
            *("/tables", "/tables/{number}", "/tables/{number}/photo", "/looks/{name}/photo"),
            *("/scores/{name}", "/scores/{name}/photo", "/scores/{name}/picture", "/scores/{name}/thumbnail"),
            *("/library", "/library/{number}/thumbnail", "/members", "/members/{number}", "/season"),
            *("/evenings", "/evenings/{number}", "/tournaments", T, f"{T}/standings.csv"),
        ]
    ),
    ("GET", f"{M}/objection"): None,
    ("POST", "/matches"): {"game": "martian-chess"},
    ("POST", "/games/{name}/opening"): {},
    ("POST", "/imports"): {"file": b"game: martian-chess"},
    ("PUT", "/players"): {"name": "South", "games": []},
    ("POST", "/scores"): {"photo": PHOTO},
    ("POST", "/scores/{name}/photo"): {"photo": PHOTO},
    ("PUT", "/scores/{name}/stacks/{index}"): {"pieces": []},
    ("POST", "/tables"): {"look": "none"},
    ("POST", "/tables/{number}/check"): {"look": "none"},
    ("PUT", "/tables/{number}/stacks/{index}"): {"stacks": []},
    ("POST", "/own-set/faces"): {"look": "none", "faces": [{"print": 0, "name": ["card", "A", "clubs"]}]},
    ("POST", "/throwdown"): {"names": ["South", "North"]},
    ("POST", "/throwdown/picks"): {"player": 1, "game": "volcano"},
    ("POST", "/throwdown/vetoes"): {"player": 2, "game": "volcano"},
    ("POST", "/throwdown/withdrawals"): {"player": 2, "game": "volcano"},
    ("POST", "/throwdown/draw"): None,
    ("POST", "/throwdown/games/{index}"): {},
    ("DELETE", "/throwdown"): None,
    ("POST", f"{M}/again"): {},
    ("PUT", "/library/{number}/note"): {"note": "Close."},
    ("POST", "/members"): {"name": "West"},
    ("PATCH", "/scores/{name}"): {},
    ("POST", "/counters"): {"look": "none"},
    ("POST", "/evenings"): {},
    ("PUT", "/evenings/{number}/players"): {"players": {}},
    ("POST", "/evenings/{number}/rounds"): {"photo": PHOTO},
    ("PUT", "/evenings/{number}/rounds/{name}"): None,
    ("POST", "/tournaments"): TOURNAMENT,
    ("PUT", f"{T}/rounds/{{at}}/tables/{{table}}/result"): {"result": "draw"},
    ("POST", f"{T}/rounds/{{at}}/tables/{{table}}/match"): {},
}
ROUTES = HOSTS | DIRECTOR | SEAT_ONE | NOBODY_YET | EVERYONE | PLAYERS
WITHOUT_JOINING = {("POST", "/join"), ("GET", "/https"), ("GET", "/https/icewatch.crt")}
WITHOUT_JOINING |= {("POST", "/camera-phone/pair"), ("POST", "/camera-phone/pictures")}
JPEG = b"\xff\xd8\xff"


@pytest.fixture
def server(store):
    with Server(store, "127.0.0.1", 0, [Mounted(load_photo(PHOTO))]) as server:
        yield server


@pytest.fixture
def owner(server):
    return Phone(server.port).join(server.auth.code)


@pytest.fixture
def rival(server):
    return Phone(server.port).join(server.auth.code)


def secret_game(owner, rival, choice=0):
    """It has a photo, and seat 1 has chosen in secret."""
    view = owner.ask("/matches", {"game": "pyramid-sham-bo"})
    path = f"/matches/{view['id']}"
    while not view["alert"]:  # The camera's first word, after which it has no more to say.
        view = owner.ask(f"{path}?after={view['tag']}")
    owner.send("PUT", f"{path}/seats/1", {})
    rival.send("PUT", f"{path}/seats/2", {})
    action = owner.ask(f"{path}/actions")["actions"][choice]["text"]
    owner.ask(f"{path}/actions", {"revision": view["revision"], "action": action})
    return view["id"]


def ask(server, phone, route, number=1):
    method, path = route
    url = re.sub(r"\{\w+\}", "1", path.replace(M, f"/matches/{number}").replace("/games/{name}", "/games/volcano"))
    url += "?start=a&end=b" * url.endswith("/objection")
    body = ROUTES[route]
    with (match := server.library.match(number)).lock:
        body = body and {key: match.now.revision if key == "revision" else value for key, value in body.items()}
    if path == "/looks" or any(isinstance(value, bytes) for value in (body or {}).values()):
        return phone.upload(url, **body)
    return phone.send(method, url, body)


def test_every_route_has_its_rights_listed_here(guest):
    paths = guest.ask("/openapi.json")["paths"]
    described = {(method.upper(), path.removeprefix("/api")) for path in paths for method in paths[path]}
    assert described == {*ROUTES, *WITHOUT_JOINING}


@pytest.mark.slow
def test_a_stranger_on_the_servers_own_machine_gets_nothing(server, owner, rival):
    secret_game(owner, rival)
    stranger = Phone(server.port)
    stranger.headers |= {"X-Forwarded-For": "127.0.0.1", "Cookie": "icewatch="}
    assert {route: ask(server, stranger, route).status for route in ROUTES} == dict.fromkeys(ROUTES, 401)


@pytest.mark.slow
@pytest.mark.parametrize("who", ["guest", "rival"])
def test_what_a_guest_and_a_rival_may_do_and_see(server, store, owner, rival, guest, who):
    secret_game(owner, rival)
    assert store.photos.usage()[1].photos == 1
    owner.ask("/tournaments", TOURNAMENT)
    not_a_rivals = {*HOSTS, *DIRECTOR, *SEAT_ONE, *NOBODY_YET}
    phone, forbidden = (guest, {*ROUTES} - {*EVERYONE}) if who == "guest" else (rival, not_a_rivals)
    answers = {route: ask(server, phone, route) for route in ROUTES}
    assert {route for route, answer in answers.items() if answer.status in (401, 403)} == forbidden
    for route, answer in answers.items():
        assert answer.status < 500, route
        for secret in (JPEG, base64.b64encode(JPEG), server.auth.host_code.encode()):
            assert secret not in answer.data, route


@pytest.mark.slow
def test_a_host_may_do_what_is_for_hosts_but_sees_no_secret_picture(server, owner, rival, host):
    secret_game(owner, rival)
    assert {ask(server, host, route).status for route in NOBODY_YET} == {403}
    last = ("DELETE", M)
    assert not {ask(server, host, route).status for route in [*sorted({*HOSTS} - {last}), last]} & {401, 403, 500}


@pytest.mark.slow
def test_no_answer_depends_on_what_was_chosen_in_secret(server, owner, rival, guest, host):
    def overheard(choice):
        number = secret_game(owner, rival, choice)
        server.cameras.watch(match := server.library.match(number), None)
        chosen = next(event for event in server.library.store.events(number) if "seats" in event.detail)
        heard = [phone.ask(f"/matches/{number}/events/{chosen.revision}") for phone in (guest, rival, host)]
        for route in (("GET", M), ("GET", f"{M}/actions")):
            heard += [ask(server, phone, route, number).json for phone in (guest, rival, host)]
        # How often the camera spoke differs from run to run.
        varying = ("id", "tag", "revision", "moved_at", "at", "recent")
        return match.now.position, [{key: each[key] for key in each if key not in varying} for each in heard]

    (one, heard), (other, heard_too) = overheard(0), overheard(1)
    assert one != other
    assert heard == heard_too
