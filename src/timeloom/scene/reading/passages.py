"""A report as passages: the parts of its sentences that can each have a date of their own."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import takewhile

from timeloom.document import Time
from timeloom.scene.reading.dates import Role, Stated
from timeloom.scene.reading.phrases import Item, Phrase, Sentence
from timeloom.scene.reading.tellings import Telling
from timeloom.scene.reading.vocabulary import Vocabulary
from timeloom.scene.template import MISHAPS

# How many items an article or a date may be from its noun.
_REACH = 3


class Passage:
    """Some `places` of a sentence. `times` has the report's dates by word."""

    def __init__(
        self,
        sentence: Sentence,
        tellings: Sequence[Telling],
        words: Vocabulary,
        times: Mapping[int, Time],
        written: str | None,
    ) -> None:
        self.sentence, self.places = sentence, list[int]()
        self._tellings, self._words, self._times, self._written = tellings, words, times, written

    @property
    def items(self) -> list[Item]:
        return [self.sentence.items[place] for place in self.places]

    @property
    def phrases(self) -> list[Phrase]:
        return [item.phrase for item in self.items if item.phrase]

    @cached_property
    def tellings(self) -> list[Telling]:
        return [each for each in self._tellings if each.place in self.places]

    @cached_property
    def mishaps(self) -> list[Telling]:
        """The verbs by which someone collides, leaves the road or overturns."""
        told = (each for each in self.tellings if each.standing != "denied")
        verbs = (each for each in told if not each.rule.noun and not each.rule.assumed)
        return [each for each in verbs if each.rule.type in MISHAPS and each.actors + each.victims]

    @cached_property
    def nouns(self) -> list[int]:
        """The places of words such as "crash"."""
        verbs = {each.place for each in self.mishaps}
        return [at for at in self.places if self._has(at, "accident") and at not in verbs]

    @property
    def introduces(self) -> bool:
        """Whether it speaks of "a bus" or "a crash", and not of "the bus" or "the crash"."""
        if not self.mishaps:
            before = (at - step for at in self.nouns for step in range(1, _REACH + 1))
            return any(self._has(at, "indefinite") for at in before)
        return bool(self.phrases) and not self.phrases[0].definite and not self.phrases[0].owns

    @cached_property
    def dates(self) -> list[Stated]:
        firsts = {time: at for at in reversed(self.places) if (time := self._time_at(at))}
        stated = (Stated.of(time, self._role(at), self._written) for time, at in firsts.items())
        return list(stated)[::-1]

    def says(self, cue: str) -> bool:
        """Whether it has an entry of the table `background`."""
        start = self.places[0]
        forms = [form for item in self.items for form in item.forms]
        if start:
            # Its own "where" is no "there", but the "weeks" before its "after" are its own.
            forms = self.sentence.forms(start - 1, start) + forms if cue == "before" else forms[1:]
        return bool(self._words.tables["background"][cue].search(f" {' '.join(forms)} "))

    def split(self) -> Iterator["Passage"]:
        """Shares out the whole sentence, starting with this passage, which is empty."""
        outer = current = self
        yield self
        for place, item in enumerate(self.sentence.items):
            divides = item.tag != "TIME" and self._words.has(item.forms[-1], "divider")
            if place and (divides or current._ends_before(place)):
                current = Passage(
                    self.sentence, self._tellings, self._words, self._times, self._written
                )
                outer = outer if divides else current
                yield current
            elif current is not outer and current._is_closed_by(place):
                current = outer
            current.places.append(place)

    def _ends_before(self, place: int) -> bool:
        """As in "hit a wall in May and overturned on Monday"."""
        if not self._has(place, "conjunction") or not any(map(self._time_at, self.places)):
            return False
        has_other_date = any(map(self._time_at, range(place, len(self.sentence.items))))
        has_resumed = place - 2 not in self.places and self.sentence.form(place - 1) == ","
        return has_resumed or (has_other_date and any(map(self._is_verb, self.places)))

    def _is_closed_by(self, place: int) -> bool:
        """Whether the clause around this one goes on here."""
        if self.sentence.form(place) == ",":
            return any(map(self._is_verb, self.places))
        unopened = (each.place for each in self._tellings if each.opener < 0 and not each.rule.noun)
        return self._has(self.places[0], "relative") and place in unopened

    def _role(self, place: int) -> Role:
        """A date goes with the verb before it, or else with the one after it."""
        verbs = [at for at in self.places if self._is_verb(at)]
        verb = max((at for at in verbs if at < place), default=min(verbs, default=-1))
        accidents = [*(each.place for each in self.mishaps), *self.nouns]
        # "Died on Monday when" dates the accident, and "hit by a bus died on Monday" does not.
        is_toll = self._has(verb, "toll") and all(verb < at for at in accidents)
        leads_up = self._has(verb, "motion") or any(each.place == verb for each in self.tellings)
        if self._has(place - 1, "limit"):
            return "other"
        if self.mishaps and (is_toll or leads_up) and not self._is_alarm(verb):
            return "accident"
        if accidents and self._has(verb, "occurring"):
            return "accident"
        if is_toll:
            return "toll"
        if self._is_alarm(verb):
            return "alarm"
        return "mention" if any(abs(place - at) < _REACH for at in self.nouns) else "other"

    def _is_alarm(self, verb: int) -> bool:
        """As in "police were called", and "the call came"."""
        if self._has(verb, "toll") or any(each.place == verb for each in self.mishaps):
            return False
        # Without a verb, as in "it was five when", the next clause tells.
        later = range(self.places[0], len(self.sentence.items))
        clause = takewhile(lambda at: not self._has(at, "conjunction"), later)
        return any(self._has(at, "alarm") for at in (self.places if verb >= 0 else clause))

    def _time_at(self, place: int) -> Time | None:
        # The year in "a 2015 Ford" is a part of that phrase, and has its tag.
        item = self.sentence.items[place]
        return self._times.get(item.end - 1) if item.tag == "TIME" else None

    def _is_verb(self, place: int) -> bool:
        if any(each.place == place and not each.rule.noun for each in self._tellings):
            return True
        is_tagged = self.sentence.items[place].tag == "VERB"
        listed = self._has(place, "toll", "occurring", "reporting")
        return listed or (is_tagged and not self._has(place, "participle", "auxiliary"))

    def _has(self, place: int, *classes: str) -> bool:
        return self._words.has(self.sentence.form(place), *classes)
