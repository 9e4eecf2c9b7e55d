"""Splits the body of a mail into the messages that it holds."""

import re
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import pairwise

from timeloom.document import Message
from timeloom.formats.mail.fields import Lines
from timeloom.formats.mail.headings import Heading, parse_heading, strip_quote_marks
from timeloom.formats.mail.timestamps import get_stated_order, parse_timestamp
from timeloom.headers import get_display_name, split_mailbox

_SEPARATOR_LINE = re.compile(r"[-_]{10,}|\[quoted text hidden\]", re.IGNORECASE)
# Some clients put a heading on the line of the text before or after it.
_EMBEDDED_HEADING = re.compile(
    r"(?<=[.!?,] )(?=On [^<>]{6,80}\d:\d\d[^<>]{1,80}<[^<>]{3,100}> ?wrote:)|(?<=> wrote:) +(?=\S)"
    r"|(?<=[^\s>-]) {0,9}(?=-{4,9} ?(?:Original|Forwarded) [Mm]essage)"
    r"|(?<=\S)\s{2,}(?=(?:To|cc|Subject): )"
)
_HEADING_HINT = re.compile(r"wrote:|[Mm]essage|  To: ")
# A longer subject has the body run into it.
_MAX_SUBJECT_LENGTH = 250
_MAX_THREAD_GAP = timedelta(days=14)
_BRACKET_TAG = re.compile(
    r"[\[<{*]{1,2}([^\W\d][\w .]{0,30}?)(?: ?[-:,] [^]]{0,30})?:?[\]>}*]{1,2}:?"
)
_LEADING_TAG = re.compile(r"([^\W\d][\w .]{0,30}?) ?(?::|>+|[-–—]) ")
_ANNOUNCES_ANSWERS = re.compile(
    r"\b(?:below|in-?line|in (?:red|blue|green|bold|caps)|nedan)\b", re.I
)
_SENTENCE_ENDS = tuple('.!?"”)')


@dataclass
class Section:
    """One writer's part of a mail. `notes` say why `message.sent` is unknown."""

    message: Message | None = None
    notes: tuple[str, ...] = ()
    lines: list[str] = field(default_factory=list)


def split_body(body: str, outer: Section, order: str | None) -> list[Section]:
    """Fills `outer` with the mail's own lines. Returns it, followed by the quoted messages."""
    lines: Lines = []
    for depth, line in map(strip_quote_marks, body.splitlines()):
        pieces = _EMBEDDED_HEADING.split(line) if _HEADING_HINT.search(line) else [line]
        lines += [(depth, piece.rstrip()) for piece in pieces]
    groups = group_lines(lines)
    sections = make_sections([heading for heading, _ in groups], outer, order)
    for section, (_, indices) in zip(sections, groups, strict=True):
        for previous, index in pairwise([-1, *indices]):
            section.lines += [""] * (index > previous + 1) + [lines[index][1]]
    _move_inline_answers(sections)
    return sections


def make_sections(
    headings: list[Heading | None], outer: Section, order: str | None
) -> list[Section]:
    """Returns `outer` in place of the first heading, and an empty section for each other one."""
    stated_orders = {get_stated_order(heading.sent) for heading in headings if heading} - {None}
    order = stated_orders.pop() if len(stated_orders) == 1 else order
    sent = outer.message.sent if outer.message else None
    last_day = date.fromisoformat(sent[:10]) if sent else None
    sections, first_day = [], None
    for heading in reversed(headings[1:]):
        if not heading or not (heading.sender or heading.sent or heading.subject):
            sections.append(Section())
            continue
        sent, notes = parse_timestamp(heading.sent, order, first_day, last_day)
        # In a brisk thread, a message lies between the one that it quotes and the reply.
        if sent and last_day and last_day - date.fromisoformat(sent[:10]) <= _MAX_THREAD_GAP:
            first_day = date.fromisoformat(sent[:10])
        is_body = len(heading.subject) > _MAX_SUBJECT_LENGTH
        subject = None if is_body else heading.subject or None
        message = Message(heading.sender, heading.recipients, subject, sent)
        sections.append(Section(message, notes, [heading.subject] * is_body))
    return [outer, *reversed(sections)]


