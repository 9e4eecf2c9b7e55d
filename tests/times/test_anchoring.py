import pytest

from timeloom.errors import UsageError
from timeloom.model.timex_scores import TimexScores
from timeloom.segments import split_sentences
from timeloom.times import Tagger
from timeloom.times.datelines import find_stated_date


@pytest.mark.parametrize(
    ("text", "tense", "expected"),
    [
        ("It opened on Friday.", "past", "2024-06-07"),
        ("It opens on Monday.", "future", "2024-06-17"),
        ("It opened on Wednesday.", "past", "2024-06-12"),
        ("It opened in August.", "past", "2023-08"),
        ("It opens in March.", "future", "2025-03"),
        ("It opened on 20 July.", "past", "2023-07-20"),
        ("It has been shut since Thursday.", "future", "2024-06-06"),
        ("It was postponed until Tuesday.", "past", "2024-06-18"),
        ("He did not arrive until Monday.", "future", "2024-06-10"),
        ("The letter was not opened until January.", "future", "2024-01"),
        ("It was not due until Monday.", "future", "2024-06-17"),
        ("It will close under plans announced in January.", "future", "2024-01"),
        ("The winner will be announced in January.", "future", "2025-01"),
        ("The meeting planned for 5 April was cancelled.", "future", "2024-04-05"),
        ("The meeting planned for 5 July was cancelled.", "past", "2024-07-05"),
        ("It is the worst fall since the July crash.", "past", "2023-07"),
        ("It will shut under rules issued by the state in July.", "future", "2023-07"),
        ("It said Tuesday it will list.", "past", "2024-06-11"),
        ("It was originally due in March.", "future", "2024-03"),
    ],
)
def test_tense_and_markers_give_the_direction(values, text, tense, expected):
    assert values(text, tense=tense) == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Work began in April 1902, and in September it stopped.", "1902-04 1902-09"),
        ("He left in November 1941. In January he came back.", "1941-11 1942-01"),
        ("It sank on 30 June 1921. It had sailed on 17 February.", "1921-06-30 1921-02-17"),
        ("He was held on 5 August 2019. On 20 August he was freed.", "2019-08-05 2019-08-20"),
        (
            "The firm, founded in 1998, said on Monday that it shut in March.",
            "1998 2024-06-10 2024-03",
        ),
        (
            "In March 2010 she sued under the 1998 law. In June she won. Two years later she left.",
            "2010-03 1998 2010-06 2012",
        ),
        ("The 1998 law was repealed two years later.", "1998 2000"),
        (
            "Sales rose in 2020. They fell a year earlier, as costs did a year earlier.",
            "2020 2019 2019",
        ),
        ('On 16 April 1912 a paper wrote: "It sank yesterday."', "1912-04-16 1912-04-15"),
        ('"It sank yesterday," a paper wrote on 16 April 1912.', "1912-04-15 1912-04-16"),
        (
            "It sank on 15 April 1912. In May an inquiry began. Divers said on Monday that they "
            "saw it last month.",
            "1912-04-15 1912-05 2024-06-10 2024-05",
        ),
        ("It opened in March 1998. It closed in November.", "1998-03 1998-11"),
        ("At 9 am the jury met, on 4 March 2021.", "2021-03-04T09:00 2021-03-04"),
        ("She came on 4 March 2021. At 9 pm she left.", "2021-03-04 2021-03-04T21:00"),
        ("It left at 22:40 on 4 May 2021. At 01:15 it sank.", "2021-05-04T22:40 2021-05-05T01:15"),
        ("It left at 21:00 on 4 May 2021. At 08:00 it sank.", "2021-05-04T21:00 2021-05-04T08:00"),
        (
            "He fell at 1:30 am on 4 May 2021. He had been drinking since 8 pm.",
            "2021-05-04T01:30 2021-05-03T20:00",
        ),
        (
            "It burned on the night of 3 May 2019. At 2 am it fell.",
            "2019-05-03TNI 2019-05-04T02:00",
        ),
        (
            "On Saturday 4 March 2023 she fell. On Sunday she ached, and on Friday she died.",
            "2023-03-04 2023-03-05 2023-03-10",
        ),
        ("She fell on 4 March 2023. On Friday she sued.", "2023-03-04 2024-06-07"),
        (
            "He came on 14 May 2020. He had a stroke in 2015. In 2016 he fell. He left on 20 May.",
            "2020-05-14 2015 2016 2020-05-20",
        ),
        (
            "He came on 15 January 2024. He had a stroke in March 2021. On 16 January he fell.",
            "2024-01-15 2021-03 2024-01-16",
        ),
        (
            "She came on 9 August 2023. She gave birth in 2020. She fell that night. "
            "On 11 August she left.",
            "2023-08-09 2020 2023-08-09TNI 2023-08-11",
        ),
        ("The mayor, who took office in January 2021, said so in April.", "2021-01 2024-04"),
        ("It ran aground on Friday. It will berth at 11 a.m.", "2024-06-07 XXXX-XX-XXT11:00"),
        (
            "It lost $2m in Q1 2020. In 2021 it made $5m, against $3m a year earlier.",
            "2020-Q1 2021 2020",
        ),
        (
            "It ruled on 12 May 2019 and sat on 3 October. The 12 May order fell in January.",
            "2019-05-12 2019-10-03 2019-05-12 2020-01",
        ),
        ("I left in September 2021. I came back in January.", "2021-09 2022-01"),
        ("I fell in September 2021. I had an operation in January.", "2021-09 2022-01"),
        ("I left in September 2021. Back in June I fell.", "2021-09 2021-06"),
        (
            "On 4 May 2020 she wrote that he fell the previous evening and would go the next day.",
            "2020-05-04 2020-05-03TEV 2020-05-05",
        ),
        (
            "It broke on 9 November 2023. It had been checked in June. Work resumed the next day.",
            "2023-11-09 2023-06 2023-11-10",
        ),
        (
            "He came in 1910. The barn, which was built in 1880, burned. A year later he left.",
            "1910 1880 1911",
        ),
        ("It shut in May 1920. The next day it burned.", "1920-05 1920-05-XX"),
        (
            "3 May 1990\nIt rained yesterday.\n\n8 May 1990\nIt hailed today.",
            "1990-05-03 1990-05-02 1990-05-08 1990-05-08",
        ),
    ],
)
def test_the_anchor_is_chosen_for_each_expression(values, text, expected):
    assert values(text, tense="past") == expected.split()


