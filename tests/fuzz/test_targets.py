"""The fuzz targets hold on their seeds, and on a few changes to them. This needs no atheris."""

from random import Random

import pytest

from fuzz import targets
from fuzz.mutation import Mutator


@pytest.fixture(params=targets.NAMES)
def target(request):
    return targets.load(request.param)


def test_the_seeds_pass_and_reach_the_parser(target):
    accepted = [target.check(seed.encode()) for seed in target.seeds()]
    assert sum(accepted) > len(accepted) / 2
    assert max(len(seed.encode()) for seed in target.seeds()) <= target.MOST_BYTES


def test_changed_seeds_still_get_past_the_first_check(target):
    seeds, random = target.seeds(), Random(0)
    mutator = Mutator(seeds, target.words(), target.FIELD, lambda data, limit: data[1:])
    changed = {
        mutator.mutate(seed.encode(), target.MOST_BYTES, random)
        for seed in random.choices(seeds, k=20)
    }
    assert sum(map(target.check, changed - set(map(str.encode, seeds)))) > 0
