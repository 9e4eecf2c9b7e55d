"""QA TempEval's formal questions, which name events and times by id: `IS ei1 BEFORE ei2`."""

import re

from timeloom.document import DOCUMENT_DATE, Document
from timeloom.questions.answer import NO, YES, Answer
from timeloom.questions.inference.evidence import Step
from timeloom.questions.inference.findings import Untold, basis_of
from timeloom.questions.inquiry import Inquiry
from timeloom.reasoner.relations import RELATIONS, SYNONYMS, get_canonical_relation

FORMAL = re.compile(r"\s*IS\s+(\S*\d)\s+([A-Z_]+)\s+(\S*\d)\s*\??\s*", re.IGNORECASE)
# What is immediately before something is before it.
_IMPLYING = {"BEFORE": {"IBEFORE"}, "AFTER": {"IAFTER"}}


def answer_formal(inquiry: Inquiry, first: str, name: str, second: str) -> Answer:
    say, name = inquiry.say, get_canonical_relation(name.upper())
    if name not in RELATIONS:
        choices = ", ".join((*RELATIONS, *SYNONYMS))
        raise Untold(say("no_such_relation", relation=name, choices=choices))
    (document, a), (other, b) = _find(inquiry, first, second), _find(inquiry, second, first)
    relation = inquiry.timeline.relation((document.id, a), (other.id, b))
    steps = inquiry.witness.links(document, relation) if document is other else []
    for own, id in ((document, a), (other, b)):
        mention = inquiry.library.shelf(own).mentions.get(id)
        steps += [Step(own, (mention.start,))] if mention else []
    wanted = {name, *_IMPLYING.get(name, ())}
    reason = say("possible", relations=", ".join(relation))
    if relation.possible & wanted and relation.possible - wanted:
        raise Untold(reason, steps)
    value = YES if relation.possible <= wanted else NO
    basis = basis_of(relation)
    return inquiry.answer(value, say(value, reason=reason), steps, basis)


def _find(inquiry: Inquiry, name: str, partner: str) -> tuple[Document, str]:
    """The document and the id that `ei1`, `t0` or `memo:e1` names."""
    owners = _owners(inquiry, name)
    if len(owners) > 1:
        shared = {id(document) for document, _ in _owners(inquiry, partner)}
        owners = [owner for owner in owners if id(owner[0]) in shared]
    if len(owners) != 1 or sum(own.id == owners[0][0].id for own in inquiry.timeline.documents) > 1:
        raise Untold(inquiry.say("no_such_id", id=name))
    return owners[0]


def _owners(inquiry: Inquiry, name: str) -> list[tuple[Document, str]]:
    source, _, own = name.rpartition(":")
    documents = [each for each in inquiry.timeline.documents if source in ("", each.id)]
    return [(document, id) for document in documents if (id := _id_in(document, own))]


def _id_in(document: Document, name: str) -> str | None:
    if name == DOCUMENT_DATE or any(own.id == name for own in (*document.events, *document.times)):
        return name
    for event in document.events:
        # TimeML that is written from the pipeline's events calls e1's instance ei1.
        if name in ([own.id for own in event.instances] or [f"ei{event.id[1:]}"]):
            return event.id
    return None