@pytest.mark.parametrize(
    "passing",
    [
        "It passed a fort which would be rebuilt in 1895.",
        "As in 1814, the wind failed.",
        "Its mate would later command it in 1880.",
        "It passed a light built in 1850.",
        "The pier, which was opened on 3 June 1850, fell.",
        "Its load was down from 900 tons in 1868.",
        "Lee wrote in 1998 that it leaked.",
        "It leaked. Retrieved 2 March 2015.",
    ],
)
@pytest.mark.parametrize(
    ("sequel", "expected"),
    [("The next day", "1871-05-04"), ("That summer", "1871-SU"), ("On 9 October", "1871-10-09")],
)
def test_a_date_in_passing_captures_nothing(values, passing, sequel, expected):
    text = f"The ship sailed on 3 May 1871. {passing} {sequel} it sank."
    assert values(text, tense="past")[-1] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "It fell on 9 April 1903. In November 1908 a play told of it. On 15 April he fled. "
            "In May 1903 he was caught.",
            "1903-04-09 1908-11 1903-04-15 1903-05",
        ),
        (
            "He won in May 1990. In March 1975 he joined. In October he rose. In 1991 he left.",
            "1990-05 1975-03 1975-10 1991",
        ),
        (
            'On 11 August 1718 he wrote: "We starved all through December." On 2 August he left.',
            "1718-08-11 1718-12 1718-08-02",
        ),
        ("It shut in 1981. The 1982 fair took place on 24 July.", "1981 1982 1982-07-24"),
        ("It shut in 1960. It sold well in May and June of 1969.", "1960 1969-05 1969-06"),
        ("It shut in 1960. It froze in December and January 1969.", "1960 1968-12 1969-01"),
        ("It opened in 1806. " + "It grew. " * 6 + "That night it fell.", "1806 XXXX-XX-XXTNI"),
        ("Police recalled the 7 March riots.", "2024-03-07"),
        ("It was the anniversary of the 3 June flood.", "XXXX-06-03"),
        ("The 7 March riots changed it. They began on 7 March 1985.", "1985-03-07 1985-03-07"),
    ],
)
def test_a_year_is_the_one_that_the_text_gives_or_stays_open(values, text, expected):
    assert values(text, tense="past") == expected.split()


@pytest.mark.parametrize(
    ("sequel", "expected"),
    [
        ("The peak is often white in the summer.", "XXXX-SU"),
        ("He met her on a summer break.", "XXXX-SU"),
        ("In the summer he fell.", "1874-SU"),
    ],
)
def test_a_season_of_any_year_is_not_the_storys(values, sequel, expected):
    assert values(f"He climbed it in 1874. {sequel}", None) == ["1874", expected]


