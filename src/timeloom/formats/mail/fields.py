"""The From, Sent, To and Subject lines above a forwarded or printed message."""

import re

from timeloom.formats.mail.addresses import ADDRESS
from timeloom.formats.mail.timestamps import CLOCK, find_date

# Each line with its quotation depth.
Lines = list[tuple[int, str]]

# The names are in the language of the mail client, whatever the writer's.
_NAMES_BY_ROLE = {
    "From": "From|Från|Fra|Von|De|Van|Da|Od|Nadawca|Feladó|Lähettäjä|Saatja|Kimden|Gönderen|De la"
    "|Mittente|Expeditor|Šalje|Nuo|Dari|Từ|От|От кого|Отправитель|Від|Від кого|Από|מאת|من|จาก"
    "|送信元|差出人|送信者|发件人|寄件者|寄件人|보낸 사람|보낸사람",
    "Sent": "Sent|Skickat|Sendt|Gesendet|Envoyé|Verzonden|Enviado|Enviada|Enviado el|Enviada em"
    "|Enviados|Inviato|Lähetetty|Wysłano|Wysłane|Odesláno|Odoslané|Elküldve|Küldve|Trimis|Saadetud"
    "|Gönderilen|Gönderildi|Poslano|Отправлено|Надіслано|Відправлено|Изпратено|Στάλθηκε|נשלח|送信日時"
    "|发送时间|寄件日期|보낸 날짜|تاريخ الإرسال",
    "Date": "Date|Datum|Dato|Fecha|Data|Dátum|Dată|Päivämäärä|Päiväys|Päivä|Kuupäev|Tarih|Tanggal"
    "|Дата|Ημερομηνία|תאריך|التاريخ|日付|日時|日期|时间|날짜",
    "To": "To|Till|Til|An|À|A|Pour|Aan|Para|Komu|Do|Adresat|Címzett|Vastaanottaja|Saaja|Kime|Către"
    "|Pentru|Pre|Alıcı|Prima|Za|Кому|До|Προς|אל|إلى|送信先|宛先|收件人|收件者|받는 사람",
    "Cc": "Cc|cc|CC|Bcc|bcc|BCC|Kopia|Kopi|Kopie|Kópia|Kopio|Kopija|Kopie (CC)|Copie|Copie à|Copia"
    "|Kopi til|Dw|DW|Másolat|Másolatot kap|Bilgi|Копия|Копія|Κοιν.|抄送|副本|참조",
    "Subject": "Subject|Ämne|Emne|Betreff|Objet|Sujet|Onderwerp|Asunto|Assunto|Oggetto|Aihe|Teema"
    "|Temat|Předmět|Predmet|Tárgy|Konu|Subiect|Naslov|Zadeva|Тема|Относно|Θέμα|נושא|الموضوع|件名|主题"
    "|主旨|제목",
    "Reply-To": "Reply-To|Reply-to|Reply To|Antwort an|Répondre à|Responder a|Svara till|Svar til",
    "Importance": "Importance|Priority|Prioritet|Wichtigkeit",
    "Attachments": "Attachments|Bifogade filer|Anlagen|Pièces jointes",
    **{name: name for name in ("Sent by", "Sender", "Organization", "Message-ID", "Sensitivity")},
}
_ROLES = {name: role for role, names in _NAMES_BY_ROLE.items() for name in names.split("|")}
_NAME = "|".join(map(re.escape, sorted(_ROLES, key=len, reverse=True)))
FIELD = re.compile(rf"\*{{0,2}}({_NAME})\s?(?::\*{{0,2}}(?:\s+|$|(?=[^\d/\\]))|：\s*)(.*)")
# Yahoo and Samsung run the fields together on one line, and one name lacks its colon.
_INLINE_NAME = re.compile(rf"(?<![a-z])({_NAME})\s?[:：]\s*|(?<=[A-Z\d])(Assunto) ")
_UNKNOWN_FIELD = re.compile(r"([^\W\d][^:：\d]{0,24})[:：]\s*(.+)")
_LIST_ROLES = ("To", "Cc")
_MAX_LINE_COUNT = 200
_MAX_INLINE_LENGTH = 10_000


def parse_inline_fields(line: str) -> dict[str, str]:
    """Returns the values by role, if `line` consists of three or more fields."""
    if len(line) > _MAX_INLINE_LENGTH or not FIELD.match(line):
        return {}
    fields: dict[str, str] = {}
    role, start = "", 0
    for match in _INLINE_NAME.finditer(line):
        if (next_role := _ROLES[match[1] or match[2]]) in fields:
            continue
        if role:
            fields[role] = line[start : match.start()].strip()
        role, start = next_role, match.end()
        fields[role] = line[start:]
    return fields if len(fields) > 2 else {}


def parse_fields(lines: Lines, index: int, is_marked: bool = False) -> tuple[int, dict[str, str]]:
    """Returns the index after the fields that start at `lines[index]`, and their values by role.

    Below a forwarding marker (`is_marked`), a field with an unknown name is known by its value.
    """
    fields: dict[str, str] = {}
    role, end = "", index
    skipped: list[str] = []
    for number in range(index, min(len(lines), index + _MAX_LINE_COUNT)):
        line = lines[number][1]
        field = _parse_field(line, fields, is_marked and not skipped)
        if field:
            # A field can be wrapped, or have a blank line under it. Anything more is a body.
            is_wrapped = all(skipped) and (role in _LIST_ROLES or len(skipped) < 2)
            if (field[0] in fields and field[0] != "Cc") or (any(skipped) and not is_wrapped):
                break
            if role:
                fields[role] = " ".join([fields[role], *skipped]).strip()
            role, skipped, end = field[0], [], number + 1
            fields[role] = ", ".join(filter(None, (fields.get(role), field[1])))
        elif not role or (line and skipped and not skipped[-1]):
            break
        elif role in _LIST_ROLES and not skipped and _continues_list(fields[role], line):
            fields[role], end = f"{fields[role]} {line}", number + 1
        else:
            skipped.append(line)
    return end, fields


def _continues_list(value: str, line: str) -> bool:
    """A sentence that mentions an address is no recipient."""
    is_sentence = line.endswith((".", "?", "!")) or len(re.findall(r" [a-z]+(?= )", line)) > 2
    is_list = "@" in line or value.endswith((",", ";"))
    return bool(line) and ((is_list and not is_sentence) or bool(re.search(">[,;] ", line)))


def _parse_field(line: str, fields: dict[str, str], allows_unknown: bool) -> tuple[str, str] | None:
    if match := FIELD.fullmatch(line):
        return _ROLES[match[1]], match[2]
    if not allows_unknown or not (match := _UNKNOWN_FIELD.fullmatch(line)):
        return None
    value = match[2]
    if ADDRESS.search(value) and not value.endswith("."):
        return next((role for role in ("From", "To") if role not in fields), "Cc"), value
    is_timestamp = len(value) < 60 and CLOCK.search(value) and re.search(r"\d{4}", value)
    return (
        ("Date", value)
        if is_timestamp or (fields and find_date(value) and len(value) < 20)
        else None
    )
