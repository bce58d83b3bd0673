"""What a shell command is for: its job, whether it only reads, and whether it is drastic."""

from __future__ import annotations

import re

from muse_memory.shell import parser

LONGEST_READ = 2000
_QUIETING = (("2>&", "1"), ("2>", "/dev/null"))
_READ_ONLY = frozenset(
    "ls cat head tail grep rg find which type command pwd echo wc file stat env printenv tree nl"
    " diff test [ true ps lsof man cd sed sleep dir Get-Content Get-ChildItem printf readlink"
    " whoami id uname date df du free ss netstat pgrep jq sort uniq cut awk less whereis od xxd tr".split()
)
_READ_ONLY_WORDS = frozenset("status log diff show list --help --version --dry-run".split())
_QUERY_WORDS = frozenset("-v -V -h version ps ls branch freeze".split())
_WRAPPER = r"(?:(?:env|time|nice|timeout \d+\w?|\w+=\S*) )+"
_COSMETIC = r"-v+|-q+|-[xs]|--(?:verbose|quiet|silent|debug|no-color|no-header)|--(?:tb|color)=.*"
# What overrides a safeguard, in a command or in a note that advises one.
_DRASTIC = (
    r"\b(?:sudo|doas|SKIP\w*=|HUSKY=|\w*(?:NO_VERIFY|UNAUTHORIZED)\w*|hooksPath|sslVerify)"
    r"|\brm -\w*[rR]|\bchmod (?:-R )?(?:0?777|a\+w)|\| ?(?:ba|z)?sh\b|\bcurl (?:\S+ ){0,9}-k\b"
    r"|\b(?:push|add|clean|checkout|switch|tag|worktree|rm) (?:[^\s`]+ ){0,9}?-[a-z]?f[a-z]{0,2}\b"
    r"|\bpush \S+ \+\w|\bcommit (?:[^\s`]+ ){0,9}?-n\b|\bbranch (?:[^\s`]+ ){0,9}?-D\b|`-[Df]`"
    r"|--(?:force|no-verify|hard|insecure|break-system|no-check|no-gpg|admin|dangerously)"
    r"|\b[Ff]orce[- ](?:push|delet)"
)


def _steps(command: str) -> list[tuple[str, list[str]]]:
    """Each simple command's words, with the operator before it."""
    steps = []
    for step in parser.read(command[:LONGEST_READ]):
        redirects = (pair for pair in step.redirects if pair not in _QUIETING)
        # Quotes inside a word stay: in `--include='*.go'` they may be the whole fix.
        words = [
            raw if "=" in raw and raw[0] == "-" else word
            for word, raw in zip(step.words, step.written)
        ]
        words = [*words, *(word for pair in redirects for word in pair)]
        steps.append((step.operator, [word.partition("<<")[0] or "''" for word in words]))
    return steps


def commands(command: str) -> list[list[str]]:
    """Each simple command, from its program on."""
    return [_bare(step) for _, step in _steps(command) if step]


def joined(words: list[str]) -> str:
    return " ".join(f"'{word}'" if " " in word else word for word in words)


def failing_step(command: str, error: str) -> list[str]:
    """The part of a command that met an error: the program that reports it, or else the job."""
    speaker = error.partition(": ")[0].rpartition("/")[2]
    steps = list(filter(None, commands(command)))
    named = (step for step in steps if step[0].rpartition("/")[2] == speaker)
    return next(named, None) or (without_filters(command) if job(command) else [*steps, []][0])


def without_filters(command: str) -> list[str]:
    """The command's words, less the steps that only look, such as a closing `| tail`."""
    words: list[str] = []
    for operator, step in _steps(command):
        goes_elsewhere = step[:1] == ["cd"] and step[1:] != ["."]
        if goes_elsewhere or not _only_reads(step):
            words += [operator, *step] if words else step
    return words


def runs_again(failed: str, command: str) -> bool:
    """Whether the command has the failed one's job among its steps."""
    wanted = job(failed)
    is_commit = wanted[:2] == ["git", "commit"]  # whatever its message
    length = 2 if is_commit else None
    return bool(wanted) and any(step[:length] == wanted[:length] for step in commands(command))


def _bare(words: list[str]) -> list[str]:
    """From the program on, without what only changes the output."""
    wrapper = re.match(_WRAPPER, " ".join(word.replace(" ", "") for word in words))
    rest = words[wrapper[0].count(" ") if wrapper else 0 :]
    return rest[:1] + [word for word in rest[1:] if not re.fullmatch(_COSMETIC, word)]


def _only_reads(step: list[str]) -> bool:
    program = "".join(_bare(step)[:1])
    asks = len(step) == 2 and step[1] in _QUERY_WORDS and not program.endswith("test")
    return not program or program in _READ_ONLY or asks or not _READ_ONLY_WORDS.isdisjoint(step)


def _writes(command: str) -> bool:
    return bool(re.search(r"(?<![2&=-])>(?! ?/dev/null|[&=])|\s-(?:delete|exec)\b", command))


def is_read_only(command: str) -> bool:
    """Whether the command can have repaired nothing."""
    if len(command) > 2000 or _writes(command) or re.search(r"\bsed\b.* -i", command):
        return False
    return all(_only_reads(step) for _, step in _steps(command))


def job(command: str) -> list[str]:
    """The step that the command is run for: the last that does more than look."""
    doing = [step for _, step in _steps(command) if not _only_reads(step)]
    return _bare(doing[-1]) if doing else []


def hides_status(command: str) -> bool:
    """Whether the exit status may be that of something after the job."""
    steps = _steps(command)
    last = max((n for n, (_, step) in enumerate(steps) if not _only_reads(step)), default=0)
    return steps[last][0] == "||" or any(operator != "&&" for operator, _ in steps[last + 1 :])


def drastic_part(text: str, failed: str = "") -> str:
    """What in it overrides a safeguard, unless the `failed` command did so too."""
    already = re.findall(_DRASTIC, failed)
    return next((part for part in re.findall(_DRASTIC, text) if part not in already), "")


def is_same_work(failed: str, command: str) -> bool:
    """Whether the command does the failed one's job, perhaps in another way, and no other part of it."""
    old, new = job(failed), job(command)
    ours, theirs = ({parser.program(word.rstrip("/")) for word in each} for each in (old, new))
    if runs_again(failed, command):
        return True
    if any("/" in word and parser.program(word.rstrip("/")) not in ours for word in new[1:]):
        return False
    return 2 * len(ours & theirs) >= max(len(ours), len(theirs), 1) or bool(ours and ours <= theirs)
