"""What the server tells a page about tapping, typing and naming."""

from itertools import permutations
from random import Random

import pytest

from referee.people import Seat
from rules import registry
from rules.gestures import Button, Tap
from rules.layout import Site
from web.drawing import drawn
from web.match_answers import LegalActions, MatchView
from web.objections import objection
from web.touch import gestures_of, target_json

GALAXY = "home=1 stars=b2y1 p1=g3g1 p2=-; home=2 stars=b3r1 p1=- p2=g3; Vega home=- stars=g3 p1=g1 p2=g2"


def galaxy(text=GALAXY):
    game = registry.find("homeworlds")
    return game.from_position(game.setup(), text)


@pytest.fixture
def begin(join, services):
    def begun(game, *names):
        state = registry.find(game).start() if isinstance(game, str) else game
        match = services.library.start(state, [Seat(name) for name in names or ("South", "North")])
        return join(), f"/api/matches/{match.id}"

    return begun


def typed(phone, path, text):
    return phone.post(f"{path}/turn", json={"revision": phone.get(path).json["revision"], "text": text})


def random_states(game, count):
    rng, state = Random(3), game.start(game.setup(game.counts[-1] if game.counts[-1] <= 4 else None))
    for _ in range(count):
        if not (actions := state.actions()):
            return
        yield state
        # Choosing the kind first reaches the rarer kinds.
        kind = rng.choice(sorted({action.verb() for action in actions} - {"give-up", "fall"}) or [actions[0].verb()])
        state = state.play(rng.choice([action for action in actions if action.verb() == kind]))


@pytest.mark.slow
@pytest.mark.parametrize("game", registry.games().values(), ids=list(registry.games()))
def test_every_legal_action_has_taps_of_its_own_on_things_that_are_drawn(game):
    for state in random_states(game, 45):
        seat = state.actors()[-1]
        view = state.view(seat or None)
        layout, hidden = view.lay_out(), view.diagram().hidden
        gestures = [each for ways in gestures_of(view, layout, state.actions(seat)).values() for each in ways]
        assert len(set(gestures)) == len(gestures) >= len(state.actions(seat))
        assert all(len(gesture) > 1 or isinstance(gesture[0], Button) for gesture in gestures)
        for tap in {tap for gesture in gestures for tap in gesture if isinstance(tap, Tap)}:
            assert tap.place not in hidden and target_json(tap, layout, state.setup).get("things") != [], tap


@pytest.mark.slow
@pytest.mark.parametrize("game", registry.games().values(), ids=list(registry.games()))
def test_any_piece_may_be_tapped_to_any_place_without_a_fault(game):
    *_, state = random_states(game, 45)
    view = state.view(1)
    places = [place for place in view.lay_out() if place.site is not Site.AWAY]
    pairs = [(start.name, end.name) for start, end in permutations(places, 2) if start.stacks]
    for start, end in Random(1).sample(pairs, min(len(pairs), 8)):
        assert isinstance(objection(view, start, end), str)


@pytest.mark.parametrize("game", ["homeworlds", "world-war-5", "zark-city", "ice-dice", "looney-ludo", "ice-towers"])
def test_answers_are_as_their_schemas_say(begin, game):
    phone, path = begin(galaxy() if game == "homeworlds" else game)
    phone.put(f"{path}/seats/1", json={})
    legal = phone.get(f"{path}/actions").json
    view = phone.post(f"{path}/actions", json={"revision": legal["revision"], "action": legal["actions"][0]["text"]})
    assert (LegalActions().validate(legal), MatchView().validate(view.json)) == ({}, {})


@pytest.mark.parametrize(
    ("state", "attempt", "rule"),
    [
        (registry.find("martian-chess").start(), ("b2", "b4"), "A Pawn moves one square diagonally."),
        (registry.find("martian-chess").start(), ("c7", "d6"), "only the pieces in their own zone"),
        (galaxy(), ("Player1", "Player2", "1.0"), "not connected, because both have a Small star"),
        (galaxy(), ("the bank", "Player1", "0.0"), "only where you already have a blue ship"),
        (galaxy(), ("Player1", "the bank", "1.0", "2.0"), "same size"),
    ],
)
def test_an_objection_names_the_rule(state, attempt, rule):
    assert rule in objection(state, *attempt)


def test_a_typed_turn_is_played_whole_or_not_at_all(begin):
    phone, path = begin(galaxy())
    refused = typed(phone, path, "sacrifice g1 Vega; build r1 Player1")
    assert (refused.status_code, phone.get(path).json["revision"]) == (422, 0)
    view = typed(phone, path, "7. sacrifice g1 Vega\nbuild g1 home").json
    assert (view["status"], view["changed"]) == ("North to play", ["Vega", "Player1"])
    assert phone.post(f"{path}/turn", json={"revision": 0, "text": "pass"}).status_code == 409
    assert typed(phone, path, "").status_code == typed(phone, path, "warp 9").status_code == 400


