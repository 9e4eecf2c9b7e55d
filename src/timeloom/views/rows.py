"""A chronology as the rows that a person reads: fewer than its entries."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

from timeloom.dating.edits import Edit, combine_edits
from timeloom.document import Importance, Span
from timeloom.reasoner.intervals import get_bounds
from timeloom.timeline import Chronology, Entry
from timeloom.timeline.entries import IMPORTANCE_ORDER
from timeloom.timeline.selection import View, is_in_view
from timeloom.views.dates import date_label, format_marked_date, is_relative, readable
from timeloom.views.excerpts import extract_excerpt
from timeloom.views.folding import fold, remarks

_Clauses = dict[tuple[Span, ...], list[Entry]]
_MOST_CLAUSES = 12
_AFTER_ACCORDING_TO = {"he": "him", "she": "her", "they": "them", "i": "me", "we": "us"}
_AFTER_ACCORDING_TO |= {word: word for word in ("the", "a", "an", "one", "his", "her", "their")}


@dataclass(frozen=True, slots=True)
class Row:
    """The entries that share a clause and a date. The first stands for them all."""

    entries: tuple[Entry, ...]
    date: str
    notes: tuple[str, ...]
    # The rows in which other sources tell the same.
    others: tuple["Row", ...] = ()
    # Background entries that the row's words cover. They give it no date, status or note.
    covered: tuple[Entry, ...] = ()

    @property
    def marked_date(self) -> str:
        return format_marked_date(self.entries[0])

    @property
    def is_inferred(self) -> bool:
        return self.entries[0].date_basis == "inferred"

    @property
    def importance(self) -> Importance | None:
        ratings = (entry.importance for row in (self, *self.others) for entry in row.entries)
        return min(ratings, key=IMPORTANCE_ORDER.__getitem__)

    def is_in_view(self, view: View) -> bool:
        return any(is_in_view(e, view) for row in (self, *self.others) for e in row.entries)

    @property
    def accounts(self) -> list[Entry]:
        """An entry for each telling of it, its own first."""
        leads = (row.entries[0] for row in (self, *self.others))
        return list({id(each): each for lead in leads for each in (lead, *lead.also)}.values())

    @property
    def disputed(self) -> bool:
        return any(entry.disputed_by for entry in self.entries)

    @property
    def edit(self) -> Edit:
        return combine_edits(entry.edit for entry in (*self.entries, *self.accounts))


class _Draft(NamedTuple):
    entries: list[Entry]
    notes: list[str]
    covered: list[Entry]
    # The row's words, if they are only a part of the clause.
    excerpt: str | None = None


def rows_of(timeline: Chronology, dropped: bool = False) -> list[Row]:
    """The rows in order, background rows too."""
    places = {id(entry): place for place, entry in enumerate(timeline.accounts)}
    by_document = defaultdict(list)
    for entry in timeline.accounts:
        by_document[id(entry.document)].append(entry)
    drafts = [draft for entries in by_document.values() for draft in _drafts(entries)]
    drafts.sort(key=lambda draft: places[id(draft.entries[0])])
    drafts = [draft for draft in drafts if dropped or draft.entries[0].edit.action != "drop"]
    held = fold(timeline, [draft.entries for draft in drafts])

    def build_row(number: int) -> Row:
        group, notes, covered, excerpt = drafts[number]
        if excerpt:
            group = [replace(group[0], clause=excerpt), *group[1:]]
        others = tuple(map(build_row, held.get(number, ())))
        notes = [*notes, *remarks(group)]
        return Row(tuple(group), date_label(group[0]), tuple(notes), others, tuple(covered))

    return list(map(build_row, held))


def _drafts(entries: list[Entry]) -> Iterator[_Draft]:
    reporters = _reporters(entries)
    # An unrated "he said" has no row: it is a note on what was said.
    folded = {reporter.event.id for reporter in reporters.values() if not reporter.importance}
    clauses: _Clauses = defaultdict(list)
    for entry in entries:
        if entry.event.id not in folded:
            clauses[entry.spans].append(entry)
    inside = _repeated(clauses)
    for spans, sharing in clauses.items():
        foreground = _exclude_background(sharing)
        groups = _group_by_date(foreground)
        covered = defaultdict(list)
        remaining = []
        for entry in () if foreground is sharing else filter(_is_background, sharing):
            key = _get_date_key(entry) or next(iter(groups))
            if key in groups and entry.edit == groups[key][0].edit:
                covered[key].append(entry)
            else:
                remaining.append(entry)
        event_ids = {entry.event.id for entry in foreground}
        for key, group in groups.items():
            group_ids = {entry.event.id for entry in group}
            excerpt = _find_excerpt(group, foreground) if group_ids != event_ids else None
            # A date that is not the whole clause's must say which of its events it is for.
            is_partial = not excerpt and (group_ids != event_ids or _opens_undated(group))
            draft = _build_draft(group, is_partial, inside.pop(spans, []), covered[key], reporters)
            yield draft._replace(excerpt=excerpt)
        for group in _group_by_date(remaining).values():
            yield _build_draft(group, True, [], [], reporters)


def _build_draft(
    group: list[Entry],
    is_partial: bool,
    nested: list[Entry],
    covered: list[Entry],
    reporters: dict[str, Entry],
) -> _Draft:
    """`nested` has the entries of the shorter clauses that the words of `group` contain."""
    dated = list(filter(_has_stated_date, group)) or list(filter(_get_date_key, group))
    notes = [_words(dated or group)] if is_partial else []
    sources = [_source(entry, reporters.get(entry.event.id)) for entry in group]
    entries = _exclude_background(group + nested)
    if len(entries) < len(group) + len(nested):
        covered = covered + list(filter(_is_background, nested))
    return _Draft(
        entries, notes + _statuses(entries) + list(dict.fromkeys(filter(None, sources))), covered
    )


def _find_main_entry(entries: list[Entry]) -> Entry:
    """Returns the first verb among the most important entries of a clause."""
    return min(
        entries,
        key=lambda e: (IMPORTANCE_ORDER[e.importance], e.event.pos != "VERB", e.event.start),
    )


def _find_excerpt(group: list[Entry], clause_entries: list[Entry]) -> str | None:
    """Returns the words of rated side events, so that their date is not taken for the clause's."""
    group_ids, lead = {entry.event.id for entry in group}, group[0]
    others = [entry for entry in clause_entries if entry.event.id not in group_ids]
    verbs = [entry for entry in clause_entries if entry.event.pos == "VERB"]
    first_verb = min(verbs or clause_entries, key=lambda entry: entry.event.start)
    if not lead.importance or lead.edit.clause or first_verb.event.id in group_ids:
        return None
    excerpt = extract_excerpt(group, others)
    return excerpt if excerpt != lead.clause else None


