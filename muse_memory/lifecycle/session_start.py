"""SessionStart: inject the opening, and tell the user what is new, waiting or wrong."""

from __future__ import annotations

from muse_memory.admin.open_workspace import migrate
from muse_memory.learn import notices
from muse_memory.lifecycle.hook import Hook
from muse_memory.recall import opening
from muse_memory.sessions import resuming
from muse_memory.topics import rule_conflicts


def handle(hook: Hook) -> None:
    if hook.event.child:  # the opening would reset what its parent has been shown
        return
    ws, compacted = hook.workspace, hook.event.source == "compact"
    migrate(ws)
    warnings = [] if compacted else notices.of_faults(ws, hook.event.host)
    hook.notices += warnings
    opposites = notices.of_opposite_rules(ws, rule_conflicts.find_new(ws))
    hook.notices += opposites
    hook.session.begin_context()
    if not compacted:
        hook.session.note_started()
    told = opening.build(ws, hook.session, compacted=compacted)
    hook.inject("digest", told.text, told.refs)
    if not compacted:
        hook.notices += notices.of_rules_left_out(ws, told.rules_left_out)
        resuming.note_start(ws, hook.event)
        hook.notices += [] if warnings or opposites else notices.of_opening(ws, told.updated)
