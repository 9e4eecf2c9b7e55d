"""Evaluates an expression against each anchor and round, and describes the results."""

from bisect import bisect_left
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from timeloom.times.anchoring.evaluate import Evaluator, get_round_fields
from timeloom.times.anchoring.features import TextFeatures, split_words
from timeloom.times.fields import UNKNOWN, Calendar, get_cycle
from timeloom.times.grammar import tree
from timeloom.values import Period, axis, format_period
from timeloom.values.axis import DAY, HOUR
from timeloom.values.period import UNIT_RANKS

_CYCLE_SECONDS = {"day": DAY, "week": 7 * DAY, "month": 31 * DAY, "year": 366 * DAY}
_CYCLE_SECONDS["century"] = 36525 * DAY
_GAP_BUCKETS = [2 * HOUR, 8 * HOUR, *(days * DAY for days in (1, 7, 31, 120, 366, 1100, 7300))]


class Anchor(NamedTuple):
    """A time that others are measured from."""

    id: str | None
    period: Period
    # The index of its expression, or -1.
    position: int = -1
    # Whether its value derives from the document date, and not from a date in the text.
    is_deictic: bool = False
    confidence: float | None = None


class Candidate(NamedTuple):
    anchor: Anchor
    round: int
    value: str
    features: list[str]


NO_ANCHOR = Anchor(None, UNKNOWN)


def build_candidates(
    text: TextFeatures,
    index: int,
    roles: Mapping[Anchor, list[str]],
    date: Period,
    calendar: Calendar,
) -> list[Candidate]:
    """One candidate for each anchor in `roles` and each round within one cycle of it."""
    node = text.expressions[index].meaning
    if isinstance(node, tree.Lasting) or (
        isinstance(node, tree.Shift) and not node.length.is_exact
    ):
        # These have the same value under every anchor, so the anchor's own period is ranked.
        node = tree.Step(node.length.unit, 0, node.ref)
    fields = get_round_fields(node)
    cycle = get_cycle(fields) if fields else None
    kind = f"{text.anchor_types[index]} {cycle}"
    previous, following = (
        next((anchor.period for anchor in roles if role in roles[anchor]), UNKNOWN)
        for role in ("recent", "following")
    )
    candidates, usable_count = [], 0
    for anchor, names in roles.items():
        options = {0: Evaluator(calendar, anchor.period).evaluate(node)}
        source = anchor.period
        if UNIT_RANKS[source.unit] < UNIT_RANKS["day"] and (cycle != "day" or "date" in names):
            source = source.to_unit("day")
        if cycle and (gap := _measure_gap(source, options[0])) is not None:
            # Only the nearest round on each side of the anchor is proposed.
            for count in (-1, 1) if not gap else (-1,) if gap > 0 else (1,):
                options[count] = Evaluator(calendar, anchor.period, count).evaluate(node)
        is_usable = "day" not in options[0].unknown and anchor.position >= 0
        shared = [f"{prefix} {name}" for name in names for prefix in ("role", kind)]
        shared += [f"{kind} unit {source.unit}", f"usable {is_usable} {min(usable_count, 4)}"]
        shared += _describe_anchor(text, index, anchor, previous, following, date)
        usable_count += is_usable
        for count, period in options.items():
            if count and period == options[0]:
                continue
            gap, unknown = _measure_gap(source, period), sorted(period.unknown)
            features = [
                *shared,
                f"{kind} unknown {unknown}",
                f"unknown {unknown}",
                f"{kind} previous {_bucket_gap(previous, period)}",
                f"following {_bucket_gap(following, period)}",
                f"date {_bucket_gap(date, period)}",
            ]
            if cycle and gap is not None:
                side = f"{names[0] == 'date'} {(gap > 0) - (gap < 0)}"
                eighths = min(8 * abs(gap) // _CYCLE_SECONDS[cycle], 8)
                features += [f"side {side}", f"side {side} {cycle}", f"round {cycle} {count}"]
                features += [f"gap {side} {eighths // 2}", f"gap {side} {eighths} {cycle}"]
            if fields and {"weekday", "day"} <= fields.keys() and not unknown:
                weekday = axis.to_iso_week(period.to_unit("day").start)[2]
                features.append(f"weekday {weekday == fields['weekday']}")
            candidates.append(Candidate(anchor, count, format_period(period), features))
    # 29 February exists only in some rounds.
    if fields and "day" in fields and cycle == "year":
        return [option for option in candidates if option.value[8:10] != "XX"] or candidates
    return candidates


def _describe_anchor(
    text: TextFeatures,
    index: int,
    anchor: Anchor,
    previous: Period,
    following: Period,
    date: Period,
) -> list[str]:
    """The features of an anchor in the text, relative to the expression at `index`."""
    if (other := anchor.position) < 0:
        return []
    first, second = (text.expressions[position] for position in sorted((index, other)))
    side = "before" if other < index else "after"
    block_distance = abs(text.get_block(index)[0] - text.get_block(other)[0])
    features = [
        *text.extract_anchor(other),
        f"{side} times {min(abs(index - other), 16).bit_length()}",
        f"{side} sentences {min(second.sentence - first.sentence, 32).bit_length()}",
        f"{side} characters {min((second.start - first.end) // 8, 512).bit_length()}",
        f"{side} blocks {min(block_distance, 4).bit_length()}",
        f"a deictic {anchor.is_deictic}",
        f"a unit {min(max(UNIT_RANKS[anchor.period.unit], 3), 12)}",
        f"a quotation {text.get_quotation(index) == text.get_quotation(other)}",
        f"a previous {_bucket_gap(previous, anchor.period)}",
        f"a following {_bucket_gap(following, anchor.period)}",
        f"a date {_bucket_gap(date, anchor.period)}",
    ]
    if second.start - first.end < 12:
        features.append(f"w{side} {split_words(text.text[first.end : second.start])}")
    return features


def _measure_gap(source: Period, target: Period) -> int | None:
    """The signed seconds between two periods: 0 if they overlap, None if that is unknown."""
    first, second = _get_extent(source), _get_extent(target)
    if not first or not second or first[2] != second[2]:
        return None
    # Adjacent days are one day apart.
    margin = min(first[1] - first[0], second[1] - second[0], DAY)
    if second[0] >= first[1]:
        return second[0] - first[1] + margin
    return second[1] - first[0] - margin if second[1] <= first[0] else 0


def _bucket_gap(source: Period, target: Period) -> str:
    gap = _measure_gap(source, target)
    return f"{gap > 0} {bisect_left(_GAP_BUCKETS, abs(gap))}" if gap else str(gap)


@lru_cache(maxsize=1024)
def _get_extent(period: Period) -> tuple[int, int, bool] | None:
    """The start and end of a period, and whether they lie in the placeholder year."""
    known = period if period.unknown == {"year"} else period.get_known()
    return (known.start, known.end, bool(known.unknown)) if known else None
