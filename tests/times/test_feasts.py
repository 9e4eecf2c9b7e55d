import pytest

from timeloom import normalize


@pytest.mark.parametrize(
    ("phrase", "locale", "expected"),
    [
        ("Mother's Day 2024", "en-GB", "2024-03-10"),
        ("Mother's Day 2023", "en-IE", "2023-03-19"),
        ("Mother's Day 2024", "en-AU", "2024-05-12"),
        ("Mother's Day 2024", None, "2024-05-12"),
        ("Mothering Sunday 2024", None, "2024-03-10"),
        ("Father's Day 2024", "en-GB", "2024-06-16"),
        ("Father's Day 2024", "en-AU", "2024-09-01"),
        ("Father's Day 2025", "en-NZ", "2025-09-07"),
    ],
)
def test_a_feast_follows_the_locale(phrase, locale, expected):
    assert normalize(phrase, locale=locale).value == expected


@pytest.mark.parametrize("year", [1950, 2100])
def test_a_year_outside_the_library_s_tables_gives_no_warning(year, recwarn):
    assert normalize(f"Diwali {year}").value.startswith(str(year))
    assert not recwarn.list
