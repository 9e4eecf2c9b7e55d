"""The local and the stacked classifiers, in the configurations of table 6.4."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from scipy.sparse import csr_array

from timeloom.document import Link
from timeloom.methods.linear import Classifiers, Learner, best_of, union
from timeloom.methods.pairs import MERGED, SPLITS, UNLINKED, Pairs, relabelled
from timeloom.methods.parsing import Parsed
from timeloom.methods.thesis import local
from timeloom.methods.thesis.blocks import chosen_features, timegraph_blocks
from timeloom.methods.thesis.graph import Inference
from timeloom.methods.thesis.graph_features import (
    LENGTHS,
    PATH_FAMILIES,
    PROBABILITY_FAMILIES,
)
from timeloom.reasoner.relations import TIMEML_RELATIONS

# The thesis counts IDENTITY as SIMULTANEOUS, and keeps DURING apart.
LABELS = (*TIMEML_RELATIONS, "DURING")
_NAMES = MERGED | {"DURING": "DURING", "DURING_INV": "DURING"}
GRAPH_FAMILIES = ("ADJ", *PATH_FAMILIES)
_LOCAL = {
    "baseline": local.baseline,
    "phrases": local.phrase_structure,
    "predicates": local.predicate_argument,
}


class Config(Struct, frozen=True):
    """Without `families` of timegraph features, there is no second stage."""

    local: tuple[str, ...] = tuple(_LOCAL)
    families: tuple[str, ...] = ()
    inference: Inference = "none"
    time_time: bool = False
    longest_path: int = max(LENGTHS)
    split: str = "two"
    balance: float = 0.0

    @property
    def learners(self) -> dict[str, Learner]:
        """For each classifier, before a cost has been chosen."""
        return dict.fromkeys(SPLITS[self.split], Learner(balance=self.balance))

    def first_stage(self) -> "Config":
        return Config(self.local, split=self.split, balance=self.balance)


_STAGES = {
    "A": Config(),
    "B": Config(families=GRAPH_FAMILIES),
    "C": Config(families=GRAPH_FAMILIES, inference="partial"),
    "D": Config(families=GRAPH_FAMILIES, inference="partial", time_time=True),
    "E": Config(families=GRAPH_FAMILIES, inference="full"),
    "F": Config(families=GRAPH_FAMILIES + PROBABILITY_FAMILIES, inference="partial"),
    "G": Config(
        families=GRAPH_FAMILIES + PROBABILITY_FAMILIES, inference="partial", time_time=True
    ),
}
CONFIGS = {f"{name}1": replace(each, local=("baseline",)) for name, each in _STAGES.items()}
CONFIGS |= {f"{name}2": each for name, each in _STAGES.items()}


def gold_links(text: Parsed) -> list[Link]:
    """A document's TLINKs under the thesis's labels."""
    return relabelled(text, _NAMES)


def local_features(pairs: Pairs, names: tuple[str, ...]) -> csr_array:
    return union([_LOCAL[name](pairs) for name in names])


class Labeller(Struct, frozen=True):
    """A configuration, trained."""

    config: Config
    first: Classifiers
    second: Classifiers | None = None

    def get_probabilities(self, pairs: Pairs) -> np.ndarray:
        config = self.config
        features, groups = local_features(pairs, config.local), pairs.groups(config.split)
        chances = self.first.get_probabilities(features, groups)
        if self.second is None:
            return chances
        labels = self.first.labels
        blocks = timegraph_blocks(pairs, chances, labels, config.inference, config.time_time)
        graph = chosen_features(blocks, config.families, config.longest_path)
        return self.second.get_probabilities(features + graph, groups)

    def links(self, pairs: Pairs, keep_all: bool = True) -> list[list[Link]]:
        """Each document's pairs with their likeliest labels. UNKNOWN drops a pair, if it may."""
        chances, labels = self.get_probabilities(pairs), self.first.labels
        if keep_all:
            chances[:, np.array(labels) == UNLINKED] = 0
        return pairs.answers(best_of(chances, labels), chances.max(axis=1))
