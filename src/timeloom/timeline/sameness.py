"""Finds the entries of different documents that tell one event, and those that disagree on it.

A wrong merge hides an event, where a missed one only repeats a row. So two clauses are one event
only if one says all that the other says, and the less their dates say, the more they must share.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

from timeloom.headers import is_header_event
from timeloom.reasoner.intervals import get_bounds
from timeloom.timeline.entries import IMPORTANCE_ORDER, Entry
from timeloom.timeline.gists import Gist, gist_of
from timeloom.values import get_value_bounds
from timeloom.values.axis import DAY
from timeloom.values.interval import UNBOUNDED

# What more sources than this tell in the same words is compared only within one date.
_CROWD = 48
# More dates than this for one clause are a series, and no disagreement.
_MOST_VERSIONS = 3
# What is told this soon is news of its own day, which two sources can't get wrong.
_FRESH = 2 * DAY


@dataclass(eq=False)
class _Group:
    """Entries that are one event, with the bounds that they all allow."""

    members: list[Entry]
    gists: list[Gist]
    low: int
    high: int
    documents: set[int] = field(default_factory=set)
    rivals: list["_Group"] = field(default_factory=list)

    def take(self, other: "_Group") -> None:
        self.members += other.members
        self.documents |= other.documents
        self.gists += [gist for gist in other.gists if gist not in self.gists[:_CROWD]]
        self.low, self.high = max(self.low, other.low), min(self.high, other.high)
        other.members = []

    def meets(self, other: "_Group") -> bool:
        return self.low < other.high and other.low < self.high


def merge_sources(entries: Sequence[Entry], home: str) -> tuple[list[Entry], list[Entry]]:
    """The entries with `also` and `disputed_by` filled in, and those that stand for an event."""
    has_several = len({id(entry.document) for entry in entries}) > 1
    if not has_several and not any(entry.edit.group for entry in entries):
        return list(entries), list(entries)
    groups = [
        _Group([entry], [], *get_bounds(entry.event, home)[:2], {id(entry.document)})
        for entry in entries
    ]
    _join_by(groups, lambda entry: entry.edit.group)
    free = [each for each in groups if each.members and not each.members[0].edit.is_isolated]
    _join_by(free, lambda entry: _get_header_key(entry) or entry.key)
    if has_several:
        _join_by_gist([each for each in free if each.members])
        _join_neighbours([each for each in free if each.members])
    groups = [group for group in groups if group.members]
    for group in groups:
        group.members.sort(key=lambda entry: _fitness(entry, home))
    heads = {id(group.members[0]): _head(group, home) for group in groups}
    every = [heads.get(id(entry), entry) for entry in entries]
    return every, [heads[id(entry)] for entry in entries if id(entry) in heads]


def _get_header_key(entry: Entry) -> Hashable:
    """Copies of one mail or invitation, as in several mailboxes, are one entry."""
    if not entry.earliest or not is_header_event(entry.document, entry.event):
        return None
    return entry.clause, get_bounds(entry.event, "+00:00"), entry.status


def _join_by(groups: Iterable[_Group], name: Callable[[Entry], Hashable]) -> None:
    first: dict[Hashable, _Group] = {}
    for group in groups:
        key = name(group.members[0])
        if key and first.setdefault(key, group) is not group:
            first[key].take(group)


def _join_by_gist(groups: list[_Group]) -> None:
    for group in groups:
        entry = group.members[0]
        group.gists = list(filter(None, [gist_of(entry, f"#{id(entry)}")]))
    index: dict[Hashable, list[_Group]] = defaultdict(list)
    told = [group for group in groups if group.gists]
    # The exact and the detailed go first, so that a vague account sees all that it could mean.
    told.sort(key=lambda group: (_width(group), -len(group.gists[0].details)))
    kept = []
    for group in told:
        alike = _alike(group, index)
        fitting = [other for other in alike if other.meets(group)]
        if _is_clear(group, fitting):
            fitting[0].take(group)
            continue
        kept.append((group, alike))
        for key in _keys(group):
            index[key].append(group)
            index[key, group.members[0].when].append(group)
    _find_rivals(kept)


def _keys(group: _Group) -> set[Hashable]:
    gist, status = group.gists[0], group.members[0].status
    return {(gist.verb, status, word) for word in (*gist.subject, *gist.object)}


def _alike(group: _Group, index: dict[Hashable, list[_Group]]) -> list[_Group]:
    """The earlier groups that say the same, whatever their dates."""
    when = group.members[0].when
    found: dict[_Group, None] = {}
    for key in sorted(_keys(group), key=str):
        crowded = len(index[key]) > _CROWD
        if not crowded or when:
            found |= dict.fromkeys(index[key, when][-_CROWD:] if crowded else index[key])
    gist = group.gists[0]
    return [other for other in found if all(map(gist.agrees_with, other.gists[:_CROWD]))]


def _is_clear(group: _Group, fitting: list[_Group]) -> bool:
    """Whether a group is the first of those that it fits, and could be no other event."""
    if not fitting or not group.documents.isdisjoint(fitting[0].documents):
        return False
    first = fitting[0]
    # A document may tell one event twice, in its heading and in its text.
    is_one = all(
        _width(other) <= DAY and other.meets(first) and other.gists[0].agrees_with(first.gists[0])
        for other in fitting[1:]
    )
    if _width(group) <= DAY:
        # "Mrs Lee" may not be "Kim Lee", so the name alone won't do.
        needed = 1 + (group.gists[0].titles != first.gists[0].titles)
        return is_one and _shares_enough(group, first, needed)
    needed = 2 if _width(first) < UNBOUNDED else 3
    return is_one and not _recurs(group, first) and _shares_enough(group, first, needed)


def _shares_enough(a: _Group, b: _Group, needed: int) -> bool:
    x, y = a.gists[0], b.gists[0]
    shared, names = x.details & y.details, x.names & y.names
    # "Acme paid" is not any one of Acme's payments.
    if bool(x.object) != bool(y.object):
        needed += 2
    # Beside "Smith was arrested", it doesn't matter that any police could have done it.
    if any(each.vague for each in [each for each in (x, y) if not each.subject] or (x, y)):
        return len(shared) >= needed + (2 if names else 5)
    return len(shared) >= needed


def _recurs(a: _Group, b: _Group) -> bool:
    return a.gists[0].habitual or b.gists[0].habitual


def _find_rivals(kept: list[tuple[_Group, list[_Group]]]) -> None:
    versions: dict[_Group, list[_Group]] = defaultdict(list)
    for group, alike in kept:
        for other in alike:
            if max(_width(group), _width(other)) < UNBOUNDED and not group.meets(other):
                versions[group].append(other)
                versions[other].append(group)

    def is_single(group: _Group) -> bool:
        """A source that gives two of the dates shows that the thing happened twice."""
        every = [group, *versions[group]]
        return len(every) <= _MOST_VERSIONS and all(
            a.meets(b) or a.documents.isdisjoint(b.documents) for a, b in combinations(every, 2)
        )

    single = {group for group in versions if is_single(group)}
    for group in single:
        group.rivals = [
            other
            for other in versions[group]
            if other in single
            and not _recurs(group, other)
            and not (_is_fresh(group) and _is_fresh(other))
            and _shares_enough(group, other, 1)
        ]


def _is_fresh(group: _Group) -> bool:
    written = (get_value_bounds(entry.document.date or "") for entry in group.members)
    return all(span and 0 <= span.high - group.low <= _FRESH for span in written)


def _join_neighbours(groups: list[_Group]) -> None:
    """Where two clauses are one, so are the nouns that both have, such as "the payment"."""
    clauses = {
        (id(entry.document), entry.spans): number
        for number, group in enumerate(groups)
        if len(group.members) > 1 and group.gists
        for entry in group.members
    }
    first: dict[Hashable, _Group] = {}
    for group in groups:
        entry = group.members[0]
        number = clauses.get((id(entry.document), entry.spans))
        if number is not None and not group.gists:
            other = first.setdefault((number, entry.event.text.lower(), entry.status), group)
            if other.meets(group) and other.documents.isdisjoint(group.documents):
                other.take(group)


def _width(group: _Group) -> int:
    return group.high - group.low if group.members[0].when else UNBOUNDED


def _fitness(entry: Entry, home: str) -> tuple[int, ...]:
    """The best account has a person's own words, or else is the most exact, direct and full."""
    bounds = get_bounds(entry.event, home)
    edit, is_hearsay = entry.edit, bool(entry.attributed_to)
    exact = not entry.when, bounds.high - bounds.low, entry.date_basis == "inferred"
    direct = edit.overrides_date, entry.importance == "background", is_hearsay
    return not edit.clause, not edit.status, *exact, *direct, -len(entry.clause)


def _head(group: _Group, home: str) -> Entry:
    head, *also = group.members
    if not also and not group.rivals:
        return head
    bounds = get_bounds(head.event, home)
    # A correction can merge rows whose dates differ, and that settles nothing.
    dated = ((each, get_bounds(each.event, home)) for each in also if each.when)
    against = [
        each for each, other in dated if other.high <= bounds.low or bounds.high <= other.low
    ]
    against += [rival.members[0] for rival in group.rivals]
    importance = min(
        (entry.importance for entry in group.members), key=IMPORTANCE_ORDER.__getitem__
    )
    return replace(head, also=tuple(also), disputed_by=tuple(against), importance=importance)
