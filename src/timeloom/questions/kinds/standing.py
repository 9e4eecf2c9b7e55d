"""Whether an event has the standing that a question asks about: a fact, a plan, going on now."""

from timeloom.document import Time
from timeloom.questions.inference.findings import Basis, Finding, Untold, all_of
from timeloom.questions.inquiry import Inquiry
from timeloom.questions.matching.happenings import Happening, writing_time
from timeloom.questions.matching.matcher import Match
from timeloom.questions.reading.descriptions import ORDERING
from timeloom.questions.reading.frames import Frame
from timeloom.questions.reading.parsing import Question


def require_standing(inquiry: Inquiry, question: Question, happening: Happening) -> None:
    """What did not happen has no date or doer, and nor has a plan that is asked about as a fact."""
    status = happening.status
    if question.expects == "negated":
        fits = status == "negated"
    else:
        fits = status == "actual" or (status != "negated" and not _asks_of_fact(question))
    if not fits:
        phrase = "happened" if status == "actual" else status
        reason = inquiry.say(phrase, event=inquiry.say.named(happening.start))
        raise Untold(reason, inquiry.witness.standing(happening.start))


def judged(
    inquiry: Inquiry, question: Question, happening: Happening, tested: Finding | None
) -> Finding:
    """Whether an event is as a yes/no question has it. `tested` is how it meets the constraints."""
    if near := _as_near_miss(inquiry, question, happening):
        return all_of([near, tested]) if tested else near
    would_affirm = tested is None or (tested.holds and not _is_order(question))
    if happening.status == "actual" and would_affirm and is_only_alleged(question, happening):
        reason = inquiry.say.of("alleged", happening.start)
        return Finding(None, reason, Basis.NOTHING, inquiry.witness.standing(happening.start))
    if happening.status == "actual":
        return tested or _as_fact(inquiry, question, happening)
    if happening.status == "negated":
        return _as_denial(inquiry, happening, tested)
    if tested and (tested.holds is False or _asks_only_of_time(question, happening)):
        is_supposed = happening.status == "hypothetical" and tested.holds
        return tested._replace(basis=min(tested.basis, Basis.RANK)) if is_supposed else tested
    is_fact = _asks_of_fact(question)
    if is_fact and _is_ahead(happening):
        holds, phrase = False, "planned"
    elif happening.status == "hypothetical":
        holds, phrase = None, "hypothetical"
    else:
        holds, phrase = (None, "planned") if is_fact else (True, "will_happen")
    reason = inquiry.say(phrase, event=inquiry.say.named(happening.start))
    return Finding(holds, reason, Basis.ENTAILED, inquiry.witness.standing(happening.start))


def is_only_alleged(question: Question, happening: Happening) -> bool:
    """Whether each mention is an accusation, and the question takes it for a fact."""

    def is_alleged(match: Match) -> bool:
        sentence, tree, word = match.sentence, match.sentence.tree, match.found.words[-1]
        while tree.deprels[word] == "conj":
            word = tree.heads[word]
        is_governed = tree.deprels[word] in ("ccomp", "xcomp", "advcl", "acl", "obl")
        is_governed &= word > tree.heads[word] and sentence.is_a(tree.heads[word], "alleging")
        return is_governed or sentence.has(word, "alleging", "advmod", "amod")

    if any(question.sentence.is_a(word, "alleging") for word in question.target.words):
        return False
    return bool(happening.matches) and all(map(is_alleged, happening.matches))


def has_word(question: Question, *classes: str) -> bool:
    """Whether the event's own words have one of a lexicon's class, or a modifier of a relation."""
    lexicon, forms = question.sentence.lexicon, question.forms
    listed = frozenset[str]().union(*(lexicon.classes.get(name, ()) for name in classes))
    return any(form in listed or lexicon.modifiers.get(form) in classes for form in forms)


def is_turned(question: Question) -> bool:
    """ "Did she never call" turns yes and no round. "Didn't she call" does not."""
    sentence = question.sentence
    negators = sentence.lexicon["negator"]
    return has_word(question, "negative_pronoun") or any(
        sentence.tree.forms[word] in negators and not sentence.is_a(word, "not")
        for word in question.target.words
        if sentence.tree.deprels[word] in ("advmod", "det") and not sentence.is_name(word)
    )


