import re
from pathlib import Path

import pytest

from timeloom.errors import UsageError
from timeloom.times import Tagger


@pytest.fixture
def with_terms(tmp_path):
    def load(toml):
        (tmp_path / "terms.toml").write_text(toml, encoding="utf-8")
        return Tagger(terms=tmp_path / "terms.toml")

    return load


@pytest.fixture
def documented(with_terms):
    page = (Path(__file__).parents[2] / "docs" / "times.md").read_text(encoding="utf-8")
    return with_terms("\n".join(re.findall(r"```toml\n(.*?)```", page, re.DOTALL)))


def test_days_count_from_the_mentioned_date(values, documented):
    text = "Surgery was on 4 March 2021. On 5 March she ate. Post-op day 3: walks. POD 5: home."
    assert values(text, using=documented)[2:] == ["2021-03-07", "2021-03-09"]


def test_they_stay_open_if_nothing_is_mentioned(tag, documented):
    (time,) = tag("On post-op day 3 she walked.", using=documented)
    assert (time.value, time.offset) == ("XXXX-XX-XX", "+P3D")


def test_own_words_combine_with_the_rules(values, documented):
    assert values("We met on Founders' Day last year.", using=documented) == ["2023-09-14"]


@pytest.mark.parametrize(
    ("text", "value", "first", "last"),
    [
        ("FY2024", "FY2024", "2023-04-01", "2024-03-31"),
        ("Q1 FY24", "FY2024-Q1", "2023-04-01", "2023-06-30"),
        ("this fiscal year", "FY2025", "2024-04-01", "2025-03-31"),
        ("the fiscal year", "FY2025", "2024-04-01", "2025-03-31"),
        ("the second fiscal quarter of 2024", "FY2024-Q2", "2023-07-01", "2023-09-30"),
        ("Q1 2024", "2024-Q1", "2024-01-01", "2024-03-31"),
    ],
)
def test_a_fiscal_year_from_april(tag, documented, text, value, first, last):
    (time,) = tag(text, using=documented)
    assert (time.value, time.earliest[:10], time.latest[:10]) == (value, first, last)


def test_a_fiscal_year_named_by_its_start(tag, with_terms):
    tagger = with_terms("[fiscal_year]\nstarts = 4\nnamed_by = 'start'")
    for text in ("FY2024", "FY2024-25"):
        assert tag(text, using=tagger)[0].earliest == "2024-04-01T00:00:00"


RULE = "# Ours.\n\n[rules.ours]\n"


@pytest.mark.parametrize(
    ("toml", "line", "cause"),
    [
        (RULE + "match = 'x\n", 4, "not valid TOML"),
        (RULE + "match = 'x'\nmeens = 'x'", 5, "meens"),
        (RULE + "match = 'x'", 3, "means"),
        (RULE + "means = 'on(day=1)'\nmatch = 3", 5, "Expected"),
        (RULE + "means = 'on(day=1)'\nmatch = 'x {numbr}'", 5, "unknown category 'numbr'"),
        (RULE + "means = 'on(day=1)'\nmatch = 'x (y'", 5, "can't read"),
        (RULE + "means = 'on(day=1)'\nmatch = 'x?'", 5, "optional"),
        (RULE + "means = 'on(day=1)'\nshape = '('", 5, "regular expression"),
        (RULE + "match = 'x'\nmeans = 'on(day=1'", 5, "brackets"),
        (RULE + "match = 'x'\nmeans = 'on(day=n)'", 5, "'n' is not captured"),
        (RULE + "match = 'x'\nmeans = 'sift(1)'", 5, "unknown operator 'sift'"),
        (RULE + "match = 'x'\nmeans = 'on(day=1).fields'", 5, "not allowed"),
        (RULE + "match = 'x'\nmeans = 'on(day=1)'\nunless = ['nope']", 6, "no context 'nope'"),
        (RULE + "match = 'zz'\nmeans = \"step('dya')\"", 5, "'dya' is not one of"),
        (RULE + "match = 'zz {number}'\nmeans = 'shift(number, 1)'", 5, "can't take"),
        (RULE + "match = 'zz'\nmeans = '3'", 5, "must be a time"),
        (RULE + "match = 'zz'\nmeans = \"holiday('Yule', 'QQ')\"", 5, "countries"),
        (RULE + "match = 'zz'\nmeans = 'on(year=1990)'\nexamples.zz = '1991'", 6, "gives 1990"),
        ("\n[words.month]\nJuly = 'quintilis'", 2, "July"),
        ("\n[contexts.ours]\nafter = '('", 2, "regular expression"),
        ("[fiscal_year]\nstarts = 13", 2, "13"),
        ("\n[fiscal]\nstarts = 4", 2, "fiscal"),
    ],
)
def test_a_mistake_names_its_line(with_terms, toml, line, cause):
    with pytest.raises(UsageError, match=rf"terms\.toml\b.*line {line}\b") as caught:
        with_terms(toml)
    assert cause in str(caught.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UsageError, match=r"none\.toml: No such file"):
        Tagger(terms=tmp_path / "none.toml")
