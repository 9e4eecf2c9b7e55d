"""The answer bank: questions written from what documents entail (Harabagiu and Bejan, 2006)."""

from collections import Counter
from collections.abc import Iterator

from timeloom.pipeline import Pipeline
from timeloom.questions.bank.selection import across_documents, pairs_in
from timeloom.questions.bank.suggestion import Item, Suggester
from timeloom.questions.bank.tellings import Telling, plain_date, tellings_in
from timeloom.questions.bank.types import Contexts
from timeloom.questions.inquiry import Inquiry
from timeloom.questions.languages import languages_in, shipped_for
from timeloom.timeline import Chronology

__all__ = ["Item", "generate"]


def generate(timeline: Chronology, pipeline: Pipeline | None = None) -> Iterator[Item]:
    """Each document's questions, then those that span documents, then those of grown types."""
    pipeline = pipeline or shipped_for(timeline)
    for lang in languages_in(timeline, pipeline):
        yield from _in_one_language(Inquiry(timeline, pipeline.for_language(lang)))


def _in_one_language(inquiry: Inquiry) -> Iterator[Item]:
    suggester, contexts = Suggester(inquiry), Contexts(inquiry.vocabulary)
    dated: list[Telling] = []
    for shelf in (own for own in inquiry.library.shelves if own.lang == inquiry.pipeline.lang):
        numbers = sorted({shelf.number_at(event.start) for event in shelf.document.events})
        tellings: list[Telling] = []
        for sentence in map(inquiry.library.sentence, numbers if shelf.spans else ()):
            contexts.add(sentence)
            tellings += tellings_in(inquiry, sentence)
        tellings = _distinct(tellings)
        for telling in tellings:
            yield from suggester.about(telling)
        yield from suggester.actions(tellings)
        for pair in pairs_in(shelf, tellings):
            yield from suggester.between(*pair)
        dated += [telling for telling in tellings if plain_date(telling)]
    for pair in across_documents(dated):
        yield from suggester.between(*pair)
    yield from suggester.of_types(dated, contexts.grown())


def _distinct(tellings: list[Telling]) -> list[Telling]:
    """A question must name one event, so those that a document tells alike are left out."""
    words = [(own.subject.lower(), own.rest.lower()) for own in tellings]
    counts = Counter(words)
    return [own for own, key in zip(tellings, words, strict=True) if counts[key] == 1]
