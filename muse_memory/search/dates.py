"""The period that a query's date words name: yesterday, last Monday, this month, June 5."""

from __future__ import annotations

import time

DAY = 86_400
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = (
    "january february march april may june july august september october november december".split()
)
_UNIT_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}


def period_named(query: str, now: float) -> tuple[float, float] | None:
    """(start, end) in Unix seconds, by whole UTC days."""
    words = [word.strip(".,;:!?()'\"") for word in query[:2000].lower().split()] + ["", ""]
    today = int(now // DAY)
    for phrase in zip(words, words[1:], words[2:]):
        if days := _days(*phrase, today):
            return days[0] * DAY, (days[1] + 1) * DAY
    return None


def _days(first: str, second: str, third: str, today: int) -> tuple[int, int] | None:
    if first in ("today", "yesterday"):
        day = today - (first == "yesterday")
        return day, day
    number = int(second.rstrip("stndrh")) if _is_number(second.rstrip("stndrh")) else 0
    if first in ("last", "past") and number and third.rstrip("s") in _UNIT_DAYS:
        return today - number * _UNIT_DAYS[third.rstrip("s")], today
    if _is_number(first) and second.rstrip("s") in _UNIT_DAYS and third == "ago":
        unit = _UNIT_DAYS[second.rstrip("s")]
        return today - int(first) * unit - unit // 2, today - int(first) * unit + unit // 2
    if first in ("last", "on") and second in _WEEKDAYS:
        day = today - ((_date(today).tm_wday - _WEEKDAYS.index(second)) % 7 or 7)
        return day, day
    if first in ("this", "last") and second in ("week", "month", "year"):
        end = today if first == "this" else _start_of(second, today) - 1
        return _start_of(second, end), end
    if first in _MONTHS and number:
        wanted = (_MONTHS.index(first) + 1, number)
        return next(
            ((d, d) for d in range(today, today - 366, -1) if _date(d)[1:3] == wanted), None
        )
    return None


def _is_number(word: str) -> bool:
    return word.isascii() and word.isdigit() and len(word) < 5


def _date(day: int) -> time.struct_time:
    return time.gmtime(day * DAY)


def _start_of(unit: str, day: int) -> int:
    date = _date(day)
    return day - {"week": date.tm_wday, "month": date.tm_mday - 1, "year": date.tm_yday - 1}[unit]
