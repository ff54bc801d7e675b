"""The light in the room, and the shadows and reflections that it lays on the table."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from simulator.bodies import corners
from simulator.surfaces import SUBPIXEL_BITS, Surface
from simulator.tracer import BALL, DRUM, LAMP, LOOK, PYRAMID, Array

_SHADE_SHRINK = 2
_OCTAGON = np.array([(np.cos(angle), np.sin(angle)) for angle in np.arange(8) * np.pi / 4])


@dataclass(frozen=True)
class Lighting:
    lamps: Array
    look: Array
    shadows: tuple[tuple[float, float], ...]
    """For the first few lamps, how dark a shadow is and how many millimetres its edge spreads."""
    polish: float
    """How strongly the table mirrors what stands on it."""
    caustics: float = 0.0
    """How far the faces and edges of a translucent piece show in its shadow."""

    @staticmethod
    def random(rng: Generator) -> "Lighting":
        def between(least: float, most: float) -> float:
            return float(np.exp(rng.uniform(np.log(least), np.log(most))))

        lamps = np.zeros(4, LAMP)
        around, up = rng.uniform(0, 2 * np.pi, 4), rng.uniform(0.4, 1.5, 4)
        lamps["towards"] = np.c_[np.cos(around) * np.cos(up), np.sin(around) * np.cos(up), np.sin(up)]
        lamps["power"], lamps["tightness"] = rng.uniform(1, 12, 4), rng.uniform(8, 120, 4)
        look = np.zeros(1, LOOK)
        look["ambient"], look["gloss"] = rng.uniform(0.3, 1.2), between(0.05, 1)
        look["bright"] = between(0.8, 2)
        look["glow"], look["haze"] = between(0.012, 0.3), between(0.005, 0.25)
        look["edges"], look["pips"] = between(0.04, 0.9), between(0.03, 0.7)
        look["glare"] = between(0.003, 0.035) if rng.random() < 0.35 else 0
        shadows = tuple((rng.uniform(0.05, 0.6), between(0.6, 10)) for _ in range(rng.integers(1, 3)))
        polish = rng.uniform(0.05, 0.3) if rng.random() < 0.25 else 0.0
        look["rims"] = between(0.05, 0.8) if rng.random() < 0.35 else 0
        look["ripple"] = between(0.03, 0.25) if rng.random() < 0.5 else 0
        look["relief"] = rng.uniform(0.5, 1.5)
        # A camera balances for the lamp over the table, so a window's reflection is blue.
        look["room_tint"] = np.exp(rng.spawn(1)[0].normal(0.1, 0.2) * np.array([-1, 0, 1.2]))
        return Lighting(lamps, look, shadows, polish)

    def with_flaws(self, rng: Generator) -> "Lighting":
        """With some of the ways in which used plastic in a real room differs from the tracer's."""
        look = self.look.copy()
        ranges = {
            "echo": (0.02, 0.25), "facets": (0.2, 1.2), "sheen": (0.015, 0.3), "sparkle": (0.01, 0.4),
            "dust": (0.02, 0.25), "warp": (0.005, 0.06),
        }  # fmt: skip
        for name, limits in ranges.items():
            look[name] = np.exp(rng.uniform(*np.log(limits))) * (rng.random() < 0.5)
        look["bevel"], look["seed"] = rng.uniform(-0.5, 0.8), rng.uniform(1, 1000)
        return replace(self, look=look, caustics=rng.uniform(0.2, 1) * (rng.random() < 0.6))

    def with_flash(self, rng: Generator, eye: Array) -> "Lighting":
        """A hard light from beside the lens, which glints white in the plastic."""
        lamps, look = self.lamps.copy(), self.look.copy()
        towards = eye / np.linalg.norm(eye) + rng.normal(0, 0.08, 3)
        lamps[0] = towards / np.linalg.norm(towards), rng.uniform(10, 45), rng.uniform(4, 30)
        look["gloss"], look["ripple"] = rng.uniform(0.5, 1.2), rng.uniform(0.1, 0.45)
        look["glare"] *= 0.2
        look["sparkle"] *= 3
        return replace(self, lamps=lamps, look=look, shadows=((rng.uniform(0.4, 0.85), 0.6),))

    def with_glare(self, rng: Generator, eye: Array, pyramid: Array) -> "Lighting":
        """A lamp just where the uppermost face in view of this body mirrors it into the lens."""
        slope = pyramid["reach"][0] / pyramid["reach"][2]
        normals = np.c_[_OCTAGON[::2], np.full(4, slope)] @ pyramid["axes"] / np.hypot(1, slope)
        ray = (pyramid["origin"] - eye) / np.linalg.norm(pyramid["origin"] - eye)
        normal = max(normals, key=lambda normal: normal[2] - 2 * (normal @ ray > 0))
        lamps, towards = self.lamps.copy(), ray - 2 * (ray @ normal) * normal
        lamps[-1] = towards, rng.uniform(4, 30) / self.look["gloss"][0], rng.uniform(40, 300)
        look = self.look.copy()
        look["glare"] = 0
        return replace(self, lamps=lamps, look=look)

    def shade(self, surface: Surface, bodies: Array, eye: Array) -> Array:
        """How much of each colour of light reaches each texel, out of 255."""
        side = len(surface.texels)
        small = side // _SHADE_SHRINK
        casts = [(lamp["towards"], *shadow) for lamp, shadow in zip(self.lamps, self.shadows, strict=False)]
        if self.polish:
            # A reflection lies where a shadow would if the light came from opposite the eye.
            casts.append((eye * (-1, -1, 1) / np.linalg.norm(eye), self.polish, 2.5))
        shade = np.full((small, small, 3), 255, np.uint8)
        hulls = [_hull(body, points) for body, points in zip(bodies, corners(bodies), strict=True)]
        for towards, darkness, spread in casts:
            layer = np.full_like(shade, 255)
            for body, points in zip(bodies, hulls, strict=True):
                cast = points[:, :2] - towards[:2] * points[:, 2:] / max(towards[2], 0.45)
                passed = 255 * (1 - darkness * (1 - 0.8 * body["colour"] * (not body["opaque"])))
                drawn = surface.fixed_point(cast) // _SHADE_SHRINK
                cv2.fillConvexPoly(layer, cv2.convexHull(drawn), passed.tolist(), cv2.LINE_8, SUBPIXEL_BITS)
                if self.caustics and body["shape"] == PYRAMID and not body["opaque"]:
                    _facets(layer, drawn, passed, self.caustics)
            blur = 1 + 2 * int(spread * small / surface.span / 2 + 0.5)
            shade = cv2.multiply(shade, cv2.blur(layer, (blur, blur)), scale=1 / 255)
        return cv2.resize(shade, (side, side))


def _facets(layer: Array, cast: Array, passed: Array, strength: float) -> None:
    """Light that has crossed two walls is darker than that which crossed one, and the edges stop most."""
    for side, depth in enumerate((-0.5, 0.9, 0.2, 0.6)):
        face, through = cast[[side, (side + 1) % 4, 4]], passed / 255
        cv2.fillConvexPoly(layer, face, (255 * through ** (1 + strength * depth)).tolist(), cv2.LINE_8, SUBPIXEL_BITS)
        cv2.polylines(layer, [face], True, (255 * through ** (1 + strength)).tolist(), 1, cv2.LINE_AA, SUBPIXEL_BITS)


def _hull(body: Array, box: Array) -> Array:
    if body["shape"] not in (BALL, DRUM):
        return box
    heights = (0.0,) if body["shape"] == BALL else (-1.0, 1.0)
    rings = np.array([(x, y, z) for z in heights for x, y in _OCTAGON])
    return body["origin"] + (rings * body["reach"]) @ body["axes"]
