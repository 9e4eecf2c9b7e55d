"""Swedish text through the shipped Swedish model."""

import unicodedata

import pytest

import timeloom
from timeloom.document import Document
from timeloom.events.lexicon import load_lexicon
from timeloom.lang import list_languages
from timeloom.model.directory import SHIPPED
from timeloom.segments import detect_language, split_sentences
from timeloom.timeline.entries import join_spans

BUS = (
    "En bussolycka i södra Afghanistan krävde på torsdagen 20 dödsoffer. Ytterligare 39 personer "
    "skadades i olyckan. Bussen var på väg från Kandahar mot huvudstaden Kabul när den under en "
    "omkörning körde av vägbanan och voltade, meddelade general Salim Khan, biträdande polischef "
    "i Kandahar."
)


@pytest.fixture(scope="module")
def swedish():
    return timeloom.load("sv")


@pytest.fixture(scope="module")
def events_of(swedish):
    return lambda text, date=None: {e.text: e for e in reversed(swedish(text, date).events)}


@pytest.mark.parametrize("lang", list_languages())
def test_each_language_has_every_word_class_and_a_small_model_with_a_card(lang):
    assert load_lexicon(lang).classes.keys() == load_lexicon("en").classes.keys()
    assert sum(path.stat().st_size for path in (SHIPPED / lang).iterdir()) < 30_000_000
    assert "research only" in (SHIPPED / lang / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "sentences",
    [
        ["Det hände kl. 14.30 den 3 jan. 2020.", "Bl.a. Anna skadades."],
        ["Det var i maj.", "Vi kom, sa hon.", "Åtta gick hem."],
        ["Vad hände? frågade han.", "Dr. Ek kom ca. 5 min. senare."],
    ],
)
def test_sentences(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in split_sentences(text, "sv")] == sentences


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        (BUS, "sv"),
        ("Bilen välte på torsdagen.", "sv"),
        ("Han Solo met Jag at the Café på hörnet in May.", "en"),
        ("Ferry returns", "en"),
        ("", "en"),
    ],
)
def test_a_language_is_recognised_only_where_it_is_clear(text, lang):
    assert detect_language(text) == lang


@pytest.mark.parametrize("noun", ["olyckan", "bussolyckor", "frontalkrocken", "mötet", "valet"])
def test_event_nouns_are_known_in_their_forms_and_compounds(noun):
    assert load_lexicon("sv").is_event_noun(noun)


@pytest.mark.parametrize("noun", ["lyckan", "urvalet", "ledamöter", "blandning", "brandkåren"])
def test_words_that_only_resemble_them_are_not(noun):
    assert not load_lexicon("sv").is_event_noun(noun)


def test_the_bus_report(events_of):
    events = events_of(BUS, "2004-07-08")
    events = {text.split()[0]: event for text, event in events.items()}
    assert list(reversed(events)) == [
        *("bussolycka", "krävde", "skadades", "olyckan", "var"),
        *("omkörning", "körde", "voltade", "meddelade"),
    ]
    assert events["krävde"].when == "2004-07-08"
    assert events["omkörning"].rank < events["körde"].rank < events["voltade"].rank
    assert (events["var"].class_, events["körde"].class_) == ("STATE", "OCCURRENCE")


@pytest.mark.parametrize(
    ("text", "word", "tense", "aspect"),
    [
        ("Hon köpte ett hus.", "köpte", "PAST", "NONE"),
        ("Hon har köpt ett hus.", "köpt", "PRESENT", "PERFECTIVE"),
        ("Hon hade köpt ett hus.", "köpt", "PAST", "PERFECTIVE"),
        ("Hon ska köpa ett hus.", "köpa", "FUTURE", "NONE"),
    ],
)
def test_a_verb_group_has_its_finite_verbs_tense(events_of, text, word, tense, aspect):
    assert [(e.text, e.tense, e.aspect) for e in events_of(text).values()] == [
        (word, tense, aspect)
    ]


