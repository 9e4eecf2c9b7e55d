"""The places where a report tells of an event, before it is known who its phrases refer to.

Patterns find them, so an event is found even if the network did not tag its word.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from timeloom.document import Event
from timeloom.events.tree import Tree
from timeloom.scene.reading.clauses import Clauses, Standing
from timeloom.scene.reading.phrases import Item, Sentence
from timeloom.scene.reading.vocabulary import Rule, Vocabulary

_HUMAN = ("male", "female", "self")
_STANDING_STILL = Rule("stop", ())
# One who "was about to turn" when hit had begun to. One who "tried to stop" had not stopped.
_CAN_BE_BEGUN = ("overtake", "turn", "brake")


@dataclass(frozen=True, eq=False)
class Telling:
    """`place` is the item of its own word, and `clause` the words that are about it alone."""

    rule: Rule
    sentence: Sentence
    place: int
    end: int
    actors: list[Item]
    victims: list[Item]
    clause: list[str]
    standing: Standing = "told"
    # The item that opens its clause, or -1.
    opener: int = -1
    # The pipeline's event at its word.
    event: Event | None = None

    @property
    def word(self) -> int:
        return self.sentence.items[self.place].end - 1

    def quote(self, tree: Tree) -> str:
        items = self.sentence.items
        end = self.end - (self.end > self.place + 1 and items[self.end - 1].phrase is not None)
        return tree.get_text(items[self.place].first, items[end - 1].end)


def looks_back(event: Event | None) -> bool:
    """As "had overturned" does."""
    return event is not None and event.tense == "PAST" and event.aspect.startswith("PERFECTIVE")


def find_tellings(
    sentence: Sentence, tree: Tree, words: Vocabulary, events: Mapping[int, Event]
) -> list[Telling]:
    """`events` has the pipeline's events by word."""
    found: dict[tuple[int, str], tuple[Rule, dict[str, int], int]] = {}
    for pattern, rule in words.rules:
        for places, end in sentence.matches(pattern):
            victim = sentence.items[places["victim"]].phrase if "victim" in places else None
            if rule.victim in (None, victim and victim.meaning):
                found.setdefault((places["word"], rule.type), (rule, places, end))
    # "Körde" alone is driving, but not as a part of "körde om".
    specific = {place for place, type in found if type != "drive"}
    matches = [each for (at, type), each in found.items() if type != "drive" or at not in specific]
    verbs = {places["word"] for rule, places, _ in matches if not rule.noun}
    objects = {at for _, places, _ in matches for name, at in places.items() if name != "word"}
    nouns = {places["word"] for rule, places, _ in matches if rule.noun}
    clauses = Clauses(sentence, tree, words, verbs, nouns, objects)
    tellings = [_telling(sentence, clauses, events, *each) for each in matches]
    tellings = [each for each in tellings if not _is_bodily(each, words)]
    return sorted([*tellings, *_standing_still(sentence)], key=lambda each: (each.place, each.end))


def _telling(
    sentence: Sentence,
    clauses: Clauses,
    events: Mapping[int, Event],
    rule: Rule,
    places: dict[str, int],
    end: int,
) -> Telling:
    place, items = places["word"], sentence.items
    roles = {role: [places[role]] if role in places else [] for role in ("actor", "victim")}
    if not rule.noun and (rule.passive or "actor" not in places):
        mutual = rule.mutual and "victim" not in places
        roles["victim" if rule.passive else "actor"] = clauses.subjects(place, mutual)
    event = next(
        (events[w] for w in range(items[place].first, items[place].end) if w in events), None
    )
    standing = clauses.standing(place, end, rule.noun)
    opener = clauses.opener(place)
    if standing == "told" and event and event.status != "actual":
        # A verb that is joined to the clause before it inherits a doubt only from a wrong tree.
        joined = clauses.has(place - 1, "conjunction")
        # "A call that a bus had overturned" is no demand.
        alarmed = event.status == "hypothetical" and clauses.has(opener - 1, "alarm")
        standing = "told" if (joined or alarmed) and event.tense == "PAST" else "denied"
    if standing == "attempted" and rule.type not in _CAN_BE_BEGUN:
        standing = "denied"
    if rule.type == "avoid":
        # Its victim was there, whether it was avoided or not.
        standing = "told"
    actors, victims = ([items[at] for at in roles[role]] for role in ("actor", "victim"))
    clause = sentence.forms(*clauses.extent(place, end))
    return Telling(rule, sentence, place, end, actors, victims, clause, standing, opener, event)


def _is_bodily(telling: Telling, words: Vocabulary) -> bool:
    """A rider who is thrown into a ditch does not take the motorcycle along."""
    phrases = (item.phrase for item in telling.actors if item.phrase)
    human = any(each.group in ("person", "rider") or each.meaning in _HUMAN for each in phrases)
    thrown = words.has(telling.sentence.form(telling.place), "bodily")
    return human and thrown and telling.rule.type != "overturn"


def _standing_still(sentence: Sentence) -> Iterator[Telling]:
    """As in "a stationary bus"."""
    for place, item in enumerate(sentence.items):
        if item.phrase and "stationary" in item.phrase.traits:
            yield Telling(_STANDING_STILL, sentence, place, place + 1, [item], [], [])
