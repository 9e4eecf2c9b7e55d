import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from timeloom.model.arrays import from_fixed_point, softmax, to_fixed_point


@given(arrays(np.float32, (3, 12), elements=st.floats(-1e4, 1e4, width=32)))
def test_softmax_is_normalized_and_packing_round_trips(scores):
    probabilities = softmax(scores)
    assert np.allclose(probabilities.sum(axis=1), 1, atol=1e-5)
    assert np.allclose(from_fixed_point(to_fixed_point(probabilities)), probabilities, atol=1e-5)


def test_softmax_is_proportional_to_odds():
    assert np.allclose(softmax(np.log(np.float32([1, 3]))), [0.25, 0.75])
