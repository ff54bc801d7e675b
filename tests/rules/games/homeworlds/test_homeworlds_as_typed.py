"""One short game, in the many ways that players and sites write it."""

import re

import pytest

from rules.actions import Unreadable
from rules.games.homeworlds import GAME
from rules.games.homeworlds.galaxy import canonical_text
from rules.records import replay

TURNS = [
    "homeworld r1 b2 g3 Kim",
    "homeworld y1 b3 g3 Lou",
    "build g1 Kim",
    "build g1 Lou",
    "trade g1 y1 Kim",
    "trade g1 r1 Lou",
    "discover y1 Kim g3 Pax",
    "build r1 Lou",
    "build y1 Pax",
    "pass",
    "build y2 Pax",
    "discover r1 Lou g2 Rye",
    "sacrifice y2 Pax; move y1 Pax Rye; move y1 Pax Rye",
    "attack y1 Rye",
    "build y2 Rye",
    "build y2 Rye; catastrophe Rye yellow",
]
PLAIN = "\n".join(TURNS) + "\n"
END = "home=- stars=g2 p1=- p2=r1; home=1 stars=b2r1 p1=g3 p2=-; home=2 stars=b3y1 p1=- p2=g3r1"
LIVE = """\
Players: Kim,Lou
h,r1A,b2A,g3A
h,y1A,b3A,g3B
b,g1A,1
b,g1B,2
t,g1A,y1B
t,g1B,r1B
d,y1B,g3C
b,r1C,2
b,y1C,3

b,y2A,3
d,r1C,g2A
s,y2A;m,y1B,4;m,y1C,4
x,y1C
b,y2A,4
b,y2B,4;c,y,4
"""
SENTENCES = {
    r"homeworld (..) (..) (..) .*": r"establishes a homeworld with a \3 ship at \1 and \2 binary stars",
    r"(build|sacrifice) (..) (.*)": r"\1s a \2 ship in \3",
    r"trade (..) (..) (.*)": r"trades a \1 ship for a \2 ship in \3",
    r"discover (..) (\w+) (..) (.*)": r"discovers a \3 system named \4.\nWHO moves a \1 ship from \2 to \4",
    r"move (..) (\w+) (.*)": r"moves a \1 ship from \2 to \3",
    r"attack (..) (.*)": r"captures a \1 ship in \2",
    r"catastrophe (\w+) (.*)": r"triggers a \2 catastrophe in \1",
}


def arena(first="Kim", second="Lou", star="Pax", turns=TURNS):
    log = ""
    for number, turn in enumerate(turns):
        log += f"Move {number + 1} :9:05:00 AM\n"
        for action in turn.split("; "):
            for pattern, form in SENTENCES.items():
                log += f"WHO {found.expand(form)}.\n" if (found := re.fullmatch(pattern, action)) else ""
        log = (log + "WHO ends their turn.\n" * (number > 1)).replace("WHO", f"<{number % 2}>")
    names = {"Kim": f"Homeworld {first}", "Lou": f"Homeworld {second}", "Pax": star, "<0>": first, "<1>": second}
    return re.sub("|".join(names), lambda found: names[found[0]], log)


def changed(*pairs, text=PLAIN):
    for pattern, new in zip(pairs[::2], pairs[1::2], strict=True):
        text, count = re.subn(pattern, new, text, flags=re.MULTILINE)
        assert count, pattern
    return text


