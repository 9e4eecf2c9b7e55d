"""The entries of one document or many, and what is entailed about them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from itertools import pairwise
from typing import Self, overload

from timeloom.collector import pause_garbage_collection
from timeloom.dating.dates import date_by_own_links
from timeloom.dating.edits import Edit
from timeloom.dating.overrides import apply_edits, restore_edited_dates
from timeloom.dating.timeml_status import apply_timeml_status
from timeloom.document import DOCUMENT_DATE, Document, Mention
from timeloom.errors import UsageError
from timeloom.reasoner import Conflict, Reasoner
from timeloom.reasoner.intervals import get_bounds, get_default_zone
from timeloom.timeline.entailment import Relation, after_their_predecessors, relation_of
from timeloom.timeline.entries import Entry, entries_of
from timeloom.timeline.instances import apply_instance_edits, get_event_edits
from timeloom.timeline.merging import interleave
from timeloom.timeline.sameness import merge_sources
from timeloom.timeline.selection import View, selector

# An entry, an event or time, its id, or its document's id and its own.
Subject = Entry | Mention | str | tuple[str, str]


class Chronology(Sequence[Entry]):
    """Dates the documents' events from their links as they stand, and puts them in order.

    An event that several documents tell is one entry. `accounts` has each telling by itself.
    `edits` has, for each document, the corrections of its events by id.
    """

    # What `select` was given as `view`. With None, every entry is in the sequence and in JSON, and
    # the rows for people are those of the default view.
    view: View | None = None

    def __init__(
        self, documents: Document | Iterable[Document], edits: Sequence[Mapping[str, Edit]] = ()
    ) -> None:
        given = [documents] if isinstance(documents, Document) else list(documents)
        if strays := [each for each in given if not isinstance(each, Document)]:
            raise UsageError(f"a timeline is made from documents, not {type(strays[0]).__name__}")
        self._build(given, edits or [{}] * len(given))

    @pause_garbage_collection()
    def _build(self, given: list[Document], edits: Sequence[Mapping[str, Edit]]) -> None:
        event_edits = list(map(get_event_edits, given, edits))
        self._reasoners = [
            Reasoner(apply_edits(apply_timeml_status(document), own))
            for document, own in zip(given, event_edits, strict=True)
        ]
        dated = [date_by_own_links(each, _stored_order(each.document)) for each in self._reasoners]
        restored = map(restore_edited_dates, (document for document, _ in dated), event_edits)
        self.documents = tuple(map(apply_instance_edits, restored, edits))
        self.conflicts: tuple[Conflict, ...] = tuple(each for _, own in dated for each in own)
        self._zone = get_default_zone(*given)
        told = map(entries_of, self.documents, (each.links for each in self._reasoners), edits)
        self.accounts, chosen = merge_sources(interleave(list(told), self._zone), self._zone)
        self._choose(chosen)

    def __setstate__(self, state: dict[str, object]) -> None:
        """A pickle or a deep copy has new objects, so what goes by identity is made anew."""
        vars(self).update(item for item in state.items() if item[0] not in ("_numbers", "_owners"))
        self._choose(self._chosen.values())

    def __len__(self) -> int:
        return len(self._entries)

    @overload
    def __getitem__(self, index: int) -> Entry: ...
    @overload
    def __getitem__(self, index: slice) -> list[Entry]: ...
    def __getitem__(self, index: int | slice) -> Entry | list[Entry]:
        return self._entries[index]

    def select(
        self,
        start: str | None = None,
        end: str | None = None,
        words: str | None = None,
        status: str | Collection[str] = (),
        view: View | None = None,
    ) -> Self:
        """The entries from `start` to `end`, inclusive, with all the words and a given status.

        `view` is "key" for key events alone, "default" for all but background events, or "all".
        """
        chosen = copy(self)
        chosen.view = view or self.view
        chosen._choose(filter(selector(start, end, words, status, view), self._chosen.values()))
        return chosen

    def selects(self, entry: Entry) -> bool:
        """Whether an account is one of the entries, or would be if it were not dropped."""
        return id(entry) in self._chosen

    def _choose(self, entries: Iterable[Entry]) -> None:
        self._chosen = {id(entry): entry for entry in entries}
        self._entries = [each for each in self._chosen.values() if each.edit.action != "drop"]

    def relation(self, a: Subject, b: Subject) -> Relation:
        """The relations that `a` can still have to `b`. Across documents, the calendar decides."""
        return relation_of(*self._find(a), *self._find(b), self._zone)

    def relation_in(self, document: Document, x: str, y: str) -> Relation:
        """The same for two ids in one of `documents`, without a search through the others."""
        reasoner = self._reasoners[self._numbers[id(document)]]
        return relation_of(reasoner, x, reasoner, y, self._zone)

    def entailed_steps(self, entries: Sequence[Entry]) -> list[bool]:
        """For entries in this order, whether each can't start before the one that it follows."""
        steps = [True] * min(len(entries), 1)
        for last, entry in pairwise(entries):
            high = get_bounds(last.event, self._zone).high
            days = last.document is entry.document and last.relative_days, entry.relative_days
            is_later_day = bool(days[0] and days[1] and days[0][1] < days[1][0])
            steps.append(is_later_day or high <= get_bounds(entry.event, self._zone).low)
        places = defaultdict(list)
        for place, entry in enumerate(entries):
            places[self._numbers[id(entry.document)]].append((place, entry.instance_name))
        for number, own in places.items():
            for place in after_their_predecessors(self._reasoners[number], own):
                steps[place] = True
        return steps

    @cached_property
    def _numbers(self) -> dict[int, int]:
        return {id(document): number for number, document in enumerate(self.documents)}

    @cached_property
    def _owners(self) -> dict[object, list[Reasoner]]:
        """The documents that hold each id, each pair of ids and each mention object."""
        owners = defaultdict[object, list[Reasoner]](list)
        for dated, reasoner in zip(self.documents, self._reasoners, strict=True):
            for name in {DOCUMENT_DATE, *reasoner.mentions}:
                owners[name].append(reasoner)
                owners[dated.id, name].append(reasoner)
            for mention in (*dated.events, *reasoner.mentions.values()):
                owners[id(mention)].append(reasoner)
        return dict(owners)

    def _find(self, subject: Subject) -> tuple[Reasoner, str]:
        if isinstance(subject, Entry) and subject.instance:
            first = next(e for e in subject.document.events if e.id == subject.event.id)
            return self._find(first)[0], subject.instance_name
        if isinstance(subject, Entry):
            subject = subject.event
        if isinstance(subject, Mention):
            name = subject.id
            owners = self._owners.get(id(subject)) or [
                owner
                for owner in self._owners.get(name, ())
                if _same_place(owner.mentions.get(name), subject)
            ]
        else:
            name = subject[1] if isinstance(subject, tuple) else subject
            owners = self._owners.get(subject, [])
        if not owners:
            raise UsageError(f"this timeline has no event or time {name!r}")
        if len(owners) > 1:
            raise UsageError(
                f"{len(owners)} documents have {name!r}: pass the event itself, "
                f"or a pair such as {(owners[0].document.id, name)}"
            )
        return owners[0], name


def _stored_order(document: Document) -> list[int] | None:
    ranks = [event.rank for event in document.events if event.rank is not None]
    return ranks if len(ranks) == len(document.events) else None


def _same_place(own: Mention | None, other: Mention) -> bool:
    return own is not None and (own.start, own.text) == (other.start, other.text)
