"""A guard, and the one line in which people write it. No part of that line is a regular expression.

run: git push --force            edit: src/generated/ except *.md      create: apps/**/README.md
write: console.log in src/       first: ruff before git push           fails: go
"""

from __future__ import annotations

from muse_memory.store.files import fingerprint
from muse_memory.store.project_state import ABSOLUTE as ABSOLUTE  # these: for the front ends
from muse_memory.store.project_state import OFF as OFF
from muse_memory.store.project_state import ONCE as ONCE

RUN, EDIT, CREATE, WRITE, FIRST, FAILS = KINDS = "run edit create write first fails".split()
COMMITS = "commits"  # the place of a text that is not for commit messages
LONGEST = 300
_JOINTS = {WRITE: " in ", FIRST: " before "}


class Guard:
    def __init__(
        self, line: str, source: str = "", reason: str = "", mode: str = ONCE, error: str = ""
    ) -> None:
        self.line = line
        self.source = source  # a topic's REF, or FILE:LINE
        self.reason = reason  # what the agent is told
        self.mode = mode
        self.error = error  # the signature of the failure that has to have recurred
        kind, colon, rest = line.partition(": ")
        self.kind, rest = (kind, rest) if colon and kind in KINDS else (RUN, line)
        rest, *self.exceptions = rest.strip().split(" except ")
        joint = _JOINTS.get(self.kind, "\n")
        # `where` holds the files of a text, or the command that a step comes before.
        self.subject, _, self.where = rest.rpartition(joint) if joint in rest else (rest, "", "")

    @property
    def key(self) -> str:
        return fingerprint(self.line)

    @property
    def id(self) -> str:
        return self.key[-6:]

    def name_for(self, subagent: str) -> str:
        return f"{self.id}{subagent}"

    @property
    def description(self) -> str:
        """What it stops."""
        if self.kind == FIRST:
            return f"running `{self.where}` without `{self.subject}` first"
        verb = {EDIT: "editing", CREATE: "creating", WRITE: "writing"}.get(self.kind, "running")
        where = f" in {self.where}" if self.where else ""
        return f"{verb} `{self.subject}`{where}".replace("running `* ", "using `")

    @property
    def is_valid(self) -> bool:
        is_whole = self.subject.strip() and (self.where or self.kind != FIRST)
        return bool(is_whole) and len(self.line) <= LONGEST and self.line.isprintable()

    def as_row(self) -> list[str]:
        return [self.line, self.source, self.reason, self.mode, self.error]
