import cmath
import math
from dataclasses import replace
from random import Random
from re import findall

import pytest

from referee.scoring import known_stock, score
from rules import registry
from rules.errors import Refused
from rules.pieces import Colour, Piece, Size
from rules.table import PieceOdds, Stack, StackOdds, Table

TOWERS, HOMEWORLDS = registry.find("ice-towers"), registry.find("homeworlds")
GAME = "g3k3g2k2g1 k3g3k2g2k1 g3k3 g2k2 g1k1 g1 k1"
RIGHT = {"black": 24, "green": 12}


def pieces(word):
    return tuple(map(Piece.parse, findall(r"\w\d", word)))


def seen(word, at, rival=None, chance=0.0, real=0.999):
    """A stack that the camera read as `word`, giving `rival` (another height, or other pieces) that chance."""

    def odds(kinds, first, second):
        return {kind: 1e-4 + (1 - chance) * (kind == first) + chance * (kind == second) for kind in kinds}

    read, other = pieces(word), pieces(rival or word)
    alike = other if len(other) == len(read) else read
    layers = tuple(
        PieceOdds(odds(Colour, a.colour, b.colour), odds(Size, a.size, b.size))
        for a, b in zip(read, alike, strict=True)
    )
    return Stack(read, at, odds=StackOdds(real, 0.0, odds(range(1, 13), len(read), len(other)), layers))


def photo(text=GAME, **misread):
    """`at0=("k1", "k1k1", 0.3)` has the first stack read as k1, with a chance of 0.3 for k1k1. None hides it."""
    rng, stacks = Random(1), []
    for index, word in enumerate(text.split()):
        at = (60.0 * index + rng.uniform(-9, 9), rng.uniform(-150, 150))
        if read := misread.get(f"at{index}", (word,)):
            stacks.append(seen(read[0], at, *read[1:]))
    return Table(tuple(stacks))


def from_another_side(table, degrees=130, zoom=1.06):
    turn = cmath.rect(zoom, math.radians(degrees))
    moved = [(stack, complex(*stack.at) * turn + 40 - 25j + 2 * (-1j) ** n) for n, stack in enumerate(table.stacks)]
    return Table(tuple(replace(s, at=(at.real, at.imag), heading=s.heading + degrees) for s, at in reversed(moved)))


def texts(scoring):
    return [doubt.text for doubt in scoring.doubts]


def test_a_clear_table_gives_each_towers_owner_and_points():
    scoring = score(TOWERS, [photo()])
    assert (scoring.scores, scoring.winners, scoring.doubts) == (RIGHT, ("black",), ())
    assert [(stack.index, stack.owner, stack.points) for stack in scoring.stacks[:3]] == [
        (0, "green", 11),
        (1, "black", 11),
        (2, "black", 6),
    ]
    assert scoring.state.position() == " ".join(sorted(GAME.split()))


def test_equal_scores_share_the_win_and_a_colour_on_top_of_nothing_scores_nothing():
    tied = "r3r3b3r2r2b2r1r1b1 b3b3r3b2b2r2b1b1r1"
    assert score(TOWERS, [photo(tied)]).winners == ("blue", "red")
    assert score(TOWERS, [photo(tied.replace("b1b1r1", "r1b1b1"))]).scores == {"blue": 36, "red": 0}


@pytest.mark.parametrize(
    "misread",
    [
        {"at0": ("g3k3k2g1", "g3k3g2k2g1", 0.45)},
        {"at0": ("g3k3k3g2k2g1", "g3k3g2k2g1", 0.05)},
        {"at2": ("g3p3", "g3k3", 0.02)},
        {"at3": ("g2g2", "g2k2", 0.05)},
        {"at4": ("g1k2", "g1k1", 0.01)},
        {"at5": ("g2", "g1", 0.4), "at1": ("k3g3g3k2g2k1", "k3g3k2g2k1", 0.2)},
    ],
    ids=["lost layer", "doubled layer", "colour not in play", "other player", "large on small", "two at once"],
)
def test_the_count_mends_a_misreading(misread):
    scoring = score(TOWERS, [photo(**misread)])
    assert (scoring.scores, texts(scoring)) == (RIGHT, [])


