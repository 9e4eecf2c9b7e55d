import io
from base64 import encodebytes
from email.message import EmailMessage

import docx
import pytest

from timeloom import Timeline, read
from timeloom.document import Document, Message
from timeloom.headers import get_body_start

EARLIER = "The pump failed yesterday. We ordered a new one from the supplier this morning."


def make_mail(body, date="Wed, 06 Mar 2024 09:30:00 +0100", sender="Bo Ek <bo@x.test>", **content):
    message = EmailMessage()
    message["From"], message["Date"], message["Subject"] = sender, date, "Re: Pump"
    message.set_content(body, **content)
    return message


def get_body(document):
    return document.text[get_body_start(document) :].strip()


def summarize(documents):
    return [
        (document.author, document.date, " ".join(get_body(document).split()))
        for document in documents
    ]


@pytest.mark.parametrize(
    "heading",
    [
        "On Mon, 4 Mar 2024 at 10:12, Ann Lee <ann@x.test> wrote:\n> ",
        "On Mon, Mar 4, 2024 at 10:12\u202fAM Ann Lee <\nann@x.test> wrote:\n\n> ",
        'On 04/03/2024 10:12, "Ann Lee" wrote:\n> ',
        "On 3/4/24, 10:12 AM, Ann Lee wrote:\n> ",
        "On 2024-03-04 10:12, Ann Lee wrote:\n> ",
        "> On Mar 4, 2024, at 10:12 AM, Ann Lee <ann@x.test> wrote:\n>\n> ",
        "Ann Lee <ann@x.test> wrote on 4 March 2024 10:12:\n> ",
        "-----Original Message-----\nFrom: Ann Lee [mailto:ann@x.test]\n"
        "Sent: Monday, March 4, 2024 10:12 AM\nTo: Bo Ek;\n Cy\nSubject: Pump\n\n",
        "  ----- Original Message -----\n  From: Ann Lee\n  To: Bo Ek\n"
        "  Sent: Monday, March 4, 2024 10:12 AM\n  Subject: Pump\n\n  ",
        "From: Ann Lee\n\nSent: 4 March 2024 10:12\n\nTo: Bo Ek\n\nSubject: Pump\n\n",
        "From: Ann Lee <\nann@x.test>\nSubject: The\npump\nDate: 4 March 2024 10:12\nTo: Bo\n",
        "Från: Ann Lee\nSkickat: 2024-03-04 10:12\nTill: Bo Ek\nÄmne: Pump\n\n",
        "----- Forwarded by Bo on 03/05/2024 09:00 AM -----\n\n"
        "Ann Lee\n03/04/2024 10:12 AM\nTo: Bo Ek\ncc:\nSubject: Pump\n\n",
        "\tAnn Lee <ann@x.test> on 03/04/2024 10:12:00 AM\n\tTo: Bo Ek\n\tSubject: Pump\n\n",
        "---- On Mon, 04 Mar 2024 10:12:00 +0100 Ann Lee <ann@x.test> wrote ---\n\n",
        "2024-03-04 10:12 GMT+01:00 Ann Lee <ann@x.test>:\n\n> ",
        '\ufeffOn 04.03.2024 10:12, "Ann Lee" <ann@x.test> wrote:\n\n',
        "On 4 March 2024 at 10:12:02, Ann Lee (ann@x.test) said:\n\n",
        "On Monday, March 4, 2024, 10:12:09 AM GMT+1, Ann Lee <ann@x.test> wrote: ",
        "El lun, 4 mar 2024 a las 10:12, Ann Lee (<ann@x.test>) escribió:\n\n",
        "Le lun. 4 mars 2024 à 10:12, Ann Lee <ann@x.test> a écrit :\n\n",
        "Il giorno lun 4 mar 2024 alle ore 10:12 Ann Lee <ann@x.test> ha scritto:\n\n",
        "Op 4 mrt. 2024 om 10:12 heeft Ann Lee <ann@x.test> het volgende geschreven:\n\n",
        "Am Mo., 4. März 2024 um 10:12 Uhr schrieb Ann Lee <ann@x.test>:\n\n",
        "Ann Lee <ann@x.test> kirjoitti 4.3.2024 kello 10.12:\n\n",
        "Þann 4.3.2024 kl. 10:12, Ann Lee <ann@x.test> skrifaði:\n\n",
        ">>> Ann Lee <ann@x.test> 3/4/2024 10:12 AM >>>\n",
        "On 4 Mar 2024, at 10:12, Ann Lee <ann@x.test<mailto:ann@x.test>> wrote:\n\n",
        "--- On Mon, 3/4/24, Ann Lee <ann@x.test> wrote:\n\nFrom: Ann Lee <ann@x.test>\n"
        "Subject: Pump\nDate: Monday, March 4, 2024, 10:12 AM\n\n",
        "W dniu 4.03.2024 o 10:12, Ann Lee pisze:\n> ",
        "пн, 4 мар. 2024 г. в 10:12, Ann Lee <ann@x.test>:\n\n",
        "2024年3月4日(月) 10:12 Ann Lee <ann@x.test>:\n\n",
        "Ann Lee <ann@x.test> 于2024年3月4日周一 上午10:12写道：\n\n",
        "Lähettäjä: Ann Lee <ann@x.test>\nLähetetty: maanantai 4. maaliskuuta 2024 10.12\n\n",
        "Feladó: Ann Lee\nElküldve: 2024. március 4., hétfő 10:12\nTárgy: Pump\n\n",
        '--- Forwarded Message --- From: Ann Lee <ann@x.test>To: "Bo" <bo@x.test>Sent: Monday, '
        "March 4, 2024, 10:12:50 AM GMT+1Subject: Pump\n ",
        "-------- Original message --------\nFrom: Ann Lee <ann@x.test> Date: 04/03/2024 10:12 "
        "(GMT+00:00) To: Bo <bo@x.test> Subject: Pump\n",
        '"Ann Lee" <ann@x.test> on 03/04/2024 10:12:41 AM\nPlease respond to <ann@x.test>\n\n'
        "To: Bo Ek/HQ/Acme@Acme\ncc:  \nSubject: Pump\n\n",
        "From: Ann Lee@HQ on 03/04/2024 10:12 AM\nTo: Bo Ek\ncc:\nSubject: Pump\n\n",
        "Den 2024-03-04 kl. 10:12, skrev Ann Lee:\n> ",
        "Am 04.03.2024 um 10:12 schrieb Ann Lee:\n> ",
        "---------- Forwarded message ---------\nFrom: Ann Lee <ann@x.test>\n"
        "Date: Mon, 4 Mar 2024 at 10:12\nSubject: Pump\nTo: <bo@x.test>\n\n",
    ],
)
def test_a_quoted_mail_has_its_own_date(read_file, heading):
    documents, _ = read_file("a.eml", bytes(make_mail(f"It arrived today.\n\n{heading}{EARLIER}")))
    assert summarize(documents) == [
        ("Bo Ek", "2024-03-06T09:30", "It arrived today."),
        ("Ann Lee", "2024-03-04T10:12", EARLIER),
    ]
    assert [document.origin for document in documents] == ["a.eml", "a.eml, quoted message 1"]


