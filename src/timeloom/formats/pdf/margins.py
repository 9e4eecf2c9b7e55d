"""Moves page furniture and footnotes out of a page's flow, and finds Bates numbers."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from timeloom.blocks import find_timestamp_cores, is_timestamp
from timeloom.formats.pdf.geometry import Fragment, Page, group_rows, join_fragments

# The share of a page's height, at its top and at its bottom, that running heads are in.
_MARGIN = 0.12
# A browser prints its date and address this near the edge, where no text is set.
_EDGE = 0.035
# A running head's baseline is more than this many line heights from the text's.
_MIN_SEPARATION = 2.1
_NUMBER = re.compile(r"\d{1,9}")
_PAGE_NUMBER = re.compile(
    r"[-–( ]*(?:(?:page |sida |p\. ?)?\d{1,4}(?: ?(?:of|av|/|\() ?\d{1,4})?|[ivx]{1,6})[-–) ]*",
    re.I,
)
_LINE_NUMBER = re.compile(r"(\d\d?)(?: |$)")
_MIN_NUMBERED_LINES = 8
_BATES_NUMBER = re.compile(r"\b([A-Z][A-Z&_-]{1,20}(?:\d{1,3}[_-])?[ .]?)(0\d{3,11}|\d{6,12})\b")
_FOOTNOTE_MARK = re.compile(r"(\d{1,3}(?=\s|$|[A-ZÅÄÖ][a-z])|[*†‡]{1,3}|[¹²³⁴⁵⁶⁷⁸⁹⁰]{1,3})\s*")
_MAX_FOOTNOTE_SCALE = 0.93
SENTENCE_END = re.compile(r"[.!?:][\"”’)]*$")


def find_bates_numbers(pages: list[Page]) -> dict[int, str]:
    """Returns the stamp of each page that has one, by page number."""
    stamps: dict[str, dict[int, re.Match[str]]] = defaultdict(dict)
    for page in pages:
        for fragment in page.fragments:
            if (level := _get_margin_level(page, fragment)) is None:
                continue
            for match in _BATES_NUMBER.finditer(fragment.text):
                # With one page, nothing else tells it from an invoice's or a claim's number.
                is_alone = level < 0.5 and match[0] == fragment.text and match[2][0] == "0"
                if len(pages) > 1 or is_alone:
                    stamps[match[1]][page.number] = match
    return {
        number: match[0]
        for series in stamps.values()
        if len(pages) == 1 or _counts_pages({n: int(match[2]) for n, match in series.items()})
        for number, match in series.items()
    }


def _counts_pages(values: dict[int, int]) -> bool:
    """Whether most stamps rise by one from page to page. A production can have gaps."""
    steps = [second - first for first, second in pairwise(values.values())]
    return bool(steps) and 0 not in steps and 2 * steps.count(1) >= len(steps)


def separate_furniture(pages: list[Page]) -> None:
    """Moves running heads, page numbers and line numbers to each page's headers and footers."""
    running_heads = _find_running_heads(pages)
    kept_dates = set()
    for page in pages:
        body, furniture = [], []
        for fragment in _separate_line_numbers(page):
            level = _get_margin_level(page, fragment)
            if level is None or (page.number, fragment) not in running_heads:
                body.append(fragment)
            elif level < 0.5 or not _is_day(fragment.text.rpartition(": ")[2]):
                furniture.append(fragment)
            elif fragment.text not in kept_dates:
                # A letter or a day's report repeats its date on each page. The first one counts.
                kept_dates.add(fragment.text)
                body.append(fragment)
        page.fragments = body
        for row in group_rows(furniture):
            is_header = (_get_margin_level(page, row[0]) or 0) > 0.5
            (page.headers if is_header else page.footers).extend(f.text for f in row)


def is_in_margin(page: Page, fragment: Fragment) -> bool:
    """Whether `fragment` is in the top or the bottom margin."""
    return _get_margin_level(page, fragment) is not None


def _get_margin_level(page: Page, fragment: Fragment) -> float | None:
    """Returns the height of `fragment` as a share of the page's, if it is in a margin."""
    share = (fragment.bottom - page.box.bottom) / (page.box.top - page.box.bottom or 1)
    return None if _MARGIN < share < 1 - _MARGIN else share


def _find_isolated(page: Page) -> list[Fragment]:
    """Returns the fragments in the margins, except those that continue a full page's text."""
    runs: list[list[Fragment]] = []
    for fragment in sorted(page.fragments, key=lambda fragment: fragment.bottom):
        if not runs or fragment.bottom - runs[-1][-1].bottom > _MIN_SEPARATION * fragment.height:
            runs.append([])
        runs[-1].append(fragment)
    return [f for run in runs if all(is_in_margin(page, f) for f in run) for f in run]


