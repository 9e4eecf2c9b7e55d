"""The lines with which mail clients introduce a quoted, forwarded or printed message."""

import re
from typing import NamedTuple

from timeloom.formats.mail.addresses import ADDRESS, MAILTO_LINK, parse_mailbox, parse_mailboxes
from timeloom.formats.mail.fields import FIELD, Lines, parse_fields, parse_inline_fields
from timeloom.formats.mail.timestamps import find_clock, find_date

_MAX_LINE_LENGTH = 400
_MAX_SENDER_WORDS = 8
_QUOTE_MARKS = re.compile(r"\ufeff?(?:\s{0,4}>)*[\s\ufeff\u200b\u200e]*")
_VERB = re.compile(
    r"\b(?:wrote|writes|said|quoting|schrieb|zitat von|skrev(?: följande| følgende)?|skreiv|a écrit"
    r"|escribió|escreveu|ha scritto|schreef|(?:het volgende )?geschreven"
    r"|kirjoitti|kirjutas|pisze|írta"
    r"|nap[ií]?sa[lł](?:\(a\)|\(-a\)|a|o)?|a scris|(?:tarihinde )?(?:şunu )?yazdı"
    r"|va escriure|menulis|написа[лв]?(?:\(а\)|а|ла)?|пише[т]?|έγραψε|כתב|كتب)(?!\w)"
    r"|写道|寫道|のメール|が書きました|님이 작성",
    re.IGNORECASE,
)
_SENDER_PREFIX = re.compile(
    r"^(?:[\s,.)]|(?:Uhr|uur|h|heeft|je|ezt|by|von|par|av|użytkownik|používateľ|uživatel"
    r"|odesílatel|пользователь|користувач|időpontban)\b)+"
)
_FORWARD_WORDS = (
    "forward|original|reply message|weitergeleit|ursprünglich|transféré|transmis|réexpédié|origine"
    "|reenviad|encaminhad|inoltrat|doorgestuurd|oorspronkelijk|vidarebefordra|ursprunglig"
    "|videresend|oprindelig|opprinnelig|välitet|alkuperäi|przekaz|przesłan|oryginaln|původní"
    "|p[řr]epos[ií]?l|továbbít|eredeti|redirec|letil|başlangıc|proslij|перес[иы]?л|перенаправ|переадрес"
    "|исходн|転送|转发|原始"
)
_FORWARD_WORD = re.compile(_FORWARD_WORDS, re.IGNORECASE)
_MESSAGE_WORD = re.compile(
    r"mess|mensa|mesaj|mail|mejl|nachricht|bericht|meddel|melding|besked|viesti|wiadomo|zpráv|správ"
    r"|üzenet|levél|poruk|ileti|сообщени|письм|повідомлен|лист|メッセージ|邮件"
    r"|forwarded by|appointment",
    re.IGNORECASE,
)
_DECORATED_LINE = re.compile(r"[-_=*]{2,} ?([^-_=*].{0,200}?) ?[-_=*]{2,}(.*)")
_RULE = re.compile(r"[-_=]{10,}")
_ENGLISH_MARKER = re.compile(r"(?:begin )?(?:forwarded|original) message:?", re.IGNORECASE)
_WRAPPED_MARKER = re.compile(r"-{3,} ?forwarded by ", re.IGNORECASE)
_PROSE_WORD = re.compile(r"\b(?:I|[Ww]e|[Jj]ag|[Vv]i|to|till|the|with|[Cc]ontact)\b(?![.@])")
_GROUPWISE_HEADING = re.compile(r">>> ([^>].*\d:\d\d.{0,6}) >>>\s*$")
_MEETING_FIELD = re.compile(r"\b(?:When|Time|Starts?|Organi[sz]er|Contact|När|Tid):")
_NOTES_LINE = re.compile(r"Please respond to |Sent by: ")


class Heading(NamedTuple):
    """`end` is the index of the first line after it. `sent` is the timestamp as written."""

    end: int
    sender: str | None = None
    sent: str = ""
    recipients: tuple[str, ...] = ()
    subject: str = ""
    # Whether it has fields, as opposed to a line such as "On 4 March 2024, Ann wrote:".
    has_fields: bool = False
    # Whether its line may be the quoting writer's own sentence, which then stays in that text.
    is_prose: bool = False


def strip_quote_marks(line: str) -> tuple[int, str]:
    """Returns the quotation depth of `line`, and the line without its marks."""
    if line.rstrip().endswith(">>>"):
        line = (
            _GROUPWISE_HEADING.sub(r"\1 wrote:", line[:_MAX_LINE_LENGTH]) + line[_MAX_LINE_LENGTH:]
        )
    marks = _QUOTE_MARKS.match(line)
    assert marks
    return marks[0].count(">"), line[marks.end() :].rstrip()


