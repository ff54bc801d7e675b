import sqlite3
import threading
from contextlib import closing
from dataclasses import replace

import pytest

from referee.errors import Forbidden, OutOfDate, StoreError
from referee.matches.library import Library
from referee.storage.store import Seat
from rules import registry
from rules.actions import IllegalAction
from rules.errors import Refused
from rules.layout import upright
from rules.pieces import Piece

OPENING = registry.find("martian-chess").start()
MOVED = OPENING.play(OPENING.parse_action("1 move c3 d4"))


def carried(state, start, end):
    """The table after a piece is carried, whatever the rules say."""
    layout = state.layout()
    changes = {start: (), end: layout[start].stacks}
    return replace(layout, places=tuple(p.holding(changes.get(p.name, p.stacks)) for p in layout)).tidy()


def watched(library, *tables):
    match = library.start(OPENING)
    for table in (OPENING.layout().tidy(), MOVED.layout().tidy(), *tables):
        match.see(table, b"jpeg")
    return match


def kinds(library, match):
    return [event.kind for event in library.store.events(match.id)]


def test_of_many_taps_at_once_one_plays(library):
    match, refusals = library.start(OPENING), []

    def tap():
        try:
            match.play("guest", 0, "1 move c3 d4")
        except OutOfDate as refusal:
            refusals.append(refusal)

    taps = [threading.Thread(target=tap) for _ in range(8)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, taps))
    assert (len(refusals), kinds(library, match), match.now.state) == (7, ["start", "turn"], MOVED)


def test_a_page_from_before_an_undo_is_stale_though_the_position_is_the_same(library):
    match = library.start(OPENING)
    match.play("guest", 0, "1 move c3 d4")
    match.undo("guest", 1)
    with pytest.raises(OutOfDate):
        match.play("guest", 0, "1 move c3 d4")


def test_undo_then_another_move_leaves_one_history(library):
    match = library.start(OPENING)
    match.play("guest", 0, "1 move c3 d4")
    match.undo("guest", 1)
    match.play("guest", 2, "1 move b2 a3")
    match.undo("guest", 3)
    assert match.now.state == OPENING
    with pytest.raises(Refused, match="nothing to undo"):
        match.undo("guest", 4)


def test_seats_that_act_at_once_do_not_refuse_each_other(library):
    match = library.start(registry.find("pyramid-sham-bo").start(), [Seat("", "one"), Seat("", "two")])
    first, second = (str(match.now.state.actions(seat)[0]) for seat in (1, 2))
    match.play("one", 0, first)
    with pytest.raises(OutOfDate):
        match.play("one", 0, first)
    match.play("two", 0, second)
    assert match.now.event.revision == 2


def test_an_illegal_action_names_its_rule_and_changes_nothing(library):
    match = library.start(OPENING)
    with pytest.raises(IllegalAction, match="Pawn"):
        match.play("guest", 0, "1 move c3 c4")
    assert kinds(library, match) == ["start"]


def test_a_taken_seat_acts_only_for_itself(library):
    match = library.start(OPENING)
    match.sit("one", 1, "South")
    for attempt in (
        lambda: match.play("two", 0, "1 move c3 d4"),
        lambda: match.play("two", 0, "1 resign"),
        lambda: match.sit("two", 1, "Thief"),
        lambda: match.free("two", 1),
    ):
        with pytest.raises(Forbidden):
            attempt()
    match.sit("two", 2, "")
    match.play("one", 0, "1 move c3 d4")
    with pytest.raises(Forbidden):
        match.undo("onlooker", 1)


def test_phones_hear_only_of_what_is_on_disk(library):
    match = watched(library)
    tag, reply = match.changes.tag, MOVED.play(MOVED.parse_action("2 move c7 d6"))
    with closing(sqlite3.connect(library.store.database.path)) as other:
        other.execute("CREATE TRIGGER full BEFORE INSERT ON events BEGIN SELECT RAISE(FAIL, 'disk is full'); END")
        with pytest.raises(StoreError, match="disk is full"):
            match.see(reply.layout().tidy(), b"jpeg")
        assert (match.changes.tag, match.now.state) == (tag, MOVED)
        other.execute("DROP TRIGGER full")
    match.see(reply.layout().tidy(), b"jpeg")
    assert library.store.entry(match.id).last == match.now.event
    assert match.now.state == reply


