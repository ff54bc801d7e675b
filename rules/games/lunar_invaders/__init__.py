"""Lunar Invaders, by Andrew Looney: teleport to the enemy's moon, and take their teleporter to get home."""

from rules.game import Game
from rules.games.lunar_invaders.moons import OPTIONS
from rules.games.lunar_invaders.state import LunarInvaders

GAME = Game(
    id="lunar-invaders",
    name="Lunar Invaders",
    designer="Andrew Looney",
    players=(2, 2),
    state=LunarInvaders,
    minutes=25,
    complexity="medium",
    gear=("moon boards",),
    summary="Invade the other moon, seize its teleporter and beam one piece home.",
    equipment="Three Trios of one colour for each player, two moon boards and nine tokens.",
    how_to_play="""Each moon has a round Teleport Pad, four square Factories and four triangular Control Points. Your \
Smalls and Mediums start on your own moon, and your Larges in the Bank. Hide a token in one fist: an opponent who \
picks the empty one goes first. The first player has four tokens and the second five.

Do one thing a turn. Move a unit along a line: to an empty space, onto your own to combine them, or onto an enemy of \
no more pips, which must retreat or be destroyed, and cannot strike straight back. Divide a piece off into an empty \
neighbour, or transfer one to a neighbouring tower. Build your smallest spare piece on an empty Factory between two \
Control Points of yours. Making change with the Bank is free.

With two Control Points on a moon you work its teleporter, unless the enemy has both the others. It sends whatever is \
on the pad to any space of the other moon but its pad, destroying what is there. It can also beam an enemy on the pad \
into oblivion.

Announce each action, because your opponent may spend tokens on it. One token cancels anything but a teleport. For a \
teleport, one token lets them choose where it lands, and two cancel it.

You win when a piece of yours is teleported home from the enemy's moon. You lose with too little left to build.""",
    taps="An action that is answered with tokens, and that answer.",
    options=OPTIONS,
    rulings=(
        "An action may be answered once. A cancelled action uses up the turn, and spent tokens leave the game.",
        "You may make change at any point of your turn before you announce its action.",
        "You have too little left when you have under two pips on each moon. If both players do, it is a draw.",
        "An enemy on a pad that you control may be teleported to any space that your own unit could.",
        "A player who can do nothing passes.",
    ),
)
