import pytest

from timeloom import read
from timeloom.times import Tagger
from timeloom.times.datelines import find_stated_date

COVER = "IN THE HIGH COURT\nBETWEEN\nACME LIMITED AND OTHERS\nClaimants\n\n" * 15


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Heard on: 2 May 2022\n\nJudgment date: 9 May 2022\n\nThe claim fails.", "2022-05-09"),
        ("Hearing dates:\n2 May 2022\n\nDate of judgment: 9 May 2022", "2022-05-09"),
        (f"{COVER}Date: 9 May 2022\n\nThe claim fails.", "2022-05-09"),
        ("Argued May 2, 2022\nDecided May 9, 2022\n\nWe affirm.", "2022-05-09"),
        ("Judgment date:\n9 May 2022\n\nThe claim fails.", "2022-05-09"),
        ("Date:\n9 May 2022\n\nThe claim fails.", "2022-05-09"),
        ("Date of birth:\n2 May 1950\n\nClinic date: 9 May 2022\n\nHe is well.", "2022-05-09"),
        ("Kim Roe\nDOB\n2 May 1950\n\nHe is well.", None),
        ("Kim Roe\nBorn, 2 May 1950\n\nHe is well.", None),
        ("Date of accident\n2 May 2020\n\nHe fell.", None),
        ("Tenancy began:\n2 May 2020\n\nHe left.", None),
        ("Invoice date: 2 May 2020\n\nWe have not been paid.", None),
        ("They sent me this bill:\n\nDate: 2 May 2020\nTotal: 40\n\nI paid it.", None),
        ("I found a receipt in the drawer.\n\n2 May 2020\nTotal: 40", None),
        ("I was shown this order:\n\nDate of order: 2 May 2020\n\nI obeyed it.", None),
        ("They sent me this bill:\n\nDate: 2 May 2020\n\nSigned on 9 May 2022.", "2022-05-09"),
        ("I paid the bill in full.\n\nSigned: K Roe\nDate: 9 May 2022", "2022-05-09"),
        ("I paid the bill in full.\n\nDated this 9th day of May 2022", "2022-05-09"),
        ("I paid the bill in full.\nThe lease was\nsigned on 9 May 2022.", None),
        ("Shares fell on the news today.\nOSLO, May 9, 2022 (Wire) - They fell.", "2022-05-09"),
        ("2 May 2022\nRain.\n\n3 May\nHail.", None),
        ("Date: 2 May 2022\nRain.\n\nDate: 3 May 2022\nHail.", None),
        ("Date: 9 May 2022\n\nI attach it.\n\nDate: 3 May 2020\nTotal: 40", "2022-05-09"),
        ("9 May 2022\n\nDear Kim,\n\nMy notes follow.\n\n3 May 2020\nHail.", "2022-05-09"),
        ("Date: 03/04/2020\n\nWe met on 25/03/2020 at the mill.", "2020-04-03"),
    ],
)
def test_date_of_writing_is_right_or_absent(text, expected):
    assert find_stated_date(Tagger(), text) == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<table><tr><td>Date<td>9 May 2022</table><p>It rained.", "2022-05-09"),
        ("<table><tr><td>Ref: A1<td>Date: 9 May 2022</table><p>It rained.", "2022-05-09"),
        ("<table><tr><td>Surgery<td>9 May 2022</table><p>It rained.", None),
        ("<table><tr><td>9 May 2022<td>The pump failed</table>", None),
        ("<nav>9 May 2022</nav><p>It rained.", None),
        (f"<nav>{'Home ' * 200}</nav><p>9 May 2022<p>It rained.", "2022-05-09"),
        ("<p>It rained.<footer>9 May 2022</footer>", None),
    ],
)
def test_table_rows_and_navigation_are_not_datelines(tmp_path, markup, expected):
    (path := tmp_path / "a.html").write_text(markup)
    assert find_stated_date(Tagger(), next(iter(read(path)))) == expected
