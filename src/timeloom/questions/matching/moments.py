"""Looks up the dates of matched events in the timeline's entries. Nothing is dated here."""

from collections import defaultdict

from msgspec.structs import replace

from timeloom.document import UNREAL, Document, Event, Time
from timeloom.events.tree import SUBJECTS
from timeloom.questions.matching.happenings import Happening, Moment
from timeloom.questions.matching.matcher import Match
from timeloom.questions.reading.library import Library
from timeloom.questions.reading.sentence import Sentence
from timeloom.questions.reading.times import times_of
from timeloom.reasoner.intervals import get_bounds
from timeloom.timeline import Chronology, Entry
from timeloom.values import get_covering_value, get_value_bounds
from timeloom.values.interval import Interval


class MomentIndex:
    """The entries of each event, one for each of its dates. Bounds are on the clock of `zone`."""

    def __init__(self, timeline: Chronology, library: Library, zone: str) -> None:
        self._library, self._zone = library, zone
        self._entries: dict[tuple[int, str], list[Entry]] = defaultdict(list)
        for entry in timeline.accounts:
            for mention in entry.mentions if entry.edit.action != "drop" else ():
                self._entries[id(entry.document), mention.id].append(entry)

    def get_entries(self, document: Document, event_id: str) -> list[Entry]:
        """Returns the entries of an event that no correction has dropped."""
        return self._entries.get((id(document), event_id), [])

    def get_moments(self, match: Match) -> list[Moment]:
        """Returns a moment for each date of the matched event, or one without a date."""
        sentence, words = match.sentence, match.found.words
        document = sentence.document
        undated = Moment(document, sentence.tree.words[words[0]], sentence.place(words[0]), None)
        # A start or an end is its verb's. Otherwise the dated word counts, or the noun itself.
        ordered = reversed(words) if match.found.phase else words
        events = [sentence.events[word] for word in ordered if word in sentence.events]
        candidates = [
            [self._build_moment(entry, event) for entry in self.get_entries(document, event.id)]
            for event in events
        ]
        moments = min(filter(None, candidates), key=_get_date_rank, default=[undated])
        if (verb := _find_postponing_verb(sentence, words)) is not None:
            moments = [
                _get_postponed_moment(replace(undated, subject=moments[0].subject), sentence, verb)
            ]
        return [replace(m, word=undated.word, place=undated.place, match=match) for m in moments]

    def build_happening(self, entry: Entry, mention: Event | None = None) -> Happening:
        """Returns the start and end of `entry`, as `mention` or else its own event tells it."""
        start = self._build_moment(entry, mention or entry.event)
        return Happening([start], get_stated_end(start))

    def _build_moment(self, entry: Entry, mention: Event) -> Moment:
        document, shelf = entry.document, self._library.shelf(entry.document)
        # The reasoner knows an event by its first date, so a later date stands on its own time.
        subject = shelf.mentions.get(entry.anchor or "") if entry.instance else mention
        low, high = get_bounds(entry.event, self._zone)[:2]
        value = entry.when
        if entry.status in UNREAL and entry.earliest and entry.latest:
            # What did not happen has no `when`, but its bounds say when it would have.
            bounds = get_bounds(entry.event)
            time = shelf.nearest_time(bounds.low, mention.start)
            is_named = time and get_value_bounds(time.value) == bounds
            value = time.value if time and is_named else get_covering_value(*bounds[:2])
        moment = Moment(
            document, mention.text, mention.start, subject, value, low, high, entry=entry
        )
        return replace(moment, is_stated=moment.is_dated and self._is_stated(entry, mention, value))

    def _is_stated(self, entry: Entry, mention: Event, value: str | None) -> bool:
        """Whether the date of `entry` comes from a correction, or from the mention's sentence."""
        if entry.date_basis == "inferred":
            return False
        if entry.edit.dating or entry.instance or mention.date_basis == "stated":
            return True
        shelf = self._library.shelf(entry.document)
        links = shelf.links_of(mention.id) if shelf.spans else ()
        linked = (shelf.mentions.get(end) for link in links for end in (link.source, link.target))
        return any(
            isinstance(time, Time)
            and (time.value == value or time.id == mention.anchor)
            and shelf.number_at(time.start) == shelf.number_at(mention.start)
            for time in linked
        )


def get_stated_end(start: Moment) -> Moment | None:
    """Returns the end of the event that starts at `start`, if its entry has an `until`."""
    until = start.entry.until if start.entry else None
    if not until or until.endswith("_REF"):
        return None
    low, high = (get_value_bounds(until) or Interval())[:2]
    return replace(start, value=until, low=low, high=high, is_end=True)


def set_time(moment: Moment, time: Time) -> Moment:
    """Returns `moment` at the value of `time`, for an occurrence that has no event of its own."""
    if time.alternatives or time.value.endswith("_REF") or not time.value.strip("X-"):
        return moment
    low, high = (get_value_bounds(time.value) or Interval())[:2]
    return replace(moment, subject=time, value=time.value, low=low, high=high, is_stated=True)


def _get_date_rank(moments: list[Moment]) -> tuple[bool, bool]:
    return not moments[0].is_dated, moments[0].is_inferred


def _find_postponing_verb(sentence: Sentence, words: tuple[int, ...]) -> int | None:
    """Returns the verb that moves an event: "was listed for May but was postponed"."""
    tree = sentence.tree
    verb = words[-1] if words[1:] else tree.heads[words[0]]
    if tree.deprels[words[0]] not in (*SUBJECTS, "obj"):
        return None
    conjuncts = tree.get_children(verb, "conj")
    verbs = [verb, *(word for word in conjuncts if not tree.get_children(word, *SUBJECTS, "obj"))]
    return next((word for word in reversed(verbs) if sentence.is_a(word, "postponing")), None)


def _get_postponed_moment(undated: Moment, sentence: Sentence, verb: int) -> Moment:
    """Returns `undated` at the time that `verb` moves it to, if the sentence names one."""
    for time, head in times_of(sentence, [verb]):
        is_target = sentence.preposition(head) in sentence.language["postponed_to"]
        if is_target and time.type in ("DATE", "TIME"):
            return set_time(undated, time)
    return undated
