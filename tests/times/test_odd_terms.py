"""Rules that no one means to write are refused with their line, or make no time."""

import pytest

from timeloom.errors import UsageError
from timeloom.times import Tagger

RULE = "[rules.ours]\nmatch = 'zz'\n"
PAIR = "[rules.ours]\nmatch = 'zz {a:number} zz {b:number}'\n"
FRAGMENTS = "".join(f"f{n + 1} = '{{f{n}}}{{f{n}}}'\n" for n in range(40))


@pytest.fixture
def load(tmp_path):
    def load_terms(toml):
        (tmp_path / "terms.toml").write_text(toml, encoding="utf-8")
        return Tagger(terms=tmp_path / "terms.toml")

    return load_terms


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        (RULE + """means = "zoned(clock(9), 'Europe/O99slo')" """, "is no zone"),
        (RULE + """means = "zoned(clock(9), '/var/notes')" """, "is no zone"),
        (RULE + """means = "zoned(clock(9), '+3')" """, "is no zone"),
        (RULE + """means = "holiday('', 'US')" """, "needs a name"),
        (RULE + """means = "step('day', 1, mention('a', 2))" """, "takes words"),
        (RULE + """means = "lasting(span(1, 'day') + 1)" """, "unsupported operand"),
        (RULE + f"means = '[{'-' * 490}1]'", "can't read"),
        (RULE + f"means = '{'-' * 5000}1'", "length <= 500"),
        (RULE + "means = {}", "length >= 1"),
        (RULE + "means = 'on(day=1)'\ndoubt = nan", ">= 0"),
        (RULE + '"a\\nb" = 1', "unknown field"),
        (PAIR + "means = { 'b..a' = 'on(day=a)' }", "in the order of the text"),
        (PAIR + "means = { 'a..b' = 'on(day=a)', b = 'on(day=b)' }", "must lie apart"),
        (f"[rules.ours]\nmeans = 'on(day=1)'\nmatch = 'zz{' a?' * 40}'", "10 optional"),
        ("[rules.ours]\nmeans = 'on(day=1)'\nshape = '1{99999999999}'", "regular expression"),
        (f"[contexts.ours]\nafter = '{'(' * 2000}'", "regular expression"),
        (f"[fragments]\nf0 = 'a'\n{FRAGMENTS}[contexts.ours]\nafter = '{{f40}}'", "100,000"),
        ("night_ends = 99", "<= 12"),
    ],
    ids=lambda parameter: parameter[-24:],
)
def test_it_is_refused_in_one_line(load, toml, cause):
    with pytest.raises(UsageError, match=r"\A.*terms\.toml, line \d+: .*\Z") as caught:
        load(toml)
    assert cause in str(caught.value)


@pytest.mark.parametrize(
    ("means", "values"),
    [
        ("lasting(span(-1, 'month'))", []),
        ("every(span(1000000000000, 'week'))", []),
        ("every(span(1, 'week'), None, -2)", []),
        ("zoned(clock(9), utc(1, -3))", []),
        ("leading(clock(3), on(exact=1))", ["2024-06-12T03:00"]),
    ],
)
def test_it_gives_a_sound_value_or_none(load, means, values):
    readings = load(f'{RULE}means = "{means}"').read("zz", "2024-06-12")
    assert [time.value for _, time in readings] == values


def test_a_rule_that_feeds_itself_stops_growing(load):
    tagger = load("[rules.ours]\nis = 'number'\nmatch = '{n:number} zz'\nmeans = 'n * n * n * n'")
    assert tagger.read("2 zz days", None)[0][1].value == "P16D"
    assert tagger.read("2" + " zz" * 25 + " days", None) == []


def test_a_letter_of_compounds_need_not_be_a_word(load):
    assert load("compounds.letters = 'zq'").read("zq zqzq", None) == []


def test_a_guarded_rule_that_takes_its_own_result_ends(load):
    rule = "match = '{time}'\nmeans = 'time'\nunless = ['after-label']"
    readings = load(f"[rules.ours]\n{rule}").read("recently", "2024-06-12")
    assert [time.value for _, time in readings] == ["PAST_REF"]