def test_answers_between_the_quoted_lines_and_quotes_in_quotes(read_file):
    body = (
        "On 5 March 2024, Ann wrote:\n> On 1 March 2024, Cy wrote:\n>> It broke.\n> I saw it.\n"
        "So did I.\n> I rang.\nThanks."
    )
    assert summarize(read_file("a.eml", bytes(make_mail(body)))[0]) == [
        ("Bo Ek", "2024-03-06T09:30", "So did I. Thanks."),
        ("Ann", "2024-03-05", "I saw it. I rang."),
        ("Cy", "2024-03-01", "It broke."),
    ]


@pytest.mark.parametrize(
    "body",
    [
        "On 4 March 2024 at 10:12, the tenant wrote:\n“It leaks.”\n\nI rang her yesterday.",
        "At 10:12 on 4 March 2024 I sent this to bo@x.test:\n\nI rang her yesterday.",
        "The tenant wrote\nto me yesterday.",
        "Organizer: Ann <ann@x.test>\nWhen: 4 March 2024 10:12\nGuest: Bo <bo@x.test>\n\nI came.",
        "From: Oslo\nTo: Rome\nDate: 4 March 2024\n\nI booked it yesterday.",
        "On 4 March 2024, the tenant wrote:\n“It leaks.”\n\nI rang her yesterday.",
    ],
)
def test_what_only_looks_like_a_quoted_mail_stays_the_writer_s(read_file, body):
    assert [get_body(document) for document in read_file("a.eml", bytes(make_mail(body)))[0]] == [
        body
    ]


