"""Lee's counts, and the experiment that the paper proposes."""

from collections import Counter

import numpy as np

from timeloom.document import Link
from timeloom.methods import lee
from timeloom.methods.linear import Examples, Kind, best_of
from timeloom.methods.measures import accuracy, label_f1, mcnemar
from timeloom.methods.pairs import EVENT_DATE, EVENT_TIME, TIME_TIME, Pairs, inverted, merged_links
from timeloom.methods.parsing import Parsed
from timeloom.methods.tables import Number, Ours
from timeloom.methods.tables.lab import Lab
from timeloom.reasoner.interval_graph import IntervalGraph
from timeloom.reasoner.relations import TIMEML_RELATIONS

_TYPES = {"EE": "E-E", "ET": EVENT_TIME, "ED": EVENT_DATE}
# An event with several instances is several intervals.
_Name = tuple[str, str | None]


def relations(lab: Lab) -> Ours:
    stated, closed, note = _consistent(lab)
    counts = [
        Counter(pairs.labels[pairs.groups(lee.SPLIT) == group].tolist())
        for group in _TYPES.values()
        for pairs in (stated, closed)
    ]
    return Ours({name: [own[name] for own in counts] for name in sorted(TIMEML_RELATIONS)}, [note])


def comparisons(lab: Lab) -> Ours:
    pairs, _, note = _consistent(lab)
    rows = {}
    for name, group in _TYPES.items():
        labels = lee.endpoint_labels(pairs.labels[pairs.groups(lee.SPLIT) == group])
        for ends, own in zip(lee.ENDPOINT_PAIRS, labels, strict=True):
            rows[f"{name} {ends}"] = [int((own == order).sum()) for order in lee.ORDERS]
    return Ours(rows, [note])


def experiment(lab: Lab) -> Ours:
    examples = lee.examples_of(_consistent(lab)[0])
    examples = examples.where(examples.groups != TIME_TIME)
    parts = [examples.groups != "", *(examples.groups == group for group in _TYPES.values())]
    rows: dict[str, list[Number]] = {}
    notes = []
    for kind in ("svm", "maxent"):
        answers, chances = _answers(lab, examples, kind)
        outcomes = {how: own == examples.labels for how, own in answers.items()}
        rows |= {
            f"{kind}, {how}": [accuracy(own[p]) for p in parts] for how, own in outcomes.items()
        }
        golds = lee.endpoint_labels(examples.labels)
        for place, (ends, gold) in enumerate(zip(lee.ENDPOINT_PAIRS, golds, strict=True)):
            found = best_of(chances[:, place], lee.ORDERS)
            rows[f"{kind}, {ends}"] = [accuracy((found == gold)[part]) for part in parts]
            scores = ", ".join(f"{o} {label_f1(gold, found, o):.1f}" for o in lee.ORDERS)
            notes.append(f"F1 of {kind}, {ends}: {scores}.")
        notes.append(f"{kind}: {_broken(chances, outcomes)}")
        notes += [
            mcnemar(f"{kind}: {a} beats {b}", outcomes[a], outcomes[b])
            for a, b in (("med", "baseline"), ("hs", "baseline"), ("hs", "med"))
        ]
    return Ours(rows, notes)


def _broken(chances: np.ndarray, outcomes: dict[str, np.ndarray]) -> str:
    whole = set(map(tuple, lee.endpoint_labels(np.array(TIMEML_RELATIONS)).T.tolist()))
    answers = np.array(lee.ORDERS)[chances.argmax(axis=2)].tolist()
    broken = np.array([tuple(each) not in whole for each in answers])
    shares = ", ".join(f"{how} {accuracy(own[broken]):.1f}" for how, own in outcomes.items())
    return f"{accuracy(broken):.1f}% of answers make no relation. Accuracy on those: {shares}."


def _answers(lab: Lab, examples: Examples, kind: Kind) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """The relations by each way of answering, and the four classifiers' probabilities."""
    tasks = lee.tasks(examples, "hs")
    chances = np.stack([lee.trial(names, kind, lab.work).run(own)[0] for own, names in tasks], 1)
    outcomes = best_of(chances.reshape(-1, 3), lee.ORDERS).reshape(-1, 4)
    outcomes = outcomes == lee.endpoint_labels(examples.labels).T
    reliability = np.zeros(outcomes.shape)
    for _, rows in examples.by_group():
        for held in (examples.folds == fold for fold in np.unique(examples.folds)):
            reliability[rows & held] = outcomes[rows & ~held].mean(axis=0)
    baseline = lee.trial(TIMEML_RELATIONS, kind, lab.work).run(examples).chances
    answers = {how: lee.restore(chances, reliability, how) for how in ("med", "hs")}
    return {"baseline": best_of(baseline, TIMEML_RELATIONS), **answers}, chances


def _consistent(lab: Lab) -> tuple[Pairs, Pairs, str]:
    """The links of the documents without a contradiction, as they are and closed."""
    everything = lab.texts("timebank-opinion")
    closures = {text: own for text in everything if (own := _closure(text)) is not None}
    texts = list(closures)
    note = f"{len(everything) - len(texts)} of {len(everything)} documents contradict themselves"
    stated, closed = Pairs(texts, map(merged_links, texts)), Pairs(texts, closures.values())
    return stated, closed, f"{note} and are left out; Lee left out 42."


def _closure(text: Parsed) -> list[Link] | None:
    """A stated link keeps its direction, and an inferred one reads in the order of the text."""
    graph: IntervalGraph[_Name, Link] = IntervalGraph()
    stated, links = set(), merged_links(text)
    for link in links:
        x, y = (link.source, link.source_instance), (link.target, link.target_instance)
        stated |= {(x, y), (y, x)}
        if graph.add(x, link.relation, y, link) is not None:
            return None
    for x, relation, y in graph.iter_closure():
        if (x, y) not in stated and x[0] != y[0] and relation in TIMEML_RELATIONS:
            link = Link("TLINK", x[0], y[0], relation)
            links.append(
                inverted(link) if text.heads.get(x[0], 0) > text.heads.get(y[0], 0) else link
            )
    return links
