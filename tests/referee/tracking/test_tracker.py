"""The tracker on true tables, with each kind of trouble made by hand."""

import cmath
import math
import pickle
from dataclasses import replace
from random import Random

import pytest

from referee.tracking import Kind, Tracker
from rules import registry, stand_ins
from rules.actions import IllegalAction, Resign
from rules.appearance import look_alike
from rules.pieces import Colour, Piece
from rules.table import Stack, Table
from simulator import misreading
from simulator.arranging import Arranger

MIDGAME = (
    "Player1 home=1 stars=b2y1 p1=g1g3y2 p2=-; Player2 home=2 stars=b3r1 p1=- p2=g3y1; Vega home=- stars=g3 p1=r2 p2=b3"
)


class Play:
    """A true game, the table that shows it, and a tracker watching."""

    def __init__(self, game_id, position=None, players=None, stand_ins=None):
        self.game = registry.find(game_id)
        self.setup = self.game.setup(players, stand_ins=stand_ins)
        self.state = self.game.state.from_position(self.setup, position, 1) if position else self.game.start(self.setup)
        self.arranger = Arranger(Random(1))
        self.tracker = Tracker(self.game, self.setup)
        self.arrange()
        self.first = self.see()

    def arrange(self, actions=()):
        self.table = self.arranger.arrange(stand_ins.dressed(self.state.layout(), self.setup), actions)

    def unseen(self, *turns):
        for turn in turns:
            actions = self.state.read_turn(turn)
            for action in actions:
                self.state = self.state.play(action)
            self.arrange(actions)

    def play(self, *turns):
        self.unseen(*turns)
        return self.see()

    def see(self, table=None):
        return self.tracker.see(self.table if table is None else table)

    def on(self, place, piece=None):
        """The stack that stands in a place."""
        centre = self.state.layout()[place].centre
        stacks = [stack for stack in self.table.stacks if not piece or stack.pieces == (Piece.parse(piece),)]
        return min(stacks, key=lambda stack: math.dist(stack.at, centre))

    def changed(self, stack, **changes):
        """The table with one stack changed, or with no changes, gone."""
        kept = [other for other in self.table.stacks if other is not stack]
        return replace(self.table, stacks=(*kept, *([replace(stack, **changes)] if changes else [])))

    def carried(self, start, end):
        return self.changed(self.on(start), at=self.state.layout()[end].centre)

    @property
    def followed(self):
        return look_alike(self.tracker.state, self.state) and not self.tracker.pending


@pytest.fixture
def chess():
    return Play("martian-chess")


@pytest.fixture
def homeworlds():
    return Play("homeworlds", MIDGAME)


def kinds(events):
    return [event.kind for event in events]


def moved(table, turn=0, shift=0, scale=1):
    spin = cmath.rect(scale, math.radians(turn))
    spots = [spin * complex(*stack.at) + shift for stack in table.stacks]
    pairs = zip(table.stacks, spots, strict=True)
    return Table(tuple(replace(stack, at=(z.real, z.imag), heading=stack.heading + turn) for stack, z in pairs))


def test_a_clean_game_needs_no_taps_and_every_turn_has_a_sentence(chess):
    assert kinds(chess.first) == [Kind.START]
    (turn,) = chess.play("d3-d4")
    assert (turn.kind, turn.text) == (Kind.TURN, "Player 1 moves a Drone from d3 to d4.")
    assert chess.see() == []
    chess.play("c6-d5")
    assert "takes the Pawn on d5" in chess.play("d4xd5")[0].text
    assert chess.tracker.state == chess.state


def test_the_first_piece_moved_shows_who_starts(chess):
    chess.state = chess.state.but(turn=2)
    assert kinds(chess.play("a6-a5")) == [Kind.SET, Kind.TURN]
    assert chess.tracker.state.turn == 1


def test_a_capture_of_an_equal_piece_is_told_by_its_colour():
    chess = Play("martian-chess", "3..3/..../..../1.1./.1../..../..../3..3")
    assert chess.on("a5").pieces != chess.on("b4").pieces != chess.on("c5").pieces
    assert chess.play("b4xc5")[-1].text == "Player 1 takes the Pawn on c5 with the Pawn from b4."


