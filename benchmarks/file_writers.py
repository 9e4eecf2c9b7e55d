"""Writes the same content in each format that Timeloom reads, for benchmarks and tests.

Content is a list of `(position, value)`. The value of "table" is a list of rows, and any other
value is a sentence. A format without footnotes, headers or fields writes them as paragraphs.
"""

import csv
import io
import textwrap
import zipfile
from email.message import EmailMessage
from html import escape

import pptx
import pypdfium2
import xlsxwriter
from fpdf import FPDF

POSITIONS = ("heading", "paragraph", "list_item", "table", "footnote", "header", "footer", "field")
WORD_NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_ODF_NAMESPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "style", "table", "text")
)
_MARGINS = ("header", "footer")


def _render(content, templates, format_table, encode=str, skipped=()):
    return "".join(
        format_table([[encode(cell) for cell in row] for row in value])
        if position == "table"
        else templates.get(position, templates["paragraph"])
        .replace("@", encode(value))
        .replace("#N", str(index))
        for index, (position, value) in enumerate(content, 1)
        if position not in skipped
    )


def _format_rows(rows, row_template, cell_template):
    cells = ("".join(cell_template.replace("@", cell) for cell in row) for row in rows)
    return "".join(row_template.replace("@", row) for row in cells)


def _join_position(content, position, template):
    return "".join(template.replace("@", escape(value)) for p, value in content if p == position)


def write_zip(members):
    """Returns an archive of `members`, a dictionary from names to contents."""
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return stream.getvalue()


def write_text(content):
    templates = {"paragraph": "@\n\n", "list_item": "- @\n\n"}
    return _render(
        content, templates, lambda rows: "\n".join(map("\t".join, rows)) + "\n\n"
    ).encode()


def write_markdown(content):
    def format_table(rows):
        header, *body = (f"| {' | '.join(row)} |\n" for row in rows)
        return f"{header}|{'--|' * len(rows[0])}\n{''.join(body)}\n"

    templates = {"paragraph": "@\n\n", "heading": "# @\n\n", "list_item": "- @\n\n"}
    templates["footnote"] = "See the note.[^#N]\n\n[^#N]: @\n\n"
    return _render(content, templates, format_table).encode()


def write_html(content):
    templates = {"paragraph": "<p>@</p>", "heading": "<h2>@</h2>", "header": "<nav>@</nav>"}
    templates |= {"list_item": "<ul><li>@</li></ul>", "footer": "<footer>@</footer>"}
    templates["footnote"] = '<p>See the note.<sup>#N</sup></p><p class="footnote">@</p>'
    templates["field"] = '<form><input value="@"></form>'

    def format_table(rows):
        return f"<table>{_format_rows(rows, '<tr>@</tr>', '<td>@</td>')}</table>"

    return f"<!DOCTYPE html><body>{_render(content, templates, format_table, escape)}".encode()


def write_mail(content):
    message = EmailMessage()
    message["From"], message["Date"] = "ann@example.org", "Mon, 6 Jan 2025 09:00:00 +0000"
    message.set_content(write_html(content).decode(), subtype="html")
    return bytes(message)


def package_word(body, namespace=WORD_NAMESPACE, **parts):
    """Returns a Word file of the XML `body`. A keyword such as `styles` is another part's XML."""
    link = '<Relationship Id="{0}" Type="x/{0}" Target="{1}.xml"/>'.format
    links = "".join(link(name, name) for name in parts)
    return write_zip(
        {
            "_rels/.rels": f"<Relationships>{link('officeDocument', 'w/main')}</Relationships>",
            "w/_rels/main.xml.rels": f"<Relationships>{links}</Relationships>",
            "w/main.xml": f"<w:document {namespace}><w:body>{body}</w:body></w:document>",
        }
        | {f"w/{name}.xml": f"<w:part {namespace}>{xml}</w:part>" for name, xml in parts.items()}
    )


def write_word(content):
    paragraph = "<w:p><w:r><w:t>@</w:t></w:r></w:p>"
    styled = paragraph.replace("<w:p>", "<w:p><w:pPr>{}</w:pPr>").format
    reference = 'See the note.</w:t><w:footnoteReference w:id="#N"/><w:t>'
    templates = {
        "paragraph": paragraph,
        "heading": styled('<w:outlineLvl w:val="0"/>'),
        "list_item": styled('<w:numPr><w:numId w:val="1"/></w:numPr>'),
        "footnote": paragraph.replace("@", reference),
        "field": f"<w:sdt><w:sdtContent>{paragraph}</w:sdtContent></w:sdt>",
    }

    def format_table(rows):
        return f"<w:tbl>{_format_rows(rows, '<w:tr>@</w:tr>', f'<w:tc>{paragraph}</w:tc>')}</w:tbl>"

    footnotes = {"paragraph": "", "footnote": f'<w:footnote w:id="#N">{paragraph}</w:footnote>'}
    return package_word(
        _render(content, templates, format_table, escape, _MARGINS)
        + '<w:sectPr><w:headerReference id="header"/><w:footerReference id="footer"/></w:sectPr>',
        footnotes=_render(content, footnotes, lambda _: "", escape),
        numbering='<w:abstractNum w:abstractNumId="1"><w:lvl w:ilvl="0"><w:numFmt w:val="bullet"/>'
        '</w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>',
        **{margin: _join_position(content, margin, paragraph) for margin in _MARGINS},
    )


