import json
from importlib import import_module

import pytest
from typer.testing import CliRunner

import timeloom
from timeloom.cli.app import app
from timeloom.methods.tables import all_tables


@pytest.fixture
def run(tmp_path, monkeypatch, wordnet, harbour):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WNSEARCHDIR", str(wordnet))
    timeloom.write(harbour, "harbour.jsonl")
    (tmp_path / "memo.txt").write_text("The crew docked after the storm ended.")
    return lambda line: CliRunner().invoke(app, line, catch_exceptions=False)


def test_a_trained_method_annotates_raw_text_in_workers(run, tmp_path):
    assert run("train --method uttime-1 --data harbour.jsonl -o own").exit_code == 0
    assert json.loads((tmp_path / "own/method.json").read_text())["name"] == "uttime-1"
    command = "annotate memo.txt --date 2024-03-06 --method uttime-1 --model own"
    alone = run(command).stdout
    document = json.loads(alone)
    words = {event["id"]: event["text"] for event in document["events"]}
    links = {(words[a["source"]], a["relation"], words.get(a["target"])) for a in document["links"]}
    assert ("docked", "AFTER", "ended") in links
    assert {link["origin"] for link in document["links"]} == {"uttime-1"}
    assert run(f"{command} --workers 2").stdout == alone
    assert "--method has no use" in run(f"{command} --only times").stderr


@pytest.mark.parametrize("name", ["uttime-5", "stacked-e2", "lee-svm-hs", "harabagiu", "mani"])
def test_texts_with_nothing_to_link_are_no_trouble(name, trained, harbour, marked):
    links = trained(name, harbour[:1])
    for text in ("", "Hello.", "On [Monday=2024-03-04]."):
        assert not any(links(marked(text), given) for given in ("pairs", "entities"))
    # Training saw no link between two times.
    times = marked("[Monday=2024-03-04] and [Tuesday=2024-03-05]", "t1 BEFORE t2")
    assert not links(times, "pairs")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train --method carsim --data memo.txt", "learns from TLINKs"),
        ("train --method lapata --data memo.txt", "too few clauses"),
        ("train --method today --data memo.txt", 'too few uses of "today"'),
        ("train --method carsim --data harbour.jsonl -o memo.txt", "is a file"),
        ("train --method uttime --corpora .", "has none of the tbaq documents"),
        ("train --method uttime --data harbour.jsonl --wordnet .", "wordnet-base"),
        ("annotate memo.txt --method carsim --model .", "was not made by"),
        ("reproduce lee-1 --corpora nowhere --cache kept", "not a folder of corpora"),
    ],
)
def test_a_wrong_call_gets_one_line(line, message, run):
    result = run(line)
    assert result.exit_code == 2
    assert message in result.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("links", "lang", "message"),
    [
        ("e1 VAGUE e2", "en-GB", "TLINKs with TimeML's relations"),
        ("e1 BEFORE e2", "sv", "is in 'sv', but the parser is for 'en'"),
    ],
)
def test_data_that_can_teach_nothing_makes_no_model(links, lang, message, run, marked, tmp_path):
    timeloom.write(marked("We <ate> and <left>.", links, lang=lang), "own.jsonl")
    result = run("train --method uttime --data own.jsonl -o own")
    assert (result.exit_code, message in result.stderr) == (2, True)
    assert not (tmp_path / "own").exists()


@pytest.mark.parametrize("given", ["entities", "pairs"])
def test_a_given_event_that_is_denied_gets_no_date(given, trained, harbour, marked):
    document = marked("The ferry did not <sail> on [Monday=2024-03-04].", "e1 VAGUE t1")
    [event] = trained("uttime-1", harbour).pipeline(document, given=given).events
    assert (event.status, event.when, bool(event.clause)) == ("negated", None, True)


def test_another_method_and_a_damaged_model_are_refused(run, tmp_path):
    run("train --method lee-svm-hs --data harbour.jsonl -o own")
    assert (
        "holds the method 'lee-svm-hs'" in run("annotate memo.txt --method mani --model own").stderr
    )
    saved = tmp_path / "own/method.json"
    saved.write_text(saved.read_text().replace('"weights":"', '"weights":"AAAA'))
    result = run("annotate memo.txt --method lee-svm-hs --model own")
    assert (result.exit_code, "was not made by" in result.stderr) == (2, True)


def test_reproduce_sets_our_figures_beside_the_papers(run, harbour):
    for folder, documents in (
        ("TBAQ-cleaned/TimeBank", harbour[:8]),
        ("te3-platinum", harbour[8:]),
    ):
        timeloom.write(documents, f"corpora/tempeval3/{folder}", to="timeml")
    options = "--corpora corpora --cache kept"
    rows = json.loads(run(f"reproduce laokulrat-6.8 {options} --json").stdout)
    assert [row for row in rows if "," not in row["row"]] == [
        {"row": name, "paper": paper, "ours": 100}
        for name, paper in (("UTTime", 56.45), ("F2", 57.3), ("G2", 57.78))
    ]
    assert "| Total        | 4,983 / 32 |" in run(f"reproduce laokulrat-7.4 {options}").stdout


def test_every_table_has_its_function_and_whole_rows():
    for table in all_tables().values():
        module, function = table.by.split(".")
        assert callable(getattr(import_module(f"timeloom.methods.tables.{module}"), function))
        assert {len(row) for row in table.rows.values()} <= {len(table.columns)}
