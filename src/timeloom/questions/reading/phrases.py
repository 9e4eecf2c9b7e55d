"""The words that name a participant, or count it."""

from timeloom.events.tree import NOUNS
from timeloom.questions.reading.sentence import Sentence


def noun_phrase(sentence: Sentence, top: int) -> str:
    tree = sentence.tree
    if tree.tags[top] not in (*NOUNS, "PRON", "NUM", "SYM"):
        return sentence.phrase(top)
    start, end = tree.get_phrase_span(top)
    while end > top + 1 and (end - 1 in sentence.timed or tree.tags[end - 1] in ("ADP", "PUNCT")):
        end -= 1
    names = [
        each for each in tree.get_children(top, "appos") if sentence.is_name(each) and each >= end
    ]
    # The parser may leave the name in "the painter Jean Roy" outside its phrase.
    is_named = end == top + 1 < len(sentence) and tree.tags[top] == "NOUN" and sentence.is_name(end)
    while is_named and end < len(sentence) and sentence.is_name(end) and end not in sentence.timed:
        end += 1
    return tree.get_text(start, max(end, tree.get_phrase_span(names[0])[1]) if names else end)


def number_of(sentence: Sentence, top: int) -> str | None:
    """The words that say how many a noun is: "some 1,500", "a few hundred", "$7.8 million"."""
    tree = sentence.tree
    if top in sentence.timed:
        return None
    if tree.tags[top] in ("NUM", "SYM") or sentence.is_a(top, "amounts"):
        return noun_phrase(sentence, top)
    numbers = [word for word in tree.get_children(top, "nummod") if word not in sentence.timed]
    if not numbers:
        return None
    end = top + 1 if sentence.is_a(top, "measures") else max(tree.iter_subtree(numbers[-1])) + 1
    return tree.get_text(min(tree.get_phrase_span(top)[0], numbers[0]), end)
