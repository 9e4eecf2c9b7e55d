"""An event as a predicate with its participants. Questions and texts are read alike."""

from collections.abc import Container, Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from timeloom.events.tree import AUXILIARIES, NOUNS, ROOT, SUBJECTS
from timeloom.questions.reading.sentence import Sentence

# A theme is the only participant of its verb, or one of a noun: it may be agent or patient.
Role = Literal["agent", "patient", "theme", "other"]
Phase = Literal["start", "end"]
_ROLES: dict[str, Role] = {
    "obl:agent": "agent",
    "obj": "patient",
    "nmod:poss": "theme",
}
_NOT_PARTICIPANTS = (*AUXILIARIES, *SUBJECTS, "mark", "case", "cc", "punct", "det", "conj")
_CLAUSES = ("advcl", "acl:relcl", "parataxis")
_WITNESSING = ("going", "knowing", "reacting")


class Slot(Struct, frozen=True):
    """A participant or circumstance: its top word, and the words that say something in it."""

    role: Role
    top: int
    words: tuple[int, ...]
    preposition: str | None = None


class Frame(Struct, frozen=True):
    """`carriers` are the verbs that tell of `head`, as "began" does in "the strike began"."""

    sentence: Sentence
    head: int
    carriers: tuple[int, ...]
    phase: Phase | None
    slots: tuple[Slot, ...]
    # The word to look for, where that is not the head's own.
    meaning: str | None = None

    @property
    def term(self) -> str:
        return self.meaning or self.sentence.terms[self.head]

    @property
    def words(self) -> tuple[int, ...]:
        return self.head, *self.carriers

    @property
    def is_verb(self) -> bool:
        return self.sentence.tree.tags[self.head] == "VERB"

    @property
    def slot_words(self) -> list[int]:
        return [word for slot in self.slots for word in slot.words]


def frame_of(
    sentence: Sentence, head: int, within: Container[int] | None = None, carrier: int | None = None
) -> Frame:
    """The frame of a word, from the words `within` or else from the whole sentence."""
    within = range(len(sentence)) if within is None else within
    chain = [head] if carrier is None else [head, carrier]
    while (above := _carrier(sentence, chain[-1])) is not None and above in within:
        chain.append(above)
    # Who "died in a crash" is not who crashed.
    is_setting = _is_setting(sentence, head)
    slots = {
        slot.top: replace(slot, role="other") if is_setting and word != head else slot
        for word in reversed(chain)
        for slot in _slots(sentence, word, word == head, within)
        if slot.top not in chain
    }
    phase = next(filter(None, (phase_of(sentence, word) for word in chain[1:])), None)
    return Frame(sentence, head, tuple(chain[1:]), phase, tuple(slots.values()))


def frames_of(sentence: Sentence, head: int) -> Iterator[Frame]:
    """A subject has a frame for each of its verbs: "the trial began in May and ended in June"."""
    yield frame_of(sentence, head)
    tree = sentence.tree
    for verb in tree.get_children(head, "acl:relcl"):
        # "A war that began in July".
        is_own = (
            not tree.get_children(verb, "obj", "xcomp")
            and tree.get_form(verb - 1) in sentence.lexicon["relative"]
        )
        if is_own and phase_of(sentence, verb):
            yield frame_of(sentence, head, carrier=verb)
    for verb in (
        tree.get_children(tree.heads[head], "conj") if tree.deprels[head] in SUBJECTS else ()
    ):
        is_bare = not tree.get_children(verb, *SUBJECTS, "obj", "xcomp")
        is_bare &= tree.tags[verb - 1] in ("CCONJ", "AUX", "ADV", "PUNCT")
        if is_bare and (phase_of(sentence, verb) or sentence.is_a(verb, "befalls")):
            yield frame_of(sentence, head, carrier=verb)


def introduced(sentence: Sentence, head: int) -> Frame | None:
    """The frame of a thing that a verb brings in: after "sent a letter", "the letter" is that."""
    tree = sentence.tree
    is_new = sentence.has(head, "indefinite", "det")
    if is_new and tree.deprels[head] in ("obj", *SUBJECTS) and tree.heads[head] in sentence.events:
        return frame_of(sentence, head, carrier=tree.heads[head])
    return None


def phase_of(sentence: Sentence, word: int) -> Phase | None:
    return (
        "start" if sentence.is_a(word, "start") else "end" if sentence.is_a(word, "end") else None
    )


