import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from timeloom.model.timex_scores import TimexScores
from timeloom.times import Tagger
from timeloom.times.datelines import find_stated_date
from timeloom.values import get_value_bounds, parse_duration, parse_period

TAGGER = Tagger()
EXAMPLES = sorted(
    example.replace("[", "").replace("]", "")
    for production in TAGGER.grammar.productions
    for example in production.rule.examples
)
NUMBERS = st.from_regex(r"[0-9]{1,5}([-/.:,][0-9]{1,4}){0,3}", fullmatch=True)
PIECES = st.one_of(
    st.sampled_from(EXAMPLES), st.sampled_from(sorted(TAGGER.grammar.words)), NUMBERS
)
TIMELY = st.lists(st.tuples(PIECES, st.sampled_from([" ", " ", "", "-", ", ", "\n"]))).map(
    lambda pairs: "".join(piece + gap for piece, gap in pairs)
)
DATES = st.one_of(
    st.none(), st.dates().map(str), st.sampled_from(["0001-01-01", "9999-12-31T23:59"])
)


def get_sort_key(stamp):
    sign = -1 if stamp.startswith("-") else 1
    year, rest = stamp.lstrip("-").split("-", 1)
    return sign * int(year), rest


@settings(max_examples=300)
@given(st.one_of(TIMELY, st.text()), DATES)
def test_any_text_gives_sound_times(text, date):
    expressions = TAGGER.find(
        text, [(0, len(text))], lambda spans: [TimexScores(1, 1, 0, 0)] * len(spans)
    )
    times = TAGGER.anchor(text, expressions, date)
    assert times == TAGGER.anchor(text, expressions, date)
    find_stated_date(TAGGER, text)
    position = 0
    for time in times:
        assert position <= time.start < time.end
        assert text[time.start : time.end] == time.text
        assert parse_period(time.value) or parse_duration(time.value) or time.value.endswith("_REF")
        if time.earliest and time.latest:
            assert get_sort_key(time.earliest) <= get_sort_key(time.latest)
        if time.type in ("DATE", "TIME") and time.earliest and time.latest:
            assert get_value_bounds(time.value)
        position = time.end


def count_calls(text):
    """The number of function calls, which unlike the time taken is the same in every run."""
    calls = 0

    def record_call(frame, event, argument):
        nonlocal calls
        calls += 1

    tagger = Tagger()
    sys.setprofile(record_call)
    try:
        tagger.read(text, "2024-06-12")
    finally:
        sys.setprofile(None)
    return calls


@pytest.mark.parametrize(
    "piece", ["7", "7 ", "1-", "May ", "1 May, ", ",", "one hundred ", '"9 am ']
)
def test_a_long_run_costs_linear_work(piece):
    count_calls(piece * 40)
    assert count_calls(piece * 400) < 13 * count_calls(piece * 40) + 1000