def test_in_one_colour_either_of_two_equal_captures_will_do():
    chess = Play("martian-chess", "3..3/..../..../1.1./.1../..../..../3..3")

    def all_red(table):
        return Table(tuple(replace(s, pieces=(Piece(Colour.RED, s.pieces[0].size),)) for s in table.stacks))

    chess.tracker = Tracker(chess.game, chess.setup, chess.state)
    chess.see(all_red(chess.table))
    chess.unseen("b4xc5")
    events = chess.see(all_red(chess.table))
    # Both captures leave the same table and the same score, so nothing hangs on which it was.
    assert kinds(events) == [Kind.TURN]


def test_when_two_explanations_fit_it_asks_and_the_answer_is_recorded():
    unsure = Play("martian-chess")
    between = sum(complex(*unsure.state.layout()[square].centre) for square in ("d4", "d5")) / 2
    (question,) = unsure.see(unsure.changed(unsure.on("d3"), at=(between.real, between.imag)))
    assert question.kind is Kind.QUESTION
    assert {choice.text[-3:] for choice in question.choices[:-1]} == {"d4.", "d5."}
    assert question.choices[-1].text == "None of these"
    assert kinds(unsure.tracker.answer(1)) == [Kind.ANSWER, Kind.TURN]
    assert unsure.tracker.state == question.choices[1].state
    with pytest.raises(ValueError, match="not one of the choices"):
        unsure.tracker.answer(0)


def test_a_tap_that_only_an_unlikely_explanation_allows_corrects_the_last_turn():
    play = Play("martian-chess")
    d4, d5 = (complex(*play.state.layout()[square].centre) for square in ("d4", "d5"))
    askew = 0.7 * d4 + 0.3 * d5
    (turn,) = play.see(play.changed(play.on("d3"), at=(askew.real, askew.imag)))
    assert turn.text.endswith("d3 to d4.")
    *_, corrected, tapped = play.tracker.tell(play.state.parse_action("2 move d5 c5"))
    assert corrected.text.endswith("d3 to d5.") and tapped.text.endswith("d5 to c5.")


@pytest.mark.parametrize("missed", [1, 2])
def test_it_catches_up_on_missed_turns(chess, missed):
    events = chess.play(*["d3-d4", "a6-a5", "b3-a4"][: missed + 1])
    assert kinds(events) == [Kind.TURN] * (missed + 1)
    assert chess.followed


def test_a_foul_is_called_once_with_its_rule_and_clears_when_put_right(chess):
    table = chess.carried("b3", "b4")
    (foul,) = chess.see(table)
    assert (foul.kind, foul.rule) == (Kind.FOUL, "A Pawn moves one square diagonally.")
    assert foul.advice == ("Move a Small from b4 to b3.",)
    assert chess.see(table) == []
    assert kinds(chess.see()) == [Kind.CLEARED]
    assert kinds(chess.play("b3-a4")) == [Kind.TURN]


def test_playing_out_of_turn_is_a_foul(chess):
    chess.play("d3-d4")
    (foul,) = chess.see(chess.carried("b3", "a4"))
    assert foul.rule.startswith("It is Player 2's turn")


def test_a_foul_can_be_let_stand(chess):
    chess.play("d3-d4", "a6-a5")
    (foul,) = chess.see(chess.carried("b3", "b4"))
    chess.state = foul.choices[0].state
    chess.arrange()
    assert kinds(chess.tracker.answer(0)) == [Kind.ANSWER]
    assert kinds(chess.play("c6-d5")) == [Kind.TURN]
    assert chess.followed


def test_play_past_a_foul_counts_only_once_somebody_lets_it_stand(chess):
    chess.play("d3-d4", "a6-a5")
    official = chess.state
    (foul,) = chess.see(chess.carried("b3", "b4"))
    chess.state = foul.choices[0].state
    chess.arrange()
    for turn in ("c6-d5", "d2-d3", "a7-a6"):
        assert [event.text[:30] for event in chess.play(turn)] == ["Play has gone on past the foul"]
        assert chess.see() == []
        assert (chess.tracker.state, chess.tracker.pending.text) == (official, foul.text)
    assert kinds(chess.tracker.answer(0)) == [Kind.ANSWER, Kind.TURN, Kind.TURN, Kind.TURN]
    assert chess.see() == [] and chess.tracker.state == chess.state


