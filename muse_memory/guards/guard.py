"""A guard, and the one line in which people write it. `language.FORMS` says what that may hold.

No part of the line is a regular expression.
"""

from __future__ import annotations

from muse_memory.store.files import fingerprint
from muse_memory.store.project_state import ABSOLUTE as ABSOLUTE  # these: for the front ends
from muse_memory.store.project_state import OFF as OFF
from muse_memory.store.project_state import ONCE as ONCE

KINDS = "run edit create remove write first fails".split()
RUN, EDIT, CREATE, REMOVE, WRITE, FIRST, FAILS = KINDS
COMMITS, PULL_REQUESTS = "commits", "pull requests"  # places of a text that are not files
FINISHING = "finishing"  # what a first step may come before
NEW_FILES = "new files"  # an exception
# Where a guard holds, unless it is a folder's.
EVERYWHERE, PROJECT = "", "."
# Every command in which `edits.written_by` finds a write has one of these.
WRITE_MARKS = (
    *"> sed perl ruby yq awk tee touch truncate sponge cp mv rsync patch apply".split(),
    *"rm unlink trash shred -delete".split(),
)
_MESSAGES = {
    **dict.fromkeys(("commit messages", "commit message", COMMITS), COMMITS),
    **dict.fromkeys((PULL_REQUESTS, "pull request", "PRs"), PULL_REQUESTS),
}


class Guard:
    def __init__(
        self,
        line: str,
        source: str = "",
        reason: str = "",
        mode: str = ONCE,
        error: str = "",
        folder: str = EVERYWHERE,
    ) -> None:
        self.line = line
        self.source = source  # a topic's REF, or FILE:LINE
        self.reason = reason  # what the agent is told
        self.mode = mode
        self.error = error  # the signature of the failure that has to have recurred
        self.folder = folder
        kind, colon, rest = line.partition(":")
        kind = kind.strip().lower()
        self.kind, rest = (kind, rest.strip()) if colon and kind in KINDS else (RUN, line.strip())
        start = 0
        if self.kind == WRITE:  # its text may have any word, so the clauses follow its places
            start = rest.partition(" except ")[0].rfind(" in ")
            start = rest.find(" except ") if start < 0 else start
        joints = {WRITE: "in", FIRST: "before if in"}.get(self.kind, "in").split()
        self.subject, self._clauses = _split(rest, start, [*joints, "on", "except", "unless"])
        self.exceptions = self._clauses.get("except", [])

    def clause(self, joint: str) -> str:
        return " ".join(self._clauses.get(joint, ()))

    @property
    def branches(self) -> list[str]:
        return [name for name in items(self.clause("on")) if name not in ("the", "branch")]

    @property
    def changed(self) -> list[str]:
        """The files whose change makes a first step due."""
        fill = ("files", "changed", "change", "changes", "edited", "is", "are", "was", "were")
        return [glob for glob in items(self.clause("if")) if glob not in fill]

    @property
    def messages(self) -> list[str]:
        places = self.clause("in")
        return list({kind: 0 for name, kind in _MESSAGES.items() if f" {name}" in f" {places}"})

    @property
    def places(self) -> list[str]:
        """Its files or folders."""
        places = self.clause("in")
        for name in _MESSAGES:
            places = places if f"{name}/" in places else f" {places}".replace(f" {name}", " ")
        return items(places)

    @property
    def asked(self) -> list[str]:
        """The words that lift it for a turn. With none given, the last of what it names."""
        if "unless" not in self._clauses:
            return []
        given = self.clause("unless").removeprefix("asked").lstrip(": ")
        given = given.removeprefix("to ").removeprefix("for ")
        named = (self.clause("before") or self.subject).split()[-1:]
        words = choices(given) if "," in given else items(given) or named
        return [word.strip("-*/\"'").lower() for word in words]

    @property
    def key(self) -> str:
        return fingerprint(self.line)

    @property
    def id(self) -> str:
        return self.key[-6:]

    def name_for(self, subagent: str) -> str:
        return f"{self.id}{subagent}"

    def as_row(self) -> list[str]:
        return [self.line, self.source, self.reason, self.mode, self.error, self.folder]


def _split(text: str, start: int, joints: list[str]) -> tuple[str, dict[str, list[str]]]:
    """The subject, and the clause after each joint from `start` on. Quoted words are no joints."""
    if start < 0:
        return text, {}
    clauses: list[list[str]] = [[]]
    words, is_quoted = text[start:].split(" "), False
    for number, word in enumerate(words):
        is_joint = word in joints and 0 < number < len(words) - 1 and not is_quoted
        if is_joint and (clauses[-1][:1] != ["unless"] or word == "except"):
            clauses.append([])
        clauses[-1].append(word)
        is_quoted ^= word.count('"') % 2 == 1
    found: dict[str, list[str]] = {}
    for joint, *said in clauses[1:]:
        found.setdefault(joint, []).append(" ".join(said).strip(" ,"))
    return (text[:start] + " ".join(clauses[0])).strip(), found


def items(text: str) -> list[str]:
    """Single words, such as globs or branches. A comma inside braces belongs to its glob."""
    words = (word.strip(",`\"'") for word in text.split())
    parts = (part for word in words for part in ([word] if "{" in word else word.split(",")))
    return [part for part in parts if part not in ("", "or", "and")]


def choices(text: str) -> list[str]:
    """Commands or phrases, any one of which will do."""
    parts = text.replace(", or ", ", ").replace(" or ", ", ").split(", ")
    return [part.strip(" `") for part in parts if part.strip(" `")]


def paths(text: str) -> list[str]:
    """Several, if each word looks like a path. Otherwise one, whose name has spaces."""
    words = items(text)
    is_list = ", " in text or all({"/", ".", "*"} & set(word) for word in words)
    return words if is_list or len(words) == 1 else [text.strip("\"'`")]
