"""Selects the candidate anchors of each expression, and lets the ranker choose a value."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from timeloom.document import DOCUMENT_DATE
from timeloom.times.anchoring.candidates import NO_ANCHOR, Anchor, Candidate, build_candidates
from timeloom.times.anchoring.evaluate import (
    Evaluator,
    get_leaf,
    get_round_fields,
    has_day,
    needs_tense,
)
from timeloom.times.anchoring.features import TextFeatures
from timeloom.times.anchoring.ranker import load_ranker
from timeloom.times.fields import UNKNOWN, Calendar, get_cycle
from timeloom.times.grammar import tree
from timeloom.values import Period
from timeloom.values.period import UNIT_RANKS

# How many distinct preceding values, and how many following dates, are candidate anchors.
_PRECEDING_COUNT, _FOLLOWING_COUNT = 6, 2
# Tense classification needs an encoder call, so it runs only below this probability.
_TENSE_THRESHOLD = 0.98
# Contexts that give the tense without the encoder, as (past, future) probabilities.
_TENSE_CONTEXTS = {
    "points-back": (1.0, 0.0), "points-ahead": (0.0, 1.0),
    "past-clause": (1.0, 0.0), "future-clause": (0.0, 1.0),
}  # fmt: skip
# A mention's words are searched within this many characters of an expression.
_MENTION_RADIUS = 300
# A comparison refers to a quarter that was named within this many sentences.
_QUARTER_RADIUS = 6
# A value with unknown fields must be clearly likelier than a complete one.
_OPEN_WEIGHT = 0.6


class Resolution(NamedTuple):
    """An expression's period, and the anchor that it was evaluated against."""

    anchor: Anchor
    period: Period
    confidence: float | None


