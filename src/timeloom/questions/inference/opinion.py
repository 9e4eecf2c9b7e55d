"""The network's own view of two events that no sure link orders."""

import numpy as np
from msgspec.structs import replace

from timeloom.document import Document, Event
from timeloom.events.lexicon import load_lexicon
from timeloom.links.analysis import analyze_pairs
from timeloom.links.order import compute_expected_signs
from timeloom.questions.reading.library import Library
from timeloom.segments import split_words


def expected_sign(library: Library, document: Document, a: Event, b: Event) -> float:
    """From -1, where `a` surely starts before `b`, to 1. The network reads their two sentences."""
    shelf, text = library.shelf(document), ""
    spans, events = [], []
    for number in sorted({shelf.number_at(event.start) for event in (a, b)}):
        start, end = shelf.span(number)
        shift = len(text) - start
        events += [
            replace(own, start=own.start + shift, end=own.end + shift)
            for own in shelf.mentions_in((start, end))
            if own is a or own is b
        ]
        spans.append((len(text), end + shift))
        text += f"{document.text[start:end]} "
    if len(events) < 2 or events[0].start == events[1].start:
        return 0.0
    excerpt = Document(text=text, events=tuple(events))
    lexicon, pair = load_lexicon(shelf.lang), [(a.id, b.id)]
    words = split_words(text, spans, shelf.lang)
    analysis = analyze_pairs(library.network_for(shelf), lexicon, excerpt, words, pair)
    rows, backwards = analysis.find_rows(pair)
    return float(np.where(backwards, -1, 1)[0] * compute_expected_signs(analysis.scored)[rows[0]])
