import os

import pytest

from timeloom import Document, UsageError, read, write

MEMO = Document(id="memo", text="She left.")


@pytest.mark.parametrize("name", ["out.jsonl", "out.tml"])
@pytest.mark.parametrize("error", [KeyboardInterrupt, OSError])
def test_interrupted_write_keeps_only_the_old_file(tmp_path, name, error):
    def iter_documents():
        yield MEMO
        raise error

    (tmp_path / name).write_text("old")
    with pytest.raises(error):
        write(iter_documents(), tmp_path / name)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "old")]


def test_a_replaced_file_keeps_its_permissions_and_its_links(tmp_path):
    real, link = tmp_path / "real.jsonl", tmp_path / "link.jsonl"
    real.touch(0o600)
    link.symlink_to(real)
    write(MEMO, link)
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o600
    assert list(read(real)) == [MEMO]


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    write(MEMO, tmp_path / "pipe")
    assert b'"She left."' in os.read(reader, 1000) and (tmp_path / "pipe").is_fifo()
    os.close(reader)


@pytest.mark.parametrize(
    ("output", "to"),
    [("in/a.tml", None), ("in/../in/a.tml", None), ("link.tml", None), ("in", "timeml")],
)
def test_an_input_is_never_replaced(tmp_path, output, to):
    write(MEMO, tmp_path / "in/a.tml")
    (tmp_path / "link.tml").symlink_to(tmp_path / "in/a.tml")
    with pytest.raises(UsageError, match="is an input"):
        write(Document(id="a", text="New"), tmp_path / output, to=to, inputs=[tmp_path / "in"])
    assert [document.text for document in read(tmp_path / "in")] == [MEMO.text]


def test_every_id_gets_a_safe_unique_file_name(tmp_path):
    ids = ["a", "A", "a-2", "a", "../up", "b/c", "", "nul", ".hidden", "å" * 300, "å" * 301]
    write([Document(id=id, text=str(n)) for n, id in enumerate(ids)], tmp_path / "out", to="timeml")
    names = {path.stem for path in (tmp_path / "out").iterdir()}
    assert names > {"a", "A-2", "a-2-2", "a-3", "_._up", "b_c", "_", "_nul", "_hidden"}
    restored = {int(document.text): document.id for document in read(tmp_path / "out")}
    assert restored == dict(enumerate(id or "_" for id in ids))
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


@pytest.mark.parametrize(
    ("name", "to", "message"),
    [
        ("out.csv", None, "can't tell a format"),
        ("out", "conll", "expected one of jsonl, timeml"),
        ("out.jsonl", "timeml", "is a name for jsonl"),
        ("out.tml", None, "exactly one document"),
        ("folder", None, "is a folder"),
        ("file", "timeml", "is a file"),
        ("file/out.jsonl", None, "can't write"),
    ],
)
def test_invalid_target_is_rejected(tmp_path, name, to, message):
    (tmp_path / "folder").mkdir()
    (tmp_path / "file").touch()
    with pytest.raises(UsageError, match=message):
        write([MEMO, MEMO], tmp_path / name, to=to)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["file", "folder"]