def _is_background(entry: Entry) -> bool:
    return entry.importance == "background"


def _exclude_background(entries: list[Entry]) -> list[Entry]:
    """Returns the entries that are not background, or `entries` itself if all of them are."""
    return [entry for entry in entries if not _is_background(entry)] or entries


def _get_date_key(entry: Entry) -> Hashable:
    """Returns a value that is equal for entries with the same date, or None without a date."""
    if entry.edit.dating:
        return entry.edit.dating
    if is_relative(entry) or (entry.instance and not entry.when):
        return date_label(entry)
    return entry.when


def _group_by_date(entries: list[Entry]) -> dict[Hashable, list[Entry]]:
    """Groups the entries of one clause. The first of each group stands for it."""

    def get_sort_key(entry: Entry) -> tuple[int, ...]:
        is_undated = not (entry.when or entry.relative_days)
        flags = entry.status != "actual", entry.date_basis == "inferred", entry.event.pos != "VERB"
        return IMPORTANCE_ORDER[entry.importance], is_undated, *flags

    ordered = sorted(entries, key=get_sort_key)
    groups: dict[Hashable, list[Entry]] = {}
    if not ordered:
        return groups
    # An undated event joins the main one, so an aside never dates the main event.
    host = _find_main_entry(entries) if ordered[0].importance else ordered[0]
    for entry in ordered:
        key = None if _is_inferred_within(entry, host) else _get_date_key(entry)
        groups.setdefault(key or _get_date_key(host), []).append(entry)
    for key, group in groups.items():
        group.sort(key=lambda entry: _get_date_key(entry) != key)
    return groups


def _is_inferred_within(entry: Entry, host: Entry) -> bool:
    """Whether `entry` has an inferred date that overlaps that of `host`."""
    if entry.date_basis != "inferred" or not host.when or entry.event.id == host.event.id:
        return False
    bounds, host_bounds = get_bounds(entry.event), get_bounds(host.event)
    return bounds.low < host_bounds.high and host_bounds.low < bounds.high


