import io
import zipfile

import pytest
import xlsxwriter

ROWS = [["ID", "Date", "Text"], ["a", "2024-03-04", "It broke, twice."], ["b", "", "It\nheld."]]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("above", ["", "Site notes\n\n", "sep={}\n"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_row_is_a_document_however_the_file_was_saved(read_file, delimiter, above, encoding):
    lines = [delimiter.join(f'"{cell}"' for cell in row) for row in ROWS]
    content = above.format(delimiter) + "\r\n".join([*lines, delimiter * 2])
    documents, errors = read_file("log.csv", content.encode(encoding))
    assert [(each.id, each.date, each.text) for each in documents] == [
        ("a", "2024-03-04", "It broke, twice."),
        ("b", None, "It\nheld."),
    ]
    assert (documents[0].places[0].label, errors) == ("row 4" if "Site" in above else "row 2", [])


def test_the_order_of_day_and_month_is_the_column_s_or_stays_open(read_file):
    content = "date,notes\n03/04/2024,It broke.\n"
    (document,), _ = read_file("a.csv", content)
    assert document.date is None and "2024-04-03 or 2024-03-04" in document.notes[0]
    assert read_file("a.csv", content, locale="en-US")[0][0].date == "2024-03-04"
    assert read_file("a.csv", content + "25/04/2024,It held.")[0][0].date == "2024-04-03"


@pytest.mark.parametrize(
    "cell", ["4-Mar-24", "March 4 2024", "45355", "2024/03/04", "2024-03-04 00:00:00"]
)
def test_dates_as_spreadsheets_write_them(read_file, cell):
    assert (
        read_file("a.csv", f"Date sent,Full description\n{cell},It broke.")[0][0].date
        == "2024-03-04"
    )


def cell(kind, attribute, value):
    return f'<table:table-cell office:value-type="{kind}" office:{attribute}="{value}"/>'


def workbook(*names):
    """An ODS file whose sheets each have one row."""
    header = "".join(cell("string", "string-value", name) for name in ROWS[0])
    row = cell("float", "value", 7) + cell("date", "date-value", "2024-03-04")
    row += cell("string", "string-value", "It broke.")
    rows = "".join(f"<table:table-row>{each}</table:table-row>" for each in (header, row))
    sheets = (f'<table:table table:name="{name}">{rows}</table:table>' for name in names)
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", "".join(sheets))
    return stream.getvalue()


def test_a_workbook_s_dates_and_numbers(read_file):
    (document,), _ = read_file("a.ods", workbook("Log"))
    assert (document.id, document.date, document.text) == ("7", "2024-03-04", "It broke.")


def test_every_sheet_of_a_workbook_is_read(read_file):
    documents, _ = read_file("a.ods", workbook("March", "April"))
    assert [each.origin for each in documents] == ["a.ods, sheet March", "a.ods, sheet April"]


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("Summary,Repair notes\nIt broke.,\nFixed,It held.", ["It broke.", "Fixed\n\nIt held."]),
        ("summary,text\nShort,It broke.", ["It broke."]),
        ("date,what,source\n2024-03-04,It broke.,Bo", ["2024-03-04 – It broke.\n\nSource: Bo"]),
        ("Date of event,Event\n2024-03-04,It broke.", ["2024-03-04 – It broke."]),
        ("comment,comment\nIt broke.,It held.", ["It broke.\n\nIt held."]),
        ("Outcome,text\nThe insurer paid up,It broke.", ["It broke.\n\nThe insurer paid up"]),
    ],
)
def test_no_column_of_prose_is_passed_over(read_file, content, texts):
    assert [each.text for each in read_file("a.csv", content)[0]] == texts


def test_days_are_read_if_no_column_dates_the_row(read_file):
    (document,), _ = read_file("a.csv", "Opened,Paid,Details\n2024-03-04,2024-04-09,Roof claim")
    assert document.date is None
    assert document.text == "Roof claim\n\nOpened: 2024-03-04\n\nPaid: 2024-04-09"


