"""A yes must not rest on a plan, a supposition, another time or another person."""

import pytest

from timeloom import Timeline
from timeloom.questions.matching import paraphrase


@pytest.fixture(scope="module")
def town(marked):
    return Timeline(
        marked(
            "Berg [worked|e1] in Oslo from [2001|t1 2001] to [2009|t2 2009].\n"
            "Sam [resigned|e2] in [2018|t3 2018].\n"
            "Kim [attended|e3] the [meeting|e4 pos=NOUN] on [4 June 2020|t4 2020-06-04].\n"
            "Holm did not [visit|e5 status=negated] the mill in [2019|t5 2019].\n"
            "The bank may [sell|e6 status=hypothetical tense=NONE] the land in [2023|t6 2023].\n"
            "A mediator will [call|e7 status=planned tense=FUTURE] on [2 May 2022|t7 2022-05-02].\n"
            "Norvik [tried|e8] to [buy|e9 status=hypothetical] a ship in [2016|t8 2016].\n"
            "The firm [planned|e10] to [open|e11 status=planned] a shop in [2017|t9 2017].\n"
            "Tom nearly [drowned|e12 status=negated] in [2015|t10 2015].\n"
            "Ola [climbed|e13] the tower in [2001|t11 2001].\n"
            "Ola [climbed|e14] the tower in [2005|t12 2005].\n"
            "Eva [lives|e15 tense=PRESENT] in Bergen.\n"
            "Lee did not [sign|e16 status=negated] the letter.",
            "e1 BEGUN_BY t1, e1 ENDED_BY t2, e2 IS_INCLUDED t3, e3 IS_INCLUDED t4,"
            "e5 IS_INCLUDED t5,"
            "e4 IS_INCLUDED t4, e6 IS_INCLUDED t6, e7 IS_INCLUDED t7, e8 IS_INCLUDED t8,"
            "e9 IS_INCLUDED t8, e11 IS_INCLUDED t9, e13 IS_INCLUDED t11, e14 IS_INCLUDED t12",
            date="2022-01-10",
        )
    )


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Did Norvik buy a ship in 2016?", "unknown"),
        ("Did Norvik buy a ship before Sam resigned?", "unknown"),
        ("Did Norvik try to buy a ship in 2016?", "yes"),
        ("When did Norvik buy a ship?", "unknown"),
        ("Who bought a ship?", "unknown"),
        ("Did the bank sell the land in 2023?", "no"),
        ("Will the bank sell the land in 2023?", "unknown"),
        ("Did the mediator call in May 2022?", "no"),
        ("Will the mediator call in May 2022?", "yes"),
        ("Did the mediator call after Sam resigned?", "yes"),
        ("Has the mediator called since Sam resigned?", "no"),
        ("Did the firm open a shop?", "unknown"),
        ("Did the firm open a shop in 2017?", "unknown"),
        ("When did the firm open a shop?", "unknown"),
    ],
)
def test_a_plan_or_a_supposition_is_not_a_fact(town, question, value):
    assert town.ask(question).value == value


def test_the_date_of_a_supposition_is_not_entailed(town):
    answer = town.ask("When will the bank sell the land?")
    assert (answer.value, answer.entailed) == ("2023", False) and "leaves open" in answer.text


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Does Berg still work in Oslo?", "no"),
        ("Is Berg working in Oslo?", "no"),
        ("Does Eva still live in Bergen?", "yes"),
        ("Does Ola still climb the tower?", "unknown"),
        ("Will Sam resign?", "unknown"),
    ],
)
def test_the_past_is_not_the_present_or_the_future(town, question, value):
    assert town.ask(question).value == value


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Did Holm visit the mill in 2019?", "no"),
        ("Did Holm visit the mill in 2021?", "unknown"),
        ("Did Sam never resign?", "no"),
        ("Did Lee never sign the letter?", "yes"),
        ("Didn't Sam resign?", "yes"),
        ("Who did not sign the letter?", "Lee"),
        ("Who did not attend the meeting?", "unknown"),
        ("When did Sam not resign?", "unknown"),
        ("What did Kim not do in 2020?", "unknown"),
        ("Did Tom drown?", "no"),
        ("Did Tom nearly drown?", "yes"),
        ("Did Sam nearly resign?", "unknown"),
    ],
)
def test_denials(town, question, value):
    assert town.ask(question).value == value


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Did Sam resign in 2018 or 2019?", "yes"),
        ("Did Sam resign in 2016 or 2019?", "no"),
        ("Did Ola climb the tower in 2001 and 2005?", "yes"),
        ("Did Ola climb the tower in 2001 and 2003?", "no"),
        ("Did Ola climb the tower twice?", "yes"),
        ("Did Sam resign twice?", "unknown"),
        ("Did Sam resign again?", "unknown"),
        ("Did Sam and Kim resign in 2018?", "unknown"),
        ("Did the president resign?", "unknown"),
        ("Had Sam resigned when Kim attended the meeting?", "yes"),
        ("Had Kim attended the meeting when Sam resigned?", "no"),
    ],
)
def test_every_part_of_a_question_counts(town, question, value):
    assert town.ask(question).value == value


@pytest.mark.parametrize(
    ("text", "noun"),
    [
        ("Nobody was [injured|e1 status=negated] in the [fire|e2 pos=NOUN].", "fire"),
        ("Lee did not [attend|e1 status=negated] the [wedding|e2 pos=NOUN].", "wedding"),
    ],
)
def test_a_denial_leaves_what_it_presupposes(marked, text, noun):
    assert Timeline(marked(text)).ask(f"Did the {noun} take place?").value == "yes"


def test_dates_without_years_may_straddle_a_new_year(marked):
    text = (
        "Kim [left|e1] on [28 December|t1 XXXX-12-28]. Lee [came|e2] on [3 January|t2 XXXX-01-03]."
    )
    timeline = Timeline(marked(text, "e1 IS_INCLUDED t1, e2 IS_INCLUDED t2"))
    assert timeline.ask("Did Kim leave after Lee came?").value == "unknown"
    assert timeline.ask("How long after Lee came did Kim leave?").value == "unknown"


def test_a_pronoun_is_not_the_object_of_its_own_verb(marked):
    text = "Eva Lind was a chemist. She [married|e1] Roy. She [retired|e2] in [2013|t1 2013]."
    timeline = Timeline(marked(text, "e2 IS_INCLUDED t1"))
    assert timeline.ask("When did Lind retire?").value == "2013"
    assert timeline.ask("When did Roy retire?").value == "unknown"


def test_an_opening_connective_holds_for_both_verbs(marked):
    text = "After the [war|e1 pos=NOUN], Kim [returned|e2] to Oslo and [opened|e3] a shop."
    answer = Timeline(marked(text)).ask("Did Kim open a shop after the war?")
    assert (answer.value, answer.entailed) == ("yes", True)


def test_a_gap_from_a_date_needs_a_document():
    assert Timeline([]).ask("How long ago was 2015?").value == "unknown"


@pytest.mark.parametrize("has_extra", [False, True])
def test_wordnet_is_used_only_with_the_methods_extra(tmp_path, monkeypatch, has_extra):
    (tmp_path / "data.noun").touch()
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path))
    monkeypatch.setattr(paraphrase, "find_spec", lambda name: has_extra)
    assert (paraphrase.installed_wordnet() is not None) == has_extra
