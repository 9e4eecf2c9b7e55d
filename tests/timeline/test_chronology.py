import copy
import pickle

import pytest
from msgspec.structs import replace

from timeloom import Timeline
from timeloom.document import Document, Event, Instance, Link
from timeloom.errors import UsageError
from timeloom.formats import read
from timeloom.timeline import check, date_events


def words(timeline):
    return " ".join(entry.event.text for entry in timeline)


@pytest.fixture
def two(story):
    first = story("a b c 1990 1994", "a IS_INCLUDED 1990, b IS_INCLUDED 1994, c AFTER b", id="one")
    return first, story("a x y 1992", "x IS_INCLUDED 1992, a BEFORE x", id="two")


def test_an_entry_has_its_clause_or_else_its_sentence():
    text = "Title\n\nIt rained. She left\nearly."
    events = Event("e1", 10, 16, "rained", clause=((7, 16),)), Event("e2", 22, 26, "left")
    timeline = Timeline(Document(id="memo", text=text, events=events))
    assert [(entry.clause, entry.source, entry.line) for entry in timeline] == [
        ("It rained", "memo", 3),
        ("She left early.", "memo", 3),
    ]


def test_two_events_whose_digests_are_equal_by_chance_stay_two_entries():
    text = "They paid invoice 5797. They paid invoice 14449."
    events = Event("e1", 5, 9, "paid"), Event("e2", 29, 33, "paid")
    alone = Timeline(Document(text=text, events=events[1:]))[0]
    first, second = Timeline([Document(text=text, events=events), Document(text="")])
    assert first.key == alone.key != second.key
    assert first.key.startswith("qnrjzfs-")


def test_the_stored_rank_is_the_soft_order(story):
    assert words(Timeline(date_events(story("a b c"), [2, 0, 1]))) == "b c a"


def test_mentions_of_one_event_are_one_entry(story):
    fields = {"crashed": {"pos": "VERB"}, "denied": {"status": "negated"}}
    links = "crash IDENTITY crashed, crash IS_INCLUDED 1990, denied IDENTITY crash, b DURING crash"
    timeline = Timeline(story("crash crashed denied b 1990", links, fields))
    assert words(timeline) == "crashed denied b"
    assert (timeline[0].when, len(timeline[0].mentions)) == ("1990", 2)


def test_documents_interleave_by_date_and_undated_ones_come_last(story, two):
    assert words(Timeline([story("u v"), *two])) == "a a x y b c u v"
    assert len(Timeline([])) == len(Timeline(Document(text=""))) == 0


def test_relation_gives_the_links_and_their_words(story):
    document = story("a b c d", "a BEFORE b, b INCLUDES c, d IS_INCLUDED b")
    timeline = Timeline(document)
    relation = timeline.relation("a", document.events[2])
    assert (relation.possible, relation.links) == ({"BEFORE"}, document.links[:2])
    assert str(relation) == 'BEFORE, because "a" (a) BEFORE "b" (b); "b" (b) INCLUDES "c" (c)'
    assert str(timeline.relation("c", "d")) == "any relation"


def test_relation_across_documents_is_by_the_calendar(two):
    timeline = Timeline(two)
    relation = timeline.relation("c", ("two", "a"))
    assert list(relation) == ["AFTER"]
    assert set(relation.links) == {*two[0].links[1:], *two[1].links}
    assert len(timeline.relation(two[0].events[0], two[1].events[0])) == 13
    assert "BEFORE" in timeline.relation(timeline[0], timeline[-1])


@pytest.mark.parametrize(("name", "message"), [("a", "2 documents have"), ("z", "no event or")])
def test_relation_needs_one_event(two, name, message):
    with pytest.raises(UsageError, match=message):
        Timeline(two).relation(name, "b")


def test_a_link_that_is_left_out_dates_nothing(story):
    timeline = Timeline(story("a 1990 1994", "a IS_INCLUDED 1990, a IS_INCLUDED 1994"))
    assert timeline[0].when == "1990"
    assert [conflict.link.target for conflict in timeline.conflicts] == ["1994"]


def test_timeml_states_status(story):
    stated = {"a": {"polarity": "NEG"}, "b": {"tense": "FUTURE"}, "c": {"modality": "might"}}
    fields = {id: {"instances": (Instance(id),), **stated.get(id, {})} for id in "abcde"}
    slink = Link("SLINK", "e", "d", "COUNTER_FACTIVE")
    timeline = Timeline(replace(story("a b c d e", fields=fields), links=(slink,)))
    statuses = ["negated", "planned", "hypothetical", "negated", "actual"]
    assert [entry.status for entry in timeline] == statuses


def test_gold_timelines_agree_with_their_dates(shared):
    files = sorted((shared / "corpora/tempeval3/TBAQ-cleaned").rglob("wsj_00*.tml"))
    timeline = Timeline(read(*files))
    reached = ""
    for entry in timeline:
        reached = max(reached, entry.earliest or "")
        assert reached <= (entry.latest or "9")
    assert len(timeline) > 100
    left_out = {id(conflict.link) for conflict in timeline.conflicts}
    for document in timeline.documents:
        kept = tuple(link for link in document.links if id(link) not in left_out)
        assert check(replace(document, links=kept)) == []


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda one: pickle.loads(pickle.dumps(one))])
def test_a_copy_tells_the_same(story, clone):
    def told(timeline):
        return str(timeline), timeline.relation(*timeline), timeline.entailed_steps(timeline)

    timeline = Timeline(story("a b 1990", "a BEFORE b, b IS_INCLUDED 1990"))
    assert told(timeline) == told(clone(timeline))
