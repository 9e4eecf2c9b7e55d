"""The ways to stage a collision: bring the two together, find the first touch, and part them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from math import inf, pi
from typing import NamedTuple

import numpy as np

from timeloom.scene.kinds import ROAD_EDGE
from timeloom.scene.planning.body import RATE, Body, frames
from timeloom.scene.planning.geometry import (
    along,
    ease,
    gap,
    separations,
    touching_distance,
    unit,
)
from timeloom.scene.planning.manoeuvres import SIDES
from timeloom.scene.planning.stage import Contact, Stage
from timeloom.scene.template import Incident

# The seconds from now in which a collision may come.
_DELAYS = (0.55, 0.75, 1.0, 1.4, 2.0, 2.8, 4.0)
# In m/s: the least speed at which two meet, and at which they part.
_CLOSING, _PARTING = 4.0, 2.2
_RESTITUTION = 0.15
# The seconds from an impact until the next event may begin.
_AFTERMATH = 0.5
_DECELERATION = 6.0
# A path is aimed this far into the other, in metres, so that it is sure to touch.
_DEPTH = 0.3
_STEPS_IN_FRAME = 96
# The effort of a meeting that takes the target off its road, which is a last resort.
_OFF_ROAD = 30


class _Aim(NamedTuple):
    """The mover strays by `miss` from its path, to meet the target that lies in `direction`."""

    effort: float
    mover: str
    target: str
    seconds: float
    direction: complex
    miss: complex
    # How the target's group is moved, if they have not met before.
    shift: complex | None


def collide(stage: Stage, event: Incident, later: Sequence[Incident]) -> Iterator[Stage]:
    actor, victim = event.parties
    if stage.bodies[victim].kind.family == "obstacle" and not stage.have_met(actor, victim):
        heading = np.full_like(stage.bodies[victim].heading, np.angle(stage.bodies[actor].course))
        aligned = replace(stage.bodies[victim], heading=heading)
        stage = replace(stage, bodies=stage.bodies | {victim: aligned})
    aims = sorted(_aims(stage, event), key=lambda aim: aim.effort)
    # One that the report has more to tell of is left on its wheels.
    upright = {each.actor for each in later}
    for swerve, aim in product((0, 4, -4, 9, -9), aims):
        if met := _brought_together(stage, aim, swerve):
            for lively in (1, -1, 0):
                yield _parted(met, event, lively, upright)
            yield _rebounded(met, aim)


def _aims(stage: Stage, event: Incident) -> Iterator[_Aim]:
    actor, victim = event.parties
    turning = any(_is_turning(stage.bodies[id], stage.now) for id in event.parties)
    for (mover, target), seconds in product(((actor, victim), (victim, actor)), _DELAYS):
        body, other = stage.bodies[mover], stage.bodies[target]
        if body.kind.family == "obstacle":
            continue
        frame = stage.now + frames(seconds)
        # A wreck or one at rest is the last to go looking for the other.
        reluctance = (mover != actor) + 3.0 * (body.sliding or not body.velocity(frame))
        ideal = 1.0 if turning or (body.sliding and body.velocity(frame)) else 2.0
        reluctance += 6 * bool(body.roll[frame]) + 0.4 * abs(seconds - ideal)
        for rank, direction in enumerate(_directions(stage, event, mover, target, frame)):
            own, theirs = (each.footprint([frame]) for each in (body, other))
            distance = touching_distance(own, theirs, direction) - _DEPTH
            miss = other.place(frame) - direction * distance - body.place(frame)
            closing = along(body.velocity(frame) - other.velocity(frame), direction)
            aim = _Aim(reluctance + 8 * bool(rank), mover, target, seconds, direction, miss, None)
            placed = [aim]
            if not stage.have_met(mover, target):
                wish = direction * max(_CLOSING - closing, 0) * seconds / 2 - miss
                placed = list(_placed(stage, event, aim, wish, turning))
            for each in placed:
                yield each._replace(effort=each.effort + abs(each.miss) * (0.05 + seconds**-2))
                if turning and not rank:
                    # The turn may bring them together with no steering at all.
                    yield each._replace(effort=each.effort + abs(each.miss) / 8, miss=0)


def _placed(
    stage: Stage, event: Incident, aim: _Aim, wish: complex, turning: bool
) -> Iterator[_Aim]:
    """Where to put a target that the mover has not met. `wish` is the shift that suits it best."""
    frame, course = stage.now + frames(aim.seconds), stage.bodies[aim.mover].course
    # From further back, the mover has room to go round others.
    for room in (0, -1.5, 1.5) if turning else (0, 18):
        shift = _placing(stage, event, aim.mover, aim.target, frame, wish + course * room)
        yield aim._replace(miss=aim.miss + shift, shift=shift)
    yield aim._replace(effort=aim.effort + _OFF_ROAD, miss=aim.miss + wish, shift=wish)


def _is_turning(body: Body, now: int) -> bool:
    return not body.sliding and along(body.facing(now), body.course) < 0.5


def _directions(
    stage: Stage, event: Incident, mover: str, target: str, frame: int
) -> list[complex]:
    """Where the target may lie from the mover as they touch, the likeliest first."""
    body, other = stage.bodies[mover], stage.bodies[target]
    facing = body.facing(frame)
    if stage.have_met(mover, target):
        best = unit(other.place(stage.now) - body.place(stage.now))
    elif other.kind.lines_road and body.ways:
        return [body.course * 1j * _roadside(body, other, event, frame)]
    elif other.kind.family == "vehicle" and along(other.facing(frame), facing) > 0.97:
        best = facing if mover == event.actor else -facing
    else:
        best = unit(body.velocity(frame) - other.velocity(frame), facing)
    return [best, best * 1j, best * -1j, -best]


def _roadside(body: Body, obstacle: Body, event: Incident, frame: int) -> int:
    """1 if the obstacle is to the left of the vehicle's lane, and -1 if to the right."""
    left = body.ways[-1].offset(body.place(frame)) > 0
    if not obstacle.kind.lane:
        return -1 if left else 1
    return SIDES[event.side] if event.side else 1 if left else -1


