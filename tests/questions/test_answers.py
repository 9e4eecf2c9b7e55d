import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import timeloom
from timeloom import Timeline
from timeloom.questions.inference.lengths import length_between
from timeloom.questions.matching.paraphrase import installed_wordnet
from timeloom.questions.reading.language import load_language


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("When was the mill flooded?", "2020-03-03"),
        ("In which year was the mill inspected?", "2020"),
        ("When was the inspection of the mill?", "2020-04"),
        ("When did the insurer turn down the claim?", "2021"),
        ("When will the mediator visit?", "2022-05-02"),
        ("Since when did Berg work in Oslo?", "2001"),
        ("Until when did Berg work in Oslo?", "2009"),
        ("How long did Berg work in Oslo?", "P8Y"),
        ("How long did the workers repair the wheel?", "P6D"),
        ("How long after the mill was flooded did Berg report the damage?", "P2D"),
        ("How long ago was the claim rejected?", "P1Y"),
        ("Did Berg report the damage before the mill was inspected?", "yes"),
        ("Did Berg report the damage after the mill was inspected?", "no"),
        ("Did Berg report the damage two days after the mill was flooded?", "yes"),
        ("Did Berg report the damage five days after the mill was flooded?", "no"),
        ("Was the mill flooded in March 2020?", "yes"),
        ("Was the mill flooded in 2019?", "no"),
        ("Was the mill inspected on 9 April 2020?", "unknown"),
        ("Did Berg work in Oslo in 2005?", "yes"),
        ("Did Berg work in Oslo in 2012?", "no"),
        ("Was the mill flooded in the same year that the claim was rejected?", "no"),
        ("Was the claim rejected before or after the mill was inspected?", "after"),
        ("Which came first, the rejection or the inspection?", "the inspection"),
        ("Did Berg appeal?", "no"),
        ("Did Berg appeal after the claim was rejected?", "no"),
        ("When did Berg appeal?", "unknown"),
        ("Has the mediator visited yet?", "no"),
        ("Will the mediator visit?", "yes"),
        ("Did the bank sell the land?", "unknown"),
        ("How often does the board meet?", "P1W"),
        ("Does the board meet every week?", "yes"),
        ("Does the board meet every month?", "no"),
        ("Who inspected the mill in April 2020?", "An assessor"),
        ("Who inspected the mill in 2019?", "unknown"),
        ("What did the insurer reject in 2021?", "the claim"),
        ("Where did Berg work in 2005?", "Oslo"),
        ("How many workers repaired the wheel?", "Twelve"),
        ("Why did the insurer reject the claim?", "because the roof was old"),
        ("When was the wheel repaired?", "unknown"),
        ("When did Erik Berg report the damage?", "unknown"),
        ("When did the insurer accept the claim?", "unknown"),
        ("When did the assessor inspect the barn?", "unknown"),
        ("When did the mill burn down?", "unknown"),
    ],
)
def test_kinds_of_question(claim, question, value):
    assert claim.ask(question).value == value


def test_what_happened(claim):
    between = claim.ask("What happened between 4 March 2020 and 31 December 2020?").value
    assert [word in between for word in ("flooded", "reported", "inspected", "rejected")] == [
        False, True, True, False,
    ]  # fmt: skip
    assert claim.ask("What happened after the mill was flooded?").value.startswith("Anna Berg")


def test_quotes_are_the_text_at_their_offsets(claim):
    answer = claim.ask("Did Berg report the damage before the mill was inspected?")
    text = claim.documents[0].text
    assert [(quote.source, quote.line) for quote in answer.evidence] == [("memo", 2), ("memo", 3)]
    assert all(text[quote.start : quote.end] == quote.text for quote in answer.evidence)
    assert any("IS_INCLUDED" in step for step in answer.evidence[0].steps)
    assert answer.entailed and "calendar" in answer.inference


@pytest.mark.parametrize(("confidence", "entailed"), [("0.9", True), ("0.5", False)])
def test_a_chain_is_entailed_only_by_sure_links(marked, confidence, entailed):
    text = "Kim [baked|e1] a cake. Lee [washed|e2] the car. Sam [locked|e3] the door."
    timeline = Timeline(marked(text, f"e1 BEFORE e2 0.9, e2 BEFORE e3 {confidence}"))
    answer = timeline.ask("Did Kim bake a cake before Sam locked the door?")
    assert (answer.value, answer.entailed, len(answer.evidence)) == ("yes", entailed, 3)
    assert "chain" in answer.inference and ("likelier" in answer.text) != entailed


