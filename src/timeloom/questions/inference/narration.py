"""What the telling itself says of two events: its "before" and "while", and its order."""

from timeloom.events.tree import SUBJECTS
from timeloom.questions.matching.happenings import Moment
from timeloom.questions.reading.sentence import Sentence


def connective(a: Moment, b: Moment) -> tuple[str, str] | None:
    """The relation and the word by which `b`'s phrase hangs from `a`: "left before it rained"."""
    if not a.match or not b.match or a.match.sentence is not b.match.sentence:
        return None
    sentence, tree = a.match.sentence, a.match.sentence.tree
    signals = sentence.language.signals
    above = {
        *a.match.found.words,
        *(tree.heads[w] for w in a.match.found.words if _is_part(sentence, w)),
    }
    # "After the war she came home and married": what opens a clause holds for both of its verbs.
    shared = {
        tree.heads[w]
        for w in above
        if tree.deprels[w] == "conj" and not tree.get_children(w, *SUBJECTS)
    }
    for top in b.match.found.words:
        is_below = tree.heads[top] in above or (tree.heads[top] in shared and top < tree.heads[top])
        if is_below and tree.deprels[top] in ("advcl", "obl", "nmod", "conj", "parataxis"):
            for word in tree.get_children(top, "mark", "case", "advmod"):
                relation = signals.get((tree.forms[word],))
                # "Did not leave until it rained" says that the leaving was not before.
                is_denied = sentence.has(tree.heads[top], "not")
                if relation and word < top and not is_denied:
                    return relation, tree.words[word]
    return None


def _is_part(sentence: Sentence, word: int) -> bool:
    """Whether a verb only completes the one above it, as in "spent a week fixing it"."""
    tree = sentence.tree
    is_bare = not tree.get_children(word, "mark", "advmod", "nsubj")
    return tree.deprels[word] == "xcomp" or (tree.deprels[word] == "advcl" and is_bare)


def as_told(a: Moment, b: Moment) -> int | None:
    """The order that a story's telling gives two past events. "Had left" looks back."""
    first, second = (a, b) if a.place < b.place else (b, a)
    events = [own.event for own in (first, second) if own.event and own.event.status == "actual"]
    if len(events) < 2 or any(own.tense not in ("PAST", "PRESPART") for own in events):
        return None
    sign = -1 if first is a else 1
    if events[1].aspect == "NONE":
        return sign
    looks_back = events[0].aspect == "NONE" and events[1].aspect == "PERFECTIVE"
    return -sign if looks_back and share_sentence(a, b) else None


def share_sentence(a: Moment, b: Moment) -> bool:
    return bool(a.match and b.match and a.match.sentence is b.match.sentence)
