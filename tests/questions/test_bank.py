from timeloom import Timeline
from timeloom.questions.bank import generate
from timeloom.questions.bank.types import Contexts
from timeloom.questions.inquiry import Inquiry


def bank(*documents):
    return {item.question: item for item in generate(Timeline(documents))}


def test_questions_of_each_answer_type(claim):
    answers = {item.question: item.answer for item in generate(claim)}
    assert answers["When did Anna Berg report the damage?"] == "2020-03-05"
    assert answers["What did an assessor inspect in April 2020?"] == "the mill"
    assert answers["Why did the insurer reject the claim?"] == "because the roof was old"
    assert (
        answers["How long after a storm flooded the mill did Anna Berg report the damage?"] == "P2D"
    )
    assert not [question for question in answers if "sell" in question]


def test_the_bank_agrees_with_asking(claim):
    items = [item for item in generate(claim) if item.answer_type in ("YES_NO", "DATE", "ORDER")]
    assert len(items) > 30 and {"yes", "no"} < {item.answer for item in items}
    assert [claim.ask(item.question).value for item in items] == [item.answer for item in items]


def test_guessed_orders_give_no_questions(marked):
    text = "Kim [baked|e1] a cake. Lee [washed|e2] the car."
    links = "e1 BEFORE t0, e2 BEFORE t0, e1 BEFORE e2"
    either = "Did Kim bake a cake before or after Lee washed the car?"
    assert bank(marked(text, links))[either].answer == "before"
    assert either not in bank(marked(text, f"{links} 0.5"))


def test_a_clause_that_is_cut_short_gives_no_question(marked):
    items = bank(
        marked(
            "The group [began|e1] to fall apart in [1996|t1 1996]. Weakness [hurt|e2] the "
            "composite as well as the Nasdaq 100 Index, which [fell|e3] 1.4% in [1997|t2 1997].",
            "e1 IS_INCLUDED t1, e2 IS_INCLUDED t2, e3 IS_INCLUDED t2",
        )
    )
    cut = ("to fall?", "to fall in", "did as well as", "Did as well as")
    assert not [question for question in items if any(words in question for words in cut)]


def test_answers_span_documents(marked):
    items = bank(
        marked("Norvik [bought|e1] a mill in [2001|t1 2001].", "e1 IS_INCLUDED t1", "a"),
        marked("Norvik [sold|e1] a ship in [2004|t1 2004].", "e1 IS_INCLUDED t1", "b"),
    )
    item = items["How long after Norvik bought a mill did Norvik sell a ship?"]
    assert (item.answer, item.selection) == ("P3Y", "documents")
    assert [quote.source for quote in item.evidence] == ["a", "b"] and "fusion" in item.inference
    assert items["Who bought a mill in 2001?"].answer == "Norvik"
    assert items["What forms of transaction took place in 2001?"].answer == "Norvik bought a mill"


def test_a_type_grows_from_the_patterns_of_its_seeds(marked, loom):
    settings = "against the law", "outside the ministry", "for higher wages"
    text = " ".join(
        f"The workers [{verb}|e{row}{column}] {setting}."
        for row, verb in enumerate(("protested", "marched", "chanted"))
        for column, setting in enumerate(settings)
    )
    inquiry = Inquiry(Timeline(marked(f"{text} The cook [slept|e99] in a tent.")), loom)
    contexts = Contexts(inquiry.vocabulary)
    for number in inquiry.library.shelves[0].numbers:
        contexts.add(inquiry.library.sentence(number))
    protests = contexts.grown()["protest"]
    assert "chant" in protests and "sleep" not in protests
