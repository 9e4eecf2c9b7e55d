"""The pipeline with a published method in the place of its own links."""

from pathlib import Path

from msgspec.structs import replace

from timeloom.dating.dates import date_events
from timeloom.document import Document
from timeloom.lang.wordnet import WordNet
from timeloom.methods.pairs import unlabelled
from timeloom.methods.parsing import Parser
from timeloom.methods.saving import read_method
from timeloom.methods.work import Work
from timeloom.model.directory import find_model
from timeloom.pipeline import Pipeline
from timeloom.pipeline.stages import Context
from timeloom.reasoner.relations import ANCHOR_ORIGIN


class MethodPipeline(Pipeline):
    """Events and times come from the default pipeline, unless they are given.

    `lang` takes that language's model in the place of the one that the method learned with.
    """

    def __init__(
        self,
        name: str,
        folder: Path,
        lang: str | None = None,
        wordnet: Path | None = None,
        locale: str | None = None,
        terms: Path | None = None,
    ) -> None:
        self.name, self._folder, self._wordnet = name, folder, wordnet
        self.method, parser = read_method(name, folder)
        super().__init__(find_model(lang or parser), locale, terms)
        self.method.check_language(name, self.lang)
        self._constructor = type(self), name, folder, lang, wordnet, locale, terms
        self._parser = Parser(self.network, WordNet(wordnet), Work())
        self._event_stages += (self._apply_method,)

    def _load_language(self, lang: str, locale: str | None) -> Pipeline:
        return MethodPipeline(self.name, self._folder, lang, self._wordnet, locale)

    def _apply_method(self, document: Document, context: Context) -> Document:
        """Runs after the default stages, which tell the events that are denied or supposed."""
        asked = None if context.pairs is None else unlabelled(list(context.pairs))
        events = tuple(replace(event, importance=None) for event in document.events)
        links = tuple(link for link in document.links if link.origin != ANCHOR_ORIGIN)
        default = replace(document, events=events, links=links, reference_event=None)
        result = self.method.annotate(self._parser(default), asked)
        links = tuple(replace(link, origin=link.origin or self.name) for link in result.links)
        times = document.times if context.given else result.times
        return date_events(replace(result, times=times, links=links))
