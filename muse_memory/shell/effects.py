"""What a command reads: the web, or files that it prints. Only commands with a cue come here."""

from __future__ import annotations

import os
import re

from muse_memory.shell.parser import every_step, layers, program

FETCHERS = ("curl", "wget", "invoke-webrequest", "invoke-restmethod", "iwr", "irm")
PRINTERS = ("cat", "head", "tail", "sed", "nl", "get-content")
_LOCAL = (
    r"(?:(?:[\w-]+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\]|host\.docker\.internal)"
    r"(?::[\w${}]*)?(?:[/?#]|$)"
)


_OTHER_PEOPLES_WORDS = r"(?:(?:issue|pr|discussion|gist) (?:view|diff)|api|search)\b"  # after `gh`


def reads_web(command: str) -> bool:
    for step in every_step(command):
        words = [word.lower() for word in step.words]
        names = list(map(program, words))
        run = program("".join(layers(words)[-1][:1]))
        if run == "gh" and re.match(_OTHER_PEOPLES_WORDS, " ".join(layers(words)[-1][1:3])):
            return True
        for place in (n for n, name in enumerate(names) if name in FETCHERS):
            if _fetches(words[place + 1 :], is_run=run in FETCHERS):
                return True
    return False


def _fetches(words: list[str], *, is_run: bool) -> bool:
    """A fetcher that some other program is given, as in `docker exec box curl`, needs a whole URL."""
    urls = [url[1] for word in words if (url := re.match(r"(?:--url=)?(?:ht|f)tps?://(.*)", word))]
    if urls:
        return not all(re.match(_LOCAL, url) for url in urls)
    has_address = any(
        "." in word or "$" in word for word in words
    )  # with no scheme, or in a variable
    return is_run and has_address and not any(re.match(_LOCAL, word) for word in words)


def printed(command: str) -> list[str]:
    """The files that a command prints, which is how they are read where there is no tool for it."""
    paths, folder = [], ""
    for step in every_step(command[:1000]):
        name, *words = layers(step.words)[-1] or [""]
        if name == "cd":
            folder = os.path.join(folder, " ".join(words))
        elif name.lower() in PRINTERS and step.operator != "|":
            names = (word for word in words if "." in word or "/" in word or word[:1].isupper())
            paths += [os.path.join(folder, each) for each in names if each[0] != "-"]
    return paths
