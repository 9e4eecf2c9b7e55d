import pytest

from timeloom.links.candidates import get_candidate_pairs
from timeloom.model.mentions import Mentions
from timeloom.segments import split_sentences, split_words


def build_pairs(sentence_count):
    """Each sentence has an event, and every tenth has a time too."""
    text = "It rained today. " * sentence_count
    words = split_words(text, split_sentences(text))
    events = [(4 * number + 1, 4 * number + 2) for number in range(sentence_count)]
    times = [(4 * number + 2, 4 * number + 3) for number in range(0, sentence_count, 10)]
    mentions = Mentions.from_spans(words, events, times)
    return mentions, [tuple(pair) for pair in get_candidate_pairs(mentions).tolist()]


@pytest.mark.parametrize("sentence_count", [1, 2, 40])
def test_pairs_are_distinct_sorted_and_include_the_date(sentence_count):
    mentions, pairs = build_pairs(sentence_count)
    assert pairs == sorted(set(pairs))
    assert all(first < second for first, second in pairs)
    assert {(0, index) for index in range(1, len(mentions))} <= set(pairs)


def test_event_is_paired_with_a_distant_earlier_time():
    mentions, pairs = build_pairs(9)
    assert (2, len(mentions) - 1) in pairs


def test_pair_count_grows_linearly():
    assert len(build_pairs(3000)[1]) < 10.5 * len(build_pairs(300)[1])
