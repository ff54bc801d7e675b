"""Seats and hidden parts, on true tables."""

from dataclasses import replace
from random import Random

import pytest

from benchmarks.following import follow
from referee.scene.transform import apart
from referee.tracking import Kind, Tracker
from rules import registry
from rules.layout import Site, rectangle
from simulator.arranging import Arranger
from simulator.misreading import seen_from
from simulator.players import choose
from simulator.scenes import act_out

MIDGAME = "Player1 home=1 stars=b2y1 p1=g1g3y2 p2=-; Player2 home=2 stars=b3r1 p1=- p2=g3y1"
HOMES = ("homeworld b3 y2 g3", "homeworld g3 b2 r3", "build g1 Player1")


def resumed(state, bearing):
    return Tracker.of(Tracker(registry.find(state.setup.game), state.setup, state).match, bearing=bearing)


class Filmed:
    """A true game, seen from a bearing."""

    def __init__(self, game_id, bearing, position=None, first=1):
        self.game, self.bearing, self.arranger = registry.find(game_id), bearing, Arranger(Random(1))
        setup = self.game.setup()
        self.state = self.game.start(replace(setup, first=first))
        self.state = self.game.state.from_position(setup, position, 1) if position else self.state
        self.tracker = Tracker(self.game, setup)
        self.first = self.see(self.table())

    def table(self, *turns):
        for turn in turns:
            for action in self.state.read_turn(turn):
                self.state = self.state.play(action)
        return self.arranger.arrange(self.state.layout())

    def see(self, table):
        return self.tracker.see(seen_from(table, self.bearing), mounted=True)

    def play(self, *turns):
        return [event.kind for turn in turns for event in self.see(self.table(turn))]

    @property
    def followed(self):
        return self.tracker.state.position() == self.state.position() and not self.tracker.pending


@pytest.mark.parametrize("bearing", [0, 40, 90, 115, 270, 310])
@pytest.mark.parametrize(("game", "turns"), [("homeworlds", HOMES), ("martian-chess", ("c3-d4", "b6-a5", "d4-c5"))])
def test_the_seats_are_found_with_no_question(game, turns, bearing):
    filmed = Filmed(game, bearing)
    assert filmed.play(*turns) == [Kind.TURN] * 3
    assert filmed.followed and apart(filmed.tracker.bearing, bearing) < 15


def test_the_player_whom_the_camera_stands_behind_is_seat_1_whoever_moves_first():
    filmed = Filmed("martian-chess", 20, first=2)
    filmed.play("b6-a5", "c3-d4")
    assert filmed.followed


def test_from_behind_seat_2_the_same_game_is_followed_with_the_seats_named_the_other_way():
    filmed = Filmed("martian-chess", 180)
    filmed.play("c3-d4", "b6-a5", "d4-c5")
    assert filmed.tracker.state.position() == filmed.state.position()[::-1]


@pytest.mark.parametrize(("bearing", "where"), [(90, "on the left"), (270, "on the right")])
def test_a_game_under_way_seen_from_the_side_takes_one_tap(bearing, where):
    filmed = Filmed("homeworlds", bearing, MIDGAME)
    start, question = filmed.first
    labels = [choice.text for choice in question.choices]
    assert (start.kind, labels) == (
        Kind.START,
        ["Player 1 sits on the left", "Player 1 sits on the right", "None of these"],
    )
    filmed.tracker.answer(labels.index(f"Player 1 sits {where}"))
    assert filmed.play("build g1 Player1", "build y1 Player2") == [Kind.TURN] * 2
    assert filmed.followed


@pytest.mark.parametrize(("bearing", "where"), [(0, "nearest the camera"), (180, "opposite the camera")])
@pytest.mark.parametrize(
    ("game", "turn"), [("hijinks", "0 roll S; 1 move a2 a1 1"), ("give-or-take", "0 roll S; 1 move 1 bank set-1")]
)
def test_a_first_move_that_either_side_could_have_made_takes_one_tap(game, turn, bearing, where):
    filmed = Filmed(game, bearing)
    assert filmed.play(turn) == [Kind.TURN, Kind.QUESTION]
    filmed.tracker.answer([choice.text for choice in filmed.tracker.pending.choices].index(f"Player 1 sits {where}"))
    assert filmed.followed


def test_the_question_is_asked_once_and_play_goes_on_without_an_answer():
    filmed = Filmed("homeworlds", 90, MIDGAME)
    turns = ("build g1 Player1", "build y1 Player2", "trade g1 r1 Player1", "build g1 Player2", "build r1 Player1")
    kinds = filmed.play(*turns)
    assert kinds.count(Kind.TURN) == 5 and not {Kind.QUESTION, Kind.FOUL} & {*kinds}
    assert not filmed.tracker.pending


def test_a_game_under_way_seen_from_behind_a_player_takes_none():
    assert [event.kind for event in Filmed("homeworlds", 10, MIDGAME).first] == [Kind.START]


@pytest.mark.slow
@pytest.mark.parametrize("kept", [None, 90.0, 200.0])
def test_a_known_position_shows_the_side_wherever_the_camera_was_before(kept):
    filmed = Filmed("homeworlds", 270, MIDGAME)
    filmed.tracker = resumed(filmed.state, kept)
    assert filmed.see(filmed.table()) == []
    assert filmed.play("build g1 Player1") == [Kind.TURN] and filmed.followed


@pytest.mark.slow
def test_a_stand_carried_to_another_side_invents_no_move_and_hides_none():
    filmed = Filmed("homeworlds", 0, MIDGAME)
    filmed.bearing = 100
    assert filmed.play("build g1 Player1", "build y1 Player2") == [Kind.TURN] * 2
    assert filmed.followed


