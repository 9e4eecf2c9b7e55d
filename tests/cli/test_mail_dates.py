import json
from email.message import EmailMessage

import pytest


@pytest.mark.parametrize(("date", "expected"), [("2024-03-01", "2024-03-01"), ("2025-01-01", None)])
def test_the_date_option_dates_no_quotation_and_no_attachment_after_its_mail(
    run, folder, date, expected
):
    mail = EmailMessage()
    mail["From"], mail["Date"] = "bo@x.test", "6 Mar 2024 09:30 +0100"
    mail.set_content("Yes.\n\n> It broke yesterday.")
    mail.add_attachment("It leaked yesterday.", filename="note.txt")
    (folder / "a.eml").write_bytes(bytes(mail))
    lines = run(f"annotate a.eml --date {date}").stdout.splitlines()
    assert [json.loads(line)["date"] for line in lines] == ["2024-03-06T09:30", expected, None]