class Resolver:
    """Resolves the expressions of one text in order. Repeated runs reuse unchanged decisions."""

    def __init__(
        self, features: TextFeatures, date: Period | None, calendar: Calendar, is_phrase: bool
    ) -> None:
        self.features, self.calendar, self._is_phrase = features, calendar, is_phrase
        self.date = Anchor(DOCUMENT_DATE, date or UNKNOWN, is_deictic=True)
        self._leaves = [get_leaf(expression.meaning) for expression in features.expressions]
        self._has_episodes = "episode" in features.anchor_types
        self._births = features.find_births() if "birth" in features.anchor_types else []
        self._decisions: dict[object, Resolution] = {}
        self._absolute = {
            index: self._to_anchor(index, self._evaluate(index, NO_ANCHOR))
            for index, anchor_type in enumerate(features.anchor_types)
            if anchor_type == "calendar" and self._is_point(index)
        }
        self._absolute_indices = list(self._absolute)
        self._first_by_day = {
            _get_month_day(self._leaves[index]): anchor
            for index, anchor in reversed(self._absolute.items())
        }

    def resolve(self, events: Mapping[int, Anchor]) -> list[Resolution]:
        """The resolution of each expression. `events` fixes anchors by expression index."""
        self._events = events
        self._recent: dict[object, Anchor] = {}
        self._latest: dict[object, Anchor] = {}
        mentions = {ref for leaf in self._leaves if (ref := _get_mention(leaf))}
        choices = []
        for index in range(len(self._leaves)):
            choices.append(self._resolve_expression(index))
            if self._is_point(index):
                self._record(self._to_anchor(index, choices[-1]), mentions)
        return choices

    def predict(self, index: int, candidates: list[Candidate]) -> list[float]:
        """The probability of each candidate. Training overrides this to collect examples."""
        features = [candidate.features for candidate in candidates]
        query, ranker = self.extract_query(index), load_ranker()
        probabilities = ranker.predict(query, features)
        if "tense none" in query and max(probabilities) < _TENSE_THRESHOLD:
            pairs = zip(candidates, probabilities, strict=True)
            is_deictic = sum(share for candidate, share in pairs if candidate.anchor.is_deictic)
            if is_deictic > 1 - _TENSE_THRESHOLD and (tense := self.classify_tense(index)):
                return ranker.predict([*query[:-1], *tense], features)
        return probabilities

    def extract_query(self, index: int) -> list[str]:
        """The features that all candidates share. The last one is the tense, or "tense none"."""
        query = [*self.features.extract_query(index), f"dated {not self.date.period.unknown}"]
        if needs_tense(self._leaves[index]):
            for name, tense in _TENSE_CONTEXTS.items():
                if self.features.matches(index, name):
                    return [*query, f"marked {tense}", *_format_tense(*tense)]
        return [*query, "tense none"]

    def classify_tense(self, index: int) -> list[str]:
        """The encoder's tense features, if it is available and they can matter."""
        classify = self.features.expressions[index].classify
        if not classify or self.date.period.unknown or not needs_tense(self._leaves[index]):
            return []
        scores = classify()
        return _format_tense(scores.past, scores.future)

    def _resolve_expression(self, index: int) -> Resolution:
        leaf = self._leaves[index]
        reference = getattr(leaf, "ref", None)
        if index in self._events:
            return self._evaluate(index, self._events[index])
        if reference == "previous" or isinstance(reference, tree.Mention):
            default = self.date if reference == "previous" else NO_ANCHOR
            return self._evaluate(index, self._latest.get(reference, default))
        is_fixed = self.features.anchor_types[index] in ("none", "event", "following", "calendar")
        if is_fixed and not get_round_fields(leaf):
            return self._evaluate(index, NO_ANCHOR)
        if anchor := self._find_required_anchor(index):
            return self._evaluate(index, anchor)
        roles = defaultdict(list)
        for role, anchor in self._propose_anchors(index):
            roles[anchor].append(role)
        key = (index, *roles)
        if key not in self._decisions:
            period = self.date.period
            candidates = build_candidates(self.features, index, roles, period, self.calendar)
            self._decisions[key] = self._choose_value(index, candidates)
        return self._decisions[key]

    def _choose_value(self, index: int, candidates: list[Candidate]) -> Resolution:
        """The best candidate of the value whose candidates have the highest total probability."""
        if len(candidates) == 1:
            return self._evaluate(index, candidates[0].anchor)
        groups = defaultdict(list)
        for candidate, probability in zip(candidates, self.predict(index, candidates), strict=True):
            groups[candidate.value].append((probability, candidate))
        totals = {value: sum(share for share, _ in group) for value, group in groups.items()}
        group = groups[max(totals, key=lambda v: totals[v] * (_OPEN_WEIGHT if "X" in v else 1))]
        confidence = sum(share * (candidate.anchor.confidence or 1) for share, candidate in group)
        best = max(group, key=lambda pair: pair[0])[1]
        resolution = self._evaluate(index, best.anchor, best.round)
        return resolution._replace(confidence=round(min(confidence, 1.0), 3))

    def _find_required_anchor(self, index: int) -> Anchor | None:
        """The anchor that the construction dictates: "Q1 profit rose from a year ago"."""
        leaf, expressions = self._leaves[index], self.features.expressions
        if isinstance(leaf, tree.Shift) and leaf.compares and leaf.length.unit == "year":
            for role, radius in (("reported", _QUARTER_RADIUS), ("quarter", 0)):
                if (anchor := self._latest.get(role)) and anchor.period.unit == "quarter":
                    distance = expressions[index].sentence - expressions[anchor.position].sentence
                    if distance <= radius:
                        return anchor
        # An apposition: "in 1972, the year he died".
        previous = self._latest.get("previous")
        if previous and isinstance(leaf, tree.Step) and leaf.ref != "speech" and not leaf.count:
            start, end = expressions[previous.position].end, expressions[index].start
            return previous if end - start == 2 and self.features.text[start] == "," else None
        return None

    def _propose_anchors(self, index: int) -> Iterator[tuple[str, Anchor]]:
        """Each candidate anchor, once for each of its roles."""
        leaf, latest, features = self._leaves[index], self._latest, self.features
        kind, is_dated = features.anchor_types[index], not self.date.period.unknown
        if kind == "birth":
            position = bisect_right(self._births, index)
            for birth in reversed(self._births[max(0, position - 2) : position]):
                yield "birth", self._absolute[birth]
            yield "first", self._absolute[self._births[0]] if self._births else NO_ANCHOR
            return
        is_clock_line = _is_clock(leaf) and features.opens_line(index)
        if is_clock_line and "default-day" in latest:
            yield "default-day", latest["default-day"]
            return
        compares = isinstance(leaf, tree.Shift) and leaf.compares
        uses_date = kind not in ("focus", "episode") or compares
        uses_date |= self._is_phrase and kind == "focus"
        if kind == "speech" and is_dated and not compares and not features.get_quotation(index):
            yield "date", self.date
            if (heading := latest.get("heading")) and not heading.is_deictic:
                yield "heading", heading
            return
        # A timestamp under a dated heading is never left open.
        may_be_open = not (is_clock_line and "heading" in latest)
        if uses_date and (is_dated or may_be_open):
            yield "date" if is_dated else "none", self.date
        has_context = kind == "round" or self._absolute or self._recent
        if not uses_date or (is_dated and may_be_open and has_context and not self._is_phrase):
            yield "none", NO_ANCHOR
        for role, anchor in self._list_text_anchors(index):
            if self._is_compatible(index, role, anchor):
                yield role, anchor

    def _list_text_anchors(self, index: int) -> Iterator[tuple[str, Anchor]]:
        latest, features = self._latest, self.features
        for anchor in islice(reversed(self._recent.values()), _PRECEDING_COUNT):
            yield "recent", anchor
        for role in ("heading", "default-day", "day", "absolute", "quarter", "episode"):
            if role in latest and (role != "episode" or features.anchor_types[index] == role):
                yield role, latest[role]
        month_day = _get_month_day(self._leaves[index])
        if month_day and (same := latest.get(month_day) or self._first_by_day.get(month_day)):
            yield "same-day", same
        position = bisect_right(self._absolute_indices, index)
        for later in self._absolute_indices[position : position + _FOLLOWING_COUNT]:
            yield "following", self._absolute[later]
        if position:
            yield "first", self._absolute[self._absolute_indices[0]]
        for later, other in enumerate(features.expressions[index + 1 : index + 3], index + 1):
            is_near = other.sentence == features.expressions[index].sentence
            is_open = features.anchor_types[later] not in ("calendar", "previous")
            if is_near and is_open and _is_clock(self._leaves[index]) and has_day(other.meaning):
                yield "following", self._to_anchor(later, self._resolve_expression(later))

    def _is_compatible(self, index: int, role: str, anchor: Anchor) -> bool:
        """Filters out anchors that add nothing to the document date or lack the needed day."""
        fields, expressions = get_round_fields(self._leaves[index]) or {}, self.features.expressions
        if self.features.anchor_types[index] == "episode":
            # Numbered days all count from one start, and never from each other.
            return self.features.anchor_types[anchor.position] != "episode"
        if _is_clock(self._leaves[index]):
            day = anchor.period.to_unit("day")
            return "hour" not in fields or "day" not in day.unknown or day.label == "weekday"
        is_weekday = "weekday" in fields and not fields.keys() & {"day", "month", "year"}
        is_coarse = UNIT_RANKS[anchor.period.unit] > UNIT_RANKS["week"]
        if is_weekday and is_coarse and anchor.period.year == self.date.period.year:
            return bool(self.date.period.unknown)
        if not anchor.is_deictic or role == "heading" or self.date.period.unknown:
            return True
        is_near = expressions[index].sentence == expressions[anchor.position].sentence
        return is_near if fields else self.features.anchor_types[index] != "speech"

    def _is_point(self, index: int) -> bool:
        meaning = self.features.expressions[index].meaning
        return not isinstance(meaning, tree.Lasting | tree.Every | tree.Vague)

    def _record(self, anchor: Anchor, mentions: set[tree.Mention]) -> None:
        """Makes a resolved expression available as an anchor."""
        index, period, features = anchor.position, anchor.period, self.features
        is_day = UNIT_RANKS[period.unit] <= UNIT_RANKS["day"]
        has_known_day = is_day and "day" not in period.unknown
        key = period.to_unit("day") if is_day else period
        self._recent.pop(key, None)
        self._recent[key] = anchor
        roles = {
            "previous": True,
            "day": has_known_day,
            "absolute": index in self._absolute,
            "quarter": period.unit == "quarter",
            "reported": period.unit in ("month", "quarter", "half", "year")
            and not isinstance(self._leaves[index], tree.Shift),
            "heading": has_known_day and features.is_heading(index),
            "default-day": has_known_day and features.matches(index, "default-day"),
            "episode": is_day and self._has_episodes and features.matches(index, "episode"),
            _get_month_day(self._leaves[index]): index in self._absolute,
        }
        if roles["heading"] and period.unit == "day":
            self._latest.pop("default-day", None)
        self._latest |= {role: anchor for role, applies in roles.items() if applies}
        expression = features.expressions[index]
        start = max(expression.sentence_span[0], expression.start - _MENTION_RADIUS)
        end = min(expression.sentence_span[1], expression.end + _MENTION_RADIUS)
        for mention in mentions if not _get_mention(self._leaves[index]) else ():
            pattern = "|".join(rf"\b{re.escape(word)}\b" for word in mention.words)
            last = self._latest.get(mention)
            is_new = not last or features.expressions[last.position].sentence != expression.sentence
            if is_new and re.compile(pattern, re.I).search(features.text, start, end):
                self._latest[mention] = anchor

    def _evaluate(self, index: int, anchor: Anchor, count: int = 0) -> Resolution:
        meaning = self.features.expressions[index].meaning
        period = Evaluator(self.calendar, anchor.period, count).evaluate(meaning)
        return Resolution(anchor, period, anchor.confidence)

    def _to_anchor(self, index: int, resolution: Resolution) -> Anchor:
        source, period, confidence = resolution
        is_deictic = source.is_deictic and self.features.anchor_types[index] != "calendar"
        return Anchor(f"t{index + 1}", period, index, is_deictic, confidence)


def _format_tense(past: float, future: float) -> list[str]:
    # The encoder often scores a recent day as present, so the other two sides are compared.
    side = "present" if max(past, future) < 0.25 else "past" if past > future else "future"
    return [f"tense {side}", f"past {round(past * 4)}", f"future {round(future * 4)}"]


def _is_clock(leaf: tree.Node) -> bool:
    return isinstance(leaf, tree.On) and get_cycle(leaf.fields) == "day"


def _get_month_day(leaf: tree.Node) -> tuple[int, int] | None:
    fields = leaf.fields if isinstance(leaf, tree.On) else {}
    return (fields["month"], fields["day"]) if fields.keys() >= {"month", "day"} else None


def _get_mention(leaf: tree.Node) -> tree.Mention | None:
    reference = getattr(leaf, "ref", None)
    return reference if isinstance(reference, tree.Mention) else None
