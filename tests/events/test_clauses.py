import pytest

from timeloom.timeline.entries import join_spans


@pytest.mark.parametrize(
    ("text", "word", "clause"),
    [
        ("The dam burst, and the town flooded.", "flooded", "the town flooded"),
        ("The dam burst, and the town flooded.", "burst", "The dam burst"),
        ("A tug reached the ship and towed it to port.", "towed", "A tug towed it to port"),
        ("Officials said that the dam had burst.", "burst", "the dam had burst"),
        ("She resigned after the board met in Oslo.", "met", "the board met in Oslo"),
        ("The mayor, who took office in 2010, resigned.", "resigned", "The mayor resigned"),
        ("The mayor, who took office in 2010, resigned.", "took", "The mayor took office in 2010"),
        (
            "The firm failed to deliver the goods.",
            "deliver",
            "The firm failed to deliver the goods",
        ),
        ("It sailed on Friday, two days after it hit the pier.", "hit", "it hit the pier"),
        ("He left after hurting his ankle.", "hurting", "He left after hurting his ankle"),
        (
            "A disciplinary hearing was scheduled for 9 May but was postponed to 23 May.",
            "postponed",
            "A disciplinary hearing was postponed to 23 May",
        ),
        ("If it rains, we will leave.", "leave", "If it rains, we will leave"),
        ("He did not call or write to her.", "write", "He did not call or write to her"),
        ("She denied that she had lied.", "lied", "She denied that she had lied"),
        (
            "I ran to bay 4, where I found him under a pallet.",
            "found",
            "I found him under a pallet",
        ),
        ("The move fell through when war broke out in 1939.", "broke", "war broke out in 1939"),
        ("When he opened the crates, he found the damage.", "opened", "he opened the crates"),
        ("It failed in May, after which we promised a review.", "promised", "we promised a review"),
        ("When a line closes, a town suffers.", "closes", "When a line closes, a town suffers"),
        ("When did he leave?", "leave", "When did he leave"),
        (
            "She sued the firm, whose driver had hit her.",
            "hit",
            "the firm, whose driver had hit her",
        ),
        (
            "He was held in May and charged in June.",
            "charged",
            "He was held in May and charged in June",
        ),
        ("The wound became red, so we prescribed a cream.", "prescribed", "we prescribed a cream"),
        (
            "He made a will in 1994 that left the farm to his son.",
            "left",
            "He made a will in 1994 that left the farm to his son",
        ),
        (
            "You placed two orders, which we have not shipped.",
            "shipped",
            "two orders, which we have not shipped",
        ),
        ("She begs and threatens the clerk.", "begs", "She begs and threatens the clerk"),
        ("The ice was so thin that it broke.", "broke", "The ice was so thin that it broke"),
        (
            "She sold a mill built in 1820 and enlarged in 1850.",
            "enlarged",
            "She sold a mill built in 1820 and enlarged in 1850",
        ),
        (
            "The crowd cheered as the keeper caught the ball and threw it out.",
            "threw",
            "the keeper threw it out",
        ),
        ("He jumped or he fell.", "fell", "He jumped or he fell"),
        (
            "An MRI was considered but not performed.",
            "performed",
            "An MRI was considered but not performed",
        ),
    ],
)
def test_clause(events_of, text, word, clause):
    assert join_spans(text, events_of(text)[word].clause) == clause
