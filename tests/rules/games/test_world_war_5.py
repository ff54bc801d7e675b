from collections import Counter
from fractions import Fraction
from functools import reduce
from random import Random

import pytest

from rules.actions import CHANCE, DoubtfulAction, IllegalAction, Resign
from rules.games.world_war_5 import GAME, world
from rules.options import BadSetup
from rules.pieces import Piece
from rules.state import ImpossibleLayout

HOMES = "africa europe asia australia north-america south-america"
WIN = ("0 roll 6", "0 roll 1")


def position(text, players=2, **options):
    """Red's home is Africa and Blue's is Europe."""
    state = GAME.start(GAME.setup(players, {"homes": HOMES, **options})).but(deploying=False)
    return state.put({at: Piece.parse(code) for at, code in (word.split("=") for word in text.split())})


def play(state, *actions):
    for action in actions:
        state = state.play(state.parse_action(action))
    return state


def pieces(state):
    return " ".join(f"{at}={piece.code}" for at, piece in state.pieces)


def test_the_stand_in_has_what_is_known_of_the_real_map():
    board = GAME.start().world
    abroad = Counter(t for pair in board.links if len({world.CONTINENT_OF[t] for t in pair}) == 2 for t in pair)
    assert abroad == dict.fromkeys(world.CONTINENT_OF, 3) | {"NA-NW": 2, "EU-NE": 2} and len(board.links) == 26 + 18
    misprinted = position("", **{"arcade-misprints": True}).world
    assert set(board.links) ^ set(misprinted.links) == {("AF-NW", "NA-S"), ("AF-S", "AU-SW"), ("AS-SW", "EU-NE")}


def test_no_link_is_drawn_through_a_third_territory():
    board = GAME.start().world
    for start, space in board.spaces.items():
        for end in board.neighbours(start):
            here, there = complex(*space.at), complex(*board.toward(start, end))
            others = [complex(*other.at) for other in board.spaces.values() if other.name not in (start, end)]
            assert min(abs(here + (there - here) * step / 20 - at) for step in range(21) for at in others) > 21


def test_the_map_can_be_edited_before_the_game():
    board = position("", links=world.LINKS + " af-s/eu-w", territories="AF-S=50,5").world
    assert "EU-W" in board.neighbours("AF-S") and board.spaces["AF-S"].at[0] == 0


@pytest.mark.parametrize(
    ("option", "text"),
    [
        ("links", "NA-S/Atlantis"),
        ("links", "NA-S/NA-S"),
        ("links", ""),
        ("territories", "AF-S=60,50"),
        ("territories", "AF-S=200,5"),
    ],
)
def test_a_bad_map_is_refused(option, text):
    with pytest.raises(BadSetup):
        GAME.setup(2, {option: text})


@pytest.mark.parametrize("players", [2, 5, 6])
def test_smalls_then_mediums_then_larges(players):
    state, placed = GAME.start(GAME.setup(players, first=2)), []
    while state.deploying:
        placed.append(state.actions()[0])
        state = state.play(placed[-1])
    order = [*range(2, players + 1), 1]
    assert [(action.size, action.seat) for action in placed] == [(size, seat) for size in (1, 2, 3) for seat in order]
    assert len(set(state.homes)) == players and state.turn == 2
    assert GAME.start(state.setup).rearranged(state.layout()) == state


@pytest.mark.parametrize(
    ("actions", "rule"),
    [
        (["2 deploy 1 AF-NW"], "another player's home"),
        (["2 deploy 2 EU-W"], "Small, then"),
        (["2 deploy 1 EU-W", "1 deploy 2 AS-N"], "your home continent"),
        (["2 deploy 1 EU-W", "1 deploy 2 AF-S"], "only one piece"),
        (["2 deploy 1 EU-W", "1 grow AF-S"], "starting pieces first"),
    ],
)
def test_refusals_in_the_set_up(actions, rule):
    with pytest.raises(IllegalAction, match=rule):
        play(GAME.start(), "1 deploy 1 AF-S", *actions)


@pytest.mark.parametrize(
    ("action", "after"),
    [
        ("1 grow AF-S", "AF-NW=r1 AF-S=r2 EU-W=b1"),
        ("1 build AF-NE", "AF-NE=r1 AF-NW=r1 AF-S=r1 EU-W=b1"),
        ("1 move AF-S SA-S", "AF-NW=r1 EU-W=b1 SA-S=r1"),
        ("1 invade AF-NW EU-W", "AF-NW=r1 AF-S=r1 EU-W=b1"),
    ],
)
def test_the_four_actions(action, after):
    state = position("AF-NW=r1 AF-S=r1 EU-W=b1")
    result = play(state, action)
    assert pieces(result) == after
    assert list(map(str, state.interpret(state.layout(), result.layout()))) == [action]


