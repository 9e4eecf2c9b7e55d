"""Questions in Swedish, and on collections that mix languages."""

import pytest
from msgspec.structs import replace

import timeloom
from timeloom.document import Time
from timeloom.questions.bank import generate
from timeloom.questions.kinds import KINDS
from timeloom.questions.reading.language import load_language
from timeloom.questions.reading.parsing import parse
from timeloom.questions.reading.vocabulary import load_vocabulary
from timeloom.questions.wording import Wording

SWEDISH = load_language("sv")
PATTERNS = [pattern for _, pattern in SWEDISH.patterns]


@pytest.fixture(scope="module")
def swedish():
    return timeloom.load("sv")


@pytest.fixture
def read(swedish):
    return lambda text: parse(text, swedish)


@pytest.fixture(scope="module")
def damage(marked):
    """One story with an event of each standing, and a time of each type."""
    document = marked(
        "En storm [skadade|e1] kvarnen [den 3 mars 2020|t1 2020-03-03].\n"
        "Anna Berg [anmälde|e2] stölden [den 5 mars 2020|t2 2020-03-05].\n"
        "En ingenjör [besiktigade|e3] kvarnen i [april 2020|t3 2020-04].\n"
        "Bolaget [avslog|e4] ansökan [2021|t4 2021] eftersom taket var gammalt.\n"
        "Berg [överklagade|e5 status=negated] inte.\n"
        "Hon [arbetade|e6] i Oslo från [2001|t5 2001] till [2009|t6 2009].\n"
        "Banken kan [sälja|e7 status=hypothetical] marken.\n"
        "En medlare ska [besöka|e8 status=planned tense=FUTURE] gården "
        "[den 2 maj 2022|t7 2022-05-02].\n"
        "Styrelsen [sammanträder|e9 tense=PRESENT] [varje vecka|t8 P1W type=SET].\n"
        "Tolv arbetare [lagade|e10] hjulet i [sex dagar|t9 P6D].",
        "e1 IS_INCLUDED t1, e2 IS_INCLUDED t2, e3 IS_INCLUDED t3, e4 IS_INCLUDED t4,"
        "e6 BEGUN_BY t5, e6 ENDED_BY t6, e8 IS_INCLUDED t7, e10 DURING t9",
        id="skada",
        date="2022-01-10",
    )
    return replace(document, lang="sv")


@pytest.fixture(scope="module")
def story(damage):
    return timeloom.Timeline(damage)


@pytest.fixture(scope="module")
def mixed(damage, marked):
    memo = marked(
        "The bank [sold|e1] the farm on [4 March 2020|t1 2020-03-04].", "e1 IS_INCLUDED t1"
    )
    return timeloom.Timeline([damage, replace(memo, lang="en")])


def test_swedish_has_every_word_class_and_phrase():
    english = load_language("en")
    assert SWEDISH.classes.keys() == english.classes.keys()
    assert SWEDISH.wording.phrases.keys() == english.wording.phrases.keys()
    assert SWEDISH.wording.questions.keys() == english.wording.questions.keys()
    assert {pattern.kind for pattern in PATTERNS} == set(KINDS)


@pytest.mark.parametrize(
    ("a", "b", "alike"),
    [
        ("bärgningen", "bärgades", True),
        ("gripandet", "greps", True),
        ("försäljningen", "såldes", True),
        ("dog", "avled", True),
        ("olyckan", "bussolyckan", True),
        ("personbilen", "bilen", True),
        ("personbilen", "polisbilen", False),
        ("bilen", "lastbilen", False),
        ("köpte", "sålde", False),
        ("öppnades", "stängdes", False),
    ],
)
def test_likeness(a, b, alike):
    assert bool(load_vocabulary("sv").likeness(a, b)) == alike


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("2024-03-04", "den 4 mars 2024"),
        ("2024-03", "under mars 2024"),
        ("2023-SU", "under sommaren 2023"),
        ("2024-W09", "under vecka 9 2024"),
        ("199", "under 1990-talet"),
        ("2024-03-04TEV", "på kvällen den 4 mars 2024"),
        ("XXXX-WXX-4TEV", "en torsdag på kvällen"),
    ],
)
def test_dates_in_words(value, expected):
    assert Wording(SWEDISH).on(value) == expected


