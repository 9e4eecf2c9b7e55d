import json

import pytest
from msgspec.structs import replace

from timeloom.document import Document, Event, Link, Time
from timeloom.errors import InputError
from timeloom.formats import read
from timeloom.scoring import score

TEXT = "She came, saw and left on Monday morning."


def document(links="", id="a", prefix="e", time=(26, 40), value="2024-03-04TMO"):
    spans = [(4, 8), (10, 13), (18, 22)]
    events = [Event(f"{prefix}{n}", a, b, TEXT[a:b]) for n, (a, b) in enumerate(spans)]
    triples = [line.split() for line in links.split(",") if line]
    return Document(
        id=id,
        text=TEXT,
        events=tuple(events),
        times=(Time("t1", *time, TEXT[slice(*time)], "TIME", value),),
        links=tuple(Link("TLINK", prefix + x, prefix + y, name) for x, name, y in triples),
    )


def test_a_shorter_span_counts_only_when_relaxed():
    report = score(document(), document(time=(26, 32), value="2024-03-04"))
    names = ("time_strict", "time_relaxed", "time_type", "time_value")
    assert [report[name].f1 for name in names] == [0, 100, 100, 0]


def test_awareness_credits_what_is_entailed_whatever_the_ids():
    gold = document("0 BEFORE 1, 1 BEFORE 2, 0 BEFORE 2")
    measure = score(gold, document("2 AFTER 0, 0 BEFORE 1", prefix="x"))["awareness"]
    assert (measure.precision, measure.recall, measure.gold) == (100, 50, 2)


def test_a_contradicting_link_counts_and_can_match_literally():
    measure = score(document("1 BEFORE 0"), document("0 BEFORE 1, 0 AFTER 1"))["awareness"]
    assert (measure.precision, measure.recall) == (50, 100)


def test_measures_without_gold_are_left_out():
    assert list(score(replace(document(), events=()), document()).measures)[-1] == "time_value"


def test_missing_documents_are_missed_and_extra_ones_left_out():
    report = score([document(), document(id="b")], [document(), document(id="c")])
    assert (report["event_span"].precision, report["event_span"].recall) == (100, 50)
    assert "missed: 'b'" in str(report)
    assert "left out: 'c'" in str(report)


def test_intervals_are_seeded_and_optional():
    gold = [document(id=str(n)) for n in range(12)]
    report = score(gold, gold[:7], resamples=200)
    low, high = report["event_span"].interval
    assert low < report["event_span"].f1 < high
    assert report == score(gold[::-1], gold[:7], resamples=200)
    assert score(gold, gold, resamples=0)["event_span"].interval is None
    assert "resamples:200|seed:0" in json.loads(json.dumps(report.to_dict()))["signature"]


@pytest.mark.parametrize(
    ("found", "message"),
    [
        ([replace(document(), text="She went.")], "a: the texts differ at character 4"),
        ([document(), document()], "two found documents"),
        ([document(id="x"), document(id="y")], "no document has the same id"),
        ([], "no found documents"),
    ],
)
def test_inputs_that_cannot_be_compared(found, message):
    with pytest.raises(InputError, match=message):
        score(document(), found)


TIMES = ("time_strict", "time_relaxed", "time_type", "time_value")
OFFICIAL = {
    "heideltime": dict(zip(TIMES, (81.78, 90.71, 83.27, 78.07), strict=True)),
    "ttk": dict(zip(TIMES, (71.30, 75.65, 69.57, 63.48), strict=True))
    | {"event_span": 76.44, "event_class": 62.49, "awareness": 19.32},
    "relation-only": {"awareness": 61.38},
}


@pytest.mark.parametrize("system", OFFICIAL)
def test_gives_the_official_figures(shared, system):
    gold = read(shared / "corpora/tempeval3/te3-platinum")
    report = score(gold, read(shared / "reference" / system), resamples=0)
    for name, figure in OFFICIAL[system].items():
        assert report[name].f1 == pytest.approx(figure, abs=0.3 if name == "awareness" else 0.01)
