"""User corrections to the events of a chronology."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, fields
from typing import Literal, NamedTuple

from timeloom.document import Status

Action = Literal["drop", "merge", "split"]


class Dating(NamedTuple):
    """An event's date fields. All are None for an undated event."""

    when: str | None = None
    earliest: str | None = None
    latest: str | None = None
    until: str | None = None


@dataclass(frozen=True, slots=True)
class Edit:
    """The corrections of one event. A field that is None keeps the extracted value."""

    dating: Dating | None = None
    status: Status | None = None
    clause: str | None = None
    note: str | None = None
    action: Action | None = None
    # Whether the corrected date differs from the source's.
    overrides_date: bool = field(default=False, compare=False)
    # The user's name for the rows of one merge.
    label: str = ""
    # Events with the same group are one entry.
    group: Hashable = field(default=None, compare=False)

    @property
    def is_correction(self) -> bool:
        """Whether it changes the entry's date, status or clause."""
        return bool(self.dating or self.status or self.clause)

    @property
    def is_isolated(self) -> bool:
        """Whether the entry is excluded from automatic merging and conflict detection."""
        return self.action in ("drop", "split")


UNEDITED = Edit()


def combine_edits(edits: Iterable[Edit]) -> Edit:
    """Merges the edits of one event's sources. The first value of each field wins."""
    changes = [edit for edit in edits if edit is not UNEDITED]
    if len(changes) < 2:
        return changes[0] if changes else UNEDITED
    names = (spec.name for spec in fields(Edit))
    return Edit(**{n: v for n in names for edit in changes[::-1] if (v := getattr(edit, n))})
