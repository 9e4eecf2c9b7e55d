from datetime import date

import pytest

from timeloom import Timeline
from timeloom.views.rows import rows_of

DATE = "2024-03-06"


@pytest.mark.parametrize(
    ("text", "word", "when"),
    [
        ("A storm hit on 3 May 2020. They left two weeks after the storm.", "left", "2020-05-17"),
        ("He was admitted on 9 May 2020. He fell two days before admission.", "fell", "2020-05-07"),
        ("She died in 1950. The house was sold a year after her death.", "sold", "1951"),
        ("It closed in 1931, a year after it had bought six engines.", "bought", "1930"),
        ("The ship returned on Tuesday, three weeks after it hit a wall.", "hit", "2024-02-13"),
        ("Police said on Monday that he had fled in January.", "fled", "2024-01"),
        ("Police said on Monday that he had fled.", "fled", None),
        ("She has criticised the 1998 law.", "criticised", None),
        ("They dug on Monday, three days after an earthquake struck.", "struck", "2024-03-01"),
        ("The pump failed on 4 January, our engineer said.", "failed", "2024-01-04"),
        ("She lived there until her death on 2 May 2004.", "death", "2004-05-02"),
        ("The firm has bought new pumps and expects to reopen in June.", "bought", None),
        ("The hearing is set for 9 April.", "hearing", "2024-04-09"),
        ("He did not arrive until Monday.", "arrive", "2024-03-04"),
        ("The driver reported a rough ride last Friday.", "reported", "2024-03-01"),
        ("The ferry returned to service on Tuesday.", "returned", "2024-03-05"),
        ("She has worked there since 2015.", "worked", "2015"),
        ("It failed on Friday. The stock spoiled over the weekend.", "spoiled", "2024-W09-WE"),
        ("He resigned after Monday's meeting.", "meeting", "2024-03-04"),
        ("She worked there from 3 June 2013 until her dismissal.", "worked", "2013-06-03"),
        ("The hearing was moved from 8 January to 15 January 2020.", "hearing", "2020-01-15"),
        ("He made his will in 1998 and revoked it on 7 July 2014.", "revoked", "2014-07-07"),
        ("She was put on leave from 3 May to 9 May 2020.", "leave", "2020-05-03"),
        ("She left before the 2019 audit.", "audit", "2019"),
        ("Three days before he died on 9 May 2019, he changed his will.", "changed", "2019-05-06"),
        ("The explosion occurred on 4 May 2020.", "explosion", "2020-05-04"),
        ("The farm, which was built in 1880, burned down.", "built", "1880"),
        ("The farm, which was built in 1880, burned down.", "burned", None),
        ("Under the Housing Act 1988 the landlord served a notice.", "served", None),
        ("He fell a day before the trial. The trial began on 9 May 2020.", "fell", "2020-05-08"),
        ("He paid rent until March 2020, when the restaurant closed.", "closed", "2020-03"),
        ("He had stopped taking his apixaban in December and collapsed.", "stopped", "2023-12"),
        ("The rule will be enforced from 1 July.", "enforced", "2024-07-01"),
        ("He worked there from 2010.", "worked", "2010"),
        ("Sales fell 5% from 1988.", "fell", None),
        ("A hearing was fixed for 12 January 2022.", "hearing", "2022-01-12"),
        ("A hearing was fixed for 12 January 2022.", "fixed", None),
        ("He bought a house and stopped performing in 1990.", "stopped", "1990"),
        ("The gas leak took place early Friday morning at a mine.", "leak", "2024-03-01TMO"),
        ("You will have a lovely evening.", "have", None),
        ("He was arrested and charged in 1990.", "arrested", "1990"),
        ("At least six people have died since 2021.", "died", "2021"),
        ("He was held after the September 11 terrorist attacks.", "attacks", "2001-09-11"),
    ],
)
def test_when(events_of, text, word, when):
    assert events_of(text, DATE)[word].when == when


def test_between_two_years_gives_bounds(events_of):
    born = events_of("He was born between 1500 and 1505.", DATE)["born"]
    assert (born.earliest[:4], born.latest[:4]) == ("1500", "1505")


def test_numbered_days_count_from_the_same_event(events_of):
    events = events_of(
        "He was admitted on 1 March 2020. On hospital day 3 he was intubated. "
        "On hospital day 5 he was extubated."
    )
    first, second = (date.fromisoformat(events[word].when) for word in ("intubated", "extubated"))
    assert (second - first).days == 2


@pytest.mark.parametrize("marker", [".[^1685]", ".[1685]", "[1685].", ",[^1999] though."])
def test_a_footnote_marker_is_not_a_year(loom, marker):
    assert not loom(f"The jet reached the roof{marker} The crew withdrew.").times


