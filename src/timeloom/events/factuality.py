"""The factuality status of each event, and the source that it is attributed to."""

from collections.abc import Mapping
from typing import NamedTuple

from timeloom.document import Status
from timeloom.events.cues import Cues
from timeloom.events.governors import COMPLEMENTS, Governors
from timeloom.events.lexicon import join_phrases
from timeloom.events.tree import NOUNS, ROOT


class Attribution(NamedTuple):
    status: Status = "actual"
    source: str | None = None


class Factuality:
    """Evaluates each tree top-down, as a word's attribution depends on its ancestors."""

    def __init__(self, cues: Cues, subordinated: Mapping[tuple[int, int], str]) -> None:
        self._tree, self._lexicon, self._tenses = cues.tree, cues.lexicon, cues.tenses
        self._cues, self._governors = cues, Governors(cues, subordinated)
        self._cache: dict[int, Attribution] = {ROOT: Attribution()}

    def get_attribution(self, word: int) -> Attribution:
        path = [word]
        while path[-1] not in self._cache:
            path.append(self._tree.heads[path[-1]])
        for ancestor in reversed(path[:-1]):
            self._cache[ancestor] = self._compute_attribution(ancestor)
        return self._cache[word]

    def _compute_attribution(self, word: int) -> Attribution:
        inherited = self._inherit_attribution(word)
        local = self._compute_local_status(word)
        status = local if inherited.status == "actual" else inherited.status
        if local == "negated" and inherited.status != "hypothetical":
            # "Denied that he had not paid" leaves the payment in doubt.
            is_doubled = inherited.status == "negated" and self._tree.deprels[word] in COMPLEMENTS
            status = "hypothetical" if is_doubled else "negated"
        elif local == "hypothetical" and inherited.status == "planned":
            is_future = self._cues.get_modal(word) in self._lexicon["future_in_past"]
            status = "planned" if is_future else local
        return Attribution(status, self._find_local_source(word) or inherited.source)

    def _compute_local_status(self, word: int) -> Status:
        tree, lexicon, cues = self._tree, self._lexicon, self._cues
        modifiers = tree.get_child_forms(word, "advmod", "amod", "det")
        auxiliaries, modal = cues.get_auxiliaries(word), cues.get_modal(word)
        if cues.is_condition(word) or cues.is_question(word):
            return "hypothetical"
        if cues.is_negated(word):
            certain = modal is None or modal in lexicon["ability"] | lexicon["future_in_past"]
            counterfactual = modal is not None and lexicon["perfect"].intersection(auxiliaries)
            return "negated" if certain and not counterfactual else "hypothetical"
        near_miss = tree.get_form(word - 1) in lexicon["near_miss"] and tree.tags[word] == "VERB"
        if near_miss or modifiers & lexicon["averted"]:
            return "negated"
        conditional = any(map(cues.is_condition, tree.get_children(word, "advcl")))
        # "Died, probably of cholera" doubts only the cause.
        doubted = modifiers & lexicon["doubt"] and not self._is_doubt_partial(word)
        if doubted or modifiers & lexicon["proposed"] or cues.is_alternative(word):
            return "hypothetical"
        if cues.is_hearsay(auxiliaries) or (not conditional and cues.is_achievement(word)):
            return "hypothetical" if conditional else "actual"
        if modal in lexicon["future_in_past"] and not conditional:
            if lexicon["perfect"].intersection(auxiliaries):
                return "hypothetical"
            if modifiers & lexicon["hindsight"]:
                return "actual"
            has_second_modal = not lexicon["modal"].isdisjoint(auxiliaries[1:])
            intended = modal in lexicon["intention"] and not has_second_modal
            return "planned" if intended or self._is_reported(word) else "hypothetical"
        future = lexicon["future"].intersection(auxiliaries) or self._tenses.get(word) == "FUTURE"
        if modal or (conditional and self._tenses.get(word) != "PAST"):
            return "hypothetical"
        adjectives = tree.get_child_forms(word, "amod") if tree.tags[word] in NOUNS else set()
        upcoming = adjectives & lexicon["upcoming"]
        arranged = lexicon["arranging"].intersection(auxiliaries) and cues.is_infinitive(word)
        arranged = arranged and not modifiers & lexicon["hindsight"]
        return "planned" if future or upcoming or arranged or cues.is_imperative(word) else "actual"

    def _is_doubt_partial(self, word: int) -> bool:
        tree, adverbs = self._tree, self._lexicon["doubt"]
        doubts = [child for child in tree.get_children(word) if tree.forms[child] in adverbs]
        return all(child > word and tree.get_form(child + 1).isalnum() for child in doubts)

    def _inherit_attribution(self, word: int) -> Attribution:
        """The attribution that `word` gets from its ancestors."""
        tree = self._tree
        deprel, governor = tree.deprels[word], tree.heads[word]
        inherited = self._cache[governor]
        if governor == ROOT:
            return inherited
        if deprel == "conj":
            return self._inherit_from_conjunct(word, governor)
        status, source = inherited
        embedded: Status = "hypothetical" if status == "negated" else status
        match self._governors.classify(word, governor, status):
            case "reports":
                speaker = self._get_speaker(governor) if status == "actual" else None
                return Attribution("actual" if status == "planned" else embedded, speaker or source)
            case "denies" if status == "actual":
                return Attribution("negated", self._get_speaker(governor))
            case "prevents" if status == "actual":
                return Attribution("negated", source)
            case "plans" if status in ("actual", "planned"):
                return Attribution("planned", source)
            case "denies" | "prevents" | "plans" | "entertains":
                return Attribution("hypothetical", source)
            case "presupposes":
                return Attribution("actual", source)
            case "implies":
                return inherited
        if embedded == "hypothetical" and (deprel == "ccomp" or self._cues.is_content_clause(word)):
            # "There is no evidence that he signed"
            return inherited._replace(status=embedded)
        # Any other dependent is presupposed, except inside a hypothesis or a plan.
        is_clausal = deprel in ("advcl", "acl", "ccomp", "xcomp", "nmod")
        inside = is_clausal and not self._cues.is_finite(word)
        if status == "negated" and self._cues.is_participle(word):
            # "Did not score, leaving the coach furious"
            inside = tree.get_form(word - 1) != "," or self._tenses.get(governor) == "FUTURE"
        if tree.get_children(word, "cop") or tree.tags[word] == "VERB":
            present = deprel == "advcl" and self._tenses.get(word) == "PRESENT"
            if inside or (present and status != "negated"):
                return inherited._replace(status=embedded)
        return Attribution("actual", source if deprel != "parataxis" else None)

    def _inherit_from_conjunct(self, word: int, first: int) -> Attribution:
        tree = self._tree
        if self._cues.is_content_clause(word) and (clauses := tree.get_children(first, "ccomp")):
            # In "denies that he left and that he paid", the parser may join "paid" to "denies".
            return self._inherit_attribution(clauses[0])
        context = self._inherit_attribution(first)
        if not self._cues.inherits_auxiliaries(word):
            if self._cues.is_condition(first):
                context = context._replace(status="hypothetical")
            return context._replace(source=self._cache[first].source)
        if self._tenses.get(first) == "PAST" and self._tenses.get(word) == "PRESENT":
            # In "urged them to stop and allow it", the parser may join "allow" to "urged".
            verbs = filter(self._cues.is_infinitive, range(min(tree.iter_subtree(word)), first, -1))
            first = next((verb for verb in verbs if word not in tree.iter_ancestors(verb)), first)
        is_negated_verb = self._cues.is_negated(first) and tree.tags[first] == "VERB"
        return context if is_negated_verb else self.get_attribution(first)

    def _is_reported(self, word: int) -> bool:
        tree = self._tree
        while tree.deprels[word] == "conj":
            word = tree.heads[word]
        is_complement = tree.deprels[word] == "ccomp"
        verb = tree.heads[word] if is_complement else self._find_reporting_verb(word)
        # After "critics argue", "would" is no future seen from the past.
        return verb is not None and self._tenses.get(verb) != "PRESENT"

    def _find_local_source(self, word: int) -> str | None:
        tree, lexicon = self._tree, self._lexicon
        for child in tree.get_children(word, "obl", "nmod", "advcl", "mark"):
            if (source := self._find_source_noun(child)) is not None:
                return tree.get_text(*tree.get_phrase_span(source))
        if (verb := self._find_reporting_verb(word)) is not None:
            return self._get_speaker(verb)
        hearsay = bool(tree.get_child_forms(word, "advmod", "amod") & lexicon["hearsay"])
        hearsay = hearsay or self._cues.is_hearsay(self._cues.get_auxiliaries(word))
        inherited_source = self._cache[tree.heads[word]].source
        return inherited_source or lexicon.unnamed_source if hearsay else None

    def _find_source_noun(self, word: int) -> int | None:
        """The noun of "according to police", "by his account" or "her case is that"."""
        tree, lexicon, form = self._tree, self._lexicon, self._tree.forms[word]
        if tree.deprels[word] == "mark":
            follows_copula = word > 1 and tree.deprels[word - 1] == "cop"
            is_account = form in lexicon["clause_mark"] and follows_copula
            return word - 2 if is_account and tree.forms[word - 2] in lexicon["account"] else None
        marks = tree.get_child_forms(word, "case", "mark")
        if tree.get_children(word, "nmod:poss"):
            marks |= join_phrases(marks, form)
        markers = tree.get_children(word, "case", "mark")
        if marks & lexicon["rate"] and tree.get_form(markers[0] - 1).isalnum():
            return None
        return word if marks & lexicon["source"] and form not in lexicon["no_source"] else None

    def _find_reporting_verb(self, word: int) -> int | None:
        """The verb of a trailing ", police said"."""
        tree, reports = self._tree, self._lexicon["reports"]
        verbs = (v for v in tree.get_children(word, "parataxis") if tree.forms[v] in reports)
        return next((verb for verb in verbs if not tree.get_children(verb, "ccomp")), None)

    def _get_speaker(self, verb: int) -> str:
        tree, lexicon = self._tree, self._lexicon
        speaker: int | None
        if agents := tree.get_children(verb, "obl:agent", "nmod:poss"):
            speaker = agents[0]
        elif tree.get_children(verb, "nsubj:pass", "aux:pass") or tree.deprels[verb] == "acl":
            speaker = None
        else:
            # In a trailing ", said Kim" or ", the mayor said", the parser may miss the subject.
            before = verb - 1 - (tree.get_form(verb - 1) == ")")
            neighbors = (i for i in (before, verb + 1) if 0 <= i < len(tree.tags))
            nearest = next((i for i in neighbors if tree.tags[i] in (*NOUNS, "PRON")), None)
            speaker = nearest if (subject := tree.get_subject(verb)) is None else subject
        if speaker is not None and tree.forms[speaker] in lexicon["relative"]:
            speaker = tree.heads[verb] if tree.deprels[verb] == "acl:relcl" else None
        if speaker is None:
            return lexicon.unnamed_source
        start, end = tree.get_phrase_span(speaker)
        # The parser may take one name for two subjects.
        if end in tree.get_children(verb, "nsubj"):
            end = tree.get_phrase_span(end)[1]
        return tree.get_text(start, end)
