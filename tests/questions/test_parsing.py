import pytest

from timeloom.document import Time
from timeloom.questions.kinds import KINDS
from timeloom.questions.reading.language import load_language
from timeloom.questions.reading.parsing import parse
from timeloom.questions.reading.vocabulary import load_vocabulary

PATTERNS = [pattern for _, pattern in load_language("en").patterns]


@pytest.fixture
def read(loom):
    return lambda text: parse(text, loom)


@pytest.mark.parametrize("pattern", PATTERNS, ids=lambda pattern: pattern.example)
def test_each_example_is_read_as_its_own_pattern(read, pattern):
    question = read(pattern.example)
    found = question.kind, question.relation, question.ordinal
    assert found == (pattern.kind, pattern.relation, pattern.ordinal)


def test_every_kind_has_a_pattern_and_an_answer():
    assert {pattern.kind for pattern in PATTERNS} == set(KINDS)


def test_participants_come_from_the_tree(read):
    (frame, *_) = read("When did the insurer reject the claim?").target.frames
    slots = {slot.role: frame.sentence.tree.forms[slot.top] for slot in frame.slots if slot.words}
    assert (frame.term, slots) == ("reject", {"agent": "insurer", "patient": "claim"})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Did she resign before 1999?", [("before", "1999")]),
        ("Did she resign in May 2020?", [("during", "2020-05")]),
        ("Who resigned between 2001 and 2005?", [("since", "2001"), ("by", "2005")]),
        ("In 2019, who resigned?", [("during", "2019")]),
        ("Did she resign prior to the merger?", [("before", "the merger")]),
        ("Did she resign while the firm was growing?", [("during", "the firm was growing")]),
        (
            "Who left between the fire and the sale?",
            [("after", "the fire"), ("before", "the sale")],
        ),
        ("Did the fire precede the sale?", [("before", "the sale")]),
    ],
)
def test_constraints(read, text, expected):
    anchors = [(own.relation, own.anchor) for own in read(text).target.constraints]
    assert [(r, own.value if isinstance(own, Time) else own.text) for r, own in anchors] == expected


def test_a_start_or_an_end_is_a_phase_of_its_event(read):
    frames = [read(f"When did the strike {verb}?").target.frames[0] for verb in ("begin", "end")]
    assert [(own.term, own.phase) for own in frames] == [("strike", "start"), ("strike", "end")]


@pytest.mark.parametrize(
    ("a", "b", "alike"),
    [
        ("arrival", "arrived", True),
        ("admission", "admitted", True),
        ("bought", "acquisition", True),
        ("promotion", "made", True),
        ("bought", "sold", False),
        ("plant", "plan", False),
        ("opened", "closed", False),
    ],
)
def test_likeness(a, b, alike):
    assert bool(load_vocabulary("en").likeness(a, b)) == alike
