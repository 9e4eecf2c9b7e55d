"""Detects the date that a document states for itself. A doubtful one is not reported."""

import re
from collections.abc import Iterator
from itertools import takewhile

from timeloom.blocks import is_timestamp
from timeloom.document import NAVIGATION_CITATION, Block, Document, Span
from timeloom.headers import get_header_blocks
from timeloom.times.anchoring.evaluate import is_full_date
from timeloom.times.grammar.finder import Expression
from timeloom.times.tagger import Tagger

# A dateline is this near the start, and a signature's date this near the end.
_HEAD_LENGTH = 600
# A labelled date can be further down a cover page.
_COVER_LENGTH = 3000
# Only this much of a line is parsed.
_LINE_HEAD_LENGTH = 160
_LINE_WITH_YEAR = re.compile(r"^[^\S\n]*(?=[^\n]{0,90}?(?:\d{4}|\d[./]\d))[^\n]+", re.M)
_SHORT_LINE_WITH_DIGIT = re.compile(r"^[^\S\n]*(?=[^\n]{0,40}?\d)[^\n]+", re.M)
# A line that ends a sentence, or that introduces a quotation, after lowercase words.
_PROSE_LINE = re.compile(
    r"(?:\b[a-zåäö]+,? \S+ \S+\.[\"”’]?|(?: [a-zåäö]+){2} \S+:)[ \t\r]*$", re.M
)
_CELL_SEPARATOR = re.compile(r" – |\t+| ?\| ?")
_DAY_AND_MONTH = re.compile(r"\b\d\d?[a-z]{0,2} [^\W\d]{3}|[^\W\d]{3} \d\d?\b")


def find_stated_date(tagger: Tagger, source: str | Document) -> str | None:
    """Returns the date of a dateline, a date field, a signature or the first page's header."""
    if isinstance(source, str) or not source.blocks:
        return _find_in_text(tagger, source if isinstance(source, str) else source.text)
    # A date in a mail's subject or an appointment's title is not when it was written.
    blocks = source.blocks[len(get_header_blocks(source)) :]
    body = "\n\n".join(_format_block(source, b) for b in blocks if b.kind != "boilerplate")
    if date := _find_in_text(tagger, body):
        return date
    # A site's banner shows the day of the visit, and a clock time is a printer's stamp.
    if any(place.label == NAVIGATION_CITATION for place in source.places[:1]):
        return None
    header = takewhile(lambda block: block.kind == "boilerplate", blocks)
    date = _find_in_text(tagger, "\n".join(_format_block(source, block) for block in header))
    return None if date and "T" in date else date


def _format_block(document: Document, block: Block) -> str:
    """Writes a table row as "name: value", so that its date counts only after a date's label."""
    text = document.text[block.start : block.end]
    if block.kind == "boilerplate":
        return re.sub(r"\t+| – ", "\n", text)
    if block.kind != "table_row":
        return text
    first, *cells = _CELL_SEPARATOR.split(text.strip("| "))
    pieces = (f"\n{cell}" if re.match(r"\D+:", cell) else f": {cell}" for cell in cells)
    return (first + "".join(pieces)).replace("::", ":")


def _find_in_text(tagger: Tagger, text: str) -> str | None:
    if not text.isascii() or "\r" in text:
        text = re.sub("\r(?!\n)|[\f\x85\u2028\u2029]", "\n", text)
    prose = _PROSE_LINE.search(text, 0, _COVER_LENGTH)
    prose_start = prose.end() if prose else _COVER_LENGTH
    is_quoting = bool(prose and prose[0].rstrip().endswith(":"))
    candidate = None
    for expression, value in _iter_dates(tagger, text, 0, max(_HEAD_LENGTH, prose_start)):
        contexts = _find_contexts(tagger, text, expression)
        is_after_prose = expression.start > prose_start
        if "other-date-label" in contexts or (is_after_prose and is_quoting):
            continue
        if "own-date-label" in contexts:
            return value
        if candidate:
            continue
        if "date-label" in contexts and not is_after_prose:
            candidate = expression, value, True
        elif contexts >= {"opens-dateline", "ends-dateline"} and "runs-on" not in contexts:
            # A wire's dateline can follow a headline that is a sentence.
            is_bare = "opens-line" in contexts
            if expression.start < _HEAD_LENGTH and not (is_after_prose and is_bare):
                candidate = expression, value, False
    if candidate:
        return None if _is_section_date(tagger, text, *candidate) else candidate[1]
    signed = {
        value
        for expression, value in _iter_dates(tagger, text, len(text) - _HEAD_LENGTH, len(text))
        if _find_contexts(tagger, text, expression) >= {"signature-date-label", "ends-dateline"}
    }
    return signed.pop() if len(signed) == 1 else None


