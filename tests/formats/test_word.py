import io

import docx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.parser import parse_xml

from benchmarks.file_writers import WORD_NAMESPACE, package_word
from tests.formats.helpers import get_blocks, get_cited_texts


def test_word_is_read_as_it_shows_with_changes_accepted(read_file):
    file, stream = docx.Document(), io.BytesIO()
    file.sections[0].header.paragraphs[0].text = "Draft saved 1 May 2025"
    file.add_paragraph("")
    paragraph = file.add_paragraph("She left in ")._p
    for change in ("<w:del {}><w:r><w:delText>May</w:delText></w:r></w:del>",
                   "<w:ins {}><w:r><w:t>June</w:t></w:r></w:ins>"):  # fmt: skip
        paragraph.append(parse_xml(change.format(WORD_NAMESPACE)))
    date, what = file.add_table(1, 2).rows[0].cells
    date.text, what.text = "4 March 2024", "The pump failed"
    text = "<w:p><w:r><w:t>{}</w:t></w:r></w:p>".format
    box = f"<w:pict><w:txbxContent>{text('Boxed')}</w:txbxContent></w:pict>"
    box = f"<w:r {WORD_NAMESPACE}>{box}</w:r>"
    file.add_paragraph("Beside")._p.append(parse_xml(box))
    notes = f"<w:footnotes {WORD_NAMESPACE}><w:footnote/><w:footnote>{text('Or July')}</w:footnote>"
    notes += "</w:footnotes>"
    part = Part(PackURI("/word/footnotes.xml"), "text/xml", notes.encode(), file.part.package)
    file.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    file.save(stream)
    (document,), _ = read_file("a.docx", stream.getvalue())
    assert get_cited_texts(document) == [
        ("page header", "Draft saved 1 May 2025"),
        ("para. 1", "She left in June"),
        ("para. 2", "4 March 2024 – The pump failed"),
        ("para. 3", "Beside"),
        ("para. 4", "Boxed"),
        ("footnote 1", "Or July"),
    ]
    # The file's own properties say when a template was made.
    assert document.date is None


@pytest.mark.parametrize(
    "namespace", [WORD_NAMESPACE, 'xmlns:w="http://purl.oclc.org/ooxml/wordprocessingml/main"']
)
def test_word_struck_and_hidden_text_and_a_deleted_paragraph_mark(read_file, namespace):
    run = "<w:r><w:rPr>{}</w:rPr><w:t>{}</w:t></w:r>".format
    first = run("", "Bo left on 4 ") + run("<w:strike/>", "May ") + run("<w:vanish/>", "July ")
    second = run('<w:strike w:val="0"/>', "June.")
    body = f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{first}</w:p><w:p>{second}</w:p>"
    assert read_file("a.docx", package_word(body, namespace))[0][0].text == "Bo left on 4 June."


def test_part_of_a_word_file_that_is_not_read_is_named(read_file):
    content = package_word("<w:p><w:r><w:t>Bo left.</w:t></w:r></w:p><w:altChunk/>")
    assert "was not read" in read_file("a.docx", content)[0][0].notes[0]


