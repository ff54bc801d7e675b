import pytest

WINNABLE = "Ann home=1 stars=b2y3 p1=g1 p2=-; Bo home=2 stars=b2y3 p1=r2 p2=b1"


def test_a_win_is_found_and_shown(icewatch):
    ran = icewatch("hint", "homeworlds", "--position", WINNABLE, "--to-move", 1, "--seconds", 1, "--json")
    [answer] = ran.lines
    assert (ran.status, answer["turn"], answer["wins"]) == (0, "attack b1 Bo", True)
    assert answer["position_after"].endswith("p1=b1r2 p2=-") and answer["why"].startswith("It wins")


def test_people_get_the_turn_in_words(icewatch):
    assert "Player 1 moves a" in icewatch("hint", "martian-chess", "--strength", "easy").out


@pytest.mark.parametrize(
    "arguments",
    [
        ("verticality",),
        ("homeworlds", "--seconds", "0"),
        ("homeworlds", "--seconds", "nan"),
        ("homeworlds", "--strength", "godlike"),
        ("homeworlds", "--position", "Ann home=1 stars=b2 p1=g1 p2=-"),
    ],
)
def test_no_hint_is_one_line(icewatch, arguments):
    ran = icewatch("hint", *arguments)
    assert (ran.status, ran.out, len(ran.complaints)) == (2, "", 1)


def test_a_record_is_reviewed(icewatch, tmp_path):
    (tmp_path / "game.txt").write_text("position: ..../..../..../...1/1.../..../..../....\na4-b3\nd5-c4\n")
    [line] = icewatch("replay", "martian-chess", tmp_path / "game.txt", "--review", "--json").lines
    assert line["review"] == ["Turn 1: Player 1 had a win and let it go. Icewatch would have played: a4-b5."]
