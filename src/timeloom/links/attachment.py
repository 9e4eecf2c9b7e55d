"""Reads off the parse which event each time modifies, and which word it is measured from."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from timeloom.document import Span, Time
from timeloom.events.lexicon import Lexicon
from timeloom.events.tree import MODIFIER_DEPRELS, NOUNS, ROOT, SUBJECTS, Tree

_MAX_DEPTH = 3


class Attachment(NamedTuple):
    """The event at word `event` has `relation` to time number `time`, marked by word `signal`."""

    event: int
    time: int
    relation: str
    signal: int | None = None


class Attachments:
    """`spans` has the word range of each time, and `events` the words that are events."""

    def __init__(
        self,
        tree: Tree,
        lexicon: Lexicon,
        times: Sequence[Time],
        spans: Sequence[Span],
        events: Container[int],
    ) -> None:
        self._tree, self._lexicon, self._events = tree, lexicon, events
        self._times, self._spans = times, spans
        # By time index, the "storm" of "three weeks after the storm".
        origins = {index: self._find_origin(index) for index in range(len(times))}
        self.origins = {index: word for index, word in origins.items() if word is not None}
        self.found = list(filter(None, map(self._attach_time, range(len(times)))))

    def _find_origin(self, index: int) -> int | None:
        tree, following = self._tree, self._spans[index][1]
        direction = self._lexicon.prepositions.get(tree.get_form(following))
        if not self._times[index].offset or direction not in ("BEFORE", "AFTER"):
            return None
        origin = tree.heads[following]
        # In "after a quake struck", the parser may attach the conjunction to the subject.
        is_subject = tree.deprels[origin] in SUBJECTS and tree.heads[origin] > origin > following
        if is_subject and "," not in tree.forms[origin : tree.heads[origin]]:
            origin = tree.heads[origin]
        return origin if origin > following and not self._precedes_time(index) else None

    def _attach_time(self, index: int) -> Attachment | None:
        tree, (start, end), origin = self._tree, self._spans[index], self.origins.get(index)
        head = tree.find_span_head(*self._spans[index - self._opens_range(index - 1)])
        relation, signal = ("IS_INCLUDED", None) if origin else self._find_relation(index)
        if origin and tree.heads[head] in (end, *tree.iter_subtree(origin)):
            head = origin
        event = self._find_event(head)
        if event is None or event == origin:
            return None
        if not origin and tree.deprels[head] in MODIFIER_DEPRELS and event >= end > start:
            # "After Monday's meeting" puts the meeting on Monday, not after it.
            relation, signal = "IS_INCLUDED" if self._times[index].earliest else None, None
        return Attachment(event, index, relation, signal) if relation else None

    def _find_relation(self, index: int) -> tuple[str | None, int | None]:
        """Returns the relation that a time's preposition gives, and that preposition."""
        tree, lexicon, time = self._tree, self._lexicon, self._times[index]
        signal = self._find_preposition(self._spans[index][0])
        form = "" if signal is None else lexicon.match_preposition(tree.forms, signal)
        relation = lexicon.prepositions.get(form)
        if time.type == "SET" or time.value.endswith("_REF"):
            return None, None
        if time.type == "DURATION":
            return "DURING" if relation == "DURING" or form in lexicon["lasting"] else None, signal
        if self._opens_range(index) or self._opens_range(index - 1):
            return "BEGUN_BY" if self._opens_range(index) else "ENDED_BY", signal
        if signal is None:
            is_argument = tree.deprels[tree.find_span_head(*self._spans[index])] in SUBJECTS
            return None if is_argument else "IS_INCLUDED", None
        ambiguous = lexicon["range_opener"] | lexicon["infinitive"] | lexicon["comparing"]
        return None if form in ambiguous or relation == "DURING" else relation, signal

    def _precedes_time(self, index: int) -> bool:
        """Whether a single word separates a time from the next."""
        following = self._spans[index + 1 : index + 2]
        return index >= 0 and any(start == self._spans[index][1] + 1 for start, _ in following)

    def _opens_range(self, index: int) -> bool:
        joiner = self._tree.get_form(self._spans[index][1])
        return self._precedes_time(index) and joiner in self._lexicon["range_joiner"]

    def _find_preposition(self, start: int) -> int | None:
        tree, word = self._tree, start - 1
        while word > 0 and tree.heads[word] >= start and tree.deprels[word] in ("det", "amod"):
            word -= 1
        if word < 0 or tree.deprels[word] == "compound:prt":
            return None
        is_preposition = tree.tags[word] == "ADP" or tree.forms[word] in self._lexicon.prepositions
        return word if is_preposition else None

    def _find_event(self, word: int) -> int | None:
        tree = self._tree
        for _ in range(_MAX_DEPTH):
            if (head := tree.heads[word]) == ROOT or head in self._events:
                return None if head == ROOT else head
            # "The 1998 law" dates the law, not the verb that governs it.
            is_predicate = tree.tags[head] not in (*NOUNS, "NUM") or tree.get_children(head, "cop")
            if is_predicate or tree.deprels[word] in MODIFIER_DEPRELS:
                return None
            word = head
        return None
