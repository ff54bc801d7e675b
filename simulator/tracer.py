"""A ray tracer for hollow plastic pyramids and solid clutter on a textured plane.

Lengths are millimetres and z is up. It follows one path a ray, with no sampling noise, and adds
reflections as light from the room: crude beside a path tracer, and fast enough to train on.
"""

import math
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

PYRAMID, BOX, BALL, DRUM = range(4)
BODY = np.dtype(
    [
        ("shape", "i8"),
        ("origin", "f8", 3),  # a pyramid's is the middle of its base; the others', their centre
        ("axes", "f8", (3, 3)),
        ("reach", "f8", 3),  # half the width on each axis; for a pyramid, the last is its whole height
        ("wall", "f8"),
        ("blunt", "f8"),  # how much of a pyramid's tip is missing; the ball that a box's corners are rounded to
        ("pips", "i8"),
        ("opaque", "?"),
        ("colour", "f8", 3),
        ("absorbs", "f8", 3),  # for each millimetre
    ],
    align=True,
)
_LOOKS = ("ambient", "bright", "glow", "haze", "edges", "rims", "pips", "gloss", "ripple", "relief", "glare", "span")
_FLAWS = ("echo", "facets", "sheen", "sparkle", "bevel", "dust", "warp", "seed")
LOOK = np.dtype([*((name, "f8") for name in _LOOKS + _FLAWS), ("room_tint", "f8", 3)])
LAMP = np.dtype([("towards", "f8", 3), ("power", "f8"), ("tightness", "f8")])
TILE = 8
"""Rays from one tile of the picture meet only the bodies drawn near it, which is what makes this fast."""

Vector = tuple[float, float, float]
Array = NDArray[Any]
Crossing = tuple[float, float, int, int]

_REFRACTION = 1.55
_NEAR, _FAR = 1e-3, 1e8
_ROUNDED, _BASE_FACE, _TIP_FACE, _INNER = -2, 4, 5, 6
_LINEAR = (np.arange(256) / 255) ** 2.2
_CHANCES = np.random.default_rng(0).random(4093)
_compiled = njit(cache=True, fastmath=True, nogil=True, error_model="numpy")
# These allocate nothing, and counting references to their arrays would cost more than the optics.
_inlined = njit(cache=True, fastmath=True, error_model="numpy", forceinline=True, _nrt=False)


@_inlined
def _dot(a: Any, b: Any) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@_inlined
def _along(start: Any, step: Any, distance: float) -> Vector:
    return start[0] + distance * step[0], start[1] + distance * step[1], start[2] + distance * step[2]


@_inlined
def _unit(v: Vector) -> Vector:
    return _along((0.0, 0.0, 0.0), v, 1 / math.sqrt(_dot(v, v)))


@_inlined
def _turned_in(axes: Array, v: Vector) -> Vector:
    return (
        axes[0, 0] * v[0] + axes[0, 1] * v[1] + axes[0, 2] * v[2],
        axes[1, 0] * v[0] + axes[1, 1] * v[1] + axes[1, 2] * v[2],
        axes[2, 0] * v[0] + axes[2, 1] * v[1] + axes[2, 2] * v[2],
    )


@_inlined
def _turned_out(axes: Array, v: Vector) -> Vector:
    return (
        axes[0, 0] * v[0] + axes[1, 0] * v[1] + axes[2, 0] * v[2],
        axes[0, 1] * v[0] + axes[1, 1] * v[1] + axes[2, 1] * v[2],
        axes[0, 2] * v[0] + axes[1, 2] * v[1] + axes[2, 2] * v[2],
    )


@_inlined
def _cut(crossing: Crossing, room: float, speed: float, face: int) -> Crossing:
    """Shorten a ray's way through a convex body by one face, which is `room` ahead and nears at `speed`."""
    enter, leave, entry, exit_ = crossing
    distance = room / (speed if abs(speed) > 1e-9 else 1e-9)
    if speed < -1e-9:
        return (distance, leave, face, exit_) if distance > enter else crossing
    return (enter, distance, entry, face) if distance < leave else crossing


