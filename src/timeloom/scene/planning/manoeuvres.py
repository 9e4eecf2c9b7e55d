"""The ways to stage each event but a collision, the most natural first.

Each function takes the plan so far, the event, and the events that are still to come.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from math import copysign, pi

import numpy as np

from timeloom.scene.kinds import LANE, ROAD_EDGE
from timeloom.scene.planning.body import Body, Way, frames
from timeloom.scene.planning.casting import TURNS
from timeloom.scene.planning.geometry import Places, Reals, along, ease, travelled
from timeloom.scene.planning.stage import Stage
from timeloom.scene.template import MISHAPS, Incident

SIDES = {"left": 1, "right": -1}
_DITCH = ROAD_EDGE + 3.8
_TURNING_SPEED = 6.0
# How much faster than the other an overtaker goes, in m/s.
_PASSING = 6.0


def drive(stage: Stage, event: Incident, later: Sequence[Incident]) -> Iterator[Stage]:
    body = stage.bodies[event.actor]
    if not body.sliding and abs(body.velocity(stage.now + frames(2))) > 0.5:
        yield stage.after(1.5, {event.actor: body})
    for start, aside in product(_starts(stage, event.actor), (0, 3.5, -3.5, 7, -7)):
        own, now = start.bodies[event.actor], start.now
        clock = own.clock(now)
        ahead = travelled(clock, _forward(own, now), own.kind.speed, 3)
        swerve = aside * (ease(clock / 1.4) - ease(clock / 2 - 1.5))
        left = swerve + _from_lane(own, now) * ease(clock / 2 - bool(aside))
        yield start.after(2.5, {event.actor: _driven(own, now, ahead, left)})


def brake(stage: Stage, event: Incident, later: Sequence[Incident]) -> Iterator[Stage]:
    for share in (0.45, 0.7):
        yield stage.after(
            1.2, {event.actor: stage.bodies[event.actor].slowed(stage.now, share, 1.2)}
        )


def stop(stage: Stage, event: Incident, later: Sequence[Incident]) -> Iterator[Stage]:
    for duration in (2.0, 1.0):
        stopped = stage.bodies[event.actor].slowed(stage.now, 0, duration)
        yield stage.after(duration + 0.2, {event.actor: stopped})


def turn(stage: Stage, event: Incident, later: Sequence[Incident]) -> Iterator[Stage]:
    sign = TURNS[event.side].imag
    following = _next_of(event.actor, later)
    # A collision that follows happens in the turn.
    shown = -0.1 if following and following.type == "collide" else 1.2
    for start, lead in product(_starts(stage, event.actor), (12, 5, 24, 2)):
        body, now = start.bodies[event.actor], start.now
        clock, radius = body.clock(now), max(7 + sign, body.kind.length * 0.7)
        speed = min(_TURNING_SPEED, body.kind.speed)
        distance = travelled(clock, _forward(body, now), speed, 1.5)
        angle = np.clip((distance - lead) / radius, 0, pi / 2)
        ahead = np.minimum(distance, lead) + radius * np.sin(angle)
        beyond = np.maximum(distance - lead - radius * pi / 2, 0)
        left = sign * (radius * (1 - np.cos(angle)) + beyond)
        at = body.at[now] + body.course * (ahead + 1j * left)
        course = body.course * TURNS[event.side]
        way = Way(complex(at[-1]) + course * 1j * body.kind.lane, course, body.ways[-1].rails)
        turned = body.rerouted(now, at, _straightening(body, now) + sign * angle)
        turned = replace(turned, course=course, ways=(*body.ways, way), sliding=False)
        seconds = clock[np.searchsorted(distance, lead + shown * radius * pi / 2)]
        yield start.after(float(seconds), {event.actor: turned})


def overtake(stage: Stage, event: Incident, later: Sequence[Incident]) -> Iterator[Stage]:
    actor, victim = event.parties
    body, other = stage.bodies[actor], stage.bodies[victim]
    clear = (body.kind.length + other.kind.length) / 2
    following = _next_of(actor, later)
    cut_short = following is not None and following.type in MISHAPS
    goal = clear if cut_short else clear + 2
    if cut_short and following and victim in following.parties:
        # It hits the one that it is passing: from the side, or as that turns across its path.
        theirs = _next_of(victim, later)
        goal = -clear - 18 if theirs and theirs.type == "turn" else 0
    starts = [stage]
    if not stage.have_met(actor, victim):
        apart = body.place(stage.now) - other.place(stage.now)
        shifts = (apart + body.course * (max(clear, -goal) + room) for room in (9, 18, 32, 5))
        starts = [
            stage.joined(actor, victim, stage.on_shared_roads(actor, victim, shift))
            for shift in shifts
        ]
    for aside, start in product((2 * LANE, -2 * LANE, 4 * LANE, -4 * LANE), starts):
        passing, seconds = _passing(start, event, aside, goal, 2.5 if cut_short else 0)
        yield start.after(seconds, {actor: passing, victim: start.bodies[victim]})


def _passing(
    stage: Stage, event: Incident, aside: float, goal: float, linger: float
) -> tuple[Body, float]:
    """The overtaker's path, and the seconds until it is `goal` metres ahead."""
    (body, other), now = (stage.bodies[id] for id in event.parties), stage.now
    clock, course = body.clock(now), body.course
    clear = (body.kind.length + other.kind.length) / 2
    theirs = (other.at[now:] - body.at[now]) / course
    lead = -theirs[0].real
    # One who is not well behind pulls out and drops back first.
    wait = 0.0 if lead < -clear - 4 else 3.0
    back = (-clear - 4 - lead) * ease((clock - (lead > 0)) / 2) if wait else 0
    closing = 0 if wait else along(body.velocity(now) - other.velocity(now), course)
    gain = max(_PASSING, (goal - lead) / 5)
    ahead = lead + back + travelled(np.maximum(clock - wait, 0), closing, gain, 1.2)
    seconds, past = (
        float(clock[np.argmax((ahead >= mark) & (clock >= wait))]) for mark in (goal, clear + 1)
    )
    out = theirs[frames(seconds)].imag + aside
    left = out * ease(clock / 1.3) + (_from_lane(body, now) - out) * ease(
        (clock - past - linger) / 1.5
    )
    return _driven(body, now, theirs.real + ahead, left), seconds


