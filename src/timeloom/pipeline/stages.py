"""The pipeline's stages, in order. Each takes a document and returns one."""

from collections.abc import Callable, Container
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from msgspec.structs import replace

from timeloom import envelope
from timeloom.blocks import detect_blocks, split_at_rows
from timeloom.dating.decoding import TimeResolver, decode_dates
from timeloom.document import Document, Span
from timeloom.events.extraction import Encoding, extract_events
from timeloom.events.lexicon import load_lexicon
from timeloom.events.timestamped_rows import iter_row_labels
from timeloom.links.analysis import Analysis, Pairs
from timeloom.links.graph_stage import GraphStage
from timeloom.links.linker import LinkCandidates, link_mentions
from timeloom.model.network import Network
from timeloom.segments import Words, split_sentences, split_words
from timeloom.times import Tagger

Given = Literal["entities", "pairs"]


@dataclass
class Context:
    """One run's models and options, and the intermediate results that a document can't store."""

    network: Network
    graph_stage: GraphStage
    tagger: Tagger
    given: Given | None = None
    pairs: Pairs | None = None
    sentences: list[Span] = field(init=False)
    words: Words = field(init=False)
    resolve_times: TimeResolver | None = None
    numbered_days: Container[int] = ()
    encoding: Encoding | None = None
    candidates: LinkCandidates | None = None


Stage = Callable[[Document, Context], Document]


def segment_text(document: Document, context: Context) -> Document:
    lang = context.network.settings.lang
    blocks = document.blocks or detect_blocks(document.text)
    context.sentences = split_at_rows(split_sentences(document.text, lang), blocks, document.text)
    if not context.given:
        find_times = partial(context.tagger.read, date=None)
        context.sentences = envelope.exclude_header(document, context.sentences, find_times)
    context.words = split_words(document.text, context.sentences, lang)
    return replace(document, blocks=blocks)


def tag_times(document: Document, context: Context) -> Document:
    if context.given:
        return document
    text, tagger = document.text, context.tagger
    classify = partial(context.network.classify_times, context.words)
    blocks, sentences = document.blocks, context.sentences
    expressions = tagger.find(text, sentences, classify, blocks) if sentences else []
    # The tagger scans the whole text, so it also finds the times of an excluded header.
    expressions = [found for found in expressions if found.end > sentences[0][0]]
    resolve = partial(tagger.anchor, text, expressions, blocks=blocks)
    context.resolve_times = partial(envelope.resolve_times, document, resolve)
    tagged = replace(document, times=context.resolve_times({}))
    if labels := set(iter_row_labels(tagged)):
        # `resolve` holds this list.
        expressions[:] = [other for other in expressions if other.start not in labels]
        return replace(document, times=context.resolve_times({}))
    return tagged


def find_events(document: Document, context: Context) -> Document:
    if len(context.words):
        network, are_given, use_heads = context.network, bool(context.given), context.pairs is None
        lexicon = load_lexicon(network.settings.lang)
        document, context.encoding = extract_events(
            network, lexicon, document, context.words, are_given, use_heads
        )
    return document


def score_links(document: Document, context: Context) -> Document:
    # The encoding is most of a long document's memory, so it is released here.
    network, encoding, context.encoding = context.network, context.encoding, None
    if encoding and (document.events or document.times):
        lexicon = load_lexicon(network.settings.lang)
        analysis = Analysis(network, lexicon, document, encoding, context.pairs or ())
        document, context.candidates = link_mentions(
            analysis, context.graph_stage, bool(context.given), context.pairs
        )
    return document


def assign_dates(document: Document, context: Context) -> Document:
    candidates = context.candidates
    return (
        decode_dates(document, candidates, context.resolve_times, context.numbered_days)
        if candidates
        else document
    )


def add_header_event(document: Document, context: Context) -> Document:
    return document if context.given else envelope.add_header_event(document)


TIME_STAGES: tuple[Stage, ...] = (segment_text, tag_times)
EVENT_STAGES: tuple[Stage, ...] = (find_events, score_links, assign_dates, add_header_event)
