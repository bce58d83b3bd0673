"""Whether a shell command reads the web."""

from __future__ import annotations

import re

_FETCHER = r"(?<![\w.-])(?:curl|wget|invoke-webrequest|invoke-restmethod|iwr|irm)(?:\.exe)?\s"
_LOCAL = (
    r"(?:(?:[\w-]+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\]|host\.docker\.internal)"
    r"(?::[\w${}]*)?(?:[/?#]|$)"
)
# What may stand before a program's name in the command that runs it.
_LEAD_IN = r"\s*(?:(?:sudo|env|time|timeout|xargs|if|do|then|\d+s?|\w+=\S*)\s+)*(?:\S*/)?"
# These print what other people have written.
_GITHUB = r"gh\s+(?:(?:issue|pr|discussion|gist)\s+(?:view|diff)|api|search)\b"


def reads_web(command: str) -> bool:
    command = command.lower().replace("\\\n", " ")
    return any(map(_fetches, re.split(r"[\n;|(`]|&&", command)))


def _fetches(step: str) -> bool:
    if re.match(_LEAD_IN + _GITHUB, step):
        return True
    program = re.search(_FETCHER, step)
    if not program:
        return False
    words = [word.strip("\"')") for word in step[program.end() :].split()]
    urls = [url[1] for word in words if (url := re.match(r"(?:--url=)?(?:ht|f)tps?://(.*)", word))]
    if urls:
        return not all(re.match(_LOCAL, url) for url in urls)
    # The address has no scheme, or is in a variable.
    is_run = re.fullmatch(_LEAD_IN, step[: program.start()])
    has_address = any("." in word or "$" in word for word in words)
    return bool(is_run) and has_address and not any(re.match(_LOCAL, word) for word in words)
