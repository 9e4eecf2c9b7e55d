"""From report to template. Each case runs with the shipped model, and with no model's help."""

import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import timeloom
from timeloom import Document, Event, InputError, Link, Time
from timeloom.events.tree import Tree
from timeloom.lang import list_languages
from timeloom.scene import Scene
from timeloom.scene.kinds import COLORS, KINDS
from timeloom.scene.reading.report import fill_template
from timeloom.scene.reading.vocabulary import load_vocabulary
from timeloom.segments import detect_language, split_sentences, split_words

load = cache(timeloom.load)
DATED = tomllib.loads(Path(__file__).with_name("dated.toml").read_text(encoding="utf-8"))


def without_a_parse(document, lang):
    """No word has a tag or a head."""
    words = split_words(document.text, split_sentences(document.text, lang), lang)
    tree = Tree(words, ["X"] * len(words), list(range(len(words))), ["dep"] * len(words))
    return fill_template(document, tree, lang)


@pytest.fixture(params=["model", "blind"])
def read(request):
    if request.param == "model":
        return lambda text, lang: Scene.from_report(text, load(lang)).template
    return lambda text, lang: without_a_parse(Document(text=text), lang)


def story(template):
    """An implied participant has a star."""
    names = {
        each.id: each.id.replace(" ", "") + "*" * each.implied for each in template.participants
    }
    events = (each for each in template.events if each.type != "drive")
    return ", ".join(" ".join([each.type, *map(names.get, each.parties)]) for each in events)


def test_the_paper_s_bus_report_in_both_languages(shared):
    section = (shared / "papers" / "examples.md").read_text().partition("Carsim's bus report")[2]
    for text in re.findall(r"^> (.+)", section, re.MULTILINE)[:2]:
        template = Scene.from_report(text, load(detect_language(text)), "2004-07-08").template
        assert story(template) == "overtake bus car*, leave_road bus, overturn bus"
        assert template.when == "2004-07-08" and template.place.endswith(" Afghanistan")
        assert {each.sentence for each in template.events} == {3}


SWEDISH = {
    "I en kurva körde bussen av vägen. Sedan välte den.": "leave_road bus, overturn bus",
    "På E4 rammade en lastbil en buss.": "collide truck bus",
    "En bil och en traktor krockade.": "collide car tractor",
    "En cyklist blev påkörd.": "collide car* bicycle",
    "En cyklist blev påkörd. Lastbilen svängde höger.": "turn truck, collide truck bicycle",
    "En kvinna körde på en älg.": "collide car* moose",
    "Mannen körde av vägen. Lastbilen voltade.": "leave_road truck, overturn truck",
    "En buss körde in i en bil så att den voltade.": "collide bus car, overturn car",
    "En buss körde in i en bil som voltade.": "collide bus car, overturn car",
    "Bussen välte efter att ha krockat med en bil.": "collide bus car, overturn bus",
    "Bilen voltade under en omkörning.": "overtake car1 car2*, overturn car1",
    "Bilen körde av vägen och in i ett träd.": "leave_road car, collide car tree",
    "Bilen krockade inte men välte.": "overturn car",
    "Bussen hann inte bromsa och körde på en bil.": "collide bus car",
    "Bussen kunde inte undvika att köra på en bil.": "collide bus car",
    "Bussen välte. Den kunde ha krockat med en bil.": "overturn bus",
    "Bussen välte och var nära att köra på en cyklist.": "overturn bus",
    "Norr om Sveg körde en bil av vägen.": "leave_road car",
    "Polisen fick larm om en buss som hade vält.": "overturn bus",
    "Bilisten körde på cyklisten, som föll omkull.": "collide car bicycle, overturn bicycle",
    "En lastbil körde in i en bil, som i sin tur välte.": "collide truck car, overturn car",
    "Mannen körde av vägen. Ambulansen körde honom till sjukhus.": "leave_road car*",
    "Bilen krockade med en buss. Bussen gick av vägen.": "collide car bus, leave_road bus",
    "Bussen välte. Den hade strax innan kört om en bil.": "overtake bus car, overturn bus",
    "En taxi rammade en personbil. Personbilen välte.": "collide car1 car2, overturn car2",
    "Föraren tappade därefter kontrollen och bussen hamnade på en åker.": "leave_road bus",
    "En flicka på moped körde in i en stolpe.": "collide moped pole",
    "En lastbil körde in i järnvägsbron och välte.": "collide truck bridge, overturn truck",
    "En buss fastnade under en viadukt.": "collide bus bridge",
    "En bil körde på bron när den krockade med en buss.": "collide car bus",
    "En bil körde av bron.": "leave_road car",
    "En bil körde in i Örebro och voltade.": "overturn car",
    "En man hade krockat med en älg.": "collide car* moose",
}
ENGLISH = {
    "The bus hit a tree. It then overturned.": "collide bus tree, overturn bus",
    "A van was hit by a lorry.": "collide truck van",
    "A car and a tractor collided.": "collide car tractor",
    "The truck driver ran over a pedestrian.": "collide truck pedestrian",
    "After overtaking a van, the car left the road.": "overtake car van, leave_road car",
    "The car overturned after it hit a wall.": "collide car wall, overturn car",
    "The bus did not overturn, but it hit a fence.": "collide bus fence",
    "The van braked to avoid hitting a cyclist and overturned.": "brake van, overturn van",
    "A bus hit a car, which overturned.": "collide bus car, overturn car",
    "A tractor-trailer jackknifed on I-80 and struck the guardrail.": "collide truck barrier",
    "A van hit a bus. Both vehicles overturned.": "collide van bus, overturn van, overturn bus",
    "A van hit a bus. The bus came to rest in a field.": "collide van bus, leave_road bus",
    "A van collided with a low bridge and overturned.": "collide van bridge, overturn van",
    "A lorry drove into Tower Bridge.": "collide truck bridge",
    "A truck got stuck under a bridge.": "collide truck bridge",
    "A tractor overturned. The driver was stuck under the tractor.": "overturn tractor",
    "A car hit a bus on the bridge.": "collide car bus",
    "A car drove off the bridge.": "leave_road car",
    "A car went into a ditch below Tower Bridge.": "leave_road car",
    "A car hit a bridge pillar.": "collide car pole",
    "Police received a call that a bus had overturned.": "overturn bus",
}


