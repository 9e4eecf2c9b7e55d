import pytest
from msgspec.structs import replace

from timeloom.dating.edits import Dating, Edit
from timeloom.dating.overrides import apply_edits

IN_2000 = Edit(Dating("2000", "2000-01-01T00:00:00", "2000-12-31T23:59:59"))


@pytest.mark.parametrize(("confidence", "stays"), [(0.0, True), (0.1, True), (0.9, False)])
def test_only_a_sure_date_overrules_a_corrected_events_old_link(story, confidence, stays):
    document = story("a b 1990", "a BEFORE b, b IS_INCLUDED 1990")
    old, dating = document.links
    document = replace(document, links=(old, replace(dating, confidence=confidence)))
    assert (old in apply_edits(document, {"a": IN_2000}).links) == stays
