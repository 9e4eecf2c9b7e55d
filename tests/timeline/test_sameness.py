"""One event in several documents. The annotation is built here, so no model has a say."""

import re

import pytest
from msgspec.structs import replace

from timeloom import Timeline
from timeloom.document import Document, Event, Link, Time
from timeloom.views.rows import rows_of


def telling(*sentences, **fields):
    """A document of sentences, in each of which a starred verb lies in any ISO date."""
    text, events, times, links = "", [], [], []
    for number, marked in enumerate(sentences):
        at, sentence = len(text), marked.replace("*", "")
        start = at + marked.index("*")
        verb = re.match(r"\w+", sentence[start - at :])[0]
        status = (
            "negated" if " not " in sentence else "planned" if " will " in sentence else "actual"
        )
        clause = ((at, at + len(sentence)),)
        events.append(
            Event(
                f"e{number}",
                start,
                start + len(verb),
                verb,
                pos="VERB",
                status=status,
                clause=clause,
            )
        )
        if date := re.search(r"\d{4}-\d\d(-\d\d)?", sentence):
            times.append(
                Time(f"t{number + 1}", at + date.start(), at + date.end(), date[0], "DATE", date[0])
            )
            links.append(Link("TLINK", f"e{number}", f"t{number + 1}", "IS_INCLUDED"))
        text += f"{sentence}.\n\n"
    return Document(
        text=text, events=tuple(events), times=tuple(times), links=tuple(links), **fields
    )


def of(*sources):
    return Timeline(telling(*source.split("; "), id=f"d{n}") for n, source in enumerate(sources))


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Acme *signed the lease", "Acme Foods Ltd *signed the lease in Leeds"),
        ("Ann Lee *signed the lease", "The lease was *signed by Lee"),
        ("Acme *wrote off the debt", "The debt was *written off by Acme"),
        ("Ms Lee *signed the lease", "Ann Lee *signed the lease"),
        ("Lee was *arrested", "Police *arrested Ann Lee"),
        ("The warehouse *flooded", "The Leeds warehouse *flooded"),
        ("Acme *paid invoice 12", "Acme *paid the invoice"),
        ("Acme *paid $5,000 to Bolt", "Acme has *paid $5000 to Bolt"),
    ],
)
def test_the_same_event_is_one_entry_with_both_citations(a, b):
    (entry,) = of(f"{a} on 2024-03-04", f"On 2024-03-04, {b}")
    assert sorted(entry.citations) == ["d0, line 1", "d1, line 1"] and not entry.disputed_by


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Acme *paid Bolt", "Bolt *paid Acme"),
        ("Acme *sued Bolt", "Acme was *sued by Bolt"),
        ("Acme *paid invoice 12", "Acme *paid invoice 13"),
        ("Acme *paid the invoice", "Acme *paid half the invoice"),
        ("Acme *paid", "Acme *paid the rent"),
        ("Acme *moved cash from Oslo to Rome", "Acme *moved cash from Rome to Oslo"),
        ("Lee *resigned", "Lee's lawyer *resigned"),
        ("Acme *paid $5,000", "Acme *paid €5,000"),
        ("Lee *signed the lease before the audit", "Lee *signed the lease after the audit"),
        ("Kim Lee *resigned", "Mrs Lee *resigned"),
        ("Mr Lee *signed the lease", "Mrs Lee *signed the lease"),
        ("Mr Lee *resigned", "Mrs Lee *resigned"),
        ("Acme *signed the lease", "Acme *signed the lease amendment"),
        ("Acme *turned the offer down", "Acme *turned the offer up"),
        ("The first pump *failed", "The second pump *failed"),
        ("He *signed the lease", "He *signed the lease"),
        ("We *signed the lease", "We *signed the lease"),
        ("His lawyer *resigned", "His lawyer *resigned"),
        ("A man *died", "A man *died in Leeds"),
        ("The company *sold its plant", "The company *sold its plant"),
        ("Acme will *pay the fine", "Acme did not *pay the fine"),
    ],
)
def test_events_that_may_be_two_stay_two(a, b):
    timeline = of(f"{a} on 2024-03-04", f"On 2024-03-04, {b}")
    assert len(timeline) == 2 and not any(entry.disputed_by for entry in timeline)


