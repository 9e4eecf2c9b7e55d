from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

from timeloom.document import Link
from timeloom.errors import UsageError
from timeloom.events.tree import Tree
from timeloom.lang.wordnet import WordNet
from timeloom.methods import datasets, lee
from timeloom.methods.harabagiu.detectors import consistent
from timeloom.methods.lecture.anchors import clauses, derived_labels
from timeloom.methods.linear import Examples, Learner, hashed
from timeloom.methods.measures import mcnemar, setzer_gaizauskas
from timeloom.methods.pairs import Pairs, unlabelled
from timeloom.methods.paths import phrase_path, predicate_path, route
from timeloom.methods.thesis.blocks import timegraph_blocks
from timeloom.methods.thesis.graph import Graph, scheme_of
from timeloom.methods.thesis.labeller import LABELS
from timeloom.methods.validation import FOLDS, Trial
from timeloom.methods.work import Work
from timeloom.reasoner.relations import TIMEML_RELATIONS
from timeloom.segments import split_words


def tree_of(text, tags, heads, roles):
    return Tree(split_words(text, [(0, len(text))]), tags.split(), heads, roles.split())


def certain(links):
    return np.array([[link.relation == name for name in LABELS] for link in links], np.float32)


def test_a_preposition_is_a_predicate_of_both_words():
    tags, roles = "PRON VERB ADP DET NOUN", "nsubj root case det obl"
    tree = tree_of("We ate before the race", tags, [1, -1, 4, 4, 1], roles)
    assert predicate_path(tree, route(tree, 1, 4)) == ([1, 2, 4], ["<prep:arg1", "prep:arg2"])
    assert predicate_path(tree, route(tree, 4, 1)) == ([4, 2, 1], ["<prep:arg2", "prep:arg1"])
    assert phrase_path(tree, route(tree, 1, 4)) == (["VERB"], "VP", ["PP", "NP", "NOUN"])
    assert phrase_path(tree, route(tree, 0, 1)) == (["PRON", "NP"], "S", ["VP", "VERB"])


def test_wordnet_gives_lemmas_and_senses(wordnet, tmp_path):
    words = WordNet(wordnet)
    assert [words.lemma(form, "VERB") for form in ("began", "docks", "zigged")] == [
        *("begin", "dock", "zigged")
    ]
    assert words.senses("embark", "VERB")[0].definition == "begin a venture"
    with pytest.raises(UsageError, match="apt install wordnet-base"):
        WordNet(tmp_path).lemma("began", "VERB")


@pytest.mark.parametrize(
    ("first", "second", "results"),
    [
        ("AFTER", "IAFTER", {"AFTER"}),
        ("BEFORE", "AFTER", set()),
        ("ENDED_BY", "ENDS", {"ENDS", "ENDED_BY", "SIMULTANEOUS"}),
    ],
)
def test_composition_follows_from_endpoints(first, second, results):
    row = scheme_of(LABELS).results[LABELS.index(first), LABELS.index(second)]
    assert {LABELS[place] for place in np.flatnonzero(row)} == results


@pytest.mark.parametrize(
    ("inference", "times", "ends", "expected"),
    [
        ("none", False, ("e1", "e3"), set()),
        ("partial", False, ("e1", "e3"), {"BEFORE"}),
        ("partial", False, ("e2", "e4"), set()),
        ("partial", True, ("e2", "e4"), {"BEFORE"}),
        ("partial", False, ("e1", "t1"), set()),
        ("full", False, ("e1", "t1"), {"BEFORE", "IBEFORE", "BEGINS", "IS_INCLUDED"}),
    ],
)
def test_inference_adds_edges(inference, times, ends, expected, trainer, marked):
    document = marked(
        "<a> <b> <c> <d> [Monday=2024-03-04] [Tuesday=2024-03-05]",
        "e1 BEFORE e2, e2 IBEFORE e3, e2 IS_INCLUDED t1, e4 IS_INCLUDED t2",
    )
    graph = Graph(trainer.parser(document), document.links, certain(document.links), LABELS)
    options = graph.densify(inference, times).options[*map(graph.ids.index, ends)]
    assert {LABELS[place] for place in np.flatnonzero(options)} == expected


