"""Who and what a report's phrases refer to. A driver stands for the vehicle."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from timeloom.scene.kinds import KINDS
from timeloom.scene.reading.phrases import Item, Phrase, Sentence
from timeloom.scene.reading.tellings import Telling
from timeloom.scene.reading.vocabulary import Vocabulary

# The type of what is only called a vehicle, and of a person.
ANY_VEHICLE, PERSON = "vehicle", "person"
_UNKNOWN_GENDER = "any"
_NEW = frozenset(["other", "further", "oncoming", "behind", "ahead", "overtaken"])
_MOST_IN_GROUP = 6


@dataclass(eq=False)
class Entity:
    type: str
    color: str | None = None
    gender: str = _UNKNOWN_GENDER
    # What a person travels in. A pedestrian travels in an entity of that type.
    vehicle: "Entity | None" = None
    mentions: list[Item] = field(default_factory=list)
    traits: set[str] = field(default_factory=set)
    # Named only as one of several, so far.
    anonymous: bool = False
    implied: bool = False
    # An ambulance is no party to the accident, unless the report makes it one.
    rescuer: bool = False

    @property
    def is_vehicle(self) -> bool:
        return not self.rescuer and (self.type == ANY_VEHICLE or self.family == "vehicle")

    @property
    def family(self) -> str | None:
        return KINDS[self.type].family if self.type in KINDS else None

    @property
    def body(self) -> "Entity":
        return self.vehicle or self

    def fits(self, type: str, color: str | None) -> bool:
        # A van is a kind of car to many writers.
        same = self.type == type or (type, self.type) == ("car", "van")
        vague = self.is_vehicle and type == ANY_VEHICLE
        vague = vague or (self.type == ANY_VEHICLE and Entity(type).is_vehicle)
        vague = vague or (type == "animal" and self.type in ("moose", "deer"))
        return (same or vague) and (not color or self.color in (None, color))


def first_named(entity: Entity) -> int:
    return entity.mentions[0].first if entity.mentions else 0


def _heads(entity: Entity) -> list[str]:
    return [item.phrase.head for item in entity.mentions if item.phrase]


class Referents:
    """Reads the sentences in order. `of` then has the entities that each phrase names."""

    def __init__(self, words: Vocabulary, tellings: Sequence[Telling]) -> None:
        self.of: dict[Item, list[Entity]] = {}
        # The one that was mentioned last comes last.
        self.entities: list[Entity] = []
        self._words, self._tellings = words, tellings
        self._subjects: list[Entity] = []
        self._in_sentence: list[Entity] = []
        # Those who were last named together, or last met.
        self._together: list[Entity] = []

    def read(self, sentence: Sentence) -> None:
        own, items = [each for each in self._tellings if each.sentence is sentence], sentence.items
        taken = {item for each in own for item in each.victims}
        riders = {
            items[places["person"]]: items[places["vehicle"]]
            for pattern in self._words.aboard
            for places, _ in sentence.matches(pattern)
            # "A man who drove into a bus" is not in the bus.
            if items[places["vehicle"]] not in taken or items[places["person"]] in taken
        }
        riders |= {one: other for one, other in pairwise(items) if one.phrase and one.phrase.owns}
        self._in_sentence = []
        for place, item in enumerate(items):
            if item.phrase:
                self.of[item] = self._resolved(sentence, place, item.phrase, own, item in riders)
                self._remember(item, item.phrase, own)
                for person, vehicle in riders.items():
                    self._board(person, vehicle)

    def _remember(self, item: Item, phrase: Phrase, own: list[Telling]) -> None:
        found = self.of[item]
        roles = [each for each in own if item in (*each.actors, *each.victims)]
        for entity in found:
            if self._words.has(phrase.head, "rescuer"):
                is_party = any(each.rule.type not in ("drive", "stop") for each in roles)
                entity.rescuer = not is_party and (entity.rescuer or not entity.mentions)
            self._mentioned(entity, item, phrase, len(found) == 1)
        for each in roles:
            if item in each.victims and each.actors:
                self._together = [*self.of.get(each.actors[0], []), *found]
        self._together = found if len(found) > 1 else self._together
        acts = any(item in (each.victims if each.rule.passive else each.actors) for each in roles)
        if acts or len(self._in_sentence) == len(found):
            self._subjects += found

    def add(self, entity: Entity) -> Entity:
        self.entities.append(entity)
        return entity

    def bodies(self, items: Iterable[Item]) -> list[Entity]:
        return list(dict.fromkeys(each.body for item in items for each in self.of.get(item, [])))

    def _mentioned(self, entity: Entity, item: Item, phrase: Phrase, alone: bool) -> None:
        for each in dict.fromkeys([entity.body, entity]):
            self.entities.remove(each)
            self.entities.append(each)
            each.mentions.append(item)
        self._in_sentence.append(entity)
        body = entity.body
        body.anonymous = body.anonymous and not alone
        if phrase.group in ("thing", "rider"):
            body.color = body.color or phrase.color
            body.traits |= phrase.traits
            body.type = phrase.meaning if body.type == ANY_VEHICLE else body.type
        if entity.type == PERSON and phrase.meaning in ("male", "female"):
            entity.gender = phrase.meaning

    def _board(self, person: Item, vehicle: Item) -> None:
        vehicles = [each for each in self.of.get(vehicle, []) if each.is_vehicle]
        for each in self.of.get(person, []):
            if each.type == PERSON and not each.vehicle and len(vehicles) == 1:
                each.vehicle = vehicles[0]

    def _resolved(
        self, sentence: Sentence, place: int, phrase: Phrase, own: list[Telling], boards: bool
    ) -> list[Entity]:
        item = sentence.items[place]
        rivals = self.bodies(
            other
            for each in own
            for one, others in ((each.actors, each.victims), (each.victims, each.actors))
            if item in one
            for other in (*one, *others)
        )
        free = [each for each in self.entities if each.body not in rivals]
        if phrase.group == "pronoun":
            # In "hit the car so that it overturned", "it" is not the subject.
            caused = self._words.find("results", sentence.forms(place - 2, place)) is not None
            is_victim = any(item in each.victims and not each.rule.passive for each in own)
            return self._pronoun(phrase, free, caused, is_victim)
        if phrase.group == "person":
            return self._person(phrase, free)
        before = sentence.items[place - 1] if place else None
        if before and before.phrase and before.phrase.owns and phrase.group == "thing":
            owned = self.bodies([before])
            if owned and owned[0].fits(phrase.meaning, phrase.color):
                return owned[:1]
        if phrase.count != 1:
            return self._several(phrase, free, own)
        if phrase.group == "rider":
            return [self._rider(phrase, free, own, boards)]
        return [self._thing(phrase, free, own) or self.add(Entity(phrase.meaning))]

    def _by_salience(self, entities: list[Entity]) -> list[Entity]:
        """The latest subject first, and then the latest mentioned."""
        subjects = [each for one in reversed(self._subjects) for each in (one, one.body)]
        return [each for each in dict.fromkeys([*subjects, *entities[::-1]]) if each in entities]

    def _pronoun(
        self, phrase: Phrase, free: list[Entity], caused: bool, is_victim: bool
    ) -> list[Entity]:
        vehicles = [each for each in free if each.is_vehicle]
        if phrase.meaning == "subject":
            return self._subjects[-1:]
        if phrase.meaning == "they":
            several = self._together or (vehicles[-2:] if len(vehicles) > 1 else [])
            return several[: phrase.count or None]
        if phrase.meaning == "it":
            things = [each for each in free if each.type not in (PERSON, "pedestrian")]
            if is_victim or caused:
                return ((things or free) if is_victim else vehicles)[-1:]
            moving = [each for each in things if each.family != "obstacle"]
            # In "he passed a van as it turned", his own vehicle has not been named.
            named = [each for each in vehicles if each in self._in_sentence]
            return self._by_salience(named or vehicles or moving)[:1]
        return self._person(phrase, free)

    def _person(self, phrase: Phrase, free: list[Entity]) -> list[Entity]:
        people = self._by_salience([each for each in free if each.type == PERSON])
        if phrase.count != 1:
            return [self.add(Entity(PERSON))]
        genders = (
            [phrase.meaning] if phrase.meaning == "self" else [phrase.meaning, _UNKNOWN_GENDER]
        )
        if phrase.meaning == _UNKNOWN_GENDER:
            genders += ["male", "female"]
        for gender in genders if phrase.definite else ():
            if fitting := [each for each in people if each.gender == gender]:
                return fitting[:1]
        return [self.add(Entity(PERSON, gender=phrase.meaning))]

    def _rider(
        self, phrase: Phrase, free: list[Entity], own: list[Telling], boards: bool
    ) -> Entity:
        if boards and not phrase.owns:
            return self.add(Entity(PERSON))
        if phrase.meaning == ANY_VEHICLE and not phrase.traits:
            vehicles = self._by_salience([each for each in free if each.is_vehicle])
            # A cyclist is not called the driver.
            vehicle = next((each for each in vehicles if each.type != "bicycle"), None)
        else:
            vehicle = self._thing(phrase, free, own)
        people = [each for each in reversed(free) if each.type == PERSON]
        person = next((each for each in people if vehicle and each.vehicle is vehicle), None)
        if not person and not vehicle and phrase.definite:
            person = next((each for each in people if not each.vehicle), None)
        person = person or self.add(Entity(PERSON))
        if vehicle or phrase.meaning != ANY_VEHICLE:
            person.vehicle = vehicle or self.add(Entity(phrase.meaning))
        return person

    def _thing(self, phrase: Phrase, free: list[Entity], own: list[Telling]) -> Entity | None:
        fitting = [each for each in free if each.fits(phrase.meaning, phrase.color)]
        if "further" in phrase.traits and not phrase.definite:
            return None
        if not phrase.definite:
            here = [each.body for each in self._in_sentence]
            known = [each for each in fitting if each.anonymous or each not in here]
            known.sort(key=first_named)
            return next((each for each in known if self._is_retold(each, phrase, own)), None)
        named = [each for each in fitting if self._is_named(each, phrase)]
        if phrase.traits & _NEW and not named:
            # "The other car" is not the one that the story is about.
            others = self._by_salience(fitting)
            about = self._by_salience([each for each in self.entities if each.is_vehicle])[:1]
            anonymous = [each for each in others if each.anonymous]
            return next((each for each in (*anonymous, *others) if each not in about), None)
        if "first" in phrase.traits and fitting:
            return min(fitting, key=first_named)
        if self._words.has(phrase.head, "make") and not named:
            fitting = [each for each in fitting if not self._makes(each)]
        exact = [each for each in fitting if each.type == phrase.meaning]
        # "Personbilen" is the one that was called "en personbil", and not the police car.
        alike = [each for each in exact if any(map(phrase.head.startswith, _heads(each)))]
        return next(iter(self._by_salience(named or alike or exact or fitting)), None)

    def _makes(self, entity: Entity) -> set[str]:
        return {head[:3] for head in _heads(entity) if self._words.has(head, "make")}

    def _is_named(self, entity: Entity, phrase: Phrase) -> bool:
        """Whether it was told apart in the same way before."""
        if phrase.color:
            return entity.color == phrase.color
        if self._words.has(phrase.head, "make"):
            return phrase.head[:3] in self._makes(entity)
        return bool(phrase.traits - {"first", "other"} & entity.traits)

    def _is_retold(self, entity: Entity, phrase: Phrase, own: list[Telling]) -> bool:
        """News tells an accident twice, and says "a car" both times."""
        if entity.anonymous:
            return True
        told = {
            each.rule.type
            for each in self._tellings
            if each not in own and entity in self.bodies([*each.actors, *each.victims])
        }
        if not told:
            return not phrase.traits & _NEW
        repeated = told & {each.rule.type for each in own} - {"drive"}
        parties = {item for each in own for item in (*each.actors, *each.victims)}
        strangers = [item for item in parties if item.phrase and "further" in item.phrase.traits]
        return bool(repeated) and not strangers

    def _several(self, phrase: Phrase, free: list[Entity], own: list[Telling]) -> list[Entity]:
        fitting = [each for each in free if each.fits(phrase.meaning, None)]
        fitting.sort(key=first_named)
        if phrase.definite and len(fitting) < 2 and phrase.meaning == "car":
            fitting = [each for each in free if each.is_vehicle]
        known = [each for each in fitting if phrase.definite or self._is_retold(each, phrase, own)]
        if len(known) > 1 and not phrase.traits & _NEW:
            return known[-phrase.count :]
        count = min(phrase.count or 2, _MOST_IN_GROUP)
        return [self.add(Entity(phrase.meaning, anonymous=True)) for _ in range(count)]
