"""The frames that the words of a question may be."""

from collections.abc import Iterator

from msgspec.structs import replace

from timeloom.events.tree import NOUNS, SUBJECTS
from timeloom.questions.reading.frames import (
    Frame,
    Slot,
    content_under,
    frame_of,
    is_predicate,
    phase_of,
)
from timeloom.questions.reading.sentence import Sentence

_DESCRIBING = ("amod", "acl", "acl:relcl", "compound")
# Each reading is matched against the whole text.
_MOST_READINGS = 16
_IDLE = ("befalls", "light", "defers")


def readings(sentence: Sentence, words: list[int]) -> Iterator[Frame]:
    """The frames that the words may be: "the war began" is about a war, or about a beginning."""
    tree, within = sentence.tree, set(words)
    tops = [word for word in words if tree.heads[word] not in within]
    tops = [top for top in tops if content_under(sentence, top, within)]
    if not tops:
        return
    top = max(
        tops, key=lambda top: (tree.tags[top] == "VERB", len(content_under(sentence, top, within)))
    )
    heads = [top]
    while (inner := _inner(sentence, heads[-1], within)) is not None:
        heads.append(inner)
    # "Did the raid take place" is not about taking.
    if sentence.is_a(top, "happen") and heads[1:] and tree.deprels[heads[1]] != "obj":
        heads = heads[1:]
    heads = heads[::-1]
    if tree.tags[top] != "VERB":
        # The parser may have missed the verb, or taken "was Kim in hospital" for one phrase.
        verbs = [w for w in words if tree.tags[w] == "VERB" and tree.deprels[w] not in _DESCRIBING]
        is_inverted = sentence.is_a(words[0], "do") or (
            sentence.is_a(words[0], "be") and not sentence.names_event(top)
        )
        # The first noun after "did" is the subject, and so no verb.
        subject = [word for word in words if tree.tags[word] in NOUNS][
            : sentence.is_a(words[0], "do")
        ]
        others = [
            w for w in words[:1:-1] if not sentence.is_name(w) and w not in subject
        ] * is_inverted
        heads = verbs + heads + others if sentence.is_a(words[0], "do") else heads + verbs + others
    if sentence.language.has_form(tree.forms[words[0]], "finite"):
        # A parser that has seen few questions may take their opening verb for an adjective.
        heads.append(words[0])
    for head in list(filter(sentence.is_content, dict.fromkeys(heads)))[:_MOST_READINGS]:
        yield _completed(frame_of(sentence, head, within), words)


def _inner(sentence: Sentence, word: int, within: set[int]) -> int | None:
    """The word that this one only says happens, starts or ends."""
    tree, is_phase = sentence.tree, phase_of(sentence, word)
    roles: list[tuple[str, ...]] = []
    if is_phase or sentence.is_a(word, "defers"):
        roles.append(("xcomp",))
    if is_phase or sentence.is_a(word, "light"):
        roles.append(("obj",))
    if is_phase:
        roles.append(("nmod",))
    if sentence.terms[word].partition("_")[2] and is_phase:
        roles.append(("obl",))
    is_idle = sentence.is_a(word, "befalls") and (
        "_" in sentence.terms[word]
        or not any(sentence.is_content(each) for each in tree.get_children(word, "obj"))
    )
    is_passive = sentence.is_a(word, "light") and tree.get_children(word, "nsubj:pass")
    if is_phase or is_idle or is_passive or not sentence.is_content(word):
        roles += [SUBJECTS, ("compound",)]
    inner = (child for role in roles for child in tree.get_children(word, *role)[::-1])
    return next((child for child in inner if child in within and sentence.is_content(child)), None)


def _completed(frame: Frame, words: list[int]) -> Frame:
    """The frame with the words that the tree left outside it, which must be matched as well."""
    sentence, tree = frame.sentence, frame.sentence.tree
    carriers, above = list(frame.carriers), tree.heads[frame.words[-1]]
    is_idle = above in words and (phase_of(sentence, above) or sentence.is_a(above, *_IDLE))
    if is_idle and is_predicate(sentence, above):
        carriers.append(above)
    used = {frame.head, *carriers, *frame.slot_words}
    loose = [word for word in words if word not in used and sentence.is_content(word)]
    slots = (*frame.slots, *(Slot("other", word, (word,)) for word in loose))
    phase = frame.phase or next(filter(None, (phase_of(sentence, each) for each in carriers)), None)
    return replace(frame, carriers=tuple(carriers), phase=phase, slots=slots)
