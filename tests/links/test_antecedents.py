import cProfile
import pstats

from timeloom.events.lexicon import load_lexicon
from timeloom.events.tree import Tree
from timeloom.links.antecedents import Antecedents
from timeloom.links.attachment import Attachment
from timeloom.segments import split_words


def build_antecedents(count):
    """`count` one-word sentences "storm", each an event. The even ones are dated."""
    words = split_words("storm " * count, [(6 * n, 6 * n + 5) for n in range(count)])
    tree = Tree(words, ["NOUN"] * count, [*range(count)], ["root"] * count)
    dated = [Attachment(word, 0, "IS_INCLUDED") for word in range(0, count, 2)]
    return Antecedents(tree, load_lexicon("en"), range(count), dated)


def test_nearest_earlier_dated_mention_is_chosen():
    assert [*map(build_antecedents(40).find_event, (0, 1, 20, 39))] == [0, 0, 20, 38]


def test_call_count_grows_linearly():
    def count_calls(count):
        profile, antecedents = cProfile.Profile(), build_antecedents(count)
        profile.runcall(list, map(antecedents.find_event, range(count)))
        return pstats.Stats(profile).total_calls

    assert count_calls(1000) <= 12 * count_calls(100)
