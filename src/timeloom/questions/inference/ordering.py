"""How two events lie to each other: by the calendar, by the reasoner, or else by rank."""

from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from timeloom.questions.inference.evidence import Step, Witness
from timeloom.questions.inference.findings import Basis, basis_of
from timeloom.questions.inference.narration import as_told, connective, share_sentence
from timeloom.questions.inference.opinion import expected_sign
from timeloom.questions.matching.happenings import Happening, Moment
from timeloom.questions.reading.library import Library
from timeloom.questions.wording import Wording
from timeloom.reasoner.relations import COMPARISONS
from timeloom.timeline import Chronology
from timeloom.values import parse_period
from timeloom.values.interval import UNBOUNDED

# The most mentions of one event that are compared.
_MENTIONS = 4
_OPINIONS = 2
_SIGNS = {"before": -1, "until": -1, "after": 1, "since": 1}
# How far the network must lean the same way, from -1 to 1: for a guessed order, and for one that
# rests on a date that the event's own clause does not give. Both were chosen on dev.
_LEAST_FOR_GUESS, _LEAST_FOR_DATES = 0.0, -0.5
# The same for a guess that a story tells two events out of their order.
_LEAST_AGAINST_TELLING = 0.7


class Order(NamedTuple):
    """`sign` is -1, 0 or 1 as one moment is before, at or after another."""

    sign: int | None = None
    basis: Basis = Basis.NOTHING
    steps: tuple[Step, ...] = ()


