"""Cross-validates, selects and trains configurations, working out each thing once."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Self

import numpy as np
from msgspec.structs import replace

from timeloom.methods.linear import Classifiers, Examples, Learner, best_of
from timeloom.methods.measures import scored
from timeloom.methods.pairs import Pairs
from timeloom.methods.parsing import Parsed
from timeloom.methods.thesis.blocks import Blocks, chosen_features, timegraph_blocks
from timeloom.methods.thesis.graph import Inference
from timeloom.methods.thesis.labeller import (
    LABELS,
    Config,
    Labeller,
    gold_links,
    local_features,
)
from timeloom.methods.validation import FOLDS, Trial, Validated
from timeloom.methods.work import Work, digest_files

_GRAPH_CODE = [
    Path(__file__).with_name(f"{name}.py") for name in ("graph", "graph_features", "blocks")
]


class Study:
    """With a `guide`, costs are the ones that its cross-validation chose."""

    def __init__(
        self,
        pairs: Pairs,
        work: Work,
        guide: "Study | None" = None,
        labels: tuple[str, ...] = LABELS,
    ) -> None:
        self.pairs, self.work, self.guide, self.labels = pairs, work, guide, labels
        self.validate = cache(self._validate)
        self._local = cache(lambda names: local_features(pairs, names))
        self._nested = cache(self._nested_chances)
        # These are large, and one configuration after another uses the same.
        self._blocks = lru_cache(FOLDS)(self._timegraph_blocks)

    @classmethod
    def of(cls, texts: Sequence[Parsed], work: Work, guide: "Study | None" = None) -> Self:
        return cls(Pairs(texts, map(gold_links, texts)), work, guide)

    def examples(self, config: Config, fold: int | None = None) -> Examples:
        """Timegraphs hold answers from classifiers that saw neither their document nor `fold`."""
        pairs, features = self.pairs, self._local(config.local)
        if config.families:
            blocks = self._blocks(config.first_stage(), config.inference, config.time_time, fold)
            features = features + chosen_features(blocks, config.families, config.longest_path)
        return Examples(features, pairs.labels, pairs.groups(config.split), pairs.folds)

    def answers(self, config: Config) -> np.ndarray:
        return best_of(self.validate(config).chances, self.labels)

    def train(self, config: Config) -> Labeller:
        stages = dict.fromkeys((config.first_stage(), config))
        fitted = (
            Classifiers.fit(self.examples(each), self.labels, (self.guide or self)._learners(each))
            for each in self.work.each("training the stages", list(stages))
        )
        return Labeller(config, *fitted)

    def select(self, config: Config) -> dict[Config, float]:
        """Backward elimination, and the awareness F1 of each configuration that it tried.

        Shorter paths and then the loss of each family are tried in turn, and kept if they help.
        """
        tried = {config: self._awareness(config)}
        changes = [*range(config.longest_path - 1, 1, -1), *config.families]
        for change in self.work.each("selecting features", changes):
            best = max(tried, key=tried.__getitem__)
            if isinstance(change, int):
                other = replace(best, longest_path=change)
            else:
                other = replace(best, families=tuple(f for f in best.families if f != change))
            if other.families:
                tried[other] = self._awareness(other)
        return dict(sorted(tried.items(), key=lambda each: -each[1]))

    def _awareness(self, config: Config) -> float:
        return scored(self.pairs, self.answers(config)).f1

    def _learners(self, config: Config) -> dict[str, Learner]:
        """Those that cross-validation chose, and the default for a group that it did not meet."""
        return config.learners | self.validate(config).learners

    def _validate(self, config: Config) -> Validated:
        first = config.first_stage()
        if self.guide:
            learners = self.guide._learners(config)
        elif config.families:
            learners = self._learners(first)
        else:
            learners = config.learners
        trial = Trial(self.labels, learners, not self.guide, self.work)
        if not config.families:
            return trial.run(self.examples(config))
        inputs = digest_files(_GRAPH_CODE), self.validate(first).chances, config
        return trial.run_views(lambda fold: self.examples(config, fold), inputs)

    def _nested_chances(self, first: Config) -> np.ndarray:
        trial = Trial(self.labels, self._learners(first), False, self.work)
        return trial.nested(self.examples(first), self.validate(first).chances)

    def _timegraph_blocks(
        self, first: Config, inference: Inference, time_time: bool, fold: int | None
    ) -> Blocks:
        chances = self.validate(first).chances if fold is None else self._nested(first)[fold]
        return timegraph_blocks(self.pairs, chances, self.labels, inference, time_time)
