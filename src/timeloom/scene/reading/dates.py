"""The dates that a report states, and whether two can be those of one accident."""

import re
from typing import Literal, NamedTuple, Self

from timeloom.document import Time
from timeloom.values import get_value_bounds
from timeloom.values.axis import DAY

# What a date is the date of. A "mention" only stands beside a word such as "crash".
Role = Literal["accident", "toll", "mention", "alarm", "other"]
DAY_LENGTH = len("2024-03-06")
_LONGEST_ACCIDENT, _RECENT = DAY // 4, 7 * DAY
# Without the report's date, "on Monday" and "yesterday" look like this.
_LATELY = re.compile(r"XXXX-WXX-\d(T.*)?|XXXX-XX-XX(T[A-Z]+)?")
_NAMES_DAY = re.compile(r"....-(..-..|W..-\d)")


class Stated(NamedTuple):
    value: str
    role: Role
    # It names no single day, or one that is over a week before the report.
    long_ago: bool

    @classmethod
    def of(cls, time: Time, role: Role, written: str | None) -> Self:
        own, now = get_value_bounds(time.value), get_value_bounds(written or "")
        is_old = own is not None and now is not None and now[0] - own[1] > _RECENT
        return cls(time.value, role, is_old or not _NAMES_DAY.match(time.value))

    @property
    def is_within_day(self) -> bool:
        return "T" in self.value

    def precedes(self, other: "Stated") -> bool:
        own, theirs = get_value_bounds(self.value), get_value_bounds(other.value)
        if own and theirs:
            return own[1] <= theirs[0] and theirs[0] - own[0] > _LONGEST_ACCIDENT
        is_recent = not other.long_ago and bool(theirs or _LATELY.fullmatch(other.value))
        return self.long_ago and is_recent

    def differs(self, other: "Stated") -> bool | None:
        """None if the two can't be compared."""
        if self.precedes(other) or other.precedes(self):
            return True
        if get_value_bounds(self.value) and get_value_bounds(other.value):
            return False
        own, theirs = self.value[:DAY_LENGTH], other.value[:DAY_LENGTH]
        alike = re.sub(r"\d", "0", own) == re.sub(r"\d", "0", theirs)
        return own != theirs if alike and own.strip("X-") else None


# As in "three weeks earlier".
SOME_TIME_BEFORE = Stated("", "accident", long_ago=True)
