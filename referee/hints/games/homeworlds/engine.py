"""Homeworlds on packed positions, compiled by Numba. The plain rules are the authority, and tests compare the two.

A system is one integer: two stars of four bits each (a kind plus one, or 0), then a two-bit count of each kind of
ship for each side. A kind is 3 * colour + pips - 1, with colours in the order blue, green, red, yellow. A position is
a row of integers: side 0's home, side 1's home, the other systems, then the fields named below.
"""

from typing import Any

import numpy as np

from referee.hints.compiling import Array, compiled

COUNT, BANK, POWER, LEFT, PARENT, HASH, WIDTH = 19, 20, 21, 22, 23, 24, 25
BLUE, GREEN, RED, YELLOW, NO_POWER = 0, 1, 2, 3, 4
WIN = 100_000
DEFENDED, DEFENCELESS = -1, -2
STAR_BITS, FLEET_BITS = 8, 24

_FLEET = (1 << FLEET_BITS) - 1
_LARGES, _MEDIUMS = 0x30 * 0x41041, 0x0C * 0x41041
_NEVER = 9
_AMPLE = 90
_ROOM_FOR_ONE_STEP = 1000
# The fields of a workspace's `tally`.
_NODES, _RESULTS, _SALT, _SCOPE = 0, 1, 2, 3
# Which turns are tried: all, or only those that act on the enemy's home, have worked before, or end in a catastrophe.
ALL, DIRECT, FAMILIAR, CATASTROPHES = range(4)


def workspace(bits: int) -> tuple[Array, Array, Array, Array, Array]:
    """Room for 2 ** bits positions: their rows, the rows that end a turn, a hash table, counters and familiar steps."""
    rows = 1 << bits
    return (
        np.empty((rows, WIDTH), np.int64),
        np.empty(rows, np.int64),
        np.zeros(4 * rows, np.int64),
        np.zeros(4, np.int64),
        np.zeros(1 << 14, np.int64),
    )


def has_filled(space: Any) -> bool:
    """Whether the last listing may have stopped early."""
    return bool(space[3][_NODES] > len(space[0]) - _ROOM_FOR_ONE_STEP)


# Reading a system.


@compiled
def _fleet(system: int, side: int) -> int:
    return system >> STAR_BITS + FLEET_BITS * side & _FLEET


@compiled
def _of_colour(fleet: int, colour: int) -> int:
    bits = fleet >> 6 * colour
    return (bits & 3) + (bits >> 2 & 3) + (bits >> 4 & 3)


@compiled
def _largest(fleet: int) -> int:
    return 3 if fleet & _LARGES else 2 if fleet & _MEDIUMS else 1 if fleet else 0


@compiled
def _stars_of(system: int, colour: int) -> int:
    return int(0 < (system & 15) - 3 * colour <= 3) + int(0 < (system >> 4 & 15) - 3 * colour <= 3)


@compiled
def _star_sizes(system: int) -> int:
    """A bit for each size. Two systems connect if they have none in common."""
    first, second = system & 15, system >> 4 & 15
    return (1 << (first - 1) % 3 if first else 0) | (1 << (second - 1) % 3 if second else 0)


@compiled
def _population(system: int, colour: int) -> int:
    return _stars_of(system, colour) + _of_colour(_fleet(system, 0), colour) + _of_colour(_fleet(system, 1), colour)


@compiled
def _pieces(system: int) -> int:
    """All its pieces, counted as the bank counts them."""
    first, second = system & 15, system >> 4 & 15
    stars = (1 << 2 * first - 2 if first else 0) + (1 << 2 * second - 2 if second else 0)
    return stars + _fleet(system, 0) + _fleet(system, 1)


@compiled
def _without(system: int, colour: int) -> int:
    for shift in (0, 4):
        if 0 < (system >> shift & 15) - 3 * colour <= 3:
            system &= ~(15 << shift)
    system &= ~((63 | 63 << FLEET_BITS) << STAR_BITS + 6 * colour)
    if not system & 15:
        system |= system >> 4 & 15
        system &= ~240
    return system if system & 15 else 0


# Listing turns.


