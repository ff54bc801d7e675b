"""Volcano, by Kristin Looney, in its Fiesta Caldera form: move the caps, and catch what erupts."""

from rules.game import Game
from rules.games.volcano.state import Volcano
from rules.options import Basis, Option

GAME = Game(
    id="volcano",
    name="Volcano",
    designer="Kristin Looney",
    players=(2, 3),
    state=Volcano,
    minutes=30,
    complexity="medium",
    gear=("Volcano board",),
    summary="Move caps to set off eruptions, and collect Trios from what lands on its own size.",
    equipment="All 72 translucent pyramids, the three black and three white Smalls, and a board of five by five.",
    how_to_play="""Make 24 one-colour Nests and spread them over every square but the middle one, with no two of a \
colour side by side. Cap the red Nests with black Smalls and the orange ones with white. All six caps work alike. \
Whoever has been nearest to real lava starts.

On your turn step any cap to a neighbouring square, diagonals included. The stack that it left erupts the same way: \
its top piece jumps to the square just past the cap, the next piece one square further, and so on, until the flow \
meets a cap or the edge. If not even one piece can go, nothing erupts and you step a cap again. An eruption ends your \
turn. Nothing ever goes on top of a cap.

You capture each erupting piece that comes down on a piece of its own size. Before your eruption you may make a Power \
Play, putting one of your captures back on any uncapped square.

Win with three one-colour Trios, or five Trios of any colours.""",
    options=(
        Option("power-play", "Power Plays", True, help="Part of the printed game. The first Volcano had none."),
        Option(
            "many-power-plays",
            "More than one Power Play in a turn",
            False,
            Basis.HOUSE_RULING,
            help="The rulebook names no limit. Online play allows one.",
        ),
    ),
    rulings=(
        "A cap moves one square at a time.",
        "A Power Play may go on any square without a cap. It captures nothing and does not end the turn.",
        "One-colour Trios count among the five.",
        "The camera need not see each quiet step of a cap, so long as the caps could have got where they are.",
    ),
)
