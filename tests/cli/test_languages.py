import json
import zipfile

import pytest
from typer.testing import CliRunner

from timeloom.cli.app import app

TEXT = "Bilen välte på vägen i går. Föraren hade väjt för en älg."


def call(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments), "--date", "2024-03-06"])


@pytest.fixture
def report(tmp_path):
    (path := tmp_path / "rapport.txt").write_text(TEXT, encoding="cp1252")
    return path


@pytest.mark.parametrize("suffix", ["html", "csv", "md", "json", "ics", "docx"])
def test_every_export_shows_swedish(report, suffix):
    output = report.with_name(f"ut.{suffix}")
    assert call("timeline", report, "--lang", "sv", "-o", output).exit_code == 0
    content = output.read_bytes()
    if suffix == "docx":
        content = zipfile.ZipFile(output).read("word/document.xml")
    assert "Bilen välte på vägen i går" in content.decode()


def test_swedish_is_recognised_unless_a_language_is_given(report):
    found, told = call("annotate", report), call("annotate", report, "--lang", "en")
    assert [json.loads(each.stdout)["lang"] for each in (found, told)] == ["sv", "en"]
    assert "seems to be in: sv" in found.stderr


def test_a_table_names_each_rows_language(tmp_path):
    (path := tmp_path / "rows.csv").write_text("text,lang\nHon dog 1990.,sv\nHe died in 1980.,en\n")
    entries = json.loads(call("timeline", path, "--json").stdout)["entries"]
    assert [(each["when"], each["event"]) for each in entries] == [
        ("1980", "died"),
        ("1990", "dog"),
    ]


def test_an_unsupported_language_lists_the_supported_ones(report):
    result = call("timeline", report, "--lang", "de")
    assert result.exit_code == 2
    assert "choose from en, sv" in result.stderr