@compiled
def _hash(system: int, slot: int) -> np.uint64:
    """A position's hash is the sum of its systems', so their order does not count and a step updates it cheaply."""
    if not system >> STAR_BITS and (slot >= 2 or not system):
        return np.uint64(0)
    mixed = np.uint64(system + (min(slot, 2) << 58)) * np.uint64(0x2545F4914F6CDD1D)
    mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0x5851F42D4C957F2D)
    return mixed ^ mixed >> np.uint64(29)


@compiled
def _phase(power: int, left: int) -> np.uint64:
    return np.uint64(1 + 4 * power + left) * np.uint64(0x632BE59BD9B4E019)


@compiled
def _is_new(key: int, table: Array, salt: int) -> bool:
    """Enter a hash in the table. The low bits of an entry say which listing it belongs to."""
    at, entry = key >> 40 & len(table) - 1, key & ~4095 | salt
    while table[at] & 4095 == salt:
        if table[at] == entry:
            return False
        at = at + 1 & len(table) - 1
    table[at] = entry
    return True


@compiled
def _step(space: Any, parent: int, slot: int, system: int, end: int, arrived: int, power: int, left: int) -> None:
    """Add the position in which `slot` has become `system`, and `end`, unless it is -1, has become `arrived`."""
    nodes, _, table, tally, _ = space
    count, power = nodes[parent, COUNT], power if left else NO_POWER
    was, end_was = nodes[parent, slot], nodes[parent, end] if 0 <= end < count else 0
    key = np.uint64(nodes[parent, HASH]) - _hash(was, slot) + _hash(system, slot)
    if end >= 0:
        key += _hash(arrived, end) - _hash(end_was, end)
    if not _is_new(np.int64(key + _phase(power, left)), table, tally[_SALT]):
        return
    row, bank = nodes[tally[_NODES]], nodes[parent, BANK] + _pieces(was) - _pieces(system)
    tally[_NODES] += 1
    for index in range(count):
        row[index] = nodes[parent, index]
    row[slot] = system
    if end >= 0:
        bank += _pieces(end_was) - _pieces(arrived)
        row[end] = arrived
        count = max(count, end + 1)
    if slot >= 2 and not system >> STAR_BITS:
        bank += _pieces(system)
        count -= 1
        row[slot] = row[count]
    row[COUNT], row[BANK], row[POWER], row[LEFT], row[PARENT], row[HASH] = count, bank, power, left, parent, key


@compiled
def _expand(space: Any, index: int, side: int) -> None:
    """Add every position that is one action on from this one."""
    row, direct = space[0][index], space[3][_SCOPE] == DIRECT
    count, bank, power, left = row[COUNT], row[BANK], row[POWER], row[LEFT]
    mine, theirs = STAR_BITS + FLEET_BITS * side, STAR_BITS + FLEET_BITS * (1 - side)
    # Numba compiles a function afresh for each plain literal that it is called with.
    nowhere = np.int64(-1)
    for slot in range(count):
        system = row[slot]
        fleet, sizes, powers = _fleet(system, side), _star_sizes(system), 0
        for colour in range(4):
            if _population(system, colour) >= 4:
                _step(space, index, slot, _without(system, colour), nowhere, system, power, left)
            if power == colour or (power == NO_POWER and _of_colour(fleet, colour) + _stars_of(system, colour)):
                powers |= 1 << colour
        if direct:
            powers &= ~(1 << YELLOW) if slot == 1 - side else 1 << YELLOW
        if not fleet or not left:
            continue
        for kind in range(12):
            ship, colour, size = 1 << 2 * kind, kind // 3, kind % 3
            if powers >> RED & 1 and system >> theirs & 3 * ship and size < _largest(fleet):
                _step(space, index, slot, system - (ship << theirs) + (ship << mine), nowhere, system, power, left - 1)
            smallest = bank & 3 * ship and not bank >> 6 * colour & (1 << 2 * size) - 1
            if powers >> GREEN & 1 and smallest and _of_colour(fleet, colour):
                _step(space, index, slot, system + (ship << mine), nowhere, system, power, left - 1)
            if not fleet & 3 * ship:
                continue
            gone = system - (ship << mine)
            if power == NO_POWER:
                _step(space, index, slot, gone, nowhere, system, colour, size + 1)
            if powers >> BLUE & 1:
                for new in range(size, 12, 3):
                    if new != kind and bank >> 2 * new & 3:
                        _step(space, index, slot, gone + (1 << mine + 2 * new), nowhere, system, power, left - 1)
            if powers >> YELLOW & 1:
                for end in range(count):
                    if row[end] and not _star_sizes(row[end]) & sizes and (end == 1 - side or not direct):
                        _step(space, index, slot, gone, end, row[end] + (ship << mine), power, left - 1)
                for star in range(0 if direct else 12):
                    if bank >> 2 * star & 3 and not sizes >> star % 3 & 1:
                        _step(space, index, slot, gone, count, star + 1 + (ship << mine), power, left - 1)