def _placing(
    stage: Stage, event: Incident, mover: str, target: str, frame: int, wish: complex
) -> complex:
    """The shift of the target's group that is nearest to the wish, and keeps to the roads."""
    body, other = stage.bodies[mover], stage.bodies[target]
    if other.kind.family != "obstacle" or not body.ways:
        return stage.on_shared_roads(mover, target, wish)
    way, side = body.ways[-1], _roadside(body, other, event, frame)
    offset = way.offset(other.place(frame) + wish)
    wanted = side * max(other.kind.lane, side * offset) if other.kind.lane else 0
    if abs(offset) > ROAD_EDGE + other.kind.width and not event.side and other.kind.lane:
        wanted = offset
    return wish + way.course * 1j * (wanted - offset)


def _brought_together(stage: Stage, aim: _Aim, swerve: float) -> Stage | None:
    """The plan at the frame in which the two first touch."""
    if aim.shift is not None:
        stage = stage.joined(aim.mover, aim.target, aim.shift)
    body, other, now = stage.bodies[aim.mover], stage.bodies[aim.target], stage.now
    progress = np.minimum(body.clock(now) / aim.seconds, 1.5)
    miss = aim.miss / aim.direction
    across = miss.imag * ease(progress / 0.95) + swerve * np.sin(pi * ease(progress)) ** 2
    body = body.steered(now, aim.direction * (miss.real * progress**2 + 1j * across))
    end = now + frames(aim.seconds * 1.5)
    gaps = gap(*(each.footprint(slice(now, end), stage.curvature) for each in (body, other)))
    frame = now + int(np.argmax(gaps <= 0))
    if frame < now + frames(0.25):
        return None
    # They touch between two frames. The later one is taken back to that instant.
    fine = [_between(each, frame) for each in (body, other)]
    gaps = gap(*(each.footprint(slice(None), stage.curvature) for each in fine))
    step = int(np.argmin(np.abs(gaps)))
    touching = {
        id: _with_pose(each, frame, steps, step)
        for id, each, steps in zip((aim.mover, aim.target), (body, other), fine, strict=True)
    }
    contact = Contact(frame, tuple(sorted(touching)))
    return replace(stage.after((frame - now) / RATE, touching), contacts=(*stage.contacts, contact))