def test_an_action_is_typed_without_its_seat_but_not_for_anothers(begin, join):
    phone, path = begin("iceglotz")
    join().put(f"{path}/seats/2", json={})
    assert typed(phone, path, "put 1 c3 north").json["status"] == "North to play"
    assert typed(phone, path, "2 put 1 c4 north").status_code == 403


def test_a_renamed_system_has_its_name_on_the_map_in_the_log_and_in_typed_turns(begin, join):
    phone, path = begin(galaxy())
    view = phone.put(f"{path}/names", json={"place": "Vega", "name": "Ithaca"}).json
    assert [place.get("caption") for place in view["table"]["places"]][:3] == [
        *("South's homeworld", "North's homeworld", "Ithaca")
    ]
    assert typed(phone, path, "move g1 home ithaca").json["recent"][-2]["text"].endswith("green Large star Ithaca.")
    for place, name, status in (("Player1", "ITHACA", 400), ("Player1", "a b", 400), ("the bank", "Bank", 404)):
        assert phone.put(f"{path}/names", json={"place": place, "name": name}).status_code == status
    assert phone.put(f"{path}/names", json={"place": "Vega", "name": ""}).json["recent"][-2]["text"].endswith("Vega.")


def test_the_star_map_holds_still_and_warns_of_a_catastrophe():
    def systems(state):
        return {place["name"]: place for place in drawn(state, None)["places"] if "cell" in place}

    state = galaxy(
        f"{GALAXY}; A home=- stars=r3 p1=y1 p2=-; B home=- stars=y3 p1=y2 p2=-; C home=- stars=b3 p1=r2 p2=-"
    )
    before = systems(state)
    after = systems(state.play(state.parse_action("1 move y1 A Player1")))
    assert {name: place["cell"] for name, place in before.items() if name != "A"} == {
        name: place["cell"] for name, place in after.items()
    }
    # All four Large stars connect to seat 1's home only, though one row holds three.
    rows = {name: place["cell"][0] for name, place in before.items()}
    assert all(rows["Player1"] < rows[name] < rows["Player2"] / 2 for name in ("Vega", "A", "B", "C"))
    assert len({tuple(place["cell"]) for place in before.values()}) == len(before)
    assert {name: [each["short"] for each in p["cautions"]] for name, p in before.items() if "cautions" in p} == {
        "Vega": ["3 green"]
    }
    assert sorted(map(sorted, drawn(galaxy(), None)["links"])) == [["Player1", "Vega"]]


def test_players_who_go_by_colour_are_called_by_name(begin):
    phone, path = begin("pharaoh", "Blue", "North")
    assert phone.get(path).json["status"] == "Blue to play"
    view = typed(phone, path, "1 resign").json
    assert (view["status"], view["notes"], view["conceded"]) == ("North wins", ["Blue resigned."], True)
    assert phone.get("/api/matches").json["matches"][0]["status"] == "North wins"


def test_it_is_your_turn_when_the_turn_starts_with_a_roll(begin, join):
    (south, path), north = begin("pharaoh"), join()
    for seat, phone in enumerate((south, north), 1):
        phone.put(f"{path}/seats/{seat}", json={})
    assert [phone.get(path).json["your_turn"] for phone in (south, north, join())] == [True, False, False]
    assert south.get("/api/matches").json["matches"][0]["your_turn"]


def test_the_last_move_stays_marked_through_the_next_roll(begin):
    phone, path = begin("pharaoh")
    assert typed(phone, path, "0 roll 1,2; 1 enter 1 c1; 1 end-turn; 0 roll 3,4").json["changed"] == ["c1"]


@pytest.mark.parametrize("game", ["pyramid-sham-bo", "petal-battle", "launchpad-23", "zark-city"])
def test_a_secret_choice_is_shown_to_its_own_seat_alone(begin, join, game):
    (south, path), north = begin(game), join()
    for seat, phone in enumerate((south, north), 1):
        phone.put(f"{path}/seats/{seat}", json={})
    secret = next(a for a in registry.find(game).start().actions(1) if a.secret)
    typed(south, path, str(secret))
    shown = ["Your secret choice" in " ".join(phone.get(path).json["notes"]) for phone in (south, north, join())]
    assert shown == [True, False, False]


@pytest.mark.parametrize(
    ("game", "written", "spoken"),
    [("petal-battle", "to P5.", "to petal 5."), ("zark-city", "at E2N1.", "at 2 east 1 north.")],
)
def test_names_of_spaces_are_spoken_in_words(game, written, spoken):
    assert registry.find(game).state.spoken(written) == spoken
