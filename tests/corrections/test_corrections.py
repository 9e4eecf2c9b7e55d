import csv
from datetime import date
from itertools import pairwise, permutations

import pytest
from msgspec.structs import replace

from timeloom import Timeline, UsageError
from timeloom.document import Document, Event, Link, Time
from timeloom.views.rows import rows_of

TEXT = (
    "The ship struck on 4 March. Crews pumped that evening. Tugs towed it two days later. "
    "Divers looked a week after the repair. It was repaired the following Friday. "
    "The mate resigned on 2 April. The owner sold it in May for scrap. Rumours spread."
)
WORDS = ("struck", "pumped", "towed", "looked", "repaired", "resigned", "sold", "spread")
FOUND = {
    "struck": "2024-03-04", "pumped": "2024-03-04TEV", "towed": "2024-03-06",
    "repaired": "2024-03-08", "looked": "2024-03-15", "resigned": "2024-04-02", "sold": "2024-05",
    "spread": None,
}  # fmt: skip


def ship(text=TEXT, id="log"):
    def place(words):
        return words, text.index(words), text.index(words) + len(words), words

    times = {
        "struck": ("4 March", {}),
        "pumped": ("that evening", {"anchor": "4 March", "offset": "+P0D"}),
        "towed": ("two days later", {"anchor": "that evening", "offset": "+P2D"}),
        "looked": ("a week", {"anchor": "repaired", "offset": "+P1W"}),
        "repaired": ("the following Friday", {"anchor": "two days later"}),
        "resigned": ("2 April", {}),
        "sold": ("May", {}),
    }
    return Document(
        id=id,
        date="2024-06-01",
        text=text,
        events=tuple(Event(*place(word), pos="VERB") for word in WORDS),
        times=tuple(Time(*place(w), "DATE", FOUND[e], **own) for e, (w, own) in times.items()),
        links=tuple(
            Link("TLINK", e, words, "IS_INCLUDED", 0.99) for e, (words, _) in times.items()
        ),
    )


def dates(timeline):
    return {entry.event.text: entry.when for entry in timeline}


@pytest.fixture
def correct(tmp_path):
    """Exports a timeline and edits the file. Keywords name rows by a word; None deletes one."""

    def edit(timeline=None, name="fixes.csv", rewrite=str, delimiter=",", encoding="utf-8", **rows):
        (path := tmp_path / name).unlink(missing_ok=True)
        (timeline or Timeline(ship())).export(path)
        with path.open(encoding="utf-8-sig", newline="") as file:
            table = list(csv.DictReader(file))
        with path.open("w", encoding=encoding, newline="") as file:
            writer = csv.DictWriter(file, table[0], delimiter=delimiter)
            writer.writeheader()
            for row in reversed(table):
                own = next((rows[word] for word in rows if word in row["what"]), {})
                if own is not None:
                    writer.writerow(row | own | {"date": rewrite((row | own)["date"])})
        return path

    return edit


def test_an_export_that_is_passed_back_changes_nothing(correct):
    assert dates(Timeline(ship())) == FOUND
    assert list(Timeline(ship(), correct())) == list(Timeline(ship()))


def test_a_date_outranks_the_model_and_flows_on(correct):
    timeline = Timeline(ship(), correct(struck={"date": "2024-03-11"}))
    assert dates(timeline) == FOUND | {
        "struck": "2024-03-11", "pumped": "2024-03-11TEV", "towed": "2024-03-13",
        "repaired": "2024-03-15", "looked": "2024-03-22",
    }  # fmt: skip
    assert [entry.event.text for entry in timeline if entry.edit.is_correction] == ["struck"]


def test_a_date_in_a_chain_moves_only_what_comes_after(correct):
    timeline = Timeline(ship(), correct(towed={"date": "2024-04-09"}))
    moved = {"towed": "2024-04-09", "repaired": "2024-04-12", "looked": "2024-04-19"}
    assert dates(timeline) == FOUND | moved
    order = [entry.event.text for entry in timeline]
    assert order.index("resigned") < order.index("towed")


def test_a_date_outranks_the_links_that_forbid_it(correct):
    document = replace(ship(), links=(Link("TLINK", "resigned", "sold", "BEFORE"), *ship().links))
    timeline = Timeline(document, correct(Timeline(document), resigned={"date": "2025-01-02"}))
    assert dates(timeline) == FOUND | {"resigned": "2025-01-02"}


def as_sheet(form):
    def rewrite(cell):
        if len(cell) != len("2024-03-04") or not cell[0].isdigit():
            return cell
        day = date.fromisoformat(cell)
        return form.format(day, (day - date(1899, 12, 30)).days)

    return rewrite


