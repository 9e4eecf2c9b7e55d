import io

import pypdfium2
import pytest
from PIL import Image

from benchmarks.file_writers import write_pdf, write_scan
from tests.formats.helpers import get_blocks, get_cited_texts, make_pdf
from timeloom.errors import InputError
from timeloom.formats import image
from timeloom.formats.pdf import reader as pdf_reader
from timeloom.formats.source import Source

CONTENT = [
    ("paragraph", "The tenant signed the lease on 4 March 2019 and moved in."),
    ("table", [["Event", "Date"], ["Rain", "6 March 2024"], ["Hail", "9 April 2024"]]),
]
EXPECTED = [CONTENT[0][1], *map(" – ".join, CONTENT[1][1])]


@pytest.fixture
def read_without_ocr(monkeypatch):
    """Calls a reader in this process, where the extra can be hidden."""
    monkeypatch.setattr("timeloom.errors.find_spec", lambda name: None)

    def read(reader, content):
        return list(reader.read(Source("a", "a", "", io.BufferedReader(io.BytesIO(content)))))

    return read


def test_scan_without_the_extra_names_the_install_command(read_without_ocr):
    for reader, content in ((pdf_reader, make_pdf(None, foot="Exhibit 4")), (image, b"")):
        with pytest.raises(InputError, match=r'pip install "\.\[ocr\]"'):
            read_without_ocr(reader, content)


def test_scanned_page_among_others_is_named_without_the_extra(read_without_ocr):
    content = make_pdf(["We met."], None, head="A long running head that the scan has too")
    (note,) = read_without_ocr(pdf_reader, content)[0].notes
    assert note.startswith("pages that are scans were not read, and need OCR: 2;")
    assert "[ocr]" in note


@pytest.mark.extras
def test_scanned_page_is_read_and_cited_as_ocr(read_file):
    pdf = pypdfium2.PdfDocument(make_pdf(["We met."]))
    pdf.import_pages(pypdfium2.PdfDocument(write_scan(CONTENT)))
    pdf.save(stream := io.BytesIO())
    (document,), _ = read_file("a.pdf", stream.getvalue())
    assert get_cited_texts(document) == [("p. 1", "We met."), ("p. 2 (OCR)", "\n\n".join(EXPECTED))]
    assert "OCR" in document.notes[0]


@pytest.mark.extras
@pytest.mark.parametrize(("name", "angle"), [("a.png", 1.5), ("a.jpg", 90), ("a.tiff", 180)])
def test_skewed_or_turned_image_is_read(read_file, name, angle):
    page = pypdfium2.PdfDocument(write_pdf(CONTENT))[0].render(scale=2, crop=(0, 550, 0, 50))
    turned = page.to_pil().rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    turned.save(stream := io.BytesIO(), Image.registered_extensions()[name[1:]])
    (document,), _ = read_file(name, stream.getvalue())
    assert [text for *_, text in get_blocks(document)] == EXPECTED


@pytest.mark.extras
def test_blank_or_damaged_image_is_a_failed_input(read_file):
    Image.new("L", (200, 200), 255).save(stream := io.BytesIO(), "PNG")
    assert read_file("a.png", stream.getvalue())[1] == ["a.png: has no text"]
    assert read_file("a.jpg", b"\xff\xd8")[1] == ["a.jpg: is damaged, or is not an image"]
