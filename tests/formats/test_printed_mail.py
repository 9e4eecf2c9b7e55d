import pytest
from fpdf import FPDF

from tests.formats.helpers import get_cited_texts, make_pdf

OUTLOOK = [
    *("Ann Lee", "", "From: Bo Ek <bo@x.test>", "Sent: Friday, April 5, 2024 9:05 AM"),
    *("To: Ann Lee", "Subject: RE: Pump", "", "We paid yesterday.", ""),
    *("From: Ann Lee <ann@x.test>", "Sent: Wednesday, March 13, 2024 10:20 AM", "To: Bo Ek"),
    *("Subject: Pump", "", "It broke yesterday."),
]
GMAIL = [
    *("Pump", "2 messages", "", "Bo Ek <bo@x.test> Fri, Apr 5, 2024 at 9:05 AM"),
    *("To: Ann Lee <ann@x.test>", "", "We paid yesterday.", "[Quoted text hidden]", ""),
    *("Ann Lee <ann@x.test> Wed, Mar 13, 2024 at 10:20 AM", "To: Bo Ek <bo@x.test>", ""),
    "It broke yesterday.",
]


@pytest.mark.parametrize("lines", [OUTLOOK, GMAIL], ids=["outlook", "gmail"])
def test_each_mail_of_a_printed_thread_has_its_own_date(read_file, lines):
    first, second = read_file("a.pdf", make_pdf(lines, ["We rang."]))[0]
    assert (first.author, first.date) == ("Bo Ek", "2024-04-05T09:05")
    assert first.text.startswith("Email from Bo Ek to Ann Lee") and "We paid" in first.text
    assert (second.author, second.date) == ("Ann Lee", "2024-03-13T10:20")
    assert [(label, text.split("\n")[-1]) for label, text in get_cited_texts(second)] == [
        ("p. 1", "It broke yesterday."),
        ("p. 2", "We rang."),
    ]
    assert (second.origin, second.quoted) == ("a.pdf, message 2", True)


def test_statement_that_quotes_mails_stays_one_document(read_file):
    (document,), _ = read_file("a.pdf", make_pdf(["I got these mails:", "", *OUTLOOK]))
    assert document.text.startswith("I got") and "\nSent: Wednesday" in document.text


def test_right_aligned_date_of_a_printed_mail_is_in_its_heading(read_file):
    pdf = FPDF()
    pdf.add_page()
    pdf.set_font("Helvetica", size=10)
    pdf.text(20, 50, "Bo Ek <bo@x.test>")
    pdf.text(140, 50, "Fri, Apr 5, 2024 at 9:05 AM")
    pdf.text(20, 55, "To: Ann Lee <ann@x.test>")
    pdf.text(20, 65, "We paid yesterday.")
    assert read_file("a.pdf", bytes(pdf.output()))[0][0].date == "2024-04-05T09:05"
