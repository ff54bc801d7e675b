"""A stored match: its log, its phones and its camera together."""

import sqlite3
import threading
from contextlib import closing
from dataclasses import replace

import pytest

from referee.core import inputs
from referee.errors import Forbidden, OutOfDate, StoreError
from referee.matches.library import Library
from referee.people import Seat
from referee.search.follower import Follower
from rules import registry
from rules.actions import IllegalAction
from rules.errors import Refused
from rules.layout import upright
from rules.pieces import Piece
from simulator.misreading import seen_from
from tests.referee.matches.tables import ANN, BO, FOULED, GUEST, MOVED, OPENING, carried, decide, kinds, show, watched


def test_of_many_taps_at_once_one_plays(library):
    match, refusals = library.start(OPENING), []

    def tap():
        try:
            match.play(GUEST, 0, "1 move c3 d4")
        except OutOfDate as refusal:
            refusals.append(refusal)

    taps = [threading.Thread(target=tap) for _ in range(8)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, taps))
    assert (len(refusals), kinds(library, match), match.now.position) == (7, ["start", "turn"], MOVED)


def test_a_page_from_before_an_undo_is_stale_though_the_position_is_the_same(library):
    match = library.start(OPENING)
    match.play(GUEST, 0, "1 move c3 d4")
    match.undo(GUEST, 1)
    with pytest.raises(OutOfDate):
        match.play(GUEST, 0, "1 move c3 d4")


def test_undo_then_another_move_leaves_one_history(library):
    match = library.start(OPENING)
    match.play(GUEST, 0, "1 move c3 d4")
    match.undo(GUEST, 1)
    match.play(GUEST, 2, "1 move b2 a3")
    match.undo(GUEST, 3)
    assert match.now.position == OPENING
    with pytest.raises(Refused, match="nothing to undo"):
        match.undo(GUEST, 4)


def test_seats_that_act_at_once_do_not_refuse_each_other(library):
    match = library.start(registry.find("pyramid-sham-bo").start(), [Seat("", ANN.id), Seat("", BO.id)])
    first, second = (str(match.now.position.actions(seat)[0]) for seat in (1, 2))
    match.play(ANN, 0, first)
    with pytest.raises(OutOfDate):
        match.play(ANN, 0, first)
    match.play(BO, 0, second)
    assert match.now.revision == 2


@pytest.mark.parametrize("text", ["2 resign", "2 agree-draw", None])
def test_resigning_offering_a_draw_and_pausing_do_not_go_out_of_date(library, text):
    match = library.start(OPENING, [Seat("", ANN.id), Seat("", BO.id)])
    match.play(ANN, 0, "1 move c3 d4")
    assert match.play(BO, 0, text) if text else match.apply(inputs.Paused(BO))


def test_an_illegal_action_names_its_rule_and_changes_nothing(library):
    match = library.start(OPENING)
    with pytest.raises(IllegalAction, match="Pawn"):
        match.play(GUEST, 0, "1 move c3 c4")
    assert kinds(library, match) == ["start"]


def test_a_taken_seat_acts_only_for_itself(library):
    match = library.start(OPENING)
    match.apply(inputs.SatDown(ANN, 1, "South"))
    for attempt in (
        lambda: match.play(BO, 0, "1 move c3 d4"),
        lambda: match.play(BO, 0, "1 resign"),
        lambda: match.apply(inputs.SatDown(BO, 1, "Thief")),
        lambda: match.apply(inputs.SeatFreed(BO, 1)),
    ):
        with pytest.raises(Forbidden):
            attempt()
    match.apply(inputs.SatDown(BO, 2))
    match.play(ANN, 0, "1 move c3 d4")
    with pytest.raises(Forbidden):
        match.undo(GUEST, 1)


@pytest.mark.parametrize("write", ["INSERT ON events", "UPDATE OF state ON matches"])
def test_one_input_is_one_transaction_and_phones_hear_only_of_what_is_on_disk(library, write):
    match = watched(library)
    tag, reply = match.changes.tag, MOVED.play(MOVED.parse_action("2 move c7 d6"))
    stored = library.store.entry(match.id), library.store.photos.usage(), library.store.photos.room().used
    with closing(sqlite3.connect(library.store.database.path)) as other:
        other.execute(f"CREATE TRIGGER full BEFORE {write} BEGIN SELECT RAISE(FAIL, 'disk is full'); END")
        with pytest.raises(StoreError, match="disk is full"):
            show(match, reply.layout().tidy(), b"another")
        assert (match.changes.tag, match.now.position) == (tag, MOVED)
        assert (library.store.entry(match.id), library.store.photos.usage(), library.store.photos.room().used) == stored
        other.execute("DROP TRIGGER full")
    show(match, reply.layout().tidy())
    assert Library(library.store).match(match.id).now == match.now
    assert match.now.position == reply


