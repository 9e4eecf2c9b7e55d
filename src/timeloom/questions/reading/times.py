"""The times of a sentence that belong to some of its words."""

from collections.abc import Iterable

from timeloom.document import Span, Time
from timeloom.events.tree import ROOT
from timeloom.questions.reading.sentence import Sentence

_SEPARATING = {"VERB", "AUX", "PUNCT", "CCONJ", "SCONJ"}
_CLIMBS = 3


def time_after(sentence: Sentence, word: int) -> tuple[Time, Span] | None:
    """The first time after a word, if no other event or clause comes between."""
    for time, place in sentence.times:
        if place[0] > word:
            between = range(word + 1, place[0])
            tags = {sentence.tree.tags[each] for each in between}
            is_apart = tags & _SEPARATING or any(map(sentence.names_event, between))
            return None if is_apart else (time, place)
    return None


def times_of(sentence: Sentence, words: Iterable[int]) -> list[tuple[Time, int]]:
    """The times of any type that hang from one of the words, each with its top word."""
    tree, own, found = sentence.tree, set(words), []
    for time, place in sentence.times:
        word = top = tree.find_span_head(*place)
        for _ in range(_CLIMBS):
            word = tree.heads[word]
            if word in own:
                found.append((time, top))
            if word in own or word == ROOT or tree.tags[word] == "VERB":
                break
    for time, place in filter(None, (time_after(sentence, word) for word in own)):
        if time.type == "SET" and all(time is not each for each, _ in found):
            found.append((time, tree.find_span_head(*place)))
    return found


def has_range(sentence: Sentence, words: Iterable[int]) -> bool:
    """Whether a date of one of `words` opens or closes a range: "from May", "between 1712 and"."""
    signals, time_signals = sentence.language.signals, sentence.language.time_signals
    prepositions = (
        (sentence.preposition(head) or "",)
        for time, head in times_of(sentence, words)
        if time.type in ("DATE", "TIME")
    )
    relations = (signals.get(phrase) or time_signals.get(phrase) for phrase in prepositions)
    return any(relation in ("since", "until", "between") for relation in relations)
