"""Kinds of misreading that the real networks make, each made by hand on a table that is otherwise read truly."""

import cmath
import math
from dataclasses import replace
from random import Random

import pytest

from benchmarks import untidy_games
from benchmarks.following import follow
from referee.positions.adjusting import view_of
from referee.scene.dice import Throw
from referee.scene.evidence import Evidence
from referee.scene.fit import Fit
from referee.scene.motion import carried_by
from referee.scene.transform import Transform, apart
from referee.scene.view import View
from referee.tracking import Kind, Tracker
from rules import registry
from rules.layout import Site, rectangle, upright
from rules.pieces import Colour, Piece, Size
from rules.table import Die, Table
from simulator.misreading import NONE, misread
from tests.referee.matches.tables import OPENING, played


def at(game_id, position):
    opening, held = registry.find(game_id).start(), dict(part.split("=") for part in position.split("; "))

    def stacks(place):
        texts = held[place.name].split(",") if place.name in held else ()
        return [upright(*(Piece.parse(text[n : n + 2]) for n in range(0, len(text), 2))) for text in texts]

    return opening.rearranged(replace(opening.layout(), places=tuple(p.holding(stacks(p)) for p in opening.layout())))


def watching(state, table=None, mounted=True):
    tracker = Tracker(registry.find(state.setup.game), state.setup, state)
    tracker.see(table or state.layout().tidy(), mounted)
    assert not tracker.pending
    return tracker


def unexplained(tracker, table, state):
    """What a position leaves unexplained in a new photo from the same spot."""
    scene, view = tracker._follower._beam[0].scene, View(table)
    return Fit(Evidence(scene, view, carried_by(scene.view, view, Transform(), 0)), state.layout()).unexplained


def read(table):
    return misread(table, Random(0), NONE)


def without(table, spot):
    return replace(table, stacks=tuple(stack for stack in table.stacks if stack.at != spot))


@pytest.mark.parametrize("step", [1, 2])
def test_a_photo_that_takes_every_size_for_another_is_followed(step):
    state = at("powerhouse", "grid-1=b1,g1,p1; grid-2=r1,y1")
    tracker, after = watching(state, mounted=False), played(state, "1 feel-for 1", "0 draw y1")
    table = after.layout().tidy()
    stacks = (replace(s, pieces=tuple(Piece(c, Size(size + step)) for c, size in s.pieces)) for s in table.stacks)
    tracker.see(read(replace(table, stacks=tuple(stacks))))
    assert (tracker.state.position(), tracker.pending) == (after.position(), None)


@pytest.mark.parametrize("drawn", ["p1", "p2"])
def test_a_second_piece_does_not_pass_for_another_layer_of_a_stack(drawn):
    state, small, medium = at("powerhouse", "grid-1=y1; grid-2=p1,p2"), Piece.parse("p1"), Piece.parse("p2")
    stacks = upright(Piece.parse("y1"), at=(0, -120)), upright(medium, small, at=(0, 120))
    table = replace(state.layout().tidy(), stacks=stacks)
    tracker = watching(state.but(turn=2), read(table))
    tracker.see(replace(table, stacks=(*read(table).stacks, upright(Piece.parse(drawn), at=(40, 120)))), mounted=True)
    assert (tracker.state.position(), tracker.pending) == (f"grid-1=y1; grid-2=p1,{drawn},p2", None)


def test_a_faint_find_on_the_spot_of_a_sure_one_is_no_second_piece():
    state = at("give-or-take", "set-1=g2,r3; bank=y1y1y1,g2g2,r3r3")
    tracker, after = watching(state), played(state, "0 roll L", "1 move 3 set-1 bank")
    table = after.layout().tidy()
    x, y = after.layout()["set-1"].tidy().stacks[0].at
    ghost = upright(Piece.parse("g3"), at=(x + 6, y))
    tracker.see(replace(table, faint=(replace(ghost, odds=replace(ghost.chances, real=0.6)),)), mounted=True)
    assert tracker.state.position() == after.position()


