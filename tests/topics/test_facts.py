import json

from support import Sandbox
from support.hosts import HOSTS, HostSandbox

MINE, SHARED = "project-personal/", "project-shared"
AUTH = f"- [{MINE}fact-auth.md] auth: passkeys only (from user)"
OPENS_WITH = "auth: passkeys only"


class Keeping(Sandbox):
    def facts(self):
        return [(row["key"], row["summary"]) for row in self.ok("list", "--facts")]

    def test_a_key_is_set_replaced_listed_and_forgotten(self):
        self.ok("save", "An ordinary pin", "--pin")
        self.ok("save", "eu-west-1", "--key", "region")
        said = [("passwords", "auth"), ("passkeys only", " Auth "), ("passkeys only", "Auth")]
        actions = [self.ok("save", text, "--key", key)["action"] for text, key in said]
        self.assertEqual(actions, ["created", "replaced", "duplicate"])
        self.assertEqual(self.facts(), [("Auth", "passkeys only"), ("region", "eu-west-1")])
        self.assertRegex(self.cli("list", "--facts").out, r"Auth +passkeys only")
        self.ok("forget", "--key", "auth")
        self.assertEqual(self.facts(), [("region", "eu-west-1")])
        self.ok("restore", "fact-auth")
        self.ok("revert", "fact-auth", "1")
        self.assertEqual(self.facts()[0], ("auth", "passwords"))

    def test_a_value_that_looks_like_markdown_is_told_whole(self):
        for value in ("# of cranes: 4", "+ 1", "1. Januar", "#ff0000"):
            actions = [self.ok("save", value, "--key", "k")["action"] for _ in range(2)]
            self.assertEqual((actions[1], self.facts()), ("duplicate", [("k", value)]))

    def test_an_agent_can_do_the_same(self):
        self.assertEqual(self.tool("memory_list", show="facts"), "(no facts)")
        self.ok("save", "passwords", "--key", "auth", "--tag", "login")
        self.assertIn("Replaced ", self.tool("memory_save", text="passkeys only", key="auth"))
        shown = self.ok("show", "fact-auth")
        self.assertEqual((shown["origin"], shown["tags"]), ("agent", ["login"]))
        self.assertIn("| auth | passkeys only |", self.tool("memory_list", show="facts"))
        self.tool("memory_manage", action="forget", key="auth")
        self.assertEqual(
            self.tool("memory_manage", action="forget", key="auth"),
            "error: no fact has the key 'auth'; see: memory_list with show=\"facts\"",
        )

    def test_a_key_is_found_whatever_the_file_is_called(self):
        self.write("fact-c.md", "---\nkey: C\n---\nA song")
        for key in ("C", "C++", "部署"):
            self.ok("save", f"old {key}", "--key", key)
        self.ok("rename", "fact-c-2", "language")
        self.ok("save", "new", "--key", "c")
        self.assertEqual(self.facts(), [("c", "new"), ("C++", "old C++"), ("部署", "old 部署")])
        self.assertEqual(self.ok("show", "fact-c")["text"], "A song")

    def test_a_key_is_left_with_one_value(self):
        for name in ("a.md", "b.md"):
            self.write(name, "---\nkey: auth\npinned: true\n---\nold")
        self.ok("save", "new", "--key", "auth")
        self.ok("restore", *self.topics("--archived"))
        self.assertEqual(self.facts(), [("auth", "new")])

    def test_no_move_gives_a_key_a_second_value(self):
        other, bundle = self.repository("other"), self.root / "bundle.md"
        self.ok("save", "mysql", "--key", "db", cwd=other)
        self.ok("save", "sqlite", "--key", "db", "--scope", SHARED)
        self.write("engine.md", "---\nkey: DB\npinned: true\n---\npostgres")
        self.write("old.md", "---\nkey: db\n---\noracle")
        for words in (("share", "engine"), ("copy", "engine", "--to", other), ("pin", "old")):
            self.assertIn("already has the key", self.cli(*words).error)
        self.assertIn("has the key", self.tool("memory_save", topic="old", text="", pinned=True))
        bundle.write_text(self.cli("export", "--scope", MINE[:-1]).out)
        self.assertEqual(self.ok("import", bundle, cwd=other)["skipped"], [f"{MINE}engine.md"])
        self.ok("import", bundle, "--force", cwd=other)
        self.assertEqual(self.topics("--facts", cwd=other), ["engine.md"])

    def test_a_key_is_forgotten_where_it_would_be_saved(self):
        self.configure(default_scope="global")
        self.ok("save", "passkeys only", "--key", "auth")
        self.assertEqual(self.ok("forget", "--key", "auth")["scope"], "global")

    def test_a_pin_is_not_said_to_have_expired(self):
        saved = self.ok("save", "Tides are in UTC", "--pin", "--expires", "2020-01-01")
        self.assertIn("never expires", saved["hint"])
        self.assertIn("Tides", self.hook("SessionStart").context)

    def test_bad_requests_change_nothing(self):
        self.ok("save", "passkeys only", "--key", "auth", "--scope", "global")
        log = self.ok("log")
        for *words, problem in (
            ("save", "x", "--key", "", "a key is a short name"),
            ("save", "x", "--key", "k" * 81, "a key is a short name"),
            ("save", "--key", "auth", "nothing to save"),
            ("save", "x", "--key", "a", "--topic", "b", "goes by its key"),
            ("save", "Tr0ub4dor-fake-77", "--key", "db password", "looks like a credential"),
            ("save", "x", "--key", "a", "--if-revision", "stale", "does not exist"),
            ("forget", "--key", "auht", "nearest: auth"),
            ("forget", "--key", "auth", "name it as global/fact-auth.md"),
            ("forget", "a", "--key", "auth", "not both"),
            ("forget", "name a topic"),
        ):
            self.assertIn(problem, self.cli(*words, "--json").error)
        self.assertEqual(self.ok("log"), log)


