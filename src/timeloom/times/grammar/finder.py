"""Finds time expressions: the grammar proposes candidates, and a classifier filters them."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial

from msgspec import Struct
from msgspec.structs import replace

from timeloom.document import Block, Span
from timeloom.model.timex_scores import TimexClassifier, TimexScores
from timeloom.times.anchoring.evaluate import needs_tense
from timeloom.times.grammar.chart import MAX_TOKENS, WORD_DOUBT_LIMIT, Edge, Parser
from timeloom.times.grammar.islands import IslandScanner
from timeloom.times.grammar.productions import Grammar
from timeloom.times.grammar.tokens import TOKEN, get_token, is_word_character
from timeloom.times.grammar.tree import Node
from timeloom.times.timestamps import absorbs_row_text

# The doubt of an expression whose `doubt_if` context matches.
_CONTEXT_DOUBT = 0.6
# The chunk size bounds memory use on a text that consists of dates.
_CHUNK_TOKENS = 1024


class Expression(Struct, frozen=True, gc=False):
    """A time expression that is parsed but not yet anchored."""

    start: int
    end: int
    meaning: Node
    rules: tuple[str, ...]
    # The index and the span of the containing sentence.
    sentence: int
    sentence_span: Span
    # Calls the classifier. That needs an encoder call, so it waits until anchoring needs the tense.
    classify: Callable[[], TimexScores] | None = None


class _Candidate(Struct, gc=False):
    span: Span
    doubt: float
    # One expression, or the two ends of a range.
    pieces: list[Expression]


class Finder:
    """Runs a grammar over the token runs of a text that are in its vocabulary."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._islands, self._parser = IslandScanner(grammar), Parser(grammar)
        self._get_rule_names = lru_cache(maxsize=1 << 12)(_get_rule_names)

    def find(
        self,
        text: str,
        sentences: Sequence[Span],
        classifier: TimexClassifier | None,
        blocks: Sequence[Block] = (),
    ) -> list[Expression]:
        """Returns the expressions of `text`, in order."""
        candidates = list(self._find_candidates(text, sentences or [(0, len(text))], blocks))
        if not classifier:
            kept = (candidate for candidate in candidates if candidate.doubt <= WORD_DOUBT_LIMIT)
            return [piece for candidate in kept for piece in candidate.pieces]
        doubtful = [candidate.span for candidate in candidates if candidate.doubt]
        # These are classified in one batch, and any other span on demand.
        scores = dict(zip(doubtful, classifier(doubtful) if doubtful else (), strict=True))

        def get_scores(span: Span) -> TimexScores:
            if span not in scores:
                scores[span] = classifier([span])[0]
            return scores[span]

        expressions: list[Expression] = []
        for candidate in candidates:
            classify = partial(get_scores, candidate.span)
            if not candidate.doubt and not any(needs_tense(p.meaning) for p in candidate.pieces):
                expressions += candidate.pieces
            elif not candidate.doubt or classify().time >= candidate.doubt:
                expressions += [replace(piece, classify=classify) for piece in candidate.pieces]
        return expressions

    def parse_phrase(self, phrase: str) -> list[Expression]:
        """Returns the expressions of `phrase`, ignoring the doubt of one that covers all of it."""
        for prefix in ("", *self._grammar.phrase_leads):
            text = prefix + phrase
            expressions = [
                replace(piece, start=piece.start - len(prefix), end=piece.end - len(prefix))
                for candidate in self._find_candidates(text, [(0, len(text))])
                if candidate.doubt <= WORD_DOUBT_LIMIT or self._covers_text(text, candidate.span)
                for piece in candidate.pieces
                if piece.start >= len(prefix)
            ]
            if expressions:
                return expressions
        return []

    def _covers_text(self, text: str, span: Span) -> bool:
        rest = TOKEN.findall(f"{text[: span[0]]} {text[span[1] :]}".lower())
        return self._grammar.filler.issuperset(rest)

    def _find_candidates(
        self, text: str, sentences: Sequence[Span], blocks: Sequence[Block] = ()
    ) -> Iterator[_Candidate]:
        starts = [start for start, _ in sentences]
        for spans in self._islands.find_islands(text, set(starts)):
            for token_spans, edge, doubt in self._parse_island(text, spans, blocks):
                index = max(0, bisect_right(starts, token_spans[0][0]) - 1)
                pieces = [
                    Expression(*span, meaning, self._get_rule_names(edge), index, sentences[index])
                    for span, meaning in _split_expressions(edge, token_spans)
                ]
                yield _Candidate((token_spans[0][0], token_spans[-1][1]), doubt, pieces)

    def _parse_island(
        self, text: str, island: list[Span], blocks: Sequence[Block]
    ) -> Iterator[tuple[list[Span], Edge, float]]:
        """Yields the token spans, edge and doubt of each selected parse of `island`."""
        start = 0
        while spans := island[start : start + _CHUNK_TOKENS]:
            # Tokens near the end of a chunk are parsed again with the next chunk.
            boundary = len(spans) - 2 * MAX_TOKENS * (start + _CHUNK_TOKENS < len(island))
            parses = self._parser.parse_tokens([get_token(text, *span) for span in spans])
            for first, edge, doubt in _select_parses(parses, text, spans, blocks):
                if first < boundary:
                    boundary = max(boundary, first + edge.length)
                    yield spans[first : first + edge.length], edge, doubt
            start += boundary


