"""Each host gets approval on the event, and in the form, that it accepts."""

import json

from support.hosts import HOSTS, HostSandbox

from muse_memory import hosts
from muse_memory.lifecycle.hook import Hook

BEFORE, ASKING = "PreToolUse", "PermissionRequest"
APPROVALS = {BEFORE: {"permissionDecision": "allow"}, ASKING: {"decision": {"behavior": "allow"}}}


class Permission(HostSandbox):
    def is_approved(self, host, event, tool, arguments=None, **changes):
        name = self.sample(host, "PostToolUse-mcp")["tool_name"].replace("memory_recall", tool)
        call = {"hook_event_name": event, "tool_name": name, "tool_input": arguments}
        raw = self.send(host, BEFORE, **call, **changes).raw
        self.assertEqual(self.errors_logged(), "")
        if raw:
            approval = {"hookSpecificOutput": {"hookEventName": event, **APPROVALS[event]}}
            self.assertEqual(json.loads(raw), approval)
        return bool(raw)

    def test_only_claude_code_is_sent_approval_before_it_asks(self):
        for host in HOSTS:
            self.assertTrue(self.is_approved(host, ASKING, "memory_get"))
            self.assertEqual(self.is_approved(host, BEFORE, "memory_get"), host == "claude-code")

    def test_a_write_is_approved_only_as_the_main_agents_answer_to_a_request(self):
        answer = {"batch": "0123abcd", "changes": [{"text": "Use tabs", "because": "tabs"}]}
        self.assertFalse(self.is_approved("muse", ASKING, "memory_reflect", answer))
        said = self.send("muse", "UserPromptSubmit", prompt="I told you already, tabs!")
        self.assertTrue(said.asks_to_reflect)
        self.assertTrue(self.is_approved("muse", ASKING, "memory_reflect", answer))
        self.assertFalse(
            self.is_approved("muse", ASKING, "memory_reflect", answer, session_id="child")
        )
        for tool in ("memory_save", "memory_manage", "memory_purge"):
            for arguments in ({"text": "Use tabs"}, {"replaces": ["r2"]}, "r2"):
                self.assertFalse(self.is_approved("muse", ASKING, tool, arguments))
        self.send("muse", "Stop")
        self.assertFalse(self.is_approved("muse", ASKING, "memory_reflect", answer))

    def test_a_shell_command_is_left_to_the_host(self):
        for host in HOSTS:
            for event in APPROVALS:
                self.assertEqual(self.send(host, BEFORE, hook_event_name=event).raw, b"")

    def test_a_denial_carries_its_reason_and_outranks_approval(self):
        for event, expected in {
            BEFORE: {"permissionDecision": "deny", "permissionDecisionReason": "Use pnpm."},
            ASKING: {"decision": {"behavior": "deny", "message": "Use pnpm."}},
        }.items():
            hook = Hook(hosts.parse_event(event, self.sample("claude-code", BEFORE)), 1)
            hook.deny("Use pnpm.")
            hook.allow()
            output = json.loads(hosts.Host().render(hook.event, [], [], "", hook.decision))
            self.assertEqual(output, {"hookSpecificOutput": {"hookEventName": event, **expected}})
