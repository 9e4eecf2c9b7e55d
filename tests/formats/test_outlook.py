from datetime import UTC, datetime

import compressed_rtf
import pytest

from benchmarks.outlook_files import (
    BODY,
    SENDER_ADDRESS,
    SENDER_NAME,
    SUBJECT,
    SUBMIT_TIME,
    encode_storage,
    make_message,
)
from timeloom import read
from timeloom.document import Appointment, Message

ENVELOPE = {
    SENDER_NAME: "Bo Ek",
    SENDER_ADDRESS: "bo@x.test",
    SUBJECT: "Pump",
    SUBMIT_TIME: datetime(2024, 3, 7, 2, 30, tzinfo=UTC),
}
CLASS, HEADERS, HTML, RTF, CODEPAGE = 0x1A, 0x7D, 0x1013, 0x1009, 0x3FDE


@pytest.fixture
def read_message(read_file):
    def read_properties(properties, **children):
        return read_file("a.msg", encode_storage(make_message(ENVELOPE | properties, **children)))

    return read_properties


def test_a_message_with_a_quotation_a_file_and_an_attached_message(read_message):
    earlier = {SUBMIT_TIME: datetime(2024, 1, 2, 8, tzinfo=UTC), BODY: "We bought it."}
    documents, errors = read_message(
        {BODY: "It came.\r\n\r\nFrom: Ann\r\nSent: 4 March 2024 10:12\r\n\r\nIt broke."},
        recipients=[("Ann Lee", "ann@x.test")],
        attachments=[
            ("note.txt", b"It leaked. " * 500),
            ("old.doc", b"x"),
            ("Order", make_message(ENVELOPE | earlier, header_size=24)),
        ],
    )
    sent = "2024-03-07T02:30:00Z"
    assert documents[0].message == Message(
        "Bo Ek <bo@x.test>", ("Ann Lee <ann@x.test>",), "Pump", sent
    )
    assert [(d.origin, d.date or d.latest_date, d.text.split()[-1]) for d in documents] == [
        ("a.msg", "2024-03-07T02:30", "came."),
        ("a.msg, attachment note.txt", sent, "leaked."),
        ("a.msg, attachment Order", "2024-01-02T08:00", "it."),
        ("a.msg, quoted message 1", "2024-03-04T10:12", "broke."),
    ]
    assert [error.partition(":")[0] for error in errors] == ["a.msg, attachment old.doc"]


def test_the_transport_headers_give_the_sender_s_zone(read_message):
    headers = "Microsoft Mail Internet Headers Version 2.0\r\nDate: 6 Mar 2024 21:30 -0500\r\n"
    (document,), _ = read_message({HEADERS: headers, BODY: "Hi."})
    assert (document.date, document.message.sent) == ("2024-03-06T21:30", "2024-03-06T21:30-05:00")


@pytest.mark.parametrize(
    "properties",
    [
        {BODY: bytearray("Åsa’s pump broke.\0".encode("cp1252"))},
        {HTML: "<p>Åsa’s pump <b>broke</b>.</p>".encode(), CODEPAGE: 65001},
        {BODY: "Åsa’s pump broke.", HTML: b"<p>&Aring;sa&rsquo;s pump broke.</p>"},
        {RTF: compressed_rtf.compress(rb"{\rtf1\ansi \'c5sa\'92s pump broke.}")},
    ],
)
def test_each_kind_of_body(read_message, properties):
    (document,), _ = read_message(properties)
    assert document.text == "Email from Bo Ek:\n\nPump\n\nÅsa’s pump broke."


def test_outlook_s_placeholder_is_no_date(read_message):
    (document,), _ = read_message({SUBMIT_TIME: datetime(4501, 1, 1, tzinfo=UTC), BODY: "Hi."})
    assert document.date is None and "draft" in document.notes[0]


def test_a_cancelled_meeting(read_message):
    start, end = (datetime(2024, 3, 11, hour, tzinfo=UTC) for hour in (9, 10))
    (_, meeting), _ = read_message({CLASS: "IPM.Schedule.Meeting.Canceled", 0x60: start, 0x61: end})
    assert meeting.appointment == Appointment(start.isoformat(), end.isoformat(), cancelled=True)


def test_other_content_is_refused_by_name(read_file, read_message):
    content = encode_storage(make_message(ENVELOPE))
    assert read_file("a.msg", "Hello")[1] == ["a.msg: is not an Outlook message"]
    assert "not an Outlook" in read_file("a.msg", encode_storage({"WordDocument": b"x"}))[1][0]
    assert "damaged" in read_file("a.msg", content[:5000])[1][0]
    encrypted = read_message({CLASS: "IPM.Note.SMIME"}, attachments=[("smime.p7m", b"x")])
    assert encrypted == ([], ["a.msg: is encrypted; save a decrypted copy"])


def test_every_public_mail_is_read(shared):
    for path in (*shared.glob("public-files/msg/*"), *shared.glob("public-files/case/mail/*")):
        errors = []
        first, *_ = read(path, on_error=errors.append)
        assert first.message.recipients and "\0" not in first.text
        assert all(".jpg" in str(error) for error in errors)
