"""An event that a question is about, with its start and its end."""

from collections.abc import Iterator

from msgspec import Struct

from timeloom.document import Document, Event, Status, Time
from timeloom.questions.matching.matcher import Match
from timeloom.questions.reading.frames import is_presupposed
from timeloom.questions.reading.times import has_range, times_of
from timeloom.timeline import Entry
from timeloom.values import get_value_bounds, parse_period
from timeloom.values.axis import DAY
from timeloom.values.interval import UNBOUNDED, Interval
from timeloom.views.dates import is_relative

_LASTING_CLASSES = ("STATE", "I_STATE")
_HALF_YEAR = 183 * DAY


class Moment(Struct, frozen=True):
    """The start or the end of an event, which lies from `low` up to `high` seconds."""

    document: Document
    # The word that tells it, and where that is.
    word: str
    place: int
    # What the reasoner knows it as: the event, or the time of a word that is not tagged as one.
    subject: Event | Time | None
    value: str | None = None
    low: int = -UNBOUNDED
    high: int = UNBOUNDED
    is_end: bool = False
    # Whether its own clause dates it.
    is_stated: bool = False
    match: Match | None = None
    # The entry that its date comes from.
    entry: Entry | None = None

    @property
    def days(self) -> tuple[int, int] | None:
        """The relative days of a start that has no calendar date."""
        entry = self.entry
        return entry.relative_days if entry and not self.is_end and is_relative(entry) else None

    @property
    def is_dated(self) -> bool:
        return bool(self.value or self.days)

    @property
    def is_inferred(self) -> bool:
        return bool(self.entry and not self.is_end and self.entry.date_basis == "inferred")

    def compare_days(self, other: "Moment") -> int | None:
        """Returns -1 or 1 if its relative days are all before or after those of `other`."""
        if not (self.days and other.days) or self.document is not other.document:
            return None
        return -1 if self.days[1] < other.days[0] else 1 if other.days[1] < self.days[0] else None

    @property
    def event(self) -> Event | None:
        return self.subject if isinstance(self.subject, Event) else None

    @property
    def status(self) -> Status:
        if self.match is None:
            told = self.event or self.entry
            return told.status if told else "actual"
        found, events = self.match.found, self.match.sentence.events
        words = found.words[:1] if is_presupposed(found.sentence, found.head) else found.words
        tree = found.sentence.tree
        if tree.deprels[found.head] == "advcl" and found.sentence.is_a(found.head, "reacting"):
            # To burn a flag "to protest" is to protest.
            words = (tree.heads[found.head],)
        statuses = [events[word].status for word in words if word in events]
        unreal: list[Status] = [status for status in statuses if status != "actual"]
        now = writing_time(self.document)
        is_ahead = now is not None and self.is_stated and self.low >= now.high
        if "negated" in unreal:
            return "negated"
        return next(iter(unreal), "planned" if is_ahead else "actual")

    @property
    def lasts(self) -> bool:
        event, match = self.event, self.match
        if event and (event.class_ in _LASTING_CLASSES or "PROGRESSIVE" in event.aspect):
            return True
        if match is None:
            return False
        sentence = match.sentence
        is_span = sentence.lemma(match.found.head) in sentence.language.words.spans
        return (
            match.phase == "start"
            or has_range(sentence, match.found.words)
            or (is_span and sentence.is_a(match.found.head, "states"))
        )

    def is_apart_from(self, other: "Moment") -> bool:
        if self.compare_days(other):
            return True
        if (
            self.value
            and other.value
            and not (get_value_bounds(self.value) and get_value_bounds(other.value))
        ):
            return not (self.value.startswith(other.value) or other.value.startswith(self.value))
        return self.high <= other.low or other.high <= self.low

    def may_straddle_new_year(self, other: "Moment") -> bool:
        """Whether both lack a year, and are told as "28 December" and then "3 January" are."""
        told = (self, other) if self.place < other.place else (other, self)
        a, b = (parse_period(own.value or "") for own in told)
        return bool(a and b and a.unknown == b.unknown == {"year"} and a.start - b.end > _HALF_YEAR)


class Happening(Struct):
    """`starts` has a moment for each mention, the best dated first. `end` is a known end."""

    starts: list[Moment] = []
    end: Moment | None = None

    @property
    def start(self) -> Moment:
        return self.moments[0]

    @property
    def moments(self) -> list[Moment]:
        return self.starts + ([self.end] if self.end else [])

    @property
    def matches(self) -> list[Match]:
        return list({id(own.match): own.match for own in self.moments if own.match}.values())

    @property
    def status(self) -> Status:
        return self.start.status

    def recurrences(self) -> Iterator[Time]:
        """The sets of times in its clauses: "every week"."""
        for match in self.matches:
            sentence, words = match.sentence, match.found.words
            is_part = sentence.tree.tags[words[-1]] != "VERB"
            above = [sentence.tree.heads[words[-1]]] * is_part
            yield from (own for own, _ in times_of(sentence, [*words, *above]) if own.type == "SET")

    @property
    def lasts(self) -> bool:
        """Whether it may go on well after the date that it starts in."""
        return self.end is not None or any(moment.lasts for moment in self.starts)


def writing_time(document: Document) -> Interval | None:
    return get_value_bounds(document.date or "")
