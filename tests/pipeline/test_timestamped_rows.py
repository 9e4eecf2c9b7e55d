"""List items, table rows and log lines that have a timestamp, with the shipped model."""

import pytest

from timeloom import Document, Timeline, read, write

HEADER = "Incident of 4 March 2021\n\n- 10:34 Deploy failed\n"


def get_entries(document):
    return {entry.clause: entry.when for entry in Timeline(document)}


@pytest.mark.parametrize(
    "text",
    [
        "Daily backup started",
        "Monday deploy reverted",
        "Yesterday's backup restored",
        "Evening report sent",
        "Five minutes of downtime",
        "30 second timeouts",
        "May restarted the server",
        "500",
    ],
)
def test_clock_time_leaves_the_text_of_its_row(loom, text):
    entries = get_entries(loom(f"{HEADER}- 11:00 {text}\n- 11:45 Alert cleared"))
    assert entries[text] == "2021-03-04T11:00"
    assert entries["Alert cleared"] == "2021-03-04T11:45"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- 11:00 Friday: audit held", "11:00 Friday"),
        ("- 11:00 on Friday the audit began", "11:00 on Friday"),
        ("- 11:00 p.m. Daily backup started", "11:00 p.m."),
        ("- 11:00 UTC Daily backup started", "11:00 UTC"),
        ("- 11:00 Pacific time Audit held", "11:00 Pacific time"),
        ("- 11:00 5 March Audit held", "11:00 5 March"),
        ("We agreed that 11:00 Friday suits us.", "11:00 Friday"),
        ("2024-03-04 12:15+02:00 Daily backup started", "2024-03-04 12:15+02:00"),
        ("2021-03-04 10:34:01,123 Yesterday's job failed", "2021-03-04 10:34:01,123"),
        ("Mar  4 10:34:01 daily job failed", "Mar  4 10:34:01"),
        ("[04/Mar/2021:10:34:01 +0000] GET /", "04/Mar/2021:10:34:01 +0000"),
    ],
)
def test_timestamp_extent(loom, text, expected):
    assert loom(text, "2021-03-04", only="times").times[0].text == expected


@pytest.mark.parametrize("text", ["14 days notice given", "4,000", "Monthly", "3 days"])
@pytest.mark.parametrize(
    "row", ["- 6 March 2021: {}", "- 6 March 2021 - {}", "| 2021-03-06 | {} |"]
)
def test_dated_row_has_an_entry_outside_every_time(loom, row, text):
    document = loom(row.format(text))
    assert get_entries(document)[text] == "2021-03-06"
    for event in document.events:
        assert not any(t.start < event.end and event.start < t.end for t in document.times)


def test_rows_keep_their_dates_in_timeml(loom, tmp_path):
    text = f"{HEADER}- 10:45 Five minutes of downtime\n- 12:00-12:30 Servers restarted"
    document = loom(Document(id="log", text=text))
    write(document, tmp_path / "log.tml")
    events = Timeline(next(read(tmp_path / "log.tml"))).documents[0].events
    dates = {event.text: (event.when, event.until) for event in events}
    assert dates["failed"] == ("2021-03-04T10:34", None)
    assert dates["downtime"] == ("2021-03-04T10:45", None)
    assert dates["restarted"] == ("2021-03-04T12:00", "2021-03-04T12:30")
