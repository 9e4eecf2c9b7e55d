"""Finds the rows that corrections are about, and what each of them changes."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, cast, get_args

from timeloom.corrections.cells import dating_of, is_unchanged, order_of
from timeloom.corrections.reader import Corrections, Line, read_corrections
from timeloom.dating.edits import UNEDITED, Action, Edit
from timeloom.document import Status
from timeloom.errors import UsageError
from timeloom.formats.checks import FormatError
from timeloom.formats.dates import get_locale_order
from timeloom.timeline import Chronology, Entry
from timeloom.timeline.instances import get_instance_name
from timeloom.timeline.keys import keys_in
from timeloom.views.rows import Row, rows_of
from timeloom.views.spreadsheet import CORRECTED, fingerprint, found_cell

_LOG = logging.getLogger("timeloom")
_SYNONYMS = {"delete": "drop", "remove": "drop", "keep": ""}
_Changes = dict[str, Any]
_FIELDS = [field.name for field in fields(Edit)]


def edits_for(
    found: Chronology, files: Iterable[Corrections], locale: str | None = None
) -> list[dict[str, Edit]]:
    """The edits of each document's events, by id. A later file outranks an earlier one."""
    rows = rows_of(found)
    changes: dict[int, _Changes] = defaultdict(dict)
    for file in files:
        for number, own in _changes(file, _Finder(rows, file), locale):
            if "action" in own:
                # The name of a merge goes with it.
                changes[number].pop("label", None)
            changes[number] |= own
    # What is corrected in one row of a merge settles it for them all.
    agreed: dict[str | None, _Changes] = defaultdict(dict)
    for own in (own for own in changes.values() if "label" in own):
        agreed[own["label"]] |= {n: own[n] for n in ("dating", "status", "clause") if n in own}
    numbers = {id(document): number for number, document in enumerate(found.documents)}
    edits: list[dict[str, Edit]] = [{} for _ in found.documents]

    def put(entry: Entry, edit: Edit) -> None:
        edit = replace(edit, overrides_date=bool(edit.dating and edit.dating.when != entry.when))
        names = (get_instance_name(mention.id, entry.instance) for mention in entry.mentions)
        edits[numbers[id(entry.document)]] |= dict.fromkeys(names, edit)

    for number, own in changes.items():
        edit = Edit(**agreed[own.get("label")] | own)
        # The sources of a row stay together, whatever their words say after the correction.
        group = None if edit.action == "split" else edit.label or number + 1
        for row in (rows[number], *rows[number].others):
            for entry in (*row.entries, *row.covered):
                put(entry, edit)
        for entry in rows[number].accounts:
            put(entry, replace(edit, group=group))
    return edits


def spare_corrections(path: Path, new: bytes) -> None:
    """Raises UsageError if writing `new` to a path would lose a person's corrections."""
    if path.suffix.lower() != ".csv" or not path.is_file():
        return
    try:
        old = read_corrections(path)
    except UsageError:
        return
    kept: set[tuple[str, str]] = set()
    with suppress(UsageError):
        kept = _marks(read_corrections(path, new))
    if _marks(old) - kept:
        raise UsageError(
            f"{path} holds corrections that would be lost: pass it as --corrections, "
            "and write to another name"
        )


def _marks(file: Corrections) -> set[tuple[str, str]]:
    """The id of each row that a person has changed, with the change."""
    marks = {(id, repr({"action": "drop"})) for id in file.deleted}
    exported = [_exported(line, []) for line in file.lines]
    pairs = zip(file.lines, exported, strict=True)
    order = order_of((line.cells.get("date", ""), own[0]) for line, own in pairs)
    for line, before in zip(file.lines, exported, strict=True):
        try:
            changes: object = _read(line, before, order)
        except FormatError:
            changes = line.cells
        if changes:
            marks |= {(id, repr(changes)) for id in line.ids or [""]}
    return marks


class _Finder:
    """Finds rows by id. Where a document has changed, the sentence alone may tell."""

    def __init__(self, rows: list[Row], file: Corrections) -> None:
        self.rows = rows
        self._by_key: dict[str, set[int]] = defaultdict(set)
        self._by_sentence: dict[str, set[int]] = defaultdict(set)
        known = {*file.deleted, *(id for line in file.lines for id in line.ids)}
        for number, row in enumerate(rows):
            entries = (e for each in (row, *row.others) for e in (*each.entries, *each.covered))
            for key in (key for entry in entries for key in entry.mention_keys):
                self._by_key[key].add(number)
                if key not in known:
                    self._by_sentence[key.partition("-")[0]].add(number)

    def find(self, ids: Iterable[str]) -> list[int]:
        numbers: set[int] = set()
        for id in ids:
            alike = self._by_sentence.get(id.partition("-")[0], set())
            numbers |= self._by_key.get(id) or (alike if len(alike) == 1 else set())
        return sorted(numbers)