def test_a_bare_board_gives_no_sign_of_the_seats_so_the_first_move_shows_them():
    game = registry.find("pharaoh")
    state = game.start().play(game.start().parse_action("0 roll 1,2"))
    entered = state.play(next(action for action in state.actions() if not action.implied))

    def seen(state):
        layout = state.layout()
        return seen_from(replace(layout, places=tuple(p for p in layout if p.site is Site.FIXED)).tidy(), 90)

    tracker = Tracker(game, game.setup())
    tracker.see(seen(state), mounted=True)
    tracker.tell(state.parse_action("0 roll 1,2"))
    tracker.see(seen(entered), mounted=True)
    assert tracker.state.position() == entered.position() and not tracker.pending


@pytest.mark.slow
@pytest.mark.parametrize("game", registry.games().values(), ids=list(registry.games()))
def test_every_game_is_followed_from_a_corner(game):
    rng = Random(1)
    state = opening = game.start(seed=1)
    actions = []
    while len(actions) < 8 and not state.outcome():
        actions.append(choose(state, rng))
        state = state.play(actions[-1])
    scenes = act_out(opening, actions, rng)
    counts = follow(game, scenes, [[seen_from(scene.table, 40)] for scene in scenes]).counts
    assert counts["wrong"] == counts["false foul"] == counts["tap refused"] == 0
    assert counts["asked"] <= 1


def under_a_hand(table, at=(0, -60)):
    return replace(table, hidden=(rectangle(at, 80, 200),))


def half_seen(filmed):
    """A piece has been put down, and where it came from is hidden, so that it seems to be in both places."""
    before, after = filmed.table(), filmed.table("c3-d4")
    return replace(after, stacks=(*before.stacks, *(stack for stack in after.stacks if stack not in before.stacks)))


@pytest.mark.parametrize("bearing", [96, -96])
def test_every_side_is_tried_though_a_wrong_one_has_many_rolls_to_try(bearing):
    filmed = Filmed("launchpad-23", bearing)
    filmed.tracker.tell(filmed.state.parse_action("1 choose g3"))
    filmed.see(filmed.table("1 choose g3", "2 choose p2"))
    assert filmed.tracker.state.position() == filmed.state.position()


def test_half_a_move_beside_a_hand_is_no_foul():
    filmed = Filmed("martian-chess", 0)
    half = under_a_hand(half_seen(filmed))
    assert filmed.see(half) == filmed.see(half) == [] and filmed.tracker.obscured
    assert [event.kind for event in filmed.see(filmed.table())] == [Kind.TURN] and not filmed.tracker.obscured


def test_a_whole_turn_is_recorded_while_the_next_hand_is_in_view():
    filmed = Filmed("martian-chess", 0)
    assert [event.kind for event in filmed.see(under_a_hand(filmed.table("c3-d4"), (0, 150)))] == [Kind.TURN]


def test_a_foul_is_called_beside_a_hand_that_has_not_moved():
    filmed = Filmed("martian-chess", 0)
    filmed.see(under_a_hand(filmed.table("c3-d4")))
    filmed.state = filmed.state.but(turn=1)
    assert [event.kind for event in filmed.see(under_a_hand(filmed.table("d4-c5")))] == [Kind.FOUL]


def test_a_foul_in_plain_view_waits_only_until_a_new_hand_has_kept_still():
    filmed = Filmed("martian-chess", 0)
    filmed.play("c3-d4")
    filmed.state = filmed.state.but(turn=1)
    fouled = under_a_hand(filmed.table("d4-c5"), (0, 150))
    assert [[event.kind for event in filmed.see(fouled)] for _ in range(2)] == [[], [Kind.FOUL]]


@pytest.mark.parametrize("bearing", [0, 90])
def test_after_a_restart_a_move_out_of_turn_is_not_excused_by_turning_the_board(bearing):
    filmed = Filmed("martian-chess", bearing)
    filmed.play("c3-d4", "b6-a5")
    filmed.tracker = resumed(filmed.state, filmed.tracker.bearing)
    filmed.state = filmed.state.but(turn=2)
    assert Kind.TURN not in filmed.play("a5-b4") and filmed.tracker.pending


@pytest.mark.parametrize("bearing", [90, 270])
def test_the_first_move_may_be_tapped_in(bearing):
    filmed = Filmed("martian-chess", bearing)
    filmed.tracker.tell(filmed.state.parse_action("1 move c3 d4"))
    assert filmed.play("c3-d4", "b6-a5") == [Kind.TURN] and filmed.followed


def test_a_wrong_answer_about_the_seats_can_be_undone():
    filmed = Filmed("homeworlds", 90, MIDGAME)
    filmed.tracker.answer(
        [choice.text for choice in filmed.tracker.pending.choices].index("Player 1 sits on the right")
    )
    filmed.tracker.restart(filmed.state)
    filmed.see(filmed.table())
    assert filmed.play("build g1 Player1") == [Kind.TURN] and filmed.followed


@pytest.mark.slow
@pytest.mark.parametrize("step", [2, 3, 6])
def test_a_board_that_is_still_being_set_out_fixes_no_seats(step):
    filmed = Filmed("martian-chess", 0)
    filmed.tracker, opening = Tracker(filmed.game, filmed.state.setup), filmed.table()
    for count in range(step, len(opening.stacks) + 1, step):
        filmed.see(replace(opening, stacks=opening.stacks[:count]))
    assert filmed.play("c3-d4", "b6-a5") == [Kind.TURN] * 2 and filmed.followed
