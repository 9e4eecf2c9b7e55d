import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from timeloom.document import Instance, Link
from timeloom.reasoner import Reasoner, check
from timeloom.reasoner.interval_graph import CONSTRAINTS, IntervalGraph

WORDS = "a b c 1990 1990/2 1990-03 1991 2024-03-06 2024-03-05 PAST_REF PRESENT_REF FUTURE_REF P3Y"
DATE = "2024-03-06"


@pytest.mark.parametrize(
    "links",
    [
        "a IS_INCLUDED 2024-03-06, a BEFORE t0, b IS_INCLUDED 2024-03-06, b AFTER t0",
        "a BEGUN_BY 1990, b BEGUN_BY 1990/2, a STARTS_BEFORE b",
        "a BEGUN_BY 1990, a AFTER 1990-03",
        "1990 INCLUDES 1990-03, 1990 SIMULTANEOUS 1990/2",
        "2024-03-05 IBEFORE 2024-03-06",
        "a VAGUE b, a OVERLAP b, a BEFORE-OR-OVERLAP b, a UNKNOWN 1990",
        "PRESENT_REF INCLUDES t0",
        "PRESENT_REF IS_INCLUDED t0",
        "a SIMULTANEOUS a",
    ],
)
def test_consistent_links(story, links):
    assert check(story(WORDS, links, date=DATE)) == []


@pytest.mark.parametrize(
    ("links", "uses_calendar"),
    [
        ("a BEFORE b, b BEFORE c, c BEFORE a", False),
        ("a BEGUN_BY 1990, b BEGUN_BY 1990, a BEFORE b", False),
        ("a IS_INCLUDED 1990, b IS_INCLUDED 1991, a AFTER b", True),
        ("a BEFORE 1990, a IS_INCLUDED 1990-03", True),
        ("a INCLUDES 1990, a IS_INCLUDED 1990-03", True),
        ("a IS_INCLUDED 1991, a AFTER t0", True),
        ("1990-03 INCLUDES 1990", True),
        ("1990-03 BEFORE 1990", True),
        ("1990 AFTER 1990/2", True),
        ("a BEFORE a", False),
    ],
)
def test_conflict_names_the_last_link_and_its_cycle(story, links, uses_calendar):
    document = story(WORDS, links, date=DATE)
    (conflict,) = check(document)
    assert conflict.link == document.links[-1]
    assert set(conflict.against) == set(document.links[:-1])
    assert conflict.uses_calendar == uses_calendar


def test_conflict_message_quotes_mentions_and_implied_links(story):
    (conflict,) = check(story("a PAST_REF", "a IS_INCLUDED PAST_REF, a AFTER t0"))
    assert str(conflict) == (
        '"a" (a) AFTER the time of writing (t0) contradicts: "a" (a) IS_INCLUDED "PAST_REF" '
        '(PAST_REF, PAST_REF); "PAST_REF" (PAST_REF, PAST_REF) BEFORE the time of writing (t0) '
        "[implied]"
    )


def test_conflict_cycle_is_minimal(story):
    links = "a SIMULTANEOUS P3Y, b SIMULTANEOUS c, b AFTER a, b IS_INCLUDED P3Y"
    (conflict,) = check(story(WORDS, links))
    assert len(conflict.against) == 2


def test_less_confident_link_is_rejected(story):
    links = [Link("TLINK", "a", "b", "BEFORE", 0.6), Link("TLINK", "a", "b", "AFTER", 0.9)]
    assert [c.link for c in check(replace(story("a b"), links=tuple(links)))] == links[:1]


def test_event_instances_are_separate_intervals(story):
    fields = {"a": {"instances": (Instance("i1"), Instance("i2"))}}
    links = [
        Link("TLINK", "a", time, "IS_INCLUDED", source_instance=instance)
        for time, instance in (("1990", "i1"), ("1991", "i2"))
    ]
    assert check(replace(story(WORDS, fields=fields), links=tuple(links))) == []


def test_zones_are_compared_as_instants(story):
    zones = {"2024-03-06T09:00": {"zone": "-05:00"}, "2024-03-06T12:00": {"zone": "+01:00"}}
    link = "2024-03-06T09:00 {} 2024-03-06T12:00"
    assert check(story(" ".join(zones), link.format("AFTER"), zones)) == []
    assert check(story(" ".join(zones), link.format("BEFORE"), zones)) != []


ids = st.sampled_from([*WORDS.split(), "a", "b", "c", "t0"])


@settings(max_examples=200)
@given(st.lists(st.tuples(ids, st.sampled_from(list(CONSTRAINTS)), ids), max_size=25), st.randoms())
def test_accepted_links_are_consistent_in_any_order(story, triples, rng):
    document = story(WORDS, date=DATE)
    reasoner, graph = Reasoner(document), IntervalGraph()
    links = [Link("TLINK", x, y, relation) for x, relation, y in triples]
    accepted = [link for link in links if reasoner.add(link) is None]
    assert all(
        graph.add(link.source, link.relation, link.target, link) is None for link in accepted
    )
    rng.shuffle(accepted)
    assert check(replace(document, links=tuple(accepted))) == []
