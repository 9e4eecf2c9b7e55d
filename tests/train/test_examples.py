import pytest
import torch
from msgspec.structs import replace

from timeloom.corpora.labelled import STARTS_BEFORE, Judgement, Labelled
from timeloom.corpora.timeml import annotated
from timeloom.model.labels import LINK_LABELS
from timeloom.train.examples import make_example
from timeloom.train.losses import allowed


def answers(example, head):
    (row,) = allowed(torch.from_numpy(example.labels[head]), len(LINK_LABELS)).tolist()
    return {name for name, right in zip(LINK_LABELS, row, strict=True) if right}


@pytest.mark.parametrize(
    ("ends", "expected"),
    [
        (("e1", "e2"), {"BEFORE", "IBEFORE", "INCLUDES", "ENDED_BY"}),
        (("e2", "e1"), {"AFTER", "IAFTER", "IS_INCLUDED", "ENDS"}),
    ],
)
def test_an_order_of_starts_allows_every_relation_that_has_it(own, ends, expected):
    labelled = Labelled(own[0], dialects={"matres": [Judgement(*ends, STARTS_BEFORE)]})
    assert answers(make_example(labelled), "matres") == expected


def test_a_kind_of_tag_that_a_document_lacks_is_unknown_and_not_absent(own):
    assert "event" in make_example(annotated(own[0])).labels
    assert "event" not in make_example(annotated(replace(own[0], events=(), links=()))).labels
