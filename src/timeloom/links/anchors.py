"""Decodes the pointers of the chronology heads into the links that date events.

A value is given if enough probability lies inside it. Otherwise the event gets the day of a clock
time, then the tightest probable bounds, and then nothing.
"""

from collections.abc import Container, Iterator
from math import exp, inf, log

import numpy as np
from msgspec.structs import replace

from timeloom.document import DOCUMENT_DATE, Document, Event, Instance, Link
from timeloom.links.targets import Options, StartDistribution, Target, build_targets
from timeloom.model.chronology import ChronologyScores, get_duration
from timeloom.model.directory import Thresholds
from timeloom.reasoner.relations import ANCHOR_ORIGIN
from timeloom.values.axis import HOUR

_MIN_PROBABILITY = 0.04
# A plain duration is taken for a date only if some event points at it with this probability.
_MIN_USE = 0.4
_MIN_ESTIMATE, _ESTIMATE_WEIGHTS = 0.08, {"within": 1, "after": 0.7, "before": 0.4}
# The share of the undecided probability that counts against a date.
_UNDECIDED_RISK = 0.3
_MIN_BOUND_MARGIN = 0.2
_EVENT_HEADS = ("within", "after", "before", "until")
_BOUND_RELATIONS = ("STARTS_IN_OR_AFTER", "STARTS_IN_OR_BEFORE")


