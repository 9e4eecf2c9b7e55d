"""When, until when, how long, and how long between."""

from msgspec.structs import replace

from timeloom.document import DOCUMENT_DATE, Time
from timeloom.questions.answer import Answer
from timeloom.questions.inference.evidence import Step
from timeloom.questions.inference.findings import Basis, Finding, Untold
from timeloom.questions.inference.lengths import Measure, length_between, seconds_in
from timeloom.questions.inquiry import Inquiry
from timeloom.questions.kinds.standing import require_standing
from timeloom.questions.matching.gathering import in_time_order
from timeloom.questions.matching.happenings import Happening, Moment
from timeloom.questions.reading.descriptions import Description
from timeloom.questions.reading.parsing import Question
from timeloom.questions.wording import LISTED
from timeloom.values import format_period, get_value_bounds, parse_period
from timeloom.values.axis import DAY
from timeloom.values.period import UNIT_RANKS
from timeloom.views.dates import date_label


def when(inquiry: Inquiry, question: Question) -> Answer:
    target = question.target
    if question.ordinal:
        target = replace(target, ordinal=1 if question.ordinal == "first" else -1)
    lasting = question.kind == "since"
    found = _real(inquiry, question, target, lasting)
    found = [pair for pair in found if lasting and pair[0].lasts] or found
    return _dated(
        inquiry, question, [(own, own.start, finding) for own, finding in found if own.starts]
    )


def until(inquiry: Inquiry, question: Question) -> Answer:
    found = _real(inquiry, question, question.target, True)
    ends = [(own, own.end, finding) for own, finding in found if own.end]
    if not ends:
        raise inquiry.lacking("no_end", found[0][0].start)
    return _dated(inquiry, question, ends)


def length(inquiry: Inquiry, question: Question) -> Answer:
    found = [own for own, _ in _real(inquiry, question, question.target, True)]
    measures = [own for each in found if (own := inquiry.lengths.of(each, question.unit))]
    start = found[0].start
    if not measures and question.has("perfect") and found[0].lasts:
        measures = list(filter(None, [_until_writing(inquiry, start, question.unit)]))
    if not measures:
        reason = inquiry.say.of("no_length", start)
        raise Untold(reason, inquiry.witness.dating(start))
    return _measured(inquiry, measures)


def gap(inquiry: Inquiry, question: Question) -> Answer:
    say, unit = inquiry.say, question.unit
    others = _moments(inquiry, question, question.other, question.relation == "after")
    if not question.target.words and not question.target.constraints:
        measures = [_until_writing(inquiry, own, unit) for own in others]
        return _measured(inquiry, [own for own in measures if own], others[0])
    targets = _moments(inquiry, question, question.target, question.relation == "before")
    pairs = [(a, b) for a in targets for b in others if a.place != b.place]
    pairs = [(a, b) for a, b in pairs if a.document is b.document] or pairs
    turned = [(b, a) for a, b in pairs]
    pairs = {"before": pairs, "after": turned, None: turned + pairs}[question.relation]
    measures = [inquiry.lengths.between(early, late, unit) for early, late in pairs]
    if not any(measures):
        a, b = targets[0], others[0]
        steps = inquiry.witness.dating(a, b)
        raise Untold(say("no_gap", event=say.event(a), other=say.event(b)), steps)
    return _measured(inquiry, [own for own in measures if own])


def _real(
    inquiry: Inquiry, question: Question, description: Description, lasting: bool = False
) -> list[tuple[Happening, Finding]]:
    """The events asked about. What did not happen has no date."""
    found = inquiry.select(description, lasting, question.expects)
    first = found[0][0]
    # The tense of "how long after the sale did she leave" is not the sale's.
    if description is not question.other or not question.target.words:
        require_standing(inquiry, question, first)
    inquiry.refuse_denied(first)
    return found


