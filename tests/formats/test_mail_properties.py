"""Generated mails, invitations and archives lose no sentence, and each date is right or absent."""

import io
import zipfile
from datetime import UTC, datetime, timedelta, timezone
from email.message import EmailMessage
from email.utils import format_datetime
from textwrap import fill

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmarks import outlook_files as msg
from timeloom import Timeline

generated = settings(max_examples=25, suppress_health_check=list(HealthCheck))
POSITIONS = (
    *("subject", "body", "list", "signature", "disclaimer"),
    *("quotation", "answer", "attachment", "invitation"),
)
HEADINGS = [
    ("On {0:%a, %d %b %Y} at {0:%H:%M}, Ann Lee <ann@x.test> wrote:", "> "),
    ('On {0:%d/%m/%Y %H:%M}, "Ann Lee" <ann@x.test> wrote:\n', ""),
    ("Am {0:%d.%m.%y} um {0:%H:%M} schrieb Ann Lee:", "> "),
    ("-----Original Message-----\nFrom: Ann Lee\nSent: {0:%A, %B %d, %Y %I:%M %p}\nTo: Bo\n", ""),
    ("Ann Lee\n{0:%m/%d/%Y %I:%M %p}\nTo: Bo Ek\ncc:\nSubject: Pump\n", ""),
    ("Begin forwarded message:\n", ""),
]
zones = st.integers(-22, 26).map(lambda halves: timezone(timedelta(minutes=30 * halves)))
moments = st.datetimes(datetime(1995, 1, 1), datetime(2040, 1, 1), timezones=zones)
sentences = st.builds(
    "{} {} on {:%d %B %Y}.".format,
    st.sampled_from(["Ms Åkesson", "The tenant", "We", "From then on the clerk"]),
    st.sampled_from(["paid £40 for unit #", "signed lease #", "wrote to the owner of flat #"]),
    st.dates(datetime(1990, 1, 1).date(), datetime(2030, 1, 1).date()),
)


@st.composite
def cases(draw):
    """Draws a distinct sentence for each position, two times of sending and a body."""
    texts = {name: draw(sentences).replace("#", str(n)) for n, name in enumerate(POSITIONS)}
    sent = draw(moments).replace(second=0, microsecond=0)
    quoted = sent - timedelta(minutes=draw(st.integers(1, 10**6)))
    heading, mark = draw(st.sampled_from(HEADINGS))
    wrapped = fill(
        texts["quotation"], draw(st.integers(20, 80)), initial_indent=mark, subsequent_indent=mark
    )
    body = (
        f"{texts['body']}\n\n- {texts['list']}\n\n"
        f"This email is intended only for you and is confidential. {texts['disclaimer']}\n\n"
        f"-- \nBo Ek\n{texts['signature']}\n\n"
        f"{heading.format(quoted)}\n{wrapped}\n\n[Bo] {texts['answer']}\n"
    )
    return texts, sent, quoted, body


def make_calendar(texts, start):
    utc_start = start.astimezone(UTC)
    return (
        f"BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nSUMMARY:Visit\r\nDTSTART:{utc_start:%Y%m%dT%H%M%SZ}\r\n"
        f"DESCRIPTION:{texts['invitation'][:9]}\r\n {texts['invitation'][9:]}\r\n"
        "END:VEVENT\r\nEND:VCALENDAR\r\n"
    )


def make_eml(case, **options):
    texts, sent, _, body = case
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "Bo Ek <bo@x.test>", texts["subject"]
    mail["Date"] = format_datetime(sent)
    mail.set_content(body, **options)
    mail.add_attachment(texts["attachment"], filename="note.txt")
    mail.add_attachment(make_calendar(texts, sent), subtype="calendar")
    return bytes(mail)


def make_msg(case):
    texts, sent, _, body = case
    properties = {msg.SENDER_NAME: "Bo Ek", msg.SUBJECT: texts["subject"], msg.BODY: body}
    properties |= {msg.SUBMIT_TIME: sent, 0x7D: f"Date: {format_datetime(sent)}"}
    files = {"note.txt": texts["attachment"], "visit.ics": make_calendar(texts, sent)}
    attachments = [(name, text.encode()) for name, text in files.items()]
    return msg.encode_storage(msg.make_message(properties, attachments=attachments))


def assert_faithful(case, result):
    (texts, sent, quoted, _), (documents, errors) = case, result
    assert not errors
    for position, text in texts.items():
        matches = [d for d in documents if text in " ".join(d.text.split())]
        assert len(matches) == 1, (text, [document.text for document in documents])
        document = matches[0]
        if position == "quotation":
            assert document.date in (f"{quoted:%Y-%m-%dT%H:%M}", None)
        elif position in ("attachment", "invitation"):
            assert (document.date, document.latest_date) == (None, sent.isoformat())
        else:
            assert document.message.sent == sent.isoformat()
        if position == "invitation":
            assert datetime.fromisoformat(document.appointment.start) == sent


@generated
@given(
    cases(),
    st.sampled_from(["utf-8", "cp1252"]),
    st.sampled_from(["8bit", "quoted-printable", "base64"]),
)
def test_eml(read_file, case, charset, cte):
    assert_faithful(case, read_file("a.eml", make_eml(case, charset=charset, cte=cte)))


@generated
@given(cases())
def test_html_eml(read_file, case):
    lines = case[3].replace("<", "&lt;").replace("-- ", "--&nbsp;").splitlines()
    html_case = (*case[:3], "".join(f"<div>{line or '<br>'}</div>" for line in lines))
    assert_faithful(case, read_file("a.eml", make_eml(html_case, subtype="html")))


@generated
@given(cases())
def test_mbox(read_file, case):
    content = make_eml(case, cte="8bit").replace(b"\nFrom ", b"\n>From ")
    assert_faithful(case, read_file("a.mbox", b"From - Wed Mar 06 09:30:00 2024\n" + content))


@generated
@given(cases())
def test_msg(read_file, case):
    assert_faithful(case, read_file("a.msg", make_msg(case)))


@generated
@given(cases(), st.sampled_from([("x/å.eml", make_eml), ("b.MSG", make_msg)]))
def test_zip(read_file, case, member):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(member[0], member[1](case))
    assert_faithful(case, read_file("a.zip", stream.getvalue()))


@generated
@given(cases())
def test_ics(read_file, case):
    (document,), _ = read_file("a.ics", make_calendar(*case[:2]))
    assert document.text.endswith(case[0]["invitation"]) and document.date is None
    assert datetime.fromisoformat(document.appointment.start) == case[1]


def test_a_chronology_gives_the_same_rows_as_text_eml_and_msg(read_file, loom):
    text = (
        "Ann Lee signed the lease on 4 March 2021. The pump failed two days later.\n\n"
        "- 20 April 2021: the landlord replaced the pump.\n- 3 May 2021: the surveyor visited.\n"
    )
    contents = {
        "a.txt": text,
        "a.eml": f"From: Bo\nSubject: Chronology\n\n{text}",
        "a.msg": msg.encode_storage(msg.make_message({msg.BODY: text.replace("\n", "\r\n")})),
    }
    timelines = (Timeline(loom.pipe(read_file(*pair)[0])) for pair in contents.items())
    first, *others = (
        [(e.when, e.event.text) for e in timeline if e.when] for timeline in timelines
    )
    assert len(first) >= 4 and others == [first, first]
