"""Measures a model with default settings, on dev or on the test sets.

python benchmarks/accuracy.py --corpora DIR [--split test] [--model DIR] [--only NAME...]
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
from msgspec.structs import replace

import timeloom
from timeloom.corpora import CORPORA, Labelled
from timeloom.corpora import labelled as sets
from timeloom.corpora.timebank import DENSE
from timeloom.corpora.timeml import documents_in
from timeloom.events.lexicon import load_lexicon
from timeloom.links.analysis import analyze_pairs
from timeloom.links.scores import INVERTED
from timeloom.links.timegraph import get_relation_probabilities
from timeloom.model.labels import LINK_LABELS
from timeloom.reasoner import check
from timeloom.reasoner.relations import INVERSE, get_canonical_relation
from timeloom.segments import split_sentences, split_words
from timeloom.values import get_value_bounds
from timeloom.values.interval import Interval

# What the probability of VAGUE is multiplied by before the likeliest label is taken. Chosen on dev.
VAGUE_WEIGHTS = {"matres": 1.0, "dense": 0.6}
STARTS = [sets.STARTS_BEFORE, sets.STARTS_AFTER, sets.STARTS_WITH, sets.UNKNOWN]
BINS = 10


class FirstStage:
    """Stands in for the graph stage, and changes nothing."""

    def score_rows(self, analysis, rows):
        linked = analysis.scored.get_probabilities("linked", rows)
        return get_relation_probabilities(analysis.scored, rows), np.insert(linked, 1, 0, axis=1)


class Measures:
    def __init__(self, loom: timeloom.Pipeline, corpora: Path, split: str) -> None:
        self.loom, self.corpora, self.split = loom, corpora, split
        self.read = cache(lambda name, split=split: list(CORPORA[name].read(corpora, split)))
        self.news = self.read("platinum" if split == "test" else "tbaq")
        self.gold = [each.document for each in self.news]
        self.found = cache(lambda given=None: list(loom.pipe(self.gold, given=given)))

    def tempeval(self) -> Iterator[str]:
        yield f"from raw text\n{timeloom.score(self.gold, self.found())}"
        for given in ("entities", "pairs"):
            measure = timeloom.score(self.gold, self.found(given))["awareness"]
            yield f"awareness, {given} given: {_with_interval(measure)}"
        outputs = [each for given in (None, "entities", "pairs") for each in self.found(given)]
        yield f"contradictions in the output: {sum(len(check(each)) for each in outputs)}"

    def stacking(self) -> Iterator[str]:
        """What the graph stage gains over the network's own probabilities."""
        plain = timeloom.load(self.loom.network.directory)
        plain._graph_stage = FirstStage()
        for given in ("pairs", "entities"):
            outputs = plain.pipe(self.gold, given=given), self.found(given)
            without, within = (timeloom.score(self.gold, each)["awareness"].f1 for each in outputs)
            yield f"graph stage, {given} given: from {without:.1f} to {within:.1f}"

    def calibration(self) -> Iterator[str]:
        """Each link's confidence against whether gold agrees, on the pairs that gold links."""
        for given in ("pairs", None):
            outcomes = []
            for gold, found in zip(self.gold, self.found(given), strict=True):
                truth = {
                    (a, b): get_canonical_relation(name)
                    for a, name, b, _ in _triples(gold, "TLINK")
                }
                truth |= {(b, a): INVERSE.get(name) for (a, b), name in truth.items()}
                outcomes += [
                    (confidence, truth[a, b] == get_canonical_relation(name))
                    for a, name, b, confidence in _triples(found, "TLINK")
                    if (a, b) in truth
                ]
            confidences, right = np.array(outcomes).T
            bins = np.minimum(confidences * BINS, BINS - 1).astype(int)
            error = np.abs(np.bincount(bins, confidences - right)).sum() / len(right)
            yield f"calibration error, {given or 'nothing'} given: {error:.3f} ({len(right)} links)"

    def subordination(self) -> Iterator[str]:
        complete = [number for number, each in enumerate(self.news) if "governs" in each.complete]
        for kind in ("SLINK", "ALINK") if complete else ():
            gold, found = (
                {(n, *each[:3]) for n in complete for each in _triples(side[n], kind)}
                for side in (self.gold, self.found("entities"))
            )
            yield f"{kind}, entities given: {_f1(len(gold & found), len(found), len(gold))}"

    def matres(self) -> Iterator[str]:
        counts = Counter(self._answers(self.news, "matres", STARTS))
        vague = len(STARTS) - 1
        right = sum(counts[label, label] for label in range(vague))
        gold, found = (sum(n for key, n in counts.items() if key[i] != vague) for i in (0, 1))
        yield f"MATRES: {_f1(right, found, gold)}"

    def dense(self) -> Iterator[str]:
        answers = list(self._answers(self.read("tbaq"), "dense", list(DENSE.values())))
        right = sum(gold == found for gold, found in answers)
        yield f"TimeBank-Dense, event pairs: {_f1(right, len(answers), len(answers))}"

    def rank(self) -> Iterator[str]:
        for name, corpus, dialect in (
            ("TimeSET", "timeset", "matres"),
            ("TDDiscourse", "tbaq", "discourse"),
        ):
            errors = Counter()
            for each in (each for each in self.read(corpus) if each.dialects[dialect]):
                events = {event.id: event for event in self._with_events(each).events}
                for a, b, relations in each.dialects[dialect]:
                    earlier = relations <= sets.STARTS_BEFORE
                    if (earlier or relations <= sets.STARTS_AFTER) and {a, b} <= events.keys():
                        errors["pairs"] += 1
                        errors["rank"] += (events[a].rank < events[b].rank) != earlier
                        errors["reading"] += (events[a].start < events[b].start) != earlier
            ratio = errors["rank"] / errors["reading"]
            yield f"{name}: errors of rank over reading order {ratio:.3f} {dict(errors)}"

    def dating(self) -> Iterator[str]:
        """Each event's `when` against the time that the crowd chose as its reference."""
        counts = Counter()
        for each in self.read("tdg"):
            found = self._with_events(each)
            wanted = _reference_spans(each, found)
            counts["gold"] += len(wanted)
            for event in found.events:
                if event.id in wanted or event.when:
                    counts[
                        _dating_outcome(get_value_bounds(event.when or ""), wanted.get(event.id))
                    ] += 1
        yield f"dating, temporal dependency graphs: {dict(sorted(counts.items()))}"

    def coreference(self) -> Iterator[str]:
        right = found = gold = 0
        for each in self.read("meantime", "dev"):
            events = {event.id for event in each.document.events}
            truth = _pairs(chain & events for chain in each.chains)
            timeline = timeloom.Timeline(self._with_events(each))
            merged = _pairs({event.id for event in entry.mentions} for entry in timeline)
            right, found, gold = right + len(truth & merged), found + len(merged), gold + len(truth)
        yield f"coreference, MEANTIME dev: {_f1(right, found, gold)}"

    def times(self) -> Iterator[str]:
        for name in ("wikiwars", "tweets"):
            gold = list(documents_in(self.corpora, name, "dev"))
            report = timeloom.score(gold, self.loom.pipe(gold))
            yield f"{name} dev, time value: {_with_interval(report['time_value'])}"

    def _with_events(self, labelled: Labelled) -> timeloom.Document:
        """The pipeline's output on gold events, and on its own times."""
        timed = self.loom(labelled.document, only="times")
        return self.loom(replace(timed, events=labelled.document.events), given="entities")

    def _answers(self, corpus: list[Labelled], dialect: str, labels: list[frozenset[str]]):
        """The gold and the found label of each pair of events, from that corpus's own output."""
        table = np.array([[name in label for label in labels] for name in LINK_LABELS], float)
        table[-1] *= VAGUE_WEIGHTS[dialect]
        for each in corpus:
            document = each.document
            events = {event.id for event in document.events}
            gold = [one for one in each.dialects[dialect] if {one.source, one.target} <= events]
            if pairs := [(one.source, one.target) for one in gold]:
                words = split_words(document.text, split_sentences(document.text))
                lexicon = load_lexicon(self.loom.lang)
                analysis = analyze_pairs(self.loom.network, lexicon, document, words, pairs)
                rows, backwards = analysis.find_rows(pairs)
                chances = analysis.scored.get_probabilities(dialect, rows)
                chances = np.where(backwards[:, None], chances[:, INVERTED], chances)
                found = (chances @ table).argmax(axis=1).tolist()
                yield from zip((labels.index(one.relations) for one in gold), found, strict=True)


