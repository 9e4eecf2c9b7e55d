"""Extracts a page's positioned text, form fields and annotations with PDFium."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice, pairwise
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from timeloom.blocks import is_timestamp
from timeloom.formats.checks import check_length
from timeloom.formats.paragraphs import format_superscript
from timeloom.formats.pdf.geometry import Box, Fragment, Page

# PDFium joins two lines at a hyphen, and leaves one of these characters in its place.
_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?")
_MAY_HOLD_MARK = re.compile(r"[\d*†‡]")
_REPLACEMENTS = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
    | dict.fromkeys("\x02\ufffe\u2010\u2011", "-")
    # Word sets bullets in the private use area of symbol fonts.
    | dict.fromkeys("\uf0b7\uf0a7\uf0d8\uf0fc\uf076\uf06c", "•")
)
# As a multiple of the font size.
_LINE_HEIGHT = 1.15
_MAX_OBJECTS = 20_000
_MAX_TIMESTAMP_WORDS = 6
# A longer typed annotation is a note of its own, and a shorter one fills a blank.
_MAX_INLINE_ANNOTATION_WORDS = 4
_FIELD_HEIGHT = 12.0
_TEXT_FIELDS = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX)
_CHECK_FIELDS = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_SKIPPED_ANNOTATIONS = (raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_LINK)


class _Word(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    height: float
    follows_space: bool


def extract_page(document: pdfium.PdfDocument, index: int) -> Page:
    """Returns the page at the 0-based `index`."""
    pdf_page = document[index]
    text_page = pdf_page.get_textpage()
    text = _get_text(text_page)
    turns = _find_direction(text_page, text)
    label = document.get_page_label(index).strip() or str(index + 1)
    page = Page(index + 1, f"p. {label}", _rotate(Box(*pdf_page.get_bbox()), turns), [])
    rotated: list[str] = []
    page.fragments = _build_fragments(_iter_words(text_page, text, turns, rotated))
    page.footers += [_clean_text(" ".join(rotated))] if rotated else []
    _add_graphics(page, pdf_page, turns)
    _add_annotations(page, document, pdf_page, turns)
    pdf_page.close()
    return page


def _get_text(text_page: pdfium.PdfTextPage) -> str:
    """Returns one character for each of PDFium's, so that an offset is a character's index."""
    check_length(count := text_page.count_chars())
    if len(text := text_page.get_text_range()) == count and "\0" not in text:
        return str(text)
    codes = (raw.FPDFText_GetUnicode(text_page, index) for index in range(count))
    return "".join(chr(code if 0 < code <= 0x10FFFF else 0xFFFD) for code in codes)


def _find_direction(text_page: pdfium.PdfTextPage, text: str) -> int:
    """Returns the quarter turns of most of the text, whatever the page's /Rotate says."""
    starts, matrix = [word.start() for word in _WORD.finditer(text)], raw.FS_MATRIX()
    counts: Counter[int | None] = Counter()
    for index in starts[:: len(starts) // 25 + 1]:
        raw.FPDFText_GetMatrix(text_page, index, matrix)
        counts[_count_turns(matrix)] += 1
    return max(counts, key=counts.__getitem__, default=0) or 0


def _count_turns(matrix: Any) -> int | None:
    """Returns the rotation in counterclockwise quarter turns, or None if it is diagonal."""
    turns = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
    return round(turns) % 4 if abs(turns - round(turns)) < 0.15 else None


def _rotate(box: Box, turns: int) -> Box:
    for _ in range(turns):
        box = Box(box.bottom, -box.right, box.top, -box.left)
    return box


def _iter_words(
    text_page: pdfium.PdfTextPage, text: str, turns: int, rotated: list[str]
) -> Iterator[_Word]:
    """Yields each word, in several parts where its baseline changes.

    Watermarks and sideways stamps would land inside sentences, so they go to `rotated`.
    """
    handle, matrix, rectangle = text_page.raw, raw.FS_MATRIX(), raw.FS_RECTF()
    x, y = ctypes.c_double(), ctypes.c_double()

    # A character's box depends on its glyph in some fonts. Its origin does not.
    def get_baseline(index: int) -> float:
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        return (y.value, -x.value, -y.value, x.value)[turns]

    def get_box(index: int) -> Box:
        raw.FPDFText_GetLooseCharBox(handle, index, rectangle)
        return _rotate(Box(rectangle.left, rectangle.bottom, rectangle.right, rectangle.top), turns)

    for match in _WORD.finditer(text):
        start, end = match.span()
        baseline, cuts = get_baseline(start), []
        if _MAY_HOLD_MARK.search(match[0]) or abs(get_baseline(end - 1) - baseline) > 1:
            baselines = [get_baseline(index) for index in range(start, end)]
            steps = enumerate(pairwise(baselines), start + 1)
            cuts = [index for index, (before, after) in steps if abs(after - before) > 1]
        for left, right in pairwise((start, *cuts, end)):
            raw.FPDFText_GetMatrix(handle, left, matrix)
            if _count_turns(matrix) != turns:
                rotated.append(match[0])
                break
            first, last = get_box(left), get_box(right - 1)
            size = raw.FPDFText_GetFontSize(handle, left) * math.hypot(matrix.c, matrix.d)
            height, box_height = _LINE_HEIGHT * abs(size), first.top - first.bottom
            # A Type 3 font can scale its glyphs by a matrix of its own.
            height = max(height if box_height / 3 < height < 4 * box_height else box_height, 0.01)
            follows_space = left == start and text[start - 1 : start] not in ("\n", "")
            bottom = get_baseline(left) if cuts else baseline
            yield _Word(text[left:right], first.left, last.right, bottom, height, follows_space)


def _is_raised(word: _Word, base: _Word) -> bool:
    rise = (word.baseline - base.baseline) / base.height
    if word.height < 0.9 * base.height:
        return 0.1 < rise < 0.7
    return 0.2 < rise < 0.7 and not word.follows_space and word.text.isdigit()


def _group_lines(words: Iterator[_Word]) -> Iterator[tuple[str, list[_Word]]]:
    """Yields each line's leading mark and its words, without the footnote marks among them."""
    mark, superscript = "", ""
    line: list[_Word] = []
    for word in words:
        base = line[-1] if line else word
        gap = word.left - base.right
        if line and -0.5 < gap / base.height < 0.6 and _is_raised(word, base):
            superscript += " " * (gap > 0.15 * base.height) + word.text
            line[-1] = base._replace(right=word.right)
            continue
        if superscript:
            suffix = format_superscript(superscript, _join_words(line[-2:]))
            line[-1] = base = base._replace(text=base.text + suffix.rstrip())
            superscript = ""
        is_mark = len(line) == 1 and gap > -1 and not format_superscript(base.text, "")
        if is_mark and word.height > base.height and _is_raised(base, word):
            mark, line = base.text, []
        elif line and (abs(word.baseline - base.baseline) > base.height / 2 or gap < -base.height):
            yield mark, line
            mark, line = "", []
        line.append(word)
    if line:
        suffix = format_superscript(superscript, _join_words(line[-2:]))
        yield mark, [*line[:-1], line[-1]._replace(text=line[-1].text + suffix)]


def _split_at_gaps(line: list[_Word]) -> Iterator[list[_Word]]:
    """Splits between cells or columns, but not at the wide spaces of justified text."""
    gaps = [word.left - previous.right for previous, word in pairwise(line)]
    height, start = line[0].height, 0
    space = min((gap for gap in gaps if gap > 0.1 * height), default=0)
    for index, gap in enumerate(gaps, 1):
        if gap > 0.7 * height:
            factor = 2.3 if line[index - 1].text[-1] in ".!?" else 1.6
            if gap > min(factor * space, 1.5 * height):
                yield line[start:index]
                start = index
    yield line[start:]


def _find_date_boundaries(words: list[_Word]) -> Iterator[int]:
    """Yields each index at which a date that opens or ends `words` may meet another cell."""
    if words[0].text[0].isalnum() and any(word.text[0].isdigit() for word in words[:3]):
        for index in range(min(len(words) - 1, _MAX_TIMESTAMP_WORDS), 0, -1):
            is_open = words[index].text[0].isupper() and words[index - 1].text[-1].isalnum()
            if is_open and is_timestamp(_join_words(words[:index])):
                yield index
    if words[-1].text[-1].isdigit():
        for index in range(max(1, len(words) - _MAX_TIMESTAMP_WORDS), len(words)):
            is_open = not words[index].text[0].islower() and len(words[index - 1].text) > 2
            if is_open and is_timestamp(_join_words(words[index:])):
                yield index


def _build_fragments(words: Iterator[_Word]) -> list[Fragment]:
    segments = [
        (mark if index == 0 else "", segment, index > 0)
        for mark, line in _group_lines(words)
        for index, segment in enumerate(_split_at_gaps(line))
    ]
    # Browsers set a table's widest cell no further from the next than a space. Alignment tells.
    column_edges = {round(segment[0].left) for _, segment, is_inner in segments if is_inner}
    boundaries = [list(_find_date_boundaries(segment)) for _, segment, _ in segments]
    aligned = Counter(round(segment[0].left) for _, segment, _ in segments)
    for (_, segment, _), indices in zip(segments, boundaries, strict=True):
        aligned.update(round(segment[i].left) for i in indices if segment[i].text[0].isupper())
    fragments = []
    for (mark, segment, _), indices in zip(segments, boundaries, strict=True):
        edges = ((index, round(segment[index].left)) for index in indices)
        cut = next((i for i, x in edges if x in column_edges or aligned[x] > 2), len(segment))
        for part in filter(None, (segment[:cut], segment[cut:])):
            if text := _clean_text(_join_words(part)):
                base = max(part, key=lambda word: len(word.text))
                box = (part[0].left, part[-1].right, base.baseline - base.height / 5, base.height)
                fragments.append(Fragment(text, *box, mark))
            mark = ""
    return fragments


def _join_words(words: list[_Word]) -> str:
    return words[0].text + "".join(
        f" {word.text}"
        if word.follows_space or word.left - previous.right > 0.12 * word.height
        else word.text
        for previous, word in pairwise(words)
    )


def _clean_text(text: str) -> str:
    if text.isascii():
        return text.replace("\x02", "-").strip()
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return re.sub("\u00ad$", "-", text.translate(_REPLACEMENTS)).strip()


def _add_graphics(page: Page, pdf_page: pdfium.PdfPage, turns: int) -> None:
    page_area = (page.box.right - page.box.left) * (page.box.top - page.box.bottom) or 1
    objects = pdf_page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH])
    for graphic in islice(objects, _MAX_OBJECTS):
        box = _rotate(Box(*graphic.get_bounds()), turns)
        if graphic.type == raw.FPDF_PAGEOBJ_IMAGE:
            page.image_coverage += (box.right - box.left) * (box.top - box.bottom) / page_area
        elif graphic.level == 0:
            page.paths.append(box)


