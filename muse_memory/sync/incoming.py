"""Planning what a commit of the remote changes in one scope. The remote is untrusted input."""

from __future__ import annotations

import os
import re
import unicodedata
from collections import defaultdict
from itertools import accumulate

from muse_memory.errors import UserError
from muse_memory.search.terms import terms
from muse_memory.store import topic_faults, versions
from muse_memory.store.change import Change
from muse_memory.store.scope import ARCHIVE, LARGEST_TOPIC, LIVE, TRASH, is_topic_name, split_shelf
from muse_memory.store.sync_state import key_of
from muse_memory.store.topic import Topic, revision
from muse_memory.sync.git_process import GitError
from muse_memory.sync.layout import can_sync, purge_key
from muse_memory.sync.remote import Remote, blob_id
from muse_memory.sync.replica import Replica, folders_of
from muse_memory.topics import merge, sync_conflicts
from muse_memory.workspace import tombstones

MOST_BYTES = 64 * LARGEST_TOPIC  # in one sync; the rest comes with the next
_NOT_ON_WINDOWS = r'(?i)[<>"|?*]|[. ]/|(?:^|/)(?:con|prn|aux|nul|com\d|lpt\d)[./]'


class Incoming:
    """Made outside the store's lock, since it reads from git. `plan` runs inside."""

    def __init__(self, replica: Replica, remote: Remote) -> None:
        self.replica, self._scope, self._remote = replica, replica.scope, remote
        self.received: set[str] = set()  # names
        self.conflicts: list[str] = []
        self._renamed_there = self._edited_renames({p: b.id for p, b in replica.remote.items()})
        self._renamed_here = self._edited_renames(replica.local, replica.unsent)
        self._trace_moves()
        self.paths = [path for path in replica.paths() if self._may_differ(path)]
        room = MOST_BYTES
        for path in filter(replica.remote.__contains__, self.paths):
            if problem := self._problem_with(path):
                replica.refused[path] = problem
            elif (room := room - replica.remote[path].size) < 0:
                replica.refused[path] = "one sync takes 64 MiB, so it comes with the next"
        self.paths = [path for path in self.paths if path not in replica.refused]
        arriving = set(map(replica.theirs, self.paths)) - {""}
        remote.load({*arriving, *map(replica.base, self.paths)})
        if not arriving <= remote.blobs.keys():
            raise GitError("an object is missing")
        # What only one side knows to have been forgotten, by the key of its path.
        self._they_forgot = _by_key(replica.remote_forgotten - replica.forgotten)
        self._we_forgot = _by_key(replica.forgotten - replica.remote_forgotten)
        self._trace_purges()

    def _trace_purges(self) -> None:
        """A purge extends to what the other side has made of the topic under a new name."""
        replica = self.replica
        for forgot, side in ((self._we_forgot, replica.remote), (self._they_forgot, replica.local)):
            purged = replica.purged_and_moved(forgot)
            self._remote.load(purged)
            old = {version: self._version("", version) for version in purged}
            for path in replica.paths() if purged else ():
                is_new = (path in replica.local) != (path in replica.remote)
                if path not in side or not is_new or replica.base(path):
                    continue
                topic = replica.unsent.get(path) or self._version(path, replica.theirs(path))
                for version, was in old.items():
                    if topic and was and _stems_from(topic, was):
                        key = purge_key(key_of(split_shelf(path)[1]))
                        forgot.setdefault(key, set()).add(version)
                        if side is replica.remote:  # the other machine does not know yet
                            replica.forgotten.add(f"{key} {version}")
                        elif path not in self.paths:
                            self.paths.append(path)

    def _edited_renames(
        self, side: dict[str, str], at_hand: dict[str, Topic] | None = None
    ) -> dict[str, str]:
        """By its last agreed version, the new path of each topic that this side renamed and edited."""
        replica, paths = self.replica, self.replica.paths()
        new = [p for p in paths if p in side and (p in replica.local) != (p in replica.remote)]
        new = [p for p in new if not (replica.base(p) or replica.base(_on_other_shelf(p)))]
        if not (new and replica.follows):
            return {}
        left = (p for p in paths if p not in side and _on_other_shelf(p) not in side)
        gone = {*map(replica.base, left), *replica.gone_from_both()} - {""}
        new = [path for path in new if side[path] not in gone and not split_shelf(path)[0]]
        if not (gone := gone - set(side.values())):
            return {}
        if at_hand is None:
            new = [path for path in new if not self._problem_with(path)]
            sizes = accumulate(replica.remote[path].size for path in new)
            new = [path for path, size in zip(new, sizes) if size <= MOST_BYTES]
            self._remote.load(map(replica.theirs, new))
            at_hand = {p: topic for p in new if (topic := self._version(p, side[p]))}
        self._remote.load(gone)
        old = {version: topic for version in gone if (topic := self._version("", version))}
        return merge.successors(old, {path: at_hand[path] for path in new if path in at_hand})

    def _trace_moves(self) -> None:
        """Where both sides moved one topic, forgetting outranks archiving, and that renaming.

        A new path that is given its old version as its base counts as removed by the other side.
        """
        replica, places = self.replica, defaultdict(list)
        gone = replica.gone_from_both()
        for path in (path for path in replica.paths() if gone and not replica.base(path)):
            old, version = _on_other_shelf(path), replica.local.get(path) or replica.theirs(path)
            if replica.base(old) and old not in replica.local and old not in replica.remote:
                places[replica.base(old)].append(path)
            elif version in gone and replica.follows:
                places[version].append(path)
        for version in gone:
            edited = [r[version] for r in (self._renamed_here, self._renamed_there) if version in r]
            if len(edited) + len(places.get(version, ())) > 1:  # each side has it somewhere
                places[version] += edited
        for version, paths in places.items():
            sides = [(path in replica.local, path in replica.remote) for path in paths]
            if (True, False) in sides and (False, True) in sides:
                winner = min(paths, key=lambda p: (not p.startswith(ARCHIVE), p in replica.local))
                paths.remove(winner)
            for path in paths:
                replica.agree(path, version)

    def _may_differ(self, path: str) -> bool:
        replica = self.replica
        ours, theirs = replica.local.get(path, ""), replica.theirs(path)
        if ours == theirs:
            replica.agree(path, theirs)
            return False
        return theirs != replica.base(path) or not (replica.follows or theirs)

    def _problem_with(self, path: str) -> str:
        blob, (shelf, name) = self.replica.remote[path], split_shelf(path)
        if not blob.is_file:
            return "it is not an ordinary file"
        if blob.size > LARGEST_TOPIC:
            return "it is over 1 MiB"
        is_usable = can_sync(path) and shelf in (LIVE, ARCHIVE) and is_topic_name(name)
        if not is_usable or (os.name == "nt" and re.search(_NOT_ON_WINDOWS, path)):
            return "a topic cannot have that name"
        return ""

    def plan(self, change: Change) -> None:
        replica, before = self.replica, len(change.writes)
        # Removals come first: they may free a name.
        removed = [path for path in self.paths if path not in replica.remote]
        arriving = [path for path in self.paths if path in replica.remote]
        self._moved_to = {replica.theirs(p): p for p in arriving if p not in replica.local}
        unsent = sorted(replica.local.keys() - replica.remote.keys())
        self._moved_here_to = {replica.local[p]: p for p in unsent if not replica.base(p)}
        self._moved_to.update({v: p for v, p in self._renamed_there.items() if p in arriving})
        self._moved_here_to.update(self._renamed_here)
        self._taken = {_folded(path): path for path in replica.local if path in replica.remote}
        self._taken.update({_folded(p): p for p in replica.local.keys() - {*removed, *arriving}})
        for path in removed + arriving:
            try:
                self._take(change, path)
                replica.agree(path, replica.theirs(path))
            except (UserError, OSError) as error:
                replica.refused[path] = str(error).partition("; ")[0]
        for write in change.writes[before:]:
            if write.scope is self._scope and not write.path.startswith(TRASH):
                self.received.add(split_shelf(write.path)[1])
                if sync_conflicts.update_queue(change, self._scope, write.path):
                    self.conflicts.append(self._scope.ref(write.path))

    def _version(self, path: str, version: str) -> Topic | None:
        data = self._remote.blobs.get(version)
        return None if data is None else Topic(path, data)

    def _take(self, change: Change, path: str) -> None:
        replica, scope = self.replica, self._scope
        theirs = self._version(path, replica.theirs(path))
        if theirs:
            self._check(change, theirs)
        ours = change.read(scope, path)
        mine, base = blob_id(ours.data) if ours else "", replica.base(path)
        if mine == replica.theirs(path):
            return
        purged = purge_key(key_of(split_shelf(path)[1]))
        if theirs and purged in self._we_forgot and (replica.follows or not ours):
            return  # an edit of what was purged here; its machine asks its user
        if ours and purged in self._they_forgot and (base or not theirs):
            self._take_purge(change, ours, is_edited=mine not in self._they_forgot[purged])
            if theirs:  # a new topic has taken the name
                change.put(scope, path, theirs)
            return
        if not replica.follows:
            if self._is_outdated(path, mine, theirs):
                return
            if theirs and ours:  # theirs may be older than our base
                base = ""
        old = self._version(path, base)
        if theirs and ours and mine != base:
            self._merge(change, old, ours, theirs)
        elif theirs and mine == base:
            change.put(scope, path, theirs)
        elif ours and (mine == base or mine in self._they_forgot.get(key_of(path), ())):
            self._remove(change, path, ours)
        elif edited := ours or theirs:  # one side put it away while the other worked on it
            if self._follows_rename(change, path, base, theirs):
                return
            if rest := merge.additions(old, edited) if old else edited:
                change.put(scope, path, rest)
            elif ours:
                self._remove(change, path, ours)

    def _merge(self, change: Change, old: Topic | None, ours: Topic, theirs: Topic) -> None:
        merged = merge.merge(old, ours, theirs)
        if len(merged.topic.data) > LARGEST_TOPIC:
            merged = merge.Merged(theirs, ours, [])
        if merged.rival:
            sync_conflicts.keep_rival(change, self._scope, ours.path, merged.rival, merged.disputed)
        change.put(self._scope, ours.path, merged.topic)

    def _take_purge(self, change: Change, ours: Topic, *, is_edited: bool) -> None:
        """Another machine has purged it. An edit made here leaves only if the user says so."""
        ref = self._scope.ref(change.shelve(self._scope, ours.path, TRASH))
        change.afterwards.append(lambda: tombstones.add(self._scope, ours.statements()))
        if is_edited:
            sync_conflicts.queue_purged_edit(change, self._scope, ours, ref)
            self.conflicts.append(ref)

    def _follows_rename(self, change: Change, path: str, base: str, theirs: Topic | None) -> bool:
        """If the side that lacks it has it under a new name, the edit goes there."""
        target = (self._moved_here_to if theirs else self._moved_to).get(base, "")
        if not target or split_shelf(target)[0] != split_shelf(path)[0]:
            return False
        found = change.read(self._scope, target)
        if theirs and found and blob_id(found.data) == base:
            change.put(self._scope, target, theirs)
        elif theirs and found:
            self._merge(change, self._version(target, base), found, Topic(target, theirs.data))
        elif not (theirs or found):
            self._check(change, Topic(target, self._remote.blobs[base]))
            change.move(self._scope, path, target)
            self.replica.agree(target, base)  # so that its own turn finds only our edit
        else:
            return False
        return True

    def _check(self, change: Change, theirs: Topic) -> None:
        path, (shelf, name) = theirs.path, split_shelf(theirs.path)
        if any(topic_faults.merge_markers(theirs)):
            raise UserError("it has merge markers")
        self._scope.locate(path)
        if self._taken.setdefault(_folded(path), path) != path:
            raise UserError("another topic's name differs from it only in case")
        for folder in (shelf + folder for folder in folders_of(name)):
            if change.exists(self._scope, folder) and not os.path.isdir(self._scope.locate(folder)):
                raise UserError("its folder has the name of a file")

    def _is_outdated(self, path: str, mine: str, theirs: Topic | None) -> bool:
        """After the remote's history was rewritten: whether its copy is only older than ours."""
        key, base = key_of(path), self.replica.base(path)
        if theirs is None:
            forgotten = self._they_forgot.get(key, ())
            return not (forgotten and (base or mine in forgotten))
        past = {kept.revision for kept in versions.of(self._scope.key, split_shelf(path)[1])}
        if mine or base:
            return revision(theirs.data) in past
        forgotten = self._we_forgot.get(key, ())  # a purge leaves no history to go by
        was_ours = not past or revision(theirs.data) in past or blob_id(theirs.data) in forgotten
        return bool(forgotten) and was_ours

    def _remove(self, change: Change, path: str, ours: Topic) -> None:
        """To the trash, unless it has only moved."""
        scope, shelved = self._scope, _on_other_shelf(path)
        target = self._moved_to.get(blob_id(ours.data), shelved if shelved in self.paths else "")
        if target in self.replica.remote and not self._problem_with(target):
            change.remove(scope, path)
            change.follow((scope, path), (scope, target))
        else:
            change.shelve(scope, path, TRASH)
        if not path.startswith(ARCHIVE) and target in ("", shelved):
            # As on the machine where it was put away: an old transcript must not bring it back.
            change.afterwards.append(lambda: tombstones.add(scope, ours.statements()))


def _on_other_shelf(path: str) -> str:
    shelf, name = split_shelf(path)
    return name if shelf else ARCHIVE + name


def _stems_from(topic: Topic, earlier: Topic) -> bool:
    """Whether it keeps most of the earlier one's words, or has few others."""
    new, old = (set(terms(" ".join(each.statements()))) for each in (topic, earlier))
    return 2 * len(new & old) > min(len(new), len(old))


def _by_key(lines: set[str]) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for line in lines:
        found.setdefault(line[:16], set()).add(line[17:])
    return found


def _folded(path: str) -> str:
    """Names that macOS and Windows take for one."""
    return unicodedata.normalize("NFC", path).casefold()
