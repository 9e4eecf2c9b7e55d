"""Which of two events came first."""

from timeloom.questions.answer import Answer
from timeloom.questions.inference.findings import Finding, Untold
from timeloom.questions.inquiry import Inquiry
from timeloom.questions.reading.descriptions import Constraint, Description, describe
from timeloom.questions.reading.parsing import Question, read_sentence


def either(inquiry: Inquiry, question: Question) -> Answer:
    relation, finding = _compared(inquiry, question.target, question.other)
    value = inquiry.say(f"word_{relation}")
    return _chosen(inquiry, value, finding)


def which(inquiry: Inquiry, question: Question) -> Answer:
    relation, finding = _compared(inquiry, question.target, question.other)
    chosen = question.target if relation == question.relation else question.other
    if not chosen.text:
        raise Untold(inquiry.say("not_found", words=chosen.question))
    return _chosen(inquiry, chosen.text, finding)


def who_first(inquiry: Inquiry, question: Question) -> Answer:
    """ "Who left first, Kim or Lee?" is which came first of "Kim left" and "Lee left"."""
    sentence, words = question.sentence, question.other.words
    joint = next((word for word in words[1:-1] if sentence.is_a(word, "or")), None)
    if joint is None or not question.target.words:
        raise Untold(inquiry.say("not_found", words=question.other.text))
    names = [
        sentence.tree.get_text(words[0], joint),
        sentence.tree.get_text(joint + 1, words[-1] + 1),
    ]
    verb = sentence.tree.get_text(question.target.words[0], question.target.words[-1] + 1)
    told = [read_sentence(f"{name} {verb}.", inquiry.pipeline) for name in names]
    relation, finding = _compared(inquiry, *(describe(own, range(len(own) - 1)) for own in told))
    return _chosen(inquiry, names[relation != question.relation], finding)


def _chosen(inquiry: Inquiry, value: str, finding: Finding) -> Answer:
    text = inquiry.say.plain(f"{value}: {finding.reason}")
    return inquiry.answer(value, text, finding.steps, finding.basis)


def _compared(inquiry: Inquiry, a: Description, b: Description) -> tuple[str, Finding]:
    """Whether the first event is before or after the second."""
    happenings = [own for own, _ in inquiry.select(a)]
    inquiry.refuse_denied(happenings[0])
    anchor = b.constraints[0].anchor if b.constraints and not b.frames else b
    findings = {
        relation: [inquiry.meets(own, Constraint(relation, anchor), a) for own in happenings]
        for relation in ("before", "after")
    }
    held = {name: own for name, each in findings.items() for own in each[::-1] if own.holds}
    if len(held) > 1 and len(happenings) > 1:
        raise Untold(inquiry.say("ambiguous"), [s for own in held.values() for s in own.steps])
    if not held:
        raise Untold(findings["after"][0].reason, findings["after"][0].steps)
    return next(iter(held.items()))
