"""The operators that a rule's `means` may call. Each builds a part of a tree.

An operator raises ValueError where the words make no time (a thirteenth month), so that the rule
does not apply, and TypeError where the rule itself is wrong.
"""

import re
from collections.abc import Callable, Collection
from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from timeloom.times.fields import FIELD_VALUES, get_cycle, has_weekday, merge_fields
from timeloom.times.grammar import tree
from timeloom.times.grammar.tree import Node, On, Ref
from timeloom.times.holidays import is_country
from timeloom.values import ZONE, Duration
from timeloom.values.period import UNITS

Number = int | Fraction
_UNITS = [unit for unit in UNITS if unit != "daypart"]
_LENGTH_MODS = ("MORE_THAN", "EQUAL_OR_MORE", "EQUAL_OR_LESS", "LESS_THAN")
_POINT_MODS = ("BEFORE", "ON_OR_BEFORE", "ON_OR_AFTER", "AFTER")
_MODS = (*_POINT_MODS, *_LENGTH_MODS, "START", "MID", "END", "APPROX")
# Maps a duration's modifier to a shifted time's, backward and forward: over a year ago is BEFORE.
SHIFT_MODIFIERS = [dict(zip(_LENGTH_MODS, _POINT_MODS[::sign], strict=True)) for sign in (1, -1)]
# A UTC offset, a tz database name, or a placeholder for an unknown zone.
_ZONE = re.compile(rf"{ZONE}|[A-Za-z ]+(/[A-Za-z_-]+)*|Etc/GMT[+-](1[0-4]|[0-9])")
_PICK_MODES = ("last", "next", "this", "coming", "past", "near", "upto", "onward")


def _check_choice(value: Any, choices: Collection[str]) -> Any:
    if isinstance(value, str) and value not in choices:
        raise TypeError(f"{value!r} is not one of {', '.join(choices)}")
    return value


def on(**fields: Any) -> On:
    """Calendar fields: `on(month=5, day=3)`. Those that are None are left out."""
    present_fields = {name: value for name, value in fields.items() if value is not None}
    for name, value in present_fields.items():
        allowed = FIELD_VALUES[_check_choice(name, FIELD_VALUES)]
        if not isinstance(value, int if isinstance(allowed, range) else str):
            raise TypeError(f"{value!r} can't be a {name}")
        if value not in allowed:
            raise ValueError
    if not present_fields:
        raise ValueError
    return On(present_fields)


def year_of(number: int, era: int | None = None) -> On:
    """A year in full, or its last two digits. An era of -1 is BC, and 1 is AD."""
    if era is None:
        return on(short_year=number) if number < 100 else on(year=number)
    if not number:
        raise ValueError
    return on(year=number if era > 0 else 1 - number)


def clock(
    hour: int, minute: int | None = None, second: int | None = None, half: int | None = None
) -> On:
    """A clock time. `half` is 0 for a.m. and 12 for p.m."""
    if half is not None and hour <= 12:
        hour = hour % 12 + half
    elif half == 0 or (hour == 24 and (minute or second)):
        raise ValueError
    return on(hour=hour, minute=minute or 0, second=second, exact=None if half is None else 1)


def leading(first: On, second: On) -> Node:
    """The first of two clock times, with the second's zone and half of the day: "3 to 5 pm"."""
    hour = first.fields.get("hour", 0)
    if {"exact", "hour"} <= {*second.fields} and "exact" not in first.fields and 0 < hour <= 12:
        end = second.fields["hour"]
        hour = min(hour % 12, hour % 12 + 12, key=lambda start: (end - start) % 24)
        first = On(first.fields | {"hour": hour, "exact": 1})
    return zoned(first, first.zone or second.zone)


def digits(first: int, second: int, year: On | None = None) -> Node:
    """A day and a month in either order, as in 03/04/2020."""
    orders = (("month_first", first, second), ("day_first", second, first))
    is_same = first == second
    readings = [
        combine_nodes(on(month=month, day=day), year, On({} if is_same else {"order": order}))
        for order, month, day in orders
        if 1 <= month <= 12 and 1 <= day <= 31
    ]
    if not readings:
        raise ValueError
    return tree.Either(*readings) if len(readings) == 2 and not is_same else readings[0]


def holiday(name: str, *countries: str) -> On:
    """A holiday by its name in `holidays`, in the locale's country if listed, or else the first."""
    if not name or not countries or not all(map(is_country, countries)):
        raise TypeError("a holiday needs a name, and countries that `holidays` has, such as 'US'")
    return On({"holiday": (name, countries)})


def pick(what: Node, how: str, ref: Ref = "speech") -> Node:
    """One occurrence of recurring fields. Any other `what` is returned unchanged."""
    _check_choice(how, _PICK_MODES)
    if not isinstance(what, On) or not get_cycle(what.fields):
        return what
    return tree.Pick(what, how, _check_choice(ref, tree.REFERENCES), mod=what.mod, zone=what.zone)


def step(unit: str, count: int = 0, ref: Ref = "speech", fiscal: int = 0) -> Node:
    """The calendar `unit` that contains `ref`, shifted by `count` units."""
    _check_choice(unit, _UNITS)
    return tree.Step(unit, count, _check_choice(ref, tree.REFERENCES), bool(fiscal))


