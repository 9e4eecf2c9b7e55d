"""What takes a process of its own: pipes, signals and a full disk."""

import json
import os
import resource
import shlex
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import timeloom
from timeloom.cli import messages

TIMELOOM = [sys.executable, "-m", "timeloom"]


def call(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run([*TIMELOOM, *arguments], text=True, timeout=120, **options)


def test_importing_loads_no_heavy_library():
    code = "import sys, timeloom, timeloom.cli.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "onnxruntime", "lxml", "rich", "holidays", "torch"} & set(loaded)


def test_every_public_name_exists():
    assert all(hasattr(timeloom, name) for name in timeloom.__all__)
    assert not hasattr(timeloom, "absent")


PRINTING = [
    *("--help", "--version", "timeline gold.tml", "timeline gold.tml --to docx"),
    *("annotate memo.txt", "annotate memo.txt --to timeml", "annotate memo.txt --workers 2"),
    *("ask 'When did she resign?' gold.tml", "questions dated.txt", "check gold.tml --json"),
    *("score gold.tml gold.tml", "normalize 1990", "scene crash.txt", "reproduce"),
]
WRITING = [
    *(f"timeline gold.tml -o out.{suffix}" for suffix in ("html", "docx", "csv", "ics")),
    *("annotate memo.txt -o out.jsonl", "annotate memo.txt -o out.db"),
    *("annotate memo.txt --to timeml -o .", "annotate gold.tml --to brat -o ."),
    *("questions dated.txt -o out.jsonl", "scene crash.txt -o out.glb"),
]


@pytest.fixture(autouse=True)
def report(folder):
    (folder / "dated.txt").write_text("The board approved the merger on 4 March 2019.")
    (folder / "crash.txt").write_text("A car hit a tree on Monday.")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def errors(result):
    assert "Traceback" not in result.stderr and "Exception" not in result.stderr
    return [line for line in result.stderr.splitlines() if "error" in line.lower()]


def files_up_to(size, **environment):
    return {
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        "env": os.environ | {"PYTHONDONTWRITEBYTECODE": "1"} | environment,
    }


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize("line", PRINTING[2:])
def test_a_closed_pipe_ends_the_run_quietly(closed_pipe, line):
    result = call(*shlex.split(line), stdout=closed_pipe)
    assert (result.returncode, errors(result)) == (141, [])


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("line", PRINTING)
def test_standard_output_on_a_full_disk_is_one_line(line):
    with Path("/dev/full").open("w") as full:
        result = call(*shlex.split(line), stdout=full)
    assert (result.returncode, errors(result)) == (1, ["timeloom: error: no space left on device"])


def test_unbuffered_output_is_not_cut_short_in_silence(folder):
    with (folder / "redirected").open("w") as file:
        limited = files_up_to(100, PYTHONUNBUFFERED="1")
        result = call("timeline", "gold.tml", "--json", stdout=file, **limited)
    assert (result.returncode, errors(result)) == (1, ["timeloom: error: file too large"])


@pytest.mark.parametrize("line", WRITING)
def test_a_full_disk_is_one_line_and_leaves_the_old_files(folder, line):
    timeloom.write(timeloom.Document(id="old", text="Old."), "out.db")
    for name in ("out.html", "out.docx", "out.ics", "out.jsonl", "out.glb", "gold.txt", "memo.tml"):
        (folder / name).write_text("old")
    before = contents(folder)
    # There is room for brat's text, but not for its annotations.
    result = call(*shlex.split(line), **files_up_to(60))
    assert (result.returncode, len(errors(result))) == (1, 1)
    assert [each.id for each in timeloom.read("out.db")] == ["old"]
    assert contents(folder) == before


def test_a_store_that_fills_the_disk_keeps_what_it_had_room_for(folder):
    (folder / "many.jsonl").write_text(
        "".join(f'{{"text": "In {n}."}}\n' for n in range(1900, 1999))
    )
    line = "annotate", "many.jsonl", "--only", "times", "-o", "out.db"
    result = call(*line, **files_up_to(200_000))
    assert (result.returncode, len(errors(result))) == (1, 1)
    assert 0 < (kept := len(list(timeloom.read("out.db")))) < 99
    assert f"{99 - kept} written, {kept} unchanged" in call(*line).stderr


def test_a_closed_log_loses_no_work(folder, closed_pipe):
    assert call("timeline", "gold.tml", "-o", "a.md", stderr=closed_pipe).returncode == 0
    closed = {"preexec_fn": lambda: os.closerange(0, 3)}
    assert call("timeline", "gold.tml", "-o", "b.md", **closed).returncode == 0
    assert "resigned" in (folder / "a.md").read_text() == (folder / "b.md").read_text()


def start(*command):
    """In a group of its own, as a terminal sends Ctrl-C to the whole group."""

    def listen():
        # A shell has its background jobs ignore some signals.
        for number in (signal.SIGINT, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)

    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(command, text=True, preexec_fn=listen, process_group=0, **pipes)


def interrupt(process, number=signal.SIGINT):
    os.killpg(process.pid, number)
    # This ends only when the workers, which share the pipe, have ended too.
    assert all(line.startswith("timeloom: ") for line in process.stderr.read().splitlines())
    assert process.wait(120) == 128 + number


@pytest.mark.parametrize(
    ("line", "number"),
    [
        ("timeline -o out.json", signal.SIGINT),
        ("timeline -o out.json", signal.SIGTERM),
        ("timeline -o out.json", signal.SIGHUP),
        ("annotate -o out.jsonl", signal.SIGINT),
        ("questions -o out.jsonl", signal.SIGINT),
        ("ask When?", signal.SIGINT),
        ("check", signal.SIGINT),
    ],
)
def test_an_interrupted_run_leaves_no_file_and_no_traceback(folder, line, number):
    before = contents(folder)
    with start(*TIMELOOM, *line.split(), "absent.txt", "-") as process:
        # After this line the output is open, and the command waits for standard input.
        assert any("absent.txt" in line for line in process.stderr)
        interrupt(process, number)
    assert contents(folder) == before


@pytest.mark.parametrize("module", ["msgspec", "typer", "onnxruntime"])
def test_ctrl_c_while_a_library_loads(module):
    """Compiled libraries turn whatever stops their loading into an ImportError."""
    code = f"""
import signal, sys
def interrupt(event, arguments):
    if event == "import" and arguments[0] == {module!r}:
        try:
            signal.raise_signal(signal.SIGINT)
        except BaseException:
            raise ImportError("initialization failed")
sys.addaudithook(interrupt)
from timeloom.cli import main
main()
"""
    with start(sys.executable, "-c", code, "annotate", "memo.txt") as process:
        assert (process.communicate(timeout=120), process.returncode) == (("", ""), 130)


def test_ctrl_c_ends_the_workers_and_keeps_what_was_stored(folder):
    lines = [json.dumps({"id": n, "text": "Bo left."}) + "\n" for n in range(10)]
    lines[-1] = json.dumps({"id": 9, "text": "Bo left, and Al came. " * 400_000}) + "\n"
    with start(*TIMELOOM, "annotate", "-", "-o", "out.db", "--workers", "2") as process:
        process.stdin.write("".join([*lines, "{\n"]))
        process.stdin.flush()
        # The last text would take a worker many minutes.
        assert any("line 11" in line for line in process.stderr)
        interrupt(process)
    assert [each.id for each in timeloom.read("out.db")] == ["0", "1"]
    assert sorted(contents(folder)) == ["crash.txt", "dated.txt", "gold.tml", "memo.txt", "out.db"]


@pytest.mark.extras
def test_ctrl_c_ends_a_server_that_waits_for_input():
    pytest.importorskip("mcp")
    with start(*TIMELOOM, "mcp") as process:
        print('{"jsonrpc": "2.0", "id": 1, "method": "ping"}', file=process.stdin, flush=True)
        assert process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)
        assert (process.wait(120), process.stderr.read()) == (-signal.SIGINT, "")


def test_standard_input_and_a_terminal_that_knows_only_ascii(folder):
    content = (folder / "gold.tml").read_text().replace("She", "Åsa")
    result = call("timeline", "-", input=content, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert result.returncode == 0 and "?sa resigned" in result.stdout


def test_only_a_long_run_shows_progress(monkeypatch, capsys):
    shown = threading.Event()

    def describe():
        shown.set()
        return "3 of 9 documents done"

    monkeypatch.setattr(messages, "QUIET_SECONDS", 3600)
    with messages.progress(describe):
        pass
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(messages, "QUIET_SECONDS", 0)
    with messages.progress(describe):
        assert shown.wait(60)
    assert capsys.readouterr().err.startswith("timeloom: 3 of 9 documents done after 0:")