def _asks_of_fact(question: Question) -> bool:
    """ "Did she sell" does, and "did she plan to sell" does not."""
    # "Who sold it" has no auxiliary to give its tense.
    is_bare = question.kind in ("participant", "amount") and not question.has("auxiliary")
    return (question.has("past") or is_bare) and not _asks_of_plan(question)


def _asks_of_plan(question: Question) -> bool:
    """Whether a word such as "plan" or "try" comes with the event's own."""
    lexicon, tree = question.sentence.lexicon, question.sentence.tree
    heads = [frame.head for frame in question.target.frames[:1]]
    words = [tree.forms[word] for word in question.target.words if word not in heads]
    return not (lexicon["plans"] | lexicon["entertains"]).isdisjoint(words)


def _is_order(question: Question) -> bool:
    """Whether it asks only which of two events comes first."""
    return all(
        own.relation in ORDERING and not isinstance(own.anchor, Time)
        for own in question.target.constraints
    )


def _asks_only_of_time(question: Question, happening: Happening) -> bool:
    """Whether a yes would give an event that may not happen its place, and not make it a fact."""
    is_order = _is_order(question)
    if happening.status == "planned":
        return not _asks_of_fact(question) or (is_order and not question.has("perfect"))
    is_predicted = question.has("future") and not is_order
    return _asks_of_plan(question) or not (question.has("past") or is_predicted)


def _is_ahead(happening: Happening) -> bool:
    """Whether it was yet to come at the time of writing. An old plan may have been carried out."""
    start, now = happening.start, writing_time(happening.start.document)
    if now and (start.low >= now.high or start.high <= now.low):
        return start.low >= now.high
    is_future = start.event is not None and start.event.tense == "FUTURE"
    is_aim = any(own.sentence.tree.deprels[own.found.head] == "advcl" for own in happening.matches)
    return happening.status == "planned" and (is_future or not is_aim)


def _as_near_miss(inquiry: Inquiry, question: Question, happening: Happening) -> Finding | None:
    """For "did he nearly drown", which the text must say in so many words."""
    words = question.sentence.lexicon["near_miss"]

    def is_near(frame: Frame) -> bool:
        return frame.sentence.tree.get_form(frame.head - 1) in words

    if not any(map(is_near, question.target.frames)):
        return None
    phrase = "happened" if happening.status == "actual" else happening.status
    reason = inquiry.say.of(phrase, happening.start)
    holds = any(is_near(match.found) for match in happening.matches) or None
    return Finding(holds, reason, Basis.ENTAILED, inquiry.witness.standing(happening.start))


def _as_denial(inquiry: Inquiry, happening: Happening, tested: Finding | None) -> Finding:
    """ "Did not call in May" says nothing of June."""
    start, steps = happening.start, inquiry.witness.standing(happening.start)
    is_elsewhen = start.is_stated and tested is not None and tested.holds is False
    event = inquiry.say.named(start) if start.is_stated else inquiry.say.event(start)
    reason = inquiry.say("negated", event=event)
    return Finding(None if is_elsewhen else False, reason, Basis.ENTAILED, steps)


def _as_fact(inquiry: Inquiry, question: Question, happening: Happening) -> Finding:
    """That it has happened does not say that it goes on, or that it will happen."""
    say, start, end = inquiry.say, happening.start, happening.end
    event, steps = say.event(start), inquiry.witness.dating(start)
    if question.is_of_present and end and _is_over(happening):
        reason = say("ended", event=event, when=say.when(end) or "").strip()
        return Finding(False, reason, Basis.ENTAILED, (*steps, *inquiry.witness.dating(end)))
    is_past = all(own.event and own.event.tense == "PAST" for own in happening.starts)
    goes_on = question.is_of_present and (question.has("do") or has_word(question, "PERSISTS"))
    if goes_on and is_past and not end:
        return Finding(None, say("no_end", event=event), Basis.NOTHING, steps)
    when = say.when(start) if start.is_dated else None
    reason = say("dated" if when else "happened", event=event, when=when)
    return Finding(
        None if is_past and question.has("future") else True, reason, Basis.ENTAILED, steps
    )


def _is_over(happening: Happening) -> bool:
    end, now = happening.end, writing_time(happening.start.document)
    if end is None or (now and end.value and end.high > now.high):
        return False
    return end.status == "actual"