def parse_heading(lines: Lines, index: int) -> Heading | None:
    """Returns the heading that starts at `lines[index]`, if one does."""
    if not lines[index][1]:
        return None
    return (
        _parse_marked_heading(lines, index)
        or _parse_unmarked_heading(lines, index, False)
        or _parse_doubtful_heading(lines, index)
    )


def _parse_doubtful_heading(lines: Lines, index: int) -> Heading | None:
    """Lines that only resemble a heading stay in the text, and leave what follows undated."""
    line = lines[index][1]
    if _DECORATED_LINE.fullmatch(line):
        is_heading = ADDRESS.search(line) and find_clock(line, None) and find_date(line)
    elif ":" in line[:30] and (line.startswith("From") or line.endswith(">")):
        end, fields = parse_fields(lines, index, is_marked=True)
        text = "\n".join(text for _, text in lines[index:end])
        is_complete = {"From", "To", "Date"} <= fields.keys() and not _MEETING_FIELD.search(text)
        is_heading = find_clock(fields["Date"], None) if is_complete else None
    else:
        return None
    return Heading(index + 1, is_prose=True) if is_heading else None


def _parse_unmarked_heading(lines: Lines, index: int, is_marked: bool) -> Heading | None:
    return (
        _parse_field_block(lines, index, is_marked)
        or _merge_fields_below(lines, _parse_attribution(lines, index))
        or _parse_notes_heading(lines, index)
    )


def _merge_fields_below(lines: Lines, heading: Heading | None) -> Heading | None:
    """Yahoo's older client repeats an attribution as a block of fields."""
    for index in range(heading.end, min(len(lines), heading.end + 2)) if heading else ():
        if lines[index][1]:
            block = _parse_field_block(lines, index, False)
            return block if block and heading and block.sender == heading.sender else heading
    return heading


def _parse_marked_heading(lines: Lines, index: int) -> Heading | None:
    """Parses a marker such as "-----Original Message-----" with any heading below it."""
    line, end = lines[index][1], index + 1
    if _WRAPPED_MARKER.match(line) and not line.endswith("-") and end < len(lines):
        is_wrapped = lines[end][1].endswith("--")
        line, end = (f"{line} {lines[end][1]}", end + 1) if is_wrapped else (f"{line}--", end)
    if _RULE.fullmatch(line):
        title = ""
    elif decorated := _DECORATED_LINE.fullmatch(line):
        title, rest = decorated[1], decorated[2].strip()
        if rest:
            return _make_heading(end, parse_inline_fields(rest))
    elif _ENGLISH_MARKER.fullmatch(line) or (line.endswith(":") and len(line.split()) <= 5):
        title = line
    else:
        return None
    is_known = bool(_FORWARD_WORD.search(title) and _MESSAGE_WORD.search(title))
    is_certain = is_known and (title != line or bool(_ENGLISH_MARKER.fullmatch(line)))
    below = next((n for n in range(end, min(len(lines), end + 8)) if lines[n][1]), None)
    if below is not None and (is_known or title != line):
        heading = _parse_unmarked_heading(lines, below, is_marked=bool(title))
        # Any other title may be the writer's, and stays in the text.
        if heading and (heading.has_fields or is_certain or not title):
            return heading._replace(is_prose=bool(title) and not is_known)
    return Heading(end) if is_certain else None


def _make_heading(end: int, fields: dict[str, str]) -> Heading | None:
    if not fields:
        return None
    sender, sent = fields.get("From", ""), fields.get("Sent") or fields.get("Date", "")
    # Lotus Notes writes "From: Ann Lee on 03/04/2024 10:12 AM".
    if not sent and (match := find_date(sender)):
        sender, sent = sender[: match.start()].rstrip().removesuffix(" on"), sender[match.start() :]
    recipients = (*parse_mailboxes(fields.get("To", "")), *parse_mailboxes(fields.get("Cc", "")))
    subject = fields.get("Subject", "")
    return Heading(end, parse_mailbox(sender), sent, recipients, subject, has_fields=True)


def _parse_field_block(lines: Lines, index: int, is_marked: bool) -> Heading | None:
    """Parses From, Sent and Subject lines, as Outlook and forwarding write them."""
    if not is_marked and not FIELD.match(lines[index][1]):
        return None
    end, fields = index + 1, parse_inline_fields(lines[index][1])
    if not fields:
        end, fields = parse_fields(lines, index, is_marked)
    # A travel ticket has From, To and Date too.
    has_mail_field = "@" in fields.get("From", "") or {"Sent", "Subject"} & fields.keys()
    is_heading = has_mail_field and len(fields) > 1 and ("From" in fields or is_marked)
    return _make_heading(end, fields) if is_heading else None


