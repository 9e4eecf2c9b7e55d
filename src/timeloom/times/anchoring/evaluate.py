"""Evaluates a meaning against its references, to a period of the calendar."""

from dataclasses import dataclass, replace

from timeloom.times.fields import UNKNOWN, Calendar, Fields, get_cycle, locate_fields
from timeloom.times.grammar import tree
from timeloom.times.grammar.tree import Node, On, Ref
from timeloom.values import Duration, Period, axis, shift_period
from timeloom.values.axis import DAY
from timeloom.values.period import DATE_FIELDS, UNIT_RANKS

# Without an anchor, two digits name a year from 1950 to 2049.
_CENTURY_PIVOT = Period("year", axis.get_day_start(1999, 7))


@dataclass(frozen=True, slots=True)
class Evaluator:
    calendar: Calendar
    # The period that every open reference of a meaning stands for.
    anchor: Period = UNKNOWN
    # Which round of recurring fields is meant, counted from the one that contains `anchor`.
    round: int = 0

    def evaluate(self, node: Node) -> Period:
        """The period that a meaning names. Fiscal ones are as if the year began in January."""
        calendar = self.calendar
        match node:
            case On(fields=fields) if cycle := get_cycle(fields):
                if cycle == "century" and not self.anchor.get_known():
                    return _locate_nearest(fields, _CENTURY_PIVOT, calendar)
                return _locate_round(fields, self.anchor, self.round, calendar)
            case On(fields=fields):
                return locate_fields(fields, UNKNOWN, calendar)
            case tree.Lasting():
                return self.get_reference(node.ref)
            case tree.Within(what=On(fields=fields)):
                return _locate_inside(fields, self.evaluate(node.outer), calendar)
            case tree.Pick():
                return self._evaluate_pick(node)
            case tree.Step():
                return self._evaluate_step(node)
            case tree.Shift():
                return self._evaluate_shift(node)
            case tree.Nth():
                return _locate_nth(node.index, node.what, self.evaluate(node.outer), calendar)
            case tree.Either() if calendar.order:
                return self.evaluate(getattr(node, calendar.order))
            case tree.Either():
                return _merge_readings(*map(self.evaluate, (node.month_first, node.day_first)))
        return UNKNOWN

    def get_reference(self, ref: Ref) -> Period:
        return self.evaluate(ref) if isinstance(ref, Node) else self.anchor

    def _evaluate_shift(self, node: tree.Shift) -> Period:
        base = self.get_reference(node.ref)
        if node.compares and base.unit == "quarter" and node.length.unit == "year":
            return replace(base, start=node.length.add_to(base.start, node.sign))
        return shift_period(base, node.length, node.sign)

    def _evaluate_step(self, node: tree.Step) -> Period:
        reference = self.get_reference(node.ref)
        if node.fiscal and (lead := self.calendar.fiscal_lead):
            reference = shift_period(reference, Duration.from_count(lead, "month"), -1)
        if node.unit == "day" and reference.unit == "weekend" and node.count:
            reference = Period("day", reference.start + (node.count > 0) * DAY, reference.unknown)
        if node.unit == "weekend":
            week = reference.to_unit("week").step(node.count)
            return locate_fields({"weekend": 1}, week, self.calendar)
        period = reference.to_unit(node.unit)
        if node.count and UNIT_RANKS[node.unit] < UNIT_RANKS["year"] and period.unknown - {"year"}:
            # The day after some day in May is another day in May, as near as can be known.
            return replace(period, unknown=period.unknown | {"day"}, label="")
        return period.step(node.count)

    def _evaluate_pick(self, node: tree.Pick) -> Period:
        fields = node.what.fields
        cycle = get_cycle(fields) or "year"
        reference = self.get_reference(node.ref)
        if node.how == "near" and isinstance(node.ref, Node):
            return _locate_nearest(fields, reference, self.calendar)
        if node.how == "near":
            return self.evaluate(node.what)
        options = [_locate_round(fields, reference, count, self.calendar) for count in (-1, 0, 1)]
        if UNIT_RANKS[reference.unit] >= UNIT_RANKS[cycle] and node.how in ("last", "next"):
            return options[2 if node.how == "next" else 0]
        is_clock_time = UNIT_RANKS[reference.unit] < UNIT_RANKS["day"]
        now = reference.to_unit("day") if is_clock_time and cycle != "day" else reference
        middle = options[1]
        # The 31st is in the last month that had one.
        options = [option for option in options if not option.unknown] or options
        fits = {
            "last": [option for option in options if option.end <= now.start][-1:],
            "next": [option for option in options if option.start >= now.end][:1],
            "past": [option for option in options if option.start < now.start][-1:],
            "coming": [option for option in options if option.end > now.end][:1],
            "upto": [option for option in options if option.start < now.end][-1:],
            "onward": [option for option in options if option.end > now.start][:1],
            "this": [option for option in options if option.start <= now.start < option.end],
        }
        return (fits[node.how] or [middle])[0]


