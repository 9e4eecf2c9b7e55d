import pytest

from timeloom.corpora.stories import read_stories, story
from timeloom.corpora.treebank import passages
from timeloom.corpora.verb_groups import with_events

FEATURES = {
    "past": "Tense=Past|VerbForm=Fin",
    "present": "Tense=Pres|VerbForm=Fin",
    "inf": "VerbForm=Inf",
    "sup": "VerbForm=Sup",
    "part": "VerbForm=Part",
}


def events(folder, sketch):
    """Each word of a sketch is form/lemma/tag/features/head/role."""
    rows = [word.split("/") for word in sketch.split()]
    lines = [f"# text = {' '.join(row[0] for row in rows)}"] + [
        "\t".join((str(n), form, lemma, tag, "_", FEATURES.get(features, "_"), head, role))
        for n, (form, lemma, tag, features, head, role) in enumerate(rows, 1)
    ]
    (path := folder / "one.conllu").write_text("\n".join(lines), encoding="utf-8")
    document = with_events(next(passages(path, "one", 1)), "sv").document
    return [f"{e.text} {e.class_} {e.tense} {e.aspect}" for e in document.events]


@pytest.mark.parametrize(
    ("sketch", "expected"),
    [
        (
            "hade/ha/AUX/past/2/aux kört/köra/VERB/sup/0/root vält/välta/VERB/sup/2/conj",
            ["kört OCCURRENCE PAST PERFECTIVE", "vält OCCURRENCE PAST PERFECTIVE"],
        ),
        ("ska/skola/AUX/present/2/aux bo/bo/VERB/inf/0/root", ["bo STATE FUTURE NONE"]),
        (
            "ska/skola/AUX/present/3/aux ha/ha/AUX/inf/3/aux kört/köra/VERB/sup/0/root",
            ["kört OCCURRENCE PRESENT PERFECTIVE"],
        ),
        ("var/vara/AUX/past/2/aux:pass låst/låsa/VERB/part/0/root", ["var STATE PAST NONE"]),
        ("blev/bli/AUX/past/2/aux:pass låst/låsa/VERB/part/0/root", ["låst OCCURRENCE PAST NONE"]),
        ("var/vara/AUX/past/2/cop olyckan/olycka/NOUN//0/root", ["olyckan OCCURRENCE NONE NONE"]),
    ],
)
def test_events_follow_from_a_tree(tmp_path, sketch, expected):
    assert events(tmp_path, sketch) == expected


def test_a_story_gives_the_relations_of_its_steps():
    labelled = story("one", "Hon föll/3 [i går]/1-9 när hon åkte/2-4 men dog/? inte.", "sv")
    document = labelled.document
    assert document.text == "Hon föll i går när hon åkte men dog inte."
    names = {each.id: each.text for each in (*document.events, *document.times)} | {"t0": "now"}
    assert {(names[a], *own, names[b]) for a, b, own in labelled.dialects["timeml"]} == {
        ("föll", "IS_INCLUDED", "i går"),
        ("föll", "IS_INCLUDED", "åkte"),
        ("föll", "BEFORE", "now"),
        ("åkte", "BEFORE", "now"),
    }


def test_no_label_is_left_in_a_storys_text():
    texts = [each.document.text for split in ("train", "dev") for each in read_stories("sv", split)]
    assert len(set(texts)) == len(texts) > 100
    assert [text for text in texts if set(text) & set("/[]=")] == []