def _parse_notes_heading(lines: Lines, index: int) -> Heading | None:
    """Lotus Notes and Gmail's printouts have only a name and a timestamp above the To field."""
    text, has_timestamp = "", False
    for number in range(index, min(len(lines), index + 8)):
        line = lines[number][1]
        if has_timestamp and FIELD.match(line) and not _NOTES_LINE.match(line):
            end, fields = parse_fields(lines, number)
            if "To" not in fields or "From" in fields:
                return None
            return _make_heading(end, fields | {"From": text})
        if _NOTES_LINE.match(line) or (has_timestamp and not line):
            continue
        if has_timestamp or not line or len(line) > _MAX_LINE_LENGTH // 3 or number > index + 2:
            return None
        text = " ".join([*text.split(), *line.split()])
        if ":" in line and (match := find_date(text)) and (clock := find_clock(text, match)):
            name = re.sub(r"\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? $", "", text[: match.start()])
            if clock.end() < len(text) or name.rstrip().endswith((".", "-")):
                return None
            text, has_timestamp = name + text[match.start() :], True
        elif number > index or line.endswith((".", "?", "!", ",", ":")):
            return None
    return None


def _parse_attribution(lines: Lines, index: int) -> Heading | None:
    """Parses a line such as "On 4 March 2024, Ann wrote:", which may be wrapped."""
    text = ""
    for end in range(index + 1, min(len(lines), index + 3) + 1):
        line = lines[end - 1][1]
        text = " ".join([*text.split(), *line.split()])
        if not line or len(text) > _MAX_LINE_LENGTH:
            return None
        if line.endswith((":", "：", "--", "> wrote")):
            heading = _parse_attribution_text(text, lines, index, end)
            is_wrapped = end > index + 1
            return None if heading and is_wrapped and heading.is_prose else heading
        # Otherwise the line above any heading would pass for a part of it.
        if line.endswith((".", "?", "!")) or not find_date(text):
            return None
    return None


def _parse_attribution_text(text: str, lines: Lines, index: int, end: int) -> Heading | None:
    text = MAILTO_LINK.sub("", text).strip("-:： ")
    verb, address, date_match = _VERB.search(text), ADDRESS.search(text), find_date(text)
    # Some clients write no verb, and some one of a language that is not listed.
    if not verb and not (address and date_match and find_clock(text, date_match)):
        return None
    following = [pair for pair in lines[end : end + 3] if pair[1]]
    is_quoted = any(depth > lines[index][0] for depth, _ in following)
    has_quotation_marks = following and following[0][1].startswith(tuple("\"“‘'«„"))
    if not date_match:
        sender = _extract_sender(text)
        if not address and not (is_quoted and verb and verb.end() == len(text)):
            is_named = text.endswith(" wrote") and sender.istitle()
            return Heading(end, is_prose=True) if is_named and not has_quotation_marks else None
        is_long = len(sender.split()) > _MAX_SENDER_WORDS
        is_prose = is_long or bool(find_clock(text, None) or _PROSE_WORD.search(text))
        return Heading(end, None if is_prose else parse_mailbox(sender), is_prose=is_prose)
    clock = find_clock(text, date_match)
    matches = list(filter(None, (date_match, clock)))
    start, stop = min(m.start() for m in matches), max(m.end() for m in matches)
    before, after = text[:start], text[stop:]
    is_sender_first = address.start() < start if address else not _extract_sender(after)
    sender = _extract_sender(before if is_sender_first else after)
    other_words = _VERB.sub("", after if is_sender_first else before).split()
    is_name = sender[:1] and not sender[0].islower() and len(sender.split()) <= _MAX_SENDER_WORDS
    # Without a verb, "At 10:12 on 4 March 2024 I sent this to bo@example.com:" is prose.
    is_prose = not verb and bool(_PROSE_WORD.search(text))
    is_terse = len(other_words) <= 3 and len(sender.split()) <= _MAX_SENDER_WORDS and not is_prose
    # Apple Mail marks the heading as quoted too.
    if is_terse and (address or is_quoted or (is_name and (clock or lines[index][0]))):
        weekday = "" if is_sender_first else before
        return Heading(end, parse_mailbox(sender), weekday + text[start:stop])
    # "On 4 March 2024, Ann Lee wrote:" may be the writer's own sentence, so neither date is safe.
    is_possible = verb and verb[0] != "said" and (address or (is_terse and is_name))
    return Heading(end, is_prose=True) if is_possible and not has_quotation_marks else None


def _extract_sender(text: str) -> str:
    """Returns the part of an attribution that names the sender."""
    parts = (_SENDER_PREFIX.sub("", part).strip() for part in _VERB.split(text))
    sender = next(filter(None, parts), "")
    addresses = list(ADDRESS.finditer(sender))
    return sender[: addresses[-1].end()] if addresses else sender
