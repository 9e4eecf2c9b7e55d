"""Stacked timegraphs (chapters 5 to 7) as a method."""

from typing import Self

from msgspec.structs import replace

from timeloom.document import Link
from timeloom.methods.method import Lesson, Method
from timeloom.methods.pairs import Pairs
from timeloom.methods.parsing import Parsed
from timeloom.methods.thesis.labeller import CONFIGS, Labeller
from timeloom.methods.thesis.study import Study


class Stacked(Method, frozen=True):
    """A variant is a configuration's name, "four" for F2 with four classifiers, or "" for G2
    with selected features."""

    labeller: Labeller

    @classmethod
    def train(cls, lesson: Lesson) -> Self:
        guide = Study.of(lesson.tuning, lesson.work)
        if lesson.variant == "four":
            config = replace(CONFIGS["F2"], split="four")
        elif lesson.variant:
            config = CONFIGS[lesson.variant.upper()]
        else:
            config = next(iter(guide.select(CONFIGS["G2"])))
        return cls(Study.of(lesson.texts, lesson.work, guide).train(config))

    def label(self, text: Parsed, pairs: list[Link]) -> list[Link]:
        return self.labeller.links(Pairs([text], [pairs]))[0]
