"""The network's scores and the syntactic links of one document, before any link is chosen."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from timeloom.document import DOCUMENT_DATE, Document
from timeloom.events.extraction import Encoding, extract_events
from timeloom.events.lexicon import Lexicon
from timeloom.links.attachment import Attachments
from timeloom.links.candidates import deduplicate_pairs, get_candidate_pairs
from timeloom.links.scores import PairScores
from timeloom.model.arrays import Bools, Ints
from timeloom.model.mentions import Mentions
from timeloom.model.network import Network
from timeloom.segments import Words

Pairs = Sequence[tuple[str, str]]


class SyntacticLink(NamedTuple):
    """A relation between two ids, and the index of the word that marks it."""

    source: str
    relation: str
    target: str
    signal: int | None


class Analysis:
    """Scores the candidate pairs of a document's events and times, and also `pairs`."""

    def __init__(
        self,
        network: Network,
        lexicon: Lexicon,
        document: Document,
        encoding: Encoding,
        pairs: Pairs = (),
    ) -> None:
        self.document, self.lexicon, self.encoding = document, lexicon, encoding
        self.tree, self.thresholds = encoding.tree, network.settings.thresholds
        self.event_at = dict(zip(encoding.event_words, document.events, strict=True))
        mentions = Mentions.from_spans(self.tree.words, encoding.event_spans, encoding.time_spans)
        ids = [DOCUMENT_DATE, *(mention.id for mention in (*document.events, *document.times))]
        self.ids = [ids[origin] for origin in mentions.origins.tolist()]
        self.index = {id: index for index, id in enumerate(self.ids)}
        indices = get_candidate_pairs(mentions)
        if pairs:
            indices = np.concatenate([indices, self._get_indices(pairs)])
            indices = deduplicate_pairs(indices, len(mentions))
        probabilities = network.score_pairs(encoding.vectors, mentions, indices)
        self.scored = PairScores(mentions, indices, probabilities)

    @cached_property
    def attachments(self) -> Attachments:
        times, spans = self.document.times, self.encoding.time_spans
        return Attachments(self.tree, self.lexicon, times, spans, self.event_at)

    @cached_property
    def syntactic_links(self) -> list[SyntacticLink]:
        events, times = self.event_at, self.document.times
        attached = [
            SyntacticLink(events[word].id, relation, times[time].id, signal)
            for word, time, relation, signal in self.attachments.found
        ]
        return [*attached, *self._iter_connectives()]

    def find_rows(self, pairs: Iterable[tuple[str, str]]) -> tuple[Ints, Bools]:
        """For pairs of ids, returns their rows of scores or -1, and which rows are reversed."""
        sources, targets = self._get_indices(pairs).T
        return self.scored.find_rows(sources, targets), sources > targets

    def _iter_connectives(self) -> Iterator[SyntacticLink]:
        """Yields the links between events that a connective such as "before" or "while" states."""
        tree, lexicon, events = self.tree, self.lexicon, self.event_at
        origins = set(self.attachments.origins.values())
        for word, event in events.items():
            main = tree.heads[word]
            if tree.deprels[word] not in ("advcl", "obl") or main not in events or word in origins:
                continue
            is_ongoing = event.aspect == "PROGRESSIVE" or event.tense == "PRESPART"
            for signal in tree.get_children(word, "mark", "case"):
                relation = lexicon.connectives.get(tree.forms[signal])
                # "Sales rose while profits fell" only contrasts the two.
                if relation and (is_ongoing or tree.forms[signal] not in lexicon["contrast"]):
                    yield SyntacticLink(events[main].id, relation, event.id, signal)

    def _get_indices(self, pairs: Iterable[tuple[str, str]]) -> Ints:
        indices = [(self.index[source], self.index[target]) for source, target in pairs]
        return np.array(indices, dtype=np.int64).reshape(-1, 2)


def analyze_pairs(
    network: Network, lexicon: Lexicon, document: Document, words: Words, pairs: Pairs
) -> Analysis:
    """Scores `pairs` of a document that has its events and times."""
    encoded = extract_events(network, lexicon, document, words, are_given=True, use_heads=False)
    return Analysis(network, lexicon, *encoded, pairs)