def test_a_slow_search_holds_up_no_tap_and_is_made_again_after_it(library, monkeypatch):
    match, searching, tapped, see = watched(library), threading.Event(), threading.Event(), Follower.see

    def slow(*given):
        searching.set()
        assert tapped.wait(30)
        return see(*given)

    monkeypatch.setattr(Follower, "see", slow)
    camera = threading.Thread(target=show, args=(match, carried(MOVED, "c7", "d6")))
    camera.start()
    assert searching.wait(30)
    match.play(GUEST, match.now.revision, "2 move c7 d6")
    tapped.set()
    camera.join()
    assert kinds(library, match) == ["start", "start", "turn", "turn"]


def test_a_correction_outlasts_the_next_frame_and_names_its_maker(library):
    match = watched(library)
    (event,) = decide(match, inputs.Corrected, GUEST, {"d1": [upright(Piece.parse("r2"))]})
    assert show(match, MOVED.layout().tidy()) == []
    assert (event.text, match.now.position.layout()["d1"].pieces[0].size) == ("Guest 3 corrects the table.", 2)


def test_after_an_undo_it_waits_for_the_table(library):
    match = watched(library)
    match.undo(GUEST, 2)
    show(match, MOVED.layout().tidy())
    assert (match.now.call.kind, match.now.position) == ("waiting", OPENING)
    show(match, OPENING.layout().tidy())
    assert not match.now.call


def test_the_camera_goes_on_from_a_move_entered_by_touch(library):
    match = watched(library)
    match.play(GUEST, 2, "2 move c7 d6")
    (turn,) = show(match, carried(match.now.position, "b2", "a3"))
    assert list(map(str, turn.actions)) == ["1 move b2 a3"]


def test_a_paused_game_ignores_the_table_and_says_how_to_set_it_up_again(library):
    match = watched(library)
    match.apply(inputs.Paused(GUEST))
    assert show(match, FOULED) == []
    decide(match, inputs.Resumed, GUEST)
    layout = MOVED.layout()
    show(match, replace(layout, places=tuple(p for p in layout if p.name[1] not in "78")).tidy())
    assert match.now.call.advice
    show(match, layout.tidy())
    assert (match.now.call, match.now.position) == (None, MOVED)


def test_undo_and_a_correction_leave_a_paused_game_paused(library, play):
    match = library.start(OPENING)
    play(match, "1 move c3 d4", "2 move c7 d6")
    replied = match.now.position
    match.apply(inputs.Paused(GUEST))
    decide(match, inputs.Corrected, GUEST, {"d6": []})
    for position in (replied, MOVED):
        match.undo(GUEST, match.now.revision)
        assert (match.now.paused, match.now.position) == (True, position)


def test_the_answer_about_the_seats_is_kept_through_a_restart(library):
    game = registry.find("martian-chess")
    state = game.state.from_position(game.setup(), "332./.21./.1../...2/3..3/.11./.12./.233", 1)
    table = seen_from(state.layout().tidy(), 270)
    match = library.start(game.start())
    show(match, table, mounted=True)
    labels = [choice.text for choice in match.now.call.choices]
    match.answer(ANN, match.now.revision, labels.index("Player 1 sits on the right"))
    assert (match.now.position.position(), match.now.call) == (state.position(), None)
    assert show(Library(library.store).match(match.id), table, mounted=True) == []
    assert library.store.note(f"bearing:{match.id}") == {"version": 1, "degrees": pytest.approx(270, abs=3)}


def test_a_match_whose_last_turns_no_longer_replay_opens_where_it_was(library, play):
    match = library.start(OPENING)
    play(match, "1 move c3 d4")
    library.store.database.rows("UPDATE matches SET state = replace(state, '1 move', '1 renamed')")
    again = Library(library.store).match(match.id)
    assert again.now.position == MOVED
    assert again.play(GUEST, 1, "2 move c7 d6")
