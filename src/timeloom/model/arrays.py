"""Array types and shared numeric helpers."""

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
# Fixed-point probabilities: half the size of float32, and faster to convert than float16.
Packed = NDArray[np.uint16]
_PACKED_SCALE = np.float32(np.iinfo(np.uint16).max)

# Above any trained score, and low enough that sums of odds do not overflow float32.
_MAX_SCORE = np.float32(80)


def compute_odds(scores: Floats) -> Floats:
    """exp(scores). Clipping prevents overflow more cheaply than subtracting row maxima."""
    return np.exp(np.maximum(np.minimum(scores, _MAX_SCORE), -_MAX_SCORE))


def softmax(scores: Floats) -> Floats:
    odds = compute_odds(scores)
    odds /= np.einsum("...i->...", odds)[..., None]
    return odds


def to_fixed_point(probabilities: Floats) -> Packed:
    return np.asarray(np.rint(probabilities * _PACKED_SCALE), np.uint16)


def from_fixed_point(probabilities: Packed) -> Floats:
    return np.divide(probabilities, _PACKED_SCALE, dtype=np.float32)
