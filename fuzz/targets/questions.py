"""Questions, parsed and answered over one timeline with a story in each language."""

import re
from functools import cache

import msgspec

from fuzz import material
from timeloom import Timeline
from timeloom.lang import list_languages
from timeloom.questions.bank import generate
from timeloom.questions.reading.language import load_language
from timeloom.reasoner.relations import RELATIONS

MOST_BYTES = 600
FIELD = re.compile(r"[^\s?]+")


@cache
def seeds() -> list[str]:
    examples = [own.example for lang in list_languages() for _, own in load_language(lang).patterns]
    suggested = [item.question for item in generate(_timeline())]
    return [*examples, *suggested, "IS en:e1 BEFORE en:t1?", "IS sv:ei2 IS_INCLUDED t0"]


def words() -> list[str]:
    found = {*RELATIONS, *material.example_texts()[::20]}
    for story in material.stories():
        language = load_language(story.id)
        found.update(story.text.split(), *language.classes.values())
        found.update(map(" ".join, (*language.signals, *language.time_signals)))
        found.update(time.text for time in story.times)
    return sorted(found)


def check(data: bytes) -> bool:
    answer = _timeline().ask(data.decode(errors="surrogateescape"))
    assert answer.value and answer.text and msgspec.json.encode(answer), answer
    assert not (answer.entailed and answer.value == "unknown"), answer
    texts = {story.id: story.text for story in material.stories()}
    for quote in answer.evidence:
        assert texts[quote.source][quote.start : quote.end] == quote.text, quote
    return answer.value != "unknown"


@cache
def _timeline() -> Timeline:
    return Timeline(material.stories())
