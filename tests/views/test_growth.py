"""Ten times the entries take at most twelve times the calls, which unlike time are exact."""

import cProfile
import pstats

import pytest

from timeloom import Timeline, write


@pytest.fixture(scope="module")
def timelines(story):
    """A short and a long one, with all their events on one day."""

    def build(count):
        words = [f"w{number:04}" for number in range(count)]
        links = ",".join(f"{word} IS_INCLUDED 2024-03-04" for word in words)
        clauses = {word: {"clause": ((6 * n, 6 * n + 5),)} for n, word in enumerate(words)}
        return Timeline(story(" ".join([*words, "2024-03-04"]), links, clauses, id="day"))

    return build(50), build(500)


@pytest.mark.parametrize(
    "to", ["html", "csv", "md", "docx", "json", "ics", "timelinejs", "", "timeml", "brat", "jsonl"]
)
def test_an_export_grows_in_step_with_its_entries(timelines, tmp_path, to):
    def export(timeline, path):
        if to in ("timeml", "brat", "jsonl"):
            write(timeline.documents, path, to=to)
        elif to:
            timeline.export(path, to)
        else:
            str(timeline)

    def calls(timeline, name):
        (profile := cProfile.Profile()).runcall(export, timeline, tmp_path / name)
        return pstats.Stats(profile).total_calls

    short, long = timelines
    # The first export also imports its libraries.
    calls(short, "first")
    assert calls(long, "long") <= 12 * calls(short, "short")