def test_a_piece_played_right_beside_the_bank_is_not_passed_over():
    state = registry.find("ice-dice").start()
    pieces = sorted(state.layout()["bank"].pieces)
    bank = [upright(piece, at=(60 + 30 * (n % 6), 30 * (n // 6) - 60)) for n, piece in enumerate(pieces)]
    table = replace(state.layout().tidy(), stacks=tuple(bank))
    tracker, taken = watching(state, table), next(s for s in reversed(bank) if s.pieces == (Piece.parse("p3"),))
    dice = Die("pyramid", "L", (-150, 0)), Die("colour", "purple", (-150, 40))
    stacks = (*without(table, taken.at).stacks, replace(taken, at=(18, 0)))
    tracker.see(replace(table, stacks=stacks, dice=dice), mounted=True)
    assert tracker.state.position().startswith("counter=p3")


def test_a_move_out_of_turn_is_asked_about_while_a_piece_is_missed():
    spot, tracker = OPENING.layout()["c3"].tidy().stacks[0].at, watching(OPENING)
    tracker.see(without(OPENING.layout().tidy(), spot), mounted=True)
    tracker.restart(OPENING, corrected=True)
    tracker.see(without(OPENING.layout().tidy(), spot), mounted=True)
    tracker.see(without(played(OPENING.but(turn=2), "2 move b6 a5").layout().tidy(), spot), mounted=True)
    assert tracker.pending.kind is Kind.QUESTION


def test_an_order_that_could_have_been_stopped_is_recorded_once_it_is_carried_out():
    state = registry.find("lunar-invaders").start()
    tracker, after = watching(state), played(state, "1 move 1:C0 1:F1", "2 allow")
    assert [event.kind for event in tracker.see(after.layout().tidy(), mounted=True)] == [Kind.TURN]
    assert tracker.state == after


def test_a_turned_tile_that_carries_most_pieces_is_not_a_turned_camera():
    state = played(at("looney-ludo", "B:a2=b3; B:b1=r2b2; B:a1=b1; B:c1=r3; D:b2=r1"), "0 roll 4,5,aim")
    view, aim = rectangle((0, 0), 700, 500), state.parse_action("1 aim B 2")
    tracker = watching(state, replace(state.layout().tidy(), view=view), mounted=False)
    tracker.tell(aim)
    tracker.see(replace(state.play(aim).layout().tidy(), view=view, markings=()))
    assert not tracker.pending and apart(tracker.bearing, 0) < 5


def test_a_set_that_is_out_of_the_game_may_be_put_down_anywhere():
    state = played(at("pyramid-sham-bo", "red=r2; blue=b1,b2,b3,r1,r3"), "1 result blue")
    tracker, after = watching(state, read(state.layout().tidy())), played(state, "1 pay red r2 -")
    away = [upright(piece, at=(-200 + 30 * n, -60)) for n, piece in enumerate(after.layout()["removed"].pieces)]
    kept = [stack for stack in state.layout().tidy().stacks if stack.pieces[0].colour is Colour.BLUE]
    tracker.see(read(replace(after.layout().tidy(), stacks=(*kept, *away))), mounted=True)
    assert tracker.state.outcome() == after.outcome() is not None


def test_a_double_is_not_supposed_while_two_other_dice_lie_in_view():
    one, two, gone = Die("standard", "1", (0, 0)), Die("standard", "2", (30, 0)), Die("standard", "1", (90, 0))
    throw = Throw((one, two), gone=(gone,))
    assert 0 < throw.cost_unseen([two, one]) < throw.cost_unseen([one, one]) == throw.cost_unseen([two, two])


def test_a_ship_that_is_missed_is_not_taken_to_be_its_like_in_the_bank():
    state = played(registry.find("homeworlds").start(), "1 homeworld b3,g1 r3 Player1")
    after = played(state, "2 homeworld b1,y2 g3 Player2")
    ship = next(stack for stack in state.layout().tidy().stacks if stack.flat)

    def seen(position):
        table = position.layout().tidy()
        return replace(table, stacks=(*table.stacks, replace(ship, at=(-255, 130))))

    tracker = watching(state, read(seen(state)), mounted=False)
    tracker.see(
        read(
            Table(
                tuple(
                    replace(s, at=(-s.at[0], -s.at[1]), heading=s.heading + 180)
                    for s in without(seen(after), ship.at).stacks
                )
            )
        )
    )
    assert (tracker.state.position(), tracker.pending) == (after.position(), None)


def test_a_top_layer_in_a_game_with_no_stacks_may_be_a_piece_on_the_space_behind():
    front, behind, eye = Piece.parse("r3"), Piece.parse("b1"), (0.0, -400.0, 400.0)
    view = view_of(replace(read(Table((upright(front, behind),))), eye=eye), OPENING, started=True)
    assert [stack.pieces for stack in view.table.stacks] == [(front,)]
    further, on_it = view.table.faint
    assert (further.pieces, on_it.pieces, on_it.at) == ((behind,), (behind,), (0, 0))
    assert further.at[0] == 0 and 15 < further.at[1] < 40


def test_a_bank_of_nests_is_not_taken_for_mediums():
    state = registry.find("ice-dice").start()
    shrunk = [Piece(piece.colour, Size.MEDIUM) for piece in state.layout()["bank"].pieces if piece.size is Size.LARGE]
    table = read(Table(tuple(upright(piece, at=(40 * n, 0)) for n, piece in enumerate(shrunk))))
    assert {stack.pieces[0].size for stack in view_of(table, state, started=True).finds} == {Size.LARGE}


def test_the_bank_may_be_moved_to_just_beside_a_vault():
    state = at("ice-dice", "vault-1=r3,g3,p3,c3,y3,r2; vault-2=y1,c2,g1")
    near = [upright(piece, at=(30 * n - 75, -170)) for n, piece in enumerate(state.layout()["vault-1"].pieces)]

    def with_the_bank_at(x, y):
        pieces = enumerate(Random(x).sample(state.layout()["bank"].pieces, 21))
        bank = (upright(piece, at=(x + 30 * (n % 7), y + 30 * (n // 7))) for n, piece in pieces)
        return read(Table((*near, *state.layout()["vault-2"].tidy().stacks, *bank)))

    tracker = watching(state, with_the_bank_at(-400, 0))
    tracker.see(with_the_bank_at(-90, -128), mounted=True)
    assert (tracker.state.position(), tracker.pending) == (state.position(), None)


@pytest.mark.parametrize(("gap", "kind"), [(20, Kind.QUESTION), (32, Kind.FOUL)])
def test_a_change_that_the_game_cannot_name_is_only_asked_about_in_a_crowd(gap, kind):
    tracker, table = watching(OPENING), OPENING.layout().tidy()
    x, y = OPENING.layout()["b3"].centre
    tracker.see(replace(table, stacks=(*table.stacks, upright(Piece.parse("r3"), at=(x, y + gap)))), mounted=True)
    assert (tracker.pending.kind, tracker.pending.text) == (kind, "No legal play leads to this table.")


def test_a_die_of_a_kind_that_the_game_lacks_is_no_throw():
    lying = Die("standard", "2", (0, 0)), Die("standard", "4", (30, 0))
    stray = Die("colour", "purple", (90, 0), 0.9)
    assert Throw((*lying, stray), (stray,)).cost_of(lying)[0] == math.inf


@pytest.mark.slow
def test_by_hand_a_piece_that_was_played_does_not_pass_for_one_that_stayed(tmp_path, monkeypatch):
    monkeypatch.setattr(untidy_games, "FOLDER", tmp_path)
    game = registry.find("pharaoh")
    each = untidy_games.played(game, 902, most_turns=5)
    pictures = [[picture.table for picture in shots] for shots in each.pictures]
    assert each.camera == "by hand" and follow(game, each.scenes, pictures, mounted=False).counts["wrong"] == 0


def test_a_ship_that_is_put_in_a_bank_close_by_has_left_its_system():
    state = played(
        registry.find("homeworlds").start(),
        *("1 homeworld b3,g1 r3 Player1", "2 homeworld b1,y2 g3 Player2"),
        *("1 build r1 Player1", "2 build g1 Player2"),
    )
    in_play = [s for place in state.layout() if place.site is Site.LOOSE for s in place.tidy().stacks]
    ship, large = (next(s for s in in_play if s.pieces == (Piece.parse(code),)) for code in ("r1", "r3"))
    x, y = max(s.at[0] for s in in_play if s.at[1] < 0) + 75, large.at[1]
    bank = [upright(Piece.parse("y3"), at=(x + 30 * (n % 3), y + 25 + 30 * (n // 3))) for n in range(3)]
    tracker = watching(state, read(Table((*in_play, *bank))))
    left = without(Table((*in_play, *bank)), ship.at)
    tracker.see(read(Table((*left.stacks, replace(ship, at=(x, y))))), mounted=True)
    assert tracker.pending or tracker.state.position() != state.position()


def test_plays_are_followed_though_a_tower_is_read_with_a_piece_that_the_set_lacks():
    opening = registry.find("ice-towers").start()
    red, blue = ([t.number for t in opening.towers if t.pieces == (Piece.parse(code),)] for code in ("r3", "b3"))
    state = played(opening, f"1 cap {red[0]} {blue[0]}", f"2 cap {blue[1]} {blue[0]}", f"1 cap {red[1]} {blue[0]}")
    small = next(t.number for t in state.towers if t.pieces == (Piece.parse("b1"),))
    after = played(state, f"2 mine {blue[0]} 3", f"2 replay {red[2]}", f"2 cap {small} {blue[0]}")
    tracker, table = watching(state), read(after.layout().tidy())
    tower = max(table.stacks, key=lambda stack: len(stack.pieces))
    taller = upright(tower.pieces[0], *tower.pieces, at=tower.at)
    miscounted = replace(taller, odds=replace(taller.chances, heights={4: 0.1, 5: 0.9}))
    tracker.see(replace(table, stacks=(*without(table, tower.at).stacks, miscounted)), mounted=True)
    assert (tracker.state.position(), tracker.pending) == (after.position(), None)


def test_a_piece_that_this_camera_keeps_missing_is_not_taken_to_have_been_removed():
    state = played(registry.find("petri-dish").start(), "0 roll zap,zap,zap")
    small = next(p for p in state.layout() if p.site is Site.FIXED and p.pieces == (Piece.parse("r1"),))
    table, tracker = replace(state.layout().tidy(), dice=()), watching(state, mounted=False)

    def photographed(number, missed):
        stacks = without(table, small.tidy().stacks[0].at).stacks if missed else table.stacks
        turn = cmath.rect(1, number / 10)
        spots = (complex(*stack.at) * turn for stack in stacks)
        tracker.see(Table(tuple(replace(s, at=(at.real, at.imag)) for s, at in zip(stacks, spots, strict=True))))
        return tracker.state == state and not tracker.pending

    followed = []
    for number in range(1, 12):
        followed.append(photographed(number, missed=number % 3))
        tracker.restart(state, corrected=True)
    assert not followed[0] and all(followed[-3:])


def phantom(spot, real, code="r2"):
    stack = upright(Piece.parse(code), at=spot)
    return replace(stack, odds=replace(stack.chances, real=real))


def test_a_foul_that_is_put_back_is_cleared_though_something_else_is_now_in_doubt():
    tracker, table, layout = watching(OPENING), OPENING.layout().tidy(), OPENING.layout()
    (pawn,) = layout["c3"].tidy().stacks
    moved = replace(pawn, at=layout["c4"].centre)
    tracker.see(replace(table, stacks=(*without(table, pawn.at).stacks, moved)), mounted=True)
    assert tracker.pending.kind is Kind.FOUL
    events = tracker.see(replace(table, stacks=(*table.stacks, phantom(layout["a4"].centre, 0.98))), mounted=True)
    assert [event.kind for event in events] == [Kind.CLEARED, Kind.QUESTION]


@pytest.mark.parametrize(("misread", "asks"), [((), False), (("a8", "d1"), True)])
def test_a_narrow_lead_is_asked_about_only_where_the_rest_is_badly_read(misread, asks):
    tracker, layout = watching(OPENING), played(OPENING, "1 move c3 d4").layout()
    table, (pawn,) = layout.tidy(), layout["d4"].tidy().stacks
    queens = [layout[name].tidy().stacks[0] for name in misread]
    shrunk = [replace(queen, pieces=(Piece(queen.pieces[0].colour, Size.MEDIUM),)) for queen in queens]
    stacks = [stack for stack in table.stacks if stack not in (pawn, *queens)]
    # The Pawn has left c3, and only a faint find shows which way it went.
    tracker.see(replace(table, stacks=(*stacks, *shrunk), faint=(phantom(pawn.at, 0.05, "y1"),)), mounted=True)
    assert bool(tracker.pending) == asks


@pytest.mark.parametrize(("beyond", "kind"), [(-6, Kind.FOUL), (2, Kind.QUESTION)])
def test_a_piece_that_stands_off_the_edge_of_the_board_is_only_asked_about(beyond, kind):
    tracker, table, layout = watching(OPENING), OPENING.layout().tidy(), OPENING.layout()
    (pawn,), (x, y) = layout["c3"].tidy().stacks, layout["d3"].centre
    edge = x + (x - layout["c3"].centre[0]) / 2
    moved = replace(pawn, at=(edge + beyond, y + 2 * (layout["d4"].centre[1] - y)))
    tracker.see(replace(table, stacks=(*without(table, pawn.at).stacks, moved)), mounted=True)
    assert tracker.pending.kind is kind


def test_a_colour_that_the_cloth_keeps_changing_is_asked_about_once():
    def tinted(state, *faces):
        table, kinds = state.layout().tidy(), ("pyramid", "colour")
        stacks = (
            replace(s, pieces=tuple(Piece(Colour.CYAN if c is Colour.GREEN else c, size) for c, size in s.pieces))
            for s in table.stacks
        )
        dice = tuple(
            Die(kind, face, (250 + 30 * "SML".index(faces[0]), 40 * n))
            for n, (kind, face) in enumerate(zip(kinds, faces, strict=False))
        )
        return replace(read(replace(table, stacks=tuple(stacks))), dice=dice)

    start = registry.find("ice-dice").start()
    tracker, first = watching(start, tinted(start)), played(start, "0 roll S,green", "1 take g1 bank")
    tracker.see(tinted(first, "S", "green"), mounted=True)
    tracker.restart(first, corrected=True)
    lost = played(first, "1 roll-again", "0 roll L,green", "1 bust-out")
    tracker.see(tinted(lost, "L", "green"), mounted=True)
    again = played(lost, "0 roll M,green", "2 take g2 bank")
    tracker.see(tinted(again, "M", "green"), mounted=True)
    assert (tracker.state, tracker.pending) == (again, None)
