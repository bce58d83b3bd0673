"""Whether a command failed, and a signature that is the same whenever that error recurs.

Stored fixes are tagged with their signatures, so the way that one is made must stay as it is.
"""

from __future__ import annotations

import re
from itertools import takewhile

from muse_memory.shell import jobs
from muse_memory.store.files import fingerprint

TAG_PREFIX = "error-"
_MOST_SIGNATURES = 4

_BAD_OPTION = (
    r"(?:illegal|invalid|unknown|unrecognized|unexpected|no such) (?:option|flag|argument)"
)
_UNMATCHED_GLOB = "no matches found"
# The network, a lock or an interruption: it teaches nothing.
_TRANSIENT = (
    r"could not resolve host|\benotfound|eai_again|econnreset|etimedout|connection reset"
    r"|network is unreachable|network error|error connecting|tls handshake|i/o timeout|rate limit"
    r"|temporary failure|bad gateway|service unavailable|http 5\d\d|index\.lock|unexpected eof$"
    r"|connection timed out|dial tcp(?!.*(?:localhost|127\.0\.0\.1))"
    r"|tool_use_error|interrupted by user|tool use was rejected|user doesn't want"
)
# This machine or checkout works otherwise than the agent assumed.
_ENVIRONMENT = (
    rf"command not found|is not recognized as|{_BAD_OPTION}|{_UNMATCHED_GLOB}|bad substitution"
    r"|(?:unknown|unrecognized|no such|invalid) (?:sub)?command|invalid choice|missing script"
    r"|script not found|no rule to make target|permission denied|operation not permitted"
    r"|externally-managed-environment|could not (?:locate|find) executable|event not found"
    r"|must (?:specify|be specified|be set)|is not set|not a (?:tty|terminal)|/dev/tty"
    r"|is (?:being )?deprecated|already (?:checked out|used by worktree)|paths are ignored"
    r"|(?:hook|pre-commit script|pre-push script) (?:failed|declined)|shell quoting|parse error near"
    r"|requires (?:python|node|go|java|ruby)|unsupported engine|not a git repository|: not found$"
    r"|could not resolve to a|unknown (?:json )?field|doesn't accept argument|not authorized"
)
_MISSING = (
    r"no module named|cannot find (?:module|package)|module not found|connection refused"
    r"|econnrefused|address already in use|out of memory|is not installed|could not find"
)
# The line that says most about a failure is the first to match the earliest of these.
_EXCEPTION = r"(?:E\s+)?[\w.]*(?:Error|Exception): "
_ERROR_LINES = (  # in lower case, which is much faster than ignoring case
    f"{_ENVIRONMENT}|{_MISSING}",
    r"no such file|timed out|not found",
    r"\b(?:error|fatal|err!|panic|cannot|unable to|failed)\b",
)
# Commands that are echoed, listed source, tests that passed, and counts.
_NO_ERROR = r"[$>+] |\d+ ?[|│:]|.*(?:\(pass\)|✓|✔|PASSED)|.*\b0 (?:errors?|failed)"
_SHELL = r"^(?:\S*sh|\(eval\)):(?: ?(?:line )?\d+:)? "
# Where a pipe hides the exit status, only lines of these forms show a failure.
_REPORT = (
    r"(?:\w+ )?(?:[Ee]rror|ERROR|fatal|ERR!)(?:\[\w+\])?:|npm (?:ERR!|error) |\S+: error\b"
    r"|\S+ - error |\S+\.go:\d+:\d+: |(?:E\s+)?[\w.]*(?:Error|Exception): |make: \*\*\*"
)
_SUCCESS = r"\b0 fail|\b\d+ passed(?!.*fail)|^OK$"
# What differs between two runs that meet the same error: folders, ids, times and counts.
_VARYING = (
    r"[^\s'\"]*[/\\]|\b(?:[0-9a-f]{4,}-){4}[0-9a-f]+|\b(?:0x[0-9a-f]+|[0-9a-f]{7,})\b"
    r"|(?:\b\w{3} ){0,2}[\d-]*T? ?\d\d:\d\d[\d:.]*Z?|(?<!HTTP )(?<!status )\b\d[\d.]*m?s?\b"
)
_UNKNOWN = (
    r"(?i)no rule to make|missing script|no such|not found|unknown|unrecognized|invalid choice"
    r"|(?:does|did) not (?:match|exist)|(?:can't|cannot|couldn't) (?:find|open|locate)"
)


class Failure:
    """`lines` are those that say most about it, and `command` is the part of the command that met it.

    `signatures` are for finding a lesson: cut output may show another line of the same failure.
    """

    def __init__(self, command: str, lines: list[str]) -> None:
        line = lines[0] if lines else ""
        words = jobs.failing_step(command, line)
        self.command, self.lines = jobs.joined(words), lines
        self.signatures = [_signature(each, words) for each in lines[:_MOST_SIGNATURES] or [""]]
        self.signature = self.signatures[0]
        unknown = _unknown(line, words)
        # How a note about this very mistake would quote it.
        is_next = unknown and words[1:2] == [unknown]
        self.quoted = f"`{words[0].rpartition('/')[2]} {unknown}" if is_next else ""
        self.form = _always_failing_form(line, words, unknown)


