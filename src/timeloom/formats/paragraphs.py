"""The paragraph model that the HTML, Word, OpenDocument, RTF and PowerPoint readers share."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from timeloom.blocks import get_number_kind, match_paragraph_number
from timeloom.document import BlockKind
from timeloom.formats.builder import CELL_SEPARATOR, TextBuilder

_NOTE_MARK = re.compile(
    r"\[.{1,30}\]|[(\[]?(?:(?!.*\d{4})[\d*†‡§,–\- ]{1,20}|[a-z]|[ivxl]{1,7})[)\]]?", re.S
)
_SUPERSCRIPT_DIGITS = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_EXPONENT_BASE = re.compile(r"(?:[\d\s/][kcmµ]?m|\bft|[×x*] ?10)$")
_MARKER_CELL = re.compile(r"\d{1,3}\.|\(\w{1,4}\)|\[\d{1,3}\]")
_ROMAN_NUMERALS = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_MAX_FORMATTED_NUMBER = 4000
MAX_SHORT_CELL_LENGTH = 80
# An unnumbered paragraph is cited by a numbered one that is at most this many paragraphs above.
_MAX_DISTANCE = 10


@dataclass(frozen=True, slots=True)
class Paragraph:
    """A paragraph as a file states it. `kind` is None where the file does not say."""

    text: str
    kind: BlockKind | None = None
    # The automatic number as it is shown, such as "5." or "(a)", and its 0-based list level.
    number: str | None = None
    level: int = 0
    # For text outside the numbered flow: "footnote 2", "page header".
    citation: str | None = None
    # For HTML mail: the blockquote depth, and whether no blank line precedes it.
    quote_depth: int = 0
    is_adjacent: bool = False


def build_text(paragraphs: Iterable[Paragraph]) -> TextBuilder:
    """Cites each paragraph by the number that it shows, or else by its position."""
    labelled = list(_assign_labels([_normalize(p) for p in paragraphs if p.text.strip()]))
    labels = [label for _, label in labelled if label]
    # Between two numbers that the document does not repeat, any distance is unambiguous.
    inner_labels = set(labels[:-1]) if len(set(labels)) == len(labels) else set()
    builder, count, last_label, last_count = TextBuilder(), 0, None, 0
    for paragraph, label in labelled:
        count += paragraph.citation is None
        if paragraph.citation:
            citation = paragraph.citation
            label = citation if paragraph.kind == "footnote" else None
        elif label:
            citation, last_label, last_count = label, label, count
        elif last_label in inner_labels or (last_label and count - last_count <= _MAX_DISTANCE):
            citation = f"after {last_label}"
        else:
            citation = f"unnumbered para. {count}" if labels else f"para. {count}"
        builder.add_block(paragraph.text, citation, paragraph.kind, label)
    return builder


def _normalize(paragraph: Paragraph) -> Paragraph:
    text, kind = paragraph.text.strip(), paragraph.kind
    # Authors apply heading styles to whole paragraphs for their numbering or indentation.
    if kind == "heading" and len(text) > MAX_SHORT_CELL_LENGTH and text[-1] in ".:;”":
        kind = None
    return replace(paragraph, text=re.sub("  +", " ", text), kind=kind)


def _assign_labels(paragraphs: list[Paragraph]) -> Iterator[tuple[Paragraph, str | None]]:
    typed_numbers = _find_typed_numbers(paragraphs)
    # In a document that is numbered automatically, a typed number belongs to a quotation.
    if len(typed_numbers) < sum(paragraph.number is not None for paragraph in paragraphs):
        typed_numbers = {}
    # The full number of the latest paragraph at each level.
    numbers: dict[int, str] = {}
    for index, paragraph in enumerate(paragraphs):
        number, level = paragraph.number or typed_numbers.get(index, ""), paragraph.level
        if paragraph.citation or not any(map(str.isalnum, number)):
            yield paragraph, None
            continue
        # Word gives a separate "(a)" list the top level, although it belongs to the paragraph.
        if number.endswith(")") and numbers and not numbers[min(numbers)].endswith(")"):
            level = max(level, min(numbers) + 1)
        numbers = {depth: value for depth, value in numbers.items() if depth < level}
        if paragraph.number and paragraph.kind in (None, "list_item"):
            paragraph = replace(paragraph, kind=get_number_kind(paragraph.text, bool(numbers)))
        numbers[level] = _qualify_number(number, numbers[max(numbers)] if numbers else "")
        has_name = re.match(r"[^\W\d]{3,} ", numbers[level])
        yield paragraph, numbers[level] if has_name else f"para. {numbers[level]}"


def _find_typed_numbers(paragraphs: list[Paragraph]) -> dict[int, str]:
    numbers: dict[int, str] = {}
    previous = None
    for index, paragraph in enumerate(paragraphs):
        number = match_paragraph_number(paragraph.text, previous)
        if number and not number.endswith(")"):
            numbers[index] = previous = number.strip(".[]")
    return numbers


def _qualify_number(number: str, parent: str) -> str:
    """Returns "5(a)" for "(a)" under "5", and "5.1" for "5.1."."""
    bare = number.strip().strip(".:[]")
    if not re.fullmatch(r"\(?\w+\)?", bare):
        return bare
    return f"{parent}({bare.strip('()')})" if parent or bare.endswith(")") else bare


def merge_cells(cells: Iterable[list[Paragraph]]) -> list[Paragraph]:
    """Returns a table row as one paragraph, or the cells' own if the table only lays them out."""
    filled = [kept for cell in cells if (kept := [p for p in cell if p.text.strip()])]
    paragraphs = [paragraph for cell in filled for paragraph in cell]
    if len(filled) < 2:
        return paragraphs
    texts = ["\n".join(paragraph.text.strip() for paragraph in cell) for cell in filled]
    if len(filled) == 2 and _MARKER_CELL.fullmatch(texts[0]):
        first = replace(paragraphs[1], number=texts[0], level=int(texts[0].endswith(")")))
        return [first, *paragraphs[2:]]
    has_key_cell = any(len(text) <= MAX_SHORT_CELL_LENGTH and _has_digit(text) for text in texts)
    has_structure = any(p.kind in ("heading", "table_row", "boilerplate") for p in paragraphs)
    if not has_key_cell and (has_structure or len(paragraphs) > 2 * len(filled)):
        return paragraphs
    if sum(p.kind == "table_row" for p in paragraphs) > 1:
        return paragraphs
    is_boilerplate = all(paragraph.kind == "boilerplate" for paragraph in paragraphs)
    kind: BlockKind = "boilerplate" if is_boilerplate else "table_row"
    text = CELL_SEPARATOR.join(texts)
    return [replace(paragraphs[0], text=text, kind=kind, number=None)]


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def repeat_merged_cell(cell: list[Paragraph]) -> list[Paragraph]:
    """Returns what a vertically merged cell adds to its later rows: a date, but not prose."""
    return cell if sum(len(p.text) for p in cell) <= MAX_SHORT_CELL_LENGTH else []


