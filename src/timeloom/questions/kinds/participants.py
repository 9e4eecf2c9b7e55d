"""Who, what, where and how many, under a constraint of time."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from timeloom.events.tree import NOUNS, ROOT
from timeloom.questions.answer import Answer
from timeloom.questions.inference.evidence import Step
from timeloom.questions.inference.findings import Basis
from timeloom.questions.inquiry import Inquiry
from timeloom.questions.kinds.standing import is_only_alleged, require_standing
from timeloom.questions.matching.fit import Fit
from timeloom.questions.matching.gathering import gather
from timeloom.questions.matching.happenings import Happening
from timeloom.questions.matching.matcher import Match
from timeloom.questions.matching.messages import list_parties, parse_message_query
from timeloom.questions.reading.descriptions import Description
from timeloom.questions.reading.frames import Frame, Slot, frame_of
from timeloom.questions.reading.parsing import Question
from timeloom.questions.reading.phrases import noun_phrase, number_of
from timeloom.questions.reading.readings import readings
from timeloom.questions.reading.reference import antecedents, is_pronoun
from timeloom.questions.reading.sentence import Sentence
from timeloom.questions.reading.vocabulary import SAME
from timeloom.questions.wording import LISTED

# A phrase, with the sentence and the word that it is from.
Filler = tuple[str, Sentence, int]
_FITTING = {
    "agent": ("agent", "theme"),
    "patient": ("patient", "theme"),
    "theme": ("theme", "agent", "patient"),
}


def participant(inquiry: Inquiry, question: Question) -> Answer:
    if answer := _name_mail_parties(inquiry, question.target):
        return answer
    sentence = question.sentence
    asking = next(word for word in question.target.words if sentence.is_a(word, "asking"))
    is_alone = sentence.tree.deprels[asking] != "det"
    gap = asking if is_alone else sentence.tree.heads[asking]
    target = _doers(inquiry, _without(question.target, sentence, gap))
    is_person = sentence.is_a(asking, "person_asking")

    def fillers(match: Match) -> Iterator[Filler]:
        slots = _open_slots(inquiry, match, question, gap)
        if not is_alone:
            named = [own for own in slots if _has(match.sentence, own, sentence.terms[gap])]
            slots = named or slots
        for slot in slots:
            is_noun = match.sentence.tree.tags[slot.top] in (*NOUNS, "PRON")
            if is_noun or not is_person:
                yield from _named(inquiry, match.sentence, slot.top)

    return filled(inquiry, question, target, fillers)


def _name_mail_parties(inquiry: Inquiry, target: Description) -> Answer | None:
    """Answers who sent or got the mails that fit `target`, if any do."""
    query = parse_message_query(target)
    if not query or not query.asked_part or not (mails := inquiry.messages.find(target)):
        return None
    pairs = inquiry.fitting(inquiry.picked(mails, target), target)
    names = dict.fromkeys(
        name for mail, _ in pairs for name in list_parties(mail, query.asked_part)
    )
    steps = inquiry.witness.mention(*(mail.start for mail, _ in pairs[:LISTED]))
    value = "; ".join(names)
    return inquiry.answer(value, inquiry.say.plain(value), steps) if names else None


def where(inquiry: Inquiry, question: Question) -> Answer:
    def fillers(match: Match) -> Iterator[Filler]:
        sentence, tree = match.sentence, match.sentence.tree
        places = sentence.language["place_prepositions"]
        slots = Fit(inquiry.library, match.asked, match.found).unclaimed
        tops = [slot.top for slot in slots]
        # "Opened a shop in Oslo" may hang the place on the shop.
        tops += [word for slot in match.found.slots for word in tree.get_children(slot.top, "nmod")]
        if tree.deprels[match.found.head] in ("advcl", "conj", "xcomp"):
            tops += tree.get_children(tree.heads[match.found.head], "obl")
        tops = [top for top in tops if top not in sentence.timed and not sentence.names_event(top)]
        own = [top for top in tops if sentence.preposition(top) in places]
        own += [
            s.top for s in slots if s.role == "patient" and sentence.is_a(match.found.head, "going")
        ]
        for top in sorted(own, key=lambda top: not sentence.is_name(top)):
            yield noun_phrase(sentence, top), sentence, top

    return filled(inquiry, question, question.target, fillers)


def amount(inquiry: Inquiry, question: Question) -> Answer:
    # Its pattern opens with the two words of "how many".
    sentence, quantifier, rest = question.sentence, 1, question.target.words[2:]
    counted = sentence.tree.heads[quantifier]
    is_counted = counted in rest and sentence.tree.tags[counted] in NOUNS
    gap = counted if is_counted else quantifier

    def fillers(match: Match) -> Iterator[Filler]:
        text = match.sentence
        slots = [slot for slot in match.found.slots if number_of(text, slot.top) is not None]
        if is_counted:
            is_general = sentence.is_a(gap, "persons", "money")
            named = [slot for slot in slots if _has(text, slot, sentence.terms[gap])]
            slots = named or [slot for slot in slots if is_general and slot.role != "other"]
        for slot in slots:
            yield number_of(text, slot.top) or "", text, slot.top

    return filled(inquiry, question, _without(question.target, sentence, gap), fillers)


def filled(
    inquiry: Inquiry,
    question: Question,
    target: Description,
    fillers: Callable[[Match], Iterator[Filler]],
    lacking: str = "no_participant",
) -> Answer:
    """The first phrase that each mention gives, of those that meet the constraints."""
    say = inquiry.say
    matches = inquiry.matcher.find(target)
    # Two people may do one thing on one day, so each mention stands alone here.
    mentions = [own for match in matches for own in gather([match], inquiry.moments)]
    if target.is_state and target.constraints:
        mentions = inquiry.events(target, lasting=True)
    elif target.constraints and not any(own.start.value for own in mentions):
        mentions += [own for match in matches for own in _told_of(inquiry, match)]
    found = inquiry.fitting(inquiry.picked(mentions, target), target, prefer=question.expects)
    first = found[0][0]
    require_standing(inquiry, question, first)
    if question.kind == "participant" and is_only_alleged(question, first):
        raise inquiry.lacking("alleged", first.start)
    phrases: dict[str, Basis] = {}
    steps: list[Step] = []
    for happening, finding in found:
        told = (filler for match in happening.matches for filler in fillers(match))
        if (filler := next(told, None)) and filler[0] not in phrases and len(phrases) < LISTED:
            phrases[filler[0]] = finding.basis
            steps += [*inquiry.witness.mention(happening.start), *finding.steps]
            steps.append(Step(filler[1].document, (filler[1].place(filler[2]),), "participant"))
    if not phrases:
        raise inquiry.lacking(lacking, first.start)
    value = "; ".join(phrases)
    lines = [say.plain(value), *inquiry.caveats(first)]
    if len(phrases) > 1:
        lines.append(say("several_found"))
    return inquiry.answer(value, " ".join(lines), steps, min(phrases.values()))


def _told_of(inquiry: Inquiry, match: Match) -> Iterator[Happening]:
    """The events that are a match's object: "predicted a rise in 1999" dates only the rise."""
    sentence = match.sentence
    for slot in match.found.slots:
        if sentence.tree.deprels[slot.top] in ("obj", "ccomp") and slot.top in sentence.events:
            (own, *_) = gather(
                [replace(match, found=frame_of(sentence, slot.top))], inquiry.moments
            )
            # The date is not the forecast's own, so it does not make that a plan.
            yield Happening([replace(own.start, match=match, is_stated=False)])


