"""Event extents: the lexicon extends the single word that the network tags."""

from collections.abc import Sequence

from timeloom.document import Span
from timeloom.events.lexicon import Lexicon
from timeloom.events.tree import ROOT, Tree
from timeloom.segments import Words

_MAX_EXTENT_WORDS = 5


def find_lexicon_nouns(words: Words, lexicon: Lexicon) -> list[int]:
    """The words that are events if they are nouns."""
    if not lexicon["event_noun"] and not lexicon["event_word"]:
        return []
    return [word for word, form in enumerate(words.get_forms()) if lexicon.is_event_noun(form)]


def get_event_extents(
    tree: Tree, lexicon: Lexicon, event_words: Sequence[int], times: Sequence[Span]
) -> dict[int, Span]:
    """Maps each of `event_words` to its range of words, in text order.

    A copula's event extends to its predicate, or is the predicate alone if that is distant.
    """
    used = {*event_words, *(index for span in times for index in range(*span))}
    extents = {}
    for word in event_words:
        head = tree.heads[word]
        is_copula = tree.forms[word] in lexicon["copula"] and tree.deprels[word] == "cop"
        if not is_copula or head == ROOT:
            extents[word] = word, word + 1
        elif head not in used:
            between = range(word + 1, head)
            is_plain = all(tree.forms[index].isalnum() and index not in used for index in between)
            is_phrase = 0 < head - word < _MAX_EXTENT_WORDS and is_plain
            is_phrase = is_phrase and tree.find_span_head(word, head + 1) == head
            extents[word] = word if is_phrase else head, head + 1
            used.update(range(*extents[word]))
        elif head not in event_words:
            # The predicate is a time, as in "it was in May".
            extents[word] = word, word + 1
    return dict(sorted(extents.items(), key=lambda item: item[1]))
