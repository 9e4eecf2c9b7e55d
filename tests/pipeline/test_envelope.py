"""A mail's sending and an appointment are entries, dated by the file's structure."""

from email.message import EmailMessage
from itertools import count

import pytest

import timeloom
from timeloom import Timeline


def make_mail(
    body, sent="Tue, 12 Mar 2024 09:30:00 +0100", subject="Pump", sender="ann.vale@x.test"
):
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Date"], mail["Subject"] = (
        sender,
        "Bo Kerr <bo@x.test>",
        sent,
        subject,
    )
    mail.set_content(body)
    return mail


@pytest.fixture
def build_timeline(loom, tmp_path):
    numbers = count()

    def build(*contents, suffix="eml"):
        paths = [tmp_path / f"{next(numbers)}.{suffix}" for _ in contents]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(bytes(content))
        return Timeline(loom.pipe(timeloom.read(*paths)))

    return build


def find_entry(timeline, word):
    return next(entry for entry in timeline if entry.event.text == word)


def test_a_mail_is_an_entry_at_its_time_of_sending(build_timeline, tmp_path):
    timeline = build_timeline(make_mail(""))
    (entry,) = timeline
    assert entry.clause == "Email from Ann Vale to Bo Kerr: Pump"
    assert (entry.when, entry.earliest) == ("2024-03-12T09:30", "2024-03-12T09:30:00+01:00")
    assert (entry.status, entry.date_basis, entry.importance) == ("actual", "stated", "key")
    for suffix in ("html", "csv", "md", "json", "ics"):
        timeline.export(path := tmp_path / f"out.{suffix}")
        assert "Email from Ann Vale to Bo Kerr" in path.read_text("utf-8")


@pytest.mark.parametrize("name", ["a.jsonl", "a.db"])
def test_the_entry_survives_storage_and_another_annotation(build_timeline, loom, tmp_path, name):
    timeline = build_timeline(make_mail("The pump failed two hours ago."))
    timeloom.write(timeline.documents, tmp_path / name)
    stored = list(timeloom.read(tmp_path / name))
    assert str(Timeline(stored)) == str(Timeline(loom.pipe(stored))) == str(timeline)


def test_entries_are_ordered_by_instant(build_timeline):
    timeline = build_timeline(
        make_mail("The pump failed two hours ago.", "6 Mar 2024 09:00 -0500"),
        make_mail("The alarm sounded at 11:00 today.", "6 Mar 2024 12:00 +0100"),
    )
    assert [entry.earliest for entry in timeline] == [
        "2024-03-06T11:00:00+01:00",
        "2024-03-06T12:00:00+01:00",
        "2024-03-06T07:00:00-05:00",
        "2024-03-06T09:00:00-05:00",
    ]


def test_copies_are_one_entry_and_other_mails_do_not_conflict(build_timeline):
    copies = make_mail("Yes."), make_mail("Yes.", "12 Mar 2024 08:30 +0000")
    first, second = build_timeline(*copies, make_mail("No.", "20 Mar 2024 08:30 +0000"))
    assert (len(first.also), first.disputed_by, second.also) == (1, (), ())


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        ("Contract terminated on 3 March 2024", ["2024-03-03"]),
        ("Contract terminated yesterday", ["2024-03-11"]),
        ("Re: Contract terminated on 3 March 2024", ["2024-03-03"]),
        ("Re: Contract terminated yesterday", []),
        ("Contract terminated", []),
    ],
)
def test_a_subject_with_a_date_is_read(build_timeline, subject, expected):
    timeline = build_timeline(make_mail("Thanks.", subject=subject))
    assert [entry.when for entry in timeline if entry.event.text == "terminated"] == expected


def test_each_dated_line_below_a_signature_mark_is_an_entry(build_timeline):
    timeline = build_timeline(
        make_mail("Log:\n--\n3 March 2024: pump failed\n4 March 2024: Ann left")
    )
    rows = {(entry.when, entry.clause) for entry in timeline}
    assert {("2024-03-03", "pump failed"), ("2024-03-04", "Ann left")} <= rows


