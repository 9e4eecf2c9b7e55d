"""The ranker's features that depend only on the text, and not on any resolved value."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import accumulate

from timeloom.blocks import detect_blocks
from timeloom.document import Block
from timeloom.times.anchoring.evaluate import get_anchor_type, get_leaf, has_day, is_full_date
from timeloom.times.fields import get_cycle
from timeloom.times.grammar import tree
from timeloom.times.grammar.contexts import ContextMatcher
from timeloom.times.grammar.finder import Expression

# The named contexts that are features of an anchor, and those of the expression being resolved.
_ANCHOR_CONTEXTS = ("aside", "side-clause", "looks-back", "after-determiner", "before-noun")
_CONTEXTS = (
    "past-frame", "future-frame", "replanned", "after-plan", "before-past", "habitual",
    "year-follows", "commemorated", "after-time-preposition", *_ANCHOR_CONTEXTS,
)  # fmt: skip
_WORD = re.compile(r"\w+|[^\w\s]|\n")
_DIGITS_TO_ZERO = str.maketrans("123456789", "0" * 9)
# A quotation that is never closed ends with its paragraph.
_QUOTATION = re.compile(
    r"""(?:[“„«]|``|»(?=\w)|(?<![^\s(\[:—])["”])(?:[^"“”»'\n]|'(?!')|\n(?![ \t\r]*\n)){1,2000}
      | (?<![^\s(\[:—])['‘](?=[A-Z])(?:[^'’\n]|['’](?=\w)){1,2000}""",
    re.VERBOSE,
)
# The anchor types are counted over this many expressions to each side.
_WINDOW = 20


def split_words(text: str) -> list[str]:
    """Lowercase tokens, with every digit replaced by 0."""
    return _WORD.findall(text.lower().translate(_DIGITS_TO_ZERO))


class TextFeatures:
    """Features of each expression, by index. Those that start with "w" are words of a language."""

    def __init__(
        self,
        text: str,
        expressions: Sequence[Expression],
        contexts: Mapping[str, ContextMatcher],
        blocks: Sequence[Block] | None,
    ) -> None:
        self.text, self.expressions, self._contexts = text, expressions, contexts
        self.anchor_types = [get_anchor_type(expression.meaning) for expression in expressions]
        self._blocks = blocks
        self._anchor_features: dict[int, list[str]] = {}

    def matches(self, index: int, name: str) -> bool:
        """Whether the context `name` matches around an expression. A language may lack it."""
        expression, context = self.expressions[index], self._contexts.get(name)
        return bool(context and context.matches(self.text, expression.start, expression.end))

    def get_block(self, index: int) -> tuple[int, str]:
        """The index and the kind of the block that contains an expression."""
        starts, kinds = self._block_index
        block_index = bisect_right(starts, self.expressions[index].start)
        return block_index, kinds[block_index]

    def get_quotation(self, index: int) -> int:
        """A number that identifies the quotation around an expression, or 0 outside of one."""
        boundary_count = bisect_right(self._quotation_boundaries, self.expressions[index].start)
        return boundary_count * (boundary_count % 2)

    def opens_line(self, index: int) -> bool:
        start = self.expressions[index].start
        _, newline, prefix = f"\n{self.text[max(0, start - 12) : start]}"[-12:].rpartition("\n")
        return bool(newline) and not any(map(str.isalpha, prefix))

    def is_heading(self, index: int) -> bool:
        """Whether a day heads a section, or an entry of a diary, a log or a mail thread."""
        meaning, last = self.expressions[index].meaning, len(self.expressions) - 1
        # In a signed statement, a "Date:" field belongs to a quoted document.
        if self.matches(last, "signature-date-label") and self.matches(index, "date-label"):
            return False
        is_entry = is_full_date(meaning) and self.matches(index, "opens-entry")
        if is_entry and self.matches(index, "ends-heading"):
            return not self.matches(index, "runs-on")
        return has_day(meaning) and self.get_block(index)[1] == "heading"

    def find_births(self) -> list[int]:
        """The indices of the absolute dates that follow "born" or open a life span."""
        return [
            index
            for index, expression in enumerate(self.expressions)
            if self.anchor_types[index] == "calendar" and isinstance(expression.meaning, tree.On)
            # A later range of years in brackets is more often a term of office.
            if self.matches(index, "birth")
            or (self.matches(index, "life-span") and (not index or has_day(expression.meaning)))
        ]

    def extract_query(self, index: int) -> list[str]:
        """The features of the expression that is being resolved."""
        expression = self.expressions[index]
        leaf = get_leaf(expression.meaning)
        first, last = max(0, index - _WINDOW), min(len(self.expressions), index + _WINDOW + 1)
        deictic, absolute = (counts[last] - counts[first] for counts in self._type_counts)
        features = [
            *self._extract_mention(index, "", _CONTEXTS, 9, 4),
            f"deictic {min(deictic, 8).bit_length()}",
            f"absolute {min(absolute, 16).bit_length()}",
            f"share {5 * deictic // (deictic + absolute + 1)}",
            f"node {type(expression.meaning).__name__} {type(leaf).__name__}",
            f"mod {expression.meaning.mod}",
            *(f"wx {word}" for word in split_words(self.text[expression.start : expression.end])),
        ]
        match leaf:
            case tree.On(fields=fields) | tree.Pick(what=tree.On(fields=fields)):
                features += [f"field {name}" for name in fields]
                features += [f"lean {fields.get('lean')}", f"how {getattr(leaf, 'how', '')}"]
            case tree.Step():
                features += [f"unit {leaf.unit}", f"sign {max(-1, min(1, leaf.count))}"]
            case tree.Shift() | tree.Lasting():
                features += [f"unit {leaf.length.unit}", f"sign {leaf.sign}"]
        return features

    def extract_anchor(self, index: int) -> list[str]:
        """The features of an expression as the anchor of others."""
        if index not in self._anchor_features:
            features = self._extract_mention(index, "a", _ANCHOR_CONTEXTS, 2, 1)
            if {"a after-determiner", "a before-noun"} <= {*features}:
                features.append(f"a label {self.matches(index, 'dates-subject')}")
            self._anchor_features[index] = features
        return self._anchor_features[index]

    def _extract_mention(
        self, index: int, role: str, contexts: Sequence[str], left_count: int, right_count: int
    ) -> list[str]:
        start, end = self.expressions[index].start, self.expressions[index].end
        sentence_start, sentence_end = self.expressions[index].sentence_span
        left = ["^", *split_words(self.text[max(sentence_start, start - 70) : start])]
        right = [*split_words(self.text[end : min(sentence_end, end + 30)]), "$"]
        return [
            *(f"{role} {name}" for name in contexts if self.matches(index, name)),
            f"{role} type {self.anchor_types[index]}",
            f"{role} block {self.get_block(index)[1]} {self.opens_line(index)}",
            f"{role} position {min(len(left), 8).bit_length()}",
            f"{role} quoted {bool(self.get_quotation(index))}",
            f"w{role}-1 {left[-1]}",
            f"w{role}-2 {left[-2:]}",
            f"w{role}+1 {right[0]}",
            *(f"w{role}< {word}" for word in left[-left_count - 1 : -1]),
            *(f"w{role}> {word}" for word in right[1:right_count]),
        ]

    @cached_property
    def _block_index(self) -> tuple[list[int], list[str]]:
        blocks = detect_blocks(self.text) if self._blocks is None else self._blocks
        return [block.start for block in blocks], ["paragraph", *(block.kind for block in blocks)]

    @cached_property
    def _quotation_boundaries(self) -> list[int]:
        return [offset for match in _QUOTATION.finditer(self.text) for offset in match.span()]

    @cached_property
    def _type_counts(self) -> list[list[int]]:
        """Prefix sums of the expressions that are typical of news, and of the absolute ones."""
        leaves = (get_leaf(expression.meaning) for expression in self.expressions)
        deictic = (
            name == "speech" or (isinstance(leaf, tree.On) and get_cycle(leaf.fields) == "week")
            for name, leaf in zip(self.anchor_types, leaves, strict=True)
        )
        absolute = (name == "calendar" for name in self.anchor_types)
        return [[0, *accumulate(map(int, flags))] for flags in (deictic, absolute)]