class Telling(HostSandbox):
    starts_hook_scripts = False

    def setUp(self):
        super().setUp()
        self.ok("save", "passkeys only", "--key", "auth")

    def prompt(self, text="carry on"):
        return self.hook("UserPromptSubmit", prompt=text).context

    def test_facts_open_every_context_and_are_not_repeated_in_it(self):
        self.ok("save", "Never force push", "--pin", "--importance", "5")
        for source in ("startup", "compact"):
            self.assertEqual(self.hook("SessionStart", source=source).lines[0], OPENS_WITH)
            self.assertEqual(self.prompt("is auth passkeys only?"), "")
            self.hook("PreCompact")
        self.assertIn(AUTH, self.prompt())  # no SessionStart followed that compaction

    def test_a_change_reaches_the_next_prompt_once(self):
        self.ok("save", "eu-west-1", "--key", "region")
        self.hook("SessionStart")
        self.ok("save", "passkeys and magic links", "--key", "auth")
        told = self.prompt("is auth by passkeys and magic links?")
        self.assertEqual((told.count("auth: passkeys and magic"), "region" in told), (1, False))
        self.assertEqual(self.prompt(), "")
        self.ok("forget", "--key", "auth")
        self.assertIn(f"({MINE}fact-auth.md is no longer among the facts)", self.prompt())
        self.assertEqual(self.prompt(), "")

    def test_the_projects_value_hides_a_global_one_but_a_repositorys_hides_none(self):
        self.ok("save", "passwords", "--key", "AUTH", "--scope", "global")
        self.ok("save", "anything", "--key", "auth", "--scope", SHARED)
        told = self.hook("SessionStart").context
        self.assertEqual(["passwords" in told, OPENS_WITH in told, "anything" in told], [0, 1, 1])
        self.ok("forget", "--key", "auth")
        self.assertIn("AUTH: passwords", self.prompt())

    def test_what_the_user_says_in_a_facts_place_takes_over_its_key(self):
        self.ok("save", "Always squash before merging", "--key", "merges")
        self.turn("Never squash before merging")
        values = {row["key"]: row["summary"] for row in self.ok("list", "--facts")}
        self.assertEqual(values.get("merges"), "Never squash before merging")

    def test_a_purge_leaves_no_trace_of_a_fact_that_was_told(self):
        self.ok("save", "Moorings are numbered from the lighthouse", "--key", "harbourmaster")
        self.hook("SessionStart")
        self.hook("SubagentStart", agent_id="a", agent_type="reviewer")
        self.ok("forget", "--key", "harbourmaster", "--purge")
        self.assertEqual(self.files_holding("lighthouse") + self.files_holding("harbourmaster"), [])

    def test_a_hidden_fact_is_not_recalled_either(self):
        for folder in (self.root, self.project):
            self.ok("init", "--folder", folder)
            self.ok("save", f"Tickets go to {folder.name}", "--key", "desk", "--scope", "folder")
        self.ok("save", "Sign in with hardware tokens", "--key", "auth", "--scope", "global")
        told = self.hook("SessionStart").context
        self.assertEqual((told.count("desk:"), "Tickets go to project" in told), (1, True))
        self.assertEqual(self.prompt("do we sign in with hardware tokens?"), "")
        self.assertIn("hardware", self.tool("memory_recall", query="hardware tokens"))

    def test_facts_outgrow_the_default_budget_but_not_a_chosen_one(self):
        for number in range(40):
            fact = f"---\nkey: pier {number}\npinned: true\n---\nIt takes ships of {number} metres"
            self.write(f"pier-{number}.md", fact, SHARED if number < 5 else MINE[:-1])
        self.assertEqual(len(self.hook("UserPromptSubmit", "early", prompt="go").files), 41)
        self.ok("save", "Never force push", "--kind", "rule")
        self.ok("handoff", "--status", "Halfway")
        said = self.hook("SessionStart")
        self.assertEqual((len(said.lines), "not shown" in said.context), (43, False))
        self.assertEqual(len(self.hook("SubagentStart", agent_id="a").files), 42)
        for number in range(100):
            self.write(
                f"buoy-{number}.md", f"---\nkey: b{number}\npinned: true\n---\n{'浮标' * 30}"
            )
        said = self.hook("SessionStart")
        self.assertLess(len(said.raw), 10_000)
        self.assertIn(f"({143 - len(said.lines) - len(said.titles)} more not shown", said.context)
        self.assertIn("Halfway", said.context)
        self.configure(session_start_max_chars=2500)
        for event in ("SessionStart", "SubagentStart"):
            self.assertTrue(1000 < len(self.hook(event).context) <= 2500, event)

    def test_codex_is_told_what_the_forms_of_remember_mean(self):
        for typed in ("/remember --key auth never use passwords", "/remember --remove auth"):
            told = self.send("codex", "UserPromptSubmit", prompt=typed).context
            self.assertIn(typed.removeprefix("/remember"), told)
        self.assertIn('"facts"', self.send("codex", "UserPromptSubmit", prompt="/remember").context)

    def test_a_subagent_is_told_facts_and_pins_and_rules(self):
        self.ok("save", "Tide tables are in UTC", "--pin")
        self.ok("save", "Never force push", "--kind", "rule")
        for host in HOSTS:
            said = self.send(host, "SubagentStart")
            self.assertEqual(
                sorted(said.files),
                ["fact-auth.md", "note-tide-tables-utc.md", "rule-never-force-push.md"],
                host,
            )
            event = json.loads(said.raw)["hookSpecificOutput"]["hookEventName"]
            self.assertEqual(event, "SubagentStart")

    def test_a_subagent_gets_its_own_notebook_however_many_pins_there_are(self):
        self.ok("save", "Check each rollback", "--topic", "habits", "--scope", "agent:reviewer")
        for number in range(40):
            self.write(f"pin-{number}.md", f"---\npinned: true\n---\n{'部署 ' * 30}")
        said = self.hook("SubagentStart", agent_id="a", agent_type="Reviewer")
        self.assertEqual((said.files[0], said.files[-1]), ("fact-auth.md", "habits.md"))
        self.assertRegex(said.context, r'(?s)more not shown.*scope="agent:reviewer"')
        self.assertLess(len(said.context), 2600)
        for other in ("planner", "../", ""):
            said = self.hook("SubagentStart", agent_id="b", agent_type=other)
            self.assertEqual((said.files[0], "habits.md" in said.files), ("fact-auth.md", False))
        self.assertEqual(self.errors_logged(), "")


