"""brat's standoff format: `NAME.ann` beside `NAME.txt`."""

import dataclasses
import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple, get_args

import msgspec
from msgspec.structs import replace

from timeloom.document import (
    DOCUMENT_DATE,
    Document,
    Event,
    Link,
    LinkKind,
    Mention,
    Signal,
    Time,
    TimeType,
)
from timeloom.formats import plain
from timeloom.formats.checks import (
    LINK_RELATIONS,
    DefectLog,
    FormatError,
    check_span_total,
    describe_link,
    describe_lost_dates,
    remove_dangling_references,
)
from timeloom.formats.source import Source
from timeloom.formats.times import fill_bounds, get_unknown_value, parse_document_date
from timeloom.reasoner import index_later_instances
from timeloom.reasoner.relations import INVERSE

_log = logging.getLogger(__name__)
# brat can only link text spans, so a link to the document date is an attribute.
_DATE_RELATION = "DocTimeRel"
_DATE_NOTE = "DocumentDate"
_ATTRIBUTES = {
    "class": "OCCURRENCE|STATE|REPORTING|I_ACTION|I_STATE|ASPECTUAL|PERCEPTION",
    "tense": "PAST|PRESENT|FUTURE|INFINITIVE|PRESPART|PASTPART|NONE",
    "aspect": "PROGRESSIVE|PERFECTIVE|PERFECTIVE_PROGRESSIVE|NONE",
    "polarity": "POS|NEG",
    "pos": "VERB|NOUN|ADJECTIVE|PREPOSITION|OTHER|UNKNOWN",
    "status": "actual|planned|negated|hypothetical",
}
_TIME_TYPES: tuple[TimeType, ...] = get_args(TimeType)
_KINDS: dict[str, LinkKind] = {
    name: kind for kind in LINK_RELATIONS for name in LINK_RELATIONS[kind]
}
_SPAN = re.compile(r"(\S+) (\d{1,9}) (?:\d+;\d+ )*(\d{1,9})")
_LINE_FRAGMENT = re.compile(r"[^\r\n\t\0]+")


class _Span(NamedTuple):
    """A text-bound annotation. `text` is the quoted text, which may be empty."""

    id: str
    kind: str
    start: int
    end: int
    text: str


def read(source: Source) -> Iterator[Document]:
    """Reads an `.ann` source, with the text of the `.txt` file of the same name."""
    path = source.path and source.path.with_suffix(".txt")
    if not path or not path.is_file():
        raise source.error("has no .txt file of the same name beside it")
    with path.open("rb") as stream:
        text_source = dataclasses.replace(source, name=str(path), path=path, stream=stream)
        document = plain.read_text_document(text_source)
    rows = _parse_rows(source.decode(source.read_bytes()))
    # The offsets may count a byte order mark, or predate a conversion of line endings.
    text, errors = document.text, []
    for variant in dict.fromkeys((text, text.replace("\r\n", "\n"), f"\ufeff{text}")):
        try:
            yield _build_document(replace(document, text=variant), rows)
            return
        except FormatError as error:
            errors.append(error)
    raise errors[0]


def encode(document: Document) -> bytes:
    """The content of a document's `.ann` file."""
    all_mentions: tuple[Mention, ...] = (*document.times, *document.events, *document.signals)
    mentions = [m for m in all_mentions if _collapse_whitespace(m.text)]
    ids = {m.id: f"T{number}" for number, m in enumerate(mentions, 1)}
    notes = [f"{_DATE_NOTE} T1\t{document.date}"] if document.date and mentions else []
    notes += [
        f"AnnotatorNotes {ids[t.id]}\t{_collapse_whitespace(t.value)}{t.zone or ''}"
        for t in document.times
        if t.id in ids
    ]
    attributes = [
        f"{name} {ids[event.id]} {_collapse_whitespace(fields[name])}"
        for event in document.events
        if event.id in ids and (fields := msgspec.to_builtins(event))
        for name in _ATTRIBUTES
    ]
    # A span stands for its event's first instance.
    later, defects, links, relations = index_later_instances(document), DefectLog(), [], []
    for link in document.links:
        if link.source_instance in later or link.target_instance in later:
            defects.add("left out links of an event's later instances", describe_link(link))
        else:
            links.append(link)
    for note in (*defects.format_notes(), *describe_lost_dates(document, links)):
        _log.warning("%s: %s", document.id, note)
    for link in filter(lambda link: link.relation in _KINDS, map(_orient_to_date, links)):
        if link.source in ids and link.target in ids:
            relations.append(f"{link.relation} Arg1:{ids[link.source]} Arg2:{ids[link.target]}")
        elif link.source in ids:
            attributes.append(f"{_DATE_RELATION} {ids[link.source]} {link.relation}")
    groups = {"T": list(map(_format_span, mentions)), "A": attributes, "R": relations, "#": notes}
    return "".join(
        f"{letter}{number}\t{line}\n"
        for letter, lines in groups.items()
        for number, line in enumerate(lines, 1)
    ).encode()


