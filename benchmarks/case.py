"""Writes an invented case of 30 files in mixed formats, to try a chronology on.

    python benchmarks/case.py case/

Two of its files can't be read, on purpose, and its sources disagree on one delivery.
It needs the dev extra, for writing PDF.
"""

# The texts of the case are data, a file to a line.
# ruff: noqa: E501

import argparse
import io
from email.message import EmailMessage
from pathlib import Path

import docx
from fpdf import FPDF
from PIL import Image

ANN, RAJ = "Ann Okafor <ann@harlow.example>", "Raj Mehta <raj@brightwell.example>"
LENA, TOM = "Lena Fors <lena@harlow.example>", "Tom Reyes <tom@ashgrove.example>"
NOISE = (
    "The second compressor started rattling last night. Our technician shut it down this morning."
)
FOOTER = (
    "\n\nThis email is confidential and intended only for the addressee. "
    "If you received it in error, please delete it."
)


def mail(sender, date, subject, body, subtype="plain", attachments=None):
    message = EmailMessage()
    message["From"], message["Date"], message["Subject"] = sender, f"{date} +0000", subject
    message["To"] = RAJ if sender == ANN else ANN
    message.set_content(body, subtype)
    for name, content in (attachments or {}).items():
        message.add_attachment(content, "application", "octet-stream", filename=name)
    return message.as_bytes()


def pdf(head, *pages, password=None):
    file = FPDF()
    if password:
        file.set_encryption(password, password)
    file.set_font("Helvetica", size=11)
    for number, page in enumerate(pages, 1):
        file.add_page()
        file.text(20, 12, head)
        file.text(95, 287, f"Page {number} of {len(pages)}")
        file.set_y(45)
        if page:
            file.multi_cell(150, 6, page, align="L")
        else:
            file.image(Image.new("L", (60, 80), 230), w=150)
    return bytes(file.output())


def word(*paragraphs, table=()):
    file, stream = docx.Document(), io.BytesIO()
    for paragraph in paragraphs:
        file.add_paragraph(paragraph)
    grid = file.add_table(0, 2)
    for row in table:
        for cell, text in zip(grid.add_row().cells, row, strict=True):
            cell.text = text
    file.save(stream)
    return stream.getvalue()


def page(date, title, *paragraphs):
    return (
        f'<!DOCTYPE html><html><head><meta property="article:published_time" content="{date}">'
        f"<title>{title}</title></head><body><nav><a href='/'>Home</a> <a href='/s'>Sport</a></nav>"
        f"<article><h1>{title}</h1>{''.join(f'<p>{each}</p>' for each in paragraphs)}</article>"
        "<footer>Founded in 1887. Copyright 2026 Kelby Courier.</footer></body></html>"
    )


def mails():
    invoice = pdf(
        "Brightwell Cooling",
        "Invoice 2291\nDate: 14 March 2024\n\n"
        "Brightwell installed the compressors on 13 March 2024. Payment is due on 12 April 2024.",
    )
    return {
        "01-order.eml": mail(ANN, "Tue, 16 Jan 2024 09:12:00", "Order", "Raj,\n\nHarlow signed the supply contract yesterday. We will pay the deposit on Friday.\n\nAnn" + FOOTER),
        "02-deposit.eml": mail(LENA, "Mon, 22 Jan 2024 14:03:00", "Deposit", "Harlow paid the deposit of £18,000 on Friday.\n\nSent from my phone"),
        "03-delay.eml": mail(RAJ, "Thu, 22 Feb 2024 16:40:00", "Delay", "Dear Ann,\n\nA storm closed the port on Monday. Brightwell will deliver the compressors on 11 March.\n\n-- \nRaj Mehta\nServing the coast since 1998"),
        "04-arrival.eml": mail(LENA, "Tue, 12 Mar 2024 08:15:00", "They are here", "<div>Brightwell delivered the compressors yesterday.</div><div><br></div><div>One crate was dented, and I photographed it this morning.</div>", "html"),
        "05-invoice.eml": mail(RAJ, "Thu, 14 Mar 2024 11:00:00", "Invoice", "Our engineer tested both units today.", attachments={"invoice-2291.pdf": invoice}),
        "06-noise.eml": mail(ANN, "Wed, 03 Apr 2024 10:20:00", "Noise", NOISE + FOOTER),
        "07-re-noise.eml": mail(RAJ, "Fri, 05 Apr 2024 09:05:00", "Re: Noise", "An engineer will inspect the unit next Tuesday.\n\nOn Wed, 3 Apr 2024 at 10:20, Ann Okafor <ann@harlow.example>\nwrote:\n> " + NOISE.replace(". ", ".\n> ")),
        "08-fwd-alarm.eml": mail(ANN, "Mon, 22 Apr 2024 07:55:00", "FW: Alarm", "I called the insurer this morning.\n\n-----Original Message-----\nFrom: Night Desk\nSent: Sunday, April 21, 2024 6:10 AM\nTo: Ann Okafor\nSubject: Alarm\n\nThe cold store failed last night. The guard raised the alarm at 11:40 pm."),
        "09-claim.eml": mail(TOM, "Fri, 03 May 2024 15:30:00", "Claim 7741", "Ashgrove received the claim on 29 April. Our adjuster visited the site two days later."),
        "10-denial.eml": mail(RAJ, "Fri, 17 May 2024 12:00:00", "Your letter", "Brightwell did not receive a service request in April. Harlow disabled the pressure sensor on 4 April, our engineer said."),
        "11-offer.eml": mail(RAJ, "Tue, 02 Jul 2024 17:45:00", "Without prejudice", "Our board approved an offer of £40,000 yesterday. If Harlow accepts, we would pay in August."),
        "12-refusal.eml": mail(ANN, "Mon, 08 Jul 2024 09:00:00", "Re: Without prejudice", "Harlow rejected the offer on Friday."),
        "lena.mbox": b"".join(
            b"From lena@harlow.example Mon Apr 22 00:00:00 2024\n" + each + b"\n"
            for each in (
                mail(LENA, "Tue, 23 Apr 2024 13:00:00", "Stock", "Harlow destroyed 14 tonnes of fish yesterday."),
                mail(LENA, "Thu, 25 Apr 2024 10:30:00", "Trailer", "We hired a refrigerated trailer on Tuesday. It arrived the next day."),
                mail(LENA, "Tue, 30 Apr 2024 16:10:00", "Claim", "Marlin Stores cancelled its order last week."),
            )
        ),
    }  # fmt: skip