def _between(body: Body, frame: int) -> Body:
    at, heading, roll = (
        np.linspace(each[frame - 1], each[frame], _STEPS_IN_FRAME)
        for each in (body.at, body.heading, body.roll)
    )
    return replace(body, at=at, heading=heading, roll=roll)


def _with_pose(body: Body, frame: int, source: Body, step: int) -> Body:
    at, heading, roll = body.at.copy(), body.heading.copy(), body.roll.copy()
    at[frame], heading[frame], roll[frame] = (
        source.at[step],
        source.heading[step],
        source.roll[step],
    )
    return replace(body, at=at, heading=heading, roll=roll)


def _parted(stage: Stage, event: Incident, lively: int, upright: set[str]) -> Stage:
    """Momentum is kept. Unless `lively` is 0, they also skid to one side, and light ones fall."""
    now, (one, other) = stage.now, (stage.bodies[id] for id in event.parties)
    normal = _normal(one, other, now)
    before = one.velocity(now - 1), other.velocity(now - 1)
    closing = along(before[0] - before[1], normal)
    change = closing + max(_PARTING, _RESTITUTION * closing)
    share = 1 if other.kind.mass == inf else other.kind.mass / (one.kind.mass + other.kind.mass)
    velocities = before[0] - normal * change * share, before[1] + normal * change * (1 - share)
    # Both take as long to stop, so the one behind never catches up.
    duration = max(1.0, max(map(abs, velocities)) / _DECELERATION)
    parted = {}
    for id, velocity, jolt in zip(event.parties, velocities, (share, 1 - share), strict=True):
        body = stage.bodies[id]
        if body.kind.family != "obstacle":
            body = replace(body.coasting(now, velocity, duration), sliding=True)
            if lively and other.kind.family != "obstacle":
                aside = normal * 1j * lively * (-1 if id == event.actor else 1)
                body = _thrown(body, now, aside, jolt * min(closing / 12, 1), id not in upright)
        parted[id] = body
    return stage.after(_AFTERMATH, parted)


def _rebounded(stage: Stage, aim: _Aim) -> Stage:
    """Where there is no room to slide, the mover backs off and the target stays."""
    now, body, other = stage.now, stage.bodies[aim.mover], stage.bodies[aim.target]
    velocities = {aim.mover: -_PARTING * _normal(body, other, now), aim.target: 0j}
    parted = {
        id: replace(stage.bodies[id].coasting(now, velocity, 1), sliding=True)
        for id, velocity in velocities.items()
    }
    return stage.after(_AFTERMATH, parted)


def _normal(one: Body, other: Body, now: int) -> complex:
    """The direction in which the one presses on the other."""
    axes, room = separations(one.footprint([now]), other.footprint([now]))
    normal = complex(axes[room.argmax(), 0])
    return normal if along(other.place(now) - one.place(now), normal) > 0 else -normal


def _thrown(body: Body, now: int, aside: complex, force: float, may_fall: bool) -> Body:
    progress = ease((body.clock(now) - 0.1) / 1.2)
    at = body.at[now:] + aside * force * (2.5 if body.kind.topples else 0.8) * progress
    heading = body.heading[now:] + force * min(2 / body.kind.length, 0.6) * progress
    falls = may_fall and body.kind.topples and not body.roll[-1]
    return body.rerouted(now, at, heading, progress * pi / 2 if falls else None)
