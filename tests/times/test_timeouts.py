import pytest

from timeloom import UsageError, load

MEANS = 'means = "on(month=5, day=3)"\n'


@pytest.mark.parametrize(
    ("toml", "error"),
    [
        (f"[rules.slow]\nshape = '(\\d*)*x'\n{MEANS}", "line 2: 'slow': .* can backtrack"),
        (f"[rules.slow]\nshape = '(1|11|\\d)+\\1[xy]'\n{MEANS}", "line 2: 'slow': .* timed out"),
        (
            f"[rules.ours]\nmatch = 'order'\nonly = ['slow']\n{MEANS}"
            "[contexts.slow]\nbefore = '(1|11|\\d)+\\1[xy]'",
            "line 5: 'slow': .* timed out",
        ),
    ],
)
def test_a_slow_regular_expression_is_an_error_that_names_its_rule(tmp_path, toml, error):
    (tmp_path / "terms.toml").write_text(toml)
    with pytest.raises(UsageError, match=error):
        load(terms=tmp_path / "terms.toml")(f"Order {'1' * 40} arrived.", only="times")


def test_a_user_context_replaces_the_zone_statement(tmp_path):
    (tmp_path / "terms.toml").write_text("[contexts.zone-statement]\nbefore = 'clocks\\ in\\ '")
    pipeline = load(terms=tmp_path / "terms.toml")
    document = pipeline("Clocks in UTC. It began at 10:30.", date="2024-03-06", only="times")
    assert document.times[-1].zone == "+00:00"
