"""Whether an event lies before, in or after some seconds of the calendar."""

from timeloom.questions.matching.happenings import Happening, Moment, writing_time
from timeloom.values.axis import DAY
from timeloom.values.interval import UNBOUNDED


def meets(a: Happening, relation: str, low: int, high: int) -> bool | None:
    """Whether an event lies so to the seconds from `low` up to `high`."""
    start, end = a.start, a.end if a.starts else None
    if relation == "until":
        return _inside(a.end, low, high) if a.end else None
    if relation in ("before", "by"):
        return _inside(start, -UNBOUNDED, low if relation == "before" else high)
    low, high = {"after": (high, UNBOUNDED), "since": (low, UNBOUNDED)}.get(relation, (low, high))
    starts_inside = _inside(start, low, high)
    if starts_inside or start.low >= high:
        return starts_inside
    if end:
        return False if end.high <= low else True if end.low >= low and start.high <= high else None
    return None if a.lasts else starts_inside


def _inside(moment: Moment, low: int, high: int) -> bool | None:
    if low <= moment.low and moment.high <= high:
        return True
    return False if moment.high <= low or high <= moment.low else None


def likely_meets(a: Happening, relation: str, low: int, high: int) -> bool | None:
    """By its tense, an event is most likely before the day of writing, on it, or after it."""
    start, now = a.start, writing_time(a.start.document)
    if not now or not start.event or start.is_stated or a.status not in ("actual", "planned"):
        return None
    is_ahead, is_today = (
        a.status == "planned",
        (low, high) == (now.low, now.high) or (low <= now.low and high - low <= DAY),
    )
    is_present = (
        start.event.tense == "PRESENT" and start.event.aspect != "PERFECTIVE" and not is_ahead
    )
    if relation == "during":
        if high == UNBOUNDED:
            return is_ahead or is_present
        return True if is_present and low <= now.low < high else None
    if relation not in ("before", "by", "after") or (is_today and is_present):
        return None
    is_late = low >= now.high if relation == "before" else high >= now.high
    is_early = high <= now.low
    if (is_today and not start.value) or (is_early if is_ahead else is_late):
        return (relation == "after") == is_ahead
    return None
