import random

import pytest

from timeloom.corpora.time_templates import generate_passages
from timeloom.times.anchoring.ranker import Ranker
from timeloom.train.time_examples import collect_examples, score_value, tag_passages
from timeloom.train.time_ranker import fit_network


@pytest.mark.parametrize(
    ("value", "gold", "agrees"),
    [
        ("2020-05-03TNI", "2020-05-03", True),
        ("2020-05-02TNI", "2020-05-03", False),
        ("2020-05-04", "2020-05-01..2020-05-07", True),
        ("XXXX-05-03", "open", True),
        ("2020-05-03", "D+2", False),
        ("XXXX-05-03", "2020-05-03", False),
    ],
)
def test_values_are_compared_with_labels_by_their_bounds(value, gold, agrees):
    assert (score_value(value, gold) > 0) == agrees


def test_the_exported_ranker_fits_its_examples():
    passages = tag_passages(list(generate_passages("en"))[:240])
    examples = list(collect_examples(passages, random.Random(0)))
    ranker = Ranker(fit_network(examples, 20, 0, lambda line: None))
    correct_count = 0
    for example in examples:
        probabilities = ranker.predict(example.queries[-1], example.candidates)
        correct_count += example.is_gold[probabilities.index(max(probabilities))]
    assert correct_count > 0.9 * len(examples) > 100
