"""Whatever is sent, the answer is a success or a refusal in words."""

import io
import json
import re
from pathlib import Path
from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from icewatch.settings import load_settings
from referee.matches.records import import_record
from referee.matches.saved_games import import_match
from rules import records, registry
from rules.errors import Refused
from vision.photos import load_photo

QUICK = settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
WORDS = ["martian-chess", "zark-city", "red", "large", "1 move c3 d4", "1 resign", "c3", "d4", "card", "die", "\ud800"]
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=6) | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(WORDS), inner, max_size=2),
    max_leaves=4,
)
SAVED = (Path(__file__).parents[1] / "referee/stored/match-1.icewatch.json").read_text()


def following(schema, spec):
    """Mostly values that the schema allows, so that they get past the first check."""
    if "$ref" in schema:
        return following(spec["components"]["schemas"][schema["$ref"].split("/")[-1]], spec)
    if "enum" in schema:
        allowed = st.sampled_from(schema["enum"])
    elif "properties" in schema:
        parts = {name: following(part, spec) for name, part in schema["properties"].items()}
        required = {name: parts.pop(name) for name in schema.get("required", ())}
        allowed = st.fixed_dictionaries(required, optional=parts)
    elif "items" in schema:
        allowed = st.lists(following(schema["items"], spec), max_size=4)
    elif isinstance(schema.get("additionalProperties"), dict):
        allowed = st.dictionaries(st.sampled_from(WORDS), following(schema["additionalProperties"], spec), max_size=3)
    else:
        kinds = {"integer": st.integers(0, 3), "number": st.floats(0, 1), "string": st.sampled_from(WORDS)}
        allowed = kinds.get(str(schema.get("type")), ANYTHING)
    return st.integers(0, 7).flatmap(lambda pick: allowed if pick else ANYTHING)


@pytest.mark.slow
def test_every_route_of_the_openapi_file(app, join, services, photographs):
    client = join(services.auth.host_code)
    spec = client.get("/api/openapi.json").json
    look = client.post("/api/looks", data={"photo": (io.BytesIO(photographs["opening"]), "a.jpg")}).json["id"]
    client.post("/api/tables", json={"look": look})
    for game in ("martian-chess", "zark-city", "pharaoh"):
        client.post("/api/matches", json={"game": game, "hints": []})
    routes = [(method, path, route) for path, methods in spec["paths"].items() for method, route in methods.items()]
    routes = sorted(
        (route for route in routes if not route[1].endswith("/join")), key=lambda route: route[0] == "delete"
    )
    assert len(routes) > 50

    def fuzz(method, path, route):
        schema = route.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema")
        query = {p["name"]: following(p["schema"], spec) for p in route.get("parameters", ()) if p["in"] == "query"}
        query.pop("after", None)  # It would wait.

        @settings(QUICK, max_examples=40 if schema else 8)
        @given(st.data())
        def ask(data):
            url = re.sub(r"\{\w+\}", lambda _: data.draw(st.sampled_from(["1", "2", "3", "0", look, "9" * 30])), path)
            body = data.draw(following(schema, spec)) if schema else None
            body = body | {"look": look} if isinstance(body, dict) and "look" in body else body
            asked = {name: ascii(value) for name, value in data.draw(st.fixed_dictionaries({}, optional=query)).items()}
            answer = client.open(url, method=method, query_string=asked, json=body)
            assert answer.status_code < 400 or (answer.status_code < 500 and answer.json["message"]), (url, body)

        ask()

    for route in routes:
        fuzz(*route)


@st.composite
def mangled(draw, text):
    for _ in range(draw(st.integers(1, 3))):
        words = re.findall(r"\w+|\W", text)
        place = draw(st.integers(0, len(words) - 1))
        words[place : place + draw(st.integers(0, 2))] = [draw(st.sampled_from(words) | st.text(max_size=3))]
        text = "".join(words) or " "
    return text


@pytest.mark.slow
@pytest.mark.parametrize("game_id", registry.games())
def test_records(game_id, services):
    game, rng, actions = registry.find(game_id), Random(0), []
    state = game.start()
    while len(actions) < 30 and state.actions():
        actions.append(rng.choice(state.actions()))
        state = state.play(actions[-1])

    @settings(QUICK, max_examples=40)
    @given(mangled(records.write_record(game, game.setup(), 0, actions, ["South", "North"])))
    def read(text):
        refused_in_words(import_record, services.library, text.encode(errors="replace"))

    read()


@pytest.mark.slow
@settings(QUICK, max_examples=300)
@given(text=mangled(SAVED))
def test_saved_games(join, services, text):
    if match := refused_in_words(import_match, services.library, text.encode(errors="replace")):
        assert json.loads(join().get(f"/api/matches/{match.id}").data)["id"] == match.id


@settings(QUICK, max_examples=150)
@given(text=mangled('format = 1\ncamera = "pi"\nmore_cameras = [1]\nport = 8000\ndata = "~/games"\nname = "club"\n'))
def test_settings(tmp_path, text):
    (tmp_path / "settings.toml").write_bytes(text.encode(errors="replace"))
    refused_in_words(load_settings, tmp_path / "settings.toml")


@settings(QUICK, max_examples=100)
@given(place=st.integers(0, 700), junk=st.binary(max_size=4), length=st.integers(0, 9000))
def test_photos(photographs, place, junk, length):
    jpeg = photographs["opening"]
    refused_in_words(load_photo, (jpeg[:place] + junk + jpeg[place + len(junk) :])[: length or None])


def refused_in_words(work, *arguments):
    try:
        return work(*arguments)
    except Refused as refusal:
        assert str(refusal)
