"""Filing a proposal, such as a rule that the user stated: it adds, reinforces or supersedes a topic."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from muse_memory.config import FOLDER, GLOBAL
from muse_memory.errors import UserError
from muse_memory.extract import prose, statements
from muse_memory.extract.similarity import Statement
from muse_memory.learn.fact_commands import carry_out
from muse_memory.learn.report import FilingReport
from muse_memory.sessions.record import lines_of
from muse_memory.store import queue, usage
from muse_memory.store.change import Change
from muse_memory.store.project_state import OFF, GuardModes
from muse_memory.store.queue import Conflict, FactCommand, Proposal, QueueEntry
from muse_memory.store.scope import ARCHIVE, TRASH, Scope
from muse_memory.store.topic import Topic, as_block, blocks, new_topic, plain
from muse_memory.topics import rule_conflicts, sync_conflicts
from muse_memory.topics.compare import Comparison, Negated, claims, is_rewordable
from muse_memory.topics.save import Note, cleaned, created, is_redacted, plan_save
from muse_memory.topics.titles import derived_path
from muse_memory.workspace import tombstones
from muse_memory.workspace.refs import split_scope
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.write import changing


class ProposalFiler:
    """Plans into one Change, and records what it did in `report`."""

    def __init__(self, ws: Workspace, change: Change) -> None:
        self._ws, self._change = ws, change
        self.report = FilingReport()
        self._new: list[tuple[Scope, str]] = []
        for scope in ws.scopes():  # another session may have filed while we waited for the lock
            ws.index(scope).catch_up()

    def file_due(self, proposal: QueueEntry) -> None:
        """File without review. Of a statement and its plain negation, the later one stands."""
        if not isinstance(proposal, Proposal):
            return self.file_approved(proposal, proposal.scope, note_of(proposal))
        note = note_of(proposal)
        known = self.compare(proposal.scope, note)
        negated = [conflict for conflict in known.conflicts(note.kind) if conflict.clear]
        earlier = (c for c in negated if (c.scope, c.topic.path) not in self._new)
        # A transcript may bring a statement late. One that the hooks heard has its session.
        if proposal.session_id or all(c.topic.updated <= proposal.queued_at for c in earlier):
            self.file(proposal.scope, note, lambda c: c.clear and note.source == "prompt", known)
        self._change.afterwards.append(partial(tombstones.dequeue, proposal))
        return None

    def _file_fact(self, proposal: FactCommand) -> None:
        path, action = carry_out(self._ws, self._change, proposal)
        self._change.afterwards.append(partial(tombstones.dequeue, proposal))
        ref = proposal.scope.ref(path)
        self.report.count(action, "" if action == "duplicate" else ref)
        if action in ("created", "replaced"):
            self.report.learned[ref] = f"{proposal.key}: {proposal.text}"
        if action == "replaced":
            self.report.superseded.append(ref)

    def file_approved(
        self, proposal: QueueEntry, scope: Scope, note: Note, *, supersede: bool = True
    ) -> None:
        """Supersedes what the reviewer was shown, and what the user's words clearly reverse."""
        if isinstance(proposal, Conflict):
            return self._decide(proposal, scope, note, supersede=supersede)
        if isinstance(proposal, queue.GuardReview):
            choices = GuardModes(self._ws.project.id)
            self._change.afterwards.append(partial(choices.choose, proposal.guard_key, OFF))
            self.report.count("switched-off")
            return self._change.settle(proposal)
        if isinstance(proposal, FactCommand):
            if _is_altered(proposal, scope, note):
                raise UserError("this is about a keyed fact; approve it as it is, or reject it")
            return self._file_fact(proposal)
        if isinstance(proposal, queue.Retirement):
            if supersede and (retired := shown_conflict(self._ws, self._change, proposal)):
                self._change.shelve(retired.scope, retired.topic.path, ARCHIVE)
                self.report.superseded.append(retired.ref)
            return self._change.settle(proposal)
        assert isinstance(proposal, Proposal)
        if proposal.restores and not _is_altered(proposal, scope, note):
            path = self._change.own_or_free_path(scope, proposal.restores)
            self._change.move(scope, TRASH + proposal.restores, path)
            self._change.settle(proposal)
            return self.report.count("resolved", scope.ref(path))

        shown = shown_conflict(self._ws, self._change, proposal)

        def wins(conflict: Negated) -> bool:
            # What a rewording reverses has not been shown, so that pair comes up for review.
            is_as_said = proposal.source == "prompt" and not _is_altered(proposal, scope, note)
            is_beaten = conflict is shown or (conflict.clear and is_as_said)
            return supersede and is_beaten and may_replace(scope, conflict.scope.name)

        if _is_altered(proposal, scope, note):
            withdraw(self._change, proposal)
        self.file(scope, note, wins, also=[shown] if shown else [])
        self._change.settle(proposal)
        self._change.afterwards.append(partial(tombstones.add, proposal.scope, [proposal.text]))
        return None

    def _decide(self, proposal: Conflict, scope: Scope, note: Note, *, supersede: bool) -> None:
        """Each side is already a whole topic."""
        if _is_altered(proposal, scope, note):
            raise UserError(
                f"this is one side of a conflict; edit {proposal.scope.ref(proposal.filed)} instead"
            )
        if proposal.source == queue.SYNC:
            path = sync_conflicts.decide(self._change, proposal, replace=supersede)
        else:
            path = proposal.filed
            winner = scope.ref(path) if supersede else queue.BOTH
            rule_conflicts.decide(self._ws, self._change, proposal, winner)
        self.report.count("resolved", scope.ref(path))
        self._change.settle(proposal)

    def file(
        self,
        scope: Scope,
        note: Note,
        wins: Callable[[Negated], bool] = lambda conflict: conflict.clear,
        known: Comparison | None = None,
        also: list[Negated] | None = None,
    ) -> str:
        """Returns the path of the topic that now says it."""
        known = known or self.compare(scope, note)
        conflicts = {each.ref: each for each in [*known.conflicts(note.kind), *(also or ())]}
        beaten = [] if scope.shared else list(filter(wins, conflicts.values()))
        if duplicate := known.duplicate([tag for tag in note.tags if tag.startswith("error-")]):
            scope, topic = duplicate
            self._reinforce(scope, topic, note)
        else:
            path = derived_path(self._change, scope, note.title or note.text, note.kind)
            pinned = note.pinned or any(each.clear and each.topic.pinned for each in beaten)
            keys = (c.topic.field("key") for c in beaten if c.clear and c.scope.key == scope.key)
            key = next(keys, "") if pinned else ""
            topic = created(path, note._replace(pinned=pinned, key=key)).sealed()
            self._change.put(scope, path, topic)
            self._new.append((scope, path))
            self.report.learned[scope.ref(path)] = note.text
        for conflict in beaten:
            if conflict.ref != scope.ref(topic.path) and not scope.shared:
                self._supersede(conflict, scope, topic.path)
                self.report.learned[scope.ref(topic.path)] = note.text
        self.report.count("duplicate" if duplicate else "created", scope.ref(topic.path))
        return topic.path

    def add_to_topic(self, scope: Scope, note: Note) -> None:
        path, action = plan_save(self._ws, self._change, scope, note)
        self.report.count(action, scope.ref(path))

    def compare(self, scope: Scope, note: Note) -> Comparison:
        return Comparison(self._ws, scope, note.text, self._change, self._new)

    def _reinforce(self, scope: Scope, topic: Topic, note: Note) -> None:
        self._change.afterwards.append(lambda: usage.note(scope, [topic.path]))
        if not is_rewordable(topic):
            return
        better = topic
        if not Statement(note.text).core <= Statement(topic.statements()[0]).core:
            better = better.with_body(as_block(note.text)).with_fields(source=note.source).sealed()
        if topic.source != "prompt" and note.source == "prompt":  # it now has the user's word
            importance = max(topic.importance, note.importance or 0)
            better = better.with_fields(source=note.source, kind=note.kind, importance=importance)
        if turn := note.fields.get("turn"):  # so that a purge finds that turn too
            taught = [*topic.items("turn"), *([turn] if isinstance(turn, str) else turn)]
            better = better.with_fields(turn=taught[-20:])
        if better is not topic:
            self._change.put(scope, topic.path, better.touched())

    def _supersede(self, conflict: Negated, scope: Scope, path: str) -> None:
        """Archive the topic or, if it says other things too, just the statement."""
        change, old, topic = self._change, conflict.scope, conflict.topic
        successor = scope.ref(path).removeprefix(f"{old.name}/")
        if len(claims(topic)) == 1 or conflict.said == topic.body:
            shelved = change.shelve(old, topic.path, ARCHIVE, superseded_by=successor)
            self.report.learned.pop(conflict.ref, None)
        else:
            holding = (each for each in blocks(topic.body) if plain(each).startswith(conflict.said))
            block = min(holding, key=len)
            rest = f"\n{topic.body}\n".replace(f"\n{block}\n", "\n", 1)[1:-1]
            change.put(old, topic.path, topic.with_body(rest).touched())
            shelved = change.free_path(old, f"{ARCHIVE}{topic.path[:-3]}-earlier.md")
            fields = {"kind": topic.kind, "source": topic.source, "superseded_by": successor}
            change.put(old, shelved, new_topic(shelved, f"{block}\n", **fields))
        if new := change.read(scope, path):
            name = old.ref(shelved).removeprefix(f"{scope.name}/")
            change.put(scope, path, new.with_fields(supersedes=name))
        change.afterwards.append(lambda: tombstones.add(old, [plain(conflict.said)]))
        self.report.superseded.append(conflict.ref)


