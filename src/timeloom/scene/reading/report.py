"""Reads a report with the pipeline, and fills in its template."""

import datetime
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import TypeVar

from timeloom.document import Document, Event, Mention
from timeloom.errors import InputError
from timeloom.events.tree import Tree
from timeloom.pipeline import Pipeline
from timeloom.scene.reading.background import find_background, without
from timeloom.scene.reading.happenings import Happenings
from timeloom.scene.reading.incidents import list_incidents, name_participants
from timeloom.scene.reading.ordering import in_order
from timeloom.scene.reading.passages import Passage
from timeloom.scene.reading.phrases import read_sentences
from timeloom.scene.reading.setting import find_site, find_when
from timeloom.scene.reading.tellings import Telling, find_tellings
from timeloom.scene.reading.vocabulary import UNSHOWN, Vocabulary, load_vocabulary
from timeloom.scene.template import MISHAPS, Template
from timeloom.segments import split_sentences, split_words
from timeloom.timeline import Chronology
from timeloom.values import parse_period

M = TypeVar("M", bound=Mention)
MAX_REPORT = 20_000
MAX_SENTENCE, MAX_PHRASES, MAX_TELLINGS = 300, 300, 100


def read_report(
    report: str | Document, pipeline: Pipeline, date: str | datetime.date | None = None
) -> Template:
    """A document that has events is used as it stands."""
    document = Document(text=report) if isinstance(report, str) else report
    check_length(document)
    pipeline = pipeline.for_language(document.lang) if document.lang else pipeline
    document = document if document.events else pipeline(document, date)
    text, lang = document.text, pipeline.lang
    try:
        if not len(words := split_words(text, split_sentences(text, lang), lang)):
            raise InputError("is empty")
        return fill_template(
            document, Tree.from_encoder_output(words, pipeline.network.encode(words)), lang
        )
    except InputError as error:
        raise InputError(f"{document.id or 'the text'}: {error}") from None


def check_length(document: Document) -> None:
    if len(document.text) > MAX_REPORT:
        name = document.id or "the text"
        raise InputError(f"{name}: is longer than a report may be, {MAX_REPORT:,} characters")


def fill_template(document: Document, tree: Tree, lang: str) -> Template:
    """Raises InputError if there is no accident to show."""
    words = load_vocabulary(lang)
    (document,) = Chronology(document).documents
    events = _by_word(document.events, tree)
    passages = _passages(document, tree, words, events)
    background = find_background(passages)
    sentences = without(background, passages)
    tellings = [each for one in sentences for each in find_tellings(one, tree, words, events)]
    happenings = Happenings(words, sentences, tellings)
    real, denied = happenings.real(), happenings.denied()
    ranks = {word: event.rank or 0 for word, event in events.items()}
    shown = in_order([each for each in real if each.type not in UNSHOWN], ranks, words)
    participants = name_participants(shown, real, tree)
    incidents, notes = list_incidents(shown, participants, tree, words)
    if not any(each.type in MISHAPS for each in incidents):
        raise InputError(f"{_why_no_scene(passages, background, denied)}; there is no scene")
    mishaps = [event for each in shown if each.type in MISHAPS and (event := each.telling.event)]
    when, assumed = find_when(passages, background, mishaps, events, words)
    place, road = find_site(passages, background, tree, words)
    return Template(
        lang=lang,
        when=when,
        place=place,
        road=road,
        participants=tuple(participants.values()),
        events=tuple(incidents),
        notes=tuple(dict.fromkeys((*notes, *_left_out(background, denied, tree), *assumed))),
        sentences=tuple(tree.get_text(*ends) for ends in pairwise(tree.words.breaks)),
    )


def _by_word(mentions: Iterable[M], tree: Tree) -> dict[int, M]:
    within = tree.words.find_range
    return {word: each for each in mentions for word in range(*within(each.start, each.end))}


def _passages(
    document: Document, tree: Tree, words: Vocabulary, events: Mapping[int, Event]
) -> list[Passage]:
    lengths = (end - start for start, end in pairwise(tree.words.breaks))
    _check_count(max(lengths, default=0), MAX_SENTENCE, "words in a sentence")
    times = _by_word(document.times, tree)
    sentences = read_sentences(tree, words, times)
    phrases = sum(item.phrase is not None for each in sentences for item in each.items)
    _check_count(phrases, MAX_PHRASES, "mentions of people and things")
    tellings = {each: find_tellings(each, tree, words, events) for each in sentences}
    _check_count(sum(map(len, tellings.values())), MAX_TELLINGS, "mentions of road events")
    # Durations and words such as "now" date nothing.
    dates = {word: each for word, each in times.items() if parse_period(each.value)}
    return [
        passage
        for sentence, own in tellings.items()
        for passage in Passage(sentence, own, words, dates, document.date).split()
    ]


def _check_count(count: int, most: int, what: str) -> None:
    if count > most:
        raise InputError(f"has more than {most} {what}; keep only what tells of the accident")


def _left_out(background: Sequence[Passage], denied: list[Telling], tree: Tree) -> Iterator[str]:
    for passage in background:
        yield f"Sentence {passage.sentence.number} tells of another accident, which is left out."
    for each in denied:
        if each.rule.type not in UNSHOWN and not each.rule.noun:
            yield (
                f"“{each.quote(tree)}” in sentence {each.sentence.number} is left out: "
                "the report does not say that it happened."
            )


def _why_no_scene(
    passages: Sequence[Passage], background: Sequence[Passage], denied: list[Telling]
) -> str:
    if any(each.rule.type in MISHAPS for each in denied):
        return "tells only of an accident that did not happen, or may not have"
    if told := [each.sentence.number for each in background if each.mishaps]:
        return f"tells only how another accident than its own happened, in sentence {told[0]}"
    if any(each.nouns for each in passages):
        return "mentions an accident, but no vehicle that collides, leaves the road or overturns"
    return "tells of no road accident"
