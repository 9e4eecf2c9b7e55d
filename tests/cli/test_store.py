import errno
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

import timeloom
from timeloom.document import Document
from timeloom.formats import jsonl


@pytest.fixture
def case(folder):
    (folder / "case").mkdir()
    (folder / "case/a.txt").write_text("She resigned in 2019.")
    rows = [{"id": id, "text": f"Bo left in {year}."} for id, year in (("x", 1990), ("y", 1991))]
    (folder / "case/b.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return folder / "case"


def query(path, sql):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(sql).fetchall()


def test_a_second_run_does_only_what_has_changed(run, case):
    assert "3 written, 0 unchanged" in run("annotate case -o case/case.db").stderr
    assert "0 written, 3 unchanged" in run("annotate case -o case/case.db").stderr
    (case / "a.txt").write_text("She resigned in 2020.")
    (case / "b.jsonl").write_text('{"id": "y", "text": "Bo left in 1991."}')
    (case / "0.txt").write_text("It rained.")
    assert "2 written, 1 unchanged, 1 removed" in run("annotate case -o case/case.db").stderr
    run("annotate case -o clean.jsonl")
    assert list(timeloom.read("case/case.db")) == list(timeloom.read("clean.jsonl"))
    assert "3 written" in run("annotate case -o case/case.db --date 2024-03-06").stderr
    assert {each.date for each in timeloom.read("case/case.db")} == {"2024-03-06"}


def test_every_command_takes_a_store(run, case):
    run("annotate case -o case.db")
    assert run("timeline case.db").stdout == run("timeline case").stdout
    assert run("check case.db").exit_code == run("score case.db case.db").exit_code == 0
    assert len(run("annotate case.db").stdout.splitlines()) == 3
    assert query("case.db", "SELECT document, value FROM events ORDER BY 2") == [
        *(("x", "1990"), ("y", "1991"), ("a", "2019"))
    ]


def test_other_files_are_added_and_a_missing_one_is_named(run, case):
    run("annotate case -o case.db")
    (case / "a.txt").unlink()
    assert "such as case/a.txt" in run("annotate memo.txt -o case.db").stderr
    assert [each.id for each in timeloom.read("case.db")] == ["a", "x", "y", "memo"]


def test_a_renamed_file_is_not_kept_under_both_names(run, case):
    run("annotate case -o case.db")
    (case / "a.txt").rename(case / "z.txt")
    assert run("annotate case -o case.db").stderr.endswith("1 written, 2 unchanged, 1 removed\n")
    assert [each.id for each in timeloom.read("case.db")] == ["x", "y", "z"]


def test_quotes_in_names_and_texts_stay_text(folder):
    document = Document(id="x'); DROP TABLE documents; --", text='It\'s "so"; \0 --')
    for _ in range(2):
        timeloom.write(document, "it's ?#%.db")
    assert list(timeloom.read("it's ?#%.db")) == [document]


def test_what_is_not_this_version_s_store_is_left_alone(run, case):
    query("other.db", "CREATE TABLE t (a)")
    run("annotate case -o new.db")
    query("new.db", "PRAGMA user_version = 2")
    (case / "text.db").write_text("Not a database, though it is long enough to be one.")
    for name, cause in (
        ("other", "did not make"),
        ("new", "format 2"),
        ("case/text", "not a data"),
    ):
        written, read = run(f"annotate memo.txt -o {name}.db"), run(f"timeline {name}.db")
        assert (written.exit_code, read.exit_code) == (2, 1)
        assert cause in written.stderr and cause in read.stderr
    assert "is an input" in run("annotate new.db -o new.db").stderr
    assert run("annotate absent.txt -o none.db").exit_code == 1
    assert not (case.parent / "none.db").exists()


def test_a_killed_run_keeps_whole_documents_and_goes_on(run, folder):
    lines = [json.dumps({"id": n, "text": f"Bo left in 199{n}."}) + "\n" for n in range(4)]
    command = [sys.executable, "-m", "timeloom", "annotate", "-", "-o", "case.db"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as job:
        job.stdin.write("".join([*lines[:2], "{\n"]))
        job.stdin.flush()
        # The bad third line is reported once the first two are stored.
        assert any("line 3" in line for line in job.stderr)
        job.kill()
    assert [each.id for each in timeloom.read("case.db")] == ["0", "1"]
    result = subprocess.run(command, input="".join(lines), capture_output=True, text=True)
    assert "2 written, 2 unchanged" in result.stderr


def list_ids(path="case.db"):
    return [document.id for document in timeloom.read(path)]


def test_removed_emptied_and_renamed_files_leave_the_store(run, case):
    (case / "sub").mkdir()
    (case / "sub/c.txt").write_text("It rained in 2001.")
    (case / "d.eml").write_text("From: Bo\n\nIt snowed in 2002.")
    run("annotate case memo.txt -o case.db")
    shutil.rmtree(case / "sub")
    (case / "b.jsonl").write_text("\n")
    (case / "d.eml").write_text("")
    (case / "a.txt").unlink()
    (case / "final.txt").write_text("She resigned in 2020.")
    assert "1 written, 0 unchanged, 5 removed" in run("annotate case -o case.db").stderr
    assert list_ids() == ["final", "memo"]


def test_removing_the_last_file_empties_the_store(run, case):
    run("annotate case -o case.db")
    for file in case.iterdir():
        file.unlink()
    assert "3 removed" in run("annotate case -o case.db").stderr
    assert list_ids() == []


def test_a_missing_directory_or_a_damaged_file_removes_nothing(run, case):
    run("annotate case -o case.db")
    (case / "a.txt").write_bytes(bytes(100))
    assert run("annotate case -o case.db").exit_code == 1
    case.rename("elsewhere")
    assert run("annotate case memo.txt -o case.db").exit_code == 1
    assert list_ids() == ["a", "x", "y", "memo"]


@pytest.mark.skipif(os.geteuid() == 0, reason="root ignores permissions")
@pytest.mark.parametrize("directory", ["case", "case/sub"])
def test_an_unreadable_directory_removes_nothing(run, case, directory):
    (case / "sub").mkdir()
    (case / "sub/c.txt").write_text("It rained in 2001.")
    run("annotate case -o case.db")
    Path(directory).chmod(0)
    try:
        assert run("annotate case -o case.db").exit_code == 1
    finally:
        Path(directory).chmod(0o755)
    assert list_ids() == ["a", "x", "y", "c"]


@pytest.mark.parametrize("directory", ["case", "case/sub"])
@pytest.mark.parametrize("error_code", [errno.EACCES, errno.EIO, errno.ENOENT])
def test_a_failed_directory_listing_removes_nothing(run, case, monkeypatch, directory, error_code):
    (case / "sub").mkdir()
    (case / "sub/c.txt").write_text("It rained in 2001.")
    run("annotate case -o case.db")
    failing_path = Path(directory).resolve()

    def inject_error(function, is_failing):
        def call_function(path, **options):
            if not isinstance(path, int) and is_failing(Path(path).absolute()):
                raise OSError(error_code, os.strerror(error_code), os.fspath(path))
            return function(path, **options)

        return call_function

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", inject_error(os.scandir, failing_path.__eq__))
        patch.setattr(os, "lstat", inject_error(os.lstat, lambda p: failing_path in p.parents))
        assert run("annotate case -o case.db").exit_code == 1
    assert list_ids() == ["a", "x", "y", "c"]


def test_a_reader_that_fails_midway_removes_nothing(run, case, monkeypatch):
    run("annotate case -o case.db")
    read_all = jsonl.read

    def read_first_document(source):
        yield next(read_all(source))
        raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(jsonl, "read", read_first_document)
        assert run("annotate case -o case.db").exit_code == 1
    assert list_ids() == ["a", "x", "y"]


def test_a_failed_member_stays_and_a_removed_one_leaves(run, folder):
    def annotate_archive(**contents):
        with zipfile.ZipFile(folder / "z.zip", "w") as archive:
            for stem, content in contents.items():
                archive.writestr(f"{stem}.txt", content)
        run("annotate z.zip -o case.db")

    annotate_archive(a="It rained.", b="It snowed.", c="It froze.")
    annotate_archive(a="It rained.", b=bytes(100))
    assert list_ids() == ["z/a.txt", "z/b.txt"]


def test_a_removed_link_leaves_the_store_and_a_dangling_one_stays(run, case, folder):
    (folder / "drive").mkdir()
    (folder / "drive/c.txt").write_text("It rained in 2001.")
    (case / "drive").symlink_to(folder / "drive")
    (case / "memo.txt").symlink_to(folder / "memo.txt")
    run("annotate case -o case.db")
    (case / "memo.txt").unlink()
    (folder / "drive").rename("unmounted")
    run("annotate case -o case.db")
    assert list_ids() == ["a", "x", "y", "c"]


def test_a_correction_applies_again_when_its_file_returns(run, case):
    run("annotate case -o case.db")
    run("timeline case.db -o fixes.csv")
    fixes = Path("fixes.csv")
    fixes.write_text(fixes.read_text().replace("She resigned in 2019", "Ann resigned"))
    (case / "a.txt").rename("a.txt")
    run("annotate case -o case.db")
    assert "matches no entry" in run("timeline case.db --corrections fixes.csv").stderr
    assert "would be lost" in run("timeline case.db -o fixes.csv").stderr
    Path("a.txt").rename(case / "a.txt")
    run("annotate case -o case.db")
    assert "Ann resigned" in run("timeline case.db --corrections fixes.csv").stdout
