"""Simple coloured solids, and each kind of participant built from them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from timeloom.scene.kinds import COLORS, KINDS
from timeloom.scene.planning.geometry import Reals

_GLASS, _TYRE, _SKIN, _CLOTHES, _BARK = "#27384a", "#1b1b1d", "#e3b796", "#37475e", "#5d4430"
_HEADLIGHT, _TAIL_LIGHT, _CARGO, _ROOF = "#fff6c2", "#d4140c", "#e4e4df", "#57433c"
Range = tuple[float, float]


class Part(NamedTuple):
    """Triangles of one colour, as an array of (triangle, corner, axis), facing outwards."""

    color: str
    triangles: Reals


def quads(color: str, corners: Reals) -> Part:
    """From an array of (quadrilateral, corner, axis)."""
    return Part(color, corners[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3, 3))


def _solid(color: str, bottom: Reals, top: Reals) -> Part:
    """The solid between two rings, which run anticlockwise as seen from beyond the top."""
    walls = np.stack([bottom, np.roll(bottom, -1, 0), np.roll(top, -1, 0), top], axis=1)
    fan = [[0, corner, corner + 1] for corner in range(1, len(top) - 1)]
    return Part(color, np.concatenate([quads(color, walls).triangles, top[fan], bottom[::-1][fan]]))


def box(color: str, x: Range, y: Range, z: Range, taper: Range = (1, 1)) -> Part:
    """`taper` is the size of the top as a share of the bottom's, along x and along y."""
    middle, half = np.mean([x, y], axis=1), np.ptp([x, y], axis=1) / 2
    ring = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * half
    bottom, top = (
        np.column_stack([middle + ring * scale, np.full(4, height)])
        for scale, height in zip(((1, 1), taper), z, strict=True)
    )
    return _solid(color, bottom, top)


def _wheel(x: float, y: Range, radius: float) -> Part:
    angles = np.linspace(0, 2 * np.pi, 10, endpoint=False)
    near, far = (
        np.column_stack([x + radius * np.sin(angles), np.full(10, side), radius * np.cos(angles)])
        + np.array([0, 0, radius])
        for side in y
    )
    return _solid(_TYRE, near, far)


def _both(size: float) -> Range:
    return -size, size


def _running_gear(front: float, side: float, radius: float, *axles: float) -> Iterator[Part]:
    """Wheels and lamps."""
    for y in ((side - 0.3, side + 0.02), (-side - 0.02, 0.3 - side)):
        yield from (_wheel(x, y, radius) for x in axles)
        lamp = (y[0] * 0.85, y[1] * 0.85), (radius + 0.25, radius + 0.45)
        yield box(_HEADLIGHT, (front - 0.1, front + 0.02), *lamp)
        yield box(_TAIL_LIGHT, (-front - 0.02, 0.1 - front), *lamp)


def _person(clothes: str, feet: float, top: float) -> Iterator[Part]:
    yield box(_CLOTHES, _both(0.13), _both(0.2), (feet, top - 0.9))
    yield box(clothes, _both(0.2), _both(0.28), (top - 0.9, top - 0.28))
    yield box(_SKIN, _both(0.12), _both(0.12), (top - 0.28, top))