@pytest.mark.parametrize(
    ("action", "rule"),
    [
        ("1 grow SA-E", "only on your home"),
        ("1 grow AF-NW", "All of your Mediums"),
        ("1 build SA-S", "only on your home"),
        ("1 build AF-S", "only one piece"),
        ("1 build AF-NE", "All of your Smalls"),
        ("1 move AF-NW EU-W", "must invade"),
        ("1 move EU-W EU-S", "your own pieces"),
        ("1 invade AF-NW AF-S", "an enemy holds"),
        ("1 retreat AF-NE", "lost a battle"),
        ("1 pass", "must take an action"),
    ],
)
def test_refusals(action, rule):
    with pytest.raises(IllegalAction, match=rule) as refusal:
        play(position("AF-NW=r1 AF-S=r1 SA-E=r1 AS-N=r2 AU-N=r2 NA-S=r2 EU-W=b1"), action)
    assert not isinstance(refusal.value, DoubtfulAction)


def chance_of_winning(state):
    if state.actors() != (CHANCE,):
        return Fraction(bool(state.battle))
    results = Counter()
    for roll in state.actions():
        results[state.play(roll)] += state.weight(roll)
    return sum(ways * chance_of_winning(after) for after, ways in results.items()) / results.total()


@pytest.mark.parametrize(
    ("attacker", "odds"),
    [(1, "5/12 5/54 5/432"), (2, "181/216 575/1296 197/1296"), (3, "1261/1296 1009/1296 3527/7776")],
)
def test_the_combat_odds(attacker, odds):
    battles = (play(position(f"AF-S=r1 AF-NW=r{attacker} EU-W=b{size}"), "1 invade AF-NW EU-W") for size in (1, 2, 3))
    assert [str(chance_of_winning(battle)) for battle in battles] == odds.split()


def test_a_tie_changes_nothing():
    state = position("AF-S=r1 AF-NW=r1 EU-W=b2")
    assert play(state, "1 invade AF-NW EU-W", "0 roll 4", "0 roll 1,3") == state.but(turn=2)


def test_the_defender_chooses_the_retreat():
    state = position("AF-S=r1 AF-NW=r1 EU-W=b1 EU-NE=b1")
    beaten = play(state, "1 invade AF-NW EU-W", *WIN)
    after = play(beaten, "2 retreat SA-E")
    assert (pieces(after), after.turn) == ("AF-S=r1 EU-NE=b1 EU-W=r1 SA-E=b1", 2)
    assert play(state, *map(str, state.interpret(state.layout(), after.layout()))) == after
    for action, rule in [
        ("2 retreat AF-NW", "where the attacker is coming from"),
        ("2 retreat EU-NE", "empty territory"),
        ("1 retreat SA-E", "defender chooses"),
        ("2 shrink", "must retreat if it can"),
    ]:
        with pytest.raises(IllegalAction, match=rule):
            play(beaten, action)


@pytest.mark.parametrize(
    ("defender", "others", "left"),
    [(3, "3 3 1 1", "b2"), (3, "2 2 2 1", "b1"), (2, "1 1 1 3", "r3"), (1, "2 2 3 3", "r3")],
)
def test_a_cornered_defender_shrinks_or_is_removed(defender, others, left):
    around = " ".join(
        f"{at}=b{size}" for at, size in zip(("EU-NE", "EU-S", "NA-NE", "SA-E"), others.split(), strict=True)
    )
    state = position(f"AF-S=r1 AF-NW=r3 EU-W=b{defender} {around}")
    after = play(state, "1 invade AF-NW EU-W", "0 roll 6,6,6", f"0 roll {','.join('1' * defender)}", "2 shrink")
    assert after.at("EU-W").code == left and bool(after.at("AF-NW")) == (left != "r3")


@pytest.mark.parametrize(
    "actions",
    [
        ["1 move AF-NW AS-N"],
        ["1 invade AF-S EU-W"],
        ["1 invade AF-NW EU-W", *WIN, "2 retreat AU-E"],
        ["1 invade AF-NW EU-W", *WIN, "2 shrink"],
    ],
)
def test_what_rests_on_the_map_is_a_question_whose_answer_corrects_it(actions):
    state = play(position("AF-S=r1 AF-NW=r1 EU-W=b1 EU-NE=b1"), *actions[:-1])
    with pytest.raises(DoubtfulAction, match="your board") as question:
        play(state, actions[-1])
    assert set(question.value.premises) <= set(state.corrections(state.actors()[0]))
    assert play(state, *map(str, question.value.premises), actions[-1]).corrected


