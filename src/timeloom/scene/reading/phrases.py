"""A report's sentences as items: a phrase for each possible participant, and the other words.

Word lists decide what is a participant, so that a wrong tag or head does not lose one.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from timeloom.events.tree import NOUNS, Tree
from timeloom.scene.reading.vocabulary import PARTY, RIDDEN, Noun, Vocabulary

_MOST_MODIFIERS = 4
_MODIFIER_TAGS = ("ADJ", "NUM", "DET")


@dataclass(frozen=True)
class Phrase:
    """`group` is "thing", "rider", "person" or "pronoun". A `count` of 0 is an untold plural."""

    group: str
    meaning: str
    head: str
    definite: bool
    count: int = 1
    color: str | None = None
    traits: frozenset[str] = frozenset()
    # Whether it names the owner of what follows, as "the man's" and "his" do.
    owns: bool = False


@dataclass(frozen=True, eq=False)
class Item:
    """The words from `first` up to `end`. Those that hyphens join are one form."""

    forms: tuple[str, ...]
    first: int
    end: int
    tag: str
    phrase: Phrase | None = None
    ridden: bool = False
    alias: str | None = None
    capital: bool = False

    @property
    def symbol(self) -> str:
        """What a pattern sees."""
        if self.phrase and not self.phrase.owns:
            return RIDDEN if self.ridden else PARTY
        return self.alias or self.forms[-1].replace(PARTY, "at").replace(RIDDEN, "percent")


@dataclass(eq=False)
class Sentence:
    number: int
    items: list[Item]
    symbols: str = field(init=False)

    def __post_init__(self) -> None:
        self.symbols = "".join(f" {item.symbol}" for item in self.items) + " "

    def form(self, place: int) -> str:
        """An item's symbol, or nothing past either end."""
        return self.items[place].symbol if 0 <= place < len(self.items) else ""

    def forms(self, start: int = 0, end: int | None = None) -> list[str]:
        return [form for item in self.items[max(start, 0) : end] for form in item.forms]

    def quote(self, tree: Tree) -> str:
        """As written, with a bar where items have been taken out."""
        runs: list[list[int]] = []
        for item in self.items:
            if runs and runs[-1][1] == item.first:
                runs[-1][1] = item.end
            else:
                runs.append([item.first, item.end])
        return " | ".join(tree.get_text(*run) for run in runs)

    def matches(self, pattern: re.Pattern[str]) -> Iterator[tuple[dict[str, int], int]]:
        """For each match, the item that each group is at, and the item after the last."""
        start = 0
        while match := pattern.search(self.symbols, start):
            names = (name for name, text in match.groupdict().items() if text is not None)
            places = {name: self.symbols.count(" ", 0, match.start(name)) - 1 for name in names}
            yield places, self.symbols.count(" ", 0, match.end())
            start = match.start() + 1


def read_sentences(tree: Tree, words: Vocabulary, in_times: Collection[int]) -> list[Sentence]:
    """The words that are `in_times` get the tag TIME."""
    return [
        _with_aliases(number, _Chunker(words, _tokens(tree, words, in_times, *ends)).items(), words)
        for number, ends in enumerate(pairwise(tree.words.breaks), 1)
    ]


def _with_aliases(number: int, items: list[Item], words: Vocabulary) -> Sentence:
    plain = Sentence(number, items)
    found = {
        places["word"]: alias
        for alias, pattern in words.aliases.items()
        for places, _ in plain.matches(pattern)
    }
    return Sentence(number, [replace(item, alias=found.get(at)) for at, item in enumerate(items)])


def _tokens(
    tree: Tree, vocabulary: Vocabulary, in_times: Collection[int], start: int, end: int
) -> list[Item]:
    def touches(word: int) -> bool:
        return start < word < end and tree.words.ends[word - 1] == tree.words.starts[word]

    tokens, joining = list[Item](), False
    for word in range(start, end):
        form = vocabulary.spelled(tree.forms[word])
        tag = "TIME" if word in in_times else tree.tags[word]
        # "Mc-förare" and "BMW:n" are one word each, as "driver's" is.
        joins = form in ("-", ":") and touches(word + 1) and tree.get_form(word + 1).isalnum()
        if touches(word) and (joining or joins or form == "'s"):
            last = tokens.pop()
            tag = tag if joining else last.tag
            tokens.append(Item((last.forms[0] + form,), last.first, word + 1, tag))
            joining = joins
            continue
        tokens.append(Item((form,), word, word + 1, tag, capital=tree.words[word].istitle()))
    return tokens


