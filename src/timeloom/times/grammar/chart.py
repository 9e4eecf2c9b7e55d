"""A bottom-up chart parser that runs from the last token to the first."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import lru_cache
from heapq import heappop, heappush
from itertools import accumulate, count
from typing import Any

from msgspec import Struct

from timeloom.document import Span
from timeloom.times.grammar.productions import Grammar, Guard, Production, State
from timeloom.times.grammar.tokens import get_spellings
from timeloom.times.grammar.tree import Node

# The maximum length of an expression, which keeps parsing linear.
MAX_TOKENS = 32
# A doubt up to this applies to a single word ("May"), not to a longer match ("May 5").
WORD_DOUBT_LIMIT = 0.5


class Edge(Struct, eq=False, gc=False):
    """A token or a rule match. It stores no offset, so it can be cached across texts."""

    length: int
    production: Production | None = None
    values: dict[str, Any] = {}
    doubt: float = 0.0
    guards: tuple[Guard, ...] = ()
    children: tuple["Edge", ...] = ()
    # The capture names of the children that are not literals.
    names: tuple[str, ...] = ()
    token: str = ""

    def iter_rule_names(self) -> Iterator[str]:
        """Yields the names of the rules that built this edge, in post-order."""
        for child in self.children:
            yield from child.iter_rule_names()
        if self.production and not self.production.is_word:
            yield self.production.name

    def get_capture_spans(self) -> dict[str, Span]:
        """Returns each capture's token span, relative to the start of this edge."""
        ends = accumulate(child.length for child in self.children)
        parts = zip(self.children, ends, strict=True)
        spans = [(end - child.length, end) for child, end in parts if child.production]
        return dict(zip(self.names, spans, strict=True))


# The edges that start at a token, by their symbol.
Column = dict[str, list[Edge]]


class Parser:
    """Parses with `grammar`, and caches the result for each token and rule application."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.apply = lru_cache(maxsize=1 << 15)(self._apply_rule)
        self._parse_token = lru_cache(maxsize=1 << 12)(self._parse_single_token)

    def parse_tokens(self, tokens: Sequence[str]) -> Iterator[tuple[int, Edge]]:
        """Yields the start index and the edge of each possible time expression in `tokens`."""
        next_columns: deque[Column] = deque([{}], MAX_TOKENS)
        root_symbols = self.grammar.root_symbols
        for start in reversed(range(len(tokens))):
            word, column, continuations = self._parse_token(tokens[start])
            if not continuations.isdisjoint(next_columns[0]):
                column = _ColumnBuilder(self, next_columns).build_column(word)
            next_columns.appendleft(column)
            for symbol in filter(root_symbols.__contains__, column):
                yield from ((start, edge) for edge in column[symbol])

    def _parse_single_token(self, token: str) -> tuple[Edge, Column, set[str]]:
        """Returns the edge and column of `token`, and the symbols that could continue its rules."""
        word = Edge(1, token=token)
        column, first = _ColumnBuilder(self, [{}]).build_column(word), self.grammar.root.transitions
        states = (state for symbol in column for state in first.get(symbol, ()))
        return word, column, {symbol for state in states for symbol in state.transitions}

    def _apply_rule(
        self, production: Production, names: tuple[str, ...], edges: tuple[Edge, ...]
    ) -> Edge | None:
        """Returns the edge that `production` builds from `edges`, or None if it rejects them."""
        parts = (edge.values[""] for edge in edges if edge.production)
        numbers = production.capture_numbers(edges[0].token)
        captured = numbers or dict(zip(names, parts, strict=True))
        if (values := production.apply(captured)) is None:
            return None
        is_root = production.symbol in self.grammar.root_symbols
        if is_root and not all(isinstance(value, Node) for value in values.values()):
            cause = "the meaning must be a time, such as on(...), shift(...) or lasting(...)"
            raise production.make_error(cause, "means")
        length, doubt = sum(edge.length for edge in edges), self._compute_doubt(production, edges)
        guards = production.guards + _inherit_guards(edges)
        return Edge(length, production, values, doubt, guards, edges, names)

    def _compute_doubt(self, production: Production, edges: tuple[Edge, ...]) -> float:
        if production.rule.doubt is not None:
            return production.rule.doubt
        if len(edges) > 1:
            return max((edge.doubt for edge in edges if edge.doubt > WORD_DOUBT_LIMIT), default=0.0)
        word = (production.symbol, edges[0].token)
        return edges[0].doubt if edges[0].production else self.grammar.doubts.get(word, 0.0)


class _ColumnBuilder:
    """Builds a token's column from the following ones, in order of length and doubt."""

    def __init__(self, parser: Parser, next_columns: Sequence[Column]) -> None:
        self._grammar, self._apply_rule = parser.grammar, parser.apply
        self._next_columns = next_columns
        self._agenda: list[tuple[int, float, int, int, str, Edge]] = []
        self._counter = count()

    def build_column(self, word: Edge) -> Column:
        column = {spelling: [word] for spelling in sorted(get_spellings(word.token))}
        for spelling in column:
            self._start_rules(spelling, word)
        for production in self._grammar.match_shapes(word.token):
            self._add_to_agenda(production, (), (word,))
        seen = set()
        while self._agenda:
            *_, symbol, edge = heappop(self._agenda)
            # Edges with different guards are all kept, since guards are evaluated after parsing.
            # The key has a set, because a recursive rule would repeat its guards without end.
            if (key := (symbol, edge.length, frozenset(edge.guards))) not in seen:
                seen.add(key)
                if "" in edge.values:
                    self._start_rules(symbol, edge)
                column.setdefault(symbol, []).append(edge)
        return column

    def _start_rules(self, symbol: str, edge: Edge) -> None:
        for state in self._grammar.root.transitions.get(symbol, ()):
            self._extend_rule(state, (edge,), edge.length)

    def _extend_rule(self, state: State, edges: tuple[Edge, ...], length: int) -> None:
        for production, names in state.completed:
            self._add_to_agenda(production, names, edges)
        if not (transitions := state.transitions):
            return
        column = self._next_columns[length - 1]
        for symbol in filter(transitions.__contains__, column):
            for next_state in transitions[symbol]:
                for edge in column[symbol]:
                    if length + edge.length <= MAX_TOKENS and (edge.token or "" in edge.values):
                        self._extend_rule(next_state, (*edges, edge), length + edge.length)

    def _add_to_agenda(
        self, production: Production, names: tuple[str, ...], edges: tuple[Edge, ...]
    ) -> None:
        if edge := self._apply_rule(production, names, edges):
            rank = edge.length, edge.doubt, production.order, next(self._counter)
            heappush(self._agenda, (*rank, production.symbol, edge))


def _inherit_guards(edges: tuple[Edge, ...]) -> tuple[Guard, ...]:
    """Returns the guards of `edges` that inspect text outside their combined span."""
    if len(edges) == 1:
        return edges[0].guards
    left = [guard for guard in edges[0].guards if guard[1].tests_left_side]
    right = [guard for guard in edges[-1].guards if not guard[1].tests_left_side]
    return tuple(guard for guard in left + right if guard[0] == "unless")
