from pathlib import Path

import onnx
import pytest
import torch
from msgspec.structs import replace
from typer.testing import CliRunner

import timeloom
from timeloom.cli.app import app
from timeloom.corpora import CORPORA
from timeloom.model.directory import SHIPPED
from timeloom.train import fitting
from timeloom.train.export import restore
from timeloom.train.learner import Learner
from timeloom.train.recipe import MODEL, RECIPES, Recipe
from timeloom.train.run import Run


def train(*arguments):
    return CliRunner().invoke(app, ["train", *map(str, arguments)])


def run_of(recipe, work, own, progress=lambda *state: None):
    return Run(Recipe.read(recipe), work, SHIPPED / "en", None, own, progress)


def accuracy(model, documents):
    found = timeloom.load(model).pipe(documents, given="pairs")
    return timeloom.score(documents, found, resamples=0)["awareness"].f1


@pytest.fixture(scope="module")
def model(tmp_path_factory, recipe, own):
    folder = tmp_path_factory.mktemp("trained")
    timeloom.write(own, folder / "timeml", to="timeml")
    result = train("--data", folder / "timeml", "--recipe", recipe, "-o", folder / "model")
    assert result.exit_code == 0, result.output
    return folder / "model"


def test_a_student_learns_events_and_links_from_its_teacher(model, own):
    events = timeloom.load(model)("The crew sang and the guests ate in 1990.").events
    assert [event.text for event in events] == ["sang", "ate"]
    assert accuracy(model, own) > 90


def test_the_card_says_what_made_the_weights(model):
    card = (model / "README.md").read_text(encoding="utf-8")
    assert "own documents (24" in card
    assert "| student |" in card
    assert "do not allow" not in card


def test_a_finished_model_is_trained_onwards(model, own, tmp_path):
    opposite = {"BEFORE": "AFTER", "AFTER": "BEFORE"}
    turned = [
        replace(each, links=(replace(each.links[0], relation=opposite[each.links[0].relation]),))
        for each in own
    ]
    timeloom.write(turned, tmp_path / "turned.jsonl")
    quick = (RECIPES / "own.toml").read_text().replace("e-5", "e-4").replace("4e-4", "5e-3")
    (recipe := tmp_path / "own.toml").write_text(quick.replace("200", "20"))
    data = ("--data", tmp_path / "turned.jsonl", "--recipe", recipe)
    result = train(*data, "--model", model, "-o", tmp_path / "onwards")
    assert result.exit_code == 0, result.output
    assert accuracy(model, turned) < 10 < 90 < accuracy(tmp_path / "onwards", turned)


def test_exported_weights_come_back_within_their_rounding(model, recipe, own):
    run = run_of(recipe, model.with_suffix(".work"), list(timeloom.read(model.parent / "timeml")))
    trained = run.trained(run.last)
    restore(restored := Learner(trained.architecture), model)
    for name, weights in trained.learned().items():
        assert (restored.learned()[name] - weights).abs().max() <= weights.abs().max() / 50


def test_a_killed_run_resumes_to_the_same_weights(recipe, own, tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "_CHECKPOINT_SECONDS", -1)
    steps = []

    def dying(doing, done, total, loss):
        steps.append(done)
        if steps == [1, 2, 3]:
            raise KeyboardInterrupt

    broken = run_of(recipe, tmp_path, own[:4], dying)
    stage = broken.recipe.stage("teacher")
    with pytest.raises(KeyboardInterrupt):
        broken.trained(stage)
    resumed = broken.trained(stage).learned()
    broken.weights(stage).unlink()
    whole = run_of(recipe, tmp_path, own[:4]).trained(stage).learned()
    assert steps[:5] == [1, 2, 3, 3, 4]
    assert all(torch.equal(resumed[name], whole[name]) for name in whole)


def test_other_data_never_reuses_old_weights(recipe, own, tmp_path):
    first, second = (run_of(recipe, tmp_path, documents) for documents in (own, own[1:]))
    assert first.weights(first.last) != second.weights(second.last)


def test_a_model_is_never_replaced(model, recipe):
    result = train("--data", model.parent / "timeml", "--recipe", recipe, "-o", model)
    assert result.exit_code == 2
    assert "already exists" in result.output


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("own = 8", "mine = 8", "no corpus 'mine': choose from"),
        ('["teacher"]', '["student"]', "no earlier stage 'student'"),
        ("rate = 3e-3", "rate = 0", r"stages\[0\].schedule.rate"),
    ],
)
def test_a_mistake_in_a_recipe_is_named(recipe, tmp_path, old, new, message):
    (path := tmp_path / "recipe.toml").write_text(recipe.read_text().replace(old, new))
    with pytest.raises(timeloom.UsageError, match=message):
        Recipe.read(path)


def test_the_default_recipe_names_every_corpus_of_the_shipped_model(loom, tmp_path):
    run = Run(Recipe.read(RECIPES / "default.toml"), tmp_path, SHIPPED / "en", tmp_path, [], print)
    assert tuple(run.used) == loom.network.settings.corpora


def test_the_open_recipe_and_its_teacher_read_only_open_corpora(tmp_path):
    recipe = Recipe.read(Path("open"))
    run = Run(recipe, tmp_path, SHIPPED / "en", tmp_path, [], print)
    assert all(CORPORA[name].is_open for name in run.used)
    # Neither weights nor the graph stage may come from the shipped model.
    assert recipe.folds > 1
    assert MODEL not in {stage.start for stage in recipe.stages}
    assert not any(CORPORA[name].is_open for name in ("tbaq", "silver", "tdg", "brown", "lines"))


@pytest.mark.parametrize("part", ["lower.onnx", "upper.onnx"])
def test_weights_cannot_overflow_on_processors_without_vnni(model, part):
    """These add two products of a byte and a weight in 16 bits."""
    for folder in (model, *SHIPPED.iterdir()):
        graph = onnx.load(folder / part).graph
        names = {node.input[1] for node in graph.node if node.op_type == "MatMulInteger"}
        weights = [each for each in graph.initializer if each.name in names]
        largest = max(abs(onnx.numpy_helper.to_array(each).astype(int)).max() for each in weights)
        assert 2 * 255 * largest < 2**15


def test_a_copied_graph_stage_brings_its_terms_to_the_card(recipe, own, tmp_path):
    (path := tmp_path / "recipe.toml").write_text(
        recipe.read_text().replace("folds = 2", "").replace("own = 8", "own = 1")
    )
    run_of(path, tmp_path / "work", own[:2]).make(tmp_path / "model")
    assert "do not allow commercial use" in (tmp_path / "model/README.md").read_text("utf-8")


def test_other_data_never_reuses_a_teachers_old_labels(recipe, own, tmp_path):
    (path := tmp_path / "recipe.toml").write_text(
        recipe.read_text().replace("own = 8", "sv-stories = 0.01", 1)
    )
    for documents in (own[:2], own[2:4]):
        run = Run(Recipe.read(path), tmp_path, SHIPPED / "en", tmp_path, documents, lambda *_: None)
        taught = run.taught(run.last, "own")
        assert {each.name for each in taught} == {each.id for each in documents}
