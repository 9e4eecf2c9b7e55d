"""The documents that each paper used, or the nearest that we have, sorted by name."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path

from msgspec.structs import replace

from timeloom.corpora import CORPORA, Labelled, Split
from timeloom.corpora import labelled as sets
from timeloom.corpora.tempeval2007 import read_training
from timeloom.corpora.timeml import documents_in
from timeloom.document import DOCUMENT_DATE, Document, Link
from timeloom.errors import UsageError
from timeloom.formats import read
from timeloom.segments import split_sentences

_TBAQ = "tempeval3/TBAQ-cleaned"
_RELATIONS = {
    sets.PRECEDES: "BEFORE",
    sets.FOLLOWS: "AFTER",
    sets.AROUND: "INCLUDES",
    sets.INSIDE: "IS_INCLUDED",
    sets.INSIDE | sets.COINCIDES: "IS_INCLUDED",
    sets.COINCIDES: "SIMULTANEOUS",
    sets.SHARES_TIME: "OVERLAP",
}
# Only sentences that may hold a connective are parsed. Most uses of "as" are a preposition.
_CONNECTIVE = re.compile(
    r"\b(?:after|before|while|when|once|until|since|"
    r"(?<!such )(?<!known )(?<!well )as(?! (?:an?|well|of|to|if|part)\b))\b",
    re.IGNORECASE,
)
_SENTENCES_TOGETHER = 100


def load(name: str, corpora: Path) -> list[Document]:
    """One of `DATASETS`."""
    if not corpora.is_dir():
        raise UsageError(f"{corpora} is not a folder of corpora")
    if not (documents := list(DATASETS[name](corpora))):
        raise UsageError(f"{corpora} has none of the {name} documents")
    return documents


def _folders(*folders: str) -> Callable[[Path], Iterator[Document]]:
    def documents(corpora: Path) -> Iterator[Document]:
        paths = (path for folder in folders for path in (corpora / folder).rglob("*.tml"))
        for path in sorted(paths, key=lambda path: path.name):
            yield from (replace(document, id=path.stem) for document in read(path))

    return documents


def _with_links(corpus: str, dialect: str, *splits: Split) -> Callable[[Path], Iterator[Document]]:
    def documents(corpora: Path) -> Iterator[Document]:
        everything = chain(*(CORPORA[corpus].read(corpora, split) for split in splits))
        return (_as_timeml(each, dialect) for each in everything if each.dialects[dialect])

    return documents


def _as_timeml(labelled: Labelled, dialect: str) -> Document:
    links = (
        Link("TLINK", source, target, _RELATIONS[relations])
        for source, target, relations in labelled.dialects[dialect]
        if relations in _RELATIONS
    )
    document = labelled.document
    known = {DOCUMENT_DATE, *(each.id for each in (*document.events, *document.times))}
    return replace(document, links=tuple(a for a in links if {a.source, a.target} <= known))


def _without_dense_test(corpora: Path) -> Iterator[Document]:
    return chain(documents_in(corpora, _TBAQ, "train"), documents_in(corpora, _TBAQ, "dev"))


def _today(corpora: Path) -> Iterator[Document]:
    others = (documents_in(corpora, folder, "train") for folder in ("tweets", "wikiwars"))
    everything = chain(DATASETS["tbaq"](corpora), *others)
    return (document for document in everything if "today" in document.text.lower())


def _prose(corpora: Path) -> Iterator[Document]:
    passages = chain(
        *(CORPORA[name].read(corpora, "train") for name in ("brown", "masc", "wikitext"))
    )
    texts = (each.document.text for each in passages)
    sentences = (text[start:end] for text in texts for start, end in split_sentences(text))
    wanted = filter(_CONNECTIVE.search, sentences)
    while batch := list(islice(wanted, _SENTENCES_TOGETHER)):
        yield Document(text="\n\n".join(batch))


DATASETS: dict[str, Callable[[Path], Iterator[Document]]] = {
    "timebank": _folders(f"{_TBAQ}/TimeBank"),
    "tbaq": _folders(_TBAQ),
    "platinum": _folders("tempeval3/te3-platinum"),
    "timebank-opinion": _folders("timebank-1.2", f"{_TBAQ}/AQUAINT"),
    "tempeval-2007": read_training,
    "tbaq-without-dense-test": _without_dense_test,
    "dense-test": _with_links("tbaq", "dense", "test"),
    "tdg": _with_links("tdg", "reference", "train"),
    "tdg-held-out": _with_links("tdg", "reference", "dev", "test"),
    "today": _today,
    "prose": _prose,
}