@pytest.mark.parametrize(
    ("text", "word", "status"),
    [
        ("Föraren bromsade inte.", "bromsade", "negated"),
        ("Ingen skadades i olyckan.", "skadades", "negated"),
        ("Han körde vidare utan att stanna.", "stanna", "negated"),
        ("Han stannade inte utan körde vidare.", "körde", "actual"),
        ("Han släpptes inte förrän på torsdagen.", "släpptes", "actual"),
        ("Hon vägrade att betala.", "betala", "negated"),
        ("Bilen höll på att välta.", "välta", "negated"),
        ("Om det snöar stänger vi vägen.", "stänger", "hypothetical"),
        ("Vi fick larm om att en bil hade voltat.", "voltat", "actual"),
        ("Vi fick larm om olyckan.", "olyckan", "actual"),
        ("Hon ringde polisen efter att ha sett bilen.", "sett", "actual"),
        ("Han stannade för att hjälpa dem.", "hjälpa", "planned"),
        ("Han greps för att han körde för fort.", "körde", "actual"),
        ("Polisen kunde gripa mannen.", "gripa", "actual"),
        ("Han kunde ha dött.", "dött", "hypothetical"),
        ("Vi ska sälja huset.", "sälja", "planned"),
        ("Betalade han hyran?", "Betalade", "hypothetical"),
        ("Han hade antingen hoppat eller fallit från rampen.", "fallit", "hypothetical"),
        ("Han hoppade eller föll från bron.", "hoppade", "hypothetical"),
        ("Tjugo personer dödades eller skadades.", "dödades", "actual"),
        ("Försäljningen gick i stöpet.", "Försäljningen", "negated"),
        ("Mötet uteblev.", "Mötet", "negated"),
        ("Oppositionen krävde ministerns avgång.", "avgång", "hypothetical"),
        ("Olyckan krävde en stor räddningsinsats.", "räddningsinsats", "actual"),
    ],
)
def test_status(events_of, text, word, status):
    assert events_of(text)[word].status == status


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("Mannen ska ha kört för fort.", "en onämnd källa"),
        ("Polisen säger att mannen har kört för fort.", "Polisen"),
        ("Enligt polisen har mannen kört för fort.", "polisen"),
    ],
)
def test_hearsay_names_its_source(events_of, text, source):
    event = events_of(text)["kört"]
    assert (event.status, event.attributed_to) == ("actual", source)


@pytest.mark.parametrize(
    ("text", "word", "clause"),
    [
        ("Jag sprang till kajen, där jag hittade Omar.", "hittade", "jag hittade Omar"),
        ("Han lades in efter att ha ramlat.", "ramlat", "Han lades in efter att ha ramlat"),
    ],
)
def test_clause(events_of, text, word, clause):
    assert join_spans(text, events_of(text)[word].clause) == clause


def test_a_date_reaches_the_clause_that_it_introduces(events_of):
    text = "Han betalade hyra till mars 2020, då restaurangen stängde."
    assert events_of(text)["stängde"].when == "2020-03"


def test_a_copulas_event_takes_in_its_predicate(events_of):
    (event,) = events_of("Föraren var inte berusad.").values()
    assert (event.text, event.class_, event.status) == ("var inte berusad", "STATE", "negated")


def test_a_preposition_gives_a_date_or_a_length(swedish):
    document = swedish("Hon flyttade i maj 2020. Hon väntade i tre veckor.")
    stated = [link.relation for link in document.links if link.origin == "syntax"]
    assert sorted(stated) == ["DURING", "IS_INCLUDED"]


def test_decomposed_letters_give_the_same_events(swedish):
    text = "Han vägrade att betala efter mötet."
    composed, decomposed = (swedish(unicodedata.normalize(form, text)) for form in ("NFC", "NFD"))
    assert [e.status for e in decomposed.events] == [e.status for e in composed.events]
    assert len(composed.events) == 3


@pytest.mark.parametrize("workers", [1, 2])
def test_a_collection_mixes_languages(swedish, workers):
    texts = [
        Document(text="She left yesterday."),
        Document(lang="sv-SE", text="Hon reste i förrgår."),
        Document(id="lettre", lang="fr", text="Elle part."),
    ]
    errors = []
    pipeline = timeloom.load("en", locale="en-GB")
    found = list(pipeline.pipe(texts, date="2024-03-06", workers=workers, on_error=errors.append))
    assert [(each.lang, each.events[0].when) for each in found] == [
        ("en", "2024-03-05"),
        ("sv", "2024-03-04"),
    ]
    assert list(map(str, errors)) == ["lettre: unsupported language 'fr': choose from en, sv"]


def test_two_sources_of_one_event_share_an_entry(swedish):
    texts = ["Nordbygg AB sålde fastigheten den 3 maj 2021.", "Nordbygg sålde fastigheten i går."]
    documents = [
        swedish(Document(id=str(n), text=text), "2021-05-04") for n, text in enumerate(texts)
    ]
    assert [(entry.when, len(entry.also)) for entry in timeloom.Timeline(documents)] == [
        ("2021-05-03", 1)
    ]
