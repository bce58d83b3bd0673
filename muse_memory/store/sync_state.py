"""Whether sync is on, with which remote, for which projects, and how the last one went."""

from __future__ import annotations

import hashlib
import json
import os
import re
import shutil
from contextlib import suppress

from muse_memory.config import Config, has_password
from muse_memory.errors import UsageError, UserError
from muse_memory.record import Record
from muse_memory.redaction import find_secrets
from muse_memory.store import database, files, locations, records
from muse_memory.store.scope import ARCHIVE, Scope
from muse_memory.text import decode

KEY = "sync_remote"
REPORT_USE_EVERY = 7  # days; each report is a commit
CACHE, PURGED = "git", "purged"  # pass to `path`
MEMBERS, LAST, REPLICA, PURGED_TOPICS = "members", "last", "sync", "sync-purged"  # records


class LastSync(Record):
    pulled: float = 0.0  # when a pull was last tried
    synced: float = 0.0  # when a sync last worked
    rewritten: float = 0.0
    problem: str = ""
    remedy: str = ""
    held: int = 0
    refused: list[dict[str, str]] = []
    unfinished: bool = False  # from when a sync turns to the remote until it has an outcome


def path(name: str) -> str:
    return locations.state_path("sync", name)


def checked_url(url: str, start: str) -> str:
    """No message repeats it. A path is made absolute, since git will run elsewhere."""
    url = url.strip()
    if not url or not url.isprintable() or url.startswith(("-", "ext::", "fd::")):
        raise UsageError("that is not a git URL; give one such as git@example.com:me/memory.git")
    if has_password(url) or find_secrets(url):
        raise UsageError(
            "that URL holds a password or token, which would be stored; "
            "leave it out, and log in by an ssh key or a git credential helper"
        )
    if re.match(r"[^/\\:]{2,}:", url):
        return url
    return os.path.normpath(os.path.join(start, os.path.expanduser(url)))


def user_config() -> Config:
    """Sync is the machine's, so no project's settings are laid over it."""
    return Config(locations.user_config())


def configured() -> str:
    return str(user_config()[KEY])


def configure(url: str) -> None:
    """Every other key stays, and so does a link into the user's dotfiles."""
    place = os.path.realpath(locations.user_config())
    try:
        values = json.loads(decode(files.read_bytes(place) or b"").strip() or "{}")
        others = {key: value for key, value in values.items() if key != KEY}
    except (ValueError, AttributeError):
        raise UserError(f"{place} is not a JSON object; correct it first") from None
    if (wanted := {**others, KEY: url} if url else others) != values:
        files.write(place, json.dumps(wanted, indent=2).encode() + b"\n")
        locations.note_config_location()


def members(url: str) -> list[str] | None:
    """The scopes' keys. They were chosen for one remote: for another, None until it is set up."""
    record = records.SYNC.get("", MEMBERS, url=str, scopes=list)
    return list(map(str, record["scopes"])) if url and record.get("url") == url else None


def set_members(url: str, keys: list[str]) -> None:
    records.SYNC.put("", MEMBERS, {"url": url, "scopes": list(dict.fromkeys(keys))})


def have_joined(url: str, keys: list[str]) -> bool:
    now = members(url) if url == configured() else None
    return now is not None and set(keys) <= set(now)


def last() -> LastSync:
    return LastSync(**records.SYNC.get("", LAST))


def note(**news: object) -> None:
    with database.Transaction():
        records.SYNC.put("", LAST, {**vars(last()), **news})


def was_ever_synced(scope: Scope) -> bool:
    return bool(records.SYNC.get(scope.key, REPLICA))


def last_uses(scope: Scope) -> dict[str, int]:
    """By `key_of` its name, the day on which some machine last reported using a topic."""
    return dict(records.SYNC.get(scope.key, REPLICA, used=dict).get("used", {}))


def note_purged(scope: Scope, name: str) -> None:
    """For the next sync, which must not take another machine's edit of it."""
    if was_ever_synced(scope):
        lines = [*purged_topics(scope), f"{key_of(name)} {key_of(ARCHIVE + name)}"]
        records.SYNC.put(scope.key, PURGED_TOPICS, {"lines": lines})


def purged_topics(scope: Scope) -> list[str]:
    return list(records.SYNC.get(scope.key, PURGED_TOPICS).get("lines", ()))


def note_purges_sent(scope: Scope, sent: list[str]) -> None:
    with database.Transaction():
        left = [line for line in purged_topics(scope) if line not in sent]
        records.SYNC.put(scope.key, PURGED_TOPICS, {"lines": left})


def key_of(path: str) -> str:
    """Stands for a topic's path wherever a purge could not reach it."""
    return hashlib.sha256(path.encode("utf-8", "replace")).hexdigest()[:16]


def discard_cache() -> None:
    for folder, _, names in os.walk(path(CACHE)) if os.name == "nt" else ():
        for name in names:  # git's objects are read-only, and Windows removes no such file
            with suppress(OSError):
                os.chmod(os.path.join(folder, name), 0o600)
    shutil.rmtree(path(CACHE), ignore_errors=True)


def drop_cache() -> None:
    """For a purge. It waits for no sync: while the marker stands, each drops the cache as it ends."""
    if os.path.isdir(path("")):
        files.write(path(PURGED), os.urandom(8).hex().encode())
        discard_cache()
        note(refused=[])
