"""Works out what each column of a table holds, from its name or else from its cells."""

import re
from typing import NamedTuple

from timeloom.blocks import is_timestamp
from timeloom.formats.sheet import Sheet, restore_date_cell

# A column's name may also end in one of these, as "Incident description" does.
# Whole texts, beside which a date is the date of writing.
TEXT_NAMES = ("text", "body", "content", "brödtext", "innehåll")
# What happened, beside which a date is the date of the event.
_EVENT_NAMES = (
    *("event", "events", "what", "what happened", "description", "details", "entry", "activity"),
    *("action", "action taken", "incident", "milestone", "händelse", "händelser", "beskrivning"),
    *("åtgärd", "vad", "outcome"),
)
# Either: the cells' length tells.
_NOTE_NAMES = (
    *("message", "narrative", "notes", "note", "comments", "comment", "summary", "remarks"),
    *("meddelande", "anteckning", "anteckningar", "kommentar", "sammanfattning"),
)
_PROSE_NAMES = (*TEXT_NAMES, *_EVENT_NAMES, *_NOTE_NAMES)
_WRITING_NAMES = ("sent", "written", "created", "created at", "posted", "skickat", "skapad")
_DATE_NAMES = ("date", "datum", *_WRITING_NAMES, "timestamp", "datetime", "when", "när", "tidpunkt")
_TIME_NAMES = ("time", "tid", "klockslag", "kl")
_AUTHOR_NAMES = ("author", "from", "sender", "författare", "från", "avsändare")
# A "due date" or a "date of birth" dates neither the row's event nor its writing.
_OTHER_DATE_WORDS = re.compile(
    r"\b(?:due|birth|born|dob|end|expiry|delivery|closing|hearing|deadline|start|updated|modified)"
    r"|födelse|förfallo|slut"
)
# Of those, the ones that date the event of a log that has no other date column.
_FALLBACK_DATE_WORDS = re.compile(r"\b(?:start|hearing|delivery|closing)")
_OCCURRENCE_WORDS = {*_EVENT_NAMES, "occurred", "happened", "occurrence", "accident", "inträffade"}
_NUMERIC_DATE_NAME = re.compile(r"^(?:year|år)$|\bdate\b|datum\b")
_SWEDISH_NAME = re.compile(r"datum\b|händelse|beskrivning|åtgärd|meddelande|anteckning|skickat")
_ENGLISH_WORD = re.compile(r"\b(?:the|and|was|were|to|on|of|[a-z]{3,}ed)\b", re.I)
_NOT_PROSE_WORDS = {"of", "date", "time", "id", "type", "code", "no", "number"}
_CLOCK = re.compile(r"\d\d?[:.]\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]\.?m\.?)?", re.I)
_SAMPLE_SIZE = 200
# A column of notes is a log if nine in ten are at most this long.
_MAX_LOG_ENTRY_LENGTH = 160
_MIN_PROSE_WORDS = 4


class Columns(NamedTuple):
    """Column names by role. A role that no column has is ""."""

    prose: list[str]
    date: str
    time: str
    author: str
    # Whether `date` dates each row's event, and not only its writing.
    is_log: bool
    # A row is too short to detect its language, so the whole table decides.
    lang: str | None


def is_header(names: list[str]) -> bool:
    """Whether a row of normalized cells names a table's prose, or its date."""
    # A title such as "Site notes" stands alone in its row.
    if sum(map(bool, names)) < 2:
        return not set(_PROSE_NAMES).isdisjoint(names)
    if any(map(is_timestamp, names)):
        return False
    return any(map(_names_prose, names)) or bool(_find_column(names, _DATE_NAMES))