def _always_failing_form(line: str, words: list[str], unknown: str) -> str:
    """The words with which any command would fail here, if the error names them."""
    name = re.escape("".join(words[:1]))
    missing = (
        rf"(?:^|[ '])(?:{name}(?:: (?:command )?not found|' is not recognized)|not found: {name}$)"
    )
    if words and re.search(missing, line):
        return words[0]
    is_refused = re.search(
        rf"(?i){_BAD_OPTION}|(?:unknown|unrecognized|no such) (?:sub)?command", line
    )
    if not is_refused or unknown not in words[1:]:
        return ""
    subcommands = takewhile(str.isalpha, words[1 : words.index(unknown, 1)][:2])
    return " ".join([words[0], *subcommands, unknown])[:100]


def failure_in(command: str, output: str, *, failed: bool) -> Failure | None:
    """`failed` is what the exit status says, which a pipe or a later command may have hidden."""
    plain = re.sub(r"\x1b\[[\d;]*m|^Exit code \d+", "", output)
    lines = [line.strip()[:300] for line in plain.split("\n") if line.strip()]
    lines = [line for line in lines if not re.match(_NO_ERROR, line)]
    only_looks = jobs.is_read_only(command)
    if only_looks or not failed:
        # Such a command prints other programs' errors as data, and `grep` fails to say "none".
        misuse = [line for line in lines if _is_misuse(line, command)]
        misuse = misuse or _usage(lines, command)
        is_hidden = not only_looks and jobs.hides_status(command)
        if misuse or not is_hidden or any(re.search(_SUCCESS, line) for line in lines[-8:]):
            return Failure(command, misuse) if misuse else None
        lines = [line for line in lines if re.match(_REPORT, line)]
        if not lines:
            return None
    telling = [line for line in lines if re.match(_EXCEPTION, line)]
    telling += [line for each in _ERROR_LINES for line in lines if re.search(each, line.lower())]
    failure = Failure(command, list(dict.fromkeys(telling)) or lines[-1:])
    first = telling[:3] or lines[:3]
    is_transient = any(re.search(_TRANSIENT, line.lower()) for line in first)
    return failure if failure.signature and not is_transient else None


def is_of_environment(error: str) -> bool:
    """As opposed to the code that is being worked on, as far as the words show."""
    return bool(re.search(f"{_ENVIRONMENT}|{_MISSING}", error.lower()))


def _usage(lines: list[str], command: str) -> list[str]:
    """A program that prints its usage unasked was called wrongly, whatever its exit status."""
    job = jobs.job(command)
    if not job or {"-h", "--help", "help", "-?"}.intersection(job):
        return []
    return [line for line in lines[:3] if line.lower().startswith("usage:")][:1]


def _is_misuse(line: str, command: str) -> bool:
    """Whether the shell, or a program in this very command, says that it was called wrongly."""
    if not re.search(_ENVIRONMENT, line.lower()):
        return False
    words = [word.rpartition("/")[2] for step in jobs.commands(command) for word in step]
    speaker = line.partition(": ")[0].rpartition("/")[2]
    if re.match(_SHELL, line):
        return _UNMATCHED_GLOB in line or any(
            word in words for word in line.replace(":", "").split()
        )
    if speaker == "error":
        return any(f"'{word}'" in line for word in words)
    return speaker in words and "ermission denied" not in line and "not permitted" not in line


def _signature(line: str, command: list[str]) -> str:
    # A test runner puts the failing test's name before the exception.
    core = re.sub(r"^.*?(?=\b[A-Z]\w+(?:Error|Exception): )", "", line)
    core = re.sub(rf"{_SHELL}|\bcommand(?= not found)|(?<={_UNMATCHED_GLOB}).*", "", core)
    words = re.findall(r"\w+", re.sub(_VARYING, " ", core).lower())
    if len(words) < 4 and " found" not in line:  # "Error 1" could be any program's
        words += command[:1] if line else command
    return f"{TAG_PREFIX}{fingerprint(' '.join(sorted(words)))[-8:]}" if words else ""


def _unknown(line: str, command: list[str]) -> str:
    if named := re.search(rf"(?i){_BAD_OPTION}[\s:'\"`-]*([\w-]+)", line):
        return next((w for w in command if w[0] == "-" and w.strip("-") == named[1]), "")
    named_words = (
        w for w in reversed(command[1:]) if re.search(rf"(?<!\w){re.escape(w)}(?!\w)", line)
    )
    return next(named_words, "") if re.search(_UNKNOWN, line) else ""
