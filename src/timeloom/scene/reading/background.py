"""Tells a report's own accident from others that it mentions, such as last year's."""

from collections.abc import Iterable, Sequence

from timeloom.scene.kinds import KINDS
from timeloom.scene.reading.dates import SOME_TIME_BEFORE, Role, Stated
from timeloom.scene.reading.passages import Passage
from timeloom.scene.reading.phrases import Sentence

# The passages that tell of one accident.
Accident = list[Passage]


def find_background(passages: Sequence[Passage]) -> list[Passage]:
    """The report is about its first accident, unless it goes on to a later one."""
    accidents = _accidents(passages)
    own = accidents[0] if accidents else []
    for other in accidents[1:]:
        date, later = _date(own), _date(other)
        if date and later and date.precedes(later) and _is_told(other):
            own = own if other[0].says("another") else other
    return [passage for each in accidents if each is not own for passage in each]


def without(background: Sequence[Passage], passages: Sequence[Passage]) -> list[Sentence]:
    """The sentences as if the background had not been written."""
    tellings = (each for one in passages if one not in background for each in one.tellings)
    # In "a van hit a wall in May and overturned on Monday", both have the van.
    needed = {item for each in tellings for item in (*each.actors, *each.victims)}
    gone = {item for each in background for item in each.items} - needed
    return [
        Sentence(each.number, [item for item in each.items if item not in gone])
        for each in dict.fromkeys(passage.sentence for passage in passages)
    ]


def _accidents(passages: Sequence[Passage]) -> list[Accident]:
    accidents: list[Accident] = []
    for passage in passages:
        if passage.mishaps or passage.nouns:
            possible = [each for each in accidents if not _is_another(passage, each)]
            if not possible:
                accidents.append([passage])
                continue
        elif not (possible := accidents if passage.tellings else []):
            continue
        _likeliest(passage, possible).append(passage)
    return accidents


def _likeliest(passage: Passage, accidents: Sequence[Accident]) -> Accident:
    """The one with its participants, or else the one just told of, or else the first."""

    def fit(accident: Accident) -> tuple[int, int]:
        latest = accident[-1].sentence.number
        goes_on = latest >= passage.sentence.number - 1
        return len(_meanings([passage]) & _meanings(accident)), latest * goes_on

    return max(accidents, key=fit)


def _is_another(passage: Passage, accident: Accident) -> bool:
    """A date alone is no proof: it may be that of a trial, or misread."""
    if passage.says("another"):
        return True
    date = SOME_TIME_BEFORE if passage.says("before") else _date([passage], "mention")
    if date is None or not (passage.mishaps or passage.introduces):
        return False
    compares = passage.says("same") and (passage.introduces or date.long_ago)
    known = _date(accident)
    if known and (differs := date.differs(known)) is not None:
        # A time of day takes its date from the context, and may take the wrong one.
        is_sure = date.long_ago or not (date.is_within_day or known.is_within_day)
        return differs and (compares or passage.introduces or (is_sure and _is_told(accident)))
    return compares or (date.long_ago and _has_strangers(passage, accident))


def _has_strangers(passage: Passage, accident: Accident) -> bool:
    """Whether none of it can be the accident again, in other words."""
    parties = (item for each in passage.mishaps for item in (*each.actors, *each.victims))
    refers_back = any(item.phrase and item.phrase.group == "pronoun" for item in parties)
    actors = (item.phrase for one in accident for each in one.mishaps for item in each.actors)
    has_vehicle = any(each and each.meaning in KINDS for each in actors)
    is_new = _meanings([passage]).isdisjoint(_meanings(accident))
    return passage.introduces and has_vehicle and is_new and not refers_back


def _date(passages: Iterable[Passage], *weaker: Role) -> Stated | None:
    dates = (date for each in passages if each.mishaps or each.nouns for date in each.dates)
    return next((each for each in dates if each.role in ("accident", "toll", *weaker)), None)


def _is_told(accident: Accident) -> bool:
    return any(each.mishaps for each in accident)


def _meanings(passages: Iterable[Passage]) -> set[str]:
    return {each.meaning for one in passages for each in one.phrases if each.group != "pronoun"}