def test_leaving_home_empty_is_asked_about_and_then_eliminates():
    state = position("AF-S=r1 NA-S=r3 EU-W=b1 AS-N=y1", players=3)
    assert play(state, "1 move AF-S AF-NE").turn == 2
    with pytest.raises(DoubtfulAction, match="last piece at home"):
        play(state, "1 move AF-S SA-S")
    after = play(state, "1 leave-home", "1 move AF-S SA-S")
    assert pieces(after) == "AS-N=y1 EU-W=b1" and play(after, "2 grow EU-W", "3 grow AS-N").turn == 2


@pytest.mark.parametrize("others", ["", "EU-NE=r2 EU-S=y2"], ids=["by choice", "with no room at home"])
def test_retreating_the_last_piece_from_home_is_asked_about(others):
    state = position(f"AF-NW=r1 EU-W=b1 AS-N=y1 {others}", players=3)
    beaten = play(state, "1 leave-home", "1 invade AF-NW EU-W", *WIN)
    with pytest.raises(DoubtfulAction, match="last piece at home") as question:
        play(beaten, "2 retreat SA-E")
    [confirmation] = question.value.premises
    assert confirmation in beaten.actions()
    assert (beaten.suggest(2, Random(0)) == confirmation) == bool(others)
    assert 2 in play(beaten.play(confirmation), "2 retreat SA-E").eliminated


def test_a_written_turn_need_not_confirm_a_retreat():
    state = position("AF-S=r1 AF-NW=r1 EU-W=b1 AS-N=b3")
    written = state.read_turn("; ".join(["1 invade AF-NW EU-W", *WIN, "2 retreat SA-E"]))
    assert reduce(type(state).play, written, state).outcome().winners == (1,)


def test_a_defender_confirms_only_for_their_own_last_piece():
    with pytest.raises(IllegalAction, match="nothing to confirm"):
        play(position("AF-S=r1 AF-NW=r1 SA-E=b1 EU-W=b1"), "1 invade AF-NW SA-E", *WIN, "2 leave-home")
    state = position("AF-S=r1 SA-E=r1 EU-W=b1 AS-N=y1", players=3)
    with pytest.raises(DoubtfulAction, match="last piece at home"):
        play(state, "1 invade SA-E EU-W", *WIN, "2 leave-home", "2 resign", "1 move AF-S SA-S")


def test_the_last_player_left_wins():
    state = position("AF-S=r1 AF-NW=r1 EU-W=b1 AS-N=b3")
    after = play(state, "1 invade AF-NW EU-W", *WIN, "2 leave-home", "2 retreat SA-E")
    assert after.outcome().winners == (1,) and not after.held(2)
    assert not play(state, "1 invade AF-NW EU-W", *WIN, "2 retreat EU-S").outcome()
    both = play(position("AF-NW=r1 EU-W=b1"), "1 leave-home", "1 invade AF-NW EU-W", *WIN)
    assert play(both, "2 leave-home", "2 retreat SA-E").outcome().winners == (1,)


def test_conquest_needs_another_continent_and_a_piece_at_home():
    abroad = "SA-N=r2 SA-E=r2 AF-S=r2 EU-W=b1"
    assert play(position(f"{abroad} AF-NE=r1"), "1 move AF-S SA-S").outcome().why == "Red has conquered South America."
    assert play(position(abroad), "1 leave-home", "1 move AF-S SA-S").outcome().winners == (2,)
    assert not position("AF-S=r1 AF-NE=r1 AF-NW=r1 EU-W=b1").outcome()


@pytest.mark.parametrize(("reds", "winner"), [("", 2), ("NA-NW=r2 NA-S=r2", 1)])
def test_a_retreat_can_win_unless_the_attacker_wins_too(reds, winner):
    state = position(f"AF-S=r1 EU-W=r1 {reds} EU-S=b3 NA-NE=b1 SA-E=b2 SA-S=b2")
    assert play(state, "1 invade EU-W NA-NE", *WIN, "2 retreat SA-N").outcome().winners == (winner,)


def test_a_defender_who_resigns_calls_off_the_battle():
    after = play(position("AF-S=r1 AF-NW=r1 EU-W=b1 AS-N=y1", players=3), "1 invade AF-NW EU-W").play(Resign(2))
    assert after.actors() == (1,) and not after.at("EU-W")


def test_homes_are_not_guessed_in_a_game_under_way():
    state = position("AF-S=r1 SA-E=r2 EU-W=b1")
    assert GAME.start(state.setup).rearranged(state.layout()) == state
    with pytest.raises(ImpossibleLayout, match="Red's home"):
        GAME.start().rearranged(state.layout())
