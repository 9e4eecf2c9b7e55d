"""The dates of movable holidays."""

import warnings
from datetime import MAXYEAR, date
from functools import lru_cache
from typing import Any

from dateutil.easter import EASTER_JULIAN, EASTER_WESTERN, easter

from timeloom.values import axis

_FIRST_GREGORIAN_EASTER = 1583
# The `holidays` library has Mother's Day and Father's Day only for the US.
_MOTHERING_SUNDAY_COUNTRIES = ("GB", "IE")
_SEPTEMBER_FATHERS_DAY_COUNTRIES = ("AU", "NZ")


def find_holiday(fields: dict[str, Any], year: int, country: str | None) -> int | None:
    """Returns the start of the holiday of `fields` in `year`, or None if it has no date."""
    if not 1 <= year < MAXYEAR:
        return None
    if "easter" in fields:
        sunday = easter(year, EASTER_WESTERN if year >= _FIRST_GREGORIAN_EASTER else EASTER_JULIAN)
        return axis.get_day_start(year, sunday.month, sunday.day) + int(fields["easter"]) * axis.DAY
    name, countries = fields["holiday"]
    if name == "Mother" and country in _MOTHERING_SUNDAY_COUNTRIES:
        return find_holiday({"easter": -21}, year, country)
    if name == "Father" and country in _SEPTEMBER_FATHERS_DAY_COUNTRIES:
        return axis.get_day_start(year, 9, 7 - date(year, 9, 1).weekday())
    # The library warns about a year outside its tables, and then lacks the holiday.
    with warnings.catch_warnings(action="ignore"):
        return _look_up_holiday(name, country if country in countries else countries[0], year)


def is_country(code: str) -> bool:
    """Returns whether the `holidays` library supports the country `code`."""
    import holidays

    return isinstance(code, str) and len(code) == 2 and code.isupper() and hasattr(holidays, code)


@lru_cache(maxsize=1024)
def _look_up_holiday(name: str, country: str, year: int) -> int | None:
    import holidays

    categories = holidays.country_holidays(country).supported_categories
    days = holidays.country_holidays(
        country, years=year, observed=False, categories=categories, language="en_US"
    ).get_named(name, lookup="istartswith")
    # January may hold the end of the previous year's holiday.
    days = [day for day in days if (max(days) - day).days < 300]
    return axis.get_day_start(*min(days).timetuple()[:3]) if days else None
