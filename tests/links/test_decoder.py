from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from timeloom.links.decoder import Decoder, Proposal
from timeloom.reasoner import Reasoner, check
from timeloom.reasoner.relations import TIMEML_RELATIONS

CHAIN = [Proposal("a", "b", [("BEFORE", 0.9)]), Proposal("b", "c", [("BEFORE", 0.8)])]


def get_triples(links):
    return [(link.source, link.relation, link.target) for link in links]


def test_weakest_link_of_a_cycle_is_dropped(story):
    links = Decoder(Reasoner(story("a b c"))).run([Proposal("c", "a", [("BEFORE", 0.6)]), *CHAIN])
    assert get_triples(links) == [("a", "BEFORE", "b"), ("b", "BEFORE", "c")]


def test_rejected_pair_falls_back_to_its_next_relation(story):
    loop = Proposal("c", "a", [("BEFORE", 0.6), ("AFTER", 0.3)])
    last = Decoder(Reasoner(story("a b c"))).run([loop, *CHAIN])[-1]
    assert (last.relation, last.confidence) == ("AFTER", 0.3)


def test_link_that_contradicts_the_calendar_is_dropped(story):
    proposals = [
        Proposal("a", "2021", [("IS_INCLUDED", 0.9)]),
        Proposal("b", "2019", [("IS_INCLUDED", 0.9)]),
        Proposal("a", "b", [("BEFORE", 0.8)]),
    ]
    assert len(Decoder(Reasoner(story("a b 2019 2021"))).run(proposals)) == 2


def test_low_confidence_links_are_added_by_a_later_run(story):
    decoder = Decoder(Reasoner(story("a b c")))
    assert len(decoder.run(CHAIN, min_confidence=0.85)) == 1
    assert len(decoder.run(CHAIN)) == 2


NAMES = st.sampled_from(["a", "b", "c", "d", "1990", "1991", "t0"])
OPTIONS = st.lists(
    st.tuples(st.sampled_from(TIMEML_RELATIONS), st.floats(0, 1)), min_size=1, max_size=3
)


@given(st.lists(st.builds(Proposal, NAMES, NAMES, OPTIONS), max_size=20))
def test_output_is_consistent_and_has_no_duplicate_pairs(story, proposals):
    document = story("a b c d 1990 1991", date="1991-05-01")
    links = Decoder(Reasoner(document)).run(proposals)
    assert check(replace(document, links=tuple(links))) == []
    assert len({frozenset((link.source, link.target)) for link in links}) == len(links)