def classify_columns(sheet: Sheet) -> Columns:
    """Returns the roles of the sheet's columns."""
    header = sheet.header
    cells: dict[str, list[str]] = {name: [] for name in header}
    for _, row in sheet.rows:
        for name, cell in row.items():
            if cell and len(cells[name]) < _SAMPLE_SIZE:
                cells[name].append(cell)
    date = _find_date_column(cells, [n for n in header if not _OTHER_DATE_WORDS.search(n)])
    if not date and not any(_find_column([name], TEXT_NAMES) for name in header):
        date = _find_date_column(cells, list(filter(_FALLBACK_DATE_WORDS.search, header)))
    clocks = (name for name in header if _find_column([name], _TIME_NAMES) and name != date)
    time = next((name for name in clocks if all(map(_CLOCK.fullmatch, cells[name]))), "")
    author = _find_column(header, _AUTHOR_NAMES)
    others = [name for name in header if name not in (date, time, author, "id", "lang")]
    # Offsets in a column that is called "text" stay valid, so it comes first.
    named = ["text"] if "text" in header else list(filter(_names_prose, others))
    prose = named + [n for n in others if n not in named and any(map(_is_prose, cells[n]))]
    if date and not prose:
        prose = [name for name in others if any(map(str.isalpha, "".join(cells[name])))]
    is_log = bool(date and prose) and _is_log(prose, date, author, cells[prose[0]])
    sample = " ".join(cell[:200] for name in prose for cell in cells[name])
    is_swedish = _SWEDISH_NAME.search(" ".join(header)) and not _ENGLISH_WORD.search(sample)
    return Columns(prose, date, time, author, is_log, "sv" if is_swedish else None)


def _is_log(prose: list[str], date: str, author: str, entries: list[str]) -> bool:
    if _find_column([date], _WRITING_NAMES) or any(_find_column([n], TEXT_NAMES) for n in prose):
        return False
    if _FALLBACK_DATE_WORDS.search(date) or any(
        _find_column([name], _EVENT_NAMES) for name in prose
    ):
        return True
    # Messages from a sender are a conversation.
    lengths = sorted(map(len, entries)) or [0]
    return not author and lengths[len(lengths) * 9 // 10] <= _MAX_LOG_ENTRY_LENGTH


def _find_date_column(cells: dict[str, list[str]], names: list[str]) -> str:
    if name := _find_column(names, _DATE_NAMES):
        return name
    dated = [
        name
        for name in names
        # Amounts and ids look like years and serial days, so a number needs a date's name.
        if (
            values := cells[name] if _NUMERIC_DATE_NAME.search(name) else _omit_numbers(cells[name])
        )
        and sum(is_timestamp(restore_date_cell(value)) for value in values) > 0.6 * len(cells[name])
        and not all(map(_CLOCK.fullmatch, values))
    ]
    # Of "Event date" and "Date reported", the one that names the event.
    if len(dated) > 1:
        dated = [name for name in dated if not _OCCURRENCE_WORDS.isdisjoint(name.split())]
    return dated[0] if len(dated) == 1 else ""


def _omit_numbers(values: list[str]) -> list[str]:
    return [value for value in values if not re.fullmatch(r"-?\d*[.,]?\d*", value)]


def _names_prose(name: str) -> bool:
    # "Date of event" and "event type" hold no prose.
    return bool(_find_column([name], _PROSE_NAMES)) and _NOT_PROSE_WORDS.isdisjoint(name.split())


def _is_prose(cell: str) -> bool:
    """Whether `cell` reads as a clause, unlike a name, an address or a date."""
    words = cell.split(maxsplit=50)
    is_long = len(words) >= _MIN_PROSE_WORDS or (len(words) > 1 and cell.endswith("."))
    return is_long and any(w.isalpha() and w.islower() for w in words) and not is_timestamp(cell)


def _find_column(header: list[str], names: tuple[str, ...]) -> str:
    """Returns the column with one of `names`, or else the only one whose short name has one."""
    for name in names:
        if name in header:
            return name
    similar = [
        column
        for column in header
        # A unit or a format in brackets, and the number of a repeated name, don't count.
        if 0
        < len(words := re.sub(r"\(.*|#\d+$|[:*?]+$", "", column).replace("/", " ").split())
        <= 3
        and "".join(words).isalpha()
        and not set(names).isdisjoint((words[-1], " ".join(words), *({"date"} & set(words))))
        and not (names is _DATE_NAMES and _OTHER_DATE_WORDS.search(column))
    ]
    return similar[0] if len(similar) == 1 else ""
