"""The schema of the TOML rule files, and errors that carry a line number."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct, field

from timeloom.errors import UsageError
from timeloom.printing import printable

_Schema = TypeVar("_Schema")
# Evaluating a meaning is recursive, so its length bounds the stack.
_Meaning = Annotated[str, Meta(max_length=500)]
_Doubt = Annotated[float, Meta(ge=0, le=1)]
# Each optional element doubles a pattern's paths, and each fragment may double an expression.
_MAX_OPTIONAL = 10
_MAX_EXPANDED_LENGTH = 100_000


class Rule(Struct, frozen=True, forbid_unknown_fields=True):
    """A pattern and its meaning. docs/times.md describes each key."""

    means: _Meaning | Annotated[dict[str, _Meaning], Meta(min_length=1)]
    match: str | list[str] = []
    shape: str | None = None
    category: str = field(default="time", name="is")
    where: _Meaning | None = None
    doubt: _Doubt | None = None
    only: list[str] = []
    unless: list[str] = []
    doubt_if: list[str] = []
    sure_if: list[str] = []
    examples: dict[str, str] = {}
    counterexamples: list[str] = field(default=[], name="not")

    def __post_init__(self) -> None:
        if any(pattern.count("?") > _MAX_OPTIONAL for pattern in self.patterns):
            raise ValueError(f"a pattern may have up to {_MAX_OPTIONAL} optional elements")

    @property
    def patterns(self) -> list[str]:
        return [self.match] if isinstance(self.match, str) else self.match


class Context(Struct, frozen=True, forbid_unknown_fields=True):
    """Regular expressions for the text that an expression is `after`, `before` or `near`."""

    after: str | None = None
    before: str | None = None
    near: str | None = None


class FiscalYear(Struct, frozen=True, forbid_unknown_fields=True):
    starts: Literal[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
    named_by: Literal["start", "end"] = "end"


class Locale(Struct, frozen=True, forbid_unknown_fields=True):
    order: Literal["month_first", "day_first"] | None = None


def find_locale(source: str, names: Iterable[str]) -> str | None:
    """Returns the first of `names` that matches `source`: "en-GB", "en_gb" or "GB"."""
    normalized = source.replace("_", "-").lower()
    return next((n for n in names if normalized in (n.lower(), n.lower().partition("-")[2])), None)


class Compounds(Struct, frozen=True, forbid_unknown_fields=True):
    """The linking `letters` of compounds, and the words that stay `whole`."""

    letters: str = ""
    whole: str = ""


class RuleFile(Struct, forbid_unknown_fields=True):
    """One file. The keys from `filler` on describe a language as a whole."""

    rules: dict[str, Any] = {}
    contexts: dict[str, Any] = {}
    fragments: dict[str, str] = {}
    words: dict[str, dict[_Meaning, str]] = {}
    doubts: dict[str, dict[str, _Doubt]] = {}
    fiscal_year: FiscalYear | None = None
    filler: str = ""
    found: list[str] = []
    phrase_leads: list[str] = []
    locales: dict[str, Locale] = {}
    compounds: Compounds | None = None
    night_ends: Annotated[int, Meta(ge=0, le=12)] | None = None


class RuleSource:
    """A parsed and validated rule file."""

    def __init__(self, path: Path, is_builtin: bool = True) -> None:
        self.path, self._text, self._is_builtin = path, "", is_builtin
        try:
            self._text = path.read_text(encoding="utf-8-sig")
            table = tomllib.loads(self._text)
        except OSError as error:
            raise UsageError(f"{path}: {error.strerror}") from None
        except (ValueError, RecursionError) as error:
            last_line = f"line {len(self._text.rstrip().splitlines())}"
            cause = str(error).replace("end of document", last_line)
            raise UsageError(f"{path}: not valid TOML: {cause}") from None
        self.file = self._load_table(table, RuleFile)
        self.rules = {k: self._load_table(v, Rule, k) for k, v in self.file.rules.items()}
        self.contexts = {k: self._load_table(v, Context, k) for k, v in self.file.contexts.items()}

    def make_error(self, cause: object, *keys: str) -> UsageError:
        """Returns an error at the line of the last of `keys`, which are searched in order."""
        position = 0
        for key in keys:
            start = rf"""^[ \t]*(?:\[?[\w.]*\.|\[)?["']?{re.escape(key)}["']?[ \t]*[=\].]"""
            if match := re.compile(start, re.MULTILINE).search(self._text, position):
                position = match.start()
        line = self._text.count("\n", 0, position) + 1
        return UsageError(f"{self.path}, line {line}: {printable(str(cause))}")

    def compile_regex(self, source: str, flags: int, *keys: str) -> re.Pattern[str]:
        """Compiles `source`. On failure, raises an error at the line of `keys`."""
        try:
            pattern = re.compile(source, flags)
        except (re.error, ValueError, OverflowError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            raise self.make_error(f"bad regular expression: {cause}", *keys) from None
        if self._is_builtin:
            return pattern
        from timeloom.times.grammar.timeouts import add_timeout

        return add_timeout(pattern, lambda cause: self.make_error(f"{keys[0]!r}: {cause}", *keys))

    def expand_fragments(self, source: str, *keys: str) -> str:
        """Substitutes fragments into `source`. A fragment may refer to earlier ones."""
        for name, fragment in reversed(self.file.fragments.items()):
            if len(source) + source.count(f"{{{name}}}") * len(fragment) > _MAX_EXPANDED_LENGTH:
                cause = f"its fragments pass {_MAX_EXPANDED_LENGTH:,} characters"
                raise self.make_error(cause, *keys)
            source = source.replace(f"{{{name}}}", f"(?:{fragment})")
        return source

    def _load_table(self, table: Any, schema: type[_Schema], *keys: str) -> _Schema:
        try:
            return msgspec.convert(table, schema)
        except msgspec.ValidationError as error:
            cause, _, path = str(error).partition(" - at `$")
            unknown = re.findall(r"unknown field `(.*)`", cause)
            raise self.make_error(cause, *keys, *re.findall(r"\w+", path), *unknown) from None
