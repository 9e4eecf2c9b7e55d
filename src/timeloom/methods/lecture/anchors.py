"""Mani's two classifiers: how a clause moves the reference time, and where it lies against it."""

from collections.abc import Iterator
from typing import NamedTuple, Self

from timeloom.document import DOCUMENT_DATE, Link
from timeloom.links.decoder import Decoder, Proposal
from timeloom.methods.clauses import clause_words, modified_event, temporal_signature
from timeloom.methods.method import Lesson, Method
from timeloom.methods.pairs import ORDERING, Pairs, tlinks
from timeloom.methods.parsing import Parsed
from timeloom.methods.trees import DecisionTree
from timeloom.reasoner import Reasoner

_RELATIONS = {"at": "IS_INCLUDED", "before": "BEFORE", "after": "AFTER"}


class Clause(NamedTuple):
    """`time` is the one that the clause names, or else the nearest in its sentence."""

    event: str
    time: str | None
    features: set[str]


def clauses(text: Parsed) -> list[Clause]:
    """A clause for each event that is a verb."""
    modified = ((time, modified_event(text, time)) for time in text.times)
    named = {found[0]: time for time, found in modified if found}
    found: list[Clause] = []
    for word, id in text.event_at.items():
        if text.tree.tags[word] == "VERB":
            features = {*_own_features(text, word), f"names a time={id in named}"}
            if time := named.get(id) or _nearest_time(text, id):
                features |= {"time in sentence", f"time={text.times[time].type}"}
            if found:
                features.update(_shifts(text, id, time, found[-1]))
            found.append(Clause(id, time, features))
    return found


def derived_labels(text: Parsed, own: list[Clause]) -> Iterator[tuple[str, str]]:
    """Each clause's anchor relation and move, from its event's link to a time.

    A link to a time in the text outranks one to the document's date. A clause with neither is
    "undefined", and keeps the reference time.
    """
    [links] = Pairs([text], [tlinks(text.document)]).links
    to_times = (link for link in links if link.target not in text.events)
    anchors = {link.source: link for link in sorted(to_times, key=lambda a: a.target in text.times)}
    current = _identity(text, DOCUMENT_DATE)
    used = {current}
    for clause in own:
        link = anchors.get(clause.event)
        time = _identity(text, link.target) if link else current
        move = "keep" if time == current else "revert" if time in used else "shift"
        yield ORDERING.get(link.relation, "at").lower() if link else "undefined", move
        used.add(current := time)


class Anchors(Method, frozen=True):
    relations: DecisionTree
    moves: DecisionTree

    @classmethod
    def train(cls, lesson: Lesson) -> Self:
        rows: list[set[str]] = []
        labels: list[tuple[str, str]] = []
        for text in lesson.work.each("deriving labels", lesson.texts):
            own = clauses(text)
            rows += [clause.features for clause in own]
            labels += derived_labels(text, own)
        return cls(*(DecisionTree.fit(rows, [each[task] for each in labels]) for task in (0, 1)))

    def find(self, text: Parsed) -> list[Link]:
        focus, proposals = [DOCUMENT_DATE], []
        for clause in clauses(text):
            move = self.moves.decide(clause.features).label
            if move == "shift" and clause.time:
                focus.append(clause.time)
            elif move == "revert" and len(focus) > 1:
                focus.pop()
            leaf = self.relations.decide(clause.features)
            if relation := _RELATIONS.get(leaf.label):
                option = relation, leaf.accuracy
                proposals.append(Proposal(clause.event, focus[-1], [option], "anchor"))
        return Decoder(Reasoner(text.document)).run(proposals)


def _identity(text: Parsed, id: str) -> str:
    """Two mentions are one reference time if they have one value or, without that, one wording."""
    if not (time := text.times.get(id)):
        return (text.document.date or id)[: len("2024-03-06")]
    return time.text.lower() if time.value.startswith("X") else time.value


def _nearest_time(text: Parsed, event: str) -> str | None:
    word = text.heads[event]
    return min(
        text.times_by_sentence.get(text.sentences[event], ()),
        key=lambda time: abs(text.heads[time] - word),
        default=None,
    )


def _own_features(text: Parsed, word: int) -> Iterator[str]:
    tree = text.tree
    yield from (f"class={text.guesses['event'][word]}", f"role={tree.deprels[word]}")
    yield from temporal_signature(text, word)
    yield from (f"conjunction={form}" for form in tree.get_child_forms(word, "mark", "cc"))
    yield from (f"has={tree.deprels[child]}" for child in tree.get_children(word))
    prepositions = (each for each in clause_words(tree, word) if tree.deprels[each] == "case")
    forms = {tree.forms[each] for each in prepositions} & text.lexicon.prepositions.keys()
    yield from (f"preposition={form}" for form in forms)


def _shifts(text: Parsed, id: str, time: str | None, previous: Clause) -> Iterator[str]:
    word, before = text.heads[id], text.heads[previous.event]
    for name, guesses in text.guesses.items():
        yield from (
            f"previous {name}={guesses[before]}",
            f"{name} shifts={guesses[before] != guesses[word]}",
        )
    yield f"new sentence={text.sentences[id] != text.sentences[previous.event]}"
    yield f"same time={time == previous.time}"
    yield f"previous named a time={'names a time=True' in previous.features}"
    yield f"previous had a time={previous.time is not None}"