def leave_road(stage: Stage, event: Incident, later: Sequence[Incident]) -> Iterator[Stage]:
    body, now = stage.bodies[event.actor], stage.now
    clock, way = body.clock(now), body.ways[-1]
    nearest = 1 if way.offset(body.place(now)) > 0 else -1
    sides = [SIDES[event.side]] if event.side else [nearest, -nearest]
    goes_on = _next_of(event.actor, later) is not None
    for depth, push, duration, side in product(
        (0, 4), (0, -5, 6, -12), (4.5 if goes_on else 3.2, 1.6, 0.6), sides
    ):
        # It slows as it leaves, on the path that it was on.
        base = body if body.sliding and duration > 2 else body.slowed(now, 0, duration)
        ditch = max(_DITCH + depth, side * way.offset(body.place(now)) + 1)
        aside = side * ditch - way.offset(base.place(-1))
        if not body.sliding and abs(body.velocity(now)) < 2:
            push += 10
        detour = way.course * (push * ease(clock / 2.4) + 1j * aside * ease(clock / 2.2))
        left = base.steered(now, detour)
        offsets = side * ((left.at[now:] - way.point) / way.course).imag
        seconds = max(1.0, float(clock[np.argmax(offsets > ROAD_EDGE + 2)]))
        yield stage.after(seconds, {event.actor: left})


def overturn(stage: Stage, event: Incident, later: Sequence[Incident]) -> Iterator[Stage]:
    body, now = stage.bodies[event.actor], stage.now
    clock, facing = body.clock(now), body.facing(now)
    outward = 1 if body.ways and body.ways[-1].offset(body.place(now)) > 0 else -1
    quarters = 2 if event.lands_on == "roof" else 1
    for duration, push, side in product((2.0, 0.6), (0, -3, 3, -8, 8), (outward, -outward)):
        slid = replace(body.slowed(now, 0, duration), sliding=True)
        aside = side * quarters * (body.kind.width + body.kind.height) / 2
        progress = ease(clock / (0.7 + 0.5 * quarters))
        at = slid.at[now:] + facing * (push * ease(clock / 1.2) + 1j * aside * progress)
        roll = body.roll[now] + _to_roll(body, now, -side, quarters) * progress
        yield stage.after(0.9 + 0.5 * quarters, {event.actor: slid.rerouted(now, at, roll=roll)})


def _to_roll(body: Body, now: int, sign: int, quarters: int) -> float:
    """The angle that takes it to its side or to its roof. One that is there already rolls on."""
    goal, period = quarters * pi / 2, quarters * pi
    angle = float((goal - sign * body.roll[now]) % period)
    return copysign(angle if angle > 0.3 else angle + period, sign)


def _next_of(id: str, later: Sequence[Incident]) -> Incident | None:
    own = (each for each in later if id in each.parties)
    return next((each for each in own if each.type not in ("drive", "brake")), None)


def _starts(stage: Stage, id: str) -> Iterator[Stage]:
    """Setting off at once, or else after backing away from whatever is in front."""
    yield stage
    body = stage.bodies[id].slowed(stage.now, 0, 0.8)
    for back, to_lane in ((6, 0), (2, 0), (10, _from_lane(body, stage.now + frames(1)))):
        detour: Places = body.course * (1j * to_lane - back) * ease(body.clock(stage.now) / 2)
        yield stage.after(2, {id: body.steered(stage.now, detour)})


def _forward(body: Body, now: int) -> float:
    return max(along(body.velocity(now), body.course), 0)


def _from_lane(body: Body, now: int) -> float:
    """How far to the left its own lane is."""
    return -body.kind.lane - body.ways[-1].offset(body.place(now)) if body.ways else 0


def _straightening(body: Body, now: int) -> Reals:
    """Its heading as it comes back to its course."""
    askew = float(np.angle(body.facing(now) / body.course))
    heading: Reals = body.heading[now] - askew * ease(body.clock(now))
    return heading


def _driven(body: Body, now: int, ahead: Reals, left: Reals) -> Body:
    """Under control again, so far ahead and to the left of where it is."""
    straight = body.rerouted(now, body.at[now] + body.course * ahead, _straightening(body, now))
    return replace(straight, sliding=False).steered(now, body.course * 1j * left)
