from email.message import EmailMessage

import pytest

from timeloom.document import Appointment

EASTERN = (
    "BEGIN:VTIMEZONE\nTZID:Office time\nBEGIN:STANDARD\nDTSTART:16010101T020000\n"
    "TZOFFSETFROM:-0500\nTZOFFSETTO:-0500\nEND:STANDARD\nEND:VTIMEZONE\n"
)


def make_calendar(*events, head=""):
    body = "".join(f"BEGIN:VEVENT\nSUMMARY:Site meeting\n{e}\nEND:VEVENT\n" for e in events)
    return f"BEGIN:VCALENDAR\n{head}{body}END:VCALENDAR\n"


@pytest.mark.parametrize(
    ("event", "head", "expected"),
    [
        ("DTSTART:20240311T090000Z", "", ("2024-03-11T09:00:00+00:00",)),
        (
            "DTSTART:20240311T090000\nDURATION:PT1H",
            "",
            ("2024-03-11T09:00:00", "2024-03-11T10:00:00"),
        ),
        ("DTSTART;TZID=Europe/Oslo:20240711T090000", "", ("2024-07-11T09:00:00+02:00",)),
        ("DTSTART;TZID=Office time:20240311T090000", EASTERN, ("2024-03-11T09:00:00-05:00",)),
        ("DTSTART;VALUE=DATE:20240311\nDTEND;VALUE=DATE:20240312", "", ("2024-03-11",)),
        (
            "DTSTART;VALUE=DATE:20240311\nDTEND;VALUE=DATE:20240314",
            "",
            ("2024-03-11", "2024-03-13"),
        ),
        ("DTSTART:20240311\nSTATUS:CANCELLED", "", ("2024-03-11", None, True)),
        ("DTSTART:20240311", "METHOD:CANCEL\n", ("2024-03-11", None, True)),
    ],
)
def test_an_appointment_s_times(read_file, event, head, expected):
    (document,), _ = read_file("a.ics", make_calendar(event, head=head))
    assert document.appointment == Appointment(*expected)


@pytest.mark.parametrize(("head", "expected"), [("METHOD:REQUEST\n", "2024-03-02"), ("", None)])
def test_only_an_invitation_is_dated_by_its_timestamp(read_file, head, expected):
    event = "DTSTAMP:20240301T233000Z\nDTSTART;TZID=Europe/Oslo:20240311T090000"
    assert read_file("a.ics", make_calendar(event, head=head))[0][0].date == expected


def test_each_event_is_a_document_and_its_gaps_are_named(read_file):
    first = "DTSTART:20240311\nRRULE:FREQ=WEEKLY\nLOCATION:Mill\nDESCRIPTION:It broke\\, again."
    (weekly, broken), errors = read_file("a.ics", make_calendar(first, "DTSTART:soon"))
    assert weekly.text == "Site meeting (Mill)\n\n2024-03-11\n\nIt broke, again."
    assert (weekly.origin, errors) == ("a.ics, appointment 1", []) and "repeats" in weekly.notes[0]
    assert (broken.text, broken.appointment) == ("Site meeting", None) and broken.notes


def test_an_invitation_that_is_also_attached_is_read_once(read_file):
    calendar, mail = make_calendar("DTSTART:20240311T090000Z"), EmailMessage()
    mail["From"] = "bo@x.test"
    mail.set_content("Please come.")
    mail.add_alternative(calendar, subtype="calendar")
    mail.add_attachment(calendar.encode(), "application", "ics", filename="invite.ics")
    (_, invitation), errors = read_file("a.eml", bytes(mail))
    assert (invitation.appointment.start, errors) == ("2024-03-11T09:00:00+00:00", [])


def test_stray_spaces_and_control_characters_lose_nothing(read_file):
    content = make_calendar("DTSTART:20240311  \nDESCRIPTION:It \n broke\x07.\nno colon")
    (document,), _ = read_file("a.ics", content.replace("\n", "\r"))
    assert (
        document.text.endswith("2024-03-11\n\nIt broke.") and "can't be read" in document.notes[0]
    )


def test_an_export_is_skipped_and_other_text_is_refused(read_file):
    export = make_calendar("DTSTART:20240311", head="PRODID:-//Timeloom//Chronology//EN\n")
    assert read_file("a.ics", export) == ([], [])
    for content in ("Hello", export[:60]):
        assert read_file("a.ics", content)[1][0].startswith("a.ics: ")
