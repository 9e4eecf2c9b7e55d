"""Words that may tell the same event though no list says so: by vectors, and by WordNet."""

import os
import re
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from timeloom.lang.wordnet import DEBIAN, Synset, WordNet
from timeloom.model.arrays import Floats
from timeloom.model.network import Network
from timeloom.questions.reading.vocabulary import Vocabulary
from timeloom.segments import split_words

_LEAST_COSINE = 0.6
_SENSES = 2
_shared_wordnet = cache(WordNet)
_METHODS_EXTRA = ("sklearn", "snowballstemmer")


def installed_wordnet() -> WordNet | None:
    """WordNet comes with the methods extra. A plain install answers alike on every machine."""
    folder = Path(os.environ.get("WNSEARCHDIR") or DEBIAN)
    is_there = (folder / "data.noun").is_file() and all(map(find_spec, _METHODS_EXTRA))
    return _shared_wordnet(folder) if is_there else None


class Paraphrases:
    def __init__(self, network: Network, vocabulary: Vocabulary) -> None:
        self._network, self._vocabulary = network, vocabulary
        self._wordnet = installed_wordnet() if vocabulary.language.words.wordnet else None

    def means(self, asked: str, found: str, is_noun: bool) -> str | None:
        """What says that two words are alike, if anything does."""
        vocabulary = self._vocabulary
        a, b = (vocabulary.lemma(word) for word in (asked, found))
        if self._wordnet and b in self._explaining(a, is_noun):
            return "wordnet"
        # Vectors put "buy" as near to "sell" as to "purchase". The lists know better.
        if vocabulary.is_listed(asked) and vocabulary.is_listed(found):
            return None
        # A prefix mostly turns a word's meaning: "unload", "disappear", "reopen".
        if a.endswith(b) or b.endswith(a):
            return None
        centre = _centre(self._network, vocabulary)
        x, y = (_vector(self._network, lemma) - centre for lemma in (a, b))
        cosine = float(x @ y) / float(np.linalg.norm(x) * np.linalg.norm(y))
        return "vectors" if cosine >= _LEAST_COSINE else None

    def _explaining(self, lemma: str, is_noun: bool) -> set[str]:
        """A word's synonyms, and for a noun the verbs of its gloss and of that gloss's nouns.

        Revenue is "the entire amount of income", and income is "the financial gain (earned...".
        """
        senses = self._senses(lemma, "NOUN" if is_noun else "VERB")
        found = {word for sense in senses for word in sense.words}
        if is_noun:
            own = {word for sense in senses[:1] for word in self._defining(sense)}
            deeper = (sense for word in own for sense in self._senses(word, "NOUN")[:1])
            language = self._vocabulary.language
            glossed = own.union(*map(self._defining, deeper))
            found |= glossed - language["performs"] - language["befalls"]
        return found

    def _senses(self, lemma: str, tag: str) -> list[Synset]:
        return self._wordnet.senses(lemma, tag)[:_SENSES] if self._wordnet else []

    def _defining(self, sense: Synset) -> set[str]:
        return {self._vocabulary.lemma(word) for word in re.findall(r"\w{4,}", sense.definition)}


@lru_cache(4)
def _centre(network: Network, vocabulary: Vocabulary) -> Floats:
    """What all lone words have in common."""
    vectors = [_vector(network, word) for word in vocabulary.common_words()[::4]]
    centre: Floats = np.mean(vectors, axis=0)
    return centre


@lru_cache(4096)
def _vector(network: Network, lemma: str) -> Floats:
    text = lemma.replace("_", " ").strip() or lemma
    words = split_words(text, [(0, len(text))])
    rows = network.encode(words, [(0, len(words))]).vectors.rows
    vector: Floats = rows.mean(axis=0, dtype=np.float32)
    return vector
