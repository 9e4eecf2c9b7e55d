"""A reader's crash, hang or lack of memory fails one input, and reading is safe from threads."""

import importlib
import io
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from fpdf import FPDF

import timeloom
from timeloom.formats import isolation
from timeloom.formats.source import Source

READERS = """
import logging, os, re, signal, time
from timeloom.document import Document
from timeloom.formats.isolation import read_isolated, reset_timeout

def read_text(source):
    print("a library's output")
    logging.getLogger("timeloom").warning("read 100%% of %s", source.name)
    yield Document(id=str(os.getpid()), text=source.stream.read().decode())

def crash_process(source):
    yield Document(text="first")
    os.kill(os.getpid(), signal.SIGSEGV)

def hold_gil(source):
    yield re.fullmatch("(a*)*b", "a" * 80)

def exhaust_memory(source):
    yield bytearray(8 * 2**30)

def report_progress(source):
    for _ in range(6):
        time.sleep(0.3)
        reset_timeout()
    yield Document(text="done")

def kill_parent(source):
    with open(source.name, "w") as fifo:
        os.kill(os.getppid(), signal.SIGKILL)
        for _ in range(100):
            time.sleep(0.1)
            reset_timeout()
        fifo.write("still running")
    yield

def read_container(source):
    yield from read_isolated(hold_gil, source.make_part("a", "attachment a"))
    yield Document(text="next")
"""


@pytest.fixture(scope="module")
def readers(tmp_path_factory):
    directory = tmp_path_factory.mktemp("readers")
    (directory / "faulty_readers.py").write_text(READERS)
    # Idle subprocesses have the earlier `sys.path`.
    isolation._close_idle_processes()
    sys.path.append(str(directory))
    yield importlib.import_module("faulty_readers")
    sys.path.remove(str(directory))


def run_reader(reader, content=b""):
    source = Source("a.bin", "a", ".bin", io.BufferedReader(io.BytesIO(content)))
    return isolation.read_isolated(reader, source)


def list_results(reader):
    return [getattr(result, "text", str(result)) for result in run_reader(reader)]


def test_one_subprocess_serves_many_inputs_and_forwards_its_log(readers, caplog):
    (first,), (second,) = (run_reader(readers.read_text, b"ab" * n) for n in (2, 2**20))
    assert (first.text, second.text) == ("abab", "ab" * 2**20)
    assert first.id == second.id != str(os.getpid())
    assert caplog.messages == ["read 100% of a.bin"] * 2


def test_a_crash_keeps_earlier_results_and_later_inputs(readers):
    first, error = list_results(readers.crash_process)
    assert first == "first" and error.startswith("a.bin: crashed its reader")
    assert list_results(readers.read_text) == [""]


@pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_DATA")
def test_memory_is_capped(readers):
    assert list_results(readers.exhaust_memory) == [
        "a.bin: needs more memory than there is; split it"
    ]


def test_a_hang_fails_only_the_attachment_and_progress_resets_the_timeout(readers, monkeypatch):
    monkeypatch.setenv(isolation.TIMEOUT_VARIABLE, "1.5")
    isolation._close_idle_processes()
    error, text = list_results(readers.read_container)
    assert error.startswith("a.bin, attachment a: timed out after 1.5 s") and text == "next"
    assert list_results(readers.report_progress) == ["done"]
    isolation._close_idle_processes()


def test_a_wrong_timeout_is_a_usage_error(readers, monkeypatch):
    monkeypatch.setenv(isolation.TIMEOUT_VARIABLE, "soon")
    with pytest.raises(timeloom.UsageError, match="TIMELOOM_READ_TIMEOUT is 'soon'"):
        list_results(readers.read_text)


def test_an_abandoned_input_ends_its_subprocess(readers):
    results = run_reader(readers.read_text)
    process_id = int(next(results).id)
    results.close()
    with pytest.raises(ProcessLookupError):
        os.kill(process_id, 0)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a FIFO")
def test_a_subprocess_ends_when_its_parent_is_killed(readers, tmp_path):
    os.mkfifo(fifo := tmp_path / "fifo")
    script = (
        "import sys, faulty_readers as readers; from timeloom.formats.source import Source;"
        "list(readers.read_isolated(readers.kill_parent, Source(sys.argv[1], '', '', None)))"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen([sys.executable, "-c", script, fifo], env=environment):
        assert fifo.read_text() == ""


def test_threads_read_pdf_files_concurrently(tmp_path):
    for number in range(4):
        pdf = FPDF()
        pdf.add_page()
        pdf.set_font("Helvetica")
        pdf.cell(text=f"Pump {number} failed.")
        pdf.output(tmp_path / f"{number}.pdf")

    def read_text(number):
        (document,) = timeloom.read(tmp_path / f"{number % 4}.pdf")
        return document.text

    with ThreadPoolExecutor(4) as executor:
        texts = list(executor.map(read_text, range(80)))
    assert texts == [f"Pump {number % 4} failed." for number in range(80)]
