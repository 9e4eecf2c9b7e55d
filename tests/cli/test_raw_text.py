"""The commands on raw text, through the shipped model."""

import json
import shlex
from pathlib import Path

import pytest
from lxml import etree

from timeloom import read

ROOT = Path(__file__).parents[2]


def documents(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_demo_prints_a_dated_chronology(run, monkeypatch):
    monkeypatch.chdir(ROOT)
    recipe = next(line for line in Path("Makefile").read_text().splitlines() if "samples/" in line)
    result = run(shlex.split(recipe)[1:])
    assert (result.exit_code, result.stderr) == (0, "")
    rows = [line for line in result.stdout.splitlines() if "(ferry:" in line]
    (bought,), (resigned,) = (
        [row for row in rows if word in row] for word in ("bought", "resigned")
    )
    assert bought.startswith("2019") and resigned.startswith("2024-03-05")
    assert rows.index(bought) < rows.index(resigned)


def test_annotate_writes_a_line_for_each_document(run):
    result = run("annotate memo.txt --date 2024-03-06")
    (document,) = documents(result)
    assert (result.exit_code, result.stderr, document["id"]) == (0, "", "memo")
    assert [(each["text"], each["when"]) for each in document["events"]] == [
        ("resigned", "2024-03-04")
    ]


def test_without_a_date_one_line_names_the_option(run):
    result = run("annotate memo.txt --only times")
    (document,) = documents(result)
    assert document["times"][0]["value"].startswith("XXXX") and not document["events"]
    (line,) = result.stderr.splitlines()
    assert "--date" in line


def test_annotate_starts_from_the_raw_text_unless_told_otherwise(run):
    assert documents(run("annotate gold.tml"))[0]["times"][0]["value"] == "2024-03-04"
    (kept,) = documents(run("annotate gold.tml --given pairs"))
    assert kept["times"][0]["value"] == "2021-05-03"
    pairs = [(each["source"], each["target"]) for each in kept["links"] if each["kind"] == "TLINK"]
    assert sorted(pairs) == [("e1", "e2"), ("e2", "t1")]
    assert "has no events or times" in run("annotate memo.txt --given entities").stderr


def test_force_date_replaces_a_stated_date_with_a_note(run):
    result = run("annotate gold.tml --force-date 2024-03-13")
    assert documents(result)[0]["times"][0]["value"] == "2024-03-11"
    assert result.stderr == "timeloom: gold: --force-date replaces its own date: 2024-03-06\n"
    assert run("annotate gold.tml --date 2024-03-13 --force-date 2024-03-13").exit_code == 2


def test_date_option_applies_only_to_documents_that_state_no_date(run, folder):
    (folder / "dated.txt").write_text("Date: 5 June 2023\n\nIt failed yesterday.")
    (folder / "bare.txt").write_text("It failed yesterday.")
    result = run("annotate gold.tml dated.txt bare.txt --date 2025-01-10")
    dates = [document["date"] for document in documents(result)]
    assert dates == ["2024-03-06", "2023-06-05", "2025-01-10"]
    assert "keeps its own date, which --force-date replaces: 2023-06-05" in result.stderr


def test_a_dateline_gives_the_date_and_one_line_says_so(run, folder):
    (folder / "wire.txt").write_text("OSLO, March 6, 2024 (Wire) - She resigned on Monday.")
    result = run("annotate wire.txt")
    assert documents(result)[0]["date"] == "2024-03-06"
    (line,) = result.stderr.splitlines()
    assert "dateline" in line


@pytest.mark.parametrize("workers", [1, 2])
def test_a_batch_keeps_its_order_and_goes_on_after_failures(run, folder, workers):
    lines = [json.dumps({"id": number, "text": "She left in 2019."}) for number in range(6)]
    lines[2], lines[4] = "{", json.dumps({"id": "other", "text": "Elle part.", "lang": "fr"})
    (folder / "in.jsonl").write_text("\n".join(lines))
    result = run(f"annotate in.jsonl --workers {workers}")
    assert (result.exit_code, [each["id"] for each in documents(result)]) == (
        1,
        ["0", "1", "3", "5"],
    )
    assert "in.jsonl, line 3" in result.stderr and "other" in result.stderr


def test_a_timeline_mixes_raw_and_annotated_input(run):
    entries = json.loads(run("timeline memo.txt gold.tml --date 2024-03-06 --json").stdout)[
        "entries"
    ]
    dated = [(each["source"], each["when"]) for each in entries if each["event"] == "resigned"]
    assert dated == [("gold", "2021-05-03"), ("memo", "2024-03-04")]


def test_one_text_gives_one_chronology_however_it_was_saved(run, folder):
    text = "Date: 6 March 2024\n\nZoë’s café closed on Monday – after a\nfire.\n"
    text += "Notes\nIt reopened on 5\nMarch.\n"
    saved = [text.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "cp1252")]
    results = set()
    for content in (*saved, text.replace("\n", "\r\n").encode()):
        (folder / "memo.txt").write_bytes(content)
        results.add(run("timeline memo.txt --to csv").stdout)
    (result,) = results
    assert "2024-03-04,Zoë’s café closed" in result


def test_annotating_first_changes_nothing_in_the_timeline(run):
    story = f"{shlex.quote(str(ROOT / 'samples/ferry.txt'))} --date 2024-03-06"
    run(f"annotate {story} -o saved.jsonl")
    assert run("timeline saved.jsonl").stdout == run(f"timeline {story}").stdout
    assert run("check saved.jsonl").exit_code == 0


@pytest.mark.parametrize("date", [[], ["--date", "2024-03-06"]])
def test_the_model_s_timeml_passes_the_schema(run, folder, shared, date):
    schema = etree.XMLSchema(file=str(shared / "corpora/timeml-schema/te3-validator/tml.xsd"))
    run(["annotate", str(ROOT / "samples"), "memo.txt", "--to", "timeml", "-o", "out", *date])
    assert [each.id for each in read("out") if each.events] == ["ferry", "memo"]
    for file in (folder / "out").iterdir():
        schema.assertValid(etree.parse(file))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--lang xx", "xx"),
        ("--locale xx-YY", "xx-YY"),
        ("--model absent", "absent"),
        ("--terms absent.toml", "absent.toml"),
        ("-o gold.tml", "is an input"),
        ("--to timeml -o .", "is an input"),
        ("-o out.docx", "can't tell a format"),
    ],
)
def test_a_wrong_option_is_one_line_and_exit_2(run, folder, options, message):
    before = (folder / "gold.tml").read_text()
    result = run(f"annotate gold.tml {options}")
    (line,) = result.stderr.splitlines()
    assert (result.exit_code, result.stdout) == (2, "") and message in line
    assert (folder / "gold.tml").read_text() == before