def test_a_phantom_is_left_out():
    scoring = score(TOWERS, [Table((*photo().stacks, seen("o1", (0, 300), real=0.7)))])
    assert (scoring.scores, len(scoring.stacks), texts(scoring)) == (RIGHT, 7, [])


def test_a_lost_layer_that_either_player_may_own_is_a_doubt_and_one_correction_settles_it():
    table = photo(at0=("g3k3k2g1", "g3k3g2k2g1", 0.4), at3=("g2k2", "g2g2k2", 0.45))
    scoring = score(TOWERS, [table])
    assert scoring.scores != RIGHT
    assert texts(scoring) == [
        "The tower of 4 topped by a green Small on the left may also hold a green Medium.",
        "The tower of 3 topped by a black Medium in the middle may have a green Medium fewer.",
    ]
    doubt = scoring.doubts[0]
    corrected = score(TOWERS, [table], {doubt.stack: doubt.alternatives[1]})
    assert (corrected.scores, corrected.doubts) == (RIGHT, ())


def test_what_cannot_change_the_score_is_no_doubt():
    table = photo(at1=("k3g3k2g2k1", "k3g3k2k2k1", 0.45), at0=("g3k3g2k2g1", "g3k3g2g2g1", 0.45))
    assert score(TOWERS, [table]).doubts == ()
    table = photo(at2=("g3k3", "g2k3", 0.45), at3=("g2k2", "g3k2", 0.45))
    assert score(TOWERS, [table]).doubts == ()


def test_a_hidden_piece_is_never_scored_silently_and_can_be_added():
    scoring = score(TOWERS, [photo(at6=None)])
    assert texts(scoring)[0].startswith("The pieces do not add up: a black Small is not in view.")
    corrected = score(TOWERS, [photo(at6=None)], {scoring.next_index: pieces("k1")})
    assert (corrected.scores, corrected.doubts) == (RIGHT, ())


def test_a_stray_piece_is_named_and_can_be_struck_out():
    table = photo(GAME + " o3")
    assert texts(score(TOWERS, [table])) == ["The orange Large on the right was left out, but may be real."]
    assert "an orange Large is more than the game has" in texts(score(TOWERS, [table], {7: pieces("o3")}))[0]
    assert score(TOWERS, [table], {7: ()}).doubts == ()


def test_part_of_a_table_is_scored_as_it_is_seen():
    scoring = score(TOWERS, [photo("r3b2 y1 g2")])
    assert scoring.scores == {"blue": 5, "green": 2, "yellow": 1, "red": 0}
    assert "do not add up" in texts(scoring)[0]


def test_a_whole_colour_that_may_be_another_is_a_doubt():
    unsure = {f"at{index}": (word, word.replace("g", "c"), 0.4) for index, word in enumerate(GAME.split())}
    assert texts(score(TOWERS, [photo(**unsure)])) == ["The pieces taken for green may be cyan."]


@pytest.mark.parametrize(("players", "trios"), [(3, 3), (2, 5), (6, 3)])
def test_the_number_of_players_and_pieces_is_worked_out(players, trios):
    table = TOWERS.start(TOWERS.setup(players, {"trios": trios})).layout().tidy()
    scoring = score(TOWERS, [table])
    assert (list(scoring.scores.values()), scoring.doubts) == ([6 * trios] * players, ())


@pytest.mark.parametrize("degrees", [0, 130, 270])
def test_a_second_photo_shows_what_the_first_hid_or_misread(degrees):
    first, second = photo(at6=None, at2=("k3", "g3k3", 0.01)), photo(at5=None)
    scoring = score(TOWERS, [first, from_another_side(second, degrees)])
    assert (scoring.scores, texts(scoring), scoring.stacks[-1].index) == (RIGHT, [], 6)


def test_the_same_photo_twice_is_one_table():
    assert score(TOWERS, [photo(), photo()]).scores == RIGHT


@pytest.mark.parametrize("other", [photo("r3b3r2b2r1 b3r3b2r2b1 r3b3 r2b2 r1b1 r1 b1"), photo("y1"), Table()])
def test_a_photo_of_something_else_is_left_out(other):
    scoring = score(TOWERS, [photo(), other])
    assert (scoring.scores, texts(scoring)) == (
        RIGHT,
        ["Photo 2 does not seem to show the same table, so it was left out."],
    )


