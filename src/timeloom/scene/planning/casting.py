"""Which way and how fast everyone is going at the start, from what they will do."""

from collections.abc import Sequence

import numpy as np

from timeloom.scene.kinds import ROAD_EDGE
from timeloom.scene.planning.body import RATE, Body, Way
from timeloom.scene.template import MISHAPS, Approach, Incident, Template

TURNS = {"left": 1j, "right": -1j, None: 1j}
_COURSES = {"behind": 1, "oncoming": -1, "crossing": 1j}
_SLOW = ("bicycle", "moped", "tractor")
# The share of the actor's speed that the one in front has.
_SLOWER = 0.55


def approaches(template: Template) -> dict[int, Approach]:
    """For each event that first brings two road users together, how they approach each other."""
    groups = {id: {id} for id in template.by_id}
    found: dict[int, Approach] = {}
    for number, event in enumerate(template.events):
        if event.victim is None or event.victim in groups[event.actor]:
            continue
        joined = groups[event.actor] | groups[event.victim]
        groups |= dict.fromkeys(joined, joined)
        if event.type == "overtake" or template.by_id[event.victim].kind.family == "obstacle":
            found[number] = "behind"
        else:
            found[number] = event.approach or _likely_approach(template, number)
    return found


def _likely_approach(template: Template, number: int) -> Approach:
    event, earlier = template.events[number], template.events[:number]
    actor, victim = (template.by_id[id] for id in event.parties)
    last = [each for id in event.parties if (each := _last_act(id, earlier))]
    done = {each.type for each in earlier if victim.id in each.parties}
    if any(each.kind.family == "walker" or each.type == "train" for each in (actor, victim)):
        return "crossing"
    if victim.parked or done & {"stop", "brake", *MISHAPS}:
        return "behind"
    if turns := [each for each in last if each.type == "turn"]:
        overtaking = any(each.type == "overtake" for each in last)
        return "behind" if turns[0].side == "right" or overtaking else "oncoming"
    if any(each.type == "overtake" for each in last):
        return "oncoming"
    if template.road.shape in ("crossing", "roundabout"):
        return "crossing"
    pushed = any(each.type == "collide" and each.victim == actor.id for each in earlier)
    return "behind" if victim.type in _SLOW or pushed else "oncoming"


def _last_act(id: str, events: Sequence[Incident]) -> Incident | None:
    acts = (each for each in reversed(events) if each.actor == id)
    return next((each for each in acts if each.type not in ("drive", "brake")), None)


def cast(template: Template, length: int) -> dict[str, Body]:
    """Everyone going straight on for `length` frames. They are put in their places later."""
    courses, speeds = _courses(template), _speeds(template)
    seconds, bodies = np.arange(length) / RATE, {}
    for id, each in template.by_id.items():
        course, kind = courses[id], each.kind
        lane = ROAD_EDGE + 0.2 if each.parked else kind.lane
        at = course * (speeds[id] * seconds - 1j * lane)
        ways = (Way(0, course, each.type == "train"),) if kind.family == "vehicle" else ()
        heading = np.full(length, np.angle(course))
        bodies[id] = Body(kind, at, heading, np.zeros(length), course, ways)
    return bodies


def wrong_way(events: Sequence[Incident], bodies: dict[str, Body]) -> int | None:
    """The first event in which one is to overtake another that goes a different way."""
    courses = {id: body.course for id, body in bodies.items()}
    for number, event in enumerate(events):
        if event.type == "turn":
            courses[event.actor] *= TURNS[event.side]
        elif event.type == "overtake" and len({courses[id] for id in event.parties}) > 1:
            return number
    return None


def _courses(template: Template) -> dict[str, complex]:
    first: dict[str, complex] = dict.fromkeys(template.by_id, 1)
    turned, groups = dict(first), {id: {id} for id in first}
    meetings = approaches(template)
    for number, event in enumerate(template.events):
        if event.type == "turn":
            turned[event.actor] *= TURNS[event.side]
        if number not in meetings:
            continue
        # A collision in a turn is seen from the course that the turn began on.
        turning = {
            id: TURNS[last.side]
            for id in event.parties
            if (last := _last_act(id, template.events[:number])) and last.type == "turn"
            if event.type == "collide"
        }
        one, other = sorted(event.parties, key=lambda id: id in turning)
        now = {id: first[id] * turned[id] / turning.get(id, 1) for id in event.parties}
        rotation = now[one] * _COURSES[meetings[number]] / now[other]
        first |= {id: first[id] * rotation for id in groups[other]}
        joined = groups[one] | groups[other]
        groups |= dict.fromkeys(joined, joined)
    for group in {frozenset(each) for each in groups.values()}:
        members = [each for each in template.participants if each.id in group]
        lead = min(members, key=lambda each: (each.kind.family != "vehicle", each.type == "train"))
        course = first[lead.id]
        first |= {id: first[id] / course for id in group}
    active = {id for event in template.events for id in event.parties}
    for each in template.participants:
        if each.id not in active and not each.parked:
            first[each.id] = {"vehicle": -1, "walker": 1j, "obstacle": 1}[each.kind.family]
    return {id: complex(course) for id, course in first.items()}


def _speeds(template: Template) -> dict[str, float]:
    speeds = {id: 0.0 if each.parked else each.kind.speed for id, each in template.by_id.items()}
    for number, approach in approaches(template).items():
        event, earlier = template.events[number], template.events[:number]
        if approach != "behind" or event.victim is None:
            continue
        own = {each.type for each in earlier if event.victim in each.parties}
        pushed = any(each.type == "collide" and event.actor in each.parties for each in earlier)
        if pushed and not own and event.type == "collide":
            speeds[event.victim] = 0
        elif not own & {"brake", "stop", "turn", "overtake", *MISHAPS}:
            slower = _SLOWER * template.by_id[event.actor].kind.speed
            speeds[event.victim] = min(speeds[event.victim], slower)
    return speeds
