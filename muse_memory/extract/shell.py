"""What a shell command is for: its job, whether it only reads, and how a retry differs."""

from __future__ import annotations

import re

from muse_memory.extract import shell_parser

LONGEST_READ = 2000
_QUIETING = (("2>&", "1"), ("2>", "/dev/null"))
_READ_ONLY = frozenset(
    "ls cat head tail grep rg find which type command pwd echo wc file stat env printenv tree nl"
    " diff test [ true ps lsof man cd sed sleep dir Get-Content Get-ChildItem printf readlink"
    " whoami id uname date df du free ss netstat pgrep jq sort uniq cut awk less whereis od xxd tr".split()
)
_READ_ONLY_WORDS = frozenset("status log diff show list --help --version --dry-run".split())
_QUERY_WORDS = frozenset("-v -V -h version ps ls branch freeze".split())
# How these failed is about the moment, not about the project.
_CHORES = frozenset("mkdir rm rmdir cp mv ln touch kill pkill tar unzip".split())
_SCRIPT_RUNNERS = frozenset("npm pnpm yarn bun make just task".split())
_INSTALLING = frozenset("install add i get".split())
_WRAPPER = r"(?:(?:env|time|nice|timeout \d+\w?|\w+=\S*) )+"
_COSMETIC = r"-v+|-q+|-[xs]|--(?:verbose|quiet|silent|debug|no-color|no-header)|--(?:tb|color)=.*"
# These succeed by doing less, or by changing what was being checked.
_EVADING = (
    r"-k|-t|-run|--(?:deselect|ignore|exclude|grep|filter|lf|last-failed|lib|no-run|collect-only)"
    r"|--ignore-missing.*|--exit-zero|--passWithNoTests|--fix|--write|--(?:snapshot-)?update.*"
    r"|-DskipTests|not .*"
)
_DRASTIC = (
    r"\b(?:sudo|rm|curl|wget|chmod|SKIP\w*|HUSKY|\w*(?:NO_VERIFY|UNAUTHORIZED))\b"
    r"|\s-f(?! \S*\.\w)\b|(?<=commit) -n\b|\s-D\b"
    r"|--(?:force|no-verify|hard|insecure|break-system|no-check|no-gpg|skip|ignore)"
)


def _steps(command: str) -> list[tuple[str, list[str]]]:
    """Each simple command's words, with the operator before it."""
    steps = []
    for step in shell_parser.read(command[:LONGEST_READ]):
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


def _only_prints(step: list[str]) -> bool:
    """Whether it is a line of code that only prints something."""
    is_code = re.match(r"\S*(?:python[\d.]* -c|node -[ep]) ", " ".join(_bare(step)))
    return bool(is_code) and not re.search(
        r"write|open\(|remove|link|mkdir|process|system", step[-1]
    )


def _writes(command: str) -> bool:
    return bool(re.search(r"(?<![2&=-])>(?! ?/dev/null|[&=])|\s-(?:delete|exec)\b", command))


def is_read_only(command: str) -> bool:
    """Whether the command can have repaired nothing."""
    if len(command) > 2000 or _writes(command) or re.search(r"\bsed\b.* -i", command):
        return False
    return all(_only_reads(step) or _only_prints(step) for _, step in _steps(command))


def job(command: str) -> list[str]:
    """The step that the command is run for: the last that does more than look."""
    doing = [step for _, step in _steps(command) if not _only_reads(step)]
    return _bare(doing[-1]) if doing else []


def _key_words(command: str) -> list[str]:
    """All that could have made a difference."""
    steps = (step for _, step in _steps(command) if step[:1] == ["cd"] or not _only_reads(step))
    return sorted(
        word
        for step in steps
        for word in {*_bare(step), *(w for w in step if re.match(r"\w+=", w))}
    )


def hides_status(command: str) -> bool:
    """Whether the exit status may be that of something after the job."""
    steps = _steps(command)
    last = max((n for n, (_, step) in enumerate(steps) if not _only_reads(step)), default=0)
    return steps[last][0] == "||" or any(operator != "&&" for operator, _ in steps[last + 1 :])


def _ignores_failure(command: str) -> bool:
    """A pipe still lets the error be read. These leave no sign of how the job went."""
    return any(operator in ("||", "&") for operator, _ in _steps(command))