def test_given_links_outrank_the_order_of_telling(marked):
    timeline = Timeline(marked("Kim [baked|e1] a cake. Lee [washed|e2] the car.", "e2 BEFORE e1"))
    assert timeline.ask("Did Kim bake a cake before Lee washed the car?").value == "no"


def test_a_connective_orders_what_no_link_does(marked):
    timeline = Timeline(marked("Before the guests [arrived|e1], Kim [baked|e2] a cake."))
    answer = timeline.ask("Did Kim bake a cake after the guests arrived?")
    assert (answer.value, answer.entailed) == ("no", True)


def test_not_until_is_not_before(marked):
    timeline = Timeline(marked("Kim did not [leave|e1] until the guests [arrived|e2]."))
    answer = timeline.ask("Did Kim leave before the guests arrived?")
    assert not (answer.value == "yes" and answer.entailed)


def test_answers_follow_a_persons_corrections(loom, tmp_path):
    document = loom("Kim sold the mill in 2001. Lee bought a boat in 2004.")
    path = tmp_path / "edits.csv"
    Timeline(document).export(path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        sold, bought = csv.DictReader(file)
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(sold))
        writer.writeheader()
        writer.writerows([sold | {"date": "2009"}, bought | {"action": "drop"}])
    timeline = Timeline(document, path)
    assert timeline.ask("When did Kim sell the mill?").value == "2009"
    assert timeline.ask("When did Lee buy a boat?").value == "unknown"


def test_documents_are_fused_by_the_calendar(marked):
    fire = marked("The barn [burned|e1] on [6 May 2020|t1 2020-05-06].", "e1 IS_INCLUDED t1", "a")
    arrest = marked("Police [arrested|e1] Holm in [2021|t1 2021].", "e1 IS_INCLUDED t1", "b")
    undated = marked("Holm [bought|e1] a boat.", id="c")
    timeline = Timeline([fire, arrest, undated])
    answer = timeline.ask("How long after the barn burned was Holm arrested?")
    assert (answer.value, answer.text) == ("P1Y", "Around one year.")
    assert {quote.source for quote in answer.evidence} == {"a", "b"}
    assert "fusion" in answer.inference
    assert timeline.ask("Did Holm buy a boat before the barn burned?").value == "unknown"


def test_several_events_fit(marked):
    text = "Kim [visited|e1] Oslo in [2001|t1 2001]. Kim [visited|e2] Oslo in [2005|t2 2005]."
    timeline = Timeline(marked(text, "e1 IS_INCLUDED t1, e2 IS_INCLUDED t2"))
    answer = timeline.ask("When did Kim visit Oslo?")
    assert "Several" in answer.text and "2005" in answer.text and not answer.entailed
    questions = "When did Kim first visit Oslo?", "When did Kim last visit Oslo?"
    assert [timeline.ask(each).value for each in questions] == ["2001", "2005"]
    assert timeline.ask("How many times did Kim visit Oslo?").value == "2"
    assert timeline.ask("Did Kim visit Oslo in 2005?").value == "yes"
    assert timeline.ask("Did Kim visit Oslo in 2003?").value == "no"


@pytest.mark.parametrize(("modifier", "value"), [("again", "yes"), ("sharply", "no")])
def test_a_repetition_implies_an_earlier_event(marked, modifier, value):
    text = f"Rents [rose|e1] {modifier} in [2015|t1 2015]."
    assert (
        Timeline(marked(text, "e1 IS_INCLUDED t1")).ask("Did rents rise before 2015?").value
        == value
    )


