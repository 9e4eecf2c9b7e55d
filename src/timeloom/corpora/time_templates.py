"""Generates passages with labelled time values from a language's `anchoring.toml`.

A template is "A=-6..0 B=A+1..3 | text". Each variable is a random day in a range, counted from the
document date or from an earlier variable. A leading "- " means that the text has no date.

- `$name` is a macro, and `<a|b>` a random choice.
- `[words=value]` labels an expression.
- `{A:dm}` writes the day and month of A, and labels them. `{A:_dm}` only writes them, `{A:=d}` is
  the value of A's day, and `{A-2:y}` is two years before A.
"""

import random
import re
import tomllib
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

from timeloom.corpora.chronology import Passage, TimeLabel
from timeloom.lang import get_language_directory
from timeloom.values.period import SEASONS

GENRE = "template"
_SAMPLE_COUNT = 24
_ORDINALS = ("First", "Second", "Third", "Fourth")
_VARIABLE = re.compile(r"(\w)=([A-Z]?)\+?(-?\d+)\.\.(-?\d+)")
_FIELD = re.compile(r"\{(\w)(-\d)?:([_=]?)([^}]+)\}")
_LABEL = re.compile(r"\[([^][=]+)=([^][]+)\]")
_SENTENCE_START = re.compile(r"(?:^|[.:] \"?|\n|^\")[a-zåäö](?=.*\.)")


def generate_passages(lang: str, seed: int = 0) -> Iterator[Passage]:
    """Samples each template of a language. A language without templates yields nothing."""
    path = get_language_directory(lang) / "anchoring.toml"
    data = tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {"templates": []}
    for number, template in enumerate(data["templates"]):
        generator = random.Random(f"{seed} {template}")
        for sample in range(_SAMPLE_COUNT):
            now = date(2000, 1, 1) + timedelta(days=generator.randrange(11000))
            marked = _fill_template(template, now, data, generator)
            times = []
            for match in _LABEL.finditer(marked):
                start = len(_LABEL.sub(r"\1", marked[: match.start()]))
                times.append(TimeLabel("", start, start + len(match[1]), match[2], None))
            yield Passage(
                id=f"{lang}:{number}:{sample}",
                genre=GENRE,
                lang=lang,
                date=None if template.startswith("- ") else str(now),
                text=_LABEL.sub(r"\1", marked),
                times=tuple(times),
            )


def _fill_template(template: str, now: date, data: dict[str, Any], generator: random.Random) -> str:
    count = 1
    while count:
        template, count = re.subn(r"\$([a-z_]+)", lambda name: data["macros"][name[1]], template)
    while match := re.search(r"<([^<>]*)>", template):
        choice = generator.choice(match[1].split("|"))
        template = template[: match.start()] + choice + template[match.end() :]
    header, text = template.split(" | ", 1)
    days = {"": now}
    for name, origin, low, high in _VARIABLE.findall(header):
        days[name] = days[origin] + timedelta(days=generator.randint(int(low), int(high)))

    def format_field(field: re.Match[str]) -> str:
        day = days[field[1]] + timedelta(days=365 * int(field[2] or 0))
        words, value = _format_day(day, field[4], data)
        return {"_": words, "=": value, "": f"[{words}={value}]"}[field[3]]

    return _SENTENCE_START.sub(lambda start: start[0].upper(), _FIELD.sub(format_field, text))


def _format_day(day: date, codes: str, data: dict[str, Any]) -> tuple[str, str]:
    """The words for the parts of `day` that `codes` names, and the value that they have."""
    season, quarter = day.month % 12 // 3, (day.month - 1) // 3
    suffix = "th" if day.day // 10 == 1 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
    parts = {
        "d": (str(day.day), str(day)),
        "o": (f"{day.day}{suffix}", str(day)),
        "w": (data["weekdays"].split()[day.weekday()], str(day)),
        "i": (str(day), str(day)),
        "n": (f"{day.day}.{day:%m.%y}", str(day)),
        "e": ("", f"{day - timedelta(days=4):%G-W%V}-WE"),
        "Q": (f"{_ORDINALS[quarter]}-quarter", f"{day.year}-Q{quarter + 1}"),
        "k": ("", f"{day:%m-%d}"),
        "m": (data["months"].split()[day.month - 1], f"{day:%Y-%m}"),
        "s": (data["seasons"].split()[season], f"{day.year + day.month // 12}-{SEASONS[season]}"),
        "y": (str(day.year), str(day.year)),
        "'": (f"'{day:%y}", str(day.year)),
        "z": (f"the {day.year % 100 // 10}0s", str(day.year)),
        "Z": (f"{day.year % 100 // 10}0", str(day.year)),
    }
    words, values = zip(*(parts[code] for code in codes), strict=True)
    return " ".join(words), max(values, key=len)