@pytest.mark.parametrize(("words", "count"), [("*announced the layoffs", 1), ("*said", 2)])
def test_a_report_is_merged_only_where_it_has_an_object(words, count):
    documents = [telling(f"Acme {words} on 2024-03-04", id=id) for id in "ab"]
    reports = (replace(d, events=(replace(d.events[0], class_="REPORTING"),)) for d in documents)
    assert len(Timeline(reports)) == count


def test_a_title_does_not_hide_a_conflict():
    timeline = of("Ms Lee *resigned on 2024-03-04", "Ann Lee *resigned on 2024-03-06")
    assert [len(entry.disputed_by) for entry in timeline] == [1, 1]


def test_i_is_the_author():
    mail = telling("I *signed the lease on 2024-03-04", author="Ann Lee")
    assert len(Timeline([mail, telling("Lee *signed the lease on 2024-03-04")])) == 1


def test_the_most_exact_account_stands_for_the_rest():
    (entry,) = of(*(f"Acme *signed the lease{on}" for on in ("", " in 2024-03", " on 2024-03-04")))
    assert (entry.when, entry.source, len(entry.also)) == ("2024-03-04", "d2", 2)


def test_an_account_that_fits_two_events_joins_neither():
    paid = [f"Acme *paid invoice{which} on 2024-03-04" for which in (" 12", " 13", "")]
    assert len(of(*paid)) == 3


def test_sources_that_disagree_on_the_date_are_both_shown_as_a_conflict():
    first, second = timeline = of(
        *(f"Acme *delivered the pumps on 2024-03-0{n}" for n in (4, 9, 9))
    )
    assert [each.when for each in first.disputed_by] == ["2024-03-09"]
    assert [each.when for each in second.disputed_by] == ["2024-03-04"]
    assert "[conflict: d0, line 1 says 2024-03-04] (d1:1; d2:1)" in str(timeline)


@pytest.mark.parametrize(
    "sources",
    [
        ["The board *met on 2024-03-04", "The board *met on 2024-04-04"],
        ["Acme *paid the rent on 2024-03-01", "Acme *paid the rent on 2024-04-01"],
        ["The pump *failed on 2024-03-04", "The pump *failed again on 2024-04-04"],
        [
            "The pump *failed on 2024-03-04; The pump *failed on 2024-04-04",
            "The pump *failed on 2024-04-04",
        ],
        [f"The pump *failed on 2024-0{month}-04" for month in range(1, 6)],
    ],
)
def test_what_recurs_is_no_conflict(sources):
    assert not any(entry.disputed_by for entry in of(*sources))


def test_each_day_s_own_report_is_no_conflict():
    days = ("2024-03-04", "2024-04-04")
    timeline = Timeline(telling(f"The pump *failed on {day}", date=day) for day in days)
    assert not any(entry.disputed_by for entry in timeline)


def test_a_copy_of_a_document_adds_citations_and_no_rows():
    sentences = [f"He *went over to see number {n} about it" for n in range(3)]
    rows = rows_of(Timeline(telling(*sentences, id=id) for id in "ab"))
    assert [[each.source for each in row.accounts] for row in rows] == [["a", "b"]] * 3


def test_a_crowd_of_alike_accounts_is_sorted_by_day():
    days = [f"2024-{month:02}-{day:02}" for month in (1, 2, 3) for day in range(1, 29)]
    timeline = of(*(f"The pump *failed on {day}" for day in days * 2))
    assert [(entry.when, len(entry.also)) for entry in timeline] == [(day, 1) for day in days]


def test_select():
    timeline = of(
        "Ann *left on 2024-03-04; Bo *came in 2024-04; Cy will *go on 2024-05-01; Di *ran"
    )
    found = lambda **wanted: " ".join(entry.event.text for entry in timeline.select(**wanted))  # noqa: E731
    assert found(start="2024-04-15") == "came go"
    assert found(end="2024-03") == "left"
    assert found(words="ANN lef") == "left"
    assert found(status="planned", start="2024") == "go"
    assert len(timeline) == 4 and "Ann" not in str(timeline.select(words="Bo"))
