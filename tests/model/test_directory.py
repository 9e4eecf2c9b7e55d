import shutil
import subprocess
import sys

import pytest

import timeloom
from timeloom.model.directory import SHIPPED


@pytest.fixture
def model_directory(tmp_path):
    return shutil.copytree(SHIPPED / "en", tmp_path / "model")


def test_the_shipped_model_is_small_and_has_a_card():
    assert sum(path.stat().st_size for path in (SHIPPED / "en").iterdir()) <= 30_000_000
    assert "research only" in (SHIPPED / "en/README.md").read_text(encoding="utf-8")


def test_directory_loads_like_a_language(model_directory, loom):
    assert timeloom.load(model_directory)("She left in 1990.") == loom("She left in 1990.")


def test_an_unknown_name_lists_the_languages():
    with pytest.raises(timeloom.UsageError, match=r"'xx'.*\(en"):
        timeloom.load("xx")


@pytest.mark.parametrize("file_name", ["model.json", "upper.onnx", "tokenizer.json", "graph.npz"])
@pytest.mark.parametrize("corrupt", [lambda path: path.unlink(), lambda path: path.write_text("x")])
def test_missing_or_corrupt_file_is_named(model_directory, file_name, corrupt):
    corrupt(model_directory / file_name)
    with pytest.raises(timeloom.UsageError, match=file_name):
        timeloom.load(model_directory)("She left in 1990.")


def test_inference_needs_neither_torch_nor_a_network():
    program = (
        "import socket, sys, timeloom; socket.socket = None;"
        "assert timeloom.load()('She left in 1990.').events;"
        "assert not {'torch', 'transformers', 'spacy'} & sys.modules.keys()"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
