"""Extends the words of a key or minor reporting verb to what it reports."""

from bisect import bisect

from timeloom.document import Document, Event, Span

# Reported clauses that span more characters than this are run-on text, not one statement.
_MAX_EXTENT = 2000


class ReportedClauses:
    """The extent of the reported clauses in each sentence of `document`."""

    def __init__(self, document: Document, sentence_starts: list[int]) -> None:
        self._sentence_starts = sentence_starts
        self._extents: dict[int, Span] = {}
        reported_ids = {link.target for link in document.links if link.relation == "EVIDENTIAL"}
        for event in document.events:
            if event.clause and (event.attributed_to or event.id in reported_ids):
                index = bisect(sentence_starts, event.start)
                start, end = self._extents.get(index, event.clause[0])
                self._extents[index] = min(start, event.clause[0][0]), max(end, event.clause[-1][1])

    def extend_spans(self, event: Event, spans: tuple[Span, ...]) -> tuple[Span, ...]:
        """Returns `spans` through the reported clauses, since "she replied" says too little."""
        if event.class_ != "REPORTING" or event.importance not in ("key", "minor"):
            return spans
        start, end = self._extents.get(bisect(self._sentence_starts, event.start), spans[0])
        if end - start > _MAX_EXTENT:
            return spans
        if end > spans[-1][1]:
            return (*spans[:-1], (spans[-1][0], end))
        return ((min(start, spans[0][0]), spans[0][1]), *spans[1:])
