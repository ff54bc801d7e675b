"""World War 5, by Andrew Looney: take another continent without losing your own."""

from rules.game import Game
from rules.games.world_war_5 import world
from rules.games.world_war_5.state import WorldWar5
from rules.mechanics.seating import seating_option
from rules.options import Basis, Option

GAME = Game(
    id="world-war-5",
    name="World War 5",
    designer="Andrew Looney",
    players=(2, 6),
    state=WorldWar5,
    complexity="medium",
    gear=("World War 5 board",),
    minutes=30,
    summary="Conquer a continent while keeping a foothold in your own.",
    equipment="Three Trios of one colour for each player, three dice and a world map. Our map is a stand-in: print it, "
    "or correct it to match your board.",
    how_to_play="""The highest roll starts. Take turns to put a Small, then a Medium, then a Large on the three \
territories of a continent, which becomes your home. A territory never holds two pieces.

On your turn do one thing: build a Small in an empty territory at home, grow a piece at home by one size, move a piece \
along a link to an empty territory, or invade an enemy along a link.

To invade, lay your piece down pointing at its target. Each side rolls a die for every pip of its piece, and the \
defender holds unless your total is higher. A beaten defender picks an empty linked territory to retreat to, and you \
move in. With nowhere to go it shrinks instead, and if it cannot shrink it is removed and you move in. Then stand your \
piece up.

With no piece at home you are out, and all your pieces leave the map. Win by holding all of another continent, or by \
being the last player left. The game is meant for two to four: with five or six, expect a long one.""",
    taps="The dice, if you want battles checked. An attack, if the camera did not see the piece on its side. "
    "Corrections to the map, and confirming that your last piece may leave home.",
    options=(
        Option(
            "links",
            "The map's links",
            world.LINKS,
            Basis.UNKNOWN,
            help="Pairs of territories. Most of ours are made up, so change them to match a bought board.",
            check=world.read_links,
        ),
        Option(
            "territories",
            "Where the territories lie",
            world.TERRITORIES,
            Basis.UNKNOWN,
            help="For each, per cent of the way from the west edge and from the south edge. Ours are made up.",
            check=world.read_territories,
        ),
        Option(
            "arcade-misprints",
            "Play the Pyramid Arcade board's misprints",
            False,
            Basis.HOUSE_RULING,
            help="That board lacks two sea routes, and joins north-east Europe to south-west Asia. The publisher calls "
            "these errors.",
        ),
        seating_option(
            "homes",
            "Home continents, by seat",
            tuple(world.CONTINENTS),
            Basis.HOUSE_RULING,
            "Such as: africa asia. Left empty, each player's first piece chooses. Needed to join a game under way.",
        ),
    ),
    rulings=(
        "The attacker rolls first, since the box has only three dice.",
        "A piece with no smaller size to hand is removed, and the attacker moves in.",
        "Moving, invading or retreating out of home with your last piece there eliminates you, so Icewatch asks first.",
        "If one battle eliminates the last two players, the attacker wins.",
        "Nobody may pass while an action is possible. The pieces of a player who resigns leave the map.",
        "A move that our stand-in map does not allow is a question about the map, never a foul.",
    ),
)