@_inlined
def _through_sides(at: Vector, way: Vector, half: float, slope: float, first_face: int) -> Crossing:
    room, rise = half - slope * at[2], slope * way[2]
    crossing = _cut((-_FAR, _FAR, -1, -1), room - at[0], rise + way[0], first_face)
    crossing = _cut(crossing, room + at[0], rise - way[0], first_face + 1)
    crossing = _cut(crossing, room - at[1], rise + way[1], first_face + 2)
    return _cut(crossing, room + at[1], rise - way[1], first_face + 3)


@_inlined
def _through_solid(body: Any, at: Vector, way: Vector) -> Crossing:
    reach = body.reach
    crossing = (-_FAR, _FAR, 0, 0)
    if body.shape == BOX:
        crossing = _cut(_cut(crossing, reach[0] - at[0], way[0], 0), reach[0] + at[0], -way[0], 1)
        crossing = _cut(_cut(crossing, reach[1] - at[1], way[1], 2), reach[1] + at[1], -way[1], 3)
        if body.blunt > 0:
            middle = -_dot(at, way)
            root = middle * middle - _dot(at, at) + body.blunt**2
            if root <= 0:
                return 1.0, 0.0, 0, 0
            crossing = _cut(crossing, math.sqrt(root) - middle, -1.0, _ROUNDED)
            crossing = _cut(crossing, math.sqrt(root) + middle, 1.0, _ROUNDED)
    else:
        squash = 1 / reach[2] if body.shape == BALL else 0.0
        start = (at[0] / reach[0], at[1] / reach[1], at[2] * squash)
        step = (way[0] / reach[0], way[1] / reach[1], way[2] * squash)
        a, b = _dot(step, step) + 1e-12, _dot(start, step)
        root = b * b - a * (_dot(start, start) - 1)
        if root <= 0:
            return 1.0, 0.0, 0, 0
        crossing = ((-b - math.sqrt(root)) / a, (-b + math.sqrt(root)) / a, 0, 0)
    return _cut(_cut(crossing, reach[2] + at[2], -way[2], _BASE_FACE), reach[2] - at[2], way[2], _TIP_FACE)


@_inlined
def _nearest(bodies: Array, nearby: Array, count: int, start: Vector, ray: Vector) -> tuple[float, int, int, bool]:
    """The first surface along a ray: its distance, body and face, and whether the ray enters plastic there."""
    best, which, face, enters = _FAR, -1, -1, True
    for slot in range(count):
        index = nearby[slot]
        body = bodies[index]
        at, way = _turned_in(body.axes, _along(start, body.origin, -1.0)), _turned_in(body.axes, ray)
        slope = body.reach[0] / body.reach[2]
        if body.shape == PYRAMID:
            outer = _cut(_through_sides(at, way, body.reach[0], slope, 0), at[2], -way[2], _BASE_FACE)
            outer = _cut(outer, body.reach[2] - body.blunt - at[2], way[2], _TIP_FACE)
        else:
            outer = _through_solid(body, at, way)
        enter, leave, entry, exit_ = outer
        if enter >= leave or leave < _NEAR or enter > best:
            continue
        opens, closes, opening, closing = _FAR, -_FAR, 0, 0
        if body.shape == PYRAMID:
            opens, closes, opening, closing = _through_sides(at, way, body.reach[0] - body.wall, slope, _INNER)
        if _NEAR < enter < best and not opens < enter < closes:
            best, which, face, enters = enter, index, entry, True
        if leave < best and not opens < leave < closes:
            best, which, face, enters = leave, index, exit_, False
        if opens < closes and _NEAR < opens < best and enter < opens < leave:
            best, which, face, enters = opens, index, opening, False
        if opens < closes and _NEAR < closes < best and enter < closes < leave:
            best, which, face, enters = closes, index, closing, True
    return best, which, face, enters


