"""Trains a method by name, on its paper's corpus or on one's own documents."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from timeloom.document import Document
from timeloom.errors import UsageError
from timeloom.lang import get_language_code
from timeloom.lang.wordnet import WordNet
from timeloom.methods import datasets
from timeloom.methods.catalogue import find_method
from timeloom.methods.method import Lesson, Method
from timeloom.methods.pairs import merged_links
from timeloom.methods.parsing import Parsed, Parser
from timeloom.methods.saving import Saved
from timeloom.methods.work import Work
from timeloom.model.directory import SHIPPED, find_model
from timeloom.model.network import Network


class Trainer:
    """Reads and parses each dataset once. `model` is the parser's language or folder."""

    def __init__(
        self, corpora: Path | None, model: str | Path, wordnet: Path | None, work: Work
    ) -> None:
        self.corpora, self.work = corpora, work
        self.parser = Parser(Network(find_model(model)), WordNet(wordnet), work)
        self.texts = cache(self._texts)

    def train(self, name: str, own: Sequence[Document] = ()) -> Method:
        """On the `own` documents and, if there is a folder of corpora, on the paper's."""
        entry = find_method(name)
        kind, lang = entry.load(), self.parser.lang
        kind.check_language(name, lang)
        for document in own:
            if document.lang and get_language_code(document.lang) != lang:
                raise UsageError(
                    f"{document.id or 'a document'} is in {document.lang!r}, but the parser is "
                    f"for {lang!r}: name that language's model with --model DIR"
                )
        added = self.parser.all(own)
        texts = [*self.texts(entry.corpus), *added]
        if kind.needs_links and not any(map(merged_links, texts)):
            raise UsageError(
                f"{name} learns from TLINKs with TimeML's relations, and the documents have none"
            )
        tuning = [*self.texts(entry.tuning or entry.corpus), *added]
        return kind.train(Lesson(texts, tuning, entry.variant, self.work))

    def save(self, name: str, method: Method, output: Path) -> None:
        folder = self.parser.network.directory
        parser = folder.name if folder.parent == SHIPPED else str(folder.resolve())
        Saved.of(name, parser, method).write(output)

    def _texts(self, dataset: str) -> list[Parsed]:
        self.work.doing = f"reading {dataset}"
        return self.parser.all(datasets.load(dataset, self.corpora)) if self.corpora else []
