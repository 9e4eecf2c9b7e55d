"""What holds of each language's rules and model alike."""

import json

import pytest

from timeloom.document import Document
from timeloom.lang import list_languages
from timeloom.times import Tagger
from timeloom.times.grammar.examples import find_example_failures

TAGGERS = {lang: Tagger(lang) for lang in list_languages()}
RULES = [
    pytest.param(tagger, rule, id=f"{lang}-{rule.name}")
    for lang, tagger in TAGGERS.items()
    for rule in tagger.grammar.productions
    if not rule.is_word
]


@pytest.mark.parametrize(("tagger", "rule"), RULES)
def test_rule_examples(tagger, rule):
    assert rule.rule.examples or rule.rule.counterexamples
    assert list(find_example_failures(rule, tagger.read)) == []


@pytest.mark.parametrize("lang", TAGGERS)
def test_every_word_and_context_compiles(lang):
    grammar = TAGGERS[lang].grammar
    assert all(production.compile()[1] for production in grammar.productions)
    assert all(any(context.compile()) for context in grammar.contexts.values())


@pytest.mark.parametrize("lang", ["en", "sv"])
def test_the_shared_stories(shared, loom, lang):
    lines = (shared / "cases/stories.jsonl").read_text(encoding="utf-8").splitlines()
    stories = [story for story in map(json.loads, lines) if story["lang"] == lang]
    assert stories
    for story in stories:
        document = loom(Document(text=story["text"], lang=lang), story["date"])
        events = {event.text: event for event in reversed(document.events)}
        assert {word: events[word].when for word in story["when"]} == story["when"]
        assert {word: events[word].status for word in story["status"]} == story["status"]
        assert all(events[a].rank < events[b].rank for a, b in story["order"])
