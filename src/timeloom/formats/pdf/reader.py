"""Reads a PDF, cited by Bates number or page label. Scanned pages go through OCR."""

from collections.abc import Iterator

import pypdfium2 as pdfium
from msgspec.structs import replace
from pypdfium2 import raw

from timeloom.document import Document
from timeloom.formats.checks import UNREAD_PAGES, check_length
from timeloom.formats.mail.printed import split_printed_messages
from timeloom.formats.pdf.extraction import extract_page
from timeloom.formats.pdf.geometry import Page
from timeloom.formats.pdf.margins import (
    find_bates_numbers,
    is_in_margin,
    separate_footnotes,
    separate_furniture,
)
from timeloom.formats.pdf.ocr import MAX_IMAGE_SIDE, get_install_advice, recognize_page
from timeloom.formats.pdf.prose import build_text
from timeloom.formats.source import Source

_ENCRYPTION_ERRORS = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
# A scanned page can carry a stamp, such as an exhibit's number.
_MAX_STAMP_LENGTH = 40
_MIN_SCAN_COVERAGE = 0.1
# Some printers draw each letter as a path.
_MIN_OUTLINED_PATHS = 100
_OCR_NOTE = "was read by OCR, so check names and digits against the scan"


def read(source: Source) -> Iterator[Document]:
    """Yields the file as one document, or each mail that is printed in it."""
    try:
        with pdfium.PdfDocument(source.read_bytes()) as pdf:
            pdf.init_forms()
            pages, length = [], 0
            for index in range(len(pdf)):
                pages.append(page := extract_page(pdf, index))
                check_length(length := length + page.count_characters())
            stamps = find_bates_numbers(pages)
            scans = [page for page in pages if _is_scan(page)]
            if not (advice := scans and get_install_advice()):
                for page in scans:
                    pages[page.number - 1] = _recognize_scan(pdf, page)
                scans = [page for page in scans if not pages[page.number - 1].is_recognized]
            notes = list(_list_unread_parts(pdf))
    except pdfium.PdfiumError as error:
        if error.err_code in _ENCRYPTION_ERRORS:
            raise source.error("is encrypted; save a copy without its password") from None
        raise source.error("is damaged, or is not a PDF") from None
    advice = advice or "the built-in OCR found no text"
    if scans and len(scans) == len(pages):
        raise source.error(f"is a scan; {advice}")
    if scans:
        notes.append(f"{UNREAD_PAGES}: {', '.join(str(page.number) for page in scans)}; {advice}")
    yield from build_documents(pages, source, notes, stamps)


def build_documents(
    pages: list[Page], source: Source, notes: list[str], stamps: dict[int, str]
) -> list[Document]:
    """Lays out `pages`. `stamps` are Bates numbers that outrank those that OCR has read."""
    if recognized := [page for page in pages if page.is_recognized]:
        stamps = find_bates_numbers(pages) | stamps
        notes = [*notes, f"{_OCR_NOTE}: {len(recognized)} of {len(pages)} pages"]
    for page in pages:
        page.label = stamps.get(page.number, page.label) + " (OCR)" * page.is_recognized
    separate_furniture(pages)
    separate_footnotes(pages)
    document = build_text(pages).build_document(source)
    return split_printed_messages(replace(document, notes=tuple(notes)), source)


def _is_scan(page: Page) -> bool:
    length = sum(len(f.text) for f in page.fragments if not is_in_margin(page, f))
    if page.image_coverage > _MIN_SCAN_COVERAGE:
        return length < _MAX_STAMP_LENGTH
    return not page.fragments and (page.image_coverage > 0 or len(page.paths) > _MIN_OUTLINED_PATHS)


def _recognize_scan(pdf: pdfium.PdfDocument, page: Page) -> Page:
    pdf_page = pdf[page.number - 1]
    image = pdf_page.render(scale=MAX_IMAGE_SIDE / max(pdf_page.get_size())).to_pil()
    recognized = recognize_page(image, page.number, page.label)
    pdf_page.close()
    # OCR sees a stamp or a caption too, so only more text than that counts.
    if recognized.count_characters() <= page.count_characters() + 2:
        return page
    return recognized


def _list_unread_parts(pdf: pdfium.PdfDocument) -> Iterator[str]:
    if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
        yield "its XFA form was not read; print it to a new PDF"
    if count := pdf.count_attachments():
        names = (pdf.get_attachment(index).get_name() for index in range(min(count, 5)))
        yield f"files that are embedded in it were not read: {', '.join(names)}"
