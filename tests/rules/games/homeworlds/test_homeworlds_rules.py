from random import Random

import pytest

from rules.actions import EndTurn, IllegalAction, Unreadable
from rules.games.homeworlds import GAME, threats
from rules.games.homeworlds.actions import Build, Catastrophe, Move, Pass
from rules.pieces import Colour, Piece
from rules.turns import whole_turns

A, B = "A b1y2 g3 -", "B b3y2 - g3"
P = Piece.parse


def ships(state, name, seat=1):
    return "".join(ship.code for ship in state.system(name).ships(seat))


@pytest.mark.parametrize(
    ("systems", "turn", "rule"),
    [
        (["C b3 r1 r2"], "attack r2 C", "A Small cannot attack a Medium"),
        (["C b3 y3 r1"], "attack r1 C", "To attack you need red"),
        (["C g3 y1 r1"], "build r1 C", "only where you already have a red ship"),
        (["C g3 y1 -"], "build y2 C", "smallest yellow piece in the bank, a Small"),
        (["C y3 r3 -", "D b2 - g1"], "move r3 C D; attack g1 D", "A turn is one action"),
        (["C y3 r3 -", "D b3 - g1"], "move r3 C D", "both have a Large star"),
        ([], "discover g3 A r2 C", "both have a Medium star"),
        (["C g3 y1 -"], "discover g3 A g3 E", "The bank has no green Large"),
        ([], "trade g3 r2 A", "same size"),
        (["C b3 r1 -", "D b2 - y3"], "sacrifice r1 C; attack y3 D", "You need a ship of your own"),
        (["C b3 r3 -", "D b2 g1 y3"], "sacrifice r3 C; attack y3 D", "A Small cannot attack a Large"),
        (["C b3 r3 -"], "sacrifice r3 C; build g1 A", "A red sacrifice lets you attack, not build"),
        (["C b3 g1y1 -"], "sacrifice g1 C; build y1 C; build y1 C", "A turn is one action"),
        (["C b3 g2y1 -"], "sacrifice g2 C; sacrifice y1 C", "A turn is one action"),
        (["C r3 r1 r1"], "catastrophe C red", "needs four red pieces, and the red Large star has 3"),
        ([], "homeworld r1 r2 r3", "only one homeworld"),
        ([], "2: build g1 B", "It is Player 1's turn"),
        ([], "discover g3 A r3 b", "already a system called b"),
    ],
)
def test_a_refusal_names_its_rule(at, play, systems, turn, rule):
    with pytest.raises(IllegalAction, match=rule):
        play(at(A, B, *systems), turn)


@pytest.mark.parametrize(
    ("turn", "rule"),
    [("pass", "must set up a homeworld"), ("h b1 y2 g2", "must be a Large"), ("h b2 - g3", "two stars")],
)
def test_the_first_turn_sets_up_a_home(play, turn, rule):
    with pytest.raises(IllegalAction, match=rule):
        play(GAME.start(), turn)


def test_a_small_red_lends_its_power_to_a_larger_ship(at, play):
    assert ships(play(at(A, B, "C b3 r1y2 r2"), "attack r2 C"), "C") == "r1r2y2"


@pytest.mark.parametrize(
    ("systems", "turn"),
    [
        (["B g3y2 - b2b3", "C r1 b1b1y2 -"], "s y2 C; m b1 C B; m b1 C B; c B blue"),
        (["B g3y2 - b2b3", "C r1 b1y3 -", "D r3 b1 -"], "s y3 C; m b1 D C; m b1 C B; m b1 C B; c B b"),
        (["B g3y2 - b2b2b3", "C y1 b1 -"], "m b1 C B; c B b"),
    ],
    ids=["easy", "tricky", "sitting duck"],
)
def test_bluebirds_are_found_and_win(at, play, systems, turn):
    state = at("A r1y2 g3 -", *systems)
    win = threats.winning_turn(state)
    assert play(state, state.write_turn(win)).outcome().winners == (1,)
    assert play(state, turn).outcome().winners == (1,)


def test_a_factory_rebuilds_its_large_and_builds_twice_more(at, play):
    state = at("A g1y2 g1g3r1 -", "B g2y3 - g2g3", "C g3 - g1g2")
    assert ships(play(state, "s g3 A; b g3 A; b r1 A; b r1 A"), "A") == "g1g3r1r1r1"