def note_of(proposal: QueueEntry) -> Note:
    if not isinstance(proposal, Proposal):
        return Note(proposal.text, kind=proposal.kind)
    fields = {key: getattr(proposal, key) for key in ("command", "keywords", "turn")}
    return Note(
        **{name: getattr(proposal, name) for name in (*queue.OF_A_NOTE, "importance")},
        source="tool" if proposal.from_tool else proposal.source,
        fields={key: value for key, value in fields.items() if value},
    )


def shown_conflict(ws: Workspace, change: Change | None, entry: QueueEntry) -> Negated | None:
    """What approving it would replace, if that still stands: one statement, or a whole topic."""
    place = ws.place_of(entry.contradicts)
    if not (place and (topic := change.read(*place) if change else place[0].read(place[1]))):
        return None
    mark = entry.contradicted if isinstance(entry, Proposal) else ""
    found = [s for s in claims(topic) if queue.id_of(s) == mark] if mark else [topic.body]
    return Negated(place[0], topic, found[0], clear=False) if found else None


def may_replace(scope: Scope, other: str) -> bool:
    """One project's exception leaves a note in place for the other projects that have it."""
    return not scope.shared and (other not in (GLOBAL, FOLDER) or scope.name in (GLOBAL, other))


def _is_altered(proposal: QueueEntry, scope: Scope, note: Note) -> bool:
    return note.text != proposal.text or scope.key != proposal.scope.key