@pytest.mark.parametrize("length", [2, 3, 4])
def test_each_link_of_a_ring_has_one_other_path(length, trainer, marked):
    chain = [f"e{number} BEFORE e{number + 1}" for number in range(1, length + 1)]
    document = marked("<a> <b> <c> <d> <e>", ", ".join([*chain, f"e1 BEFORE e{length + 1}"]))
    pairs = Pairs([trainer.parser(document)], [document.links])
    blocks = timegraph_blocks(pairs, certain(document.links), LABELS, "none", times=False)
    assert {n: blocks["OP", n].nnz for n in (2, 3, 4)} == {2: 0, 3: 0, 4: 0, length: length + 1}
    assert blocks["GP", length][[-1]].nnz == length


def test_a_path_multiplies_its_probabilities(trainer, marked):
    document = marked("<a> <b> <c>", "e1 BEFORE e2, e2 BEFORE e3, e1 BEFORE e3")
    chances = np.zeros((3, len(LABELS)), np.float32)
    chances[:, :2] = [[0.6, 0.4], [0.9, 0.1], [0.5, 0.5]]
    pairs = Pairs([trainer.parser(document)], [document.links])
    blocks = timegraph_blocks(pairs, chances, LABELS, "none", times=False)
    assert sorted(blocks["possible paths", 0][[2]].data) == pytest.approx([0.04, 0.06, 0.36, 0.54])
    assert sorted(blocks["inference results", 0][[2]].data) == pytest.approx([0.04, 0.54])


def test_nested_answers_owe_nothing_to_the_fold_held_out():
    folds = np.arange(40) % FOLDS
    features = hashed([f"word {number % 3}"] for number in range(40))
    labels = np.array(["ab"[number % 3 > 0] for number in range(40)])
    trial = Trial(("a", "b"), {"all": Learner()}, False, Work())

    def nested(labels):
        examples = Examples(features, labels, np.array(["all"] * 40), folds)
        return trial.nested(examples, trial.run(examples).chances)

    own, altered = nested(labels), nested(np.where(folds == 3, "a", labels))
    assert np.array_equal(own[3], altered[3])
    assert not np.array_equal(own[4], altered[4])


@given(st.sampled_from(TIMEML_RELATIONS), st.sampled_from(["med", "hs"]))
def test_right_endpoints_restore_their_relation(relation, how):
    chances = lee.endpoint_labels(np.array([relation])).T[..., None] == np.array(lee.ORDERS)
    assert lee.restore(chances, np.ones((1, 4)), how).tolist() == [relation]


def test_restoration_mends_answers_that_make_no_relation():
    # The endpoints say "overlaps", one edit from BEFORE and from IS_INCLUDED, among others.
    chances = np.array([[[0.9, 0, 0.1], [1, 0, 0], [0.45, 0, 0.55], [0.9, 0, 0.1]]])
    assert lee.restore(chances, np.ones((1, 4)), "hs") == ["BEFORE"]
    assert lee.restore(chances, np.array([[0.5, 0.9, 0.9, 0.9]]), "med") == ["IS_INCLUDED"]
    assert lee.restore(chances, np.array([[0.9, 0.9, 0.5, 0.9]]), "med") == ["BEFORE"]


def test_the_consistency_check_discards_a_whole_loop(marked):
    links = marked("", "a AFTER b, b SIMULTANEOUS c, a BEFORE c, c BEFORE d").links
    assert consistent(list(links)) == [Link("TLINK", "c", "d", "BEFORE")]