def _without(description: Description, sentence: Sentence, gap: int) -> Description:
    """The description without the phrase that stands for the answer: "which firm"."""
    tree = sentence.tree
    hidden = {
        gap,
        *(
            w
            for c in tree.get_children(gap, "amod", "det", "compound")
            for w in tree.iter_subtree(c)
        ),
    }
    if tree.heads[gap] == ROOT and tree.tags[gap] in NOUNS and gap != description.words[-1]:
        hidden.discard(gap)
    kept = [word for word in description.words if word not in hidden]
    return replace(description, frames=tuple(readings(sentence, kept)))


def _doers(inquiry: Inquiry, description: Description) -> Description:
    """ "Who were the protesters" also asks who protested."""
    frames = list(description.frames)
    for frame in description.frames:
        if frame.sentence.tree.tags[frame.head] in NOUNS:
            frames += [
                replace(frame, meaning=verb) for verb in inquiry.vocabulary.deeds(frame.term)
            ]
    return replace(description, frames=tuple(frames))


def _open_slots(inquiry: Inquiry, match: Match, question: Question, gap: int) -> list[Slot]:
    """The text's slots that may be the one asked for, the likeliest first."""
    sentence, tree = question.sentence, question.sentence.tree
    slots = Fit(inquiry.library, match.asked, match.found).unclaimed
    slots = [slot for slot in slots if slot.words or is_pronoun(match.sentence, slot.top)]
    last = question.target.words[-1]
    stranded = (
        tree.forms[last] if tree.tags[last] == "ADP" and "_" not in match.asked.term else None
    )
    if preposition := sentence.preposition(gap) or stranded:
        if preposition not in sentence.language["agent_mark"]:
            return [slot for slot in slots if slot.preposition == preposition]
        return [slot for slot in slots if slot.role == "agent"]
    role = _role_of(match.asked, gap)
    has_subject = any(slot.role != "other" for slot in match.asked.slots)
    if role == "patient" and has_subject:
        # The question's own subject may be a pronoun, or stand for one.
        subjects = [s for s in match.found.slots if s.role in ("agent", "theme")][:1]
        slots = [slot for slot in slots if slot not in subjects]
    fitting = [slot for own in _FITTING[role] for slot in slots if slot.role == own]
    complements = [s for s in slots if match.sentence.tree.deprels[s.top] in ("ccomp", "xcomp")]
    return fitting + complements * (role == "patient")


def _role_of(asked: Frame, gap: int) -> str:
    sentence = asked.sentence
    if asked.meaning:
        return "agent"
    if not asked.is_verb and not asked.carriers:
        return "theme" if sentence.is_a(gap, "person_asking") else "patient"
    between = [word for word in range(gap, asked.head) if not sentence.is_a(word, "not")]
    # A subject follows "did", except in "who did not leave".
    if any(sentence.is_a(word, "do") for word in between[:-1]):
        return "patient"
    role = next((s.role for s in frame_of(sentence, asked.head).slots if s.top == gap), "theme")
    return "patient" if role == "other" else role


def _named(inquiry: Inquiry, sentence: Sentence, top: int) -> Iterator[Filler]:
    noun = is_pronoun(sentence, top) and next(antecedents(inquiry.library, sentence, top), None)
    if noun:
        yield noun_phrase(*noun), *noun
    elif not is_pronoun(sentence, top) or sentence.is_a(top, "speaker_pronouns"):
        yield noun_phrase(sentence, top), sentence, top


def _has(sentence: Sentence, slot: Slot, term: str) -> bool:
    likeness = sentence.vocabulary.likeness
    return any(likeness(term, sentence.terms[word]) >= SAME for word in slot.words)
