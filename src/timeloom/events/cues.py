"""Factuality cues within a clause: negation, modals, conditions, questions and imperatives."""

from collections.abc import Mapping
from itertools import pairwise

from timeloom.events.lexicon import Lexicon, join_phrases
from timeloom.events.tree import AUXILIARIES, NOUNS, SUBJECTS, Tree

_NEGATION_SCOPE_WORDS = 5


class Cues:
    """`tenses` maps each event's word to its tense."""

    def __init__(self, tree: Tree, lexicon: Lexicon, tenses: Mapping[int, str]) -> None:
        self.tree, self.lexicon, self.tenses = tree, lexicon, tenses

    def is_negated(self, word: int) -> bool:
        """Whether the word itself is negated, as in "did not go", "no appeal" or "nobody left"."""
        tree, lexicon = self.tree, self.lexicon
        if any(self._is_negator(child) for child in tree.get_children(word)):
            # "Will not go until he is asked" promises nothing, unlike "until Friday".
            deprels = ("case", "mark") if self.tenses.get(word) == "PAST" else ("case",)
            limits = (tree.get_child_forms(child, *deprels) for child in tree.get_children(word))
            return not any(limit & lexicon["lifts_negation"] for limit in limits)
        if tree.tags[word] in NOUNS and not tree.get_children(word, "cop"):
            return False
        for argument in tree.get_children(word, *SUBJECTS, "obj"):
            if tree.forms[argument] in lexicon["negative_pronoun"]:
                return True
            if any(map(self._is_negator, tree.get_children(argument, "det", "cc", "advmod"))):
                return True
        return self._has_negative_adverbial(word) or self._inherits_negation(word)

    def get_modal(self, word: int) -> str | None:
        """The modal verb of `word`, which it may inherit from a conjunct."""
        modals = self.lexicon["modal"] | self.lexicon["future_in_past"]
        return next((form for form in self.get_auxiliaries(word) if form in modals), None)

    def is_content_clause(self, word: int) -> bool:
        marks = self.tree.get_child_forms(word, "mark")
        return bool(marks) and marks <= self.lexicon["clause_mark"]

    def is_imperative(self, word: int) -> bool:
        """As in "Repeat the scan" and "Please sign it"."""
        tree, endings = self.tree, tuple(self.lexicon["inflected"])
        return (
            bool(endings)
            and (tree.deprels[word], tree.tags[word]) == ("root", "VERB")
            and self.tenses.get(word) in ("PRESENT", "INFINITIVE")
            and not tree.forms[word].endswith(endings)
            and not tree.get_children(word, *SUBJECTS, *AUXILIARIES, "mark")
            and not any(child < word for child in tree.get_children(word, "obj", "ccomp", "dep"))
        )

    def is_hearsay(self, auxiliaries: list[str]) -> bool:
        hearsay = self.lexicon["hearsay_auxiliary"].intersection(auxiliaries)
        return bool(hearsay and self.lexicon["perfect"].intersection(auxiliaries))

    def is_achievement(self, word: int) -> bool:
        """Whether a main clause's "could" means "managed to", as it does in some languages."""
        tree, auxiliaries = self.tree, self.get_auxiliaries(word)
        if tree.deprels[word] not in ("root", "conj", "parataxis") or not auxiliaries:
            return False
        return not tree.get_children(word, "cop") and auxiliaries[-1] in self.lexicon["achieving"]

    def is_infinitive(self, word: int) -> bool:
        marks, lexicon = self.tree.get_child_forms(word, "mark"), self.lexicon
        if marks & lexicon["complementiser"] and (
            self.is_finite(word) or lexicon["perfect"].intersection(self.get_auxiliaries(word))
        ):
            return False
        # The "to" of "objected to paying" is a preposition.
        return bool(marks & lexicon["infinitive"]) and not self.is_participle(word)

    def is_participle(self, word: int) -> bool:
        has_tense = self.tenses.get(word) == "PRESPART"
        return has_tense and not self.tree.get_children(word, *AUXILIARIES)

    def is_finite(self, word: int) -> bool:
        finite = self.tenses.get(word) in ("PAST", "PRESENT", "FUTURE")
        return finite or bool(self.tree.get_children(word, *SUBJECTS))

    def is_condition(self, word: int) -> bool:
        tree, lexicon = self.tree, self.lexicon
        if any(map(self._is_condition_marker, tree.get_children(word, "mark", "case"))):
            return True
        if (marks := tree.get_child_forms(word, "mark")) & lexicon["conditional_conjunction"]:
            opening = tree.get_children(word, "mark")[0]
            conceded = lexicon["conceding"] & {tree.get_form(opening - 1), tree.get_form(opening)}
            return not conceded and not marks & lexicon["complementiser"]
        if lexicon.verb_second and tree.deprels[word] == "advcl":
            return self._is_verb_initial(word)
        verbs = tree.get_children(word, *AUXILIARIES)
        return (
            self._is_inverted(word)
            and (tree.deprels[word] == "advcl" or self._is_statement_start(verbs[0]))
            and tree.forms[verbs[0]] in lexicon["inverted_condition"]
        )

    def is_question(self, word: int) -> bool:
        tree = self.tree
        is_inverted = self._is_verb_initial if self.lexicon.verb_second else self._is_inverted
        last = tree.get_sentence_range(word)[1] - 1
        return is_inverted(word) and "?" in (tree.get_form(last), tree.get_form(last - 1))

    def is_alternative(self, word: int) -> bool:
        """Whether a verb is in an exclusive disjunction: "jumped or fell"."""
        tree, lexicon = self.tree, self.lexicon
        first = tree.heads[word] if tree.deprels[word] == "conj" else word
        if not tree.get_children(first, "conj") or self.tenses.get(first, "PRESENT") == "PRESENT":
            return False
        conjuncts = tree.get_children(first, "conj") + tree.get_children(word, "conj")
        members = sorted({first, *conjuncts})
        pairs = (pair for pair in pairwise(members) if word in pair and self._is_disjunct(pair[1]))
        pair = next(((a, b) for a, b in pairs if tree.tags[a] == tree.tags[b] == "VERB"), None)
        if not pair or any(tree.get_child_forms(verb) & lexicon["either"] for verb in members):
            return pair is not None
        objects = tree.get_children(pair[0], "obj") + tree.get_children(pair[1], "obj")
        # The parser may join "deny" to "declined" in "declined to confirm or deny".
        has_same_tense = self.tenses.get(pair[0]) == self.tenses.get(pair[1])
        return has_same_tense and not any(map(self._is_plural, (tree.get_subject(first), *objects)))

    def get_auxiliaries(self, word: int) -> list[str]:
        tree = self.tree
        while tree.tags[word] not in NOUNS and self.inherits_auxiliaries(word):
            word = tree.heads[word]
        return [tree.forms[child] for child in tree.get_children(word, *AUXILIARIES)]

    def inherits_auxiliaries(self, word: int) -> bool:
        """As in "will pack and leave" and "must be freed and paid", but not "came and left"."""
        tree, first = self.tree, self.tree.heads[word]
        if tree.deprels[word] != "conj" or tree.get_children(word, *SUBJECTS, "aux"):
            return False
        if self.tenses.get(word) != "PAST":
            return True
        is_open = tree.get_child_forms(first, "aux:pass") & self.lexicon["bare_passive"]
        if not is_open or tree.get_children(word, "obj", "aux:pass") or self.is_negated(first):
            return False
        return not tree.get_child_forms(word, "cc") & self.lexicon["contrast"]

    def _is_negation_cancelled(self, negator: int) -> bool:
        tree = self.tree
        end = min(negator + _NEGATION_SCOPE_WORDS, tree.get_sentence_range(negator)[1])
        following = (word for word in range(negator, end) if tree.deprels[word] != "mark")
        return any(tree.forms[word] in self.lexicon["only_then"] for word in following)

    def _is_verb_initial(self, word: int) -> bool:
        """Whether a clause has a subject, and its verb is the first word of the sentence."""
        tree = self.tree
        first = tree.get_sentence_range(word)[0]
        while first < word and not tree.forms[first].isalnum():
            first += 1
        verbs = word, *tree.get_children(word, *AUXILIARIES)
        return first in verbs and bool(tree.get_children(word, *SUBJECTS))

    def _is_negator(self, word: int) -> bool:
        tree, lexicon = self.tree, self.lexicon
        if tree.forms[word] in lexicon["negator"] and self._is_negation_cancelled(word):
            return False
        if tree.forms[word] in lexicon["negating_preposition"]:
            return tree.deprels[word] in ("mark", "case")
        if tree.forms[word] in lexicon["replaces"]:
            markers = tree.get_children(word, "fixed") + tree.get_children(tree.heads[word], "mark")
            return tree.deprels[word] in ("mark", "case", "cc") or word + 1 in markers
        return (
            tree.forms[word] in lexicon["negator"]
            and tree.get_form(word + 1) not in lexicon["after_false_negator"]
            and tree.deprels[word] in ("advmod", "det", "mark", "case", "cc")
        )

    def _is_statement_start(self, word: int) -> bool:
        first, end = self.tree.get_sentence_range(word)
        return word == first and "?" not in self.tree.forms[end - 2 : end]

    def _is_condition_marker(self, mark: int) -> bool:
        tree = self.tree
        last = max([mark, *tree.get_children(mark, "fixed")])
        phrases = join_phrases([tree.get_form(last - 1)], tree.forms[last])
        keys = {tree.forms[mark], tree.forms[last], *phrases}
        return not keys.isdisjoint(self.lexicon["condition"])

    def _has_negative_adverbial(self, word: int) -> bool:
        """As in "at no time did he" and "no longer works", but not "with no warning, he left"."""
        tree = self.tree
        subjects, inverted = tree.get_children(word, *SUBJECTS), self._is_inverted(word)
        for child in tree.get_children(word, "obl", "advmod"):
            fronted = tree.deprels[child] == "obl" and subjects and child < word
            counts = fronted and (inverted or subjects[0] < child)
            ceased = self.lexicon.modifiers.get(tree.forms[child]) == "CEASED"
            if (counts or ceased) and any(map(self._is_negator, tree.get_children(child))):
                return True
        return False

    def _inherits_negation(self, word: int) -> bool:
        """As "pay" does in "did not appeal or pay"."""
        tree = self.tree
        if tree.deprels[word] != "conj" or tree.get_children(word, *SUBJECTS, "aux"):
            return False
        return self._is_disjunct(word) and self.is_negated(tree.heads[word])

    def _is_disjunct(self, word: int) -> bool:
        tree = self.tree
        # In a list, the conjunction comes only with the last.
        later = (other for other in tree.get_children(tree.heads[word], "conj") if other > word)
        members = (word, *tree.get_children(word, "conj"), *later)
        conjunctions = filter(None, (tree.get_child_forms(member, "cc") for member in members))
        return not self.lexicon["alternative"].isdisjoint(next(conjunctions, ()))

    def _is_plural(self, noun: int | None) -> bool:
        tree, lexicon = self.tree, self.lexicon
        if noun is None or tree.tags[noun] == "PROPN":
            return False
        if tree.tags[noun] == "NUM" or tree.get_children(noun, "nummod"):
            return True
        form = tree.forms[noun]
        return form in lexicon["plural"] or form.endswith(tuple(lexicon["plural_ending"]))

    def _is_inverted(self, word: int) -> bool:
        """Whether an auxiliary comes before the subject."""
        tree = self.tree
        verbs, subjects = tree.get_children(word, *AUXILIARIES), tree.get_children(word, *SUBJECTS)
        return bool(verbs and subjects and verbs[0] < subjects[0])
