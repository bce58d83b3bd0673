"""Applying a reflection's answer as one Change. A change that is bad or untrusted fails alone."""

from __future__ import annotations

import time
from functools import cached_property, partial
from typing import Any, NamedTuple

from muse_memory.config import GLOBAL, PERSONAL
from muse_memory.errors import UserError
from muse_memory.extract.similarity import covers, share_a_subject, subject_words
from muse_memory.extract.statements import kind_of
from muse_memory.guards import guard_topics
from muse_memory.guards.call import Call as GuardedCall
from muse_memory.guards.guard import Guard
from muse_memory.guards.proof import Proof
from muse_memory.learn import proposals, review
from muse_memory.learn.file_proposals import ProposalFiler
from muse_memory.learn.reflection import changes, closing, trust, upkeep
from muse_memory.learn.reflection.brief import Carrier
from muse_memory.learn.reflection.brief_notes import rules_elsewhere
from muse_memory.learn.reflection.changes import WATCH, Asked
from muse_memory.learn.reflection.trust import NOT_FOUND, NOTHING, USERS_WORDS, Basis
from muse_memory.redaction import masked
from muse_memory.search.entry import RULE_KINDS
from muse_memory.search.render import clipped
from muse_memory.store import (
    import_ledger,
    queue,
    records,
    reflections,
    turns,
)
from muse_memory.store.change import Change
from muse_memory.store.files import mark_of
from muse_memory.store.project_state import ABSOLUTE, GuardModes
from muse_memory.store.reflections import Batch
from muse_memory.store.scope import ARCHIVE, Scope
from muse_memory.store.topic import REFLECTION, USER_VIA_AGENT, Topic, as_block
from muse_memory.topics import manage, titles
from muse_memory.topics.compare import Comparison
from muse_memory.topics.save import Note, cleaned
from muse_memory.workspace import outside_text, refs, tombstones
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.write import changing

MOST_CHANGES = 100
MAY_MEND = "You may mend what was refused, or a guard that stops too much"
MOST_ERRORS = 3  # that one change ties a note to


class WaitsError(UserError):
    """The change is well formed, and only the user can accept it."""


class Applied(NamedTuple):
    text: str  # for the model
    may_mend: bool = False
    change: str = ""


def apply(ws: Workspace, carrier: Carrier, batch_id: str, given: list[Any]) -> Applied:
    if len(given) > MOST_CHANGES:
        raise UserError(f"give at most {MOST_CHANGES} changes; few good notes beat many")
    with changing(ws, "reflect") as change:
        batch = reflections.batch(ws.project.id, batch_id) if ws.keeps_log else None
        if not batch:
            raise UserError(
                f"there is no batch {batch_id[:40]}; call memory_reflect with no arguments"
            )
        if not batch.may_resend:
            return Applied("This batch has been answered already, so nothing was changed.")
        answer = _Answer(ws, change, batch)
        lines = [f"{number}. {answer.take(each)}" for number, each in enumerate(given, 1)]
        answer.carry_errors()
        change.notes["turns"] = answer.source_turns
        change.afterwards.append(answer.finish)
    for scope, path in answer.with_new_keywords:
        ws.index(scope).take_in([path])
    if may_mend := bool(answer.refused or answer.proof.has_stops):
        lines.append(f"{MAY_MEND}: with only that, {carrier.how_to_answer.replace('{}', batch.id)}")
    goes_on = carrier.is_asked_for and ws.caller.is_agent
    waiting = carrier.waiting(ws.project.id) if goes_on else []
    if goes_on and (answer.has_more or any(turn.state != turns.PARTLY for turn in waiting)):
        lines.append("More waits: call memory_reflect again with no arguments.")
    text = "\n".join(lines or ["Noted: nothing to keep from these turns."])
    return Applied(text, may_mend, change.id if change.writes else "")


