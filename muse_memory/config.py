"""Settings: the defaults, then the user's files, then what a repository is allowed to change."""

from __future__ import annotations

import json
import os

from muse_memory.text import boolean, decode, is_utf8

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

GLOBAL, PERSONAL, SHARED = SCOPE_NAMES = ("global", "project-personal", "project-shared")
FOLDER, AGENT = "folder", "agent"  # a notebook is named agent:NAME
LARGEST_FILE = 256 * 1024

# What a repository's file may do with a key. A repository is untrusted input.
NEVER, SET, RAISE, SWITCH_OFF = "never", "set", "raise", "switch off"
SWITCHES = ("enabled", "capture_enabled")

# key: (default, (lowest, highest) for a number, what a repository may do)
KEYS: dict[str, tuple[Any, tuple[float, float] | None, str]] = {
    "enabled": (True, None, SWITCH_OFF),
    "scopes": (list(SCOPE_NAMES), None, SWITCH_OFF),
    "default_scope": (PERSONAL, None, NEVER),
    "recall_top_k": (5, (1, 20), SET),
    "recall_max_chars": (4000, (200, 100_000), SET),
    "session_start_max_chars": (6000, (200, 50_000), SET),
    "min_score": (0.05, (0, 100), SET),
    "guards_enabled": (True, None, NEVER),
    "capture_enabled": (True, None, SWITCH_OFF),
    "session_consolidation": (True, None, SWITCH_OFF),
    "session_log_days": (90, (0, 3650), NEVER),
    "reflect_command": ("", None, NEVER),
    "reflect_daily_limit": (20, (0, 1000), NEVER),
    "always_memorize": (False, None, NEVER),
    "capture_tool_result_max_chars": (6000, (200, 200_000), SET),
    "capture_min_importance": (2, (1, 5), RAISE),
    "capture_auto_file_importance": (4, (1, 5), RAISE),
    "proposal_ttl_days": (7, (1, 365), NEVER),
    "max_pending": (200, (1, 2000), NEVER),
    "auto_cleanup": (True, None, SWITCH_OFF),
    "max_files_per_scope": (2000, (1, 100_000), NEVER),
    "max_chars_per_file": (12_000, (500, 200_000), NEVER),
    "dedupe_threshold": (0.85, (0, 1), NEVER),
    "merge_threshold": (0.72, (0, 1), NEVER),
    "stale_days": (90, (1, 3650), NEVER),
    "readable_projects": ([], None, NEVER),
    "embedding_url": ("", None, NEVER),
    "embedding_model": ("", None, NEVER),
    "sync_remote": ("", None, NEVER),
}


class Config:
    """The effective values, and a line in `problems` for each thing that was skipped.

    It reads the user's file, the repository's, and the user's for one project, in that order.
    """

    def __init__(self, user: str = "", repository: str = "", private: str = "") -> None:
        self.values = {key: default for key, (default, _, _) in KEYS.items()}
        self.paths = user, repository, private
        self.chosen: set[str] = set()  # the keys that a file sets
        self.problems: list[str] = []
        self.off_in: list[str] = []  # the files that switch learning off
        self.unclear = ""  # why nothing is learned: a file may have been meant to say so
        self._layer(user, trusted=True)
        self._layer(repository, trusted=False)
        self._layer(private, trusted=True)

    def __getitem__(self, key: str) -> Any:
        return self.values[key]

    def _layer(self, path: str, *, trusted: bool) -> None:
        """Lay the file at `path`, if there is one, over the values so far."""
        for key, given in self._read(path).items():
            if key.startswith("$"):
                continue
            try:
                if key not in KEYS:
                    raise ValueError("it is not a setting")
                value = _checked(key, given)
                self.values[key] = value if trusted else _allowed(key, value, self.values[key])
                self.chosen.add(key)
                if key in SWITCHES and not value:
                    self.off_in.append(path)
            except ValueError as problem:
                self.problems.append(f"{path}: {key[:60]!r} is ignored: {problem}")
                if _may_mean_off(key, given):
                    self._fail_closed(path, f"{key[:60]!r}: {problem}")
        if self.unclear:
            self.values["capture_enabled"] = False

    def _fail_closed(self, path: str, problem: str) -> None:
        self.off_in.append(path)
        self.unclear = f"nothing is learned until {path} is mended: {problem}"

    def _read(self, path: str) -> dict[str, Any]:
        if not os.path.exists(path):
            return {}
        try:
            if not os.path.isfile(path):  # reading a link to a pipe or a terminal would hang
                raise ValueError("it must be an ordinary file")
            with open(path, "rb") as file:
                document = _parsed(file.read(LARGEST_FILE + 1))
            if not isinstance(document, dict):
                raise ValueError("it must hold one JSON object")
        except (OSError, ValueError, RecursionError) as problem:
            self.problems.append(f"{path} is ignored: {problem}")
            self._fail_closed(path, str(problem))
            return {}
        return document


