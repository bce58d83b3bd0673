"""A true conflict: the topic keeps one side, and a second topic beside it has the other.

That rival travels like any topic. Its frontmatter names the first, so each machine that gets it
can offer it for review, and deciding on one machine ends the question on all.
"""

from __future__ import annotations

import time

from muse_memory.redaction import redact
from muse_memory.store import files, queue
from muse_memory.store.change import Change
from muse_memory.store.queue import SyncConflict
from muse_memory.store.scope import ARCHIVE, QUEUE, TRASH, Scope, split_shelf
from muse_memory.store.times import DAY
from muse_memory.store.topic import Topic, checksum, plain
from muse_memory.topics import merge
from muse_memory.topics.merge_fields import BOOKKEEPING, DISPUTED, LINK, entries_of

_OFFERED_DAYS = 365  # after that, both simply stay


def keep_rival(change: Change, scope: Scope, path: str, rival: Topic, disputed: list[str]) -> None:
    place = change.free_path(scope, f"{path[:-3]}-conflict.md")
    if not path.startswith(ARCHIVE):
        marks = list(dict.fromkeys(map(checksum, disputed)))
        rival = rival.with_fields(**{LINK: path, DISPUTED: marks})
    change.put(scope, place, rival)


def offer(change: Change, scope: Scope, path: str) -> bool:
    """Keep the queue in step with a topic that a sync has touched. True for a new proposal."""
    proposal_id = queue.id_of(f"{queue.SYNC} {scope.name} {path}")
    place, rival = f"{QUEUE}{proposal_id}.json", change.read(scope, path)
    topic = _contested(change, scope, rival) if rival else None
    was_offered = change.exists(scope, place)
    if not (rival and topic):
        if was_offered:
            change.remove(scope, place)
        return False
    theirs = {checksum(line) for line in _parts(topic)}
    ours = [line for line in _parts(rival) if checksum(line) not in theirs]
    fields = {
        "id": proposal_id,
        "text": _in_a_line(ours) or rival.title[:400],
        "kind": rival.kind,
        "importance": rival.importance,
        "source": queue.SYNC,
        "queued_at": time.time(),
        "expires": time.time() + _OFFERED_DAYS * DAY,
        "contradicts": scope.ref(topic.path),
        "filed": path,
    }
    change.set_bytes(scope, place, files.to_json(fields))
    return not was_offered


def offer_purged(change: Change, scope: Scope, edited: Topic, ref: str) -> None:
    """Ask whether to keep what was edited here, and purged elsewhere. It lies in the trash."""
    fields = {
        "id": queue.id_of(f"purged {ref}"),
        "text": _in_a_line(edited.statements()) or redact(edited.title[:400]),
        "kind": edited.kind,
        "importance": edited.importance,
        "source": "manual",
        "detail": f"an edit of {ref}, which another machine has purged; it is in the trash",
        "queued_at": time.time(),
        "expires": time.time() + _OFFERED_DAYS * DAY,
        "restores": split_shelf(ref.partition("/")[2])[1],
    }
    change.set_bytes(scope, f"{QUEUE}{fields['id']}.json", files.to_json(fields))


def other_side(proposal: SyncConflict) -> str:
    """What approving would replace."""
    rival, topic = map(
        proposal.scope.read, (proposal.filed, proposal.contradicts.partition("/")[2])
    )
    if not (rival and topic):
        return ""
    return _in_a_line([line for line in _parts(topic) if checksum(line) in rival.items(DISPUTED)])


def decide(change: Change, proposal: SyncConflict, *, replace: bool) -> str:
    """The rival's side takes the other's place, or both stay. Returns the topic that has it."""
    scope, rival = proposal.scope, change.read(proposal.scope, proposal.filed)
    topic = _contested(change, scope, rival) if rival else None
    if rival and topic and replace:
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
