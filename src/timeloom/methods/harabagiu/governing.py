"""ALINKs by clusters of verbs, and SLINKs by a classifier. WordNet grows the words of both."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Self

from msgspec import Struct

from timeloom.corpora.timeml import annotated
from timeloom.document import Link
from timeloom.lang.wordnet import HYPERNYM, WordNet
from timeloom.methods.clauses import temporal_signature
from timeloom.methods.harabagiu.cases import Case, classified, clause_signals, taught
from timeloom.methods.linear import Learner, Linear
from timeloom.methods.pairs import nearby
from timeloom.methods.parsing import Parsed
from timeloom.methods.paths import predicate_path, route
from timeloom.model.labels import SLINKS

_SEEDS = 6
_CLASSES = {
    "I_STATE": "belief",
    "I_ACTION": "belief",
    "PERCEPTION": "perception",
    "REPORTING": "reporting",
}
_NEGATIVE = ("NEG_EVIDENTIAL", "COUNTER_FACTIVE")
# An aspectual verb's own phrase: "began to fall", "ended the strike", "the strike ended".
_IN_PHRASE = ("xcomp", "obj", "nsubj:pass")
_MOST_STEPS = 2
_LEARNER = Learner("svm", 0.03, balance=0.25)


def seeds(uses: Iterable[tuple[str, str]]) -> dict[str, str]:
    """From uses of lemmas in clusters, each cluster's commonest. A lemma joins only one."""
    found: dict[str, str] = {}
    sizes: Counter[str] = Counter()
    for (lemma, cluster), _ in Counter(uses).most_common():
        if lemma not in found and sizes[cluster] < _SEEDS:
            found[lemma] = cluster
            sizes[cluster] += 1
    return found


def grown(clusters: Mapping[str, str], wordnet: WordNet) -> dict[str, str]:
    """Adds each verb whose commonest sense is a seed's, is a way of it, or is defined by it."""
    firsts = ((wordnet.senses(lemma, "VERB")[:1], name) for lemma, name in clusters.items())
    senses = {sense.offset: name for own, name in firsts for sense in own}
    found = {}
    for verb in wordnet.verbs():
        sense = wordnet.senses(verb, "VERB")[0]
        related = [sense.offset, *(to for kind, to in sense.pointers if kind == HYPERNYM)]
        opening = sense.definition.removeprefix("to ").partition(" ")[0]
        names = [*map(senses.get, related), clusters.get(wordnet.lemma(opening, "VERB"))]
        if name := next(filter(None, names), None):
            found[verb] = name
    return found | dict(clusters)


class Aspectual(Struct, frozen=True):
    clusters: dict[str, str]

    @classmethod
    def fit(cls, texts: Sequence[Parsed]) -> Self:
        return cls(grown(seeds(link_uses(texts, "ALINK")), texts[0].wordnet))

    def find(self, text: Parsed) -> list[Link]:
        return [
            Link("ALINK", id, text.event_at[child], relation)
            for word, id in text.event_at.items()
            if (relation := self.clusters.get(text.lemma(word)))
            for child in text.tree.get_children(word, *_IN_PHRASE)
            if child in text.event_at
        ]


class Subordinating(Struct, frozen=True):
    classes: dict[str, str]
    classifier: Linear

    @classmethod
    def fit(cls, texts: Sequence[Parsed]) -> Self:
        uses = [(word, "negative") for word, name in link_uses(texts, "SLINK") if name in _NEGATIVE]
        uses += [
            (text.lemma(text.heads[id]), _CLASSES[event.class_])
            for text in texts
            for id, event in text.events.items()
            if event.class_ in _CLASSES
        ]
        classes = grown(seeds(uses), texts[0].wordnet)
        # Where annotators left SLINKs out, a missing one teaches nothing.
        cases = (
            (_cases(text, classes), [a for a in text.document.links if a.kind == "SLINK"])
            for text in texts
            if "governs" in annotated(text.document).complete
        )
        return cls(classes, Linear.fit_named(*taught(cases), _LEARNER))

    def find(self, text: Parsed) -> list[Link]:
        return classified(self.classifier, list(_cases(text, self.classes)), "SLINK", SLINKS)


def link_uses(texts: Sequence[Parsed], kind: str) -> Iterator[tuple[str, str]]:
    """The lemma that introduces each link of a kind, with the link's relation."""
    for text in texts:
        for link in text.document.links:
            if link.kind == kind and link.source in text.events:
                yield text.lemma(text.heads[link.source]), link.relation


def _cases(text: Parsed, classes: Mapping[str, str]) -> Iterator[Case]:
    """The events that lie close together in a tree, in both orders."""
    own = {id: list(_event(text, id, classes)) for id in text.events}
    for pair in nearby(text, reach=0):
        for source, target in (pair, pair[::-1]) if own.keys() >= set(pair) else ():
            way = route(text.tree, text.heads[source], text.heads[target])
            if way and len(way.up) + len(way.down) <= _MOST_STEPS:
                roles = [[text.tree.deprels[word] for word in side] for side in (way.up, way.down)]
                features = [f"roles={roles}", f"path={predicate_path(text.tree, way)[1]}"]
                features += [f"source {name}" for name in own[source]]
                yield source, target, features + [f"target {name}" for name in own[target]]


def _event(text: Parsed, id: str, classes: Mapping[str, str]) -> Iterator[str]:
    tree, word, event = text.tree, text.heads[id], text.events[id]
    lemma = text.lemma(word)
    yield from (f"lemma={lemma}", f"class={event.class_}", f"meaning={classes.get(lemma)}")
    for place in (-2, -1, 1):
        if 0 <= word + place < len(tree.forms):
            yield f"word{place}={tree.forms[word + place]}"
            yield f"tag{place}={tree.tags[word + place]}"
    yield from (f"signal={signal}" for signal in clause_signals(text, word))
    yield from temporal_signature(text, word)
