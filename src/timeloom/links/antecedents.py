"""Resolves "the storm" in "three weeks after the storm" to a dated event."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Iterable
from functools import cached_property

from timeloom.events.lexicon import Lexicon
from timeloom.events.tree import NOUNS, SUBJECTS, Tree
from timeloom.links.attachment import Attachment

# The number of candidate mentions on each side.
_MAX_CANDIDATES = 5


class Antecedents:
    """`events` are the indices of event words, and `attached` their attachments to times."""

    def __init__(
        self, tree: Tree, lexicon: Lexicon, events: Container[int], attached: Iterable[Attachment]
    ) -> None:
        self._tree, self._lexicon, self._events = tree, lexicon, events
        self._dated = {attachment.event for attachment in attached}

    def find_event(self, origin: int) -> int | None:
        """A dated mention of the event at `origin`, or else `origin` if it is an event."""
        tree = self._tree
        fallback = origin if origin in self._events else None
        if origin in self._dated:
            return fallback
        mentions = self._find_nearby_mentions(origin)
        earlier = sorted((word for word in mentions if word < origin), reverse=True)
        # "The day before discharge ... She was discharged on 19 May." Two would be ambiguous.
        later = mentions if len(mentions) == 1 and tree.get_subject(origin) is None else ()
        for mention in earlier[:_MAX_CANDIDATES] or later:
            if not self._has_same_names(origin, mention):
                continue
            is_argument = tree.tags[mention] in NOUNS and tree.deprels[mention] != "compound"
            # "Underwent surgery on 3 May" and "a storm hit on 3 May" date the noun too.
            for event in (mention, tree.heads[mention]) if is_argument else (mention,):
                if event in self._dated:
                    return event
        return fallback

    def _find_nearby_mentions(self, origin: int) -> set[int]:
        form, lexicon = self._tree.forms[origin], self._lexicon
        mentions: set[int] = set()
        for stem in lexicon.get_stems(form).union(lexicon.verbs_of_nouns.get(form, ())):
            words = self._words_by_stem.get(stem, [])
            index = bisect_left(words, origin)
            mentions.update(words[max(index - _MAX_CANDIDATES, 0) : index + _MAX_CANDIDATES])
        return mentions - {origin}

    def _has_same_names(self, origin: int, mention: int) -> bool:
        """Whether a mention may be the same event: "the fall of Girona" is not Bilbao's."""
        tree = self._tree
        first, end = tree.get_sentence_range(mention)
        names = (word for word in tree.get_children(origin, "nmod") if tree.tags[word] == "PROPN")
        return all(tree.forms[name] in tree.forms[first:end] for name in names)

    @cached_property
    def _words_by_stem(self) -> dict[str, list[int]]:
        """The dated events and their arguments, in text order."""
        tree, index = self._tree, defaultdict(list)
        arguments = (tree.get_children(event, *SUBJECTS, "obj", "obl") for event in self._dated)
        for word in sorted(self._dated.union(*arguments)):
            if tree.forms[word] not in self._lexicon["implies"]:
                for stem in self._lexicon.get_stems(tree.forms[word]):
                    index[stem].append(word)
        return index
