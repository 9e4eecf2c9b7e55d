import re
from itertools import permutations

import pytest
import torch
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

from timeloom.document import Document, Event, Link, Time
from timeloom.model.directory import SHIPPED, TOKENIZER

VERBS = ["ate", "sang", "slept", "left"]
RECIPE = """
lang = "en"
seed = 3
folds = 2
[architectures.tiny]
base = '{base}'
depth = 2
time_depth = 1
pair_size = 32
window = 64
[[stages]]
name = "teacher"
architecture = "tiny"
schedule = {{ rate = 3e-3, head_rate = 5e-3, step_words = 40, passes = {{ own = 8 }} }}
[[stages]]
name = "student"
architecture = "tiny"
teachers = ["teacher"]
taught = {{ own = 1 }}
schedule = {{ rate = 3e-3, head_rate = 5e-3, step_words = 40, passes = {{ own = 8 }} }}
"""


def told(number, first, second):
    """A sentence whose events happen in the order of `VERBS`."""
    text = f"The crew {first} and the guests {second} in 1990."
    events = [
        Event(f"e{index}", *re.search(word, text).span(), word, tense="PAST")
        for index, word in enumerate((first, second), 1)
    ]
    time = Time("t1", *re.search("1990", text).span(), "1990", "DATE", "1990")
    link = Link(
        "TLINK", "e1", "e2", "BEFORE" if VERBS.index(first) < VERBS.index(second) else "AFTER"
    )
    return Document(id=f"d{number}", text=text, events=tuple(events), times=(time,), links=(link,))


@pytest.fixture(scope="session")
def own():
    pairs = list(permutations(VERBS, 2)) * 2
    return [told(number, *pair) for number, pair in enumerate(pairs)]


@pytest.fixture(scope="session")
def recipe(tmp_path_factory):
    """A recipe over a tiny encoder with random weights, so that nothing is downloaded."""
    folder = tmp_path_factory.mktemp("base")
    torch.set_num_threads(1)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    BertModel(BertConfig(num_hidden_layers=2, initializer_range=0.1, **sizes)).save_pretrained(
        folder
    )
    PreTrainedTokenizerFast(tokenizer_file=str(SHIPPED / "en" / TOKENIZER)).save_pretrained(folder)
    (path := folder / "recipe.toml").write_text(RECIPE.format(base=folder))
    return path