def _parts(type: str, paint: str) -> Iterator[Part]:
    kind = KINDS[type]
    front, side, top = kind.length / 2, kind.width / 2, kind.height
    long, wide = _both(front), _both(side)
    match type:
        case "car":
            yield box(paint, long, wide, (0.25, 0.9))
            yield box(_GLASS, (-1.7, 1.1), _both(side - 0.05), (0.9, top - 0.06), (0.66, 0.88))
            yield box(paint, (-1.24, 0.64), _both(0.76), (top - 0.06, top))
            yield from _running_gear(front, side, 0.34, -1.35, 1.35)
        case "van" | "truck":
            cab = front - 2
            yield box(paint, long, wide, (0.45, top * 0.5))
            yield box(_GLASS, (cab, front - 0.1), wide, (top * 0.5, top * 0.76), (0.9, 0.95))
            yield box(paint, (cab, front - 0.2), wide, (top * 0.76, top * 0.82))
            load = _CARGO if type == "truck" and paint == kind.paint else paint
            yield box(load, (-front, cab - 0.1), wide, (top * 0.5, top))
            yield from _running_gear(front, side, top / 6.5, 1.3 - front, front - 1.1)
        case "bus" | "tram" | "train":
            yield box(paint, long, wide, (0.4, top * 0.5))
            yield box(_GLASS, _both(front - 0.04), _both(side - 0.04), (top * 0.5, top * 0.82))
            for x in np.linspace(0.1 - front, front - 1.5, round(front) + 1).tolist():
                yield box(paint, (x - 0.1, x + 0.1), wide, (top * 0.5, top * 0.82))
            yield box(paint, long, wide, (top * 0.82, top), (0.99, 0.88))
            yield from _running_gear(front, side, 0.5, -front * 0.55, front * 0.65)
        case "tractor":
            yield box(paint, long, _both(0.55), (0.7, 1.6))
            yield box(_GLASS, (-1.7, 0), _both(0.7), (1.6, top - 0.12))
            yield box(paint, (-1.8, 0.1), _both(0.8), (top - 0.12, top))
            for y in ((0.6, side), (-side, -0.6)):
                yield from (_wheel(-1.2, y, 0.88), _wheel(1.45, y, 0.55))
        case "motorcycle" | "moped" | "bicycle":
            frame = _both(0.05 if type == "bicycle" else 0.2)
            yield from (_wheel(x, _both(0.06), 0.34) for x in (0.34 - front, front - 0.34))
            yield box(paint, _both(front - 0.3), frame, (0.5, 0.85))
            yield box(_TYRE, (front - 0.5, front - 0.42), wide, (0.98, 1.05))
            yield from _person(KINDS["pedestrian"].paint, 0.35, top)
        case "pedestrian":
            yield from _person(paint, 0, top)
        case "moose" | "deer" | "animal":
            yield box(paint, (-front, front * 0.5), wide, (top * 0.42, top * 0.8))
            yield box(paint, (front * 0.35, front), _both(side / 2), (top * 0.7, top * 0.95))
            for x in (-front * 0.85, front * 0.35):
                for y in ((side * 0.5, side), (-side, -side * 0.5)):
                    yield box(paint, (x - 0.08, x + 0.08), y, (0, top * 0.42))
            if type != "animal":
                yield box(_SKIN, (front * 0.4, front * 0.6), wide, (top * 0.95, top))
        case "tree":
            yield box(_BARK, long, wide, (0, top * 0.55), (0.6, 0.6))
            yield box(paint, _both(1.6), _both(1.6), (top * 0.5, top), (0.05, 0.05))
        case "pole":
            yield box(paint, long, wide, (0, top), (0.5, 0.5))
            yield box(_HEADLIGHT, _both(0.25), _both(0.5), (top - 0.2, top))
        case "building":
            yield box(paint, long, wide, (0, top * 0.65))
            yield box(_ROOF, long, wide, (top * 0.65, top), (1, 0.02))
            for x in (-2.4, 0, 2.4):
                yield box(_GLASS, (x - 0.55, x + 0.55), _both(side + 0.03), (1.3, 2.6))
        case "bridge":
            yield box(paint, long, wide, (0, top - 1))
            yield box(paint, long, _both(12), (top - 1, top))
        case "barrier" | "median_barrier" | "fence":
            yield box(paint, long, wide, (top * 0.55, top))
            for x in np.linspace(0.1 - front, front - 0.1, round(front) + 1).tolist():
                yield box(paint, (x - 0.08, x + 0.08), wide, (0, top * 0.55))
        case _:
            yield box(paint, long, wide, (0, top), (0.6, 0.6) if type == "rock" else (1, 1))


def by_color(parts: Iterable[Part]) -> list[Part]:
    """The parts of each colour as one."""
    groups: dict[str, list[Reals]] = {}
    for color, triangles in parts:
        groups.setdefault(color, []).append(triangles)
    return [Part(color, np.concatenate(own)) for color, own in groups.items()]


def model(type: str, color: str | None = None) -> list[Part]:
    """A participant that faces along x, around its middle."""
    kind = KINDS[type]
    parts = by_color(_parts(type, COLORS[color] if color else kind.paint))
    return [Part(color, triangles - (0, 0, kind.height / 2)) for color, triangles in parts]
