"""Turns an analysis into a document's signals, its events' status and its candidate links."""

from typing import NamedTuple

from msgspec.structs import replace

from timeloom.document import Document, Link, Signal
from timeloom.links.analysis import Analysis, Pairs
from timeloom.links.anchors import AnchorDecoder
from timeloom.links.antecedents import Antecedents
from timeloom.links.coreference import find_antecedents
from timeloom.links.decoder import Proposal
from timeloom.links.graph_stage import GraphStage
from timeloom.links.order import estimate_start_order
from timeloom.links.proposals import propose_given_pairs, propose_tlinks
from timeloom.links.subordination import describe_events, find_subordinations, iter_modifiers


class LinkCandidates(NamedTuple):
    """All that dating needs, so that a long document's analysis can be freed first."""

    proposals: list[Proposal]
    anchors: AnchorDecoder | None
    # A soft position for each event's start.
    positions: list[float]
    # By time id, the event that the time is measured from.
    origins: dict[str, str]


def link_mentions(
    analysis: Analysis, stage: GraphStage, are_given: bool, pairs: Pairs | None
) -> tuple[Document, LinkCandidates]:
    """`are_given` keeps the mentions' TimeML attributes. With `pairs`, only those are linked."""
    subordinations = find_subordinations(analysis)
    events = describe_events(analysis, subordinations, are_given)
    document = replace(analysis.document, events=events)
    scores = analysis.encoding.chronology
    anchors = AnchorDecoder(scores, analysis.thresholds) if scores else None
    if anchors:
        anchors.antecedents = find_antecedents(analysis, document, anchors)
    if pairs is None:
        signals = _find_signals(analysis)
        modifiers = (
            Link("MLINK", signals[word].id, event.id, relation, origin="syntax")
            for word, event, relation in iter_modifiers(analysis)
            if word in signals
        )
        links = (*subordinations, *modifiers)
        document = replace(document, signals=tuple(signals.values()), links=links)
        proposals = propose_tlinks(analysis, stage, signals, anchors)
    else:
        proposals = propose_given_pairs(analysis, stage, pairs)
    origins = {} if are_given else _find_origins(analysis)
    positions = estimate_start_order(analysis, events)
    return document, LinkCandidates(proposals, anchors, positions, origins)


def _find_origins(analysis: Analysis) -> dict[str, str]:
    events, attachments = analysis.event_at, analysis.attachments
    antecedents = Antecedents(analysis.tree, analysis.lexicon, events, attachments.found)
    return {
        analysis.document.times[index].id: events[word].id
        for index, origin in attachments.origins.items()
        if (word := antecedents.find_event(origin)) is not None
    }


def _find_signals(analysis: Analysis) -> dict[int, Signal]:
    """Returns the words that mark relations, by the signal head or by the parse."""
    tree, encoding = analysis.tree, analysis.encoding
    words = {*encoding.signal_words, *(word for word, _, _ in iter_modifiers(analysis))}
    words.update(link.signal for link in analysis.syntactic_links if link.signal is not None)
    words.difference_update(encoding.event_words, *(range(*span) for span in encoding.time_spans))
    return {
        word: Signal(f"s{number}", *tree.get_character_span(word, word + 1), tree.words[word])
        for number, word in enumerate(sorted(words), 1)
    }
