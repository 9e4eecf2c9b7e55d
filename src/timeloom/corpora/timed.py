"""Lets a language's time grammar label text that has no labels for times."""

from collections.abc import Sequence

from timeloom.corpora.labelled import Mark
from timeloom.document import Document, Span
from timeloom.lang import get_language_code
from timeloom.model.timex_scores import TimexScores
from timeloom.times.phrase import get_tagger


def time_marks(document: Document, sentences: Sequence[Span]) -> list[Mark]:
    """What the grammar is sure of is a time. What it doubts is left unknown."""
    tagger = get_tagger(get_language_code(document.lang), None, None)

    def found(chance: float) -> set[Span]:
        verdict = TimexScores(chance, 0.0, 1.0, 0.0)
        times = tagger.find(document.text, sentences, lambda spans: [verdict] * len(spans))
        return {(time.start, time.end) for time in times}

    sure = found(0.0)
    return [Mark("time", *span, ("YES",) if span in sure else ()) for span in sorted(found(1.0))]