@compiled
def _begin(space: Any, start: Array) -> None:
    nodes, _, table, tally, _ = space
    tally[_NODES], tally[_RESULTS], tally[_SALT] = 1, 0, tally[_SALT] % 4095 + 1
    if tally[_SALT] == 1:
        for at in range(len(table)):
            table[at] = 0
    for field in range(WIDTH):
        nodes[0, field] = start[field]
    key = np.uint64(0)
    for slot in range(start[COUNT]):
        key += _hash(start[slot], slot)
    nodes[0, HASH] = key


@compiled
def _outline(row: Array, side: int) -> np.uint64:
    """A hash of the side's own ships and its actions left. The same steps change it alike in positions that differ."""
    key = _phase(row[POWER], row[LEFT])
    for slot in range(row[COUNT]):
        if _fleet(row[slot], side):
            key += _hash(row[slot] & 255 | _fleet(row[slot], side) << STAR_BITS, slot)
    return key


@compiled
def _remember(space: Any, index: int, side: int) -> None:
    """Make familiar each step of the turn that ends in this row."""
    nodes, _, _, _, familiar = space
    while index:
        change = np.int64(_outline(nodes[index], side) - _outline(nodes[0], side))
        familiar[change >> 40 & len(familiar) - 1], index = change, nodes[index, PARENT]


@compiled
def _in_scope(space: Any, index: int, side: int) -> bool:
    nodes, _, _, tally, familiar = space
    if tally[_SCOPE] != FAMILIAR or not index:
        return True
    change = np.int64(_outline(nodes[index], side) - _outline(nodes[0], side))
    return familiar[change >> 40 & len(familiar) - 1] == change


@compiled
def list_turns(space: Any, start: Array, side: int, hunting: bool) -> int:
    """How many distinct turns keep the side's home. Their rows are listed in the workspace, the simplest first.

    A hunt gives 1 at the first win and otherwise 0. Either stops early if the workspace fills, and a hunt that
    does so gives -1.
    """
    nodes, results, table, tally, _ = space
    _begin(space, start)
    index, full = np.int64(0), False
    while index < tally[_NODES]:
        row = nodes[index]
        if _fleet(row[side], side) and not (hunting and _fleet(row[1 - side], 1 - side)):
            # A home left empty goes back to the bank when the turn ends, so it must not tell two wins apart.
            target = row[1 - side]
            key = np.uint64(row[HASH]) - _hash(0 if target >> STAR_BITS else target, 1 - side)
            if _is_new(np.int64(key), table, tally[_SALT]):
                results[tally[_RESULTS]] = index
                tally[_RESULTS] += 1
            if hunting:
                return 1
        full = full or tally[_NODES] > len(nodes) - _ROOM_FOR_ONE_STEP
        if not full and row[side] and _in_scope(space, index, side) and (not hunting or _within_reach(row, side)):
            _expand(space, index, side)
        index += 1
    return -1 if hunting and full else tally[_RESULTS]


# Hunting for a win. The bound is the one explained in rules.games.homeworlds.threats.


@compiled
def _crowding(row: Array, side: int, power: int, colour: int, count: int, sizes: int) -> int:
    present = _fleet(row[1 - side], side)
    if (power == BLUE and present) or (power == GREEN and _of_colour(present, colour)):
        return count
    if power != YELLOW:
        return _NEVER
    near = far = 0
    for slot in range(row[COUNT]):
        if slot != 1 - side:
            ships = _of_colour(_fleet(row[slot], side), colour)
            if _star_sizes(row[slot]) & sizes and not (slot == side and _may_lose_a_star(row[slot])):
                far += ships
            else:
                near += ships
    return _NEVER if near + far < count else count + max(0, count - near)


