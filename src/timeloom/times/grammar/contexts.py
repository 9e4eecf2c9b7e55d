"""Named regular expressions that test the text around an expression."""

import re

from msgspec.structs import astuple

from timeloom.times.grammar.rules import Context, RuleSource
from timeloom.unicode import normalize_unicode

# The window on each side in characters: for `after` and `before`, and for `near`.
_WINDOW, _NEAR_WINDOW = 60, 2500
_FLAGS = re.IGNORECASE | re.VERBOSE | re.MULTILINE
_GAP = r"[\ \t\xa0]*+(?:\r?\n[\ \t]*+)??"


class ContextMatcher:
    """Matches one context. Patterns compile lazily, to reduce start-up time."""

    def __init__(self, name: str, context: Context, source: RuleSource) -> None:
        if context == Context():
            raise source.make_error("a context needs `after`, `before` or `near`", name)
        self.tests_left_side = context.after is not None
        self._name, self._context, self._source = name, context, source
        self._patterns: list[re.Pattern[str] | None] | None = None

    def compile(self) -> list[re.Pattern[str] | None]:
        """Returns the patterns for `after`, `before` and `near`."""
        templates = r"(?:{})\s*\Z", _GAP + "(?:{})", "{}"
        pairs = zip(templates, astuple(self._context), strict=True)
        return [self._compile_pattern(template, regex) for template, regex in pairs]

    def matches(self, text: str, start: int, end: int) -> bool:
        left, right, near = self._patterns = self._patterns or self.compile()
        if near and near.search(text, max(0, start - _NEAR_WINDOW), end + _NEAR_WINDOW):
            return True
        if not text.isascii():
            text, start, end = _normalize_window(text, start, end)
        if left and left.search(text, max(0, start - _WINDOW), start):
            return True
        return bool(right and right.match(text, end, end + _WINDOW))

    def _compile_pattern(self, template: str, regex: str | None) -> re.Pattern[str] | None:
        expanded = self._source.expand_fragments(template.format(regex), self._name)
        return None if regex is None else self._source.compile_regex(expanded, _FLAGS, self._name)


def _normalize_window(text: str, start: int, end: int) -> tuple[str, int, int]:
    """Returns the normalized window around `start:end`, and the span's offsets in it."""
    head = normalize_unicode(text[max(0, start - 2 * _WINDOW) : start])
    body = head + normalize_unicode(text[start:end])
    return body + normalize_unicode(text[end : end + 2 * _WINDOW]), len(head), len(body)
