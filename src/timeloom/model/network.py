"""Runs the int8 network: each window is encoded once, and every head reads that pass."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from timeloom.document import Span
from timeloom.model.arrays import Bools, Floats, Ints, Packed, compute_odds, softmax, to_fixed_point
from timeloom.model.directory import TOKENIZER, Settings, wrap_load_error
from timeloom.model.labels import COLUMNS, DEPENDENCIES, PAIR_HEADS, WORD_HEADS, count_labels
from timeloom.model.mentions import Mentions
from timeloom.model.timex_scores import TimexScores
from timeloom.model.windows import WindowSplitter
from timeloom.segments import Words

# The context of a time expression that the time heads read, in words, within its sentence.
_WORDS_BEFORE, _WORDS_AFTER = 14, 6
_MAX_TIME_WORDS = 12
_PAIR_BATCH_SIZE = 512
# Maps each pair score to its head, so that one product normalizes all heads.
_PAIR_HEAD_MASK = np.eye(len(PAIR_HEADS), dtype=np.float32).repeat(
    [len(labels) for labels in PAIR_HEADS.values()], axis=0
)
# With the verbs, roots and predicates, this covers 96% of the labelled row triggers.
_CANDIDATE_PROBABILITY = 0.03
# A noun this close to a time may be a row: "a 4 day history of swelling".
_NOUN_DISTANCE = 3
_VERB, _NOUN, _PUNCTUATION = map(WORD_HEADS["tag"].index, ("VERB", "NOUN", "PUNCT"))
_COPULA = DEPENDENCIES.index("cop")


@dataclass(frozen=True, slots=True)
class WordVectors:
    """A vector for each of the sorted word indices in `words`."""

    words: Ints
    rows: NDArray[np.float16]

    def pool_spans(self, starts: Ints, ends: Ints) -> Floats:
        """Returns the mean vector of each word range."""
        firsts, lengths = self.words.searchsorted(starts), ends - starts
        means = self.rows[firsts].astype(np.float32)
        for index in np.flatnonzero(lengths > 1).tolist():
            rows = self.rows[firsts[index] : firsts[index] + lengths[index]]
            means[index] = rows.mean(axis=0, dtype=np.float32)
        return means


@dataclass(frozen=True, slots=True)
class EncoderOutput:
    """The word heads' output. `is_candidate` marks the words that may be events."""

    scores: Floats
    heads: Ints
    dependencies: Ints
    is_candidate: Bools
    vectors: WordVectors
    # The input of the chronology heads. It has no columns if they were not run.
    row_vectors: WordVectors

    def get_probabilities(self, head: str) -> Floats:
        return softmax(self.scores[:, COLUMNS[head]])

    def predict_labels(self, head: str) -> Ints:
        labels: Ints = self.scores[:, COLUMNS[head]].argmax(axis=1)
        return labels


