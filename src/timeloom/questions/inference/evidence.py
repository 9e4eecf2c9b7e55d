"""The steps of an inference, and the quotes that they are drawn from."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from timeloom.citations import find_citation
from timeloom.dating.dates import is_dating_link
from timeloom.document import DOCUMENT_DATE, Document, Time
from timeloom.questions.answer import Quote
from timeloom.questions.matching.happenings import Moment
from timeloom.questions.reading.library import Library
from timeloom.questions.wording import Wording
from timeloom.timeline import Chronology, Relation

_LONGEST_CHAIN = 8


class Step(NamedTuple):
    """`places` are characters in the sentences that it rests on. A bare quote has no `text`."""

    document: Document
    places: tuple[int, ...]
    inference: str = ""
    text: str = ""

    @classmethod
    def at(cls, moment: Moment, inference: str = "", text: str = "") -> "Step":
        return cls(moment.document, (moment.place,), inference, text)


class Witness:
    """Says what an answer rests on."""

    def __init__(self, timeline: Chronology, library: Library, say: Wording) -> None:
        self._timeline, self._library, self._say = timeline, library, say

    def mention(self, *moments: Moment) -> tuple[Step, ...]:
        """Each moment's sentence, and how its word came to be taken for the question's."""
        return tuple(step for moment in moments for step in self._mention(moment))

    def dating(self, *moments: Moment) -> tuple[Step, ...]:
        """Each mention, and the links and anchors that give it its date."""
        return tuple(step for moment in moments for step in self._dating(moment))

    def standing(self, moment: Moment) -> tuple[Step, ...]:
        """The steps that show an event's status."""
        return *self.mention(moment), Step.at(moment, "status")

    def links(self, document: Document, relation: Relation) -> list[Step]:
        mentions, steps = self._library.shelf(document).mentions, []
        inference = "chain" if len(relation.links) > 1 else "link"
        included = {(k.source, k.target) for k in relation.links if k.relation == "IS_INCLUDED"}
        for link, words in zip(relation.links, relation.words, strict=True):
            if link.relation == "STARTS_IN" and (link.source, link.target) in included:
                continue
            places = tuple(
                mentions[id].start for id in (link.source, link.target) if id in mentions
            )
            if not is_dating_link(link):
                words = self._say("step_guess", link=words, confidence=link.confidence)
            steps.append(Step(document, places, inference, words))
        return steps

    def anchors(self, document: Document, time: Time) -> Iterator[Step]:
        """A time's value, and those that it was worked out from."""
        mentions = self._library.shelf(document).mentions
        for _ in range(_LONGEST_CHAIN):
            own, anchor = " ".join(time.text.split()), mentions.get(time.anchor or "")
            if anchor is None and time.anchor != DOCUMENT_DATE:
                text = self._say("step_value", time=own, value=time.value)
                yield Step(document, (time.start,), "time", text)
                return
            origin = self._say.quoted(anchor.text) if anchor else self._say("writing")
            text = self._say("step_anchor", time=own, value=time.value, anchor=origin)
            places = (time.start, anchor.start) if anchor else (time.start,)
            yield Step(document, places, "anchor", text)
            if not isinstance(anchor, Time):
                return
            time = anchor

    def quotes(self, steps: Iterable[Step]) -> tuple[Quote, ...]:
        """Each sentence once, in the order of use, with the steps that start from it."""
        texts: dict[int, dict[str, None]] = {}
        for step in steps:
            shelf = self._library.shelf(step.document)
            for index, place in enumerate(step.places if shelf.spans else ()):
                own = texts.setdefault(shelf.number_at(place), {})
                if step.text and not index:
                    own[step.text] = None
        return tuple(self._quote(number, tuple(own)) for number, own in texts.items())

    def _quote(self, number: int, steps: tuple[str, ...]) -> Quote:
        shelf = self._library.shelf_of[number]
        (start, end), document = shelf.span(number), shelf.document
        text, place = document.text[start:end], find_citation(document, start)
        return Quote(document.id, shelf.line_at(start), start, end, text, steps, place)

    def time_of(self, moment: Moment) -> Time | None:
        """The time of the text that names a moment's date."""
        if isinstance(moment.subject, Time):
            return moment.subject
        return self._library.shelf(moment.document).nearest_time(moment.value, moment.place)

    def _mention(self, moment: Moment) -> Iterator[Step]:
        yield Step.at(moment)
        if (match := moment.match) and match.means != "lemma":
            asked = match.asked.sentence.tree.words[match.asked.head]
            text = self._say("step_match", asked=asked, found=moment.word)
            yield Step.at(moment, match.means, text)
        if match and match.found.phase:
            verb = match.sentence.tree.words[match.found.carriers[0]]
            phase = self._say(match.found.phase)
            text = self._say("step_phase", verb=verb, phase=phase, word=moment.word)
            yield Step.at(moment, "alink", text)

    def _describe_basis(self, moment: Moment) -> Iterator[Step]:
        """Yields the anchor of an inferred date, and the reference event of a relative day."""
        document, say = moment.document, self._say
        mentions = self._library.shelf(document).mentions
        if moment.is_inferred and moment.entry:
            anchor = mentions.get(moment.entry.anchor or "")
            phrase = "step_inferred_from" if anchor else "step_inferred"
            text = say(phrase, event=say.event(moment), anchor=anchor and say.quoted(anchor.text))
            yield Step(
                document, (moment.place, anchor.start if anchor else moment.place), "inferred", text
            )
        if moment.days and (reference := mentions.get(document.reference_event or "")):
            text = say("step_reference", event=say.quoted(reference.text))
            yield Step(document, (reference.start,), "relative", text)

    def _dating(self, moment: Moment) -> Iterator[Step]:
        """An event that no time names has its links to the times that its bounds come from."""
        yield from self._mention(moment)
        document, named = moment.document, self.time_of(moment)
        shelf = self._library.shelf(document)
        yield from self._describe_basis(moment)
        bounding = (shelf.nearest_time(edge, moment.place) for edge in (moment.low, moment.high))
        for time in [named] if named else filter(None, bounding):
            if moment.event:
                relation = self._timeline.relation_in(document, moment.event.id, time.id)
                yield from self.links(document, relation)
        if named:
            yield from self.anchors(document, named)