@pytest.mark.parametrize(
    "form",
    [
        *("{0.month}/{0.day}/{0.year}", "{0:%d/%m/%Y}", "{0:%m/%d/%y}", "{0:%d.%m.%Y}", "{1}"),
        *("{0:%d-%b-%y}", "{0:%A, %B %d, %Y}", "{0} 00:00:00"),
    ],
)
@pytest.mark.parametrize(("delimiter", "encoding"), [(";", "cp1252"), ("\t", "utf-16")])
def test_it_reads_the_same_however_a_spreadsheet_saved_it(correct, form, delimiter, encoding):
    # The day and the month are swapped, which only the rest of the column can show.
    path = correct(
        None, "a.csv", as_sheet(form), delimiter, encoding, resigned={"date": "2024-02-04"}
    )
    timeline = Timeline(ship(), path)
    assert dates(timeline) == FOUND | {"resigned": "2024-02-04"}
    assert sum(entry.edit.is_correction for entry in timeline) == 1


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        ("Jun-23", "2023-06"), ("2023", "2023"), ("5 June 2023 2:30 pm", "2023-06-05 14:30"),
        ("by 2023-06-05", "by 2023-06-05"), ("after 2023", "2024 or later"), ("", "undated"),
        ("2023-06-01..2023-06-05", "2023-06-01..2023-06-05"), ("2021 to 2023", "2021 to 2023"),
        ("summer 2023", "2023 summer"), ("2023-06-05 evening", "2023-06-05 evening"),
        ("1990s", "1990s"), ("2023-06-05 14:30+99:99", "2023-06-05 14:30"),
    ],
)  # fmt: skip
def test_what_a_date_cell_can_say(correct, cell, shown):
    text = str(Timeline(ship(), correct(resigned={"date": cell})))
    (line,) = (line for line in text.splitlines() if "resigned" in line)
    assert line.startswith(f"{shown} ") and "[corrected]" in line


@pytest.mark.parametrize(
    "cell", ["2023-06-05 14:30..2023-06-05 15:30", "before 0001", "BC0044-03-15 morning"]
)
def test_the_next_export_carries_a_corrected_date_whole(correct, cell):
    corrected = Timeline(ship(), correct(resigned={"date": cell}))
    carried = Timeline(ship(), correct(corrected, "next.csv"))
    assert [entry.edit for entry in carried] == [entry.edit for entry in corrected]


def test_a_corrected_row_does_not_vanish_into_another_of_its_clause(correct, story):
    document = story("a b 1990 1980", "a IS_INCLUDED 1990, b IS_INCLUDED 1980")
    path = correct(Timeline(document), rewrite=lambda cell: cell.replace("1980", "undated"))
    assert {row.date for row in rows_of(Timeline(document, path))} == {"1990", "undated"}


def test_rows_are_dropped_by_a_word_or_by_deleting_them(correct):
    timeline = Timeline(ship(), correct(spread={"action": " Drop"}, sold=None, struck=None))
    assert dates(timeline) == {w: FOUND[w] for w in FOUND.keys() - {"spread", "sold", "struck"}}


def test_merged_rows_are_one_and_their_dates_are_settled_only_by_a_person(correct):
    merge = {"action": "merge exit"}
    timeline = Timeline(ship(), correct(resigned=merge, sold=merge))
    (entry,) = (each for each in timeline if each.also)
    assert (entry.when, [each.when for each in entry.disputed_by]) == ("2024-04-02", ["2024-05"])
    timeline = Timeline(ship(), correct(resigned=merge, sold=merge | {"date": "2024-05-07"}))
    (entry,) = (each for each in timeline if each.also)
    assert (entry.when, entry.disputed_by, len(timeline)) == ("2024-05-07", (), len(WORDS) - 1)


def test_rewording_the_vaguer_row_of_a_merge_keeps_the_other_s_date(correct):
    merge = {"action": "merge exit"}
    timeline = Timeline(ship(), correct(resigned=merge, spread=merge | {"what": "He quit"}))
    (entry,) = (each for each in timeline if each.also)
    assert (entry.when, entry.clause) == ("2024-04-02", "He quit")


@pytest.mark.parametrize("chain", [*permutations(["resigned", "sold", "spread"])])
def test_merges_that_share_a_row_are_one_whatever_the_order_of_rows(correct, chain):
    keys = {entry.event.text: entry.key for entry in Timeline(ship())}
    edits = {word: {"action": f"merge {keys[other]}"} for word, other in pairwise(chain)}
    timeline = Timeline(ship(), correct(**edits))
    assert [len(entry.also) for entry in timeline if entry.also] == [2]
    assert str(Timeline(ship(), correct(timeline, "next.csv"))) == str(timeline)


def test_a_stray_nul_is_no_correction(correct):
    path = correct(spread={"date": "\0undated"})
    assert not any(entry.edit.is_correction for entry in Timeline(ship(), path))


