"""What happened before, after, between or on; what someone did; what came first or last."""

from collections.abc import Callable, Iterator
from itertools import islice

from msgspec.structs import replace

from timeloom.document import Time
from timeloom.questions.answer import Answer
from timeloom.questions.inference.findings import Basis, Finding, Untold
from timeloom.questions.inquiry import Inquiry
from timeloom.questions.matching.fit import Fit
from timeloom.questions.matching.happenings import Happening
from timeloom.questions.reading.descriptions import Constraint, Description
from timeloom.questions.reading.frames import Frame, Role, Slot, frame_of
from timeloom.questions.reading.parsing import Question
from timeloom.questions.reading.sentence import Sentence
from timeloom.questions.wording import LISTED
from timeloom.reasoner.intervals import get_bounds
from timeloom.timeline import Entry
from timeloom.timeline.selection import is_in_view

# The most entries that are tested against a question's events, and the most that are parsed.
_TESTED, _PARSED = 60, 120
_LEAST_COVERAGE = 0.85


def events(inquiry: Inquiry, question: Question) -> Answer:
    about = question.target
    asked = replace(about, constraints=(*about.constraints, *question.other.constraints))
    if question.other.frames or not (asked.constraints or question.ordinal or about.frames):
        raise Untold(inquiry.say("not_found", words=question.other.text))
    ambiguous = [own for own in asked.constraints if inquiry.narrow(own)]
    entries: Iterator[Entry] = (
        own for own in _in_reach(inquiry, question, asked) if _is_told(own, question)
    )
    if about.frames or question.focus:
        concerns = _filter(inquiry, question)
        entries = filter(concerns, islice(_near_words(inquiry, about, entries), _PARSED))
    found = list(_meeting(inquiry, asked, islice(entries, _TESTED)))
    if not found:
        raise Untold(inquiry.say("no_events"))
    sure = [each for each in found if each[2].basis == Basis.ENTAILED]
    found = found[:1] if question.ordinal else found if _has_anchor(asked) else sure or found
    shown = found[:LISTED]
    value = "; ".join(entry.clause for entry, _, _ in shown)
    text = value if len(found) <= LISTED else inquiry.say("more", events=value)
    steps = [
        step
        for _, happening, finding in shown
        for step in (*inquiry.witness.dating(happening.start), *finding.steps)
    ]
    is_guess = question.ordinal or ambiguous
    basis = Basis.RANK if is_guess else min(finding.basis for _, _, finding in shown)
    lines = [inquiry.say.plain(text)]
    lines += [inquiry.say("several_found")] * bool(ambiguous)
    return inquiry.answer(value, " ".join(lines), steps, basis)


def _has_anchor(asked: Description) -> bool:
    return any(not isinstance(own.anchor, Time) for own in asked.constraints)


def _in_reach(inquiry: Inquiry, question: Question, asked: Description) -> Iterator[Entry]:
    """The entries that may meet the constraints, those nearest to an anchor first."""
    entries = list(inquiry.timeline)
    backwards = question.ordinal == "last"
    for constraint in asked.constraints:
        relation, anchor = constraint.relation, constraint.anchor
        if isinstance(anchor, Time):
            entries = _dated_near(inquiry, entries, asked, constraint)
        else:
            entries = _beside(entries, inquiry.anchors(constraint)[0], relation)
        if relation == "before" and len(asked.constraints) == 1 and not question.ordinal:
            backwards = True
    return iter(entries[::-1] if backwards else entries)


def _dated_near(
    inquiry: Inquiry, entries: list[Entry], asked: Description, constraint: Constraint
) -> list[Entry]:
    """The dated entries that start on the right side of a time, as the latest document reads it."""
    dated = [entry for entry in entries if entry.when]
    span = dated and inquiry.seconds(asked, constraint, inquiry.moments.build_happening(dated[-1]))
    if not span or len(dated) <= _TESTED:
        return dated
    opens_early = constraint.relation in ("before", "by", "until")
    opens_late = constraint.relation in ("after", "since")
    bounds = (get_bounds(entry.event, inquiry.zone) for entry in dated)
    return [
        entry
        for entry, (low, high, *_) in zip(dated, bounds, strict=True)
        if (opens_early or low >= (span.high if constraint.relation == "after" else span.low))
        and (opens_late or high <= (span.low if constraint.relation == "before" else span.high))
    ]


