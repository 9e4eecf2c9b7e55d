import random
from itertools import pairwise, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from timeloom import Timeline
from timeloom.errors import UsageError
from timeloom.reasoner import Reasoner, check
from timeloom.reasoner.interval_graph import CONSTRAINTS
from timeloom.reasoner.relations import compute_relation
from timeloom.timeline import date_events

DATE = "2024-03-06"


def dated(document, order=None):
    return {event.id: event for event in date_events(document, order).events}


def in_order(document, order=None):
    events = dated(document, order)
    return " ".join(sorted(events, key=lambda id: events[id].rank))


@pytest.mark.parametrize(
    "value",
    ["2024-03-04", "2024-W10", "2024-Q1", "1902-SU", "XXXX-03-04", "2024-03-04TMO", "BC0044", "18"],
)
@pytest.mark.parametrize("relation", ["IS_INCLUDED", "BEGUN_BY", "SIMULTANEOUS", "DURING"])
def test_when_is_the_value_of_the_time_that_holds_the_start(story, value, relation):
    events = dated(story(f"a b {value}", f"a {relation} {value}, b BEGINS a"))
    assert events["a"].when == events["b"].when == value


@pytest.mark.parametrize(
    ("links", "when", "earliest", "latest"),
    [
        ("a BEFORE 1990", None, None, "1989-12-31T23:59:59"),
        ("1990 BEFORE a", None, "1991-01-01T00:00:00", None),
        ("a BEGUN_BY 1990", "1990", "1990-01-01T00:00:00", "1990-12-31T23:59:59"),
        ("a IAFTER 1990", None, "1990-01-01T00:00:00", None),
        ("a IBEFORE 1990", None, None, "1990-12-31T23:59:59"),
        ("a INCLUDES 1990", None, None, "1990-12-31T23:59:59"),
        ("a OVERLAP 1990", None, None, "1990-12-31T23:59:59"),
        ("a BEFORE t0", None, None, "2024-03-06T23:59:59"),
        ("a AFTER t0", None, "2024-03-06T00:00:00", None),
        ("a IS_INCLUDED t0", DATE, "2024-03-06T00:00:00", "2024-03-06T23:59:59"),
        ("a IS_INCLUDED PAST_REF", None, None, "2024-03-06T23:59:59"),
        ("a IS_INCLUDED FUTURE_REF", None, "2024-03-06T00:00:00", None),
        ("a VAGUE 1990", None, None, None),
        (
            "a AFTER b, b IS_INCLUDED 1990-03, a IS_INCLUDED 1990",
            *("1990", "1990-03-01T00:00:00", "1990-12-31T23:59:59"),
        ),
        (
            "a DURING 1990, b DURING 1990, b IS_INCLUDED 1990-03",
            *("1990", "1990-01-01T00:00:00", "1990-12-31T23:59:59"),
        ),
    ],
)
def test_bounds(story, links, when, earliest, latest):
    words = "a b 1990 1990-03 PAST_REF PRESENT_REF FUTURE_REF"
    event = dated(story(words, links, date=DATE))["a"]
    assert (event.when, event.earliest, event.latest) == (when, earliest, latest)


@pytest.mark.parametrize(
    ("fields", "relation", "earliest", "latest"),
    [
        ({"mod": "BEFORE"}, "IS_INCLUDED", None, "1989"),
        ({"mod": "AFTER"}, "IS_INCLUDED", "1991", None),
        ({"mod": "APPROX"}, "IS_INCLUDED", "1989", "1991"),
        ({"mod": "END"}, "BEFORE", None, "1990"),
        ({"alternatives": ("1990", "1909")}, "IS_INCLUDED", None, None),
        ({"type": "SET"}, "IS_INCLUDED", None, None),
    ],
)
def test_times_that_are_not_just_their_value(story, fields, relation, earliest, latest):
    event = dated(story("a 1990", f"a {relation} 1990", {"1990": fields}))["a"]
    years = [bound and bound[:4] for bound in (event.earliest, event.latest)]
    assert (event.when, *years) == (None, earliest, latest)


def test_bounds_keep_their_zone_and_order_by_the_instant(story):
    zones = {"2024-03-06T09:00": {"zone": "-05:00"}, "2024-03-06T12:00": {"zone": "+01:00"}}
    links = "a IS_INCLUDED 2024-03-06T09:00, b IS_INCLUDED 2024-03-06T12:00"
    events = dated(story(f"a b {' '.join(zones)}", links, zones))
    assert (events["b"].when, events["b"].rank) == ("2024-03-06T12:00", 0)
    assert events["b"].earliest == "2024-03-06T12:00:00+01:00"