def test_an_empty_table_has_no_winner():
    scoring = score(TOWERS, [Table()])
    assert (scoring.scores, scoring.winners, texts(scoring)) == (None, (), ["No pyramids were found."])


@pytest.mark.parametrize("index", [-1, 9])
def test_a_correction_must_name_a_stack(index):
    with pytest.raises(Refused):
        score(TOWERS, [photo()], {index: pieces("k1")})


def test_any_corrections_at_all_give_an_answer():
    rng = Random(2)
    for _ in range(6):
        corrections = {index: pieces(rng.choice(["", "r1r3", "k1", "w2x2"])) for index in range(rng.randrange(7, 10))}
        assert score(TOWERS, [photo()], corrections).doubts
    assert score(TOWERS, [Table()], {0: pieces("r1")}).scores == {"red": 1}


@pytest.fixture
def galaxy():
    """A game of Homeworlds, and its table with the one green Small ship more likely read as a Medium."""
    position = "Player1 home=1 stars=b3y2 p1=g1g3 p2=-; Player2 home=2 stars=b2r1 p1=- p2=y3"
    state = HOMEWORLDS.state.from_position(HOMEWORLDS.setup(), position, 1)

    def misread(stack):
        unsure = seen("g2", stack.at, "g1", 0.3)
        return replace(stack, pieces=unsure.pieces, odds=replace(unsure.odds, flat=1.0))

    return state, [misread(s) if s.flat and s.pieces == pieces("g1") else s for s in state.layout().tidy().stacks]


def test_in_homeworlds_the_bank_settles_what_a_ship_is(galaxy):
    state, stacks = galaxy
    scoring = score(HOMEWORLDS, [Table(tuple(stacks))])
    assert (scoring.state.position(), scoring.scores, scoring.doubts) == (state.position(), None, ())


def test_without_the_bank_the_ship_stays_in_doubt(galaxy):
    state, stacks = galaxy
    bank = {stack.at for stack in state.layout()["the bank"].tidy().stacks}
    scoring = score(HOMEWORLDS, [Table(tuple(stack for stack in stacks if stack.at not in bank))])
    assert [doubt.alternatives for doubt in scoring.doubts] == [(pieces("g2"), pieces("g1"))]


@pytest.mark.parametrize(("flat", "doubt"), [(0.6, "may be upright or flat"), (None, "a green Medium is not in view")])
def test_a_ship_that_is_hard_to_see_is_a_doubt(galaxy, flat, doubt):
    state = HOMEWORLDS.state.from_position(galaxy[0].setup, galaxy[0].position().replace("g1", "g2"), 1)
    stacks = list(state.layout().tidy().stacks)
    stacks.remove(ship := next(stack for stack in stacks if stack.flat and stack.pieces == pieces("g2")))
    stacks += [replace(ship, odds=replace(ship.chances, flat=flat))] if flat else []
    assert doubt in texts(score(HOMEWORLDS, [Table(tuple(stacks))]))[0]


def test_a_board_is_found_from_its_pieces_and_a_score_that_needs_history_is_doubted():
    game = registry.find("martian-chess")
    state = game.start()
    assert score(game, [state.layout().tidy()]).doubts == ()
    early = game.state.from_position(state.setup, "33../321./211./.3../..../.112/.12./.233", 1)
    assert score(game, [early.layout().tidy()]).doubts
    state = game.state.from_position(state.setup, "3..1/.2../1.3./.3../..2./1..2/.12./3..3", 1)
    scoring = score(game, [state.layout().tidy()])
    assert scoring.state.position() == state.position()
    assert "no photo shows" in texts(scoring)[-1]


@pytest.mark.parametrize("game", registry.games().values(), ids=registry.games())
def test_every_games_opening_can_be_scored_and_adds_up(game):
    table = game.start().layout().tidy()
    scoring = score(game, [table])
    assert [stack.pieces for stack in scoring.stacks] == [stack.pieces for stack in table.stacks]
    assert not [text for text in texts(scoring) if "add up" in text]
    assert all(piece in (known_stock(game) or [piece]) for stack in table.stacks for piece in stack.pieces)
