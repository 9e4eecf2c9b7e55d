"""What can take part in a scene. Lengths are in metres, masses in tonnes, and speeds in m/s."""

from math import hypot, inf
from typing import Literal, NamedTuple


class Kind(NamedTuple):
    family: Literal["vehicle", "walker", "obstacle"]
    length: float
    width: float
    height: float
    mass: float
    speed: float
    # How far from the middle of the road it travels or stands.
    lane: float
    # Its colour where the report gives none.
    paint: str

    @property
    def topples(self) -> bool:
        return self.mass < 0.7

    @property
    def radius(self) -> float:
        """It reaches no further from its middle, however it lies."""
        return hypot(self.length, self.width, self.height) / 2

    @property
    def lines_road(self) -> bool:
        return self.family == "obstacle" and self.length > 10


LANE = 1.75
# From the middle of a road to the edge of its asphalt.
ROAD_EDGE = 4.2
_PLAIN = "#b9b2a3"

KINDS = {
    "car": Kind("vehicle", 4.4, 1.8, 1.5, 1.5, 13, LANE, _PLAIN),
    "van": Kind("vehicle", 5.4, 2.0, 2.3, 2.5, 13, LANE, _PLAIN),
    "truck": Kind("vehicle", 10.0, 2.5, 3.4, 15, 12, LANE, _PLAIN),
    "bus": Kind("vehicle", 12.0, 2.5, 3.1, 13, 12, LANE, _PLAIN),
    "tractor": Kind("vehicle", 4.2, 2.2, 2.8, 5, 6, LANE, _PLAIN),
    "tram": Kind("vehicle", 18.0, 2.4, 3.3, 35, 9, LANE, _PLAIN),
    "train": Kind("vehicle", 30.0, 2.8, 3.8, 150, 14, 0.0, _PLAIN),
    "motorcycle": Kind("vehicle", 2.2, 0.8, 1.6, 0.3, 13, LANE, _PLAIN),
    "moped": Kind("vehicle", 1.8, 0.7, 1.6, 0.17, 8, 2.6, _PLAIN),
    "bicycle": Kind("vehicle", 1.8, 0.6, 1.7, 0.09, 5, 3.5, _PLAIN),
    "pedestrian": Kind("walker", 0.5, 0.6, 1.75, 0.07, 1.6, 0.0, "#d9822b"),
    "moose": Kind("walker", 2.8, 0.9, 2.2, 0.45, 3, 0.0, "#54402e"),
    "deer": Kind("walker", 1.5, 0.5, 1.3, 0.05, 3.5, 0.0, "#a0703f"),
    "animal": Kind("walker", 1.5, 0.6, 1.0, 0.1, 3, 0.0, "#5d5148"),
    "tree": Kind("obstacle", 0.7, 0.7, 7.0, inf, 0, 7.5, "#2f6b3a"),
    "pole": Kind("obstacle", 0.3, 0.3, 6.0, inf, 0, 5.2, "#8b9199"),
    "rock": Kind("obstacle", 2.4, 2.4, 1.6, inf, 0, 8.0, "#85837e"),
    "object": Kind("obstacle", 1.5, 1.5, 1.3, inf, 0, 5.4, "#7d8791"),
    "building": Kind("obstacle", 8.0, 7.0, 5.5, inf, 0, 11.0, "#b8664f"),
    # The ground that it covers is that of its pier.
    "bridge": Kind("obstacle", 3.0, 1.6, 5.6, inf, 0, 5.4, "#a9a69e"),
    "wall": Kind("obstacle", 16.0, 0.5, 1.6, inf, 0, 6.0, "#a59d8f"),
    "fence": Kind("obstacle", 16.0, 0.2, 1.3, inf, 0, 6.5, "#9b7b52"),
    "barrier": Kind("obstacle", 24.0, 0.3, 0.8, inf, 0, 4.6, "#c4c9cf"),
    "median_barrier": Kind("obstacle", 24.0, 0.3, 0.8, inf, 0, 0.0, "#c4c9cf"),
}

COLORS = {
    "black": "#26282c", "white": "#f4f4f0", "grey": "#82868c", "silver": "#c5c9cf",
    "red": "#c8281e", "blue": "#2058b8", "green": "#2c8a46", "yellow": "#f0c820",
    "orange": "#ee7d16", "brown": "#74492a", "purple": "#74389c", "pink": "#ec8cb4",
    "beige": "#dcc9a0",
}  # fmt: skip