@pytest.mark.slow
def test_one_misread_missed_or_imagined_piece_is_no_turn_and_no_foul(chess, homeworlds):
    chess.play("d3-d5", "a6-a4")
    for play in (chess, homeworlds):
        before = pickle.dumps(play.tracker)
        for stack in play.table.stacks[:9]:
            colour, size = stack.pieces[-1]
            wrong = [
                Piece(colour, type(size)(size % 3 + 1)),
                Piece(Colour.BLUE if colour != "blue" else Colour.RED, size),
            ]
            tables = [play.changed(stack), *(play.changed(stack, pieces=(*stack.pieces[:-1], p)) for p in wrong)]
            for table in tables:
                assert not {Kind.TURN, Kind.FOUL} & {*kinds(pickle.loads(before).see(table))}
    ghost = Stack((Piece.parse("r1"),), chess.state.layout()["b5"].centre)
    ghost = replace(ghost, odds=replace(ghost.chances, real=0.8))
    assert chess.see(replace(chess.table, stacks=(*chess.table.stacks, ghost))) == []


def test_a_correction_sticks(homeworlds):
    homeworlds.unseen("Trade y2 b2 Player1")
    true_state = homeworlds.state
    homeworlds.state = homeworlds.game.state.from_position(homeworlds.setup, MIDGAME.replace("g3y2", "g3r2"), 2)
    assert kinds(homeworlds.see()) == [Kind.TURN]
    assert look_alike(homeworlds.tracker.state, true_state)
    homeworlds.tracker.restart(homeworlds.state, corrected=True)
    for _ in range(3):
        assert homeworlds.see() == []
    assert homeworlds.followed


def test_a_turn_with_pauses_is_one_turn(homeworlds):
    steps = ["Sacrifice y2 Player1", "Move g1 Player1 Vega", "Move g3 Player1 Vega"]
    homeworlds.state = homeworlds.game.state.from_position(homeworlds.setup, MIDGAME.replace("g1g3y2", "b1g1g3y2"), 1)
    homeworlds.arrange()
    homeworlds.tracker = Tracker(homeworlds.game, homeworlds.setup, homeworlds.state)
    homeworlds.see()
    events = []
    for action in homeworlds.state.read_turn("; ".join(steps)):
        homeworlds.state = homeworlds.state.play(action)
        homeworlds.arrange()
        events += homeworlds.see()
    assert kinds(events)[-2:] == [Kind.STEP, Kind.TURN]
    assert kinds(events).count(Kind.TURN) == 1
    assert len(events[-1].actions) == 3


def test_a_medium_cannot_attack_a_large(homeworlds):
    ship = homeworlds.on(homeworlds.state.systems[2].name, "b3")
    (foul,) = homeworlds.see(homeworlds.changed(ship, heading=ship.heading + 180))
    assert (foul.kind, foul.rule) == (Kind.FOUL, "A Medium cannot attack a Large.")


def test_towing_a_system_and_tidying_the_bank_are_not_moves(homeworlds):
    layout = homeworlds.state.layout()

    def shifted(stack):
        place = min(layout, key=lambda place: math.dist(place.centre, stack.at))
        dx, dy = {"Vega": (170, 40), "the bank": (-30, 55)}.get(place.name, (0, 0))
        return replace(stack, at=(stack.at[0] + dx, stack.at[1] + dy))

    for names in (("Vega",), ("Vega", "the bank")):
        bank = [stack for stack in homeworlds.table.stacks if stack.at[0] < -190]
        stacks = [s if s in bank and "the bank" not in names else shifted(s) for s in homeworlds.table.stacks]
        assert homeworlds.see(Table(tuple(stacks))) == []


def test_a_take_back_is_noticed_and_leaves_one_history(chess):
    opening, table = chess.state, chess.table
    chess.play("d3-d4")
    (question,) = chess.see(table)
    assert question.text == "Was play taken back?"
    chess.state = opening
    chess.arrange()
    assert kinds(chess.play("b3-a4")) == [Kind.QUESTION]
    assert kinds(chess.tracker.answer(0)) == [Kind.UNDO, Kind.TURN]
    assert chess.tracker.state == chess.state


