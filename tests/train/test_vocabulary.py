import pytest
import torch
from tokenizers import Tokenizer

import timeloom
from timeloom.model.directory import SHIPPED, TOKENIZER
from timeloom.train.recipe import RECIPES, Recipe
from timeloom.train.run import Run
from timeloom.train.vocabulary import pruned


@pytest.fixture(scope="module")
def tokenizer():
    return Tokenizer.from_file(str(SHIPPED / "sv" / TOKENIZER))


def test_the_shipped_pieces_spell_any_latin_word(tokenizer):
    assert "<unk>" not in tokenizer.encode(" Łódź, Þórshöfn, Çeşme och São Tomé: 14,5 €").tokens


def test_pruning_keeps_each_pieces_vector_and_spells_with_smaller_ones(tokenizer):
    table = torch.nn.Embedding(tokenizer.get_vocab_size(), 2)
    kept = [piece for piece in tokenizer.get_vocab() if piece != "▁bilen"]
    smaller, rows = pruned(tokenizer, table, kept)
    before, after = (each.encode(" Hon stannade").ids for each in (tokenizer, smaller))
    assert torch.equal(table.weight[before], rows.weight[after])
    assert "".join(smaller.encode(" bilen", add_special_tokens=False).tokens) == "▁bilen"


def test_swedish_reuses_the_english_teachers(tmp_path):
    english, swedish = (
        Run(Recipe.built_in(lang), tmp_path, SHIPPED / "en", tmp_path, [], print)
        for lang in ("en", "sv")
    )
    for name in ("large", "base"):
        paths = {run.weights(run.recipe.stage(name)) for run in (english, swedish)}
        assert len(paths) == 1
    assert tuple(swedish.used) == timeloom.load("sv").network.settings.corpora


def test_pruning_needs_frozen_embeddings(tmp_path):
    recipe = (RECIPES / "sv.toml").read_text(encoding="utf-8").replace("frozen = 1", "frozen = 0")
    (path := tmp_path / "recipe.toml").write_text(recipe, encoding="utf-8")
    with pytest.raises(timeloom.UsageError, match="frozen"):
        Recipe.read(path)


def test_a_model_with_frozen_layers_is_trained_onwards(recipe, own, tmp_path):
    frozen = recipe.read_text().replace("window = 64", "window = 64\nfrozen = 1")
    (path := tmp_path / "frozen.toml").write_text(frozen.replace("folds = 2", "folds = 0"))
    first = Run(Recipe.read(path), tmp_path / "a", SHIPPED / "en", None, own[:2], print)
    first.make(tmp_path / "first")
    onwards = Recipe.read(RECIPES / "own.toml")
    Run(onwards, tmp_path / "b", tmp_path / "first", None, own[:2], print).make(tmp_path / "second")
    assert timeloom.load(tmp_path / "second").network.settings.architecture.frozen == 1