@pytest.mark.parametrize(
    "lang, text, wanted",
    [(lang, *case) for lang, cases in (("sv", SWEDISH), ("en", ENGLISH)) for case in cases.items()],
)
def test_who_did_what(read, lang, text, wanted):
    assert story(read(text, lang)) == wanted


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_colours_tell_two_cars_apart_and_the_details_are_kept(read, form):
    text = (
        "En röd bil frontalkrockade med en blå bil i en kurva på väg 55 utanför Strängnäs. "
        "Den blå bilen hamnade sedan på taket."
    )
    template = read(unicodedata.normalize(form, text), "sv")
    crash, overturning = template.events
    assert template.by_id[overturning.actor].color == "blue"
    assert (crash.approach, overturning.lands_on) == ("oncoming", "roof")
    assert (template.road.name, template.road.shape, template.place) == (
        "väg 55",
        "bend",
        "Strängnäs",
    )


def test_what_was_attempted_or_left_out_is_said(read):
    template = read("Bilen skulle svänga vänster och krockade med en buss. Den voltade inte.", "sv")
    assert [(each.type, each.attempted) for each in template.events] == [
        ("turn", True),
        ("collide", False),
    ]
    assert any("“voltade” in sentence 2 is left out" in note for note in template.notes)


def test_the_centre_line_is_no_town_centre(read):
    template = read("A car crossed the centre line and collided with a bus.", "en")
    assert (template.road.setting, template.events[-1].approach) == (None, "oncoming")


@pytest.mark.parametrize(
    "opening, aspect, when",
    [("killed", "NONE", "2004-07-06"), ("killed", "PERFECTIVE", None), ("jailed", "NONE", None)],
)
def test_only_the_toll_lends_the_accident_its_date(opening, aspect, when):
    events = (
        Event("e1", 6, 12, opening),
        Event("e2", 28, 31, "hit", tense="PAST", aspect=aspect),
    )
    document = Document(
        text=f"A man {opening} Tuesday. A car hit a tree.",
        events=events,
        times=(Time("t1", 13, 20, "Tuesday", "DATE", "2004-07-06"),),
        links=(Link("TLINK", "e1", "t1", "IS_INCLUDED"),),
    )
    assert without_a_parse(document, "en").when == when


@pytest.mark.parametrize(
    "lang, text",
    [
        ("en", "A man was charged on Tuesday. His van had hit a cyclist."),
        ("sv", "En kvinna avled i tisdags. Hon hade blivit påkörd av en buss."),
    ],
)
def test_an_earlier_accident_does_not_get_the_date_of_its_aftermath(lang, text):
    assert Scene.from_report(text, load(lang), "2004-07-08").template.when is None


@pytest.mark.parametrize("lang, text", [(lang, text) for lang in DATED for text in DATED[lang]])
def test_neither_another_accident_nor_the_alarm_joins_or_dates_the_scene(lang, text):
    template = Scene.from_report(text, load(lang), "2024-03-06").template
    assert [story(template), template.when or ""] == DATED[lang][text]


