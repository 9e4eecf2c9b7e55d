"""An answer must be about the person who is asked about, and what the text itself says of them."""

import pytest

from timeloom import Timeline

TEXTS = {
    "statement": (
        "I, Helen Okafor, make this statement. My manager was Peter Lund until he retired in "
        "March 2022. An inspector visited the site on 15 March 2023 and interviewed me. "
        "I was dismissed on 21 April 2023."
    ),
    "referral": (
        "Dear Dr Shah,\n\nThank you for seeing Mrs Amina Yusuf. She noticed a lump in her left "
        "breast in January 2023. She underwent a lumpectomy on 16 March 2023. Her mother was "
        "diagnosed with ovarian cancer in 1998. Mrs Yusuf resigned in May 2023."
    ),
    "summary": (
        "Discharge summary\n\nMr Novak is a 67-year-old man who was admitted on 11 May 2023. "
        "His father died of a heart attack in 1985. He stopped smoking in 2014."
    ),
    "life": (
        "Ingrid Halvorsen was a chemist. In Paris she met Louis Garnier. They married in 1930 and "
        "divorced in 1938. Their son Paul was born in 1933. Her brother Erik won a medal in 1963. "
        "She retired in 1972."
    ),
    "case": (
        "The trial was scheduled for 3 June 2024 but has been postponed to 17 September. "
        "Prosecutors allege that Mark Dole stole the painting on 4 March 2023 and sold it in "
        "April 2023. Dole was arrested on 2 May 2023. His sister Ann was questioned in June 2023. "
        "She moved to Leeds in 2024. A judge ended a strike that began in July 2023."
    ),
}


@pytest.fixture(scope="module")
def timelines(loom):
    return {name: Timeline(loom(text, "2024-05-01")) for name, text in TEXTS.items()}


@pytest.mark.parametrize(
    ("text", "question", "value"),
    [
        ("statement", "When was Okafor dismissed?", "2023-04-21"),
        ("statement", "Who was dismissed in April 2023?", "Helen Okafor"),
        ("statement", "When did Lund retire?", "2022-03"),
        ("statement", "When did Okafor retire?", "unknown"),
        ("statement", "When did the inspector interview Peter Lund?", "unknown"),
        ("referral", "When did Mrs Yusuf have a lumpectomy?", "2023-03-16"),
        ("referral", "When did Dr Shah have a lumpectomy?", "unknown"),
        ("referral", "When did Mr Yusuf have a lumpectomy?", "unknown"),
        ("referral", "When did Mr Yusuf resign?", "unknown"),
        ("referral", "When was her mother diagnosed with cancer?", "1998"),
        ("referral", "When was Mrs Yusuf diagnosed with cancer?", "unknown"),
        ("referral", "When did she notice a lump in her left breast?", "2023-01"),
        ("referral", "When did she notice a lump in her right breast?", "unknown"),
        ("summary", "When was the patient admitted?", "2023-05-11"),
        ("summary", "When did Mr Novak quit smoking?", "2014"),
        ("summary", "When did his father have a heart attack?", "1985"),
        ("summary", "When did Mr Novak have a heart attack?", "unknown"),
        ("summary", "When did he die?", "unknown"),
        ("life", "When did Halvorsen retire?", "1972"),
        ("life", "When did Erik retire?", "unknown"),
        ("life", "When did Paul marry?", "unknown"),
        ("life", "Did she win a medal?", "unknown"),
        ("life", "Was she married in 1935?", "yes"),
        ("life", "Was she married in 1950?", "no"),
        ("life", "Did she marry in 1935?", "no"),
        ("life", "Was she retired in 1980?", "unknown"),
        ("case", "When did Ann move to Leeds?", "2024"),
        ("case", "When did Mark move to Leeds?", "unknown"),
        ("case", "When will the trial take place?", "2024-09-17"),
        ("case", "Did Dole steal the painting?", "unknown"),
        ("case", "Did Dole sell the painting in April 2023?", "unknown"),
        ("case", "Who stole the painting?", "unknown"),
        ("case", "Who allegedly stole the painting?", "Mark Dole"),
        ("case", "Was Dole arrested after the painting was stolen?", "yes"),
        ("case", "When did the strike begin?", "2023-07"),
    ],
)
def test_answers(timelines, text, question, value):
    assert timelines[text].ask(question).value == value


def test_possessor_in_a_question_is_not_its_subject(marked):
    text = "The bank [wrote|e1] to the tenant. The bank [replied|e2] to a lawyer."
    timeline = Timeline(marked(text))
    assert timeline.ask("Did the tenant reply to the bank's letter?").value == "unknown"
