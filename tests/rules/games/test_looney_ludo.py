import itertools
from dataclasses import replace

import pytest

from rules.actions import CHANCE, DoubtfulAction, IllegalAction
from rules.games.looney_ludo import GAME
from rules.games.looney_ludo.actions import Hop
from rules.games.looney_ludo.boards import Tile, home
from rules.layout import upright
from rules.mechanics.supplies import seat_of
from rules.options import BadSetup
from rules.pieces import Piece, showing

UNTURNED = (Tile(0, 0, 0), Tile(0, 1, 0), Tile(1, 1, 0), Tile(1, 0, 0))
CHAIN = tuple(Tile(x, 0, 0) for x in range(4))


def position(roll, stacks, tiles=UNTURNED, options=None):
    """Pieces that are not mentioned wait on a corner of board C."""
    placed = {square: tuple(map(Piece.parse, codes.split())) for square, codes in stacks.items()}
    state = GAME.start(GAME.setup(2, options))
    rest = tuple(sorted(set(state.squares) - set(sum(placed.values(), ()))))
    standing = frozenset(pair for pair in {"C:c3": rest, **placed}.items() if pair[1])
    return play(state.but(tiles=tiles, standing=standing), f"0 roll {roll}")


def play(state, text):
    for action in state.read_turn(text):
        state = state.play(action)
    return state


def refused(state, text, rule):
    with pytest.raises(IllegalAction, match=rule) as refusal:
        play(state, text)
    return refusal.value


def codes(state, square):
    return " ".join(piece.code for piece in state.stacks.get(square, ()))


def test_the_openings_for_two_and_three():
    two, three = GAME.start(), GAME.start(GAME.setup(3, first=2))
    assert [codes(two, home(n)) for n in (1, 2, 3, 4)] == ["b2", "r2", "r3 b1", "b3 r1"]
    assert [codes(three, home(n)) for n in (1, 2, 3, 4)] == ["b3 y1", "y3 r1", "r3 b1", "r2 y2 b2"]


@pytest.mark.parametrize(("first", "upwards"), [(1, [3, 2, 1]), (2, [1, 3, 2]), (3, [2, 1, 3])])
def test_the_starters_medium_is_on_top_unless_the_house_puts_it_at_the_bottom(first, upwards):
    def owners(options):
        return list(map(seat_of, GAME.start(GAME.setup(3, options, first=first)).stacks[home(4)]))

    assert owners({}) == upwards
    assert owners({"starter-lowest": True}) == upwards[::-1]


@pytest.mark.parametrize("players", [4, 5, 6])
def test_more_players_start_with_mixed_trees_away_from_home(players):
    state = GAME.start(GAME.setup(players))
    assert len(state.tiles) == players and len(state.squares) == 3 * players
    for seat in state.setup.seats:
        tree = state.stacks[home(seat)]
        assert [piece.size for piece in tree] == [3, 2, 1] and len({seat, *map(seat_of, tree)}) == 4


def test_the_four_dots_meet_in_the_middle():
    layout = GAME.start().layout()
    assert all(max(map(abs, layout[f"{board}:a3"].centre)) < 20 for board in "ABCD")


def test_two_and_five_move_a_large_and_a_medium():
    state = position("2,5,aim", {"A:b1": "r3", "A:c1": "r2", "A:a1": "r1"})
    assert state.points == 5
    refused(state, "1 move r3 A:b2; 1 move r2 A:c2; 1 move r1 A:b1", "costs 1 point, and you have no points")


def test_arrows_lead_onto_the_facing_square_and_turn_with_their_board():
    state = position("1,6,aim", {"A:b2": "r1"})
    assert sorted(state.course.exits["A:b2"]) == ["A:b1", "A:b3", "A:c2"]
    assert sorted(state.course.exits["A:c3"]) == ["A:b3", "B:c1", "D:a3"]
    assert state.course.exits["A:a1"] == ["A:b1"]
    assert sorted(play(state, "1 aim A 1").course.exits["A:c3"]) == ["A:b3", "D:a1"]


def test_a_step_against_the_arrows_is_a_question_while_a_board_could_have_moved():
    foul = refused(position("1,6,tip", {"A:b2": "r1"}), "1 move r1 A:a2", "along an arrow")
    doubt = refused(position("1,6,aim", {"A:b2": "r1"}), "1 move r1 A:a2", "tap that in")
    assert isinstance(doubt, DoubtfulAction) and not isinstance(foul, DoubtfulAction)


def test_a_covered_piece_climbs_before_it_leaves():
    state = position("1,4,aim", {"A:b1": "r2 b1", "A:b2": "b3"})
    refused(state, "1 move r2 A:b2", "must climb")
    after = play(state, "1 climb r2; 1 move r2 A:b2")
    assert (codes(after, "A:b2"), after.points) == ("b3 r2", 0)
    refused(state, "1 climb r2; 1 climb r2", "on top already")


def test_tip_makes_seven_in_all_or_seven_more():
    moves = "1 move r2 A:b2; 1 move r3 A:c2"
    stacks = {"A:b1": "r2", "A:c1": "r3"}
    assert play(position("1,2,tip", stacks), moves).points == 2
    assert play(position("1,2,tip", stacks, options={"fresh-tip": True}), moves).points == 4