def _changes(
    file: Corrections, finder: _Finder, locale: str | None
) -> Iterator[tuple[int, _Changes]]:
    lines = [(line, finder.find(line.ids)) for line in file.lines]
    exported = [_exported(line, [finder.rows[n] for n in numbers]) for line, numbers in lines]
    dates = [
        (line.cells.get("date", ""), own[0]) for line, own in zip(file.lines, exported, strict=True)
    ]
    order = order_of(dates) or get_locale_order(locale)
    kept = {number for _, numbers in lines for number in numbers}
    if deleted := [number for number in finder.find(file.deleted) if number not in kept]:
        _LOG.warning("%s: dropped the rows that were deleted from it: %d", file.name, len(deleted))
        yield from ((number, {"action": "drop"}) for number in deleted)
    read: list[tuple[int, _Changes]] = []
    merges: dict[str, set[int]] = defaultdict(set)
    dropping_lines: list[tuple[Line, list[int], _Changes]] = []
    keeping_ids: dict[int, set[str]] = defaultdict(set)
    for (line, numbers), before in zip(lines, exported, strict=True):
        try:
            own = _read(line, before, order) if line.ids else {}
        except FormatError as error:
            raise file.error(line, str(error)) from None
        if (
            not numbers
            and (own or not line.ids)
            and any(map(line.cells.get, ("date", "action", "what")))
        ):
            _LOG.warning("%s, row %d: matches no entry, and was not used", file.name, line.number)
        if label := own.get("label"):
            # "merge ID" names the other row, which then needs no mark of its own.
            merges[label].update(numbers, finder.find(keys_in(label)))
        if own.get("action") == "drop":
            dropping_lines.append((line, numbers, own))
            continue
        for number in numbers:
            keeping_ids[number].update(line.ids)
        read += ((number, own) for number in numbers if own)
    # Two lines can be one row now, as a repeated mention and its first are. Dropping the duplicate
    # must not drop the row that the other line keeps.
    for line, numbers, own in dropping_lines:
        read += ((number, own) for number in numbers if keeping_ids[number] <= {*line.ids})
    labels = _labels_of_rows(merges)
    for label in (label for label, count in Counter(labels.values()).items() if count == 1):
        _LOG.warning("%s: only one row says “merge %s”, so nothing joins it", file.name, label)
    # A row's own action comes last, and so outranks another row's naming it.
    yield from ((number, {"action": "merge", "label": label}) for number, label in labels.items())
    for number, own in read:
        yield number, (own | {"label": labels[number]} if "label" in own else own)


def _labels_of_rows(merges: dict[str, set[int]]) -> dict[int, str]:
    """Merges that share a row are one, under the last of their names."""
    labels: dict[int, str] = {}
    for label, numbers in merges.items():
        for other in {labels[number] for number in numbers if number in labels}:
            numbers |= merges[other]
        labels |= dict.fromkeys(numbers, label)
    return labels


def _exported(line: Line, rows: list[Row]) -> list[str]:
    """A row's date, status and wording at the export. A hand-made file has only today's."""
    for cell in (line.cells.get("found", ""), *map(found_cell, rows[:1])):
        if len(parts := cell.split(" / ")) == 3:
            return parts
    return [CORRECTED] * 3


def _read(line: Line, exported: list[str], order: str | None) -> _Changes:
    cells, (date, status, wording) = line.cells, exported
    edit = replace(_action(cells.get("action", "")), note=cells.get("note") or None)
    if edit.action != "drop":
        # An empty cell in a hand-made file says nothing, but one that was emptied says "undated".
        is_stated = cells.get("date") or ("date" in cells and cells.get("found"))
        if is_stated and not is_unchanged(cells["date"], date, order):
            edit = replace(edit, dating=dating_of(cells["date"], date, order))
        if cells.get("status") and cells["status"].lower() != status.lower():
            edit = replace(edit, status=_status(cells["status"]))
        if cells.get("what") and fingerprint(cells["what"]) != wording.lower():
            edit = replace(edit, clause=" ".join(cells["what"].split()))
    return {name: value for name in _FIELDS if (value := getattr(edit, name))}


def _action(cell: str) -> Edit:
    word, *rest = cell.lower().split() or [""]
    word = _SYNONYMS.get(word, word)
    if not word:
        return UNEDITED
    if word not in get_args(Action) or (rest and word != "merge"):
        raise FormatError(f"{cell!r} is no action: expected drop, split, or merge and a name")
    label = " ".join(rest[1:] if rest[:1] in (["with"], ["into"]) else rest)
    return Edit(action=cast(Action, word), label=(label or "these") if word == "merge" else "")


def _status(cell: str) -> Status:
    if cell.lower() not in get_args(Status):
        raise FormatError(f"{cell!r} is no status: choose from {', '.join(get_args(Status))}")
    return cast(Status, cell.lower())
