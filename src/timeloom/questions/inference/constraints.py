"""Whether an event meets a constraint: "before 1999", "while she was mayor"."""

from timeloom.document import Time
from timeloom.questions.inference.calendar import likely_meets, meets
from timeloom.questions.inference.evidence import Step, Witness
from timeloom.questions.inference.findings import Basis, Finding
from timeloom.questions.inference.lengths import Lengths, Measure, seconds_in
from timeloom.questions.inference.ordering import Order, Ordering
from timeloom.questions.matching.happenings import Happening
from timeloom.questions.reading.descriptions import Constraint
from timeloom.questions.wording import Wording
from timeloom.values import Duration, parse_duration, parse_period
from timeloom.values.interval import UNBOUNDED, Interval
from timeloom.values.period import UNIT_RANKS, floor_to_unit

_SAME_UNITS = {"same_day": "day", "same_month": "month", "same_year": "year"}


class Constraints:
    def __init__(
        self, ordering: Ordering, lengths: Lengths, witness: Witness, say: Wording
    ) -> None:
        self._ordering, self._lengths, self._witness, self._say = ordering, lengths, witness, say

    def to_event(self, a: Happening, constraint: Constraint, b: Happening) -> Finding:
        relation = constraint.relation
        if relation in _SAME_UNITS:
            return self.in_same(_SAME_UNITS[relation], a, b)
        if relation in ("before", "by"):
            finding = self._before(a, b)
        elif relation in ("after", "since"):
            finding = self._after(a, b)
        elif relation == "until":
            finding = self.in_same("day", Happening([a.end]), b) if a.end else self._open(a, b)
        else:
            finding = self._during(a, b, loosely=relation != "during")
        if finding.holds and constraint.distance:
            early, late = (a, b) if relation == "before" else (b, a)
            measure = self._lengths.between(early.end or early.start, late.start)
            return self._as_long(measure, constraint.distance, constraint.at_most, a)
        return finding

    def to_time(self, a: Happening, relation: str, span: Interval | None) -> Finding:
        start, say = a.start, self._say
        holds = None if span is None else meets(a, relation, *span[:2])
        basis = Basis.ENTAILED
        if holds is None and span and (holds := likely_meets(a, relation, *span[:2])) is not None:
            basis = Basis.GUESSED_LINKS
        moments = [each for each in (*a.starts[:1], a.end) if each]
        reasons = [
            say("ended" if own is a.end else "dated", event=say.event(own), when=when)
            for own in moments
            if (when := say.when(own))
        ]
        steps = [*self._witness.dating(*moments)]
        steps.append(Step.at(start, "calendar"))
        if holds is None and (when := say.when(start)):
            reasons = [say("only_bounds", event=say.event(start), when=when)]
        reason = "; ".join(reasons) or say.of("no_date", start)
        return Finding(holds, reason, basis, tuple(steps))

    def lasts_for(self, a: Happening, time: Time) -> Finding:
        """Whether an event lasts as long as a duration, or recurs as a set does."""
        if time.type != "SET":
            return self._as_long(self._lengths.of(a), time, False, a)
        sets = list(a.recurrences())
        if not sets:
            return Finding(None, self._say("no_frequency"))
        own = next((each for each in sets if each.value == time.value), sets[0])
        steps = tuple(self._witness.anchors(a.start.document, own))
        reason = self._say("measured", length=" ".join(own.text.split()))
        return Finding(own.value == time.value, reason, Basis.ENTAILED, steps)

    def _before(self, a: Happening, b: Happening) -> Finding:
        order = self._ordering.starts(a, b)
        return self._told(order, order.sign == -1, a, b)

    def _after(self, a: Happening, b: Happening) -> Finding:
        order = self._ordering.starts(a, b)
        if order.sign == 1 and b.starts:
            end = self._ordering.to_end(a, b)
            if end.sign == -1 and end.basis == Basis.ENTAILED and (b.lasts or _is_noun(b)):
                return self._told(end, False, a, b, "during")
        if order.sign == -1 and a.end and self._ordering.to_end(b, a).sign == -1:
            # What went on past the other event did also happen after it.
            return self._told(self._ordering.to_end(b, a), True, b, a, "during")
        return self._told(order, order.sign == 1, a, b)

    def _during(self, a: Happening, b: Happening, loosely: bool) -> Finding:
        """Whether the two overlap: the later one starts before the earlier one ends."""
        order = self._ordering.overlap(a, b) or self._ordering.starts(a, b)
        if order.sign == 0:
            return self._told(order, True, a, b)
        same = self.in_same("day", a, b)
        if order.sign is None or (order.basis == Basis.RANK and same.holds):
            is_near = same.holds and (loosely or b.lasts or _is_noun(b))
            return same._replace(basis=Basis.RANK) if is_near else self._open(a, b)
        early, late = (a, b) if order.sign < 0 else (b, a)
        end = self._ordering.to_end(late, early)
        if end.basis >= Basis.GUESSED_LINKS and (early.end or not early.lasts or end.sign == -1):
            both = Order(end.sign, min(end.basis, order.basis), (*order.steps, *end.steps))
            if end.sign == -1:
                return self._told(both, True, late, early, "during")
            return self._told(both._replace(sign=order.sign), False, a, b)
        if early.lasts or order.basis == Basis.RANK:
            return self._open(a, b)
        return self._told(order._replace(basis=min(order.basis, Basis.GUESSED_LINKS)), False, a, b)

    def in_same(self, unit: str, a: Happening, b: Happening) -> Finding:
        x, y = a.start, b.start
        floors = [
            {floor_to_unit(end, unit) for end in (m.low, m.high - 1) if abs(end) < UNBOUNDED - 1}
            for m in (x, y)
        ]
        periods = [parse_period(each.value or "") for each in (x, y)]
        if all(own and UNIT_RANKS[own.unit] <= UNIT_RANKS[unit] for own in periods):
            holds = len({floor_to_unit(own.start, unit) for own in periods if own}) == 1
        elif unit == "day" and x.compare_days(y):
            holds = False
        elif (
            unit == "day"
            and x.days
            and x.document is y.document
            and {*x.days} == {*(y.days or ())} == {x.days[0]}
        ):
            holds = True
        elif all(floors) and x.is_apart_from(y) and not floors[0] & floors[1]:
            holds = False
        else:
            return self._open(a, b)
        steps = *self._witness.dating(x, y), Step.at(x, "calendar")
        return Finding(holds, self._say.dated(x, y), Basis.ENTAILED, steps)

    def _as_long(self, measure: Measure | None, time: Time, at_most: bool, a: Happening) -> Finding:
        asked, event = parse_duration(time.value), self._say.event(a.start)
        if not measure or not asked or not asked.is_exact or not measure.length.is_exact:
            return Finding(None, self._say("no_length", event=event))
        wanted, found = seconds_in(asked), seconds_in(measure.length)
        # "Two years" is true of anything that rounds to it.
        slack = seconds_in(Duration.from_count(1, asked.unit)) // 2
        if at_most or time.mod in ("LESS_THAN", "EQUAL_OR_LESS"):
            holds = found <= wanted
        elif time.mod in ("MORE_THAN", "EQUAL_OR_MORE"):
            holds = found >= wanted + (time.mod == "MORE_THAN")
        else:
            holds = abs(found - wanted) < slack
        basis = Basis.ENTAILED if measure.is_exact else Basis.GUESSED_LINKS
        reason = self._say("measured", length=self._say.length(measure.length))
        return Finding(holds, reason, basis, measure.steps)

    def _told(
        self, order: Order, holds: bool, a: Happening, b: Happening, phrase: str | None = None
    ) -> Finding:
        if order.sign is None:
            return self._open(a, b)
        phrase = phrase or ("together", "after", "before")[order.sign]
        reason = self._say(phrase, event=self._say.named(a.start), other=self._say.named(b.start))
        return Finding(holds, reason, order.basis, order.steps)

    def _open(self, a: Happening, b: Happening) -> Finding:
        reason = self._say(
            "no_order", event=self._say.named(a.start), other=self._say.named(b.start)
        )
        steps = self._witness.mention(a.start, b.start)
        return Finding(None, reason, Basis.NOTHING, steps)


def _is_noun(happening: Happening) -> bool:
    return any(not match.found.is_verb for match in happening.matches[:1])
