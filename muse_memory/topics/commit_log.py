"""Stop adds the commits made on a branch to its work notes. Git starts only if HEAD has moved."""

from __future__ import annotations

import os
import time

from muse_memory.config import PERSONAL
from muse_memory.search.entry import COMMITS, HANDOFF, STANDING
from muse_memory.store import files, git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.store.scope import Scope
    from muse_memory.workspace.scopes import Workspace

MOST_COMMITS = 30
_MADE = ("commit", "cherry-pick", "revert", "am")  # as the reflog has it
_IDENTITY = "%at %s"  # what a rebase leaves as it was


def catch_up(ws: Workspace) -> None:
    scope = ws.scope(PERSONAL)
    if not ws.project.checkout or scope not in ws.scopes:
        return
    cards = [
        c
        for c in ws.index(scope).labelled(STANDING)
        if c.kind == HANDOFF and ws.project.is_on(c.branch)
    ]
    head = ws.project.checkout.head()[:12] if cards else ""
    for card in cards if head else ():
        # Kept here too, so that a pull need not change the note, and an undo stays undone.
        marker = os.path.join(scope.state, "heads", files.fingerprint(card.path))
        if head == card.commit or files.read_bytes(marker) == head.encode():
            continue
        if time.monotonic() < ws.caller.deadline and _add(ws, scope, card.path, card.commit, head):
            files.write(marker, head.encode())


def _add(ws: Workspace, scope: Scope, path: str, since: str, head: str) -> bool:
    """False if git did not answer."""
    from muse_memory.store import sections
    from muse_memory.topics.section_edits import one_line
    from muse_memory.topics.work_notes import ORDER
    from muse_memory.workspace.write import changing

    # It comes from a file, and goes to git.
    since = since if len(since) >= 7 and not since.strip("0123456789abcdef") else ""
    new = _log(ws, f"%H {_IDENTITY}", "--no-merges", head, *[f"^{since}"] * bool(since))
    rewritten = _log(ws, "%H", since, f"^{head}") if since else []
    reflog = _log(ws, f"%gs%x00{_IDENTITY}", "-g", _reflog(ws))
    if new is None or rewritten is None or reflog is None:
        return False
    made = {entry.partition("\0")[2] for entry in reflog if entry.startswith(_MADE)}
    with changing(ws, "handoff") as change:
        if topic := change.read(scope, path):
            listed = sections.items(sections.text_of(topic.body, COMMITS))
            subjects = {item.partition(" ")[2] for item in listed}
            added = []
            for commit, _, identity in (line.partition(" ") for line in new):
                subject = one_line(identity.partition(" ")[2])[:200]
                if identity in made or subject in subjects or not reflog:
                    added.append(f"{commit[:7]} {subject}".strip())
            gone = tuple(commit[:7] for commit in rewritten)
            kept = [item for item in listed if not item.startswith(gone)]
            commits = list(dict.fromkeys([*added, *kept]))[:MOST_COMMITS]
            if commits != listed:
                text = "\n".join(f"- {commit}" for commit in commits)
                body = sections.replaced(topic.body, COMMITS, text, ORDER)
                change.put(scope, path, topic.with_body(body).with_fields(commit=head))
    return True


def _reflog(ws: Workspace) -> str:
    branch = ws.project.branch
    return "HEAD" if branch.startswith(git.DETACHED) else f"refs/heads/{branch}"


def _log(ws: Workspace, form: str, *revisions: str) -> list[str] | None:
    options = ("-n500", "--no-show-signature", "--ignore-missing", f"--format={form}")
    answer = git.ask(ws.root, "log", *options, *revisions, "--")
    return None if answer is None else [line for line in answer.split("\n") if line]
