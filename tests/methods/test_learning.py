"""Each method learns from a tiny corpus, is saved and loaded, and answers on words that are new."""

from itertools import product

import pytest

from timeloom.document import Document

SKETCH = (
    "The guests <danced> {} the band <played>. "
    "The shop <opened> on [Friday=2024-03-01]. The judge will <decide:FUTURE>."
)
PAIRS = "e1 VAGUE e2, t1 VAGUE e3, e1 VAGUE t0, e4 VAGUE t0"
VERBS = ("docked", "arrived", "waited", "rested", "called", "worked")


@pytest.mark.parametrize(
    "name",
    [
        *("uttime-1", "uttime-2", "uttime-3", "stacked-e2", "stacked-four", "stacked"),
        *("lee-svm-med", "lee-maxent-hs", "lee-maxent-baseline"),
    ],
)
def test_given_pairs_are_labelled_by_conjunction_and_tense(name, trained, harbour, marked):
    # Cross-validation has a fold for each document, so fewer are quicker.
    links = trained(name, harbour[:8] if name == "stacked" else harbour)
    for word in ("before", "after"):
        assert links(marked(SKETCH.format(word), PAIRS), "pairs") == {
            f"e1 {word.upper()} e2",
            "t1 INCLUDES e3",
            "e1 BEFORE t0",
            "e4 AFTER t0",
        }


def test_the_hybrid_drops_the_pairs_that_the_rules_keep(trained, harbour, marked):
    document = marked(SKETCH.format("after"))
    assert len(trained("uttime-1", harbour)(document)) == 4 + 1 + 1 + 2 + 1
    found = trained("uttime", harbour)(document)
    assert {"e1 AFTER e2", "e3 IS_INCLUDED t1", "e4 AFTER t0"} <= found
    assert len(found) <= 4


def test_the_second_stage_learns_what_only_the_graph_shows(trained, marked):
    def report(verb, day):
        order = "BEFORE" if day < 4 else "AFTER"
        return marked(
            f"The crew <{verb}> on [that day=2024-02-{day + 10}]. "
            f"The ferry <sailed> on [the holiday=2024-02-14].",
            f"e1 IS_INCLUDED t1, e2 IS_INCLUDED t2, e1 {order} e2",
        )

    corpus = [report(verb, day) for day in (1, 7) for verb in VERBS * 2]
    questions = [report("danced", day) for day in (2, 6)]
    local, stacked = trained("stacked-a1", corpus), trained("stacked-g1", corpus)
    assert local(questions[0], "pairs") == local(questions[1], "pairs")
    assert "e1 BEFORE e2" in stacked(questions[0], "pairs")
    assert "e1 AFTER e2" in stacked(questions[1], "pairs")


def test_carsim_orders_by_signals_and_never_across_a_time(trained, harbour, marked):
    links = trained("carsim", harbour)
    assert "e1 AFTER e2" in links(marked(SKETCH.format("after")))
    assert "e1 BEFORE e2" in links(marked(SKETCH.format("before")))
    assert not links(marked("We <danced> on [Friday=2024-03-01] before the band <played>."))


def test_carsim_leaves_open_what_training_calls_vague(trained, harbour, marked):
    sketch = "The crew <{}> and the storm <ended>."
    links = trained(
        "carsim", harbour + [marked(sketch.format(v), "e1 VAGUE e2") for v in VERBS * 2]
    )
    assert not links(marked(sketch.format("danced")))


def test_carsim_has_rules_for_tense_and_for_the_accident(trained, harbour, marked):
    sketch = "A <crash:NONE> on [Friday=2024-03-01]. Police <study:PRESENT> the <accident:NONE>."
    links = trained("carsim", harbour)
    assert "e1 SIMULTANEOUS e3" in links(marked(sketch))
    assert links(marked("He <walks:PRESENT> [now=PRESENT_REF]. He <fell>.")) == {"e1 AFTER e2"}


def test_harabagiu_finds_each_kind_of_link(trained, harbour, marked):
    governing = [
        marked(
            f"The crew <began:PAST:ASPECTUAL> to <{verb}:INFINITIVE>. "
            f"The mayor <said:PAST:REPORTING> that the ferry <{past}>. "
            f"They <wanted:PAST:I_STATE> to <{verb}:INFINITIVE>.",
            "e1 INITIATES e2 ALINK, e3 EVIDENTIAL e4 SLINK, e5 MODAL e6 SLINK",
        )
        for verb, past in product(("sing", "cook", "swim"), VERBS)
    ]
    links = trained("harabagiu", harbour * 2 + governing)
    assert links(marked(SKETCH.format("after"))) == {"e1 AFTER e2", "e3 IS_INCLUDED t1"}
    said = marked("The judge <said:PAST:REPORTING> that the shop <opened>.")
    assert links(said) == {"e1 EVIDENTIAL e2"}
    # WordNet has one as a way to begin, and defines the other with that word.
    for verb in ("commenced", "embarked"):
        assert links(marked(f"The guests <{verb}> to <dance:INFINITIVE>.")) == {"e1 INITIATES e2"}


def test_lapata_learns_connectives_from_unlabelled_prose(trained, marked):
    prose = [
        Document(text=f"{clause}, the crew {verb}.")
        for verb in VERBS * 3
        for clause in ("After winning the race", "While singing a song")
    ]
    links = trained("lapata", prose)
    assert links(marked("<Winning> the race, the guests <danced>.")) == {"e2 AFTER e1"}
    assert links(marked("<Singing> a song, the guests <danced>.")) == {"e2 IS_INCLUDED e1"}
    assert links(marked("The guests <danced> until the band <left>.")) == {"e1 ENDED_BY e2"}


def test_mani_shifts_keeps_and_reverts_the_reference_time(trained, marked):
    sketch = "The crew <{}> on [Monday=2024-03-04]. The crew <cheered>. The mayor will <speak>."
    gold = "e1 IS_INCLUDED t1, e2 IS_INCLUDED t1, e3 AFTER t0"
    links = trained("mani", [marked(sketch.format(verb), gold) for verb in VERBS * 2])
    assert links(marked(sketch.format("danced"))) == set(gold.split(", "))


def test_today_is_generic_where_annotators_had_it_so(trained, marked):
    corpus = [
        marked(f"Most people <{verb}> less [today=PRESENT_REF]. He said so [today=2024-03-06].")
        for verb in ("walk", "read", "cook", "sing", "write", "sleep")
    ]
    pipeline = trained("today", corpus).pipeline
    found = pipeline("Most farms are large today. She said that it rained today.", "2024-05-01")
    assert [(time.value, time.earliest) for time in found.times] == [
        ("PRESENT_REF", None),
        ("2024-05-01", "2024-05-01T00:00:00"),
    ]
    # A time that is given stays as it is, and dates its event.
    given = pipeline(marked("Most people <left> [today=2024-03-06]."), given="entities")
    assert (given.times[0].value, given.events[0].when) == ("2024-03-06", "2024-03-06")
