"""What a pronoun most likely stands for."""

from bisect import bisect_left
from collections.abc import Iterator

from timeloom.events.tree import NOUNS, SUBJECTS
from timeloom.questions.reading.library import Library
from timeloom.questions.reading.sentence import Sentence
from timeloom.questions.reading.vocabulary import SAME

_SENTENCES_BACK = 8
_THINGS_BACK = 2
# The sentences in which a text says whose it is, or whom it is about.
_OPENING = 4
_SEXES = ("female", "male")


def is_pronoun(sentence: Sentence, word: int) -> bool:
    return sentence.is_a(word, "person_pronouns", "thing_pronouns", "speaker_pronouns")


def antecedents(library: Library, sentence: Sentence, word: int) -> Iterator[tuple[Sentence, int]]:
    """The nouns that a pronoun may stand for, the likeliest first: near ones, and subjects."""
    if sentence.is_a(word, "speaker_pronouns"):
        is_own = sentence.is_a(word, "narrator_pronouns") and not _is_quoted(sentence, word)
        if is_own and (name := narrator(library, sentence)):
            yield name
        return
    sex = sex_of(sentence, word)
    nouns = _candidates(library, sentence, word)
    yield from (noun for noun in nouns if not are_opposite(sex, sex_of(*noun)))


def is_someone(sentence: Sentence, word: int) -> bool:
    """Whether a noun may be a person: it is listed as one, is a bare name, or has a name by it."""
    tree = sentence.tree
    is_bare = sentence.is_name(word) and not tree.get_children(word, "det")
    is_named = not sentence.is_name(word) and any(
        map(sentence.is_name, tree.get_children(word, "appos"))
    )
    return (
        sentence.is_a(word, "persons", *_SEXES)
        or is_bare
        or (is_named and not tree.get_children(word, "det"))
    )


def sex_of(sentence: Sentence, word: int) -> str | None:
    """As a pronoun, a noun or what stands by a name tells it: "her brother Erik", "Ms Roy"."""
    tree = sentence.tree
    parts = [word, *tree.get_children(word, "appos", "compound", "flat")]
    # The parser has no one role for a title.
    parts += [word - 1] if word and sentence.is_name(word) and tree.tags[word - 1] in NOUNS else []
    return next((sex for part in parts for sex in _SEXES if sentence.is_a(part, sex)), None)


def are_opposite(first: str | None, second: str | None) -> bool:
    return None not in (first, second) and first != second


def narrator(library: Library, sentence: Sentence) -> tuple[Sentence, int] | None:
    """The name that a document's writer opens with: "I, Kim Roy", "My name is Kim Roy"."""
    for number in _opening(library, sentence):
        is_own = library.first_word(number) in sentence.language["narrator_pronouns"]
        if is_own and len(own := library.sentence(number)) > 3:
            word = 2 + own.is_a(2, "be")
            if (own.tree.forms[1] == "," or own.is_a(1, "naming")) and own.is_name(word):
                return own, word
    return None


def topic(library: Library, sentence: Sentence) -> tuple[Sentence, list[int]] | None:
    """The people whom a document opens with, after any heading."""
    for own in map(library.sentence, _opening(library, sentence)):
        nouns = [w for w in range(len(own)) if own.is_name(w) or own.is_a(w, "persons")]
        if nouns := [word for word in nouns if not _is_greeted(own, word)]:
            return own, nouns
    return None


def _opening(library: Library, sentence: Sentence) -> range:
    return library.shelf(sentence.document).numbers[:_OPENING]


def _is_greeted(sentence: Sentence, word: int) -> bool:
    return sentence.is_a(0, "greeting") and "," not in sentence.tree.forms[:word]


def _is_quoted(sentence: Sentence, word: int) -> bool:
    return not {'"', "“", "”", "``"}.isdisjoint(sentence.tree.forms[:word])


def _candidates(library: Library, sentence: Sentence, word: int) -> Iterator[tuple[Sentence, int]]:
    is_person = sentence.is_a(word, "person_pronouns")
    yield from _nouns(sentence, word, is_person)
    for earlier in library.earlier(sentence, _SENTENCES_BACK if is_person else _THINGS_BACK):
        # In "she married Roy", Roy is not the "her" of the next sentence.
        if not (is_person and _has_subject(earlier, sentence.tree.forms[word])):
            yield from _nouns(earlier, len(earlier), is_person)


def _has_subject(sentence: Sentence, pronoun: str) -> bool:
    """Whether a sentence's first subject is a form of the pronoun."""
    tree = sentence.tree
    subjects = [
        form for form, role in zip(tree.forms, tree.deprels, strict=True) if role in SUBJECTS
    ]
    return bool(subjects) and sentence.vocabulary.likeness(subjects[0], pronoun) >= SAME


def _nouns(sentence: Sentence, end: int, is_person: bool) -> Iterator[tuple[Sentence, int]]:
    tree = sentence.tree
    nouns = [
        word
        for role in (SUBJECTS, ("obj", "iobj", "obl:agent", "nmod:poss", "root"))
        for word in range(end)
        if tree.tags[word] in NOUNS and tree.deprels[word] in role and word not in sentence.timed
    ]
    for word in nouns:
        if not is_person or (is_someone(sentence, word) and not _is_greeted(sentence, word)):
            yield sentence, word


def pronouns_for(library: Library, sentence: Sentence, noun: int) -> Iterator[tuple[Sentence, int]]:
    """The subjects that stand for a noun, here or in the next sentence: "It ended in May"."""
    number = library.number(sentence)
    later = [number + 1] if number + 1 in library.shelf(sentence.document).numbers else []
    for own in (sentence, *map(library.sentence, later)):
        for word in range(noun if own is sentence else 0, len(own)):
            if own.tree.deprels[word] in SUBJECTS and own.is_a(word, "thing_pronouns"):
                nouns = antecedents(library, own, word)
                # What ends or lasts is an event.
                first = next((each for each in nouns if each[0].names_event(each[1])), None)
                if first == (sentence, noun):
                    yield own, word


def introductions(library: Library, name: str, sentence: Sentence) -> set[str]:
    """The nouns that a document first introduces a name with: "the tenant, Harlow Foods"."""
    numbers, own = library.shelf(sentence.document).numbers, library.holding(name).ordered
    index = bisect_left(own, numbers.start)
    if index == len(own) or own[index] not in numbers:
        return set()
    first = library.sentence(own[index])
    mentions = (word for word, form in enumerate(first.tree.forms) if form == name)
    return {noun for word in mentions for noun in _described_as(first, word)}


def _described_as(sentence: Sentence, word: int) -> Iterator[str]:
    tree = sentence.tree
    while tree.deprels[word] in ("flat", "compound") and sentence.is_name(tree.heads[word]):
        word = tree.heads[word]
    nouns, above = tree.get_children(word, "appos", "compound"), tree.heads[word]
    is_subject = tree.deprels[word] == "nsubj" and tree.get_children(above, "cop")
    if is_subject or tree.deprels[word] in ("appos", "compound", "flat"):
        nouns.append(above)
    return (sentence.lemma(noun) for noun in nouns if tree.tags[noun] == "NOUN")