def format_superscript(text: str, preceding: str) -> str:
    """Returns what superscript `text` adds to a sentence: "" for a footnote mark."""
    mark = text.strip()
    if re.fullmatch(r"[-−]?\d{1,2}", mark) and _EXPONENT_BASE.search(preceding[-5:]):
        return text.translate(_SUPERSCRIPT_DIGITS)
    if mark and _NOTE_MARK.fullmatch(mark):
        return " " if len(mark) < len(text) else ""
    return text


def join_runs(runs: Iterable[tuple[str, bool]]) -> str:
    """Joins `(text, is_superscript)` runs without their footnote marks."""
    pieces: list[str] = []
    superscript = ""
    for text, is_superscript in runs:
        if is_superscript:
            superscript += text
        elif text:
            if superscript:
                pieces.append(format_superscript(superscript, "".join(pieces[-3:])))
            pieces.append(text)
            superscript = ""
    return "".join(pieces) + format_superscript(superscript, "".join(pieces[-3:]))


def parse_integer(value: str | None, default: int = 0) -> int:
    """Returns `default` if `value` is missing or malformed."""
    return int(value) if value and re.fullmatch(r" *[0-9]{1,9} *", value) else default


def format_number(value: int, style: str) -> str:
    """Formats a list counter in the `style` "a", "A", "i" or "I", or else in digits."""
    if style not in ("a", "A", "i", "I") or not 0 < value < _MAX_FORMATTED_NUMBER:
        return str(value)
    if style in "aA":
        return chr(ord(style) + (value - 1) % 26) * ((value + 25) // 26)
    numeral = ""
    for amount, letters in _ROMAN_NUMERALS:
        count, value = divmod(value, amount)
        numeral += letters * count
    return numeral.upper() if style == "I" else numeral


def join_note(paragraphs: Iterable[Paragraph], citation: str) -> Paragraph:
    """Returns a footnote, endnote or comment as one block."""
    text = " ".join(paragraph.text.strip() for paragraph in paragraphs)
    return Paragraph(text, "footnote", citation=citation)


def mark_boilerplate(paragraphs: Iterable[Paragraph], citation: str) -> list[Paragraph]:
    """Returns each distinct paragraph of page headers or footers once."""
    texts = dict.fromkeys(paragraph.text.strip() for paragraph in paragraphs)
    return [Paragraph(text, "boilerplate", citation=citation) for text in texts]
