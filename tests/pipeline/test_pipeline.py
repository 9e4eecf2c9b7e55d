import datetime
import re
import threading
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from threadpoolctl import threadpool_info, threadpool_limits

import timeloom
from timeloom.document import MAX_CHARACTERS, Document
from timeloom.pipeline import stages
from timeloom.reasoner import check

TEXT = "She resigned on Monday. Shares then fell, and the board will meet in June."
DATE = "2024-03-06"
PHRASES = [
    *("She left", "they did not pay", "and", "after the storm", "on Monday", "in 1990", "."),
    *("two days later", "he said", "from 2001 to 2009", "will meet", "three weeks before", ","),
    *("the crash", "for three years", "\n\n", "at 14:20 UTC+3", "if", "🎉", "\x00", '"', "\ud800"),
]


def test_a_text_becomes_dated_events(loom):
    document = loom(TEXT, date=DATE)
    resigned, fell, meet = document.events
    assert (resigned.text, resigned.when, resigned.tense) == ("resigned", "2024-03-04", "PAST")
    assert (meet.when, meet.status) == ("2024-06", "planned")
    assert resigned.rank < fell.rank < meet.rank
    assert "on" in [signal.text for signal in document.signals]


def test_a_date_may_be_an_object(loom):
    assert loom(TEXT, datetime.date(2024, 3, 6)) == loom(TEXT, DATE)


def test_without_a_date_nothing_is_guessed(loom):
    document = loom(TEXT)
    assert all(event.earliest is None and event.latest is None for event in document.events)
    assert "--date" in document.notes[0]


def test_a_stated_date_is_used_and_named(loom):
    document = loom(f"Date: 6 March 2024\n\n{TEXT}")
    assert (document.date, document.date_source) == (DATE, "dateline")


def test_only_times_gives_the_same_times(loom):
    alone = loom(TEXT, DATE, only="times")
    assert alone.times == loom(TEXT, DATE).times
    assert not alone.events and not alone.links


def test_given_entities_stay_and_given_labels_are_ignored(loom):
    first = loom(TEXT, DATE)
    pairs = [link for link in first.links if link.kind == "TLINK"][:2]
    wrong = replace(first, links=tuple(replace(link, relation="ENDS") for link in pairs))
    again = loom(wrong, given="pairs")
    assert again.times == first.times
    assert [event.start for event in again.events] == [event.start for event in first.events]
    assert {(link.source, link.target) for link in again.links} == {
        (link.source, link.target) for link in pairs
    }
    assert "ENDS" not in [link.relation for link in again.links]
    assert len(loom(wrong, given="entities").links) > len(pairs)


@pytest.mark.parametrize("workers", [1, 2])
def test_pipe_keeps_order_and_passes_over_what_it_refuses(loom, workers):
    texts = [f"She left in {year}." for year in range(1990, 2002)]
    errors = []
    inputs = [*texts[:3], Document(id="brev", lang="xx", text="Hej."), *texts[3:]]
    found = list(loom.pipe(inputs, workers=workers, on_error=errors.append))
    assert found == [loom(text) for text in texts]
    assert [str(error)[:5] for error in errors] == ["brev:"]


def test_pipe_reads_no_further_than_it_must(loom):
    texts = iter([TEXT] * 3)
    next(loom.pipe(texts))
    assert len(list(texts)) == 2


@pytest.mark.parametrize(
    "options", [{"only": "events"}, {"given": "all"}, {"date": "2024-02-30"}, {"text": b"bytes"}]
)
def test_a_wrong_argument_is_refused(loom, options):
    with pytest.raises(timeloom.UsageError):
        loom(**{"text": TEXT, **options})


def test_a_text_past_the_limit_is_refused(loom):
    with pytest.raises(timeloom.InputError, match="10,000,000"):
        loom("a" * (MAX_CHARACTERS + 1))


def test_a_text_without_a_sentence_break_is_read_to_its_end(loom):
    events = loom("the crew sailed to the port and " * 300).events
    assert sum(event.text == "sailed" for event in events) > 280


