"""The public timeline."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from timeloom.document import Document
from timeloom.timeline import Chronology
from timeloom.views import chronology_text

if TYPE_CHECKING:
    from pandas import DataFrame

    from timeloom.pipeline import Pipeline
    from timeloom.questions import Answer
    from timeloom.questions.asker import Asker


class Timeline(Chronology):
    """The events of one document or many, dated and in order.

    It is a sequence of entries, and prints as a chronology. `relation(a, b)` tells what is
    entailed, `conflicts` has the links that were left out, and `documents` the dated documents.
    """

    _asker: "Asker | None" = None

    def __init__(
        self,
        documents: Document | Iterable[Document],
        corrections: str | Path | Iterable[str | Path] = (),
        locale: str | None = None,
    ) -> None:
        """`corrections` names exported CSV files that a person has corrected."""
        paths = [corrections] if isinstance(corrections, str | Path) else list(corrections)
        if not paths:
            super().__init__(documents)
            return
        from timeloom.corrections import edits_for, read_corrections

        files = [read_corrections(path) for path in paths]
        given = [documents] if isinstance(documents, Document) else list(documents)
        super().__init__(given, edits_for(Chronology(given), files, locale))

    def ask(self, question: str, pipeline: "Pipeline | None" = None) -> "Answer":
        """The answer to a question about time, with its evidence. It may be "unknown".

        `pipeline` reads the question, and is kept for later ones. By default it is the shipped
        model for the documents' language.
        """
        from timeloom.questions.asker import Asker

        if self._asker is None or not self._asker.serves(self, pipeline):
            self._asker = Asker(self, pipeline)
        return self._asker.ask(question)

    def export(self, path: str | Path, to: str | None = None, title: str = "Chronology") -> None:
        """Writes an HTML, DOCX, CSV, Markdown, JSON or iCalendar file, as its suffix says."""
        from timeloom.corrections import spare_corrections
        from timeloom.formats.writing import open_atomic
        from timeloom.views.exports import exporter
        from timeloom.views.listing import Listing

        encode = exporter(Path(path), to)
        with open_atomic(Path(path)) as stream:
            spare_corrections(Path(path), content := encode(Listing(self, title=title)))
            stream.write(content)

    def to_pandas(self) -> "DataFrame":
        """A row for each entry. It needs the pandas extra."""
        from timeloom.views.frame import data_frame

        return data_frame(self)

    def __str__(self) -> str:
        return chronology_text(self)

    def __repr__(self) -> str:
        return f"<Timeline: {len(self)} entries, {len(self.documents)} documents>"
