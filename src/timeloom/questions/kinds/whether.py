"""Whether something happened, and whether it did so then."""

from msgspec.structs import replace

from timeloom.document import Time
from timeloom.questions.answer import NO, UNKNOWN, YES, Answer
from timeloom.questions.inference.findings import Basis, Finding, Untold
from timeloom.questions.inquiry import Inquiry
from timeloom.questions.kinds.counts import count
from timeloom.questions.kinds.repetition import repetitions, stated_count
from timeloom.questions.kinds.standing import has_word, is_turned, judged
from timeloom.questions.matching.happenings import Happening
from timeloom.questions.reading.descriptions import OVERLAPPING, Description
from timeloom.questions.reading.parsing import Question
from timeloom.questions.wording import LISTED


def whether(inquiry: Inquiry, question: Question) -> Answer:
    target, say = question.target, inquiry.say
    times = max(map(stated_count, target.frames), default=0)
    is_again = any(question.sentence.is_a(word, "again") for word in target.words)
    if times > 1 or (is_again and question.has("past") and not target.constraints):
        return _as_often(inquiry, question, max(times, 2))
    overlaps = question.is_of_present or any(c.relation in OVERLAPPING for c in target.constraints)
    is_lasting = has_word(question, "PERSISTS") or (overlaps and target.is_state)
    happenings = inquiry.events(target, is_lasting)
    parts, is_any = _parts(question)
    happening, finding = (max if is_any else min)(
        (_best(inquiry, part, happenings) for part in parts), key=_affirming
    )
    if finding.holds is None:
        raise Untold(finding.reason, finding.steps)
    value = YES if finding.holds != is_turned(question) else NO
    phrase = value if finding.basis == Basis.ENTAILED else f"probably_{value}"
    # Without a constraint, the reason is the event's standing.
    is_said = not target.constraints and happening.status != "actual"
    lines = [say(phrase, reason=finding.reason), *([] if is_said else inquiry.caveats(happening))]
    if len(happenings) > 1 and target.constraints:
        events = (
            f"{say.event(own.start)} {say.when(own.start) or ''}" for own in happenings[:LISTED]
        )
        lines.append(say("several", events=", ".join(map(str.strip, events))))
    return inquiry.answer(value, " ".join(lines), finding.steps, finding.basis)


def _parts(question: Question) -> tuple[list[Question], bool]:
    """A question for each time of "in 2001 or 2005", and whether one of them is enough."""
    target, sentence = question.target, question.sentence
    dates = [own for own in target.constraints if own.relation == "during"]
    starts = [own.anchor.start for own in dates if isinstance(own.anchor, Time)]
    inside = [w for w in target.words if starts and starts[0] < sentence.place(w) < starts[-1]]
    if not any(sentence.is_a(word, "and", "or") for word in inside):
        return [question], True
    others = [own for own in target.constraints if own not in dates]
    parts = [replace(question, target=replace(target, constraints=(*others, d))) for d in dates]
    return parts, any(sentence.is_a(word, "or") for word in inside)


def _best(
    inquiry: Inquiry, question: Question, happenings: list[Happening]
) -> tuple[Happening, Finding]:
    """One event that fits is enough for a yes. A no takes all of those that are told as facts."""
    found = [(own, _judge(inquiry, question, own)) for own in happenings]
    weighty = [pair for pair in found if pair[0].status == "actual" or pair[1].holds is not None]
    return max(weighty or found, key=_affirming)


def _affirming(pair: tuple[Happening, Finding]) -> tuple[bool, bool, Basis]:
    return pair[1].holds is True, pair[1].holds is None, pair[1].basis


def _as_often(inquiry: Inquiry, question: Question, times: int) -> Answer:
    """ "Did she call twice?" The text may leave a call out, so a smaller count is not a no."""
    counted = count(inquiry, question)
    value = YES if int(counted.value) >= times else NO if counted.entailed else UNKNOWN
    if value == UNKNOWN:
        text = inquiry.say("unknown", reason=inquiry.say("no_frequency"))
    else:
        text = inquiry.say(value, reason=counted.text[0].lower() + counted.text[1:-1])
    return replace(counted, value=value, text=text)


def _judge(inquiry: Inquiry, question: Question, happening: Happening) -> Finding:
    target = question.target
    if earlier := _implied_earlier(inquiry, target, happening):
        return earlier
    try:
        tested = inquiry.test(happening, target) if target.constraints else None
    except Untold as untold:
        tested = Finding(None, str(untold), Basis.NOTHING, untold.steps)
    return judged(inquiry, question, happening, tested)


def _implied_earlier(inquiry: Inquiry, target: Description, happening: Happening) -> Finding | None:
    """A yes that rests on "further", "again" or "resumed": there was an earlier such event."""
    steps = list(repetitions(inquiry, happening))
    relations = {own.relation for own in target.constraints}
    if (
        not steps
        or relations - {"before", "by"}
        or (not relations and happening.status == "actual")
    ):
        return None
    # The earlier one is before the anchor if this one is no later than it.
    no_later = tuple(replace(own, relation="by") for own in target.constraints)
    finding = inquiry.test(happening, replace(target, constraints=no_later))
    if not finding.holds or (no_later and inquiry.test(happening, target).holds):
        return None
    dating = inquiry.witness.dating(happening.start)
    return Finding(True, steps[0].text, finding.basis, (*dating, *steps))