def _beside(entries: list[Entry], anchor: Happening, relation: str) -> list[Entry]:
    """The entries on one side of an event: those of its document, and the dated ones of others."""
    own = {id(moment.subject) for moment in anchor.moments}
    own |= {
        id(match.sentence.events.get(word))
        for match in anchor.matches
        for word in match.found.words
    }
    places = [
        n
        for n, entry in enumerate(entries)
        if any(m is anchor.start.subject for m in entry.mentions)
    ]
    clauses = {(id(entries[place].document), entries[place].spans) for place in places}
    if places and relation in ("after", "since", "before", "by"):
        entries = entries[places[0] :] if relation in ("after", "since") else entries[: places[0]]
    elif places:
        entries = [
            e for _, e in sorted(enumerate(entries), key=lambda pair: abs(pair[0] - places[0]))
        ]
    return [
        entry
        for entry in entries
        if (entry.when or entry.document is anchor.start.document)
        and not own.intersection(map(id, entry.mentions))
        and (id(entry.document), entry.spans) not in clauses
    ]


def _is_told(entry: Entry, question: Question) -> bool:
    """Whether an entry is a fact worth listing, or a plan where the question asks for plans."""
    wanted = "planned" if _names_plan(question) else question.expects
    event = entry.event
    is_allusion = event.pos != "VERB" and not (event.when or entry.relative_days)
    return (
        entry.status == wanted
        and is_in_view(entry, "default")
        and not is_allusion
        and (event.class_ != "REPORTING" or bool(event.when or entry.importance))
    )


def _names_plan(question: Question) -> bool:
    return any(question.sentence.is_a(word, "planning") for word in range(len(question.sentence)))


def _near_words(inquiry: Inquiry, about: Description, entries: Iterator[Entry]) -> Iterator[Entry]:
    """The entries of the documents that have the rarest word of the description."""
    library = inquiry.library
    terms = [own.sentence.terms[word] for own in about.frames[:1] for word in _as_slot(own).words]
    shelves = library.rarest(terms).shelves
    return (own for own in entries if not shelves or library.shelf(own.document) in shelves)


def _filter(inquiry: Inquiry, question: Question) -> Callable[[Entry], bool]:
    """Whether an entry has the participant that is asked about, and is of the kind asked for."""
    members = inquiry.vocabulary.members(question.focus) if question.focus else None

    def concerns(entry: Entry) -> bool:
        if not (place := inquiry.library.locate(entry.document, entry.event)):
            return False
        sentence, word = place
        if members is not None and not _is_of_type(sentence, word, members):
            return False
        found = frame_of(sentence, word)
        for frame in question.target.frames[:1]:
            asked = replace(frame, slots=(_as_slot(frame),))
            least = _LEAST_COVERAGE if members is None else 0.6
            return (Fit(inquiry.library, asked, found).coverage() or 0) >= least
        return True

    return concerns


def _is_of_type(sentence: Sentence, word: int, members: frozenset[str]) -> bool:
    """Whether an event is one of the members, or is done for one: "burned flags to protest"."""
    own = [word, *sentence.tree.get_children(word, "advcl")]
    return any(sentence.vocabulary.roots(sentence.terms[each]) & members for each in own)


def _as_slot(frame: Frame) -> Slot:
    words = (frame.head, *frame.slot_words)
    role: Role = "other" if frame.sentence.preposition(frame.head) else "theme"
    return Slot(role, frame.head, tuple(sorted(words)))


def _meeting(
    inquiry: Inquiry, asked: Description, entries: Iterator[Entry]
) -> Iterator[tuple[Entry, Happening, Finding]]:
    """The entries that meet the constraints, each clause once, until there are enough."""
    seen: set[str] = set()
    for entry in entries:
        if entry.clause not in seen and len(seen) <= LISTED:
            happening = inquiry.moments.build_happening(entry)
            finding = inquiry.test(happening, asked)
            # "Had failed" looks back, so a mere guess does not put it after anything.
            is_back = entry.event.aspect == "PERFECTIVE" and finding.basis != Basis.ENTAILED
            if finding.holds and not (
                is_back and any(c.relation == "after" for c in asked.constraints)
            ):
                seen.add(entry.clause)
                yield entry, happening, finding