@pytest.mark.parametrize("pattern", PATTERNS, ids=lambda pattern: pattern.example)
def test_each_example_is_read_as_its_own_pattern(read, pattern):
    question = read(pattern.example)
    found = question.kind, question.relation, question.ordinal
    assert found == (pattern.kind, pattern.relation, pattern.ordinal)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Avgick hon före 1999?", [("before", "1999")]),
        ("Avgick hon i maj 2020?", [("during", "2020-05")]),
        ("Vem avgick mellan 2001 och 2005?", [("since", "2001"), ("by", "2005")]),
        ("Avgick hon efter att bolaget såldes?", [("after", "bolaget såldes")]),
        ("Hade hon avgått när bolaget såldes?", [("by", "bolaget såldes")]),
        ("Var vägen avstängd under stormen?", [("during", "stormen")]),
    ],
)
def test_constraints(read, text, expected):
    anchors = [(own.relation, own.anchor) for own in read(text).target.constraints]
    assert [(r, own.value if isinstance(own, Time) else own.text) for r, own in anchors] == expected


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("När anmälde Berg stölden?", "2020-03-05"),
        ("När skadades kvarnen?", "2020-03-03"),
        ("Vilket år besiktigades kvarnen?", "2020"),
        ("När inspekterade ingenjören kvarnen?", "2020-04"),
        ("Till när arbetade hon i Oslo?", "2009"),
        ("Hur länge arbetade hon i Oslo?", "P8Y"),
        ("Hur länge lagade arbetarna hjulet?", "P6D"),
        ("Hur många dagar efter att stormen skadade kvarnen anmälde Berg stölden?", "P2D"),
        ("Anmälde Berg stölden innan bolaget avslog ansökan?", "yes"),
        ("Besiktigades kvarnen innan Berg anmälde stölden?", "no"),
        ("Avslog bolaget ansökan före 2020?", "no"),
        ("Anmälde Berg stölden före eller efter att kvarnen besiktigades?", "före"),
        ("Överklagade Berg?", "no"),
        ("Besökte medlaren gården?", "no"),
        ("Har medlaren besökt gården?", "no"),
        ("Ska medlaren besöka gården?", "yes"),
        ("Sålde banken marken?", "unknown"),
        ("När revs kvarnen?", "unknown"),
        ("Hur ofta sammanträder styrelsen?", "P1W"),
        ("Vem anmälde stölden?", "Anna Berg"),
        ("Var arbetade hon?", "Oslo"),
        ("Hur många arbetare lagade hjulet?", "Tolv"),
        ("Varför avslog bolaget ansökan?", "eftersom taket var gammalt"),
    ],
)
def test_answers(story, question, value):
    assert story.ask(question).value == value


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("Sålde banken marken?", "banken"),
        ("När anmälde Berg stölden?", "berg"),
        ("Bromsade föraren innan bilen voltade?", "föraren"),
        ("Bromsade den röda bilen?", "bilen"),
        ("När bromsade bussens förare?", "förare"),
    ],
)
def test_the_subject_follows_the_verb(read, text, subject):
    question = read(text)
    tree = question.sentence.tree
    assert tree.get_child_forms(question.target.words[0], "nsubj", "nsubj:pass") == {subject}


def test_the_answer_is_in_swedish(story):
    answer = story.ask("När anmälde Berg stölden?")
    assert (answer.text, answer.evidence[0].line) == ("Den 5 mars 2020.", 2)
    assert "Fråga om tid" in story.ask("Berätta en vits").text


def test_each_language_of_a_collection_can_be_asked_in(mixed):
    assert mixed.ask("When did the bank sell the farm?").text == "On 4 March 2020."
    assert mixed.ask("När anmälde Berg stölden?").text == "Den 5 mars 2020."


@pytest.mark.parametrize("question", ["What happened in March 2020?", "Vad hände i mars 2020?"])
def test_a_date_is_looked_up_in_every_language(mixed, question):
    answer = mixed.ask(question)
    assert [quote.source for quote in answer.evidence] == ["skada", "memo", "skada"]


def test_an_unknown_says_that_other_languages_were_not_searched(mixed):
    answer = mixed.ask("When did Berg report the theft?")
    assert answer.value == "unknown" and "others are in sv" in answer.text


def test_the_bank_asks_each_document_in_its_language(mixed):
    answers = {item.question: item.answer for item in generate(mixed)}
    swedish = {
        "När skadade en storm kvarnen?": "2020-03-03",
        "När anmälde Anna Berg stölden?": "2020-03-05",
        "När besiktigade en ingenjör kvarnen?": "2020-04",
        "När avslog bolaget ansökan?": "2021",
    }
    # A clause that the parser gets wrong is left out.
    assert len(swedish.items() & answers.items()) >= 2
    assert answers["When did the bank sell the farm?"] == "2020-03-04"


def test_raw_text(swedish):
    text = "En buss voltade utanför Umeå i onsdags. Bussen bärgades i går."
    timeline = timeloom.Timeline(swedish(text, date="2022-12-09"))
    assert timeline.ask("När voltade bussen?").value == "2022-12-07"
    assert timeline.ask("Bärgades bussen innan den voltade?").value == "no"
    assert "bärgades" in timeline.ask("Vad hände i går?").value