class _Chunker:
    def __init__(self, vocabulary: Vocabulary, tokens: list[Item]) -> None:
        self._words, self._tokens = vocabulary, tokens
        self._forms = [token.forms[0] for token in tokens]

    def items(self) -> list[Item]:
        """From the right, as modifiers come before their noun."""
        items, place = [], len(self._tokens) - 1
        while place >= 0:
            start, item = self._phrase_at(place) or (place, self._tokens[place])
            items.append(item)
            place = start - 1
        return items[::-1]

    def _form(self, place: int) -> str:
        return self._forms[place] if 0 <= place < len(self._forms) else ""

    def _has(self, place: int, *classes: str) -> bool:
        return self._words.has(self._form(place), *classes)

    def _noun_at(self, place: int) -> Noun | None:
        noun = self._words.noun(self._form(place))
        in_text = place > 0 and self._form(place - 1).isalnum()
        if noun and noun.meaning == "bridge":
            if not self._is_rammed(place, noun):
                return None
        elif in_text and self._tokens[place].tag == "PROPN" and self._is_name(place):
            return None
        if noun and self._words.compounds_apart and "owner" not in noun.form:
            # "A bus stop" is no bus.
            following = self._tokens[place + 1].tag if place + 1 < len(self._tokens) else ""
            acts = self._has(place + 1, "motion", "impact", "auxiliary", "adverb")
            if self._has(place + 1, "accident", "facility") or (following == "NOUN" and not acts):
                return None
        return noun or self._unknown_obstacle(place)

    def _is_rammed(self, head: int, noun: Noun) -> bool:
        start = self._start(head, noun)
        before = self._forms[max(start - 3, 0) : start]
        return self._words.ends_with("rammed", before) and not self._has(head + 1, "road")

    def _is_name(self, place: int) -> bool:
        """Björn is no bear. A make or an abbreviation such as SUV is no name."""
        return self._tokens[place].capital and not self._has(place, "make")

    def _unknown_obstacle(self, place: int) -> Noun | None:
        """Whatever follows "collided with" was in the way."""
        if self._tokens[place].tag != "NOUN" or self._has(place, "passage"):
            return None
        start = place
        while start and self._tokens[start - 1].tag in ("DET", "ADJ", "NOUN"):
            start -= 1
        modifies = place + 1 < len(self._tokens) and self._tokens[place + 1].tag == "NOUN"
        before = (self._forms[max(end - 3, 0) : end] for end in (start, start + 1))
        if not modifies and any(self._words.ends_with("struck", each) for each in before):
            return Noun("thing", "object", "singular")
        return None

    def _phrase_at(self, place: int) -> tuple[int, Item] | None:
        head = place - 1 if self._is_model_name(place) else place
        if noun := self._noun_at(head):
            start = self._start(head, noun)
            phrase = self._described(noun, start, head)
            owner = self._words.noun(self._form(head - 1))
            owned = self._has(head - 1, "possessive") or (owner and "owner" in owner.form)
            if self._has(head, "ambiguous") and start == head and not owned:
                return None
            if self._has(start - 1, "partitive") and phrase.count != 1:
                start, phrase = self._part_of(start, phrase)
        elif found := self._pronoun_at(place):
            start, phrase = found
        else:
            return None
        bare = start == place and not phrase.definite and phrase.count == 1
        ridden = phrase.group == "thing" and (bare or self._has(start - 1, "reflexive"))
        ridden = ridden and self._has(start - 1, "reflexive", "aboard")
        forms, last = tuple(self._forms[start : place + 1]), self._tokens[place]
        return start, Item(forms, self._tokens[start].first, last.end, "NOUN", phrase, ridden)

    def _is_model_name(self, place: int) -> bool:
        """As in "a Volvo V70"."""
        token = self._tokens[place]
        named = token.tag == "PROPN" or any(map(str.isdigit, token.forms[0]))
        return named and token.tag != "TIME" and self._has(place - 1, "make")

    def _start(self, head: int, noun: Noun) -> int:
        start, sure = head, head
        while start > 0 and head - start <= _MOST_MODIFIERS:
            start -= 1
            if self._has(start, "indefinite", "definite") or self._count(start):
                # In "rammade den bussen", the article's double is a pronoun.
                alone = start == head - 1 and "definite" in noun.form and self._has(start, "it")
                if alone:
                    return sure
                # As in "the two cars", and "ytterligare en bil".
                further = "further" in self._traits([self._form(start - 1)])
                return start - (
                    further or (self._has(start - 1, "definite") and bool(self._count(start)))
                )
            described = self._has(start, "trait") or self._words.find("colors", [self._form(start)])
            other = self._words.noun(self._form(start))
            if other and (not self._words.compounds_apart or "owner" in other.form):
                break
            closed = ("preposition", "boundary", "auxiliary", "motion", "impact", "possessive")
            if not described and self._has(start, *closed):
                break
            tag = self._tokens[start].tag
            if not described and tag == "VERB" and not self._has(start - 1, "indefinite"):
                break
            in_name = noun.meaning == "bridge" and self._tokens[start].capital
            if sure == start + 1 and (described or other or tag == "ADJ" or in_name):
                sure = start
        return sure

    def _count(self, place: int) -> int:
        return int(self._words.find("counts", [self._form(place)]) or 0)

    def _described(self, noun: Noun, start: int, head: int) -> Phrase:
        modifiers = self._forms[start:head]
        traits = self._traits(modifiers) | self._words.starting(
            "after_noun", self._forms[head + 1 :]
        )
        count = max((self._count(place) for place in range(start, head)), default=0)
        definite = "definite" in noun.form or self._has(start, "definite")
        group, meaning = noun.group, noun.meaning
        inner = self._words.noun(modifiers[-1]) if modifiers and group == "rider" else None
        if inner and inner.group == "thing":
            meaning = inner.meaning
        color = self._words.find("colors", modifiers) if group != "person" else None
        count = count if "plural" in noun.form or count > 1 else 1
        head_form, owns = self._forms[head], "owner" in noun.form
        return Phrase(group, meaning, head_form, definite, count, color, traits, owns)

    def _traits(self, forms: list[str]) -> frozenset[str]:
        return frozenset(trait for form in forms if (trait := self._words.find("traits", [form])))

    def _part_of(self, start: int, whole: Phrase) -> tuple[int, Phrase]:
        """As in "one of the cars"."""
        if not self._has(start - 2, "one"):
            return start, whole
        start -= 2 + self._has(start - 3, "definite")
        return start, replace(whole, count=1, definite=True, traits=frozenset(["first"]))

    def _pronoun_at(self, place: int) -> tuple[int, Phrase] | None:
        form = self._forms[place]
        following = self._tokens[place + 1].tag if place + 1 < len(self._tokens) else ""
        before_noun = following in (*NOUNS, *_MODIFIER_TAGS) and not self._has(
            place + 1, "motion", "impact", "indefinite", "definite", "adverb"
        )
        before_noun = before_noun or self._words.noun(self._form(place + 1)) is not None
        acts = self._has(place + 1, "motion", "impact", "auxiliary")
        # "En åker" is a field, and not "one travels".
        if self._has(place, "one") and acts and not self._has(place + 1, "ditch"):
            start = place - self._has(place - 1, "definite")
            return start, Phrase("thing", "vehicle", form, True, traits=frozenset(["first"]))
        if before_noun and self._has(place, "possessive"):
            gender = self._words.find("pronouns", [form]) or "subject"
            return place, Phrase("pronoun", gender, form, True, owns=True)
        if self._has(place, "headless") and self._has(place - 1, "definite") and not before_noun:
            return place - 1, Phrase("thing", "vehicle", form, True, traits=self._traits([form]))
        meaning = self._words.find("pronouns", [form])
        if meaning == "that":
            # Elsewhere "det" is mostly a dummy subject.
            meaning = "it" if self._has(place - 1, "preposition") else None
        is_article = self._has(place, "definite") and before_noun
        if not meaning or is_article or self._tokens[place].tag == "TIME":
            return None
        phrase = Phrase("pronoun", meaning, form, True, 0 if meaning == "they" else 1)
        if meaning == "they" and self._has(place - 1, "partitive"):
            return self._part_of(place, phrase)
        return place, phrase