def test_a_quote_in_html(read_file):
    body = (
        "<style>p{}</style><div>It came.</div><div>On 4 March 2024, Ann wrote:<br></div>"
        "<blockquote><p>It broke&nbsp;today.</p></blockquote>"
    )
    documents, _ = read_file("a.eml", bytes(make_mail(body, subtype="html")))
    assert summarize(documents)[1:] == [("Ann", "2024-03-04", "It broke today.")]


def test_a_quote_whose_date_is_open_does_not_get_the_reply_s(read_file):
    content = bytes(make_mail("Yes.\n\nOn 01/02/2024 10:12, Ann wrote:\n> It broke yesterday."))
    quoted = read_file("a.eml", content)[0][1]
    assert quoted.date is None and "--locale" in quoted.notes[0]
    assert read_file("a.eml", content, locale="en-GB")[0][1].date == "2024-02-01T10:12"
    assert read_file("a.eml", bytes(make_mail("Yes.\n\n> It broke yesterday.")))[0][1].date is None


def test_a_quoted_mail_is_not_counted_twice(tmp_path):
    quote = "On 4 March 2024 at 23:50, Ann wrote:\n> " + EARLIER.replace(" a new", "\n> a new")
    for name in "ab":
        (tmp_path / f"{name}.eml").write_bytes(bytes(make_mail(f"Reply {name}.\n\n{quote}")))
    assert [document.id for document in read(tmp_path)] == ["a", "b", "a/quote1"]
    # The original is read last, and in another zone.
    (tmp_path / "z.eml").write_bytes(bytes(make_mail(EARLIER, "Tue, 05 Mar 2024 00:50:00 +0100")))
    assert [document.id for document in read(tmp_path)] == ["a", "b", "z"]
    # The same words a month later are another mail.
    (tmp_path / "z.eml").write_bytes(bytes(make_mail(EARLIER, "Fri, 05 Apr 2024 00:50:00 +0100")))
    assert len(list(read(tmp_path))) == 4


def test_signatures_and_legal_footers_are_boilerplate(read_file):
    body = (
        "It broke.\n\nSent from my phone\n\nThis e-mail is confidential. If you received it in "
        "error, delete it.\n\n-- \nBo Ek, founded 1998"
    )
    (document,), _ = read_file("a.eml", bytes(make_mail(body)))
    assert get_body(document) == body.replace("-- \n", "")
    assert [block.kind for block in document.blocks[2:]] == ["paragraph", *["boilerplate"] * 3]


def test_attachments_are_documents_or_named_failures(read_file):
    message = make_mail("See these.")
    message.add_alternative("<p>See these.</p>", subtype="html")
    message.add_attachment("Åsa left.", filename="note.txt", charset="iso-8859-1")
    message.add_attachment(b"x", "application", "msword", filename="old.doc")
    message.add_attachment(b"x", "image", "png", disposition="inline", cid="<logo>")
    message.add_attachment(make_mail("It broke.", "Mon, 04 Mar 2024 08:00:00 +0000"))
    documents, (error,) = read_file("a.eml", bytes(message))
    assert [
        (document.origin, document.date, get_body(document).strip()) for document in documents
    ] == [
        ("a.eml", "2024-03-06T09:30", "See these."),
        ("a.eml, attachment note.txt", None, "Åsa left."),
        ("a.eml, attachment attachment.eml", "2024-03-04T08:00", "It broke."),
    ]
    assert error.startswith("a.eml, attachment old.doc: can't read .doc files")