class AnchorDecoder:
    def __init__(self, scores: ChronologyScores, thresholds: Thresholds) -> None:
        self._scores, self._thresholds = scores, thresholds
        self.antecedents: dict[str, tuple[str, float]] = {}
        self._prose_times: set[str] = set()
        # The last round's targets, and the event and links that they gave for each event id.
        self._targets: dict[str, list[Target]] = {}
        self._decoded: dict[str, tuple[Event, list[Link]]] = {}

    def get_pointers(self, head: str, id: str) -> list[tuple[str, int, float]]:
        """Returns the id, channel and probability of a mention's likeliest answers."""
        ids, index = self._scores.ids, self._scores.indices[id]
        targets, channels, probabilities = self._scores.pointers[head]
        return [
            (target, channels.item(index, rank), probability)
            for rank, probability in enumerate(probabilities[index].tolist())
            if probability >= _MIN_PROBABILITY
            if (target := ids[targets.item(index, rank)]) not in ("", id)
        ]

    def find_time_anchors(
        self, document: Document, numbered: Container[int]
    ) -> dict[str, tuple[str, str]]:
        """Returns an anchor and an offset for the unresolved times that count from another.

        `numbered` has the start offsets of the numbered days, such as "hospital day 3".
        """
        anchors, pointers, days = {}, self._scores.pointers, dict[str, float]()
        used = {
            self._scores.ids[index]
            for head in _EVENT_HEADS
            for index in pointers[head].targets[pointers[head].probabilities > _MIN_USE].tolist()
        }
        for time in (time for time in document.times if time.offset or time.id in used):
            if not (time.earliest or time.latest) and (duration := get_duration(time)):
                options = self.get_pointers("offset", time.id)
                if time.start in numbered:
                    # Day 5 counts from where day 3 does, not from day 3.
                    options = [o for o in options if days.get(o[0], inf) >= duration.days]
                    options += (
                        [(document.reference_event, 1, 1.0)] if document.reference_event else []
                    )
                    days[time.id] = duration.days
                if sum(option[2] for option in options) >= self._thresholds.offset:
                    anchor, channel, _ = options[0]
                    anchors[time.id] = anchor, time.offset or f"{'-+'[channel]}{duration}"
        return anchors

    def decode(self, document: Document) -> tuple[Document, list[Link]]:
        """Returns the document with repeated mentions and several dates marked, and the links."""
        previous, self._targets = self._targets, build_targets(document)
        blocks, indices = self._scores.table.blocks, self._scores.indices
        kinds = ["", *(block.kind for block in document.blocks)]
        self._prose_times = {
            t.id for t in document.times if kinds[blocks[indices[t.id]]] == "paragraph"
        }
        # A later round only decodes the events that point at a time whose value has changed.
        has_changed = np.array(
            [previous.get(id) != self._targets.get(id) for id in self._scores.ids]
        )
        pointers = (self._scores.pointers[head] for head in _EVENT_HEADS)
        changes = np.hstack([has_changed[t] & (p >= _MIN_PROBABILITY) for t, _, p in pointers])
        is_stale = changes.sum(axis=1)
        for event in document.events:
            if event.id in self._decoded and not is_stale[self._scores.indices[event.id]]:
                continue
            links = list(self._link_event(event))
            if antecedent := self.antecedents.get(event.id):
                links = [link for link in links if link.relation == "STARTS_IN"]
                links.append(self._build_link(event, antecedent[0], "IDENTITY", antecedent[1]))
            elif not event.instances:
                event, links = self._add_instances(event, links)
            self._decoded[event.id] = event, links
        events = tuple(event for event, _ in self._decoded.values())
        links = [link for _, links in self._decoded.values() for link in links]
        return replace(document, events=events), links

    def estimate_starts(self) -> dict[str, tuple[int, int]]:
        """Returns each event's likeliest time, even if it is too improbable to be shown."""
        estimates = {}
        for id in self._decoded:
            options = [
                (probability * weight, target.low, target.high)
                for head, weight in _ESTIMATE_WEIGHTS.items()
                for target, probability in self._get_options(head, id)
                if not target.axis and probability * weight >= _MIN_ESTIMATE
            ]
            if options:
                estimates[id] = max(options)[1:]
        return estimates

    def _get_options(self, head: str, event_id: str) -> Options:
        targets, pointers = self._targets, self.get_pointers(head, event_id)
        return [(targets[id][channel], p) for id, channel, p in pointers if id in targets]

    def _link_event(self, event: Event) -> Iterator[Link]:
        within, after, before, until = (self._get_options(head, event.id) for head in _EVENT_HEADS)
        if event.tense == "PRESENT" and (event.aspect == "PROGRESSIVE" or "STATE" in event.class_):
            # What holds at the time of writing need not have started then.
            within = [option for option in within if option[0].id != DOCUMENT_DATE]
        indices, thresholds = self._scores.indices, self._thresholds
        for end, probability in until[:1]:
            # The second time of a range needs less evidence.
            gap = indices[end.id] - indices[within[0][0].id] if within else None
            if gap != 0 and probability >= thresholds.until / (2 if gap == 1 else 1):
                yield self._build_link(event, end.id, "ENDED_BY", probability * end.confidence)
        elsewhere = 1 - sum(p for _, _, p in self.get_pointers("within", event.id))
        start = StartDistribution(within, after, before, elsewhere)
        for ranges, threshold in self._iter_ranges(event, start):
            for low, high in sorted(dict.fromkeys(ranges), key=lambda r: r[1].high - r[0].low):
                inside, outside = start.sum_probabilities(low, high)
                risk = outside + _UNDECIDED_RISK * max(1 - inside - outside, 0)
                probability = (1 - risk) * min(low.confidence, high.confidence)
                # A timestamped row keeps its time even if that time's day is doubtful.
                if inside >= 1 or (inside >= threshold and probability >= thresholds.date):
                    if low == high and indices[event.id] in self._scores.timestamped:
                        # The structure states this link, so it also gets a TimeML relation.
                        stated = "BEGUN_BY" if until else "IS_INCLUDED"
                        yield self._build_link(event, low.id, stated, probability)
                    relations = (low.relation,) if low == high else _BOUND_RELATIONS
                    for target, relation in zip((low, high), relations, strict=False):
                        if target.id:
                            yield self._build_link(event, target.id, relation, probability)
                    return

    def _iter_ranges(
        self, event: Event, start: StartDistribution
    ) -> Iterator[tuple[list[tuple[Target, Target]], float]]:
        """Yields each kind of range with its threshold, the most informative first."""
        thresholds, indices = self._thresholds, self._scores.indices
        sentences = self._scores.table.sentences
        values = [
            value for target, _ in start.within for value in (target, self._targets[target.id][1])
        ]
        stated = (v for v in values if sentences[indices[v.id]] == sentences[indices[event.id]])
        for (low, p_low), (high, p_high) in zip(start.after[:1], start.before, strict=False):
            # "Between 1500 and 1505" is no evidence for 1500.
            margin = min(p_low, p_high) - (1 - start.elsewhere)
            if indices[high.id] == indices[low.id] + 1 and margin > _MIN_BOUND_MARGIN:
                yield (
                    [(low, high)] * (low.axis == high.axis and low.low < high.high),
                    thresholds.bound,
                )
        yield [(value, value) for value in stated], thresholds.stated
        # In running prose, the next sentence shares a clock time's day but not its minute.
        yield (
            [(v, v) for v in values if v.id not in self._prose_times or v.high - v.low >= HOUR],
            thresholds.anchor,
        )
        lows, highs = ([target for target, _ in (*side, *start.within)] for side in start[1:3])
        ranges = ((a, b) for a in lows for b in highs if a.axis == b.axis and a.low < b.high)
        yield [(low, high) for low, high in ranges if low[2:4] != high[2:4]], thresholds.bounds
        yield [(low, Target("", low.axis)) for low in lows], thresholds.bound
        # "Before it was written" alone says nothing.
        yield [(Target("", h.axis), h) for h in highs if h.id != DOCUMENT_DATE], thresholds.bound

    def _add_instances(self, event: Event, links: list[Link]) -> tuple[Event, list[Link]]:
        """Gives an event one instance for each of its dates, if it has several."""
        options = self._get_options("repeated", event.id)
        dates = sorted(
            {t[1:4]: (t.id, p) for t, p in options if p >= self._thresholds.repeated}.items()
        )
        if len(dates) < 2:
            return event, links
        attributes = event.tense, event.aspect, event.polarity, event.pos, event.modality
        instances = [Instance(f"{event.id}i{n + 1}", *attributes) for n in range(len(dates))]
        return replace(event, instances=tuple(instances)), [
            replace(self._build_link(event, id, "IS_INCLUDED", p), source_instance=instance.id)
            for instance, (_, (id, p)) in zip(instances, dates, strict=True)
        ]

    def _build_link(self, event: Event, target: str, relation: str, probability: float) -> Link:
        slope, intercept = self._thresholds.calibration
        probability = min(max(probability, 0.001), 0.999)
        confidence = 1 / (1 + exp(-slope * log(probability / (1 - probability)) - intercept))
        return Link("TLINK", event.id, target, relation, round(confidence, 3), ANCHOR_ORIGIN)
