"""Turns passages with labelled time values into ranking examples."""

import random
import sys
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from functools import cache, partial
from typing import NamedTuple

from msgspec.structs import replace

from timeloom.corpora import time_templates
from timeloom.corpora.chronology import Passage
from timeloom.corpora.time_values import NEWS, ValueLabel, list_value_labels
from timeloom.pipeline import load
from timeloom.segments import split_sentences, split_words
from timeloom.times import Expression
from timeloom.times.anchoring.candidates import Anchor, Candidate
from timeloom.times.anchoring.ranker import Ranker
from timeloom.times.anchoring.resolver import Resolver
from timeloom.times.grammar import tree
from timeloom.times.phrase import get_tagger
from timeloom.values import get_value_bounds, parse_period, shift_period

# The share of passages that are also used without their date, or with a made-up later one.
_UNDATED_SHARE, _DATED_SHARE = 0.2, 0.5


class TaggedPassage(NamedTuple):
    passage: Passage
    expressions: list[Expression]
    labels: dict[int, ValueLabel]


class Example(NamedTuple):
    passage_id: str
    # The shared features, without and with the encoder's tense.
    queries: list[list[str]]
    candidates: list[list[str]]
    is_gold: list[bool]
    weight: float


def tag_passages(passages: Iterable[Passage]) -> list[TaggedPassage]:
    """Finds each passage's expressions with the shipped model, and aligns the labels to them."""
    tagged, load_once = [], cache(load)
    for passage in passages:
        pipeline, sentences = load_once(passage.lang), split_sentences(passage.text, passage.lang)
        classify = partial(pipeline.network.classify_times, split_words(passage.text, sentences))
        expressions = pipeline.tagger.find(passage.text, sentences, classify)
        labels = {
            index: label
            for label in list_value_labels(passage)
            for index, expression in enumerate(expressions)
            if expression.start < label.end and label.start < expression.end
        }
        tagged.append(TaggedPassage(passage, expressions, labels))
    return tagged


def collect_examples(
    passages: Sequence[TaggedPassage], generator: random.Random, ranker: Ranker | None = None
) -> Iterator[Example]:
    """The decisions of each passage. With `ranker`, only those that follow one of its errors."""
    for tagged in passages:
        for variant in (tagged, *_vary_date(tagged, generator)):
            collector = _Collector(variant, ranker)
            collector.resolve({} if ranker else _derive_events(variant))
            yield from collector.examples


def score_value(value: str, gold: str) -> float:
    """How well `value` agrees with a label: 1 if equal, less if one only contains the other."""
    bounds, first, last = map(get_value_bounds, (value, gold.split("..")[0], gold.split("..")[-1]))
    if not first or not last:
        is_open = gold == "open" or gold.startswith("D")
        if bounds or is_open:
            return float(not bounds and is_open)
        return 1.0 if value == gold else 0.5 * (value[:10] == gold[:10] or value == gold[:7])
    if not bounds:
        return 0.0
    (start, end), (gold_start, gold_end) = bounds[:2], (first.low, last.high)
    has_middle = gold_start <= (start + end - 1) // 2 < gold_end
    has_middle = has_middle or start <= (gold_start + gold_end - 1) // 2 < end
    lengths = sorted((end - start, gold_end - gold_start))
    return has_middle * max(lengths[0], 1) / lengths[1]


class _Collector(Resolver):
    """Records each decision, and follows the gold value or else the choice of `ranker`."""

    def __init__(self, tagged: TaggedPassage, ranker: Ranker | None) -> None:
        self._passage, self._labels, self._ranker = tagged.passage, tagged.labels, ranker
        tagger = get_tagger(self._passage.lang, None, None)
        arguments = self._passage.text, tagged.expressions, self._passage.date
        super().__init__(*tagger.prepare_resolution(*arguments), is_phrase=False)
        self.examples: list[Example] = []
        self._has_erred = False

    def predict(self, index: int, candidates: list[Candidate]) -> list[float]:
        queries = [self.extract_query(index)]
        if queries[0][-1] == "tense none" and (tense := self.classify_tense(index)):
            queries.append([*queries[0][:-1], *tense])
        features = [[*map(sys.intern, candidate.features)] for candidate in candidates]
        is_gold = self._find_gold(index, candidates)
        if any(is_gold) and not all(is_gold) and (self._has_erred or not self._ranker):
            weight = self._labels[index].weight
            self.examples.append(Example(self._passage.id, queries, features, is_gold, weight))
        if not self._ranker:
            return [float(flag) for flag in is_gold]
        probabilities = self._ranker.predict(queries[-1], features)
        self._has_erred |= any(is_gold) and not is_gold[probabilities.index(max(probabilities))]
        return probabilities

    def _find_gold(self, index: int, candidates: list[Candidate]) -> list[bool]:
        meaning, label = self.features.expressions[index].meaning, self._labels.get(index)
        is_inexact = isinstance(meaning, tree.Shift) and not meaning.length.is_exact
        # For these the anchor is ranked and not the value, and only templates label the anchor.
        ranks_anchor = is_inexact or isinstance(meaning, tree.Lasting)
        if not label or (ranks_anchor and self._passage.genre != time_templates.GENRE):
            return [False] * len(candidates)
        scores = [score_value(candidate.value, label.value) for candidate in candidates]
        if label.value.startswith("D") and isinstance(meaning, tree.Shift):
            scores = [
                score * (1 + self._fits_days(meaning, label.value, candidate))
                for score, candidate in zip(scores, candidates, strict=True)
            ]
        is_news = self._passage.genre == NEWS and self._passage.date
        if not any(scores) and not self._has_erred and not is_news:
            # No candidate is right, so the best answer is to leave the value open.
            scores = [score_value(candidate.value, "open") for candidate in candidates]
        return [score > 0 and score >= 0.9 * max(scores) for score in scores]

    def _fits_days(self, meaning: tree.Shift, gold: str, candidate: Candidate) -> bool:
        """Whether the relative days of the candidate's anchor, such as "D+2", lead to `gold`."""
        label = self._labels.get(candidate.anchor.position)
        origin = label.value if label else "D+0" if candidate.anchor.position < 0 else ""
        days = meaning.sign * meaning.length.add_to(0) / 86400
        return origin[:1] == "D" and abs(int(gold[1:]) - int(origin[1:]) - days) <= abs(days) / 12


def _derive_events(tagged: TaggedPassage) -> dict[int, Anchor]:
    """The event anchor that gives each "three weeks after the storm" its gold value."""
    return {
        index: Anchor("event", shift_period(period, meaning.length, -meaning.sign))
        for index, label in tagged.labels.items()
        if isinstance(meaning := tagged.expressions[index].meaning, tree.Shift)
        if meaning.ref == "event" and (period := parse_period(label.value))
    }


def _vary_date(tagged: TaggedPassage, generator: random.Random) -> Iterator[TaggedPassage]:
    """Whether a text has a date says little about its genre, which these variants teach."""
    passage, draw = tagged.passage, generator.random()
    known = {i: label for i, label in tagged.labels.items() if get_value_bounds(label.value)}
    years = [int(label.value[:4]) for label in known.values() if label.value[:4].isdigit()]
    if passage.date and draw < _UNDATED_SHARE:
        yield tagged._replace(passage=replace(passage, date=None))
    elif not passage.date and draw < _DATED_SHARE and years and 1 < max(years) < 2100:
        later = date(max(years) + 1, 1, 1) + timedelta(days=int(10 ** generator.uniform(1, 4)))
        yield TaggedPassage(replace(passage, date=str(later)), tagged.expressions, known)