@pytest.mark.parametrize("name", ["box.mbox", "Inbox"])
def test_a_mailbox_goes_on_after_a_message_that_fails(read_file, name):
    locked = make_mail("x")
    locked.set_type("application/pkcs7-mime")
    messages = (make_mail("One.\n>From here it got worse."), locked, make_mail("Three."))
    separator = b"From bo@x.test Wed Mar  6 09:30:00 2024\n"
    documents, errors = read_file(name, b"".join(separator + bytes(m) + b"\n" for m in messages))
    assert [(document.origin, get_body(document)) for document in documents] == [
        (f"{name}, message 1", "One.\nFrom here it got worse."),
        (f"{name}, message 3", "Three."),
    ]
    assert errors == [f"{name}, message 2: is encrypted; save a decrypted copy"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_mail_that_an_editor_saved(read_file, encoding):
    content = "From: Bo\r\nDate: 6 Mar 2024 09:30 +0100\r\n\r\nÅsa’s café closed – for good.\r\n"
    assert summarize(read_file("a.eml", content.encode(encoding))[0]) == [
        ("Bo", "2024-03-06T09:30", "Åsa’s café closed – for good.")
    ]


def test_what_is_no_mail_is_refused(read_file):
    assert "is not a mail" in read_file("a.eml", "She left.")[1][0]


@pytest.mark.parametrize(
    "body",
    [
        "Two things.\n--\nThe pump failed on Monday.\n--\nWe paid.",
        "Hi.\n\n-- \nBo\n\nP.S. The pump failed on Monday.",
        "Keep this email confidential. The pump failed on Monday, and we paid in error.",
    ],
)
def test_prose_is_never_taken_for_a_signature_or_a_footer(read_file, body):
    assert "The pump failed on Monday" in get_body(read_file("a.eml", bytes(make_mail(body)))[0][0])


def test_a_heading_whose_date_can_t_be_read_leaves_its_message_undated(read_file):
    body = "Yes.\n\nVon: Ann\nGesendet: Luan, 4 Márta 2024 10:12\nBetreff: Pump\n\nIt broke."
    quoted = read_file("a.eml", bytes(make_mail(body)))[0][1]
    assert (quoted.date, get_body(quoted)) == (None, "It broke.") and "Márta" in quoted.notes[0]


def test_open_tags_cut_nothing_off_in_silence(read_file):
    shallow, deep = (bytes(make_mail("<font>a " * n + "end", subtype="html")) for n in (300, 3000))
    assert get_body(read_file("a.eml", shallow)[0][0]).endswith("end")
    assert "nested too deep" in read_file("a.eml", deep)[1][0]


def test_an_empty_mail_is_still_a_message_and_an_impossible_date_is_none(read_file):
    assert read_file("a.eml", bytes(make_mail("")))[0][0].text == "Email from Bo Ek:\n\nRe: Pump"
    (document,), _ = read_file("a.eml", "From: Bo\nDate: 6 Mar 99999999999 09:30\n\nIt broke.")
    assert (document.date, get_body(document)) == (None, "It broke.")


@pytest.mark.parametrize("end", [b"\r\n", b"\r"])
def test_a_mailbox_with_other_line_ends(read_file, end):
    content = (b"From bo@x.test Wed Mar  6 09:30:00 2024\n" + bytes(make_mail("One.")) + b"\n") * 2
    documents, _ = read_file("a.mbox", content.replace(b"\n", end))
    assert [get_body(document) for document in documents] == ["One.", "One."]


@pytest.mark.parametrize(
    "separator",
    [
        "From ",
        "From - Wed Mar 06 09:30:00 2024",
        "From 17@xxx Wed Mar 06 09:30:00 +0000 2024",
        "From bo at x.test  Wed, 6 Mar 2024 09:30:00",
        "From bo@x.test Wed Mar  6 09:30:00 2024\n>From - Thu Mar 07 2024 15:59:28",
    ],
)
def test_a_mailbox_s_separators_and_lines_that_look_like_one(read_file, separator):
    body = "Hi.\n\nFrom Monday 10:30 until March 2024\nit was shut."
    documents, errors = read_file("a.mbox", f"{separator}\nFrom: Bo\n\n{body}\n\n" * 2)
    assert ([get_body(document) for document in documents], errors) == ([body, body], [])


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("Wed, 6 Mar 2024 14:30:00 -0000 (UTC)", "2024-03-06T14:30"),
        ("6 Mar 2024 2:30 PM", "2024-03-06T14:30"),
        ("6 Mar 99 14:30 EST", "1999-03-06T14:30"),
        ("6 Mar 58 14:30 +0000", "1958-03-06T14:30"),
        ("6 Mar 49 14:30 +0000", "2049-03-06T14:30"),
        ("Wed Mar  6 14:30:00 2024", "2024-03-06T14:30"),
        ("2024-03-06T14:30:00+01:00", "2024-03-06T14:30"),
        ("6 Mar 101 14:30 GMT", "2001-03-06T14:30"),
    ],
)
def test_the_forms_of_a_date_header(read_file, written, date):
    assert read_file("a.eml", f"Date: {written}\n\nIt broke.")[0][0].date == date


