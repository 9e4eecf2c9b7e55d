"""UTTime (chapter 4): rules propose pairs, and the local classifiers label or drop them."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from timeloom.document import DOCUMENT_DATE, Link
from timeloom.methods.method import Lesson, Method
from timeloom.methods.pairs import UNLINKED, Pairs, inverted, nearby, unlabelled
from timeloom.methods.parsing import Parsed
from timeloom.methods.thesis.labeller import LABELS, Config, Labeller, gold_links
from timeloom.methods.thesis.study import Study


class Run(NamedTuple):
    hybrid: bool = False
    inverse: bool = False
    config: Config = Config()


# The thesis does not give its weights. Five in six proposed pairs are UNKNOWN, and on held-out
# training documents these raise the hybrid's F1 by four points or more.
_WEIGHTED = Config(balance=0.5)
# The five runs that went to TempEval-3.
RUNS = {
    "1": Run(),
    "2": Run(config=_WEIGHTED),
    "3": Run(inverse=True),
    "4": Run(hybrid=True, config=_WEIGHTED),
    "5": Run(hybrid=True, inverse=True, config=_WEIGHTED),
}


def rule_pairs(text: Parsed) -> list[Link]:
    """Each event with the date, its sentence's times, and its own and the next one's events."""
    events, sentences = text.events, text.sentences
    pairs = [(id, DOCUMENT_DATE) for id in events]
    for first, second in nearby(text, reach=1):
        if first in events and second in events:
            pairs.append((first, second))
        elif sentences[first] == sentences[second] and (first in events or second in events):
            pairs.append((first, second) if first in events else (second, first))
    return unlabelled(pairs)


def taught_links(text: Parsed, run: Run) -> list[Link]:
    links = gold_links(text)
    if run.inverse:
        links += list(map(inverted, links))
    if run.hybrid:
        linked = {frozenset((link.source, link.target)) for link in links}
        proposed = ((link.source, link.target) for link in rule_pairs(text))
        links += unlabelled((pair for pair in proposed if frozenset(pair) not in linked), UNLINKED)
    return links


def study_run(
    texts: Sequence[Parsed], run: Run, guide: Study, asked: Sequence[list[Link]] = ()
) -> Study:
    """The run's training pairs, followed in each document by those `asked` about."""
    links = [taught_links(text, run) for text in texts]
    for own, more in zip(links, asked, strict=False):
        own += more
    return Study(Pairs(texts, links), guide.work, guide, (*LABELS, UNLINKED))


class UTTime(Method, frozen=True):
    """A variant is a run's number. "" labels given pairs as run 1, and finds pairs as run 5."""

    labeller: Labeller
    finder: Labeller

    @classmethod
    def train(cls, lesson: Lesson) -> Self:
        guide = Study.of(lesson.tuning, lesson.work)
        runs = [RUNS[number] for number in lesson.variant or "15"]
        models = [study_run(lesson.texts, run, guide).train(run.config) for run in runs]
        return cls(models[0], models[-1])

    def find(self, text: Parsed) -> list[Link]:
        return self.finder.links(Pairs([text], [rule_pairs(text)]), keep_all=False)[0]

    def label(self, text: Parsed, pairs: list[Link]) -> list[Link]:
        return self.labeller.links(Pairs([text], [pairs]))[0]
