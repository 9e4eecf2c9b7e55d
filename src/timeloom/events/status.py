"""Combines the status head with the syntactic factuality rules."""

from typing import get_args

from timeloom.document import UNREAL, Event, Status
from timeloom.events.cues import Cues
from timeloom.events.tree import SUBJECTS
from timeloom.model.chronology import ChronologyScores
from timeloom.model.directory import Thresholds

_STATUSES: tuple[Status, ...] = get_args(Status)
_GOVERNED = frozenset(("ccomp", "acl", "advcl", *SUBJECTS))
# Only rows have status labels, so the head is not used on what is surely none.
_MIN_ROW_PROBABILITY = 0.15


def choose_status(
    scores: ChronologyScores, event: Event, is_explicit: bool, thresholds: Thresholds
) -> Status:
    """Returns the rules' `event.status`, unless the head disagrees and no cue `is_explicit`."""
    index = scores.indices[event.id]
    actual, *others = scores.status[index].tolist()
    if is_explicit or 1 - scores.importance[index, 0] < _MIN_ROW_PROBABILITY:
        return event.status
    if event.status != "actual":
        return "actual" if actual >= thresholds.actual else event.status
    is_fact = 1 - actual < thresholds.non_fact
    return "actual" if is_fact else _STATUSES[1 + others.index(max(others))]


def has_explicit_cue(cues: Cues, word: int, event: Event) -> bool:
    """Whether a word denies, doubts or presupposes `word` directly, not via a chain of heads."""
    tree, lexicon = cues.tree, cues.lexicon
    if event.status == "actual":
        return tree.get_form(tree.heads[word]) in lexicon["presupposes"]
    adverbs = lexicon["doubt"] | lexicon["near_miss"] | lexicon["averted"]
    return event.status in UNREAL and bool(
        tree.deprels[word] in _GOVERNED
        or (tree.deprels[word] == "xcomp" and tree.get_children(word, "aux"))
        or tree.get_child_forms(word, "advmod") & adverbs
        or cues.is_question(word)
        or cues.is_alternative(word)
        # A scan that "showed no abnormality" still took place.
        or (cues.is_negated(word) and not tree.get_children(word, "obj"))
    )
