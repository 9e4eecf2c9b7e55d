"""The paper's Answer Selection Procedure: the pairs of events that are worth a question."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence

from timeloom.dating.dates import is_dating_link
from timeloom.document import DOCUMENT_DATE, Time
from timeloom.questions.bank.tellings import Telling
from timeloom.questions.reading.library import Shelf

ADJACENT, DISTANT, FUSED = "adjacent times", "distant times", "documents"
LONGEST_CHAIN = 6
# The events after each one that it is paired with, which keeps the work linear.
_PARTNERS, _FUSED_PARTNERS = 24, 7


def pairs_in(shelf: Shelf, tellings: Sequence[Telling]) -> Iterator[tuple[Telling, Telling, str]]:
    """Events whose chains of links lead to times, and how near those times are to each other.

    The first procedure takes times in one sentence or in two that follow each other. Its
    bootstrapping takes any two times, of which the document's date is one.
    """
    facts = [own for own in tellings if own.event.status == "actual" and own.tense == "past"]
    chained = [(own, times) for own in facts if (times := _times_reached(shelf, own.event.id))]
    for index, (first, times) in enumerate(chained):
        for second, others in chained[index + 1 : index + 1 + _PARTNERS]:
            yield first, second, ADJACENT if _are_adjacent(shelf, times, others) else DISTANT


def across_documents(dated: Sequence[Telling]) -> Iterator[tuple[Telling, Telling, str]]:
    """Dated events that two documents tell, which share a rare word or are near in time."""
    named = sorted(
        (own for own in dated if own.is_named and own.tense == "past" and not own.happening.lasts),
        key=lambda own: own.happening.start.low,
    )
    by_topic = defaultdict(list)
    for index, telling in enumerate(named):
        for topic in telling.topics:
            by_topic[topic].append(index)
    for index, first in enumerate(named):
        topics = sorted(first.topics, key=lambda topic: (len(by_topic[topic]), topic))
        related = ((by_topic[topic], bisect(by_topic[topic], index)) for topic in topics)
        nearby = [own[start : start + _PARTNERS] for own, start in related]
        nearby.append(list(range(index + 1, min(index + 1 + _PARTNERS, len(named)))))
        document = first.happening.start.document
        later = (
            n for own in nearby for n in own if named[n].happening.start.document is not document
        )
        for other in list(dict.fromkeys(later))[:_FUSED_PARTNERS]:
            yield first, named[other], FUSED


def _times_reached(shelf: Shelf, id: str) -> set[str]:
    """The times that the events of a short chain are linked to."""
    chain, edge, times = {id}, {id}, set[str]()
    for _ in range(LONGEST_CHAIN):
        links = (link for own in edge for link in shelf.links_of(own) if is_dating_link(link))
        reached = {end for link in links for end in (link.source, link.target)} - chain
        times |= {
            own
            for own in reached
            if own == DOCUMENT_DATE or isinstance(shelf.mentions.get(own), Time)
        }
        chain |= (edge := reached - times)
    return times


def _are_adjacent(shelf: Shelf, first: set[str], second: set[str]) -> bool:
    a, b = (
        sorted(shelf.number_at(shelf.mentions[id].start) for id in own - {DOCUMENT_DATE})
        for own in (first, second)
    )
    return any(bisect(b, number + 1) > bisect(b, number - 2) for number in a)
