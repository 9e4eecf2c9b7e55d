import pytest

from timeloom.model.timex_scores import TimexScores
from timeloom.segments import split_sentences
from timeloom.times import Tagger

TENSES = {"past": (0.96, 0.02, 0.02), "future": (0.02, 0.02, 0.96)}


@pytest.fixture(scope="session")
def tagger():
    return Tagger()


@pytest.fixture(scope="session")
def tag(tagger):
    """The times of a text. With `tense`, a judge hears that tense in every sentence."""

    def run(text, date="2024-06-12", tense=None, using=tagger, events=None):
        def judge(spans):
            return [TimexScores(0.5, *TENSES[tense])] * len(spans)

        found = using.find(text, split_sentences(text), judge if tense else None)
        return using.anchor(text, found, date, events or {})

    return run


@pytest.fixture(scope="session")
def values(tag):
    return lambda *arguments, **options: [time.value for time in tag(*arguments, **options)]
