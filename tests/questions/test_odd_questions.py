"""Questions that fit a pattern and still make no sense."""

from itertools import count

from timeloom.questions.matching.credit import Credit


def test_a_choice_without_words_is_never_the_answer(claim):
    answer = claim.ask("Which happened later: the flood, or after Berg reported the damage?")
    assert answer.value == "unknown"


def test_a_long_question_costs_about_linear_work(claim, monkeypatch):
    def comparisons(words):
        calls = count()
        monkeypatch.setattr(Credit, "alike", lambda *each: (next(calls), alike(*each))[1])
        claim.ask(f"Did the {'claim ' * words}fnord in president 2020?")
        return next(calls)

    alike = Credit.alike
    assert 0 < comparisons(72) < 6 * comparisons(24)