def _get_rule_names(edge: Edge) -> tuple[str, ...]:
    return tuple(dict.fromkeys(edge.iter_rule_names()))


def _get_sort_key(parse: tuple[int, Edge]) -> tuple[int, bool, float, int, int]:
    first, edge = parse
    assert edge.production
    is_unconditional = all(kind != "only" for kind, _ in edge.guards)
    return -edge.length, is_unconditional, edge.doubt, first, edge.production.order


def _select_parses(
    parses: Iterator[tuple[int, Edge]], text: str, spans: list[Span], blocks: Sequence[Block]
) -> list[tuple[int, Edge, float]]:
    """Greedily selects the `parses` that pass their guards and do not overlap."""
    is_free = [True] * len(spans)
    selected = []
    for first, edge in sorted(parses, key=_get_sort_key):
        end = first + edge.length
        if all(is_free[first:end]):
            span = spans[first][0], spans[end - 1][1]
            doubt = _evaluate_guards(edge, text, *span)
            if doubt is not None and not absorbs_row_text(text, blocks, *span):
                is_free[first:end] = [False] * edge.length
                selected.append((first, edge, doubt))
    return sorted(selected, key=lambda parse: parse[0])


def _evaluate_guards(edge: Edge, text: str, start: int, end: int) -> float | None:
    """Returns the doubt of `edge` at `start:end`, or None if a guard rejects it."""
    neighbors = text[max(0, start - 1) : start] + text[end : end + 1]
    if "_" in neighbors or any(map(is_word_character, neighbors)):
        return None

    def evaluate_kind(kind: str) -> Iterator[bool]:
        return (context.matches(text, start, end) for key, context in edge.guards if key == kind)

    if not all(evaluate_kind("only")) or any(evaluate_kind("unless")):
        return None
    doubt = max(edge.doubt, _CONTEXT_DOUBT * any(evaluate_kind("doubt_if")))
    return 0.0 if doubt and any(evaluate_kind("sure_if")) else doubt


def _split_expressions(edge: Edge, spans: list[Span]) -> Iterator[tuple[Span, Node]]:
    position = 0
    for key, meaning in edge.values.items():
        captures = edge.get_capture_spans() if key else {}
        parts = [captures[name] for name in key.split("..") if name in captures]
        first, end = (parts[0][0], parts[-1][1]) if parts else (0, edge.length)
        if edge.production and not position <= first < end:
            cause = "the parts of a meaning must lie apart, in the order of the text"
            raise edge.production.make_error(cause, "means")
        position = end
        yield (spans[first][0], spans[end - 1][1]), meaning
