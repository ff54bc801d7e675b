import os
import signal
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, suppress
from functools import partial, reduce
from random import Random

import pytest

from referee.hints import Hinter, NoHint, PlayedTurn, Strength, review, why_no_play
from referee.hints.advice import Advice, duel
from referee.hints.games import _NO_HINTS
from referee.hints.games.martian_chess import AlphaBeta
from referee.hints.review import assess
from referee.hints.search import foreseen
from rules import registry
from rules.actions import CHANCE
from rules.state import State
from simulator.players import choose

HINTED = [game for game in registry.games() if not why_no_play(game)]


def decision(game_id, steps, seed=1):
    """A state some way into a game, and a seat that must choose."""
    rng, state = Random(seed), registry.find(game_id).start(seed=seed)
    while steps > 0 or CHANCE in state.actors():
        state, steps = state.play(choose(state, rng)), steps - 1
    return state, state.actors()[0]


@pytest.mark.parametrize("game", HINTED)
def test_a_hint_is_legal_worded_and_repeatable(game, hint):
    state, seat = decision(game, 4)
    found = hint(state, seat, ticks=12)
    assert found.actions and found.turn and found.why and all(found.steps)
    assert set(found.places) <= {place.name for place in state.layout(seat)}
    assert hint(state, seat, ticks=12).actions == found.actions
    for action in found.actions:
        assert action.seat == seat
        state = state.play(action)
    assert found.after in (None, state.view(seat))


@pytest.mark.parametrize("game", ["intersect", "petal-battle"])
def test_a_secret_never_changes_a_hint(game, hint):
    rng, state = Random(2), registry.find(game).start()
    while not (len(state.actors()) == 2 and len(secrets := [a for a in state.actions(2) if a.secret]) > 1):
        state = state.play(choose(state, rng))
    worlds = [state.play(secret) for secret in (secrets[0], secrets[-1])]
    assert worlds[0] != worlds[1]
    assert hint(worlds[0], 1) == hint(worlds[1], 1)
    found = hint(worlds[0], 1)
    assert not found.wins and found.turn.partition(" ")[2] in found.steps[-1]


def test_a_hint_ends_at_a_choice_that_brings_out_a_secret():
    state = registry.find("intersect").start()
    while state.placing:
        state = state.play(choose(state, Random(0)))
    view = state.but(hands=((1, 2), (3, 4))).play(state.parse_action("2 choose 3")).view(1)
    assert not any(foreseen(view, view.actions(1)[0], Random(seed)) for seed in range(200))


@pytest.mark.parametrize("game", _NO_HINTS)
def test_no_hint_is_invented(game, hint):
    with pytest.raises(NoHint, match="no hint"):
        hint(registry.find(game).start(), 1)


def test_a_hint_waits_for_the_turn_and_the_dice(hint):
    with pytest.raises(NoHint, match="not your turn"):
        hint(registry.find("martian-chess").start(), 2)
    with pytest.raises(NoHint, match="roll"):
        hint(registry.find("hijinks").start(), 1)


def treehouse(position, face):
    game = registry.find("treehouse")
    state = game.state.from_position(game.setup(), position, 1)
    return state.play(state.parse_action(f"0 roll {face}"))


def test_the_general_search_takes_a_win(hint):
    found = hint(treehouse("<L S M> / <L S M / [L M S]", "aim"), ticks=60, strength=Strength.MEDIUM)
    assert found.wins and found.steps[0] == "You can win this turn." and found.after.outcome().winners == (1,)


def chess(position, to_move=1):
    game = registry.find("martian-chess")
    return game.state.from_position(game.setup(), position, to_move)


@pytest.mark.parametrize("strength", Strength)
def test_martian_chess_takes_a_free_queen(hint, strength):
    assert hint(chess("...1/..../..../.3../1.../..../..../..12"), strength=strength).turn == "a4xb5"


