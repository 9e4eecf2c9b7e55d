"""What the seeds and dictionaries are made of: the rules' examples and two short stories."""

import re
from functools import cache
from pathlib import Path

import timeloom
from timeloom.lang import get_language_directory, list_languages
from timeloom.times.grammar.rules import Rule, RuleSource

# No date, an ordinary one, and the calendar's edges.
DATES = (None, "2024-06-12", "2024-02-29T23:59", "2021-01-03", "0001-01-01", "9999-12-31T23:59")
# They have the events that the question patterns' examples ask about.
_STORIES = {
    "en": """A storm hit Oslo on 3 February 2020 at 22:40 CET, and the warehouse was flooded that
night. The fire started two days later. Kim arrived before Lee, and left last summer.

The owner reported the damage on 5 March because the roof was old. An assessor visited three weeks
after the storm, but did not reject the claim. She worked at the bank from 2001 to 2009, and was
arrested twice in the 1990s. Shares fell after she resigned, the board said.
On Sunday 200 people marched and burned flags. The strike lasted six days. The board meets every
week. It may sell the land, and will build the bridge in June.""",
    "sv": """Stormen slog till den 3 februari 2020, och lagret översvämmades samma natt. Branden
började två dagar senare. Kim anlände före Lo. Föraren bromsade eftersom bilen krockade.
Polisen kom kl. 14.30, men grep inte ägaren. Hon arbetade på banken från 2001 till 2009.
Strejken pågick i sex dagar. Styrelsen sammanträder varje vecka och ska bygga bron i maj.""",
}


_load = cache(timeloom.load)


@cache
def stories() -> list[timeloom.Document]:
    """A story in each language, annotated by the shipped model."""
    return [_annotated(lang, text) for lang, text in _STORIES.items()]


@cache
def passages() -> list[timeloom.Document]:
    """Each line of the stories as a document of its own."""
    lines = ((lang, line) for lang, text in _STORIES.items() for line in text.splitlines())
    return [_annotated(lang, line) for lang, line in lines if line]


def rule_files(lang: str) -> list[Path]:
    """The files of a language's time grammar."""
    return sorted((get_language_directory(lang) / "times").glob("*.toml"))


@cache
def rules() -> list[Rule]:
    """The time rules of every language."""
    files = (path for lang in list_languages() for path in rule_files(lang))
    return [rule for path in files for rule in RuleSource(path).rules.values()]


def example_texts() -> list[str]:
    """The texts that stand beside the time rules, with a time or without."""
    marked = (text for rule in rules() for text in (*rule.examples, *rule.counterexamples))
    return [re.sub(r"[\[\]]", "", text) for text in marked]


def example_values() -> list[str]:
    """The values, offsets, zones and bounds that those examples have."""
    results = (result for rule in rules() for result in rule.examples.values())
    return sorted({value for result in results for value in re.findall(r"[^\s,]+", result)})


def _annotated(lang: str, text: str) -> timeloom.Document:
    return _load(lang)(timeloom.Document(id=lang, text=text), "2022-01-10")