def test_after_an_undo_it_waits_until_the_table_matches(chess):
    opening, table = chess.state, chess.table
    chess.play("d3-d4")
    chess.tracker.restart(opening)
    (wait,) = chess.see()
    assert (wait.kind, wait.advice) == (Kind.WAITING, ("Move a Medium from d4 to d3.",))
    assert kinds(chess.see(table)) == [Kind.CLEARED]
    assert chess.tracker.state == opening


def test_noisy_still_frames_give_a_steady_grid(chess):
    rng, jitter = Random(2), replace(misreading.NONE, jitter_mm=1.0)
    for _ in range(25):
        assert chess.see(misreading.misread(chess.table, rng, jitter)) == []
    assert math.dist(chess.tracker.spots()["d8"], chess.state.layout()["d8"].centre) < 5


@pytest.mark.parametrize("game", ["chess", "homeworlds"])
def test_a_bumped_camera_invents_no_move_and_hides_none(request, game):
    play = request.getfixturevalue(game)
    assert play.see(moved(play.table, turn=12, shift=40 - 25j, scale=1.07)) == []
    play.unseen("d3-d4" if game == "chess" else "Build y1 Player1")
    assert kinds(play.see(moved(play.table, turn=-15, shift=-60 + 30j, scale=0.93)))[-1] is Kind.TURN
    assert play.followed


@pytest.mark.parametrize(("turn", "scale"), [(0, 1), (14, 1.3)])
def test_it_starts_in_the_middle_of_a_game_on_a_board_of_any_size(chess, turn, scale):
    chess.unseen("d3-d4", "c6-d5", "d4xd5", "a6-a4", "d2-d4", "a7-a5")
    tracker = Tracker(chess.game, chess.setup)
    (start,) = tracker.see(moved(chess.table, turn, 20 + 10j, scale))
    assert start.state.position() == chess.state.position()
    assert start.state.scores() == {1: 1, 2: 0}


def test_it_says_what_is_missing_until_the_table_is_ready(chess):
    tracker = Tracker(chess.game, chess.setup)
    queens = [chess.on(square) for square in ("d1", "c1", "a8", "b8")]
    (wait,) = tracker.see(Table(tuple(stack for stack in chess.table.stacks if stack not in queens)))
    assert wait.kind is Kind.WAITING
    assert "Put a Large on d1." in wait.advice
    assert kinds(tracker.see(chess.table)) == [Kind.START]


def test_corners_picked_by_hand_place_an_empty_board():
    game = registry.find("pharaoh")
    state = game.start()
    tracker = Tracker(game, game.setup(), state)
    tracker.pin({"a1": (200, 100), "e5": (360, 260)})
    assert tracker.spots()["c3"] == pytest.approx((280, 180), abs=1)
    with pytest.raises(ValueError, match="two or more"):
        tracker.pin({"a1": (0, 0)})


def test_a_blank_frame_or_a_hand_is_waited_out(chess):
    assert kinds(Tracker(chess.game, chess.setup).see(Table())) == [Kind.WAITING]
    assert kinds(chess.see(Table())) == [Kind.WAITING]
    half = Table(tuple(stack for stack in chess.table.stacks if stack.at[1] > -70))
    assert set(kinds(chess.see(half))) <= {Kind.WAITING}
    assert kinds(chess.play("d3-d4")) == [Kind.CLEARED, Kind.TURN]


def test_a_scrambled_table_is_a_question_and_play_can_go_on_from_it(chess):
    chess.state = chess.game.state.from_position(chess.setup, "3..2/.321/1.1./2..3/3..1/.1.2/12../.323", 2)
    chess.arrange()
    (question,) = chess.see()
    assert question.kind is Kind.QUESTION
    chess.tracker.answer(
        [choice.text for choice in question.choices].index("Go on from the table as it is, with Player 2 to move")
    )
    assert kinds(chess.play("a6-b5")) == [Kind.TURN]
    assert chess.followed


