"""What several tables share, each thing worked out once."""

from functools import cached_property

import numpy as np

from timeloom.methods.linear import best_of
from timeloom.methods.pairs import TIME_TIME, Pairs
from timeloom.methods.thesis.labeller import Labeller, gold_links
from timeloom.methods.thesis.study import Study
from timeloom.methods.training import Trainer


class Lab(Trainer):
    @cached_property
    def timebank(self) -> Study:
        """It chooses every setting: AQUAINT's near-duplicates would mislead cross-validation."""
        return Study.of(self.texts("timebank"), self.work)

    @cached_property
    def tbaq(self) -> Study:
        return Study.of(self.texts("tbaq"), self.work, self.timebank)

    @cached_property
    def platinum(self) -> Pairs:
        texts = self.texts("platinum")
        return Pairs(texts, map(gold_links, texts))

    def test(self, labeller: Labeller) -> np.ndarray:
        """The label of each of platinum's pairs."""
        return best_of(labeller.get_probabilities(self.platinum), labeller.first.labels)


def right(pairs: Pairs, answers: np.ndarray) -> np.ndarray:
    """Whether each answer is right, leaving out links between times, as the papers do."""
    own: np.ndarray = (answers == pairs.labels)[pairs.groups("two") != TIME_TIME]
    return own