def build_configuration() -> bytes:
    """The content of `annotation.conf`, which declares the types."""
    attributes = _ATTRIBUTES | {_DATE_RELATION: "|".join(sorted(LINK_RELATIONS["TLINK"]))}
    lines = [
        *("[entities]", "EVENT", "SIGNAL", *_TIME_TYPES, "[events]", "[relations]"),
        *(f"{name}\tArg1:<ENTITY>, Arg2:<ENTITY>" for name in sorted(_KINDS)),
        "[attributes]",
        *(f"{name}\tArg:<ENTITY>, Value:{values}" for name, values in attributes.items()),
    ]
    return "\n".join([*lines, ""]).encode()


def _collapse_whitespace(value: str) -> str:
    """Also removes NULs, which would make a short file look binary."""
    return " ".join(value.replace("\0", " ").split())


def _orient_to_date(link: Link) -> Link:
    if link.source != DOCUMENT_DATE:
        return link
    return Link(link.kind, link.target, link.source, INVERSE.get(link.relation, ""))


def _format_span(mention: Mention) -> str:
    """brat's spans cannot cross lines, so each line is a separate fragment."""
    kind = mention.type if isinstance(mention, Time) else type(mention).__name__.upper()
    parts = list(_LINE_FRAGMENT.finditer(mention.text))
    offsets = ";".join(f"{mention.start + p.start()} {mention.start + p.end()}" for p in parts)
    return f"{kind} {offsets}\t{' '.join(part[0] for part in parts)}"


def _parse_rows(annotations: str) -> list[list[str]]:
    """Splits each line into its id, annotation and optional text, collapsing whitespace."""
    lines = filter(str.strip, re.split(r"\r\n?|\n", annotations))
    rows = [list(map(_collapse_whitespace, line.split("\t", 2))) for line in lines]
    if invalid := next((row for row in rows if len(row) < 2), None):
        raise FormatError(f"is not in brat's format: {invalid[0][:40]!r} has no tab")
    return rows


def _parse_spans(rows: list[list[str]]) -> Iterator[_Span]:
    ids = set()
    for id, content, *text in (row for row in rows if row[0][:1] == "T"):
        if not (span := _SPAN.fullmatch(content)):
            raise FormatError(f"{id} has no offsets: expected a line such as T1<tab>EVENT 4 12")
        if id in ids:
            raise FormatError(f"the id {id} is used twice")
        ids.add(id)
        yield _Span(id, span[1].upper(), int(span[2]), int(span[3]), "".join(text))


def _build_document(document: Document, rows: list[list[str]]) -> Document:
    spans = list(_parse_spans(rows))
    check_span_total((span.start, span.end) for span in spans)
    # The id of a brat event resolves to that of its trigger.
    triggers = {
        row[0]: row[1].split()[0].rpartition(":")[2] for row in rows if row[0][:1] == "E" and row[1]
    }
    fields: dict[str, dict[str, str]] = defaultdict(dict)
    links, date = [], None
    for id, content, *rest in rows:
        names = (word.rpartition(":")[2] for word in content.split())
        label, *ends = [triggers.get(name, name) for name in names if name] or [""]
        if id[:1] == "R" and len(ends) == 2:
            links.append(Link(_KINDS.get(label.upper(), "TLINK"), ends[0], ends[1], label.upper()))
        elif label == _DATE_RELATION and len(ends) == 2:
            links.append(Link("TLINK", ends[0], DOCUMENT_DATE, ends[1].upper()))
        elif label == _DATE_NOTE and rest:
            date = parse_document_date(rest[0])
        elif id[:1] == "A" and len(ends) == 2:
            fields[ends[0]][label.lower()] = ends[1]
        elif id[:1] == "#" and ends and any(rest):
            fields[ends[0]].setdefault("value", rest[0])
    events = set(triggers.values())
    parsed = [_build_mention(s, document.text, fields[s.id], s.id in events) for s in spans]
    mentions = sorted(filter(None, parsed), key=lambda mention: mention.start)
    document = replace(
        document,
        date=date,
        date_source=date and "annotations",
        times=tuple(m for m in mentions if isinstance(m, Time)),
        events=tuple(m for m in mentions if isinstance(m, Event)),
        signals=tuple(m for m in mentions if isinstance(m, Signal)),
        links=tuple(links),
    )
    return remove_dangling_references(document, DefectLog())


def _build_mention(
    span: _Span, text: str, fields: dict[str, Any], is_event: bool
) -> Mention | None:
    id, kind, start, end, quoted = span
    base = id, start, end, text[start:end]
    expected, actual = quoted.split(), _collapse_whitespace(base[3]).split()
    is_mismatch = expected and expected[:1] + expected[-1:] != actual[:1] + actual[-1:]
    if not start < end <= len(text) or is_mismatch:
        raise FormatError(
            f"{id} is {quoted[:40]!r}, but the text at {start}:{end} is {base[3][:40]!r}"
        )
    if kind in (*_TIME_TYPES, "TIMEX3", "TIMEX"):
        type: TimeType = next((t for t in _TIME_TYPES if t in (kind, fields.get("type"))), "DATE")
        return fill_bounds(Time(*base, type, fields.get("value", get_unknown_value(type))))
    if kind == "EVENT" or is_event:
        valid = {n: v for n, v in fields.items() if v in _ATTRIBUTES.get(n, "").split("|")}
        return msgspec.convert(msgspec.structs.asdict(Mention(*base)) | valid, Event)
    return Signal(*base) if kind == "SIGNAL" else None
