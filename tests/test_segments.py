import pytest
from hypothesis import given
from hypothesis import strategies as st

from timeloom.segments import split_sentences, split_words


def get_sentence_texts(text):
    return [" ".join(text[start:end].split()) for start, end in split_sentences(text)]


def get_word_texts(text):
    words = split_words(text, split_sentences(text))
    return [words[index] for index in range(len(words))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dr. Lee left. She came back.", ["Dr. Lee left.", "She came back."]),
        ("It shut at 5 p.m. Monday. We left.", ["It shut at 5 p.m. Monday.", "We left."]),
        ("Ferry returns\nThe ship sailed.", ["Ferry returns", "The ship sailed."]),
        ("They sailed to\nOslo in May.", ["They sailed to Oslo in May."]),
        ("Steps:\n- call the bank\n- pay", ["Steps:", "- call the bank", "- pay"]),
        ("It sold in May. Rumours spread.", ["It sold in May.", "Rumours spread."]),
        ("He called me. I fell ill. Lee left.", ["He called me.", "I fell ill.", "Lee left."]),
        ("See art. 5 and no. 12 of it.", ["See art. 5 and no. 12 of it."]),
        (" \n\n ", []),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_split_sentences(text, expected, line_end):
    assert get_sentence_texts(text.replace("\n", line_end)) == expected


def test_tokenization_follows_treebank_conventions():
    assert get_word_texts("She didn't pay Al's $1,200.50 U.S. tax at 10:30.") == [
        *("She", "did", "n't", "pay", "Al", "'s", "$", "1,200.50", "U.S.", "tax", "at", "10:30"),
        ".",
    ]


@given(st.text(max_size=80))
def test_words_preserve_letters_in_order(text):
    joined = "".join(get_word_texts(text))
    assert [char for char in joined if char.isalnum()] == [char for char in text if char.isalnum()]


def test_find_range_returns_overlapping_words():
    words = split_words("one two three", [(0, 13)])
    assert words.find_range(3, 7) == (1, 2)
    assert words.find_range(5, 9) == (1, 3)
    assert words.find_range(13, 13) == (2, 3)


@pytest.mark.parametrize("character", ["å", "語", "😀", "e\u0301", "👩‍👩‍👧"])
def test_offsets_count_code_points(character):
    text = f"She wrote {character * 9} there. He left.\n\nThey {character} met. It ended."
    assert get_sentence_texts(text)[1::2] == ["He left.", "It ended."]
