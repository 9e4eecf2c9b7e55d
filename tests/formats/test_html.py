import pytest

from tests.formats.helpers import FILLER, get_cited_texts


@pytest.mark.parametrize(
    ("head", "date"),
    [
        (
            '<meta property="article:published_time" content="2024-03-06T09:30:00+01:00">',
            "2024-03-06T09:30",
        ),
        (
            '<script type="application/ld+json">{"datePublished": "2024-03-06"}</script>',
            "2024-03-06",
        ),
        ('<meta property="article:modified_time" content="2025-01-01">', None),
    ],
)
def test_page_has_only_a_declared_date(read_file, head, date):
    body = (
        f"<nav><a href='/'>Home</a></nav><article><p>{FILLER} they <b>met</b> on 4&nbsp;May 2019."
        f"</p><p>{FILLER} Åsa left.</p></article><footer>Copyright 2026</footer>"
    )
    (document,), _ = read_file("a.html", f"<html><head>{head}</head><body>{body}</body></html>")
    assert get_cited_texts(document) == [
        ("page navigation", "Home"),
        ("para. 1", f"{FILLER} they met on 4 May 2019."),
        ("para. 2", f"{FILLER} Åsa left."),
        ("page navigation", "Copyright 2026"),
    ]
    assert document.date == date


@pytest.mark.parametrize("opening", ["Incident", FILLER * 5], ids=["short", "long"])
def test_page_keeps_its_lists_tables_and_quotations_apart(read_file, opening):
    page = (
        f"<p>{opening}</p><ul><li>It failed</li><li>Bo <b>left</b> then</li></ul><table><tr>"
        "<td><p>6 March</p></td><td>It held</td></tr></table><blockquote>We rang.</blockquote>"
    )
    (document,), _ = read_file("a.html", f"<html><body>{page}</body></html>")
    parts = [opening, "It failed", "Bo left then", "6 March – It held", "We rang."]
    assert [text for _, text in get_cited_texts(document)] == parts


def test_page_in_the_encoding_that_it_declares(read_file):
    page = '<html><meta charset="windows-1251"><body><p>Она ушла.</p></body></html>'
    assert read_file("a.html", page.encode("cp1251"))[0][0].text == "Она ушла."


def test_every_entry_of_a_blog_is_read(read_file):
    page = f"<article>{f'<p>{FILLER} met.</p>' * 4}</article><article><p>Bo left.</p></article>"
    assert read_file("a.html", f"<html><body>{page}</body></html>")[0][0].text.endswith("Bo left.")


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<p>It shut on <time datetime="2021-03-04">4 March</time>.', "It shut on 4 March."),
        ('<p>Shut <time datetime="2021-03-04">3 days ago</time>', "Shut 2021-03-04"),
        ('<div class="comment message meta"><p>It shut.</div>', "It shut."),
        ("<p>It shut on 4 March<sup><a href=#n>[12]</a></sup>.", "It shut on 4 March."),
        ("<p>It shut on March 1<sup>2,3</sup>, 2021.", "It shut on March 1, 2021."),
        ('<p>It shut in 1998<span style="vertical-align:super">1</span>.', "It shut in 1998."),
        ("<p>On the 4<sup>th</sup>, 9 m<sup>2</sup> burned.", "On the 4th, 9 m² burned."),
        ('<p>It <i style="display: none">never </i>shut<i hidden>!</i>.', "It shut."),
        ('<style>.x{display:none}</style><p>It <i class="a x">never </i>shut.', "It shut."),
        ("<style>@media print{.x{display:none}}</style><p class=x>It shut.", "It shut."),
        ("<style>.x{display:none}.x.on{display:block}</style><p class=x>It shut.", "It shut."),
        ("<p>It <del>never </del>shut.", "It shut."),
        ("<body><p>It shut.</p></body></html><p>It opened.", "It shut.\n\nIt opened."),
        ("<p><b>4 March 2021</b><span>Fire</span>", "4 March 2021 Fire"),
        ("<dl><dt>4 March 2021<dd>Fire</dl>", "4 March 2021 – Fire"),
        ("<ul><li><time>4 March 2021</time><p>Fire</ul>", "4 March 2021 – Fire"),
        ("<table><tr><td rowspan=2>4 May<td>Fire<tr><td>Rain", "4 May – Fire\n\n4 May – Rain"),
        ("<table><tr><td>Fire<td rowspan=2>4 May<tr><td>Rain", "Fire – 4 May\n\nRain – 4 May"),
        ("<table><tr><td>Menu<td><h1>Fire</h1><p>It spread.", "Menu\n\nFire\n\nIt spread."),
        ("<div>" * 1500 + "Deep", "Deep"),
    ],
    ids=lambda value: value[:40],
)
def test_visible_text_is_read_in_order(read_file, markup, expected):
    assert read_file("a.html", markup)[0][0].text == expected


def test_ordered_lists_are_cited_by_their_numbers(read_file):
    markup = "<h1>Facts</h1><ol start=7><li>A<ol type=a><li>B</ol><li value=12>C</ol><p>D"
    assert get_cited_texts(read_file("a.html", markup)[0][0]) == [
        ("unnumbered para. 1", "Facts"),
        ("para. 7", "A"),
        ("para. 7(a)", "B"),
        ("para. 12", "C"),
        ("after para. 12", "D"),
    ]


@pytest.mark.parametrize(
    ("types", "expected"),
    [
        (("WebSite", "BlogPosting"), "2024-03-06"),
        (("NewsArticle", "WebPage"), "2009-01-05"),
        (("WebSite", "Organization"), None),
        (("Article", "Article"), None),
    ],
)
def test_linked_data_dates_the_page_only_by_its_one_article(read_file, types, expected):
    nodes = ",".join(
        f'{{"@type": "{name}", "datePublished": "{date}"}}'
        for name, date in zip(types, ("2009-01-05", "2024-03-06"), strict=True)
    )
    markup = f'<script type="application/ld+json">{{"@graph": [{nodes}]}}</script><p>It shut.'
    assert read_file("a.html", markup)[0][0].date == expected
