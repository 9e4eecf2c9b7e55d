"""A document's events as the entries of a chronology."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import accumulate

from timeloom.citations import find_citation
from timeloom.dating.edits import UNEDITED, Edit
from timeloom.document import (
    DOCUMENT_DATE,
    UNREAL,
    DateBasis,
    Document,
    Event,
    Importance,
    Link,
    Span,
    Status,
)
from timeloom.lang import DEFAULT
from timeloom.reasoner.equality import EqualPoints
from timeloom.reasoner.intervals import get_bounds
from timeloom.segments import find_line_starts, split_sentences
from timeloom.timeline.instances import get_instance_name, iter_later_instances
from timeloom.timeline.keys import get_instance_key, keys_of
from timeloom.timeline.markup import remove_markup
from timeloom.timeline.reports import ReportedClauses
from timeloom.values import get_value_bounds
from timeloom.values.interval import UNBOUNDED

# Where a sentence stands in for a clause, no more than this many characters on each side are used.
_REACH = 300
# Lower sorts first. None is an event that no model has rated.
IMPORTANCE_ORDER: dict[Importance | None, int] = {"key": 0, "minor": 1, None: 2, "background": 3}
_BASIS_ORDER: dict[DateBasis | None, int] = {"stated": 0, "computed": 1, "inferred": 2, None: 3}


@dataclass(frozen=True, slots=True)
class Entry:
    """One happening. `event` is the mention that stands for it, and `mentions` has them all."""

    when: str | None
    event: Event
    clause: str
    # The document's id.
    source: str
    line: int
    status: Status
    attributed_to: str | None
    until: str | None
    earliest: str | None
    latest: str | None
    # Where the clause is in the text, and where its sentence starts.
    spans: tuple[Span, ...] = field(repr=False)
    sentence: int = field(repr=False)
    mentions: tuple[Event, ...] = field(repr=False)
    document: Document = field(repr=False, compare=False)
    # A name that stays the same from run to run, which corrections refer to.
    key: str = field(repr=False)
    # The page, paragraph or row, where the file has such places.
    place: str | None = None
    # The same event as other sources tell it.
    also: tuple["Entry", ...] = field(default=(), repr=False)
    # Accounts of it that give another date.
    disputed_by: tuple["Entry", ...] = field(default=(), repr=False)
    edit: Edit = field(default=UNEDITED, repr=False)
    # As on `Event`, from the mention with the most direct evidence for the date.
    anchor: str | None = None
    date_basis: DateBasis | None = None
    date_confidence: float | None = None
    relative_days: tuple[int, int] | None = None
    # The highest of its mentions, in all sources.
    importance: Importance | None = None
    # The index in `event.instances`: above 0 for the later dates of an event with several.
    instance: int = 0
    # The key of each mention. An older correction file can name the entry by any of them.
    mention_keys: tuple[str, ...] = field(default=(), repr=False)

    @property
    def is_dated(self) -> bool:
        """Whether it has a value or an end on the calendar, or a relative day."""
        # A bare "Tuesday" is a value without bounds.
        has_value = self.when and self.earliest and self.latest
        return bool(has_value or self.until or self.relative_days)

    @property
    def is_reference(self) -> bool:
        """Whether it is day 0 of its document."""
        ids = [mention.id for mention in self.mentions]
        return not self.instance and self.document.reference_event in ids

    @property
    def instance_name(self) -> str:
        """The name of its interval in the reasoner's graph."""
        return get_instance_name(self.event.id, self.instance)

    @property
    def citation(self) -> str:
        """Where to look it up: "letter.pdf, p. 2"."""
        name = self.document.origin or self.source
        return ", ".join(filter(None, (name, self.place or f"line {self.line}")))

    @property
    def citations(self) -> tuple[str, ...]:
        """Where each source tells it."""
        return tuple(dict.fromkeys(entry.citation for entry in (self, *self.also)))