@_inlined
def _normal(body: Any, face: int, at: Vector) -> Vector:
    """In the body's own frame, and either way round."""
    reach = body.reach
    if face == _ROUNDED:
        return _unit(at)
    if face in (_BASE_FACE, _TIP_FACE) and body.shape != BALL:
        return 0.0, 0.0, 1.0
    if body.shape in (BALL, DRUM):
        return _unit((at[0] / reach[0] ** 2, at[1] / reach[1] ** 2, at[2] / reach[2] ** 2 * (body.shape == BALL)))
    side = face % _INNER
    sign, slope = 1.0 - 2 * (side % 2), reach[0] / reach[2] * (body.shape == PYRAMID)
    return _unit((sign, 0.0, slope) if side < 2 else (0.0, sign, slope))


@_inlined
def _marks(body: Any, at: Vector, bevel: float) -> tuple[float, float]:
    """How near a point of the surface is to a moulded edge, and whether it lies on a pip; both 0 to 1."""
    x, y, z = at
    half = body.reach[0]
    if body.shape != PYRAMID:
        spots = math.cos(x * 5.7 / half) + math.cos(y * 5.7 / half) + math.cos(z * 5.7 / half)
        return 0.0, 1.0 if body.pips and spots > 2.1 else 0.0
    across = y * np.sign(x) if abs(x) > abs(y) else -x * np.sign(y)
    edge = max(0.0, 1 - min(abs(half * (1 - z / body.reach[2]) - abs(across)), abs(z)) / (0.9 + bevel))
    nearest_pip = min(max(round((half - 3.4 - across) / 3.2), 0), body.pips - 1)
    pip = (across - half + 3.4 + 3.2 * nearest_pip) ** 2 + ((z - 3.2) / 1.7) ** 2 < 1
    return edge * edge, 1.0 if pip else 0.0


@_inlined
def _rippled(ray: Vector, at: Vector, ripple: float) -> Vector:
    """A moulded face is not quite flat, so a lamp shows on it in patches."""
    x, y, z = at
    waves = (math.sin(0.31 * y + 0.23 * z), math.sin(0.37 * z - 0.19 * x), math.sin(0.29 * x + 0.41 * y))
    return _unit(_along(ray, waves, ripple))


@_inlined
def _hashed(number: float) -> float:
    """From 0 to 1."""
    return _CHANCES[int(number) % len(_CHANCES)]


@_inlined
def _room_light(lamps: Array, ambient: float, ray: Vector) -> float:
    light = ambient * (0.6 + 0.4 * ray[2])
    for index in range(len(lamps)):
        fade = lamps[index].tightness * (_dot(lamps[index].towards, ray) - 1)
        if fade > -7:
            light += lamps[index].power * math.exp(fade)
    return light


@_inlined
def _folded(at: float, side: int) -> float:
    """Beyond its edge the table repeats only its outer strip, so that no card or board shows twice."""
    strip = side / 10
    past = -at if at < 0 else at - side + 1.01
    if past < 0:
        return at
    back = abs((past + strip) % (2 * strip) - strip)
    return back if at < 0 else side - 1.01 - back


@_inlined
def _table_light(surface: Array, shade: Array, span: float, at: Vector) -> Vector:
    """The table's top, under the shadows."""
    side = len(surface)
    u, v = (at[0] / span + 0.5) * side - 0.5, (0.5 - at[1] / span) * side - 0.5
    inside = 0 <= u < side - 1 and 0 <= v < side - 1
    if not inside:
        u, v = _folded(u, side), _folded(v, side)
    column, row = int(u), int(v)
    red = green = blue = 0.0
    for down in range(2):
        for over in range(2):
            y, x = row + down, column + over
            weight = (v - row if down else 1 - v + row) * (u - column if over else 1 - u + column) / 255
            red += weight * _LINEAR[surface[y, x, 0]] * (shade[y, x, 0] if inside else 255)
            green += weight * _LINEAR[surface[y, x, 1]] * (shade[y, x, 1] if inside else 255)
            blue += weight * _LINEAR[surface[y, x, 2]] * (shade[y, x, 2] if inside else 255)
    return red, green, blue