def numbered(first, second, text=PLAIN):
    turns = enumerate(text.splitlines())
    return "".join((first, second)[at % 2].format(move=at // 2 + 1, ply=at + 1, turn=turn) for at, turn in turns)


UNNAMED = changed(r"^(homeworld .*) \w+$", r"\1")
PAGE = numbered("{move}.\n{turn}\n", "{move}...\n{turn}\n").replace("; ", "\n")
FORMS = {
    "named when used": UNNAMED,
    "one home named when used": changed("g3 Lou", "g3"),
    "stars named when used": changed(r"^(discover .*) \w+$", r"\1", text=UNNAMED),
    "stars called by their pieces": changed(r"^(discover .*) \w+$", r"\1", "Pax", "g3", "Rye", "g2"),
    "each at home": changed("Kim|Lou", "home", text=UNNAMED),
    "homes called like colours": changed("Kim", "Red", "Lou", "B", text=UNNAMED),
    "only colours": changed(r"build (.).", r"build \1", r"trade (..) (.). (\w+)", r"trade \1 \3 \2", text=UNNAMED),
    "colour words": changed("build g1", "build green", "trade g1 y1", "trade g1 yellow", "y2 Pax", "medium yellow Pax"),
    "the new ship last": changed(r"trade (..) (..) (\w+)", r"trade \1 \3 \2"),
    "the other order": changed(r"(build|attack|catastrophe) (\w+) (\w+)", r"\1 \3 \2"),
    "round brackets": changed(r"^((?:home|disc).*) (\w+)$", r"\1 (\2)"),
    "square brackets everywhere": changed("Kim|Lou", r"[\g<0>]"),
    "quotes": changed(r"^(home.*) (\w+)$", "\\1 \u201c\\2\u201d"),
    "two words": changed("Kim", "Kim Ode", "g3 Kim Ode", "g3 (Kim Ode)", "Lou", "Lou Vey"),
    "named below": changed(r"^(home.*) (\w+)$", r"\1\n(named \2)", text=PAGE) + "1-0\n",
    "stars as one word": changed(r"homeworld (..) (..)", r"hw \1/\2"),
    "synonyms": changed("homeworld", "hw", "attack", "capture", "sacrifice", "sac", "trade", "swap", "build", "built"),
    "c for three things": changed("attack|catastrophe|build", "c"),
    "sentences": changed(
        r"move (..) (\w+)", r"moves \1 from \2 to", r"trade (..) (..)", r"trade \1 for \2 at", "(?<=.)$", "."
    ),
    "to before from": changed(r"move (..) (\w+) (\w+)", r"move \1 to \3 from \2"),
    "slashes": changed("; ", " / "),
    "tight slashes": changed("; ", "/"),
    "slashes that end lines": changed("; ", " /\n"),
    "a slash in a name": changed("Pax", "N/A", "; ", " | "),
    "then": changed("; ", ", then "),
    "a semicolon after every turn": PLAIN.replace("\n", ";\n"),
    "commas for spaces": changed("; ", ";", " ", ","),
    "an action to a line": changed("; ", "\n"),
    "a game's page": PAGE,
    "numbers on the line": numbered("{move}.{turn}\n", "{move}\u2026 {turn}\n", UNNAMED),
    "bare numbers": numbered(*["{ply}\t{turn}\n"] * 2),
    "numbers with colons": numbered(*["{ply}: {turn}\n"] * 2),
    "numbers with a word": numbered(*["Turn {ply}:\n{turn}\n"] * 2),
    "a number for two lines": numbered("{move}. {turn}\n", "   {turn}\n"),
    "two turns to a line": numbered("{move}. {turn}\t", "{turn}\n"),
    "two numbers to a line": numbered("{move}. {turn} ", "{move}... {turn}\n"),
    "players' names": numbered("Kim: {turn}\n", "Lou: {turn}\n", UNNAMED),
    "numbers and names": numbered("{ply}) Kim: {turn}\n", "{ply}) Lou: {turn}\n"),
    "a star called as a colour": changed("Kim", "Y", "trade g1 y1 Y", "trade g1 Y y"),
    "remarks": f"Kim vs Lou\nDate: 3 May\nPlayers: Kim, Lou\n{changed('pass', 'pass (stuck) # why?')}Kim resigns\n",
    "live": LIVE,
    "live, resigned": f"{LIVE}e,Kim\nWinner: Lou\n",
    "live, spaced out": LIVE.replace(",", ", ").replace("\n", "\n\n"),
    "arena": arena(),
    "arena, latest first": "\n".join(reversed(arena().splitlines())),
    "arena, a player is a star": arena("Rye", "Pax"),
    "arena, to in every name": arena("Up to Me", "to to", "Road to Pax"),
    "arena, one name starts the other": arena("Kim", "Kim builds"),
    "arena, a player called Homeworld": arena("Kim", "Homeworld Kim"),
    "arena, names alike but for a gap": arena("a b", "a_b"),
    "arena, drawn": f"{arena()}Kim offers a draw.\nLou accepts the draw.\nEnd of game (tie)\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_way_to_write_it_gives_the_same_game(form):
    for text in (FORMS[form], FORMS[form].upper()):
        played = replay(GAME, text)
        assert (played.breach, played.turns, played.mid_turn, played.state.outcome()) == (None, 16, False, None)
        assert canonical_text(played.state.systems) == END


@pytest.mark.parametrize(
    ("text", "turn", "rule"),
    [
        (changed("build y1 Pax", "build r Pax", text=UNNAMED), 9, "already have a red ship"),
        (changed("trade g1 y1 Kim", "trade g1 Kim g"), 5, "different colour"),
        (changed("build y2 Rye$", "build y2 Pax", text=UNNAMED), 15, "no system called Pax"),
        (changed("build r1 Lou", "build r1 Luo", text=UNNAMED), 8, "no system called Luo"),
        (changed("^build g1 Kim", "build g1 Kim / build g1 Kim"), 3, "A turn is one action"),
        (changed("Rye yellow", "Rye red", text=PAGE), 16, "needs four red"),
        (changed("b,y2A,4", "b,y3A,4", text=LIVE), 15, "smallest yellow"),
    ],
    ids=range(7),
)
def test_a_foul_is_still_a_foul(text, turn, rule):
    breach = replay(GAME, text).breach
    assert breach.turn == turn and rule in breach.message


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (changed("g3 Pax", "g3", "build y1 Pax", "pass", "build y2 Pax", "pass", "g2 Rye", "g2"), "could be any"),
        (changed("x,y1C", "x,y3C", text=LIVE), "Turn 14: No earlier turn brings in the ship y3C"),
        (arena().replace("Lou builds", "Luo builds"), "does not start with either player's name"),
        (arena().replace("in Pax", "in Pux"), "no earlier line founds or discovers it"),
        (changed("; ", "\n", "attack y1", "attack y3"), "does not mark where its turns end"),
        ("<0>; Kim(0,r1b2)g3g1-g1; Lou(1,y1b3)-g3\nc g1 Kim", "`attack g1 Kim` or `build g1 Kim`"),
        ("<0>; R(0,r1b2)g3-; Y(b3)g3-; Lou(1,y1b3)-r3\ntrade g3 y r", "`trade g3 r3 y` or `trade g3 y3 r`"),
    ],
    ids=range(7),
)
def test_what_is_ambiguous_is_explained_and_is_no_foul(text, why):
    with pytest.raises(Unreadable, match=why):
        replay(GAME, text)


def test_a_home_is_named_by_its_own_player_after_a_pass():
    played = replay(GAME, "h r1 b2 g3\nh y1 b3 g3\npass\nb g Lou\nb g Kim")
    assert [system.name for system in played.state.systems] == ["Kim", "Lou"]


def test_a_log_that_stops_anywhere_before_the_last_turn_ends_has_no_winner():
    lost = arena(turns=[*TURNS[:2], "sacrifice g3 Kim"]).splitlines()
    assert replay(GAME, "\n".join(lost[:-1])).mid_turn
    won = arena(turns=["homeworld r1 y1 g3 Kim", "homeworld y2 b3 g3 Lou", "pass", "move g3 Lou Kim"]).splitlines()
    taken = ["homeworld r1 y1 g3 Kim", "homeworld y2 r3 b3 Lou", "build g1 Kim", "pass", "move g3 Kim Lou", "pass"]
    for log, winner in ((lost, 2), (won, 1), (arena(turns=[*taken, "attack b3 Lou"]).splitlines(), 1)):
        assert replay(GAME, "\n".join(log)).state.outcome().winners == (winner,)
        for end in range(2, len(log)):
            played = replay(GAME, "\n".join(log[:end]))
            assert (played.breach, played.state.outcome()) == (None, None)


@pytest.mark.parametrize(
    ("text", "to_move"),
    [
        ("Kim (0, r1b2) g3y1-\nPax (g3) y1-r1\nLou (1, y1b3) -g3\n", 1),
        ("<1>;Kim(0,r1b2)g3y1-;Pax(g3)y1-r1;Lou(1,y1b3)-g3", 2),
        ("<0>\r\nKIM (0,R1 B2) G3 Y1 \u2013 ;\r\n(G3) Y1 - R1;\r\nLOU (1,Y1 B3) - G3", 1),
        ("<2> Kim (1, r1b2) g3y1-; Far Pax (g3) y1-r1; Lou (2, y1b3) -g3", 2),
        ("Kim home=1 stars=r1b2 p1=g3y1 p2=-\nhome=- stars=g3 p1=y1 p2=r1\nLou home=2 stars=y1b3 p1=- p2=g3", 1),
    ],
)
def test_a_position_as_players_write_it(text, to_move):
    state = GAME.from_position(GAME.setup(), text)
    expected = "home=- stars=g3 p1=y1 p2=r1; home=1 stars=b2r1 p1=g3y1 p2=-; home=2 stars=b3y1 p1=- p2=g3"
    assert (canonical_text(state.systems), state.turn) == (expected, to_move)
    for start in ("", "# A puzzle\ngame: homeworlds\n", "position: "):
        played = replay(GAME, f"{start}{text}\n1. build g {('Kim', 'Lou')[to_move - 1]}\n")
        assert (played.states[0], played.turns, played.breach) == (state, 1, None)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("Kim (r1b2) g3-; Lou (y1b3) -g3", "whose the homes are"),
        ("Kim (0, r1b2) g3-; Lou (2, y1b3) -g3", "0 and 1, or else 1 and 2"),
        ("Kim (0, r1b2) g3; Lou (1, y1b3) -g3", "is not a system"),
        ("<0>; Kim (0, r1b2) g3-; Lou (1, y1b3) -g3", "but seat 2 was asked for"),
    ],
)
def test_a_position_that_is_unclear_is_refused(text, problem):
    with pytest.raises(Unreadable, match=problem):
        GAME.from_position(GAME.setup(first=2), text)
