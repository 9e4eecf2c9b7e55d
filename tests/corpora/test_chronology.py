import pytest

from timeloom.corpora.chronology import convert_timeml, read_examples, read_passages, split_passage


def test_no_held_out_document_is_trained_on(shared):
    train, dev = (read_passages(shared / "corpora", split) for split in ("train", "dev"))
    names = [
        {p.document.removeprefix(f"{p.source}/").removeprefix("/wiki/") for p in split}
        for split in (train, dev)
    ]
    assert len(train) > 5000 and len(dev) > 150
    assert names[0].isdisjoint(names[1])


def test_swedish_test_passages_come_from_other_documents(shared):
    train, test = (read_passages(shared / "corpora", split, "sv") for split in ("train", "test"))
    assert len(test) == 20
    assert {p.document for p in train}.isdisjoint(p.document for p in test)


@pytest.mark.parametrize("lang", ["en", "sv"])
def test_examples_point_at_their_own_words(lang):
    for passage in read_examples(lang):
        assert all(passage.text[row.start : row.end].strip() for row in passage.events)
        assert all(passage.text[time.start : time.end].strip() for time in passage.times)


def test_timeml_links_become_rows(story):
    document = story(
        "a 1990 b 1995 c", "a BEGUN_BY 1990, a ENDED_BY 1995, 1995 INCLUDES b, c IDENTITY b"
    )
    (passage,) = split_passage(convert_timeml(document))
    assert [(row.within, row.until, row.same_as) for row in passage.events] == [
        (("1990",), ("1995",), None),
        (("1995",), (), None),
        ((), (), 7),
    ]