@pytest.mark.parametrize(
    ("kind", "body", "text"),
    [
        (
            "text/plain; format=flowed; DelSp=Yes",
            b"In Sep \r\ntember.\r\n-- \r\nBo",
            "In September.\n\nBo",
        ),
        ("text/plain; format=flowed", b"On 4 \r\nMarch.\r\n From Bo", "On 4 March.\nFrom Bo"),
        ("text/plain; charset=gb2312", "朱镕 left.".encode("gbk"), "朱镕 left."),
        ("text/plain; charset=windows-874", "สวัสดี Bo".encode("cp874"), "สวัสดี Bo"),
        ("text/plain; charset=ks_c_5601-1987", "똠방 Bo".encode("cp949"), "똠방 Bo"),
        ("text/plain; charset=shift_jis", "① Bo".encode("cp932"), "① Bo"),
        ("text/plain; charset=utf-7", b"+AMU-sa left.", "Åsa left."),
        ("text/plain; charset=us-ascii", "Åsa left.".encode(), "Åsa left."),
        ("text/plain; charset=latin1", b"Bo\x92s pump.", "Bo’s pump."),
        ("multipart/mixed; boundary=absent", b"It broke.", "It broke."),
    ],
)
def test_a_body_as_its_type_describes_it(read_file, kind, body, text):
    content = f"From: Bo\r\nSubject: Pump\r\nContent-Type: {kind}\r\n\r\n".encode() + body
    assert get_body(read_file("a.eml", content)[0][0]) == text


def test_encoded_words_and_a_very_long_header(read_file):
    sender = "=?utf-8?q?=C3=85sa?=\n =?iso-8859-1?b?IEVr?= <asa@x.test>"
    content = f"From: {sender}\nSubject: {'=?utf-8?q?a?= ' * 100_000}\n\nIt broke."
    assert summarize(read_file("a.eml", content)[0]) == [("Åsa Ek", None, "It broke.")]


@pytest.mark.parametrize("kind", ["rfc822", "global"])
def test_an_attached_mail_in_base64(read_file, kind):
    head = f"From: Al\nContent-Type: message/{kind}\nContent-Transfer-Encoding: base64\n\n"
    documents, _ = read_file("a.eml", head.encode() + encodebytes(bytes(make_mail("It broke."))))
    assert summarize(documents)[1:] == [("Bo Ek", "2024-03-06T09:30", "It broke.")]


THREAD = (
    "From:\tBo Ek\nSent:\tFriday, April 5, 2024 9:05 AM\nTo:\tAnn\nSubject:\tRE: Pump\n\n"
    "We paid yesterday.\n\nOn 13 March 2024, Ann wrote:\n> It broke\n> yesterday.\n\nSo I rang.\n"
)


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_thread_saved_as_text_is_cited_by_line(read_file, end):
    documents, _ = read_file("a.txt", THREAD.replace("\n", end))
    assert summarize(documents) == [
        ("Bo Ek", "2024-04-05T09:05", "We paid yesterday. So I rang."),
        ("Ann", "2024-03-13", "It broke yesterday."),
    ]
    labels = [place.label for document in documents for place in document.places]
    assert labels == ["line 4", "line 6", "line 12", "line 8", "line 9", "line 10"]