def test_martian_chess_is_searched_by_its_own_rules(effort):
    rng, state = Random(5), registry.find("martian-chess").start()
    while not state.outcome():
        search, index = AlphaBeta(state, effort(1)), state.board.index
        banned = state.crossing and (index[state.crossing[1]], index[state.crossing[0]])
        moves = {(index[move.start], index[move.end]) for move in state.moves(state.turn)}
        assert set(search.steps(state.turn - 1, banned)) == moves
        state = state.play(rng.choice(state.actions()))


def turning_points(start, *texts):
    states, turns = [start], []
    for number, text in enumerate(texts, 1):
        turns.append(PlayedTurn(number, tuple(states[-1].read_turn(text))))
        states.append(reduce(State.play, turns[-1].actions, states[-1]))
    return review(states, turns, 300, partial(assess, clock=iter(range(10**6)).__next__)).turning_points


def test_a_review_says_what_to_have_done_with_the_roll():
    game = registry.find("treehouse")
    start = game.state.from_position(game.setup(), "<L S M> / <L S M / [L M S]", 1)
    rolled = start.play(start.parse_action("0 roll aim"))
    wasted = min(rolled.actions(), key=lambda action: rolled.play(action).evaluate(1))
    [turning] = turning_points(start, f"0 roll aim; {wasted}")
    assert str(turning.better[0]) == "0 roll aim" and reduce(State.play, turning.better, start).outcome().winners == (
        1,
    )


def test_a_review_finds_the_turn_that_let_a_win_go():
    # Level on points, so whoever empties their zone wins.
    [turning] = turning_points(chess("..../..../..../...1/1.../..../..../...."), "a4-b3", "d5-c4")
    assert (turning.turn, turning.seat) == (1, 1) and "had a win" in turning.text and "a4-b5" in turning.text


def test_a_swing_that_is_seen_too_late_is_put_down_to_the_turn_that_allowed_it():
    states, turns = [registry.find("martian-chess").start()], []
    for number in (1, 2, 3):
        turns.append(PlayedTurn(number, (states[-1].actions()[0],)))
        states.append(states[-1].play(turns[-1].actions[0]))

    def short_sighted(state, seconds):
        """It advises only the third turn that was played, and sees the harm only after that."""
        at = states.index(state)
        return duel(1, 0.1 if at == 3 else 0.5), Advice((state.actions()[0 if at == 2 else 1],), "")

    found = review(states, turns, assess=short_sighted)
    assert [each[1] for each in found.prospects] == [0.5, 0.1, 0.1, 0.1]
    assert [(point.turn, point.seat) for point in found.turning_points] == [(1, 1)]


def test_the_worker_answers_from_another_process_and_outlives_a_crash():
    hinter, state = Hinter(), chess("..../..../..../...1/1.../..../..../....")
    try:
        process = hinter.warm("martian-chess").result(120)
        assert process != os.getpid()
        with pytest.raises(NoHint):
            hinter.ask(state, 2).result(120)
        os.kill(process, signal.SIGKILL)
        # A question already on its way may be lost with the process.
        with suppress(BrokenProcessPool):
            hinter.warm().result(120)
        assert hinter.ask(state, 1, seconds=0.05).result(120).wins
        long_think = hinter.ask(registry.find("martian-chess").start(), 1, seconds=600)
    finally:
        hinter.close()
    assert isinstance(long_think.exception(120), BrokenProcessPool)
    with pytest.raises(BrokenProcessPool):
        hinter.review([state], []).result(120)


def test_a_hint_is_answered_in_the_middle_of_a_review(monkeypatch):
    hinter, start, hints = Hinter(), chess("..../..../..../...1/1.../..../..../...."), []
    judge, [move] = hinter._assess, start.read_turn("a4-b3")

    def judge_and_then_ask(state, seconds):
        judged = judge(state, 0.01)
        hints.append(hinter.ask(start, 1, seconds=0.05).result(120))
        return judged

    monkeypatch.setattr(hinter, "_assess", judge_and_then_ask)
    with closing(hinter):
        found = hinter.review([start, start.play(move)], [PlayedTurn(1, (move,))]).result(240)
    assert len(found.prospects) == len(hints) == 2
