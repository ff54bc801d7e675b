"""What may be the camera's mistake is asked about or passed over, and nobody is accused of it."""

import itertools
from dataclasses import replace

import pytest

from benchmarks.following import follow
from benchmarks.untidy_games import set_out
from referee.scene.evidence import Evidence
from referee.scene.fit import Fit
from referee.scene.motion import motions
from referee.scene.view import View
from referee.tracking import Kind
from rules import registry
from rules.appearance import span
from rules.layout import Site, lying, upright
from rules.pieces import Colour, Piece
from rules.table import Table
from tests.referee.matches.tables import OPENING, played
from tests.referee.tracking.test_hidden_play import FLEETS, HOMES, SCATTERED, stacks_of
from tests.referee.tracking.test_lasting_misreadings import TWIN, showing
from tests.referee.tracking.test_misreadings import at, read, unexplained, watching, without
from tests.referee.tracking.test_moving_cameras import moved

SMALL_SHIP = next(stack for stack in stacks_of(FLEETS, "Player1") if stack.pieces == (Piece.parse("y1"),))


def nudged(table):
    """So that what is missing is not simply in a player's hand."""
    far = max(table.stacks, key=lambda stack: stack.at[1])
    return replace(table, stacks=(*without(table, far.at).stacks, replace(far, at=(far.at[0], far.at[1] + 5))))


def handled(state, shift):
    """Its table, with one pile of the bank shifted."""
    table = state.layout().tidy()
    pile = min(table.stacks, key=lambda stack: stack.at)
    return replace(table, stacks=(*without(table, pile.at).stacks, replace(pile, at=(pile.at[0] + shift, pile.at[1]))))


@pytest.mark.parametrize(("name", "seed"), [("martian-chess", 1331), ("twin-win", 1331), ("hijinks", 1331)])
def test_a_piece_in_the_hand_is_no_move_and_no_question(name, seed):
    game = registry.find(name)
    scenes = set_out(game, seed, 8).scenes
    pictures = [[read(scenes[0].table)]]
    for last, scene in itertools.pairwise(scenes):
        stayed = tuple(stack for stack in last.table.stacks if any(s.at == stack.at for s in scene.table.stacks))
        lifted = [read(replace(last.table, stacks=stayed))] * (len(stayed) == len(last.table.stacks) - 1)
        pictures.append([*lifted, read(scene.table)])
    assert sum(map(len, pictures)) > len(scenes) + 1
    assert follow(game, scenes, pictures).counts == follow(game, scenes, [each[-1:] for each in pictures]).counts


def test_nothing_is_said_while_a_piece_is_in_the_hand():
    table, (pawn,) = OPENING.layout().tidy(), stacks_of(OPENING, "c3")
    tracker = watching(OPENING)
    assert tracker.see(without(table, pawn.at), mounted=True) == []
    assert [event.kind for event in tracker.see(played(OPENING, "1 move c3 d4").layout().tidy(), mounted=True)] == [
        Kind.TURN
    ]


def test_pieces_that_have_only_vanished_are_no_foul():
    state = at("powerhouse", "grid-1=y1,y2,b3; grid-2=p1,p2,g3")
    table, (first, second, _) = read(state.layout().tidy()), stacks_of(state, "grid-1")
    tracker = watching(state, table)
    tracker.see(nudged(without(without(table, first.at), second.at)), mounted=True)
    assert (tracker.state, tracker.pending.kind) == (state, Kind.QUESTION)


@pytest.mark.parametrize(("missed", "kind"), [(False, Kind.FOUL), (True, Kind.QUESTION)])
def test_an_illegal_move_is_only_asked_about_when_a_piece_has_just_been_missed(missed, kind):
    (gone,), (pawn,), table = stacks_of(OPENING, "b6"), stacks_of(OPENING, "b3"), OPENING.layout().tidy()
    tracker, table = watching(OPENING), without(table, gone.at) if missed else table
    tracker.see(table, mounted=True)
    put = replace(pawn, at=OPENING.layout()["b4"].centre)
    tracker.see(replace(table, stacks=(*without(table, pawn.at).stacks, put)), mounted=True)
    assert tracker.pending.kind is kind and "diagonally" in tracker.pending.rule


