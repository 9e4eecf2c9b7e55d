"""Reads a question: the kind of answer, and the events asked about."""

import re

from msgspec import Struct

from timeloom.document import Status
from timeloom.pipeline import Pipeline
from timeloom.questions.reading.descriptions import Description, describe
from timeloom.questions.reading.inversion import with_subject_after
from timeloom.questions.reading.sentence import Sentence
from timeloom.questions.reading.vocabulary import load_vocabulary


class Question(Struct, frozen=True):
    sentence: Sentence
    kind: str
    # Either has no words where the question's pattern has none for it.
    target: Description
    other: Description
    relation: str | None = None
    ordinal: str | None = None
    unit: str | None = None
    focus: str | None = None

    @property
    def forms(self) -> list[str]:
        """The words of the event that is asked about, without its constraints."""
        return [self.sentence.tree.forms[word] for word in self.target.words]

    @property
    def is_of_present(self) -> bool:
        """Whether it asks how things stand at the time of writing."""
        is_placed = self.target.constraints or any(own.phase for own in self.target.frames)
        return (self.has("be") or self.has("do")) and not (self.has("past") or is_placed)

    @property
    def expects(self) -> Status:
        negators = self.sentence.lexicon["negator"]
        adverbs = (w for w in self.target.words if self.sentence.tree.tags[w] in ("PART", "ADV"))
        if any(self.sentence.tree.forms[word] in negators for word in adverbs):
            return "negated"
        return "planned" if self.has("future") else "actual"

    def has(self, name: str) -> bool:
        """Whether the question's first auxiliary is of a class, such as "future"."""
        language, forms = self.sentence.language, self.sentence.tree.forms
        # Where any verb can open a question, its own ending gives the tense.
        if any(language.has_form(forms[word], name) for word in self.target.words[:1]):
            return True
        return (
            next((form for form in forms if form in language["auxiliary"]), None) in language[name]
        )


def parse(text: str, pipeline: Pipeline) -> Question | None:
    """The question, or None if it is of no kind that the language has a pattern for."""
    text, vocabulary = " ".join(text.split()), load_vocabulary(pipeline.lang)
    for pattern, replacement in vocabulary.language.rewrites:
        text = pattern.sub(replacement, text, count=1)
    if not any(map(str.isalnum, text)):
        return None
    # The network has seen few questions without their capital and their mark.
    text = f"{text[0].upper()}{text[1:].rstrip('?!. ')}?"
    sentence = read_sentence(text, pipeline)
    line = " ".join(sentence.tree.forms[:-1])
    for pattern, own in vocabulary.language.patterns:
        if match := pattern.fullmatch(line):
            groups = match.groupdict()
            a, b = (_words(match, name) if groups.get(name) else range(0) for name in "ab")
            sentence = with_subject_after(sentence, a.start) if a else sentence
            target, other = describe(sentence, a, bool(b)), describe(sentence, b)
            unit = groups.get("unit") and vocabulary.unit(groups["unit"])
            focus = groups.get("focus")
            return Question(
                sentence, own.kind, target, other, own.relation, own.ordinal, unit, focus
            )
    return None


def read_sentence(text: str, pipeline: Pipeline) -> Sentence:
    document, vocabulary = pipeline(text, only="times"), load_vocabulary(pipeline.lang)
    return Sentence.read(pipeline.network, vocabulary, document, (0, len(text)), document.times)


def _words(match: re.Match[str], name: str) -> range:
    first = match.string.count(" ", 0, match.start(name))
    return range(first, first + match[name].count(" ") + 1)
