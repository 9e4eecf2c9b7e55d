"""Events whose clauses are plain enough to be turned into questions."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from timeloom.document import Event, Span
from timeloom.events.tree import NOUNS
from timeloom.questions.bank.clauses import (
    auxiliaries_of,
    complement_of,
    has_clause,
    is_whole,
    quoted,
    subject_of,
)
from timeloom.questions.inquiry import Inquiry
from timeloom.questions.kinds.reasons import reasons_for
from timeloom.questions.matching.happenings import Happening
from timeloom.questions.reading.phrases import number_of
from timeloom.questions.reading.sentence import Sentence
from timeloom.values import get_value_bounds, parse_period
from timeloom.values.interval import Interval

_LONGEST_DATING = 2
NAMED_UNITS = ("day", "month", "year")
Tense = Literal["past", "present", "future"]


class Telling(Struct, frozen=True):
    """A clause without its times: "the firm" + "sold" + "two mills". A noun has no verb."""

    happening: Happening
    event: Event
    subject: str
    base: str
    verb: str = ""
    # Without any, a question takes "did".
    auxiliaries: tuple[str, ...] = ()
    tense: Tense = "past"
    complement: str = ""
    # Whether a constraint can follow it without being misread.
    can_lead: bool = True
    # Whether its subject can be told from those of other documents, and what it is about.
    is_named: bool = False
    topics: frozenset[str] = frozenset()
    is_person: bool = False
    # The parts that a question may ask for. A place comes with the complement without it.
    object: str | None = None
    place: tuple[str, str] | None = None
    count: tuple[str, str] | None = None
    reason: str | None = None

    @property
    def rest(self) -> str:
        verb = self.verb if self.auxiliaries else self.base
        return " ".join(filter(None, (*self.auxiliaries[1:], verb, self.complement)))

    @property
    def told(self) -> str:
        return " ".join(filter(None, (*self.auxiliaries, self.verb, self.complement)))

    @property
    def date(self) -> str | None:
        """Its date, if a time of the text names that."""
        start = self.happening.start
        span = get_value_bounds(start.value or "")
        is_named = span == Interval(start.low, start.high) and "X" not in (start.value or "")
        return start.value if is_named and self.event.status != "negated" else None


def plain_date(telling: Telling) -> str | None:
    """Its date, if that is a day, a month or a year."""
    period = parse_period(telling.date or "")
    return telling.date if period and period.unit in NAMED_UNITS else None


def tellings_in(inquiry: Inquiry, sentence: Sentence) -> Iterator[Telling]:
    tree = sentence.tree
    for word, event in sentence.events.items():
        entries = inquiry.moments.get_entries(sentence.document, event.id)
        # An event with several dates has no single answer.
        if len(entries) != 1:
            continue
        happening = inquiry.moments.build_happening(entries[0], event)
        if not _is_well_dated(inquiry, sentence, happening):
            continue
        if _is_named(sentence, word, event):
            name = quoted(sentence, tree.get_phrase_span(word))
            is_past = event.latest is not None
            yield Telling(happening, event, name, sentence.lemma(word), can_lead=is_past)
        elif (auxiliaries := auxiliaries_of(sentence, word, event)) is not None:
            subject = subject_of(inquiry.library, sentence, word)
            if subject and (rest := complement_of(sentence, word)):
                telling = _clause(inquiry, sentence, happening, word, rest)
                tense = _tense(sentence, event, auxiliaries)
                # "Last month a bomb explodes" is not about the time of writing.
                if tense == "present" and any(time.type == "DATE" for time, _ in sentence.times):
                    continue
                yield replace(
                    _with_subject(telling, *subject), auxiliaries=tuple(auxiliaries), tense=tense
                )


def _is_well_dated(inquiry: Inquiry, sentence: Sentence, happening: Happening) -> bool:
    """Validates a date. One slip in a long chain, or a rough time, would make a wrong answer."""
    start, rough = happening.start, sentence.language["rough"]
    if start.is_inferred:
        return False
    time = inquiry.witness.time_of(start)
    if time and not rough.isdisjoint(re.findall(r"\w+", time.text.lower())):
        return False
    chain = sum(step.inference == "chain" for step in inquiry.witness.dating(start))
    return start.is_stated or chain <= _LONGEST_DATING


def _tense(sentence: Sentence, event: Event, auxiliaries: list[str]) -> Tense:
    language = sentence.language
    if not auxiliaries:
        return "past" if event.tense == "PAST" else "present"
    if auxiliaries[0] in language["future"]:
        return "future"
    return "past" if auxiliaries[0] in language["past"] - language["perfect"] else "present"


def _is_named(sentence: Sentence, word: int, event: Event) -> bool:
    """Whether a phrase such as "the takeover" names the event."""
    tree = sentence.tree
    is_fact = (
        event.class_ == "OCCURRENCE" and event.status == "actual" and tree.tags[word] == "NOUN"
    )
    is_definite = sentence.has(word, "definite", "det")
    is_deed = sentence.vocabulary.is_derived(tree.forms[word])
    is_listed = sentence.vocabulary.is_listed(tree.forms[word])
    is_happening = is_deed or is_listed or sentence.is_a(word, "happenings")
    return is_fact and is_definite and is_happening and is_whole(sentence, word)


def _clause(
    inquiry: Inquiry, sentence: Sentence, happening: Happening, word: int, rest: Span
) -> Telling:
    """All but the subject. For now, `is_person` says whether it is what a person might do."""
    tree, complement = sentence.tree, quoted(sentence, rest)
    objects = [
        own for own in tree.get_children(word, "obj") if not tree.get_children(own, "nummod")
    ]
    objects = [own for own in objects if tree.tags[own] in NOUNS]
    things = [
        own for own in objects if not sentence.is_name(own) and not sentence.is_a(own, "persons")
    ]
    reasons = (phrase for phrase, _ in reasons_for(inquiry.library, sentence, word, True))
    return Telling(
        happening,
        sentence.events[word],
        "",
        sentence.vocabulary.lemma(tree.forms[word]),
        verb=tree.forms[word],
        complement=complement,
        can_lead=not has_clause(sentence, rest),
        topics=_topics(sentence, *rest) | _topics(sentence, word, word + 1),
        is_person=bool(objects),
        object=complement if rest in map(tree.get_phrase_span, things) else None,
        place=_place(sentence, word, rest),
        reason=next((own for own in reasons if own not in complement), None),
    )


def _with_subject(telling: Telling, sentence: Sentence, noun: int) -> Telling:
    span = sentence.tree.get_phrase_span(noun)
    is_someone = sentence.is_name(noun) and not sentence.tree.get_children(noun, "det")
    return replace(
        telling,
        subject=quoted(sentence, span),
        is_named=any(map(sentence.is_name, range(*span))),
        topics=telling.topics | _topics(sentence, *span),
        is_person=sentence.is_a(noun, "persons") or (is_someone and telling.is_person),
        count=_count(sentence, noun),
    )


def _topics(sentence: Sentence, start: int, end: int) -> frozenset[str]:
    words = [word for word in range(start, end) if sentence.tree.tags[word] in (*NOUNS, "VERB")]
    return frozenset(sentence.lemma(word) for word in words if sentence.is_content(word))


def _place(sentence: Sentence, verb: int, rest: Span) -> tuple[str, str] | None:
    tree = sentence.tree
    for word in tree.get_children(verb, "obl"):
        start, end = tree.get_phrase_span(word)
        is_place = sentence.preposition(word) in sentence.language["place_marks"]
        if is_place and sentence.is_name(word) and end == rest[1] and start > rest[0]:
            return tree.get_text(start, end), quoted(sentence, (rest[0], start - 1))
    return None


def _count(sentence: Sentence, subject: int) -> tuple[str, str] | None:
    """The subject's number, and what it counts."""
    tree = sentence.tree
    numbers = tree.get_children(subject, "nummod")
    if (
        not numbers
        or tree.tags[subject] != "NOUN"
        or sentence.lemma(subject) == tree.forms[subject]
    ):
        return None
    number = number_of(sentence, subject)
    return (
        (number, tree.get_text(numbers[-1] + 1, tree.get_phrase_span(subject)[1]))
        if number and numbers[-1] < subject
        else None
    )
