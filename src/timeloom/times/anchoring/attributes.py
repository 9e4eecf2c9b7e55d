"""Turns parsed expressions into times: values, bounds, anchors and offsets."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from msgspec import structs

from timeloom.document import Time
from timeloom.times.anchoring.candidates import Anchor
from timeloom.times.anchoring.evaluate import Evaluator, get_anchor_type
from timeloom.times.anchoring.resolver import Resolution, Resolver
from timeloom.times.fields import UNKNOWN, Calendar, locate_fields
from timeloom.times.grammar import tree
from timeloom.times.grammar.finder import Expression
from timeloom.times.grammar.operators import SHIFT_MODIFIERS
from timeloom.values import Duration, Period, axis, format_period, format_timestamp, parse_period
from timeloom.values.axis import DAY
from timeloom.values.period import UNIT_RANKS

_FIRST, _LAST = axis.get_day_start(-9998), axis.get_day_start(10000)
_SOME_DAYS = Duration.from_count(None, "day")
Attributes = dict[str, Any]


def build_times(
    resolver: Resolver, events: Mapping[str, tuple[str, str]], zones: Sequence[tuple[int, str]] = ()
) -> tuple[Time, ...]:
    """The time of each expression, in order. `zones` has the offset of each stated default zone."""
    features = resolver.features
    event_anchors = {
        index: Anchor(event[0], period)
        for index, expression in enumerate(features.expressions)
        if (event := events.get(f"t{index + 1}")) and get_offset(expression.meaning)
        if (period := parse_period(event[1]))
    }
    times = []
    zone_by_index: dict[int, str | None] = {}
    for index, resolution in enumerate(resolver.resolve(event_anchors)):
        expression = features.expressions[index]
        meaning, start, end = expression.meaning, expression.start, expression.end
        if not meaning.zone and resolution.period.unit in ("minute", "second"):
            stated = zones and zones[max(0, bisect_right(zones, (start, "")) - 1)][1]
            inherits = get_offset(meaning) or features.opens_line(index)
            inherited = inherits and zone_by_index.get(resolution.anchor.position)
            meaning = structs.replace(meaning, zone=inherited or stated or None)
        zone_by_index[index] = meaning.zone
        attributes = _build_attributes(meaning, resolution, resolver.calendar)
        attributes.setdefault("mod", meaning.mod)
        times.append(Time(f"t{index + 1}", start, end, features.text[start:end], **attributes))
    return tuple(_link_following_ends(times, features.expressions))


def detect_date_order(expressions: Sequence[Expression]) -> str | None:
    """The order of day and month that all the unambiguous dates of a document agree on."""
    meanings = (expression.meaning for expression in expressions)
    orders = {node.fields.get("order") for node in meanings if isinstance(node, tree.On)} - {None}
    return orders.pop() if len(orders) == 1 else None


def _build_attributes(meaning: tree.Node, resolution: Resolution, calendar: Calendar) -> Attributes:
    anchor, period, confidence = resolution
    match meaning:
        case tree.Vague():
            return {"type": "DATE", "value": meaning.value}
        case tree.Every():
            return _build_set(meaning, calendar)
        case tree.Lasting():
            return _build_duration(meaning, anchor.id, period)
    anchor_id = None if get_anchor_type(meaning) == "calendar" else anchor.id
    offset = get_offset(meaning)
    measured: Attributes = {"anchor": anchor_id, "offset": offset, "confidence": confidence}
    evaluator = Evaluator(calendar, anchor.period)
    if isinstance(meaning, tree.Shift):
        if meaning.ref in ("event", "birth", "episode") and not anchor_id:
            return measured | _build_unanchored_shift(meaning)
        if not meaning.length.is_exact:
            origin = evaluator.get_reference(meaning.ref)
            return measured | _build_inexact_shift(meaning, period, origin)
        if meaning.ref == "birth" and (birth := anchor.period.get_known()):
            # An age lasts for one of its units.
            next_age = meaning.length + Duration.from_count(1, meaning.length.unit)
            end = next_age.add_to(birth.end - DAY)
            measured |= _format_bounds(meaning.length.add_to(birth.start), end)
    if _is_fiscal(meaning):
        period = _to_fiscal_period(period, meaning, calendar)
    if isinstance(meaning, tree.Either) and not calendar.order:
        year = Evaluator(calendar, period.to_unit("year") if period.get_known() else UNKNOWN)
        readings = map(year.evaluate, (meaning.month_first, meaning.day_first))
        alternatives = tuple(sorted(map(format_period, readings)))
        measured |= {"earliest": None, "latest": None, "alternatives": alternatives}
    return _build_point(period, meaning) | measured


def _build_inexact_shift(meaning: tree.Shift, period: Period, origin: Period) -> Attributes:
    """Only one side of "years ago" or "a few days later" is bounded."""
    vague, open_side = ("PAST_REF", "earliest") if meaning.sign < 0 else ("FUTURE_REF", "latest")
    value = vague if meaning.ref == "speech" else format_period(period)
    bounds = _format_bounds(known.start, known.end) if (known := origin.get_known()) else {}
    if meaning.ref == "event":
        # "Months before the trial" names no calendar period, so it stays TimeML's duration.
        return bounds | _build_unanchored_shift(meaning) | {open_side: None}
    return bounds | {"type": "DATE", "value": value, open_side: None}


def _build_point(period: Period, meaning: tree.Node) -> Attributes:
    zone = _get_utc_offset(meaning.zone, period)
    kind = "TIME" if UNIT_RANKS[period.unit] < UNIT_RANKS["day"] else "DATE"
    attributes = {"type": kind, "value": format_period(period), "zone": zone}
    if known := period.get_known():
        attributes |= _format_bounds(known.start, known.end, zone)
    if meaning.mod in ("BEFORE", "ON_OR_BEFORE"):
        attributes["earliest"] = None
    if meaning.mod in ("AFTER", "ON_OR_AFTER"):
        attributes["latest"] = None
    return attributes


def _format_bounds(start: int, end: int, zone: str | None = None) -> Attributes:
    if not _FIRST <= start < end <= _LAST:
        return {}
    earliest, latest = (format_timestamp(seconds) + (zone or "") for seconds in (start, end - 1))
    return {"earliest": earliest, "latest": latest}


def _build_set(meaning: tree.Every, calendar: Calendar) -> Attributes:
    if isinstance(meaning.what, Duration):
        value = str(meaning.what)
    else:
        value = format_period(locate_fields(meaning.what.fields, UNKNOWN, calendar))
    quant, freq, zone = meaning.quant, meaning.freq, _get_utc_offset(meaning.zone, UNKNOWN)
    return {"type": "SET", "value": value, "quant": quant, "freq": freq, "zone": zone}


def _build_duration(meaning: tree.Lasting, anchor_id: str | None, reference: Period) -> Attributes:
    attributes: Attributes = {"type": "DURATION", "value": str(meaning.length)}
    if not meaning.sign or meaning.ref == "following":
        return attributes
    if isinstance(meaning.ref, tree.Node):
        return attributes | _get_edge_bounds(reference, meaning)
    return attributes | _get_duration_bounds(meaning, anchor_id, reference)


def _get_edge_bounds(period: Period, meaning: tree.Lasting) -> Attributes:
    """The bounds of "the first three months" of a year, which lie inside it."""
    if not (known := period.get_known()):
        return {}
    if not meaning.length.is_exact:
        return _format_bounds(known.start, known.end)
    if meaning.sign > 0:
        return _format_bounds(known.start, meaning.length.add_to(known.start))
    return _format_bounds(meaning.length.add_to(known.end, -1), known.end)


def _get_duration_bounds(meaning: tree.Lasting, point_id: str | None, point: Period) -> Attributes:
    """The bounds of a duration that begins or ends at a known time."""
    attributes: Attributes = {"begin_point" if meaning.sign > 0 else "end_point": point_id}
    if not (known := point.get_known()):
        return attributes
    start = meaning.length.add_to(known.start, min(meaning.sign, 0))
    bounds = _format_bounds(start, meaning.length.add_to(known.end, max(meaning.sign, 0)))
    if not meaning.length.is_exact or meaning.mod in ("MORE_THAN", "EQUAL_OR_MORE"):
        bounds.pop("latest" if meaning.sign > 0 else "earliest", None)
    return attributes | bounds


def _link_following_ends(times: list[Time], expressions: Sequence[Expression]) -> Iterator[Time]:
    """Ties "the nine months ended 30 September" to the date that follows."""
    for time, expression, later in zip(times, expressions, [*times[1:], None], strict=False):
        meaning = expression.meaning
        if isinstance(meaning, tree.Lasting) and meaning.ref == "following" and later:
            point = parse_period(later.value)
            if point and later.start - time.end < 24:
                time = structs.replace(time, **_get_duration_bounds(meaning, later.id, point))
        yield time


def get_offset(meaning: tree.Node) -> str | None:
    """How far a time lies from its anchor, where the words say so."""
    match meaning:
        case tree.Shift(ref=str() | tree.Mention()):
            return _format_offset(meaning.sign, meaning.length)
        case tree.Step(ref="focus", unit="day" | "month" | "quarter" | "year", count=count):
            return _format_offset(count, Duration.from_count(abs(count), meaning.unit))
        # The following week may start tomorrow, and is no seven days away.
        case tree.Step(ref="focus", count=count) if count:
            return _format_offset(count, _SOME_DAYS)
        case tree.Pick(ref="focus", how="last" | "next"):
            return _format_offset(1 if meaning.how == "next" else -1, _SOME_DAYS)
        case tree.Within(outer=tree.Step(unit="day") | tree.Shift() as outer):
            return get_offset(outer)
    return None


def _format_offset(sign: int, length: Duration) -> str:
    return f"{'-' if sign < 0 else '+'}{length}"


def _build_unanchored_shift(meaning: tree.Shift) -> Attributes:
    """The "three weeks" of "three weeks after the storm", while the storm has no date."""
    lengths = {side: length for length, side in SHIFT_MODIFIERS[meaning.sign > 0].items()}
    mod = lengths.get(meaning.mod or "", meaning.mod)
    return {"type": "DURATION", "value": str(meaning.length), "mod": mod}


def _is_fiscal(meaning: tree.Node) -> bool:
    match meaning:
        case tree.On():
            return "fiscal" in meaning.fields
        case tree.Within():
            return _is_fiscal(meaning.what) or _is_fiscal(meaning.outer)
    return isinstance(meaning, tree.Step) and meaning.fiscal


def _to_fiscal_period(period: Period, meaning: tree.Node, calendar: Calendar) -> Period:
    if not calendar.fiscal_lead or period.unknown or period.unit not in ("year", "half", "quarter"):
        return period
    names_end = isinstance(meaning, tree.On) and "ending" in meaning.fields
    if names_end and calendar.fiscal_named_by_start:
        period = period.step(-1)
    start = axis.add_months(period.start, calendar.fiscal_lead)
    return replace(period, start=start, label=f"FY{format_period(period)}")


def _get_utc_offset(zone: str | None, period: Period) -> str | None:
    """A zone's offset. That of a named place, such as Eastern Time, depends on the day."""
    if zone is None or "/" not in zone:
        return zone if zone and zone[0] in "+-" else None
    from dateutil import tz

    if period.unknown or not 1 < period.year < 9999:
        return None
    moment = datetime.fromisoformat(format_timestamp(period.start)).replace(tzinfo=tz.gettz(zone))
    return moment.isoformat()[19:25] or None