def _iter_dates(
    tagger: Tagger, text: str, start: int, end: int
) -> Iterator[tuple[Expression, str]]:
    """Yields the unambiguous full dates near the starts of the lines in `text[start:end]`."""
    spans = _find_line_heads(_LINE_WITH_YEAR, text, max(start, 0), end)
    candidates = tagger.find(text, spans) if spans else []
    if not (expressions := [e for e in candidates if is_full_date(e.meaning)]):
        return
    times = tagger.anchor(text, expressions, None)
    if any(time.alternatives for time in times):
        # Any date in the text can settle the order of day and month.
        expressions = tagger.find(text, [m.span() for m in re.finditer(r"\S[^\n]*", text)])
        times = tagger.anchor(text, expressions, None)
    starts = {expression.start for expression in candidates}
    for expression, time in zip(expressions, times, strict=True):
        is_complete = is_full_date(expression.meaning) and "X" not in time.value
        if is_complete and expression.start in starts:
            yield expression, time.value


def _find_line_heads(pattern: re.Pattern[str], text: str, start: int, end: int) -> list[Span]:
    matches = takewhile(lambda match: match.start() < end, pattern.finditer(text, start))
    return [(m.start(), min(m.end(), m.start() + _LINE_HEAD_LENGTH)) for m in matches]


def _is_section_date(
    tagger: Tagger, text: str, first: Expression, value: str, is_labelled: bool
) -> bool:
    """Whether `first` dates a diary's first entry or a report's subject, and not the writing."""
    if is_labelled:
        # An earlier date under the same label belongs to a quoted document.
        label = text[text.rfind("\n", 0, first.start) + 1 : first.start].strip()
        return f"\n{label}" in text[first.end :] and any(
            other[:10] > value[:10] and _has_context(tagger, text, expression, "date-label")
            for expression, other in _iter_dates(tagger, text, first.end, len(text))
        )
    if _has_context(tagger, text, first, "precedes-salutation"):
        return False
    spans = _find_line_heads(_SHORT_LINE_WITH_DIGIT, text, first.end, len(text))
    written = text[first.start : first.end]
    # The cover of a report gives the date of its subject, which the text then narrates.
    narrated = r"\b[Oo]n\s+(?:\w+day,?\s+)?" + r"\s+".join(map(re.escape, written.split()))
    is_alone = not text[first.end : first.end + 80].partition("\n")[0].strip()
    return (is_alone and bool(re.search(narrated, text))) or any(
        (is_full_date(later.meaning) or _is_day_and_month(text[later.start : later.end]))
        and text[later.start : later.end] not in written
        and _has_context(tagger, text, later, "opens-line")
        and _has_context(tagger, text, later, "ends-dateline")
        for later in tagger.find(text, [(start, min(end, start + 60)) for start, end in spans])
    )


def _is_day_and_month(text: str) -> bool:
    return is_timestamp(text) and bool(_DAY_AND_MONTH.search(text))


def _find_contexts(tagger: Tagger, text: str, expression: Expression) -> set[str]:
    names = (
        *("own-date-label", "date-label", "other-date-label", "signature-date-label"),
        *("opens-line", "opens-dateline", "ends-dateline", "runs-on"),
    )
    return {name for name in names if _has_context(tagger, text, expression, name)}


def _has_context(tagger: Tagger, text: str, expression: Expression, name: str) -> bool:
    """A language need not define every context."""
    context = tagger.grammar.contexts.get(name)
    return bool(context and context.matches(text, expression.start, expression.end))
