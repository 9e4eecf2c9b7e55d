"""How many times, and how often."""

from timeloom.questions.answer import Answer
from timeloom.questions.inference.evidence import Step
from timeloom.questions.inference.findings import Basis, Untold
from timeloom.questions.inquiry import Inquiry
from timeloom.questions.kinds.repetition import modifiers, stated_count
from timeloom.questions.matching.happenings import Happening
from timeloom.questions.reading.parsing import Question


def count(inquiry: Inquiry, question: Question) -> Answer:
    say = inquiry.say
    found = [own for own, _ in inquiry.fitting(inquiry.events(question.target), question.target)]
    steps = [step for own in found for step in inquiry.witness.dating(own.start)]
    if question.expects == "negated":
        raise Untold(say("no_count"), steps)
    if found[0].status == "negated":
        text = say.plain(say.of("negated", found[0].start))
        return inquiry.answer("0", text, inquiry.witness.standing(found[0].start))
    if found[0].status != "actual":
        raise Untold(say.of(found[0].status, found[0].start), steps)
    if any(time for own in found for time in own.recurrences()):
        raise Untold(say("no_count"), steps)
    stated = [max((stated_count(m.found) for m in own.matches), default=0) for own in found]
    # "Three times" most often sums up the other mentions.
    number = max(*stated, sum(map(_told_count, found)))
    places = [match.ordinal or 0 for own in found for match in own.matches]
    repeats = [
        m for own in found for m in modifiers(inquiry.library, own.start) if m[1] == "REPEATS"
    ]
    least = max([*places, 2 if repeats else 1])
    told = say("once") if max(number, least) == 1 else say("times", count=max(number, least))
    if least > number:
        told = say("at_least", amount=told)
        steps.append(Step(found[0].start.document, (), "mlink"))
    basis = Basis.ENTAILED if max(stated) >= max(number, least) else Basis.RANK
    return inquiry.answer(str(max(number, least)), say.plain(told), steps, basis)


def frequency(inquiry: Inquiry, question: Question) -> Answer:
    found = [own for own, _ in inquiry.select(question.target, prefer=question.expects)]
    for own in (each for each in found if each.status != "negated"):
        for time in own.recurrences():
            lines = [
                inquiry.say.plain(" ".join(time.text.split())),
                *inquiry.caveats(own),
            ]
            steps = inquiry.witness.anchors(own.start.document, time)
            return inquiry.answer(time.value, " ".join(lines), steps)
    if len(found) > 1 or any(stated_count(match.found) for match in found[0].matches):
        return count(inquiry, question)
    raise Untold(inquiry.say("no_frequency"), inquiry.witness.mention(found[0].start))


def _told_count(happening: Happening) -> int:
    """Undated mentions are taken for one event, unless one says "again"."""
    sentences = {id(match.sentence) for match in happening.matches}
    again = sum(match.sentence.has(match.found.head, "again") for match in happening.matches)
    return min(1 + again, len(sentences) or 1)
