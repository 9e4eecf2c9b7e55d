"""What a Swedish rule's own examples can't show."""

import json
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import timeloom
from timeloom.model.timex_scores import TimexScores
from timeloom.segments import split_sentences
from timeloom.times import Tagger
from timeloom.times.datelines import find_stated_date
from timeloom.times.grammar.examples import EXAMPLE_DATE

TAGGER = Tagger("sv")
RULES = [production for production in TAGGER.grammar.productions if not production.is_word]
PAST, FUTURE = TimexScores(0.5, 0.96, 0.02, 0.02), TimexScores(0.5, 0.02, 0.02, 0.96)
ONES = ["", "ett", "två", "tre", "fyra", "fem", "sex", "sju", "åtta", "nio"]
TEENS = "tio elva tolv tretton fjorton femton sexton sjutton arton nitton"
TENS = "tjugo trettio fyrtio femtio sextio sjuttio åttio nittio"


def find_times(text, date=EXAMPLE_DATE, scores=None):
    classifier = scores and (lambda spans: [scores] * len(spans))
    return TAGGER.anchor(text, TAGGER.find(text, split_sentences(text, "sv"), classifier), date)


def format_values(*arguments, **options):
    return " ".join(time.value for time in find_times(*arguments, **options))


def spell_number(number):
    hundreds, rest = divmod(number, 100)
    below_twenty = ONES + TEENS.split()
    tail = below_twenty[rest] if rest < 20 else TENS.split()[rest // 10 - 2] + ONES[rest % 10]
    return (below_twenty[hundreds] + "hundra" if hundreds else "") + tail


def test_every_feast_has_a_day():
    feasts = next(
        production.source for production in RULES if production.name == "feast-alone"
    ).file.words["feast"]
    for name in "|".join(feasts.values()).split("|"):
        (time,) = find_times(f"{name} 2023")
        assert time.value.startswith("2023") and "X" not in time.value, name


@settings(max_examples=60, derandomize=True)
@given(st.integers(2, 1999))
def test_numbers_are_written_as_one_word(number):
    assert format_values(f"Det tog {spell_number(number)} dagar.") == f"P{number}D"


@pytest.mark.parametrize(
    "text",
    [
        "Jag går i vår skola, och han kom i tid.",
        "Jans syster Maj Berg odlar majs.",
        "De åt julmiddag och söndagsmiddag i vardagsrummet.",
        "Ring 070-123 45 67 eller 08-1999 2004.",
        "Bolaget har org.nr 556012-1990, och han personnummer 19850312-1234.",
        "Se prop. 1997/98:45, SOU 2019:12 och 3 kap. 5 §.",
        "Matchen slutade 3-1, efter 2–0.",
        "Han ledde med 1.23 och sprang på 3.45,12.",
        "En 45-årig man i 30-årsåldern körde en Volvo 740 i 110 km/h på väg 1912.",
        "Den kostar 1 999 kr, 1999:- eller 19.50 kronor.",
        "Omkring 2000 soldater och 1500 hästar gick över.",
        "Han tog andra plats, och tre av fyra kom.",
    ],
)
def test_no_time(text):
    assert format_values(text) == ""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Det small strax efter klockan 16.30 på tisdagseftermiddagen.", "2024-06-11T16:30"),
        ("Vid halv åtta-tiden på fredagskvällen krockade två bilar.", "2024-06-07T19:30"),
        ("Klockan 02.15 natten till söndagen larmades polisen.", "2024-06-09T02:15"),
        ("Det brann vid 06-tiden natten mot i dag.", "2024-06-12T06:00"),
        ("Larmet kom 2021-01-05 kl 23.05.", "2021-01-05T23:05"),
        ("Larmet kom den 5/1 2021 klockan 7:05.", "2021-01-05T07:05"),
        ("Larmet kom kl. 06:45 den 14 september 2023.", "2023-09-14T06:45"),
        ("Den stängdes i måndags, i tisdags och i lördags.", "2024-06-10 2024-06-11 2024-06-08"),
        ("I MORGON, Ifjol och imorse.", "2024-06-13 2023 2024-06-12TMO"),
        ("Hon föddes den 3 maj 1950 och dog 12/4 2020.", "1950-05-03 2020-04-12"),
        ("Mötet är på fredag klockan 10-12.", "2024-06-14T10:00 2024-06-14T12:00"),
        ("Vi ses klockan 14 på tisdag eftermiddag.", "2024-06-18T14:00"),
        ("Under natten till fredag väntas snö.", "2024-06-13TNI"),
        ("Olyckan ska ha skett på torsdagen.", "2024-06-06"),
        ("Det var för ett och ett halvt år sedan.", "2022-12"),
        ("Det föll den 4\nmars 2021.", "2021-03-04"),
        (
            "Sommaren 1962 flyttade de. Samma höst började han. Våren därpå slutade han.",
            "1962-SU 1962-FA 1963-SP",
        ),
        (
            "Han kom den 3 maj 2020. Nästa kväll ringde han. Två dagar senare for han.",
            "2020-05-03 2020-05-04TEV 2020-05-06",
        ),
        ("Kriget bröt ut i juli 1914. I september stod slaget.", "1914-07 1914-09"),
        ("Han skrev den 3 maj 2020: ”Jag kom i går.”", "2020-05-03 2020-05-02"),
        ("Han skrev den 3 maj 2020: »Jag kom i går.»", "2020-05-03 2020-05-02"),
    ],
)
def test_values(text, expected):
    assert format_values(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Bussen voltade på torsdagen.", "2024-06-06"),
        ("I augusti stängdes bron.", "2023-08"),
        ("Bron ska öppnas i april.", "2025-04"),
        ("Det har snöat i natt.", "2024-06-11TNI"),
        ("Vi sågs i fredags och ses på måndag.", "2024-06-07 2024-06-17"),
    ],
)
@pytest.mark.parametrize("scores", [PAST, FUTURE])
def test_the_words_outrank_the_network(text, expected, scores):
    assert format_values(text, scores=scores) == expected