class Typing(Sandbox):
    def values(self):
        return {row["key"]: row["summary"] for row in self.ok("list", "--facts")}

    def test_remember_sets_and_removes_even_if_the_agent_does_nothing(self):
        self.hook("UserPromptSubmit", prompt="/remember --key tls off")
        self.hook("UserPromptSubmit", prompt='/remember --key "dark mode" on')
        self.assertEqual(self.values(), {})
        self.turn("/remember --key=tls on")
        self.assertEqual(self.values(), {"dark mode": "on", "tls": "on"})
        self.turn("The user ran /muse-memory:remember --key TLS 1.3 only\n\n- If nothing follows")
        self.hook("UserPromptSubmit", prompt="/remember --remove dark mode")
        self.assertIn("To undo: /restore fact-dark-mode.md", self.hook("Stop").notice)
        self.assertEqual((self.values(), self.proposals()), ({"TLS": "1.3 only"}, []))
        self.ok("undo")
        self.assertIn("dark mode", self.values())

    def test_what_the_agent_did_meanwhile_stands(self):
        self.hook("UserPromptSubmit", prompt="/remember --key tls on")
        self.tool("memory_save", key="tls", text="always on")
        shown = 'muse-memory saved "tls: always on". To undo: /forget fact-tls.md'
        self.assertEqual((self.hook("Stop").notice, self.values()), (shown, {"tls": "always on"}))
        self.hook("UserPromptSubmit", prompt="/remember --remove tls")
        self.tool("memory_manage", action="forget", key="tls")
        self.assertEqual((self.hook("Stop").notice, self.values()), ("", {}))
        self.assertEqual((self.proposals(), self.errors_logged()), ([], ""))

    def test_a_bad_request_is_not_queued(self):
        secret, private = "--key password Tr0ub4dor-fake-77", "--key a <private>Tr0ub4dor</private>"
        for arguments in ("--key", "--key tls", "--key --remove x", "--remove x", secret, private):
            self.turn(f"/remember {arguments}")
        self.assertEqual((self.topics(), self.proposals(), self.errors_logged()), ([], [], ""))
        self.assertEqual(self.files_holding("Tr0ub4dor"), [])
