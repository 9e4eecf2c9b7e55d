"""A function for each kind of question. Each raises `Untold` where the text does not tell."""

from collections.abc import Callable

from timeloom.questions.answer import Answer
from timeloom.questions.inquiry import Inquiry
from timeloom.questions.kinds import counts, dates, listing, order, participants, reasons, whether
from timeloom.questions.reading.parsing import Question

# By the name that a language's patterns give it.
KINDS: dict[str, Callable[[Inquiry, Question], Answer]] = {
    "when": dates.when,
    "since": dates.when,
    "until": dates.until,
    "length": dates.length,
    "gap": dates.gap,
    "whether": whether.whether,
    "either": order.either,
    "which": order.which,
    "who_first": order.who_first,
    "events": listing.events,
    "count": counts.count,
    "frequency": counts.frequency,
    "participant": participants.participant,
    "where": participants.where,
    "amount": participants.amount,
    "why": reasons.why,
}
