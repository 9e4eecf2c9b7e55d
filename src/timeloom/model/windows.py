"""Splits a text's words into the token windows that the encoder reads."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np
from tokenizers import Tokenizer

from timeloom.model.arrays import Ints
from timeloom.segments import Words
from timeloom.unicode import normalize_unicode

# An uncased encoder cannot distinguish "May" from "may", so word case is a separate input.
LOWER, CAPITALISED, UPPER, SENTENCE_START = range(4)
SHAPE_COUNT = 4
_MAX_WORD_TOKENS = 5
_EncodedWord = tuple[list[int], int]  # Token ids and shape.


@dataclass(frozen=True, slots=True)
class Window:
    """The encoder inputs for the words [start, end)."""

    start: int
    end: int
    input_ids: Ints
    shapes: Ints
    # For each word: the index of its first token, and of its sentence.
    word_offsets: Ints
    sentences: Ints


class WindowSplitter:
    """Builds windows of at most `size` tokens that end at sentence boundaries if possible."""

    def __init__(self, tokenizer: Tokenizer, size: int) -> None:
        self._tokenizer = tokenizer
        self._size = size - 2
        tokenizer.no_padding()
        self._start_id, self._end_id = tokenizer.encode("").ids
        self._encode = lru_cache(maxsize=200_000)(self._encode_word)

    def iter_windows(self, words: Words, lead: float = 1.0) -> Iterator[Window]:
        """Yields windows of about equal size. A `lead` under 1 shortens the first one."""
        encoded = self._encode_words(words, 0, len(words))
        offsets = [0, *accumulate(len(input_ids) for input_ids, _ in encoded)]
        for start, end in pairwise(self._iter_cuts(words.breaks, offsets, lead)):
            yield self._pack_window(words, start, encoded[start:end])

    def build_window(self, words: Words, start: int, end: int) -> Window:
        """One window over the words [start, end), which must fit in it."""
        return self._pack_window(words, start, self._encode_words(words, start, end))

    def _iter_cuts(self, breaks: list[int], offsets: list[int], lead: float) -> Iterator[int]:
        boundaries = list(self._iter_boundaries(breaks, offsets))
        yield (start := 0)
        for boundary, following in pairwise(boundaries):
            remaining = offsets[-1] - offsets[start]
            target_size = remaining / -(-remaining // self._size) * (lead if start == 0 else 1.0)
            is_full = offsets[following] - offsets[start] > self._size
            if is_full or offsets[boundary] - offsets[start] >= target_size:
                yield (start := boundary)
        yield from boundaries[-1:]

    def _iter_boundaries(self, breaks: list[int], offsets: list[int]) -> Iterator[int]:
        """The candidate cuts: sentence ends, and regular steps inside oversized sentences."""
        for start, end in pairwise(breaks):
            if offsets[end] - offsets[start] > self._size:
                yield from range(start + (step := self._size // _MAX_WORD_TOKENS), end, step)
            yield end

    def _encode_words(self, words: Words, start: int, end: int) -> list[_EncodedWord]:
        text, encode = words.text, self._encode
        spans = zip(words.starts[start:end], words.ends[start:end], strict=True)
        return [encode(text[a:b], a == 0 or text[a - 1].isspace()) for a, b in spans]

    def _encode_word(self, word: str, has_space: bool) -> _EncodedWord:
        text = normalize_unicode(word).replace("’", "'").replace("``", '"').replace("''", '"')
        text = text.replace("“", '"').replace("”", '"').encode(errors="replace").decode()
        ids = self._tokenizer.encode(" " * has_space + text, add_special_tokens=False).ids
        if len(ids) > _MAX_WORD_TOKENS:
            del ids[_MAX_WORD_TOKENS - 1 : -1]  # The last token encodes the tense.
        shape = UPPER if word[1:].isupper() else CAPITALISED if word[0].isupper() else LOWER
        return ids or [self._end_id], shape

    def _pack_window(self, words: Words, start: int, encoded: list[_EncodedWord]) -> Window:
        end = start + len(encoded)
        input_ids, shapes, word_offsets = [self._start_id], [LOWER], []
        sentences, previous = words.sentence_indices[start:end], None
        for (word_ids, shape), sentence in zip(encoded, sentences.tolist(), strict=True):
            word_offsets.append(len(input_ids))
            input_ids += word_ids
            shapes += [shape if sentence == previous else SENTENCE_START] * len(word_ids)
            previous = sentence
        columns = [*input_ids, self._end_id], [*shapes, LOWER], word_offsets
        token_ids, cases, offsets = (np.array(column, dtype=np.int64) for column in columns)
        return Window(start, end, token_ids, cases, offsets, sentences)
