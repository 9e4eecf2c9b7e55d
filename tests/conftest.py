from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from timeloom.document import Document, Event, Link, Time

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")

# Training's tests import torch, which only the train extra brings.
collect_ignore = [] if find_spec("torch") else ["train"]


@pytest.fixture(scope="session")
def shared():
    """The folder beside the checkout that holds the corpora, which can't be redistributed."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "corpora").is_dir():
        pytest.skip("needs the corpora in ../shared")
    return folder


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent / "train"):
            item.add_marker(pytest.mark.extras)


@pytest.fixture(scope="session")
def story():
    """Builds a document from a sketch, as in `story("a b 1990", "a BEFORE b, b ENDS 1990")`.

    Each word is its own id. A lower-case word is an event, and any other is a time with that
    value (up to a "/"). `fields` maps a word to more of its fields; keywords are the document's.
    """

    def build(words, links="", fields=(), **document):
        events, times, start = [], [], 0
        for word in words.split(" "):
            place, own = (word, start, start + len(word), word), dict(fields).get(word, {})
            if word.islower():
                events.append(Event(*place, **own))
            else:
                kind = "DURATION" if word[0] == "P" and "_" not in word else "DATE"
                times.append(Time(*place, **{"type": kind, "value": word.split("/")[0], **own}))
            start += len(word) + 1
        triples = [each.split() for each in links.split(",") if each]
        tlinks = tuple(Link("TLINK", x, y, relation) for x, relation, y in triples)
        return Document(
            text=words, events=tuple(events), times=tuple(times), links=tlinks, **document
        )

    return build


@pytest.fixture(scope="session")
def loom():
    """The pipeline with the shipped model."""
    import timeloom

    return timeloom.load("en")


@pytest.fixture(scope="session")
def events_of(loom):
    """Runs the pipeline, and gives the first event that has each word."""
    return lambda text, date=None: {each.text: each for each in reversed(loom(text, date).events)}