def test_each_message_of_a_thread_keeps_the_answer_under_its_quotation(read_file):
    earlier = "From: Cy\nSent: 2 February 2024 09:00\n\n> Is it new?\n\nWe bought it yesterday.\n"
    thread = THREAD.replace("We paid", "> Did you pay?\n\nWe paid") + earlier
    assert summarize(read_file("a.txt", thread)[0]) == [
        ("Bo Ek", "2024-04-05T09:05", "We paid yesterday. So I rang."),
        (None, None, "Did you pay?"),
        ("Ann", "2024-03-13", "It broke yesterday."),
        ("Cy", "2024-02-02T09:00", "We bought it yesterday."),
        (None, None, "Is it new?"),
    ]


def test_a_pasted_mail_that_opens_with_a_quotation_keeps_its_answer(read_file):
    file = docx.Document()
    for line in ("On 13 March 2024, Ann <ann@x.test> wrote:", "> It broke.", "We paid yesterday."):
        file.add_paragraph(line)
    file.save(stream := io.BytesIO())
    assert summarize(read_file("a.docx", stream.getvalue())[0]) == [
        (None, None, "We paid yesterday."),
        ("Ann", "2024-03-13", "It broke."),
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"4 March pump down\n{THREAD}",
        f"From: the log\n4 March pump down\n\n{THREAD}",
        THREAD.partition("On 13")[0],
    ],
)
def test_any_other_text_stays_as_it_is(read_file, text):
    assert [document.text for document in read_file("a.txt", text)[0]] == [text]


def test_the_envelope_is_kept_and_opens_the_text(read_file):
    mail = make_mail("See this.", "Wed, 06 Mar 2024 09:30:15 -0500 (EST)", "ann.vale@x.test")
    mail["To"], mail["Cc"] = '"Ek, Bo" <bo@x.test>, Åsa Lind <asa@x.test>', "cy@x.test"
    mail.add_attachment("It broke.", filename="note.txt")
    (document, attachment), _ = read_file("a.eml", bytes(mail))
    assert document.message == Message(
        sender="ann.vale@x.test",
        recipients=("Ek, Bo <bo@x.test>", "Åsa Lind <asa@x.test>", "cy@x.test"),
        subject="Re: Pump",
        sent="2024-03-06T09:30:15-05:00",
    )
    assert document.text.startswith(
        "Email from Ann Vale to Ek, Bo, Åsa Lind and cy@x.test, attaching note.txt:\n\nRe: Pump\n\n"
    )
    assert (attachment.date, attachment.latest_date) == (None, document.message.sent)


@pytest.mark.parametrize(
    "heading",
    [
        "-----Original Message-----",
        "Begin forwarded message:",
        "Ann Lee <ann@x.test> wrote:",
        "On Tuesday, Ann Lee <ann@x.test> wrote:",
        "On Tuesday, Ann Lee wrote:",
        "Frá: Ann <ann@x.test>\nDagur: 4. maí 2024 10:12\nViðtakandi: Bo <bo@x.test>\nEfni: Pump",
        "--- Skeyti --- Frá: Ann <ann@x.test>Dagur: 4 March 2024, 10:12:50 CETEfni: Pump",
        "Quoting Ann Lee <ann@x.test>:",
        "On 4 March 2024, Ann Lee wrote:",
        'El 1/2/24 12:46, "Ann Lee" <ann@x.test> escribió:',
        "--- Áframsent skeyti ---\nSendandi: Ann <ann@x.test>\nDagur: 4. maí 2024 kl. 10:12",
    ],
)
def test_quoted_text_without_a_readable_date_is_undated(read_file, heading):
    documents, _ = read_file("a.eml", bytes(make_mail(f"See below.\n\n{heading}\n\n{EARLIER}")))
    assert [document.date for document in documents if EARLIER in document.text] == [None]


def test_other_headings_resolve_the_order_of_day_and_month(read_file):
    body = "Yes.\n\nOn 02/01/2024 10:12, Ann wrote:\n> No.\n> On {} 09:00, Cy wrote:\n>> Well?"
    documents, _ = read_file("a.eml", bytes(make_mail(body.format("01/30/2024"))))
    assert documents[1].date == "2024-02-01T10:12"
    body = body.replace("02/01", "03/02").format("1 March 2024")
    assert read_file("a.eml", bytes(make_mail(body)))[0][1].date == "2024-03-02T10:12"