def test_stand_in_colours_are_followed_and_spoken():
    play = Play("homeworlds", MIDGAME, stand_ins={Colour.YELLOW: [Colour.WHITE]})
    assert play.play("Build y1 Player1")[-1].text == "Player 1 builds a white Small at their homeworld."


def test_ice_towers_has_no_turns_and_takes_the_colours_on_the_table():
    towers = Play("ice-towers")
    swap = {Colour.RED: Colour.GREEN, Colour.BLUE: Colour.BLACK}

    def seen():
        stacks = (replace(s, pieces=tuple(Piece(swap[c], size) for c, size in s.pieces)) for s in towers.table.stacks)
        return Table(tuple(stacks))

    towers.tracker = Tracker(towers.game, towers.setup)
    assert kinds(towers.see(seen())) == [Kind.START]
    for seat in (1, 2, 1):
        action = towers.state.suggest(seat, Random(seat))
        towers.state = towers.state.play(action)
    towers.arrange()
    assert kinds(towers.see(seen())) == [Kind.TURN] * 3
    assert sorted(towers.tracker.state.scores().values()) == sorted(towers.state.scores().values())


def test_a_tap_is_checked_against_the_rules(chess):
    with pytest.raises(IllegalAction, match="A Pawn"):
        chess.tracker.tell(chess.state.parse_action("1 move b3 b4"))
    assert kinds(chess.tracker.tell(Resign(1))) == [Kind.TURN, Kind.END]
    assert chess.see() == []


def test_what_it_keeps_does_not_grow_with_the_game(chess):
    sizes = []
    for _ in range(12):
        for turn in ("b1-a1", "c8-d8", "a1-b1", "d8-c8"):
            chess.unseen(turn)
            for event in chess.see():
                if event.kind is Kind.QUESTION:
                    pytest.fail(event.text)
        sizes.append(len(pickle.dumps(chess.tracker)))
    assert chess.followed
    assert max(sizes[6:]) < 1.2 * sizes[1]


def test_a_catastrophe_may_be_the_next_players_whole_turn():
    position = "Player1 home=1 stars=b3r2 p1=g1g1g2y3 p2=-; Player2 home=2 stars=b2r1 p1=- p2=g3y2"
    play = Play("homeworlds", position)
    for turn in ("build g1 Player1", "catastrophe Player1 green", "trade y3 g3 Player1"):
        assert Kind.FOUL not in kinds(play.play(turn))
    assert play.tracker.state.position() == play.state.position()


def test_a_shuffled_opening_is_recognised_in_spite_of_a_hidden_cap():
    game = registry.find("volcano")
    state = game.start(seed=5)
    table = misreading.misread(state.layout().tidy(), Random(0), misreading.NONE)
    capped = next(stack for stack in table.stacks if len(stack.pieces) == 2)
    stacks = (Stack(s.pieces[:1], s.at) if s is capped else s for s in table.stacks)
    tracker = Tracker(game, game.setup())
    assert kinds(tracker.see(replace(table, stacks=tuple(stacks)))) == [Kind.START]
    assert tracker.state.position() == state.position()


def test_a_shuffled_opening_with_many_misreadings_starts_and_asks_for_a_check():
    game = registry.find("volcano")
    state = game.start(seed=5)
    table = misreading.misread(state.layout().tidy(), Random(0), misreading.NONE)
    nests = list({stack.pieces: stack for stack in table.stacks if len(stack.pieces) == 1}.values())[:6]
    stacks = (Stack(s.pieces * 2, s.at) if s in nests else s for s in table.stacks)
    tracker = Tracker(game, game.setup())
    assert kinds(tracker.see(replace(table, stacks=tuple(stacks)))) == [Kind.START, Kind.QUESTION]
    assert "Is it drawn right?" in tracker.pending.text
    assert tracker.state.position() == state.position()


def test_a_piece_moved_there_and_back_spends_both_actions():
    play = Play("twin-win")
    for text in ("1 move y1 b2 b3", "1 move y1 b3 b2"):
        play.state = play.state.play(play.state.parse_action(text))
        play.arrange()
        play.see()
    assert play.tracker.state.turn == 2
