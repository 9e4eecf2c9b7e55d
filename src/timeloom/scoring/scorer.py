"""Pairs documents, sums their counts, and resamples them for intervals."""

from collections.abc import Iterable
from importlib.metadata import version
from itertools import zip_longest
from typing import TYPE_CHECKING

from timeloom.document import Document
from timeloom.errors import InputError, UsageError
from timeloom.scoring.awareness import count_awareness
from timeloom.scoring.entities import Counts, count_events, count_times
from timeloom.scoring.report import Measure, Report

if TYPE_CHECKING:
    from numpy import float64
    from numpy.typing import NDArray

Documents = Document | Iterable[Document]


def score(gold: Documents, found: Documents, *, resamples: int = 1000, seed: int = 0) -> Report:
    """Scores `found` against `gold`, pairing documents by id. `resamples=0` skips the intervals.

    A gold document that `found` lacks counts as wholly missed. Other documents are left out.
    """
    if resamples < 0 or seed < 0:
        raise UsageError(f"resamples and seed must be 0 or more, not {resamples} and {seed}")
    pairs, notes = _pair(_by_id(gold, "gold"), _by_id(found, "found"))
    counts = [_count(truth, guess) for truth, guess in pairs]
    measures = {
        name: _measure([row[name] for row in counts], resamples, seed)
        for name in counts[0]
        # A corpus of times alone says nothing about events or links.
        if any(row[name].gold for row in counts)
    }
    signature = (
        f"timeloom:{version('timeloom')}|metric:tempeval3|documents:{len(pairs)}"
        f"|during:simultaneous|values:string|resamples:{resamples}|seed:{seed}"
    )
    if not measures:
        raise InputError("the gold documents have no times, events or links to score against")
    return Report(measures, len(pairs), signature, notes)


def _by_id(documents: Documents, side: str) -> dict[str, Document]:
    by_id: dict[str, Document] = {}
    for document in [documents] if isinstance(documents, Document) else documents:
        if document.id in by_id:
            raise InputError(f"two {side} documents have the id {document.id!r}: ids must differ")
        by_id[document.id] = document
    if not by_id:
        raise InputError(f"there are no {side} documents to score")
    return by_id


def _pair(
    gold: dict[str, Document], found: dict[str, Document]
) -> tuple[list[tuple[Document, Document]], tuple[str, ...]]:
    if len(gold) == len(found) == 1:
        return list(zip(gold.values(), found.values(), strict=True)), ()
    missing, extra = sorted(gold.keys() - found.keys()), sorted(found.keys() - gold.keys())
    if len(missing) == len(gold):
        raise InputError(
            f"no document has the same id on both sides: gold has {_some(missing)}, "
            f"and found has {_some(extra)}"
        )
    notes = [f"Not in found, so counted as missed: {_some(missing)}"] if missing else []
    notes += [f"Not in gold, so left out: {_some(extra)}"] if extra else []
    pairs = [(gold[id_], found.get(id_, Document(text=gold[id_].text))) for id_ in sorted(gold)]
    return pairs, tuple(notes)


def _some(ids: list[str]) -> str:
    return ", ".join(map(repr, ids[:3])) + (f" and {len(ids) - 3} more" if len(ids) > 3 else "")


def _count(gold: Document, found: Document) -> dict[str, Counts]:
    if gold.text.rstrip() != found.text.rstrip():
        at = next(n for n, (a, b) in enumerate(zip_longest(gold.text, found.text)) if a != b)
        raise InputError(
            f"{gold.id or 'document'}: the texts differ at character {at} "
            f"(gold {gold.text[at : at + 20]!r}, found {found.text[at : at + 20]!r}); "
            "scoring needs both sides to annotate the same text"
        )
    return {
        **count_times(gold.times, found.times),
        **count_events(gold.events, found.events),
        "awareness": count_awareness(gold, found),
    }


def _measure(documents: list[Counts], resamples: int, seed: int) -> Measure:
    import numpy as np

    counts = np.array(documents, dtype=float)
    total = counts.sum(axis=0)
    interval = None
    if resamples and len(counts) > 1:
        random = np.random.default_rng(seed)
        sums = [random.choice(counts, len(counts)).sum(axis=0) for _ in range(resamples)]
        low, high = np.percentile(_percentages(np.array(sums).T)[2], [2.5, 97.5])
        interval = float(low), float(high)
    precision, recall, f1 = map(float, _percentages(total))
    return Measure(precision, recall, f1, interval, int(total[1]), int(total[3]))


def _percentages(counts: "NDArray[float64]") -> "tuple[NDArray[float64], ...]":
    right, found, recalled, gold = counts
    precision, recall = 100 * right / found.clip(1), 100 * recalled / gold.clip(1)
    return precision, recall, 2 * precision * recall / (precision + recall).clip(1e-9)
