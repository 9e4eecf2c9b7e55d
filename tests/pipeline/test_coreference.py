import pytest

import timeloom


@pytest.fixture(scope="module")
def count_entries(loom):
    """Returns the number of entries that the mentions of a word belong to."""

    def count(text, word):
        timeline = timeloom.Timeline(loom(text, "2024-06-12"))
        return sum(any(mention.text == word for mention in entry.mentions) for entry in timeline)

    return count


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Police arrested Ann Lee. Police arrested Eva Berg.", "arrested"),
        ("Lee won the cup. Lee won the league.", "won"),
        ("Lee won in 1990. She moved to York in 1994. She won.", "won"),
        ("The dam burst. The dam burst again.", "burst"),
        ("The firm closed 12 shops. The firm closed 30 shops.", "closed"),
        ("The attack killed two. The next attack killed five.", "attack"),
        ("The Danish invasion failed. The Swedish invasion succeeded.", "invasion"),
        ("The siege of Riga failed. The siege of Narva succeeded.", "siege"),
        ("The strike ended in May 1990. The strike ended in June 1994.", "strike"),
    ],
)
def test_same_word_for_another_event_is_another_entry(count_entries, text, word):
    assert count_entries(text, word) == 2


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("An explosion hit the plant on Monday. The explosion killed two.", "explosion"),
        ("Police arrested Ann Lee on Monday. They arrested Lee at home.", "arrested"),
        ("Town hit by explosion\n\nAn explosion shook Hull on Monday.", "explosion"),
    ],
)
def test_repeated_mention_is_the_same_entry(count_entries, text, word):
    assert count_entries(text, word) == 1


def test_new_event_takes_over_the_word(count_entries):
    text = "An explosion hit it. The explosion killed two. "
    text += "A second explosion followed. The explosion hurt five."
    assert count_entries(text, "explosion") == 2
