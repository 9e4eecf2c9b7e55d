"""Builds a document's text, blocks and citations from the pieces that a reader extracts."""

import logging
import re
from collections.abc import Iterable

from timeloom.blocks import detect_blocks
from timeloom.document import Block, BlockKind, Document, Place
from timeloom.formats.checks import check_length
from timeloom.formats.source import Source

BLOCK_SEPARATOR = "\n\n"
CELL_SEPARATOR = " – "
# Exports carry this name, so that one in an input directory is not read as a source.
EXPORT_CREATOR = "Timeloom chronology"
# Soft hyphens and zero-width spaces would split a word.
_INVISIBLE_CHARACTERS = dict.fromkeys(map(ord, "\u00ad\u200b\ufeff"))
# After a word, a year or punctuation, unlike the exponent in "m²" or "10⁶".
_TYPED_NOTE_MARK = re.compile(r"(?<=[a-zåäö]{3}|May|[0-9]{3}|\w\w[.,])[¹²³⁴⁵⁶⁷⁸⁹⁰]+")


class TextBuilder:
    """Accumulates blocks of text. Every method raises FormatError past the length limit.

    A block whose `kind` is None is running text that the format does not classify. It is split
    and classified by `detect_blocks`, as plain text is.
    """

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._length = 0
        self._places: list[Place] = []
        self._blocks: list[Block] = []
        self._kind: BlockKind | None = None
        self._label: str | None = None
        # The pieces of the open block.
        self._pending: list[str] = []

    def __bool__(self) -> bool:
        return self._length > 0

    def add_block(
        self, text: str, citation: str, kind: BlockKind | None = None, label: str | None = None
    ) -> None:
        """Adds a block, unless `text` is blank. `label` is the number that the document shows."""
        self.start_block(kind, label)
        self.append_text(text, citation)

    def add_row(self, cells: Iterable[str], citation: str) -> None:
        """Adds a table row of the non-blank `cells`."""
        self.add_block(
            CELL_SEPARATOR.join(filter(None, map(str.strip, cells))), citation, "table_row"
        )

    def start_block(self, kind: BlockKind | None = None, label: str | None = None) -> None:
        """Closes the open block. `append_text` fills the new one."""
        if text := "".join(self._pending):
            offset = self._length - len(text)
            blocks = [Block(0, len(text), self._kind)] if self._kind else detect_blocks(text)
            self._blocks += [
                Block(offset + b.start, offset + b.end, b.kind, self._label or b.label)
                for b in blocks
            ]
            self._pieces.append(text)
        self._kind, self._label, self._pending = kind, label, []

    def append_text(self, text: str, citation: str, separator: str = "\n") -> None:
        """Appends the stripped `text` to the open block, after `separator` unless it is first."""
        if not text.isascii():
            text = _TYPED_NOTE_MARK.sub("", text.translate(_INVISIBLE_CHARACTERS))
        if not (text := text.strip()):
            return
        if self._pending:
            self._pending.append(separator)
            self._length += len(separator)
        elif self._pieces:
            self._pieces.append(BLOCK_SEPARATOR)
            self._length += len(BLOCK_SEPARATOR)
        if not self._places or self._places[-1].label != citation:
            self._places.append(Place(self._length, citation))
        self._pending.append(text)
        self._length += len(text)
        check_length(self._length)

    def build_document(self, source: Source) -> Document:
        """Returns the text as a document of `source`. Raises InputError if there is no text."""
        self.start_block()
        if not self:
            raise source.error("has no text")
        return Document(
            id=source.id,
            origin=source.origin,
            text="".join(self._pieces),
            places=tuple(self._places),
            blocks=tuple(self._blocks),
        )


def log_skipped_export(source: Source) -> None:
    """Logs why a file that Timeloom exported yields no document."""
    logging.getLogger("timeloom").warning(
        "passed over %s: it is a chronology that Timeloom wrote", source.name
    )
