import pytest

from timeloom.corpora import CORPORA
from timeloom.corpora import labelled as sets
from timeloom.corpora.labelled import join_tokens
from timeloom.corpora.splits import Splits
from timeloom.errors import UsageError


def test_tokens_are_joined_as_prose():
    text, places = join_tokens([["He", "did", "n't", "say", '"', "no", '"', "."], ["So", "?"]])
    assert text == 'He didn\'t say "no".\n\nSo?'
    assert [text[start:end] for start, end in places[1]] == ["So", "?"]


def test_coarse_labels_are_sets_of_timeml_relations():
    assert {"SIMULTANEOUS", "BEGINS", "BEGUN_BY"} == sets.STARTS_WITH
    assert {"BEFORE", "IBEFORE", "INCLUDES", "ENDED_BY"} == sets.STARTS_BEFORE
    assert {"IS_INCLUDED", "BEGINS", "ENDS"} == sets.INSIDE
    assert {"INCLUDES", "BEGUN_BY", "ENDED_BY"} == sets.AROUND


def test_a_folder_without_splits_is_refused(tmp_path):
    with pytest.raises(UsageError, match="not a folder of corpora"):
        Splits.read(tmp_path)


@pytest.mark.parametrize(
    ("corpus", "dialect"),
    [
        *(("tbaq", name) for name in ("timeml", "matres", "dense", "discourse", "narrative")),
        *(("tdg", "reference"), ("meantime", "meantime"), ("eventstoryline", "storyline")),
        ("timeset", "matres"),
    ],
)
def test_judgements_name_mentions_of_their_text(shared, corpus, dialect):
    known = total = 0
    for each in CORPORA[corpus].read(shared / "corpora", "dev"):
        mentions = (*each.document.events, *each.document.times)
        assert all(each.document.text[one.start : one.end] == one.text for one in mentions)
        ids = {"t0", *(one.id for one in mentions)}
        known += sum({one.source, one.target} <= ids for one in each.dialects[dialect])
        total += len(each.dialects[dialect])
    assert known > 0.9 * total > 100


def test_meantime_stands_in_for_timebank(shared):
    articles = list(CORPORA["meantime-timeml"].read(shared / "corpora", "dev"))
    documents = [each.document for each in articles]
    assert {link.kind for each in documents for link in each.links} == {"TLINK", "SLINK"}
    assert {"PAST", "FUTURE"} < {event.tense for each in documents for event in each.events}
    classes = {
        each.document.text[mark.start : mark.end]: mark.answers
        for each in articles
        for mark in each.marks
    }
    assert (classes["said"], classes["is"]) == (("REPORTING",), ("NONE",))
    references = {one.relations for each in articles for one in each.dialects["reference"]}
    assert references == {sets.WITHIN, sets.NOT_WITHIN}
