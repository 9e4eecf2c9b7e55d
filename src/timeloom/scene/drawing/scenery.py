"""What stands still and takes no part: the ground, the roads, and trees or houses beside them."""

from collections.abc import Iterator

import numpy as np

from timeloom.scene.drawing.shapes import Part, by_color, model, quads
from timeloom.scene.kinds import KINDS, ROAD_EDGE
from timeloom.scene.planning import Plan
from timeloom.scene.planning.body import Way
from timeloom.scene.planning.geometry import Places, Reals

_GRASS, _DITCH, _PAVEMENT, _ASPHALT = "#8fb573", "#789f60", "#c3c1ba", "#55585e"
_LINE, _BALLAST, _RAIL = "#f2f2ec", "#94897a", "#3a3836"
# How far the scenery reaches past every path, and the length of a piece of road, in metres.
_MARGIN, _PIECE = 60, 3


def scenery(plan: Plan) -> list[Part]:
    """Its highest flat layer is just under z = 0, where everything stands."""
    paths = np.concatenate([at[::5] for at in plan.straight.values()])
    parts = [_ground(plan)]
    for number, way in enumerate(plan.ways):
        distances = ((paths - way.point) / way.course).real
        steps = np.arange(distances.min() - _MARGIN, distances.max() + _MARGIN, _PIECE)
        parts += [*_surface(plan, way, steps), *_roadside(plan, way, steps, paths, number)]
    return by_color(parts)


def _ground(plan: Plan) -> Part:
    at = np.concatenate([track.at for track in plan.tracks.values()])
    west, south = at.real.min() - _MARGIN, at.imag.min() - _MARGIN
    east, north = at.real.max() + _MARGIN, at.imag.max() + _MARGIN
    corners = [(west, south), (east, south), (east, north), (west, north)]
    return quads(_GRASS, np.array([[(x, y, -0.12) for x, y in corners]]))


def _surface(plan: Plan, way: Way, steps: Reals) -> Iterator[Part]:
    def strip(color: str, starts: Reals, middle: float, half: float, height: float) -> Part:
        outline = np.array([-1j * half, _PIECE - 1j * half, _PIECE + 1j * half, 1j * half])
        at = plan.on_ground(way.point + way.course * (starts[:, None] + 1j * middle + outline))
        at = at[:, ::-1] if plan.mirrored else at
        return quads(color, np.stack([at.real, at.imag, np.full(at.shape, height)], axis=-1))

    if way.rails:
        yield strip(_BALLAST, steps, 0, 2.2, -0.075)
        yield from (strip(_RAIL, steps, side, 0.09, -0.01) for side in (-0.72, 0.72))
        return
    urban = plan.template.road.setting == "urban"
    yield strip(_PAVEMENT if urban else _DITCH, steps, 0, ROAD_EDGE + (2.5 if urban else 5), -0.09)
    yield strip(_ASPHALT, steps, 0, ROAD_EDGE, -0.05)
    marked = _clear_of_ways(plan, way.point + way.course * (steps + _PIECE / 2), way, ROAD_EDGE + 1)
    yield strip(_LINE, steps[marked & (np.arange(len(steps)) % 3 == 0)], 0, 0.09, -0.01)
    yield from (strip(_LINE, steps[marked], side, 0.07, -0.01) for side in (-3.8, 3.8))


def _roadside(plan: Plan, way: Way, steps: Reals, paths: Places, number: int) -> Iterator[Part]:
    """Trees or houses, which show the speed. None is near a path, or in the camera's way."""
    type = "building" if plan.template.road.setting == "urban" else "tree"
    random, starts = np.random.default_rng(number), steps[::5]
    far_side = 1 if (way.course * 1j * (1 + 1j).conjugate()).real > 0 else -1
    scatter = (type == "tree") * (random.uniform(0, 9, (len(starts), 2)) @ (1, far_side * 1j))
    at = way.point + way.course * (starts + far_side * 16j + scatter)
    free = np.abs(at[:, None] - paths).min(axis=1) > 9 + KINDS[type].length / 2
    # At a junction, the first way's row has the corner.
    for other in plan.ways[:number]:
        free &= np.abs(((at - other.point) / other.course).imag) > 26
    parts = model(type)
    for spot in plan.on_ground(at[free & _clear_of_ways(plan, at, way, 12)]):
        lift = (spot.real, spot.imag, KINDS[type].height / 2 - 0.12)
        yield from (Part(color, triangles + lift) for color, triangles in parts)


def _clear_of_ways(plan: Plan, at: Places, own: Way, distance: float) -> np.ndarray:
    others = [np.abs(((at - way.point) / way.course).imag) for way in plan.ways if way != own]
    clear: np.ndarray = np.min([np.full(len(at), np.inf), *others], axis=0) > distance
    return clear
