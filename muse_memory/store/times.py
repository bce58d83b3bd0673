"""Times as frontmatter and flags spell them. All are UTC."""

from __future__ import annotations

import re
import time

from muse_memory.errors import UsageError

DAY = 86_400
_NUMERIC = (
    r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)"
    r"(?:[Tt ](\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:Z|z|UTC|([+-])(\d\d):?(\d\d)?)?)?"
)
_WORDY = ("%Y%m%d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d-%b-%Y")


def as_timestamp(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def as_date(seconds: float) -> str:
    return as_timestamp(seconds)[:10]


def given_time(text: str) -> float:
    """Parse a time that the user gave, or raise UsageError."""
    moment = parse_time(text)
    if moment is None:
        raise UsageError(f"{text[:40]!r} is not a date; use YYYY-MM-DD")
    return moment


def parse_time(text: str) -> float | None:
    """Unix seconds, or None. A date such as 01/02/2026 is None: it has two readings."""
    from datetime import datetime, timezone

    text = text.strip()
    if re.fullmatch(r"\d{9,10}(\.\d+)?", text):
        return float(text)
    if found := re.fullmatch(_NUMERIC, text):
        year, month, day, hour, minute, second = map(int, found.groups("0")[:6])
        sign, hours, minutes = found.groups("0")[6:]
        offset = (int(hours) * 3600 + int(minutes) * 60) * (-1 if sign == "-" else 1)
        try:
            moment = datetime(year, month, day, hour, minute, second, tzinfo=timezone.utc)
        except ValueError:
            return None
        return moment.timestamp() - offset if 1970 < year < 3000 else None
    for form in _WORDY if text else ():
        try:
            return parse_time(datetime.strptime(text.replace(",", ""), form).isoformat())
        except ValueError:
            continue
    return None


def period_of(since: str | None, until: str | None) -> tuple[float, float] | None:
    """From the start of one day to the end of another. None if neither is given."""
    start = given_time(since) // DAY * DAY if since else 0
    end = (given_time(until) // DAY + 1) * DAY if until else float("inf")
    if start >= end:
        raise UsageError("since is after until; swap them")
    return (start, end) if since or until else None
