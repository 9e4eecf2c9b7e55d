"""Unlabelled prose that is not newswire, for a teacher to label."""

import re
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

from timeloom.corpora.labelled import Labelled, join_tokens
from timeloom.corpora.splits import Split
from timeloom.corpora.timeml import passages
from timeloom.document import Document

# MASC's newspaper files include TimeBank texts. Speech, scripts and spam tell no story.
_MASC_GENRES = {"blog", "email", "essays", "ficlets", "fiction", "govt-docs", "journal"}
_MASC_GENRES |= {"letters", "non-fiction", "technical", "travel-guides", "court-transcript"}
# Reportage, lore, biography, official papers and four kinds of fiction.
_BROWN_FILE = re.compile(r"brown/c[afghklnp]\d\d")


def read_masc(corpora: Path, split: Split) -> Iterator[Labelled]:
    with ZipFile(corpora / "unlabelled-nltk/masc_tagged.zip") as archive:
        listing = archive.read("masc_tagged/categories.txt").decode().splitlines()
        present = set(archive.namelist())
        for name, genre in (line.split() for line in listing if split == "train"):
            if genre in _MASC_GENRES and (path := f"masc_tagged/{name}") in present:
                yield from _tagged(name, archive.read(path).decode(errors="replace"), "_")


def read_brown(corpora: Path, split: Split) -> Iterator[Labelled]:
    with ZipFile(corpora / "unlabelled-nltk/brown.zip") as archive:
        for name in filter(_BROWN_FILE.fullmatch, archive.namelist() if split == "train" else ()):
            yield from _tagged(name, archive.read(name).decode(), "/")


def read_wikitext(corpora: Path, split: Split) -> Iterator[Labelled]:
    for path in sorted((corpora / "wikitext-2").glob("[tv]*.txt")) if split == "train" else ():
        content = re.sub(r" @(.)@ ", r"\1", path.read_text(encoding="utf-8")).replace("<unk> ", "")
        for number, article in enumerate(re.split(r"\n = [^=\n]+ = \n", content)):
            lines = (line.split() for line in article.splitlines() if not line.startswith(" ="))
            yield from _passages(f"{path.stem}-{number}", join_tokens(lines)[0])


def _tagged(name: str, content: str, separator: str) -> Iterator[Labelled]:
    lines = (
        [token.rpartition(separator)[0] for token in line.split()] for line in content.splitlines()
    )
    return _passages(name, join_tokens(lines)[0])


def _passages(name: str, text: str) -> Iterator[Labelled]:
    return map(Labelled, passages(Document(id=name, text=text)))