def test_a_due_date_is_not_when_a_row_was_written(read_file):
    assert read_file("a.csv", "due date,text\n2024-03-04,It broke.")[0][0].date is None


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "amount,payee\n1,Bo", "has no text column"),
        ("a.csv", "id,text\n1,It broke, twice.", "row 2 has more cells than the header"),
        ("a.csv", 'id,text\n1,"It broke.\n2,It held.', "row 2 opens a quote"),
        ("a.xlsx", "id,text", "is damaged"),
    ],
)
def test_a_table_that_can_t_be_read(read_file, name, content, cause):
    assert read_file(name, content)[1][0].startswith(f"{name}: {cause}")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Event,Date\nRain,03/04/2024\nHail,25/04/2024", "2024-04-03 – Rain"),
        ("Event,Date\nRain,03/04/2024\nHail,04/25/2024", "2024-03-04 – Rain"),
        ("Date,Event\n03/04/2024,Rain", "03/04/2024 – Rain"),
        ("Date,Time,Event\n4-Mar-24,2:30 PM,Rain", "2024-03-04 14:30 – Rain"),
        ("timestamp,message\n2024-03-04T10:15:30Z,Rain", "2024-03-04 10:15:30 UTC – Rain"),
        ("timestamp,message\n2024-03-04T10:15+02:00,Rain", "2024-03-04 10:15 UTC+02:00 – Rain"),
        ("When,What happened\nMarch 2024,Rain", "March 2024 – Rain"),
        ("Date,Event\n4-6 March 2024,Rain", "4-6 March 2024 – Rain"),
        ("Hearing date,Outcome\n2024-03-04,Adjourned", "2024-03-04 – Adjourned"),
        ("Delivery date,Item\n2024-03-04,Valve", "2024-03-04 – Valve"),
        ("Start,End,Activity\n2024-03-04,2024-03-08,Rain", "2024-03-04 – Rain\n\nEnd: 2024-03-08"),
        (
            "Reported,Occurred,Event\n2024-03-08,2024-03-04,Rain",
            "2024-03-04 – Rain\n\nReported: 2024-03-08",
        ),
        ("Incident date,Date reported,Event\n45355,45359,Rain", "2024-03-04 – Rain"),
        ("Year,Event\n1998,Rain", "1998 – Rain"),
        ("Date,Event\n45355,Rain", "2024-03-04 – Rain"),
        ("Datum;Händelse\n4 mars 2024;Regn", "4 mars 2024 – Regn"),
        ("Tag;Ereignis\n25.03.2024;Regen", "2024-03-25 – Regen"),
        ("2024-03-04,Rain\n2024-03-05,Hail", "2024-03-04 – Rain"),
        ("Events\nDate,Event\n2024-03-04,Rain", "2024-03-04 – Rain"),
        ("Date:,2025-01-01,\nDate,Event,No\n2024-03-04,Rain,1", "2024-03-04 – Rain"),
        ("Date,Payee,Amount\n2024-03-04,Acme,500", "2024-03-04 – Acme"),
    ],
)
def test_log_row_opens_with_its_date(read_file, content, expected):
    document = read_file("a.csv", content)[0][0]
    assert (document.text, document.blocks[0].kind) == (expected, "table_row")


@pytest.mark.parametrize(
    "header", ["date,text", "sent,body", "Datum,Text", "created,description", "date,message,from"]
)
def test_date_beside_whole_texts_is_the_date_of_writing(read_file, header):
    (document,), _ = read_file("a.csv", f"{header}\n2024-03-04,It broke yesterday.")
    assert (document.date, document.text) == ("2024-03-04", "It broke yesterday.")


def test_merged_date_cell_dates_all_its_rows(read_file):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row("C3", ["Date", "Event"])
        sheet.merge_range("C4:C5", "2024-03-04")
        sheet.write_column("D4", ["Rain", "Hail", "Snow"])
    documents, _ = read_file("a.xlsx", stream.getvalue())
    assert [d.text for d in documents] == ["2024-03-04 – Rain", "2024-03-04 – Hail", "Snow"]


def test_a_sheet_without_a_header_is_read_and_comments_are_reported(read_file, caplog):
    with xlsxwriter.Workbook(stream := io.BytesIO(), {"in_memory": True}) as book:
        log = book.add_worksheet("Log")
        log.write_row("A1", ["Date", "Event"])
        log.write_row("A2", ["2024-03-04", "Rain"])
        log.write_comment("B2", "Bo left on 2 May 2024.")
        book.add_worksheet("Loose").write("B3", "The insurer paid on 9 June 2024.")
        book.add_worksheet("Totals").write_row("A1", ["Sum", 12])
    documents, errors = read_file("a.xlsx", stream.getvalue())
    assert [(document.origin, document.text) for document in documents] == [
        ("a.xlsx", "2024-03-04 – Rain"),
        ("a.xlsx, sheet Loose", "The insurer paid on 9 June 2024."),
    ]
    assert not errors and caplog.messages[0].endswith("a.xlsx: comments on cells are not read: 1")