def is_predicate(sentence: Sentence, word: int) -> bool:
    tree = sentence.tree
    return tree.tags[word] == "VERB" or bool(
        tree.get_children(word, "cop", "aux", "aux:pass", "nsubj")
    )


def content_under(sentence: Sentence, top: int, within: Container[int]) -> tuple[int, ...]:
    below = sorted(sentence.tree.iter_subtree(top))
    return tuple(word for word in below if word in within and sentence.is_content(word))


def _carrier(sentence: Sentence, word: int) -> int | None:
    """The word above, if it only says that this one happens, starts or ends."""
    tree = sentence.tree
    role, above = tree.deprels[word], tree.heads[word]
    if role == "conj" and tree.tags[word] in NOUNS and tree.tags[above] in NOUNS:
        return _carrier(sentence, above)
    if above == ROOT:
        return None
    preposition = sentence.preposition(word)
    if role == "obl" and sentence.terms[above].endswith(f"_{preposition}"):
        is_carried = phase_of(sentence, above) or sentence.is_a(above, "befalls")
        return above if is_carried and not _is_milestone(sentence, word) else None
    if phase_of(sentence, above):
        is_closed = above + 2 in sentence.timed and tree.tags[above + 1] == "ADP"
        is_subject = role == "nsubj" and (is_closed or not tree.get_children(above, "obj", "xcomp"))
        is_joined = role == "nmod" and preposition in sentence.language["of"]
        if is_subject or is_joined or role in ("obj", "nsubj:pass", "xcomp"):
            return above
    if role == "nmod" and preposition in sentence.language["of"]:
        return above if sentence.is_a(above, "wrappers") else None
    if tree.tags[word] == "VERB":
        return above if role == "xcomp" and sentence.is_a(above, "defers") else None
    if role == "nsubj":
        is_plain = not tree.get_children(above, "obj") and sentence.is_a(above, "befalls")
        is_when = above in sentence.timed
        return above if is_plain or is_when or sentence.is_a(word, "happenings") else None
    if role in ("obj", "nsubj:pass"):
        return above if sentence.is_a(above, "performs") else None
    if role in ("xcomp", "obl") and tree.tags[above] == "VERB":
        # "Was elected mayor", "served as mayor" and "died in a crash" date their nouns too.
        holds = preposition in sentence.language["holding"]
        return above if role == "xcomp" or holds or _is_setting(sentence, word) else None
    return None


def is_presupposed(sentence: Sentence, word: int) -> bool:
    """Whether an event holds whatever its verb's standing: "nobody was hurt in the fire"."""
    tree = sentence.tree
    is_definite = sentence.has(word, "definite", "det")
    is_witnessed = tree.deprels[word] == "obj" and sentence.is_a(tree.heads[word], *_WITNESSING)
    return _is_setting(sentence, word) or (is_definite and is_witnessed)


def _is_milestone(sentence: Sentence, word: int) -> bool:
    """Whether a noun opens or closes a stay, and so says when: "was started on admission"."""
    vocabulary = sentence.vocabulary
    ends = " ".join(end for own in vocabulary.language.words.spans.values() for end in own)
    return not vocabulary.roots(sentence.terms[word]).isdisjoint(ends.split())


def _is_setting(sentence: Sentence, word: int) -> bool:
    is_inside = sentence.preposition(word) in sentence.language["inside"]
    return is_inside and sentence.tree.deprels[word] == "obl" and sentence.names_event(word)


