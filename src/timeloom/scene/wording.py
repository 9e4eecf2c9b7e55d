"""A plan in words: a caption for each event, and everything that was assumed."""

from collections.abc import Iterator

from timeloom.scene.planning import Plan
from timeloom.scene.planning.casting import approaches
from timeloom.scene.template import Incident, Template

_VERBS = {
    "drive": "drives",
    "overtake": "overtakes",
    "turn": "turns",
    "brake": "brakes",
    "stop": "stops",
    "collide": "collides with",
    "leave_road": "leaves the road",
    "overturn": "overturns",
}
_APPROACHES = {
    "behind": "going the same way",
    "oncoming": "coming from opposite directions",
    "crossing": "on paths that cross",
}


def caption(template: Template, event: Incident) -> str:
    walks = event.type == "drive" and template.by_id[event.actor].kind.family == "walker"
    side = event.side and {"turn": event.side, "leave_road": f"to the {event.side}"}.get(event.type)
    words = (event.actor, "moves" if walks else _VERBS[event.type], event.victim, side)
    return " ".join(filter(None, words)) + (" (attempted)" if event.attempted else "")


def assumptions(plan: Plan) -> list[str]:
    """What the scene shows that the template does not say, after the template's own notes."""
    found = (*plan.template.notes, *_of_participants(plan), *_of_events(plan), *_of_road(plan))
    last = "Speeds, distances, timing, the scenery and any braking to keep clear are made up."
    return [*dict.fromkeys(found), last]


def _of_participants(plan: Plan) -> Iterator[str]:
    template = plan.template
    overturned = {event.actor for event in template.events if event.type == "overturn"}
    for each in template.participants:
        if each.implied:
            yield f"The report only implies “{each.id}”, which is shown as a {each.type}."
        if each.type == "bridge":
            yield f"“{each.id}” is drawn over the road, and can be hit only at its pier."
        if plan.tracks[each.id].roll[-1] and each.id not in overturned:
            yield f"“{each.id}” is shown falling after the impact."
    vehicles = (each for each in template.participants if each.kind.family == "vehicle")
    if plain := [f"“{each.id}”" for each in vehicles if each.color is None]:
        yield f"No colour is given for {', '.join(plain)}."


def _of_events(plan: Plan) -> Iterator[str]:
    template = plan.template
    meetings = approaches(template)
    for number, event in enumerate(template.events):
        actor = f"“{event.actor}”"
        if event.attempted:
            yield f"{actor} only tried or meant to {event.type}, and is shown beginning to."
        if event.type == "turn" and not event.side:
            yield f"The side that {actor} turns to is not given."
        if event.type == "leave_road" and not event.side:
            yield f"The side on which {actor} leaves the road is not given."
        if event.type == "overturn" and not event.lands_on:
            yield f"{actor} is shown ending on its side."
        moves = event.victim and template.by_id[event.victim].kind.family != "obstacle"
        if event.type == "collide" and moves and number in meetings and not event.approach:
            yield f"{actor} and “{event.victim}” are shown {_APPROACHES[meetings[number]]}."


def _of_road(plan: Plan) -> Iterator[str]:
    road = plan.template.road
    if road.shape is None:
        yield "The road's shape is not given, so it is drawn straight."
    if road.shape == "roundabout":
        yield "The roundabout is drawn as a crossing."
    if road.shape == "bend":
        yield (
            "The direction of the bend is not given."
            if plan.curvature
            else "The bend is drawn straight, to make room for a junction."
        )
    if road.setting is None:
        yield "The surroundings are not given, so they are drawn as countryside."
    if road.traffic is None:
        yield "Traffic is taken to keep to the right."
