"""One participant's path: what it has done, and what it will do if nothing else happens."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from timeloom.scene.kinds import Kind
from timeloom.scene.planning.geometry import Footprint, Places, Reals, along, bent, travelled

# Frames a second.
RATE = 25
Frames = slice | list[int] | np.ndarray


def frames(seconds: float) -> int:
    return round(seconds * RATE)


class Way(NamedTuple):
    """A straight road or railway, by a point on its middle line and a direction of travel."""

    point: complex
    course: complex
    rails: bool = False

    def offset(self, at: complex) -> float:
        """How far to the left of the middle line a place is."""
        return along(at - self.point, self.course * 1j)


@dataclass(frozen=True, eq=False)
class Body:
    """The arrays have a value for each frame. A change replaces them from some frame on."""

    kind: Kind
    at: Places
    heading: Reals
    roll: Reals
    course: complex
    # The ways that it has used, the present one last. Walkers and obstacles have none.
    ways: tuple[Way, ...]
    # Out of control, so that it does not point the way it moves.
    sliding: bool = False
    # Up to this frame its path shows an event, and can't be changed to give way.
    busy_until: int = 0

    def clock(self, start: int) -> Reals:
        """The seconds since a frame, for it and each later one."""
        return np.arange(len(self.at) - start) / RATE

    def place(self, frame: int) -> complex:
        return complex(self.at[frame])

    def facing(self, frame: int) -> complex:
        return complex(np.exp(1j * self.heading[frame]))

    def velocity(self, frame: int) -> complex:
        return (self.place(max(frame, 1)) - self.place(max(frame, 1) - 1)) * RATE

    def poses(self, shown: Frames, curvature: float) -> tuple[Places, Reals, Reals]:
        """Its places, headings and rolls in some frames, on the bent ground."""
        at = self.at[shown]
        return bent(at, curvature), self.heading[shown] + at.real * curvature, self.roll[shown]

    def footprint(self, shown: Frames, curvature: float = 0) -> Footprint:
        return Footprint.of(self.kind, *self.poses(shown, curvature))

    def rerouted(
        self, start: int, at: Places, heading: Reals | None = None, roll: Reals | None = None
    ) -> Self:
        return replace(
            self,
            at=np.concatenate([self.at[:start], at]),
            heading=self.heading if heading is None else np.append(self.heading[:start], heading),
            roll=self.roll if roll is None else np.append(self.roll[:start], roll),
        )

    def shifted(self, by: complex, ways_by: complex) -> Self:
        """Its whole path moved, and its ways too."""
        ways = tuple(way._replace(point=way.point + ways_by) for way in self.ways)
        return replace(self, at=self.at + by, ways=ways)

    def steered(self, start: int, detour: Places) -> Self:
        """With a detour added to its path. It points into the detour, unless it is sliding."""
        at, heading = self.at[start:] + detour, self.heading[start:]
        if self.sliding:
            return self.rerouted(start, at)
        backwards = np.exp(-1j * heading) * RATE
        forward = (np.diff(at, prepend=at[0]) * backwards).real
        sideways = (np.diff(detour, prepend=detour[0]) * backwards).imag
        return self.rerouted(start, at, heading + np.arctan2(sideways, np.abs(forward) + 2))

    def slowed(self, start: int, share: float, duration: float) -> Self:
        """On the same path, with its speed falling to a share of what it would have been."""
        moments = start + RATE * travelled(self.clock(start), 1, share, duration)
        every = np.arange(len(self.at))
        at = np.interp(moments, every, self.at)
        return self.rerouted(start, at, np.interp(moments, every, self.heading))

    def coasting(self, start: int, velocity: complex, duration: float) -> Self:
        """In a straight line from a velocity to rest."""
        clock = self.clock(start)
        at = self.at[start] + velocity * travelled(clock, 1, 0, duration)
        return self.rerouted(start, at, np.full(len(clock), self.heading[start]))
