"""Answers read the dates of the timeline's entries."""

import pytest
from msgspec.structs import replace

from timeloom import Timeline
from timeloom.dating.edits import Edit
from timeloom.document import Instance, Link
from timeloom.questions.asker import Asker
from timeloom.timeline import Chronology


def set_event_fields(document, **fields_by_id):
    events = tuple(replace(event, **fields_by_id.get(event.id, {})) for event in document.events)
    return replace(document, events=events)


@pytest.fixture(scope="module")
def hospital_stay(marked):
    document = marked(
        "The rash [appeared|e1] [four days|t1 P4D anchor=e2 offset=-P4D] earlier. "
        "Mia was [admitted|e2] to the ward. The fever [subsided|e3] between "
        "[day 4|t2 XXXX-XX-XX anchor=e2 offset=+P3D] and "
        "[day 7|t3 XXXX-XX-XX anchor=e2 offset=+P6D]. "
        "A nurse [called|e4] her father on [day 18|t4 XXXX-XX-XX anchor=e2 offset=+P17D]. "
        "Mia was [discharged|e5].",
        "e1 STARTS_IN t1, e3 STARTS_IN_OR_AFTER t2, e3 STARTS_IN_OR_BEFORE t3, "
        "e4 STARTS_IN t4, e5 STARTS_IN t4",
    )
    return Timeline(replace(document, reference_event="e2"))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("When was Mia discharged?", "day 17"),
        ("When did the rash appear?", "day -4"),
        ("When did the fever subside?", "day 3..6"),
        ("How long after the rash appeared was Mia discharged?", "P21D"),
        ("How long was Mia in hospital?", "P17D"),
        ("Did the fever subside before the rash appeared?", "no"),
        ("Was Mia discharged after the fever subsided?", "yes"),
        ("Did the nurse call on the same day that Mia was discharged?", "yes"),
        ("Did the nurse call on the same day that the rash appeared?", "no"),
    ],
)
def test_answers_in_relative_days(hospital_stay, question, expected):
    assert hospital_stay.ask(question).value == expected


def test_relative_answer_names_the_reference_event(hospital_stay):
    answer = hospital_stay.ask("When was Mia discharged?")
    assert answer.text == "On day 17. Day 0 is “admitted”."


def test_gap_to_a_range_of_days_is_approximate(hospital_stay):
    answer = hospital_stay.ask("How long after the rash appeared did the fever subside?")
    assert answer.text.startswith("Around eight days.")


def test_inferred_date_is_marked_and_not_entailed(marked):
    document = marked(
        "On [4 March 1998|t1 1998-03-04] Roy was [arrested|e1]. The police [searched|e2] the flat.",
        "e1 IS_INCLUDED t1, e2 IS_INCLUDED t1 0.9",
    )
    rating = {"importance": "minor"}
    timeline = Timeline(set_event_fields(document, e2=rating))
    answer = timeline.ask("When did the police search the flat?")
    assert (answer.value, answer.entailed) == ("1998-03-04", False)
    assert answer.text.startswith("On 4 March 1998, as inferred from the context.")
    steps = [step for quote in answer.evidence for step in quote.steps]
    assert "the date of “searched” is inferred from “4 March 1998”" in steps
    assert not timeline.ask("Did the police search the flat before 2000?").entailed
    assert timeline.ask("When was Roy arrested?").entailed


def test_answer_does_not_date_an_event_that_the_document_leaves_undated(marked):
    timeline = Timeline(marked("Roy [resigned|e1] in [2018|t1 2018]."))
    assert (timeline[0].when, timeline.ask("When did Roy resign?").value) == (None, "unknown")


def test_date_of_writing_orders_an_event_but_is_not_its_date(marked):
    timeline = Timeline(marked("Roy [resigned|e1].", "e1 BEFORE t0", date="2024-03-06"))
    assert "2024" not in timeline.ask("When did Roy resign?").text
    assert timeline.ask("Did Roy resign before 2030?").value == "yes"


def test_each_date_of_an_event_is_an_occurrence(marked):
    document = marked(
        "The court [extended|e1] the order in [2019|t1 2019] and [2021|t2 2021].",
        "e1 IS_INCLUDED t1",
    )
    bounds = {"earliest": "2021-01-01T00:00:00", "latest": "2021-12-31T23:59:59"}
    instances = Instance("ei1"), Instance("ei2", when="2021", anchor="t2", **bounds)
    link = Link("TLINK", "e1", "t2", "IS_INCLUDED", source_instance="ei2")
    document = set_event_fields(document, e1={"instances": instances})
    document = replace(document, links=(*document.links, link))
    timeline = Timeline(document)
    assert timeline.ask("How many times did the court extend the order?").value == "2"
    assert timeline.ask("When did the court last extend the order?").value == "2021"
    without_first = Asker(Chronology(document, [{"e1": Edit(action="drop")}]))
    assert without_first.ask("When did the court extend the order?").value == "2021"


@pytest.mark.parametrize(("adjective", "expected"), [("unsigned", "2020"), ("signed", "2021")])
def test_negating_prefix_distinguishes_participants(marked, adjective, expected):
    text = (
        "The firm [sent|e1] an unsigned version of the lease form in [2020|t1 2020]. "
        "In [2021|t2 2021] the firm [sent|e2] a copy of the signed lease form."
    )
    timeline = Timeline(marked(text, "e1 IS_INCLUDED t1, e2 IS_INCLUDED t2"))
    assert timeline.ask(f"When was the {adjective} lease form sent?").value == expected
