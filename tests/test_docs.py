"""The manual's examples run, and print what it says that they print."""

import inspect
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import timeloom
from timeloom.cli.app import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
# Its examples need a case folder, and run with the tests of that.
ELSEWHERE = "casework.md"
MARKS = {"integrations.md": pytest.mark.extras}


def examples(kind):
    """Each block of that kind, with the block of output that follows it, if there is one."""
    pattern = rf"^```{kind}\n(.*?)^```\n(?:\n```text\n(.*?)^```)?"
    return [
        pytest.param(*found, id=f"{page.name}-{number}", marks=MARKS.get(page.name, ()))
        for page in PAGES
        if page.name != ELSEWHERE
        for number, found in enumerate(re.findall(pattern, page.read_text("utf-8"), re.M | re.S))
    ]


def rows(text):
    """In any order, since a close guess at the order may differ between processors."""
    return sorted(line.replace("~", " ").split() for line in text.strip().splitlines())


@pytest.fixture(autouse=True)
def beside_the_samples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "samples", tmp_path / "samples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)


@pytest.mark.parametrize(("code", "output"), examples("python"))
def test_python_examples(code, output, capsys):
    exec(code, {})
    # Spark's tables are too wide for the page, which leaves them out.
    assert capsys.readouterr().out.strip() == output.strip() or ".show()" in code


@pytest.mark.parametrize(("session", "_"), examples("console"))
def test_console_examples(session, _):
    for line, output in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.M):
        program, *arguments = shlex.split(line)
        if program == "cat":
            printed = Path(*arguments).read_text("utf-8")
        else:
            result = CliRunner().invoke(app, arguments, catch_exceptions=False)
            assert (program, result.exit_code) == ("timeloom", 0)
            printed = result.stdout
        assert rows(printed) == rows(output)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in {re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings}


def test_the_reference_has_every_public_name_with_its_parameters():
    page = (ROOT / "docs/python.md").read_text("utf-8")
    assert all(f"`{name}" in page for name in timeloom.__all__ if name != "__version__")
    owners = {"": timeloom, "pipeline": timeloom.Pipeline, "timeline": timeloom.Timeline}
    calls = re.findall(r"^\| `(?:(\w+)\.)?(\w+)\((.*)\)` \|", page, re.M)
    assert len(calls) > 10
    for owner, name, written in calls:
        call = timeloom.Pipeline.__call__ if name == "pipeline" else getattr(owners[owner], name)
        parameters = [each for each in inspect.signature(call).parameters if each != "self"]
        assert re.findall(r"(?:^|, )\*?(\w+)", written) == parameters
