"""When and where a report's accident took place, and on what road."""

import unicodedata
from collections.abc import Mapping, Sequence
from typing import cast

from timeloom.document import Event
from timeloom.events.tree import Tree
from timeloom.scene.reading.background import without
from timeloom.scene.reading.dates import DAY_LENGTH
from timeloom.scene.reading.passages import Passage
from timeloom.scene.reading.phrases import Sentence
from timeloom.scene.reading.tellings import looks_back
from timeloom.scene.reading.vocabulary import Vocabulary
from timeloom.scene.template import Road, Setting, Shape
from timeloom.values import get_value_bounds

_BY_ALARM = "Only the alarm is dated. The accident is taken to be on that day."


def find_site(
    passages: Sequence[Passage], background: Sequence[Passage], tree: Tree, words: Vocabulary
) -> tuple[str | None, Road]:
    """The place and the road. Another accident tells of them only if it was at the same spot."""
    sentences = without(background, passages)
    if any(each.says("same") for each in passages if each.mishaps or each.nouns):
        sentences += [Sentence(each.sentence.number, each.items) for each in background]
    # No name runs on from a headline into the next sentence.
    text = unicodedata.normalize("NFC", " | ".join(each.quote(tree) for each in sentences))
    forms = [form for each in sentences for form in each.forms()]
    name = words.road_name.search(text)
    shape = cast(Shape | None, words.find("shapes", forms))
    setting = cast(Setting | None, words.find("settings", forms))
    return _place(text, words), Road(name[0] if name else None, shape, setting)


def _place(text: str, words: Vocabulary) -> str | None:
    """The first place that is named, unless it is a road or where someone lives or is taken."""
    text = words.road_name.sub("-", text)
    for match in words.place.finditer(text):
        before = text[: match.start()].lower().split()[-1:]
        names = match["place"].lower().split()
        if not any(words.has(form, "elsewhere", "make") for form in (*before, *names)):
            return match["place"]
    return None


def find_when(
    passages: Sequence[Passage],
    background: Sequence[Passage],
    mishaps: Sequence[Event],
    events: Mapping[int, Event],
    words: Vocabulary,
) -> tuple[str | None, list[str]]:
    """The accident's most specific date, and what is assumed in that. `events` are by word."""
    own = [each for each in passages if each not in background]
    stated = [date for each in own for date in each.dates]
    told = [each.value for each in stated if each.role == "accident"]
    alarms = [each.value for each in stated if each.role == "alarm"]
    inferred = _by_timeline(own, mishaps, events, words)
    if background:
        # The timeline lends one accident's date to the other, or makes a period of the two.
        inferred = [each for each in inferred if each in {date.value for date in stated}]
    # The hour at which the road was opened again is not the accident's either.
    sentences = {each.sentence for each in own if each.tellings or each.nouns}
    sentences |= {each.sentence for each in own[:1] if any(d.role == "toll" for d in each.dates)}
    others = [date.value for each in own if each.sentence not in sentences for date in each.dates]
    inferred = [
        each[:DAY_LENGTH] if each in others and ":" in each else each
        for each in inferred
        if not any(alarm.startswith(each) for alarm in alarms)
    ]
    dates = [
        each for each in (*filter(get_value_bounds, told), *inferred, *told) if each.strip("X-")
    ]
    if dates:
        return max((each for each in dates if each.startswith(dates[0][:DAY_LENGTH])), key=len), []
    # An alarm just after midnight leaves even the day open.
    day = alarms[0][:DAY_LENGTH] if alarms and "T00" not in alarms[0] else ""
    return (day, [_BY_ALARM]) if day.strip("X-") else (None, [])


def _by_timeline(
    passages: Sequence[Passage],
    mishaps: Sequence[Event],
    events: Mapping[int, Event],
    words: Vocabulary,
) -> list[str]:
    nouns = (events.get(one.sentence.items[at].end - 1) for one in passages for at in one.nouns)
    dates = [each.when for each in (*mishaps, *nouns) if each and each.when]
    # News dates the accident by its toll: "A man died on Monday after ...". An opening that tells
    # of a trial does not date it, nor does a death of one who "had been hit".
    if not events or any(map(looks_back, mishaps)):
        return dates
    opening = events[min(events)]
    toll = opening.when if words.has(opening.text.lower(), "toll") else None
    return [toll] if toll and all(map(toll.startswith, dates)) else dates
