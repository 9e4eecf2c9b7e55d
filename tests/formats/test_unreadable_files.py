import io
import zipfile

import docx
import pytest

from benchmarks.file_writers import write_zip
from tests.formats.helpers import make_pdf


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", make_pdf(["Secret."], password="x"), "is encrypted"),
        ("a.pdf", make_pdf(["We met."])[:200], "is damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(600), "is encrypted"),
        ("a.docx", b"PK\x03\x04 and no more", "is damaged"),
        ("a.docx", b"PK\x05\x06" + bytes(18), "is damaged"),
        ("a.html", b"<html><script>var a = 1990</script></html>", "has no text"),
        ("a.md", b"<!-- a comment -->", "has no text"),
        ("a.rtf", b"plain words", "is damaged"),
        ("a.odt", write_zip({"content.xml": "<a/>"}), "is damaged"),
        (
            "a.odt",
            write_zip({"META-INF/manifest.xml": "<a><encryption-data/></a>"}),
            "is encrypted",
        ),
        ("a.pptx", write_zip({"a": "b"}), "is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_reported_by_name(read_file, name, content, cause):
    documents, (error,) = read_file(name, content)
    assert not documents and error.startswith(f"{name}: {cause}")


def test_whatever_a_library_raises_is_one_failed_input(read_file):
    docx.Document().save(whole := io.BytesIO())
    with zipfile.ZipFile(whole) as old, zipfile.ZipFile(stream := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, b"<other/>" if name == "_rels/.rels" else old.read(name))
    assert read_file("a.docx", stream.getvalue())[1][0].startswith("a.docx: is damaged")
