"""The thesis's counts of links and of inferred relations."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from timeloom.methods.pairs import KINDS, TIME_TIME, Pairs
from timeloom.methods.tables import Ours
from timeloom.methods.tables.lab import Lab
from timeloom.methods.thesis.blocks import timegraph_blocks
from timeloom.methods.thesis.graph import graphs
from timeloom.methods.thesis.graph_features import LENGTHS
from timeloom.methods.thesis.labeller import CONFIGS, LABELS


def multi_path(lab: Lab) -> Ours:
    pairs = _counted(lab)
    certain = (pairs.labels[:, None] == np.array(LABELS)).astype(np.float32)
    blocks = timegraph_blocks(pairs, certain, LABELS, "none", times=False)
    joined = np.any([np.diff(blocks["OP", length].indptr) for length in LENGTHS], axis=0)
    groups = pairs.groups("two")
    parts = [groups != TIME_TIME, groups == "E-E", groups == "E-T"]
    return Ours(
        {
            "All TLINKs": [int(part.sum()) for part in parts],
            "Multi-path TLINKs": [int(joined[part].sum()) for part in parts],
            "Percentage": [100 * joined[part].mean() for part in parts],
        }
    )


def relations(lab: Lab) -> Ours:
    names = "Original", "Partial inference", "Full inference", "Time-time, partial inference"
    return Ours({name: [own.total()] for name, own in zip(names, _relations(lab), strict=True)})


def relations_by_type(lab: Lab) -> Ours:
    counts = list(_relations(lab))
    return Ours({label: [own[label] for own in counts] for label in LABELS})


def by_relation(lab: Lab) -> Ours:
    counts = Counter(_counted(lab).labels.tolist())
    return Ours({label: [counts[label]] for label in LABELS})


def by_kind(lab: Lab) -> Ours:
    counts = Counter(_counted(lab).groups("four").tolist())
    return Ours({**{kind: [counts[kind]] for kind in KINDS[:4]}, "Total": [counts.total()]})


def _counted(lab: Lab) -> Pairs:
    """The thesis counts no links between times."""
    pairs = lab.timebank.pairs
    own = zip(pairs.texts, pairs.links, strict=True)
    return Pairs(
        pairs.texts, ([a for a in links if a.source in text.events] for text, links in own)
    )


def _relations(lab: Lab) -> Iterator[Counter[str]]:
    """The gold links, and then the edges, in both directions, that the first stage leads to."""
    yield Counter(_counted(lab).labels.tolist())
    pairs, chances = lab.timebank.pairs, lab.timebank.validate(CONFIGS["A2"]).chances
    for config in (CONFIGS[name] for name in ("C2", "E2", "D2")):
        counts = sum(
            graph.densify(config.inference, config.time_time).options.sum(axis=(0, 1))
            for text, links, rows in zip(pairs.texts, pairs.links, pairs.rows, strict=True)
            for _, graph in graphs(text, links, chances[rows], LABELS)
        )
        yield Counter(dict(zip(LABELS, np.asarray(counts).tolist(), strict=True)))
