"""Mends the tree of a question that puts its main verb before the subject."""

from msgspec.structs import replace

from timeloom.events.tree import NOUNS, SUBJECTS, Tree
from timeloom.questions.reading.sentence import Sentence

_BEFORE_NOUN = ("DET", "ADJ", "NUM")


def with_subject_after(sentence: Sentence, verb: int) -> Sentence:
    """The noun after a question's finite verb is its subject. Treebanks have few such questions."""
    tree, language = sentence.tree, sentence.language
    form = tree.forms[verb]
    is_verb = tree.tags[verb] == "VERB" or (verb == 0 and language.has_form(form, "past"))
    if not is_verb or not language.has_form(form, "finite") or form in language["auxiliary"]:
        return sentence
    if (noun := _noun_after(sentence, verb)) is None:
        return sentence
    tags, heads, roles = list(tree.tags), list(tree.heads), list(tree.deprels)
    if heads[verb] == noun:
        heads[verb], roles[verb] = heads[noun], roles[noun]
    for other in tree.get_children(verb, *SUBJECTS):
        roles[other] = roles[other] if other == noun else "obj"
    tags[verb], heads[noun] = "VERB", verb
    roles[noun] = roles[noun] if roles[noun] in SUBJECTS else "nsubj"
    return replace(sentence, tree=Tree(tree.words, tags, heads, roles))


def _noun_after(sentence: Sentence, verb: int) -> int | None:
    """The first noun or pronoun, past the words that describe it or own it."""
    tree, language = sentence.tree, sentence.language
    for word in range(verb + 1, len(sentence) - 1):
        if word in sentence.timed:
            return None
        is_owner = tree.deprels[word] == "nmod:poss" and language.has_form(
            tree.forms[word], "owner"
        )
        if not is_owner and tree.tags[word] not in _BEFORE_NOUN:
            return word if tree.tags[word] in (*NOUNS, "PRON") else None
    return None
