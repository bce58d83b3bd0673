"""Whether a command failed, and a signature that is the same whenever that error recurs.

Of the output only a hash and a few names are kept, never a sentence, so nothing that a tool prints
can become an instruction.
"""

from __future__ import annotations

import re
from itertools import takewhile

from muse_memory.extract import shell
from muse_memory.store.files import fingerprint

# What an error comes from.
ENVIRONMENT = "environment"  # this machine or checkout works otherwise than the agent assumed
MISSING = "missing"  # something is not installed, built or running
CODE = "code"  # the work in progress, as far as the words show
TRANSIENT = "passing"  # the network, a lock or an interruption: it teaches nothing

TAG_PREFIX = "error-"
_MOST_SIGNATURES = 4

BAD_OPTION = r"(?:illegal|invalid|unknown|unrecognized|unexpected|no such) (?:option|flag|argument)"
UNMATCHED_GLOB = "no matches found"
_CAUSES = {
    TRANSIENT: (
        r"could not resolve host|\benotfound|eai_again|econnreset|etimedout|connection reset"
        r"|network is unreachable|network error|error connecting|tls handshake|i/o timeout|rate limit"
        r"|temporary failure|bad gateway|service unavailable|http 5\d\d|index\.lock|unexpected eof$"
        r"|connection timed out|dial tcp(?!.*(?:localhost|127\.0\.0\.1))"
        r"|tool_use_error|interrupted by user|tool use was rejected|user doesn't want"
    ),
    ENVIRONMENT: (
        rf"command not found|is not recognized as|{BAD_OPTION}|{UNMATCHED_GLOB}|bad substitution"
        r"|(?:unknown|unrecognized|no such|invalid) (?:sub)?command|invalid choice|missing script"
        r"|script not found|no rule to make target|permission denied|operation not permitted"
        r"|externally-managed-environment|could not (?:locate|find) executable|event not found"
        r"|must (?:specify|be specified|be set)|is not set|not a (?:tty|terminal)|/dev/tty"
        r"|is (?:being )?deprecated|already (?:checked out|used by worktree)|paths are ignored"
        r"|(?:hook|pre-commit script|pre-push script) (?:failed|declined)|shell quoting|parse error near"
        r"|requires (?:python|node|go|java|ruby)|unsupported engine|not a git repository|: not found$"
        r"|could not resolve to a|unknown (?:json )?field|doesn't accept argument|not authorized"
    ),
    MISSING: (
        r"no module named|cannot find (?:module|package)|module not found|connection refused"
        r"|econnrefused|address already in use|out of memory|is not installed|could not find"
    ),
}
_PHRASES = f"{_CAUSES[ENVIRONMENT]}|{_CAUSES[MISSING]}"
_NAMED_ERROR = r"\b[A-Z]\w{1,30}(?:Error|Exception)\b|\bE(?!RR)[A-Z]{4,14}\b|\b[A-Z]{1,3}\d{3,5}\b"
# The line that says most about a failure is the first to match the earliest of these.
_ERROR_LINES = (
    r"^(?:E\s+)?[\w.]*(?:Error|Exception): ",
    rf"(?i:{_PHRASES})",
    r"(?i:no such file|timed out|not found)",
    r"(?i)\b(?:error|fatal|err!|panic|cannot|unable to|failed)\b",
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
    """`label` names the error for a reader, and `command` is the part of the command that met it.

    `unknown` is the argument or option that the error says does not exist, if there is one.
    `signatures` are for finding a lesson: cut output may show another line of the same failure.
    """

    def __init__(self, command: str, lines: list[str]) -> None:
        line = lines[0] if lines else ""
        words = shell.failing_step(command, line)
        self.command = shell.joined(words)
        self.signatures = [_signature(each, words) for each in lines[:_MOST_SIGNATURES] or [""]]
        self.signature = self.signatures[0]
        self.cause = next((c for c in _CAUSES if re.search(_CAUSES[c], line.lower())), CODE)
        quoted = r"(?<=['\"`])@?\w{1,20}(?:[./-]\w{1,20})?(?=['\"`])"
        names = re.findall(rf"{_NAMED_ERROR}|(?i:{_PHRASES})", line)[:2]
        self.label = " ".join([*names, *re.findall(quoted, line)[: bool(names)]]).strip(": ")
        self.unknown = _unknown(line, words)
        # How a note about this very mistake would quote it.
        is_next = self.unknown and words[1:2] == [self.unknown]
        self.quoted = f"`{words[0].rpartition('/')[2]} {self.unknown}" if is_next else ""
        self.form = _always_failing_form(line, words, self.unknown)


def _always_failing_form(line: str, words: list[str], unknown: str) -> str:
    """The words with which any command would fail here, if the error names them."""
    name = re.escape("".join(words[:1]))
    missing = (
        rf"(?:^|[ '])(?:{name}(?:: (?:command )?not found|' is not recognized)|not found: {name}$)"
    )
    if words and re.search(missing, line):
        return words[0]
    is_refused = re.search(
        rf"(?i){BAD_OPTION}|(?:unknown|unrecognized|no such) (?:sub)?command", line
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
    only_looks = shell.is_read_only(command)
    if only_looks or not failed:
        # Such a command prints other programs' errors as data, and `grep` fails to say "none".
        misuse = [line for line in lines if _is_misuse(line, command)]
        is_hidden = not only_looks and shell.hides_status(command)
        if misuse or not is_hidden or any(re.search(_SUCCESS, line) for line in lines[-8:]):
            return Failure(command, misuse) if misuse else None
        lines = [line for line in lines if re.match(_REPORT, line)]
        if not lines:
            return None
    telling = [line for pattern in _ERROR_LINES for line in lines if re.search(pattern, line)]
    failure = Failure(command, list(dict.fromkeys(telling)) or lines[-1:])
    first = telling[:3] or lines[:3]
    is_transient = any(re.search(_CAUSES[TRANSIENT], line.lower()) for line in first)
    return failure if failure.signature and not is_transient else None


def _is_misuse(line: str, command: str) -> bool:
    """Whether the shell, or a program in this very command, says that it was called wrongly."""
    if not re.search(_CAUSES[ENVIRONMENT], line.lower()):
        return False
    words = [word.rpartition("/")[2] for step in shell.commands(command) for word in step]
    speaker = line.partition(": ")[0].rpartition("/")[2]
    if re.match(_SHELL, line):
        return UNMATCHED_GLOB in line or any(
            word in words for word in line.replace(":", "").split()
        )
    if speaker == "error":
        return any(f"'{word}'" in line for word in words)
    return speaker in words and "ermission denied" not in line and "not permitted" not in line


def _signature(line: str, command: list[str]) -> str:
    # A test runner puts the failing test's name before the exception.
    core = re.sub(r"^.*?(?=\b[A-Z]\w+(?:Error|Exception): )", "", line)
    core = re.sub(rf"{_SHELL}|\bcommand(?= not found)|(?<={UNMATCHED_GLOB}).*", "", core)
    words = re.findall(r"\w+", re.sub(_VARYING, " ", core).lower())
    if len(words) < 4 and " found" not in line:  # "Error 1" could be any program's
        words += command[:1] if line else command
    return f"{TAG_PREFIX}{fingerprint(' '.join(sorted(words)))[-8:]}" if words else ""


def _unknown(line: str, command: list[str]) -> str:
    if named := re.search(rf"(?i){BAD_OPTION}[\s:'\"`-]*([\w-]+)", line):
        return next((w for w in command if w[0] == "-" and w.strip("-") == named[1]), "")
    named_words = (
        w for w in reversed(command[1:]) if re.search(rf"(?<!\w){re.escape(w)}(?!\w)", line)
    )
    return next(named_words, "") if re.search(_UNKNOWN, line) else ""