def papers():
    return {
        "letter-before-action.pdf": pdf("Dunn & Pryce LLP - Harlow Foods v Brightwell", "10 May 2024\n\nDear Sirs,\n\nHarlow signed the supply contract on 15 January 2024. Harlow paid the deposit on 19 January 2024. Brightwell delivered the compressors on 11 March 2024.\n\nThe cold store failed on 20 Ap-\nril 2024, and the temperature rose overnight. Harlow destroyed 14 tonnes of fish on 22", "April 2024. Our client will issue proceedings on 1 August 2024."),
        "reply-to-letter.pdf": pdf("Brightwell Cooling Ltd", "24 May 2024\n\nBrightwell delivered the compressors on 4 March 2024. Brightwell installed the compressors on 13 March 2024. Harlow did not pay invoice 2291."),
        "expert-report.pdf": pdf("Report prepared for the court - revised 30 June 2024", "Date: 18 June 2024\n\nThe author examined the compressors on 5 June. A laboratory analysed the oil a week later.", "A bearing cracked before the delivery. The manufacturer recalled the model in November 2023.", ""),
        "signed-contract-scan.pdf": pdf("", ""),
        "bank-statement.pdf": pdf("Bank", "Private.", password="harlow"),
        "witness-okafor.docx": word("Witness statement of Ann Okafor", "Date: 12 September 2024", "I joined Harlow Foods in 2017. The company opened its Kelby plant in June 2021.", "The cold store failed on 20 April 2024. Inspectors sealed the plant two days later. They lifted the order three weeks after that."),
        "board-minutes.docx": word("Minutes of the board", "Date: 7 May 2024", "The finance director reported the loss. The board appointed Dunn & Pryce last Thursday. The directors discussed a new supplier and agreed to seek quotes."),
        "service-record.docx": word("Service record", table=[("9 April 2024", "Engineer replaced a mounting bolt"), ("26 April 2024", "Engineer removed the second compressor")]),
        "call-note.txt": "Date: 23 April 2024\r\n\r\nRaj Mehta phoned today. He apologised and promised a replacement. The foreman’s crew drained the tanks on Monday.\r\n".encode("cp1252"),
        "guard-statement.txt": "Date: 24 April 2024\n\nI began my shift on Saturday evening. I heard a bang and walked to the plant room. Smoke filled the corridor.\n".encode("utf-16"),
        "rumour.txt": "Someone moved the pallets and blocked the vent. The supervisor complained last Tuesday.\n",
        "mediation.md": "---\ndate: 2024-10-03\n---\n# Mediation\n\nThe parties **met** yesterday. The mediator [adjourned](https://example.org/2019) the talks.\n\n- Harlow issued proceedings on 5 August 2024.\n- The trial will begin on 3 February 2025.\n",
        "background.md": "# Background\n\nBrightwell bought Polar Service in 2019. It closed the Kelby depot two years later.\n",
        "courier-april.html": page("2024-04-24T06:00:00Z", "Fish plant shut", "Inspectors sealed the plant on Monday, the council said. The cold store failed on Saturday, and the stock spoiled over the weekend.", "Harlow Foods employs 140 people in the town, and the union has asked for a meeting with its owners."),
        "courier-may.html": page("2024-05-14T06:00:00Z", "Back to work", "Production resumed on Monday at Harlow Foods, which laid off 30 workers on 2 May, a spokeswoman said.", "The company has bought new compressors from another supplier, and expects to rehire the workers in the autumn."),
        "site-log.csv": "Date;Author;Notes\r\n13/03/2024;K. Boyd;Fitters connected the pipework today.\r\n04/04/2024;K. Boyd;The pressure alarm sounded twice yesterday.\r\n09/04/2024;M. Ali;An engineer inspected the unit this morning.\r\n",
        "tickets.csv": 'id,date,text\nT-88,2024-04-03,"Harlow reported a rattle today."\nT-97,2024-04-21,"The hotline logged an emergency call at 7 am."\n',
    }  # fmt: skip


def write_case(folder):
    for name, files in (("mail", mails()), ("papers", papers())):
        (folder / name).mkdir(parents=True, exist_ok=True)
        for file, content in files.items():
            data = content if isinstance(content, bytes) else content.encode()
            (folder / name / file).write_bytes(data)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    write_case(parser.parse_args().folder)
