"""Stages one event after another, and goes back to try another way where it gets stuck."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, product

import numpy as np
from msgspec.structs import replace

from timeloom.errors import InputError
from timeloom.scene.planning import manoeuvres
from timeloom.scene.planning.body import RATE, Body, Way, frames
from timeloom.scene.planning.casting import cast, wrong_way
from timeloom.scene.planning.collisions import collide
from timeloom.scene.planning.geometry import Places, Reals, along, bent
from timeloom.scene.planning.stage import FORESIGHT, Stage
from timeloom.scene.template import MISHAPS, Incident, Side, Template

_STAGINGS: dict[str, Callable[[Stage, Incident, Sequence[Incident]], Iterator[Stage]]] = {
    "drive": manoeuvres.drive,
    "overtake": manoeuvres.overtake,
    "turn": manoeuvres.turn,
    "brake": manoeuvres.brake,
    "stop": manoeuvres.stop,
    "collide": collide,
    "leave_road": manoeuvres.leave_road,
    "overturn": manoeuvres.overturn,
}
_OPENING, _CLOSING, _LONGEST_EVENT = frames(1), frames(3), frames(12)
# How many stagings are tried in all, and how many good ones for one event.
_MOST_TRIES, _MOST_BRANCHES = 4000, 4
_OTHER_SIDE: dict[Side | None, Side | None] = {"left": "right", "right": "left", None: None}
_BEND_RADIUS = 110


@dataclasses.dataclass(frozen=True)
class Track:
    """A participant's middle, heading and roll in each frame, in metres and radians."""

    at: Places
    heading: Reals
    roll: Reals


@dataclasses.dataclass(frozen=True)
class Plan:
    """Event `i` runs from frame `marks[i]` to `marks[i + 1]`. `impacts` has collisions' frames."""

    template: Template
    tracks: dict[str, Track]
    marks: tuple[int, ...]
    impacts: dict[int, int]
    ways: tuple[Way, ...]
    curvature: float
    # Traffic on the left is planned as if on the right, and then mirrored.
    mirrored: bool
    # The paths before the ground is bent or mirrored, as the ways are.
    straight: dict[str, Places]

    @property
    def length(self) -> int:
        return len(next(iter(self.tracks.values())).at)

    @property
    def seconds(self) -> Reals:
        return np.arange(self.length) / RATE

    def on_ground(self, at: Places) -> Places:
        """Where places that are given beside the ways lie in the scene."""
        return bent(at, self.curvature).conj() if self.mirrored else bent(at, self.curvature)