@_inlined
def _times(a: Any, b: Any) -> Vector:
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


@_inlined
def _reflected(surface: Array, shade: Array, lamps: Array, look: Any, start: Vector, ray: Vector) -> Vector:
    """What a glossy face mirrors: the room, or the table, which is all the colour that a black piece has."""
    if ray[2] > -0.02:
        return _along((0.0, 0.0, 0.0), look.room_tint, _room_light(lamps, look.ambient, ray) * look.gloss)
    below = _table_light(surface, shade, look.span, _along(start, ray, -start[2] / ray[2]))
    return _along((0.0, 0.0, 0.0), below, 1.4 * math.sqrt(look.gloss))


@_inlined
def _follow(
    bodies: Array,
    nearby: Array,
    count: int,
    surface: Array,
    shade: Array,
    lamps: Array,
    look: Any,
    start: Vector,
    ray: Vector,
) -> tuple[Vector, int]:
    """The light that comes back along one ray, and the first body that it meets.

    It is long because every branch updates the same few vectors, in the loop that takes nearly all of a render's time.
    """
    black = (0.0, 0.0, 0.0)
    light, gain, first = black, (1.0, 1.0, 1.0), -1
    for bounce in range(22):
        distance, index, face, enters = _nearest(bodies, nearby, count, start, ray)
        to_table = -start[2] / ray[2] if ray[2] < -1e-6 else _FAR
        if index < 0 or to_table < distance:
            if to_table >= _FAR:
                return _along(light, gain, min(_room_light(lamps, look.ambient, ray), 2.0)), first
            glare = look.glare * _room_light(lamps, 0.0, (ray[0], ray[1], -ray[2])) if look.glare > 0 else 0.0
            below = _table_light(surface, shade, look.span, _along(start, ray, to_table))
            return _along(_along(light, _times(gain, below), 1.0), gain, glare), first
        if bounce == 0:
            first = index
        body = bodies[index]
        start = _along(start, ray, distance)
        at = _turned_in(body.axes, _along(start, body.origin, -1.0))
        normal = _turned_out(body.axes, _normal(body, face, at))
        facing = -_dot(normal, ray)
        if facing < 0:
            normal, facing = _along(black, normal, -1.0), -facing
        mirrored = _along(ray, normal, 2 * facing)
        lit = 0.7 + look.relief * (0.18 * normal[2] + 0.6 * max(0.0, _dot(normal, lamps[0].towards)) - 0.28)
        if face >= _INNER:
            lit *= 0.35 if body.opaque else 0.8
        # A real room lights each face in its own way, and unevenly.
        own = _hashed(look.seed + 13 * index + face)
        patch = math.sin(40 * own + 0.3 * (own * at[2] + (own - 0.5) * (at[0] + at[1]))) if look.seed else 0.0
        lit *= 1 + look.facets * (own - 0.5 + 0.4 * patch)
        tinted = _along(black, _times(gain, body.colour), 1.0 if body.opaque else look.bright)
        if enters:
            fresnel = 0.046 + 0.954 * (1 - facing) ** 5
            glance = _rippled(mirrored, start, look.ripple) if look.ripple > 0 and bounce < 3 else mirrored
            light = _along(light, _times(gain, _reflected(surface, shade, lamps, look, start, glance)), fresnel)
            edge, pip = _marks(body, at, look.bevel) if face < _INNER else (0.0, 0.0)
            # Light that is caught inside a wall comes out along the open base.
            rim = look.rims if body.shape == PYRAMID and not body.opaque and at[2] < 1.2 else 0.0
            glint = (edge * look.edges + pip * look.pips + rim) * lit
            light = _along(light, gain, 0.15 * look.gloss * glint + look.sparkle * (edge + pip) * (own + patch) ** 2)
            if bounce == 0:
                light = _along(light, look.room_tint, look.sheen * own**3 * (1 + 0.8 * patch))
                speck = _hashed(57 * math.floor(1.4 * at[0]) + 131 * math.floor(1.4 * at[1]) + math.floor(1.4 * at[2]))
                light = _along(light, gain, look.dust * speck**30)
            if body.opaque:
                if pip > 0 and body.shape != PYRAMID:
                    return _along(light, gain, 0.8 * lit * (body.colour[1] < 0.3)), first
                return _along(light, tinted, lit + 0.3 * glint), first
            haze = look.haze if face < _INNER else 0.0
            light = _along(light, tinted, glint + haze * lit)
            gain = _along(black, gain, (1 - fresnel) * (1 - 0.35 * pip) * (1 - haze))
        else:
            scattered = 1 - math.exp(-look.glow * distance)
            light = _along(light, tinted, scattered * lit)
            absorbs = body.absorbs
            kept = (
                math.exp(-absorbs[0] * distance),
                math.exp(-absorbs[1] * distance),
                math.exp(-absorbs[2] * distance),
            )
            gain = _along(black, _times(gain, kept), 1 - scattered)
            if look.echo > 0 and bounce < 4:
                # The far side of a wall mirrors too, through the dye.
                echo = _times(_times(gain, body.colour), _reflected(surface, shade, lamps, look, start, mirrored))
                light = _along(light, echo, look.echo)
        if gain[0] + gain[1] + gain[2] < 0.02:
            break
        ratio = 1 / _REFRACTION if enters else _REFRACTION
        root = 1 - ratio * ratio * (1 - facing * facing)
        ray = mirrored if root < 0 else _along(_along(black, ray, ratio), normal, ratio * facing - math.sqrt(root))
        if look.warp > 0 and bounce == 0:
            ray = _rippled(ray, start, look.warp)
    return _along(light, gain, 0.25), first


