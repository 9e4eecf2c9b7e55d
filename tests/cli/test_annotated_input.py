"""The commands on input that needs no model."""

import json

import pytest

LOOP = '<TLINK lid="l3" eventInstanceID="ei1" relatedToEventInstance="ei2" relType="BEFORE"/>'


def variant(folder, name, old, new):
    (folder / name).write_text((folder / "gold.tml").read_text().replace(old, new))


def test_a_timeline_uses_the_annotation_as_it_stands(run):
    result = run("timeline gold.tml")
    assert result.exit_code == 0
    assert (
        result.stdout.index("2021-05-03")
        < result.stdout.index("resigned")
        < result.stdout.index("fell")
    )
    assert result.stderr == "timeloom: gold: took the date from its DCT: 2024-03-06\n"


def test_a_timeline_as_json(run, folder):
    result = run("timeline gold.tml -o out/line.json")
    assert (result.exit_code, result.stdout) == (0, "")
    written = json.loads((folder / "out/line.json").read_text())
    assert next((each["event"], each["when"]) for each in written["entries"]) == (
        "resigned",
        "2021-05-03",
    )
    assert json.loads(run("timeline gold.tml --json").stdout) == written


def test_annotated_input_keeps_its_own_date(run):
    result = run("timeline gold.tml --date 2000-01-01 --json")
    assert json.loads(result.stdout)["documents"][0]["date"] == "2024-03-06"
    assert "keeps its own date: 2024-03-06" in result.stderr


def test_each_failed_input_gets_a_line_and_the_rest_go_on(run, folder):
    (folder / "empty.txt").touch()
    (folder / "image.txt").write_bytes(b"\0\1\2" * 50)
    (folder / "cut.tml").write_text("<TimeML><TEXT>")
    (folder / "lines.jsonl").write_text('{"text": \n')
    names = ["absent.txt", "empty.txt", "image.txt", "cut.tml", "lines.jsonl"]
    result = run(["timeline", *names, "gold.tml"])
    assert result.exit_code == 1 and "resigned" in result.stdout
    errors = [line for line in result.stderr.splitlines() if "error" in line]
    assert all(name in line for name, line in zip(names, errors, strict=True))


def test_no_output_is_written_when_every_input_fails(run, folder):
    (folder / "out.json").write_text("old")
    assert run("timeline absent.txt -o out.json").exit_code == 1
    assert (folder / "out.json").read_text() == "old"
    assert not list(folder.glob(".*"))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("timeline absent.txt --date 2023-02-29", "'2023-02-29' is not a date"),
        ("annotate absent.txt --date yesterday", "'yesterday' is not a date"),
        ("check absent.txt --date ''", "'' is not a date"),
        ("timeline ''", "a path is empty"),
        ("timeline absent.txt --encoding klingon", "not an encoding"),
        ("timeline absent.txt -o out.pdf", "expected a name in .html"),
        ("timeline absent.txt -o memo.txt/out.json", "can't write memo.txt/out.json"),
        ("annotate absent.txt --only times --given pairs", "pass one of them"),
    ],
)
def test_a_wrong_call_exits_2_before_any_input_is_read(run, line, message):
    result = run(line)
    assert (result.exit_code, result.stdout) == (2, "")
    (said,) = result.stderr.splitlines()
    assert message in said


def test_a_name_cannot_steer_the_terminal(run):
    assert run(["timeline", "a\x1b[2J\nb.txt"]).stderr == (
        "timeloom: error: a\\x1b[2J b.txt: no such file or directory\n"
    )


def test_a_note_on_many_documents_is_counted(run, folder):
    for number in range(9):
        variant(folder, f"{number}.tml", "gold", f"copy{number}")
    lines = run(["timeline", *(f"{number}.tml" for number in range(9))]).stderr.splitlines()
    assert len(lines) == 4 and lines[-1] == "timeloom: and 6 more: took the date from its DCT"


def test_check_names_the_links_that_contradict(run, folder):
    assert (run("check gold.tml").exit_code, run("check gold.tml").stdout) == (0, "")
    variant(folder, "loop.tml", "</TimeML>", f"{LOOP}</TimeML>")
    result = run("check gold.tml loop.tml")
    assert result.exit_code == 1 and "[l3]" in result.stdout and "[l2]" in result.stdout
    assert "contradictions: 1 of 2" in result.stderr
    (conflict,) = json.loads(run("check loop.tml --json").stdout)["conflicts"]
    assert (conflict["link"]["id"], conflict["against"][0]["id"]) == ("l3", "l2")


def test_score(run, folder):
    variant(folder, "found.tml", "2021-05-03", "2021-05-10")
    assert "awareness" in run("score gold.tml found.tml").stdout
    measures = json.loads(run("score gold.tml found.tml --json").stdout)["measures"]
    assert (measures["time_strict"]["f1"], measures["time_value"]["f1"]) == (100, 0)


def test_score_passes_over_the_plain_text_in_a_folder(run):
    result = run("score . gold.tml --json")
    assert (result.exit_code, json.loads(result.stdout)["documents"]) == (0, 1)


@pytest.mark.parametrize("found", ["absent.tml", "memo.txt"])
def test_score_prints_nothing_without_something_to_compare(run, found):
    result = run(f"score gold.tml {found}")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
