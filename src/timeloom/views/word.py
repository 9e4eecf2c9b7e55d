"""A chronology as a Word file."""

import io
from typing import Any

import docx
from docx.oxml.ns import qn
from docx.oxml.parser import OxmlElement
from docx.shared import Cm, Pt
from lxml.etree import SubElement

from timeloom.formats.builder import EXPORT_CREATOR
from timeloom.printing import printable
from timeloom.views.listing import Listing
from timeloom.views.report import Cell, Section, sections

_MARGIN = Cm(2)


def export(listing: Listing) -> bytes:
    """A heading and a table for each section, on numbered pages."""
    file: Any = docx.Document()
    title, page = printable(listing.title), file.sections[0]
    properties = file.core_properties
    properties.author, properties.title, properties.comments = EXPORT_CREATOR, title[:255], ""
    # The template's own dates would pass for the file's.
    for name in ("created", "modified"):
        properties._element.remove(properties._element.find(qn(f"dcterms:{name}")))
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = _MARGIN
    page.footer.paragraphs[0]._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
    font = file.styles["Normal"].font
    font.name, font.size = "Calibri", Pt(10)
    spacing = file.styles["Table Grid"].paragraph_format
    spacing.space_before = spacing.space_after = Pt(2)
    file.add_heading(title, 0)
    file.add_paragraph(f"{listing.summary()}.")
    for section in sections(listing):
        file.add_heading(section.heading, 1)
        file.add_paragraph(printable(section.lead)).paragraph_format.keep_with_next = True
        _add_table(file, section, page.page_width - 2 * _MARGIN)
    stream = io.BytesIO()
    file.save(stream)
    return stream.getvalue()


def _add_table(file: Any, section: Section, width: int) -> None:
    table = file.add_table(1, len(section.columns), "Table Grid")
    table.autofit = False
    header = table.rows[0]
    header._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
    shares = section.columns.items()
    for column, cell, (name, share) in zip(table.columns, header.cells, shares, strict=True):
        column.width = cell.width = int(width * share)
        cell.paragraphs[0].add_run(name).bold = True
    # The library's own way to fill a row takes a millisecond a cell.
    for cells in section.rows:
        row = SubElement(table._tbl, qn("w:tr"))
        SubElement(SubElement(row, qn("w:trPr")), qn("w:cantSplit"))
        for cell in cells:
            _fill(SubElement(row, qn("w:tc")), cell)


def _fill(element: Any, cell: Cell) -> None:
    for text, is_aside in ((cell.text, False), (cell.aside, True)):
        if text or not is_aside:
            run = SubElement(SubElement(element, qn("w:p")), qn("w:r"))
            if is_aside:
                SubElement(SubElement(run, qn("w:rPr")), qn("w:i"))
            SubElement(run, qn("w:t")).text = printable(text)
