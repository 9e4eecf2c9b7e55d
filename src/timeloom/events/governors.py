"""Classifies the effect of a governing word on its dependent event: reports, denies, plans."""

from collections.abc import Mapping

from timeloom.document import Status
from timeloom.events.cues import Cues
from timeloom.events.lexicon import join_phrases
from timeloom.events.tree import AUXILIARIES, NOUNS, SUBJECTS

COMPLEMENTS = ("xcomp", "ccomp", "csubj")
_KIND_BY_RELATION = {
    "MODAL": "entertains",
    "COUNTER_FACTIVE": "prevents",
    "NEG_EVIDENTIAL": "denies",
    "EVIDENTIAL": "reports",
    **dict.fromkeys(("INITIATES", "CULMINATES", "CONTINUES", "REINITIATES"), "implies"),
}
_KINDS = ("presupposes", "denies", "prevents", "reports", "plans", "entertains", "implies")


class Governors:
    """`subordinated` maps (governor, word) to the network's SLINK or ALINK relation.

    It is the fallback for a governor that is not in the lexicon.
    """

    def __init__(self, cues: Cues, subordinated: Mapping[tuple[int, int], str]) -> None:
        self._tree, self._lexicon, self._tenses = cues.tree, cues.lexicon, cues.tenses
        self._cues, self._subordinated = cues, subordinated

    def classify(self, word: int, governor: int, status: Status) -> str | None:
        """The lexicon class that `governor`, which has `status`, acts as for `word`."""
        kind = self._classify_phrase(word, governor, status) or self._classify_word(word, governor)
        return "prevents" if kind == "reports" and self._is_report_rejected(governor) else kind

    def _classify_phrase(self, word: int, governor: int, status: Status) -> str | None:
        """The class of a phrasal governor: "called off", "kept from falling"."""
        tree, lexicon = self._tree, self._lexicon
        deprel, form = tree.deprels[word], tree.forms[governor]
        # The candidate particles: "called it off", "came to nothing".
        first, second = tree.get_form(governor + 1), tree.get_form(governor + 2)
        particles = first, f"{first}_{second}", *tree.get_child_forms(governor, "compound:prt")
        phrases = join_phrases(particles, form)
        markers = tree.get_child_forms(word, "mark", "case")
        if tree.tags[word] in NOUNS and word in self._tenses:
            if self._is_cancelled(word, governor, phrases):
                return "prevents"
            if self._is_requested(word, governor, markers):
                return "entertains"
        if deprel in SUBJECTS and {form, *phrases} & lexicon["happens"]:
            # "The crash may have occurred at nine" is unsure only of the hour.
            return None if status == "hypothetical" else "implies"
        if self._cues.is_infinitive(word):
            if tree.get_child_forms(governor, "amod", "advmod") & lexicon["excess"]:
                return "prevents"
            if self._is_superlative(governor):
                return "implies"
            markers.add(tree.forms[word])
        is_adjacent = governor < min([word, *tree.get_children(word)]) <= governor + 2
        if not is_adjacent and deprel not in (*COMPLEMENTS, "obj", "nsubj:pass"):
            phrases = set()
        # "Saved from drowning" denies the drowning, and "saved from the fire" not the fire.
        is_goal = self._can_be_goal(word) and self._tenses.get(word) not in ("PAST", "PRESENT")
        if is_goal or self._cues.is_content_clause(word):
            return self._lookup_kind(phrases | join_phrases(markers, form))
        prepositions = markers & {*lexicon["governed_preposition"], *lexicon.connectives}
        return self._lookup_kind(phrases - join_phrases(prepositions, form))

    def _is_superlative(self, noun: int) -> bool:
        """As in "the youngest player to score", but not "the first attempt to"."""
        tree, lexicon, form = self._tree, self._lexicon, self._tree.forms[noun]
        if form in lexicon["means"] or self._lookup_kind({form}) not in (None, "reports"):
            return False
        modifiers = tree.get_children(noun, "amod") if tree.tags[noun] in NOUNS else ()
        if tree.get_form(noun - 1) in lexicon["definite"]:
            modifiers = [noun]
        return any(lexicon.is_record(tree.forms[child], tree.tags[child]) for child in modifiers)

    def _is_cancelled(self, noun: int, verb: int, phrases: set[str]) -> bool:
        """As in "the sale fell through", but not "the rain fell through the night"."""
        tree, lexicon = self._tree, self._lexicon
        deprel, form = tree.deprels[noun], tree.forms[verb]
        if form in lexicon["stops_deal"]:
            return deprel in (*SUBJECTS, "obj") and tree.forms[noun] in lexicon["deal"]
        has_object = tree.get_form(verb + 2) in lexicon["definite"] | lexicon["indefinite"]
        is_failure = not lexicon["founders"].isdisjoint({form, *phrases})
        return deprel in SUBJECTS and not has_object and is_failure

    def _is_requested(self, noun: int, governor: int, markers: set[str]) -> bool:
        tree = self._tree
        form, is_object = tree.forms[governor], tree.deprels[noun] in ("obj", "nsubj:pass")
        particles = [tree.forms[noun]] if is_object else markers
        keys = join_phrases(particles, form) | ({form} if is_object else set())
        if self._lexicon["requests"].isdisjoint(keys):
            return False
        # "The crash demanded a rescue" states a consequence, not a request.
        return not any(child in self._tenses for child in tree.get_children(governor, "nsubj"))

    def _lookup_kind(self, keys: set[str]) -> str | None:
        return next((kind for kind in _KINDS if not keys.isdisjoint(self._lexicon[kind])), None)

    def _classify_word(self, word: int, governor: int) -> str | None:
        tree, lexicon = self._tree, self._lexicon
        deprel, form = tree.deprels[word], tree.forms[governor]
        markers = tree.get_child_forms(word, "mark", "case")
        kind = self._lookup_kind({form}) or ("reports" if form in lexicon["accuses"] else None)
        infinitive = self._cues.is_infinitive(word)
        if form in lexicon["ongoing"] and infinitive and tree.forms[word] in lexicon["mishap"]:
            return "prevents"
        # The parser's deprel for "denied taking" is unreliable, so word order decides.
        follows = kind is not None and self._is_adjacent_clause(word, governor)
        if follows or deprel in COMPLEMENTS or (deprel == "acl" and markers - lexicon["deadline"]):
            if infinitive and form in lexicon["arranging"] and not tree.get_children(word, "cop"):
                return "plans"
            if infinitive and kind == "reports" and deprel == "xcomp":
                # "Is said to have left" reports; "told him to leave" only asks.
                return kind if tree.get_children(word, *AUXILIARIES) else "entertains"
            if kind == "plans" and deprel == "ccomp" and self._is_past_indicative(word):
                return "reports"
            if form in lexicon["notifies"] and deprel == "ccomp" and self._is_indicative(word):
                # "Please be advised that" only introduces the writer's own statement.
                return "reports" if tree.get_children(governor, *SUBJECTS) else None
            predicted = _KIND_BY_RELATION.get(self._subordinated.get((governor, word), ""))
            if predicted == "entertains" and self._tenses.get(word) == "PAST":
                predicted = None
            return kind or predicted or ("entertains" if infinitive and deprel == "acl" else None)
        if deprel in ("advcl", "obl", "nmod") and markers & lexicon["governed_preposition"]:
            if form in lexicon["accuses"]:
                return "reports"
            if kind in ("denies", "prevents", "plans", "entertains") and self._can_be_goal(word):
                return kind
        is_purpose = bool(infinitive and markers & lexicon["purpose_infinitive"])
        is_purpose = is_purpose or bool(markers & lexicon["purpose"] and self._cues.get_modal(word))
        if deprel == "advcl" and is_purpose:
            return "plans"
        if deprel in ("obj", "nsubj:pass") and tree.tags[word] in NOUNS:
            return self._classify_object(word, governor, kind)
        if deprel == "nsubj" and tree.tags[word] in NOUNS:
            copular = tree.get_children(governor, "cop") or tree.tags[governor] == "ADJ"
            if kind in ("plans", "entertains") and copular:
                return kind
            return "implies" if kind == "implies" and not self._is_definite(word) else None
        return None

    def _is_past_indicative(self, word: int) -> bool:
        """As in "agreed that he had lied", but not "agreed that he be paid"."""
        auxiliaries = self._cues.get_auxiliaries(word)
        is_subjunctive = auxiliaries and auxiliaries[0] in self._lexicon["bare_passive"]
        return self._tenses.get(word) == "PAST" and not is_subjunctive

    def _is_indicative(self, word: int) -> bool:
        """As in "advised that it has closed", but not "advised that he rest"."""
        auxiliaries = self._tree.get_child_forms(word, "aux")
        return bool(auxiliaries and not self._cues.get_modal(word)) or self._is_past_indicative(
            word
        )

    def _classify_object(self, word: int, governor: int, kind: str | None) -> str | None:
        if kind == "reports":
            return kind if self._tree.forms[governor] in self._lexicon["accuses"] else None
        lexicon, form = self._lexicon, self._tree.forms[word]
        if kind != "implies" and self._tree.forms[governor] not in lexicon["acts_on_nouns"]:
            return None
        # One can oppose "the merger" that really took place, and deny a charge that was made.
        is_utterance = form in lexicon["reports"] or form in lexicon["entertains"]
        if kind == "entertains" and self._is_definite(word):
            return None
        return None if kind in ("denies", "prevents") and is_utterance else kind

    def _is_adjacent_clause(self, word: int, governor: int) -> bool:
        """Whether a clause directly follows `governor`: "denied ever meeting", "said that"."""
        tree = self._tree
        if tree.deprels[word] == "advcl" and self._cues.is_content_clause(word):
            return tree.get_children(word, "mark")[0] == governor + 1
        if tree.deprels[word] == "acl:relcl" and tree.forms[governor] in self._lexicon["reports"]:
            # "That" is no object in "the claim that he took it", as it is in "that he made".
            opens = tree.get_form(governor + 1) in self._lexicon["clause_mark"]
            has_two_objects = len(tree.get_children(word, "obj")) > 1
            return opens and (self._cues.is_content_clause(word) or has_two_objects)
        if tree.deprels[word] == "acl" and tree.tags[governor] in NOUNS:
            # "The plan announced in May" was announced.
            return False
        modifiers = tree.get_children(word, "advmod", *AUXILIARIES)
        is_adjacent = word > governor and all(i in modifiers for i in range(governor + 1, word))
        return tree.tags[word] == "VERB" and is_adjacent

    def _is_report_rejected(self, report: int) -> bool:
        """As in "falsely claimed that" and "rejected the claim that"."""
        tree, denials = self._tree, self._lexicon["denies"]
        head_kind = self._lookup_kind({tree.get_form(tree.heads[report])})
        is_denied = tree.deprels[report] == "obj" and head_kind in ("denies", "prevents")
        return is_denied or not denials.isdisjoint(tree.get_child_forms(report, "advmod"))

    def _can_be_goal(self, word: int) -> bool:
        tree = self._tree
        prepositions = tree.get_child_forms(word, "case", "mark") & self._lexicon["aim_preposition"]
        return tree.tags[word] == "VERB" or bool(prepositions and not self._is_definite(word))

    def _is_definite(self, word: int) -> bool:
        tree, lexicon = self._tree, self._lexicon
        articles = tree.get_child_forms(word, "det", "nmod:poss") & lexicon["definite"]
        return bool(articles) or tree.forms[word].endswith(lexicon.definite_endings)
