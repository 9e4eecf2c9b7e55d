"""Reads a Word file: page headers, body, notes, comments and page footers, in that order."""

import io
import posixpath
import zlib
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from zipfile import BadZipFile, ZipFile

from lxml import etree
from msgspec.structs import replace

from timeloom.document import Document
from timeloom.formats.builder import EXPORT_CREATOR, log_skipped_export
from timeloom.formats.checks import FormatError
from timeloom.formats.mail.printed import split_printed_messages
from timeloom.formats.office import parse_part
from timeloom.formats.paragraphs import Paragraph, build_text, join_note, mark_boilerplate
from timeloom.formats.source import Source
from timeloom.formats.word.content import ContentExtractor
from timeloom.formats.word.styles import Numbering, Styles

_UNREAD_PART = "a part that is embedded in another format was not read; save the file again in Word"
_DAMAGE_ERRORS = (BadZipFile, zlib.error, etree.LxmlError, KeyError, ValueError, RuntimeError)
# From a relationship's type to its ids and their parts' names.
_Relationships = dict[str, dict[str, str]]


def read(source: Source) -> Iterator[Document]:
    """Yields the file as one document, or each mail that is pasted in it."""
    archive = ZipFile(io.BytesIO(source.read_archive()))
    try:
        package = _read_relationships(archive, "")
        properties = _parse_related(archive, package, "core-properties")
        if properties is not None and properties.findtext("{*}creator") == EXPORT_CREATOR:
            return log_skipped_export(source)
        (main_name,) = package["officeDocument"].values()
        (body,) = parse_part(archive, main_name).iterchildren("{*}body")
        builder = build_text(_extract_paragraphs(archive, main_name, body))
    except FormatError:
        raise
    except _DAMAGE_ERRORS:
        raise source.error("is damaged, or is not a Word file") from None
    if (is_partial := body.find(".//{*}altChunk") is not None) and not builder:
        raise source.error(_UNREAD_PART)
    document = replace(builder.build_document(source), notes=(_UNREAD_PART,) if is_partial else ())
    yield from split_printed_messages(document, source)


def _extract_paragraphs(archive: ZipFile, main_name: str, body: Any) -> list[Paragraph]:
    w, related = f"{{{etree.QName(body).namespace}}}", _read_relationships(archive, main_name)
    extract = ContentExtractor(
        w,
        Styles(_parse_related(archive, related, "styles"), w),
        Numbering(_parse_related(archive, related, "numbering"), w),
    ).extract_paragraphs
    paragraphs = extract(body)
    for kind in ("footnote", "endnote", "comment"):
        if (part := _parse_related(archive, related, f"{kind}s")) is not None:
            notes = {note.get(f"{w}id"): note for note in part}
            # Word numbers notes in the order of their references.
            ids = dict.fromkeys(mark.get(f"{w}id") for mark in body.iter(f"{w}{kind}Reference"))
            contents = [extract(notes[key]) for key in ids if key in notes]
            unreferenced = (extract(note) for key, note in notes.items() if key not in ids)
            contents += [note for note in unreferenced if any(p.text.strip() for p in note)]
            paragraphs += [join_note(note, f"{kind} {n}") for n, note in enumerate(contents, 1)]
    headers, footers = (
        mark_boilerplate(
            (
                paragraph
                for name in _list_margin_parts(body, w, kind, related[kind])
                for paragraph in extract(parse_part(archive, name))
            ),
            f"page {kind}",
        )
        for kind in ("header", "footer")
    )
    return [*headers, *paragraphs, *footers]


def _list_margin_parts(body: Any, w: str, kind: str, names: dict[str, str]) -> list[str]:
    """Returns the names of the header or footer parts in use, with the first page's first."""
    used = []
    for section in body.iter(f"{w}sectPr"):
        references = list(section.iterchildren(f"{w}{kind}Reference"))
        if section.find(f"{w}titlePg") is None:
            references = [r for r in references if r.get(f"{w}type") != "first"]
        references.sort(key=lambda reference: reference.get(f"{w}type") != "first")
        used += [names[value] for r in references for value in r.values() if value in names]
    return list(dict.fromkeys(used))


def _parse_related(archive: ZipFile, relationships: _Relationships, kind: str) -> Any:
    name = next(iter(relationships[kind].values()), None)
    return parse_part(archive, name) if name else None


def _read_relationships(archive: ZipFile, part_name: str) -> _Relationships:
    """Returns the parts that `part_name` refers to. python-docx can't open Strict files."""
    directory, name = posixpath.split(part_name)
    relationships: _Relationships = defaultdict(dict)
    members = set(archive.namelist())
    if (listing := posixpath.join(directory, "_rels", f"{name}.rels")) in members:
        for element in parse_part(archive, listing):
            target = posixpath.normpath(posixpath.join(directory, element.get("Target", "")))
            if (target := target.lstrip("/")) in members:
                kind = element.get("Type", "").rpartition("/")[2]
                relationships[kind][element.get("Id", "")] = target
    return relationships