@pytest.mark.parametrize(
    ("links", "when", "until"),
    [
        ("a BEGUN_BY 2001, a ENDED_BY 2009", "2001", "2009"),
        ("a BEGUN_BY 2001, a DURING P3Y", "2001", "2004"),
        ("a ENDED_BY 2009, a DURING P3Y", "2006", "2009"),
        ("a ENDED_BY 2009", None, "2009"),
        ("a ENDED_BY b, b IS_INCLUDED 2009", None, "2009"),
        ("a BEGUN_BY 2001, a BEFORE 2009", "2001", None),
        ("a BEGUN_BY 2001, a DURING PXY", "2001", None),
        ("a IS_INCLUDED 2001, a DURING P3Y", "2001", None),
        ("a BEGUN_BY XXXX-03, a ENDED_BY XXXX-05", "XXXX-03", "XXXX-05"),
    ],
)
def test_until(story, links, when, until):
    event = dated(story("a b 2001 2009 P3Y PXY XXXX-03 XXXX-05", links))["a"]
    assert (event.when, event.until) == (when, until)


@pytest.mark.parametrize(
    ("anchor", "offset", "when"),
    [
        ("2021-02-17", "+P3W", "2021-03-10"),
        ("2021-02-17", "-P2D", "2021-02-15"),
        ("1902-09", "+P2Y", "1904"),
        ("2021-02-17T22:30", "+PT2H", "2021-02-18T00:30"),
        ("2021-02-17", "+PXD", None),
        ("XXXX-03-03", "+P3D", "XXXX-03-06"),
        ("XXXX-02-27", "+P3D", None),
    ],
)
def test_an_offset_from_an_event(story, anchor, offset, when):
    links = f"a IS_INCLUDED {anchor}, b IS_INCLUDED P"
    events = dated(story(f"b P a {anchor}", links, {"P": {"anchor": "a", "offset": offset}}))
    assert events["b"].when == when
    assert events["b"].rank == offset.startswith("+")


def test_an_offset_dates_its_anchor(story):
    offset = {"P1Y": {"anchor": "b", "offset": "+P1Y"}}
    document = story("a 1931 P1Y b", "a IS_INCLUDED 1931, a IS_INCLUDED P1Y", offset)
    assert dated(document)["b"].when == "1930"


def test_an_offset_carries_an_open_bound(story):
    offset = {"P2D": {"anchor": "a", "offset": "-P2D"}}
    event = dated(story("a b P2D", "a BEFORE t0, b IS_INCLUDED P2D", offset, date=DATE))["b"]
    assert (event.when, event.latest) == (None, "2024-03-04T23:59:59")


def test_an_offset_that_contradicts_the_links_is_not_used(story):
    links = "a IS_INCLUDED 1990, b IS_INCLUDED P2Y, b IS_INCLUDED 1999"
    document = story("a b P2Y 1990 1999", links, {"P2Y": {"anchor": "a", "offset": "+P2Y"}})
    assert [event.when for event in dated(document).values()] == ["1990", "1999"]


def test_a_long_chain_of_offsets(story):
    fields = {f"P/{n}": {"anchor": f"e{n - 1}", "offset": "+P1D"} for n in range(1, 366)}
    links = [f"e{n} IS_INCLUDED P/{n}, e{n} BEFORE t0" for n in range(1, 366)]
    words = " ".join([*(f"e{n}" for n in range(366)), *fields, "2001-01-01"])
    document = story(words, ",".join(["e0 IS_INCLUDED 2001-01-01", *links]), fields, date=DATE)
    assert dated(document)["e365"].when == "2002-01-01"


@pytest.mark.parametrize("status", ["negated", "hypothetical"])
def test_what_did_not_happen_has_no_when_and_passes_no_date(story, status):
    links = "a IS_INCLUDED 1990, b IS_INCLUDED a, c AFTER a, d IS_INCLUDED XXXX-03, b BEGINS d"
    unreal = {"a": {"status": status}, "d": {"status": status}}
    events = dated(story("a b c d 1990 XXXX-03", links, unreal))
    assert [event.when for event in events.values()] == [None] * 4
    assert [events[id].earliest for id in "abc"] == ["1990-01-01T00:00:00", None, None]