@compiled
def _may_lose_a_star(home: int) -> bool:
    second = home >> 4 & 15
    return second > 0 and max(_population(home, ((home & 15) - 1) // 3), _population(home, (second - 1) // 3)) >= 2


@compiled
def _within_reach(row: Array, side: int) -> bool:
    target, ships = row[1 - side], 0
    if not _fleet(target, 1 - side):
        return True
    for slot in range(row[COUNT]):
        ships += _fleet(row[slot], side)
    shortfalls = 0
    for colour in range(4):
        shortfalls |= max(0, 4 - _population(target, colour)) << 4 * colour
    for doomed in range(16):
        short, rest = 0, target
        for colour in range(4):
            short += (shortfalls >> 4 * colour & 15) * (doomed >> colour & 1)
        if short > 3:
            continue
        for colour in range(4):
            rest = _without(rest, colour) if doomed >> colour & 1 else rest
        survivors = 0
        for colour in range(4):
            survivors += _of_colour(_fleet(rest, 1 - side), colour)
        for power in range(4):
            actions = row[LEFT] if row[POWER] == power else 0
            if row[POWER] == NO_POWER and row[LEFT]:
                actions = max(1, _largest(ships & 63 << 6 * power))
            if survivors + short > actions or (survivors and not (power == RED and _fleet(target, side))):
                continue
            needed = survivors
            for colour in range(4):
                count = (shortfalls >> 4 * colour & 15) * (doomed >> colour & 1)
                if count:
                    # With two catastrophes to come, the first may take a star and open a shorter way for the second.
                    sizes = _star_sizes(target) if doomed == 1 << colour else 0
                    needed += _crowding(row, side, power, colour, count, sizes)
            if needed <= actions:
                return True
    return False


@compiled
def _hunt(scratch: Any, row: Array, side: int) -> int:
    """As a hunt by `list_turns`, were the side to start a turn in this position."""
    power, left = row[POWER], row[LEFT]
    row[POWER], row[LEFT] = NO_POWER, 1
    found = list_turns(scratch, row, side, np.bool_(True))
    row[POWER], row[LEFT] = power, left
    return found


@compiled
def _likely_hunt(scratch: Any, row: Array, side: int) -> bool:
    """For where a win is expected. Most are direct attacks or familiar, which take a fraction of the time to find."""
    for scope in (DIRECT, FAMILIAR, ALL):
        scratch[3][_SCOPE] = scope
        found = _hunt(scratch, row, side)
        scratch[3][_SCOPE] = ALL
        if found == 1:
            if scope == ALL:
                _remember(scratch, scratch[1][0], side)
            return True
    return False


@compiled
def first_safe(space: Any, scratch: Any, order: Array, side: int, wanted: int, safe: Array) -> int:
    """Go through these turns, and note in `safe` the first few that leave the other side no win in one."""
    found = 0
    for turn in order:
        if not _hunt(scratch, space[0][space[1][turn]], 1 - side):
            safe[found] = turn
            found += 1
            if found == wanted:
                break
    return found


@compiled
def threatening(space: Any, scratch: Any, order: Array, side: int) -> int:
    """Move to the front of `order` the turns that would win next if the other side passed, and count them."""
    found = 0
    for turn in order:
        if _likely_hunt(scratch, space[0][space[1][turn]], side):
            order[found] = turn
            found += 1
    return found


@compiled
def find_defence(replies: Any, scratch: Any, start: Array, side: int, index: int, stop: int, scope: int) -> int:
    """Try the side's turns from `index` to `stop`, simplest first, for one that leaves the other no win in one.

    It gives DEFENDED or DEFENCELESS, or else `stop`, from which a later call goes on. Only ALL can prove it lost.
    """
    nodes, _, _, tally, _ = replies
    if not index:
        _begin(replies, start)
        tally[_SCOPE] = scope
    while index < tally[_NODES]:
        row = nodes[index]
        if index == stop:
            return stop
        if tally[_NODES] > len(nodes) - _ROOM_FOR_ONE_STEP:
            return DEFENDED  # What cannot be listed is not known to lose.
        if _in_scope(replies, index, side):
            draws = not _fleet(row[1 - side], 1 - side)  # By bringing both homes down.
            parent = nodes[row[PARENT] if index else 0]
            tried = scope != CATASTROPHES or (row[POWER] == parent[POWER] and row[LEFT] == parent[LEFT])
            if draws or (tried and _fleet(row[side], side) and not _likely_hunt(scratch, row, 1 - side)):
                _remember(replies, index, side)
                return DEFENDED
            if row[side]:
                _expand(replies, index, side)
        index += 1
    return DEFENCELESS


# Judging a position.


@compiled
def _standing(row: Array, side: int) -> int:
    """In tenths of a Small ship."""
    home, target = row[side], row[1 - side]
    guards, ships, near, worth = _fleet(home, side), 0, 0, 0
    for slot in range(row[COUNT]):
        fleet = _fleet(row[slot], side)
        if not fleet:
            continue
        ships += fleet
        if slot == 1 - side:
            worth += 25 if _largest(fleet) > _largest(_fleet(target, 1 - side)) else 4
        elif slot != side:
            worth += 2
            if not _star_sizes(row[slot]) & _star_sizes(target):
                near += fleet
                worth += 5 if fleet & _LARGES else 1
        for colour in range(4):
            if _of_colour(fleet, colour) >= 2 and _population(row[slot], colour) >= 3:
                worth -= 12 if _population(row[slot], colour) == 3 else 35
    for colour in range(4):
        bits = ships >> 6 * colour
        worth += 10 * (bits & 3) + 19 * (bits >> 2 & 3) + 36 * (bits >> 4 & 3)
        if bits & 63:
            worth += 12 + _largest(bits & 63) * (4 if colour == YELLOW else 1 if colour == BLUE else 3)
        elif _stars_of(home, colour):
            worth += 6
        crowd = _population(home, colour)
        if _stars_of(home, colour) and crowd > 1:
            worth -= 3 if crowd == 2 else 14
        if guards == guards & 63 << 6 * colour:
            worth -= 4 * crowd
        if _stars_of(target, colour):
            worth += (2 if target & 240 else 6) * min(3, _of_colour(near, colour))
    return worth + (45 if guards & _LARGES else 0) + (65 if home & 240 else 0)


@compiled
def lead(row: Array, side: int) -> int:
    return _standing(row, side) - _standing(row, 1 - side)


@compiled
def _pressing(row: Array, side: int) -> int:
    """For a side that is well ahead. More ships matter little, and being ready to strike matters much."""
    target, ahead, ships, near = row[1 - side], lead(row, side), 0, 0
    for slot in range(row[COUNT]):
        fleet = _fleet(row[slot], side)
        ships += fleet
        if slot != side and (slot == 1 - side or not _star_sizes(row[slot]) & _star_sizes(target)):
            near += fleet
    worth = (ahead if ahead < _AMPLE else _AMPLE + (ahead - _AMPLE) // 3) + (0 if target & 240 else 110)
    larges = 0
    for colour in range(4):
        larges += near >> 6 * colour + 4 & 3
        if _stars_of(target, colour):
            there = _of_colour(_fleet(target, side), colour)
            wanted = 4 - min(4, _population(target, colour) - there)
            worth += 5 * min(wanted, _of_colour(ships, colour)) + 10 * min(wanted, _of_colour(near, colour))
            worth += 15 * (3 - wanted)
    for colour in (RED, YELLOW):
        worth += 7 * _largest(ships & 63 << 6 * colour)
    return worth + 12 * min(3, larges) + (25 if _fleet(target, side) & _LARGES else 0)


@compiled
def judge(space: Any, count: int, side: int, scores: Array, attacker: int) -> None:
    """Score each listed turn for the side that played it. `attacker` is the side that presses a lead, or -1."""
    for turn in range(count):
        row = space[0][space[1][turn]]
        if not _fleet(row[1 - side], 1 - side):
            scores[turn] = WIN
        elif attacker < 0:
            scores[turn] = lead(row, side)
        else:
            scores[turn] = _pressing(row, attacker) * (1 if attacker == side else -1)
