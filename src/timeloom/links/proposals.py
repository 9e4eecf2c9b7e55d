"""The TimeML TLINKs that are offered to the decoder."""

from collections.abc import Iterator, Mapping

import numpy as np

from timeloom.document import Signal
from timeloom.links.analysis import Analysis, Pairs
from timeloom.links.anchors import AnchorDecoder
from timeloom.links.decoder import Proposal
from timeloom.links.graph_stage import MIN_LINK_PROBABILITY, GraphStage
from timeloom.links.scores import INVERTED
from timeloom.links.timegraph import RELATION_COUNT
from timeloom.model.arrays import Bools, Floats
from timeloom.model.mentions import EVENT
from timeloom.reasoner.relations import TIMEML_RELATIONS

# How often a relation that a preposition states agrees with TimeBank's.
_SYNTAX_CONFIDENCE = 0.8
# A link that is likelier wrong than right would distort the order of many events.
_MIN_FIRST_CHOICE = 0.5
_MIN_SECOND_CHOICE = 0.3
# The weight of a link that annotators would have left implicit.
_ENTAILED_WEIGHT = 0.35
# The anchor heads that must support a TLINK from an event to a date, and by what probability.
_SUPPORTING_HEADS = {"ENDED_BY": ("until", "before"), "BEFORE": ("before",), "AFTER": ("after",)}
_MIN_SUPPORT = {"syntax": 0.45, "model": 0.05}


def propose_given_pairs(analysis: Analysis, stage: GraphStage, pairs: Pairs) -> list[Proposal]:
    """Every pair gets a link, even if that takes its least likely relation."""
    rows, is_reversed = analysis.find_rows(pairs)
    probabilities = _orient_rows(stage.score_rows(analysis, rows)[0], is_reversed)
    return [
        Proposal(source, target, _rank_relations(row, 0.0))
        for (source, target), row in zip(pairs, probabilities.tolist(), strict=True)
    ]


def propose_tlinks(
    analysis: Analysis, stage: GraphStage, signals: dict[int, Signal], anchors: AnchorDecoder | None
) -> list[Proposal]:
    """Returns the links that the parse states or the network finds, if `anchors` supports them."""
    times, origins = analysis.document.times, analysis.attachments.origins
    values = {
        time.id: time.value if time.earliest else time.id
        for index, time in enumerate(times)
        if index not in origins and (time.type != "DURATION" or time.offset)
    }
    event_ids = {event.id for event in analysis.document.events}

    def is_supported(proposal: Proposal) -> bool:
        source, target, options, origin = proposal[:4]
        relation = options[0][0]
        is_dating = origin == "syntax" or relation == "IS_INCLUDED"
        if not (anchors and is_dating and source in event_ids and target in values):
            return True
        support = {}
        for head in ("within", *_SUPPORTING_HEADS.get(relation, ())):
            pointers = anchors.get_pointers(head, source)
            support[head] = sum(p for id, _, p in pointers if values.get(id) == values[target])
        # The heads for bounds are conditional on no time containing the event.
        weight = 1 if relation in ("IS_INCLUDED", "BEGUN_BY") else 1 - support.pop("within")
        return weight * sum(support.values()) >= _MIN_SUPPORT[origin]

    proposals = (*_read_syntax(analysis, signals), *_read_network(analysis, stage))
    return list(filter(is_supported, proposals))


def _read_network(analysis: Analysis, stage: GraphStage) -> Iterator[Proposal]:
    """Yields the pairs that an annotator would link."""
    scored, ids, times = analysis.scored, analysis.ids, analysis.document.times
    # "Three weeks" in "three weeks after the storm" names a date, where the network sees a length.
    offsets = [analysis.index[times[index].id] for index in analysis.attachments.origins]
    is_likely = scored.linked >= MIN_LINK_PROBABILITY
    rows = np.flatnonzero(is_likely & ~np.isin(scored.pairs, offsets).any(axis=1))
    probabilities, outcomes = stage.score_rows(analysis, rows)
    # A link to a word that may be no event is worth less.
    certainties = np.concatenate([[1], analysis.encoding.event_probabilities, np.ones(len(times))])
    weights = np.sqrt(certainties[scored.mentions.origins[scored.pairs[rows]]].prod(axis=1))
    gains = weights * (outcomes[:, 2] + _ENTAILED_WEIGHT * outcomes[:, 1])
    is_chosen = (gains >= analysis.thresholds.link) & (probabilities.max(1) >= _MIN_FIRST_CHOICE)
    pairs, probabilities = scored.pairs[rows[is_chosen]], probabilities[is_chosen]
    # Links read from an event to a time, and from a time to the document date.
    kinds = scored.mentions.kinds[pairs]
    is_reversed = (pairs[:, 0] == 0) | ((kinds[:, 0] != EVENT) & (kinds[:, 1] == EVENT))
    pairs = np.where(is_reversed[:, None], pairs[:, ::-1], pairs)
    oriented = _orient_rows(probabilities, is_reversed).tolist()
    for (source, target), row in zip(pairs.tolist(), oriented, strict=True):
        yield Proposal(ids[source], ids[target], _rank_relations(row, _MIN_SECOND_CHOICE))


def _read_syntax(analysis: Analysis, signals: Mapping[int, Signal]) -> Iterator[Proposal]:
    dates = {time.id for time in analysis.document.times if not time.offset}
    for source, relation, target, word in analysis.syntactic_links:
        signal = signals[word].id if word is not None and word in signals else None
        # A stated date outranks a stated order.
        priority = 1.0 if target in dates else 0.0
        yield Proposal(source, target, [(relation, _SYNTAX_CONFIDENCE)], "syntax", signal, priority)


def _orient_rows(probabilities: Floats, is_reversed: Bools) -> Floats:
    inverted = probabilities[:, INVERTED[:RELATION_COUNT]]
    return np.where(is_reversed[:, None], inverted, probabilities)


def _rank_relations(probabilities: list[float], minimum: float) -> list[tuple[str, float]]:
    ranked = sorted(zip(TIMEML_RELATIONS, probabilities, strict=True), key=lambda pair: -pair[1])
    return ranked[:1] + [option for option in ranked[1:] if option[1] >= minimum]
