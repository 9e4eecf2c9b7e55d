import numpy as np
import pytest
import torch
from typer.testing import CliRunner

import timeloom
from timeloom.cli.app import app
from timeloom.corpora.chronology import SOURCES, read_examples
from timeloom.model.directory import SHIPPED
from timeloom.model.network import Network
from timeloom.train.chronology.examples import build_example
from timeloom.train.chronology.export import export_heads, restore_heads
from timeloom.train.chronology.fitting import collate_examples, compute_losses, fit_heads
from timeloom.train.chronology.modules import SIZE, ChronologyHeads
from timeloom.train.recipe import RECIPES, Recipe

ENCODER_SIZE = 384


@pytest.fixture(scope="module")
def examples():
    torch.set_num_threads(1)
    return [build_example(SHIPPED / "en", passage) for passage in read_examples("en")[:12]]


def compute_loss(heads, examples):
    with torch.no_grad():
        losses = compute_losses(heads.eval(), collate_examples(examples, torch.device("cpu")))
    return float(sum(losses.values()))


def test_training_lowers_the_loss(examples):
    torch.manual_seed(0)
    heads = ChronologyHeads(ENCODER_SIZE)
    before = compute_loss(heads, examples)
    fit_heads(heads, examples, 25, 3e-3, 0, lambda *progress: None)
    assert compute_loss(heads, examples) < before / 3


def test_padding_does_not_change_the_loss(examples):
    restore_heads(heads := ChronologyHeads(ENCODER_SIZE), SHIPPED / "en")
    separate = sum(compute_loss(heads, [example]) for example in examples)
    assert compute_loss(heads, examples) == pytest.approx(separate, rel=1e-3, abs=1e-2)


def test_exported_graph_gives_the_scores_of_the_module(examples, tmp_path):
    restore_heads(heads := ChronologyHeads(ENCODER_SIZE), SHIPPED / "en")
    export_heads(heads, tmp_path)
    (tmp_path / "model.json").write_bytes((SHIPPED / "en/model.json").read_bytes())
    names = ("features", "targets", "target_features", "neighbour_features")
    inputs = {name: examples[0].arrays[name].astype(np.int64) for name in names}
    vectors = np.random.default_rng(0).normal(size=(len(inputs["features"]), SIZE)).astype("f4")
    actual = Network(tmp_path).run_graph("mentions", vectors=vectors, **inputs)
    expected = heads.eval().mentions(*(torch.tensor(a)[None] for a in (vectors, *inputs.values())))
    for scores, reference in zip(actual, expected, strict=False):
        assert scores == pytest.approx(reference[0].detach().numpy(), abs=0.01)


def test_heads_are_trained_onwards_on_timeml(story, tmp_path):
    document = story("sailed 1990 sank", "sailed IS_INCLUDED 1990", id="ship")
    timeloom.write(document, tmp_path / "own.jsonl")
    arguments = [
        "train",
        "--heads-only",
        "--data",
        tmp_path / "own.jsonl",
        "-o",
        tmp_path / "model",
    ]
    result = CliRunner().invoke(app, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    model = tmp_path / "model"
    assert (model / "mentions.onnx").read_bytes() != (SHIPPED / "en/mentions.onnx").read_bytes()
    assert timeloom.load(model)("She left on 3 May 2020.").events[0].date_basis == "stated"
    card = (model / "README.md").read_text(encoding="utf-8")
    assert "own documents" in card and "Enron" in card


def test_open_recipe_reads_only_open_passages():
    for source in Recipe.read(RECIPES / "open.toml").chronology.sources:
        assert not any(term in SOURCES[source] for term in ("none stated", "NC", "research"))
