"""Trains the graph stage on what networks say about documents that they have not seen."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional as F

from timeloom.document import Document
from timeloom.events.lexicon import load_lexicon
from timeloom.links.analysis import analyze_pairs
from timeloom.links.graph_stage import MIN_LINK_PROBABILITY
from timeloom.links.scores import INVERTED
from timeloom.links.timegraph import RELATION_COUNT, Timegraph
from timeloom.model.arrays import Floats, Ints
from timeloom.model.directory import GRAPH_STAGE
from timeloom.model.network import Network
from timeloom.reasoner.interval_graph import IntervalGraph
from timeloom.reasoner.relations import TIMEML_RELATIONS, get_canonical_relation
from timeloom.segments import split_sentences, split_words

# What becomes of a link on a pair: the gold links lack it, only entail it, or state it.
_WRONG, _ENTAILED, _STATED = range(3)
_UNKNOWN = -100
_HIDDEN = 32
_STEPS = 300
_DECAY = 2e-3


class Evidence(NamedTuple):
    """For each pair: its features, its gold relation and its outcome, or `_UNKNOWN`."""

    features: Floats
    relations: Ints
    outcomes: Ints


def gather(network: Network, documents: Iterable[Document]) -> list[Evidence]:
    lang = network.settings.lang
    lexicon, found = load_lexicon(lang), []
    for document in documents:
        gold = [
            (link.source, get_canonical_relation(link.relation), link.target)
            for link in document.links
            if link.kind == "TLINK" and get_canonical_relation(link.relation) in TIMEML_RELATIONS
            if link.source != link.target
        ]
        pairs = [(source, target) for source, _, target in gold]
        words = split_words(document.text, split_sentences(document.text, lang), lang)
        if not gold or not document.events:
            continue
        analysis = analyze_pairs(network, lexicon, document, words, pairs)
        scored, ids = analysis.scored, analysis.ids
        stated, backwards = analysis.find_rows(pairs)
        labels = np.array([TIMEML_RELATIONS.index(relation) for _, relation, _ in gold])
        relations = np.full(len(scored.pairs), _UNKNOWN)
        relations[stated] = np.where(backwards, INVERTED[labels], labels)
        likely = scored.linked >= MIN_LINK_PROBABILITY
        rows = np.flatnonzero(likely | (relations >= 0))
        features = Timegraph(analysis).compute_features(rows)
        best = features[:, :RELATION_COUNT].argmax(axis=1)
        graph: IntervalGraph[str, str] = IntervalGraph()
        for link in gold:
            graph.add(*link, link[1])
        entailed = [
            graph.entails(ids[a], TIMEML_RELATIONS[label], ids[b])
            for (a, b), label in zip(scored.pairs[rows].tolist(), best.tolist(), strict=True)
        ]
        outcomes = np.where(relations[rows] == best, _STATED, np.where(entailed, _ENTAILED, _WRONG))
        found.append(
            Evidence(features, relations[rows], np.where(likely[rows], outcomes, _UNKNOWN))
        )
    return found


def fit_graph_stage(evidence: Sequence[Evidence], folder: Path, seed: int) -> None:
    """Starts from the network's own answer, and departs from it only as the evidence demands."""
    features, relations, outcomes = (
        torch.from_numpy(np.concatenate(part)) for part in zip(*evidence, strict=True)
    )
    torch.manual_seed(seed)
    size, outputs = features.shape[1], RELATION_COUNT + 3
    weights = {
        "hidden": torch.randn(size, _HIDDEN) * 0.05,
        "hidden_bias": torch.zeros(_HIDDEN),
        "output": torch.zeros(_HIDDEN, outputs),
        "direct": torch.zeros(size, outputs),
        "bias": torch.zeros(outputs),
    }
    own = torch.zeros(size, outputs)
    own[:RELATION_COUNT, :RELATION_COUNT] = torch.eye(RELATION_COUNT)
    trust = torch.ones(())
    parameters = [each.requires_grad_() for each in (*weights.values(), trust)]
    optimizer = torch.optim.Adam(parameters, lr=0.02)
    for step in range(_STEPS):
        optimizer.param_groups[0]["lr"] = 0.02 * (1 - step / _STEPS)
        hidden = (features @ weights["hidden"] + weights["hidden_bias"]).tanh()
        scores = features @ (weights["direct"] + trust * own) + hidden @ weights["output"]
        scores = scores + weights["bias"]
        loss = F.cross_entropy(scores[:, :RELATION_COUNT], relations, ignore_index=_UNKNOWN)
        loss = (
            loss
            + F.cross_entropy(
                scores[:, RELATION_COUNT:], outcomes, ignore_index=_UNKNOWN
            ).nan_to_num()
        )
        penalty = sum(weights[name].square().sum() for name in ("hidden", "output", "direct"))
        optimizer.zero_grad()
        torch.autograd.backward(loss + _DECAY * penalty)
        optimizer.step()
    weights["direct"] = weights["direct"] + trust * own
    arrays = {name: each.detach().numpy() for name, each in weights.items()}
    np.savez(folder / GRAPH_STAGE, allow_pickle=False, **arrays)
