"""The dependency trees of a text, in Universal Dependencies' terms. Nodes are word indices."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator

from timeloom.document import Span
from timeloom.model.labels import DEPENDENCIES, WORD_HEADS
from timeloom.model.network import EncoderOutput
from timeloom.segments import Words

ROOT = -1
SUBJECTS = ("nsubj", "nsubj:pass", "csubj", "expl")
AUXILIARIES = ("aux", "aux:pass", "cop")
# The deprels of a word that only restricts a noun, as in "the 1998 law".
MODIFIER_DEPRELS = ("compound", "nummod", "amod", "nmod:poss", "appos")
NOUNS = ("NOUN", "PROPN")
_NOUN_PHRASE_DEPRELS = frozenset(
    {"det", "amod", "compound", "flat", "nmod:poss", "nummod", "case", "nmod", "conj", "cc"}
)


class Tree:
    """One tree or more for each sentence. A root's head is `ROOT`."""

    def __init__(self, words: Words, tags: list[str], heads: list[int], deprels: list[str]) -> None:
        self.words, self.tags, self.deprels = words, tags, deprels
        self.forms = words.get_forms()
        self.heads = _break_cycles(heads, tags, deprels, words)
        self._children: dict[int, list[int]] = {}
        for word, head in enumerate(self.heads):
            if head == ROOT:
                deprels[word] = "root"
            else:
                self._children.setdefault(head, []).append(word)
                # The parser may take the sum in "earned $5 million" for an adverbial.
                if head == word - 1 and tags[word] == "SYM" and deprels[word] == "obl":
                    deprels[word] = "obj"

    @classmethod
    def from_encoder_output(cls, words: Words, output: EncoderOutput) -> "Tree":
        tags = [WORD_HEADS["tag"][tag] for tag in output.predict_labels("tag").tolist()]
        deprels = [DEPENDENCIES[label] for label in output.dependencies.tolist()]
        return cls(words, tags, output.heads.tolist(), deprels)

    def get_children(self, word: int, *deprels: str) -> list[int]:
        """The dependents of `word` with one of `deprels`, or all of them if none is given."""
        children, matches = self._children.get(word, []), []
        if not deprels:
            return children
        # Hot path: before Python 3.12, a comprehension costs a function call.
        for child in children:
            if self.deprels[child] in deprels:
                matches.append(child)
        return matches

    def get_child_forms(self, word: int, *deprels: str) -> set[str]:
        return set(map(self.forms.__getitem__, self.get_children(word, *deprels)))

    def get_form(self, word: int) -> str:
        """The normalized form, or "" if `word` is out of range."""
        return self.forms[word] if 0 <= word < len(self.forms) else ""

    def get_sentence_range(self, word: int) -> Span:
        sentence = self.words.sentence_indices[word]
        return self.words.breaks[sentence], self.words.breaks[sentence + 1]

    def iter_subtree(self, word: int) -> Iterator[int]:
        """Yields `word` and its descendants."""
        stack = [word]
        while stack:
            yield (word := stack.pop())
            stack += self.get_children(word)

    def iter_ancestors(self, word: int) -> Iterator[int]:
        """Yields `word` and its ancestors."""
        while word != ROOT:
            yield word
            word = self.heads[word]

    def find_span_head(self, start: int, end: int) -> int:
        """The syntactic head of the words [start, end)."""
        if end - start == 1:
            return start
        roots = [word for word in range(start, end) if not start <= self.heads[word] < end]
        return max(roots, key=lambda word: (self.deprels[word] in ("obl", "nmod", "advmod"), -word))

    def get_subject(self, word: int) -> int | None:
        """A predicate's subject, or the one that it inherits from its head."""
        while not (subjects := self.get_children(word, *SUBJECTS)):
            deprel, head = self.deprels[word], self.heads[word]
            if deprel in ("acl", "acl:relcl"):
                return head
            if deprel not in ("conj", "xcomp", "advcl"):
                return None
            if deprel == "xcomp" and (objects := self.get_children(head, "obj", "iobj")):
                return objects[0]
            word = head
        return subjects[0]

    def get_phrase_span(self, word: int) -> Span:
        """The words of a noun phrase, without its clauses, appositions and preposition."""
        parts = [
            part
            for child in self.get_children(word, *_NOUN_PHRASE_DEPRELS)
            if self.deprels[child] != "case" and not word < self.heads[word] < child
            for part in self.iter_subtree(child)
        ]
        start, end = min([word, *parts]), max([word, *parts]) + 1
        delimiters = ',;:"“”' if ")" in self.forms[start:word] else ',;:"“”('
        cuts = [index for index in range(start, end) if self.forms[index] in delimiters]
        start = max([start, *(index + 1 for index in cuts if index < word)])
        return start, min([end, *(index for index in cuts if index > word)])

    def get_character_span(self, start: int, end: int) -> Span:
        return self.words.starts[start], self.words.ends[end - 1]

    def get_text(self, start: int, end: int) -> str:
        """The source text of the words [start, end), with whitespace collapsed."""
        return " ".join(self.words.text[slice(*self.get_character_span(start, end))].split())


def _break_cycles(heads: list[int], tags: list[str], deprels: list[str], words: Words) -> list[int]:
    """Heads are predicted independently, so they can form cycles. Attaches each to a root."""
    roots = defaultdict(list)
    for word in (word for word, head in enumerate(heads) if word == head):
        roots[words.sentence_indices[word]].append(word)
    visited_from = [ROOT] * len(heads)
    for start in range(len(heads)):
        word = start
        while word != ROOT and visited_from[word] == ROOT:
            visited_from[word] = start
            word = heads[word]
        if word == ROOT or visited_from[word] != start:
            continue
        cycle = [word]
        while heads[cycle[-1]] != word:
            cycle.append(heads[cycle[-1]])
        head = min(cycle, key=lambda word: (tags[word] != "VERB", word))
        # A sentence that spans several windows has a root in each, so the nearest is chosen.
        candidates = roots[words.sentence_indices[head]] if len(cycle) > 1 else []
        index = bisect(candidates, head)
        neighbors = candidates[max(index - 1, 0) : index + 1]
        heads[head] = min(neighbors, key=lambda root: abs(root - head), default=ROOT)
        deprels[head] = "parataxis" if tags[head] == "VERB" else "dep"
    return heads