@pytest.mark.parametrize("date", [None, "2024-03-06"])
def test_another_accident_is_left_out_with_a_note_and_with_its_place(date):
    text = "A car hit a tree on Monday. Last year a bus overturned in a bend near Leeds."
    template = Scene.from_report(text, load("en"), date).template
    assert (story(template), template.place, template.road.shape) == (
        "collide car tree",
        None,
        None,
    )
    assert template.notes == ("Sentence 2 tells of another accident, which is left out.",)
    same = Scene.from_report(text.replace("a bend", "the same bend"), load("en"), date).template
    assert (story(same), same.place, same.road.shape) == ("collide car tree", "Leeds", "bend")


def test_another_accident_is_not_shown_in_the_place_of_one_that_is_only_named():
    text = "Three people were hurt in a crash on Monday. Last year a bus overturned there."
    with pytest.raises(InputError, match="another accident than its own happened, in sentence 2"):
        Scene.from_report(text, load("en"), "2024-03-06")


def test_the_day_of_the_alarm_is_listed_as_assumed():
    text = "Police were called to a crash at 3 pm on Monday. A van had hit a wall."
    assert "Only the alarm is dated" in Scene.from_report(text, load("en")).assumptions[0]


@pytest.mark.parametrize("relation, first", [("BEFORE", "collide"), ("AFTER", "overturn")])
def test_the_timeline_orders_what_the_wording_leaves_open(relation, first):
    text = "The bus hit a wall. The bus had overturned."
    earlier = Event("e2", 32, 42, "overturned", tense="PAST", aspect="PERFECTIVE")
    events = Event("e1", 8, 11, "hit"), earlier
    document = Document(text=text, events=events, links=(Link("TLINK", "e1", "e2", relation),))
    assert without_a_parse(document, "en").events[0].type == first


@pytest.mark.parametrize(
    "lang, text, message",
    [
        ("en", "The court overturned the ruling. Shares crashed.", "tells of no road accident"),
        ("en", "The man hit the woman and ran into a house.", "tells of no road accident"),
        ("en", "The bus stopped, and then turned left.", "tells of no road accident"),
        ("en", "A bus nearly collided with a tram.", "did not happen"),
        ("en", "If the bus overturns, call us.", "did not happen"),
        ("sv", "Mötet krockade med lunchen. Han välte ett glas.", "tells of no road accident"),
        ("sv", "Mannen stannade bilen och körde sedan hem.", "tells of no road accident"),
        ("sv", "Tre personer skadades i en bussolycka.", "mentions an accident, but no vehicle"),
    ],
)
def test_no_scene_is_invented(read, lang, text, message):
    with pytest.raises(InputError, match=message):
        read(text, lang)


@pytest.mark.parametrize(
    "text, message",
    [
        (" \n", "is empty"),
        ("car " * 6000, "20,000"),
        ("and " * 301, "300 words"),
        ("A-" * 151, "300 words"),
    ],
    ids=len,
)
def test_limits(text, message):
    with pytest.raises(InputError, match=message):
        Scene.from_report(text, load("en"))


@pytest.mark.parametrize("lang", list_languages())
def test_each_language_names_every_type_and_colour(lang):
    words, english = load_vocabulary(lang), load_vocabulary("en")
    assert {meaning for _, group, meaning in words.nouns if group != "person"} == {
        *KINDS,
        "vehicle",
    }
    assert set(words.tables["colors"]) == set(COLORS)
    assert set(words.tables) == set(english.tables)
    assert set(words.tables["background"]) == set(english.tables["background"])


@settings(phases=[Phase.generate])
@given(st.data(), st.sampled_from([("sv", SWEDISH), ("en", ENGLISH)]))
def test_any_jumble_of_words_and_tags_gives_a_template_or_a_message(data, language):
    lang, cases = language
    pieces = [" ".join(each.split()[start : start + 4]) for each in cases for start in (0, 2, 4)]
    text = "Ja " + " ".join(data.draw(st.lists(st.sampled_from(pieces), max_size=8)))
    words = split_words(text, split_sentences(text, lang), lang)
    random = data.draw(st.randoms(use_true_random=True))
    tags = random.choices(["NOUN", "VERB", "ADP", "ADJ", "PRON", "AUX", "X"], k=len(words))
    heads = random.choices(range(len(words)), k=len(words))
    tree = Tree(words, tags, heads, random.choices(["nsubj", "conj", "obj"], k=len(words)))
    try:
        template = fill_template(Document(text=text), tree, lang)
    except InputError as error:
        assert "there is no scene" in str(error)
    else:
        assert all(each.words in template.sentences[each.sentence - 1] for each in template.events)