@pytest.mark.parametrize(
    ("text", "word", "other"),
    [
        ("The pump failed on 4 January, our engineer said.", "said", "2024-01-04"),
        ("Her father, who died in 1988, founded the firm.", "founded", "1988"),
        ("The judgment of 12 May 2019 was appealed.", "appealed", "2019-05-12"),
        ("It began on 3 May 2020. We left five days after the siege.", "left", "2020-05-03"),
        ("The contract, signed in 2015, was terminated.", "terminated", "2015"),
        ("He underwent stenting in 2016. He was admitted with pain.", "admitted", "2016"),
        ("He joined the navy. In the spring of 1961 he was posted abroad.", "joined", "1961-SP"),
        ("The password had been stolen in January. He opened an account.", "opened", "2024-01"),
        ("One founder, who had wanted to sell in 2017, resigned.", "resigned", "2017"),
        ("It was meant to launch in January, but the project slipped.", "slipped", "2024-01"),
        ("I arrived at 07:00 on 4 May 2023. I unlocked the gate.", "unlocked", "2023-05-04T07:00"),
        ("He bought a house and stopped performing in 1990.", "bought", "1990"),
        ("The tests went well, and on 3 May 1902 the navy bought it.", "went", "1902-05-03"),
        ("The crew started drilling; during 1951, the rig was towed away.", "started", "1951"),
        ("It was the worst flood since 1953.", "flood", "1953"),
        ("Shares fell to their lowest level since 2009.", "fell", "2009"),
        ("Unemployment rose for the first time since March 2020.", "rose", "2020-03"),
        ("The army launched its biggest raid since the war ended in 2019.", "launched", "2019"),
    ],
)
def test_an_event_does_not_take_the_date_of_another(events_of, text, word, other):
    assert events_of(text, DATE)[word].when != other


@pytest.mark.parametrize(
    "text",
    [
        "She taught in Oslo from 2001 to 2009.",
        "She taught in Oslo between 2001 and 2009.",
        "She taught in Oslo from 2001 until 2009.",
    ],
)
def test_what_lasts_has_an_end(events_of, text):
    event = events_of(text)["taught"]
    assert (event.when, event.until) == ("2001", "2009")


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("Before the meeting started, Marta printed the report.", "printed", "started"),
        ("She cycled to work after she ate breakfast.", "ate", "cycled"),
        ("While she was waiting, the phone rang.", "waiting", "rang"),
        ("He resigned after the inquiry.", "inquiry", "resigned"),
    ],
)
def test_a_connective_orders_its_events(events_of, text, first, second):
    events = events_of(text)
    assert events[first].rank < events[second].rank


@pytest.mark.parametrize(
    ("text", "word", "date"),
    [
        ("The hearing was moved from 8 January to 15 January 2020.", "moved", "2020-01-08"),
    ],
)
def test_a_date_is_not_given_to_its_neighbour(events_of, text, word, date):
    event = events_of(text, DATE)[word]
    assert event.when != date and event.until is None


@pytest.mark.parametrize(("place", "is_measured"), [("Oslo", True), ("Bergen", False)])
def test_a_time_is_not_measured_from_a_namesake(loom, place, is_measured):
    text = f"The siege of Oslo began on 3 May 2020. We left five days after the siege of {place}."
    assert (loom(text).times[1].value == "2020-05-08") == is_measured


@pytest.mark.parametrize(
    "text",
    [
        "He either jumped or fell on 3 May 2020.",
        "He jumped or was pushed from a roof on 3 May 2020.",
    ],
)
def test_alternatives_keep_their_day(events_of, text):
    event = events_of(text, DATE)["jumped"]
    assert (event.when, event.earliest[:10], event.latest[:10]) == (None, *["2020-05-03"] * 2)


def test_a_deadline_bounds_an_event_and_is_not_how_long_it_lasted(events_of):
    event = events_of("They had met by 2005.")["met"]
    assert (event.when, event.until, event.latest) == (None, None, "2005-12-31T23:59:59")


def test_a_night_does_not_swallow_the_day_after_it(events_of):
    text = (
        "Gunmen ambushed a patrol on Tuesday, wounding five. The attack took place in the morning. "
        "In a separate incident, a bomber struck late last night. The attack destroyed a car."
    )
    assert events_of(text, "2024-03-05")["ambushed"].when.startswith("2024-03-05")


def test_a_time_measured_from_an_event_gets_its_date_and_moves_the_focus(loom):
    text = "A storm hit on 3 May 2020. We left a week after the storm. They came the next day."
    document = loom(text)
    assert [time.value for time in document.times] == ["2020-05-03", "2020-05-10", "2020-05-11"]
    assert document.times[1].anchor in [event.id for event in document.events]


def test_a_row_names_the_event_whose_date_it_shows(loom):
    rows = rows_of(Timeline(loom("She broke the record that Lee had set in 2002.")))
    (row,) = (row for row in rows if row.date == "2002")
    assert row.entries[0].clause == "…that Lee had set in 2002"


def test_a_day_without_a_year_is_left_behind_as_the_story_goes_on(loom):
    text = (
        "The storm formed on May 2. It crossed the coast on May 6. "
        "The next day, the agency ended its warnings after the storm left the region."
    )
    (left,) = (event for event in loom(text).events if event.text == "left")
    assert left.when in (None, "XXXX-05-06", "XXXX-05-07")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("She arrived on 3 May 2020. She met him on a two-day visit.", "P2D"),
        ("He was tried on 3 May 2020. He had fled several months before the trial.", "PXM"),
        ("It reported third-quarter earnings. Net was up from $10 million a year ago.", "2022-Q3"),
    ],
)
def test_value_of_the_last_time(loom, text, value):
    assert loom(text, date="2023-11-02").times[-1].value == value


def test_a_day_takes_its_year_from_a_week(events_of):
    text = "Heavy rain fell throughout the first week of May 1962. The dam overflowed on 8 May."
    assert events_of(text)["overflowed"].when == "1962-05-08"