def test_dig_moves_anyones_pieces_and_wild_is_only_one_action():
    stacks = {"A:b1": "b1", "A:c1": "r3"}
    refused(position("1,2,tip", stacks), "1 move b1 A:b2", "Without a Dig")
    assert codes(play(position("1,4,dig", stacks), "1 move b1 A:b2; 1 move r3 A:b1"), "A:b2") == "b1"
    refused(position("1,2,wild", stacks), "1 move b1 A:b2; 1 move r3 A:b1", "costs 3 points")
    refused(position("1,2,wild", stacks), "1 move r3 A:c2; 1 swap A,B", "used it to Tip")
    refused(position("1,2,hop", stacks), "1 swap A,B", "shows Hop")


def test_a_swap_keeps_the_turning_and_carries_the_pieces():
    state = play(GAME.start(), "0 roll 1,2,swap")
    after = play(state, "1 swap A,C")
    assert (after.tile("A"), after.tile("C")) == (Tile(1, 1, 1), Tile(0, 0, 3))
    assert after.stacks == state.stacks and after.layout()["A:b2"].centre == state.layout()["C:b2"].centre


def test_a_hop_must_leave_the_boards_joined():
    bend = (Tile(0, 0, 0), Tile(1, 0, 0), Tile(1, 1, 0), Tile(2, 1, 0))
    assert play(position("1,2,hop", {}, bend), "1 hop B -1 1 2").tile("B") == Tile(0, 1, 2)
    chain = position("1,2,hop", {}, CHAIN)
    refused(chain, "1 hop B 1 1 0", "joined")
    refused(chain, "1 hop A 4 1 0", "joined")
    refused(chain, "1 hop A 1 0 0", "Another board")
    assert play(chain, "1 hop B 0 0 1").tile("B") == Tile(1, 0, 1)


def test_the_hops_listed_are_exactly_those_allowed():
    state = position("1,2,hop", {}, CHAIN)
    tried = {Hop(1, *hop) for hop in itertools.product("ABCD", range(-5, 6), range(-2, 3), range(4))}
    assert {action for action in state.actions() if isinstance(action, Hop)} == set(filter(state.allows, tried))


def test_aiming_is_done_all_at_once_at_any_point_of_the_turn():
    state = position("1,3,aim", {"A:b1": "r1"})
    assert play(state, "1 move r1 A:b2; 1 aim A 1; 1 aim B 3; 1 move r1 A:b3").points == 1
    refused(state, "1 aim A 1; 1 move r1 A:b2; 1 aim B 1", "at once")


def test_doubles_are_rolled_again_without_the_treehouse_die():
    state = play(GAME.start(), "0 roll 2,2,swap; 1 roll-again")
    assert state.actors() == (CHANCE,) and play(state, "0 roll 1,6").face == "swap"
    refused(GAME.start(), "0 roll 2,2,swap; 1 swap A,B; 1 roll-again", "stands")
    assert play(GAME.start(), "0 roll 2,2,swap; 1 end-turn").turn == 2


@pytest.mark.parametrize(
    ("square", "below", "wins"),
    [
        ("A", "r1 r2", True),
        ("A", "b3 r1 r2", True),
        ("A", "r1 b1 r2", False),
        ("A", "r2 r1", False),
        ("B", "r1 r2", False),
    ],
)
def test_a_nest_on_top_of_ones_own_centre_wins(square, below, wins):
    state = play(position("1,3,aim", {f"{square}:b2": below, f"{square}:b1": "r3"}), f"1 move r3 {square}:b2")
    assert (state.outcome() and state.outcome().winners) == ((1,) if wins else None)


def test_uncovering_a_rivals_nest_gives_them_the_game():
    assert play(position("1,3,aim", {"B:b2": "b1 b2 b3 r1"}), "1 move r1 B:b1").outcome().winners == (2,)


def test_the_unknowns_can_be_changed():
    options = {"boards": "e", "dots": "sw", "arrows": "n n n n w n n n n"}
    state = GAME.start(GAME.setup(5, options))
    assert state.tile("E") == Tile(1, 0, 3) and state.course.exits["E:b2"] == ["E:a2"]
    with pytest.raises(BadSetup, match="nine groups"):
        GAME.setup(2, {"arrows": "n e"})


def test_a_piece_that_went_out_of_sight_is_traced_under_the_one_that_covers_it():
    state = position("1,5,aim", {"A:a1": "r1", "A:c2": "r3"})
    after = play(state, "1 move r1 A:b1; 1 move r1 A:c1; 1 move r3 A:c1")
    seen = after.but(standing=frozenset((square, showing(stack)) for square, stack in after.standing))
    assert play(state, ";".join(map(str, state.interpret(state.layout(), seen.layout())))) == after


@pytest.mark.parametrize("misread", [{"A:b2": ""}, {"A:b1": "r3 r2 r1"}], ids=["lacks a Large", "has it twice"])
def test_no_way_is_looked_for_to_a_table_with_the_wrong_pieces(monkeypatch, misread):
    state = position("6,6,dig", {"A:b2": "r3", "A:b1": "r2 r1"})
    kind, layout, tried = type(state), state.layout(), []
    steps_of = kind.steps_of
    monkeypatch.setattr(kind, "steps_of", lambda *given: tried.append(given) or steps_of(*given))
    held = {name: [upright(*map(Piece.parse, codes.split()))] if codes else [] for name, codes in misread.items()}
    seen = replace(layout, places=tuple(place.holding(held.get(place.name, place.stacks)) for place in layout))
    assert not state.interpret(layout, seen)
    assert len(tried) <= 3
