import subprocess
import sys

import pytest

from timeloom.questions.reading.vocabulary import load_vocabulary

LEMMAS = """
stopped:stop hoped:hope hopping:hop travelled:travel called:call died:die denied:deny dying:die
agreed:agree needed:need proceed:proceed created:create treated:treat changed:change hanged:hang
visited:visit invited:invite ruled:rule failed:fail passed:pass caused:cause focused:focus
developed:develop reaches:reach buses:bus cases:case shares:share policies:policy crisis:crisis
withdrew:withdraw underwent:undergo policemen:policeman news:news bring:bring sued:sue used:use
"""


@pytest.mark.parametrize(("form", "lemma"), [pair.split(":") for pair in LEMMAS.split()])
def test_english_lemmas(form, lemma):
    assert load_vocabulary("en").lemma(form) == lemma


def test_an_english_question_needs_no_dictionary():
    script = """
import sys, timeloom
timeline = timeloom.Timeline(timeloom.load()("The insurer rejected the claims in June 2020."))
print(timeline.ask("When was the rejection of the claim?").value, "simplemma" in sys.modules)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout.split() == ["2020-06", "False"]
