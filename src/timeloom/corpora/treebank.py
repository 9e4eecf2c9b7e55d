"""Universal Dependencies treebanks."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from timeloom.corpora.labelled import Labelled, Token
from timeloom.corpora.splits import Split
from timeloom.corpora.verb_groups import with_events
from timeloom.document import Document, Span

_SENTENCES_PER_PASSAGE = 25
# Treebanks without a dev set give up one passage in this many.
_DEV_EVERY = 16
_SHORT_PASSAGE = 8


def read_ewt(corpora: Path, split: Split) -> Iterator[Labelled]:
    folder = corpora / "ud-english-ewt/not-to-release"
    for name in (folder / f"file-lists/files.{split}").read_text(encoding="utf-8").split():
        yield from passages(folder / "sources" / name, name, _SENTENCES_PER_PASSAGE)


def read_lines(corpora: Path, split: Split) -> Iterator[Labelled]:
    return _for_training(corpora / "ud-swedish-lines", "sv", split)


def read_talbanken(corpora: Path, split: Split) -> Iterator[Labelled]:
    return _for_training(corpora / "ud-swedish-talbanken", "sv", split)


def read_swedish_pud(corpora: Path, split: Split) -> Iterator[Labelled]:
    """Its sentences are unrelated, so each is a text of its own."""
    if split == "test":
        path = corpora / "ud-swedish-pud/sv_pud-ud-test.conllu"
        yield from (with_events(each, "sv") for each in passages(path, path.stem, 1))


def passages(path: Path, name: str, size: int) -> Iterator[Labelled]:
    """A CoNLL-U file's sentences, `size` at a time."""
    blocks = iter(path.read_text(encoding="utf-8").strip().split("\n\n"))
    while passage := list(islice(blocks, size)):
        yield _passage(name, passage)


def _for_training(folder: Path, lang: str, split: Split) -> Iterator[Labelled]:
    for path in sorted(folder.glob("*.conllu")):
        for number, passage in enumerate(passages(path, path.stem, _SHORT_PASSAGE), 1):
            if split == ("train" if number % _DEV_EVERY else "dev"):
                yield with_events(passage, lang)


def _passage(name: str, blocks: list[str]) -> Labelled:
    text, tokens = "", []
    sentences: list[Span] = []
    for block in blocks:
        lines = block.splitlines()
        written = next(line for line in lines if line.startswith("# text = "))[9:]
        rows = [row for line in lines if (row := line.split("\t"))[0].isdigit()]
        start = len(text)
        if spans := _locate([row[1] for row in rows], written, start):
            text += written + " "
            sentences.append((start, start + len(written)))
            for span, row in zip(spans, rows, strict=True):
                head = spans[int(row[6]) - 1] if row[6] != "0" else span
                tokens.append(Token(*span, row[3], head[0], row[7], row[2], row[5], row[4]))
    return Labelled(Document(id=name, text=text), sentences=sentences, tokens=tuple(tokens))


def _locate(forms: list[str], written: str, offset: int) -> list[Span] | None:
    """Where each word lies, or None if the treebank respelled one."""
    spans, end = [], 0
    for form in forms:
        if (start := written.find(form, end)) < 0:
            return None
        end = start + len(form)
        spans.append((offset + start, offset + end))
    return spans
