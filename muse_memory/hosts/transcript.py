"""Reading any host's transcript from an offset, in bounded memory."""

from __future__ import annotations

from muse_memory import quick_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import ModuleType

LONGEST_ROW = 1024 * 1024


def read_rows(
    host: ModuleType, path: str, offset: int
) -> Iterator[tuple[list[tuple[str, str]], int]]:
    """For each row, its (role, text) messages and the offset at which to carry on."""
    with open(path, "rb") as file:
        file.seek(offset)
        while line := file.readline(LONGEST_ROW):
            row = None
            if any(marker in line for marker in host.ROW_MARKERS):
                try:
                    row = quick_json.loads(line)
                except (ValueError, RecursionError):
                    pass  # damaged, or a piece of an overlong row
            if row is None and len(line) < LONGEST_ROW and not line.endswith(b"\n"):
                return  # the host is still writing this row
            offset += len(line)
            yield [(role, text) for role, text in host.messages(row) if text], offset
