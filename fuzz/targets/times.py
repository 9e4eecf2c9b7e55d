"""The time grammar of each language: the tagger over a text, and `normalize` over a phrase."""

import re
from random import Random

from fuzz import material
from fuzz.properties import check_tagged
from timeloom.lang import list_languages
from timeloom.model.timex_scores import TimexScores
from timeloom.segments import split_sentences
from timeloom.times.datelines import find_stated_date
from timeloom.times.phrase import explain_time, get_tagger, read_phrase

MOST_BYTES = 400
FIELD = re.compile(r"\S+")
_LOCALES = (None, "en-US", "sv-SE")
_VERDICTS = (
    TimexScores(1, 1, 0, 0),
    TimexScores(1, 0, 1, 0),
    TimexScores(1, 0, 0, 1),
    TimexScores(0.5, 0, 1, 0),
)


def seeds() -> list[str]:
    return material.example_texts()


def words() -> list[str]:
    known = {
        word for lang in list_languages() for word in get_tagger(lang, None, None).grammar.words
    }
    return [*sorted(known), *seeds()]


def check(data: bytes) -> bool:
    # The input decides its own settings, so that a finding repeats.
    text, pick = data.decode(errors="surrogateescape"), Random(data).choice
    date, event = pick(material.DATES), pick(material.DATES)
    locale, found = pick(_LOCALES), False
    for lang in list_languages():
        tagger = get_tagger(lang, locale, None)
        expressions = tagger.find(
            text, split_sentences(text, lang), lambda spans: [pick(_VERDICTS) for _ in spans]
        )
        times = tagger.anchor(text, expressions, date, {"t1": ("e1", event)} if event else {})
        check_tagged(text, times)
        tagger.notes(times, find_stated_date(tagger, text))
        readings = read_phrase(text, tagger, date)
        check_tagged(text, [time for _, time in readings])
        found |= any(explain_time(*reading, date) for reading in readings)
    return found
