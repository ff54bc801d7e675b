"""The map. The printed board's links are not known, so this one is a stand-in that players can correct.

It has the printed board's six continents of three, its numbers of links, and the three links that are attested.
"""

import functools
import math
import re
from itertools import combinations

from rules.layout import rectangle
from rules.mechanics.shapes import circle, line, middle
from rules.mechanics.spaces import Graph, Link, Space, distances
from rules.options import Setup
from rules.table import Marking, Point

_WIDTH_MM, _DEPTH_MM, _RADIUS_MM = 520.0, 340.0, 20.0
_SEA, _ROUTE = "#c3d3da", "#51626b"

CONTINENTS = {
    "north-america": ("NA-NW", "NA-NE", "NA-S"),
    "south-america": ("SA-N", "SA-E", "SA-S"),
    "europe": ("EU-W", "EU-NE", "EU-S"),
    "africa": ("AF-NW", "AF-NE", "AF-S"),
    "asia": ("AS-N", "AS-SW", "AS-SE"),
    "australia": ("AU-N", "AU-SW", "AU-E"),
}
CONTINENT_OF = {territory: continent for continent, three in CONTINENTS.items() for territory in three}
_FILLS = dict(zip(CONTINENTS, ("#e0d49a", "#a9c79c", "#a9b4d9", "#dba59a", "#e3bd8f", "#c4a9cf"), strict=True))
_QUARTERS = {"N": "North", "E": "East", "S": "South", "W": "West"}

TERRITORIES = (
    "NA-NW=10,85 NA-NE=29,83 NA-S=23,64 SA-N=29,42 SA-E=37,32 SA-S=30,15 EU-W=48,77 EU-NE=59,87 EU-S=57,72 "
    "AF-NW=49,54 AF-NE=60,51 AF-S=57,26 AS-N=79,85 AS-SW=68,61 AS-SE=86,61 AU-N=80,38 AU-SW=82,15 AU-E=94,27"
)
"""Per cent of the board's width from the west, and of its depth from the south."""
_ATTESTED = "NA-S/AF-NW AF-S/AU-SW EU-NE/AS-N"
_INVENTED = (
    "NA-NW/AS-N NA-NW/AS-SE NA-NE/EU-NE NA-NE/EU-W NA-NE/SA-N NA-S/SA-N NA-S/AU-E SA-N/AU-N SA-E/EU-W SA-E/AF-NW "
    "SA-E/AF-S SA-S/AF-S SA-S/AU-E SA-S/AU-SW EU-W/AF-NW EU-S/AF-NE EU-S/AS-SW EU-S/AS-N AF-NE/AS-SW AF-NE/AU-SW "
    "AS-SW/AU-N AS-SE/AU-N AS-SE/AU-E"
)
_INLAND = " ".join("/".join(pair) for three in CONTINENTS.values() for pair in combinations(three, 2))
LINKS = f"{_INLAND} {_ATTESTED} {_INVENTED}"


def link(one: str, other: str) -> Link:
    return (min(one, other), max(one, other))


def title(continent: str) -> str:
    return continent.replace("-", " ").title()


def quarter(territory: str) -> str:
    return "-".join(_QUARTERS[letter].lower() for letter in territory[3:])


def label(territory: str) -> str:
    """Such as "Africa (north-west)"."""
    if territory not in CONTINENT_OF:
        return territory
    return f"{title(CONTINENT_OF[territory])} ({quarter(territory)})"


def read_links(text: str) -> frozenset[Link]:
    links = set()
    for word in text.upper().replace(",", " ").split():
        one, _, other = word.partition("/")
        if one == other or not {one, other} <= CONTINENT_OF.keys():
            raise ValueError(f"{word[:40]!r} is not a link. Write two of {', '.join(CONTINENT_OF)}, as in NA-S/AF-NW.")
        links.add(link(one, other))
    if lonely := [territory for territory in CONTINENT_OF if not any(territory in pair for pair in links)]:
        raise ValueError(f"{lonely[0]} has no link at all.")
    return frozenset(links)


def read_territories(text: str) -> dict[str, Point]:
    """Where each lies, in millimetres. Those that the text leaves out stay where the stand-in has them."""
    spots = {}
    for word in f"{TERRITORIES} {text}".upper().split():
        found = re.fullmatch(r"([A-Z-]+)=(100|\d\d?),(100|\d\d?)", word)
        if not found or found[1] not in CONTINENT_OF:
            raise ValueError(f"{word[:40]!r} does not place a territory. Write NA-S=23,64, with numbers from 0 to 100.")
        spots[found[1]] = ((int(found[2]) / 100 - 0.5) * _WIDTH_MM, (int(found[3]) / 100 - 0.5) * _DEPTH_MM)
    for one, other in combinations(spots, 2):
        if math.dist(spots[one], spots[other]) < 2 * _RADIUS_MM:
            raise ValueError(f"{one} and {other} are too close together for a piece on each.")
    return spots


class World(Graph):
    def __init__(self, spots: dict[str, Point], links: frozenset[Link]) -> None:
        spaces = (Space(t, at, circle(at, _RADIUS_MM), _FILLS[CONTINENT_OF[t]], label(t)) for t, at in spots.items())
        super().__init__(spaces, sorted(links))

    @functools.cached_property
    def steps_to(self) -> dict[str, dict[str, int]]:
        """How far each continent is from each territory that can reach it."""
        return {continent: distances(three, self.neighbours) for continent, three in CONTINENTS.items()}

    @functools.cached_property
    def markings(self) -> tuple[Marking, ...]:
        land = [
            Marking(tuple(self.spaces[territory].at for territory in three), _FILLS[continent])
            for continent, three in CONTINENTS.items()
        ]
        routes = [
            Marking(line(self.spaces[start].at, self.toward(start, end), 1.6), _ROUTE)
            for start in self.spaces
            for end in self.neighbours(start)
            if start < end or self.toward(start, end) != self.spaces[end].at
        ]
        rims = [Marking(circle(space.at, _RADIUS_MM + 1.6), _ROUTE) for space in self.spaces.values()]
        return (Marking(rectangle((0, 0), _WIDTH_MM, _DEPTH_MM), _SEA), *land, *routes, *rims)

    @functools.cached_property
    def regions(self) -> list[tuple[str, Point]]:
        """Each continent's name, on its side that is away from the equator."""
        names = []
        for continent, three in CONTINENTS.items():
            spots = [self.spaces[territory].at for territory in three]
            x, y = middle(spots)
            names.append((title(continent), (x, math.copysign(max(abs(at[1]) for at in spots) + _RADIUS_MM + 8, y))))
        return names

    def toward(self, start: str, end: str) -> Point:
        """Where the line from one territory to another ends. Across the Pacific that is the edge of the board."""
        here, there = self.spaces[start].at, self.spaces[end].at
        if abs(here[0] - there[0]) <= _WIDTH_MM / 2:
            return there
        return (math.copysign(_WIDTH_MM / 2, here[0]), middle((here, there))[1])


@functools.lru_cache(maxsize=32)
def world(setup: Setup, corrections: frozenset[Link] = frozenset()) -> World:
    """The map that the options describe, with each corrected link added if it was absent, or else removed."""
    links = read_links(setup["links"])
    if setup["arcade-misprints"]:
        links = links - {link("NA-S", "AF-NW"), link("AF-S", "AU-SW")} | {link("EU-NE", "AS-SW")}
    return World(read_territories(setup["territories"]), links ^ corrections)