def is_changed_form(failed: str, worked: str, unknown: str = "") -> bool:
    """The same job done another way: not a retry, another job, or a part of the job.

    `unknown` is a word of the failed command that its error said does not exist.
    """
    old, new = job(failed), job(worked)
    edits = re.search(r"\b(?:sed|perl) -\w*i|\b(?:patch|git (?:add|apply|stash))\b", worked)
    if not (old and new) or old[0] in _CHORES or new[0] in _CHORES or edits or _writes(worked):
        return False
    is_retry = _key_words(failed) == _key_words(worked)
    if is_retry or _ignores_failure(worked) or _does_less(old, new):
        return False
    if unknown and old[1:] == new and new[0] == unknown:  # a wrapper that was in the way
        return True
    if unknown.startswith("-") and unknown not in new and old[0] == new[0]:
        return _operands(old) == _operands(new) or old[-1] == new[-1]
    if unknown in old and unknown not in new and old[0] == new[0]:
        gone, added = ([w for w in a if w not in (*b, "run")] for a, b in ((old, new), (new, old)))
        if len(gone) == len(added) == 1 and _are_alike(unknown, added[0]):
            return True
    arguments = _arguments_in(new, old)
    if arguments is None or not set(map(_name, _operands(old))) <= set(map(_name, arguments)):
        return False
    return old[:1] + arguments != new or not _narrows(old, new)


def _does_less(old: list[str], new: list[str]) -> bool:
    added = [word.partition("=")[0] for word in new if word not in old]
    stops_checking = "--check" in old and "--check" not in new
    accepts_snapshots = "-u" in added and bool({"test", "jest", "vitest"}.intersection(new))
    installs = _INSTALLING.intersection(added) and len(new) > len(old)
    evades = any(re.fullmatch(_EVADING, word) for word in added)
    return bool(stops_checking or accepts_snapshots or installs or evades)


def _operands(words: list[str]) -> list[str]:
    """What the program works on. A word after an option is taken for that option's value."""
    takes_none = ("-m", "-c", "-e")  # a module, code or a message is itself the job
    return [
        word
        for before, word in zip(words, words[1:])
        if word[0] != "-" and (before[0] != "-" or before in takes_none)
        if not (word == "run" and words[0] in _SCRIPT_RUNNERS)
    ]


def _name(word: str) -> str:
    """`scripts/seed.py`, `./scripts/seed.py` and `scripts.seed` name one thing."""
    return word.removeprefix("./").removesuffix(".py").rstrip("/").replace("/", ".")


def _arguments_in(new: list[str], old: list[str]) -> list[str] | None:
    """What follows the old program, or its stand-in, in the new command."""
    for place, word in enumerate(new):
        if _program(word) == _program(old[0]) or "-".join(new[place - 1 : place + 1]) == old[0]:
            return new[place + 1 :]
    operands = _operands(old)
    both_run_scripts = {old[0], new[0]} <= _SCRIPT_RUNNERS and operands == _operands(new)
    same_arguments = len(old) > 1 and new[1 - len(old) :] == old[1:] and old[1][0] != "-"
    names_script = len(old) > 2 or (old[0].startswith(("node", "python")) and len(new) > 2)
    return new[1:] if both_run_scripts or (same_arguments and names_script) else None


def _program(word: str) -> str:
    """The same for python3 and python, ./gradlew and gradle, gmake and make."""
    return re.sub(r"^.*[/\\]|(?:[\d.]+|w|\.exe)$|^g(?=make)", "", word)


def _narrows(old: list[str], new: list[str]) -> bool:
    """Naming a target, as in `pytest tests/one.py`, leaves out whatever failed."""
    added = [word for word in new if word not in old]
    if (
        old[0] == new[0]
        and any("/" in word and word[0] != "-" for word in added)
        and "-" not in "".join(added)
    ):
        return True
    if len(new) <= len(old) or not added or any(w[0] in "-+" or "=" in w for w in added):
        return False
    is_subcommand = old[1:] == new[2:] and added[0].isalpha()  # `ruff check .` for `ruff .`
    return not (is_subcommand and len(old) > 1 and old[0] not in _SCRIPT_RUNNERS)


def _are_alike(one: str, other: str) -> bool:
    from difflib import SequenceMatcher

    usual = {one, other} in ({"test", "check"}, {"master", "main"}, {"start", "dev"})
    contained = one in other or other in one
    return usual or contained or (len(one) > 4 and SequenceMatcher(None, one, other).ratio() > 0.8)


def is_drastic(failed: str, worked: str) -> bool:
    """Whether it worked by overriding a safeguard, which should not become a habit unreviewed."""
    return bool(set(re.findall(_DRASTIC, worked)) - set(re.findall(_DRASTIC, failed)))
