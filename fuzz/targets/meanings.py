"""The `means` of a user's rule by itself, which is far quicker to try than a whole file."""

import re
from functools import cache
from random import Random

from fuzz import material
from fuzz.properties import check_tagged, may_be_refused, saved
from timeloom.times import Expression
from timeloom.times.fields import FIELD_VALUES
from timeloom.times.grammar import tree
from timeloom.times.grammar.operators import OPERATORS
from timeloom.times.grammar.productions import Production
from timeloom.times.grammar.rules import Rule, RuleSource
from timeloom.times.phrase import get_tagger
from timeloom.values.period import UNITS

MOST_BYTES = 300
# A call without calls in it, a quoted word, a name or a number.
FIELD = re.compile(r"\w+\([^()]*\)|'[^']*'|-?\w+")
_TEXT = "The surgery was on 4 March 2021 at 22:40. It was ZZ before 30 September."
_SEEDS = """on(month=5, day=3) & year_of(44, -1)
step('day', -1) & clock(3, 15, None, 12)
step('quarter', 1, 'either', 1)
pick(on(weekday=5), 'last', step('week', 2, 'focus'))
shift(plus(span(2, 'hour'), span(10, 'minute')), 1, 'event')
shift(span(3 / 2, 'day') + span(None, 'week'), -1, mention('surgery'))
nth(-1, on(weekday=4), on(month=10))
nth(2, 'week', digits(3, 4, on(year=2020)))
mod(lasting(span(3, 'year'), -1, 'following'), 'MORE_THAN')
lasting(span(3, 'month'), 1, on(year=2020))
every(span(1, 'week'), 'EVERY', 2)
every(on(weekday=2)) & on(part='MO')
vague('PAST_REF')
zoned(clock(9), utc(1, 3, 30))
leading(clock(3), zoned(clock(5, 0, 0, 12), 'Europe/Oslo'))
holiday('Thanksgiving', 'US', 'CA') & on(short_year=23)
1 < 2 * 3 - 7 // 2 % 2 != 0 and on(easter=-2) or None"""


def seeds() -> list[str]:
    return _SEEDS.splitlines()


def words() -> list[str]:
    meanings = " ".join(str(rule.means) for rule in material.rules())
    quoted = {*re.findall(r"'[\w/+:]*'", meanings), *map(repr, (*UNITS, *tree.REFERENCES))}
    fields = (
        f"on({name}={value!r})"
        for name, values in FIELD_VALUES.items()
        for value in (min(values), max(values))
    )
    nested = re.findall(r"\w+\([^()]*\)", _SEEDS)
    joined = [f"& {field}" for field in fields]
    return [
        *(*sorted(quoted), *OPERATORS, *joined, *(each[2:] for each in joined)),
        *(*seeds(), *nested, "None", "''", "True", "0", "1", "-1", "1/2") * 3,
    ]


def check(data: bytes) -> bool:
    meaning = None
    with may_be_refused():
        rule = Rule(data.decode(errors="replace"), match="ZZ")
        meaning = (Production("own", rule, _source(), 0).apply({}) or {}).get("")
    if not isinstance(meaning, tree.Node):
        return False
    *before, after = _around()
    own = Expression(_TEXT.index("ZZ"), _TEXT.index("ZZ") + 2, meaning, (), 0, after.sentence_span)
    pick = Random(data).choice
    tagger, date = get_tagger("en", pick((None, "en-US")), None), pick(material.DATES)
    check_tagged(_TEXT, tagger.anchor(_TEXT, [*before, own, after], date))
    return True


@cache
def _source() -> RuleSource:
    return RuleSource(saved("empty.toml", b""))


@cache
def _around() -> list[Expression]:
    return get_tagger("en", None, None).find(_TEXT, [(0, len(_TEXT))])
