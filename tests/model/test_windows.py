import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from timeloom.model.directory import SHIPPED, TOKENIZER
from timeloom.model.windows import CAPITALISED, LOWER, SENTENCE_START, UPPER, WindowSplitter
from timeloom.segments import split_sentences, split_words

SIZE = 32


@pytest.fixture(scope="module")
def splitter():
    return WindowSplitter(Tokenizer.from_file(str(SHIPPED / "en" / TOKENIZER)), SIZE)


def tokenize(text):
    return split_words(text, split_sentences(text))


@given(
    st.lists(st.sampled_from(["ship", "Sailed.", "xqzvkjwxqzvk", "\x07", "\n\n"]), max_size=150),
    st.floats(0.3, 1.3),
)
def test_windows_cover_each_word_once_within_the_size_limit(splitter, parts, lead):
    words = tokenize(" ".join(parts))
    windows = list(splitter.iter_windows(words, lead))
    assert [word for window in windows for word in range(window.start, window.end)] == [
        *range(len(words))
    ]
    for window in windows:
        assert len(window.input_ids) == len(window.shapes) <= SIZE
        assert len(window.word_offsets) == window.end - window.start > 0


def test_windows_end_at_sentence_boundaries(splitter):
    words = tokenize("The ship left the port at dawn. " * 20)
    assert {window.end for window in splitter.iter_windows(words)} <= set(words.breaks)


def test_shapes_encode_word_case(splitter):
    (window,) = splitter.iter_windows(tokenize("In May we may see NATO"))
    assert window.shapes[window.word_offsets].tolist() == [
        *(SENTENCE_START, CAPITALISED, LOWER, LOWER, LOWER, UPPER)
    ]


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "Zoë met the attorney on Monday, before her arraignment (in May)."),
        ("sv", "Åsa körde in i lastbilen på måndagen och fördes till sjukhuset i Växjö"),
    ],
)
def test_per_word_encoding_matches_whole_text_encoding(lang, text):
    tokenizer = Tokenizer.from_file(str(SHIPPED / lang / TOKENIZER))
    words = tokenize(text)
    (window,) = WindowSplitter(tokenizer, 128).iter_windows(words)
    encoding = tokenizer.encode(" " + text)
    assert window.input_ids.tolist() == encoding.ids
    ends = [encoding.offsets[first - 1][1] - 1 for first in window.word_offsets[1:]]
    assert ends == words.ends[:-1]
