"""Gathers matches into the distinct events that they tell, and picks among those."""

from collections.abc import Iterable

from msgspec.structs import replace

from timeloom.questions.matching.happenings import Happening, Moment
from timeloom.questions.matching.matcher import Match
from timeloom.questions.matching.moments import MomentIndex, get_stated_end
from timeloom.values.interval import UNBOUNDED


def gather(matches: Iterable[Match], index: MomentIndex) -> list[Happening]:
    """Mentions are one event unless their dates or their standing keep them apart."""
    moments = [(match, moment) for match in matches for moment in index.get_moments(match)]
    starts = [moment for match, moment in moments if match.phase != "end"]
    happenings: list[Happening] = []
    for moment in sorted(starts, key=_trust):
        own = next((each for each in happenings if _is_same(each.start, moment)), None)
        if own is None:
            happenings.append(own := Happening())
        own.starts.append(moment)
        own.end = own.end or get_stated_end(moment)
    for moment in sorted((moment for match, moment in moments if match.phase == "end"), key=_trust):
        _attach_end(happenings, moment)
    return happenings


def _attach_end(happenings: list[Happening], end: Moment) -> None:
    """An end belongs to the last event that can have started by then."""
    if end.status == "negated":
        return
    begun = [each for each in happenings if not each.starts or each.start.low < end.high]
    if not begun:
        happenings.append(Happening(end=end))
        return
    own = max(begun, key=lambda each: (each.start.document is end.document, each.start.low))
    own.end = own.end or end


def _trust(moment: Moment) -> tuple[bool, bool, bool, float, float]:
    """Lower for the mentions that say best when an event was."""
    score = moment.match.score if moment.match else 0.0
    width = min(moment.high - moment.low, UNBOUNDED) if moment.is_stated else 0
    return not moment.is_stated, _is_allusion(moment), moment.subject is None, -score, width


def _is_same(first: Moment, other: Moment) -> bool:
    places = {own.match.ordinal for own in (first, other) if own.match} - {None}
    if len(places) > 1:
        return False
    if _is_allusion(other) and not other.is_stated:
        return True
    if (first.status == "negated") != (other.status == "negated"):
        return False
    are_dated = first.is_dated, other.is_dated
    return not (all(are_dated) and first.is_apart_from(other))


def _is_allusion(moment: Moment) -> bool:
    """Whether it only refers to an event, as "after the sale" does."""
    found = moment.match.found if moment.match else None
    return found is not None and not found.carriers and not found.is_verb


def in_time_order(happenings: Iterable[Happening]) -> list[Happening]:
    def key(happening: Happening) -> tuple[int, int]:
        start = happening.start
        date = start.low if start.low != -UNBOUNDED else start.high
        return date, (start.event.rank or 0) if start.event else 0

    return sorted(happenings, key=key)


def picked(happenings: list[Happening], ordinal: int | None) -> list[Happening]:
    """The first, second or last of several, unless the text itself calls one that."""
    if ordinal is None:
        return happenings
    called = [own for own in happenings if ordinal in (match.ordinal for match in own.matches)]
    if called:
        return called
    real = [own for own in happenings if own.status == "actual"] or happenings
    plain = [own for own in real if not any(match.ordinal for match in own.matches)]
    ordered = in_time_order(real if ordinal < 0 else plain)
    return ordered[ordinal - (ordinal > 0) :][:1]


def starts_of(happenings: list[Happening]) -> list[Happening]:
    """The events' starts, each as an event of its own."""
    begun = [[m for m in own.starts if _is_start(m)] or own.starts for own in happenings]
    return [Happening([_point(moment) for moment in own]) for own in begun if own]


def ends_of(happenings: list[Happening]) -> list[Happening]:
    return [Happening([_point(own.end)]) for own in happenings if own.end]


def _is_start(moment: Moment) -> bool:
    return moment.match is not None and moment.match.phase == "start"


def _point(moment: Moment) -> Moment:
    return replace(moment, match=moment.match and replace(moment.match, phase=None))
