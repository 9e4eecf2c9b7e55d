import pytest

from tests.formats.helpers import get_blocks, get_cited_texts


def test_markdown_yields_each_kind_of_block(read_file):
    content = (
        "# Outage\n\nIt failed on 4 March[^1] and\nwas **mended**.\n\n- 10:02 alarm\n  - paged\n\n"
        "12. Bo left.\n\n| What | When |\n|--|--|\n| Rain | 5 May |\n\n[^1]: Roughly.\n\n"
        "```python\nrun(1990)\n```\n\n09:00 start\n09:30 stop\n"
    )
    assert get_blocks(read_file("a.md", content)[0][0]) == [
        ("heading", None, "Outage"),
        ("paragraph", None, "It failed on 4 March and\nwas mended."),
        ("list_item", None, "10:02 alarm"),
        ("list_item", None, "paged"),
        ("list_item", "para. 12", "Bo left."),
        ("table_row", None, "What – When"),
        ("table_row", None, "Rain – 5 May"),
        ("footnote", "footnote 1", "Roughly."),
        ("boilerplate", None, "run(1990)"),
        ("list_item", None, "09:00 start"),
        ("list_item", None, "09:30 stop"),
    ]


def test_year_that_opens_a_line_is_not_an_item_number(read_file):
    assert read_file("a.md", "2019. The firm opened.")[0][0].text == "2019. The firm opened."


def test_markdown_is_its_prose_cited_by_line(read_file):
    content = (
        "---\ndate: 2024-03-06\n---\n# Notes\n\nShe **left** on [4 March](http://x/1999).\n\n"
        "```\nrun 1990\n```\n\n| When | What |\n|--|--|\n| 5 May | It rained |\n"
    )
    (document,), _ = read_file("a.md", content.replace("\n", "\r\n"))
    assert (document.date, document.date_source) == ("2024-03-06", "front matter")
    assert get_cited_texts(document) == [
        ("line 4", "Notes"),
        ("line 6", "She left on 4 March."),
        ("line 9", "run 1990"),
        ("line 12", "When – What"),
        ("line 14", "5 May – It rained"),
    ]


def test_deep_list_in_markdown_is_read_whole(read_file):
    content = "".join(f"{'  ' * n}- item {n}\n" for n in range(50))
    assert read_file("a.md", content)[0][0].text.endswith("item 49")


def test_struck_out_text_is_not_read(read_file):
    assert read_file("a.md", "Bo ~~paid~~ left<br>then")[0][0].text.split() == [
        "Bo",
        "left",
        "then",
    ]


@pytest.mark.parametrize(
    "content",
    [
        "It shut on 4 March<sup>12</sup>.",
        "It shut on 4 March¹².",
        "It shut on <del>3 May</del>4 March.",
        "<div>It shut on 4 March<sup>12</sup>.<script>x = 1990</script></div>",
    ],
)
def test_html_in_markdown_follows_the_html_rules(read_file, content):
    assert read_file("a.md", content)[0][0].text == "It shut on 4 March."


def test_html_table_in_markdown_yields_rows(read_file):
    (document,), _ = read_file("a.md", "<table><tr><td>Rain</td><td>5 May 2020</td></tr></table>")
    assert get_blocks(document) == [("table_row", None, "Rain – 5 May 2020")]