def _opens_undated(group: list[Entry]) -> bool:
    """As "he broke the record that was set in 2002" does."""
    verbs = (entry for entry in group if entry.event.tense in ("PAST", "PRESENT"))
    first = min(verbs, key=lambda verb: verb.event.start, default=None)
    is_undated = first is not None and first.status == "actual" and not _has_stated_date(first)
    return is_undated and any(_has_stated_date(e) and e.status == "actual" for e in group)


def _has_stated_date(entry: Entry) -> bool:
    return bool(entry.when) and entry.date_basis != "inferred"


def _repeated(clauses: _Clauses) -> _Clauses:
    """Empties each clause that a longer one with the same date shows whole.

    Returns their entries by the longer one. What other sources tell too keeps its row.
    """
    by_sentence = defaultdict(list)
    moved: _Clauses = defaultdict(list)
    for spans, entries in clauses.items():
        by_sentence[entries[0].sentence].append(spans)
    for own in by_sentence.values():
        own.sort(key=lambda spans: spans[0][0] - spans[-1][1])
        for outer, inner in combinations(own[:_MOST_CLAUSES], 2):
            both = [*clauses[outer], *clauses[inner]]
            kinds = {(entry.when, entry.relative_days) for entry in _exclude_background(both)}
            is_shown = all(any(a <= c and d <= b for a, b in outer) for c, d in inner)
            is_shared = any(entry.also or entry.disputed_by for entry in clauses[inner])
            # The inner clause of a foreground event never moves into a background row.
            has_row = not all(map(_is_background, clauses[outer])) or all(map(_is_background, both))
            is_edited_alike = len({entry.edit for entry in both}) == 1
            if (
                clauses[outer]
                and is_shown
                and len(kinds) == 1
                and has_row
                and is_edited_alike
                and not is_shared
            ):
                moved[outer] += clauses[inner]
                clauses[inner] = []
    return moved


def _reporters(entries: list[Entry]) -> dict[str, Entry]:
    """The bare reporting verb behind each reported entry, by the id of that entry's event."""
    content = {entry.spans for entry in entries if entry.event.class_ != "REPORTING"}
    bare = {
        entry.event.id: entry
        for entry in sorted(entries, key=lambda entry: entry.event.start)
        if entry.event.class_ == "REPORTING" and entry.status == "actual"
    }
    links = entries[0].document.links
    stated = {link.target: link.source for link in links if link.relation == "EVIDENTIAL"}
    verbs = list(bare.values())
    found = {}
    for entry in entries:
        id, start = entry.event.id, entry.event.start
        if entry.event.class_ == "REPORTING":
            continue
        if id in stated:
            near = [bare[stated[id]]] if stated[id] in bare else []
        else:
            index = bisect(verbs, start, key=lambda verb: verb.event.start)
            near = verbs[max(index - 1, 0) : index + 1] if entry.attributed_to else []
        if not entry.attributed_to:
            # In "she reported the theft", the report is what happened.
            near = [verb for verb in near if not (verb.event.clause and verb.spans in content)]
        if near := [verb for verb in near if verb.sentence == entry.sentence]:
            found[id] = min(near, key=lambda verb: abs(verb.event.start - start))
    return found


def _statuses(group: list[Entry]) -> list[str]:
    by_status = defaultdict(list)
    for entry in group:
        by_status[entry.status].append(entry)
    return [
        status if len(by_status) == 1 else f"{status}: {_words(own)}"
        for status, own in by_status.items()
        if status != "actual"
    ]


def _source(entry: Entry, reporter: Entry | None) -> str:
    """Who says so, and when they said it."""
    if entry.attributed_to:
        first, *rest = entry.attributed_to.split(" ")
        source = " ".join(("according to", _AFTER_ACCORDING_TO.get(first.lower(), first), *rest))
        if not reporter and source.lower() in entry.clause.lower():
            return ""
    elif reporter and (reporter.event.clause or reporter.when):
        source = reporter.clause if reporter.event.clause else "reported"
        if source in entry.clause and reporter.importance:
            return ""
    else:
        return ""
    # A `when` that only covers two bounds says little.
    if reporter and reporter.when and date_label(reporter).startswith(readable(reporter.when)):
        # A note has no mark for an inferred date.
        is_inferred = reporter.date_basis == "inferred"
        return source if is_inferred else f"{source}, {readable(reporter.when)}"
    return source


def _words(entries: list[Entry]) -> str:
    events = sorted((entry.event for entry in entries), key=lambda event: event.start)
    return ", ".join(f'"{event.text}"' for event in events)
