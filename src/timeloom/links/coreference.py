"""Chooses each event's antecedent. A wrong merge hides a row; a missed one only repeats it."""

from timeloom.document import Document
from timeloom.events.tree import SUBJECTS
from timeloom.links.analysis import Analysis
from timeloom.links.anchors import AnchorDecoder

_NAME_DISTANCE = 6


def find_antecedents(
    analysis: Analysis, document: Document, anchors: AnchorDecoder
) -> dict[str, tuple[str, float]]:
    """Returns an antecedent and its probability by event id, from the mean of two heads."""
    events = {event.id: event for event in document.events}
    options = [
        (id, antecedent, probability)
        for id, event in events.items()
        for antecedent, _, probability in anchors.get_pointers("antecedent", id)[::-1]
        if events[antecedent].status == event.status
    ]
    rows, _ = analysis.find_rows(option[:2] for option in options)
    same = analysis.scored.get_probabilities("same", rows)[:, 1].tolist()
    antecedents, thresholds = {}, analysis.thresholds
    words = dict(zip(events, analysis.encoding.event_words, strict=True))
    for (id, antecedent, probability), row, other in zip(options, rows, same, strict=True):
        # The pair head goes by the word, so for a verb it can only lower the probability.
        is_verb = events[id].pos == "VERB"
        mean = (probability + other) / 2 if row >= 0 else probability
        score = min(mean, probability) if is_verb else max(mean, probability)
        threshold = thresholds.verb_antecedent if is_verb else thresholds.antecedent
        if score >= threshold and not _are_contrasted(analysis, words[antecedent], words[id]):
            antecedents[id] = antecedent, score
    return antecedents


def _are_contrasted(analysis: Analysis, earlier: int, later: int) -> bool:
    """Whether a word such as "again", or other names or numbers, mark `later` as a new event."""
    tree, lexicon = analysis.tree, analysis.lexicon

    def get_names(word: int) -> set[str]:
        # A subject shares the date of its verb: "the strike ended in 1990".
        roots = tree.get_children(tree.heads[word], "obl") if tree.deprels[word] in SUBJECTS else []
        dates = (index for root in roots for index in tree.iter_subtree(root))
        names = (index for index in tree.iter_subtree(word) if abs(index - word) < _NAME_DISTANCE)
        return {tree.forms[index] for index in dates if tree.forms[index].isdigit()} | {
            tree.forms[index]
            for index in names
            if tree.tags[index] in ("PROPN", "NUM", "ADJ") and not tree.words[index].islower()
        }

    first, second = get_names(earlier), get_names(later)
    modifiers = tree.get_child_forms(later) - tree.get_child_forms(earlier)
    is_repeated = any(lexicon.modifiers.get(form) == "REPEATS" for form in modifiers)
    has_other_names = bool(first - second and second - first)
    return is_repeated or has_other_names or bool(modifiers & lexicon["other"])
