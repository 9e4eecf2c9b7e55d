"""A text with its events, times, signals and links. Offsets count code points in `text`."""

from typing import Literal

from msgspec import Struct, field

FORMAT = 1
DOCUMENT_DATE = "t0"
MAX_CHARACTERS = 10_000_000
# The citation of a web page's menus, banners and footers.
NAVIGATION_CITATION = "page navigation"

Span = tuple[int, int]
Status = Literal["actual", "planned", "negated", "hypothetical"]
# What has either of these did not happen as far as the text says.
UNREAL = ("negated", "hypothetical")
TimeType = Literal["DATE", "TIME", "DURATION", "SET"]
LinkKind = Literal["TLINK", "SLINK", "ALINK", "MLINK"]
BlockKind = Literal["heading", "paragraph", "list_item", "table_row", "footnote", "boilerplate"]
DateBasis = Literal["stated", "computed", "inferred"]
Importance = Literal["key", "minor", "background"]


class Mention(Struct, frozen=True, gc=False):
    """A stretch of the text, such that `document.text[start:end] == text`."""

    id: str
    start: int
    end: int
    text: str


class Signal(Mention, frozen=True, gc=False):
    """A word that marks a relation, such as "after"."""


class Time(Mention, frozen=True, gc=False):
    """A time expression (TIMEX3). `earliest` and `latest` are inclusive, and None where open."""

    type: TimeType
    value: str
    zone: str | None = None
    earliest: str | None = None
    latest: str | None = None
    # The time or event that `value` was worked out from.
    anchor: str | None = None
    # The signed distance from the anchor: "+P3W" for "three weeks after the storm".
    offset: str | None = None
    # Every reading of an ambiguous date such as 03/04/2020.
    alternatives: tuple[str, ...] = ()
    mod: str | None = None
    quant: str | None = None
    freq: str | None = None
    begin_point: str | None = None
    end_point: str | None = None
    # TimeML's functionInDocument.
    function: str | None = None
    # The probability of `value`, where it was chosen among several candidates.
    confidence: float | None = None


class Instance(Struct, frozen=True, omit_defaults=True, gc=False):
    """One TimeML MAKEINSTANCE. "He taught on Monday and Tuesday" has one event and two of these."""

    id: str
    tense: str = "NONE"
    aspect: str = "NONE"
    polarity: str = "POS"
    pos: str = "UNKNOWN"
    modality: str | None = None
    cardinality: str | None = None
    signal: str | None = None
    # The second and later instances have their own dates. The event holds those of the first.
    when: str | None = None
    earliest: str | None = None
    latest: str | None = None
    anchor: str | None = None


class Event(Mention, frozen=True, gc=False):
    """Something that happens or holds. `when`, `earliest` and `latest` are about its start."""

    class_: str = field(default="OCCURRENCE", name="class")
    tense: str = "NONE"
    aspect: str = "NONE"
    polarity: str = "POS"
    pos: str = "UNKNOWN"
    modality: str | None = None
    status: Status = "actual"
    # Who says so, where the text only reports or alleges the event.
    attributed_to: str | None = None
    when: str | None = None
    until: str | None = None
    earliest: str | None = None
    latest: str | None = None
    rank: int | None = None
    # The stretches of text that, read in order, say what happened.
    clause: tuple[Span, ...] = ()
    # Set for events read from TimeML, and for events with several dates.
    instances: tuple[Instance, ...] = ()
    # The id of the time or event that dates it.
    anchor: str | None = None
    date_basis: DateBasis | None = None
    # The calibrated probability that the start is between `earliest` and `latest`.
    date_confidence: float | None = None
    # Inclusive bounds on the days from `Document.reference_event` to the start.
    relative_days: tuple[int, int] | None = None
    # None if no model has rated the event.
    importance: Importance | None = None


class Link(Struct, frozen=True, omit_defaults=True, gc=False):
    """A relation that reads from source to target: `e1 BEFORE t1`."""

    kind: LinkKind
    source: str
    target: str
    relation: str
    confidence: float | None = None
    origin: str | None = None
    signal: str | None = None
    id: str | None = None
    source_instance: str | None = None
    target_instance: str | None = None


class Place(Struct, frozen=True, gc=False):
    """How to cite the text from `start` up to the next place: "p. 3", "para. 12", "row 7"."""

    start: int
    label: str


class Block(Struct, frozen=True, gc=False):
    """A structural unit of the text. `label` is the one that the document shows: "para. 5"."""

    start: int
    end: int
    kind: BlockKind
    label: str | None = None


class Message(Struct, frozen=True, gc=False):
    """A mail's envelope. A mailbox is "Ann Lee <ann@example.com>", or either part alone."""

    sender: str | None = None
    recipients: tuple[str, ...] = ()
    subject: str | None = None
    # ISO 8601, with the zone if the mail states one: "2024-03-06T09:00:00-05:00".
    sent: str | None = None


class Appointment(Struct, frozen=True, gc=False):
    """A calendar entry. `start` and `end` are ISO 8601 days or times, and a last day counts."""

    start: str
    end: str | None = None
    cancelled: bool = False


class Document(Struct, frozen=True, kw_only=True):
    """A text and what is known about its time. Links call the document's date `t0`."""

    format: int = FORMAT
    id: str = ""
    lang: str | None = None
    date: str | None = None
    # Where the date came from, such as "given" or "dateline".
    date_source: str | None = None
    # The file, and the part of it, as a citation names them: "inbox.mbox, message 4".
    origin: str | None = None
    author: str | None = None
    # Whether it is a mail that was found quoted in another.
    quoted: bool = False
    message: Message | None = None
    appointment: Appointment | None = None
    # An undated attachment was written no later than its mail was sent.
    latest_date: str | None = None
    text: str
    places: tuple[Place, ...] = ()
    # Sorted and disjoint.
    blocks: tuple[Block, ...] = ()
    times: tuple[Time, ...] = ()
    events: tuple[Event, ...] = ()
    signals: tuple[Signal, ...] = ()
    links: tuple[Link, ...] = ()
    # The id of the event that is day 0 for `Event.relative_days`.
    reference_event: str | None = None
    # Flaws in the input, and what the text leaves open, a line each.
    notes: tuple[str, ...] = ()
