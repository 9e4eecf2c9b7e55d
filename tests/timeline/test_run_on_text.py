"""Rows stay short in a text that has no sentence break."""

from timeloom import Timeline


def test_a_reporting_verb_does_not_take_the_whole_text(loom):
    text = "on 3 may 2020 the minister said that the bridge had collapsed and " * 200
    assert max(len(entry.clause) for entry in Timeline(loom(text))) < 3000