class Ordering:
    def __init__(
        self, timeline: Chronology, library: Library, witness: Witness, say: Wording
    ) -> None:
        self._library = library
        self._timeline, self._witness, self._say = timeline, witness, say

    def starts(self, a: Happening, b: Happening) -> Order:
        return self.between(a.starts or a.moments, b.starts or b.moments)

    def to_end(self, a: Happening, b: Happening) -> Order:
        """How the start of one event lies to the end of another."""
        ends = [b.end] if b.end else [_open_end(each) for each in b.starts if each.event]
        return self.between(a.starts or a.moments, ends)

    def between(self, firsts: Iterable[Moment], seconds: Iterable[Moment]) -> Order:
        """The best founded order of two events' mentions. Ties go to the best dated, or nearest."""
        pairs = list(product(list(firsts)[:_MENTIONS], list(seconds)[:_MENTIONS]))
        are_stated = bool(pairs) and all(moment.is_stated for moment in pairs[0])
        if are_stated and (order := self._by_calendar(*pairs[0])).sign is not None:
            return order
        for a, b in pairs:
            is_given = _is_given(a) or _is_given(b)
            if is_given and (order := self._of(a, b)).basis == Basis.ENTAILED:
                return order
            if (order := self._by_connective(a, b)).sign is not None:
                return order
        pairs.sort(key=lambda pair: not share_sentence(*pair))
        orders = [(self._of(*pair), pair) for pair in pairs]
        if pairs and not share_sentence(*pairs[0]):
            orders.sort(key=lambda each: -each[0].basis)
        for order, pair in [each for each in orders if each[0].sign is not None][:_OPINIONS]:
            if (checked := self._checked(order, *pair)).sign is not None:
                return checked
        return Order()

    def overlap(self, a: Happening, b: Happening) -> Order | None:
        """The steps by which the text itself says "while" or "during" of two events."""
        for x, y in product(a.starts[:_MENTIONS], b.starts[:_MENTIONS]):
            if (said := connective(x, y) or connective(y, x)) and said[0] in ("during", "when"):
                return Order(0, Basis.ENTAILED, self._stating(x, y, said[1]))
        return None

    def _of(self, a: Moment, b: Moment) -> Order:
        if a.may_straddle_new_year(b):
            return Order()
        for way in (self._by_calendar, self._by_links, self._by_rank):
            if (order := way(a, b)).sign is not None:
                return order
        return Order()

    def _checked(self, order: Order, a: Moment, b: Moment) -> Order:
        """An order that is partly a guess stands if the network, asked about just these, agrees."""
        first, second, document = a.event, b.event, a.document
        if not (first and second and a.match and b.match) or document is not b.document:
            return order
        by_dates = a.is_apart_from(b)
        if a.is_end or b.is_end or not order.sign or (by_dates and _has_date(a) and _has_date(b)):
            return order
        shelf, is_sure = self._library.shelf(document), order.basis == Basis.ENTAILED
        told = as_told(a, b) if shelf.is_story and not is_sure else None
        is_given = _is_given(a) or _is_given(b)
        if told == order.sign or (is_sure and (is_given or not by_dates)):
            return order
        agreement = order.sign * expected_sign(self._library, document, first, second)
        if told and agreement < _LEAST_AGAINST_TELLING:
            text = self._say("step_told", event=self._say.event(a), other=self._say.event(b))
            steps = self._witness.mention(a, b)
            return Order(told, Basis.RANK, (*steps, Step.at(a, "narration", text)))
        return (
            order if agreement >= (_LEAST_FOR_DATES if is_sure else _LEAST_FOR_GUESS) else Order()
        )

    def _by_connective(self, a: Moment, b: Moment) -> Order:
        """What "before" or "after" says outright, which holds for untagged words too."""
        for first, second, way in ((a, b, 1), (b, a, -1)):
            said = connective(first, second)
            if (
                said
                and said[0] in _SIGNS
                and not a.is_end
                and (not b.is_end or way * _SIGNS[said[0]] > 0)
            ):
                return Order(way * _SIGNS[said[0]], Basis.ENTAILED, self._stating(a, b, said[1]))
        return Order()

    def _stating(self, a: Moment, b: Moment, word: str) -> tuple[Step, ...]:
        text = self._say(
            "step_stated", word=word, event=self._say.event(a), other=self._say.event(b)
        )
        step = Step.at(a, "signal", text)
        return *self._witness.mention(a, b), step

    def _by_calendar(self, a: Moment, b: Moment) -> Order:
        sign, basis = -1 if a.high <= b.low else 1 if b.high <= a.low else None, Basis.ENTAILED
        sign = sign or a.compare_days(b)
        if sign is None and a.document is b.document:
            sign, basis = _without_years(a, b), Basis.GUESSED_LINKS
        if sign is None:
            return Order()
        early, late = (a, b) if sign < 0 else (b, a)
        step = Step.at(early, "calendar", self._say.dated(early, late))
        return Order(sign, basis, (*self._witness.dating(a, b), step))

    def _by_links(self, a: Moment, b: Moment) -> Order:
        if a.document is not b.document or not a.subject or not b.subject or a.subject is b.subject:
            return Order()
        relation = self._timeline.relation_in(a.document, a.subject.id, b.subject.id)
        signs = {COMPARISONS[name][2 * a.is_end + b.is_end] for name in relation.possible}
        if len(signs) != 1:
            return Order()
        basis = basis_of(relation)
        steps = self._witness.mention(a, b)
        return Order(signs.pop(), basis, (*steps, *self._witness.links(a.document, relation)))

    def _by_rank(self, a: Moment, b: Moment) -> Order:
        first, second = a.event, b.event
        if a.document is not b.document or a.is_end or b.is_end or not first or not second:
            return Order()
        if first.rank is None or second.rank is None or first.rank == second.rank:
            return Order()
        early, late = (a, b) if first.rank < second.rank else (b, a)
        text = self._say("step_rank", event=self._say.event(early), other=self._say.event(late))
        step = Step(a.document, (early.place, late.place), "rank", text)
        steps = *self._witness.mention(a, b), step
        return Order(-1 if early is a else 1, Basis.RANK, steps)


def _open_end(start: Moment) -> Moment:
    """The end of an event that the text gives none for: only the links know of it."""
    return replace(start, value=None, high=UNBOUNDED, is_end=True, is_stated=False)


def _is_given(moment: Moment) -> bool:
    """Whether a person has placed it, by a link or a correction."""
    return bool(moment.match and moment.event and moment.event.id in moment.match.sentence.given)


def _has_date(moment: Moment) -> bool:
    """Whether its date stands in its own sentence."""
    times = moment.match.sentence.times if moment.match else []
    return moment.is_stated or any(time.value == moment.value for time, _ in times)


def _without_years(a: Moment, b: Moment) -> int | None:
    """The order of two dates that lack only their year, if that is the same."""
    x, y = (parse_period(own.value or "") for own in (a, b))
    if not x or not y or not x.unknown == y.unknown == {"year"} or a.may_straddle_new_year(b):
        return None
    return -1 if x.end <= y.start else 1 if y.end <= x.start else None