def test_a_foul_is_called_once_and_clears_when_put_right(library):
    match = watched(library, *[carried(MOVED, "c8", "d7")] * 2, MOVED.layout().tidy())
    assert kinds(library, match) == ["start", "start", "turn", "foul", "cleared"]
    assert match.now.state == MOVED


@pytest.mark.parametrize("restarted", [False, True])
def test_a_foul_can_be_let_stand_and_play_goes_on(library, restarted):
    match = watched(library, carried(MOVED, "c8", "d7"))
    match = Library(library.store).match(match.id) if restarted else match
    assert "Drone" in match.now.event.text
    match.answer("guest", match.now.event.revision, 0)
    stood = match.now.state
    assert (match.now.event.text, stood.turn, len(stood.layout()["d7"].stacks)) == ("The foul stands.", 1, 1)
    match.see(carried(stood, "b2", "a3"), b"jpeg")
    assert match.now.event.detail["actions"] == ["1 move b2 a3"]


def test_a_foul_from_before_a_restart_clears(library):
    match = Library(library.store).match(watched(library, carried(MOVED, "c8", "d7")).id)
    match.see(MOVED.layout().tidy(), b"jpeg")
    assert not match.now.alerted


def test_a_correction_outlasts_the_next_frame(library):
    match = watched(library)
    match.correct("guest", 2, {"d1": [upright(Piece.parse("r2"))]}, None)
    corrected = match.now.state
    match.see(MOVED.layout().tidy(), b"jpeg")
    assert corrected.layout()["d1"].pieces[0].size == 2
    assert (match.now.state, match.now.event.kind) == (corrected, "correction")


def test_after_an_undo_it_waits_for_the_table(library):
    match = watched(library)
    match.undo("guest", 2)
    match.see(MOVED.layout().tidy(), b"jpeg")
    assert (match.now.event.kind, match.now.state) == ("waiting", OPENING)
    match.see(OPENING.layout().tidy(), b"jpeg")
    assert not match.now.alerted


def test_the_camera_goes_on_from_a_move_entered_by_touch(library):
    match = watched(library)
    match.play("guest", 2, "2 move c7 d6")
    match.see(carried(match.now.state, "b2", "a3"), b"jpeg")
    assert match.now.event.detail["actions"] == ["1 move b2 a3"]


def test_a_paused_game_ignores_the_table_and_says_how_to_set_it_up_again(library):
    match = watched(library)
    match.pause("guest", 2, b"jpeg")
    match.see(OPENING.layout().tidy(), b"jpeg")
    assert match.now.paused
    match.resume("guest", 3)
    layout = MOVED.layout()
    match.see(replace(layout, places=tuple(p for p in layout if p.name[1] not in "78")).tidy(), b"jpeg")
    assert match.now.alerted
    assert match.now.event.detail["advice"]
    match.see(layout.tidy(), b"jpeg")
    assert (match.now.alerted, match.now.state) == (False, MOVED)


def test_the_answer_about_the_seats_is_kept_through_a_restart(library):
    game = registry.find("martian-chess")
    state = game.state.from_position(game.setup(), "332./.21./.1../...2/3..3/.11./.12./.233", 1)
    table = replace(state.layout().tidy().turned(-270), bearing=0)
    match = library.start(game.start())
    match.see(table, b"photo", mounted=True)
    labels = [choice["label"] for choice in match.now.event.detail["choices"]]
    match.answer("ann", match.now.event.revision, labels.index("Player 1 sits on the right"))
    assert (match.now.state.position(), match.now.alerted) == (state.position(), False)
    again = Library(library.store).match(match.id)
    again.see(table, b"photo", mounted=True)
    assert again.now.event.revision == match.now.event.revision
    assert library.store.note(f"bearing:{match.id}") == {"version": 1, "degrees": pytest.approx(270, abs=3)}
