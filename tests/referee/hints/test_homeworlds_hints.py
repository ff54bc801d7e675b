from random import Random

import numpy as np
import pytest

from benchmarks.homeworlds_records import load, state_of
from referee.hints import Strength
from referee.hints.games.homeworlds import engine, warm
from referee.hints.games.homeworlds.lookahead import WIN_IN_TWO, Lookahead
from referee.hints.games.homeworlds.packing import pack, table_of
from rules.games.homeworlds import GAME, threats
from rules.games.homeworlds.galaxy import COPIES, KINDS, System, chart
from rules.records import replay
from rules.turns import whole_turns


def at(position, to_move=1):
    return GAME.state.from_position(GAME.setup(), position, to_move)


def crowded_position(rng):
    """Few systems and few colours, so that catastrophes, empty banks and wins are common."""
    kinds = rng.sample(KINDS, rng.randint(6, 9))
    bag = rng.sample(kinds * COPIES, len(kinds) * COPIES)

    def draw(count):
        return tuple(sorted(bag.pop() for _ in range(min(count, len(bag)))))

    systems = [
        System("", 1, draw(rng.randint(1, 2)), (draw(rng.randint(1, 2)), draw(rng.randint(0, 2)))),
        System("", 2, draw(rng.randint(1, 2)), (draw(rng.randint(0, 2)), draw(rng.randint(1, 2)))),
        System("", 0, draw(1), (draw(rng.randint(1, 2)), draw(rng.randint(0, 2)))),
    ]
    return GAME.start().but(systems=chart(systems), homeless=frozenset(), turn=rng.randint(1, 2))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(40))
def test_the_engine_agrees_with_the_plain_rules(seed):
    rng, space = Random(seed), warm().space
    state = crowded_position(rng)
    if seed % 3 == 0 and (begun := [s for s in map(state.play, state.actions()) if s.begun]):
        state = rng.choice(begun)
    row, side = pack(state), state.turn - 1
    plain = [turn.after for turn in whole_turns(state)]
    count = engine.list_turns(space, row, side, False)
    assert sorted(table_of(space[0][at]) for at in space[1][:count]) == sorted(table_of(pack(s)) for s in plain)
    wins = any(after.outcome() for after in plain)
    assert engine.list_turns(space, row, side, True) == wins == (threats.winning_turn(state) is not None)


def test_the_engine_agrees_with_another_on_every_outside_position(shared):
    space = warm().space
    for entry in (*load("positions", shared / "records"), *load("edge-cases", shared / "records")):
        row, side = pack(state_of(entry)), entry["to_move"] - 1
        count = engine.list_turns(space, row, side, False)
        assert count >= entry["successors"] if entry["rulebook_allows_more"] else count == entry["successors"]
        wins = bool(entry["winning_successors"]) != entry["rulebook_changes_win"]
        assert engine.list_turns(space, row, side, True) == wins, entry["id"]


def test_a_full_workspace_stops_the_listing_safely():
    state = at("home=1 stars=b1r2 p1=g1g2g3r1y1y3 p2=-; home=2 stars=b2r3 p1=- p2=g3; home=- stars=r3 p1=b1b2r1y2 p2=-")
    small = engine.workspace(11)
    count = engine.list_turns(small, pack(state), 0, False)
    assert 0 < count < 2048 < engine.list_turns(warm().space, pack(state), 0, False)
    assert np.all(small[1][:count] < 2048)


@pytest.mark.parametrize("strength", Strength)
def test_a_red_alert_is_named_and_answered(hint, strength):
    state = at("home=1 stars=r1y2 p1=g1g3 p2=-; home=2 stars=b3y2 p1=- p2=b3y2; home=- stars=r3 p1=- p2=g1g2")
    found = hint(state, strength=strength)
    assert found.warnings[0].startswith("Red Alert") and "Bluebird" in found.warnings[1]
    assert "answers the Red Alert" in found.why and not threats.winning_turn(found.after)


def test_a_doomsday_machine_is_seen_three_turns_ahead(hint):
    state = at(
        "home=1 stars=g1y2 p1=g3y3y3 p2=-; home=2 stars=b3r2 p1=- p2=y1; "
        "home=- stars=g1 p1=b1b1b2 p2=-; home=- stars=g3 p1=r1r1r2 p2=-"
    )
    assert not threats.winning_turn(state)
    assert "you then win" in hint(state, ticks=400).why


def test_a_published_win_in_two_is_found_and_holds_by_the_plain_rules(hint, shared):
    found = hint(at((shared / "records/as-typed/hint-win-in-two.pos").read_text().strip()), ticks=400)
    assert found.why == "Whatever the reply, you then win on your next turn."
    replies = [turn.after for turn in whole_turns(found.after)]
    assert len(replies) > 100 and all(map(threats.winning_turn, Random(0).sample(replies, 25)))


@pytest.mark.slow
def test_the_engine_and_the_plain_rules_agree_on_which_positions_have_no_defence():
    def has_no_defence(state):
        return all(not turn.after.outcome() and threats.winning_turn(turn.after) for turn in whole_turns(state))

    states = [crowded_position(Random(seed)) for seed in range(400)]
    small = [
        s for s in states if threats.red_alert(s) and engine.list_turns(warm().space, pack(s), s.turn - 1, False) < 30
    ]
    plain = list(map(has_no_defence, small))
    assert [warm().is_lost(pack(state), state.turn - 1) for state in small] == plain
    assert 5 < sum(plain) < len(plain) - 5


def two_turns_from_the_end(shared, game_id):
    [entry] = (entry for entry in load("games", shared / "records") if entry["id"] == game_id)
    return replay(GAME, entry["text"]).states[-4]


@pytest.mark.slow
def test_a_defence_that_was_found_late_is_tried_first_against_the_next_threats(shared, effort):
    # Eleven threats are met only by turns that are listed after 200,000 others, which is 800 ticks each.
    state = two_turns_from_the_end(shared, "sdg-34741")
    assert warm().best(pack(state), state.turn - 1, effort(6000), 3, Random(0)).score == WIN_IN_TWO


@pytest.mark.slow
def test_a_win_in_two_is_found_among_more_turns_than_there_is_room_for(shared, effort):
    state, lookahead = two_turns_from_the_end(shared, "sdg-1939"), Lookahead()
    assert not lookahead.has_win_in_two(pack(state), state.turn - 1) and engine.has_filled(lookahead.space)
    assert lookahead.best(pack(state), state.turn - 1, effort(6000), 3, Random(0)).score == WIN_IN_TWO


def test_a_lost_position_still_gets_a_legal_turn(hint):
    found = hint(at("home=1 stars=y1 p1=y1 p2=r3r3; home=2 stars=b3y2 p1=- p2=g3"))
    assert "No turn was found" in found.why and found.after.turn == 2


def test_a_turn_already_begun_is_finished(hint):
    state = at("A home=1 stars=b1y2 p1=g3r1y1 p2=-; B home=2 stars=b3y2 p1=- p2=g3")
    found = hint(state.play(state.parse_action("1 sacrifice g3 A")))
    assert found.turn.startswith("build") and found.after.turn == 2


@pytest.mark.slow
def test_outside_wins_are_taken_and_outside_positions_are_left_safe(shared, hint):
    assert all(hint(state_of(entry)).wins for entry in load("mate-in-one", shared / "records"))
    for entry in load("positions", shared / "records")[::6]:
        found = hint(state_of(entry), ticks=6)
        assert not threats.winning_turn(found.after) or "No turn was found" in found.why, entry["id"]
