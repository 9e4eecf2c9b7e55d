"""Generated documents in every format lose no sentence and give no wrong date."""

import datetime
import re

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from benchmarks.file_writers import POSITIONS, WRITERS, write_scan
from timeloom import Timeline

NAMES = ("Alder", "Birch", "Cedar", "Dunn", "Ekström", "Frost", "Grant", "Hale", "Irwin", "Judd")
ACTIONS = ("resigned", "signed the lease", "paid Smith & Sons", "inspected the north gate")
DATE_FORMATS = ("{0.day} {0:%B} {0.year}", "{0:%B} {0.day}, {0.year}", "{0:%Y-%m-%d}")
# Some sentences wrap in a PDF.
PADDING = " in the presence of the two solicitors and of the landlord's agent"
CHRONOLOGY = [
    ("heading", "Chronology"),
    ("paragraph", "Mr Alder signed the lease on 3 June 2019."),
    ("list_item", "9 May 2021: Mr Birch returned the keys"),
    (
        "table",
        [
            ["Event", "Date"],
            ["The pump failed", "4 March 2024"],
            ["Meeting with the landlord", "9 March 2024"],
            ["Mr Cedar resigned. The board accepted his letter", "12 March 2024"],
        ],
    ),
]
EXPECTED_ROWS = [
    ("2019-06-03", "Mr Alder signed the lease on 3 June 2019"),
    ("2021-05-09", "Mr Birch returned the keys"),
    ("2024-03-04", "The pump failed"),
    ("2024-03-09", "Meeting with the landlord"),
    ("2024-03-12", "Mr Cedar resigned"),
    ("2024-03-12", "The board accepted his letter"),
]


@st.composite
def documents(draw):
    """Returns content for a writer, and each person's sentence and date."""
    names, content, facts = list(NAMES), [], {}

    def draw_fact(template):
        name, action = names.pop(), draw(st.sampled_from(ACTIONS))
        date = draw(st.dates(datetime.date(1990, 1, 1), datetime.date(2024, 12, 31)))
        written = draw(st.sampled_from(DATE_FORMATS)).format(date)
        facts[name] = (template.format(f"Mr {name} {action}", written), date.isoformat())
        return facts[name][0], written

    for position in draw(st.lists(st.sampled_from(POSITIONS), min_size=2, max_size=5)):
        padding = draw(st.sampled_from(["", PADDING]))
        if position == "table":
            rows = [["Event", "Date"], *(list(draw_fact("{}" + padding)) for _ in range(2))]
            content.append((position, [row[::-1] for row in rows] if draw(st.booleans()) else rows))
        else:
            content.append((position, draw_fact("{}" + padding + " on {}.")[0]))
    return content, facts


@pytest.mark.parametrize("name", WRITERS)
@settings(
    max_examples=12,
    derandomize=True,
    deadline=None,
    # Shrinking would run the pipeline for minutes.
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(document=documents())
def test_no_sentence_is_lost_and_each_date_is_right_or_absent(read_file, loom, name, document):
    content, facts = document
    results, errors = read_file(name, WRITERS[name](content))
    text = " ".join(word for result in results for word in result.text.split())
    assert not errors
    assert [sentence for sentence, _ in facts.values() if sentence not in text] == []
    for entry in Timeline([loom(result) for result in results]):
        before = entry.document.text[: entry.event.start]
        person = re.search(r"Mr\s(\w+)\s$", before)
        # In prose, an inferred date is the model's reading, which has tests of its own.
        is_guess = person and entry.date_basis == "inferred" and facts[person[1]][0].endswith(".")
        if person and entry.when and not is_guess:
            # A month or a year that contains the day is right too.
            assert facts[person[1]][1].startswith(entry.when), text


def get_dated_rows(read_file, loom, name, content):
    results, _ = read_file(name, content)
    timeline = Timeline([loom(result) for result in results]).select(view="default")
    return sorted((e.when, e.clause) for e in timeline if e.when and e.when < "2025")


@pytest.mark.parametrize("name", WRITERS)
def test_one_chronology_gives_the_same_rows_in_every_format(read_file, loom, name):
    assert get_dated_rows(read_file, loom, name, WRITERS[name](CHRONOLOGY)) == EXPECTED_ROWS


@pytest.mark.extras
def test_scan_of_the_chronology_gives_the_same_rows(read_file, loom):
    assert get_dated_rows(read_file, loom, "a.pdf", write_scan(CHRONOLOGY)) == EXPECTED_ROWS


def test_boilerplate_gives_a_row_only_for_an_event_that_it_dates(read_file, loom):
    markup = "<p>It shut on 4 May 2020.<footer><p>We moved house.<p>We opened on 2 June 2001."
    rows = get_dated_rows(read_file, loom, "a.html", markup)
    assert [when for when, _ in rows] == ["2001-06-02", "2020-05-04"]


def test_log_row_without_a_verb_is_not_planned(read_file, loom):
    results, _ = read_file("a.csv", "Date,Event\n2024-03-04,Meeting with the bank")
    assert [(e.when, e.status) for e in Timeline(list(map(loom, results)))] == [
        ("2024-03-04", "actual")
    ]


def test_pipe_table_in_plain_text_gives_the_same_rows(read_file, loom):
    assert get_dated_rows(read_file, loom, "a.txt", WRITERS["a.md"](CHRONOLOGY)) == EXPECTED_ROWS


def test_typed_footnote_mark_is_no_part_of_a_date(loom):
    times = loom("She left on 4 March¹² and he sued in May 2021³.", only="times").times
    assert [time.text for time in times] == ["4 March", "May 2021"]
