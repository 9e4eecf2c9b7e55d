import json

import pytest
from typer.testing import CliRunner

from timeloom.cli.app import app

REPORT = "En röd bil körde av vägen på tisdagen och den hamnade på taket."


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "report.txt").write_text(REPORT, encoding="cp1252")
    return lambda line: CliRunner().invoke(app, line, catch_exceptions=False)


def test_a_template_is_edited_and_rendered_again(run, tmp_path):
    assert run("scene report.txt --lang sv --date 2024-03-06 -o t.json").exit_code == 0
    template = json.loads((tmp_path / "t.json").read_bytes())
    assert (template["when"], template["participants"][0]["color"]) == ("2024-03-05", "red")
    template["participants"].append({"id": "old oak", "type": "tree"})
    template["events"].insert(1, {"type": "collide", "actor": "car", "victim": "old oak"})
    (tmp_path / "t.json").write_text(json.dumps(template))
    assert run("scene t.json -o scene.glb").exit_code == 0
    data = (tmp_path / "scene.glb").read_bytes()
    assert data.startswith(b"glTF") and b"car collides with old oak" in data


def test_a_report_may_be_a_json_document_and_its_template_is_printed(run, tmp_path):
    (tmp_path / "d.json").write_text(json.dumps({"text": REPORT, "lang": "sv"}))
    plain, filed = run("scene report.txt"), run("scene d.json")
    assert json.loads(plain.stdout) == json.loads(filed.stdout)
    assert [each["type"] for each in json.loads(plain.stdout)["events"]] == [
        "leave_road",
        "overturn",
    ]


@pytest.mark.parametrize(
    "name, content, line, status, message",
    [
        ("a.txt", "She resigned.", "a.txt -o s.glb", 1, "a: tells of no road accident"),
        ("a.json", '{"participants": []}', "a.json -o s.glb", 1, "a.json: object missing required"),
        ("a.json", "{", "a.json -o s.glb", 1, "a.json: is not valid JSON"),
        ("a.json", "{}", "a.json -o a.json", 2, "is an input, and is never replaced"),
        ("a.jsonl", '{"text": "A."}\n' * 2, "a.jsonl -o s.glb", 2, "holds several documents"),
        ("a.txt", "", "b.txt -o s.glb", 1, "b.txt: no such file"),
        ("a.txt", "", "report.txt -o s.mp4", 2, "expected .html, .glb or .json"),
    ],
)
def test_a_failure_is_one_line_and_writes_nothing(
    run, tmp_path, name, content, line, status, message
):
    (tmp_path / name).write_text(content)
    result = run(f"scene {line}")
    assert result.exit_code == status and message in result.stderr.splitlines()[-1]
    assert {each.name for each in tmp_path.iterdir()} == {name, "report.txt"}


def test_the_page_names_its_extra_before_any_work(run, monkeypatch):
    monkeypatch.setattr("timeloom.errors.find_spec", lambda name: None)
    result = run("scene missing.txt -o scene.html")
    assert result.exit_code == 2 and '".[scene]"' in result.stderr
