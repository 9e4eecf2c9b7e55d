"""Events read off gold trees, as Carsim defines them: every verb group, and listed nouns.

A group's event lies on its main verb, or on its copula. Its finite verb gives the tense.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import msgspec

from timeloom.corpora.labelled import Labelled, Mark, Token
from timeloom.corpora.timed import time_marks
from timeloom.document import Document, Event
from timeloom.events.lexicon import load_lexicon
from timeloom.lang import get_language_directory

_HELPING = ("aux", "aux:pass", "cop")
_FROZEN = ("fixed", "compound", "compound:prt")
_PARTICIPLE = "VerbForm=Part"
_ADVERBIAL = ("obl", "advmod")
_SENSES = ("before", "after", "later", "when")


def with_events(passage: Labelled, lang: str) -> Labelled:
    """A passage of a treebank, with the events, times and signals that follow from its trees."""
    trees = _Trees(passage, lang)
    events = tuple(trees.events())
    document = Document(id=passage.document.id, text=passage.document.text, lang=lang)
    times = time_marks(document, passage.sentences or [])
    return replace(
        passage,
        document=msgspec.structs.replace(document, events=events),
        complete=frozenset({"event", "time", "signal"}),
        tokens=tuple(trees.tokens.values()),
        marks=(*times, *trees.signals(events, times), *trees.directions()),
    )


@cache
def _lemmas(lang: str) -> dict[str, tuple[str, ...]]:
    lists = msgspec.toml.decode(
        (get_language_directory(lang) / "treebank.toml").read_bytes(), type=dict[str, str]
    )
    return {name: tuple(words.split()) for name, words in lists.items()}


class _Trees:
    """Tokens are found by where they start."""

    def __init__(self, passage: Labelled, lang: str) -> None:
        self._text, self._lemmas = passage.document.text, _lemmas(lang)
        self._lexicon = load_lexicon(lang)
        self._hold(passage.tokens)
        self._hold(tuple(map(self._as_current, passage.tokens)))

    def events(self) -> Iterator[Event]:
        for token in self.tokens.values():
            place = f"e{token.start}", token.start, token.end, self._text[token.start : token.end]
            if token.dependency == "cop":
                if not self._is_event(predicate := self.tokens[token.head]):
                    yield Event(*place, "STATE", *self._tense_and_aspect(predicate), pos="VERB")
            elif self._is_verb(token):
                yield Event(*place, self._class(token), *self._tense_and_aspect(token), pos="VERB")
            elif self._is_event(token):
                yield Event(*place, pos="NOUN")

    def signals(self, events: tuple[Event, ...], times: list[Mark]) -> Iterator[Mark]:
        """Words of order that lead to an event or a time, and any preposition of a time."""
        lexicon, starts = self._lexicon, {event.start for event in events}
        ordering = frozenset().union(*(lexicon[f"signal_{sense}"] for sense in _SENSES))
        for token in self.tokens.values():
            form, head = self._form(token), self.tokens[token.head]
            timed = any(each.answers and each.start <= head.start < each.end for each in times)
            eventful = head.start in starts or bool(self._children(head, "cop"))
            if token.dependency in ("case", "mark", "advmod") and (
                (form in ordering and eventful) or (form in lexicon.prepositions and timed)
            ):
                yield Mark("signal", token.start, token.end, ("YES",))

    def directions(self) -> Iterator[Mark]:
        """Any adverbial would point the way that its verb does, if it were a time."""
        for token in self.tokens.values():
            if token.dependency.split(":")[0] in _ADVERBIAL:
                tense, aspect = self._tense_and_aspect(self.tokens[token.head])
                ways = {"PAST": ("PAST",), "FUTURE": ("FUTURE",), "PRESENT": ("PRESENT", "FUTURE")}
                over = tense == "PRESENT" and aspect == "PERFECTIVE"
                group = self._group(self.tokens[token.head])
                ahead = any(self._form(each) in self._lexicon["future_in_past"] for each in group)
                if tense in ways and not ahead:
                    for each in (token, *self._children(token, "amod", "nummod", "nmod")):
                        yield Mark(
                            "direction", each.start, each.end, ways["PAST" if over else tense]
                        )

    def _hold(self, tokens: tuple[Token, ...]) -> None:
        self.tokens = {token.start: token for token in tokens}
        self._below: dict[int, list[Token]] = defaultdict(list)
        for token in tokens:
            if token.head != token.start:
                self._below[token.head].append(token)

    def _as_current(self, token: Token) -> Token:
        """The token as current releases of the treebanks have it."""
        head, lemmas = self.tokens[token.head], self._lemmas
        if token.tag == "VERB" and self._is_participle(token):
            passive = any(each.lemma in lemmas["passive"] for each in self._helpers(token))
            return token._replace(tag="VERB" if passive else "ADJ", features=_PARTICIPLE)
        if token.dependency in _HELPING and token.lemma in lemmas["copula"]:
            return token._replace(dependency="cop")
        is_infinitive = token.lemma in lemmas["infinitive"] and token.dependency == "fixed"
        if is_infinitive and head.dependency == "mark":
            return token._replace(head=head.head, dependency="mark")
        return token

    def _is_participle(self, token: Token) -> bool:
        mistagged = token.own_tag.startswith(self._lemmas["participle_tags"])
        return mistagged or _PARTICIPLE in token.features

    def _is_verb(self, token: Token) -> bool:
        if token.dependency in (*_HELPING, *_FROZEN):
            return False
        passive = any(each.lemma in self._lemmas["passive"] for each in self._helpers(token))
        return token.tag in ("VERB", "AUX") or (passive and self._is_participle(token))

    def _is_event(self, token: Token) -> bool:
        is_noun = token.tag == "NOUN" and self._lexicon.is_event_noun(self._form(token))
        return is_noun or self._is_verb(token)

    def _class(self, verb: Token) -> str:
        if verb.lemma in self._lemmas["reporting"]:
            return "REPORTING"
        return "STATE" if verb.lemma in self._lemmas["states"] else "OCCURRENCE"

    def _tense_and_aspect(self, head: Token) -> tuple[str, str]:
        group, lemmas = self._group(head), self._lemmas
        helpers = [each for each in group if each.dependency in _HELPING]
        perfect = any(each.lemma in lemmas["perfect"] for each in helpers) or any(
            "VerbForm=Sup" in each.features for each in group
        )
        aspect = "PERFECTIVE" if perfect else "PROGRESSIVE" if self._goes_on(head) else "NONE"
        for verb in group:
            if "VerbForm=Fin" in verb.features and "Tense=Past" in verb.features:
                return "PAST", aspect
            if "VerbForm=Fin" in verb.features and "Tense=Pres" in verb.features:
                ahead = verb in helpers and verb.lemma in lemmas["future"]
                hearsay = perfect and verb.lemma in lemmas["hearsay"]
                return "FUTURE" if ahead and not hearsay else "PRESENT", aspect
        is_infinitive = any("VerbForm=Inf" in each.features for each in group)
        return "INFINITIVE" if is_infinitive else "NONE", aspect

    def _group(self, head: Token) -> list[Token]:
        """A predicate's verbs, with the auxiliaries that it shares with its first conjunct."""
        group = [*self._helpers(head), *([head] if head.tag in ("VERB", "AUX") else [])]
        is_finite = any("VerbForm=Fin" in each.features for each in group)
        if group and not is_finite and head.dependency == "conj":
            first = self.tokens[head.head]
            if not self._children(head, "mark"):
                return [*self._children(first, "aux", "aux:pass"), *group]
        return group

    def _goes_on(self, verb: Token) -> bool:
        above = self.tokens[verb.head]
        between = self._text[above.end : verb.start].split()
        is_bound = verb.dependency in ("conj", "xcomp", "advcl") and 0 < len(between) <= 2
        return is_bound and above.lemma in self._lemmas["progressive"] and "," not in between

    def _helpers(self, head: Token) -> list[Token]:
        return self._children(head, *_HELPING)

    def _children(self, head: Token, *roles: str) -> list[Token]:
        return [each for each in self._below[head.start] if each.dependency in roles]

    def _form(self, token: Token) -> str:
        return self._text[token.start : token.end].lower()
