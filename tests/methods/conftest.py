import re
from importlib.util import find_spec
from itertools import product
from pathlib import Path

import pytest

from timeloom.document import Document, Event, Link, Time

# Only the listing of methods and tables works without the extra.
collect_ignore_glob = [] if find_spec("sklearn") else ["test_[!n]*.py"]

# Each verb's hypernym and definition.
VERBS = {
    "begin": (None, "take the first step"),
    "commence": ("begin", "open formally"),
    "embark": (None, 'begin a venture; "they embarked at last"'),
    "stop": (None, "come to a halt"),
    "say": (None, "express in words"),
    "want": (None, "feel a wish for"),
    "dock": (None, "come into port"),
}
FIRST = ("docked", "arrived", "waited", "rested", "called", "worked")
SECOND = ("ended", "started", "faded", "passed")
_MARK = re.compile(r"<(\w+)(?::(\w+))?(?::(\w+))?>|\[([^=]+)=([^]]+)]")


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent == Path(__file__).parent and item.path.name != "test_names.py":
            item.add_marker(pytest.mark.extras)


def _marked(sketch, links="", **fields):
    text, events, times, done = "", [], [], 0
    for match in _MARK.finditer(sketch):
        word, tense, class_, phrase, value = match.groups()
        text, done = text + sketch[done : match.start()], match.end()
        place = len(text), len(text := text + (word or phrase)), word or phrase
        if word:
            kind = {"class_": class_ or "OCCURRENCE", "tense": tense or "PAST"}
            events.append(Event(f"e{len(events) + 1}", *place, **kind))
        else:
            times.append(Time(f"t{len(times) + 1}", *place, "DATE", value))
    triples = [each.split() for each in links.split(",") if each]
    return Document(
        text=text + sketch[done:],
        events=tuple(events),
        times=tuple(times),
        links=tuple(Link(*kind or ["TLINK"], x, y, name) for x, name, y, *kind in triples),
        **{"date": "2024-03-06", **fields},
    )


@pytest.fixture(scope="session")
def marked():
    """A document from "She <left:PAST:OCCURRENCE> on [Monday=2024-03-04]", "e1 BEFORE t0".

    Events and times are numbered in order. A fourth word in a link is its kind.
    """
    return _marked


@pytest.fixture(scope="session")
def harbour():
    """A corpus in which the conjunction gives the order, and the tense the place against today."""
    return [
        _marked(
            f"The crew <{first}> {word} the storm <{second}>. "
            f"The ferry <sailed> on [Monday=2024-03-04]. The mayor will <speak:FUTURE>.",
            f"e1 {word.upper()} e2, e3 IS_INCLUDED t1, e1 BEFORE t0, e4 AFTER t0",
            id=f"{first}-{word}-{second}",
        )
        for first, second, word in product(FIRST, SECOND[:2], ("before", "after"))
    ]


@pytest.fixture(scope="session")
def wordnet(tmp_path_factory):
    """A folder with a few verbs and a noun in WordNet's format."""
    folder, width = tmp_path_factory.mktemp("wordnet"), 120
    for part in ("verb", "noun", "adj", "adv"):
        entries = {"verb": VERBS, "noun": {"storm": (None, "bad weather")}}.get(part, {})
        offsets = {word: f"{width * number:08}" for number, word in enumerate(entries)}
        data = []
        for word, (above, definition) in entries.items():
            pointers = f"001 @ {offsets[above]} v 0000" if above else "000"
            line = f"{offsets[word]} 30 {part[0]} 01 {word} 0 {pointers} | {definition}"
            data.append(line.ljust(width - 1) + "\n")
        index = (f"{word} {part[0]} 1 0 1 0 {offset}\n" for word, offset in offsets.items())
        (folder / f"data.{part}").write_bytes("".join(data).encode())
        (folder / f"index.{part}").write_text("".join(index))
        (folder / f"{part}.exc").write_text("began begin\nsaid say\n" if part == "verb" else "")
    return folder


@pytest.fixture(scope="session")
def trainer(wordnet, tmp_path_factory):
    from timeloom.methods.training import Trainer
    from timeloom.methods.work import Work

    return Trainer(None, "en", wordnet, Work(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def trained(trainer, wordnet, tmp_path):
    """Trains a method, saves it, and gives a call from a document to the links that it finds."""
    from timeloom.methods.pipeline import MethodPipeline

    def train(name, documents):
        trainer.save(name, trainer.train(name, documents), tmp_path / name)
        pipeline = MethodPipeline(name, tmp_path / name, wordnet=wordnet)

        def links(document, given="entities"):
            found = pipeline(document, given=given).links
            return {f"{link.source} {link.relation} {link.target}" for link in found}

        links.pipeline = pipeline
        return links

    return train
