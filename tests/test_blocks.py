from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from timeloom.blocks import detect_blocks

LONG = "The court dismissed the appeal and ordered the applicant to pay the costs on"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## Timeline\nIt rained.", "heading paragraph"),
        ("Timeline\n========\nIt rained.", "heading paragraph"),
        ("THE FACTS\n\nIt rained.\nIt stopped.\n\nWe left.", "heading paragraph paragraph"),
        ("- one\n  continued\n- two", "list_item list_item"),
        ("| Time | Event |\n|---|---|\n| 10:46 | Alarm |", "table_row boilerplate table_row"),
        ("10:46\tAlarm\n10:50\tReset", "table_row table_row"),
        ("22.5.06 Claim issued\n21.11.06 Claim served", "list_item list_item"),
        ("[2021-06-14 00:55] disk full\n[2021-06-14 00:57] restart", "list_item list_item"),
        ("4 March 2021: hearing\nMarch 9, 2021 – judgment", "list_item list_item"),
        (f"{LONG}\n4.3.2021, as the clerk noted.", "paragraph"),
        (f"{LONG} 4 March\n2021. He paid.", "paragraph"),
    ],
)
def test_block_kinds(text, expected, line_end):
    blocks = detect_blocks(text.replace("\n", line_end))
    assert [block.kind for block in blocks] == expected.split()


def test_numbered_paragraph_has_its_label():
    blocks = detect_blocks(f"12. {LONG} Monday.\n\n[13] {LONG} Friday.")
    assert [(block.kind, block.label) for block in blocks] == [
        ("paragraph", "para. 12"),
        ("paragraph", "para. 13"),
    ]


@given(st.text(alphabet="a1 .:-#|\t\n\r\f"))
def test_blocks_are_disjoint_and_cover_the_text(text):
    blocks = detect_blocks(text)
    assert all(first.end <= second.start for first, second in pairwise(blocks))
    covered = "".join(text[block.start : block.end] for block in blocks)
    assert "".join(covered.split()) == "".join(text.split())
