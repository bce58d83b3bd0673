"""A tool call as guards see it: the steps that it runs, and what it writes to which file."""

from __future__ import annotations

import os

from muse_memory.guards import edits
from muse_memory.guards.commands import ANY, Command, commands_in, runs
from muse_memory.guards.guard import COMMITS, CREATE, EDIT, FAILS, FIRST, RUN, WRITE, Guard
from muse_memory.shell.parser import every_step, is_assignment
from muse_memory.store import files

_OTHER_VERBS = ("recall", "show", "save", "help", "log")  # whose operand may be any word
_PREPARING = ("export", "source", ".", "eval", "nvm", "conda")


class Call:
    def __init__(self, root: str, cwd: str, command: str, added: dict[str, str]) -> None:
        self.root, self.cwd = root, cwd or root
        self.steps = [step for step in every_step(command) if step.words or step.redirects]
        self.commands = [commands_in(step.words) for step in self.steps]
        self.names = {c.program for layers in self.commands for c in layers}
        self.names |= {task for layers in self.commands for c in layers for task in c.tasks}
        self.names |= {ANY, *(name.rstrip("0123456789.") for name in self.names)}
        # (path from the root, the text that it gains, the number of the step)
        self.writes = [(self._from_root(self.cwd, path), text, 0) for path, text in added.items()]
        folders = [(0, self.cwd)]
        for number, step in enumerate(self.steps):
            while folders[-1][0] > step.depth:
                folders.pop()
            if step.words[:1] in (["cd"], ["pushd"]):
                to = os.path.expanduser("".join(step.words[1:][-1:]) or "~")
                folders.append((step.depth, os.path.join(folders[-1][1], to)))
            for push in self.commands[number]:
                if push.job == "git push" and push.operands[2:] in ([], ["HEAD"]):
                    self._name_branch(push, folders[-1][1])
            piped = self.steps[number - 1] if step.operator == "|" else None
            for path, text in edits.written_by(step, piped).items():
                if "$" not in folders[-1][1] + path:  # a variable could lead anywhere
                    self.writes.append((self._from_root(folders[-1][1], path), text, number))

    def _from_root(self, folder: str, path: str) -> str:
        full = os.path.realpath(os.path.join(folder, os.path.expanduser(path)))
        return full.removeprefix(os.path.join(self.root, "")).replace("\\", "/")

    def breach(self, guard: Guard, *, is_due: bool = False) -> str:
        """The part of the call that goes against the guard, if any. `is_due`: its first step is owed."""
        if guard.kind == RUN:
            return self._run_breach(guard)
        if guard.kind == FAILS:
            return self._fails_breach(guard)
        if guard.kind == FIRST:
            return self.follow(guard, is_due=is_due)[0]
        if guard.kind == WRITE and guard.where == COMMITS:
            return self._commit_breach(guard.subject)
        for path, text, _ in self.writes:
            if self._is_forbidden(guard, path, text):
                return path
        return ""

    def _our_commands(self) -> list[Command]:
        every = (command for layers in self.commands for command in layers)
        return [command for command in every if command.program.replace("_", "-") == "muse-memory"]

    def approves_a_proposal(self) -> bool:
        ours = (c for c in self._our_commands() if not {"--help", "-h", "--dry-run"} & set(c.flags))
        return any(
            {"approve", "review"}.intersection(c.operands[:2]) and c.operands[0] not in _OTHER_VERBS
            for c in ours
        )

    def changes_a_guard(self, *, has_absolute: bool) -> bool:
        """Whether it runs our own command to make a guard absolute, or to lift one."""
        for c in self._our_commands():
            if "guards" in c.operands and any(flag.startswith(("--a", "--o")) for flag in c.flags):
                return True
            if has_absolute and c.operands[:1] == ["off"]:
                return True
        return False

    def _run_breach(self, guard: Guard) -> str:
        if guard.subject.partition(" ")[0].rpartition("/")[2] not in self.names:
            return ""
        for step, commands in zip(self.steps, self.commands):
            if runs(commands, guard.subject, guard.exceptions):
                return " ".join(step.words)
        return ""

    def _name_branch(self, push: Command, folder: str) -> None:
        """A push that names no branch goes to the one that is checked out where it runs."""
        jobs = (command.job for layers in self.commands for command in layers)
        switches = not {"git checkout", "git switch"}.isdisjoint(jobs)
        moves = (word for before, word in zip(push.words, push.words[1:]) if before == "-C")
        folder = os.path.join(folder, *map(os.path.expanduser, moves))
        if switches or "$" in folder or "--tags" in push.flags:
            return
        from muse_memory.store.git import find_checkout

        checkout = find_checkout(os.path.realpath(folder))
        if checkout and ("--force" in push.flags or checkout.has_remote()):
            push.operands.append(checkout.branch())

    def _fails_breach(self, guard: Guard) -> str:
        """Only as it was written when it failed: a path, a wrapper or a setting may be the fix."""
        for step, commands in zip(self.steps, self.commands):
            first = "".join(step.words[:1])
            if first in _PREPARING or (is_assignment(first) and first.startswith("PATH=")):
                break
            is_as_written = first == guard.subject.partition(" ")[0]
            if is_as_written and runs(commands[:1], guard.subject, guard.exceptions):
                return " ".join(step.words)
        return ""

    def _commit_breach(self, wanted: str) -> str:
        for step, commands in zip(self.steps, self.commands):
            message = " ".join([*step.words, step.input]).lower()
            if runs(commands, "git commit") and wanted.lower() in message:
                return message
        return ""

    def follow(self, guard: Guard, *, is_due: bool) -> tuple[str, bool]:
        """The command that comes too early, if any, and whether the first step is owed afterwards."""
        edited = {number for path, _, number in self.writes if not os.path.isabs(path)}
        early, is_due = "", is_due or bool(edited and not self.steps)
        for number, commands in enumerate(self.commands):
            if runs(commands, guard.subject) or guard.subject in self.steps[number].words[1:3]:
                is_due = False
            elif number in edited:
                is_due = True
            elif is_due and runs(commands, guard.where):
                early = guard.where
        return early, is_due

    def _is_forbidden(self, guard: Guard, path: str, text: str) -> bool:
        if any(edits.is_within(path, glob) for glob in guard.exceptions):
            return False
        full = os.path.join(self.root, path)
        if guard.kind in (EDIT, CREATE):
            is_named = edits.is_within(path, guard.subject)
            return is_named and (guard.kind == EDIT or not os.path.exists(full))
        lines = edits.lines_with(text, guard.subject)
        if not (lines and edits.is_among(path, guard.where.split())):
            return False
        old = files.read_bytes(full, 1 << 20) if os.path.isfile(full) else b""
        kept = edits.lines_with((old or b"").decode("utf-8", "replace"), guard.subject)
        return not set(lines) <= set(kept)  # a file that is written whole repeats its old lines
