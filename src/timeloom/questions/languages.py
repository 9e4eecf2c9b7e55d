"""Which languages a timeline is asked in."""

from collections import Counter
from functools import cache

from timeloom.lang import DEFAULT, get_language_code
from timeloom.pipeline import Pipeline, load
from timeloom.questions.reading.library import language_of
from timeloom.timeline import Chronology

_shipped = cache(load)


def shipped_for(timeline: Chronology) -> Pipeline:
    """The pipeline for the language that most of the documents are in."""
    codes = Counter(get_language_code(own.lang) for own in timeline.documents)
    return _shipped(next(iter(codes.most_common(1)), (DEFAULT,))[0])


def languages_in(timeline: Chronology, pipeline: Pipeline) -> list[str]:
    """The languages of the documents, the pipeline's first."""
    codes = {language_of(own, pipeline) for own in timeline.documents} or {pipeline.lang}
    return sorted(codes, key=lambda code: (code != pipeline.lang, code))
