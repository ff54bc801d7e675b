"""Petal Battle, by Andrew Looney: plan three turns in secret, and swarm over half of the daisy."""

from rules.game import Game
from rules.games.petal_battle.state import PetalBattle

GAME = Game(
    id="petal-battle",
    name="Petal Battle",
    designer="Andrew Looney",
    players=(2, 2),
    state=PetalBattle,
    minutes=15,
    complexity="medium",
    gear=("daisy board",),
    summary="Plan three turns in secret, then push and shove for five petals in a row.",
    equipment="For each player three Trios of one colour and one Trio of another, and the daisy.",
    how_to_play="""Start with one Large each, on opposite petals. Before every three rounds, both players stack their \
odd Trio in secret. Read from the top, its pips are how many actions you take in each round. The smaller top piece \
leads all three rounds; if those match, the smaller middle piece; if the stacks are the same, whoever was ready first.

An action is one of these. Spawn a Small on an empty petal beside your Large. Grow a piece by one size. Slide a piece \
to the next petal, or Flip it to the opposite one.

Moving onto a piece that is no larger than yours Bumps it to an empty petal beside it. An enemy with nowhere to go is \
Squished. A smaller one is removed, and you move in. An equal one shrinks and you stay put, unless it cannot shrink: \
then it too is removed. You may Bump your own pieces but never Squish them.

Win by holding five petals in a row, or by clearing your opponent off the daisy.""",
    taps="Each sequencing stack. Of two identical stacks, the one entered first goes first.",
    rulings=(
        "You must take as many actions as the pips show, unless none is possible.",
        "A piece Bumped by a Slide goes one petal further the same way, or is Squished if that petal is taken.",
        "A Squished Large with no Medium to hand becomes a Small. A piece that cannot shrink is removed.",
        "Once both stacks are chosen, both are shown in full.",
        "Five in a row wins at once, even for the player who was Bumped there. If both have five, the mover wins.",
    ),
)