@pytest.mark.parametrize(
    ("date", "text", "expected"),
    [
        ("2024-03-31", "a month ago", "2024-02"),
        ("2024-03-01", "yesterday", "2024-02-29"),
        ("2023-12-31", "tomorrow", "2024-01-01"),
        ("2024-12-31", "this week", "2025-W01"),
        ("2021-01-03", "this weekend", "2020-W53-WE"),
        ("2025-01-10", "on 29 Feb", "2024-02-29"),
        ("2024-01-15", "last quarter", "2023-Q4"),
        ("2024-01-15", "last winter", "2023-WI"),
        ("2024-06-12T01:30", "two hours ago", "2024-06-11T23:30"),
        ("2024-06-12", "two hours ago", "2024-06-12"),
    ],
)
def test_calendar_arithmetic(values, date, text, expected):
    assert values(text, date) == [expected]


@pytest.mark.parametrize(
    ("sequel", "expected"),
    [
        ("It required her to leave by 5 July.", "2022-07-05"),
        ("She was told that it would close in July.", "2022-07"),
        ("She will leave on 5 July.", "2024-07-05"),
        ("She is expected to leave on 5 July.", "2024-07-05"),
    ],
)
def test_a_story_has_a_future_of_its_own(values, sequel, expected):
    assert values(f"A notice came on 3 May 2022. {sequel}", tense="future")[-1] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("He was told on Thursday.", "2024-06-06"), ("Come along this Saturday.", "2024-06-15")],
)
def test_what_is_heard_as_today_but_is_not(tagger, text, expected):
    found = tagger.find(text, [(0, len(text))], lambda _: [TimexScores(1.0, 0.05, 0.85, 0.1)])
    assert [time.value for time in tagger.anchor(text, found, "2024-06-12")] == [expected]


def test_a_history_keeps_its_own_weekdays_and_quotations(values):
    years = " ".join(f"In {year} the town grew." for year in range(1900, 1912))
    assert values(f"{years} On Friday it burned.", tense="past")[-1] == "1911-WXX-5"
    assert values(f'{years} He said: "We will build next year."')[-1] == "1912"


def test_an_unknown_week_is_bounded_by_its_month(tag):
    _, week = tag("It shut in January 1911. That week it burned.")
    assert (week.value, week.earliest[:10], week.latest[:10]) == (
        "1911-WXX",
        "1911-01-01",
        "1911-01-31",
    )


def test_a_time_from_an_event_waits_for_that_event(tag):
    text = "An assessor came three weeks after the storm. She wrote the next day."
    distance, _ = tag(text)
    assert (distance.type, distance.value, distance.offset) == ("DURATION", "P3W", "+P3W")
    assert distance.anchor is None
    visit, letter = tag(text, events={"t1": ("e2", "2021-02-17")})
    assert (visit.type, visit.value, visit.anchor) == ("DATE", "2021-03-10", "e2")
    assert (letter.value, letter.anchor, letter.offset) == ("2021-03-11", "t1", "+P1D")


def test_without_a_date_relative_values_stay_open(tagger, tag):
    times = tag("It shut on 4 May. It opened the next day, and yesterday it burned.", None)
    assert [time.value for time in times] == ["XXXX-05-04", "XXXX-05-05", "XXXX-XX-XX"]
    assert (times[1].anchor, times[1].offset, times[1].earliest) == ("t1", "+P1D", None)
    (note,) = tagger.notes(times, None)
    assert "--date" in note
    assert tagger.notes(tag("It shut in 1990.", None), None) == []


def test_an_ambiguous_date_keeps_both_readings(tagger, tag):
    (time,) = times = tag("Paid on 03/04/2020.")
    assert time.alternatives == ("2020-03-04", "2020-04-03")
    assert (time.value, time.earliest, time.latest) == ("2020-XX-XX", None, None)
    assert "--locale" in tagger.notes(times, "2024-06-12")[0]


@pytest.mark.parametrize(("locale", "expected"), [("en-US", "2020-03-04"), ("en_gb", "2020-04-03")])
def test_the_locale_settles_it(values, locale, expected):
    assert values("Paid on 03/04/2020.", using=Tagger(locale=locale)) == [expected]


def test_other_dates_settle_it_only_if_they_agree(values):
    assert values("From 03/04/2020 to 5/25/2020.")[0] == "2020-03-04"
    assert values("From 03/04/2020 to 5/25/2020 or 25/5/2020.")[0] == "2020-XX-XX"


def test_the_locale_chooses_the_holiday(values):
    assert values("Thanksgiving 2023", using=Tagger(locale="en-CA")) == ["2023-10-09"]