def test_one_missed_link_costs_most_of_the_closure(trainer, marked):
    chain = [(f"e{number}", f"e{number + 1}") for number in range(1, 6)]
    document = marked("<a> <b> <c> <d> <e> <f>", ", ".join(f"{x} BEFORE {y}" for x, y in chain))
    scores = setzer_gaizauskas(
        trainer.parser(document), unlabelled(chain[:2] + chain[3:], "BEFORE")
    )
    assert (scores.precision, scores.recall) == (100, 40)


def test_carsim_orders_a_language_that_it_did_not_learn_on(trainer, harbour, marked):
    method, english = trainer.train("carsim", harbour), trainer.parser(harbour[0])
    classes = dict.fromkeys(english.lexicon.classes, frozenset())
    classes |= {"signal_before": frozenset({"innan"}), "signal_after": frozenset({"sedan"})}
    for word, relation in (("innan", "BEFORE"), ("sedan", "AFTER")):
        document = marked(f"Bussen <stannade> {word} en bil <kom>")
        tags, roles = "NOUN VERB SCONJ DET NOUN VERB", "nsubj root mark det nsubj advcl"
        swedish = replace(
            english,
            document=document,
            tree=tree_of(document.text, tags, [1, -1, 5, 4, 5, 1], roles),
            guesses={"tense": ["PAST"] * 6},
            lexicon=replace(english.lexicon, classes=classes),
        )
        assert [link.relation for link in method.find(swedish)] == [relation]


def test_anchors_and_moves_are_derived_from_links(trainer, marked):
    document = marked(
        "She <sailed> on [Monday=2024-03-04]. He <cheered>. They <will> <speak>. We <waited>.",
        "t1 INCLUDES e1, e1 BEFORE t0, e4 AFTER t0, e5 BEFORE t1",
    )
    text = trainer.parser(document)
    assert list(derived_labels(text, clauses(text))) == [
        *[("at", "shift"), ("undefined", "keep"), ("after", "revert"), ("before", "revert")]
    ]


def test_mcnemar_counts_only_disagreements():
    better, worse = np.array([True] * 12), np.array([False] * 8 + [True] * 4)
    assert mcnemar("A", better, worse) == "A: 8 gained, 0 lost, McNemar's p = 0.0078: holds."
    assert mcnemar("A", worse, better).endswith("the reverse holds.")
    assert mcnemar("A", worse, worse).endswith("p = 1: not significant.")


def test_results_are_recalled_only_for_the_same_inputs(tmp_path):
    work = Work(tmp_path)
    assert work.recall(["weights", 1], lambda: [np.array(1)])[0] == 1
    assert work.recall(["weights", 1], lambda: [np.array(2)])[0] == 1
    assert work.recall(["others", 1], lambda: [np.array(2)])[0] == 2


@pytest.mark.parametrize("kept", [0, 10, -30])
def test_a_damaged_result_is_worked_out_again(kept, tmp_path):
    work = Work(tmp_path)
    work.recall(["weights"], lambda: [np.array(1)])
    [path] = tmp_path.iterdir()
    path.write_bytes(path.read_bytes()[:kept])
    assert work.recall(["weights"], lambda: [np.array(2)])[0] == 2
    assert work.recall(["weights"], lambda: [np.array(3)])[0] == 2


@pytest.mark.parametrize(
    "name", ["uttime", "stacked-g2", "lee-svm-hs", "carsim", "harabagiu", "mani"]
)
def test_no_answer_depends_on_the_gold_labels(name, trainer, harbour):
    # The tables hand a method documents that still have their links.
    method, document = trainer.train(name, harbour[:8]), harbour[-1]
    wrong = unlabelled(((link.source, link.target) for link in document.links), "ENDS")
    texts = map(trainer.parser, (document, structs.replace(document, links=tuple(wrong))))
    own, other = ((method.find(t), method.label(t, list(t.document.links))) for t in texts)
    assert all(own)
    assert own == other


def test_tempeval_2007_has_all_three_tasks(shared):
    documents = datasets.load("tempeval-2007", shared / "corpora")
    assert len(documents) == 163
    assert sum(len(document.links) for document in documents) == 1490 + 2556 + 1744
