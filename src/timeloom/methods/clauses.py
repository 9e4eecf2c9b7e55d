"""Lapata and Lascarides's features of a clause, which Harabagiu and Bejan use too."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from timeloom.events.tree import AUXILIARIES, Tree
from timeloom.lang.wordnet import HYPERNYM, Synset, WordNet
from timeloom.methods.parsing import Parsed
from timeloom.methods.paths import ancestry, phrases
from timeloom.methods.words import WORDS

_MODALITIES = ("future", "ability", "possibility", "obligation")
MODALS = {word: name for name in _MODALITIES for word in WORDS[name]}
_OTHER_CLAUSES = ("advcl", "acl:relcl", "ccomp", "parataxis")
_ARGUMENTS = ("nsubj", "nsubj:pass", "obj", "iobj", "obl", "advmod", "ccomp", "xcomp")
_MANY = 3


def clause_words(tree: Tree, verb: int) -> list[int]:
    """A predicate and what lies below it, without other clauses."""
    words = [verb]
    for word in words:
        words += [child for child in tree.get_children(word) if not _heads_clause(tree, child)]
    return words


def modified_event(text: Parsed, time: str) -> tuple[str, int] | None:
    """The verb of which a time is a temporal argument, and the word that heads that argument."""
    tree = text.tree
    above = ancestry(tree, text.heads[time])
    for argument, word in pairwise(above):
        if tree.tags[word] == "VERB":
            return (text.event_at[word], argument) if word in text.event_at else None
    return None


def clause_features(text: Parsed, verb: int, hidden: int | None = None) -> dict[str, list[str]]:
    """The features of each family. The word `hidden` gives none."""
    tree, wordnet = text.tree, text.wordnet
    words = [word for word in clause_words(tree, verb) if word != hidden]
    verbs, nouns, adjectives = (
        [text.lemma(word) for word in words if tree.tags[word] == tag]
        for tag in ("VERB", "NOUN", "ADJ")
    )
    verb_senses = [sense for lemma in verbs for sense in wordnet.senses(lemma, "VERB")[:1]]
    noun_senses = [sense for lemma in nouns for sense in wordnet.senses(lemma, "NOUN")[:1]]
    counts = Counter(label for word in words for label in phrases(tree, word)[:1])
    counts["PP"] = sum(tree.deprels[word] == "case" for word in words)
    arguments = (child for child in tree.get_children(verb, *_ARGUMENTS) if child != hidden)
    return {
        "verb": verbs or ["be"],
        "verb class": [str(sense.file) for sense in verb_senses],
        "verb hypernym": [str(_topmost(wordnet, sense).offset) for sense in verb_senses],
        "noun": nouns,
        "noun class": [str(sense.file) for sense in noun_senses],
        "adjective": adjectives,
        "temporal": list(temporal_signature(text, verb)),
        "syntactic": [f"{name} {min(counts[name], _MANY)}" for name in ("NP", "VP", "PP", "ADJP")],
        "argument": [
            " ".join([tree.deprels[child], *sorted(tree.get_child_forms(child, "case"))])
            for child in arguments
        ],
    }


def temporal_signature(text: Parsed, verb: int) -> Iterator[str]:
    tree = text.tree
    modals = sorted(
        MODALS[form] for form in tree.get_child_forms(verb, *AUXILIARIES) & MODALS.keys()
    )
    yield from (f"{name} {text.guesses[name][verb]}" for name in ("tense", "aspect"))
    yield f"modality {modals}"
    yield f"passive {bool(tree.get_children(verb, 'aux:pass', 'nsubj:pass'))}"
    yield f"negated {bool(tree.get_child_forms(verb) & text.lexicon['negator'])}"


def _heads_clause(tree: Tree, word: int) -> bool:
    role = tree.deprels[word]
    return role in _OTHER_CLAUSES or (role == "conj" and tree.tags[word] == "VERB")


def _topmost(wordnet: WordNet, sense: Synset) -> Synset:
    """A finer class than WordNet's fifteen. It stands in for Levin's, which are not free."""
    # WordNet 3.0 has a ring of verbs that are each other's hypernyms.
    seen = set()
    while above := [to for kind, to in sense.pointers if kind == HYPERNYM and to not in seen]:
        seen.add(above[0])
        sense = wordnet.synset("verb", above[0])
    return sense