@settings(max_examples=120)
@given(st.lists(st.sampled_from(PHRASES), max_size=25).map(" ".join), st.sampled_from([None, DATE]))
def test_any_text_gives_a_sound_document(loom, text, date):
    document = loom(text, date)
    for mention in (*document.events, *document.times, *document.signals):
        assert text[mention.start : mention.end] == mention.text
    assert sorted(event.rank for event in document.events) == [*range(len(document.events))]
    assert check(document) == []
    timeline = timeloom.Timeline(document)
    assert timeline.conflicts == ()
    assert [event.when for event in timeline.documents[0].events] == [
        event.when for event in document.events
    ]


def test_an_indefinite_mention_is_another_event(loom):
    text = "Rescuers worked all night. The quake shook houses. A massive quake struck off Aceh."
    assert not [link for link in loom(text).links if link.relation == "IDENTITY"]


def test_a_definite_mention_is_the_same_event(loom):
    text = "The quake struck Aceh on Tuesday. Officials said that the quake destroyed houses."
    entries = timeloom.Timeline(loom(text, "2013-07-03"))
    assert ["quake"] * 2 in [[each.text for each in entry.mentions] for entry in entries]


def threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_linking_keeps_blas_to_one_thread_and_then_restores_it(loom, monkeypatch):
    loom("She left.")
    seen, propose = [], stages.link_mentions
    monkeypatch.setattr(stages, "link_mentions", lambda *a: seen.append(threads()) or propose(*a))
    with threadpool_limits(2):
        before = threads()
        loom("She left in 1990.")
        assert threads() == before
    assert 1 in seen[0] or not before


def test_calls_that_overlap_in_threads_restore_blas_too(loom, monkeypatch):
    inside, go_on, propose = threading.Event(), threading.Event(), stages.link_mentions
    second = threading.Thread(target=loom, args=("He came.",))

    def overlapping(*arguments):
        if threading.current_thread() is second:
            inside.set()
            go_on.wait()
        else:
            second.start()
            inside.wait()
        return propose(*arguments)

    monkeypatch.setattr(stages, "link_mentions", overlapping)
    with threadpool_limits(2):
        before = threads()
        loom("She left.")
        go_on.set()
        second.join()
        assert threads() == before


def test_a_note_goes_once_a_later_run_settles_it(loom):
    undated = replace(first := loom(TEXT), notes=("a reader's note", *first.notes))
    assert loom(undated).notes == undated.notes
    assert loom(undated, DATE).notes == ("a reader's note",)


def test_given_pairs_keep_the_signals_even_where_there_are_no_pairs(loom):
    first = loom(TEXT, DATE)
    assert loom(replace(first, links=()), given="pairs").signals == first.signals != ()


@pytest.mark.parametrize("one", [TEXT, Document(text=TEXT)])
def test_pipe_refuses_a_single_text(loom, one):
    with pytest.raises(timeloom.UsageError, match="several texts"):
        loom.pipe(one)


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "The café opened on 5 September 2020. The owner denied taking the money yesterday."),
        ("sv", "Kaféet öppnade den 5 september 2020. Ägaren förnekade att han tagit pengarna."),
    ],
)
def test_soft_hyphens_and_separate_accents_change_nothing(loom, lang, text):
    def found(text):
        document = loom(Document(text=text, lang=lang), DATE)
        events = [(each.when, each.status, each.tense, each.rank) for each in document.events]
        return events, [time.value for time in document.times], document.links

    hyphenated = re.sub(r"\b([^\W\d]{3})(?=\w{3})", "\\1\u00ad", text)
    assert found(unicodedata.normalize("NFD", hyphenated)) == found(text)


@pytest.mark.parametrize(("day", "status"), [("5 March", "actual"), ("5 April", "planned")])
def test_only_what_follows_a_month_of_writing_is_still_to_come(loom, day, status):
    document = loom(Document(text=f"The shop opens on {day} 2024.", date="2024-03"))
    assert [event.status for event in document.events] == [status]
