import pytest
from fpdf import FPDF

from tests.formats.helpers import FILLER, get_blocks, get_cited_texts, make_pdf
from timeloom.citations import find_citation


def get_body(document):
    return [text for kind, _, text in get_blocks(document) if kind != "boilerplate"]


def draw_pdf(*pages, font="Helvetica", rotation=0):
    """Each page is a list of `(x, y, text[, font_size])`, in points from the top left."""
    pdf = FPDF(unit="pt")
    for items in pages:
        pdf.add_page()
        for x, y, text, *size in items:
            pdf.set_font(font, size=size[0] if size else 10)
            with pdf.rotation(rotation, 300, 300):
                pdf.text(x, y, text)
    return bytes(pdf.output())


def build_raw_pdf(annotations, catalog=""):
    stream = "BT /F 11 Tf 50 600 Td (Date of loss:) Tj 0 -40 Td (Account of it:) Tj ET"
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    references = " ".join(f"{5 + index} 0 R" for index in range(len(annotations)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalog.format(references)}>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Annots[{references}]/Contents 4 0 R"
        f"/Resources{font}>>",
        f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        *(f"<</Type/Annot{annotation}>>" for annotation in annotations),
    ]
    body = "".join(f"{n} 0 obj{content} endobj\n" for n, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


@pytest.mark.parametrize(
    ("end", "start", "joined"),
    [
        ("met on 4", "March 2024.", "met on 4 March 2024."),
        ("met on March 4,", "2024 in Leeds.", "met on March 4, 2024 in Leeds."),
        ("met in Sep-", "tember 2021.", "met in September 2021."),
        ("met in mid-", "March.", "met in mid-March."),
        ("met on the twenty-", "first of May.", "met on the twenty-first of May."),
        ("met on 2024-03-", "04 at noon.", "met on 2024-03-04 at noon."),
        ("a co-owner met a co-", "owner.", "a co-owner met a co-owner."),
    ],
)
@pytest.mark.parametrize("over_pages", [False, True])
def test_pdf_breaks_and_heads_split_nothing(read_file, end, start, joined, over_pages):
    pages = [[FILLER, end], [start]] if over_pages else [[FILLER, end, start], []]
    content = make_pdf(*pages, head="Printed 1 May 2025", foot="HF-000{1} - Page {0} of 2")
    content = content if over_pages else make_pdf(pages[0], foot="{0}")
    (document,), _ = read_file("a.pdf", content)
    (body,) = get_body(document)
    assert " ".join(body.split()) == f"{FILLER} {joined}"
    assert "\n" not in body[-len(joined) :]


def test_pdf_is_cited_by_page_and_keeps_its_paragraphs(read_file):
    content = make_pdf(["Facts", "", FILLER, "they met.", "Then they fell out."], ["It ended."])
    (document,), _ = read_file("a.pdf", content)
    first = f"Facts\n\n{FILLER} they met.\n\nThen they fell out."
    assert get_cited_texts(document) == [("p. 1", first), ("p. 2", "It ended.")]


def test_letter_date_stays_once_when_every_page_repeats_it(read_file):
    (document,), _ = read_file("a.pdf", make_pdf(["We met."], ["We left."], head="6 March 2024"))
    assert document.text.count("6 March 2024") == 1


def test_line_numbers_are_boilerplate_and_diary_days_are_not(read_file):
    (pleading,), _ = read_file("a.pdf", make_pdf([f"{n} and so on" for n in range(1, 13)]))
    assert " ".join(get_body(pleading)).split() == ["and", "so", "on"] * 12
    (diary,), _ = read_file("b.pdf", make_pdf([f"{n} March: it rained." for n in range(1, 13)]))
    assert "12 March" in diary.text and diary.text.startswith("1 March")


def test_furniture_is_kept_once_after_the_paragraph_that_it_interrupts(read_file):
    content = make_pdf([FILLER, "met on 4"], ["March."], head="Acme v Roe", foot="Page {0}")
    assert [
        (kind, text[-14:]) for kind, _, text in get_blocks(read_file("a.pdf", content)[0][0])
    ] == [
        ("boilerplate", "Acme v Roe"),
        ("paragraph", "et on 4 March."),
        ("boilerplate", "Page 1"),
        ("boilerplate", "Page 2"),
    ]


@pytest.mark.parametrize("head", ["{} May 2024", "Site log, May {}, 2024", "2024-05-0{}"])
def test_date_that_changes_with_the_page_stays_in_the_flow(read_file, head):
    (document,), _ = read_file("a.pdf", make_pdf(["It rained."], ["It hailed."], head=head))
    assert get_body(document) == [head.format(1), "It rained.", head.format(2), "It hailed."]


@pytest.mark.parametrize(
    ("foot", "expected"),
    [
        ("ACME-000{1}", ["ACME-000451", "ACME-000452"]),
        ("CONFIDENTIAL DEF 000{1}", ["DEF 000451", "DEF 000452"]),
        ("CLAIM-000451", ["p. 1", "p. 2"]),
    ],
)
def test_pages_are_cited_by_bates_number(read_file, foot, expected):
    (document,), _ = read_file("a.pdf", make_pdf(["It rained."], ["It hailed."], foot=foot))
    citations = [find_citation(document, document.text.index(w)) for w in ("rained", "hailed")]
    assert citations == expected


def test_page_label_and_paragraph_number_make_the_citation(read_file):
    pdf = FPDF()
    pdf.add_page(label_style="r", label_start=4)
    pdf.set_font("Helvetica")
    pdf.text(20, 60, "17. It rained.")
    (document,), _ = read_file("a.pdf", bytes(pdf.output()))
    assert find_citation(document, 5) == "p. iv, para. 17"


LEFT = ["The tenant signed the long lease on", "4 March 2019 and then moved to the"]
RIGHT = ["house. The landlord sold it all on", "9 June 2023 and left the town."]


@pytest.mark.parametrize("offset", [0, 6])
@pytest.mark.parametrize("rotation", [0, 90])
def test_columns_are_read_one_after_the_other(read_file, offset, rotation):
    items = [
        (50, 150, "A title that is wide enough to cross the gutter between the two columns", 13)
    ]
    for index, (left, right) in enumerate(zip(LEFT, RIGHT, strict=True)):
        items += [(50, 200 + 12 * index, left), (260, 200 + offset + 12 * index, right)]
    (document,), _ = read_file("a.pdf", draw_pdf(items, rotation=rotation))
    assert get_body(document)[1:] == [" ".join(LEFT + RIGHT)]


def test_aligned_double_spaces_are_not_a_gutter(read_file):
    lines = [
        "He left the house on 4 May.  She came back home on",
        "5 May and stayed two hours.  It rained all evening.",
    ]
    items = [(50, 200 + 12 * index, line) for index, line in enumerate(lines)]
    (document,), _ = read_file("a.pdf", draw_pdf(items, font="Courier"))
    assert document.text.split() == " ".join(lines).split()


@pytest.mark.parametrize(("date_x", "event_x"), [(50, 150), (400, 50)])
@pytest.mark.parametrize("date_offset", [0, 6])
def test_borderless_rows_keep_their_wrapped_cells(read_file, date_x, event_x, date_offset):
    items = [(date_x, 300, "4 March 2024"), (event_x, 300, "Rain")]
    items += [(event_x, 318, "The board accepted a letter from"), (event_x, 330, "Ann Lee")]
    items += [(date_x, 318 + date_offset, "6 March 2024")]
    items += [(date_x, 348, "12 September"), (date_x, 360, "2024"), (event_x, 348, "Hail")]
    rows = [["4 March 2024", "Rain"], ["6 March 2024", "The board accepted a letter from Ann Lee"]]
    rows.append(["12 September 2024", "Hail"])
    expected = [" – ".join(row if date_x < event_x else row[::-1]) for row in rows]
    assert get_body(read_file("a.pdf", draw_pdf(items))[0][0]) == expected


def test_date_beside_an_address_is_a_line_of_its_own(read_file):
    items = [(50, 120, "Acme Ltd"), (450, 120, "6 March 2024"), (50, 132, "Leeds")]
    (document,), _ = read_file("a.pdf", draw_pdf([*items, (50, 200, "Dear Bo,")]))
    assert "6 March 2024" in document.text.splitlines()


def test_footnotes_and_their_marks_stay_out_of_the_sentence(read_file):
    first = [
        (50, 600, "On 4 March"),
        (103, 596, "12", 6),
        (113, 600, "they agreed to sell on"),
    ]
    first += [(50, 717, "12", 5), (57, 720, "March was wet, as the", 8), (50, 729, "log shows.", 8)]
    (document,), _ = read_file("a.pdf", draw_pdf(first, [(50, 120, "9 June 2023.")]))
    assert get_blocks(document) == [
        ("paragraph", None, "On 4 March they agreed to sell on 9 June 2023."),
        ("footnote", "footnote 12", "March was wet, as the log shows."),
    ]


def test_watermark_is_boilerplate(read_file):
    pdf = FPDF()
    pdf.add_page()
    pdf.set_font("Helvetica")
    pdf.text(20, 100, "They met on 4")
    with pdf.rotation(45, 60, 103):
        pdf.text(60, 103, "DRAFT")
    pdf.text(20, 105, "March 2024.")
    assert get_body(read_file("a.pdf", bytes(pdf.output()))[0][0]) == ["They met on 4 March 2024."]


@pytest.mark.parametrize("catalog", ["/AcroForm<</Fields[{}]>>", ""])
def test_form_fields_and_annotations_are_read(read_file, catalog):
    annotations = [
        "/Subtype/Widget/FT/Tx/T(b)/V(A van hit the gate.)/Rect[50 500 500 550]",
        "/Subtype/Widget/FT/Tx/T(a)/V(4 March 2024)/Rect[130 595 300 613]",
        "/Subtype/Widget/FT/Tx/T(c)/V(Hidden)/F 2/Rect[130 400 300 420]",
        "/Subtype/FreeText/Contents(The gate was mended on 9 March.)/Rect[400 590 600 620]",
    ]
    assert get_body(read_file("a.pdf", build_raw_pdf(annotations, catalog))[0][0]) == [
        "Date of loss: 4 March 2024",
        "Account of it:",
        "A van hit the gate.",
        "The gate was mended on 9 March.",
    ]


def test_embedded_files_are_named_in_a_note(read_file):
    pdf = FPDF()
    pdf.add_page()
    pdf.set_font("Helvetica")
    pdf.text(20, 100, "See the file.")
    pdf.embed_file(bytes=b"It rained.", basename="log.txt")
    assert read_file("a.pdf", bytes(pdf.output()))[0][0].notes[0].endswith("not read: log.txt")