class Network:
    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.settings = Settings.read(directory)
        self._sessions: dict[str, onnxruntime.InferenceSession] = {}

    def run_graph(self, name: str, **inputs: np.ndarray) -> list[Any]:
        """Runs `name`.onnx, which is loaded on first use."""
        if name not in self._sessions:
            options = onnxruntime.SessionOptions()
            # A window is too small to share between threads. Processes use several cores better.
            options.intra_op_num_threads = options.inter_op_num_threads = 1
            options.log_severity_level = 3
            # Input shapes vary, so memory patterns and an arena for each head only retain memory.
            options.enable_mem_pattern = False
            options.enable_cpu_mem_arena = name not in ("mentions", "pairs")
            with wrap_load_error(self.directory / f"{name}.onnx") as path:
                providers = ["CPUExecutionProvider"]
                self._sessions[name] = onnxruntime.InferenceSession(path, options, providers)
        return list(self._sessions[name].run(None, inputs))

    def encode(
        self, words: Words, spans: Sequence[Span] = (), word_features: Ints | None = None
    ) -> EncoderOutput:
        """Keeps the vectors of event candidates and `spans`. `word_features` adds `row_vectors`."""
        is_candidate, is_kept, is_near_span = np.zeros((3, len(words)), dtype=bool)
        for start, end in spans:
            is_kept[start:end] = True
            is_near_span[max(start - _NOUN_DISTANCE, 0) : end + _NOUN_DISTANCE] = True
        scores = np.empty((len(words), count_labels(WORD_HEADS)), dtype=np.float32)
        heads, dependencies = np.empty((2, len(words)), dtype=np.int64)
        # These grow in place. Concatenating arrays would double a long document's memory.
        buffers = bytearray(), bytearray()
        # No batching: int8 scales are computed over the whole input, so windows would interact.
        for window in self._splitter.iter_windows(words):
            states, _ = self.run_graph("lower", pieces=window.input_ids, shapes=window.shapes)
            here = slice(window.start, window.end)
            vectors, scores[here], heads[here], dependencies[here] = self.run_graph(
                "upper", states=states, firsts=window.word_offsets, sentences=window.sentences
            )
            is_candidate[here] = _find_candidates(
                scores[here], heads[here], dependencies[here], is_near_span[here]
            )
            heads[here] += window.start
            is_kept[here] |= is_candidate[here]
            outputs = [vectors, vectors[:, :0]]
            if word_features is not None:
                layers = np.concatenate([states[window.word_offsets], vectors], axis=1)
                outputs[1:] = self.run_graph("words", layers=layers, features=word_features[here])
            for buffer, output in zip(buffers, outputs, strict=True):
                buffer += output[is_kept[here]].astype(np.float16).tobytes()
        kept = np.flatnonzero(is_kept)
        vectors, row_vectors = (
            WordVectors(kept, np.frombuffer(buffer, np.float16).reshape(len(kept), output.shape[1]))
            for buffer, output in zip(buffers, outputs, strict=True)
        )
        return EncoderOutput(scores, heads, dependencies, is_candidate, vectors, row_vectors)

    def detect_events(self, scores: Floats) -> Bools:
        return softmax(scores[:, COLUMNS["event"]])[:, 0] < 1 - self.settings.thresholds.event

    def classify_times(self, words: Words, spans: Sequence[Span]) -> list[TimexScores]:
        """Scores whether each character span is a time, and its direction."""
        results, window, scores = [], None, np.empty(0, dtype=np.float32)
        for span in spans:
            first, end = words.find_range(*span)
            end = min(end, first + _MAX_TIME_WORDS)
            sentence = words.sentence_indices[first]
            start = max(words.breaks[sentence], first - _WORDS_BEFORE)
            stop = max(end, min(words.breaks[sentence + 1], end + _WORDS_AFTER))
            if window is None or (window.start, window.end) != (start, stop):
                window = self._splitter.build_window(words, start, stop)
                _, scores = self.run_graph("lower", pieces=window.input_ids, shapes=window.shapes)
            span_scores = scores[window.word_offsets[first - start : end - start]]
            time = softmax(span_scores[:, COLUMNS["time"]])[:, 1].mean()
            direction = softmax(span_scores[:, COLUMNS["direction"]].mean(axis=0))
            results.append(TimexScores(float(time), *direction.tolist()))
        return results

    def score_pairs(self, vectors: WordVectors, mentions: Mentions, pairs: Ints) -> Packed:
        """Returns every pair head's probabilities, with a row for each pair."""
        probabilities = np.empty((len(pairs), count_labels(PAIR_HEADS)), dtype=np.uint16)
        for start in range(0, len(pairs), _PAIR_BATCH_SIZE):
            batch = pairs[(rows := slice(start, start + _PAIR_BATCH_SIZE))]
            # The graph has its own vector for mention 0, the document date.
            used = np.union1d(batch, [0])
            (scores,) = self.run_graph(
                "pairs",
                vectors=vectors.pool_spans(mentions.starts[used[1:]], mentions.ends[used[1:]]),
                pairs=np.searchsorted(used, batch),
                features=mentions.compute_features(batch),
            )
            odds = compute_odds(scores)
            odds /= odds @ _PAIR_HEAD_MASK @ _PAIR_HEAD_MASK.T
            probabilities[rows] = to_fixed_point(odds)
        return probabilities

    @cached_property
    def _splitter(self) -> WindowSplitter:
        with wrap_load_error(self.directory / TOKENIZER) as path:
            tokenizer = Tokenizer.from_file(str(path))
        return WindowSplitter(tokenizer, self.settings.architecture.window)


def _find_candidates(scores: Floats, heads: Ints, dependencies: Ints, is_near_span: Bools) -> Bools:
    tags = scores[:, COLUMNS["tag"]].argmax(axis=1)
    is_candidate: Bools = (tags == _VERB) | (heads == np.arange(len(heads)))
    is_candidate[heads[dependencies == _COPULA]] = True
    is_candidate |= is_near_span & (tags == _NOUN)
    is_candidate &= tags != _PUNCTUATION
    return is_candidate | (softmax(scores[:, COLUMNS["event"]])[:, 0] < 1 - _CANDIDATE_PROBABILITY)
