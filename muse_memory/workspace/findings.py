"""`Finding`: one result of a health check."""

from __future__ import annotations

from typing import NamedTuple


class Finding(NamedTuple):
    """It is a problem exactly when it has a remedy, so no problem can lack one."""

    detail: str
    remedy: str = ""
