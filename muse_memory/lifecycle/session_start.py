"""SessionStart: inject the digest, and warn once if memory cannot do its job."""

from __future__ import annotations

from muse_memory.admin import start_warnings
from muse_memory.admin.open_workspace import migrate
from muse_memory.learn import notices
from muse_memory.recall import digest
from muse_memory.topics import rule_conflicts
from muse_memory.workspace.session import note_activity

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.lifecycle.hook import Hook


def handle(hook: Hook) -> None:
    if hook.event.child:  # the digest would reset what its parent has been shown
        return
    ws, compacted = hook.workspace, hook.event.source == "compact"
    migrate(ws)
    if not compacted:
        hook.notices += start_warnings.for_user(ws, hook.event.host) or notices.of_expiry(ws)
    hook.notices += notices.of_opposite_rules(ws, rule_conflicts.find_new(ws))
    hook.session.stopped, hook.session.overridden = {}, []  # a new context has not decided
    text, rules_left_out = digest.build(ws, hook.session, compacted=compacted)
    hook.inject("digest", text)
    if not compacted:
        hook.notices += notices.of_rules_left_out(ws, rules_left_out)
        note_activity(ws, hook.event)
