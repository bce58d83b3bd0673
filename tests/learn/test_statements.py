from support.hosts import HostSandbox, row

RULE = "Always run ruff before pushing."
KINDS = {
    "rule": RULE,
    "decision": "We decided to store prices in cents.",
    "preference": "I prefer small pull requests.",
    "fact": "This project uses Postgres for storage.",
}
TOKEN = "ghp_" + "a1B2" * 9


class WhatIsCaptured(HostSandbox):
    def captures(self, text, role="user"):
        return self.ok("extract", "--role", role, stdin=text)["captures"]

    def test_each_kind_from_the_user_and_nothing_from_a_tool(self):
        for kind, text in KINDS.items():
            with self.subTest(kind):
                found = [(c["kind"], c["text"]) for c in self.captures(text)]
                self.assertEqual(found, [(kind, text)])
                self.assertEqual(self.captures(text, "tool"), [])
                self.assertNotIn("file", [c["action"] for c in self.captures(text, "assistant")])

    def test_chatter_is_not(self):
        for text in (
            *("tests pass now", "perfect!", "don't commit yet"),
            *("Should we never touch the auth module?", "the promise is never awaited"),
        ):
            self.assertEqual(self.captures(text), [], text)

    def test_payloads_are_not(self):
        for name, text in {
            "json": f'{{\n  "rule": "{RULE}"\n}}',
            "diff": f"--- a/x\n+++ b/x\n@@ -1,2 +1,2 @@\n {RULE}\n- {RULE}\n+{RULE}",
            "listing": f"12|{RULE}\n13\t{RULE}",
            "escaped": "Always run ruff.\\nThen push.\\n",
            "mojibake": "Always run ruff â€” before pushing.",
            "log": f"2026-01-05 10:00:01 INFO Started. {RULE}",
            "log path": "Always read sessions/2026/01/05/x/session.jsonl first.",
            "code": f"```\n{RULE}\n```",
            "quote": f"> {RULE}",
            "wrapper": f"<task-notification>{RULE}</task-notification>",
            "long wrapper": "<agent-report>\n" + f"{RULE}\n" * 2000 + "</agent-report>",
            "private": f"<private>\n{RULE}",
        }.items():
            self.assertEqual(self.captures(text), [], name)

    def test_a_rule_beside_a_payload_is(self):
        for payload in ("```\nx = 1\n```", "@@ -1 +1 @@\n-a\n+b", "<context>x</context>"):
            self.assertEqual([c["text"] for c in self.captures(f"{payload}\n{RULE}")], [RULE])

    def test_our_own_injection_is_not(self):
        self.ok("save", RULE)
        injected = self.hook("SessionStart").context
        self.assertIn(RULE, injected)
        for role in ("user", "assistant", "tool"):
            self.assertEqual(self.captures(injected, role), [])

    def test_what_the_agent_has_just_saved_in_its_own_words_is_not_filed_again(self):
        said = "Never run the seed script against production"
        self.hook("UserPromptSubmit", prompt=said)
        self.tool("memory_save", text=f"{said} databases.")
        self.hook("Stop")
        self.assertEqual((self.filed(), self.queued()), ([f"{said} databases."], []))
        self.turn(said)  # said later, it is a wider rule
        self.assertEqual(len(self.filed()), 2)

    def test_of_a_long_backlog_the_end_is_mined_at_once(self):
        rows = [KINDS["decision"], *(f"please look at handler {n}" for n in range(1200)), RULE]
        self.transcript("muse").write_bytes(b"".join(row("muse", "user", text) for text in rows))
        self.send("muse", "Stop", last_assistant_message="Done.")
        self.assertEqual(self.filed(), [RULE])

    def test_capture_can_be_switched_off(self):
        self.configure(capture_enabled=False)
        self.turn(RULE, reply=KINDS["decision"])
        self.assertEqual((self.filed(), self.queued()), ([], []))


class Credentials(HostSandbox):
    def test_a_pasted_credential_is_dropped(self):
        self.turn(f"Always use {TOKEN}", reply=f"We decided on {TOKEN}")
        self.turn(f"/remember GITHUB_TOKEN={TOKEN}")
        self.assertEqual((self.filed(), self.queued(), self.files_holding(TOKEN)), ([], [], []))

    def test_a_value_within_a_lesson_reaches_no_file(self):
        lesson = "Always publish the nightly docs build with {} from the release machine."
        self.hook("UserPromptSubmit", prompt=lesson.format(TOKEN))
        self.tool_says("bash: deploy: command not found", command=f"deploy --token {TOKEN}")
        self.hook("Stop")
        self.assertEqual(self.filed(), [lesson.format("[redacted:github-token]")])
        self.assertEqual(self.files_holding(TOKEN[:12]), [])

    def test_cutting_long_output_leaves_no_half_of_a_key(self):
        self.configure(capture_tool_result_max_chars=200)
        error = "Error: permission denied for '"
        output = "Error: no session\n".ljust(180 - len(error), "\n") + error + TOKEN + "\n." * 300
        self.hook("UserPromptSubmit", prompt="build the docs")
        self.tool_says(output, command="make docs | tail")
        self.assertTrue(self.files_holding("make docs"))
        self.assertEqual(self.files_holding(TOKEN[:12]), [])

    def test_the_word_token_is_left_alone(self):
        self.turn("Always rotate the token monthly.")
        self.assertEqual(self.filed(), ["Always rotate the token monthly."])