def _may_mean_off(key: str, given: Any) -> bool:
    """Whether a setting that was skipped is a switch with a mistyped value or name."""
    if key == "session_log_days":
        return boolean(given) is False  # meant as 0
    if key in KEYS:
        return key in (*SWITCHES, "session_consolidation") and boolean(given) is None
    from difflib import get_close_matches

    name = key[:60].lower()
    if name.startswith("disable"):
        return boolean(given) is not False
    return boolean(given) is not True and bool(
        get_close_matches(name, (*SWITCHES, "capture"), 1, 0.8)
    )


def _parsed(data: bytes) -> Any:
    if len(data) > LARGEST_FILE:
        raise ValueError(f"it is over {LARGEST_FILE // 1024} KiB")
    if not is_utf8(data):
        raise ValueError("it is not UTF-8; save it as UTF-8")
    text = decode(data)
    try:
        return json.loads(text if text.strip() else "{}")
    except ValueError as error:
        rules = "JSON has double quotes, no comments and no trailing commas"
        raise ValueError(f"{error}; {rules}") from None


def _checked(key: str, given: Any) -> Any:
    default, bounds, _ = KEYS[key]
    if key == "always_memorize" and boolean(given) is None:
        if not (isinstance(given, list) and all(name and isinstance(name, str) for name in given)):
            raise ValueError("it must be true, false or a list of agents' names")
        return given
    if key == "sync_remote":
        if not isinstance(given, str) or has_password(given):
            raise ValueError("it must be a git URL without a password")
        return given
    if isinstance(default, bool):
        if boolean(given) is None:
            raise ValueError("it must be true or false")
        return boolean(given)
    if bounds:
        return _number(given, type(default), *bounds)
    if key == "readable_projects":
        paths = given if isinstance(given, list) else [given]
        if not all(os.path.isabs(os.path.expanduser(_text(path, is_url=False))) for path in paths):
            raise ValueError("it must be a list of full paths")
        return paths
    if default == "":
        return _text(given or "", is_url=key.endswith("_url"))
    names = given if key == "scopes" and isinstance(given, list) else [given]
    if not names or any(name not in SCOPE_NAMES for name in names):
        raise ValueError(f"choose from {', '.join(SCOPE_NAMES)}")
    return names if key == "scopes" else given


def _text(given: Any, *, is_url: bool) -> str:
    if not (isinstance(given, str) and given.isprintable()):
        raise ValueError("it must be one line of text")
    text = given.strip()
    if is_url and text and ("@" in text or not text.startswith(("http://", "https://"))):
        raise ValueError("it must start with http:// or https://, and hold no login")
    return text


def has_password(url: str) -> bool:
    scheme, _, rest = url.lower().partition("://")
    place = rest or scheme
    login = place.partition("/")[0].rpartition("@")[0]
    if scheme.endswith(("http", "https")) and (len(login) >= 20 or "?" in rest):
        return True  # forges take a token in place of the user's name, or in the query
    # A password with a slash in it looks like a port that is no number.
    port = rest.partition("/")[0].rpartition("]")[2].partition(":")[2]
    return ":" in login or (bool(port) and not port.isdigit() and "@" in rest.partition("/")[2])


def _number(given: Any, kind: type, lowest: float, highest: float) -> Any:
    try:
        number = float(str(given))
        if lowest <= number <= highest and kind(number) == number:
            return kind(number)
    except ValueError:
        pass
    whole = "whole " if kind is int else ""
    raise ValueError(f"it must be a {whole}number from {lowest} to {highest}")


def _allowed(key: str, value: Any, current: Any) -> Any:
    permission = KEYS[key][2]
    if value == current or permission == SET or (permission == RAISE and value > current):
        return value
    if permission == SWITCH_OFF and key == "scopes":
        return [name for name in current if name in value]
    if permission == SWITCH_OFF and not value:
        return value
    if permission == NEVER:
        raise ValueError("only your own config may set it")
    raise ValueError(f"a repository may only {permission} this")