def get_leaf(node: Node) -> Node:
    """The innermost node of a meaning: the one that has calendar fields or an open reference."""
    match node:
        case tree.Within(outer=inner) | tree.Nth(outer=inner) | tree.Either(day_first=inner):
            return get_leaf(inner)
    reference = getattr(node, "ref", None)
    return get_leaf(reference) if isinstance(reference, Node) else node


def get_anchor_type(node: Node) -> str:
    """What a meaning depends on: "calendar", "round", "none", or one of `tree.REFERENCES`."""
    leaf = get_leaf(node)
    is_plain_duration = isinstance(node, tree.Lasting) and not node.sign
    if is_plain_duration or isinstance(node, tree.Every | tree.Vague):
        return "none"
    if isinstance(leaf, On):
        return "calendar" if get_cycle(leaf.fields) in (None, "century") else "round"
    reference = getattr(leaf, "ref", None)
    return reference if isinstance(reference, str) else "mention"


def get_round_fields(node: Node) -> Fields | None:
    """The recurring fields whose round the words leave open, if any."""
    match get_leaf(node):
        case On(fields=fields) | tree.Pick(what=On(fields=fields), how="near") if get_cycle(fields):
            return fields
    return None


def has_day(meaning: tree.Node) -> bool:
    """Whether a meaning is a day, or a time on one, and no mere clock time."""
    match meaning:
        case tree.Either():
            return True
        case tree.On():
            return not {"day", "weekday", "holiday", "easter"}.isdisjoint(meaning.fields)
        case tree.Pick():
            return has_day(meaning.what)
        case tree.Within():
            return has_day(meaning.what) or has_day(meaning.outer)
    return isinstance(meaning, tree.Step) and meaning.unit == "day"


def is_full_date(meaning: tree.Node) -> bool:
    """Whether a meaning is one day of the calendar, whatever the context."""
    return get_anchor_type(meaning) == "calendar" and has_day(meaning)


def needs_tense(node: Node) -> bool:
    """Whether the words leave open which way the time lies from its reference."""
    fields = get_round_fields(node) or {}
    return get_cycle(fields) in ("year", "month", "week") or "lean" in fields


def _locate_round(fields: Fields, reference: Period, count: int, calendar: Calendar) -> Period:
    """The round that is `count` cycles from `reference`. A vague reference has only one."""
    cycle = get_cycle(fields) or "year"
    frame = reference.to_unit(cycle)
    if cycle == "year" and reference.unit != "year":
        frame = Period("day", reference.to_unit("day").start, frame.unknown).to_unit("year")
    is_vague = "year" in frame.unknown if cycle in ("year", "century") else bool(frame.unknown)
    if cycle == "day" and frame.unknown == {"year"}:
        is_vague = False
    return locate_fields(fields, frame.step(count) if count and not is_vague else frame, calendar)


def _locate_nearest(fields: Fields, reference: Period, calendar: Calendar) -> Period:
    options = (_locate_round(fields, reference, count, calendar) for count in (0, -1, 1))
    return min(options, key=lambda option: abs(option.start - reference.start))


def _locate_inside(fields: Fields, outer: Period, calendar: Calendar) -> Period:
    if "weekday" in fields and outer.unit == "day":
        fields = {name: value for name, value in fields.items() if name != "weekday"}
    if outer.part in ("AF", "EV", "NI") and "hour" in fields:
        fields = {"part": outer.part} | fields
    return locate_fields(fields, outer, calendar)


def _locate_nth(index: int, what: On | str, outer: Period, calendar: Calendar) -> Period:
    unit = what if isinstance(what, str) else "day"
    if outer.unknown or UNIT_RANKS[unit] >= UNIT_RANKS[outer.unit]:
        return outer.to_unit(unit)
    edge = Period("second", outer.start if index > 0 else outer.end - 1)
    stride = 7 if isinstance(what, On) and "weekday" in what.fields else 1
    if isinstance(what, On):
        period = locate_fields(what.fields, edge, calendar)
    else:
        period = edge.to_unit(unit)
    # A week counts as the month's if most of it is.
    if not outer.start <= (period.start + period.end) // 2 < outer.end:
        period = period.step(stride if index > 0 else -stride)
    period = period.step((index - (1 if index > 0 else -1)) * stride)
    inside = period.start < outer.end and period.end > outer.start
    return period if inside else outer.to_unit(unit)


def _merge_readings(first: Period, second: Period) -> Period:
    """What two readings of a date agree on."""
    same_year = axis.to_civil_date(first.start)[0] == axis.to_civil_date(second.start)[0]
    unknown = DATE_FIELDS - {"year"} if same_year else DATE_FIELDS
    return replace(first, unknown=first.unknown | unknown)