class _Answer:
    def __init__(self, ws: Workspace, change: Change, batch: Batch) -> None:
        self._ws, self._change, self._batch = ws, change, batch
        self._read_outside = outside_text.was_read(ws.project.id)
        self._log = trust.Log(list(batch.turns), read_outside=self._read_outside)
        self._filer = ProposalFiler(ws, change)
        self._written: dict[tuple[Scope, str], str] = {}  # the text of each topic
        self._retired: list[Topic] = []  # of the agent's own
        self._archived: set[str] = set()
        self.source_turns: list[str] = []
        self.proof = Proof(ws, batch.host)
        self.refused, self.has_more = 0, False
        self.with_new_keywords: list[tuple[Scope, str]] = []  # which are kept outside their files
        self._change_began = time.time()

    @cached_property
    def _elsewhere(self) -> list[str]:
        return rules_elsewhere(self._ws)

    @cached_property
    def _offered(self) -> dict[str, upkeep.Rule]:
        return upkeep.offered_rules(self._ws, self._batch.host, self._batch.id)

    def take(self, given: Any) -> str:
        try:
            asked = changes.read(given)
            proofs = (self.proof.of(Guard(line)) for line in asked.note.guard)
            return " ".join([f"{self._take(asked)}{'.' if asked.note.guard else ''}", *proofs])
        except UserError as error:
            self.refused += 1
            return f"refused: {error.problem}"

    def _take(self, asked: Asked) -> str:
        note = asked.note
        if note.kind == WATCH or note.topic.startswith(f"{WATCH}/"):
            return self._watch(asked)
        if note.topic.startswith(f"{upkeep.RULE}/"):
            return self._guard(note.topic, list(note.guard))
        if note.topic and asked.keywords and not (asked.scope or any(note._replace(topic=""))):
            return self._add_keywords(note.topic, asked.keywords)
        scope, old = self._named(note.topic) if note.topic else (self._scope(asked.scope), None)
        if note.text:
            note = cleaned(note._replace(topic=""), scope)
        basis = self._log.basis_of(
            asked.because, note.text or (f"{old.title} {old.body}" if old else "")
        )
        if old and basis.kind == NOT_FOUND and trust.is_agents_own(old):
            basis = Basis(NOTHING)  # a reason such as "merged", where no quote is needed
        if old and (note.text or asked.archives):
            trust.refuse_if_outdated(basis, old)
        asked = asked._replace(note=note)
        try:
            if old and asked.archives:
                return self._archive(scope, old, basis)
            if old:
                return self._rewrite(scope, old, asked, basis)
            return self._create(scope, asked, basis)
        except WaitsError as reason:
            held = self._hold(scope, old, asked, basis, reason.problem)
            raise UserError(f"{reason.problem}. It waits for the user's review as {held}") from None

    def _named(self, name: str) -> tuple[Scope, Topic]:
        scope, path = refs.find(self._ws, name, to_read=True)
        if scope.shared:
            raise UserError(f"{scope.ref(path)} is the team's, and a reflection cannot change it")
        return scope, refs.to_change(self._change, scope, path, "")

    def _guard(self, name: str, guards: list[str]) -> str:
        """Guards only add to a topic of the user's, so that none of theirs is lost."""
        if not (rule := self._offered.get(name)):
            raise UserError(f"this batch has no {name[:20]}")
        if not rule.topic:
            scope = self._scope(GLOBAL) if rule.is_everywhere else self._ws.scope(PERSONAL)
            guard_topics.put(self._change, scope, rule.wording, guards)
            return "guarded" if guards else "no guard"
        topic = refs.to_change(self._change, *rule.topic, "")
        place = self._ws.project.id, f"{self._batch.id} {name}"
        mended = records.OFFERS.get(*place).get("guards", ())  # by an earlier answer to this batch
        kept = [g for g in topic.items("guard") if g not in mended or self._mode_of(g)]
        self._change.put(
            *rule.topic, topic.with_fields(guard=[*dict.fromkeys(kept + guards)] or None)
        )
        given = {"guards": [line for line in guards if line not in kept]}
        self._change.afterwards.append(partial(records.OFFERS.put, *place, given))
        return "guarded" if guards else "no guard"

    def _add_keywords(self, name: str, keywords: list[str]) -> str:
        scope, path = refs.find(self._ws, name, to_read=True)
        topic = self._change.read(scope, path)
        if topic and upkeep.is_ours_to_change(scope, topic):
            self._add_metadata(scope, topic, Note(""), keywords)
        elif topic:
            kept = {"words": list(map(masked, keywords))}
            self._change.afterwards.append(
                partial(records.KEYWORDS.put, "", mark_of(topic.body), kept)
            )
            self.with_new_keywords.append((scope, path))
        return "keywords added"

    def _mode_of(self, guard: str) -> str:
        """Empty unless the user has chosen one, which a reflection may not undo."""
        return GuardModes(self._ws.project.id).modes.get(Guard(guard).key, "")

    def _scope(self, name: str) -> Scope:
        scope = proposals.scope_for(self._ws, everywhere=name == GLOBAL)
        if not scope:
            raise UserError("no personal scope is in use")
        return scope

    def _watch(self, asked: Asked) -> str:
        project, later = self._ws.project.id, self._change.afterwards.append
        number = asked.note.topic.partition("/")[2]
        if number.isdecimal() and int(number) in reflections.watched(project):
            later(partial(reflections.unwatch, int(number)))
        if not asked.note.text:
            return "off the watch list"
        if asked.note.kind != WATCH and asked.note.kind:  # it has returned, and is a note now
            return self._take(asked._replace(note=asked.note._replace(topic="")))
        text = clipped(" ".join(masked(asked.note.text).split()), changes.LONGEST_WATCHED)
        turn = self._log.basis_of(asked.because, text).turn
        later(partial(reflections.watch, project, text, turn.id if turn else ""))
        return "on the watch list"

    def _create(self, scope: Scope, asked: Asked, basis: Basis) -> str:
        if basis.kind == NOTHING:
            raise WaitsError("a new note needs `because`, a few words copied from the turns")
        is_default = self._ws.config["default_scope"] == GLOBAL and basis.kind == USERS_WORDS
        if asked.scope == GLOBAL and not is_default:
            self._require_everywhere(basis, asked.note.text)
        elif basis.kind != USERS_WORDS:
            scope = self._ws.scope(PERSONAL)
        note = self._trusted(scope, asked, basis)
        known = self._filer.compare(scope, note)
        if twin := self._filed_by_hook(known, basis, note.text):
            return self._rewrite(*twin, asked, basis)
        if same := known.duplicate() or self._saved_from_its_turn(known, basis, note.text):
            self._add_metadata(*same, note, asked.keywords)
            return f"already in {same[0].ref(same[1].path)}"
        for conflict in known.conflicts(note.kind):
            trust.refuse_if_outdated(basis, conflict.topic)
            if basis.kind != USERS_WORDS:
                self._require(trust.objection_to_changing(basis, conflict.topic))
        path = self._filer.file(scope, note, known=known)
        self._note_written(scope, path, note.text, basis)
        return f"saved {scope.ref(path)}" + _as_what(asked.note, note)

    def _filed_by_hook(
        self, known: Comparison, basis: Basis, text: str
    ) -> tuple[Scope, Topic] | None:
        """The hooks keep a statement word for word, and the reflection may reword it."""
        for scope, topic in self._from_its_turn(known, basis) if basis.kind == USERS_WORDS else ():
            if topic.automatic and topic.source == "prompt" and share_a_subject(text, topic.body):
                return scope, topic
        return None

    def _saved_from_its_turn(
        self, known: Comparison, basis: Basis, text: str
    ) -> tuple[Scope, Topic] | None:
        for scope, topic in self._from_its_turn(known, basis):
            if covers(topic.body, text) or covers(text, topic.body):
                return scope, topic
        return None

    def _from_its_turn(self, known: Comparison, basis: Basis) -> list[tuple[Scope, Topic]]:
        """Other than those of this answer, which may draw several lessons from one turn."""
        turn = basis.turn.id if basis.turn else ""
        earlier = (each for each in known.topics if (each[0], each[1].path) not in self._written)
        return [(scope, topic) for scope, topic in earlier if turn in topic.items("turn")]

    def _trusted(self, scope: Scope, asked: Asked, basis: Basis, old: Topic | None = None) -> Note:
        """The note as its basis lets it be stored."""
        note, is_users = asked.note, basis.kind == USERS_WORDS
        note = note._replace(kind=note.kind or (old.kind if old else kind_of(note.text)))
        self._require(
            trust.objection_to_text(self._log, basis, note, read_outside=self._read_outside)
        )
        failed = [call for call in basis.failures if call.signature]
        if not is_users and (note.kind in RULE_KINDS or note.kind == "note"):
            note = note._replace(kind="fix" if failed else "note")
        errors = list(dict.fromkeys(call.signature for call in failed))[:MOST_ERRORS]
        is_said_afresh = is_users and basis.turn and basis.turn.state == turns.WAITING
        if not (old or is_said_afresh):
            _refuse_if_removed(scope, note.text, *errors)
        for line in () if is_users else set(note.guard) - set(old.items("guard") if old else ()):
            calls = (GuardedCall(self._ws.root, "", call.text, {}) for call in failed)
            if not any(call.breach(Guard(line), is_due=True) for call in calls):
                raise UserError(
                    f"the guard {line!r} does not match the failed command that it quotes"
                )
        fields = {"keywords": asked.keywords, "turn": [basis.turn.id] if basis.turn else []}
        source, importance = (USER_VIA_AGENT, 4) if is_users else (REFLECTION, 3)
        return note._replace(source=source, importance=importance, tags=errors, fields=fields)

    def _rewrite(self, scope: Scope, old: Topic, asked: Asked, basis: Basis) -> str:
        note, ref = asked.note, scope.ref(old.path)
        target = self._scope(GLOBAL) if asked.scope == GLOBAL else scope
        if target is not scope:
            is_users = basis.kind == USERS_WORDS or old.kind in RULE_KINDS
            self._require_everywhere(basis, note.text or old.body, is_users=is_users)
        if note.text or note.kind or note.title or note.description or note.guard or note.paths:
            self._require(trust.objection_to_changing(basis, old))
            new = self._reworded(scope, old, asked, basis)
            self._change.put(scope, old.path, new.touched())
            self._note_written(scope, old.path, note.text, basis)
        elif asked.drops_guards:
            self._require(trust.objection_to_changing(basis, old))
            kept = list(filter(self._mode_of, old.items("guard")))
            self._change.put(scope, old.path, old.with_fields(guard=kept or None))
        else:
            self._add_metadata(scope, old, note, asked.keywords)
        if target is not scope:
            path = self._change.free_path(target, old.path)
            manage.plan_move(self._ws, self._change, (scope, old.path), (target, path))
            return f"moved {ref} to {target.ref(path)}"
        return f"changed {ref}"

    def _reworded(self, scope: Scope, old: Topic, asked: Asked, basis: Basis) -> Topic:
        text = asked.note.text
        if text and len(old.body) > trust.LONGEST_REWRITTEN:
            raise UserError(
                f"{scope.ref(old.path)} is too long to rewrite here; add a note beside it"
            )
        if text and basis.kind == NOTHING and not self._is_from_own_notes(text):
            raise WaitsError("it says something new without `because`")
        given = cleaned(asked.note._replace(text=text or old.body, topic=""), scope)
        note = self._trusted(scope, asked._replace(note=given), basis, old)
        firm = [line for line in old.items("guard") if self._mode_of(line) == ABSOLUTE]
        if note.guard:  # they replace the old ones, but only the user ends an absolute guard
            note = note._replace(guard=[*dict.fromkeys([*firm, *note.guard])])
        had_own_title = old.title != titles.title_from(old.body)
        new = old.with_body(as_block(text)) if text else old
        title = old.title if had_own_title or not text else titles.title_from(text)
        given_fields = {key: getattr(note, key) for key in ("description", "guard", "paths")}
        new = new.with_fields(
            title=note.title or title,
            kind=note.kind,
            source=note.source,
            importance=max(old.importance, note.importance or 0),
            **{key: value for key, value in given_fields.items() if value},
        )
        return _with_metadata(new, note, asked.keywords).sealed()

    def _is_from_own_notes(self, text: str) -> bool:
        """Whether it only merges or shortens them."""
        topics = Comparison(self._ws, self._scope(""), text).topics
        known = subject_words(" ".join(t.body for _, t in topics if trust.is_agents_own(t)))
        subject = subject_words(text)
        return 3 * len(subject & known) >= 2 * len(subject)

    def _add_metadata(self, scope: Scope, topic: Topic, note: Note, keywords: list[str]) -> None:
        if not scope.shared:
            self._change.put(scope, topic.path, _with_metadata(topic, note, keywords))

    def _archive(self, scope: Scope, old: Topic, basis: Basis) -> str:
        offered = records.OFFERS.get(self._ws.project.id, self._batch.id).get("twins", ())
        ref, mark = scope.ref(old.path), import_ledger.mark_of(old)
        if any(other == ref and copy in self._archived for copy, other in offered):
            raise UserError(f"{ref} is the twin that stays")
        # An unedited copy may go unasked: its original stays with the host, and its twin here.
        is_spare = any(copy == ref and other not in self._archived for copy, other in offered)
        if not (is_spare and mark and mark.seal == import_ledger.seal_of(old)):
            self._require(trust.objection_to_changing(basis, old))
        self._archived.add(ref)
        self._change.shelve(scope, old.path, ARCHIVE)
        self._retired += [old] if trust.is_agents_own(old) else []
        self.source_turns += [basis.turn.id] if basis.turn else []
        return f"archived {scope.ref(old.path)}"

    def carry_errors(self) -> None:
        """A note that was merged into another hands on the errors that it is told beside."""
        for old in self._retired:
            heirs = [
                place for place, text in self._written.items() if share_a_subject(text, old.body)
            ]
            if heirs and (topic := self._change.read(*heirs[0])):
                inherited = Note("", tags=old.tags, fields={"turn": old.items("turn")})
                self._change.put(*heirs[0], _with_metadata(topic, inherited, []))

    def _require(self, objection: str) -> None:
        if objection:
            raise WaitsError(objection)

    def _require_everywhere(self, basis: Basis, text: str, *, is_users: bool = False) -> None:
        is_users = is_users or basis.kind == USERS_WORDS
        if not (is_users and trust.is_for_everywhere(basis, text, self._elsewhere)):
            raise WaitsError(
                "the user has not said that it holds in every project; leave out scope"
            )

    def _note_written(self, scope: Scope, path: str, text: str, basis: Basis) -> None:
        self._written[scope, path] = text
        self.source_turns += [basis.turn.id] if basis.turn else []

    def _hold(
        self, scope: Scope, old: Topic | None, asked: Asked, basis: Basis, reason: str
    ) -> str:
        note = asked.note
        if old and not note.text:
            note = cleaned(note._replace(text=" ".join(old.statements())[:400], topic=""), scope)
        if not old:
            _refuse_if_removed(scope, note.text)
        home, scope = scope, self._scope(GLOBAL) if asked.scope == GLOBAL else scope
        failed = [call.signature for call in basis.failures if call.signature]
        note = note._replace(
            kind=note.kind or (old.kind if old else kind_of(note.text)), tags=failed[:MOST_ERRORS]
        )
        entry = review.held(self._ws, scope, note, proposals.REFLECTION, reason.partition("; ")[0])
        entry.keywords, entry.turn = asked.keywords, basis.turn.id if basis.turn else ""
        entry.contradicts = home.ref(old.path) if old else ""
        if asked.archives:
            entry.kind, entry.text = queue.RETIRE, f"Archive the note: {note.text}"
            entry.id = queue.id_of(entry.text)
        self._change.afterwards.append(partial(review.enqueue_held, self._ws, entry))
        return entry.id

    def finish(self) -> None:
        may_resend, written = self.refused + self.proof.has_stops, self._written
        self.has_more = closing.close_batch(
            self._ws, self._batch, self._log.turns, written, may_resend
        )
        closing.settle_proposals(self._ws, self._batch, list(written.values()), self._change_began)


def _refuse_if_removed(scope: Scope, *texts: str) -> None:
    if any(tombstones.has(scope, text) for text in texts):
        raise UserError("the user has removed or rejected this before; leave it out")


def _with_metadata(topic: Topic, note: Note, keywords: list[str]) -> Topic:
    """With the note's errors, turn and keywords beside its own."""
    added = {"tags": note.tags, "turn": note.fields.get("turn", ()), "keywords": keywords}
    merged = {
        key: list(dict.fromkeys([*topic.items(key), *added[key]])) for key in added if added[key]
    }
    return topic.with_fields(**merged)


def _as_what(asked: Note, stored: Note) -> str:
    is_demoted = asked.kind in RULE_KINDS and stored.kind not in RULE_KINDS
    return ", as reference: a rule needs the user's words on its subject" if is_demoted else ""
