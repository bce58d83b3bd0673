"""What solved a failure, judged from the steps of a turn. A lesson quotes only the agent's commands."""

from __future__ import annotations

import re

from muse_memory.extract import shell
from muse_memory.extract.failures import BAD_OPTION, CODE, ENVIRONMENT, MISSING, UNMATCHED_GLOB
from muse_memory.extract.turn import Step, Turn

LONGEST_COMMAND = 100
# Steps that prepare a checkout, and can be run again without harm.
_PREPARING = r"install|ci|sync|build|compile|generate|codegen|gen|bootstrap|setup|tidy|restore|fix|format|fmt"
_SETTINGS = (
    r"(?:^|/)(?:\.[\w.-]+|[\w.-]*config[\w.-]*|conftest\.py|package\.json|Makefile|Dockerfile"
    r"|requirements\S*\.txt|go\.mod|pom\.xml|[\w.-]+\.(?:toml|ini|cfg|ya?ml|gradle))$"
)
_DETAIL = r".*[/\\ ].*|.*\w\.\w{1,4}|#?\d+|[0-9a-f]{7,40}"
# What follows one of these is the folder or the script itself, and no detail.
_BEFORE_A_NAME = r"cd|&&|source|\S*(?:python[\d.]*|node|ruby|sh)"
_LASTING_FOLDERS = ("/usr/", "/opt/", "/bin/", "/snap/")


class Fix:
    """`text` is empty where only the agent can say what the fix was.

    One that is not `certain` becomes so when the same text solves the same error in another session.
    """

    def __init__(self, failure: Step, text: str = "", *, certain: bool = False) -> None:
        self.failure, self.text, self.certain = failure, text, certain
        self.is_drastic = False  # it overrides a safeguard, so it is never filed unreviewed
        self.is_routine = False  # the code was wrong, and was put right


def fixes_by(turn: Turn, passed: Step) -> list[Fix]:
    """The open failures that this command, by passing, shows to be solved."""
    found: dict[str, Fix] = {}
    for at, failure in enumerate(turn.steps):
        if failure.signature and not failure.is_solved:
            between = [step for step in turn.steps[at + 1 :] if not step.signature]
            if fix := _fix(failure, between, passed.command):
                found.setdefault(failure.signature, fix)  # later tries are not the usual way
    return list(found.values())


def _fix(failure: Step, between: list[Step], worked: str) -> Fix | None:
    edited = [step.edited for step in between if step.edited]
    repairs = [step.command for step in between if not shell.is_read_only(step.command)]
    went_home = worked.startswith("cd . ") and failure.cause == ENVIRONMENT
    if went_home and not (edited or repairs) and shell.runs_again(failure.command, worked):
        text = (
            f"Run `{in_brief(failure.command)}` from the project's root, since it failed elsewhere"
        )
        return Fix(failure, f"{text}{label_of(failure)}.", certain=True)
    if shell.is_changed_form(failure.command, worked, failure.unknown):
        return Fix(failure) if edited or repairs or went_home else _another_way(failure, worked)
    if not shell.runs_again(failure.command, worked):
        return None
    if edited:
        fix = Fix(failure)
        is_setting = any(re.search(_SETTINGS, path) for path in edited)
        fix.is_routine = failure.cause == CODE and not is_setting
        return fix
    preparing = [command for command in repairs if _prepares(command)]
    if len(set(preparing)) == 1 and preparing[0] == repairs[0]:
        (failed,), (first,) = _quotable(failure.command), _quotable(preparing[0])
        text = f"Run `{first}` before `{failed}`, which failed without it{label_of(failure)}."
        # Something was missing, one step provided it, and the very same command then passed.
        certain = failure.cause != CODE and len(repairs) == 1 and "install" in first
        return Fix(failure, text, certain=certain) if failed and first else Fix(failure)
    return Fix(failure) if repairs else None  # a plain retry teaches nothing


def _another_way(failure: Step, worked: str) -> Fix:
    failed, changed = _quotable(failure.command, worked)
    if not (failed and changed) or failed == changed:
        return Fix(failure)
    text = f"Use `{changed}`, not `{failed}`, which failed{label_of(failure)}."
    # With other arguments, it may have passed by doing something else.
    is_same_work = failure.cause == MISSING and shell.job(worked)[1:][-1:] in (
        [],
        shell.job(failure.command)[-1:],
    )
    fix = Fix(failure, text, certain=failure.cause == ENVIRONMENT or is_same_work)
    fix.is_drastic = shell.is_drastic(failure.command, worked)
    return fix


def evident_fix(failure: Step) -> str:
    """The lesson of an error that itself says what to do otherwise."""
    program = failure.command.partition(" ")[0].rpartition("/")[2]
    if failure.cause != ENVIRONMENT:
        return ""
    if failure.label.startswith(UNMATCHED_GLOB):
        return (
            "Quote globs in zsh, or use `find`: the shell aborts a command whose glob matches "
            f"nothing ({UNMATCHED_GLOB})."
        )
    bad_option = re.match(BAD_OPTION, failure.label, re.IGNORECASE)
    if bad_option and failure.unknown and failure.command.split()[1:2] == [failure.unknown]:
        return f"Do without `{program} {failure.unknown}`, which fails here ({bad_option[0]})."
    return ""


def label_of(failure: Step) -> str:
    return f" ({failure.label})" if failure.label else ""


def _prepares(command: str) -> bool:
    """As `npm install` and `make build` do. Installing one named package is a repair that lasts."""
    words = [word for word in shell.job(command) if not word.startswith("-")]
    return len(words) > 1 and bool(re.fullmatch(rf"(?:\w+[:-])?(?:{_PREPARING})", words[-1]))


def _quotable(*commands: str) -> list[str]:
    """The commands without the files, numbers and messages that they share: the task's details.

    One that still holds a place on this machine, or that a line cannot quote, comes back empty.
    """
    split = [shell.without_filters(command) for command in commands]
    quoted = []
    for words in split:
        kept = [
            word
            for at, word in enumerate(words)
            if not (at and re.fullmatch(_DETAIL, word) and all(word in other for other in split))
            or (
                re.fullmatch(_BEFORE_A_NAME, words[at - 1])
                and (word[0] != "/" or words[at - 1] == "cd")
            )
        ]
        text = shell.joined(kept)
        paths = re.findall(r"(?<![\w.~/*)}])(?:/|[A-Z]:\\)[^\s'\"]+", text)
        is_local = any(not path.startswith(_LASTING_FOLDERS) for path in paths)
        fits = len(text) <= LONGEST_COMMAND and text.isprintable() and "`" not in text
        quoted.append(text if fits and not is_local else "")
    return quoted


def in_brief(command: str) -> str:
    """The command without the task's details or, failing that, just its program."""
    words = shell.job(command) or command.split()
    return _quotable(command)[0] or "".join(words[:1]).rpartition("/")[2][:40]
