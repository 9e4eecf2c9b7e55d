"""What every kind of answer needs: the events asked about, and how they meet the constraints."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from timeloom.document import Status, Time
from timeloom.pipeline import Pipeline
from timeloom.questions.answer import UNKNOWN, Answer
from timeloom.questions.inference.constraints import Constraints
from timeloom.questions.inference.evidence import Step, Witness
from timeloom.questions.inference.findings import Basis, Finding, Untold, all_of
from timeloom.questions.inference.lengths import Lengths
from timeloom.questions.inference.ordering import Ordering
from timeloom.questions.inference.periods import Periods
from timeloom.questions.matching.gathering import ends_of, gather, picked, starts_of
from timeloom.questions.matching.happenings import Happening, Moment
from timeloom.questions.matching.lifetimes import bracketed
from timeloom.questions.matching.matcher import LOOSE, Matcher
from timeloom.questions.matching.messages import MessageIndex
from timeloom.questions.matching.moments import MomentIndex
from timeloom.questions.reading.descriptions import OVERLAPPING, Constraint, Description
from timeloom.questions.reading.library import Library
from timeloom.questions.reading.vocabulary import load_vocabulary
from timeloom.questions.wording import Wording
from timeloom.reasoner.intervals import get_default_zone
from timeloom.timeline import Chronology
from timeloom.values.interval import Interval

_BY_STATUS = ("actual", "planned", "hypothetical", "negated")
# The most events that an anchor may stand for.
_ANCHORS = 6
_GUESSES = frozenset({LOOSE, "vectors", "wordnet", "inferred"})


class Inquiry:
    """A timeline, made ready for questions."""

    def __init__(self, timeline: Chronology, pipeline: Pipeline) -> None:
        self.timeline, self.pipeline = timeline, pipeline
        self.vocabulary = load_vocabulary(pipeline.lang)
        self.say = Wording(self.vocabulary.language)
        self.library = Library(timeline.documents, pipeline)
        self.zone = get_default_zone(*timeline.documents)
        self.witness = Witness(timeline, self.library, self.say)
        self.ordering = Ordering(timeline, self.library, self.witness, self.say)
        self.lengths = Lengths(self.library, self.witness)
        self.constraints = Constraints(self.ordering, self.lengths, self.witness, self.say)
        self.moments = MomentIndex(timeline, self.library, self.zone)
        dropped_ids = {
            id(mention)
            for entry in timeline.accounts
            for mention in entry.mentions
            if not self.moments.get_entries(entry.document, mention.id)
        }
        self.matcher = Matcher(self.library, dropped_ids)
        self.messages = MessageIndex(timeline, self.moments, self.vocabulary)
        self._periods = Periods(pipeline)
        self._anchors: dict[Description, list[Happening]] = {}

    def begin(self) -> None:
        """Forgets the last question."""
        self._anchors.clear()

    def events(self, description: Description, lasting: bool = False) -> list[Happening]:
        """The events that a description's own words fit. `lasting` also looks for their ends."""
        matches = self.matcher.find(description, description.is_compared)
        for frame in [matches[0].asked] if matches else description.frames:
            if (lasting or frame.phase) and (ends := self.matcher.ends_of(frame)):
                told = {(id(each.sentence), each.found.head) for each in ends}
                matches = [m for m in matches if (id(m.sentence), m.found.head) not in told] + ends
                break
        happenings = gather(matches, self.moments)
        if mails := self.messages.find(description):
            # A mail's header says it outright, so an undated mention adds nothing.
            happenings = [h for h in happenings if h.start.is_stated and h.start.place] + mails
            return self.picked(happenings, description)
        if description.frames and not any(own.start.is_dated for own in happenings):
            happenings = bracketed(self.library, description.frames[0]) or happenings
        phase = matches[0].asked.phase if matches else None
        return self._in_phase(self.picked(happenings, description), phase)

    def picked(self, happenings: list[Happening], description: Description) -> list[Happening]:
        """The events that a description's "first" or "last" leaves."""
        if not (happenings := picked(happenings, description.ordinal)):
            raise Untold(self.say("not_found", words=description.text))
        return happenings

    def select(
        self, description: Description, lasting: bool = False, prefer: Status = "actual"
    ) -> list[tuple[Happening, Finding]]:
        """The events that fit a description, constraints and all."""
        return self.fitting(self.events(description, lasting), description, False, prefer)

    def fitting(
        self,
        happenings: list[Happening],
        description: Description,
        strictly: bool = True,
        prefer: Status = "actual",
    ) -> list[tuple[Happening, Finding]]:
        """Those that meet the constraints, or else that may. Of them, those of the best status."""
        tested = [(own, self.test(own, description)) for own in happenings]
        for holds in (True,) if strictly else (True, None):
            if kept := [pair for pair in tested if pair[1].holds is holds]:
                status = min((own.status for own, _ in kept), key=(prefer, *_BY_STATUS).index)
                return [pair for pair in kept if pair[0].status == status]
        finding = min((finding for _, finding in tested), key=lambda own: own.holds is False)
        raise Untold(f"{self.say('none_fits')} ({finding.reason})", finding.steps)

    def test(self, happening: Happening, description: Description) -> Finding:
        """Whether an event meets all of a description's constraints."""
        return all_of(self.meets(happening, own, description) for own in description.constraints)

    def meets(self, a: Happening, constraint: Constraint, description: Description) -> Finding:
        anchor = constraint.anchor
        if isinstance(anchor, Time):
            if constraint.relation == "for":
                return self.constraints.lasts_for(a, anchor)
            span = self.seconds(description, constraint, a)
            if span is None and anchor.value == a.start.value and anchor.value.strip("X-"):
                # Neither has a year, and they are the same date.
                a, span = Happening([replace(a.start, low=0, high=1)]), Interval(0, 1)
            return self.constraints.to_time(a, constraint.relation, span)
        others = self.anchors(constraint)
        others = [own for own in others if own.start.document is a.start.document] or others
        others = [own for own in others if own.start.subject is not a.start.subject] or others
        findings = [self.constraints.to_event(a, constraint, own) for own in others[:_ANCHORS]]
        verdicts = {finding.holds for finding in findings} - {None}
        if len(verdicts) > 1 and constraint.relation in ("before", "after", "since", "by"):
            steps = tuple(step for finding in findings for step in finding.steps)
            return Finding(None, self.say("ambiguous"), Basis.NOTHING, steps)
        return max(findings, key=lambda own: (own.holds is True, own.holds is False, own.basis))

    def seconds(
        self, description: Description, constraint: Constraint, a: Happening
    ) -> Interval | None:
        """The seconds that a constraint's time covers, as an event's document reads it."""
        time = constraint.anchor
        return (
            self._periods.seconds(description.question, time, a.start)
            if isinstance(time, Time)
            else None
        )

    def anchors(self, constraint: Constraint) -> list[Happening]:
        """The events that a constraint is measured from."""
        anchor = constraint.anchor
        if isinstance(anchor, Time):
            return []
        if anchor not in self._anchors:
            lasting = constraint.relation in OVERLAPPING and anchor.is_state
            found = [own for own, _ in self.select(anchor, lasting)]
            self.refuse_denied(found[0])
            self._anchors[anchor] = found
        return self._anchors[anchor]

    def narrow(self, constraint: Constraint) -> bool:
        """Keeps the best of the events that a constraint may name. Says if there were more."""
        found = self.anchors(constraint)
        is_ambiguous = len(found) > 1
        del found[1:]
        return is_ambiguous

    def lacking(self, phrase: str, moment: Moment) -> Untold:
        """That the text lacks something of an event, such as its end."""
        return Untold(self.say.of(phrase, moment), self.witness.mention(moment))

    def refuse_denied(self, happening: Happening) -> None:
        """What did not happen has no date, and no place in an order."""
        if (start := happening.start).status == "negated":
            raise Untold(self.say.of("negated", start), self.witness.standing(start))

    def answer(
        self, value: str, text: str, steps: Iterable[Step], basis: Basis = Basis.ENTAILED
    ) -> Answer:
        steps = list(steps)
        inference = [step.inference for step in steps if step.inference]
        inference += ["fusion"] * (len({id(step.document) for step in steps}) > 1)
        is_entailed = (
            basis == Basis.ENTAILED and value != UNKNOWN and _GUESSES.isdisjoint(inference)
        )
        references = (step.text for step in steps if step.inference == "relative")
        text = " ".join([text, *map(self.say.plain, dict.fromkeys(references))])
        if not is_entailed and value != UNKNOWN:
            text = f"{text} {self.say('likelier')}"
        quotes = self.witness.quotes(steps)
        return Answer(value, text, quotes, is_entailed, inference=tuple(dict.fromkeys(inference)))

    def caveats(self, happening: Happening) -> Iterator[str]:
        """What keeps an event from being a plain fact."""
        if happening.status in ("planned", "hypothetical"):
            yield self.say(f"{happening.status}_note")
        sources = [own.event.attributed_to for own in happening.moments if own.event]
        if sources and all(sources):
            yield self.say("attributed", source=(sources[0] or "").rstrip("."))

    def _in_phase(self, happenings: list[Happening], phase: str | None) -> list[Happening]:
        """A start or an end that is asked about is an event of its own."""
        if phase == "end" and not any(own.end for own in happenings):
            raise self.lacking("no_end", happenings[0].start)
        if phase == "start" and not any(own.starts for own in happenings):
            raise Untold(self.say("no_start"))
        return {"start": starts_of, "end": ends_of}[phase](happenings) if phase else happenings
