"""The tenses that a verb's auxiliaries and inflection allow, according to the lexicon."""

from timeloom.document import Event
from timeloom.events.lexicon import Lexicon
from timeloom.events.tree import AUXILIARIES, NOUNS, Tree

_FINITE_TENSES = ["PAST"], ["PRESENT"]


def get_allowed_tenses(tree: Tree, lexicon: Lexicon, word: int) -> list[str]:
    """An empty result leaves the network's choice unconstrained."""
    if tree.tags[word] in NOUNS:
        return []
    head = tree.heads[word] if tree.deprels[word] == "cop" else word
    auxiliaries = tree.get_children(head, *AUXILIARIES)
    tenses = _match_tenses(tree.forms[word], lexicon)
    if head == word and tenses in _FINITE_TENSES:
        return tenses
    if not auxiliaries and tree.deprels[word] == "conj" and not tree.get_children(word, "mark"):
        # It may share the auxiliaries of the first conjunct.
        auxiliaries = tree.get_children(tree.heads[word], "aux")
        if not tenses or not auxiliaries:
            return []
    return _match_tenses(" ".join(tree.forms[index] for index in (*auxiliaries, head)), lexicon)


def _match_tenses(verb_group: str, lexicon: Lexicon) -> list[str]:
    matches = (tenses for pattern, tenses in lexicon.tenses if pattern.fullmatch(verb_group))
    return next(matches, [])


def is_past(event: Event) -> bool:
    """Whether the event has past tense or perfective aspect."""
    return event.tense == "PAST" or event.aspect.startswith("PERFECTIVE")
