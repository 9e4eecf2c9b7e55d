"""Reads RTF. striprtf decodes the text, and markers carry its structure through that decoding."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from striprtf.striprtf import remove_pict_groups, rtf_to_text

from timeloom.document import BlockKind, Document
from timeloom.formats.checks import FormatError, check_length
from timeloom.formats.mail.printed import split_printed_messages
from timeloom.formats.paragraphs import (
    Paragraph,
    build_text,
    join_note,
    join_runs,
    mark_boilerplate,
    merge_cells,
    parse_integer,
    repeat_merged_cell,
)
from timeloom.formats.source import Source

# From a destination that striprtf would skip to the stream that collects its text.
_DESTINATIONS = {
    **{f"{name}{page}": name for name in ("header", "footer") for page in ("", "l", "r", "f")},
    **{"footnote": "footnote", "annotation": "comment", "shptxt": "box"},
    **{"listtext": "number", "pntext": "number"},
}
_TOGGLES = ("v", "strike", "striked", "deleted", "super", "up")
_CONTROL_WORDS = (
    *(*_DESTINATIONS, *_TOGGLES, "plain", "nosupersub", "par", "sect", "page", "pard", "intbl"),
    *("cell", "row", "nestcell", "nestrow", "trowd", "clvmrg", "cellx", "outlinelevel", "ilvl"),
)
_TOKEN = re.compile(
    rf"(?:\\\*\s*)?\\({'|'.join(_CONTROL_WORDS)})(?![a-z])(-?\d{{1,10}})? ?"
    r"|\\(\r|\n)|\\[\\{}]|([{}])|([\x80-\xff])"
)
# Pictures and objects are most of a file's size.
_HEXADECIMAL_DATA = re.compile(r"(?<![\\\w'])[0-9a-f]{64}[0-9a-f\r\n]{200,}")
# Unicode noncharacters, which no text contains.
_START, _END = "\ufdd0", "\ufdd1"
_MARKER = re.compile(f"{_START}([a-z]+)([-0-9]*){_END}")
_MAX_DEPTH = 2000


def read(source: Source) -> Iterator[Document]:
    """Yields the file as one document, or each mail that is pasted in it."""
    markup = source.read_bytes().removeprefix(b"\xef\xbb\xbf").decode("latin-1").lstrip()
    if not markup.startswith("{\\rtf"):
        raise source.error("is damaged, or is not an RTF file" if markup else "is empty")
    builder = build_text(extract_paragraphs(markup))
    yield from split_printed_messages(builder.build_document(source), source)


def extract_paragraphs(markup: str) -> list[Paragraph]:
    """Returns the page headers, body, notes and page footers of RTF that was read as Latin-1."""
    markup = _HEXADECIMAL_DATA.sub("", remove_pict_groups(markup))  # type: ignore[no-untyped-call]
    text = rtf_to_text("{" + _TOKEN.sub(_mark_token, markup.partition("{")[2]), errors="replace")
    parser, pieces = _Parser(), _MARKER.split(text.encode(errors="replace").decode())
    check_length(sum(map(len, pieces[::3])))
    parser.add_text(pieces[0])
    for word, argument, following in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        parser.apply_control_word(word, argument)
        parser.add_text(following)
    return parser.finish()


def _mark_token(token: re.Match[str]) -> str:
    word, argument, line_break, brace, byte = token.groups()
    if word or line_break:
        # The empty group keeps a preceding \u from skipping part of the marker.
        return f"{{}}{_START}{word or 'par'}{argument or ''}{_END}"
    if brace:
        return f"{{}}{_START}open{_END}{{" if brace == "{" else f"}}{_START}close{_END}"
    return f"\\'{ord(byte):02x}" if byte else token[0]


@dataclass(slots=True)
class _Stream:
    """The body, or the content of one destination."""

    name: str
    paragraphs: list[Paragraph] = field(default_factory=list)
    runs: list[tuple[str, bool]] = field(default_factory=list)
    number: str | None = None
    boxes: list[Paragraph] = field(default_factory=list)
    cell: list[Paragraph] = field(default_factory=list)
    cells: list[list[Paragraph]] = field(default_factory=list)
    previous_cells: list[list[Paragraph]] = field(default_factory=list)
    # For each cell that the row defines, whether it continues the cell above.
    merges: list[bool] = field(default_factory=lambda: [False])

    def end_row(self) -> None:
        for index, above in enumerate(self.previous_cells[: len(self.cells)]):
            if index < len(self.merges) and self.merges[index]:
                self.cells[index] = repeat_merged_cell(above) + self.cells[index]
        self.paragraphs += merge_cells([*self.cells, self.cell])
        self.previous_cells, self.cells, self.cell = self.cells, [], []


@dataclass(slots=True)
class _Group:
    stream: _Stream
    toggles: frozenset[str] = frozenset()
    is_in_table: bool = False
    is_heading: bool = False
    level: int = 0


class _Parser:
    def __init__(self) -> None:
        self._body = _Stream("body")
        self._stack = [_Group(self._body)]
        self._finished: dict[str, list[list[Paragraph]]] = defaultdict(list)

    def add_text(self, text: str) -> None:
        group = self._stack[-1]
        if text and group.toggles <= {"super"}:
            group.stream.runs.append((text, "super" in group.toggles))

    def apply_control_word(self, word: str, argument: str) -> None:
        group = self._stack[-1]
        if word == "open":
            if len(self._stack) > _MAX_DEPTH:
                raise FormatError("has groups nested too deep to read; save it as text")
            self._stack.append(replace(group))
        elif word == "close":
            self._close_group()
        elif word in _DESTINATIONS:
            self._stack[-1] = _Group(_Stream(_DESTINATIONS[word]), group.toggles & {"deleted"})
        elif word in _TOGGLES:
            name = {"super" if word == "up" else word}
            group.toggles = group.toggles - name if argument == "0" else group.toggles | name
        elif word in ("plain", "nosupersub"):
            group.toggles = frozenset() if word == "plain" else group.toggles - {"super"}
        elif word == "pard":
            group.is_in_table, group.is_heading, group.level = False, False, 0
        elif word == "outlinelevel":
            group.is_heading = argument != "9"
        elif word == "ilvl":
            group.level = parse_integer(argument)
        elif word in ("par", "sect", "page", "nestrow"):
            if "deleted" not in group.toggles:
                self._end_paragraph(group)
        else:
            self._apply_table_word(word, group)

    def _apply_table_word(self, word: str, group: _Group) -> None:
        stream = group.stream
        if word == "intbl":
            group.is_in_table = True
        elif word == "nestcell":
            stream.runs.append(("\t", False))
        elif word == "cell":
            self._end_paragraph(replace(group, is_in_table=True))
            stream.cells.append(stream.cell)
            stream.cell = []
        elif word == "row":
            stream.end_row()
        elif word == "trowd":
            stream.merges = [False]
        elif word == "clvmrg":
            stream.merges[-1] = True
        elif word == "cellx":
            stream.merges.append(False)

    def _close_group(self) -> None:
        if len(self._stack) < 2:
            return
        group, parent = self._stack.pop(), self._stack[-1].stream
        if (stream := group.stream) is parent:
            return
        self._end_paragraph(group)
        stream.end_row()
        if stream.name == "number":
            parent.number = "".join(paragraph.text for paragraph in stream.paragraphs).strip()
        elif stream.name == "box":
            parent.boxes += stream.paragraphs
        else:
            self._finished[stream.name].append(stream.paragraphs)

    def _end_paragraph(self, group: _Group) -> None:
        stream = group.stream
        kind: BlockKind | None = "list_item" if stream.number else None
        # A bullet is a letter in a symbol font, without punctuation.
        number = stream.number if re.search(r"\d|\w[.)]", stream.number or "") else None
        paragraph = Paragraph(
            join_runs(stream.runs), "heading" if group.is_heading else kind, number, group.level
        )
        (stream.cell if group.is_in_table else stream.paragraphs).extend([paragraph, *stream.boxes])
        stream.runs, stream.number, stream.boxes = [], None, []

    def finish(self) -> list[Paragraph]:
        """Closes what a truncated file leaves open, and returns all paragraphs."""
        while len(self._stack) > 1:
            self._close_group()
        self._end_paragraph(self._stack[0])
        self._body.end_row()
        headers, footers = (
            mark_boilerplate((p for part in self._finished[kind] for p in part), f"page {kind}")
            for kind in ("header", "footer")
        )
        notes = [
            join_note(note, f"{kind} {number}")
            for kind in ("footnote", "comment")
            for number, note in enumerate(self._finished[kind], 1)
        ]
        return [*headers, *self._body.paragraphs, *notes, *footers]
