"""Where undated events go among the dated ones."""

import pytest

TRIBUNAL = (
    "On 11 March 2022 a patient complained. She denies shouting. The respondent suspended her on "
    "14 March and appointed an investigator, who reported on 20 April. A hearing was scheduled "
    "for 9 May but was postponed. It took place on 22 September. The panel rejected her "
    "explanation. She appealed on 6 October. She presented her claim on 12 December 2022."
)
LIFE = (
    "She was born in Cork in 1908. Her father drowned, and the family moved to Dublin. She "
    "graduated in 1930. In 1936 she married Tom Reilly. The couple planned to settle in Canada. "
    "War broke out in 1939. She is remembered for her textbook. She died in 1987."
)
MINUTES = (
    "The board met on 14 May 2024. The chair reported that the merger, announced in January, had "
    "been abandoned in April. Ms Wu asked about the accounts. The board approved the budget and "
    "agreed to sell the Derby site. Mr Adams will retire on 30 June."
)
OPINION = (
    "Schools test children too often. Parents feel it. Supporters claim that tests raise "
    "standards. They confuse measuring with teaching. We need fewer league tables. I believe "
    "that we can do better."
)
SEASON = (
    "On 4 January the club led the league. It stayed on top until it lost at home. The coach "
    "changed the defence, and the team won six games. On 2 March it beat the champions. The "
    "captain broke a record that dated from 1984. The club entered the cup and reached the "
    "final. The coach resigned."
)
NEWS = (
    "A court jailed a mine's manager on Thursday. The roof collapsed in 2018. Engineers had "
    "warned of cracks. His lawyer said that he would appeal."
)


@pytest.mark.parametrize(
    ("text", "order"),
    [
        (TRIBUNAL, "complained reported scheduled postponed rejected appealed"),
        pytest.param(
            TRIBUNAL,
            "appealed denies",
            marks=pytest.mark.xfail(reason="an undated present tense keeps its position"),
        ),
        (LIFE, "born drowned moved graduated married planned broke died remembered"),
        (MINUTES, "announced abandoned met reported asked approved agreed retire"),
        (OPINION, "feel claim confuse need believe"),
        (SEASON, "led stayed changed won beat resigned"),
        (NEWS, "warned collapsed jailed appeal"),
    ],
    ids=["tribunal", "present", "life", "minutes", "opinion", "season", "news"],
)
def test_order(events_of, text, order):
    events, words = events_of(text, "2024-05-16"), order.split()
    assert sorted(words, key=lambda word: events[word].rank) == words


def test_a_history_before_christ_has_the_order_of_one_after(loom):
    text = (
        "He took the throne in {}. He married a princess. In {} he invaded the south. The towns "
        "surrendered. His brother, who had rebelled in {}, fled. He died in {}. His son buried him."
    )

    def order(*years):
        events = loom(text.format(*years)).events
        return [event.text for event in sorted(events, key=lambda event: event.rank)]

    before = order("300 BC", "264 BC", "290 BC", "246 BC")
    assert before == order("246 AD", "282 AD", "256 AD", "300 AD")
    assert before.index("surrendered") < before.index("fled") < before.index("died")
