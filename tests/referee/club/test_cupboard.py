from dataclasses import replace

from referee.club.cupboard import Cupboard
from rules import registry
from rules.pieces import Colour


def test_one_box_is_enough_for_every_game_and_three_colours_are_not(library):
    box = Cupboard.open(library.store)
    assert all(box.seats_for(game) for game in registry.games().values())
    few = replace(box, trios=dict.fromkeys(Colour, 0) | dict.fromkeys([Colour.RED, Colour.BLACK, Colour.CYAN], 3))
    few.save(library.store)
    seats = {game.id: Cupboard.open(library.store).seats_for(game) for game in registry.games().values()}
    assert (seats["ice-towers"], seats["martian-chess"], seats["homeworlds"]) == ([2, 3], [2], [])


def test_two_games_clash_over_colours_until_others_stand_in(library):
    towers, box = registry.find("ice-towers"), Cupboard.open(library.store)
    running = [registry.find("homeworlds").setup()]
    assert "in use" in box.clashes(towers.setup(), running)[0]
    used = sorted({piece.colour for piece in towers.stock(towers.setup())})
    assert box.clashes(towers.setup(stand_ins=dict(zip(used, [["black"], ["white"]], strict=True))), running) == []