def make_run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def make_paragraph(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{make_run(text)}</w:p>"


def make_numbered(text, list_id, level):
    numbering = f'<w:ilvl w:val="{level}"/><w:numId w:val="{list_id}"/>'
    return make_paragraph(text, f"<w:numPr>{numbering}</w:numPr>")


def test_styles_are_inherited_and_direct_formatting_overrides_them(read_file):
    style = '<w:style w:styleId="{}">{}</w:style>'.format
    styles = style("Gone", "<w:rPr><w:strike/></w:rPr>") + style("Old", '<w:basedOn w:val="Gone"/>')
    styles += style("Mark", '<w:rPr><w:vertAlign w:val="superscript"/></w:rPr>')
    styles += style("Draft", "<w:rPr><w:vanish/></w:rPr>") + style("A", '<w:basedOn w:val="A"/>')
    runs = make_run("It shut on ", '<w:rStyle w:val="A"/>') + make_run(
        "3 May", '<w:rStyle w:val="Old"/>'
    )
    runs += make_run("4 March", '<w:rStyle w:val="Old"/><w:strike w:val="0"/>')
    runs += make_run("1", '<w:rStyle w:val="Mark"/>') + make_run("2", '<w:position w:val="8"/>')
    body = f"<w:p>{runs}</w:p>" + make_paragraph("We lied.", '<w:pStyle w:val="Draft"/>')
    assert read_file("a.docx", package_word(body, styles=styles))[0][0].text == "It shut on 4 March"


def test_automatic_numbers_are_the_citations(read_file):
    level = (
        '<w:lvl w:ilvl="{}"><w:start w:val="{}"/><w:numFmt w:val="{}"/><w:lvlText w:val="{}"/>'
        "</w:lvl>"
    ).format
    levels = level(0, 4, "decimal", "%1.") + level(1, 1, "lowerLetter", "(%2)")
    numbering = (
        f'<w:abstractNum w:abstractNumId="1">{levels}{level(2, 1, "lowerRoman", "%3)")}'
        '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>'
        '<w:num w:numId="2"><w:abstractNumId w:val="1"/><w:lvlOverride w:ilvl="0">'
        '<w:startOverride w:val="20"/></w:lvlOverride></w:num>'
    )
    styles = (
        '<w:style w:styleId="N"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
    )
    body = make_paragraph("Facts") + make_paragraph("A", '<w:pStyle w:val="N"/>')
    body += make_numbered("B", 1, 1) + make_numbered("C", 1, 1) + make_numbered("D", 1, 2)
    body += make_paragraph("9. Quoted") + make_numbered("E", 1, 0) + make_numbered("F", 1, 1)
    body += make_numbered("G", 2, 0) + make_numbered("H", 2, 0)
    (document,), _ = read_file("a.docx", package_word(body, numbering=numbering, styles=styles))
    assert [citation.replace("para. ", "") for citation, _ in get_cited_texts(document)] == [
        *("unnumbered 1", "4", "4(a)", "4(b)", "4(b)(i)", "after 4(b)(i)", "5", "5(a)", "20", "21")
    ]


def test_typed_numbers_are_the_citations(read_file):
    body = "".join(map(make_paragraph, ["17. Bo left.", "He wept.", "[18] Bo came.", "10.30 Tea"]))
    citations = [c for c, _ in get_cited_texts(read_file("a.docx", package_word(body))[0][0])]
    assert citations == ["para. 17", "after para. 17", "para. 18", "after para. 18"]


def test_merged_cell_dates_its_rows_and_a_deleted_row_is_not_read(read_file):
    file, stream = docx.Document(), io.BytesIO()
    table = file.add_table(3, 2)
    table.cell(0, 1).merge(table.cell(1, 1)).text = "4 March 2024"
    for index, text in enumerate(["Rain", "Hail", "Snow"]):
        table.cell(index, 0).text = text
    table.rows[2]._tr.get_or_add_trPr().append(parse_xml(f"<w:del {WORD_NAMESPACE}/>"))
    file.save(stream)
    (document,), _ = read_file("a.docx", stream.getvalue())
    assert document.text == "Rain – 4 March 2024\n\nHail – 4 March 2024"


def test_footnotes_are_numbered_in_the_order_of_their_references(read_file):
    marks = '<w:r><w:footnoteReference w:id="9"/><w:footnoteReference w:id="3"/></w:r>'
    notes = "".join(
        f'<w:footnote w:id="{n}">{make_paragraph(f"N{n}")}</w:footnote>' for n in (3, 9)
    )
    comments = f'<w:comment w:id="0">{make_paragraph("Or May")}</w:comment>'
    content = package_word(f"<w:p>{make_run('A')}{marks}</w:p>", footnotes=notes, comments=comments)
    assert get_blocks(read_file("a.docx", content)[0][0])[1:] == [
        ("footnote", "footnote 1", "N9"),
        ("footnote", "footnote 2", "N3"),
        ("footnote", "comment 1", "Or May"),
    ]