def test_a_length_runs_from_a_start_to_an_end(marked):
    text = (
        "The strike [began|e1] on [3 May 2020|t1 2020-05-03]. "
        "It [ended|e2] on [10 May 2020|t2 2020-05-10]. "
        "Kim [resigned|e3] on [5 May 2020|t3 2020-05-05]."
    )
    timeline = Timeline(marked(text, "e1 IS_INCLUDED t1, e2 IS_INCLUDED t2, e3 IS_INCLUDED t3"))
    assert timeline.ask("How long did the strike last?").value == "P7D"
    assert timeline.ask("When did the strike end?").value == "2020-05-10"
    assert timeline.ask("Did Kim resign during the strike?").value == "yes"
    assert timeline.ask("Did Kim resign after the strike?").value == "no"
    assert timeline.ask("Did Kim resign after the strike began?").value == "yes"


def test_each_clause_of_a_sentence_has_its_own_verb_and_date(marked):
    text = (
        "In [1990|t1 1990] Holm was [made|e1] a judge, "
        "and [the next year|t2 1991] she was [elected|e2] mayor."
    )
    answer = Timeline(marked(text, "e1 IS_INCLUDED t1, e2 IS_INCLUDED t2")).ask(
        "When did Holm become mayor?"
    )
    assert (answer.value, answer.text) == ("1991", "In 1991.")


def test_admission_and_discharge_bound_a_stay(marked):
    text = (
        "She was [admitted|e1] on [14 March 2021|t1 2021-03-14]. "
        "Aspirin was [started|e2] on admission and [stopped|e3] on [20 March|t2 2021-03-20]. "
        "She was [discharged|e4] on [22 March|t3 2021-03-22]."
    )
    links = "e1 IS_INCLUDED t1, e3 IS_INCLUDED t2, e4 IS_INCLUDED t3"
    timeline = Timeline(marked(text, links))
    assert timeline.ask("When was aspirin started?").value == "unknown"
    assert timeline.ask("How long was she in hospital?").value == "P8D"
    assert timeline.ask("Is she still in hospital?").value == "no"


def test_a_name_comes_with_its_description(marked):
    text = "Eva [married|e1] the painter Jean Roy in [1985|t1 1985]."
    answer = Timeline(marked(text, "e1 IS_INCLUDED t1")).ask("Who did Eva marry in 1985?")
    assert answer.value.endswith("Jean Roy")


def test_an_offset_gives_a_gap_without_a_date(marked):
    text = "The dam [burst|e1]. Kim [left|e2] [three days|t1 P3D offset=+P3D anchor=e1] later."
    timeline = Timeline(marked(text, "e2 IS_INCLUDED t1"))
    assert timeline.ask("How long after the dam burst did Kim leave?").value == "P3D"


def test_what_is_foreseen_is_asked_for_by_its_own_date(marked):
    text = "The bank [forecast|e1] a [slump|e2 pos=NOUN] in [2030|t1 2030]."
    timeline = Timeline(marked(text, "e1 BEFORE t0, e2 IS_INCLUDED t1", date="2024-03-06"))
    assert timeline.ask("What did the bank forecast in 2030?").value == "a slump"


@pytest.mark.parametrize("place", ["the UN", "the United Nations"])
def test_initials_and_accents_may_differ(marked, place):
    text = "Inés Díaz [joined|e1] the United Nations in [2001|t1 2001]."
    timeline = Timeline(marked(text, "e1 IS_INCLUDED t1"))
    assert timeline.ask(f"When did Ines Diaz join {place}?").value == "2001"


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("2020-03-03", "On 3 March 2020."),
        ("2020-03-03T09:15", "On 3 March 2020 at 09:15."),
        ("2020-03-03TEV", "On the evening of 3 March 2020."),
        ("2020-SU", "In the summer of 2020."),
        ("XXXX-03", "In March."),
    ],
)
def test_dates_in_words(marked, value, text):
    timeline = Timeline(marked(f"Kim [resigned|e1] [then|t1 {value}].", "e1 IS_INCLUDED t1"))
    answer = timeline.ask("When did Kim resign?")
    assert (answer.value, answer.text) == (value, text)


def test_a_life_in_brackets(marked):
    timeline = Timeline(marked("Eva Lind ([1815|t1 1815] – [1852|t2 1852]) was a painter."))
    assert timeline.ask("When was Lind born?").value == "1815"
    assert timeline.ask("When did Eva Lind die?").value == "1852"
    assert timeline.ask("When was Olle Lind born?").value == "unknown"


