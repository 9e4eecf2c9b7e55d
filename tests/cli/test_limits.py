"""Each limit is refused in a line, by the real command, under caps on memory and processor time."""

import io
import os
import resource
import subprocess
import sys
import zipfile

import docx
import pytest

import timeloom

LONG = "She left. " * 1_000_001
DEEP = 5000
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
RELATED = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def archive(parts):
    """Each part is the pieces of its content."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        for name, pieces in parts.items():
            with file.open(name, "w") as member:
                for piece in pieces:
                    member.write(piece if isinstance(piece, bytes) else piece.encode())
    return stream.getvalue()


def word(body):
    docx.Document().save(stream := io.BytesIO())
    with zipfile.ZipFile(stream) as file:
        parts = {name: [file.read(name)] for name in file.namelist()}
    content = f'<document xmlns="{WORD}"><body>{body}</body></document>'
    return archive(parts | {"word/document.xml": [content]})


def workbook(header, other, below=""):
    """An XLSX file with a header in the first of the cells, and a text in the other."""
    link = f'<Relationships><Relationship Id="r" Type="{RELATED}/%s" Target="%s"/></Relationships>'
    sheets = '<sheets><sheet name="Log" r:id="r"/></sheets>'
    row = '<row><c r="{}" t="inlineStr"><is><t>{}</t></is></c></row>'.format
    rows = row(header, "text"), row(other, "She left."), below
    return archive(
        {
            "_rels/.rels": [link % ("officeDocument", "xl/workbook.xml")],
            "xl/workbook.xml": [f'<workbook xmlns:r="{RELATED}">{sheets}</workbook>'],
            "xl/_rels/workbook.xml.rels": [link % ("worksheet", "sheet.xml")],
            "xl/sheet.xml": ["<worksheet><sheetData>", *rows, "</sheetData></worksheet>"],
        }
    )


def open_workbook(*rows):
    """An ODS file. Each row is how often it repeats, the empty cells that open it, and a text."""
    cell = '<table:table-cell office:value-type="string" office:string-value="{}"/>'.format
    content = [
        f'<table:table-row table:number-rows-repeated="{count}">'
        + f'<table:table-cell table:number-columns-repeated="{empty}"/>'
        + f"{text and cell(text)}</table:table-row>"
        for count, empty, text in rows
    ]
    return archive(
        {
            "mimetype": ["application/vnd.oasis.opendocument.spreadsheet"],
            "META-INF/manifest.xml": ["<manifest/>"],
            "content.xml": ['<table:table table:name="Log">', *content, "</table:table>"],
        }
    )


def run_capped(*arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2 * 2**30,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (120,) * 2)

    # Each thread reserves address space, and a large machine would start many.
    environment = os.environ | {"OMP_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"}
    command = [sys.executable, "-m", "timeloom", "timeline", *arguments]
    return subprocess.run(
        command, capture_output=True, text=True, timeout=600, preexec_fn=cap, env=environment
    )


def assert_refused(folder, contents, cause):
    """A number is the size of a file that holds only its first bytes."""
    for name, content in contents.items():
        with (folder / name).open("wb") as file:
            if isinstance(content, int):
                file.write(b'{"text": "She left.')
                file.truncate(content)
            else:
                file.write(content if isinstance(content, bytes) else content.encode())
    result = run_capped(*contents, "gold.tml")
    lines = [line for line in result.stderr.splitlines() if "documents done" not in line]
    assert (result.returncode, "resigned" in result.stdout) == (1, True), result.stderr
    for name, line in zip(contents, lines, strict=False):
        assert line.startswith(f"timeloom: error: {name}") and cause in line
        (folder / name).unlink()
    assert len(lines) >= len(contents) and "Traceback" not in result.stderr


def test_characters(folder):
    contents = {
        "a.txt": LONG,
        "b.jsonl": f'{{"text": "{LONG}"}}',
        "c.tml": f"<TimeML><TEXT>{LONG}</TEXT></TimeML>",
        "d.html": f"<p>{LONG}",
        "e.md": f"    {LONG}",
        "f.csv": f"text\n{LONG}",
        "g.eml": f"From: Bo\n\n{LONG}",
        "h.docx": word(f"<p><r><t>{LONG[:1000]}</t></r></p>" * 10_001),
    }
    assert_refused(folder, contents, "the limit is 10,000,000")


def test_the_size_of_a_text(folder):
    assert_refused(folder, dict.fromkeys(("a.txt", "b.md", "c.html"), 41 * 10**6), "than 40 MB")


def test_the_size_of_any_other_file(folder):
    names = ("a.tml", "b.jsonl", "c.pdf", "d.csv", "e.eml", "f.docx", "g.xlsx", "h.xls", "i.ods")
    assert_refused(folder, dict.fromkeys(names, 401 * 10**6), "than 400 MB")


def test_unpacked_size(folder):
    content = archive({"content.xml": [bytes(10**6)] * 401})
    contents = dict.fromkeys(("a.docx", "b.xlsx", "c.ods"), content)
    assert_refused(folder, contents, "unpacks to more than 400 MB")


def test_elements_and_cells(folder):
    contents = {"a.docx": word("<p/>" * 5_000_001), "b.xlsx": workbook("A1", "XFD1048576")}
    assert_refused(folder, contents, " more than ")


def test_a_small_workbook_that_spans_too_many_cells(folder):
    contents = {
        "a.xlsx": workbook("A1", "XFD5000"),
        "b.xls": workbook("A1", "CA1000000"),
        "c.ods": open_workbook((1, 1, "text"), (10**6, 99, ""), (1, 90, "stray")),
        "d.ods": open_workbook((1, 1, "text"), (10**6, 90, "She left.")),
    }
    assert_refused(folder, contents, "spans more than 10,000,000 cells")


def test_cells_that_have_only_a_style_do_not_count(folder):
    styled = '<row><c r="XFD99998" s="1"/></row><row><c s="1" r="XFD99999"></c></row>'
    (folder / "a.xlsx").write_bytes(workbook("A1", "A2", styled))
    (folder / "b.ods").write_bytes(
        open_workbook((1, 1, "text"), (1, 1, "She left."), (10**6, 16384, ""))
    )
    assert [each.text for each in timeloom.read("a.xlsx", "b.ods")] == ["She left."] * 2


def test_nesting(folder):
    parts = (f"Content-Type: multipart/mixed; boundary=b{n}\n\n--b{n}\n" for n in range(DEEP))
    contents = {
        "a.tml": f"<TimeML>{'<a>' * DEEP}{'</a>' * DEEP}</TimeML>",
        "b.html": "<div>a" * DEEP,
        "c.docx": word("<sdt>" * DEEP + "</sdt>" * DEEP),
        "d.jsonl": '{"text": "a", "x": ' + "[" * 100 * DEEP,
        "e.md": ">" * DEEP + " She left.",
        "f.eml": "From: Bo\n" + "".join(parts),
    }
    assert_refused(folder, contents, "nested too deep")


def test_mails_in_mails(folder):
    content = "From: Bo\nContent-Type: message/rfc822\n\n" * 11 + "From: Bo\n\nShe left."
    assert_refused(folder, {"a.eml": content}, "nested in more than 10 mails")


def test_xml_entities(folder):
    entities = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 12))
    content = f'<!DOCTYPE TimeML [<!ENTITY e0 "a">{entities}]><TimeML>&e11;</TimeML>'
    assert_refused(folder, {"a.tml": content}, "declares XML entities")


@pytest.mark.parametrize(
    ("cells", "row"), [(("XFD999", "XFD1000"), 1000), (("A1", "A99999"), 99999)]
)
def test_a_table_in_a_far_corner_is_read(folder, cells, row):
    (folder / "a.xlsx").write_bytes(workbook(*cells))
    assert [each.places[0].label for each in timeloom.read("a.xlsx")] == [f"row {row}"]
