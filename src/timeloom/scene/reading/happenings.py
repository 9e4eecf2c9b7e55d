"""From tellings to events: each with all its participants, and each once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from timeloom.scene.reading.phrases import Sentence
from timeloom.scene.reading.referents import ANY_VEHICLE, PERSON, Entity, Referents, first_named
from timeloom.scene.reading.tellings import Telling
from timeloom.scene.reading.vocabulary import UNSHOWN, Vocabulary
from timeloom.scene.template import FOR_WALKERS, WITH_VICTIM

_AT_THE_WHEEL = ("overtake", "turn", "brake", "collide", "leave_road")


@dataclass(eq=False)
class Happening:
    """`telling` is the one that places it in the story, and `retellings` has the others."""

    telling: Telling
    actor: Entity | None
    victim: Entity | None = None
    # The words do not say that these two met.
    guessed: bool = False
    retellings: list[Telling] = field(default_factory=list)

    @property
    def type(self) -> str:
        return self.telling.rule.type

    @property
    def parties(self) -> list[Entity]:
        return [each for each in (self.actor, self.victim) if each]

    @property
    def is_complete(self) -> bool:
        return len(self.parties) == 1 + (self.type in WITH_VICTIM)


class Happenings:
    def __init__(
        self, words: Vocabulary, sentences: Sequence[Sentence], tellings: Sequence[Telling]
    ) -> None:
        self._words, self._sentences, self._tellings = words, sentences, tellings
        self.referents = Referents(words, tellings)
        for sentence in sentences:
            self.referents.read(sentence)
        self._give_people_vehicles()

    def real(self) -> list[Happening]:
        """Those that took place, in the order of the text."""
        told = [each for each in self._tellings if each.standing != "denied"]
        found = [each for telling in told for each in self._as_told(telling)]
        # Who was "involved", or in a pile-up, says nothing new where the collisions are told.
        if any(each.type == "collide" and not _is_vague(each) for each in found):
            found = [each for each in found if not (_is_vague(each) and each.is_complete)]
        busy = Counter(each.telling.sentence for each in found)
        kept: list[Happening] = []
        # The fullest telling is kept, in the sentence that tells the most.
        for each in sorted(
            found,
            key=lambda each: (
                -len(each.parties),
                each.telling.rule.noun,
                -busy[each.telling.sentence],
            ),
        ):
            if same := next((other for other in kept if _is_retelling(each, other)), None):
                same.retellings.append(each.telling)
            elif self._completed(each, kept):
                kept.append(each)
        # One who does nothing but drive, as an ambulance does, has no part in the accident.
        involved = {party for each in kept if each.type != "drive" for party in each.parties}
        return sorted((each for each in kept if involved & {*each.parties}), key=found.index)

    def denied(self) -> list[Telling]:
        """The tellings about road users that did not take place."""
        denied = (each for each in self._tellings if each.standing == "denied")
        return [each for each in denied if each.rule.noun or next(self._as_told(each), None)]

    def _as_told(self, telling: Telling) -> Iterator[Happening]:
        rule, bodies = telling.rule, self.referents.bodies
        actors, victims = bodies(telling.actors), bodies(telling.victims)
        subjects = victims if rule.passive else actors
        if any(each.type == PERSON for each in (*actors, *victims)):
            return
        if (not subjects and not rule.noun) or (telling.victims and not victims):
            return
        if rule.mutual and not victims and len(actors) > 1:
            # In a pile-up, each runs into the one before.
            pairs = pairwise(actors) if len(actors) == 2 else (p[::-1] for p in pairwise(actors))
            guessed = rule.assumed or len(actors) > 2
            yield from (Happening(telling, *pair, guessed) for pair in pairs)
            return
        for actor in () if rule.assumed else _or_nobody(actors):
            if actor and not actor.is_vehicle and rule.type not in FOR_WALKERS:
                continue
            for victim in _or_nobody([each for each in victims if each is not actor]):
                yield Happening(telling, actor, victim)

    def _completed(self, happening: Happening, kept: list[Happening]) -> bool:
        """Fills in who is only implied. False if there is nothing to go by."""
        telling = happening.telling
        if happening.type in UNSHOWN:
            return bool(happening.parties)
        if happening.type == "collide" and not happening.victim and not telling.rule.passive:
            happening.victim = self._named_by(telling)
        if not happening.actor:
            happening.actor = self._actor_for(happening, kept)
        if happening.actor and not happening.is_complete:
            other = self._spare(happening, kept)
            if not other and happening.type == "collide" and not telling.rule.driving:
                return False
            happening.victim = other or self._implied("car")
        return happening.is_complete

    def _named_by(self, telling: Telling) -> Entity | None:
        """The animal in "älgolycka"."""
        type = self._words.find("accidents", telling.clause) if telling.rule.noun else None
        if not type or Entity(type).is_vehicle:
            return None
        known = (each for each in self.referents.entities if each.family == "walker")
        animals = (each for each in known if each.type == type or type == "animal")
        return next(animals, None) or self.referents.add(Entity(type))

    def _actor_for(self, happening: Happening, kept: list[Happening]) -> Entity | None:
        telling = happening.telling
        if telling.rule.noun:
            near = [each for each in kept if each.actor and each.actor.is_vehicle]
            near = [each for each in near if each.actor is not happening.victim]
            if near:
                return min(near, key=lambda each: abs(each.telling.word - telling.word)).actor
        if spare := self._spare(happening, kept):
            return spare
        return self._implied(self._hinted()) if telling.rule.driving and happening.victim else None

    def _spare(self, happening: Happening, kept: list[Happening]) -> Entity | None:
        """A road user that the report names, and that nothing else explains."""
        vehicles = [each for each in self.referents.entities if each.is_vehicle]
        vehicles = [each for each in vehicles if each not in happening.parties]
        if happening.type == "overtake" and happening.actor:
            return next((each for each in vehicles if each.traits & {"overtaken", "ahead"}), None)
        taken = [party for each in kept if each.type == "collide" for party in each.parties]
        if happening.type == "collide" and happening.actor and set(vehicles) <= set(taken):
            vehicles = [each for each in self.referents.entities if each.family == "walker"]
        free = [each for each in vehicles if each not in taken and each.mentions]
        return min(free, key=first_named, default=None)

    def _implied(self, type: str) -> Entity:
        return self.referents.add(Entity(type, implied=True))

    def _hinted(self) -> str:
        """The vehicle in "a motorcycle accident", or else a car."""
        types = (self._words.find("accidents", each.forms()) for each in self._sentences)
        return next((type for type in types if type and Entity(type).is_vehicle), "car")

    def _give_people_vehicles(self) -> None:
        for person in [each for each in self.referents.entities if each.type == PERSON]:
            own = [
                each
                for each in self._tellings
                if person in self.referents.bodies([*each.actors, *each.victims])
            ]
            if own and not person.vehicle and (vehicle := self._vehicle_for(person, own)):
                person.vehicle = vehicle
                vehicle.mentions = sorted(vehicle.mentions + person.mentions, key=lambda m: m.first)

    def _vehicle_for(self, person: Entity, own: list[Telling]) -> Entity | None:
        bodies, entities = self.referents.bodies, self.referents.entities
        acts = [each for each in own if person in bodies(each.actors)]
        clauses = [each.sentence.form(each.place) for each in acts]
        type = self._words.find("travelling", clauses)
        rivals = [
            rival for each in own for rival in bodies(each.victims if each in acts else each.actors)
        ]
        drives = any(each.rule.driving or each.rule.type in _AT_THE_WHEEL for each in acts)
        struck = [each for each in own if each not in acts and each.rule.type == "collide"]
        in_traffic = self._is_about_traffic() and (
            any(each.is_vehicle for each in rivals) or any(each.rule.driving for each in own)
        )
        if not drives and not type:
            if struck and in_traffic:
                type = "pedestrian"
            elif all(each.rule.type == "drive" for each in acts):
                return None
        first = min(each.word for each in own)
        for each in sorted(entities, key=first_named):
            usable = each.fits(type or ANY_VEHICLE, None) and each.mentions and each not in rivals
            if usable and not self._is_anothers(each, person):
                opening = each.mentions[0]
                if type or opening.first < first or (opening.phrase and opening.phrase.definite):
                    return each
        if type:
            return self.referents.add(Entity(type))
        return self._implied(self._hinted()) if in_traffic else None

    def _is_about_traffic(self) -> bool:
        forms = (form for each in self._sentences for form in each.forms())
        named = any(each.is_vehicle for each in self.referents.entities)
        return named or any(self._words.has(form, "traffic") for form in forms)

    def _is_anothers(self, vehicle: Entity, person: Entity) -> bool:
        genders = {each.gender for each in self.referents.entities if each.vehicle is vehicle}
        return person.gender != "any" and bool(genders - {"any", person.gender})


def _is_vague(happening: Happening) -> bool:
    return happening.guessed or not happening.is_complete


def _or_nobody(entities: Sequence[Entity]) -> Sequence[Entity | None]:
    return entities or (None,)


def _is_retelling(happening: Happening, other: Happening) -> bool:
    if happening.type != other.type or happening.telling is other.telling:
        return False
    if happening.type == "collide":
        return set(happening.parties) <= set(other.parties)
    if happening.telling.rule.sequel != other.telling.rule.sequel:
        return False
    return happening.actor in (None, other.actor) and happening.victim in (None, other.victim)
