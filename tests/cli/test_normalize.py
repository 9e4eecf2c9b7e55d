import json
import re
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs" / "times.md").read_text(encoding="utf-8")


def test_the_documented_calls(run):
    calls = re.findall(r"^\$ timeloom (.*)\n((?:[^$`\n].*\n)+)", PAGE, re.MULTILINE)
    assert calls
    for line, output in calls:
        assert run(line).stdout == output


def test_json(run):
    result = run("normalize yesterday --date 2024-03-01 --json --explain")
    fields = json.loads(result.stdout)
    assert (fields["value"], fields["explanation"]["rules"]) == ("2024-02-29", "today")


def test_an_open_value_names_the_option(run):
    result = run("normalize 03/04/2020")
    assert (result.exit_code, result.stdout) == (0, "2020-XX-XX\n")
    assert "--locale" in result.stderr


def test_no_time_fails_in_one_line(run):
    result = run("normalize banana")
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)


def test_an_impossible_date_is_a_wrong_call(run):
    assert run("normalize today --date 2023-02-29").exit_code == 2
