from hypothesis import given
from hypothesis import strategies as st

from timeloom.events.clauses import Clauses
from timeloom.events.cues import Cues
from timeloom.events.factuality import Factuality
from timeloom.events.lexicon import load_lexicon
from timeloom.events.tree import ROOT, Tree
from timeloom.model.labels import DEPENDENCIES, WORD_HEADS
from timeloom.segments import split_words

FORMS = 'not said would if denied to , " and who after ( had or left'.split()  # noqa: SIM905


@st.composite
def generate_trees(draw):
    """Arbitrary words with arbitrary heads, as in a badly wrong parse."""
    forms = draw(st.lists(st.sampled_from(FORMS), min_size=1, max_size=12))
    text = " ".join(forms)

    words = split_words(text, [(0, len(text))])
    columns = WORD_HEADS["tag"], range(len(forms)), DEPENDENCIES
    return Tree(words, *([draw(st.sampled_from(values)) for _ in forms] for values in columns))


@given(generate_trees())
def test_every_word_has_exactly_one_root(tree):
    roots = [word for word, head in enumerate(tree.heads) if head == ROOT]
    descendants = [word for root in roots for word in tree.iter_subtree(root)]
    assert sorted(descendants) == list(range(len(tree.heads)))


@given(generate_trees())
def test_any_tree_yields_a_status_and_ordered_clause_spans(tree):
    lexicon, words = load_lexicon("en"), range(len(tree.heads))
    clauses = Clauses(Cues(tree, lexicon, dict.fromkeys(words, "PAST")))
    factuality = Factuality(Cues(tree, lexicon, {}), {})
    for word in words:
        edges = [edge for span in clauses.get_spans(word) for edge in span]
        assert edges and edges == sorted(edges)
        assert factuality.get_attribution(word).status in (
            "actual",
            "planned",
            "negated",
            "hypothetical",
        )


def test_cycle_is_attached_to_the_nearest_root():
    text = "a b c d e f g h"
    heads = [0, 2, 1, 0, 7, 6, 5, 7]
    tree = Tree(split_words(text, [(0, len(text))]), ["NOUN"] * 8, heads, ["dep"] * 8)
    assert [sorted(tree.iter_subtree(root)) for root in (0, 7)] == [[0, 1, 2, 3], [4, 5, 6, 7]]
