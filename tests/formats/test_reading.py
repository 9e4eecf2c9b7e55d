import io
import random
import sys

import pytest

from timeloom import InputError, UsageError, read
from timeloom.document import MAX_CHARACTERS

SWEDISH = "Åsa åkte i förrgår.\r\nHon sa “hej då” – och betalade 5 €.\r\n"


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
def test_common_encodings_need_no_option_and_line_ends_stay(read_file, encoding):
    (document,), errors = read_file("memo.txt", SWEDISH.encode(encoding))
    assert (document.id, document.text, document.date, errors) == ("memo", SWEDISH, None, [])


@pytest.mark.parametrize(
    "text",
    ["\x1b[32mÅsa left.\x1b[0m", "║é\x01░" * 9, SWEDISH * 3 + "\0"],
    ids=["colours", "odd", "nul"],
)
def test_utf8_is_read_as_such_however_odd_it_looks(read_file, text):
    assert read_file("a.txt", text)[0][0].text == text


def test_a_short_text_in_windows_1252_is_not_taken_for_utf16(read_file):
    assert read_file("a.txt", "Åsa left.\n".encode("cp1252"))[0][0].text == "Åsa left.\n"


def test_another_encoding_takes_the_option(read_file):
    text = "Совещание перенесли на пятницу, потому что директор заболел."
    documents, (error,) = read_file("a.txt", text.encode("cp1251"))
    assert not documents and "--encoding" in error
    assert read_file("a.txt", text.encode("cp1251"), encoding="cp1251")[0][0].text == text
    assert "is not in utf-8" in read_file("a.txt", text.encode("cp1251"), encoding="utf-8")[1][0]


@pytest.mark.parametrize("name", ["klingon", "base64", ""])
def test_an_unknown_encoding_is_refused_before_any_reading(name):
    with pytest.raises(UsageError, match="not an encoding"):
        read("absent.txt", encoding=name)


@pytest.mark.parametrize("name", ["a.txt", "a.jsonl", "a.tml", "a"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n", "is empty"),
        (b"\0" * 64, "is binary"),
        (random.Random(1).randbytes(4000), "is binary"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + random.Random(2).randbytes(4000), "is binary"),
    ],
    ids=["empty", "blank", "zeros", "noise", "image"],
)
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(read_file, name, content, cause):
    documents, (error,) = read_file(name, content)
    assert not documents
    assert error.startswith(f"{name}: {cause}") and "\n" not in error


def test_an_unknown_type_is_told_the_known_ones(read_file):
    _, (error,) = read_file("report.WPD", "x")
    assert error.startswith("report.WPD: can't read .wpd files") and ".txt" in error
    assert read_file("mail.pst", "x")[1] == ["mail.pst: can't read .pst files; save it as .mbox"]


def test_text_past_the_limit_is_refused(read_file, tmp_path):
    _, (error,) = read_file("long.txt", "a" * (MAX_CHARACTERS + 1))
    assert "10,000,001 characters" in error
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(50_000_000)
    with pytest.raises(InputError, match="larger than 40 MB"):
        list(read(tmp_path / "huge.txt"))


def test_a_folder_is_read_in_order_without_its_litter(tmp_path):
    litter = dict.fromkeys([".DS_Store", ".git/HEAD", "~$b.txt", "Thumbs.db"], "x")
    fill(tmp_path, {"b.txt": "B", "a/z.md": "Z", "c.0261": "C", **litter})
    documents = read(tmp_path, tmp_path / "b.txt")
    assert [(each.id, each.text) for each in documents] == [("z", "Z"), ("b", "B"), ("c.0261", "C")]


def test_files_with_one_stem_are_named_by_their_paths(tmp_path, monkeypatch):
    fill(tmp_path, {"a/memo.txt": "A", "b/memo.txt": "B"})
    monkeypatch.chdir(tmp_path)
    assert [each.id for each in read("a", "b")] == ["a/memo.txt", "b/memo.txt"]


def test_a_corpus_can_be_read_without_its_readme(tmp_path):
    fill(tmp_path, {"README.txt": "Terms", "a.dtd": "", "a.tml": "<TimeML>Hi</TimeML>"})
    assert [each.id for each in read(tmp_path, annotations_only=True)] == ["a"]


def test_a_failure_raises_unless_it_is_handled(tmp_path, monkeypatch):
    fill(tmp_path, {"good.txt": "Fine."})
    (tmp_path / "bare").mkdir()
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=r"absent\.txt: no such file"):
        list(read("absent.txt", "good.txt"))
    errors = []
    documents = list(read("absent.txt", "bare", "x" * 5000, "good.txt", on_error=errors.append))
    assert [each.id for each in documents] == ["good"]
    assert len(errors) == 3 and str(errors[1]) == "bare: is a folder with no files to read"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("She left.", "She left."),
        ("{{Infobox}} She left.", "{{Infobox}} She left."),
        ('{"text": "She left."}\n', "She left."),
        ("\n<TimeML><TEXT>She left.</TEXT></TimeML>", "She left."),
    ],
)
def test_standard_input_is_known_by_its_opening(monkeypatch, tmp_path, content, text, encoding):
    (tmp_path / "in").write_bytes(content.encode(encoding))
    with (tmp_path / "in").open("rb") as stream:
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
        assert [each.text for each in read("-")] == [text]


class Drips(io.RawIOBase):
    """A pipe that gives a byte at a time, and fails if it is read past what it has so far."""

    def __init__(self, data):
        self.left = list(data)

    def readable(self):
        return True

    def readinto(self, buffer):
        buffer[0] = self.left.pop(0)
        return 1


def test_a_slow_pipe_is_recognised_and_read_a_line_at_a_time(monkeypatch):
    pipe = io.BufferedReader(Drips(b'\n\n{"text":"A"}\n'))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(pipe))
    assert next(read("-")).text == "A"


def test_linked_folders_are_read_once_and_citations_show_no_more_path_than_needed(tmp_path):
    for name in ("case/x/a.txt", "case/b.txt", "elsewhere/a.txt", "outside.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("She left.")
    for name, target in (("y", "elsewhere"), ("loop", "case"), ("up", ".")):
        (tmp_path / "case" / name).symlink_to(tmp_path / target)
    assert [each.origin for each in read(tmp_path / "case")] == ["b.txt", "x/a.txt", "y/a.txt"]
