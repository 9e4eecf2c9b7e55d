import pytest
from typer.testing import CliRunner

from timeloom.cli.app import app

GOLD = """<TimeML><DOCID>gold</DOCID>
<DCT><TIMEX3 tid="t0" type="DATE" value="2024-03-06">6 March</TIMEX3></DCT>
<TEXT>Shares <EVENT eid="e1" class="OCCURRENCE">fell</EVENT>.
She <EVENT eid="e2" class="OCCURRENCE">resigned</EVENT> on
<TIMEX3 tid="t1" type="DATE" value="2021-05-03">Monday</TIMEX3>.</TEXT>
<MAKEINSTANCE eventID="e1" eiid="ei1" tense="PAST" aspect="NONE" pos="VERB"/>
<MAKEINSTANCE eventID="e2" eiid="ei2" tense="PAST" aspect="NONE" pos="VERB"/>
<TLINK lid="l1" eventInstanceID="ei2" relatedToTime="t1" relType="IS_INCLUDED"/>
<TLINK lid="l2" eventInstanceID="ei1" relatedToEventInstance="ei2" relType="AFTER"/>
</TimeML>"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with a raw text and an annotated one."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "memo.txt").write_text("She resigned on Monday.")
    (tmp_path / "gold.tml").write_text(GOLD)
    return tmp_path


@pytest.fixture
def run(folder):
    """Runs a command line in this process. An exception that escapes it fails the test."""
    return lambda line: CliRunner().invoke(app, line, catch_exceptions=False)