def _triples(document: timeloom.Document, kind: str) -> list[tuple]:
    """Links with each end named by where it stops in the text."""
    ends = {each.id: each.end for each in (*document.events, *document.times)}
    return [
        (ends.get(link.source), link.relation, ends.get(link.target), link.confidence)
        for link in document.links
        if link.kind == kind
    ]


def _reference_spans(labelled: Labelled, found: timeloom.Document) -> dict[str, tuple[int, int]]:
    """The stretch that each event lies within, by the pipeline's value for its reference time."""
    spans = {"t0": get_value_bounds(found.date or "")} | {
        gold.id: get_value_bounds(time.value)
        for gold in labelled.document.times
        for time in found.times
        if time.start < gold.end and gold.start < time.end
    }
    return {
        event: spans[time]
        for event, time, relations in labelled.dialects["reference"]
        if relations == sets.INSIDE | sets.COINCIDES and spans.get(time)
    }


def _dating_outcome(found: Interval | None, wanted: Interval | None) -> str:
    if not found or not wanted:
        return "dated only by us" if found else "left undated"
    if wanted[0] <= found[0] and found[1] <= wanted[1]:
        return "right"
    return "coarser" if found[0] <= wanted[0] and wanted[1] <= found[1] else "wrong"


def _pairs(groups) -> set[tuple[str, str]]:
    return {pair for group in groups for pair in combinations(sorted(group), 2)}


def _with_interval(measure) -> str:
    low, high = measure.interval
    figures = f"P {measure.precision:.1f} R {measure.recall:.1f} F1 {measure.f1:.1f}"
    return f"{figures} ({low:.1f} to {high:.1f})"


def _f1(right: int, found: int, gold: int) -> str:
    precision, recall = 100 * right / max(found, 1), 100 * right / max(gold, 1)
    f1 = 200 * right / max(found + gold, 1)
    return f"P {precision:.1f} R {recall:.1f} F1 {f1:.1f} ({found} found, {gold} gold)"


def main() -> None:
    names = [name for name in vars(Measures) if not name.startswith("_")]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--corpora", type=Path, required=True)
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    parser.add_argument("--model", default="en")
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    arguments = parser.parse_args()
    measures = Measures(timeloom.load(arguments.model), arguments.corpora, arguments.split)
    for name in arguments.only:
        for line in getattr(measures, name)():
            print(line, flush=True)


if __name__ == "__main__":
    main()
