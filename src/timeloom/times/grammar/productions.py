"""A language's words and rules, compiled into one trie that the chart parser walks."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from timeloom.errors import UsageError
from timeloom.times.grammar.contexts import ContextMatcher
from timeloom.times.grammar.meaning import Evaluator, compile_meaning
from timeloom.times.grammar.rules import Rule, RuleSource
from timeloom.times.grammar.tokens import tokenize_phrase

_ELEMENT = re.compile(r"\s*(?:\{(?:(\w+):)?([\w|]+)\}|\(([^(){}]+)\)|([^\s(){}?]+))(\??)\s*")
_NUMBER = re.compile(r"-?\d+(?:/[1-9]\d*)?")
GUARD_KINDS = ("only", "unless", "doubt_if", "sure_if")
# One of GUARD_KINDS, and its context.
Guard = tuple[str, ContextMatcher]
# Alternative sequences of symbols.
Options = tuple[tuple[str, ...], ...]


def sample_pattern(pattern: str) -> str:
    """Returns a phrase that `pattern` matches if all its categories are numbers."""
    elements = _ELEMENT.findall(pattern)
    words = ((choice or word or "2").split("|")[0] for _, _, choice, word, _ in elements)
    return " ".join(words).replace(" ~", "")


class Production:
    """A compiled rule or vocabulary entry."""

    def __init__(self, name: str, rule: Rule, source: RuleSource, order: int) -> None:
        self.name, self.rule, self.source, self.order = name, rule, source, order
        self.symbol = f"{{{rule.category}}}"
        # Whether this is a vocabulary entry.
        self.is_word = not (rule.match or rule.shape)
        self.names: set[str] = set()
        self.guards: tuple[Guard, ...] = ()
        self.shape: re.Pattern[str] | None = None
        self._compiled: tuple[Evaluator | None, dict[str, Evaluator]] | None = None

    def make_error(self, cause: object, *keys: str) -> UsageError:
        return self.source.make_error(cause, self.name, *keys)

    def compile(self) -> tuple[Evaluator | None, dict[str, Evaluator]]:
        """Compiles `where` and `means`. A single meaning has the key ""."""
        means = self.rule.means
        pieces = {"": means} if isinstance(means, str) else means
        if unknown := {name for key in pieces if key for name in key.split("..")} - self.names:
            raise self.make_error(f"{min(unknown)!r} is not captured", "means")
        where = self._compile_source(self.rule.where, "where") if self.rule.where else None
        return where, {key: self._compile_source(source, "means") for key, source in pieces.items()}

    def apply(self, captures: Mapping[str, Any]) -> dict[str, Any] | None:
        """Returns the values of `means`, or None if `captures` do not form a valid time."""
        where, meanings = self._compiled = self._compiled or self.compile()
        try:
            if where and not where(captures):
                return None
            return {key: meaning(captures) for key, meaning in meanings.items()}
        except ValueError:
            return None
        except TypeError as error:
            raise self.make_error(error, "means") from None

    def capture_numbers(self, token: str) -> dict[str, int | Fraction]:
        """Returns the numbers that the named groups of `shape` capture from `token`."""
        if not (match := self.shape and self.shape.fullmatch(token)):
            return {}
        groups = [(name, digits) for name, digits in match.groupdict().items() if digits]
        try:
            return {name: int(n) if n.isdigit() else Fraction(n) for name, n in groups}
        except (ValueError, ZeroDivisionError):
            raise self.make_error("a group must capture one number", "shape") from None

    def _compile_source(self, source: str, key: str) -> Evaluator:
        try:
            return compile_meaning(source, self.names)
        except TypeError as error:
            raise self.make_error(error, key) from None


class State:
    """A trie node. `completed` lists the rules that end here, with their capture names."""

    __slots__ = ("children", "completed", "transitions")

    def __init__(self) -> None:
        self.transitions: dict[str, list[State]] = {}
        self.children: dict[Options, State] = {}
        self.completed: list[tuple[Production, tuple[str, ...]]] = []

    def add_transition(self, options: Options) -> "State":
        """Returns the state that each symbol sequence in `options` leads to, creating it once."""
        if options not in self.children:
            child = self.children[options] = State()
            for option in options:
                state = self
                for symbol in option[:-1]:
                    state = state.add_transition(((symbol,),))
                state.transitions.setdefault(option[-1], []).append(child)
        return self.children[options]


class Grammar:
    """The compiled contents of `sources`. If two rules tie, the earlier one wins."""

    def __init__(self, sources: list[RuleSource]) -> None:
        files = [source.file for source in sources]
        self.root = State()
        self._shapes: list[tuple[re.Pattern[str], Production]] = []
        self.productions: list[Production] = []
        self.words: set[str] = set()
        self.filler = {word for file in files for word in file.filler.split()}
        self.root_symbols = {f"{{{category}}}" for file in files for category in file.found}
        self.phrase_leads = [lead for file in files for lead in file.phrase_leads]
        self.locales = {name: locale for file in files for name, locale in file.locales.items()}
        self.compounds = next((file.compounds for file in files if file.compounds), None)
        self.night_ends = next((file.night_ends for file in files if file.night_ends), None)
        self.doubts = {
            (f"{{{category}}}", word): doubt
            for file in files
            for category, doubts in file.doubts.items()
            for word, doubt in doubts.items()
        }
        self.contexts = {
            name: ContextMatcher(name, context, source)
            for source in reversed(sources)
            for name, context in source.contexts.items()
        }
        self._categories = {category for file in files for category in file.words}
        self._categories |= {rule.category for source in sources for rule in source.rules.values()}
        for source in sources:
            self._add_words(source)
            for name, rule in source.rules.items():
                self._add_rule(self._add_production(name, rule, source))

    def match_shapes(self, token: str) -> list[Production]:
        """Returns the rules whose `shape` matches `token`."""
        shapes = self._shapes if token[0].isdigit() else ()
        return [production for shape, production in shapes if shape.fullmatch(token)]

    def _add_production(self, name: str, rule: Rule, source: RuleSource) -> Production:
        self.productions.append(Production(name, rule, source, len(self.productions)))
        return self.productions[-1]

    def _add_words(self, source: RuleSource) -> None:
        for category, entries in source.file.words.items():
            for value, phrases in entries.items():
                means = value if "(" in value or _NUMBER.fullmatch(value) else repr(value)
                production = self._add_production(category, Rule(means, category=category), source)
                state = self.root.add_transition(self._parse_literals(phrases, production))
                state.completed.append((production, ()))

    def _add_rule(self, production: Production) -> None:
        rule = production.rule
        if bool(rule.match) == bool(rule.shape):
            raise production.make_error("a rule needs either `match` or `shape`")
        for kind in GUARD_KINDS:
            for name in getattr(rule, kind):
                if name not in self.contexts:
                    raise production.make_error(f"no context {name!r}", kind)
                production.guards += ((kind, self.contexts[name]),)
        if rule.shape:
            shape = production.source.compile_regex(rule.shape, 0, production.name, "shape")
            production.shape, production.names = shape, set(shape.groupindex)
            self._shapes.append((shape, production))
        for pattern in rule.patterns:
            self._add_pattern(pattern, production)

    def _add_pattern(self, pattern: str, production: Production) -> None:
        paths: list[tuple[State, tuple[str, ...]]] = [(self.root, ())]
        if _ELEMENT.sub("", pattern):
            raise production.make_error(f"can't read {pattern!r}", "match")
        for alias, categories, choice, word, optional in _ELEMENT.findall(pattern):
            names: tuple[str, ...] = (alias or categories.split("|")[0],) if categories else ()
            parse = self._parse_categories if categories else self._parse_literals
            options = parse(categories or choice or word, production)
            production.names.update(names)
            extended = [(state.add_transition(options), prefix + names) for state, prefix in paths]
            paths = extended + paths if optional else extended
        for state, names in paths:
            if state is self.root:
                raise production.make_error(f"all of {pattern!r} is optional", "match")
            state.completed.append((production, names))

    def _parse_categories(self, categories: str, production: Production) -> Options:
        if unknown := set(categories.split("|")) - self._categories:
            choices = ", ".join(sorted(self._categories))
            cause = f"unknown category {min(unknown)!r}: choose from {choices}"
            raise production.make_error(cause, "match")
        return tuple((f"{{{category}}}",) for category in categories.split("|"))

    def _parse_literals(self, phrases: str, production: Production) -> Options:
        options = tuple(map(tokenize_phrase, phrases.split("|")))
        if not all(options):
            raise production.make_error(f"{phrases!r} has an empty choice")
        self.words.update(word.lstrip("~").lower() or word for option in options for word in option)
        return options