QUOTE = "-----Original Message-----\nFrom: Ann Lee\nSent: 4 March 2024 10:12\nTo: Bo\n\n"


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("It broke.\n\n[Bo] I fixed it\nyesterday.", "I fixed it yesterday."),
        ("It broke. [Bo Ek] I fixed it.", "I fixed it."),
        ("BE: I fixed it.\n\nIt broke.", "I fixed it."),
        ("It broke.\nBo> I fixed it.", "I fixed it."),
    ],
)
def test_a_tagged_inline_answer_belongs_to_the_reply(read_file, text, answer):
    documents, _ = read_file("a.eml", bytes(make_mail(f"See below.\n\n{QUOTE}{text}")))
    assert summarize(documents) == [
        ("Bo Ek", "2024-03-06T09:30", f"See below. {answer}"),
        ("Ann Lee", "2024-03-04T10:12", "It broke."),
    ]


def test_a_name_in_the_quoted_text_is_no_tag(read_file):
    text = "Bo: it broke. I told [Bo] so."
    documents, _ = read_file("a.eml", bytes(make_mail(f"Thanks.\n\n{QUOTE}{text}")))
    assert get_body(documents[1]) == text


@pytest.mark.parametrize("repeat_count", [1, 30])
def test_text_added_to_a_quotation_is_kept_without_a_date(tmp_path, repeat_count):
    text = " ".join(f"We inspected unit {n} and signed the report." for n in range(repeat_count))
    original = make_mail(text, "Mon, 04 Mar 2024 10:12:00 +0100", "Ann Lee <ann@x.test>")
    added = "The bank rejected the payment for all of those inspections yesterday."
    (tmp_path / "1.eml").write_bytes(bytes(original))
    (tmp_path / "2.eml").write_bytes(bytes(make_mail(f"No.\n\n{QUOTE}{text}\n{added}")))
    _, _, rest = read(tmp_path)
    assert (rest.text, rest.date, rest.message) == (added, None, None)
    assert rest.origin == "2.eml, quoted message 1" and "lacks" in rest.notes[0]


@pytest.mark.parametrize(
    ("plain", "expected"),
    [
        ("Use an HTML client.", "Use an HTML client. We left on 3 June."),
        ("We *left* on\n3 June.", "We *left* on 3 June."),
    ],
)
def test_an_alternative_adds_only_what_the_plain_text_lacks(read_file, plain, expected):
    mail = make_mail(plain)
    mail.add_alternative("<p>We <b>left</b> on 3 June.</p>", subtype="html")
    assert summarize(read_file("a.eml", bytes(mail))[0])[0][2] == expected


def test_a_web_page_s_charset_label_has_its_whatwg_meaning(read_file):
    content = b'<html><meta charset="latin1"><p>Bo\x92s strike ran 3\x965 May.</p>'
    assert read_file("a.html", content)[0][0].text == "Bo’s strike ran 3–5 May."


def test_no_public_forward_gives_its_quoted_text_the_outer_date(read_file, shared):
    for path in sorted((shared / "public-files/forwards").iterdir()):
        (outer, *quoted), errors = read_file("a.eml", bytes(make_mail(path.read_text("utf-8"))))
        assert quoted and not errors and "@acme" not in outer.text, path.name
        assert all(document.date != outer.date for document in quoted), path.name
        assert all(document.date or "--locale" in document.notes[0] for document in quoted)


def test_the_header_and_the_signature_do_not_change_an_entry_s_key(read_file, loom):
    body = "Ms.\nTanaka paid the rent on 3 May 2021."
    (document,), _ = read_file("a.eml", bytes(make_mail(f"{body}\n\n-- \nBo Ek\nAcme Ltd")))
    bare = Document(id="a", date=document.date, author="Bo Ek", text=body)
    timelines = (Timeline(loom(source)) for source in (document, bare))
    first, second = ([(e.key, e.clause) for e in t if e.event.text == "paid"] for t in timelines)
    assert first == second and first[0][1].startswith("Ms. Tanaka paid")