def _dated(
    inquiry: Inquiry, question: Question, found: list[tuple[Happening, Moment, Finding]]
) -> Answer:
    say = inquiry.say
    dated = [each for each in found if each[1].is_dated and not _is_inferred_range(each[1])]
    dated = [each for each in dated if each[1].is_stated] or dated
    if not dated:
        if not found:
            raise Untold(say("no_start"))
        moment = found[0][1]
        known = say.when(moment)
        reason = say("only_bounds" if known else "no_date", event=say.event(moment), when=known)
        raise Untold(reason, inquiry.witness.dating(moment))
    happening, moment, finding = dated[0]
    value = _in_unit(moment.value or "", question.unit)
    told = say.when(moment)
    if moment.days and moment.entry:
        value = date_label(moment.entry)
    elif value != moment.value:
        told = say.mark_inferred(say.on(value), moment)
    lines = [say.plain(told), *inquiry.caveats(happening)]
    steps = [*inquiry.witness.dating(moment), *finding.steps]
    if len(dated) > 1:
        others = [own.start for own in in_time_order(Happening([each[1]]) for each in dated)]
        events = (f"{say.event(own)} {say.when(own)}" for own in others[:LISTED])
        lines.append(say("several", events=", ".join(events)))
        steps += [*inquiry.witness.dating(*others[:LISTED])]
    is_sure = len(dated) == 1 and finding.holds and finding.basis == Basis.ENTAILED
    is_sure = is_sure and happening.status != "hypothetical"
    return inquiry.answer(value, " ".join(lines), steps, Basis.ENTAILED if is_sure else Basis.RANK)


def _is_inferred_range(moment: Moment) -> bool:
    """Whether the context only bounds `moment`, so that its value is a mere cover of the bounds."""
    span = get_value_bounds(moment.value or "")
    return (
        moment.is_inferred
        and span is not None
        and span[1] - span[0] > max(DAY, moment.high - moment.low)
    )


def _in_unit(value: str, unit: str | None) -> str:
    """ "In what year" is answered with a year."""
    period = parse_period(value)
    if (
        period is None
        or unit not in ("year", "month")
        or UNIT_RANKS[period.unit] >= UNIT_RANKS[unit]
    ):
        return value
    return format_period(period.to_unit(unit)) if not period.unknown else value


def _moments(
    inquiry: Inquiry, question: Question, description: Description, ends: bool
) -> list[Moment]:
    """The moments that a gap is measured from: events' starts or ends, or a date."""
    dates = [own.anchor for own in description.constraints if isinstance(own.anchor, Time)]
    if dates and not description.frames and inquiry.timeline.documents:
        time, document = dates[0], inquiry.timeline.documents[0]
        low, high, *_ = get_value_bounds(time.value) or (0, 0)
        return [Moment(document, time.text, -1, None, time.value, low, high)]
    found = [own for own, _ in _real(inquiry, question, description)]
    return [own.end if ends and own.end else own.start for own in found[:LISTED]]


def _until_writing(inquiry: Inquiry, moment: Moment, unit: str | None) -> Measure | None:
    document = moment.document
    if not (span := length_between(moment.value, document.date, unit)):
        return None
    text = inquiry.say("step_value", time=DOCUMENT_DATE, value=document.date)
    step = Step.at(moment, "calendar", text)
    return Measure(*span, (*inquiry.witness.dating(moment), step))


def _measured(inquiry: Inquiry, measures: list[Measure], about: Moment | None = None) -> Answer:
    say = inquiry.say
    if not measures and about:
        raise Untold(say.of("no_date", about), inquiry.witness.dating(about))

    def told(measure: Measure) -> str:
        words = (
            say.length(measure.length)
            if seconds_in(measure.length) or not measure.length.is_exact
            else say("same_day")
        )
        return measure.stated or (words if measure.is_exact else say("around", length=words))

    lines = [say.plain(told(measures[0]))]
    distinct = list(dict.fromkeys(map(told, measures)))
    if len(distinct) > 1:
        lines.append(say("several", events="; ".join(distinct[:LISTED])))
    steps = [step for measure in measures[:LISTED] for step in measure.steps]
    basis = Basis.ENTAILED if len(distinct) == 1 else Basis.RANK
    return inquiry.answer(str(measures[0].length), " ".join(lines), steps, basis)