def test_terraforming_and_teleporting(at, play):
    assert play(at("A b1y2 g3r1y3 -", "B y3y3 - g3"), "s y3 A; d r1 A y3 C").system("C").stars == (P("y3"),)
    assert ships(play(at(A, B, "C r3 g1 -"), "s g1 C; b g1 A"), "A") == "g1g3"


def test_a_demolition_fleet_leaves_its_large_behind(at, play):
    state = at("A b1y2 r3y3 -", "B b3y2 - g1g3r1", "C r1 b3g1g2 -")
    after = play(state, "s y3 A; m g1 C B; m g2 C B; m b3 C B; c B g")
    assert (ships(after, "B"), ships(after, "B", 2), after.outcome()) == ("b3", "r1", None)


def test_a_doomsday_machine_wins_in_two_turns(at, play):
    state = at("A g1y2 g3y3y3 -", "B b3r2 - g3", "C g1 b1b1b2 -", "D g3 r1r1r2 -")
    state = play(state, "s y3 A; m b1 C B; m b1 C B; m b2 C B; c B b", "pass")
    assert state.system("B").stars == (P("r2"),) and not state.outcome()
    assert play(state, "s y3 A; m r1 D B; m r1 D B; m r2 D B; c B r").outcome().winners == (1,)


def test_twin_stars_fall_together(at, play):
    assert play(at(A, "B r3r3 r1r1 g3"), "c B r").outcome().winners == (1,)


# Mistakes that other implementations have made, numbered as in the outside data.


def test_b01_an_abandoned_star_is_back_in_the_bank_at_once(at, play):
    state = at("A b1r2 g3y1 -", "B b3r2 - g3y1", "C y1 g2 -")
    with pytest.raises(IllegalAction, match="smallest yellow"):
        play(state, "sacrifice g2 C; build y2 A")
    assert ships(play(state, "sacrifice g2 C; build y1 A"), "A") == "g3y1y1"


def test_b02_nobody_plays_on_after_a_last_star_falls(at, play):
    over = play(at(A, "B r3 r1r1r2 g3", "C y1 - y1"), "catastrophe B red")
    assert over.outcome().winners == (1,) and not over.actions()
    with pytest.raises(IllegalAction, match="game is over"):
        play(over, "discover y1 C g2 D")


def test_b03_a_trade_changes_colour(at, play):
    with pytest.raises(IllegalAction, match="different colour"):
        play(at("A b1y2 b1g3 -", B), "trade b1 b1 A")


@pytest.mark.parametrize("system", ["C y3 r1r1 r2r2", "C r3 g1r1 r2r2y1"], ids=["emptied", "star destroyed"])
def test_b04_a_removed_system_goes_back_whole(at, play, system):
    assert play(at(A, B, system), "catastrophe C red").bank == at(A, B).bank


@pytest.mark.parametrize("turn", ["c C r; b g1 A", "s g2 D; b g1 A; c C r; b g1 A", "b g1 A; c C r"])
def test_b05_a_catastrophe_comes_at_any_point(at, play, turn):
    after = play(at(A, B, "C y3 - r1r1r2r2", "D b3 g2 -"), turn)
    assert not after.find("C") and "g1" in ships(after, "A") and after.turn == 2


def test_b06_a_home_may_stand_empty_mid_turn_and_both_may_fall(at, play):
    back = play(at("A b1y2 y3 -", B, "C r3 g1 -"), "sacrifice y3 A; move g1 C A")
    assert ships(back, "A") == "g1" and not back.outcome()
    draw = play(at("A b1y2 r3 -", "B b3y2 g3 g1"), "sacrifice r3 A; attack g1 B")
    assert draw.outcome().winners == ()


def test_b07_a_catastrophe_costs_nothing_and_wins_only_if_the_home_falls(at, play):
    assert play(at(A, "B b3y2 r1r1 r2r3"), "catastrophe B red").outcome().winners == (1,)
    assert not play(at(A, "B b3y2 r1r1 g1r2r3"), "catastrophe B red").outcome()


def test_b08_a_star_cannot_be_attacked(at, play):
    with pytest.raises(IllegalAction, match="Only enemy ships"):
        play(at(A, B, "C g1 r3 -"), "attack g1 C")


def test_b09_a_catastrophe_may_take_another_with_it(at):
    state = at(A, B, "C r3 g1g1r1r1 g2g2r2")
    assert "catastrophe C red" in [state.write_turn(turn.actions) for turn in whole_turns(state)]
    after = state.play(Catastrophe(1, "C", Colour.RED))
    assert not any(isinstance(action, Catastrophe) for action in after.actions())


