"""The words that say that an event has happened more than once: "twice", "again", "resumed"."""

from collections.abc import Iterator

from timeloom.dating.dates import is_dating_link
from timeloom.questions.inference.evidence import Step
from timeloom.questions.inquiry import Inquiry
from timeloom.questions.matching.happenings import Happening, Moment
from timeloom.questions.reading.frames import Frame
from timeloom.questions.reading.library import Library

# The MLINKs and ALINKs that imply that the same thing has happened before.
_NOT_THE_FIRST = ("REPEATS", "PERSISTS", "CEASED", "CONTINUES", "REINITIATES")


def repetitions(inquiry: Inquiry, happening: Happening) -> Iterator[Step]:
    for moment in happening.starts:
        for word, relation, inference in modifiers(inquiry.library, moment):
            if relation in _NOT_THE_FIRST:
                text = inquiry.say("implied", modifier=word, event=inquiry.say.event(moment))
                yield Step.at(moment, inference, text)


def modifiers(library: Library, moment: Moment) -> Iterator[tuple[str, str, str]]:
    """The words that have an MLINK or ALINK to an event, with each one's relation and kind."""
    shelf = library.shelf(moment.document)
    names = {own.id: own.text for own in moment.document.signals}
    for link in shelf.links_of(moment.event.id) if moment.event else ():
        source = shelf.mentions.get(link.source)
        if link.kind in ("MLINK", "ALINK") and source is not moment.event and is_dating_link(link):
            word = source.text if source else names.get(link.source, link.source)
            yield word, link.relation, link.kind.lower()
    # TimeML has no MLINKs, so its modifiers are read from the tree.
    if match := moment.match:
        tree, meanings = match.sentence.tree, match.sentence.lexicon.modifiers
        for child in tree.get_children(match.found.head, "amod", "advmod", "det"):
            if relation := meanings.get(tree.forms[child]):
                yield tree.words[child], relation, "mlink"


def stated_count(frame: Frame) -> int:
    """The number in "twice" or "three times", or 0."""
    sentence, tree = frame.sentence, frame.sentence.tree
    words = sentence.language.words
    for word in (each for top in frame.words for each in tree.get_children(top)):
        for own in (word, *tree.get_children(word, "advmod")):
            if tree.forms[own] in words.counts and own not in sentence.timed:
                return words.counts[tree.forms[own]]
        if sentence.is_a(word, "occasions"):
            for form in tree.get_child_forms(word, "nummod"):
                return int(form) if form.isdecimal() else words.numbers.get(form, 0)
    return 0
