"""`timeloom timeline --key` and `--all`."""

import json

import pytest
from msgspec.structs import replace

from timeloom import write


@pytest.fixture
def rated_path(folder, story):
    fields = {
        word: {"importance": importance, "clause": ((2 * index, 2 * index + 1),)}
        for index, (word, importance) in enumerate(
            zip("abc", ("key", "minor", "background"), strict=True)
        )
    }
    write([replace(story("a b c", fields=fields), id="rated")], folder / "rated.jsonl")
    return "rated.jsonl"


@pytest.mark.parametrize(
    ("option", "row_count", "entry_count"), [("--key", 1, 1), ("", 2, 3), ("--all", 3, 3)]
)
def test_option_selects_the_view(run, rated_path, option, row_count, entry_count):
    assert run(f"timeline {rated_path} {option}").stdout.count("(rated:1)") == row_count
    entries = json.loads(run(f"timeline {rated_path} {option} --json").stdout)["entries"]
    assert len(entries) == entry_count


def test_key_and_all_exclude_each_other(run, rated_path):
    result = run(f"timeline {rated_path} --key --all")
    assert result.exit_code == 2 and "pass one of them" in result.stderr