def test_a_turn_ends_by_itself_unless_something_is_left_or_it_would_lose(at):
    assert at(A, B).play(Build(1, P("g1"), "A")).turn == 2
    slip = at(A, B, "C r3 r1 -").play(Move(1, P("g3"), "A", "C"))
    assert not slip.outcome() and "homeworld falls" in slip.layout().notes[0]
    assert slip.play(EndTurn(1)).outcome().winners == (2,)


def test_only_a_deliberate_pass_skips_a_turn(at):
    assert not Pass.implied and not at(A, B).allows(EndTurn(1))


def test_the_third_repeat_suggests_a_draw(at, play):
    twice = play(at(A, B), *["pass"] * 4)
    assert not twice.layout().notes
    assert "three times" in play(twice, "pass").layout().notes[0]
    assert len(play(twice, *["pass"] * 100).recent) == len(play(twice, *["pass"] * 50).recent)


def test_timewarp_gives_the_junior_officer_extra_turns(play):
    state = play(GAME.start(GAME.setup(options={"junior": 2, "timewarp": 2})), "h b1 y2 g3", "h b3 y2 g3")
    movers = []
    for _ in range(6):
        movers.append(state.turn)
        state = play(state, "pass")
    assert movers == [1, 2, 2, 2, 1, 2]


def test_red_alert_is_called_only_for_the_junior_officer(at):
    systems = ("A b1y2 g1 r3", B)
    assert "Red Alert" in at(*systems, red_alert=True).layout().notes[0]
    assert not at(*systems).layout().notes
    assert not at(*systems, red_alert=True, junior=2).layout().notes
    assert not at(A, B, red_alert=True).layout().notes


def test_brain_transference_swaps_empires_once_and_moves_no_piece(at, play):
    before = at("A b1y2 g3 -", "B b3y2 - g3r1", brain_transference=True)
    after = play(before, "transfer")
    assert (after.home(1).name, ships(after, "B"), after.turn) == ("B", "g3r1", 2)
    assert after.layout().tidy() == before.layout().tidy()
    built = play(after, "build g1 A")
    assert after.interpret(after.layout(), built.layout()) == [Build(2, P("g1"), "A")]
    for state, rule in ((built, "only once"), (play(before, "pass"), "Only the Junior"), (at(A, B), "not played")):
        with pytest.raises(IllegalAction, match=rule):
            play(state, "transfer")


@pytest.mark.parametrize(
    ("systems", "warning"),
    [
        (["A b1y2 g1 r3", B], "Red Alert"),
        (["A b1y2 g1g3 -", B], "Bluebird"),
        (["A b1g2 g1g3 -", B], "Sitting Duck"),
        (["A b1y2 g1r2 -", B], "no Large at home"),
        (["A b1y2 g3y1 -", "B b3y2 - g3r1r1r1"], "frozen out of red"),
        (["A b1y2 g3y1 -", B, "C r3 - r2r2r3"], "red catastrophe is on offer"),
    ],
)
def test_the_rulebooks_warnings(at, systems, warning):
    assert any(warning in line for line in threats.warnings(at(*systems), 1))
    assert not list(threats.warnings(at("A b1y2 g3y1 -", B), 1))


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("hello", "not a system"),
        ("A home=1 stars=p1 p1=g3 p2=-", "not a Homeworlds piece"),
        ("A home=1 stars=g3g3 p1=g3g3 p2=-", "only 3"),
        ("A home=- stars=g1g2 p1=g3 p2=-", "every other system has one"),
        ("A home=- stars=g1 p1=- p2=-", "belongs in the bank"),
        ("A home=1 stars=g1 p1=r1 p2=-; B home=1 stars=g2 p1=r1 p2=-", "2 homeworlds"),
        ("A home=1 stars=g1 p1=r1 p2=-; a home=2 stars=g2 p1=- p2=r1", "Two systems are named"),
    ],
)
def test_an_impossible_position_is_explained(text, problem):
    with pytest.raises(Unreadable, match=problem):
        GAME.state.from_position(GAME.setup(), text, 1)


@pytest.mark.parametrize("seed", range(3))
def test_simulated_players_finish_without_passing(seed):
    rng, state = Random(seed), GAME.start()
    for _ in range(200):
        if state.outcome():
            break
        action = state.suggest(state.turn, rng)
        assert not isinstance(action, Pass)
        state = state.play(action)
    assert state.outcome()
    assert GAME.state.from_position(state.setup, state.position(), state.turn).position() == state.position()