@pytest.mark.parametrize(
    ("options", "choice"), [({"lang": "xx"}, "en"), ({"locale": "xx"}, "en-GB")]
)
def test_a_wrong_setting_lists_the_choices(options, choice):
    with pytest.raises(UsageError, match=f"'xx': choose from .*{choice}"):
        Tagger(**options)


@pytest.mark.parametrize(
    ("text", "earliest", "latest"),
    [
        ("February 2024", "2024-02-01T00:00:00", "2024-02-29T23:59:59"),
        ("14:20 UTC+3 on 8 April 2022", "2022-04-08T14:20:00+03:00", "2022-04-08T14:20:59+03:00"),
        ("44 BC", "-0043-01-01T00:00:00", "-0043-12-31T23:59:59"),
        ("more than two years ago", None, "2022-12-31T23:59:59"),
        ("years ago", None, "2024-06-12T23:59:59"),
        ("the next two days", "2024-06-12T00:00:00", "2024-06-14T23:59:59"),
        ("two days", None, None),
    ],
)
def test_bounds(tag, text, earliest, latest):
    (time,) = tag(text)
    assert (time.earliest, time.latest) == (earliest, latest)


def test_durations_name_their_ends(tag):
    past, ended, day = tag("It grew in the past year and the six months ended 30 June 2020.")
    assert (past.end_point, ended.end_point) == ("t0", day.id)


def test_the_judge_is_asked_only_where_needed_and_never_twice(tagger):
    text = "On 4 March 2021 they may march. Yesterday it rained for two hours. It hailed on Friday."
    calls = []

    def judge(spans):
        calls.append([text[start:end] for start, end in spans])
        return [TimexScores(0.0, 1.0, 0.0, 0.0)] * len(spans)

    found = tagger.find(text, split_sentences(text), judge)
    assert calls == [["may", "march"]]
    # Without a document date, the tense of "Friday" makes no difference.
    tagger.anchor(text, found, None)
    assert calls == [["may", "march"]]
    for _ in range(2):
        tagger.anchor(text, found, "2024-06-12")
    assert calls == [["may", "march"], ["Friday"]]
    assert [text[one.start : one.end] for one in found] == [
        "4 March 2021", "Yesterday", "two hours", "Friday",
    ]  # fmt: skip


def test_no_date_of_an_endless_list_is_cut(values):
    days = [(1900 + n % 100, 1 + n % 28) for n in range(700)]
    text = ", ".join(f"the {day}th of May {year}" for year, day in days)
    assert values(text) == [f"{year}-05-{day:02}" for year, day in days]


def test_the_judge_can_admit_a_doubtful_word(tagger):
    text = "we left around march"
    assert tagger.find(text, [(0, len(text))]) == []
    assert len(tagger.find(text, [(0, len(text))], lambda _: [TimexScores(0.99, 1, 0, 0)])) == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("From: Ann\nDate: Mon, 4 Mar 2024 10:15:00 +0100\n\nHello.", "2024-03-04T10:15:00"),
        ("LONDON, March 4, 2021 (Reuters) - Shares fell.", "2021-03-04"),
        ("12 High Street\nLeeds\n\n4th March 2021\n\nDear Sir,", "2021-03-04"),
        ("Leeds, 4 March 2021\r\n\r\nDear Sir,", "2021-03-04"),
        ("Floods\nPublished 4 March 2021\n\nRivers rose.", "2021-03-04"),
        ("On 4 March 2021 he left.", None),
        ("4 March 2021 was a bad day.", None),
        ("He left for good on\n4 March 2021.\nNobody saw him.", None),
        ("The lease was\ndated 4 March 2021 and ran for a year.", None),
        ("Date of birth: 4 March 1950\nSeen today.", None),
        ("Date: 03/04/2020\nSeen today.", None),
        ("3 May 1990\nRain.\n\n8 May 1990\nHail.", None),
    ],
)
def test_stated_date(tagger, text, expected):
    assert find_stated_date(tagger, text) == expected


def test_a_story_goes_on_after_a_glance_back(values):
    text = "He came on 9 March 2022. It had begun three days earlier. He left the next day."
    assert values(text) == ["2022-03-09", "2022-03-06", "2022-03-10"]


def test_a_dateline_keeps_its_day_under_a_headline_with_a_year(values):
    assert values("Funds fell in 2022 OSLO, June 12 (Wire) -- Funds fell.")[1] == "2024-06-12"


def test_a_past_plan_stays_in_its_story_beside_a_report(values):
    text = (
        "She joined on 4 October 2021. On 17 March 2024 she complained. She missed work in April. "
        "A hearing was scheduled for 9 May but was postponed to 23 May. She sued last Friday."
    )
    assert values(text, tense="future")[3:5] == ["2024-05-09", "2024-05-23"]