def _slots(sentence: Sentence, word: int, is_head: bool, within: Container[int]) -> Iterator[Slot]:
    tree, language = sentence.tree, sentence.language

    def slot(role: Role, top: int) -> Slot:
        words = content_under(sentence, top, within)
        if top == tree.heads[word] or word in words:
            words = tuple(
                each for each in range(*tree.get_phrase_span(top)) if sentence.is_content(each)
            )
        return Slot(role, top, words, sentence.preposition(top))

    if (subject := _subject(sentence, word)) and subject[1] in within:
        yield slot(subject[0] if is_head else "theme", subject[1])
    is_passive = tree.get_children(word, "aux:pass") or not tree.get_children(
        word, *SUBJECTS, "obj"
    )
    is_participle = tree.tags[word] == "VERB" and not tree.get_children(
        word, *SUBJECTS, "aux", "mark", "cc"
    )
    if is_participle and (noun := _noun_before(sentence, word)) is not None and noun in within:
        yield slot("theme", noun)
    if is_head and (sufferer := _sufferer(sentence, word)) is not None and sufferer in within:
        yield slot("theme", sufferer)
    for child in tree.get_children(word):
        role = tree.deprels[child]
        is_clause = role in _CLAUSES and is_predicate(sentence, child)
        # The parser may give a passive two subjects: "Kim was made a judge".
        is_used = role in _NOT_PARTICIPANTS and (role not in SUBJECTS or child in (subject or ()))
        if is_used or is_clause or child not in within or child in sentence.timed:
            continue
        own = _ROLES.get(role, "other")
        if role == "nmod" and sentence.preposition(child) in language["of"]:
            own = "theme"
        elif role == "obl" and is_passive and sentence.preposition(child) in language["agent_mark"]:
            own = "agent"
        elif role == "obj" and sentence.is_a(child, "asking") and child < word:
            # "The drug, which she took".
            own, child = "patient", _noun_before(sentence, child) or child
        elif role == "obl:agent" and sentence.preposition(child) not in language["agent_mark"]:
            own = "theme"
        elif _is_bare_object(sentence, word, child):
            own = "patient"
        yield slot(own if is_head or own == "other" else "theme", child)


def _sufferer(sentence: Sentence, noun: int) -> int | None:
    """Who had the stroke in "his father died of a stroke"."""
    tree = sentence.tree
    if (
        tree.deprels[noun] != "obl"
        or sentence.preposition(noun) not in sentence.language["affected_by"]
    ):
        return None
    subject = tree.get_subject(tree.heads[noun])
    return (
        subject
        if subject is not None and sentence.is_a(subject, "persons", "female", "male")
        else None
    )


def _noun_before(sentence: Sentence, word: int) -> int | None:
    """The noun that a participle or a relative follows, whatever the parser hangs them on."""
    tree = sentence.tree
    noun = word - 1 - (tree.get_form(word - 1) == ",")
    if noun < 0 or tree.tags[noun] not in NOUNS or noun in sentence.timed:
        return None
    return tree.heads[noun] if tree.deprels[noun] == "flat" else noun


def _subject(sentence: Sentence, word: int) -> tuple[Role, int] | None:
    tree = sentence.tree
    if not is_predicate(sentence, word) and tree.deprels[word] not in ("xcomp", "acl"):
        return None
    subject, above = tree.get_subject(word), tree.heads[word]
    if subject is None and tree.deprels[word] == "parataxis" and tree.tags[above] in NOUNS:
        # After a long relative clause, the parser may take the subject for the root.
        subject = above
    if subject is None or tree.deprels[subject] == "expl":
        objects = tree.get_children(above, "obj") if tree.deprels[word] == "advcl" else []
        return ("theme", objects[0]) if objects else None
    if subject == above and tree.get_children(word, "mark"):
        # "The decision to expel" does not say who expels.
        return None
    is_passive = tree.get_children(word, "nsubj:pass", "aux:pass", "obl:agent")
    relative = sentence.lexicon["relative"]
    if tree.forms[subject] in relative and tree.deprels[tree.heads[subject]] == "acl:relcl":
        subject = tree.heads[tree.heads[subject]]
    language = sentence.language
    # Where a verb's form shows the passive, that is surer than the parser.
    is_active = language.has_form(tree.forms[word], "active") and not tree.get_children(
        word, "aux:pass"
    )
    if is_passive and not is_active:
        return "patient", subject
    has_object = any(_is_bare_object(sentence, word, own) for own in tree.get_children(word))
    return "agent" if has_object or tree.get_children(word, "obj", "ccomp") else "theme", subject


def _is_bare_object(sentence: Sentence, verb: int, child: int) -> bool:
    """Whether a noun follows a verb as an object does, whatever the parser calls it."""
    tree = sentence.tree
    is_noun = tree.tags[child] in NOUNS and child not in sentence.timed and child > verb
    is_loose = tree.deprels[child] in ("obl", "nsubj", "dep") and not sentence.preposition(child)
    is_active = tree.tags[verb] == "VERB" and not tree.get_children(verb, "aux:pass")
    return is_noun and is_loose and is_active and child != tree.get_subject(verb)
