"""Whether a command is the one that a guard names: its program, subcommand and flags."""

from __future__ import annotations

from muse_memory.search.globs import fits_stars
from muse_memory.shell.parser import is_assignment, layers, program, read

ANY, ALONE = "*", " alone"
# These take several tasks in any order, where others take one subcommand.
_TASK_RUNNERS = frozenset("make just gradle gradlew mvn mvnw rake rails sbt".split())
_SCRIPT_RUNNERS = ("npm", "pnpm", "yarn", "bun")
_LOOKING = frozenset(
    "echo printf grep egrep rg ag sed awk man cat head tail less ls cd find tree which".split()
)
_TAKE_FILES = ("rm", "git", "chmod", "chown", "cp", "mv", "sudo")  # to which * is the shell's
_ASKING = frozenset(("--help", "--version", "--dry-run"))
# Options that take a value, when they come before the subcommand.
_VALUED = frozenset(
    "-C -c -n -f -F -R -p --filter --prefix --cwd --dir --context --namespace --profile".split()
)
_BEFORE_TEXT = frozenset("-m -am --message --body --title --grep".split())
# The word after any other long option may be its value.
_SWITCHES = tuple(
    "--force --save --dev --global --hard --all --no- --yes --delete --recursive --set-upstream"
    " --cached --verbose --quiet --silent --upgrade --user --rebase --tags --rm --detach".split()
)
_SAME = {
    "git push": {"-f": "--force", "--mirror": "--force", "-d": "--delete", "-n": "--dry-run"},
    "git commit": {"-n": "--no-verify", "-a": "--all", "-F": "--file"},
    "git add": {"-A": "--all", "-f": "--force", "-n": "--dry-run"},
    "git clean": {"-f": "--force", "-n": "--dry-run"},
    "make": {"-n": "--dry-run", "--just-print": "--dry-run"},
    "rsync": {"-n": "--dry-run"},
    "rails": {"s": "server", "c": "console", "g": "generate"},
    "rm": {"-r": "--recursive", "-R": "--recursive", "-f": "--force"},
    **{name: {"i": "install", "-g": "--global"} for name in _SCRIPT_RUNNERS},
}
RESPELLING = ("rails", *_SCRIPT_RUNNERS)  # whose subcommands have short forms
_SKIPS_HOOKS = ("husky=0", "husky_skip_hooks=", "lefthook=0", "skip=", "core.hookspath=")


class Command:
    """`settings` are the variables that are set for it."""

    def __init__(self, words: list[str], settings: list[str], *, is_named: bool = False) -> None:
        if is_named and words[-1:] == [ANY] and len(words) > 1 and words[0] not in _TAKE_FILES:
            words = words[:-1]
        self.words, self.settings = words, settings
        self.written = "".join(words[:1]).removeprefix("./")
        self.program = program(self.written).lower()
        self.is_alone = False
        self.operands: list[str] = []
        self._values: dict[str, str] = {}  # operands that may be an option's value, and the option
        flags = self._read(is_named)
        self.job = " ".join([self.program, *self.operands[:1]])
        same = _SAME.get(self.job) or _SAME.get(self.program, {})
        self.flags = {same.get(flag, flag) for flag in flags}
        self.operands[:1] = [same.get(word, word) for word in self.operands[:1]]
        if words[1:] in (["-v"], ["-V"], ["-h"]) and self.program != "pytest" and not is_named:
            self.flags.add("--version")
        is_run = self.program in _SCRIPT_RUNNERS and self.operands[1:] and self.operands[0] == "run"
        # `bun run test` runs a script, and `bun test` does not.
        if is_run and (self.job != "bun run" or self.operands[1] not in ("test", "build")):
            del self.operands[0]
        if self.job in ("git commit", "git push") and not is_named:
            given = (*settings, *words[: words.index(self.operands[0])])
            if any(word.lower().startswith(_SKIPS_HOOKS) for word in given):
                self.flags.add("--no-verify")
        if self.job == "git push":
            if any(word.startswith("+") for word in self.operands):
                self.flags.add("--force")
            self.operands = [
                word.lstrip("+").rpartition(":")[2].removeprefix("refs/heads/")
                for word in self.operands
            ]

    def _read(self, is_named: bool) -> list[str]:
        """Sorts the words into operands and flags. An option with its value is a flag too."""
        flags = []
        for before, word in zip(self.words, self.words[1:]):
            is_text = before in _BEFORE_TEXT and not self.program.startswith("python")
            if word.startswith("-") and not is_text:
                is_bundle = len(word) < 6 and word[1:].isalpha()
                flags += [f"-{letter}" for letter in word[1:]] if is_bundle else [word]
                flags += [word.partition("=")[0]] if "=" in word else []
                continue
            is_value = is_text or (before in _VALUED and not self.operands and self.program != "rm")
            if before.startswith("-") and (is_value or not is_named):
                flags.append(f"{before}={word}")
            if not (is_value or (word[:1] == "+" and not self.operands)):  # cargo +beta
                self.operands.append(word)
                if before[:2] == "--" and before[2:] and "=" not in before:
                    self._values.update({} if before.startswith(_SWITCHES) else {word: before})
        return flags

    @property
    def tasks(self) -> list[str]:
        if self.program in _TASK_RUNNERS:
            return self.operands
        return self.operands[:1] if self.program in _SCRIPT_RUNNERS else []

    def matches(self, named: Command) -> bool:
        """Whether this has the program, subcommand and flags of `named`, and perhaps more."""
        settings = [*self.settings, *(self.operands if self.program == "export" else ())]
        if not (_has_all(settings, named.settings) and _has_all(self.flags, named.flags)):
            return False
        if not named.words:
            return True
        if (self.flags - named.flags) & _ASKING:
            return False
        if named.program == ANY:
            jobs = [self.program.partition(".")[0], *(self.tasks or self.operands[:1])]
            jobs += [job.partition(":")[0] for job in jobs]
            is_job = _has_all(jobs, named.operands[:1]) and self.program not in _LOOKING
            return is_job and _has_all(self.operands, named.operands[1:])
        if ":" in named.program:  # a task, whatever runs it
            return _has_all(self.tasks, [named.program])
        is_passed_on = self.program in ("pnpm", "yarn", "bun") and named.program in self.words[1:2]
        if is_passed_on and named.operands:  # `pnpm prisma db push`
            return Command(self.words[1:], self.settings).matches(named)
        is_program = _has_all([self.program, self.program.rstrip("0123456789.")], [named.program])
        return is_program and self._has_operands_of(named)

    def _has_operands_of(self, named: Command) -> bool:
        wanted, rest = named.operands, self.operands[len(named.operands) :]
        if named.is_alone and (rest or any("=" in word for word in self.words)):
            return False
        if not wanted or rest[:1] in (["list"], ["show"]):
            return not wanted
        if self.program in _TASK_RUNNERS:
            inner = (word.rpartition(":")[2] for word in self.operands if word[:1] == ":")
            return _has_all([*self.operands, *inner], wanted)
        sure = [w for w in self.operands if w not in self._values or self._values[w] in named.flags]
        firsts = [*self.operands[:1], *sure[:1]]
        is_subcommand = not (wanted[0] in named._values or _is_pattern(wanted[0]))
        if is_subcommand and not _has_all(firsts, wanted[:1]):
            return False
        given = [*firsts[:1], *sure, *(f.partition("=")[2] for f in self.flags if named._values)]
        return all(
            _has_all(self.words if _is_pattern(word) else [], [word]) or _has_all(given, [word])
            for word in wanted
        )


