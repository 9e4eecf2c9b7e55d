"""A plan so far, and the check that nobody in it touches anybody without colliding.

Those who have not met yet are planned apart, each group on roads of its own. When two groups meet,
one is moved, past and all, to where the meeting comes naturally.
"""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple, Self

import numpy as np

from timeloom.scene.planning.body import Body, frames
from timeloom.scene.planning.geometry import Reals, along, bent, gap

# In metres: closer than the first is a touch, and all others stay the second apart.
TOUCH, CLEARANCE = 0.03, 0.15
# How long before and after their collision two may be closer than that.
IMPACT = frames(0.4)
# How far past the present a plan must be clear.
FORESIGHT = frames(5)
# For how long, in seconds, one who gives way may brake, and how much earlier than it must.
_BRAKING = ((2.5, 0.6), (1.4, 0.4), (2.5, 2.0), (0.7, 0.3), (0.3, 1.0))
_MOST_GIVING_WAY = 4


class Contact(NamedTuple):
    frame: int
    # In alphabetical order.
    pair: tuple[str, ...]


@dataclass(frozen=True)
class Stage:
    bodies: dict[str, Body]
    groups: dict[str, frozenset[str]]
    curvature: float
    now: int
    contacts: tuple[Contact, ...] = ()
    # The two who collide next, and so must not give way to each other.
    expected: frozenset[str] = frozenset()

    def after(self, seconds: float, changed: dict[str, Body]) -> Self:
        """Some time later, which those who have changed have spent on an event."""
        now = self.now + frames(seconds)
        busy = {id: replace(body, busy_until=now) for id, body in changed.items()}
        return replace(self, bodies=self.bodies | busy, now=now)

    def have_met(self, one: str, other: str) -> bool:
        return other in self.groups[one]

    def on_shared_roads(self, one: str, other: str, shift: complex) -> complex:
        """The nearest to a shift of the other's group that lays its roads on those of the one's."""
        for across in (1j, 1 + 0j):
            own, theirs = (self._road_place(id, across) for id in (one, other))
            if own is not None and theirs is not None:
                shift += across * (own - theirs - along(shift, across))
        return shift

    def joined(self, one: str, other: str, shift: complex) -> Self:
        """The two groups as one, with the other's shifted. They share roads in any case."""
        moving, shifts = self.groups[other], (shift, self.on_shared_roads(one, other, shift))
        if self._road_place(one, 1j) is None:
            # A bend is laid around the first road, which therefore stays where it is.
            moving, shifts = self.groups[one], (-shifts[0], -shifts[1])
        moved = {id: self.bodies[id].shifted(*shifts) for id in moving}
        group = self.groups[one] | self.groups[other]
        groups = self.groups | dict.fromkeys(group, group)
        return replace(self, bodies=self.bodies | moved, groups=groups)

    def cleared(self, member: str, tries: int = _MOST_GIVING_WAY) -> Self | None:
        """With the member's group kept apart, by braking where needed. None if that fails."""
        if not (fault := self._first_fault(member)):
            return self
        for id in sorted(fault.pair, key=lambda id: -abs(self.bodies[id].velocity(fault.frame))):
            body = self.bodies[id]
            if not tries or body.busy_until >= fault.frame or not body.velocity(fault.frame):
                continue
            for duration, margin in _BRAKING:
                start = max(body.busy_until, fault.frame - frames(duration / 2 + margin))
                stage = replace(self, bodies=self.bodies | {id: body.slowed(start, 0, duration)})
                if stage._fault_between(*fault.pair) is None:
                    return stage.cleared(member, tries - 1)
        return None

    def _first_fault(self, member: str) -> Contact | None:
        faults = (
            Contact(frame, pair)
            for pair in combinations(sorted(self.groups[member]), 2)
            if (frame := self._fault_between(*pair)) is not None
        )
        return min(faults, key=lambda fault: fault.frame, default=None)

    def _fault_between(self, one: str, other: str) -> int | None:
        end = self.now + (IMPACT if self.expected == {one, other} else FORESIGHT)
        gaps = _gaps(self.bodies[one], self.bodies[other], end, self.curvature)
        wrong = gaps < CLEARANCE
        for frame in (each.frame for each in self.contacts if each.pair == (one, other)):
            near = slice(max(frame - IMPACT, 0), frame + IMPACT)
            wrong[near] = gaps[near] < -TOUCH
            wrong[frame] = abs(gaps[frame]) > TOUCH
        return int(np.argmax(wrong)) if wrong.any() else None

    def _road_place(self, member: str, across: complex) -> float | None:
        """Where the group's latest road at right angles to `across` lies, the member's if any."""
        ids = [member, *sorted(self.groups[member])]
        ways = (way for id in ids for way in reversed(self.bodies[id].ways))
        places = (along(way.point, across) for way in ways if abs(along(way.course, across)) < 0.5)
        return next(places, None)


def _gaps(one: Body, other: Body, end: int, curvature: float) -> Reals:
    """The room between two in each frame. It is worked out exactly only where they are near."""
    apart = np.abs(bent(one.at[:end], curvature) - bent(other.at[:end], curvature))
    gaps: Reals = apart - one.kind.radius - other.kind.radius
    if len(near := np.flatnonzero(gaps < 2 * CLEARANCE)):
        gaps[near] = gap(one.footprint(near, curvature), other.footprint(near, curvature))
    return gaps
