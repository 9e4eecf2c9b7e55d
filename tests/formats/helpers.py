from fpdf import FPDF
from PIL import Image

FILLER = "The parties to this dispute have known each other well for many years, and"


def make_pdf(*pages, head=None, foot=None, password=None):
    """Each page is a list of lines, where "" is a gap, or None for an image."""
    pdf = FPDF()
    if password:
        pdf.set_encryption(password, password)
    pdf.set_font("Helvetica", size=11)
    for number, lines in enumerate(pages, 1):
        pdf.add_page()
        for text, y in ((head, 12), (foot, 287)):
            if text:
                pdf.text(20, y, text.format(number, 450 + number))
        if lines is None:
            pdf.image(Image.new("L", (9, 9)), w=100)
        for index, line in enumerate(lines or ()):
            pdf.text(20, 50 + 6 * index, line)
    return bytes(pdf.output())


def get_cited_texts(document):
    ends = [place.start for place in document.places[1:]] + [None]
    return [
        (place.label, document.text[place.start : end].strip())
        for place, end in zip(document.places, ends, strict=True)
    ]


def get_blocks(document):
    return [(b.kind, b.label, document.text[b.start : b.end]) for b in document.blocks]