def plan(template: Template) -> Plan:
    """Raises InputError if an event can't be staged without a collision that is not told."""
    mirrored = template.road.traffic == "left"
    events = [_mirrored(each) if mirrored else each for each in template.events]
    length = _OPENING + _LONGEST_EVENT * (len(events) + 1) + FORESIGHT
    bodies = cast(replace(template, events=tuple(events)), length)
    one_road = all(not way.course.imag for body in bodies.values() for way in body.ways)
    bends = template.road.shape == "bend" and one_road and all(e.type != "turn" for e in events)
    curvature = 1 / max(_BEND_RADIUS, 16 * len(events)) if bends else 0
    groups = {id: frozenset([id]) for id in bodies}
    stages = _Search(events).run(Stage(bodies, groups, curvature, _OPENING))
    marks = [0, *(stage.now for stage in stages)]
    first = next((n for n, event in enumerate(events) if event.type in MISHAPS), 0)
    stage = _gathered(stages[-1], events[first].actor, (marks[first] + marks[first + 1]) // 2)
    collisions = [number for number, event in enumerate(events) if event.type == "collide"]
    impacts = dict(zip(collisions, (each.frame for each in stage.contacts), strict=True))
    ways = _ways(template, stage, events[first], impacts.get(first, marks[first]))
    for number, frame in impacts.items():
        # A turn goes on until the collision that ends it.
        if number and events[number - 1].type == "turn":
            marks[number] = max(marks[number], frame - frames(0.2))
    end = stage.now + _CLOSING
    tracks = {id: _track(stage.bodies[id], end, curvature, mirrored) for id in bodies}
    straight = {id: body.at[:end] for id, body in stage.bodies.items()}
    return Plan(template, tracks, tuple(marks), impacts, ways, curvature, mirrored, straight)


def _mirrored(event: Incident) -> Incident:
    return replace(event, side=_OTHER_SIDE[event.side])


class _Search:
    def __init__(self, events: Sequence[Incident]) -> None:
        self._events, self._tries, self._furthest = events, 0, 0

    def run(self, start: Stage) -> list[Stage]:
        """The plan as it stands after each event."""
        stuck = wrong_way(self._events, start.bodies)
        if stuck is None and (stages := self._from(start, 0)):
            return stages
        event = self._events[number := self._furthest if stuck is None else stuck]
        raise InputError(
            f"event {number + 1} ({event.type}): {event.actor!r} has no free path to do "
            "that after the events before it; change their order or their participants"
        )

    def _from(self, stage: Stage, number: int) -> list[Stage] | None:
        self._furthest = max(self._furthest, number)
        for staged in islice(self._stagings(stage, number), _MOST_BRANCHES):
            if number + 1 == len(self._events):
                return [staged]
            if rest := self._from(staged, number + 1):
                return [staged, *rest]
        return None

    def _stagings(self, stage: Stage, number: int) -> Iterator[Stage]:
        event, later = self._events[number], self._events[number + 1 :]
        expected = frozenset(later[0].parties if later and later[0].type == "collide" else ())
        for staged in _STAGINGS[event.type](stage, event, later):
            self._tries += 1
            if self._tries > _MOST_TRIES:
                return
            in_time = 0 < staged.now - stage.now <= _LONGEST_EVENT
            if in_time and (
                cleared := dataclasses.replace(staged, expected=expected).cleared(event.actor)
            ):
                yield cleared


def _gathered(stage: Stage, lead: str, frame: int) -> Stage:
    """With those who never meet the lead put as near to it as they can be, at a given frame."""
    for id in stage.bodies:
        if not stage.have_met(lead, id):
            placed = (stage.joined(lead, id, by) for by in _places_near(stage, lead, id, frame))
            stage = next(filter(None, (each.cleared(lead, tries=0) for each in placed)))
    return stage


def _places_near(stage: Stage, lead: str, id: str, frame: int) -> Iterator[complex]:
    body, other = stage.bodies[lead], stage.bodies[id]
    spot = body.place(frame)
    if body.ways:
        spot -= body.course * 1j * body.ways[-1].offset(spot)
    # One that stops ends up near the accident, and one that goes on passes it as it happens.
    own = other.place(frame if other.velocity(-1) else -1)
    distances = (6, -14, 14, -25, 25, -40, 40, -70, 70, -120, 120)
    for aside, distance in product((0, 4, -4, 10), distances):
        across = aside - other.kind.lane if other.kind.family == "obstacle" else aside
        yield stage.on_shared_roads(lead, id, spot - own + body.course * (distance + 1j * across))
    # At worst, far from the road.
    for distance in range(30, 10_000, 30):
        yield spot - own - distance * (1 + 1j)


def _ways(template: Template, stage: Stage, mishap: Incident, frame: int) -> tuple[Way, ...]:
    ways: list[Way] = []
    for way in (way for body in stage.bodies.values() for way in body.ways):
        parallel = (each for each in ways if abs(along(each.course, way.course)) > 0.5)
        if not any(
            abs(each.offset(way.point)) < 2 and each.rails == way.rails for each in parallel
        ):
            ways.append(way)
    body = stage.bodies[mishap.actor]
    ways = ways or [Way(body.place(frame), body.course * 1j)]
    if template.road.shape in ("crossing", "roundabout") and len(ways) == 1:
        other = stage.bodies[mishap.parties[-1]]
        # People cross beside a junction, and obstacles stand beside it.
        before = {"vehicle": 0, "walker": 7, "obstacle": 7 + other.kind.length}[other.kind.family]
        ways.append(Way(other.place(frame) - ways[0].course * before, ways[0].course * 1j))
    return tuple(ways)


def _track(body: Body, end: int, curvature: float, mirrored: bool) -> Track:
    at, heading, roll = body.poses(slice(end), curvature)
    return Track(at.conj(), -heading, -roll) if mirrored else Track(at, heading, roll)
