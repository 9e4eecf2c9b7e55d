"""Rectangles on the ground. A place or a direction is a complex number, and left is `1j`."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from timeloom.scene.kinds import Kind

Reals = NDArray[np.floating[Any]]
Places = NDArray[np.complexfloating[Any, Any]]


class Footprint(NamedTuple):
    """The ground that something covers, in each of some frames."""

    at: Places
    facing: Places
    half_length: float
    half_width: Reals

    @classmethod
    def of(cls, kind: Kind, at: Places, heading: Reals, roll: Reals) -> "Footprint":
        across = spread(kind.width, kind.height, roll)
        return cls(at, np.exp(1j * heading), kind.length / 2, across / 2)

    def reach(self, axes: Places) -> Reals:
        """How far it extends from its middle along each axis."""
        own = axes * self.facing.conj()
        extent: Reals = self.half_length * np.abs(own.real) + self.half_width * np.abs(own.imag)
        return extent


def spread(own: float, other: float, angle: Reals) -> Reals:
    """How far a turned rectangle extends in the direction that its `own` side had."""
    extent: Reals = own * np.abs(np.cos(angle)) + other * np.abs(np.sin(angle))
    return extent


def separations(a: Footprint, b: Footprint) -> tuple[Places, Reals]:
    """The four axes that can part two rectangles, and the room between them along each."""
    axes = np.stack([a.facing, a.facing * 1j, b.facing, b.facing * 1j])
    return axes, np.abs(((b.at - a.at) * axes.conj()).real) - a.reach(axes) - b.reach(axes)


def gap(a: Footprint, b: Footprint) -> Reals:
    """Zero where they touch, and below zero where they overlap."""
    room: Reals = separations(a, b)[1].max(axis=0)
    return room


def touching_distance(a: Footprint, b: Footprint, direction: complex) -> float:
    """How far apart their middles are when they touch, if `b` lies in that direction from `a`."""
    axes, _ = separations(a, b)
    shares = np.abs((direction * axes.conj()).real) + 1e-9
    return float(((a.reach(axes) + b.reach(axes)) / shares).min())


def along(vector: complex, direction: complex) -> float:
    return (vector * direction.conjugate()).real


def unit(vector: complex, otherwise: complex = 1) -> complex:
    return vector / abs(vector) if abs(vector) > 1e-6 else otherwise


def bent(at: Places, curvature: float) -> Places:
    """Paths are planned beside a straight road. This bends the ground, and the road with it."""
    if not curvature:
        return at
    radius = 1 / curvature
    placed: Places = 1j * (radius + (at.imag - radius) * np.exp(1j * at.real * curvature))
    return placed


def ease(progress: Reals) -> Reals:
    """From 0 to 1, with a gentle start and end."""
    part = np.clip(progress, 0, 1)
    return part * part * (3 - 2 * part)


def travelled(seconds: Reals, first: float, last: float, duration: float) -> Reals:
    """The distance covered while the speed goes evenly from `first` to `last`, and after."""
    changing = np.minimum(seconds, duration)
    gained = (last - first) * changing**2 / (2 * duration)
    distance: Reals = first * changing + gained + last * (seconds - changing)
    return distance
