"""Lee's method: four classifiers compare endpoints, and their answers make up a relation."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Self, cast

import numpy as np
from scipy.sparse import csr_array
from snowballstemmer import stemmer

from timeloom.document import DOCUMENT_DATE, Link
from timeloom.methods.linear import Classifiers, Examples, Kind, Learner, best_of, hashed
from timeloom.methods.method import Lesson, Method
from timeloom.methods.pairs import SPLITS, Pairs, merged_links
from timeloom.methods.parsing import Parsed
from timeloom.methods.paths import CLAUSES, markers, phrase_path, route
from timeloom.methods.validation import Trial
from timeloom.methods.words import WORDS
from timeloom.methods.work import Work
from timeloom.reasoner.relations import COMPARISONS, TIMEML_RELATIONS

ORDERS = ("before", "equal", "after")
ENDPOINT_PAIRS = ("start-start", "start-end", "end-start", "end-end")
SPLIT = "three"
# For each relation and pair of endpoints, a place in `ORDERS`.
_CONVERSION = np.array([COMPARISONS[name] for name in TIMEML_RELATIONS]) + 1
_stem = lru_cache(2**14)(stemmer("porter").stemWord)


def endpoint_labels(relations: np.ndarray) -> np.ndarray:
    """A row of `ORDERS` for each pair of endpoints."""
    numbers = np.array(list(map(TIMEML_RELATIONS.index, relations.tolist())), dtype=int)
    labels: np.ndarray = np.array(ORDERS)[_CONVERSION[numbers].T]
    return labels


def restore(chances: np.ndarray, reliability: np.ndarray, how: str) -> np.ndarray:
    """Relations from `chances[link, endpoints, order]`, by edit distance ("med") or score ("hs").

    A tie goes to the relation that keeps the answers of the more reliable classifiers.
    """
    kept = chances.argmax(axis=2)[:, None] == _CONVERSION
    scores = chances[:, np.arange(len(ENDPOINT_PAIRS)), _CONVERSION].sum(axis=2)
    trust = (kept * reliability[:, None]).sum(axis=2)
    keys = (scores, trust, kept.sum(axis=2)) if how == "med" else (trust, scores)
    best = np.array(TIMEML_RELATIONS)[np.lexsort(keys)[:, -1]]
    return np.where(chances.any(axis=(1, 2)), best, "")


def examples_of(pairs: Pairs) -> Examples:
    return Examples(_features(pairs), pairs.labels, pairs.groups(SPLIT), pairs.folds)


def tasks(examples: Examples, how: str) -> list[tuple[Examples, Sequence[str]]]:
    """What each classifier learns, with its labels."""
    if how == "baseline":
        return [(examples, TIMEML_RELATIONS)]
    return [(examples._replace(labels=own), ORDERS) for own in endpoint_labels(examples.labels)]


def trial(labels: Sequence[str], kind: Kind, work: Work) -> Trial:
    return Trial(labels, dict.fromkeys(SPLITS[SPLIT], Learner(kind)), True, work)


class Lee(Method, frozen=True):
    """A variant is "svm" or "maxent", and then "-med", "-hs" or "-baseline"."""

    how: str
    classifiers: list[Classifiers]
    # For each group, its classifiers' accuracy in cross-validation.
    reliability: dict[str, list[float]]

    @classmethod
    def train(cls, lesson: Lesson) -> Self:
        kind, how = lesson.variant.split("-")
        examples = examples_of(Pairs(lesson.texts, map(merged_links, lesson.texts)))
        classifiers, right = [], []
        for own, labels in tasks(examples, how):
            chances, learners = trial(labels, cast(Kind, kind), lesson.work).run(own)
            classifiers.append(Classifiers.fit(own, labels, learners))
            right.append(best_of(chances, labels) == own.labels)
        groups = examples.by_group()
        return cls(
            how, classifiers, {g: [float(r[own].mean()) for r in right] for g, own in groups}
        )

    def label(self, text: Parsed, pairs: list[Link]) -> list[Link]:
        asked = Pairs([text], [pairs])
        features, groups = _features(asked), asked.groups(SPLIT)
        chances = np.stack(
            [each.get_probabilities(features, groups) for each in self.classifiers], axis=1
        )
        if self.how == "baseline":
            return asked.answers(best_of(chances[:, 0], TIMEML_RELATIONS), chances.max((1, 2)))[0]
        untrained = [0.0] * len(ENDPOINT_PAIRS)
        reliability = np.array([self.reliability.get(group, untrained) for group in groups])
        relations = restore(chances, reliability.reshape(-1, len(untrained)), self.how)
        return asked.answers(relations, chances.max(axis=2).min(axis=1))[0]


def _features(pairs: Pairs) -> csr_array:
    return hashed(_link_features(text, link.source, link.target) for text, link in pairs)


def _link_features(text: Parsed, source: str, target: str) -> Iterator[str]:
    yield from (f"source {name}" for name in _entity(text, source))
    yield from (f"target {name}" for name in _entity(text, target))
    if DOCUMENT_DATE not in (source, target):
        yield from _relational(text, source, target)


def _entity(text: Parsed, id: str) -> Iterator[str]:
    if event := text.events.get(id):
        yield from (f"tense={event.tense}", f"aspect={event.aspect}", f"pos={event.pos}")
        yield from (f"modal={(event.modality or '').lower()}", f"class={event.class_}")
        yield f"stem={_stem(text.tree.forms[text.heads[id]])}"
    elif id == DOCUMENT_DATE:
        yield "date"
    else:
        yield from WORDS["time_words"].intersection(text.forms(id))
        yield f"plural={not WORDS['plurals'].isdisjoint(text.forms(id))}"


def _relational(text: Parsed, source: str, target: str) -> Iterator[str]:
    """Counts come in bands, as a linear classifier can make little of the numbers themselves."""
    tree = text.tree
    yield f"same sentence={text.sentences[source] == text.sentences[target]}"
    yield f"words={abs(text.heads[source] - text.heads[target]).bit_length()}"
    if way := route(tree, text.heads[source], text.heads[target]):
        up, top, down = phrase_path(tree, way)
        inner = [*up[1:], top, *down[:-1]]
        clauses = sum(label in CLAUSES for label in inner)
        yield from (f"path={up}{top}{down}", f"same phrase={len(inner) <= 2}")
        yield from (f"same clause={clauses <= 1}", f"clauses={clauses}")
        yield f"phrases={len(inner) - clauses}"
        for word in (*way.up, *way.down):
            heads = (
                tree.forms[each] for each in markers(tree, word) + tree.get_children(word, "advmod")
            )
            yield from (f"head={form}" for form in heads if form in WORDS["head_words"])