def group_lines(lines: Lines, is_printed: bool = False) -> list[tuple[Heading | None, list[int]]]:
    """Returns each message's heading and line indices, starting with the lines above them all.

    If `is_printed`, messages follow each other, so a block of fields opens no quotation.
    """
    groups: list[tuple[Heading | None, list[int]]] = [(None, [])]
    indices_by_depth, index = {0: groups[0][1]}, 0
    while index < len(lines):
        depth, line = lines[index]
        heading = parse_heading(lines, index)
        if not heading or heading.is_prose:
            if depth not in indices_by_depth and line:
                groups.append((None, indices_by_depth.setdefault(depth, [])))
            if depth in indices_by_depth and not _SEPARATOR_LINE.fullmatch(line):
                indices_by_depth[depth].append(index)
        if heading:
            if not (is_printed and heading.has_fields):
                # What follows is the quoted message, whether or not its lines are marked.
                depths = (lines[n][0] for n in range(heading.end, len(lines)) if lines[n][1])
                depth = max(next(depths, depth), lines[heading.end - 1][0])
            # What an earlier message quoted is not what this one quotes.
            indices_by_depth = {d: indices for d, indices in indices_by_depth.items() if d < depth}
            groups.append((heading, indices_by_depth.setdefault(depth, [])))
        index = heading.end if heading else index + 1
    return groups


def _move_inline_answers(sections: list[Section]) -> None:
    """Moves text tagged "[Bo]" or "BB:" from a quotation to Bo Berg's closest later message."""
    # Sections are in reverse order of writing. The flag says that the tag needs no brackets.
    writers: dict[str, tuple[Section, bool]] = {}
    for section in sections:
        sender = section.message and section.message.sender
        tags = _list_tags(sender) if sender else {}
        # A writer's own tag, as in a signature, moves nothing.
        writers = {tag: writer for tag, writer in writers.items() if tag not in tags}
        if writers:
            _move_tagged_lines(section, writers)
        announces = any(map(_ANNOUNCES_ANSWERS.search, section.lines))
        writers = dict(list(writers.items())[-100:])
        writers |= {tag: (section, is_initials or announces) for tag, is_initials in tags.items()}


def _list_tags(sender: str) -> dict[str, bool]:
    """Returns the lowercase names by which `sender` may tag an answer, and which are initials."""
    words = re.findall(r"[^\W\d_]+", " ".join(get_display_name(sender).split(",")[::-1]).lower())
    local_part = split_mailbox(sender)[1].partition("@")[0].lower()
    tags = dict.fromkeys(filter(None, (*words[:1], *words[-1:], "".join(words), local_part)), False)
    if len(words) > 1 and "@" not in get_display_name(sender):
        tags |= dict.fromkeys(("".join(w[0] for w in words), words[0][0] + words[-1][0]), True)
    return tags


def _move_tagged_lines(section: Section, writers: dict[str, tuple[Section, bool]]) -> None:
    kept: list[str] = []
    target, owns_paragraph = None, False
    for line in section.lines:
        if answer := _find_answer(line, writers):
            target, tag = answer
            offset = tag.start()
            owns_paragraph = not offset and not (kept and kept[-1])
            kept += [line[:offset].rstrip()] if offset else []
            target.lines += ["", line[tag.end() :].strip()]
        elif target and line and (owns_paragraph or not target.lines[-1].endswith(_SENTENCE_ENDS)):
            target.lines.append(line)
        else:
            target = None
            kept.append(line)
    section.lines = kept


def _find_answer(
    line: str, writers: dict[str, tuple[Section, bool]]
) -> tuple[Section, re.Match[str]] | None:
    """Returns the writer of the answer in `line`, and its tag."""
    for match in (*filter(None, [_LEADING_TAG.match(line)]), *_BRACKET_TAG.finditer(line)):
        writer, needs_no_brackets = writers.get(re.sub("[ .]", "", match[1]).lower(), (None, False))
        if match.re is _BRACKET_TAG:
            # In "he told [Bo] that", the name is an editor's insertion.
            before = line[: match.start()].rstrip()
            is_tag = not before or before.endswith((*_SENTENCE_ENDS, ":"))
        else:
            # "Bo: please call" may address Bo.
            is_tag = needs_no_brackets
        if writer and is_tag:
            return writer, match
    return None
