"""What a failed command and a later success teach. Pure functions of commands and output.

A lesson is made of the agent's own commands. Of the output it keeps a hash and a few names,
never a sentence, so nothing that a tool prints can become an instruction.
"""

from __future__ import annotations

import re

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
_LOOKING = frozenset(
    "ls cat head tail grep rg find which type command pwd echo wc file stat env printenv tree nl"
    " diff test [ true ps lsof man cd sed sleep dir Get-Content Get-ChildItem"
    " whoami id uname date df du free ss netstat pgrep jq sort uniq cut awk less whereis".split()
)
_LOOKING_WITH = frozenset("status log diff show list --help -h --version --dry-run".split())
_SCRIPT_RUNNERS = frozenset("npm pnpm yarn bun make just task".split())
_COSMETIC = frozenset("-v -vv -q -x -s --verbose --quiet --silent --no-color 2>&1".split())
# These succeed by doing less.
_EVADING = frozenset("-k --deselect --ignore --exclude --grep --collect-only --exit-zero".split())
_DRASTIC = (
    r"\b(?:sudo|rm|curl|wget|chmod)\b|\s-f\b"
    r"|--(?:force|no-verify|hard|insecure|break-system|no-check|no-gpg|skip)"
)


class Failure:
    """`tag` is the same whenever the error recurs; `label` names it for a reader."""

    def __init__(self, command: str, output: str) -> None:
        line = _error_line(output)
        general = re.sub(r"[^\s'\"]*[/\\]|\b(?:0x[0-9a-f]+|[0-9a-f]{7,}|\d[\d.]*m?s?)\b", " ", line)
        words = re.findall(r"\w+", re.sub(r"^\S*sh: (?:line \d+: )?", "", general).lower())
        if len(words) < 4:  # "Error 1" could be any program's
            words.append(_program(command.split()))
        self.tag = f"error-{fingerprint(' '.join(words))[-8:]}" if line else ""
        quoted = r"(?<=['\"`])@?\w{1,20}(?:[./-]\w{1,20})?(?=['\"`])"
        names = re.findall(rf"{_NAMED_ERROR}|(?i:{_PHRASES})", line)[:2]
        self.label = " ".join([*names, *re.findall(quoted, line)[: bool(names)]])


def _error_line(output: str) -> str:
    plain = re.sub(r"\x1b\[[\d;]*m|^Exit code \d+", "", output)
    lines = [line.strip()[:300] for line in plain.split("\n") if line.strip()]
    telling = (line for pattern in _ERROR_LINES for line in lines if re.search(pattern, line))
    return next(telling, lines[-1] if lines else "")


def _program(words: list[str]) -> str:
    return next((word for word in words if "=" not in word), "")


def _words(command: str) -> list[str]:
    return [word for word in command.split() if word not in _COSMETIC]


def only_looks(command: str) -> bool:
    """Whether the command can have repaired nothing."""
    if re.search(r"(?<![2&])>|\s-i\b|\s-(?:delete|exec)\b", command):
        return False
    steps = [step.split() for step in re.split(r"&&|[;|\n]", command) if step.strip()]
    return all(
        _program(step) in _LOOKING
        or _LOOKING_WITH.intersection(step)
        or step[1:] in (["-v"], ["-V"], ["version"], ["ps"], ["ls"], ["branch"], ["freeze"])
        for step in steps
    )


def is_changed_form(failed: str, worked: str) -> bool:
    """The same job done another way: not a retry, another job, or a part of the job."""
    old, new = _words(failed), _words(worked)
    hides_status = any(worked.count(mark) > failed.count(mark) for mark in "|;")
    edits = re.search(r"\b(?:sed|perl) -\w*i|\b(?:patch|git (?:apply|stash|checkout))\b", worked)
    if sorted(old) == sorted(new) or hides_status or edits or only_looks(worked):
        return False
    added = [word for word in new if word not in old]
    if _EVADING.intersection(word.partition("=")[0] for word in added):
        return False
    if "&&" in old and "&&" in new and old[0] == new[0] == "cd" and old[:3] == new[:3]:
        old, new = old[3:], new[3:]
    program = _program(old)
    if not program:
        return False
    rest = old[old.index(program) :]
    operands = [b for a, b in zip(rest, rest[1:]) if "-" not in (a[0], b[0])]
    if not set(operands) <= set(new):
        return False
    if program not in new:  # python3 for python, ./gradlew for gradle, pnpm for npm
        same_arguments = len(rest) > 1 and new[1 - len(rest) :] == rest[1:]
        alike = any(program in word or word.rpartition("/")[2] in program for word in added)
        alike = alike or (same_arguments and {program, _program(new)} <= _SCRIPT_RUNNERS)
        return alike or (same_arguments and "-" not in rest[1][0] and len(rest) > 2)
    # Only naming a target, as in `pytest tests/one.py`, leaves out whatever failed.
    narrows = new[: len(old)] == old and not any(w[0] == "-" or "=" in w for w in added)
    return not narrows


def is_drastic(failed: str, worked: str) -> bool:
    """Whether it worked by overriding a safeguard, which should not become a habit unreviewed."""
    return bool(set(re.findall(_DRASTIC, worked)) - set(re.findall(_DRASTIC, failed)))


def lesson(failed: str, label: str, worked: str) -> str:
    return f"When `{failed}` failed{f' ({label})' if label else ''}, `{worked}` worked."
