import pytest

DCT = (
    '<DCT>Filed <TIMEX3 tid="t7" type="DATE" value="2024-03-06" '
    'functionInDocument="CREATION_TIME">6 March</TIMEX3></DCT>'
)
STORY = f"""<?xml version="1.0" encoding="UTF-8"?>
<TimeML><DOCID> memo.tml </DOCID>{DCT}<TITLE>Teacher</TITLE><TEXT>

Åsa &amp; Bo <EVENT eid="e1" class="I_ACTION">taught</EVENT><!-- x --> <SIGNAL sid="s1">on</SIGNAL>
<TIMEX3 tid="t1" type="DATE" value="2024-03-04" anchorTimeID="t7">Monday</TIMEX3>.</TEXT>
<MAKEINSTANCE eventID="e1" eiid="ei4" tense="PAST" aspect="NONE" pos="VERB" polarity="NEG"/>
<MAKEINSTANCE eventID="e1" eiid="ei5" tense="FUTURE" aspect="NONE" pos="VERB"/>
<TLINK lid="l1" eventInstanceID="ei4" relatedToTime="t1" relType="IS_INCLUDED" signalID="s1"/>
<TLINK lid="l2" eventInstanceID="ei5" relatedToTime="t7" relType="AFTER"/>
<TLINK lid="l3" eventInstanceID="ei4" relatedToEventInstance="ei5" relType="BEFORE"/>
</TimeML>"""


@pytest.fixture
def parse(read_file):
    def parse_content(content):
        (document,), errors = read_file("file.tml", content)
        assert not errors
        return document

    return parse_content


def test_text_entities_and_links(parse):
    document = parse(STORY)
    assert document.text == "\n\nÅsa & Bo taught on\nMonday."
    assert (document.id, document.date, document.date_source) == ("memo", "2024-03-06", "DCT")
    (event,), (time,), (signal,) = document.events, document.times, document.signals
    assert [document.text[m.start : m.end] for m in (event, signal, time)] == [
        "taught",
        "on",
        "Monday",
    ]
    assert (event.class_, event.tense, event.polarity) == ("I_ACTION", "PAST", "NEG")
    assert [instance.id for instance in event.instances] == ["ei4", "ei5"]
    assert (time.anchor, time.earliest) == ("t0", "2024-03-04T00:00:00")
    assert [(k.source, k.source_instance, k.target, k.signal) for k in document.links] == [
        ("e1", "ei4", "t1", "s1"),
        ("e1", "ei5", "t0", None),
        ("e1", "ei4", "e1", None),
    ]
    assert document.notes == ()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_reencoded_file_with_stale_declaration(parse, encoding):
    assert parse(STORY.replace("\n", "\r\n").encode(encoding)) == parse(STORY)


def test_a_declared_encoding_is_honoured(parse):
    content = '<?xml version="1.0" encoding="ISO-8859-2"?><TimeML>Łódź</TimeML>'
    assert parse(content.encode("iso-8859-2")).text == "Łódź"


def test_namespace_is_ignored(parse):
    assert parse(STORY.replace("<TimeML>", '<TimeML xmlns="urn:example">')) == parse(STORY)


@pytest.mark.parametrize("function", ["CREATION_TIME", "PUBLICATION_TIME"])
def test_root_is_the_body_without_a_text_element(parse, function):
    document = parse(
        '<TimeML> <TIMEX3 tid="t0" type="DATE" value="1999">1999</TIMEX3> '
        f'<TIMEX3 tid="t5" type="DATE" value="2001-02-03" functionInDocument="{function}">'
        "Now</TIMEX3>"
        '<TLINK timeID="t0" relatedToTime="t5" relType="BEFORE"/>\n</TimeML>'
    )
    assert (document.id, document.text, document.date) == ("file", " 1999 Now\n", "2001-02-03")
    assert [time.id for time in document.times] == ["t1", "t0"]
    assert [(link.source, link.target) for link in document.links] == [("t1", "t0")]


def test_ordinary_time_with_id_t0_is_not_the_date(parse):
    document = parse('<TimeML><TIMEX3 tid="t0" type="DATE" value="1999-01-02">x</TIMEX3></TimeML>')
    assert (document.date, document.times[0].id) == (None, "t1")


