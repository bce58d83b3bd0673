"""The command behind a prompt, for a host that shows hooks only the expanded template.

A template's text is not the user's, and nor are the files and the output that it includes.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator

from muse_memory.store import files

_MOST_FOLDERS, _LONGEST_FILE = 100, 256 * 1024


def command_files(folder: str, suffix: str) -> Iterator[tuple[str, str]]:
    """(name, text) of each. A colon stands for each folder in its path."""
    for _, (parent, _, names) in zip(range(_MOST_FOLDERS), os.walk(folder, followlinks=True)):
        for path in (os.path.join(parent, name) for name in names if name.endswith(suffix)):
            name = os.path.relpath(path, folder).removesuffix(suffix).replace(os.sep, ":")
            yield name, files.text_of(path, _LONGEST_FILE)


def typed(prompt: str, commands: Iterable[tuple[str, str]], slots: str, arguments: str) -> str:
    """`/name arguments` if the prompt is one of these (name, template) filled in, or else "".

    `slots` is a pattern for all that the host fills in, and `arguments` is one of those.
    """
    prompt, best = prompt.replace("\r\n", "\n").strip(), (0, "")
    for name, template in commands:
        parts = re.split(f"({slots})", template.strip())
        fixed, filled = parts[::2], parts[1::2]
        size = len("".join(fixed).strip())  # with no text of its own it would match any prompt
        if size <= best[0]:
            continue
        # Without a slot for them, what was typed follows the template.
        body, said = prompt, ""
        if arguments not in filled:
            body, said = _without_appended(prompt, name, fixed)
        if (gaps := _gaps(body, fixed)) is not None:
            said = said or _arguments(body, fixed, filled, gaps, arguments)
            best = size, f"/{re.sub(r'[^A-Za-z0-9_:-]', '_', name)} {said}".strip()
    return best[1]


def _without_appended(prompt: str, name: str, fixed: list[str]) -> tuple[str, str]:
    body, found, said = prompt.rpartition(f"\n\n/{name} ")
    if found:
        return body.rstrip(), said
    body, found, said = prompt.rpartition(f"{fixed[-1]}\n\n")
    is_appended = found and fixed[-1] and not prompt.endswith(fixed[-1])
    return (body + fixed[-1], said.lstrip()) if is_appended else (prompt, "")


def _gaps(text: str, fixed: list[str]) -> list[str] | None:
    """What lies between the fixed parts, which may have lost the white space around them."""
    first, *rest = (part.strip() for part in fixed)
    if not rest:
        return [] if text == first else None
    if not (text.startswith(first) and text[len(first) :].endswith(rest[-1])):
        return None
    gaps, text = [], text[len(first) : len(text) - len(rest[-1])]
    for part in rest[:-1]:
        if (end := text.find(part)) < 0:
            return None
        gaps.append(text[:end])
        text = text[end + len(part) :]
    return [*gaps, text]


def _arguments(text: str, fixed: list[str], filled: list[str], gaps: list[str], slot: str) -> str:
    """Only from the first slot or the last. Included text could move the bounds of any other."""
    if filled == [slot]:
        return gaps[0].strip()
    if filled[:1] == [slot] and fixed[1]:
        rest = text[len(fixed[0].rstrip()) :]
        return rest.partition(fixed[1])[0].strip() if fixed[1] in rest else ""
    if filled[-1:] == [slot] and fixed[-2].strip():
        rest = text[: len(text) - len(fixed[-1].lstrip())]
        return rest.rpartition(fixed[-2].strip())[2].strip()
    return ""