def test_split_undoes_a_merge(correct):
    copies = [ship(), ship(id="copy")]
    timeline = Timeline(copies, correct(Timeline(copies), sold={"action": "split"}))
    assert sorted(entry.event.text for entry in timeline) == sorted([*WORDS, "sold"])


def test_a_later_action_replaces_a_merge_with_its_name(correct):
    merge = {"action": "merge exit"}
    files = [correct(resigned=merge, sold=merge), correct(name="b.csv", sold={"action": "split"})]
    timeline = Timeline(ship(), files)
    assert str(Timeline(ship(), correct(timeline, "next.csv"))) == str(timeline)


def test_wording_status_and_notes(correct):
    edits = {"what": "=The mate “quit”", "status": "Planned", "note": "Ask Bo"}
    assert "=The mate “quit” [planned; corrected; Ask Bo]" in str(
        Timeline(ship(), correct(resigned=edits))
    )


def test_corrections_survive_more_files_an_edit_elsewhere_and_a_new_export(correct, story):
    merge = {"action": "merge exit", "note": "One deal"}
    first = correct(struck={"date": "2024-03-11"}, spread=None, resigned=merge, sold=merge)
    more = [
        story("new 2024-03-12", "new IS_INCLUDED 2024-03-12"),
        ship(f"Log.\n\n{TEXT}", "renamed"),
    ]
    timeline = Timeline(more, first)
    assert dates(timeline).keys() == {*WORDS, "new"} - {"spread", "sold"}
    assert dates(timeline)["towed"] == "2024-03-13"
    assert str(Timeline(more, correct(timeline, "second.csv"))) == str(timeline)


def test_a_file_made_by_hand_and_one_that_matches_nothing(tmp_path, caplog):
    key = next(entry.key for entry in Timeline(ship()) if entry.event.text == "sold")
    (path := tmp_path / "a.csv").write_text(f"id,date\n{key},2024-05-07\nbbbbbbb-bbbbbbb,2020")
    assert dates(Timeline(ship(), path)) == FOUND | {"sold": "2024-05-07"}
    assert caplog.messages == [f"{path}, row 3: matches no entry, and was not used"]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"date": "soonish"}, "row .: 'soonish' is not a date"),
        ({"date": "2024-02-30"}, "is not a date"),
        ({"date": "05/06/2024"}, "may be 2024-06-05 or 2024-05-06"),
        ({"date": "after 9999"}, "is past the year 9999"),
        ({"date": "2024-03-04 14:30-09:00..2024-03-04 15:30+09:00"}, "has two zones"),
        ({"date": "2024 to 2021"}, "ends before it starts"),
        ({"action": "dorp"}, "is no action"),
        ({"status": "maybe"}, "is no status"),
        ({"id": "7"}, "its id was changed"),
    ],
)
def test_a_wrong_cell_is_named(correct, cells, message):
    with pytest.raises(UsageError, match=message):
        Timeline(ship(), correct(sold=cells))


@pytest.mark.parametrize(
    "cells", [{"date": "2024-05-07"}, {"date": "soonish"}, {"note": "Ask Bo"}, None]
)
def test_an_export_never_replaces_a_person_s_corrections(correct, cells):
    content = (path := correct(sold=cells)).read_bytes()
    with pytest.raises(UsageError, match="holds corrections that would be lost"):
        Timeline(ship()).export(path)
    assert path.read_bytes() == content


def test_an_export_replaces_a_file_whose_corrections_it_has(correct, tmp_path):
    corrected = Timeline(ship(), correct(sold={"date": "2024-05-07"}, spread=None))
    path = correct(name="next.csv", rewrite=as_sheet("{0:%d/%m/%Y}"))
    for _ in range(2):
        corrected.export(path)
    assert str(Timeline(ship(), path)) == str(corrected)


def test_a_reworded_row_stays_one_with_the_clauses_inside_it(correct, story):
    fields = {"a": {"clause": ((0, 3),)}, "b": {"clause": ((2, 3),)}}
    document = story("a b 1990", "a IS_INCLUDED 1990, b IS_INCLUDED 1990", fields)
    timeline = Timeline(document, correct(Timeline(document), a={"what": "Both"}))
    assert [row.entries[0].clause for row in rows_of(timeline)] == ["Both"]


@pytest.mark.parametrize(
    ("typed", "is_changed"),
    [("sold cafe\u0301 £1.50", False), ("sold café €1.50", True), ("sold café £150", True)],
)
def test_a_changed_sum_is_a_correction_and_a_rewritten_accent_is_none(correct, typed, is_changed):
    document = Document(text="sold café £1.50", events=(Event("e1", 0, 4, "sold"),))
    (entry,) = Timeline(document, correct(Timeline(document), sold={"what": typed}))
    assert entry.edit.is_correction == is_changed
