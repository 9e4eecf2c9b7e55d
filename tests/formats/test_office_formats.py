"""OpenDocument text, RTF and PowerPoint."""

import io

import pptx
import pytest

from benchmarks.file_writers import package_opendocument
from tests.formats.helpers import get_cited_texts


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (r"\'c5sa \u8211? \ldblquote hi\rdblquote  \{x\}", "Åsa – “hi” {x}"),
        ("\\ansicpg1251 \\'ce\xed\xe0", "Она"),
        (r"4 March{\super 12} and 5\super th\nosupersub  May", "4 March and 5th May"),
        (r"It {\v never }{\strike not }\deleted hardly \plain shut.", "It shut."),
        (r"{\fonttbl{\f0 Arial;}}{\info{\title 1990}}{\*\other 1991}It shut.", "It shut."),
        (r"It {\pict\pngblip " + "0f" * 500 + "}shut.", "It shut."),
        (r"{\field{\*\fldinst{HYPERLINK x}}{\fldrslt It}} shut.", "It shut."),
        (r"It{\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt Box}}} shut.", "It shut.\n\nBox"),
        ("First\\\nSecond", "First\n\nSecond"),
        (
            r"\trowd\clvmgf\cellx1\cellx2\intbl 4 May\cell Rain\cell\row"
            r"\trowd\clvmrg\cellx1\cellx2\intbl\cell Hail\cell\row",
            "4 May – Rain\n\n4 May – Hail",
        ),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_rtf_is_read_as_it_shows(read_file, markup, expected):
    assert read_file("a.rtf", f"{{\\rtf1 {markup}}}".encode("latin-1"))[0][0].text == expected


def test_rtf_is_cited_by_its_numbers_and_notes(read_file):
    markup = (
        r"{\rtf1{\header Acme}{\listtext 7.\tab}Bo{\*\footnote Or Al} left.\par"
        r"\ilvl1{\listtext (a)\tab}He wept.\par\pard And"
    )
    assert get_cited_texts(read_file("a.rtf", markup)[0][0]) == [
        ("page header", "Acme"),
        ("para. 7", "Bo left."),
        ("para. 7(a)", "He wept."),
        ("after para. 7(a)", "And"),
        ("footnote 1", "Or Al"),
    ]


def test_opendocument_styles_lists_and_merged_cells(read_file):
    style = '<style:style style:name="{}"><style:text-properties {}/></style:style>'.format
    styles = style("Up", 'style:text-position="super 58%"') + style("No", 'text:display="none"')
    styles += style("Out", 'style:text-line-through-style="solid"')
    styles += (
        '<style:style style:name="Old" style:parent-style-name="Out"/>'
        '<text:list-style style:name="L"><text:list-level-style-number text:level="1"'
        ' style:num-format="1" style:num-suffix="." text:start-value="7"/></text:list-style>'
    )
    span = '<text:span text:style-name="{}">{}</text:span>'.format
    item = '<text:list text:style-name="L" {}><text:list-item><text:p>{}</text:p>'
    item = f"{item}</text:list-item></text:list>".format
    cell = "<table:table-cell {}><text:p>{}</text:p></table:table-cell>".format
    row = "<table:table-row>{}{}</table:table-row>".format
    rows = row(cell('table:number-rows-spanned="2"', "4 May"), cell("", "Rain"))
    rows += row("<table:covered-table-cell/>", cell("", "Hail"))
    body = (
        "<text:tracked-changes><text:p>Deleted</text:p></text:tracked-changes>"
        + item("", f"On{span('Old', ' 3 May')}<text:s/>4 March{span('Up', 12)}{span('No', '!')}")
        + f"<table:table>{rows}</table:table>"
        + item('text:continue-numbering="true"', "Later")
    )
    assert get_cited_texts(read_file("a.odt", package_opendocument(body, styles))[0][0]) == [
        ("para. 7", "On 4 March"),
        ("after para. 7", "4 May – Rain\n\n4 May – Hail"),
        ("para. 8", "Later"),
    ]


def test_slides_are_read_in_order_with_groups_and_notes(read_file):
    presentation, stream = pptx.Presentation(), io.BytesIO()
    slide = presentation.slides.add_slide(presentation.slide_layouts[5])
    slide.shapes.title.text = "History"
    shapes = slide.shapes.add_group_shape().shapes
    for text, x, y in [("Hail", 2, 3), ("Rain", 0, 3), ("4 May 2020", 0, 2), ("9 May 2020", 2, 2)]:
        shapes.add_textbox(x * 10**6, y * 10**6, 10**6, 500_000).text_frame.text = text
    mark = shapes[0].text_frame.paragraphs[0].add_run()
    mark.text = "12"
    mark.font._element.set("baseline", "30000")
    slide.notes_slide.notes_text_frame.text = "Bo left."
    presentation.save(stream)
    assert get_cited_texts(read_file("a.pptx", stream.getvalue())[0][0]) == [
        ("slide 1", "History\n\n4 May 2020\n\nRain\n\n9 May 2020\n\nHail"),
        ("slide 1, notes", "Bo left."),
    ]
