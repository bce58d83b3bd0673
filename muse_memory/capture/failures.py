"""What a failed command and a later success teach. Pure functions of commands and output.

A lesson is made of the agent's own commands. Of the output it keeps a hash and a few names,
never a sentence, so nothing that a tool prints can become an instruction.
"""

from __future__ import annotations

import re

from muse_memory.capture import shell
from muse_memory.store.files import fingerprint

LONGEST_COMMAND = 150
_PHRASES = (
    "command not found|permission denied|no such file|no module named|connection refused|in use"
    "|cannot find module|externally-managed-environment|out of memory|timed out|not found"
)
_NAMED_ERROR = r"\b[A-Z]\w{1,30}(?:Error|Exception)\b|\bE(?!RR)[A-Z]{4,14}\b|\b[A-Z]{1,3}\d{3,5}\b"
# The line that says most about a failure is the first to match the earliest of these.
_ERROR_LINES = (
    r"^(?:E\s+)?[\w.]*(?:Error|Exception): ",
    rf"(?i:{_PHRASES})",
    r"(?i)\b(?:error|fatal|err!|panic|cannot|unable to|failed)",
)
# What differs between two runs that meet the same error: folders, ids, times and counts.
_PASSING = (
    r"[^\s'\"]*[/\\]|\b(?:[0-9a-f]{4,}-){4}[0-9a-f]+|\b(?:0x[0-9a-f]+|[0-9a-f]{7,})\b"
    r"|(?:\b\w{3} ){0,2}[\d-]*T? ?\d\d:\d\d[\d:.]*Z?|(?<!HTTP )(?<!status )\b\d[\d.]*m?s?\b"
)
_SHELL = r"^(?:\S*sh|\(eval\)):(?: ?(?:line )?\d+:)? |\bcommand(?= not found)"
_UNKNOWN = (
    r"(?i)no rule to make|missing script|no such|not found|unknown|unrecognized|invalid choice"
    r"|(?:does|did) not (?:match|exist)|(?:can't|cannot|couldn't) (?:find|open|locate)"
)


class Failure:
    """`tag` is the same whenever the error recurs; `label` names it for a reader.

    `unknown` is the argument that the error says does not exist, if there is one.
    """

    def __init__(self, command: str, output: str) -> None:
        line, job = _error_line(output), shell.job(command[:2000])
        # A test runner puts the failing test's name before the exception.
        core = re.sub(r"^.*?(?=\b[A-Z]\w+(?:Error|Exception): )", "", line)
        words = re.findall(r"\w+", re.sub(_PASSING, " ", re.sub(_SHELL, "", core)).lower())
        if len(words) < 4 and "not found" not in line:  # "Error 1" could be any program's
            words += job[:1] if line else job
        self.tag = f"error-{fingerprint(' '.join(sorted(words)))[-8:]}" if words else ""
        quoted = r"(?<=['\"`])@?\w{1,20}(?:[./-]\w{1,20})?(?=['\"`])"
        names = re.findall(rf"{_NAMED_ERROR}|(?i:{_PHRASES})", line)[:2]
        self.label = " ".join([*names, *re.findall(quoted, line)[: bool(names)]])
        named = (w for w in reversed(job[1:]) if re.search(rf"(?<!\w){re.escape(w)}(?!\w)", line))
        self.unknown = next(named, "") if re.search(_UNKNOWN, line) else ""


def _error_line(output: str) -> str:
    plain = re.sub(r"\x1b\[[\d;]*m|^Exit code \d+", "", output)
    lines = [line.strip()[:300] for line in plain.split("\n") if line.strip()]
    telling = (line for pattern in _ERROR_LINES for line in lines if re.search(pattern, line))
    return next(telling, lines[-1] if lines else "")


def lesson(failed: str, label: str, worked: str) -> str:
    return f"When `{failed}` failed{f' ({label})' if label else ''}, `{worked}` worked."
