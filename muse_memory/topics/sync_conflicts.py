"""Two machines rewrote the same lines: the topic keeps one side, and a "rival" topic has the other.

The rival is synced like any topic. Its frontmatter names the first, so each machine that gets it
can offer it for review, and deciding on one machine ends the question on all.
"""

from __future__ import annotations

from muse_memory.redaction import redact
from muse_memory.store import queue
from muse_memory.store.change import Change
from muse_memory.store.queue import SYNC, Conflict
from muse_memory.store.scope import ARCHIVE, TRASH, Scope, split_shelf
from muse_memory.store.topic import Topic, checksum, plain
from muse_memory.topics import merge
from muse_memory.topics.merge_fields import BOOKKEEPING, DISPUTED, LINK, entries_of
from muse_memory.topics.rule_conflicts import REVIEW_DAYS


def keep_rival(change: Change, scope: Scope, path: str, rival: Topic, disputed: list[str]) -> None:
    place = change.free_path(scope, f"{path[:-3]}-conflict.md")
    if not path.startswith(ARCHIVE):
        marks = list(dict.fromkeys(map(checksum, disputed)))
        rival = rival.with_fields(**{LINK: path, DISPUTED: marks})
    change.put(scope, place, rival)


def update_queue(change: Change, scope: Scope, path: str) -> bool:
    """Keep the queue in step with a topic that a sync has touched. True for a new proposal."""
    proposal_id = queue.id_of(f"{SYNC} {scope.name} {path}")
    offered, rival = queue.find([scope], proposal_id), change.read(scope, path)
    topic = rival and _contested(change, scope, rival)
    was_offered = offered or any(
        e.scope is scope and e.id == proposal_id for e, _ in change.proposals
    )
    if not (rival and topic):
        if offered:
            change.settle(offered)
        return False
    theirs = {checksum(line) for line in _parts(topic)}
    ours = [line for line in _parts(rival) if checksum(line) not in theirs]
    text, other = _in_a_line(ours) or rival.title[:400], scope.ref(topic.path)
    _enqueue(change, scope, rival, proposal_id, text, source=SYNC, contradicts=other, filed=path)
    return not was_offered


def queue_purged_edit(change: Change, scope: Scope, edited: Topic, ref: str) -> None:
    """Ask whether to keep what was edited here, and purged elsewhere. It lies in the trash."""
    text = _in_a_line(edited.statements()) or redact(edited.title[:400])
    detail = f"an edit of {ref}, which another machine has purged; it is in the trash"
    more = {"source": "manual", "detail": detail, "restores": split_shelf(ref.partition("/")[2])[1]}
    _enqueue(change, scope, edited, queue.id_of(f"purged {ref}"), text, **more)


def _enqueue(change: Change, scope: Scope, topic: Topic, id: str, text: str, **more: str) -> None:
    fields = {"id": id, "text": text, "kind": topic.kind, "importance": topic.importance, **more}
    change.propose(queue.QueueEntry.new(scope, REVIEW_DAYS, **fields))


def other_side(proposal: Conflict) -> str:
    """What approving would replace."""
    rival = proposal.scope.read(proposal.filed)
    topic = proposal.scope.read(proposal.contradicts.partition("/")[2])
    if not (rival and topic):
        return ""
    return _in_a_line([line for line in _parts(topic) if checksum(line) in rival.items(DISPUTED)])


def decide(change: Change, proposal: Conflict, *, replace: bool) -> str:
    """The rival's side takes the other's place, or both stay. Returns the topic that has it."""
    scope, rival = proposal.scope, change.read(proposal.scope, proposal.filed)
    if rival and replace and (topic := _contested(change, scope, rival)):
        chosen = merge.prefer(_unmarked(rival), topic, rival.items(DISPUTED))
        change.put(scope, topic.path, chosen.touched())
        change.shelve(scope, rival.path, TRASH)
        return topic.path
    if rival:
        change.put(scope, rival.path, _unmarked(rival))
    return proposal.filed


def _contested(change: Change, scope: Scope, rival: Topic) -> Topic | None:
    """The link may have come from the remote, so it counts only if it names a live topic."""
    name = rival.field(LINK)
    if not name.endswith(".md") or name == rival.path or split_shelf(name)[0]:
        return None
    known = scope.stamp(name) is not None or any(write.path == name for write in change.writes)
    return change.read(scope, name) if known and not split_shelf(rival.path)[0] else None


def _unmarked(rival: Topic) -> Topic:
    return rival.with_fields(**dict.fromkeys((LINK, DISPUTED)))


def _parts(topic: Topic) -> list[str]:
    said = [entry for key, entry in entries_of(topic).items() if key not in BOOKKEEPING]
    return [*merge.lines_of(topic), *said]


def _in_a_line(lines: list[str]) -> str:
    return redact(" ".join(plain(line.strip()) for line in lines)).strip()[:400]
