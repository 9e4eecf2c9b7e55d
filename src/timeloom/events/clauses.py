"""Extracts the clause that expresses an event, for its row in a chronology."""

from timeloom.document import Span
from timeloom.events.cues import Cues
from timeloom.events.tree import AUXILIARIES, NOUNS, ROOT, SUBJECTS

_KEPT_PUNCTUATION = frozenset("$%£€#")
_BRACKET_PAIRS = {"(": ")", "[": "]", "“": "”", '"': '"', "``": "''"}
_MIN_SUBCLAUSE_WORDS = 3
_INTERVENING_DEPRELS = frozenset({*SUBJECTS, "acl"})
_FUNCTION_DEPRELS = ("cc", "mark", "punct")
_SUBORDINATOR_CLASSES = (
    *("condition", "conditional_conjunction", "infinitive", "purpose", "governed_preposition"),
    *("negator", "negating_preposition", "replaces", "clause_mark"),
)


class Clauses:
    """A subtree without events is never split off."""

    def __init__(self, cues: Cues) -> None:
        self._tree, self._lexicon, self._tenses = cues.tree, cues.lexicon, cues.tenses
        self._cues = cues
        self._event_ancestors: set[int] = set()
        for word in cues.tenses:
            while word != ROOT and word not in self._event_ancestors:
                self._event_ancestors.add(word)
                word = cues.tree.heads[word]
        # Plain dicts: caching bound methods creates a reference cycle that keeps the tree alive.
        self._independence: dict[int, bool] = {}
        self._spans: dict[int, tuple[Span, ...]] = {}

    def get_spans(self, word: int) -> tuple[Span, ...]:
        """The character spans, in order, of the clause that contains `word`."""
        while not self._is_independent(word):
            word = self._tree.heads[word]
        if word not in self._spans:
            self._spans[word] = self._build_spans(word)
        return self._spans[word]

    def _is_independent(self, word: int) -> bool:
        if word not in self._independence:
            self._independence[word] = self._compute_independence(word)
        return self._independence[word]

    def _compute_independence(self, word: int) -> bool:
        tree, lexicon = self._tree, self._lexicon
        deprel, head = tree.deprels[word], tree.heads[word]
        if head == ROOT:
            return True
        if word not in self._event_ancestors or not self._is_finite(word):
            return False
        if self._is_fragment(word) or not self._is_delimited(word):
            return False
        has_pronoun = self._find_relative_pronoun(word) is not None
        if deprel != "ccomp" and has_pronoun and not self._find_inherited_subject(word):
            return False
        if deprel == "advcl":
            return not self._is_subordinate(word) and not self._is_inverted(word)
        if deprel == "ccomp":
            negators = tree.get_child_forms(head, "advmod") & lexicon["negator"]
            return tree.forms[head] in lexicon["reports"] and not negators
        if deprel == "conj":
            return not self._depends_on_conjunct(word, head) and self._is_independent(head)
        if deprel == "acl:relcl":
            start = min(tree.iter_subtree(word))
            # With a verb in between, the predicted antecedent is unreliable.
            is_near = "VERB" not in tree.tags[tree.get_phrase_span(head)[1] : start]
            return is_near and "," in (tree.get_form(start - 1), tree.get_form(start))
        return deprel == "parataxis" and not self._is_subordinate(word)

    def _is_subordinate(self, word: int) -> bool:
        """Whether removing a clause's "if", "so that" or "when" changes its meaning."""
        tree, lexicon = self._tree, self._lexicon
        # "When a line closes" does not say that one did.
        if self._tenses.get(word) != "PAST" and tree.get_child_forms(word) & lexicon["then"]:
            return True
        marks = tree.get_child_forms(word, "mark")
        if tree.get_children(word, *SUBJECTS):
            marks -= lexicon["complementiser"]
        return any(marks & lexicon[name] for name in _SUBORDINATOR_CLASSES)

    def _depends_on_conjunct(self, word: int, first: int) -> bool:
        """Whether a conjunct's meaning depends on the auxiliary or the "or" of `first`."""
        tree, lexicon = self._tree, self._lexicon
        if tree.get_child_forms(word, "cc") & lexicon["alternative"]:
            return True
        if tree.get_children(word, *SUBJECTS):
            return False
        # After another clause the subject is uncertain. "Begs and threatens" shares an object.
        if word == first + 2 or not _INTERVENING_DEPRELS.isdisjoint(tree.deprels[first + 1 : word]):
            return True
        if tree.get_children(word, *AUXILIARIES):
            return False
        # Without its "was", "He charged" would say the opposite.
        if tree.get_children(first, "aux:pass") or tree.get_children(word, "obl:agent"):
            return True
        if tree.get_subject(word) is None or self._find_relative_pronoun(first) is not None:
            return True
        has_same_tense = self._tenses.get(word) == self._tenses.get(first)
        if not tree.get_children(first, "aux"):
            # In "told them to stop and leave", the parser may join "leave" to "told".
            return self._tenses.get(first) == "PAST" and not has_same_tense
        return has_same_tense or bool(tree.get_child_forms(first, "advmod") & lexicon["negator"])

    def _is_finite(self, word: int) -> bool:
        """A participle or an infinitive is no sentence, even with an inherited subject."""
        tree = self._tree
        if self._cues.is_participle(word):
            return False
        if any(tree.tags[subject] != "AUX" for subject in tree.get_children(word, *SUBJECTS)):
            return True
        has_tense = self._tenses.get(word) in ("PAST", "PRESENT", "FUTURE")
        is_verb = tree.tags[word] == "VERB" or tree.get_children(word, *AUXILIARIES)
        return tree.deprels[word] in ("conj", "acl:relcl") and has_tense and bool(is_verb)

    def _is_delimited(self, word: int) -> bool:
        """Whether the subtree is contiguous, and punctuation or a conjunction delimits it."""
        tree, subtree = self._tree, set(self._tree.iter_subtree(word))
        start, end = min(subtree), max(subtree) + 1
        if not all(map(self._is_punctuation, set(range(start, end)) - subtree)):
            return False
        first, last = tree.get_sentence_range(word)
        opens = start == first or self._is_punctuation(start - 1) or self._is_boundary(start)
        opens = opens or tree.deprels[word] == "ccomp" or self._find_connective(word) is not None
        closes = end == last or self._is_punctuation(end - 1) or self._is_boundary(end)
        return opens and (closes or (start == first and word < tree.heads[word]))

    def _is_boundary(self, word: int) -> bool:
        tree = self._tree
        is_relative = tree.forms[word] in self._lexicon["relative"]
        return is_relative or tree.deprels[word] in ("cc", "mark") or self._is_punctuation(word)

    def _find_connective(self, word: int) -> int | None:
        """The "after" of a clause such as "three weeks after it hit the wall"."""
        tree = self._tree
        marks = tree.get_children(word, "mark") if tree.deprels[word] == "advcl" else ()
        return next((mark for mark in marks if tree.forms[mark] in self._lexicon.connectives), None)

    def _is_fragment(self, word: int) -> bool:
        tree = self._tree
        return all(tree.deprels[child] in _FUNCTION_DEPRELS for child in tree.get_children(word))

    def _is_inverted(self, word: int) -> bool:
        first = min(self._tree.iter_subtree(word))
        return self._tree.forms[first] in self._lexicon["inverted_condition"]

    def _build_spans(self, root: int) -> tuple[Span, ...]:
        tree = self._tree
        members, subclauses = self._collect_words(root)
        spans = self._subtract_subclauses(min(members), max(members) + 1, subclauses)
        spans[0] = self._strip_connectives(root, *spans[0])
        spans = [(start, end) for start, end in map(self._trim_span, spans) if start < end]
        spans = spans or [(root, root + 1)]
        if (inherited := self._find_inherited_subject(root)) and inherited[1] <= spans[0][0]:
            (start, end), pronoun = spans[0], self._find_relative_pronoun(root)
            if start == pronoun and tree.deprels[start] in SUBJECTS:
                spans[0] = self._trim_span((min(start + 1, root), end))
            elif start == pronoun or tree.deprels[root] == "acl:relcl":
                # "Whom she met" and "where he lived" need all that leads up to them.
                inherited, spans = (inherited[0], end), spans[1:]
            spans.insert(0, inherited)
        return tuple(tree.get_character_span(*span) for span in spans if span[0] < span[1])

    def _collect_words(self, root: int) -> tuple[list[int], list[Span]]:
        """The words of the clause at `root`, and the ranges of its independent subclauses."""
        tree = self._tree
        members, subclauses, stack = [], [], [root]
        while stack:
            members.append(word := stack.pop())
            for child in tree.get_children(word):
                # A reported clause stays with its reporting verb.
                if self._is_independent(child) and tree.deprels[child] != "ccomp":
                    subtree = list(tree.iter_subtree(child))
                    subclauses.append((min(subtree), max(subtree) + 1))
                elif tree.deprels[child] != "punct":
                    stack.append(child)
        return members, sorted(subclauses)

    def _subtract_subclauses(self, start: int, end: int, subclauses: list[Span]) -> list[Span]:
        """Splits [start, end) around the subclauses, but only those that commas delimit."""
        form, spans = self._tree.get_form, []
        for first, last in subclauses:
            has_commas = all("," in (form(edge - 1), form(edge)) for edge in (first, last))
            if start < first and last < end and has_commas and last - first >= _MIN_SUBCLAUSE_WORDS:
                spans.append((start, first))
                start = last
        return [*spans, (start, end)]

    def _strip_connectives(self, root: int, start: int, end: int) -> Span:
        """Strips a leading "and", "that" or "when", which refers to a clause that is not shown."""
        tree = self._tree
        if (conjunction := self._find_connective(root)) is not None and start < conjunction < end:
            start = conjunction
        while start < min(root, end) and self._is_connective(start, root):
            conditions = self._lexicon["condition"] | self._lexicon["conditional_conjunction"]
            if tree.forms[start] in conditions or not tree.get_children(root):
                break
            start += 1
        return start, end

    def _is_connective(self, word: int, root: int) -> bool:
        tree, lexicon = self._tree, self._lexicon
        if tree.deprels[word] in _FUNCTION_DEPRELS:
            # A clause that stays in the row keeps its "although".
            head = tree.heads[word]
            return tree.deprels[word] != "mark" or head == root or tree.deprels[head] != "advcl"
        # "So", "where" and "after which", but not in a question or after their noun.
        head = tree.heads[word] if tree.deprels[word] == "case" else word
        is_relative = tree.forms[head] in lexicon["relative"] | lexicon["then"] | lexicon["purpose"]
        is_adverbial = tree.deprels[head] in ("advmod", "obl") and tree.heads[head] == root
        return is_relative and is_adverbial and tree.deprels[root] in ("advcl", "conj", "parataxis")

    def _trim_span(self, span: Span) -> Span:
        (start, end), tree = span, self._tree
        while start < end and self._is_punctuation(start):
            start += 1
        while start < end and self._is_punctuation(end - 1):
            end -= 1
        inside = tree.forms[start:end]
        for opening, closing in _BRACKET_PAIRS.items():
            count = inside.count(opening)
            unclosed = count % 2 if opening == closing else count > inside.count(closing)
            for offset in (0, 1) if unclosed else ():
                if tree.get_form(end + offset) == closing:
                    return start, end + offset + 1
            if opening == closing and unclosed and tree.get_form(start - 1) == opening:
                return start - 1, end
        return start, end

    def _is_punctuation(self, word: int) -> bool:
        form = self._tree.forms[word]
        return form not in _KEPT_PUNCTUATION and not any(map(str.isalnum, form))

    def _find_relative_pronoun(self, root: int) -> int | None:
        """The "who" or "which" that is a clause's subject or object."""
        tree, relative = self._tree, self._lexicon["relative"]
        arguments = (child for child in tree.get_children(root, *SUBJECTS, "obj") if child < root)
        return next((child for child in arguments if tree.forms[child] in relative), None)

    def _find_inherited_subject(self, root: int) -> Span | None:
        tree = self._tree
        if tree.deprels[root] == "acl:relcl":
            return tree.get_phrase_span(tree.heads[root])
        if (pronoun := self._find_relative_pronoun(root)) is not None:
            before = pronoun - 1 - (tree.get_form(pronoun - 1) == ",")
            is_noun = before >= 0 and tree.tags[before] in NOUNS
            return tree.get_phrase_span(before) if is_noun else None
        subject = None if tree.get_children(root, *SUBJECTS) else tree.get_subject(root)
        return None if subject is None else tree.get_phrase_span(subject)
