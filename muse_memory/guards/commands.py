"""Whether a command is the one that a guard names: its program, subcommand and flags."""

from __future__ import annotations

from muse_memory.shell.parser import layers, program

ANY = "*"
# These take several tasks in any order, where others take one subcommand.
_TASK_RUNNERS = frozenset("make just gradle gradlew mvn mvnw rake rails sbt".split())
_SCRIPT_RUNNERS = ("npm", "pnpm", "yarn", "bun")
_PRINTING = frozenset("echo printf grep egrep rg ag sed awk man cat".split())
_ASKING = frozenset(("--help", "--version", "--dry-run"))
_BEFORE_SUBCOMMAND = frozenset(
    "-C -c -n -f -F -R -p --filter --prefix --cwd --dir --context --namespace --profile".split()
)
_BEFORE_TEXT = frozenset("-m -am --message --body --title --grep".split())
_SAME = {
    "git push": {"-f": "--force", "-d": "--delete"},
    "git commit": {"-n": "--no-verify", "-a": "--all"},
    "git add": {"-A": "--all", "-f": "--force"},
    "git clean": {"-f": "--force"},
    "rails": {"s": "server", "c": "console", "g": "generate"},
    "rm": {"-r": "--recursive", "-R": "--recursive", "-f": "--force"},
    **{name: {"i": "install", "-g": "--global"} for name in _SCRIPT_RUNNERS},
}


class Command:
    def __init__(self, words: list[str]) -> None:
        self.words = words
        self.written = "".join(words[:1]).removeprefix("./")
        self.program = program(self.written)
        self.operands: list[str] = []
        flags: list[str] = []
        for before, word in zip(words, words[1:]):
            if before in _BEFORE_TEXT and not self.program.startswith("python"):
                continue
            if word.startswith("--") or (word.startswith("-") and not word[1:].isalpha()):
                flags += [word, word.partition("=")[0]]
            elif word.startswith("-"):
                flags += [word] if len(word) > 5 else [f"-{letter}" for letter in word[1:]]
            elif self.operands or before not in _BEFORE_SUBCOMMAND or self.program == "rm":
                self.operands.append(word)
        self.job = " ".join([self.program, *self.operands[:1]])
        same = _SAME.get(self.job) or _SAME.get(self.program, {})
        self.flags = {same.get(flag, flag) for flag in flags}
        self.operands[:1] = [same.get(word, word) for word in self.operands[:1]]
        is_run = self.program in _SCRIPT_RUNNERS and self.operands[1:] and self.operands[0] == "run"
        # `bun run test` runs a script, and `bun test` does not.
        if is_run and (self.job != "bun run" or self.operands[1] not in ("test", "build")):
            del self.operands[0]
        if self.job == "git push":
            if any(word.startswith("+") for word in self.operands):
                self.flags.add("--force")
            self.operands = [
                word.lstrip("+").rpartition(":")[2].removeprefix("refs/heads/")
                for word in self.operands
            ]

    @property
    def tasks(self) -> list[str]:
        if self.program in _TASK_RUNNERS:
            return self.operands
        return self.operands[:1] if self.program in _SCRIPT_RUNNERS else []

    def matches(self, named: Command) -> bool:
        """Whether this has the program, subcommand and flags of `named`, and perhaps more."""
        if named.program == ANY:
            return self.program not in _PRINTING and named.flags <= self.flags
        if ":" in named.program:  # a task, whatever runs it
            return named.program in self.tasks
        is_passed_on = self.program in ("pnpm", "yarn", "bun") and named.program in self.words[1:2]
        if is_passed_on and named.operands:  # `pnpm prisma db push`
            return Command(self.words[1:]).matches(named)
        if named.program not in (self.program, self.program.rstrip("0123456789.")):
            return False
        if not named.flags <= self.flags or (self.flags - named.flags) & _ASKING:
            return False
        is_listing = self.operands[len(named.operands) :][:1] in (["list"], ["show"])
        if named.operands and is_listing:
            return False
        if self.program in _TASK_RUNNERS:
            tasks = {*self.operands, *(w.rpartition(":")[2] for w in self.operands if w[:1] == ":")}
            return tasks.issuperset(named.operands)
        rest = iter(self.operands)
        starts_alike = named.operands[:1] in ([], self.operands[:1])
        return starts_alike and all(word in rest for word in named.operands)


def commands_in(words: list[str]) -> list[Command]:
    return [Command(layer) for layer in layers(words) if layer]


def runs(commands: list[Command], named: str, exceptions: list[str] | None = None) -> bool:
    """`commands` are the layers of one step."""
    wanted = Command(named.split())
    return any(command.matches(wanted) for command in commands) and not any(
        command.matches(allowed) and command.written.endswith(allowed.written)
        for allowed in (Command(text.split()) for text in exceptions or ())
        for command in commands
    )
