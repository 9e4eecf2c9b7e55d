"""Runs each rule's examples, and validates a user's terms file."""

import re
from collections.abc import Callable, Iterator

from timeloom.document import Span, Time
from timeloom.times.grammar.finder import Expression
from timeloom.times.grammar.productions import Grammar, Production, sample_pattern
from timeloom.times.grammar.rules import RuleSource

# A Wednesday.
EXAMPLE_DATE = "2024-06-12"
Reader = Callable[[str, str], list[tuple[Expression, Time]]]


def find_example_failures(production: Production, read: Reader) -> Iterator[tuple[str, str]]:
    """Yields each failing example of `production` with an error message."""
    examples, is_used = production.rule.examples, False
    for marked, expected in examples.items():
        text, spans = _parse_brackets(marked)
        results = read(text, EXAMPLE_DATE)
        times = [time for _, time in results]
        attributes = [item.split() for item in expected.split(",")]
        if [(time.start, time.end) for time in times] != spans:
            yield marked, f"has the times {[time.text for time in times]}"
        elif len(attributes) != len(times) or not all(map(_matches_expected, times, attributes)):
            yield marked, f"gives {', '.join(time.value for time in times)}, not {expected}"
        is_used |= any(production.name in expression.rules for expression, _ in results)
    if examples and not is_used:
        yield next(iter(examples)), "is read by other rules"
    for text in production.rule.counterexamples:
        if results := read(text, EXAMPLE_DATE):
            yield text, f"has the times {[time.text for _, time in results]}"


def check_terms(terms: RuleSource, grammar: Grammar, read: Reader) -> None:
    """Raises UsageError at the first error in `terms`, before any text is parsed."""
    for name in terms.contexts:
        grammar.contexts[name].compile()
    custom = [production for production in grammar.productions if production.source is terms]
    for production in custom:
        production.compile()
        if production.is_word:
            _check_word(production, grammar)
    for production in custom:
        for pattern in production.rule.patterns:
            read(sample_pattern(pattern), EXAMPLE_DATE)
        for example, message in find_example_failures(production, read):
            raise terms.make_error(f"the example {example!r} {message}", production.name, example)


def _check_word(word: Production, grammar: Grammar) -> None:
    """Raises UsageError if the value of `word` has the wrong type for its category."""
    builtins = (peer for peer in grammar.productions if peer.source is not word.source)
    peers = (peer for peer in builtins if peer.is_word and peer.symbol == word.symbol)
    reference = next(peers, word)
    value, expected = word.apply({}), reference.apply({})
    if not value or not expected or type(value[""]) is not type(expected[""]):
        cause = f"{word.rule.means} is no value for this category, such as {reference.rule.means}"
        raise word.make_error(cause)


def _parse_brackets(marked: str) -> tuple[str, list[Span]]:
    """Returns the text and the spans in square brackets, or else its whole span."""
    matches = enumerate(re.finditer(r"\[[^\[\]]*\]", marked))
    spans = [(match.start() - 2 * count, match.end() - 2 * count - 2) for count, match in matches]
    return re.sub(r"[\[\]]", "", marked), spans or [(0, len(marked))]


def _matches_expected(time: Time, attributes: list[str]) -> bool:
    """Compares `time` with `attributes`: its value, then any others in any order."""
    actual = {time.mod, time.zone, time.offset, time.quant, time.freq, time.earliest, time.latest}
    return attributes[:1] == [time.value] and actual.issuperset(attributes[1:])
