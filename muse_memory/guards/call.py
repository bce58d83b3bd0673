"""A tool call as guards see it: the steps that it runs, where, and what it does to which file."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping

from muse_memory.guards import edits
from muse_memory.guards import guard as parts
from muse_memory.guards.commands import Command, commands_in, named, runs
from muse_memory.guards.guard import COMMITS, CREATE, FAILS, FIRST, REMOVE, RUN, WRITE, Guard
from muse_memory.search.globs import fits_stars
from muse_memory.shell.parser import SimpleCommand, every_step, is_assignment
from muse_memory.store import files
from muse_memory.store.git import Checkout

_PREPARING = ("export", "source", ".", "eval", "nvm", "conda")
_HAVE_MESSAGES = {
    COMMITS: ("git commit",),
    parts.PULL_REQUESTS: ("gh pr create", "gh pr edit", "gh pr comment", "glab mr create"),
}


class Step:
    """`branch` is None unless an earlier step of the call has switched to it."""

    def __init__(self, shell: SimpleCommand | None, folder: str, branch: str | None) -> None:
        self.shell, self.branch = shell, branch
        self.words = shell.words if shell else []
        self.commands = commands_in(self.words)
        self.writes: dict[str, str | None] = {}  # by full path: the text gained, or None if removed
        git = next((each.words for each in self.commands if each.program == "git"), [])
        moves = (word for before, word in zip(git[:3], git[1:]) if before == "-C")
        self.folder = os.path.join(folder, *map(os.path.expanduser, moves))

    def add_writes(self, writes: Mapping[str, str | None]) -> None:
        for path, text in writes.items():
            full = os.path.join(self.folder, os.path.expanduser(path))
            if "$" not in full or not self.shell:  # a variable could lead anywhere
                self.writes[os.path.realpath(full)] = text


class Call:
    """`branch` stands in for the one that is checked out, for a call from the past."""

    def __init__(
        self,
        root: str,
        cwd: str,
        command: str,
        added: Mapping[str, str | None],
        branch: str | None = None,
    ) -> None:
        self.root = root
        self.steps = [Step(None, cwd or root, branch)]
        self.steps[0].add_writes(added)
        folders = [(0, cwd or root)]
        for shell in (each for each in every_step(command) if each.words or each.redirects):
            while folders[-1][0] > shell.depth:
                folders.pop()
            if shell.words[:1] in (["cd"], ["pushd"]):
                to = os.path.expanduser("".join(shell.words[1:][-1:]) or "~")
                folders.append((shell.depth, os.path.join(folders[-1][1], to)))
            step, piped = Step(shell, folders[-1][1], branch), self.steps[-1].shell
            piped = piped if shell.operator == "|" else None
            step.add_writes(edits.written_by(shell, piped, step.folder))
            for each in step.commands:
                if each.job == "git push" and each.operands[2:] in ([], ["HEAD"]):
                    self._name_branch(each, step)
                elif _switches_branch(each, step.folder):
                    branch = each.operands[1]
            self.steps.append(step)
        self.commands = [command for step in self.steps for command in step.commands]

    def _name_branch(self, push: Command, step: Step) -> None:
        """A push that names no branch goes to the one that is checked out where it runs."""
        checkout = None if "--tags" in push.flags else _checkout(step.folder)
        if checkout and ("--force" in push.flags or checkout.has_remote()):
            push.operands.append(_branch(step, step.folder))

    def folders(self) -> set[str]:
        """Those that it works in."""
        written = (os.path.dirname(path) for step in self.steps for path in step.writes)
        return {*(os.path.realpath(step.folder) for step in self.steps), *written}

    def breach(self, guard: Guard, *, is_due: bool = False) -> str:
        """The part of the call that goes against the guard, if any. `is_due`: its first step is owed."""
        if guard.kind == FIRST:
            return self.follow(guard, is_due=is_due)[0]
        if guard.kind == FAILS:
            return self._fails_breach(guard)
        for number, step in enumerate(self.steps):
            is_match = self._runs(number, guard) if guard.kind == RUN else self._says(step, guard)
            if is_match and self._holds(guard, step):
                return " ".join(step.words)
            for path in step.writes if guard.kind != RUN else ():
                is_forbidden = self._is_forbidden(guard, path, step.writes[path])
                if is_forbidden and self._holds(guard, step, path):
                    return self._from_root(path)
        return ""

    def _holds(self, guard: Guard, step: Step, path: str = "") -> bool:
        """Whether the step, or the file that it writes, is where the guard applies."""
        folder = os.path.dirname(path) if path else os.path.realpath(step.folder)
        place = self._from_root(path or os.path.join(folder, "x"))
        if guard.folder and os.path.isabs(place) and not path:
            theirs, ours = _checkout(step.folder), _checkout(self.root)
            if theirs and not (ours and ours.common == theirs.common):
                return False
        if guard.folder.strip(".") and not place.startswith(f"{guard.folder}/"):
            return False
        if guard.kind != WRITE and guard.places and not self._is_in(guard, place, guard.places):
            return False
        spared = [each for each in guard.exceptions if each.endswith("/") and " " not in each]
        if self._is_in(guard, place, spared):
            return False
        return not guard.branches or any(
            fits_stars(_branch(step, folder), name) for name in guard.branches
        )

    def _from_root(self, path: str) -> str:
        return path.removeprefix(os.path.join(self.root, "")).replace("\\", "/")

    def _is_in(self, guard: Guard, path: str, globs: list[str]) -> bool:
        """A folder's own instruction file may name a path from that folder."""
        places = {path, path.removeprefix(f"{guard.folder}/")}
        return any(edits.is_within(place, glob) for place in places for glob in globs)

    def _runs(self, number: int, guard: Guard) -> bool:
        for text in parts.choices(guard.subject):
            if runs(self.steps[number].commands, text, guard.exceptions):
                fed = [step for step in self.steps[number + 1 :][:3] if _is_piped(step)]
                later = [command for step in fed for command in step.commands]
                if all(any(c.matches(each) for c in later) for each in named(text)[1:]):
                    return True
        return False

    def _fails_breach(self, guard: Guard) -> str:
        """Only as it was written when it failed: a path, a wrapper or a setting may be the fix."""
        for step in self.steps:
            first = "".join(step.words[:1])
            if first in _PREPARING or (is_assignment(first) and first.startswith("PATH=")):
                break
            is_as_written = first == guard.subject.partition(" ")[0]
            if is_as_written and runs(step.commands[:1], guard.subject, guard.exceptions):
                return " ".join(step.words)
        return ""

    def _says(self, step: Step, guard: Guard) -> bool:
        """Whether its commit or pull request has the guard's text."""
        senders = (sender for kind in guard.messages for sender in _HAVE_MESSAGES[kind])
        if guard.kind != WRITE or not any(runs(step.commands, sender) for sender in senders):
            return False
        message = "\n".join(self._message(step)).lower()
        return fits_stars(message, f"*{guard.subject.lower()}*")

    def _message(self, step: Step) -> Iterator[str]:
        yield from (" ".join(step.words), step.shell.input if step.shell else "")
        if _is_piped(step) and (source := self.steps[self.steps.index(step) - 1].shell):
            yield from (" ".join(source.words), source.input)
        for flag in (flag for command in step.commands for flag in command.flags):
            if flag.startswith(("-F=", "--file=", "--body-file=")):
                path = os.path.realpath(os.path.join(step.folder, flag.partition("=")[2]))
                written = [each.writes[path] or "" for each in self.steps if path in each.writes]
                yield from written or [files.text_of(path)]

    def follow(self, guard: Guard, *, is_due: bool, failed: bool = False) -> tuple[str, bool]:
        """The command that comes too early, if any, and whether the first step is owed afterwards."""
        early, has_just_run = "", False
        for step in self.steps:
            firsts, laters = (parts.choices(x) for x in (guard.subject, guard.clause("before")))
            if any(runs(step.commands, first) or first in step.words[1:3] for first in firsts):
                is_due, has_just_run = failed, True
            elif not (has_just_run and _is_piped(step)):  # which only keeps the step's output
                has_just_run = False
                is_due |= any(self._makes_due(guard, path) for path in step.writes)
                is_later = any(runs(step.commands, each, guard.exceptions) for each in laters)
                if is_due and is_later and self._holds(guard, step):
                    early = " ".join(step.words)
        return early, is_due

    def _makes_due(self, guard: Guard, full: str) -> bool:
        path = self._from_root(full)
        is_ours = not (os.path.isabs(path) or path.endswith(".log"))
        is_inside = not guard.folder.strip(".") or path.startswith(f"{guard.folder}/")
        return is_ours and is_inside and self._is_in(guard, path, guard.changed or ["*"])

    def _is_forbidden(self, guard: Guard, full: str, text: str | None) -> bool:
        path = self._from_root(full)
        spared = [glob for each in guard.exceptions for glob in parts.paths(each)]
        is_new = not os.path.lexists(full)
        if self._is_in(guard, path, spared) or (is_new and parts.NEW_FILES in guard.exceptions):
            return False
        if guard.kind != WRITE:
            globs = parts.paths(guard.subject)
            if text is None:  # it, or a folder that holds it
                is_above = any(glob.removeprefix("./").startswith(f"{path}/") for glob in globs)
                return guard.kind != CREATE and (is_above or self._is_in(guard, path, globs))
            is_met = guard.kind != REMOVE and (guard.kind != CREATE or is_new)
            return is_met and self._is_in(guard, path, globs)
        places = {path, path.removeprefix(f"{guard.folder}/")}
        is_among = any(edits.is_among(place, guard.places) for place in places)
        if not (text and is_among and (guard.places or not guard.messages)):
            return False
        for longer in (each for each in guard.exceptions if guard.subject in each):
            text = text.replace(longer, "")
        lines = edits.lines_with(text, guard.subject)
        # A file that is written whole repeats its old lines.
        return bool(
            lines and set(lines) - set(edits.lines_with(files.text_of(full), guard.subject))
        )


def _switches_branch(git: Command, folder: str) -> bool:
    """`git checkout` also restores files."""
    if git.job not in ("git checkout", "git switch") or len(git.operands) < 2:
        return False
    if git.job == "git switch" or git.flags & {"-b", "-B", "--orphan"}:
        return True
    is_files = git.operands[2:] or git.flags & {"--", "--ours", "--theirs"}
    return not (is_files or os.path.exists(os.path.join(folder, git.operands[1])))


def _is_piped(step: Step) -> bool:
    return bool(step.shell and step.shell.operator.startswith("|") and step.shell.operator != "||")


def _checkout(folder: str) -> Checkout | None:
    from muse_memory.store.git import find_checkout

    return None if "$" in folder else find_checkout(os.path.realpath(folder))


def _branch(step: Step, folder: str) -> str:
    if step.branch is not None:
        return step.branch
    checkout = _checkout(folder)
    return checkout.branch() if checkout else ""
