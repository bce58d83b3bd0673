"""Ending a tool hook that has nothing to say, from its payload's bytes and one small file of cues.

Importing `json` and the package is most of a hook's cost. This decides nothing of its own: a call
with any cue, or in a form that is not plain, goes on to the real hook. `guards/cues.py` writes the file.
"""

import marshal
import os
import sys
import time

from muse_memory import __version__
from muse_memory.places import fingerprint, portable, stamp_at, state_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

DONE, GO_ON, STALE = range(3)  # the last: go on, and write the cues again
SHELL, READ, EDIT = "shell", "read", "edit"
CUES_FORMAT = 2  # raise it when their keys or their meaning change
LARGEST_INPUT = 16 * 1024 * 1024
REFLECTING = "MUSE_MEMORY_REFLECTING"  # set for a program that answers a brief: our hooks are off
START_VARIABLES = {"claude-code": "CLAUDE_PROJECT_DIR"}  # in the others, `cwd` has to be the start
_NOT_IN_A_PATH = str.maketrans(dict.fromkeys("\"'`=;&|<>(),\n", " "))
_QUOTING = str.maketrans("", "", "\"'\\")
_BEFORE_A_PATH = ('path"', "cd ", "pushd ", " file: ")


def cues_path(host: str, start: str) -> str:
    """These variables say where the settings and the instruction files are."""
    homes = [
        value for name, value in sorted(os.environ.items()) if name.endswith(("HOME", "CONFIG_DIR"))
    ]
    key = f"{__version__} {CUES_FORMAT} {host} {start} {homes}"
    return state_path("guards", f"{fingerprint(key)}.cues")


def pending_path(session: str) -> str:
    """The calls of its open turn that the log has yet to take in. No file, and they are not logged."""
    return state_path("pending", fingerprint(session))


def told_path(session: str) -> str:
    """The fingerprints of the cues about files whose topics its context has been told."""
    return state_path("guards", f"{fingerprint(session)}.told")


def _text_at(payload: str, key: str) -> str:
    """A key cannot be imitated from inside a string, where quotes are escaped."""
    rest = payload.partition(f'"{key}":')[2].lstrip(" ")
    if not rest.startswith('"'):
        return ""
    text = rest[1:16_000].replace("\\\\", "\0").replace('\\"', "\1").partition('"')[0]
    text = text.replace("\\n", "\n").replace("\\t", "\t")
    if "\\" in text or len(text) > 4000:
        raise ValueError("it is not plain")
    return text.replace("\0", "\\").replace("\1", '"')


def read_payload() -> bytes:
    data = sys.stdin.buffer.read(LARGEST_INPUT + 1)
    if len(data) <= LARGEST_INPUT:
        return data
    while sys.stdin.buffer.read(1 << 20):
        pass  # it is too large to use, but the host expects all of it to be read
    return b""


def answer(event: str, host: str, data: bytes) -> int:
    if REFLECTING in os.environ:
        return DONE
    if not (host and event.startswith(("PreToolUse", "PostToolUse"))):
        return GO_ON
    try:
        return _answer(event, host, data.decode())
    except (OSError, ValueError, TypeError, KeyError, EOFError):
        return GO_ON


def _answer(event: str, host: str, payload: str) -> int:
    cwd, name = _text_at(payload, "cwd"), _text_at(payload, "tool_name")
    start = os.environ.get(START_VARIABLES.get(host, "")) or cwd
    try:
        with open(cues_path(host, start), "rb") as file:
            cues = marshal.loads(file.read())
        stamps = (*cues["stamps"], *cues["folders"])
        if time.time() > cues["until"] or any(stamp_at(path) != known for path, known in stamps):
            return STALE
    except (OSError, ValueError, TypeError, KeyError, EOFError):
        return STALE
    kind, key = cues["tools"].get(name, ("", ""))
    given = payload[payload.index('"tool_input"') :]
    if kind == SHELL and (folder := _text_at(given, "workdir") or _text_at(given, "dir_path")):
        cwd = os.path.normpath(os.path.join(cwd, folder))
    if not (kind and f"{cwd}{os.sep}".startswith(f"{start}{os.sep}")):
        return DONE if not kind and name in cues["idle"] else GO_ON
    if event == "PostToolUseFailure":
        return DONE if kind != SHELL and not has_cue(given.lower(), cues["refused"]) else GO_ON
    text = _text_at(given, key)
    if event == "PreToolUse":
        place = os.path.realpath(os.path.join(cwd, text) if kind == EDIT else cwd)
        said = f"{place.removeprefix(cues['root'])} {text if kind == SHELL and text else given}"
        # To a shell, n""pm is npm.
        said = (f"{said} {text.translate(_QUOTING)}" if kind == SHELL else said).lower()
        is_cued = kind != READ and (has_cue(said, cues[kind]) or _leads_elsewhere(cues, cwd, given))
        return GO_ON if is_cued else DONE
    if (
        not text
        or _needs_the_hook(cues, cwd, kind, text, payload)
        or _leads_elsewhere(cues, cwd, given)
    ):
        return GO_ON
    session = _text_at(payload, "session_id")
    if not cues["logs"] and os.access(pending_path(session), os.F_OK):
        return GO_ON  # switched off during this turn, which has to go
    if not _is_subagents(payload):
        _log(session, kind, portable(text, cues["root"]))
    return DONE


