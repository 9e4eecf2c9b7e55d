"""The paper's Question Suggestion Procedure: a question for each answer type that fits."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import TypeVar
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from timeloom.document import DOCUMENT_DATE
from timeloom.questions.answer import NO, YES, Quote
from timeloom.questions.bank.selection import FUSED, LONGEST_CHAIN
from timeloom.questions.bank.tellings import NAMED_UNITS, Telling, plain_date
from timeloom.questions.inference.evidence import Step
from timeloom.questions.inference.findings import Basis
from timeloom.questions.inquiry import Inquiry
from timeloom.values import Period, format_period, parse_period
from timeloom.values.interval import UNBOUNDED
from timeloom.values.period import floor_to_unit

_ALONE = "one event"
Choice = TypeVar("Choice")


class Item(Struct, frozen=True):
    """A question with its answer. `selection` says how its events were found."""

    question: str
    answer: str
    answer_type: str
    evidence: tuple[Quote, ...]
    inference: tuple[str, ...]
    selection: str


class Suggester:
    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry, self._say = inquiry, inquiry.say
        self._patterns = inquiry.vocabulary.language.wording.questions

    def about(self, telling: Telling) -> Iterator[Item]:
        """The questions on one event: its time, or its participants under that time."""
        inquiry, happening, date = self._inquiry, telling.happening, plain_date(telling)
        steps, parts = inquiry.witness.dating(happening.start), self._parts(telling)
        if telling.event.status == "negated":
            yield self._item(
                "happened", parts, NO, "YES_NO", inquiry.witness.standing(happening.start)
            )
            return
        if telling.reason:
            cause = [steps[0]._replace(inference="reason")]
            yield self._item("why", parts, telling.reason, "REASON", cause)
        if telling.tense == "present":
            yield from self._at_writing(telling)
            return
        if not telling.verb and not telling.can_lead:
            return
        if happening.lasts and telling.verb and (measure := inquiry.lengths.of(happening)):
            yield self._item("length", parts, str(measure.length), "DURATION", measure.steps)
        if date and not happening.lasts:
            yield self._item("when", parts, date, "DATE", steps)
            if telling.can_lead:
                yield from self._by_calendar(parts, date, steps)
                yield from self._under(telling, self._say.on(date), steps)
        elif telling.can_lead and not happening.lasts:
            yield from self._by_bounds(telling, steps)

    def between(self, a: Telling, b: Telling, selection: str) -> Iterator[Item]:
        """The questions on two events whose order is entailed."""
        order = self._inquiry.ordering.starts(a.happening, b.happening)
        chain = sum(step.inference == "chain" for step in order.steps)
        is_dated = any(step.inference == "calendar" for step in order.steps)
        is_short = chain <= LONGEST_CHAIN
        # "Reported the damage after the damage" asks nothing.
        is_one = any(
            not x.verb and x.subject in f"{y.subject} {y.told}" for x, y in ((a, b), (b, a))
        )
        is_one |= a.base == b.base and selection != FUSED
        if not is_one and a.date and b.date:
            yield from self._same_period(a, b, selection)
        if order.basis != Basis.ENTAILED or not order.sign or not is_short or is_one:
            return
        early, late = (a, b) if order.sign < 0 else (b, a)
        end = self._inquiry.ordering.to_end(late.happening, early.happening)
        if end.sign in (0, 1) or (is_dated and not early.happening.lasts):
            yield from self._ordered(early, late, "before", order.steps, selection)
            yield from self._ordered(late, early, "after", order.steps, selection)
            yield from self._apart(a, b, early, order.steps, selection)

    def actions(self, tellings: Iterable[Telling]) -> Iterator[Item]:
        """ "What did the marchers do on Sunday?", where one subject does several things at once."""
        groups = defaultdict(list)
        for own in tellings:
            if (
                (date := plain_date(own))
                and own.can_lead
                and not own.auxiliaries
                and own.is_person
                and own.verb
            ):
                groups[own.subject, date].append(own)
        for (subject, date), group in groups.items():
            if len(group) > 1:
                parts = {"subject": subject, "when": self._say.on(date)}
                yield self._listed("actions", parts, group, "ACTIONS", "adjacent times")

    def of_types(self, dated: Sequence[Telling], types: Mapping[str, set[str]]) -> Iterator[Item]:
        """ "What forms of protest took place on 8 March?", over all of the documents."""
        for type, members in types.items():
            groups = defaultdict(list)
            for own in dated:
                if (
                    own.base in members
                    and own.verb
                    and own.tense == "past"
                    and (date := plain_date(own))
                ):
                    groups[date].append(own)
            for date, group in groups.items():
                parts = {"type": type, "when": self._say.on(date)}
                name = f"FORMS_OF_{type.upper().replace(' ', '_')}"
                yield self._listed("forms", parts, group, name, "grown type")

    def _by_calendar(
        self, parts: dict[str, str], date: str, steps: Sequence[Step]
    ) -> Iterator[Item]:
        """Whether it lies in, before or after a wider period, which the calendar must tell."""
        period = parse_period(date)
        if period is None:
            return
        wider = period.to_unit("month" if period.unit == "day" else "year")
        steps = [*steps, steps[0]._replace(inference="calendar")]
        shift = _varied((-1, 0, 0, 1), parts)
        within = parts | {"when": self._say.on(format_period(wider.step(shift)))}
        yield self._item("whether", within, NO if shift else YES, "YES_NO", steps)
        shift, name = _varied(tuple(product((-1, 1), ("before_date", "after_date"))), within)
        beside = parts | {"date": self._say.date(format_period(wider.step(shift)))}
        holds = (shift > 0) == (name == "before_date")
        yield self._item(name, beside, YES if holds else NO, "YES_NO", steps)

    def _at_writing(self, telling: Telling) -> Iterator[Item]:
        """What "is going on" or "has happened" did so at the document's date."""
        inquiry, start = self._inquiry, telling.happening.start
        date, first = start.document.date, next(iter(telling.auxiliaries), None)
        if not date or not telling.can_lead or "X" in date:
            return
        past = [inquiry.vocabulary.language.wording.past_forms[first]] if first else []
        is_perfect = first in inquiry.vocabulary.language["perfect"]
        parts = self._parts(replace(telling, auxiliaries=(*past, *telling.auxiliaries[1:])))
        date = date.partition("T")[0]
        parts["when"] = (
            self._say("by_date", date=self._say.date(date)) if is_perfect else self._say.on(date)
        )
        text = self._say("step_value", time=DOCUMENT_DATE, value=date)
        yield self._item("whether", parts, YES, "YES_NO", [Step.at(start, "tense", text)])

    def _same_period(self, a: Telling, b: Telling, selection: str) -> Iterator[Item]:
        """Whether two events are of one day, month or year, whichever both are dated to."""
        periods = [parse_period(plain_date(own) or "") for own in (a, b)]
        lasting = a.happening.lasts or b.happening.lasts
        if not periods[0] or not periods[1] or lasting or not a.can_lead or not b.verb:
            return
        unit = max(periods[0].unit, periods[1].unit, key=NAMED_UNITS.index)
        finding = self._inquiry.constraints.in_same(unit, a.happening, b.happening)
        parts = self._parts(a) | {"other": self._parts(b)["statement"]}
        yield self._item(
            f"same_{unit}", parts, YES if finding.holds else NO, "YES_NO", finding.steps, selection
        )

    def _by_bounds(self, telling: Telling, steps: Sequence[Step]) -> Iterator[Item]:
        """For an event without a date: whether it is before or after one that bounds it."""
        start, parts = telling.happening.start, self._parts(telling)
        is_past = telling.tense == "past"
        if abs(edge := start.high if is_past else start.low) == UNBOUNDED:
            return
        # The nearest month that lies wholly beyond the bound.
        month = Period("month", floor_to_unit(edge - is_past, "month")).step(1 if is_past else -1)
        name = _varied(("before_date", "after_date"), parts)
        answer = YES if is_past == (name == "before_date") else NO
        parts["date"] = self._say.date(format_period(month))
        yield self._item(
            name, parts, answer, "YES_NO", [*steps, steps[0]._replace(inference="calendar")]
        )

    def _ordered(
        self, own: Telling, other: Telling, relation: str, steps: Sequence[Step], selection: str
    ) -> Iterator[Item]:
        """The questions on one event that have another as their constraint."""
        if not own.can_lead:
            return
        parts = self._parts(own) | {"other": self._parts(other)["statement"]}
        name = _varied(("before", "after"), parts)
        yield self._item(name, parts, YES if name == relation else NO, "YES_NO", steps, selection)
        constraint = self._patterns[f"{relation}_event"].format(**parts)
        yield from self._under(own, constraint, steps, selection)

    def _apart(
        self, a: Telling, b: Telling, early: Telling, steps: Sequence[Step], selection: str
    ) -> Iterator[Item]:
        """Which of two events came first, and by how long."""
        late = b if early is a else a
        parts = self._parts(a) | {"other": self._parts(b)["statement"]}
        if a.can_lead:
            answer = self._say("word_before" if early is a else "word_after")
            yield self._item("either", parts, answer, "ORDER", steps, selection)
        if bool(a.verb) == bool(b.verb):
            name, chosen = _varied((("first", early), ("last", late)), parts)
            yield self._item(
                name, parts, self._parts(chosen)["statement"], "EVENT", steps, selection
            )
        are_dated = plain_date(early) and plain_date(late)
        if are_dated and late.can_lead and early.can_lead:
            parts = self._parts(late) | {"other": self._parts(early)["statement"]}
            if gap := self._inquiry.lengths.between(early.happening.start, late.happening.start):
                yield self._item("gap", parts, str(gap.length), "DURATION", gap.steps, selection)

    def _under(
        self, telling: Telling, constraint: str, steps: Sequence[Step], selection: str = _ALONE
    ) -> Iterator[Item]:
        """Who, what, where and how many, under a constraint."""
        parts = self._parts(telling) | {"when": constraint}
        asked = []
        if telling.count:
            asked.append(("how_many", {"noun": telling.count[1]}, telling.count[0], "NUMBER"))
        elif telling.is_person and telling.complement and not self._is_plural(telling):
            asked.append(("who", {}, telling.subject, "AGENT"))
        if telling.object:
            asked.append(
                ("what", self._parts(replace(telling, complement="")), telling.object, "THING")
            )
        if telling.place:
            shorter = self._parts(replace(telling, complement=telling.place[1]))
            asked.append(("where", shorter, telling.place[0], "PLACE"))
        for name, more, answer, type in asked:
            yield self._item(name, parts | more, answer, type, steps, selection)

    def _is_plural(self, telling: Telling) -> bool:
        return not self._inquiry.vocabulary.language["plural"].isdisjoint(telling.auxiliaries)

    def _parts(self, telling: Telling) -> dict[str, str]:
        parts = {"subject": telling.subject, "rest": telling.rest, "told": telling.told}
        if not telling.verb:
            parts["rest"] = self._patterns["happen"]
        parts["auxiliary"] = next(iter(telling.auxiliaries), self._patterns["support"])
        if not parts["auxiliary"]:
            parts |= {"auxiliary": telling.verb, "rest": telling.complement}
        names = "inverted", "statement"
        return parts | {name: self._patterns[name].format(**parts).strip() for name in names}

    def _listed(
        self, name: str, parts: dict[str, str], group: list[Telling], type: str, selection: str
    ) -> Item:
        answer = "; ".join(self._parts(own)["statement"] for own in group)
        steps = self._inquiry.witness.dating(*(own.happening.start for own in group))
        return self._item(name, parts, answer, type, steps, selection)

    def _item(
        self,
        name: str,
        parts: dict[str, str],
        answer: str,
        type: str,
        steps: Iterable[Step],
        selection: str = _ALONE,
    ) -> Item:
        question = self._patterns[name].format(**parts)
        own = self._inquiry.answer(answer, "", steps)
        question = question[0].upper() + question[1:]
        return Item(question, answer, type, own.evidence, own.inference, selection)


def _varied(choices: Sequence[Choice], parts: dict[str, str]) -> Choice:
    """A choice by the words alone, so that no question depends on the others."""
    return choices[crc32(str(parts).encode(errors="replace")) % len(choices)]