def test_a_slip_in_a_name_is_mended_and_said(marked):
    timeline = Timeline(marked("Halvorsen [resigned|e1] in [2001|t1 2001].", "e1 IS_INCLUDED t1"))
    answer = timeline.ask("When did Havlorsen resign?")
    assert answer.value == "2001" and "read as “Halvorsen”" in answer.text


@pytest.mark.skipif(not installed_wordnet(), reason="needs WordNet and the methods extra")
def test_a_gloss_ties_a_noun_to_a_verb(marked):
    timeline = Timeline(
        marked("Norvik [earned|e1] $5 million in [2001|t1 2001].", "e1 IS_INCLUDED t1")
    )
    answer = timeline.ask("What was Norvik's revenue in 2001?")
    assert (answer.value, answer.entailed) == ("$5 million", False)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("IS e1 BEFORE e2", "yes"),
        ("IS ei2 BEFORE ei1", "no"),
        ("is memo:e1 is_included t1?", "yes"),
        ("IS e4 BEFORE t0", "yes"),
        ("IS e10 AFTER e1", "unknown"),
        ("IS e99 AFTER e1", "unknown"),
        ("IS e1 NEAR e2", "unknown"),
    ],
)
def test_formal_questions(claim, question, value):
    answer = claim.ask(question)
    assert (answer.value, answer.kind) == (value, "formal")


@pytest.mark.parametrize(
    "question", ["", " \n", "???", "Tell a joke", "How is she?", "when " * 500]
)
def test_what_is_not_a_question_gets_examples(claim, question):
    answer = claim.ask(question)
    assert (answer.value, answer.kind, answer.evidence) == ("unknown", None, ())
    assert "When was the warehouse flooded?" in answer.text


def test_a_question_is_a_string(claim):
    with pytest.raises(timeloom.UsageError, match="a question is a string"):
        claim.ask(None)


@pytest.mark.parametrize(
    "documents", [[], [timeloom.Document(text="")], [timeloom.Document(text="…")]]
)
def test_a_timeline_without_events_does_not_tell(documents):
    examples = [pattern.example for _, pattern in load_language("en").patterns]
    assert {Timeline(documents).ask(each).value for each in examples} == {"unknown"}


def test_a_pipeline_of_ones_own_reads_the_question(claim, loom):
    assert claim.ask("When was the mill flooded?", timeloom.load(loom.network.directory)).entailed


WORDS = """
when how long many times who what which where why did was will has the a mill Berg she it flooded
work report begin end before after during between and or until since in 2020 May first last two
days ago happened do take , ( ' \ud800 \x1b of by to not
"""
OPENINGS = [" ".join(own.example.split()[:3]) for _, own in load_language("en").patterns]


@settings(max_examples=300)
@given(st.sampled_from(["", *OPENINGS]), st.lists(st.sampled_from(WORDS.split()), max_size=8))
def test_any_words_get_an_answer_with_true_quotes(claim, opening, words):
    answer = claim.ask(" ".join([opening, *words]))
    text = claim.documents[0].text
    assert answer.value and answer.text
    assert all(text[quote.start : quote.end] == quote.text for quote in answer.evidence)
    assert answer.value == "unknown" or answer.evidence


@pytest.mark.parametrize(
    ("first", "second", "unit", "expected"),
    [
        ("2020-03-03", "2020-03-10", None, ("P7D", True)),
        ("2020-03-03", "2020-03-17", "week", ("P2W", True)),
        ("1995-05-22", "1996", None, ("P1Y", False)),
        ("2020-03", "2021-05-09", None, ("P1Y2M", False)),
        ("2018-03-03", "2020-03-05", None, ("P2Y2D", True)),
        ("2020-03-03T09:12", "2020-03-03T10:05", None, ("PT53M", True)),
        ("XXXX-03-03", "XXXX-03-10", None, ("P7D", True)),
        ("2020", "2020-05", None, None),
        ("2021", "2020", None, None),
        ("XXXX-03-03", "2020-03-10", None, None),
    ],
)
def test_a_length_is_as_exact_as_its_ends(first, second, unit, expected):
    found = length_between(first, second, unit)
    assert (found and (str(found[0]), found[1])) == expected