def test_a_mail_that_is_sent_again_is_another_entry(build_timeline):
    body = "Thanks for this. " * 8
    timeline = build_timeline(make_mail(body), make_mail(body, "12 Mar 2024 15:00 +0100"))
    mails = [entry for entry in timeline if entry.event.text == "Email"]
    assert [(e.when[-5:], e.disputed_by) for e in mails] == [("09:30", ()), ("15:00", ())]


def test_a_subject_is_no_dateline(build_timeline):
    timeline = build_timeline(b"From: Bo\nSubject: 3 March 2024\n\nThe pump failed yesterday.")
    assert timeline.documents[0].date is None


def test_an_attachment_is_bounded_by_its_mail(build_timeline):
    mail = make_mail("See the note.")
    mail.add_attachment("The pump failed yesterday.", filename="note.txt")
    entry = find_entry(build_timeline(mail), "failed")
    assert (entry.when, entry.earliest, entry.latest) == (None, None, "2024-03-11T23:59:59")
    assert not entry.document.notes


@pytest.mark.parametrize(
    ("lines", "status", "earliest", "until"),
    [
        ("DTSTART:20240311T090000Z", "planned", "2024-03-11T09:00:00+00:00", None),
        ("DTSTART:20240311\nDTEND:20240314", "planned", "2024-03-11T00:00:00", "2024-03-13"),
        ("DTSTART:20240311\nSTATUS:CANCELLED", "negated", "2024-03-11T00:00:00", None),
    ],
)
def test_an_appointment_is_a_plan(build_timeline, lines, status, earliest, until):
    event = f"BEGIN:VEVENT\nSUMMARY:Site meeting\n{lines}\nEND:VEVENT"
    (entry,) = build_timeline(f"BEGIN:VCALENDAR\n{event}\nEND:VCALENDAR".encode(), suffix="ics")
    assert (entry.clause, entry.status) == ("Site meeting", status)
    assert len(entry.document.times) == 1 + bool(until)
    assert (entry.earliest, entry.until) == (earliest, until)


@pytest.mark.parametrize(("head", "expected"), [("METHOD:REQUEST\n", "2024-02-29"), ("", None)])
def test_an_appointment_s_start_does_not_anchor_its_description(build_timeline, head, expected):
    lines = "DTSTAMP:20240301T100000Z\nDTSTART:20240311T090000Z\nDESCRIPTION:It failed yesterday."
    calendar = f"BEGIN:VCALENDAR\n{head}BEGIN:VEVENT\n{lines}\nEND:VEVENT\nEND:VCALENDAR"
    entry = find_entry(build_timeline(calendar.encode(), suffix="ics"), "failed")
    assert entry.when == expected
    assert [time.text for time in entry.document.times][1:] == ["yesterday"]


def test_questions_about_mails(build_timeline):
    timeline = build_timeline(
        make_mail("Attached is the draft lease for Mr Holt. I will send the cheque later."),
        make_mail("Thanks.", "14 Mar 2024 10:00 +0100", "Re: Pump", "Cy Dahl <cy@x.test>"),
    )
    expected = {
        "When did Ann Vale send the draft lease?": "2024-03-12T09:30",
        "When did Ann email Bo Kerr?": "2024-03-12T09:30",
        "When did Cy reply about the pump?": "2024-03-14T10:00",
        "Who sent the lease?": "Ann Vale",
        "Who did Cy Dahl email?": "Bo Kerr",
        "Who emailed Bo Kerr on 14 March 2024?": "Cy Dahl",
        "Did Ann Vale email Bo Kerr before Cy Dahl wrote to Bo Kerr?": "yes",
        "When did Bo Kerr email Ann Vale?": "unknown",
        "When did Ann Vale send the cheque?": "unknown",
        "When did Ann Vale write the lease?": "unknown",
    }
    assert {question: timeline.ask(question).value for question in expected} == expected