def test_rank_follows_the_soft_order(story):
    assert in_order(story("a b c")) == "a b c"
    assert in_order(story("a b c"), [0.3, -1.0, 0.2]) == "b c a"
    with pytest.raises(UsageError, match="2 scores for 3 events"):
        date_events(story("a b c"), [0, 1])


def test_undated_events_stay_with_their_neighbours(story):
    years = {"a": "2020", "c": "2021", "d": "1990", "f": "1991"}
    links = ",".join(f"{event} IS_INCLUDED {year}" for event, year in years.items())
    assert in_order(story(f"a b c d e f {' '.join(years.values())}", links)) == "d e f a b c"


def test_only_the_events_that_are_out_of_place_move(story):
    links = "plan AFTER t0, a BEFORE t0, c BEFORE t0, d BEFORE t0, had BEFORE a, a BEFORE c"
    assert in_order(story("plan a b c d had", links)) == "had a b c d plan"


def world(story, chance):
    """A document whose links are true of events that have known years."""
    spans = {}
    for id in "abcdefghijkl":
        start = chance.randrange(60)
        spans[id] = start, start + chance.choice([1, 1, 2, 15])
    # Ten positions a year, from 2000. Events lie strictly between the years' edges.
    spans = {id: (start + 0.5, end + 0.5) for id, (start, end) in spans.items()}
    years = {str(2000 + n): (10 * n, 10 * n + 10) for n in range(8)}
    known = spans | years
    pairs = [(chance.choice(list(spans)), chance.choice(list(known))) for _ in range(24)]
    links = [f"{x} {compute_relation(known[x], known[y])} {y}" for x, y in pairs]
    return story(" ".join(known), ",".join(links)), spans


@pytest.mark.parametrize("seed", range(60))
def test_dates_are_true_and_rank_respects_all_that_is_entailed(story, seed):
    chance = random.Random(seed)
    document, spans = world(story, chance)
    assert check(document) == []
    events = dated(document, [chance.random() for _ in spans])
    assert sorted(event.rank for event in events.values()) == list(range(len(spans)))
    for id, event in events.items():
        assert (event.earliest or "0")[:4] <= str(2000 + int(spans[id][0] // 10))
        assert (event.latest or "9")[:4] >= str(2000 + int(spans[id][0] // 10))
    reasoner = Reasoner(document)
    reasoner.add_all(reasoner.document.links)
    for a, b in permutations(events.values(), 2):
        linked = reasoner.graph.entails(a.id, "STARTS_BEFORE", b.id)
        if linked or (a.latest or "9") < (b.earliest or "0"):
            assert a.rank < b.rank
    assert dated(document, [event.rank for event in events.values()]) == events
    true_order = in_order(document, [start for start, _ in spans.values()]).split()
    assert all(spans[a][0] <= spans[b][0] for a, b in pairwise(true_order))


EVENTS = ["a", "b", "c", "d"]
TIMES = ["1990", "1990-03-04", "1990-03-04T10:00", "1991-W05", "XXXX-03", "P3Y", "PT2H", "PAST_REF"]
ids = st.sampled_from([*EVENTS * 3, *TIMES, "t0"])
offsets = st.sampled_from(["+P0D", "+P2D", "-P1Y", "+PT5H", "-PXW", "+P999999999999Y", "soon"])
time_fields = st.one_of(
    st.fixed_dictionaries({"anchor": ids, "offset": offsets}),
    st.fixed_dictionaries({"mod": st.sampled_from(["BEFORE", "AFTER", "APPROX", "END"])}),
    st.fixed_dictionaries({"begin_point": ids, "end_point": ids}),
)


@settings(max_examples=200)
@given(
    st.lists(
        st.tuples(ids, st.sampled_from([*CONSTRAINTS, *["IS_INCLUDED"] * 9]), ids), max_size=14
    ),
    st.dictionaries(st.sampled_from(TIMES), time_fields),
    st.sampled_from([None, "1991-02-01"]),
)
def test_any_links_and_offsets_give_bounds_that_agree_with_rank(story, links, fields, date):
    links = ",".join(" ".join(link) for link in links)
    timeline = Timeline(story(" ".join(EVENTS + TIMES), links, fields, date=date))
    events = sorted(timeline.documents[0].events, key=lambda event: event.rank)
    for index, event in enumerate(events):
        assert all((event.earliest or "") <= (later.latest or "9") for later in events[index:])
    assert " a " in str(timeline)