def _is_pattern(word: str) -> bool:
    """It stands for an argument that may be anywhere."""
    return word != ANY and (word[:1] == "*" or " " in word or word.endswith("/"))


def _has_all(words: list[str] | set[str], patterns: list[str] | set[str]) -> bool:
    return all(any(_fits(word, pattern) for word in words) for pattern in patterns)


def _fits(word: str, pattern: str) -> bool:
    """A `*` on its own is the shell's, as in `rm -rf *`. A folder stands for what is in it."""
    if word == pattern or pattern == ANY:
        return word == pattern
    if " " in pattern:
        return fits_stars(word.lower(), f"*{pattern.lower()}*")
    if pattern.endswith("/") and pattern.strip("/~."):
        return fits_stars(f"{word.removeprefix('./')}/", f"{pattern.removeprefix('./')}*")
    is_file = "." in pattern.strip(".") or (pattern[:1] == "." and pattern[1:2].isalpha())
    return fits_stars(word, pattern) or (is_file and word.endswith(f"/{pattern}"))


def programs_that_respell(words: set[str]) -> list[str]:
    """Those in whose commands one of these flags or subcommands may be written otherwise."""
    return [job.split()[0] for job, same in _SAME.items() if words & set(same.values())]


def commands_in(words: list[str]) -> list[Command]:
    """The layers of one step."""
    found = layers(words, reach=True)
    settings = [word for word in words[: len(words) - len(found[-1])] if is_assignment(word)]
    return [Command(layer, settings) for layer in found if layer or settings]


def named(text: str) -> list[Command]:
    """What a guard names: one command, or those of a pipe."""
    found = []
    for step in read(text.removesuffix(ALONE)):
        settings = next((n for n, w in enumerate(step.words) if not is_assignment(w)), None)
        words = [] if settings is None else step.words[settings:]
        found.append(Command(words, step.words[:settings], is_named=True))
        found[-1].is_alone = text.endswith(ALONE)
    return found or [Command([], [])]


def runs(commands: list[Command], text: str, exceptions: list[str] | None = None) -> bool:
    """An exception is a whole command, or more arguments for the one that is named."""
    wanted = named(text)[0]
    if not any(command.matches(wanted) for command in commands):
        return False
    allowed = [named(each)[0] for given in exceptions or () for each in (given, f"{text} {given}")]
    return not any(
        command.matches(each) and fits_stars(command.written, f"*{each.written}")
        for each in allowed
        for command in commands
    )