def test_the_network_settles_what_the_words_leave_open():
    text = "Det snöar i natt. Förhör på fredagen."
    assert format_values(text, scores=PAST) == "2024-06-11TNI 2024-06-07"
    assert format_values(text, scores=FUTURE) == "2024-06-12TNI 2024-06-14"


def test_last_summer_may_be_ending():
    assert [format_values("i somras", date) for date in ("2024-07-01", "2024-08-25")] == [
        "2023-SU",
        "2024-SU",
    ]


def test_no_date_is_guessed():
    assert format_values("Det brann i natt, i förrgår och i somras.", None) == (
        "XXXX-XX-XXTNI XXXX-XX-XX XXXX-SU"
    )


def test_separate_accents_and_soft_hyphens_change_nothing():
    text = "På lördagsförmiddagen och vid tvåtiden i förrgår och för åtta år sedan. Hon är 45 år."
    saved = unicodedata.normalize("NFD", text).replace("middag", "mid\u00addag")
    assert format_values(saved) == format_values(text) == "2024-06-08TMO 2024-06-10T14:00 2016"
    assert all(saved[time.start : time.end] == time.text for time in find_times(saved))


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("Umeå den 3 maj 2024", "2024-05-03"),
        ("Datum: 2024-05-03", "2024-05-03"),
        ("Publicerad 3 maj 2024", "2024-05-03"),
        ("Född den 3 maj 1950", None),
    ],
)
def test_stated_date(head, expected):
    assert find_stated_date(TAGGER, f"{head}\n\nBron stängdes i går.") == expected


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [("i förrgår", "2024-03-04"), ("3/5", "2024-05-03"), ("8.30", "2024-03-06T08:30")],
)
def test_normalize(phrase, expected):
    assert timeloom.normalize(phrase, lang="sv", date="2024-03-06").value == expected


def test_one_locale_serves_every_language():
    assert timeloom.normalize("03/04/2020", locale="sv-SE").value == "2020-04-03"
    assert timeloom.normalize("03/04/2020", lang="sv", locale="en-US").value == "2020-04-03"


def test_a_term_joins_compounds(tmp_path):
    terms = tmp_path / "terms.toml"
    terms.write_text('[words.feast]\n"on(month=9, day=14)" = "grundardagen"', encoding="utf-8")
    time = timeloom.normalize("grundardagens", lang="sv", date="2024-09-20", terms=terms)
    assert time.value == "2024-09-14"


def test_reported_faults(shared):
    lines = (shared / "cases" / "times.jsonl").read_text(encoding="utf-8").splitlines()
    cases = [case for case in map(json.loads, lines) if case["lang"] == "sv"]
    assert cases
    for case in cases:
        times = find_times(case["text"], case["date"])
        for time, expected in zip(times, case["expect"], strict=True):
            assert expected["text"] in time.text, case["id"]
            assert (time.type, time.value) == (expected["type"], expected["value"]), case["id"]
