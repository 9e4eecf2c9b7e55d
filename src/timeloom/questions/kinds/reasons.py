"""Why: from a factive link, or from a clause that gives a cause or a purpose."""

from collections.abc import Iterator

from timeloom.events.tree import ROOT, SUBJECTS
from timeloom.questions.answer import Answer
from timeloom.questions.inquiry import Inquiry
from timeloom.questions.kinds.participants import Filler, filled
from timeloom.questions.matching.matcher import Match
from timeloom.questions.reading.library import Library
from timeloom.questions.reading.parsing import Question
from timeloom.questions.reading.sentence import Sentence


def why(inquiry: Inquiry, question: Question) -> Answer:
    def fillers(match: Match) -> Iterator[Filler]:
        for word in match.found.words:
            for phrase, top in reasons_for(inquiry.library, match.sentence, word):
                yield phrase, match.sentence, top

    return filled(inquiry, question, question.target, fillers, "no_reason")


def reasons_for(
    library: Library, sentence: Sentence, word: int, surely: bool = False
) -> Iterator[tuple[str, int]]:
    """The phrases of a sentence that say why a word's event happened, each with its top word.

    `surely` leaves out those that are reasons only if one is asked for, as "over pay" is.
    """
    tree = sentence.tree
    for top in (*_stated(sentence, word, surely), *_factive(library, sentence, word, surely)):
        yield sentence.phrase(top), top
    above = ROOT if surely else tree.heads[word]
    if above != ROOT and sentence.is_a(above, "causing"):
        causes = tree.get_children(above, "obl:agent") or tree.get_children(above, "nsubj", "csubj")
        yield from ((sentence.phrase(top), top) for top in causes if top != word)
    is_result = sentence.has(word, "result_marks")
    if above != ROOT and is_result and (start := min(tree.iter_subtree(above))) < above < word:
        end = min(tree.iter_subtree(word))
        yield tree.get_text(start, max(end, above + 1)).rstrip(" ,;"), above


def _stated(sentence: Sentence, word: int, surely: bool) -> Iterator[int]:
    tree, language = sentence.tree, sentence.language
    lexicon = sentence.lexicon
    is_shared = tree.deprels[word] == "conj" and not tree.get_children(word, *SUBJECTS)
    tops = [word, *tree.get_children(word, "obj"), *[tree.heads[word]] * is_shared]
    below = [
        child for top in tops for child in tree.get_children(top, "advcl", "obl", "nmod", "acl")
    ]
    below = [child for child in below if child not in sentence.timed]
    for child in below:
        first = min(
            each for each in tree.iter_subtree(child) if tree.tags[each] != "PUNCT" or each == child
        )
        if sentence.is_a(first, "reason_marks") or sentence.is_a(child, "reason_verbs"):
            yield child
    for child in [] if surely else below:
        preposition, role = sentence.preposition(child), tree.deprels[child]
        is_purpose = (
            role in ("advcl", "acl") and preposition in lexicon["infinitive"] | lexicon["purpose"]
        )
        is_cause = preposition in language["reason_prepositions"] and not sentence.is_name(child)
        if is_purpose or (is_cause and tree.heads[child] == word):
            yield child


def _factive(library: Library, sentence: Sentence, word: int, surely: bool) -> Iterator[int]:
    """What an event presupposes, as "protest" does "the killings"."""
    event = sentence.events.get(word)
    links = library.shelf(sentence.document).links_of(event.id) if event else []
    facts = {link.target for link in links if link.relation == "FACTIVE"}
    if sentence.is_a(word, "reacting") or not (surely or sentence.is_a(word, "knowing")):
        yield from (
            own for own, other in sentence.events.items() if other.id in facts and own != word
        )
    if sentence.is_a(word, "reacting"):
        tree = sentence.tree
        yield from tree.get_children(word, "obj")
        against = sentence.language["reacting_prepositions"]
        yield from (own for own in tree.get_children(word) if sentence.preposition(own) in against)