def _find_running_heads(pages: list[Page]) -> set[tuple[int, Fragment]]:
    """Finds page numbers, stamps, and what recurs in a margin alike but for a page count."""
    heads, similar = set(), defaultdict(list)
    for page in pages:
        rows = group_rows(f for f in page.fragments if is_in_margin(page, f))
        isolated = set(_find_isolated(page))
        for row in rows:
            for fragment in row:
                is_number = _PAGE_NUMBER.fullmatch(fragment.text) and not _is_year(fragment.text)
                is_stamp = fragment in isolated and _BATES_NUMBER.fullmatch(fragment.text)
                # A bare number beside text is a paragraph's number or a cell.
                if is_stamp or (is_number and (len(row) == 1 or not fragment.text.isdigit())):
                    heads.add((page.number, fragment))
        for fragment in isolated:
            level = _get_margin_level(page, fragment) or 0
            if not _EDGE < level < 1 - _EDGE and not SENTENCE_END.search(fragment.text):
                heads.add((page.number, fragment))
            # A date that changes from page to page is content.
            dates = tuple(find_timestamp_cores(fragment.text))
            key = (level > 0.5, _NUMBER.sub("0", fragment.text), dates)
            similar[key].append((page.number, fragment))
    for repeats in similar.values():
        for (first_page, first), (second_page, second) in pairwise(repeats):
            numbers = zip(_NUMBER.findall(first.text), _NUMBER.findall(second.text), strict=True)
            # The first lines of a diary's pages may count up too, but they are sentences.
            steps = {0} if SENTENCE_END.search(first.text) else {0, second_page - first_page}
            if second_page > first_page and all(int(y) - int(x) in steps for x, y in numbers):
                heads |= {(first_page, first), (second_page, second)}
    return heads


def _is_year(text: str) -> bool:
    return text.isdigit() and is_timestamp(text)


def _is_day(text: str) -> bool:
    """A date with a clock time is a printer's stamp."""
    return is_timestamp(text) and ":" not in text and not _is_year(text)


def _opens_with_day(text: str) -> bool:
    return _is_day(" ".join(text.split()[:2]).rstrip(":"))


def _separate_line_numbers(page: Page) -> list[Fragment]:
    """Returns the fragments without the numbers that pleadings and transcripts give each line."""
    fragments = page.fragments
    lengths: dict[int, int] = {}
    for index, fragment in enumerate(fragments):
        if (match := _LINE_NUMBER.match(fragment.text)) and int(match[1]) == len(lengths) + 1:
            lengths[index] = match.end()
    # A diary's "1 March", "2 March" and so on count up too.
    day_count = sum(_opens_with_day(fragments[index].text) for index in lengths)
    if len(lengths) < max(_MIN_NUMBERED_LINES, len(fragments) / 3, 2 * day_count):
        return fragments
    page.footers.append(" ".join(map(str, range(1, len(lengths) + 1))))
    stripped = (f._replace(text=f.text[lengths.get(i, 0) :]) for i, f in enumerate(fragments))
    return [fragment for fragment in stripped if fragment.text]


def separate_footnotes(pages: list[Page]) -> None:
    """Moves the marked small print at the foot of each page or column to its footnotes."""
    sizes: Counter[float] = Counter()
    for page in pages:
        for fragment in page.fragments:
            sizes[round(fragment.height, 1)] += len(fragment.text)
    # On a page of long notes, the small print can be most of the text.
    body_height = max((h for h, n in sizes.items() if n >= 0.25 * sizes.total()), default=0)
    is_continued = False
    for page in pages:
        candidates = _find_trailing_small_print(page, body_height * _MAX_FOOTNOTE_SCALE)
        moved: set[Fragment] = set()
        for row in candidates:
            line = join_fragments(row)
            match = None if _opens_with_day(line.text) else _FOOTNOTE_MARK.match(line.text)
            # A wrapped line can open with a number too.
            is_wrapped = page.footnotes and not SENTENCE_END.search(page.footnotes[-1][1][-1].text)
            if line.mark:
                page.footnotes.append((line.mark, [line]))
            elif match and len(row) <= 2 and not is_wrapped and line.text[match.end() :]:
                page.footnotes.append((match[1], [line._replace(text=line.text[match.end() :])]))
            elif page.footnotes:
                page.footnotes[-1][1].append(line)
            elif is_continued:
                page.footnotes.append(("", [line]))
            else:
                continue
            moved.update(row)
        page.fragments = [fragment for fragment in page.fragments if fragment not in moved]
        last_text = page.footnotes[-1][1][-1].text if page.footnotes else "."
        is_continued = not SENTENCE_END.search(last_text)


def _find_trailing_small_print(page: Page, max_height: float) -> list[list[Fragment]]:
    """Returns the rows that have no body text below them, column by column."""
    middle = (page.box.left + page.box.right) / 2
    has_columns = all(f.right < middle + f.height or f.left > middle for f in page.fragments[-8:])
    rows: list[list[Fragment]] = []
    for is_right in (False, True) if has_columns else (False,):
        column = group_rows(
            f for f in page.fragments if (has_columns and f.left > middle) == is_right
        )
        start = len(column)
        while start and all(f.height < max_height or f.mark for f in column[start - 1]):
            start -= 1
        rows += column[start:] if start else []
    return rows
