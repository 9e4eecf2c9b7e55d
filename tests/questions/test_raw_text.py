"""From raw text, with the shipped model."""

import json
import re
import runpy
from collections import Counter
from pathlib import Path

import pytest

from timeloom import Document, Timeline

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
is_right = runpy.run_path(str(BENCHMARKS / "questions.py"))["is_right"]


def cases(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def answers(loom, case):
    texts = case.get("documents", [case])
    timeline = Timeline(
        loom(Document(id=own["id"], text=own["text"]), own["date"]) for own in texts
    )
    return [(timeline.ask(question).value, expected) for question, expected in case["ask"]]


@pytest.mark.parametrize("name", ["first", "second", "third", "fourth"])
def test_labelled_questions_are_mostly_right_and_seldom_wrong(loom, name):
    outcomes = Counter(
        "right" if is_right(value, expected) else "open" if value == "unknown" else "wrong"
        for case in cases(BENCHMARKS / f"questions/{name}.jsonl")
        for value, expected in answers(loom, case)
    )
    assert outcomes["right"] >= 0.85 * outcomes.total()
    assert outcomes["wrong"] <= 0.05 * outcomes.total()


def test_the_stories(loom, shared):
    stories = [case for case in cases(shared / "cases/stories.jsonl") if case["ask"]]
    found, expected = zip(*(pair for case in stories for pair in answers(loom, case)), strict=True)
    assert found == expected


@pytest.fixture
def figure(loom, shared):
    """A figure of Harabagiu and Bejan's as a timeline, and the question printed with it."""

    def read(number):
        text = (shared / "papers/examples.md").read_text()
        pattern = rf"Bejan, figure {number} \(date (\S{{10}}).*\n\n> (.*)\n\n(?:\*(.*)\*)?"
        date, passage, question = re.search(pattern, text).groups()
        return Timeline(loom(passage, date)), question

    return read


def test_the_promotion(figure):
    timeline, question = figure(1)
    answer = timeline.ask(question)
    assert (answer.value, answer.text) == ("P1Y", "Around one year.")


def test_the_further_increase(figure):
    timeline, question = figure(3)
    answer = timeline.ask(question)
    assert answer.value == "yes" and "further" in answer.text and "mlink" in answer.inference


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What did the Albanians do on 8 March 1998?", "~marched wreath"),
        ("What forms of protest took place in Istanbul on 8 March 1998?", "~marched burning"),
        ("When did the Albanians protest in Istanbul?", "1998-03-08"),
        ("When was the wreath laid?", "1998-03-08"),
        ("Who were the protesters in Istanbul in 1998?", "~ethnic Albanians"),
        ("How many Albanians protested in Istanbul in March 1998?", "~1,500"),
        ("Why did the Albanians protest in Istanbul in March 1998?", "~killings"),
    ],
)
def test_the_march(figure, question, expected):
    assert is_right(figure(5)[0].ask(question).value, expected)


@pytest.mark.parametrize(
    ("text", "question", "expected"),
    [
        (
            "In 1990 Holm was made a judge, and the next year she was elected mayor.",
            "When did Holm become mayor?",
            ["1991"],
        ),
        (
            "She was admitted on 14 March 2021. Aspirin was started on admission and stopped on "
            "20 March. She was discharged on 22 March.",
            "When was aspirin started?",
            ["2021-03-14", "unknown"],
        ),
        (
            "A girl was admitted with a fever. She was discharged on day 18.",
            "When was she discharged?",
            ["day 17"],
        ),
        (
            "In 2020 the court extended the order on 28 May and 27 August.",
            "When did the court last extend the order?",
            ["2020-08-27"],
        ),
        ("Holm did not visit the mill in 2019.", "Did Holm visit the mill in 2021?", ["unknown"]),
        ("We waited in the hut for six hours.", "How long did we wait?", ["PT6H"]),
    ],
)
def test_answer_has_the_date_of_the_chronology(loom, text, question, expected):
    assert Timeline(loom(text)).ask(question).value in expected