def withdraw(change: Change, proposal: QueueEntry) -> None:
    """Trash the topic filed for this side of a conflict, unless it has been edited since."""
    topic = change.read(proposal.scope, proposal.filed) if proposal.filed else None
    is_as_filed = topic and topic.automatic and topic.statements() == [plain(proposal.text)]
    if topic and (is_as_filed or proposal.source == queue.SYNC):
        change.shelve(proposal.scope, topic.path, TRASH)


def file_text(ws: Workspace, note: Note, scope_name: str | None = None) -> FilingReport:
    """Pick out the statements in a text that the user hands over. Each gets a topic, unless one is named."""
    scope_name, topic = split_scope(note.topic, scope_name)
    scope = ws.scope(scope_name)
    clean = cleaned(note._replace(topic=topic), scope)
    said = (s for line in prose.own_lines(lines_of(clean.text)) for s in prose.sentences(line))
    with changing(ws, "save") as change:
        filer = ProposalFiler(ws, change)
        for capture in (c for sentence in said for c in statements.stated_in([sentence])):
            found = clean._replace(text=capture.text)
            if clean.topic:
                filer.add_to_topic(scope, found)
            else:
                importance = note.importance or 4
                kind, source = clean.kind or capture.kind, clean.source or "auto"
                filer.file(scope, found._replace(kind=kind, importance=importance, source=source))
    filer.report.redacted = is_redacted(note.text, clean.text)
    return filer.report
