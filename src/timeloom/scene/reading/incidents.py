"""From what was found in a report to the participants and events of its template."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from timeloom.events.tree import Tree
from timeloom.scene.reading.happenings import Happening
from timeloom.scene.reading.referents import ANY_VEHICLE, Entity
from timeloom.scene.reading.vocabulary import Vocabulary
from timeloom.scene.template import Incident, Participant, event_faults


def name_participants(
    shown: Sequence[Happening], real: Sequence[Happening], tree: Tree
) -> dict[Entity, Participant]:
    active = [party for each in shown for party in each.parties]
    avoided = [each.victim for each in real if each.type == "avoid" and each.victim]
    parked = {each.actor for each in real if each.type == "park"}
    types = {each: "car" if each.type == ANY_VEHICLE else each.type for each in active + avoided}
    totals, counts = Counter(types.values()), Counter[str]()
    participants = {}
    for entity, type in types.items():
        counts[type] += 1
        name = type.replace("_", " ") + (f" {counts[type]}" if totals[type] > 1 else "")
        mentions = dict.fromkeys(tree.get_text(item.first, item.end) for item in entity.mentions)
        is_parked = entity in parked or "parked" in entity.traits
        participants[entity] = Participant(
            name, type, entity.color, is_parked, entity.implied, tuple(mentions)
        )
    return participants


def list_incidents(
    shown: Sequence[Happening],
    participants: dict[Entity, Participant],
    tree: Tree,
    words: Vocabulary,
) -> tuple[list[Incident], list[str]]:
    by_id = {each.id: each for each in participants.values()}
    incidents: list[Incident] = []
    notes = [
        f"The type of “{each.id}” is not given."
        for entity, each in participants.items()
        if entity.type == ANY_VEHICLE
    ]
    for happening in shown:
        telling = happening.telling
        fields: dict[str, Any] = dict(_details(happening, shown, words))
        fields |= zip(
            ("actor", "victim"), (participants[p].id for p in happening.parties), strict=False
        )
        quote = telling.quote(tree)
        incident = Incident(**fields, sentence=telling.sentence.number, words=quote)
        overturned = {each.actor for each in incidents if each.type == "overturn"}
        if fault := next(event_faults(incident, by_id, overturned), None):
            notes.append(f"“{quote}” in sentence {incident.sentence} is left out: {fault}.")
            continue
        incidents.append(incident)
        if happening.guessed:
            notes.append(f"Who collided with whom is a guess from “{quote}”.")
        if telling.event and (source := telling.event.attributed_to):
            notes.append(f"What is shown rests on the word of {source}.")
    return incidents, notes


def _details(
    happening: Happening, shown: Sequence[Happening], words: Vocabulary
) -> Iterator[tuple[str, object]]:
    tellings = [happening.telling, *happening.retellings]
    clauses = [form for each in tellings for form in each.clause]
    yield "type", happening.type
    yield "attempted", all(each.standing == "attempted" for each in tellings)
    if happening.type in ("turn", "leave_road"):
        yield "side", words.find("sides", clauses)
    if happening.type == "overturn":
        yield "lands_on", words.find("landings", clauses)
    if happening.type == "collide" and all(e.family != "obstacle" for e in happening.parties):
        traits = {trait for each in happening.parties for trait in each.traits}
        alone = sum(each.type == "collide" for each in shown) == 1
        found = [
            "oncoming" if "oncoming" in traits and alone else None,
            words.find("approaches", clauses),
            *(each.rule.approach for each in tellings),
            "behind" if traits & {"behind", "ahead"} else None,
            words.find("approaches", happening.telling.sentence.forms()) if alone else None,
        ]
        yield "approach", next(filter(None, found), None)