def package_opendocument(body, styles="", master_page=""):
    """Returns an ODT file of the XML `body`."""
    root = f"<office:document {_ODF_NAMESPACES}>{{}}</office:document>".format
    master = f"<style:master-page>{master_page}</style:master-page>"
    return write_zip(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": root(f"<office:body><office:text>{body}</office:text></office:body>"),
            "styles.xml": root(f"{styles}<office:master-styles>{master}</office:master-styles>"),
        }
    )


def write_opendocument(content):
    paragraph = "<text:p>@</text:p>"
    note = (
        f"<text:note-citation>#N</text:note-citation><text:note-body>{paragraph}</text:note-body>"
    )
    templates = {
        "paragraph": paragraph,
        "heading": "<text:h>@</text:h>",
        "list_item": f"<text:list><text:list-item>{paragraph}</text:list-item></text:list>",
        "footnote": f"<text:p>See the<text:note>{note}</text:note> note.</text:p>",
        "field": "<text:p><text:text-input>@</text:text-input></text:p>",
    }

    def format_table(rows):
        cell = f"<table:table-cell>{paragraph}</table:table-cell>"
        xml = _format_rows(rows, "<table:table-row>@</table:table-row>", cell)
        return f"<table:table>{xml}</table:table>"

    margins = (f"<style:{m}>{_join_position(content, m, paragraph)}</style:{m}>" for m in _MARGINS)
    body = _render(content, templates, format_table, escape, _MARGINS)
    return package_opendocument(body, master_page="".join(margins))


def write_rtf(content):
    templates = {
        "paragraph": r"\pard @\par ",
        "heading": r"\pard\outlinelevel0 @\par ",
        "list_item": r"\pard{\listtext\'b7\tab}@\par ",
        "footnote": r"\pard See the{\super\chftn{\footnote @}} note.\par ",
        "header": r"{\header @\par}",
        "footer": r"{\footer @\par}",
        "field": r"\pard{\field{\*\fldinst FORMTEXT}{\fldrslt @}}\par ",
    }

    def format_table(rows):
        return _format_rows(rows, r"\trowd\cellx3000\cellx9000 @\row ", r"\pard\intbl @\cell ")

    return (r"{\rtf1\ansi " + _render(content, templates, format_table) + "}").encode("cp1252")


def write_powerpoint(content):
    presentation = pptx.Presentation()
    for start in range(0, len(content), 10):
        slide = presentation.slides.add_slide(presentation.slide_layouts[1])
        for index, (position, value) in enumerate(content[start : start + 10]):
            box = (0, index * 600_000, 9_000_000, 500_000)
            if position == "table":
                table = slide.shapes.add_table(len(value), len(value[0]), *box).table
                for cell, text in zip(
                    table.iter_cells(), (c for r in value for c in r), strict=True
                ):
                    cell.text = text
            elif position == "list_item":
                slide.placeholders[1].text_frame.add_paragraph().text = value
            elif position == "footnote":
                slide.notes_slide.notes_text_frame.add_paragraph().text = value
            else:
                slide.shapes.add_textbox(*box).text_frame.text = value
    presentation.save(stream := io.BytesIO())
    return stream.getvalue()


def write_pdf(content):
    pdf = FPDF()
    pdf.set_margins(25, 40)
    pdf.set_auto_page_break(True, 40)
    pdf.add_page()
    footnote_count = 0
    for position, value in content:
        pdf.set_font("Times", size=15 if position == "heading" else 11)
        if position == "table":
            with pdf.table(line_height=5, first_row_as_headings=False, text_align="LEFT") as table:
                for row in value:
                    table.row(row)
        elif position == "field":
            pdf.free_text_annotation(value, w=150, h=8)
        elif position == "footnote" and footnote_count < 3:
            footnote_count += 1
            pdf.set_font_size(8)
            pdf.text(25, 257 + 4 * footnote_count, f"{footnote_count} {value}")
        else:
            text = f"- {value}" if position == "list_item" else value
            for line in textwrap.wrap(text, 60 if position == "heading" else 90):
                pdf.cell(
                    text=line, h=5.5 if position == "heading" else 5, new_x="LMARGIN", new_y="NEXT"
                )
        pdf.ln(6)
    return bytes(pdf.output())


def write_scan(content):
    """Returns a PDF of page images at 300 dpi."""
    pages = pypdfium2.PdfDocument(write_pdf(content))
    first, *rest = (page.render(scale=300 / 72, grayscale=True).to_pil() for page in pages)
    first.save(stream := io.BytesIO(), "PDF", resolution=300, save_all=True, append_images=rest)
    return stream.getvalue()


def _get_rows(content):
    yield ["Date", "Event"]
    for position, value in content:
        rows = value[1:] if position == "table" else [["", value]]
        yield from (
            row if position != "table" or value[0][0] == "Date" else row[::-1] for row in rows
        )


def write_csv(content):
    csv.writer(stream := io.StringIO()).writerows(_get_rows(content))
    return stream.getvalue().encode()


def write_workbook(content):
    with xlsxwriter.Workbook(stream := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for index, row in enumerate(_get_rows(content)):
            sheet.write_row(index, 0, row)
    return stream.getvalue()


# From a file name to its writer.
WRITERS = {
    "a.txt": write_text,
    "a.md": write_markdown,
    "a.html": write_html,
    "a.docx": write_word,
    "a.odt": write_opendocument,
    "a.rtf": write_rtf,
    "a.pptx": write_powerpoint,
    "a.pdf": write_pdf,
    "a.csv": write_csv,
    "a.xlsx": write_workbook,
    "a.eml": write_mail,
}
