import json

import pytest
from typer.testing import CliRunner

from timeloom.cli.app import app


def test_an_answer_with_its_quote(run):
    result = run('ask "When did she resign?" memo.txt --date 2024-03-06')
    assert result.exit_code == 0
    assert result.stdout.startswith("On 4 March 2024.\n\n  She resigned on Monday. (memo")


def test_json_from_timeml(run):
    answer = json.loads(run('ask "Did shares fall after she resigned?" gold.tml --json').stdout)
    assert (answer["value"], answer["entailed"]) == ("yes", True)
    assert {"source", "start", "end", "text", "steps"} <= set(answer["evidence"][0])


def test_questions_one_after_another(folder):
    lines = "IS ei1 AFTER ei2\n\nWhen did she resign?\nnonsense\n"
    result = CliRunner().invoke(app, "ask gold.tml --json", input=lines, catch_exceptions=False)
    values = [json.loads(line)["value"] for line in result.stdout.splitlines()]
    assert values == ["yes", "2021-05-03", "unknown"]


@pytest.mark.parametrize("question", ['""', "hello"])
def test_what_is_not_a_question_gets_examples(run, question):
    result = run(f"ask {question} gold.tml")
    assert result.exit_code == 0 and "for example" in result.stdout


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ('ask "When did she resign?"', 2, "name the documents"),
        ("ask -", 2, "standard input"),
        ('ask "When did she resign?" missing.txt', 1, "missing.txt"),
        ("ask missing.txt gold.tml", 1, "missing.txt"),
    ],
)
def test_a_wrong_call(run, line, status, message):
    result = run(line)
    assert result.exit_code == status and message in result.stderr


def test_control_codes_are_spelled_out(run, folder):
    (folder / "odd.txt").write_text("She resigned on 4 March 2024 \x1b[2J.")
    output = run('ask "When did she resign?" odd.txt').stdout
    assert "\\x1b[2J" in output and "\x1b" not in output


def test_the_bank_is_json_lines(run, folder):
    (folder / "sale.txt").write_text("The firm sold the mill on 4 March 2021.")
    assert run("questions sale.txt -o bank.jsonl").exit_code == 0
    items = [json.loads(line) for line in (folder / "bank.jsonl").read_text().splitlines()]
    assert (items[0]["question"], items[0]["answer"]) == (
        "When did the firm sell the mill?",
        "2021-03-04",
    )
    assert {"answer_type", "evidence", "inference"} <= set(items[0])
    assert run("questions sale.txt -o sale.txt").exit_code == 2
