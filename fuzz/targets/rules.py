"""A user's file of terms: it is refused with its line, or its rules give sound times."""

import re
from pathlib import Path

from fuzz import material
from fuzz.properties import check_tagged, may_be_refused, saved
from timeloom.times import Tagger
from timeloom.times.grammar.productions import sample_pattern

MOST_BYTES = 1500
# A key's whole value.
FIELD = re.compile(r"(?<= = ).+")
_DOCS = Path(__file__).parents[2] / "docs" / "times.md"
_TABLES = """filler = "uh"
found = ["feast"]
phrase_leads = ["on "]
night_ends = 4
compounds = { letters = "s", whole = "today" }
locales.en-NZ = { order = "day_first" }
fragments.label = "code|ref"
contexts.coded = { after = "{label}" }
doubts.month = { Quintilis = 0.4 }
words.month = { 7 = "Quintilis" }
[rules.stardate]
shape = '(?P<y>\\d{4})\\.(?P<d>\\d)'
where = "0 < d <= 9 and y % 2 == 0 or y // 3 != y / 3"
means = "on(year=y - 1, month=d * 1 + 1)"
unless = ["coded"]
# Quintilis 5, stardate 2024.3
"""
_RANGE = """[rules.shifts]
match = ["shifts {a:number} (to|-)? {b:number|ordinal} ~th?", "watch {a:number} & {b:number}"]
means = { a = "on(day=a)", "b..b" = "on(day=b)" }
doubt = 0.2
# Shifts 3 to 5th, watch 1 & 2
"""


def seeds() -> list[str]:
    """The manual's file, every kind of table, and some of the English rules.

    An example would refuse nearly every change to its rule, so it stays only as a comment.
    """
    texts = (path.read_text("utf-8") for path in material.rule_files("en"))
    rules = [rule for text in texts for rule in re.findall(r"^\[rules\.(?:.+\n)+", text, re.M)]
    (documented,) = re.findall(r"```toml\n(.*?)```", _DOCS.read_text("utf-8"), re.S)
    return [
        documented,
        _TABLES,
        _RANGE,
        *(re.sub(r"(?m)^(?=examples|not =)", "# ", r) for r in rules[::15]),
    ]


def words() -> list[str]:
    odd = ('""', "[]", "{}", '[""]', '"{time}"', "0", "-1", "nan", "true", '{ "b..a" = "a" }')
    return [*sorted(set(FIELD.findall("".join(seeds())))), *odd * 5]


def check(data: bytes) -> bool:
    with may_be_refused():
        tagger = Tagger(terms=saved("terms.toml", data))
        # The file's own comments and patterns have the words that its rules match.
        for line in data.decode("utf-8-sig").splitlines():
            for text in (line, sample_pattern(line)):
                check_tagged(text, [time for _, time in tagger.read(text, "2024-06-12")])
        return True
    return False