@_compiled
def trace(
    shape: tuple[int, int], eye: Vector, axes: Array, lens: tuple[float, ...], bodies: Array, boxes: Array,
    surface: Array, shade: Array, lamps: Array, looks: Array,
) -> tuple[Array, Array]:  # fmt: skip
    """Linear RGB, and the body seen first at each pixel or -1. `boxes` bound the bodies in the picture."""
    rows, columns = shape
    axis_x, axis_y, focal, barrel = lens
    picture = np.zeros((rows, columns, 3), np.float32)
    seen = np.full((rows, columns), -1, np.int16)
    nearby = np.empty(len(bodies), np.int64)
    for top in range(0, rows, TILE):
        for left in range(0, columns, TILE):
            count = 0
            for index in range(len(bodies)):
                if boxes[index, 0] - TILE < left < boxes[index, 2] and boxes[index, 1] - TILE < top < boxes[index, 3]:
                    nearby[count] = index
                    count += 1
            rays = 2 if count else 1
            for row in range(top, min(top + TILE, rows)):
                for column in range(left, min(left + TILE, columns)):
                    for sample in range(rays):
                        shift = (sample + 0.5) / rays
                        x = (column + shift - axis_x) / focal
                        y = (row + (shift if (row + column) % 2 else 1 - shift) - axis_y) / focal
                        ray = _unit(_turned_out(axes, (x, y, 1 - barrel * (x * x + y * y))))
                        light, first = _follow(bodies, nearby, count, surface, shade, lamps, looks[0], eye, ray)
                        seen[row, column] = first
                        for channel in range(3):
                            picture[row, column, channel] += min(light[channel], 1.5) / rays
    return picture, seen
