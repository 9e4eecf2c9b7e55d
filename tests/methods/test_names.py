"""What works on a plain install."""

import pytest
from typer.testing import CliRunner

from timeloom.cli.app import app


@pytest.fixture
def run(monkeypatch):
    monkeypatch.setattr("timeloom.errors.find_spec", lambda name: None)
    return lambda line: CliRunner().invoke(app, line, catch_exceptions=False)


def test_the_tables_are_listed(run):
    names = [line.split()[0] for line in run("reproduce").stdout.splitlines()]
    assert {"laokulrat-6.8", "lee-experiment", "carsim-2", "barzilay", "comparison"} <= set(names)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train --method nope", "no method 'nope': choose from uttime, uttime-1"),
        ("annotate - --method nope", "choose from uttime"),
        ("reproduce nope", "no table 'nope': choose from laokulrat-4.1"),
        ("annotate - --method carsim", "--method needs --model DIR"),
        ("reproduce lee-1", "give --corpora DIR"),
        ("train --method carsim --corpora .", 'pip install ".[methods]"'),
        ("annotate - --method carsim --model .", 'pip install ".[methods]"'),
        ("reproduce lee-1 --corpora .", 'pip install ".[methods]"'),
    ],
)
def test_a_wrong_call_says_what_to_do(line, message, run):
    result = run(line)
    assert result.exit_code == 2
    assert message in result.stderr