def _add_annotations(
    page: Page, document: pdfium.PdfDocument, pdf_page: pdfium.PdfPage, turns: int
) -> None:
    for index in range(raw.FPDFPage_GetAnnotCount(pdf_page)):
        annotation, rectangle = raw.FPDFPage_GetAnnot(pdf_page, index), raw.FS_RECTF()
        subtype = raw.FPDFAnnot_GetSubtype(annotation)
        is_hidden = raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN
        raw.FPDFAnnot_GetRect(annotation, rectangle)
        if is_hidden or subtype in _SKIPPED_ANNOTATIONS:
            text = ""
        elif subtype == raw.FPDF_ANNOT_WIDGET:
            text = _get_field_value(document.formenv, annotation)
        else:
            text = _read_string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
        raw.FPDFPage_CloseAnnot(annotation)
        if not (text := re.sub(r"\r\n?", "\n", _clean_text(text))):
            continue
        is_short = len(text.split()) <= _MAX_INLINE_ANNOTATION_WORDS
        if subtype == raw.FPDF_ANNOT_WIDGET or (subtype == raw.FPDF_ANNOT_FREETEXT and is_short):
            xs, ys = sorted((rectangle.left, rectangle.right)), (rectangle.bottom, rectangle.top)
            box = _rotate(Box(xs[0], min(ys), xs[1], max(ys)), turns)
            # Text is centered in a one-line field, and starts at the top of a taller one.
            center = max((box.bottom + box.top) / 2, box.top - _FIELD_HEIGHT)
            position = (box.left, box.right, center - _FIELD_HEIGHT / 2, _FIELD_HEIGHT)
            page.fragments.append(Fragment(text, *position, ends_block=True))
        else:
            page.annotations.append(text)


def _get_field_value(form: Any, annotation: Any) -> str:
    field_type = raw.FPDFAnnot_GetFormFieldType(form, annotation) if form else -1
    if field_type in _CHECK_FIELDS:
        return "☒" if raw.FPDFAnnot_IsChecked(form, annotation) else "☐"
    if field_type in (*_TEXT_FIELDS, raw.FPDF_FORMFIELD_LISTBOX):
        return _read_string(raw.FPDFAnnot_GetFormFieldValue, form, annotation)
    # Merging PDFs often keeps the widgets and drops the form that lists them.
    return _read_string(raw.FPDFAnnot_GetStringValue, annotation, b"V") if field_type < 0 else ""


def _read_string(function: Callable[..., int], *arguments: Any) -> str:
    """Calls a PDFium function that fills a buffer with UTF-16."""
    size = function(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    function(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw[:-2].decode("utf-16-le", "replace")