def test_a_ship_that_lies_beside_an_upright_bank_has_not_been_sacrificed():
    in_play = [stack for place in FLEETS.layout() if place.site is Site.LOOSE for stack in place.tidy().stacks]
    x, y = max(stack.at[0] for stack in in_play if stack.at[1] < 0) + 60, SMALL_SHIP.at[1]
    codes = ("y3", "y3", "b3", "b3", "r3", "r3", "g2", "g2", "y2", "r2", "b2", "b1")
    bank = [upright(Piece.parse(code), at=(x + 30 * (1 + n % 3), y + 30 * (n // 3))) for n, code in enumerate(codes)]
    table = replace(FLEETS.layout().tidy(), stacks=(*in_play, *bank))
    tracker, left = watching(FLEETS, read(table)), without(table, SMALL_SHIP.at)
    tracker.see(read(replace(left, stacks=(*left.stacks, replace(SMALL_SHIP, at=(x, y))))), mounted=True)
    assert tracker.state == FLEETS


def test_a_bank_that_has_been_counted_rightly_shows_that_a_missing_ship_was_not_sacrificed():
    state, proven = HOMES, watching(HOMES, read(HOMES.layout().tidy()))
    for move in ("1 build g1 Player1", "2 build g1 Player2", "1 trade g1 y1 Player1", "2 build g1 Player2"):
        state = played(state, move)
        proven.see(read(state.layout().tidy()), mounted=True)
    table = read(FLEETS.layout().tidy())
    untried = watching(FLEETS, table)
    for tracker in (proven, untried):
        tracker.see(without(table, SMALL_SHIP.at))  # Nobody takes a photo with the ship in their hand.
    assert (proven.state, proven.pending, untried.pending.kind) == (FLEETS, None, Kind.QUESTION)


@pytest.mark.parametrize(("code", "kind"), [("y2", Kind.FOUL), ("o2", Kind.QUESTION)])
def test_a_foul_with_a_colour_that_the_game_lacks_is_only_asked_about(code, kind):
    state = played(registry.find("launchpad-23").start(), "1 choose g3", "2 choose p2", "0 roll L,green", "1 add g3")
    state = played(state, "1 end-turn", "0 roll M,red")
    table, piece = state.layout().tidy(), upright(Piece.parse(code), at=(200, 200))
    tracker = watching(state, replace(table, stacks=(*table.stacks, piece)))
    added = upright(Piece.parse("g3"), Piece.parse(code))
    tracker.see(replace(table, stacks=(*without(table, added.at).stacks, added)), mounted=True)
    assert tracker.pending.kind is kind


def test_a_foul_fits_as_well_as_legal_play_whatever_the_colours_where_the_rules_ignore_them():
    def in_black(layout):
        def painted(stack):
            return replace(stack, pieces=tuple(Piece(Colour.BLACK, piece.size) for piece in stack.pieces))

        return replace(layout, places=tuple(p.holding(map(painted, p.stacks)) if p.name == "b2" else p for p in layout))

    state = registry.find("hijinks").start()
    legal = played(state, "0 roll S", "1 move b2 b1 1").layout()
    scene, view = (
        watching(state, in_black(state.layout()).tidy())._follower._beam[0].scene,
        View(in_black(legal).tidy()),
    )
    evidence = Evidence(scene, view, motions(scene.view, view, mounted=True)[0])
    assert Fit(evidence, in_black(legal)).cost == pytest.approx(Fit(evidence, legal).cost)


def test_a_piece_that_is_missed_in_a_crowd_costs_less_than_one_missed_in_the_open():
    def cost(gap):
        state = at("powerhouse", "grid-1=y1,b3; grid-2=p1")
        small, large = upright(Piece.parse("y1"), at=(0, -120)), upright(Piece.parse("b3"), at=(gap, -120))
        table = Table((small, large, upright(Piece.parse("p1"), at=(0, 120))))
        return unexplained(watching(state, table, mounted=False), without(table, large.at), state)

    assert cost(21) + 1.5 < cost(40)


@pytest.mark.parametrize(("shift", "kind"), [(0, Kind.FOUL), (0.3, Kind.QUESTION)])
def test_a_move_out_of_turn_is_only_asked_about_when_the_bank_has_been_handled(shift, kind):
    tracker = watching(HOMES)
    tracker.see(handled(HOMES, shift), mounted=True)
    tracker.see(handled(played(HOMES.but(turn=2), "2 build g1 Player2"), shift), mounted=True)
    assert tracker.pending.kind is kind and "turn" in tracker.pending.rule


def test_boards_that_are_swapped_before_it_is_tapped_are_no_foul_and_one_tap_says_so():
    state = played(at("looney-ludo", "A:b1=b2; B:c2=r2; C:b3=b1r3; D:b2=r1b3"), "0 roll 5,5,swap")
    tracker, swapped = watching(state, read(state.layout().tidy())), played(state, "1 swap B,D")
    tracker.see(read(swapped.layout().tidy()), mounted=True)
    assert tracker.pending.kind is Kind.QUESTION
    tracker.answer(next(n for n, choice in enumerate(tracker.pending.choices) if "swaps" in choice.text))
    assert tracker.see(read(swapped.layout().tidy()), mounted=True) == []
    assert (tracker.state, tracker.pending) == (swapped, None)


@pytest.mark.parametrize(("side", "kind"), [(1, Kind.FOUL), (-1, Kind.QUESTION)], ids=["inland", "at the map's edge"])
def test_a_foul_beside_a_space_is_only_asked_about_where_the_board_ends(side, kind):
    homes = ("1 AF-NW", "1 NA-NW", "2 AF-NE", "2 NA-NE", "3 AF-S", "3 NA-S")
    state = played(registry.find("world-war-5").start(), *(f"{1 + n % 2} deploy {at}" for n, at in enumerate(homes)))
    table, space, (mover,) = state.layout().tidy(), state.layout()["NA-NW"], stacks_of(state, "AF-NE")
    tracker, (x, y) = watching(state, table), space.centre
    put = replace(mover, at=(x + side * (span(space) / 2 + 7), y))
    tracker.see(replace(table, stacks=(*without(table, mover.at).stacks, put)), mounted=True)
    assert tracker.pending.kind is kind


def test_a_foul_is_called_though_the_bank_was_handled_to_carry_out_a_tap():
    tracker, after = watching(HOMES), played(HOMES, "1 build g1 Player1")
    tracker.tell(HOMES.parse_action("1 build g1 Player1"))
    tracker.see(handled(after, 0.3), mounted=True)
    tracker.see(handled(played(after.but(turn=1), "1 build g1 Player1"), 0.3), mounted=True)
    assert tracker.pending.kind is Kind.FOUL and "turn" in tracker.pending.rule


def test_a_foul_clears_when_its_piece_has_gone_back_from_where_it_was_hard_to_see():
    (star, *_), table = stacks_of(HOMES, "Player2"), replace(HOMES.layout().tidy(), eye=(0, -500, 400))
    ship, spare = lying(Piece.parse("r1"), 270, (star.at[0], star.at[1] + 24)), upright(Piece.parse("r1"), at=(0, 0))
    ship = replace(ship, odds=replace(ship.chances, real=0.9))
    tracker = watching(HOMES, replace(table, stacks=(*table.stacks, spare)))
    tracker.see(replace(table, stacks=(*table.stacks, ship)), mounted=True)
    assert tracker.pending.rule
    tracker.see(replace(table, stacks=moved((*table.stacks, spare), shift=8)), mounted=True)
    assert (tracker.state, tracker.pending) == (HOMES, None)


def test_a_move_out_of_turn_is_only_asked_about_when_the_same_picture_shows_the_other_player_moving():
    state = played(SCATTERED, "0 roll 5,5,tip")
    tracker, both = watching(state), played(played(state, "1 move r1 D:b3").but(turn=2), "2 move b1 C:c3")
    tracker.see(both.layout().tidy(), mounted=True)
    assert tracker.pending.kind is Kind.QUESTION and "turn" in tracker.pending.rule


@pytest.mark.parametrize(
    ("read_as", "kind"),
    [({"a1": "g3 p1 g1", "c3": "r3 y2"}, Kind.FOUL), ({"a1": "g3 y2 p1", "c3": "r3 g1"}, Kind.QUESTION)],
    ids=["from top to top", "from beneath one top to beneath another"],
)
def test_a_foul_that_shows_only_in_the_lower_layers_is_asked_about(read_as, kind):
    tracker = watching(TWIN, showing(TWIN))
    tracker.see(showing(TWIN, **read_as), mounted=True)
    assert tracker.pending.kind is kind


def test_a_gift_without_a_draw_is_not_excused_by_a_draw_and_a_dump_that_nobody_tapped():
    state = at("powerhouse", "grid-1=r1,p2,p3; grid-2=g1,b2,g3").but(turn=2)
    tracker = watching(state, showing(state))
    tracker.see(showing(at("powerhouse", "grid-1=g1,r1,p2,p3; grid-2=b2,g3")), mounted=True)
    assert tracker.state == state and "after the draw" in tracker.pending.rule