def entries_of(document: Document, links: Iterable[Link], edits: Mapping[str, Edit]) -> list[Entry]:
    """The entries of a dated document in order of rank. `links` says which events are one."""
    if not document.events:
        return []
    text = document.text
    sentences = split_sentences(text, document.lang or DEFAULT) or [(0, len(text))]
    sentence_starts = [start for start, _ in sentences]
    lines = find_line_starts(text)
    keys = keys_of(document, sentences)
    reported = ReportedClauses(document, sentence_starts)

    def build_entry(mentions: list[Event], instance: int = 0) -> Entry:
        # A verb's clause says more than "the crash" does.
        by_form = sorted(mentions, key=lambda event: (event.pos != "VERB", event.start))
        event = min(by_form, key=lambda event: IMPORTANCE_ORDER[event.importance])
        sentence = sentences[max(bisect(sentence_starts, event.start) - 1, 0)]
        spans = event.clause or (_within_reach(text, sentence, event),)
        spans = remove_markup(document, event, reported.extend_spans(event, spans))
        edit = edits.get(get_instance_name(event.id, instance), UNEDITED)
        # The key is that of the first verb, so that it does not depend on a model's ratings.
        mention_keys = tuple(get_instance_key(keys[mention.id], instance) for mention in by_form)
        until = next((mention.until for mention in mentions if mention.until), None)
        days = next((m.relative_days for m in (event, *mentions) if m.relative_days), None)
        basis = _select_dating_mention(event, mentions)
        latest = event.latest
        if not (until or edit.dating) and _is_only_before_writing(basis, document):
            latest = None
        # People's links are no inference, so only a rated event has a basis.
        has_date = event.when or event.earliest or latest or days
        is_day_zero = days and document.reference_event in [mention.id for mention in mentions]
        has_basis = bool(has_date and event.importance and not edit.dating and not is_day_zero)
        return Entry(
            when=event.when,
            event=event,
            clause=edit.clause or join_spans(text, spans),
            source=document.id,
            line=bisect(lines, event.start) + 1,
            status=event.status,
            # What the text also states in its own voice is not a mere claim.
            attributed_to=event.attributed_to if all(m.attributed_to for m in mentions) else None,
            until=edit.dating.until if edit.dating else until,
            earliest=event.earliest,
            latest=latest,
            spans=spans,
            sentence=sentence[0],
            mentions=tuple(mentions),
            document=document,
            key=mention_keys[0],
            place=find_citation(document, event.start),
            edit=edit,
            anchor=basis.anchor if has_basis else None,
            date_basis=basis.date_basis if has_basis else None,
            date_confidence=basis.date_confidence if has_basis else None,
            relative_days=None if edit.dating else days,
            importance="background" if _is_boilerplate(basis, document) else event.importance,
            instance=instance,
            mention_keys=mention_keys,
        )

    entries = list(map(build_entry, _coreferent(document.events, links)))
    entries.sort(key=lambda entry: entry.event.rank or 0)
    later_entries = []
    for position, entry in enumerate(entries):
        seen = {(None, None, None), (entry.when, entry.earliest, entry.latest)}
        for index, event in (pair for m in entry.mentions for pair in iter_later_instances(m)):
            later = build_entry([event], index)
            dates = later.when, later.earliest, later.latest
            if dates not in seen or later.edit.dating:
                seen.add(dates)
                later_entries.append((position, later))
    return _insert_by_date(entries, later_entries)


def _select_dating_mention(event: Event, mentions: list[Event]) -> Event:
    """Returns the mention with the most direct basis among those that have the date of `event`."""
    dates = event.when, event.earliest, event.latest
    candidates = [m for m in (event, *mentions) if (m.when, m.earliest, m.latest) == dates]
    mention_ids = {mention.id for mention in mentions}
    return min(candidates, key=lambda m: (m.anchor in mention_ids, _BASIS_ORDER[m.date_basis]))


def _is_only_before_writing(event: Event, document: Document) -> bool:
    """Whether the only bound of `event` is the document's date, which the text does not state."""
    if event.when or event.earliest or not (written := get_value_bounds(document.date or "")):
        return False
    is_stated = event.date_basis == "stated" and event.anchor != DOCUMENT_DATE
    return get_bounds(event).high == written.high and not is_stated


def _insert_by_date(entries: list[Entry], later_entries: list[tuple[int, Entry]]) -> list[Entry]:
    """Merges later instances, each with the position of its event's entry, into `entries`."""
    if not later_entries:
        return entries
    lows = list(accumulate((get_bounds(entry.event).low for entry in entries), max))
    keyed = [((position, 0, 0), entry) for position, entry in enumerate(entries)]
    for position, entry in later_entries:
        low = get_bounds(entry.event).low
        predecessor = position if low == -UNBOUNDED else bisect(lows, low) - 1
        keyed.append(((predecessor, 1, low), entry))
    return [entry for _, entry in sorted(keyed, key=lambda pair: pair[0])]


def _is_boilerplate(event: Event, document: Document) -> bool:
    """Whether `event` is in a menu, a footer or the like that does not date it."""
    index = bisect(document.blocks, event.start, key=lambda block: block.start) - 1
    is_dated = event.when and event.date_basis != "inferred"
    return index >= 0 and document.blocks[index].kind == "boilerplate" and not is_dated


def join_spans(text: str, spans: Iterable[Span]) -> str:
    """Stretches of a text as one line."""
    pieces, last = [], None
    for start, end in spans:
        pieces += [text[start:end]] if start == last else [" ", text[start:end]]
        last = end
    return " ".join("".join(pieces).split())


def _coreferent(events: tuple[Event, ...], links: Iterable[Link]) -> Iterable[list[Event]]:
    index = {event.id: number for number, event in enumerate(events)}
    equal: EqualPoints[Link] = EqualPoints()
    equal.group += range(len(events))
    sizes = [1] * len(events)
    for link in links:
        if link.relation == "IDENTITY" and link.source in index and link.target in index:
            a, b = index[link.source], index[link.target]
            small, large = sorted((equal.group[a], equal.group[b]), key=sizes.__getitem__)
            # A denial of something and a report of it must both stay in sight.
            kinds = {
                status if status in UNREAL else ""
                for status in (events[a].status, events[b].status)
            }
            if small != large and len(kinds) == 1:
                equal.join(small, large, link)
                sizes[large] += sizes[small]
    groups = defaultdict(list)
    for event, group in zip(events, equal.group, strict=True):
        groups[group].append(event)
    return groups.values()


def _within_reach(text: str, sentence: Span, event: Event) -> Span:
    start, end = sentence
    if event.start - start > _REACH:
        start = text.find(" ", event.start - _REACH, event.start) + 1 or event.start
    if end - event.end > _REACH:
        end = text.rfind(" ", event.end, event.end + _REACH)
    return min(start, event.start), max(end, event.end)
