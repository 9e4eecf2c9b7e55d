"""The guide's commands, on the invented case."""

import csv
import json
import re
import runpy
import shlex
from pathlib import Path

import docx
import pytest

ROOT = Path(__file__).parents[2]


def test_a_folder_becomes_a_corrected_chronology_by_the_guide(run, folder):
    runpy.run_path(ROOT / "benchmarks/case.py")["write_case"](folder / "case")
    for line in re.findall(r"^timeloom (.*)", (ROOT / "docs/casework.md").read_text(), re.M):
        result = run(shlex.split(line))
        failed = re.findall(r"error: case/papers/(\S+):", result.stderr)
        unreadable = ["bank-statement.pdf", "signed-contract-scan.pdf"]
        assert (result.exit_code, failed) == ((1, unreadable) if "annotate" in line else (0, []))
        if line.endswith("-o chronology.csv"):
            assert "disagree on the date: " in result.stderr
            correct(folder / "chronology.csv")
    tables = docx.Document("final.docx").tables
    rows = [[cell.text for cell in row.cells] for table in tables for row in table.rows]
    (delivery,) = (row for row in rows if "Brightwell delivered" in row[2])
    assert delivery[1] == "2024-03-11" and delivery[2].endswith("11 March 2024\ncorrected")
    assert set(delivery[3].split("; ")) == {
        *("04-arrival.eml, para. 1", "letter-before-action.pdf, p. 1", "reply-to-letter.pdf, p. 1")
    }
    assert not any("joined Harlow" in row[2] for row in rows)
    assert "conflict: reply-to-letter" not in Path("final.html").read_text()
    again = (run(f"timeline case.db --corrections chronology{n}.csv").stdout for n in ("", "-2"))
    assert len(set(again)) == 1


def correct(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.reader(file) if "joined Harlow" not in row[2]]
    for row in rows:
        row[1] = "11 March 2024" if "compressors on 4 March" in row[2] else row[1]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def test_every_file_with_unread_pages_is_named(run, folder):
    content = runpy.run_path(ROOT / "benchmarks/case.py")["pdf"]("", "We met.", "")
    for number in range(5):
        (folder / f"{number}.pdf").write_bytes(content)
    result = run("annotate --only times 0.pdf 1.pdf 2.pdf 3.pdf 4.pdf")
    assert re.findall(r"(\d): pages that are scans", result.stderr) == list("01234")


def test_filters(run):
    entries = json.loads(run("timeline gold.tml --json --until 2021-05 --match RESIGN").stdout)
    assert [each["event"] for each in entries["entries"]] == ["resigned"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--from soon", "'soon' is not a date"),
        ("--from 2025 --until 2024", "wrong way round"),
        ("--status real", "is no status"),
        ("--corrections absent.csv", "no such file"),
        ("--corrections memo.txt", "has no id and date columns"),
        ("--corrections memo.txt --to csv -o memo.txt", "is an input"),
    ],
)
def test_a_wrong_option_is_refused_before_any_input_is_read(run, options, message):
    result = run(f"timeline absent.txt {options}")
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 2 and message in line