def test_tags_with_only_ids(parse):
    document = parse(
        '<TimeML><TIMEX3 tid="t0">0306</TIMEX3> <EVENT eid="0">left</EVENT>'
        '<MAKEINSTANCE eiid="ei9" eventID="0"/>'
        '<TLINK eventInstanceID="ei9" relatedToTime="t0" relType="VAGUE"/></TimeML>'
    )
    assert (document.times[0].id, document.times[0].value) == ("t0", "XXXX-XX-XX")
    assert [(k.source, k.relation, k.target) for k in document.links] == [("0", "VAGUE", "t0")]


def test_zone_is_split_from_the_value(parse):
    (time,) = parse(STORY.replace('"2024-03-04"', '"2024-03-04T09:30-0500"')).times
    assert (time.value, time.zone) == ("2024-03-04T09:30", "-05:00")
    assert time.earliest == "2024-03-04T09:30:00-05:00"


@pytest.mark.parametrize(
    ("right", "wrong", "note", "links"),
    [
        ('Instance="ei5"', 'Instance="ei4"', "links from an event or time to itself: l3", 3),
        (
            'Instance="ei5"',
            'Instance="ei6"',
            "left out links to ids that are not in the text: l3",
            2,
        ),
        ('"AFTER"', '"LATER"', "left out links with the unknown relation 'LATER': l2", 2),
        ('"2024-03-04"', '"null"', "times without a value: t1", 3),
        (
            'signalID="s1"',
            'signalID="s2"',
            "ignored references to ids that are not in the text: s2",
            3,
        ),
        ('"2024-03-06"', '"2024-02-30"', "not a day of the calendar: 2024-02-30", 3),
        ("Teacher", '<EVENT eid="e9">Fired</EVENT>', "left out tags outside <TEXT>: e9", 3),
        (".</TEXT>", '<EVENT eid="e1">x</EVENT></TEXT>', "id was missing or taken: e2", 3),
        ('"e1" eiid="ei5"', '"e8" eiid="ei5"', "left out instances", 1),
    ],
)
def test_defect_is_tolerated_and_reported(parse, right, wrong, note, links):
    document = parse(STORY.replace(right, wrong))
    assert note in document.notes[0]
    assert len(document.links) == links


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (STORY[:-30], "is not well-formed XML"),
        (STORY.replace("&amp;", "&"), "line 4"),
        ("<html><p>Hi</p></html>", "its root is <html>"),
        ("<TimeML><TEXT>A</TEXT><TEXT>B</TEXT></TimeML>", "more than one <TEXT>"),
        ('<!DOCTYPE TimeML [<!ENTITY a "b">]><TimeML>&a;</TimeML>', "declares XML entities"),
        ('<?xml version="1.0" encoding="klingon"?><TimeML/>', "not an encoding"),
        ("<TimeML a\0>Hi</TimeML>", "is not well-formed XML"),
        ('<?xml version="1.0" encoding="unicode_escape"?><TimeML>\\ud800</TimeML>', "well-formed"),
        (f"<TimeML>{'<EVENT>' * 201}{'a' * 10**5}{'</EVENT>' * 201}</TimeML>", "its marks cover"),
        ("<TimeML>" + "<a>" * 5000, "nested too deep"),
    ],
    ids=lambda value: value[-20:],
)
def test_malformed_file_yields_a_one_line_error(read_file, content, cause):
    documents, (error,) = read_file("a.tml", content)
    assert not documents and error.startswith("a.tml: ") and cause in error and "\n" not in error


def test_an_external_dtd_is_never_opened(read_file, tmp_path):
    (tmp_path / "own.dtd").write_text('<!ENTITY word "from the DTD">')
    doctype = f'<!DOCTYPE TimeML SYSTEM "{tmp_path}/own.dtd">'
    assert read_file("a.tml", f"{doctype}<TimeML>Hi</TimeML>")[0][0].text == "Hi"
    documents, (error,) = read_file("a.tml", f"{doctype}<TimeML>&word;</TimeML>")
    assert not documents and "uses the XML entity &word;" in error


def test_invalid_zone_is_ignored(parse):
    (time,) = parse(STORY.replace('"2024-03-04"', '"2024-03-04T09:30+9999"')).times
    assert (time.zone, time.earliest) == (None, "2024-03-04T09:30:00")


def test_date_zone_is_not_parsed_as_a_time(parse):
    assert parse(STORY.replace('"2024-03-06"', '"2024-03-06+02:00"')).date == "2024-03-06"
