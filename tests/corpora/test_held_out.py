"""No held-out text may reach training, under whichever corpus's name."""

import json
import re

import pytest

from timeloom.corpora import CORPORA

RUN = 12
# News stories quote one another now and then. More than this share is the same story.
SAME_TEXT = 0.3


def shingles(text):
    words = re.findall(r"[a-z]+", text.lower())
    return {hash(tuple(words[start : start + RUN])) for start in range(len(words) - RUN + 1)}


@pytest.fixture(scope="module")
def training(shared):
    corpora = shared / "corpora"
    return [
        (name, each.document) for name in CORPORA for each in CORPORA[name].read(corpora, "train")
    ]


def test_no_held_out_name_is_trained_on(shared, training):
    never = json.loads((shared / "corpora/splits.json").read_text())["never_train"]
    names = {*never["dev"], *never["timebank_dense_test"], *never["wikiwars_dev"]}
    names |= {
        *never["tweets_dev"],
        *(n for c in never["copies_in_other_corpora"].values() for n in c),
    }
    names |= {path.stem for path in (shared / "corpora/tempeval3/te3-platinum").iterdir()}
    stems = {re.sub(r".*/|\.txt$", "", document.id) for _, document in training}
    assert len(stems) > 4000
    assert not stems & names
    topics = {document.id.split("_")[0] for name, document in training if name == "eventstoryline"}
    assert not topics & set(never["eventstoryline_dev_topics"])


def test_no_held_out_text_is_trained_on(shared, training):
    held_out = [
        (name, each.document)
        for name, split in [
            *(("tbaq", "dev"), ("tbaq", "test"), ("platinum", "test"), ("timeset", "test")),
            *(("wikiwars", "dev"), ("eventstoryline", "dev")),
        ]
        for each in CORPORA[name].read(shared / "corpora", split)
    ]
    wanted = {
        (name, document.id, id(document)): shingles(document.text) for name, document in held_out
    }
    everything = set().union(*wanted.values())
    leaks = []
    for name, document in training:
        if found := (own := shingles(document.text)) & everything:
            leaks += [
                (name, document.id, key[:2])
                for key, theirs in wanted.items()
                if len(found & theirs) > SAME_TEXT * min(len(own), len(theirs))
            ]
    assert leaks == []