def span(count: Number | str | None, unit: str) -> Duration:
    """A duration. A `count` that is not a number means an unspecified amount."""
    amount = count if isinstance(count, Number) else None
    return Duration.from_count(amount, _check_choice(unit, _UNITS))


def plus(first: Duration, second: Duration) -> Duration:
    """The sum of durations in adjacent units, such as two hours and ten minutes."""
    units = ("year", "month", "week", "day", "hour", "minute", "second")
    steps = units.index(second.parts[0][1]) - units.index(first.unit)
    if not (steps == 1 or (steps == 2 and first.unit == "month")) or not (first + second).is_exact:
        raise ValueError
    return first + second


def shift(length: Duration | tree.Lasting, sign: int, ref: Ref = "speech") -> Node:
    """The time `length` after (`sign` 1) or before (`sign` -1) `ref`."""
    duration = lasting(length)
    modifier = SHIFT_MODIFIERS[sign > 0].get(duration.mod or "", duration.mod)
    return tree.Shift(duration.length, sign, _check_choice(ref, tree.REFERENCES), mod=modifier)


def compared(what: tree.Shift) -> Node:
    """The same shift in a comparison, where a year before a quarter is a quarter too."""
    return replace(what, compares=True)


def lasting(length: Duration | tree.Lasting, sign: int = 0, ref: Ref = "speech") -> tree.Lasting:
    """A duration, which may extend forward (`sign` 1) or backward (`sign` -1) from `ref`."""
    duration = tree.Lasting(length) if isinstance(length, Duration) else length
    if not duration.length.is_writable:
        raise ValueError
    return replace(duration, sign=sign, ref=_check_choice(ref, tree.REFERENCES))


def nth(index: int, what: On | str, outer: Node) -> Node:
    """The nth unit or weekday of a time. The last is -1."""
    if not 0 < abs(index) <= 366:
        raise ValueError
    return tree.Nth(index, _check_choice(what, _UNITS), outer)


def every(what: Node | Duration, quant: str | None = None, times: Number | None = None) -> Node:
    """A recurring time, which may occur several `times` in each period."""
    if not isinstance(what, On | Duration) or (times or 0) % 1 or (times or 0) < 0:
        raise ValueError
    if isinstance(what, Duration) and not what.is_writable:
        raise ValueError
    zone = what.zone if isinstance(what, On) else None
    return tree.Every(what, quant, f"{times}X" if times else None, zone=zone)


def vague(value: str) -> Node:
    """An unspecified past, present or future."""
    return tree.Vague(_check_choice(value, ("PAST_REF", "PRESENT_REF", "FUTURE_REF")))


def mention(*words: str) -> tree.Mention:
    """As a reference: the date of the latest sentence that has one of these words."""
    if not words or not all(isinstance(word, str) and word for word in words):
        raise TypeError("mention() takes words in quotes")
    return tree.Mention(words)


def mod(what: Node, name: str | None) -> Node:
    """The same time with a TimeML modifier."""
    return replace(what, mod=_check_choice(name, _MODS)) if name else what


def zoned(what: Node, zone: str | None) -> Node:
    """The same time in a zone."""
    if zone and not _ZONE.fullmatch(zone):
        raise TypeError(f"{zone!r} is no zone: expected one such as '+03:00' or 'Europe/Oslo'")
    return replace(what, zone=zone or None)


def utc(sign: int, hours: int, minutes: int | None = None) -> str:
    """A zone as a UTC offset."""
    if not 0 <= hours <= 14 or (minutes or 0) not in (0, 30, 45):
        raise ValueError
    return f"{'-' if sign < 0 else '+'}{hours:02}:{minutes or 0:02}"


def combine_nodes(*parts: Node | None) -> Node:
    """Implements `&`: the intersection of the `parts` that are not None."""
    if not all(isinstance(part, Node | None) for part in parts):
        raise TypeError("& joins times, such as on(month=5) & on(day=3)")
    present = [part for part in parts if part is not None]
    if not present:
        raise ValueError
    result = present[0]
    for part in present[1:]:
        outer, inner = (part, result) if isinstance(result, On) else (result, part)
        merged = _intersect_nodes(outer, inner)
        result = replace(merged, mod=result.mod or part.mod, zone=result.zone or part.zone)
    return result


def _intersect_nodes(outer: Node, inner: Node) -> Node:
    if not isinstance(inner, On):
        raise ValueError
    match outer:
        case On():
            return On(merge_fields(outer.fields, inner.fields))
        case tree.Either():
            readings = [_intersect_nodes(n, inner) for n in (outer.month_first, outer.day_first)]
            valid = [node for node in readings if isinstance(node, On) and has_weekday(node.fields)]
            return valid[0] if len(valid) == 1 else tree.Either(*readings)
        case tree.Every(what=On() as what):
            return replace(outer, what=On(merge_fields(what.fields, inner.fields)))
        case tree.Within():
            return tree.Within(outer.outer, On(merge_fields(outer.what.fields, inner.fields)))
        case tree.Pick() | tree.Step() | tree.Shift() | tree.Nth() if get_cycle(inner.fields):
            return tree.Within(outer, inner)
    raise ValueError


_FUNCTIONS: tuple[Callable[..., Any], ...] = (
    on, year_of, clock, leading, digits, holiday, pick, step, span, plus,
    shift, compared, lasting, nth, every, vague, mention, mod, zoned, utc,
)  # fmt: skip
OPERATORS = {function.__name__: function for function in _FUNCTIONS}