def has_cue(text: str, cues: "Iterable[tuple[str, ...]]") -> bool:
    """Each cue is some words that all have to be there."""
    is_there = text.__contains__
    return any(all(map(is_there, cue)) for cue in cues)


def _leads_elsewhere(cues: "dict[str, Any]", cwd: str, given: str) -> bool:
    """Into another worktree, or a folder whose own instruction file has not been read yet."""
    lowered, paths = given[:200_000].lower(), [""]
    for mark in _BEFORE_A_PATH:
        at = lowered.find(mark)
        while at >= 0 and len(paths) < 20:
            after = given[at + len(mark) :][:300].replace("\\n", " ").replace('\\"', " ")
            paths += after.lstrip(":").translate(_NOT_IN_A_PATH).split()[:1]
            at = lowered.find(mark, at + 1)
    for path in paths:
        folder = os.path.normpath(os.path.join(cwd, path))
        while folder.startswith(cues["root"] + os.sep):
            names = () if folder in cues["known"] else cues["marks"]
            if any(os.access(os.path.join(folder, name), os.F_OK) for name in names):
                return True
            folder = os.path.dirname(folder)
    return False


def _needs_the_hook(cues: "dict[str, Any]", cwd: str, kind: str, text: str, payload: str) -> bool:
    """Whether it may have failed, a guard follows it, or a topic may be about a file that it names."""
    if kind != READ and has_cue(text.lower(), cues[f"after {kind}"]):
        return True
    if kind == SHELL:
        result = payload[payload.index('"tool_response"') :].lower().replace('": ', '":')
        if has_cue(result, cues["failed"]) or not has_cue(result, cues["succeeded"]):
            return True
        if has_cue(text, cues["hides"]) and has_cue(result, cues["errors"]):
            return True
        if not has_cue(text, cues["prints"]):
            return False
    words = text.translate(_NOT_IN_A_PATH).split() if kind == SHELL else [text]
    for before, word in zip(words, words[1:]):
        cwd = os.path.join(cwd, word) if before == "cd" else cwd
    full = (os.path.realpath(os.path.join(cwd, word)) for word in words if word[0] != "-")
    paths = [f"^/{portable(path, cues['root'])}$".replace("\\", "/") for path in full]
    met = [form for path in paths for form in _forms_in(path, cues["files"])]
    met += paths if has_cue(" ".join(paths).lower(), cues["globs"]) else []
    if not met or _is_subagents(payload):
        return bool(met)
    with open(told_path(_text_at(payload, "session_id"))) as file:
        told = file.read()
    return any(fingerprint(form) not in told for form in met)


def _forms_in(path: str, forms: str) -> "Iterable[str]":
    """Each is a line, which ends as the path does or with one of its folders. So few are looked at."""
    _, *folders, name = path.split("/")
    for ending in (f"/{name}\n", *(f"/{folder}/\n" for folder in folders)):
        at = -1
        while (at := forms.find(ending, at + 1)) >= 0:
            form = forms[forms.rfind("\n", 0, at) + 1 : at + len(ending) - 1]
            if form in path:
                yield form


def _is_subagents(payload: str) -> bool:
    return '"agent_id"' in payload or '"child_session_id"' in payload


def _log(session: str, kind: str, text: str) -> None:
    try:
        pending = os.open(pending_path(session), os.O_WRONLY | os.O_APPEND)
    except FileNotFoundError:
        return
    if kind != READ:
        from muse_memory.redaction import masked

        text = " ".join(masked(text).split())
    os.write(pending, f"{kind} {text if kind != READ else ''}\n".encode())
    os.close(pending)
